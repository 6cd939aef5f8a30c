"""What a subscript such as `x[0, ..., mask]` means: which axes each entry takes, and the shape that it selects."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from conformance.declare import require, require_broadcast
from conformance.model.values import TensorSpec, map_leaves


class Entry(NamedTuple):
    value: Any  # None, an int, a slice, or an array or TensorSpec of integers or bools
    axis: int  # the first axis of x that it takes
    span: int  # how many it takes
    place: int  # in the subscript as it was given

    @property
    def is_mask(self) -> bool:
        return _is_mask(self.value)

    @property
    def is_advanced(self) -> bool:
        return self.is_mask or bool(getattr(self.value, "ndim", 0))


def _is_mask(value: Any) -> bool:
    return str(getattr(value, "dtype", "")) == "bool"


def _as_array(value: Any) -> Any:
    if isinstance(value, bool | list | tuple):
        array = np.array(
            map_leaves(value, lambda leaf: np.zeros(leaf.shape, leaf.dtype) if isinstance(leaf, TensorSpec) else leaf)
        )
        return array if array.size or array.dtype.kind != "f" else array.astype(np.int64)
    return value


def entries(shape: Sequence[int], key: Any) -> list[Entry]:
    """The entries with the axes that they take. An Ellipsis, or the end, stands for whole slices."""
    given = [_as_array(value) for value in (key if isinstance(key, tuple) else (key,))]
    spans = [value.ndim if _is_mask(value) else int(value is not None and value is not ...) for value in given]
    ellipses = sum(value is ... for value in given)
    require(ellipses <= 1, "there is more than one Ellipsis")
    require(sum(spans) <= len(shape), f"there are too many indices for rank {len(shape)}")
    found, axis = [], 0
    for place, (value, span) in enumerate([*zip(given, spans), (..., 0)][: len(given) + 1 - ellipses]):
        for item, taken in [(slice(None), 1)] * (len(shape) - sum(spans)) if value is ... else [(value, span)]:
            found.append(Entry(item, axis, taken, place))
            axis += taken
    return found


def selected_shape(shape: Sequence[int], found: Sequence[Entry], trues: int = 1) -> list[int]:
    """The shape of `x[key]`. A mask that is only described is true in `trues` places."""
    sizes: list[int | None] = []  # None for an advanced entry
    advanced = []
    for entry in found:
        value = entry.value
        if entry.is_advanced:
            sizes.append(None)
            known = value.values if isinstance(value, TensorSpec) else value
            advanced.append(value.shape if not entry.is_mask else (trues if known is None else int(np.sum(known)),))
        elif value is None:
            sizes.append(1)
        elif isinstance(value, slice):
            sizes.append(len(range(*map_leaves(value, _known_bound).indices(shape[entry.axis]))))
    places = [at for at, size in enumerate(sizes) if size is None]
    at = places[0] if places and places[-1] - places[0] < len(places) else 0
    basic = [size for size in sizes if size is not None]
    return [*basic[:at], *require_broadcast(*advanced), *basic[at:]]


def _known_bound(bound: Any) -> Any:
    return (bound.values or (None,))[0] if isinstance(bound, TensorSpec) else bound


def checked_entries(shape: Sequence[int], key: Any) -> list[Entry]:
    """For a key whose tensors are NumPy arrays. A 0-d integer array becomes an int."""
    found = []
    for entry in entries(shape, key):
        value, sizes = entry.value, tuple(shape[entry.axis : entry.axis + entry.span])
        if isinstance(value, slice):
            value = map_leaves(value, lambda bound: bound.item() if isinstance(bound, np.ndarray) else bound)
            require(value.step != 0, "a step is 0")
        elif entry.is_mask:
            require(value.shape == sizes, f"a mask of shape {list(value.shape)} indexes axes of {list(sizes)}")
        elif value is not None:
            value = np.asarray(value)
            require(value.dtype.kind in "iu", "indices must be integers or bools")
            require(((value >= -sizes[0]) & (value < sizes[0])).all(), f"an index is out of range on axis {entry.axis}")
            value = value.astype(np.int64) if value.ndim else int(value)
        found.append(entry._replace(value=value))
    selected_shape(shape, found)
    return found


def numpy_keys(shape: Sequence[int], key: Any) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """Two NumPy subscripts, to apply in turn. In one, NumPy would count an integer among the advanced indices."""
    found = checked_entries(shape, key)
    integers: list[Any] = [slice(None)] * len(shape)
    for entry in found:
        if isinstance(entry.value, int):
            integers[entry.axis] = entry.value
    return (*integers, ...), tuple(entry.value for entry in found if not isinstance(entry.value, int))


def fits(value: Sequence[int], selected: Sequence[int]) -> bool:
    """Whether a value of this shape can be assigned. It may have spare leading axes of size 1."""
    spare = max(len(value) - len(selected), 0)
    return math.prod(value[:spare]) == 1 and all(a in (1, b) for a, b in zip(value[::-1], selected[::-1]))
