"""Sums, products, moments and extremes over axes. For all of them, an empty list of axes means every axis."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    BOOL,
    COMPLEX,
    FLOAT,
    INDEX,
    OMIT,
    REAL,
    WIDE,
    Array,
    Axis,
    Choice,
    DType,
    Tensor,
    dtype_of,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.model.arrays import limits, numpy_dtype
from conformance.ops.families.elementwise.forms import (
    adjusted,
    floating,
    is_plain,
    is_whole,
    with_nans,
    with_value,
    with_zeros,
)
from conformance.ops.families.reducing import (
    INPUT_DIM,
    Axes,
    axes_of,
    cast,
    cast_is_undefined,
    count_in,
    count_of,
    factors,
    product_is_undefined,
    rows_of,
    terms_reduced,
)

COMMON = (*FLOAT, *INDEX)
NO_BFLOAT = (*WIDE, "float16")
AXES = Axis("x", many=True)
SUMMED: dict[str, Any] = {"axis": AXES, "terms": terms_reduced}


class FlagOrDType(Choice):
    """sum takes `keepdim` and `dtype` in either order."""

    def plain(self, value: Any) -> Any:
        return DType().plain(value)


def _in_order(dtype: Any, keepdim: Any) -> tuple[Any, bool]:
    return (keepdim or None, dtype) if isinstance(dtype, bool) else (dtype, keepdim)


def _numpy_total(x: Array, axes: tuple[int, ...], dtype: Any, keepdim: bool) -> Array:
    return np.sum(x, axes, dtype or (np.int64 if x.dtype in (bool, np.int32) else x.dtype), keepdims=keepdim)


def _total_dtype(x: Array) -> Any:
    return torch.int64 if x.dtype in (torch.bool, torch.int32) else x.dtype


@op(
    "sum",
    x=Tensor(ALL),
    dtype=DType(),
    keepdim=FlagOrDType(True),
    aliases=INPUT_DIM,
    undefined=cast_is_undefined,
    **SUMMED,
)
def sum_(x: Array, axis: Axes = None, dtype: Any = None, keepdim: bool = False) -> Array:
    """Booleans and int32 give int64. dtype and keepdim may swap places. An empty list means every axis."""
    dtype, keepdim = _in_order(dtype, keepdim)
    return torch.sum(cast(x, dtype), axes_of(x, axis), keepdim, dtype=dtype or _total_dtype(x))


@sum_.numpy
def _(x: Array, axis: Axes, dtype: Any, keepdim: bool) -> Array:
    return _numpy_total(x, axes_of(x, axis), *_in_order(dtype, keepdim))


@op("nansum", x=with_nans(COMMON), dtype=DType(), undefined=cast_is_undefined, **SUMMED)
def nansum(x: Array, axis: Axes = None, dtype: Any = None, keepdim: bool = False) -> Array:
    """Integers give int64, as in sum."""
    return sum_(torch.where(x.isnan(), torch.zeros_like(x), x), axis, dtype, keepdim)


@nansum.numpy
def _(x: Array, axis: Axes, dtype: Any, keepdim: bool) -> Array:
    return _numpy_total(np.where(np.isnan(x), x.dtype.type(0), x), axes_of(x, axis), dtype, keepdim)


def _integer_mean_is_undefined(a: Any) -> bool:
    if a.x.dtype.kind in "fc" or a.dtype is not None:
        return False
    overflows = a.x.dtype.kind != "b" and np.abs(a.x.astype(float)).sum() >= np.iinfo(a.x.dtype).max
    return bool(overflows) or not count_of(a.x, a.axis)


@op(
    "mean",
    x=Tensor((*COMMON, *COMPLEX, *BOOL)),
    dtype=DType(WIDE),
    aliases=INPUT_DIM,
    undefined=_integer_mean_is_undefined,
    **SUMMED,
)
def mean(x: Array, axis: Axes = None, keepdim: bool = False, *, dtype: Any = None) -> Array:
    """The result keeps the input's dtype: integer means are truncated, and open if their sum overflows."""
    x = cast(x, dtype)
    if not is_whole(x):
        return torch.mean(x, axes_of(x, axis), keepdim)
    count, total = count_of(x, axis), torch.sum(x, axes_of(x, axis), keepdim)
    may_refuse(not count, "no integer is the mean of nothing")
    return total.bool() if x.dtype == torch.bool else total.div(max(count, 1), rounding_mode="trunc").to(x.dtype)


@mean.numpy
def _(x: Array, axis: Axes, keepdim: bool, dtype: Any = None) -> Array:
    x = x if dtype is None else x.astype(dtype)
    count, total = count_of(x, axis), np.sum(x, axes_of(x, axis), keepdims=keepdim)
    if x.dtype.kind in "iu":
        return ((total - np.fmod(total, count)) // count).astype(x.dtype)
    return (total / np.float64(count)).astype(x.dtype)


@op("nanmean", x=with_nans(FLOAT), **SUMMED)
def nanmean(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    return torch.nanmean(x, axes_of(x, axis), keepdim)


nanmean.numpy(lambda x, axis, keepdim: np.nanmean(x, axes_of(x, axis), keepdims=keepdim))


@op(
    "prod",
    x=factors((*COMMON, *COMPLEX), "axis"),
    dtype=DType(),
    aliases=INPUT_DIM,
    undefined=lambda a: product_is_undefined(a, a.axis),
    **SUMMED,
)
def prod(x: Array, axis: Axes = None, keepdim: bool = False, dtype: Any = None) -> Array:
    """Integers keep their dtype."""
    rows = rows_of(cast(x, dtype), axis, keepdim)
    return torch.prod(rows, -1, dtype=rows.dtype)


prod.numpy(lambda x, axis, keepdim, dtype: np.prod(x, axes_of(x, axis), dtype or x.dtype, keepdims=keepdim))


@op(
    "var",
    x=Tensor(NO_BFLOAT),
    unbiased=[True, False],
    correction=lambda d: d.pick("correction", [OMIT, 0, 2, 0.5]) if d.unbiased is None else OMIT,
    examples=['Tensor([5],"float32"), unbiased=False, correction=2'],
    aliases=INPUT_DIM,
    **SUMMED,
)
def var(
    x: Array, axis: Axes = None, unbiased: bool | None = None, keepdim: bool = False, *, correction: float = 1
) -> Array:
    """`unbiased`, if given, overrides `correction`."""
    return torch.var(x, axes_of(x, axis), correction=correction if unbiased is None else unbiased, keepdim=keepdim)


@var.numpy
def numpy_var(x: Array, axis: Axes, unbiased: bool | None, keepdim: bool, correction: float = 1) -> Array:
    return np.var(x, axes_of(x, axis), ddof=correction if unbiased is None else int(unbiased), keepdims=keepdim)


def _squares_leave_range(a: Any) -> Array:
    rows = rows_of(a.x, a.axis, a.keepdim)
    if rows.dtype.kind != "f" or not rows.size:
        return False
    (_, smallest, largest), root = limits(numpy_dtype(dtype_of(a.x))), math.sqrt(rows.shape[-1])
    width = np.ptp(rows, -1)
    overflows, underflows = width * root > math.sqrt(largest), width < 2 * root * math.sqrt(smallest)
    return np.isfinite(rows).all(-1) & (width > 0) & (overflows | underflows)


@op("std", x=Tensor(NO_BFLOAT), undefined=_squares_leave_range, **SUMMED)
def std(x: Array, axis: Axes = None, unbiased: bool = True, keepdim: bool = False) -> Array:
    """Left open where the squared deviations leave the dtype's range, as they do in NumPy."""
    return torch.std(x, axes_of(x, axis), correction=int(unbiased), keepdim=keepdim)


std.numpy(lambda x, axis, unbiased, keepdim: np.sqrt(numpy_var(x, axis, unbiased, keepdim)))


@op("logsumexp", x=Tensor(REAL), **SUMMED)
def logsumexp(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    """Integers give float32. At most four dimensions are promised."""
    may_refuse(x.ndim > 4, "x has more than four dimensions")
    return torch.logsumexp(x, axes_of(x, axis) or 0, keepdim)


logsumexp.numpy(lambda x, axis, keepdim: np.logaddexp.reduce(rows_of(floating(x), axis, keepdim), -1))


def _declare_extreme(name: str, by_numpy: Any) -> None:
    def shared(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
        """Tied elements share the gradient evenly. At most four dimensions are promised."""
        may_refuse(x.ndim > 4, "x has more than four dimensions")
        return extreme(x, axis, keepdim)

    def copied(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
        """Each of several tied elements gets the whole gradient."""
        if not x.requires_grad:
            return extreme(x, axis, keepdim)
        best = extreme(x.detach(), axis, True)
        total = torch.sum(torch.where(x == best, x, 0), axes_of(x, axis), keepdim)
        return with_value(total, best.reshape(total.shape))

    def extreme(x: Array, axis: Axes, keepdim: bool) -> Array:
        require(count_of(x, axis), f"an empty axis has no {name}")
        return getattr(torch, f"a{name}")(x, axes_of(x, axis), keepdim)

    for names, dtypes, answer in ((name, COMMON, copied), (f"a{name}", (*WIDE, *INDEX), shared)):
        declaration = op(names, x=Tensor(dtypes), axis=AXES, exact=True, selects=True)(answer)
        declaration.numpy(lambda x, axis, keepdim: by_numpy(x, axes_of(x, axis), keepdims=keepdim))


_declare_extreme("max", np.max)
_declare_extreme("min", np.min)

TESTED = (*BOOL, *WIDE, *INDEX, *COMPLEX)


def _mostly(usual: bool) -> Tensor:
    """Values for which `all` and `any` come out both ways, however long the axes are."""

    def adjust(v: Any, values: Any) -> Any:
        if not is_plain(v):
            return values
        rare = v.rng.random(v.shape) < 0.7 / max(count_in(v, "axis"), 1)
        return np.where(rare != usual, np.where(values == 0, 1, values), 0)

    return adjusted(TESTED, adjust)


def _truth(x: Array) -> Array:
    return x if x.dtype == torch.bool else x != 0  # comparing booleans with 0 would copy them as int64


@op("all", x=_mostly(True), axis=AXES, grad=False)
def all_(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    """An empty list means every axis."""
    return torch.all(_truth(x), axes_of(x, axis), keepdim)


@op("any", x=_mostly(False), axis=AXES, grad=False, aliases=INPUT_DIM)
def any_(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    """An empty list means every axis."""
    return torch.any(_truth(x), axes_of(x, axis), keepdim)


all_.numpy(lambda x, axis, keepdim: np.all(x, axes_of(x, axis), keepdims=keepdim))
any_.numpy(lambda x, axis, keepdim: np.any(x, axes_of(x, axis), keepdims=keepdim))


@op("count_nonzero", x=with_zeros((*BOOL, *NO_BFLOAT, *INDEX)), axis=AXES, grad=False)
def count_nonzero(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    return torch.sum(x != 0, axes_of(x, axis), keepdim)


count_nonzero.numpy(lambda x, axis, keepdim: _numpy_total(x != 0, axes_of(x, axis), None, keepdim))


@op(
    "reduce_as",
    x=Tensor(ALL),
    target=Tensor(ALL, "*", grad=False),
)
def reduce_as(x: Array, target: Array) -> Array:
    """Sums x to the shape of target. Booleans and int32 give int64."""
    fits = target.ndim <= x.ndim and all(size in (1, whole) for size, whole in zip(target.shape[::-1], x.shape[::-1]))
    require(fits, "target does not broadcast to x")
    may_refuse(x.dtype != target.dtype, "the dtypes differ")
    return x.to(_total_dtype(x), copy=True).sum_to_size(target.shape).to(_total_dtype(x))


@reduce_as.numpy
def _(x: Array, target: Array) -> Any:
    padded = (1,) * (x.ndim - target.ndim) + target.shape
    total = _numpy_total(x, tuple(axis for axis, size in enumerate(padded) if size == 1), None, True)
    return total.reshape(target.shape)
