"""The values that a case can give as arguments."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from conformance.model.dtypes import ITEM_SIZE

# Stored cases name these, so what a fill gives must never change. Other values get a new name.
FILLS = (
    "typical", "special", "huge", "tiny", "ties", "extremes", "constant",
    "offset", "large_constant", "large", "tails", "near_max", "special_parts",
    "repeated", "negative", "ignored",
)  # fmt: skip
LAYOUTS = ("contiguous", "strided", "transposed", "broadcast")

Number = bool | int | float | complex
# None, a Number, str, Ellipsis, slice, TensorSpec, DTypeName, TypeName, Place, or a list or tuple of these.
# In steps, also a Name, or a dict of these by keyword.
Value = Any


class TensorSpec(Struct, frozen=True):
    """A tensor as a case describes it."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    values: tuple[Number, ...] | None = None  # flat, row-major, of the Python type that suits the dtype
    range: tuple[float, float] | None = None  # both ends included
    fill: str | None = None
    layout: str = "contiguous"
    strides: tuple[int, ...] | None = None  # in elements; overrides the layout
    grad: bool = True
    place: str | None = None  # "cpu", "gpu:0"

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * ITEM_SIZE[self.dtype]


class DTypeName(Struct, frozen=True):
    """The framework's own dtype object, as opposed to a string."""

    name: str


class TypeName(Struct, frozen=True):
    """A NumPy or Python type used as a dtype: `numpy.int64`, `bool`."""

    name: str


class Place(Struct, frozen=True):
    name: str  # "cpu", "gpu:0"


class Name(Struct, frozen=True):
    """What an earlier step bound to this name."""

    name: str


def tensors_in(value: Value) -> Iterator[TensorSpec]:
    if type(value) is TensorSpec:
        yield value
    elif type(value) in (list, tuple):
        for item in value:
            yield from tensors_in(item)
    elif type(value) is slice:
        yield from tensors_in((value.start, value.stop, value.step))
    elif type(value) is dict:
        yield from tensors_in(list(value.values()))


def map_leaves(value: Value, change: Callable[[Value], Value]) -> Value:
    """Rebuild nested lists, tuples, slices and dicts with `change` applied to everything else."""
    kind = type(value)
    if kind is list or kind is tuple:
        return kind([map_leaves(item, change) for item in value])
    if kind is slice:
        return slice(*map_leaves([value.start, value.stop, value.step], change))
    if kind is dict:
        return {key: map_leaves(item, change) for key, item in value.items()}
    return change(value)
