"""Tensors whose presence, dtype or structure follows from the call's other arguments."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from conformance.declare import OMIT, Array, Draw, Tensor, Values, require
from conformance.model.values import FILLS, TensorSpec, Value

EVERY_FILL = FILLS[1:]
FINITE_FILLS = tuple(fill for fill in EVERY_FILL if fill != "special")
MILD_FILLS = ("ties", "constant")


@dataclass
class Dependent(Tensor):
    _: KW_ONLY
    when: Callable[[Draw], Any] | None = None  # otherwise sweeps leave it out
    dtype: Callable[[Draw], str] | None = None
    build: Callable[[Draw], Value] | None = None  # draws the whole argument, such as a nested list

    def draw(self, d: Draw, name: str) -> Value:
        if self.when is not None and not self.when(d):
            return OMIT if d.has_default(name) else None
        return super().draw(d, name)

    def draw_tensor(self, d: Draw, name: str) -> Value:
        if self.build is not None:
            return self.build(d)
        if self.dtype is not None:
            return TensorSpec(d.shape_from(self.shape, name), self.dtype(d))
        return super().draw_tensor(d, name)


def require_shape(tensor: Array, name: str, *shapes: Sequence[int]) -> None:
    """An optional tensor, if given, has one of these shapes."""
    if tensor is not None and tuple(tensor.shape) not in map(tuple, shapes):
        wanted = " or ".join(str(list(shape)) for shape in shapes)
        require(False, f"{name} has shape {list(tensor.shape)}, not {wanted}")


def require_rank(tensor: Array, name: str, *ranks: int) -> None:
    require(tensor.ndim in ranks, f"{name} has rank {tensor.ndim}, not {' or '.join(map(str, ranks))}")


def require_indices(indices: Array, count: int, name: str) -> None:
    require(((indices >= 0) & (indices < count)).all(), f"{name} must lie in [0, {count})")


def size_of(tensor: Any, axis: int) -> int:
    """For makers, which also run on invalid calls: a dimension, or 0 where there is no such tensor or axis."""
    shape = getattr(tensor, "shape", ())
    return int(shape[axis]) if -len(shape) <= axis < len(shape) else 0


def shares_of(v: Values, total: int) -> Any:
    """Counts that add up to `total`."""
    return v.rng.multinomial(total, np.full(v.size, 1 / v.size)) if v.size else 0


def capped(pattern: str, most: int = 65) -> Callable[[Draw], Sequence[int]]:
    """A shape pattern for an op whose time or output grows much faster than its input."""
    return lambda d: [min(size, most) for size in d.shape_from(pattern, pattern)]
