"""jax.numpy's reductions, scans, sorting, searching and sets."""

from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    OMIT,
    REAL,
    Array,
    Choice,
    DType,
    because,
    may_refuse,
    require,
    torch,
    typed,
)
from conformance.ops.families.overflow import squared_in_range, summed_in_range
from conformance.ops.families.reducing import axes_of
from conformance.ops.families.reductions import numpy_prod, spread
from conformance.ops.families.scans import numpy_cumprod, trapezoid
from conformance.ops.jax_api.promotion import counted, inexact, summed
from conformance.ops.jax_api.reuse import ORDERED, reuse
from conformance.spec.borrowing import family_of

WIDER = DType(("float64",))


def _typed(a: Array, axis: Any = None, dtype: Any = None, out: None = None, keepdims: bool = False) -> Any:
    return ...


def _plain(a: Array, axis: Any = None, out: None = None, keepdims: bool = False) -> Any:
    return ...


def _in_range(name: str) -> Any:
    """NumPy's sum or mean, where a partial sum that overflows does not spoil the result."""
    return lambda a, *settings: summed_in_range(lambda a: getattr(np, name)(a, *settings), a)


def _product(a: Array, axis: Any, dtype: Any, out: None, keepdims: bool) -> Array:
    plain = np.prod(a, axis, dtype, out, keepdims)
    return plain if axis == () or plain.dtype.kind not in "fc" else numpy_prod(a, axis, keepdims, dtype)


reuse("sum", "sum", _typed, summed, by_numpy=_in_range("sum"), dtype=WIDER)
reuse("nansum", "nansum", _typed, summed, ORDERED, by_numpy=_in_range("nansum"), dtype=WIDER)
reuse("prod", "prod", _typed, summed, by_numpy=_product, dtype=WIDER)
reuse("mean", "mean", _typed, inexact, by_numpy=_in_range("mean"), dtype=WIDER, undefined=None)
reuse("nanmean", "nanmean", _typed, inexact, FLOAT, by_numpy=_in_range("nanmean"))
for _name in ("max", "min"):
    reuse(f"{_name} a{_name}", f"a{_name}", _plain, dtypes=ORDERED)
for _name in ("all", "any"):
    reuse(_name, _name, _plain)
reuse("count_nonzero", "count_nonzero", lambda a, axis=None, keepdims=False: ..., by_numpy=lambda *args: _count(*args))


def _count(a: Array, axis: Any, keepdims: bool) -> Array:
    return np.sum(a != 0, axis, keepdims=keepdims)


def _moment(name: str, degree: int) -> None:
    def answer(
        a: Array,
        axis: Any = None,
        dtype: Any = None,
        out: None = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        correction: float | None = None,
    ) -> Array:
        require(correction is None or not ddof, "ddof and correction are both given")
        if axis in ((), []):
            return ...
        return spread(getattr(torch, name), a, axis, degree, correction=correction or ddof, keepdim=keepdims)

    def by_numpy(a: Array, axis: Any, dtype: Any, out: None, ddof: float, keepdims: bool, correction: Any) -> Array:
        require(correction is None or not ddof, "ddof and correction are both given")

        def moment(a: Array) -> Array:
            return getattr(np, name)(a, axis, dtype, out, correction or ddof, keepdims)

        return moment(a) if axis == () else squared_in_range(moment, a, axes_of(a, axis), degree)

    reuse(
        name,
        "var",
        answer,
        inexact,
        ddof=[1, 2],
        correction=lambda d: OMIT if d.ddof else d.pick("correction", (OMIT, 1, 0.5)),
        by_numpy=by_numpy,
        undefined=because("no degree of freedom is left to divide by", _lacks_freedom),
    )


def _lacks_freedom(a: Any) -> bool:
    results = np.size(np.sum(a.x, tuple(a.axis) if isinstance(a.axis, list) else a.axis))
    return bool(0 < np.size(a.x) <= (a.correction or a.ddof) * results)


_moment("var", 2)
_moment("std", 1)

for _name in ("median", "nanmedian"):
    reuse(
        _name,
        _name,
        lambda a, axis=None, out=None, overwrite_input=False, keepdims=False: ...,
        inexact,
        REAL,
        undefined=None,
    )


def _numpy_running(name: str, a: Array, axis: int | None, dtype: Any) -> Array:
    if name == "cumprod" and a.ndim:
        return numpy_cumprod(a, axis, dtype)
    return summed_in_range(lambda a: getattr(np, name)(a, axis, dtype or a.dtype), a)


def _running(name: str) -> None:
    reuse(
        name,
        name,
        lambda a, axis=None, dtype=None, out=None: ...,
        counted,
        by_numpy=lambda a, axis, dtype, out: _numpy_running(name, a, axis, dtype),
        dtype=WIDER,
    )


_running("cumsum")
_running("cumprod")


def _cumulative(name: str, identity: int) -> None:
    def answer(x: Array, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False) -> Array:
        require(axis is not None or x.ndim <= 1, "an axis must be given")
        result = family_of(f"cum{name}")(torch.atleast_1d(x), axis or 0, dtype)
        shape = list(result.shape)
        shape[axis or 0] = int(include_initial)
        return torch.cat([result.new_full(shape, identity), result], axis or 0)

    def by_numpy(x: Array, axis: int | None, dtype: Any, include_initial: bool) -> Array:
        may_refuse(not x.ndim, "the standard asks for an axis to accumulate along")
        require(axis is not None or x.ndim <= 1, "an axis must be given")
        result = _numpy_running(f"cum{name}", np.atleast_1d(x), axis or 0, dtype)
        return np.insert(result, 0, identity, axis or 0) if include_initial else result

    reuse(f"cumulative_{name}", f"cum{name}", answer, summed, by_numpy=by_numpy, dtype=WIDER)


_cumulative("sum", 0)
_cumulative("prod", 1)

reuse("diff", "diff", lambda a, n=1, axis=-1, prepend=None, append=None: ...)


def _trapezoid(y: Array, x: Array = None, dx: float = 1.0, axis: int = -1) -> Array:
    return trapezoid(y, x, dx if x is None else None, axis)


def _numpy_trapezoid(y: Array, x: Array, dx: float, axis: int) -> Array:
    result = np.trapezoid(y, x, dx, axis)
    may_refuse(x is not None and x.shape[axis if x.ndim > 1 else 0] != y.shape[axis], "x and y differ in length")
    return result


reuse("trapezoid", "trapezoid", _trapezoid, inexact, FLOAT, by_numpy=_numpy_trapezoid)


for _name in ("argmax", "argmin"):
    reuse(_name, _name, _plain, dtypes=ORDERED, doc="Of equal elements the first is named.")


def _order(a: Array, axis: int | None, descending: bool) -> Array:
    a, axis = (a.ravel(), 0) if axis is None else (a, axis)
    if not descending:
        return np.argsort(a, axis, stable=True)
    return a.shape[axis] - 1 - np.flip(np.argsort(np.flip(a, axis), axis, stable=True), axis)


reuse(
    "sort",
    "sort",
    lambda a, axis=-1, *, stable=True, descending=False: ...,
    dtypes=ORDERED,
    by_numpy=lambda a, axis, stable, descending: np.flip(np.sort(a, axis), axis if descending else ()),
    doc="NaN is the largest value.",
)
reuse(
    "argsort",
    "argsort",
    lambda a, axis=-1, *, stable=True, descending=False: ...,
    dtypes=ORDERED,
    by_numpy=lambda a, axis, stable, descending: _order(a, axis, descending),
    doc="NaN is the largest value.",
)
reuse("nonzero", "nonzero", lambda a: ...)
reuse("argwhere", "argwhere", lambda a: ...)
reuse("flatnonzero", "argwhere", lambda a: ...)
reuse(
    "searchsorted",
    "bucketize",
    lambda a, v, side="left": ...,
    dtypes=REAL,
    names={"a": "sorted_sequence", "v": "x"},
    side=Choice("left", "right", invalid=["middle"]),
    by_numpy=lambda *args: typed(np.searchsorted(*args), "int32"),
    doc="The indices are int32.",
)
reuse("isin", "isin", lambda element, test_elements, assume_unique=False, invert=False: ..., dtypes=None)


def _distinct(x: Array, parts: tuple[int, ...]) -> Any:
    values, index, inverse, counts = np.unique(x, True, True, True, equal_nan=False)
    chosen = [(values, index, inverse.reshape(x.shape), counts)[part] for part in parts]
    return chosen if len(parts) > 1 else values


for _name, _parts in {"values": (0,), "counts": (0, 3), "inverse": (0, 2), "all": (0, 1, 2, 3)}.items():
    reuse(
        f"unique_{_name}",
        "unique",
        lambda x, /: ...,
        dtypes=REAL,
        by_numpy=lambda x, parts=_parts: _distinct(x, parts),
        doc="Values ascend, and every NaN is apart.",
        undefined=None,
        properties=None,
    )
reuse(
    "unique",
    "unique",
    lambda ar, return_index=False, return_inverse=False, return_counts=False: ...,
    dtypes=REAL,
    undefined=None,
    properties=None,
)
reuse(
    "ptp",
    "amax",
    lambda a, axis=None, out=None, keepdims=False: a.amax(axis, keepdims) - a.amin(axis, keepdims),
    dtypes=FLOAT,
    exact=False,
)
