"""Cumulative operations, differences and the trapezoidal rule."""

from dataclasses import replace
from typing import Any

import numpy as np

from conformance.declare import (
    BOOL,
    COMPLEX,
    FLOAT,
    INDEX,
    NUMERIC,
    OMIT,
    REAL,
    WIDE,
    Array,
    Axis,
    Choice,
    Draw,
    Drawn,
    DType,
    Tensor,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    torch,
    typed,
)
from conformance.model.values import TensorSpec
from conformance.ops.families.common import INPUT, INPUT_DIM, NO_BFLOAT
from conformance.ops.families.elementwise.forms import floating, in_place_forms
from conformance.ops.families.no_gradient import VALUES_AND_INDICES
from conformance.ops.families.overflow import (
    products_fit_float64,
    products_may_leave_range,
    running_products,
    summed_in_range,
    torch_running_products,
)
from conformance.ops.families.reducing import (
    NO_SUCH_INTEGER,
    PRODUCTS_LEAVE_FLOAT64,
    cast,
    count_of,
    factors,
    lost_in_cast,
    terms_reduced,
)


def _scanned(x: Array, axis: int | None) -> tuple[Array, int]:
    """In either library: the tensor to scan, flattened if there is no axis, and the axis to scan it along."""
    return (x.reshape(-1), 0) if axis is None else (x, int(axis))


def _accumulate(function: Any, x: Array, axis: int | None, dtype: Any = None) -> Array:
    x, axis = _scanned(x, axis)
    return function.accumulate(np.atleast_1d(x), axis, dtype).reshape(x.shape)


def _from_lost_element_on(a: Any, axis: int | None) -> Array:
    lost = lost_in_cast(a.x, a.dtype)
    return lost.any() and _accumulate(np.logical_or, lost, axis)


@op(
    "cumsum",
    x=Tensor(NUMERIC),
    axis=Axis("x"),
    dtype=DType(),
    aliases=INPUT_DIM,
    inplace=True,
    terms=terms_reduced,
    undefined=because(NO_SUCH_INTEGER, lambda a: _from_lost_element_on(a, a.axis)),
)
def cumsum(x: Array, axis: int | None = None, dtype: Any = None) -> Array:
    """Without an axis the input is flattened. Integers widen to int64 unless dtype is given."""
    return summed_in_range(lambda x: torch.cumsum(*_scanned(x, axis), dtype=dtype), cast(x, dtype))


@cumsum.numpy
def _(x: Array, axis: int | None, dtype: Any) -> Array:
    dtype = np.int64 if dtype is None and x.dtype.kind in "biu" else dtype
    return summed_in_range(lambda x: _accumulate(np.add, x, axis, dtype), x)


@op(
    "cumprod",
    x=replace(factors((*FLOAT, *INDEX, *COMPLEX), "dim"), last_block=1024),  # its gradient may take quadratic time
    dim=Axis("x"),
    dtype=DType(),
    aliases=INPUT,
    inplace=True,
    terms=lambda a: count_of(a.x, a.dim),
    undefined=because(NO_SUCH_INTEGER, lambda a: _from_lost_element_on(a, a.dim)),
    differentiable=because(
        PRODUCTS_LEAVE_FLOAT64, lambda a: products_fit_float64(*_scanned(np.atleast_1d(a.x), a.dim))
    ),
)
def cumprod(x: Array, dim: int | None = None, dtype: Any = None) -> Array:
    """Without an axis the input is flattened. Integers keep their dtype, as in prod."""
    x, dim = _scanned(cast(x, dtype), dim)
    if products_may_leave_range(x, dim):
        return torch_running_products(x, dim)
    return torch.cumprod(x, dim, dtype=x.dtype)


@cumprod.numpy
def numpy_cumprod(x: Array, dim: int | None, dtype: Any) -> Array:
    x = x.astype(dtype or x.dtype)
    if x.dtype.kind in "fc" and x.ndim and x.size:
        return running_products(*_scanned(x, dim))
    return _accumulate(np.multiply, x, dim, x.dtype)


# In place, x takes the result's shape and dtype.
for _form in (*in_place_forms(cumsum), *in_place_forms(cumprod)):
    _form.described["x"] = Tensor((*FLOAT, *COMPLEX, "int64"), contiguous=True)
    _form.set_options(reshapes=True)

_OWN_DTYPE = because(
    "the documentation does not say that narrow integers widen in place",
    lambda a: [dtype_of(a.x)] if a.dtype is None else [],
)
for _form in in_place_forms(cumsum):
    _form.set_options(also_dtypes=_OWN_DTYPE)


def _rounded_exponents(a: Any) -> Array:
    """For each x[i], the sum over j >= i of exp(x[i] - y[j]) * |y[j]|, where y is the result."""
    x, axis = _scanned(np.atleast_1d(floating(a.x)), a.axis)
    y = np.logaddexp.accumulate(x, axis)
    logarithms = np.where(np.isfinite(y), np.log(np.abs(y)) - y, -np.inf)
    later = np.flip(np.logaddexp.accumulate(np.flip(logarithms, axis), axis), axis)
    return np.exp(x + later).reshape(a.x.shape)


@op(
    "logcumsumexp",
    x=Tensor(REAL),
    axis=Axis("x"),
    dtype=DType(NO_BFLOAT),
    terms=terms_reduced,
    gradient_scale=because("the derivative is exp(x - result), and the result is rounded", _rounded_exponents),
)
def logcumsumexp(x: Array, axis: int | None = None, dtype: Any = None) -> Array:
    """Without an axis the input is flattened. Integers give float32."""
    return torch.logcumsumexp(*_scanned(floating(cast(x, dtype)), axis))


logcumsumexp.numpy(lambda x, axis, dtype: _accumulate(np.logaddexp, floating(x), axis))


def _places(x: Array, axis: int) -> Array:
    return np.indices(x.shape)[axis] if x.ndim else np.zeros((), np.int64)


def _points_back(out: list[Any], a: Any) -> dict[str, bool]:
    x, axis = _scanned(a.x, a.axis)
    values, index = out
    behind = bool(((index >= 0) & (index <= _places(x, axis))).all())
    found = np.take_along_axis(x, index, axis) if behind and x.ndim else values
    return {
        "no index is ahead of its place": behind,
        "each index holds its value": np.array_equal(found, values, equal_nan=True),
    }


def _declare_running_extreme(name: str, by_numpy: Any) -> None:
    @op(
        name,
        x=Tensor((*WIDE, *INDEX)),
        axis=Axis("x"),
        dtype=DType(INDEX, invalid=["float32"]),
        exact=True,
        selects=True,
        loose=(1,),
        properties=_points_back,
        outputs=2,
        grad=VALUES_AND_INDICES,
    )
    def answer(x: Array, axis: int | None = None, dtype: Any = None) -> list[Array]:
        """Values, and indices of the given dtype. Any of several tied elements may be named."""
        require(dtype in (None, torch.int32, torch.int64), "indices are int32 or int64")
        values, indices = getattr(torch, name)(*_scanned(x, axis))
        return [values, indices.to(dtype or torch.int64)]

    @answer.numpy
    def _(x: Array, axis: int | None, dtype: Any) -> list[Any]:
        scanned, along = _scanned(x, axis)
        values = _accumulate(by_numpy, x, axis)
        records = np.where((scanned == values) | np.isnan(scanned), _places(scanned, along), 0)
        indices = _accumulate(np.maximum, records, along).astype(dtype or np.int64)
        return [typed(values, dtype_of(x)), indices]


_declare_running_extreme("cummax", np.maximum)
_declare_running_extreme("cummin", np.minimum)

DIFFERENCED = (*NO_BFLOAT, *INDEX, *BOOL)


def _edge(name: str) -> Tensor:
    def shape(d: Draw) -> list[int]:
        sizes = list(d.x.shape)
        sizes[d.axis] = d.dim(name, (1, 2))
        return sizes

    return Tensor(DIFFERENCED, shape, optional=True)


@op(
    "diff",
    x=Tensor(DIFFERENCED, "... n"),
    n=Choice(2, 3, invalid=[-1]),
    axis=Axis("x"),
    prepend=_edge("before"),
    append=_edge("after"),
    aliases=INPUT_DIM,
    terms=lambda a: 2**a.n,
)
def diff(x: Array, n: int = 1, axis: int = -1, prepend: Array = None, append: Array = None) -> Array:
    """Booleans differ by exclusive or."""
    require(x.ndim, "a 0-d tensor has no differences")
    require(n >= 0, "n is negative")
    may_refuse(n == 0, "n is not positive")
    pieces = [piece for piece in (prepend, x, append) if piece is not None]
    others = {(piece.ndim, *np.delete(piece.shape, axis)) if piece.ndim == x.ndim else () for piece in pieces}
    require(len(others) == 1, "prepend or append does not fit x")
    return torch.diff(x, n, axis, prepend, append)


@diff.numpy
def _(x: Array, n: int, axis: int, prepend: Array, append: Array) -> Array:
    edges = {"prepend": prepend, "append": append}
    return np.diff(x, n, axis, **{name: edge for name, edge in edges.items() if edge is not None})


def _check_samples(y: Array, x: Array, dx: Any, axis: int) -> None:
    require(y.ndim, "a 0-d tensor has no samples")
    require(x is None or dx is None, "x and dx are both given")
    require(np.ndim(dx) == 0, "dx is not one number")
    may_refuse(not y.shape[axis], "there are no samples")
    if x is not None:
        require(x.ndim and x.shape[axis if x.ndim == y.ndim else -1] == y.shape[axis], "x and y differ in length")
        may_refuse(x.ndim > 1 and x.shape != y.shape, "x has neither one dimension nor the shape of y")


def _strips(y: Array, x: Array, dx: Any, axis: int) -> Array:
    """The area of each trapezoid, along the last axis."""
    y = np.moveaxis(y, axis, -1)
    if x is None:
        widths = 1 if dx is None else dx
    else:
        widths = np.diff(np.moveaxis(x, axis, -1) if x.ndim == y.ndim > 1 else x)
    return widths * (y[..., 1:] + y[..., :-1]) / 2


SAMPLED: dict[str, Any] = {
    "y": Tensor(NO_BFLOAT, "... n"),
    "x": Tensor(
        NO_BFLOAT, lambda d: d.y.shape if d.pick("x whole", (True, False)) else [d.y.shape[d.axis]], optional=True
    ),
    "dx": Drawn(lambda d: OMIT if isinstance(d.x, TensorSpec) else d.pick("dx", [OMIT, 0.3, 2.0])),
    "axis": Axis("y"),
    "terms": lambda a: a.y.shape[a.axis],
}


def _neighbouring_heights(a: Any) -> float:
    return 0.0 if a.x is None else float(np.abs(a.y[np.isfinite(a.y)]).max(initial=0))


@op(
    "trapezoid",
    gradient_scale=because("the derivative by a point is the difference of two mean heights", _neighbouring_heights),
    **SAMPLED,
)
def trapezoid(y: Array, x: Array = None, dx: float | None = None, axis: int = -1) -> Array:
    _check_samples(y, x, dx, axis)
    # With dx, torch subtracts the ends from the whole sum, which makes NaN of an infinite end.
    points = torch.arange(y.shape[axis], dtype=torch.float64) if x is None else x
    return (torch.trapezoid(y, points, dim=axis) * (1 if dx is None else dx)).to(y.dtype)


@op("cumulative_trapezoid", **SAMPLED)
def cumulative_trapezoid(y: Array, x: Array = None, dx: float | None = None, axis: int = -1) -> Array:
    _check_samples(y, x, dx, axis)
    if x is None:
        return torch.cumulative_trapezoid(y, dx=1 if dx is None else dx, dim=axis)
    return torch.cumulative_trapezoid(y, x, dim=axis)


trapezoid.numpy(lambda y, x, dx, axis: _strips(y, x, dx, axis).sum(-1))
cumulative_trapezoid.numpy(lambda y, x, dx, axis: np.moveaxis(_strips(y, x, dx, axis).cumsum(-1), -1, axis))
