"""`x[key]`, `x[key] = value` and index_put."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import ALL, BOOL, INDEX, Array, Draw, Tensor, Values, may_refuse, op, require, torch
from conformance.model.values import LAYOUTS, map_leaves
from conformance.ops.families.common import USUAL
from conformance.ops.families.indexing.assignments import OVERWRITTEN, Assignment, any_value_may_land, assign, numbered
from conformance.ops.families.indexing.key_draws import SPANS, Key, Subscripted, assigned_shape
from conformance.ops.families.indexing.keys import checked_entries, fits, numpy_keys
from conformance.ops.families.manipulation.common import moves, numpy_scalar, torch_scalar

_INDEX_DTYPES = (*INDEX, *BOOL)
_WRITABLE = tuple(layout for layout in LAYOUTS if layout != "broadcast")


def _torch_key(x: Array, key: Any) -> tuple[list[int], tuple[Any, ...]]:
    """The axes to flip first, since torch takes no negative step, and the subscript for the flipped tensor."""
    plain = map_leaves(key, lambda leaf: leaf.detach().numpy() if isinstance(leaf, torch.Tensor) else leaf)
    flipped, converted = [], []
    for entry in checked_entries(x.shape, plain):
        value = entry.value
        if isinstance(value, slice) and (value.step or 1) < 0:
            last = x.shape[entry.axis] - 1
            start, stop, step = value.indices(last + 1)
            value = slice(last - start, last - stop, -step)
            flipped.append(entry.axis)
        converted.append(torch.from_numpy(value.copy()) if isinstance(value, np.ndarray) else value)
    return flipped, tuple(converted)


@moves("Tensor.__getitem__", x=Subscripted(ALL), item=Key(_INDEX_DTYPES))
def getitem(x: Array, item: Any, /) -> Array:
    """NumPy's rules, except that integers are applied first, as in torch, and so never move an advanced index."""
    flipped, key = _torch_key(x, item)
    return (x.flip(flipped) if flipped else x)[key]


@getitem.numpy
def numpy_getitem(x: Array, item: Any) -> Array:
    integers, others = numpy_keys(x.shape, item)
    return np.asarray(x[integers][others])


def _targets_and_values(x: Array, key: Any, value: Any) -> tuple[Array, Array]:
    """The flat positions that are written to, and a value for each."""
    value = _as_tensor(value)
    positions = getitem(torch.arange(x.numel()).view(x.shape), key)
    require(fits(value.shape, positions.shape), f"value does not broadcast to {list(positions.shape)}")
    may_refuse(value.is_complex() and not x.is_complex(), "a complex value is assigned to a real tensor")
    value = torch_scalar(value, x.dtype).reshape(value.shape[max(value.ndim - positions.ndim, 0) :])
    return positions.flatten(), value.expand(positions.shape).flatten()


def _put_by_torch(x: Array, key: Any, value: Any, accumulate: bool = False) -> Array:
    targets, values = _targets_and_values(x, key, value)
    return x.flatten().index_put((targets,), values, accumulate).view(x.shape)


def _as_tensor(value: Any) -> Array:
    return value if isinstance(value, torch.Tensor) else torch.from_numpy(np.array(value))


def _assignment(x: Array, key: Any, value: Any) -> Assignment:
    targets, sources = numpy_getitem(numbered(x), key), numbered(value)
    return Assignment(x, targets, value, sources.reshape(sources.shape[max(sources.ndim - targets.ndim, 0) :]))


@moves(
    "Tensor.__setitem__",
    x=Subscripted(ALL, layouts=_WRITABLE),
    item=Key(_INDEX_DTYPES, layouts=_WRITABLE, distinct=True),
    value=Tensor(ALL, lambda d: assigned_shape(d, d.argument("item")), scalars=(2, 0.1, True)),
    **any_value_may_land(lambda a: _assignment(a.x, a.item, a.value), "value"),
    writes="x",
    promotes=True,
)
def setitem(x: Array, item: Any, value: Any, /) -> Array:
    """The value is converted to x's dtype. An element that is assigned twice may hold either value."""
    may_refuse(isinstance(value, list | tuple), "only tensors, arrays and numbers can be assigned")
    return assign(x, *_targets_and_values(x, item, value))


@setitem.as_torch_does(OVERWRITTEN)
def _(x: Array, item: Any, value: Any, /) -> Array:
    return _put_by_torch(x, item, value)


@setitem.numpy
def numpy_setitem(x: Array, item: Any, value: Any, accumulate: bool = False) -> Array:
    integers, others = numpy_keys(x.shape, item)
    result, value = x.copy(), numpy_scalar(value, x.dtype)
    value = value.reshape(value.shape[max(value.ndim - np.ndim(result[integers][others]), 0) :])
    if accumulate:
        np.add.at(result[integers], others, value)
    else:
        result[integers][others] = value
    return result


class _IndexTensors(Key):
    def draw(self, d: Draw, name: str) -> Any:
        forms = (
            "vector",
            "matrix",
            "mask",
            "vector vector",
            "matrix vector",
            "mask-2d",
            "mask vector",
            "vector vector vector",
        )
        usable = [form.split() for form in forms if sum(SPANS[kind] for kind in form.split()) <= d.x.ndim]
        return tuple(self.key_of(d, d.pick(f"indices for rank {d.x.ndim}", usable)))

    def invalid_values(self, d: Draw) -> Sequence[Any]:
        return [(key,) for key in super().invalid_values(d) if hasattr(key, "shape")]

    def key(self, v: Values) -> Any:
        return tuple(v.args.indices)

    def wants_distinct(self, v: Values) -> bool:
        return not v.args.accumulate


@op(
    "index_put",
    x=Tensor((*USUAL, *BOOL), "...+"),
    indices=_IndexTensors(_INDEX_DTYPES, distinct=True),
    value=Tensor((*USUAL, *BOOL), lambda d: assigned_shape(d, d.indices)),
    **any_value_may_land(lambda a: None if a.accumulate else _assignment(a.x, tuple(a.indices), a.value), "value"),
    terms=lambda a: max(index.size for index in a.indices) + 1,
    inplace=True,
)
def index_put(x: Array, indices: Sequence[Array], value: Array, accumulate: bool = False) -> Array:
    require(indices, "there must be an index")
    if accumulate:
        return _put_by_torch(x, tuple(indices), value, accumulate)
    return assign(x, *_targets_and_values(x, tuple(indices), value))


@index_put.as_torch_does(OVERWRITTEN)
def _(x: Array, indices: Sequence[Array], value: Array, accumulate: bool) -> Array:
    return _put_by_torch(x, tuple(indices), value, accumulate)


index_put.numpy(lambda x, indices, value, accumulate: numpy_setitem(x, tuple(indices), value, accumulate))
