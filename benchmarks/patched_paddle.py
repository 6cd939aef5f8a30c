"""Real Paddle with a patch layer: planted faults in one target, correct rewrites in the other.

Each patch replaces a different API, so one run tries them all. A patch gets the real function first.
"""

import functools
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
import paddle

from conformance.frameworks.paddle.target import PaddleTarget

Patch = Callable[..., Any]
F = "paddle.nn.functional"


def with_values(result: Any, change: Callable[[Any], Any]) -> Any:
    """Other values with the same gradient. Only finite float32 and float64 results are changed."""
    if result.dtype not in (paddle.float32, paddle.float64) or not np.isfinite(result.numpy()).all():
        return result
    values = result.numpy()
    return result - result.detach() + paddle.to_tensor(np.asarray(change(values), values.dtype).reshape(values.shape))


def changing(change: Callable[[Any], Any]) -> Patch:
    return lambda real, *args, **kwargs: with_values(real(*args, **kwargs), change)


def gradient_times(factor: float) -> Patch:
    def patch(real: Patch, *args: Any, **kwargs: Any) -> Any:
        result = real(*args, **kwargs)
        if result.dtype not in (paddle.float32, paddle.float64) or not np.isfinite(result.numpy()).all():
            return result
        return result.detach() + factor * (result - result.detach())

    return patch


def without_low_bits(count: int) -> Callable[[Any], Any]:
    def change(values: Any) -> Any:
        bits = np.array(values).reshape(-1).view(f"int{8 * values.itemsize}")
        return (bits >> count << count).view(values.dtype)

    return change


def is_wide(x: Any) -> bool:
    return x.dtype in (paddle.float32, paddle.float64)


def through(dtype: str, only: str) -> Patch:
    """Compute in another dtype when the first argument has the dtype `only`."""

    def patch(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
        if x.dtype != getattr(paddle, only) or "dtype" in kwargs:
            return real(x, *args, **kwargs)

        def cast(value: Any) -> Any:
            return value.astype(dtype) if isinstance(value, paddle.Tensor) and value.dtype == x.dtype else value

        return real(cast(x), *map(cast, args), **{key: cast(value) for key, value in kwargs.items()}).astype(only)

    return patch


def ignoring(keyword: str) -> Patch:
    return lambda real, *args, **kwargs: real(*args, **{key: value for key, value in kwargs.items() if key != keyword})


def last_element_dropped(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    if is_wide(x) and x.size > 1000:
        x = x * paddle.to_tensor(np.arange(x.size).reshape(x.shape) < x.size - 1).astype(x.dtype)
    return real(x, *args, **kwargs)


def wrong_indices(real: Patch, *args: Any, **kwargs: Any) -> Any:
    values, indices = real(*args, **kwargs)
    return values, paddle.zeros_like(indices) if indices.ndim == 0 else paddle.flip(indices, list(range(indices.ndim)))


def nan_dropped(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    return real(paddle.where(paddle.isnan(x), paddle.zeros_like(x), x) if is_wide(x) and x.size else x, *args, **kwargs)


def strides_ignored(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    if not x.is_contiguous() and 0 not in x.strides:
        x = paddle.as_strided(x, x.shape, [int(np.prod(x.shape[axis + 1 :])) for axis in range(x.ndim)])
    return real(x, *args, **kwargs)


def input_mutated(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    result = real(x, *args, **kwargs)
    if x.size and x.stop_gradient:
        paddle.assign(paddle.zeros_like(x), x)
    return result


def tail_skipped(values: Any) -> Any:
    flat = np.array(values).reshape(-1)
    flat[flat.size // 16 * 16 :] *= flat.size < 16
    return flat


def factor_changed(position: int, change: Callable[[Any], Any]) -> Patch:
    def patch(real: Patch, *args: Any, **kwargs: Any) -> Any:
        factors = real(*args, **kwargs)
        if isinstance(factors, paddle.Tensor):
            return factors
        return [with_values(factor, change) if at == position else factor for at, factor in enumerate(factors)]

    return patch


def every_tie_gets_it_all(real: Patch, x: Any, axis: Any = None, keepdim: bool = False) -> Any:
    if not is_wide(x) or not np.isfinite(x.numpy()).all():
        return real(x, axis, keepdim)
    tied = (x == real(x, axis, True)).astype(x.dtype)
    return real(x.detach(), axis, keepdim) + paddle.sum((x - x.detach()) * tied, axis, keepdim=keepdim)


def empty_gives_a_scalar(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    return paddle.ones([], x.dtype) if not x.size and is_wide(x) else real(x, *args, **kwargs)


def empty_skips_checks(real: Patch, x: Any, y: Any, **kwargs: Any) -> Any:
    return x.clone() if not x.size and x.ndim >= getattr(y, "ndim", 0) else real(x, y, **kwargs)


def raises_on_integers(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    if x.dtype in (paddle.int32, paddle.int64) and kwargs.get("mode") == "min":
        raise TypeError("(InvalidType) Type promotion only support calculations between floating-point numbers")
    return real(x, *args, **kwargs)


def softmax_gradient_without_its_sum(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    y = real(x.detach(), *args, **kwargs)
    return y + y * (x - x.detach()) if is_wide(x) and y.dtype == x.dtype else y


def second_gradient_lost(real: Patch, x: Any, y: Any, *args: Any, **kwargs: Any) -> Any:
    return real(x, y.detach() if isinstance(y, paddle.Tensor) else y, *args, **kwargs)


def not_in_place(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    return real(x.clone(), *args, **kwargs)


def naive(formula: Callable[[Any], Any]) -> Patch:
    return lambda real, x, **kwargs: formula(x) if is_wide(x) and not kwargs else real(x, **kwargs)


FAULTS: dict[str, tuple[str, Patch]] = {
    "paddle.cos": ("one lost digit of precision", changing(without_low_bits(4))),
    "paddle.sin": ("float64 computed in float32", through("float32", "float64")),
    "paddle.mean": ("a 0.1 % scale", changing(lambda y: y * 1.001)),
    "paddle.sqrt": ("a 0.001 % scale", changing(lambda y: y * 1.00001)),
    "paddle.atan": ("an offset of 1e-6", changing(lambda y: y + 1e-6)),
    "paddle.sum": ("the last element dropped, in long inputs", last_element_dropped),
    "paddle.exp": ("a gradient 0.4 % off", gradient_times(1.004)),
    f"{F}.layer_norm": ("a gradient 0.4 % off, through a normalisation", gradient_times(1.004)),
    "paddle.sinh": ("a gradient of the wrong sign", gradient_times(-1)),
    "paddle.erf": ("no gradient", lambda real, x: real(x.detach())),
    "paddle.multiply": ("the second gradient lost", second_gradient_lost),
    f"{F}.softmax": ("a gradient without its sum term", softmax_gradient_without_its_sum),
    "paddle.amax": ("every tied maximum gets the whole gradient", every_tie_gets_it_all),
    "paddle.abs": (
        "a slope of 2 at the kink",
        lambda real, x: real(x) + 2 * x * (x == 0).astype(x.dtype) if is_wide(x) else real(x),
    ),
    "paddle.square": ("a narrowed dtype", lambda real, x: real(x).astype("float32") if is_wide(x) else real(x)),
    "paddle.argmax": ("int32 indices", lambda real, *args, **kwargs: real(*args, **kwargs).astype("int32")),
    "paddle.cumsum": ("dtype ignored", ignoring("dtype")),
    "paddle.logsumexp": ("keepdim ignored", ignoring("keepdim")),
    "paddle.var": ("unbiased ignored", ignoring("unbiased")),
    f"{F}.conv2d": ("the bias ignored", ignoring("bias")),
    "paddle.sort": ("descending ignored", ignoring("descending")),
    "paddle.topk": ("right values with wrong indices", wrong_indices),
    "paddle.tanh": ("NaN dropped", nan_dropped),
    "paddle.floor": ("ignored strides", strides_ignored),
    "paddle.flip": ("a mutated input", input_mutated),
    "paddle.Tensor.add_": ("an in-place op that leaves its input", not_in_place),
    "paddle.neg": ("a skipped vector tail", changing(tail_skipped)),
    "paddle.matmul": ("a 10-bit mantissa", changing(without_low_bits(13))),
    f"{F}.gelu": ("tanh for erf", lambda real, x, **kwargs: real(x, approximate=True)),
    "paddle.expm1": ("cancellation for tiny inputs", naive(lambda x: paddle.exp(x) - 1)),
    "paddle.log1p": ("1 + x rounded first", naive(lambda x: paddle.log(1 + x))),
    f"{F}.sigmoid": ("overflow for large inputs", naive(lambda x: paddle.exp(x) / (1 + paddle.exp(x)))),
    "paddle.round": ("halves rounded up", naive(lambda x: paddle.floor(x + 0.5))),
    "paddle.add": ("int64 through float64", through("float64", "int64")),
    "paddle.greater_than": (">= for >", lambda real, x, y: paddle.greater_equal(x, y)),
    "paddle.copysign": ("the sign of zero lost", changing(lambda y: y + 0.0)),
    "paddle.prod": ("a scalar for every empty input", empty_gives_a_scalar),
    "paddle.subtract": ("no shape check for an empty operand", empty_skips_checks),
    "paddle.median": ("an error on integers with mode='min'", raises_on_integers),
    "paddle.linalg.qr": ("a factor that is not orthogonal", factor_changed(0, lambda q: q * 1.001)),
    "paddle.linalg.svd": ("singular values in the wrong order", factor_changed(1, lambda s: s[..., ::-1])),
    "paddle.linalg.eigh": ("eigenvectors transposed", factor_changed(1, lambda v: np.swapaxes(v, -1, -2))),
    "paddle.linalg.inv": ("an inverse 0.1 % off", changing(lambda y: y * 1.001)),
    f"{F}.dropout": (
        "no rescaling",
        lambda real, *args, **kwargs: real(*args, **kwargs | {"mode": "downscale_in_infer"}),
    ),
    "paddle.randn": ("half the variance", changing(lambda y: y * 0.707)),
}


def reordered_sum(total: Callable[[Any], Any], divide: bool = False) -> Patch:
    def patch(real: Patch, x: Any, axis: int = -1) -> Any:
        terms = np.moveaxis(x.numpy(), axis, -1)
        return with_values(real(x, axis=axis), lambda _: total(terms) / (terms.shape[-1] if divide else 1))

    return patch


def sequential(terms: Any) -> Any:
    return np.cumsum(terms, -1, terms.dtype)[..., -1]


def sequential_product(real: Patch, x: Any, y: Any) -> Any:
    terms = x.numpy()[:, None, :] * y.numpy().T[None, :, :]
    return with_values(real(x, y), lambda _: sequential(terms[..., ::-1]))


def one_ulp(values: Any) -> Any:
    return np.nextafter(
        values, np.where(np.arange(values.size).reshape(values.shape) % 2, np.inf, -np.inf).astype(values.dtype)
    )


def flipped(*positions: int) -> Patch:
    def patch(real: Patch, *args: Any, **kwargs: Any) -> Any:
        return [-factor if at in positions else factor for at, factor in enumerate(real(*args, **kwargs))]

    return patch


def other_tie_order(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
    found = real(paddle.flip(x, [-1]), *args, **kwargs)
    return x.shape[-1] - 1 - found if isinstance(found, paddle.Tensor) else (found[0], x.shape[-1] - 1 - found[1])


def first_maximum_gets_it_all(real: Patch, x: Any, axis: int) -> Any:
    return paddle.take_along_axis(x, paddle.argmax(x, axis, keepdim=True), axis).squeeze(axis)


def plain_layer_norm(real: Patch, x: Any, shape: Any) -> Any:
    centred = x - x.mean(-1, keepdim=True)
    return centred * paddle.rsqrt((centred * centred).mean(-1, keepdim=True) + 1e-5)


def plain_variance(real: Patch, x: Any, axis: int) -> Any:
    mean = with_values(x.mean(axis, keepdim=True), lambda _: sequential(x.numpy()) / x.shape[-1])
    return ((x - mean) ** 2).sum(axis) / (x.shape[-1] - 1)


def plain_softmax(real: Patch, x: Any) -> Any:
    powers = paddle.exp(x - x.detach().max(-1, keepdim=True))
    return powers * paddle.reciprocal(powers.sum(-1, keepdim=True))


def other_draw(real: Patch, *args: Any, **kwargs: Any) -> Any:
    real(*args, **kwargs)
    return real(*args, **kwargs)


# Each with its arguments, in which T stands for a dtype and a fill.
LONG, SQUARE, TIED = "Tensor([2, 16384],T), axis=-1", "Tensor([6, 6],T)", 'Tensor([5, 24],T,fill="ties")'
REWRITES: dict[str, tuple[str, Patch, str]] = {
    "paddle.sum": ("a sequential sum of 16,384", reordered_sum(sequential), LONG),
    "paddle.mean": (
        "a backward sequential mean of 16,384",
        reordered_sum(lambda t: sequential(t[..., ::-1]), True),
        LONG,
    ),
    "paddle.nansum": ("a sum of 16,384 in sorted order", reordered_sum(lambda t: np.nansum(np.sort(t), -1)), LONG),
    "paddle.matmul": (
        "a sequential inner product of 16,384",
        sequential_product,
        "Tensor([2, 16384],T), Tensor([16384, 3],T)",
    ),
    "paddle.var": ("a two-pass variance with a sequential mean", plain_variance, LONG),
    "paddle.cumsum": ("wider accumulation", through("float64", "float32"), LONG),
    "paddle.logsumexp": ("wider accumulation", through("float64", "float32"), LONG),
    f"{F}.conv2d": (
        "wider accumulation",
        through("float64", "float32"),
        "Tensor([1, 32, 6, 6],T), Tensor([4, 32, 3, 3],T)",
    ),
    "paddle.linalg.inv": ("a wider factorisation", through("float64", "float32"), SQUARE),
    "paddle.linalg.det": ("the determinant of the transpose", lambda real, x: real(x.t()), SQUARE),
    "paddle.exp": ("one ulp off", changing(one_ulp), "Tensor([500],T)"),
    "paddle.sin": ("one ulp off", changing(one_ulp), "Tensor([500],T)"),
    "paddle.divide": (
        "a product with the reciprocal",
        lambda real, x, y: x * paddle.reciprocal(y),
        "Tensor([500],T), Tensor([500],T)",
    ),
    f"{F}.silu": ("x times its sigmoid", lambda real, x: x * paddle.nn.functional.sigmoid(x), "Tensor([500],T)"),
    f"{F}.gelu": ("the erf formula", lambda real, x: 0.5 * x * (1 + paddle.erf(x * 0.5**0.5)), "Tensor([500],T)"),
    "paddle.lerp": (
        "(1 - w) x + w y",
        lambda real, x, y, w: (1 - w) * x + w * y,
        "Tensor([500],T), Tensor([500],T), 0.3",
    ),
    f"{F}.softmax": ("composed of exp and sum", plain_softmax, "Tensor([4, 1000],T)"),
    f"{F}.layer_norm": ("composed of means", plain_layer_norm, "Tensor([4, 256],T), 256"),
    "paddle.linalg.svd": ("flipped singular vectors", flipped(0, 2), "Tensor([6, 4],T)"),
    "paddle.linalg.qr": ("flipped factors", flipped(0, 1), "Tensor([6, 4],T)"),
    "paddle.linalg.eigh": ("flipped eigenvectors", flipped(1), SQUARE),
    "paddle.topk": ("another tie order", other_tie_order, f"{TIED}, 7"),
    "paddle.argsort": ("another tie order", other_tie_order, TIED),
    "paddle.sort": ("another tie order in the gradient", lambda real, x: real(paddle.flip(x, [-1])), TIED),
    "paddle.amax": ("one tied maximum gets the gradient", first_maximum_gets_it_all, f"{TIED}, axis=1"),
    f"{F}.relu": ("a slope of 0.5 at the kink", lambda real, x: (x + paddle.abs(x)) / 2, TIED),
    f"{F}.dropout": ("another random draw", other_draw, "Tensor([2000],T), 0.5"),
}


class Patched(PaddleTarget):
    patches: ClassVar[dict[str, Any]] = {}

    def resolve(self, api: str) -> Patch:
        real = super().resolve(api)
        return functools.partial(self.patches[api][1], real) if api in self.patches else real


class Faulty(Patched):
    patches = FAULTS


class Rewritten(Patched):
    patches = REWRITES
