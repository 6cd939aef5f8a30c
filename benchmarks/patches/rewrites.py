"""Other correct ways to compute an API. The judge must pass them all."""

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

from patches.common import F, Patch, changing, through, with_values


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
