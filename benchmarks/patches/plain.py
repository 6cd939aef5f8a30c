"""Faults that most calls of an API show. They test how small an error the judge can see."""

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from patches.common import F, Patch, changing, is_wide, through, with_values


class PlantedError(TypeError):
    """An exception that is the fault, as opposed to a mistake in a patch."""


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
        raise PlantedError("an integer has no NaN to compare with")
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
