"""The real frameworks with faults planted for the tests."""

import os

import numpy as np

from conformance.frameworks.devices import device_trouble
from conformance.frameworks.jax.target import JaxTarget
from conformance.frameworks.paddle.target import PaddleTarget
from conformance.frameworks.target import Target
from conformance.frameworks.torch.target import TorchTarget


def plant_in_paddle():
    """tanh is off by a thousandth in a static program alone."""
    import paddle

    real = paddle.tanh
    paddle.tanh = lambda x: real(x) if paddle.in_dynamic_mode() else real(x) * 1.001


def plant_in_jax():
    """tanh is off by a thousandth under jit alone, and the gradient of sinh always."""
    import jax

    tanh, sinh = jax.numpy.tanh, jax.numpy.sinh
    jax.numpy.tanh = lambda x: tanh(x) * 1.001 if isinstance(x, jax.core.Tracer) and x.dtype == "float32" else tanh(x)
    jax.numpy.sinh = lambda x: sinh(x) + (x - jax.lax.stop_gradient(x)) * 0.01


def plant_in_torch():
    """Inductor lowers tanh as sin."""
    import torch
    from torch._inductor import config, lowering

    config.fx_graph_cache = torch._functorch.config.enable_autograd_cache = False
    lowering.lowerings[torch.ops.aten.tanh.default] = lowering.lowerings[torch.ops.aten.sin.default]


def plant_in_autocast():
    """bmm loses a third under autocast alone."""
    import torch

    real = torch.bmm
    torch.bmm = lambda x, y: real(x, y) * (0.66 if torch.is_autocast_enabled("cpu") else 1)


class Paddle(PaddleTarget):
    def start(self):
        super().start()
        plant_in_paddle()


class Jax(JaxTarget):
    def start(self):
        super().start()
        plant_in_jax()


class Torch(TorchTarget):
    def start(self):
        (plant_in_torch if self.mode == "compiled" else plant_in_autocast)()
        super().start()


class OtherKernels(TorchTarget):
    """Like another device: it breaks ties, chooses signs and draws in its own way, and has two faults."""

    def resolve(self, api):
        torch, real = self.torch, super().resolve(api)

        def sort(x, **options):
            values, indices = real(x.flip(-1), stable=True)
            return values, x.shape[-1] - 1 - indices

        def svd(x):
            u, s, vh = real(x)
            return -u, s, -vh

        def erf(x):
            raise RuntimeError("the kernel was not built")

        return {
            "torch.sort": sort,
            "torch.linalg.svd": svd,
            "torch.rand_like": lambda x: real(x).flip(0),
            "torch.empty_like": lambda x: torch.full_like(x, 7),
            "torch.erfc": lambda x: real(x.float()).double(),
            "torch.erf": erf,
        }.get(api, real)


class Accelerator(Target):
    """A device with two units, on which sinh spoils the process and cosh finds no memory."""

    spoilt = False
    cases_per_process = 3

    def start(self):
        if self.device not in ("accel:0", "accel:1"):
            raise RuntimeError(f"there is no device {self.device}")

    def resolve(self, api):
        function = getattr(np, api.rpartition(".")[2])

        def call(*args, **kwargs):
            self.notes.append(f"{self.device} {os.getpid()}")
            self.spoilt |= api == "paddle.sinh"
            if self.spoilt:
                raise RuntimeError("CUDA error: an illegal memory access was encountered")
            if api in ("paddle.tanh", "paddle.take"):
                raise RuntimeError("(External) CUDA error(719), unspecified launch failure.")
            if api == "paddle.cosh":
                raise RuntimeError("CUDA error: out of memory")
            return function(*args, **kwargs)

        return call

    def classify(self, error):
        return device_trouble(str(error))


class Atomics(Target):
    """Its sums come out in another order each time, and its mean is a thousandth too large."""

    modes = ("eager", "amp")
    autocast_dtype = "bfloat16"

    def resolve(self, api):
        def total(x):
            self.notes.append(str(os.getpid()))
            shuffled = np.random.default_rng().permutation(x.reshape(-1))
            return np.cumsum(shuffled)[-1]

        return total if api == "paddle.sum" else lambda x: total(x) / np.float32(x.size / 1.001)
