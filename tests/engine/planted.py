"""Targets with faults made for the tests. A call's `name` argument chooses the fault."""

import os
import signal
import time

import numpy as np

from conformance.frameworks.paddle.target import PaddleTarget
from conformance.oracles.reference import ReferenceTarget

state = {}


def paddle_faults():
    import paddle

    def with_values(y, values):
        return y - y.detach() + paddle.to_tensor(np.asarray(values, y.numpy().dtype))

    class AbortsInBackward(paddle.autograd.PyLayer):
        @staticmethod
        def forward(ctx, y):
            return y.clone()

        @staticmethod
        def backward(ctx, gradient):
            os.abort()

    def refuses_integers(real, x, **kwargs):
        raise TypeError("(InvalidType) Type promotion only support calculations between floating-point numbers")

    def mutates(real, x):
        y = real(x)
        paddle.assign(paddle.zeros_like(x), x)
        return y

    def wrong_in_one_place(real, x, **kwargs):
        y = real(x, **kwargs)
        return with_values(y, np.where(x.numpy() > 2.5, y.numpy() * 1.01, y.numpy()))

    def sequential(real, x):
        return with_values(real(x), np.cumsum(x.numpy(), dtype=x.numpy().dtype)[-1])

    def shares(*weights):
        def patch(real, x):
            return real(x).detach() + ((x - x.detach()) * paddle.to_tensor(list(weights), x.dtype)).sum()

        return patch

    def slope_at_zero(slope):
        return lambda real, x: real(x) + slope * x * (x == 0).astype(x.dtype)

    def is_a_view(real, x):
        assert not x.is_contiguous()
        return real(x)

    def with_gradient(change):
        """The right value, and `change(gradient, cotangent)` of the first argument's gradient, as NumPy arrays."""

        def patch(real, x, *args, **kwargs):
            inner = x.detach()
            inner.stop_gradient = False
            y = real(inner, *args, **kwargs)

            class Changed(paddle.autograd.PyLayer):
                @staticmethod
                def forward(ctx, x):
                    return y.detach().clone()

                @staticmethod
                def backward(ctx, cotangent):
                    gradient = paddle.grad(y, inner, cotangent)[0].numpy()
                    return paddle.to_tensor(np.asarray(change(gradient, cotangent.numpy()), gradient.dtype))

            return Changed.apply(x)

        return patch

    def no_backward_kernel(gradient, cotangent):
        raise RuntimeError("(NotFound) The kernel `tanh_grad` is not registered.")

    def broken_backward(gradient, cotangent):
        raise RuntimeError("the workspace is too small")

    def by_rows(*rows):
        return with_gradient(lambda gradient, cotangent: np.array(rows) * cotangent.reshape(-1, 1))

    def moved_between_rows(gradient, cotangent):
        shift = np.abs(cotangent).min() / 8
        return gradient + np.array([[shift], [-shift]]) * (gradient != 0)

    return {
        "gradient times 100": with_gradient(lambda gradient, cotangent: gradient * 100),
        "gradient 7": with_gradient(lambda gradient, cotangent: np.full(gradient.shape, 7)),
        "cotangent everywhere": with_gradient(lambda gradient, cotangent: np.full(gradient.shape, 0.9 * cotangent)),
        "short subgradient": with_gradient(lambda gradient, cotangent: np.full(gradient.shape, 0.4 * cotangent)),
        "moved between rows": with_gradient(moved_between_rows),
        "uneven rows": by_rows([0.25, 0.75], [1, 0]),
        "negative share": by_rows([1.2, -0.2], [0.5, 0.5]),
        "no backward kernel": with_gradient(no_backward_kernel),
        "scaled, and no backward": lambda real, x: with_gradient(broken_backward)(real, x) * 2,
        "float64 and doubled": lambda real, x: real(x).astype("float64") * 2,
        "scaled a little": lambda real, x: real(x) * 1.0001,
        "ignores dtype": lambda real, x, dtype: real(x),
        "refuses integers": refuses_integers,
        "ignores axis": lambda real, x, axis: paddle.ones([], x.dtype),
        "skips checks": lambda real, x, y: x.clone(),
        "aborts in backward": lambda real, x, **kwargs: AbortsInBackward.apply(real(x, **kwargs)),
        "scaled": lambda real, x, **kwargs: real(x, **kwargs) * 1.001,
        "through float32": lambda real, x: real(x.astype("float32")).astype(x.dtype),
        "one ulp": lambda real, x: with_values(real(x), np.nextafter(real(x).numpy(), np.inf)),
        "one ulp of each": lambda real, x: [y * (1 + 2.0**-23) for y in real(x)],
        "sequential": sequential,
        "gradient off": lambda real, x: real(x).detach() + 1.004 * (real(x) - real(x).detach()),
        "no gradient": lambda real, x: real(x.detach()),
        "mutates": mutates,
        "leaves its input": lambda real, x, y: real(x.clone(), y),
        "a list": lambda real, x: [real(x), real(x)],
        "wrong above 2.5": wrong_in_one_place,
        "shares 0.25 0.75": shares(0.25, 0.0, 0.75),
        "shares 1 1": shares(1.0, 0.0, 1.0),
        "shares 2 -1": shares(2.0, 0.0, -1.0),
        "shared by the zeros": lambda real, x, p: real(x, p).detach() + (x * (x == 0).astype(x.dtype)).mean(),
        "slope 0.5": slope_at_zero(0.5),
        "slope 2": slope_at_zero(2.0),
        "reversed indices": lambda real, x, k: (real(x, k)[0], paddle.flip(real(x, k)[1], [-1])),
        "flipped": lambda real, x: [-real(x)[0], real(x)[1], -real(x)[2]],
        "stretched": lambda real, x: [real(x)[0] * 1.01, real(x)[1] / 1.01],
        "needs a view": is_a_view,
        "in its own dtype": lambda real, x: paddle.to_tensor(np.cumsum(x.numpy())[-1], x.dtype),
        "one too many": lambda real, x: paddle.to_tensor(x.numpy().sum(dtype=float) * 1.1, x.dtype),
        "never written": lambda real, x: paddle.empty_like(x),
        "sums its NaNs": lambda real, x, **kwargs: paddle.sum(x, **kwargs),
    }


def die(real, *args):
    os.kill(os.getpid(), signal.SIGSEGV)


def corrupt(real, *args):
    state["corrupt"] = True
    return real(*args)


def explode(real, *args):
    return [np.ones(1 << 27) for _ in range(64)]


def flood(real, *args):
    """Prints 200 MB, and fails unless most of that is soon freed."""
    for _ in range(200):
        os.write(1, b"x" * (1 << 20))
    for _ in range(200):
        if os.fstat(1).st_blocks * 512 < 8 << 20:
            return real(*args)
        time.sleep(0.05)
    raise RuntimeError("the log is still held")


PROCESS_FAULTS = {
    "floods": flood,
    "dies": die,
    "exits": lambda real, *args: os._exit(0),
    "hangs": lambda real, *args: time.sleep(600),
    "slow": lambda real, *args: time.sleep(0.01) or real(*args),
    "corrupts": corrupt,
    "suffers": lambda real, *args: die(real) if state.get("corrupt") else real(*args),
    "prints": lambda real, *args: os.write(1, b"\x00\xff noise\n" * 10_000) and real(*args),
    "explodes": explode,
    "doubles": lambda real, *args: real(*args) * 2,
}


def dispatching(real, faults):
    def call(*args, name=None, **kwargs):
        return faults[name](real, *args, **kwargs) if name in faults else real(*args, **kwargs)

    return call


class Paddle(PaddleTarget):
    def start(self):
        super().start()
        self.faults = PROCESS_FAULTS | paddle_faults()

    def resolve(self, api):
        return dispatching(super().resolve(api), self.faults)


class Reference(ReferenceTarget):
    """Starts in a fraction of Paddle's time, for tests of the runner."""

    def resolve(self, api):
        return dispatching(super().resolve(api), PROCESS_FAULTS)

    def describe(self):
        return {"version": "1", "build": os.environ.get("PLANTED_BUILD", "a")}
