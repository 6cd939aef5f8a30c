"""Medians and quantiles."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    WIDE,
    Array,
    Axis,
    Choice,
    Declaration,
    Tensor,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    torch,
    typed,
)
from conformance.ops.families.common import USUAL
from conformance.ops.families.elementwise.forms import floating, with_nans, with_value
from conformance.ops.families.no_gradient import VALUES_AND_INDICES
from conformance.ops.families.reducing import Axes, rows_of, terms_reduced, with_nans_detached

MODE = Choice("avg", "min", invalid=["max"])
BLENDING = ("linear", "midpoint")
INTERPOLATIONS = (*BLENDING, "lower", "higher", "nearest")


def _middles(rows: Array, skip_nan: bool) -> tuple[Array, Array, Array]:
    """The lower and upper middle of each row, and the index of the lower. A NaN that counts takes all three."""
    if not rows.shape[-1]:
        may_refuse(True, "there is nothing to take the median of")
        nothing = floating(rows).mean(-1)
        return nothing, nothing, torch.zeros_like(nothing, dtype=torch.int64)
    ordered, order = rows.sort(dim=-1, stable=True)
    count = (rows == rows).sum(-1, keepdim=True)
    low, high = (count - 1).clamp(min=0) // 2, count // 2
    if not skip_nan:
        low, high = (torch.where(count < rows.shape[-1], count, place) for place in (low, high))
    return ordered.gather(-1, low)[..., 0], ordered.gather(-1, high)[..., 0], order.gather(-1, low)[..., 0]


def _median(x: Array, axis: Axes, keepdim: bool, mode: str, skip_nan: bool) -> Any:
    require(mode in ("avg", "min"), "the mode is unknown")
    may_refuse(not x.numel(), "x is empty")
    low, high, index = _middles(rows_of(x, axis, keepdim), skip_nan)
    if mode == "avg":
        return (low.double() / 2 + high.double() / 2).to(floating(x).dtype)
    return [low.to(x.dtype), index] if isinstance(axis, int) else low.to(x.dtype)


def _numpy_median(x: Array, axis: Axes, keepdim: bool, mode: str, skip_nan: bool) -> Any:
    rows = rows_of(x, axis, keepdim)
    values = np.full(rows.shape[:-1], np.nan).astype(np.float64 if mode == "avg" else x.dtype)
    indices = np.zeros(rows.shape[:-1], np.int64)
    for place in np.ndindex(values.shape):
        row = rows[place]
        gaps = np.isnan(row)
        if gaps.all() or (gaps.any() and not skip_nan):
            indices[place] = gaps.argmax() if row.size else 0
            continue
        ordered = np.sort(row[~gaps])
        low, high = ordered[(ordered.size - 1) // 2], ordered[ordered.size // 2]
        values[place], indices[place] = low / 2 + high / 2 if mode == "avg" else low, (row == low).argmax()
    return [values, indices] if mode == "min" and isinstance(axis, int) else values


def _indexed(out: list[Any], a: Any) -> dict[str, Any]:
    if len(out) < 2:
        return {}
    rows = _rows(a)
    values, index = out[0], out[1]
    if not rows.shape[-1]:
        return {}
    inside = (index >= 0) & (index < rows.shape[-1])
    found = np.take_along_axis(rows, np.where(inside, index, 0)[..., None], -1)[..., 0]
    holds = inside & ((found == values) | (np.isnan(found) & np.isnan(values)))
    nothing_to_name = np.isnan(rows).all(-1)
    return {"each index holds its median": bool((holds | nothing_to_name).all())}


def _rows(a: Any) -> Array:
    x, axis, _ = _spelled(a.x, a.axis, a.mode, getattr(a, "input", None), getattr(a, "dim", None))
    return rows_of(x, axis, a.keepdim)


def _no_integer_median(a: Any) -> bool:
    rows = _rows(a)
    _, _, mode = _spelled(a.x, a.axis, a.mode, getattr(a, "input", None), getattr(a, "dim", None))
    return mode == "min" and rows.dtype.kind != "f" and not rows.shape[-1]


MEDIAN: dict[str, Any] = {
    "mode": MODE,
    "selects": True,
    "loose": (1,),
    "properties": _indexed,
    "grad": VALUES_AND_INDICES,
    "undefined": because("no elements have no median, and integers have no NaN", _no_integer_median),
}


class Alias(Tensor):
    """Another keyword for a tensor, which sweeps leave out."""

    def draw(self, d: Any, name: str) -> Any:
        return OMIT


def _spelled(x: Array, axis: Axes, mode: str | None, input: Array, dim: int | None) -> tuple[Array, Axes, str]:
    usual = "avg" if input is None and dim is None else "min"
    return x if input is None else input, axis if dim is None else dim, mode or usual


@op("median", x=Tensor(USUAL), axis=Axis("x"), input=Alias(USUAL), **MEDIAN)
def median(
    x: Array = None,
    axis: Axes = None,
    keepdim: bool = False,
    mode: str | None = None,
    *,
    input: Array = None,
    dim: int | None = None,
) -> Any:
    """Mode "avg" gives float32 unless x is float64. Mode "min" adds indices if there is an axis.

    "min" is the default when the call says `input=` or `dim=`, and otherwise "avg" is.
    """
    x, axis, mode = _spelled(x, axis, mode, input, dim)
    require(x is not None, "there is no tensor")
    Axis("x").check("axis", axis, {"x": x})
    may_refuse(isinstance(axis, list | tuple), "axis is a list")
    result = _median(x, axis, keepdim, mode, skip_nan=False)
    return result.float() if mode == "avg" and result.element_size() == 2 else result


@median.numpy
def _(x: Array, axis: Axes, keepdim: bool, mode: str | None, input: Array = None, dim: int | None = None) -> Any:
    x, axis, mode = _spelled(x, axis, mode, input, dim)
    result = _numpy_median(x, axis, keepdim, mode, skip_nan=False)
    return typed(result, "float64" if dtype_of(x) == "float64" else "float32") if mode == "avg" else result


def _own_integer_dtype(a: Any) -> list[str]:
    return [a.x.dtype.name, "float64"] if a.x.dtype.kind == "i" else []


_NO_DTYPE_PROMISED = "the documentation names no dtype for the result of integers"


@op(
    "nanmedian",
    x=with_nans(USUAL),
    axis=Axis("x", many=True),
    also_dtypes=because(_NO_DTYPE_PROMISED, lambda a: _own_integer_dtype(a) if a.mode == "avg" else []),
    **MEDIAN,
)
def nanmedian(x: Array, axis: Axes = None, keepdim: bool = False, mode: str = "avg") -> Any:
    """Mode "min" adds indices if the axis is a single number."""
    return _median(with_nans_detached(x), axis, keepdim, mode, skip_nan=True)


nanmedian.numpy(lambda x, axis, keepdim, mode: _numpy_median(x, axis, keepdim, mode, skip_nan=True))


class _Neighbours(NamedTuple):
    """For each quantile, in the shape of the result."""

    rank: Array
    low: Array  # the elements between which it lies, however its rank is rounded
    high: Array


def _rank_rounding(a: Any, count: Array) -> Array:
    """How far q * (count - 1) may be off. It is exact where q has only a few binary digits."""
    inexact = np.multiply(a.q, 1024) % 1 != 0
    return np.multiply.outer(inexact, 1e-6 * count)


def _neighbours(a: Any) -> _Neighbours:
    ordered = np.sort(rows_of(floating(a.x), a.axis, a.keepdim))
    last = np.maximum((~np.isnan(ordered)).sum(-1) - 1, 0)
    rank, slack = np.multiply.outer(a.q, last), _rank_rounding(a, last + 1)
    ordered = np.broadcast_to(ordered, np.shape(a.q) + ordered.shape)

    def at(place: Array) -> Array:
        index = np.asarray(np.clip(place, 0, last), np.int64)
        return np.take_along_axis(ordered, index[..., None], -1)[..., 0]

    return _Neighbours(rank, at(np.floor(rank - slack)), at(np.ceil(rank + slack)))


def _rounding_decides(a: Any, skip_nan: bool) -> Array:
    """Where the quantile jumps as q moves, and q is within rounding of the jump."""
    if not a.x.size:
        return False
    rank, low, high = _neighbours(a)
    present = ~np.isnan(rows_of(a.x, a.axis, a.keepdim))
    place = rank + 0.5 if a.interpolation == "nearest" else rank
    at_jump = np.abs(place - np.round(place)) < _rank_rounding(a, present.sum(-1))
    if a.interpolation == "linear":
        at_jump &= np.isinf(low) | np.isinf(high)
    return at_jump & (skip_nan | present.all(-1))


def _blended_size(a: Any) -> Array:
    if a.interpolation not in BLENDING or not a.x.size:
        return 0.0
    rank, low, high = _neighbours(a)
    return np.abs(low) + np.abs(high) + rank * (high - low)


def _blend(quantile_of: Callable[[Array, str], Array], rows: Array, interpolation: str) -> Array:
    """In either library. Both libraries subtract the neighbours, which may overflow or give inf - inf."""
    result = quantile_of(rows, interpolation)
    library = np if isinstance(rows, np.ndarray) else torch
    if interpolation not in BLENDING or library.isfinite(result).all():
        return result
    result = 2 * quantile_of(rows / 2, interpolation)
    # With an infinite neighbour, any weights give the same.
    halfway = quantile_of(rows, "lower") / 2 + quantile_of(rows, "higher") / 2
    mended = library.where(library.isfinite(result), result, halfway)
    return mended if library is np else with_value(result, mended)


def _declare_quantile(name: str, x: Tensor) -> Declaration:
    def answer(x: Array, q: Any, axis: Axes = None, keepdim: bool = False, interpolation: str = "linear") -> Array:
        """A list of quantiles adds a first axis. Between a number and an infinity lies that infinity."""
        require(interpolation in INTERPOLATIONS, "the interpolation is unknown")
        require(np.ndim(q) < 2 and all(0 <= item <= 1 for item in np.ravel(q)), "q is not in [0, 1]")
        may_refuse(not x.numel() or not np.size(q), "x or q is empty")
        may_refuse(isinstance(axis, tuple), "axis is a tuple")
        rows = rows_of(with_nans_detached(x) if name == "nanquantile" else x, axis, keepdim)
        if interpolation in BLENDING or not rows.numel():
            rows = floating(rows)
        if not rows.numel():
            return rows.mean(-1).expand((*np.shape(q), *rows.shape[:-1]))
        if not rows.is_floating_point():  # by rank, since float64 does not hold every integer
            ranks = answer(torch.arange(rows.shape[-1], dtype=torch.float64), q, interpolation=interpolation).long()
            picked = rows.sort().values[..., ranks]
            return picked.movedim(-1, 0) if ranks.ndim else picked
        fractions = torch.tensor(q, dtype=torch.float64)

        def quantile_of(rows: Array, method: str) -> Array:
            return getattr(torch, name)(rows, fractions, -1, interpolation=method)

        return _blend(quantile_of, rows.double(), interpolation).to(rows.dtype)

    def by_numpy(x: Array, q: Any, axis: Axes, keepdim: bool, interpolation: str) -> Array:
        rows = rows_of(floating(x) if interpolation in BLENDING else x, axis, keepdim)
        if not rows.size:
            return np.full(np.shape(q) + rows.shape[:-1], np.nan)
        return _blend(lambda rows, method: getattr(np, name)(rows, q, -1, method=method), rows, interpolation)

    declaration = op(
        name,
        x=x,
        q=Choice(
            0.5, 0.3, 0, 1, [0.25, 0.9], [0.75], tensor=True, values=lambda v: v.uniform(0, 1), invalid=[1.5, -0.1]
        ),
        axis=Axis("x", many=True),
        interpolation=Choice(*INTERPOLATIONS[1:], invalid=["cubic"]),
        selects=True,
        gradient_scale=because("the weights are the fractional part of a rounded rank", terms_reduced),
        also_dtypes=because(_NO_DTYPE_PROMISED, _own_integer_dtype),
        undefined=because(
            "the rank is within rounding of a jump between two elements",
            lambda a: _rounding_decides(a, skip_nan=name == "nanquantile"),
        ),
        differentiable=because(
            "at a jump between two elements, rounding decides which gets the gradient",
            lambda a: not np.any(_rounding_decides(a, skip_nan=name == "nanquantile")),
        ),
        formula_scale=because("two elements of either sign are blended by a rounded rank", _blended_size),
    )(answer)
    declaration.numpy(by_numpy)
    return declaration


_declare_quantile("quantile", Tensor((*WIDE, *INDEX)))
_declare_quantile("nanquantile", with_nans((*WIDE, *INDEX)))
