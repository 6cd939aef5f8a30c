"""A whole framework in one module: its functions, its adapter, its script dialect and its declarations.

conformance sweep --all --plugin examples/tiny_framework.py
"""

from typing import Any

import numpy as np

from conformance.adapter import Dialect, Framework, Target, Unsupported


# The framework itself. A real one would be a package of its own.
class Grid:
    def __init__(self, values: Any) -> None:
        self.values = np.array(values)
        self.shape, self.dtype = self.values.shape, self.values.dtype


def negative(x: Grid) -> Grid:
    return Grid(-x.values)


def total(x: Grid) -> Grid:
    return Grid(x.values.reshape(-1)[:16].sum())  # a fault to find: all but the first block is dropped


# What conformance needs to know about it.
class GridTarget(Target):
    framework = "tiny_framework"

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Grid:
        return Grid(array)

    def strided(self, storage: Any, shape: Any, strides: Any) -> Grid:
        raise Unsupported("a grid has no views")

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, Grid)

    def to_numpy(self, tensor: Grid) -> tuple[str, Any]:
        return tensor.dtype.name, tensor.values


class GridDialect(Dialect):
    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        return f"tiny_framework.Grid({array})"

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        return f"{tensor}.values"


def declare() -> None:
    from conformance.declare import WIDE, Array, Tensor, op  # here, since the target's interpreter may lack torch

    @op(":tiny_framework.negative", x=Tensor(WIDE), elementwise=True, exact=True)
    def negated(x: Array) -> Array:
        return -x

    @op(":tiny_framework.total", x=Tensor(WIDE))
    def summed(x: Array) -> Array:
        return x.sum()


TINY = Framework("tiny_framework", GridTarget, GridDialect, declare)
