"""Norms of vectors and matrices."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    WIDE,
    Array,
    Axis,
    Choice,
    Draw,
    Drawn,
    DType,
    Tensor,
    Unspecified,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.dependent import capped
from conformance.ops.families.linalg.matrices import (
    LAPACK,
    require_matrices,
    require_square,
    rotations,
    well_conditioned,
)

INF = math.inf
DISTANCE_ORDERS = (2.0, 1, 0, 3, 1.5, 0.5, INF)
VECTOR_ORDERS = (*DISTANCE_ORDERS, -INF, -1, -2.5)
MATRIX_ORDERS = ("fro", "nuc", 1, -1, 2, -2, INF, -INF)
FILLS = ("special", "huge", "tiny", "ties", "constant")
ALIASES = {"input": "x", "A": "x", "ord": "p", "dim": "axis"}


def _axes(x: Array, axis: Any) -> tuple[int, ...]:
    if axis is None or not x.ndim or (not isinstance(axis, int) and not len(axis)):
        return tuple(range(x.ndim))
    return tuple(one % x.ndim for one in ([axis] if isinstance(axis, int) else axis))


def counts_no_zero(elements: Callable[[Any], Array]) -> Any:
    return because(
        "order 0 counts the elements that are not 0, and jumps at 0", lambda a: a.p != 0 or elements(a).all()
    )


_OF_NOTHING = because(
    "a negative order divides by the sum over no elements",
    lambda a: not a.x.size and isinstance(a.p, int | float) and a.p < 0,
)


def _unit(x: Array, p: float, axes: tuple[int, ...]) -> Array:
    """A power of 2 near the element that dominates the norm. In that unit, no power that matters leaves the range."""
    sizes = x.detach().abs()
    dominant = sizes.amax(axes, keepdim=True) if p > 0 else sizes.amin(axes, keepdim=True)
    # The backward pass multiplies by the unit before it divides, so the unit keeps clear of the range's ends.
    info = torch.finfo(sizes.dtype)
    dominant = dominant.nan_to_num(1, 1).clamp(info.tiny / info.eps, info.max * info.eps)
    return dominant.log2().floor().exp2()


def p_norm(x: Array, p: float, axis: Any, keepdim: bool = False) -> Array:
    axes = _axes(x, axis)
    if any(x.shape[one] == 0 for one in axes):
        total = x.abs().sum(axes, keepdim)
        require(p != -INF or not total.numel(), "no elements have no minimum")
        may_refuse(p < 0 or p == INF, "the norm is over no elements")
        return total + INF if p < 0 else total
    if p in (0, 1, INF, -INF) or not (x.is_floating_point() or x.is_complex()):
        return torch.linalg.vector_norm(x, p, axes or None, keepdim)
    # Below order 1 a power has no slope at 0. The formula's gradient says so, with NaN at those elements alone.
    if 0 < p < 1:
        return (x.abs() ** p).sum(axes, keepdim) ** (1 / p)
    unit = _unit(x, p, axes)
    if p < 0:
        result = unit * ((x.abs() / unit) ** p).sum(axes, keepdim=True) ** (1 / p)
    else:
        elements = x.abs() if x.is_complex() else x
        result = unit * torch.linalg.vector_norm(elements / unit, p, axes or None, keepdim=True)
    return result if keepdim else result.squeeze(axes)


def numpy_p_norm(x: Array, p: float, axis: Any, keepdim: bool = False) -> Array:
    sizes, axes = np.abs(x), _axes(x, axis)
    if p == 0:
        return np.sum(sizes != 0, axes, float, keepdims=keepdim)
    if p > 0:
        dominant = np.max(sizes, axes, initial=0, keepdims=True)
    else:
        dominant = np.min(sizes, axes, initial=INF, keepdims=True)
    result = dominant
    if not math.isinf(p):
        unit = np.where(np.isfinite(dominant) & (dominant > 0), dominant, 1)
        result = unit * np.sum((sizes / unit) ** p, axes, keepdims=True) ** (1 / p)
    return result if keepdim else np.squeeze(result, axes)


class _Wider(DType):
    def draw(self, d: Draw, name: str) -> Any:
        return super().draw(d, name) if d.x.dtype in WIDE else OMIT


@op(
    "linalg.vector_norm",
    x=Tensor(LAPACK, fills=FILLS),
    p=VECTOR_ORDERS,
    axis=Axis("x", many=True),
    dtype=_Wider(("float64",)),
    undefined=_OF_NOTHING,
    differentiable=counts_no_zero(lambda a: a.x),
    aliases=ALIASES,
)
def vector_norm(x: Array, p: Any = 2.0, axis: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Array:
    """Without an axis, over all elements."""
    return p_norm(x if dtype is None else x.to(dtype), 2 if p is None else p, axis, keepdim)


@vector_norm.numpy
def _(x: Array, p: Any, axis: Any, keepdim: bool, dtype: Any) -> Array:
    return numpy_p_norm(x, 2 if p is None else p, axis, keepdim)


class _Plane(Axis):
    """Two axes."""

    def draw(self, d: Draw, name: str) -> Any:
        return d.pick("plane", ([-2, -1], [0, 1], (-1, 0), [1, 0]))


def _matrix_norm(x: Array, p: Any, axis: Sequence[int], keepdim: bool) -> Array:
    require_matrices(x)
    require(not isinstance(axis, int) and len(axis) == 2, "a matrix norm takes two axes")
    require(p in MATRIX_ORDERS, f"there is no matrix norm of order {p}")
    if p not in ("fro", "nuc") and 0 in (x.shape[axis[0]], x.shape[axis[1]]):
        total, compared = x.abs().sum(tuple(axis), keepdim), x.shape[axis[1 if p in (1, -1) else 0]]
        require(p > 0 or (p != -2 and compared) or not total.numel(), "no elements have no minimum")
        may_refuse(True, "a side of the matrix is empty")
        return total
    if p in ("nuc", 2, -2) and not x.isfinite().all():
        raise Unspecified("a matrix that is not finite has no singular values")
    if p == "fro":
        return p_norm(x, 2, axis, keepdim)
    return torch.linalg.matrix_norm(x, p, tuple(axis), keepdim)


def _numpy_matrix_norm(x: Array, p: Any, axis: Sequence[int], keepdim: bool) -> Array:
    if not x.size:
        return np.abs(x).sum(tuple(axis), keepdims=keepdim)
    if p in (None, "fro"):
        return numpy_p_norm(x, 2, axis, keepdim)
    return np.linalg.norm(x, p, (axis[0], axis[1]), keepdim)


def _matrix_order(d: Draw) -> Any:
    # Singular values need finite elements, and their gradient needs them to differ.
    return d.pick("matrix order", [p for p in MATRIX_ORDERS if d.aspect != "values" or p not in ("nuc", 2, -2)])


@op(
    "linalg.matrix_norm",
    x=Tensor(WIDE, capped("... m n", 257), fills=FILLS),
    p=Drawn(_matrix_order, invalid=[3, 0, "max"]),
    axis=_Plane(invalid=[[0], [0, 0]], many=True),
    aliases=ALIASES,
)
def matrix_norm(x: Array, p: Any = "fro", axis: Any = (-2, -1), keepdim: bool = False) -> Array:
    return _matrix_norm(x, p, axis, keepdim)


matrix_norm.numpy(_numpy_matrix_norm)


class _AxisOrPlane(_Plane):
    def draw(self, d: Draw, name: str) -> Any:
        if d.x.ndim > 1 and d.pick("of matrices", (False, True)):
            return super().draw(d, name)
        return d.pick("axis", (OMIT, 0, -1, [-1]) if d.x.ndim else (OMIT,))


def _norm_order(d: Draw) -> Any:
    if d.pick("default order", (False, False, True)):
        return OMIT
    return _matrix_order(d) if _is_plane(d.axis) else d.pick("vector order", VECTOR_ORDERS)


def _is_plane(axis: Any) -> bool:
    return isinstance(axis, list | tuple) and len(axis) == 2


@op(
    "linalg.norm norm",
    x=Tensor(WIDE, fills=FILLS),
    p=_norm_order,
    axis=_AxisOrPlane(many=True),
    dtype=DType(("float64",)),
    undefined=_OF_NOTHING,
    differentiable=counts_no_zero(lambda a: a.x),
    aliases=ALIASES,
)
def norm(x: Array, p: Any = None, axis: Any = None, keepdim: bool = False, *, dtype: Any = None) -> Array:
    """Two axes give a matrix norm, by default Frobenius's. With no axis the input is flattened, whatever its rank."""
    x = x if dtype is None else x.to(dtype)
    if _is_plane(axis) or p == "nuc":
        return _matrix_norm(x, "fro" if p is None else p, range(x.ndim) if axis is None else axis, keepdim)
    require(p == "fro" or not isinstance(p, str), f"there is no norm of order {p}")
    may_refuse(p == "fro" and axis is not None, "the Frobenius norm is not documented for vectors")
    may_refuse(axis is not None and len(_axes(x, axis)) > 2, "one or two axes are documented")
    return p_norm(x, 2 if p in (None, "fro") else p, axis, keepdim)


@norm.numpy
def _(x: Array, p: Any, axis: Any, keepdim: bool, dtype: Any) -> Array:
    if _is_plane(axis) or p == "nuc":
        return _numpy_matrix_norm(x, p, axis or (0, 1), keepdim)
    return numpy_p_norm(x, 2 if p in (None, "fro") else p, axis, keepdim)


@op(
    "linalg.cond",
    x=Tensor(
        WIDE,
        lambda d: capped("... m n" if d.p in (None, 2, -2) else "... n n")(d),
        values=well_conditioned,
    ),
    p=Choice(*MATRIX_ORDERS, invalid=[3, "max"]),
    terms=rotations,
    gradient_scale=because("the derivatives of the two norms cancel", lambda a: 4.0),
)
def cond(x: Array, p: Any = None) -> Array:
    require(p in (None, *MATRIX_ORDERS), f"there is no matrix norm of order {p}")
    (require_matrices if p in (None, 2, -2) else require_square)(x)
    may_refuse(0 in x.shape[-2:], "an empty matrix has no condition number")
    if not x.numel():
        return x.sum((-2, -1))
    if p in (None, 2, -2):
        return torch.linalg.cond(x, p)
    return torch.linalg.matrix_norm(x, p) * torch.linalg.matrix_norm(torch.linalg.inv(x), p)


cond.numpy(lambda x, p: np.linalg.cond(x, p) if x.size else x.sum((-2, -1)))


@op(
    "renorm",
    x=Tensor(WIDE, "... m n", fills=("huge", "tiny", "ties", "constant")),
    p=[2.0, 1.0, 1.5, 3.0],
    axis=Axis("x"),
    max_norm=[4.3, 0.7, 50.0],
    terms=lambda a: a.x.size // max(a.x.shape[a.axis], 1),
    inplace=True,
)
def renorm(x: Array, p: float, axis: int, max_norm: float) -> Array:
    """A part that is too long gets the norm max_norm exactly; no epsilon is added."""
    require(p > 0 and max_norm >= 0, "p must be positive, and max_norm not negative")
    may_refuse(x.ndim < 2, "the parts of a vector are single numbers")
    others = [other for other in range(x.ndim) if other != axis % x.ndim]
    norms = p_norm(x, p, others, keepdim=True) if others else x.abs()
    too_long = norms > max_norm
    return x * torch.where(too_long, max_norm / torch.where(too_long, norms, 1), 1)


@renorm.numpy
def _(x: Array, p: float, axis: int, max_norm: float) -> Array:
    others = tuple(other for other in range(x.ndim) if other != axis % x.ndim)
    norms = numpy_p_norm(x, p, others, keepdim=True) if others else np.abs(x)
    return np.where(norms > max_norm, x * max_norm / norms, x)
