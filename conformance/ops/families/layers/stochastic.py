"""Layers that draw random numbers in training. Their draws are read back from the output, and then checked."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    WIDE,
    Array,
    Axis,
    Tensor,
    because,
    may_refuse,
    require,
    torch,
)
from conformance.ops.families.common import INPUT, NO_BFLOAT, listed
from conformance.ops.families.laws import is_plausible, limits_of, rounding
from conformance.ops.families.layers.activations import SELU_ALPHA, SELU_SCALE
from conformance.ops.families.layers.common import (
    FORMATS,
    ON_REQUEST,
    Checked,
    drawn_in_format,
    forked,
    is_last,
    is_numpy,
    one_of,
)

SATURATED = -SELU_ALPHA * SELU_SCALE
PLENTY = 'Tensor([100, 300],"float32")'  # enough draws to tell a rate to about 2 %

Line = tuple[float, float, float]  # a kept x becomes scale * x + shift, and a dropped one the third number


def _uniform(x: Array, shape: Sequence[int]) -> Array:
    return np.random.random(tuple(shape)) if is_numpy(x) else torch.rand(tuple(shape))


def _dropped(x: Array, p: float, line: Line, axes: Sequence[int]) -> Array:
    scale, shift, vacant = line
    keep = _uniform(x, [size if axis in axes else 1 for axis, size in enumerate(x.shape)]) >= p
    return np.where(keep, scale * x + shift, vacant) if is_numpy(x) else (scale * x + shift).masked_fill(~keep, vacant)


def _explanations(y: Array, x: Array, line: Line) -> tuple[Array, Array]:
    """Where the output may be a kept element, and where a dropped one."""
    scale, shift, vacant = line
    kept = scale * x + shift
    overflows = np.isinf(y) & (y * kept > 0) & (np.abs(kept) + rounding(x, kept) > limits_of(x)[2])
    near = np.isfinite(kept) & (np.abs(y - kept) <= rounding(x, np.abs(scale * x) + abs(shift)))
    lost = np.isnan(y) & ~np.isfinite(x)  # the documented product with a mask of 0
    gone = np.abs(y - vacant) <= (rounding(x, abs(vacant) + 2 * abs(shift)) if vacant else 0)
    return near | overflows | (y == kept) | (np.isnan(y) & np.isnan(x)), gone | lost


def _dropping(line_of: Callable[[Any], Line], axes_of: Callable[[Any], Sequence[int]]) -> dict[str, Any]:
    """The checks of a layer that draws once for each place along some axes."""

    def shared_axes(a: Any) -> tuple[int, ...]:
        return tuple(axis for axis in range(a.x.ndim) if axis not in axes_of(a))

    def units(out: list[Array], a: Any) -> tuple[Array, Array]:
        shared = shared_axes(a)
        kept, gone = _explanations(out[0], a.x, line_of(a))
        return np.all(kept, shared, keepdims=True), np.all(gone, shared, keepdims=True)

    def properties(out: list[Array], a: Any) -> dict[str, Any]:
        if not a.training or not a.p:
            return {}
        kept, gone = units(out, a)
        if a.p == 1:
            return {"every element is dropped": gone}
        # A NaN shows that it was dropped but not that it was kept, which would bias the count.
        told = (kept ^ gone) & np.all(np.isfinite(a.x), shared_axes(a), keepdims=True)
        return {
            "what shares a draw is all kept and scaled, or all dropped": np.all(kept | gone),
            "about p of the draws drop": is_plausible(np.sum(gone & told), np.sum(told), a.p),
        }

    def gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Any]:
        if not is_random(a):
            return {}
        kept, gone = units(out, a)
        # A zero or a NaN looks the same whether it was kept or dropped.
        return {"x": np.where(kept == gone, np.nan, cotangents[0] * kept * line_of(a)[0])}

    def is_random(a: Any) -> bool:
        return bool(a.training and 0 < a.p < 1)

    rate = Checked(0.25, 0.875, 0, 1.0, valid=lambda p: 0 <= p <= 1, rule="in [0, 1]", invalid=[-0.5, 1.5])
    undefined = because(
        "a dropped infinity or NaN is 0, or NaN by the documented product with a mask",
        lambda a: ~np.isfinite(a.x) & bool(a.training and a.p == 1),
    )
    return dict(p=rate, random=is_random, properties=properties, gradient=gradient, undefined=undefined)


def _plain_line(p: float, mode: str = "upscale_in_train") -> Line:
    return (1 / (1 - p) if mode == "upscale_in_train" and p < 1 else 1.0), 0.0, 0.0


def _listed_axes(axis: Any, rank: int) -> Sequence[int]:
    axes = range(rank) if axis is None else listed(axis)
    may_refuse(any(item < 0 for item in axes), "negative axes are not documented")
    return [item % max(rank, 1) for item in axes]


class _DropAxis(Axis):
    def draw(self, d: Any, name: str) -> Any:
        forms = [None, 0, d.x.ndim - 1, [0, d.x.ndim - 1], tuple(range(d.x.ndim))]
        if d.inplace or not d.x.ndim:
            return d.pick(name, forms[:1])
        return d.pick(name, forms[:2] if d.x.ndim == 1 else forms)

    def invalid_values(self, d: Any) -> Sequence[Any]:
        return [max(d.x.ndim, 1)]


@forked(
    "dropout",
    x=Tensor(NO_BFLOAT),
    axis=_DropAxis("x", many=True),
    mode=one_of("upscale_in_train", "downscale_in_infer"),
    aliases=INPUT,
    examples=[f"{PLENTY}, 0.25", f"{PLENTY}, 0.1"],
    **ON_REQUEST,
    **_dropping(lambda a: _plain_line(a.p, a.mode), lambda a: _listed_axes(a.axis, a.x.ndim)),
)
def dropout(
    x: Array,
    p: float = 0.5,
    axis: Any = None,
    training: bool = True,
    inplace: bool = False,
    mode: str = "upscale_in_train",
) -> Array:
    """Each place along `axis` has a draw of its own, which the other axes share."""
    may_refuse(inplace and axis is not None, "dropping along an axis has no in-place form")
    if not training:
        return x * (1 if mode == "upscale_in_train" else 1 - p)
    return _dropped(x, p, _plain_line(p, mode), _listed_axes(axis, x.ndim))


def _channel_axes(data_format: str) -> Sequence[int]:
    return 0, len(data_format) - 1 if is_last(data_format) else 1


def _declare_channel_dropout(rank: int) -> None:
    @forked(
        f"dropout{rank}d",
        x=Tensor(NO_BFLOAT if rank == 2 else WIDE, drawn_in_format),
        data_format=one_of(*FORMATS[rank]),
        **_dropping(lambda a: _plain_line(a.p), lambda a: _channel_axes(a.data_format)),
    )
    def channel_dropout(x: Array, p: float = 0.5, training: bool = True, data_format: str = FORMATS[rank][0]) -> Array:
        """One draw for each channel of each sample."""
        require(x.ndim == rank + 2, f"x must have {rank + 2} dimensions")
        return _dropped(x, p, _plain_line(p), _channel_axes(data_format)) if training else x * 1


_declare_channel_dropout(2)
_declare_channel_dropout(3)


@forked(
    "dropout1d",
    x=Tensor(NO_BFLOAT, "N C L | C L"),
    aliases=INPUT,
    **_dropping(lambda a: _plain_line(a.p), lambda a: range(a.x.ndim - 1)),
)
def dropout1d(x: Array, p: float = 0.5, training: bool = True, inplace: bool = False) -> Array:
    """One draw for each channel of each sample. `inplace` is documented to do nothing."""
    if not training:
        may_refuse(x.ndim not in (2, 3), "x must have 2 or 3 dimensions")
        return x * 1
    require(x.ndim in (2, 3), "x must have 2 or 3 dimensions")
    return _dropped(x, p, _plain_line(p), range(x.ndim - 1))


def _alpha_line(p: float) -> Line:
    """Keeps a mean of 0 and a variance of 1."""
    if p == 1:
        return 0.0, 0.0, 0.0
    scale = 1 / math.sqrt((1 - p) * (1 + p * SATURATED**2))
    return scale, -scale * SATURATED * p, scale * SATURATED * (1 - p)


@forked(
    "alpha_dropout",
    x=Tensor(FLOAT),
    examples=[f"{PLENTY}, 0.25"],
    **_dropping(lambda a: _alpha_line(a.p), lambda a: range(a.x.ndim)),
)
def alpha_dropout(x: Array, p: float = 0.5, training: bool = True) -> Array:
    """Dropped elements take the value at which SELU saturates, and all are then rescaled."""
    return _dropped(x, p, _alpha_line(p), range(x.ndim)) if training else x * 1


@forked("feature_alpha_dropout", x=Tensor(FLOAT, "n c ..."), **_dropping(lambda a: _alpha_line(a.p), lambda a: (0, 1)))
def feature_alpha_dropout(x: Array, p: float = 0.5, training: bool = True) -> Array:
    """As alpha_dropout, with one draw for each channel of each sample."""
    may_refuse(x.ndim < 2, "x has no channels")
    return _dropped(x, p, _alpha_line(p), (0, 1)) if training else x * 1


def _slope_properties(out: list[Array], a: Any) -> dict[str, Any]:
    if not a.training:
        return {}
    x, y = a.x, out[0]
    negative = np.isfinite(x) & (x < 0)
    x, y, slack = x[negative], y[negative], rounding(a.x, x[negative])
    slopes, width = y / x, a.upper - a.lower
    # Slopes that rounding blurs say nothing of their distribution.
    sharp = slopes[slack < -x * width / 1000]
    below = [(share, np.sum(sharp < a.lower + share * width)) for share in (0.25, 0.5, 0.75)]
    return {
        "other elements are unchanged": np.all((out[0] == a.x) | (a.x < 0) | (np.isnan(a.x) & np.isnan(out[0]))),
        "-inf stays infinite": np.all((out[0] == a.x) | (a.x != -np.inf) | (a.lower <= 0)),
        "slopes lie between lower and upper": np.all((y >= a.upper * x - slack) & (y <= a.lower * x + slack)),
        "slopes are uniform": all(is_plausible(count, len(sharp), share) for share, count in below),
    }


def _slope_gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Any]:
    if not a.training:
        return {}
    readable = np.isfinite(a.x) & (np.abs(out[0]) > 2 * rounding(a.x, 0))
    slopes = np.divide(out[0], a.x, out=np.full(a.x.shape, np.nan), where=readable)
    return {"x": cotangents[0] * np.where(a.x > 0, 1, slopes)}


@forked(
    "rrelu",
    x=Tensor(NO_BFLOAT),
    lower=[0.0625, 0.25],
    upper=[0.5, 0.875],
    random=lambda a: a.training,
    properties=_slope_properties,
    gradient=_slope_gradient,
    examples=[PLENTY],
)
def rrelu(x: Array, lower: float = 0.125, upper: float = 1 / 3, training: bool = True) -> Array:
    """Outside training the slope is the mean of its bounds."""
    require(lower <= upper, "lower must not be above upper")
    may_refuse(lower < 0 or upper > 1, "the slope may lie outside [0, 1]")
    slope = lower + (upper - lower) * _uniform(x, x.shape) if training else (lower + upper) / 2
    return np.where(x >= 0, x, slope * x) if is_numpy(x) else torch.where(x >= 0, x, (slope * x).to(x.dtype))
