"""The sets of dtypes, the names of arguments and the small helpers that families of all kinds share."""

from collections.abc import Sequence
from typing import Any

from conformance.declare import FLOAT, INDEX, WIDE
from conformance.model.dtypes import is_complex, is_float

HALF = ("float16", "bfloat16")
NO_BFLOAT = (*WIDE, "float16")
USUAL = (*FLOAT, *INDEX)
FINITE_FILLS = ("huge", "tiny", "ties", "constant")

# torch's names for arguments, which many functions take too.
INPUT = {"input": "x"}
INPUT_DIM = {"input": "x", "dim": "axis"}

LOG_NEAR_ONE = "the logarithm of a number near 1 is good to a unit of roundoff, and no better"


def listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def with_size(shape: Sequence[int], axis: int, *sizes: int) -> list[int]:
    """The shape with one axis replaced by these sizes, or by none."""
    axis %= len(shape)
    return [*shape[:axis], *sizes, *shape[axis + 1 :]]


def kind_rank(dtype: str) -> int:
    """In promotion, complex numbers outrank floats, floats outrank integers, and integers outrank booleans."""
    if is_complex(dtype):
        return 3
    if is_float(dtype):
        return 2
    return int(dtype != "bool")
