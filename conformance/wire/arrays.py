"""Arrays as dtype name, shape and bytes, and the cotangents that both sides of a comparison share."""

from __future__ import annotations

import math
import pickle
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np

# NumPy lacks these dtypes, so they travel as their bits.
STORAGE = {"bfloat16": "uint16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}
PYTHON = "python"  # the dtype of an output that is a Python value, which travels as itself

_DIFFERENTIABLE = ("float32", "float64", "float16", "bfloat16", "complex64", "complex128")
_POOL = 8191  # a prime, so that the values do not repeat along any usual dimension
_BFLOAT16_ONE = 0x3F80
_COPIED_BYTES = 1 << 16  # a smaller array is cheaper to copy than to send as a buffer of its own


class Packed(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    data: Any  # bytes or a buffer; for the dtype PYTHON, the value itself


def pack(dtype: str, array: Any) -> Packed:
    if array.nbytes < _COPIED_BYTES:
        return Packed(dtype, array.shape, array.tobytes())
    raw = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    # Not a buffer of a memoryview, which crashes Python when both are collected in a cycle.
    return Packed(dtype, array.shape, pickle.PickleBuffer(cast(Any, raw)))


def unpack(dtype: str, shape: Sequence[int], data: Any) -> Any:
    return np.frombuffer(data, STORAGE.get(dtype, dtype)).reshape(shape)


def same_bytes(one: Any, other: Any) -> bool:
    if one.shape != other.shape or one.itemsize != other.itemsize:
        return False
    if one.nbytes < 1 << 22:
        return bool(one.tobytes() == other.tobytes())
    # Piece by piece, so that a huge array is not copied whole.
    one, other = one.reshape(-1), other.reshape(-1)
    pieces = (slice(start, start + (1 << 18)) for start in range(0, one.size, 1 << 18))
    return all(one[piece].tobytes() == other[piece].tobytes() for piece in pieces)


def is_differentiable(dtype: str) -> bool:
    return dtype in _DIFFERENTIABLE


def flatten(value: Any, is_leaf: Callable[[Any], bool], leaves: list[Any]) -> str:
    """Collect the leaves of nested outputs, and return their structure, such as "[T,[T,T]]". None is no leaf."""
    if value is None:
        return "None"
    if not is_leaf(value) and isinstance(value, (list, tuple)):
        return "[" + ",".join([flatten(item, is_leaf, leaves) for item in value]) + "]"
    leaves.append(value)
    return "T"


@cache
def _pool(dtype: str) -> Any:
    """Values of either sign and of magnitude 0.25 to 1, by integer arithmetic, which every NumPy does alike."""
    bits = np.arange(1, 2 * _POOL + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    unit = (bits >> np.uint64(11)).astype(np.float64) / 2.0**52 - 1
    values = np.copysign(0.25, unit) + 0.75 * unit
    values, imaginary = values[:_POOL], values[_POOL:]
    if dtype.startswith("complex"):
        values = values + 1j * imaginary
    # Twice over, so that a slice may start anywhere.
    if dtype == "bfloat16":
        return np.tile((values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16), 2)
    return np.tile(values.astype(dtype), 2)


def prepare_cotangents() -> None:
    """Before a fork, or each worker would compute them again."""
    for dtype in _DIFFERENTIABLE:
        _pool(dtype)


def cotangent(seed: int, output: int, dtype: str, shape: Sequence[int], ones: bool = False) -> Any:
    """The cotangent of one output, in its storage dtype. It may be a view of shared values: do not write to it."""
    if ones:
        return np.full(shape, _BFLOAT16_ONE if dtype == "bfloat16" else 1, STORAGE.get(dtype, dtype))
    start, size = (seed + 2731 * output) % _POOL, math.prod(shape)
    if size <= _POOL:
        return _pool(dtype)[start : start + size].reshape(shape)
    return np.resize(_pool(dtype)[start : start + _POOL], shape)
