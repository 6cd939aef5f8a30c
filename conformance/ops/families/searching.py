"""Finding elements, and distinct elements."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    FLOAT,
    INDEX,
    OMIT,
    Array,
    Axis,
    Draw,
    Drawn,
    DType,
    Tensor,
    Unspecified,
    Values,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.model.values import FILLS
from conformance.ops.families.common import INPUT_DIM
from conformance.ops.families.no_gradient import BOOLEAN_RESULT, INDEX_RESULT
from conformance.ops.families.sorting import SELECTABLE, index_dtype, same

COMPARABLE = (*FLOAT, *INDEX)
FINITE_FILLS = ("huge", "tiny", "ties", "extremes", "constant")


def _with_zeros(v: Values) -> Array:
    return np.resize(v.filled(), v.size) * (v.rng.random(v.size) < 0.6) if v.spec.fill is None else v.filled()


SPARSE = Tensor(ALL, values=_with_zeros, fills=FILLS[1:])


@op("nonzero", x=SPARSE, grad=INDEX_RESULT, aliases=INPUT_DIM)
def nonzero(x: Array, as_tuple: bool = False) -> Any:
    """The tuple holds one 1-D tensor for each dimension."""
    may_refuse(not x.ndim, "a 0-d tensor has no dimension to list indices for")
    return torch.nonzero(x, as_tuple=as_tuple)


nonzero.numpy(lambda x, as_tuple: np.nonzero(np.atleast_1d(x)) if as_tuple else np.argwhere(x))
op("argwhere", input=SPARSE, grad=INDEX_RESULT)(lambda input: nonzero(input)).numpy(np.argwhere)


def _ascending(v: Values) -> Array:
    values = np.resize(v.filled(), v.shape)
    return values if not v.shape or getattr(v.args, "sorter", None) is not None else np.sort(values)


def _probes(v: Values) -> Array:
    """Some equal an element of the sequence, which is where left and right differ."""
    values, known = np.resize(v.filled(), v.size), np.ravel(v.array("sorted_sequence"))
    if v.spec.fill or v.spec.range or not known.size or v.dtype != v.args.sorted_sequence.dtype:
        return values
    return np.where(v.rng.random(v.size) < 0.4, v.rng.choice(known, v.size).astype(values.dtype), values)


def _sorter(v: Values) -> Array:
    sequence = np.asarray(v.array("sorted_sequence"))
    return (
        np.argsort(sequence.astype(float) if "float" in str(sequence.dtype) else sequence)
        if v.shape == sequence.shape
        else 0
    )


def _probe_shape(d: Draw) -> Sequence[int]:
    return (*d.sorted_sequence.shape[:-1], d.dim("k")) if d.sorted_sequence.ndim > 1 else d.shape_from("k | j k | ")


def _side(d: Draw) -> Any:
    return d.pick("side", (OMIT, "right") if d.right else (OMIT, "left", "right"))


@op(
    "searchsorted",
    sorted_sequence=Tensor(COMPARABLE, "n | ... n", values=_ascending, fills=FINITE_FILLS),
    values=Tensor(COMPARABLE, _probe_shape, values=_probes, fills=FILLS[1:]),
    side=Drawn(_side, invalid=["middle"]),
    sorter=Tensor(("int64",), lambda d: d.sorted_sequence.shape, values=_sorter, optional=True),
    grad=INDEX_RESULT,
    promotes=True,
    aliases={"input": "values"},
)
def searchsorted(
    sorted_sequence: Array,
    values: Array,
    out_int32: bool = False,
    right: bool = False,
    *,
    side: str | None = None,
    sorter: Array = None,
) -> Array:
    """A NaN goes after every element."""
    require(sorted_sequence.ndim, "the sequence is 0-d")
    batched_alike = values.ndim == sorted_sequence.ndim and values.shape[:-1] == sorted_sequence.shape[:-1]
    require(sorted_sequence.ndim == 1 or batched_alike, "the values are not batched like the sequences")
    require(side in (None, "right") or (side == "left" and not right), "side is unknown, or contradicts right")
    require(sorter is None or sorter.shape == sorted_sequence.shape, "the sorter is not shaped like the sequence")
    sequence = sorted_sequence if sorter is None else sorted_sequence.gather(-1, sorter.long())
    if sequence.dtype != values.dtype and (sequence.is_floating_point() or values.is_floating_point()):
        sequence, values = sequence.double(), values.double()
    right = right or side == "right"
    return torch.searchsorted(sequence.contiguous(), values.contiguous(), out_int32=out_int32, right=right)


def _numpy_search(
    sequence: Array, values: Array, out_int32: bool, right: bool, side: Any = None, sorter: Array = None
) -> Array:
    found = np.zeros(values.shape, np.int32 if out_int32 else np.int64)
    for lane in np.ndindex(sequence.shape[:-1]):
        order = None if sorter is None else sorter[lane]
        found[lane] = np.searchsorted(sequence[lane], values[lane], side or ("right" if right else "left"), order)
    return found


searchsorted.numpy(_numpy_search)


@op(
    "bucketize",
    x=Tensor(SELECTABLE, values=_probes, fills=FILLS[1:]),
    sorted_sequence=Tensor(SELECTABLE, "n", values=_ascending, fills=FINITE_FILLS),
    grad=INDEX_RESULT,
    aliases={"input": "x", "boundaries": "sorted_sequence"},
)
def bucketize(x: Array, sorted_sequence: Array, out_int32: bool = False, right: bool = False) -> Array:
    """A NaN goes after every element."""
    require(sorted_sequence.ndim == 1, "the sequence must be 1-D")
    return searchsorted(sorted_sequence, x, out_int32, right)


bucketize.numpy(lambda x, sequence, out_int32, right: _numpy_search(sequence, x, out_int32, right))


def _members(v: Values) -> Array:
    """Whole numbers, so that the two tensors share some, as far as the dtype tells them apart."""
    if v.spec.fill and not v.args.assume_unique:
        return v.filled()
    count = max(v.args.x.size, v.args.test_x.size) * 3 // 2 + 2
    chosen = v.distinct(count) if v.args.assume_unique else v.rng.integers(count, size=v.size)
    if v.dtype in ("float16", "bfloat16"):
        steps = 1024 if v.dtype == "float16" else 128
        return (1 + chosen // 2 % steps / steps) * 2.0 ** (chosen // 2 // steps) * (1 - chosen % 2 * 2)
    return chosen - count // 3


@op(
    "isin",
    x=Tensor(COMPARABLE, values=_members, fills=FILLS[1:]),
    test_x=Tensor(COMPARABLE, "k | j k | ", values=_members, fills=FILLS[1:]),
    grad=BOOLEAN_RESULT,
    aliases={"elements": "x", "test_elements": "test_x"},
)
def isin(x: Array, test_x: Array, assume_unique: bool = False, invert: bool = False) -> Array:
    if assume_unique and any(one.unique().numel() < one.numel() for one in (x, test_x)):
        raise Unspecified("the elements are not unique, as the call assumes")
    return torch.isin(x, test_x, invert=invert)


isin.numpy(lambda x, test_x, assume_unique, invert: np.isin(x, test_x, invert=invert))


def _repeated_slices(v: Values) -> Array:
    """Runs of equal elements, or of equal slices along the axis, that also recur later."""
    values = np.resize(v.filled(), v.shape)
    if v.spec.fill or not v.size:
        return values
    axis = v.args.axis if type(v.args.axis) is int and -len(v.shape) <= v.args.axis < len(v.shape) else None
    length = v.size if axis is None else v.shape[axis]
    return np.take(
        values,
        v.rng.integers(length // 3 + 1 + (length > 1), size=length).repeat(v.rng.integers(1, 3, length))[:length],
        axis,
    )


def _slices(x: Array, axis: int | None) -> Array:
    return x.reshape(-1) if axis is None or not x.ndim else np.moveaxis(x, axis, 0)


def _wanted(values: Array, extras: Sequence[Array], flags: Sequence[bool]) -> Any:
    chosen = [extra for extra, flag in zip(extras, flags) if flag]
    return (values, *chosen) if chosen else values


def _torch_distinct(function: Any, x: Array, axis: int | None) -> tuple[Array, ...]:
    if axis is None or x.ndim < 2:
        return tuple(function(x.flatten(), return_inverse=True, return_counts=True))
    if x.numel():
        return tuple(function(x, return_inverse=True, return_counts=True, dim=axis))
    may_refuse(x.shape[axis], "the slices are empty")
    count = min(x.shape[axis], 1)  # empty slices are all equal
    return x.narrow(axis, 0, count), torch.zeros(x.shape[axis], dtype=torch.int64), torch.full((count,), x.shape[axis])


def _unique_facts(out: list[Array], a: Any) -> dict[str, Any]:
    slices, distinct = _slices(a.x, a.axis), _slices(out[0], a.axis)

    def picks(source: Array, indices: Array, expected: Array) -> bool:
        return bool(((indices >= 0) & (indices < len(source))).all()) and same(source[indices], expected)

    facts = {"x holds the values at the indices": picks(slices, out[1], distinct)} if a.return_index else {}
    if a.return_inverse:
        facts["the inverse rebuilds x"] = picks(distinct, out[1 + a.return_index], slices)
    return facts


def _any_occurrence(a: Any) -> list[Any]:
    """A mask for each output. `_unique_facts` judges what is left open here."""
    among_nans = np.isnan(a.x).reshape(-1) if a.axis is None or a.x.ndim < 2 else False
    masks = [(False, True), (True, a.return_index), (among_nans, a.return_inverse), (False, a.return_counts)]
    return [mask for mask, is_returned in masks if is_returned]


_DISTINCT: dict[str, Any] = {
    "x": Tensor(SELECTABLE, values=_repeated_slices, fills=FILLS[1:]),
    "dtype": DType(INDEX),
    "exact": True,
    "grad": because("the result changes its shape as soon as equal elements move apart", False),
    "aliases": INPUT_DIM,
}


class _AxisUnlessNaN(Axis):
    def draw(self, d: Draw, name: str) -> Any:
        return OMIT if d.aspect == "values" else super().draw(d, name)


@op(
    "unique",
    axis=_AxisUnlessNaN(),
    undefined=because("an index may name any occurrence of its value, and NaNs have no order", _any_occurrence),
    properties=_unique_facts,
    **_DISTINCT,
)
def unique(
    x: Array,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: Any = "int64",
    sorted: bool = True,
) -> Any:
    """Always ascending, with every NaN apart and last. The inverse is flat, and an index may name any occurrence."""
    if axis is not None and x.ndim > 1 and x.isnan().any():
        raise Unspecified("slices that hold NaN have no order")
    if axis is None or x.ndim < 2:
        ordered, order = x.flatten().sort()
        values, groups, counts = _torch_distinct(torch.unique_consecutive, ordered, None)
        inverse = groups[order.argsort()]
    else:
        values, inverse, counts = _torch_distinct(torch.unique, x, axis)
    first = inverse.argsort(stable=True)[counts.cumsum(0) - counts]
    extras = [extra.to(index_dtype(dtype)) for extra in (first, inverse, counts)]
    return _wanted(values, extras, (return_index, return_inverse, return_counts))


@unique.numpy
def _(x: Array, index: bool, inverse: bool, counts: bool, axis: int | None, dtype: Any, sorted: bool) -> Any:
    values, *extras = np.unique(x, True, True, True, axis if x.ndim > 1 else None, equal_nan=False)
    return _wanted(values, [extra.reshape(-1).astype(dtype) for extra in extras], (index, inverse, counts))


@op("unique_consecutive", axis=Axis("x"), **_DISTINCT)
def unique_consecutive(
    x: Array, return_inverse: bool = False, return_counts: bool = False, axis: int | None = None, dtype: Any = "int64"
) -> Any:
    """The inverse is flat. A NaN equals nothing."""
    values, *extras = _torch_distinct(torch.unique_consecutive, x, axis)
    return _wanted(values, [extra.to(index_dtype(dtype)) for extra in extras], (return_inverse, return_counts))


@unique_consecutive.numpy
def _(x: Array, return_inverse: bool, return_counts: bool, axis: int | None, dtype: Any) -> Any:
    slices = _slices(x, axis)
    starts = np.ones(len(slices), bool)
    starts[1:] = (slices[1:] != slices[:-1]).any(tuple(range(1, slices.ndim)))
    inverse = np.cumsum(starts) - 1
    values = np.moveaxis(slices[starts], 0, axis or 0)
    return _wanted(values, [inverse.astype(dtype), np.bincount(inverse).astype(dtype)], (return_inverse, return_counts))
