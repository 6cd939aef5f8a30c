"""Sums, products, moments and extremes over axes. For all of them, an empty list of axes means every axis."""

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
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.common import INPUT_DIM, NO_BFLOAT, USUAL
from conformance.ops.families.elementwise.forms import (
    adjusted,
    floating,
    is_plain,
    is_whole,
    with_nans,
    with_value,
    with_zeros,
)
from conformance.ops.families.no_gradient import BOOLEAN_RESULT, COUNT_RESULT
from conformance.ops.families.overflow import (
    products_fit_float64,
    products_may_leave_range,
    running_products,
    squared_in_range,
    summed_in_range,
    torch_running_products,
)
from conformance.ops.families.reducing import (
    NO_SUCH_INTEGER,
    PRODUCTS_LEAVE_FLOAT64,
    Axes,
    axes_of,
    cast,
    count_in,
    count_of,
    factors,
    lost_in_cast,
    reduced_shape,
    results_with,
    rows_of,
    terms_reduced,
    with_nans_detached,
)

AXES = Axis("x", many=True)
SUMMED: dict[str, Any] = {"axis": AXES, "terms": terms_reduced}


class FlagOrDType(Choice):
    """sum takes `keepdim` and `dtype` in either order."""

    def plain(self, value: Any) -> Any:
        return DType().plain(value)


def _in_order(dtype: Any, keepdim: Any) -> tuple[Any, bool]:
    return (keepdim or None, dtype) if isinstance(dtype, bool) else (dtype, keepdim)


def _numpy_total(x: Array, axes: tuple[int, ...], dtype: Any, keepdim: bool) -> Array:
    dtype = dtype or (np.int64 if x.dtype in (bool, np.int32) else x.dtype)
    return summed_in_range(lambda x: np.sum(x, axes, dtype, keepdims=keepdim), x)


def _total_dtype(x: Array) -> Any:
    return torch.int64 if x.dtype in (torch.bool, torch.int32) else x.dtype


def _has_lost_element(x: Array, a: Any) -> Array:
    dtype, keepdim = _in_order(a.dtype, a.keepdim)
    return results_with(lost_in_cast(x, dtype), a.axis, keepdim)


_LOST_IN_CAST = because(NO_SUCH_INTEGER, lambda a: _has_lost_element(a.x, a))


@op(
    "sum",
    x=Tensor(ALL),
    dtype=DType(),
    keepdim=FlagOrDType(True),
    aliases=INPUT_DIM,
    undefined=_LOST_IN_CAST,
    **SUMMED,
)
def sum_(x: Array, axis: Axes = None, dtype: Any = None, keepdim: bool = False) -> Array:
    """Booleans and int32 give int64. dtype and keepdim may swap places. An empty list means every axis."""
    dtype, keepdim = _in_order(dtype, keepdim)
    result_dtype = dtype or _total_dtype(x)
    return summed_in_range(lambda x: torch.sum(x, axes_of(x, axis), keepdim, dtype=result_dtype), cast(x, dtype))


@sum_.numpy
def _(x: Array, axis: Axes, dtype: Any, keepdim: bool) -> Array:
    return _numpy_total(x, axes_of(x, axis), *_in_order(dtype, keepdim))


@op(
    "nansum",
    x=with_nans(USUAL),
    dtype=DType(),
    undefined=because(NO_SUCH_INTEGER, lambda a: _has_lost_element(np.where(np.isnan(a.x), 0, a.x), a)),
    **SUMMED,
)
def nansum(x: Array, axis: Axes = None, dtype: Any = None, keepdim: bool = False) -> Array:
    """Integers give int64, as in sum."""
    return sum_(torch.where(x.isnan(), torch.zeros_like(x), x), axis, dtype, keepdim)


@nansum.numpy
def _(x: Array, axis: Axes, dtype: Any, keepdim: bool) -> Array:
    return _numpy_total(np.where(np.isnan(x), x.dtype.type(0), x), axes_of(x, axis), dtype, keepdim)


def _is_integer_mean_of_nothing(a: Any) -> bool:
    return a.x.dtype.kind not in "fc" and a.dtype is None and not count_of(a.x, a.axis)


def _truncated_mean(x: Array, axes: tuple[int, ...], keepdim: bool, count: int) -> Array:
    """In int64 the sum may not fit. The sums of the quotients and of the remainders do."""
    if x.dtype != torch.int64:
        return torch.sum(x, axes, keepdim).div(count, rounding_mode="trunc").to(x.dtype)
    remainders = torch.sum(x % count, axes, keepdim)
    floor = torch.sum(x // count, axes, keepdim) + remainders // count
    return floor + ((floor < 0) & (remainders % count != 0))


@op(
    "mean",
    x=Tensor((*USUAL, *COMPLEX, *BOOL)),
    dtype=DType(WIDE),
    aliases=INPUT_DIM,
    undefined=because("the mean of no elements is 0/0, and integers have no NaN", _is_integer_mean_of_nothing),
    **SUMMED,
)
def mean(x: Array, axis: Axes = None, keepdim: bool = False, *, dtype: Any = None) -> Array:
    """The result keeps the input's dtype: integer means are truncated."""
    x = cast(x, dtype)
    axes, count = axes_of(x, axis), count_of(x, axis)
    if not is_whole(x):
        return summed_in_range(lambda x: torch.mean(x, axes, keepdim), x)
    may_refuse(not count, "no integer is the mean of nothing")
    if x.dtype == torch.bool:
        return torch.sum(x, axes, keepdim).bool()
    return _truncated_mean(x, axes, keepdim, max(count, 1))


@mean.numpy
def _(x: Array, axis: Axes, keepdim: bool, dtype: Any = None) -> Array:
    x = x if dtype is None else x.astype(dtype)
    axes, count = axes_of(x, axis), count_of(x, axis)
    if x.dtype.kind not in "iu":
        return summed_in_range(lambda x: np.sum(x, axes, keepdims=keepdim) / np.float64(count), x).astype(x.dtype)
    total = np.sum(x, axes, object, keepdims=True)  # Python's integers do not overflow
    truncated = np.sign(total) * (np.abs(total) // max(count, 1))
    return np.asarray(truncated, x.dtype).reshape(reduced_shape(x, axis, keepdim))


@op("nanmean", x=with_nans(FLOAT), **SUMMED)
def nanmean(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    return summed_in_range(lambda x: torch.nanmean(x, axes_of(x, axis), keepdim), with_nans_detached(x))


nanmean.numpy(lambda x, axis, keepdim: summed_in_range(lambda x: np.nanmean(x, axes_of(x, axis), keepdims=keepdim), x))


@op(
    "prod",
    x=factors((*USUAL, *COMPLEX), "axis"),
    dtype=DType(),
    aliases=INPUT_DIM,
    undefined=_LOST_IN_CAST,
    differentiable=because(PRODUCTS_LEAVE_FLOAT64, lambda a: products_fit_float64(rows_of(a.x, a.axis), -1)),
    **SUMMED,
)
def prod(x: Array, axis: Axes = None, keepdim: bool = False, dtype: Any = None) -> Array:
    """Integers keep their dtype."""
    rows = rows_of(cast(x, dtype), axis, keepdim)
    if products_may_leave_range(rows, -1):
        return torch_running_products(rows, -1)[..., -1]
    return torch.prod(rows, -1, dtype=rows.dtype)


@prod.numpy
def numpy_prod(x: Array, axis: Axes, keepdim: bool, dtype: Any) -> Array:
    rows = rows_of(x, axis, keepdim).astype(dtype or x.dtype)
    if rows.dtype.kind in "fc" and rows.size:
        return running_products(rows, -1)[..., -1]
    return np.prod(rows, -1, rows.dtype)


def spread(function: Any, x: Array, axis: Axes, degree: int, **options: Any) -> Array:
    """Either library's std (degree 1) or var (degree 2)."""
    axes = axes_of(x, axis)
    return squared_in_range(lambda x: function(x, axes, **options), x, axes, degree)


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
    return spread(torch.var, x, axis, 2, correction=correction if unbiased is None else unbiased, keepdim=keepdim)


@var.numpy
def _(x: Array, axis: Axes, unbiased: bool | None, keepdim: bool, correction: float = 1) -> Array:
    return spread(np.var, x, axis, 2, ddof=correction if unbiased is None else int(unbiased), keepdims=keepdim)


@op("std", x=Tensor(NO_BFLOAT), **SUMMED)
def std(x: Array, axis: Axes = None, unbiased: bool = True, keepdim: bool = False) -> Array:
    return spread(torch.std, x, axis, 1, correction=int(unbiased), keepdim=keepdim)


std.numpy(lambda x, axis, unbiased, keepdim: spread(np.std, x, axis, 1, ddof=int(unbiased), keepdims=keepdim))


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

    for names, dtypes, answer in ((name, USUAL, copied), (f"a{name}", (*WIDE, *INDEX), shared)):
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


@op("all", x=_mostly(True), axis=AXES, grad=BOOLEAN_RESULT)
def all_(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    """An empty list means every axis."""
    return torch.all(_truth(x), axes_of(x, axis), keepdim)


@op("any", x=_mostly(False), axis=AXES, grad=BOOLEAN_RESULT, aliases=INPUT_DIM)
def any_(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    """An empty list means every axis."""
    return torch.any(_truth(x), axes_of(x, axis), keepdim)


all_.numpy(lambda x, axis, keepdim: np.all(x, axes_of(x, axis), keepdims=keepdim))
any_.numpy(lambda x, axis, keepdim: np.any(x, axes_of(x, axis), keepdims=keepdim))


@op("count_nonzero", x=with_zeros((*BOOL, *NO_BFLOAT, *INDEX)), axis=AXES, grad=COUNT_RESULT)
def count_nonzero(x: Array, axis: Axes = None, keepdim: bool = False) -> Array:
    return torch.sum(x != 0, axes_of(x, axis), keepdim)


count_nonzero.numpy(lambda x, axis, keepdim: _numpy_total(x != 0, axes_of(x, axis), None, keepdim))


@op(
    "reduce_as",
    x=Tensor(ALL),
    target=Tensor(ALL, "*"),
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
