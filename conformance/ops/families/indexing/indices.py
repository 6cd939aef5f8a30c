"""Tensors of indices: valid values for them, and what makes them invalid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.declare import INDEX, Array, Draw, Tensor, Values, may_refuse, require
from conformance.model.values import Value
from conformance.spec.params import ShapePattern


@dataclass
class Indices(Tensor):
    """Positions below `bound`, which gets the call's arguments. A list of bounds applies along the last axis."""

    name: str = "index"
    bound: Callable[[Any], Any] = lambda a: axis_length(a.x, a.axis)
    distinct: Callable[[Any], bool] = lambda a: False  # repeats would leave the result undefined
    negative: bool = False  # counting from the end is documented

    def __post_init__(self) -> None:
        self.values = self.make  # so that sweeps try no fill, and no layout that repeats elements

    def draw_tensor(self, d: Draw, name: str) -> Value:
        spec = super().draw_tensor(d, name)
        if spec.size and not np.all(self.bound(d)):
            raise IndexError("an empty axis has no index")  # the sweep drops this call
        return spec

    def invalid_values(self, d: Draw) -> Sequence[Value]:
        beyond = int(np.max(self.bound(d), initial=0))
        return [replace(d.argument(self.name), range=(end, end)) for end in (beyond, -beyond - 1)]

    def make(self, v: Values) -> Any:
        bound = np.maximum(self.bound(v.args), 1)
        if bound.ndim:
            positions = v.rng.integers(0, np.resize(bound, v.shape[-1:]), v.shape)
            if v.spec.fill == "negative":
                return positions - bound
        else:
            positions = v.distinct(int(bound)) if self.distinct(v.args) else v.indices(int(bound))
        if not self.negative or v.spec.fill == "negative":  # that fill already counts from the end
            return positions
        return positions - bound * v.rng.integers(0, 2, np.shape(positions))


def indices(shape: ShapePattern, **options: Any) -> Indices:
    return Indices(INDEX, shape, grad=False, **options)


def axis_length(x: Any, axis: Any) -> int:
    """In a maker: the size of an axis, or the least size where a tensor gives the axis."""
    if isinstance(axis, int | None) and -x.ndim <= (axis or 0) < x.ndim:
        return int(x.shape[axis or 0])
    return min(x.shape, default=1)


def count_for(d: Draw, length: int, distinct: bool = False) -> int:
    """How many indices to draw for an axis."""
    return min(d.dim("k"), length) if distinct or not length else d.dim("k")


def in_range(index: Array, bound: Any, negative: bool = False) -> Array:
    """The indices counted from the start, as int64. Works on torch's tensors and on NumPy's."""
    require("int" in str(index.dtype), "indices must be integers")
    index = index.astype(np.int64) if isinstance(index, np.ndarray) else index.long()
    require(((index >= -bound) & (index < bound)).all(), "an index is out of range")
    may_refuse(not negative and (index < 0).any(), "negative indices are not documented")
    return index + bound * (index < 0)
