"""NumPy arrays of every dtype that a case can name."""

import importlib
from functools import cache
from typing import Any

import numpy as np

from conformance.wire.arrays import STORAGE

Array = Any


@cache
def numpy_dtype(name: str) -> Any:
    if name in STORAGE:
        return np.dtype(getattr(load_narrow_dtypes(), name))
    return np.dtype(name)


@cache
def load_narrow_dtypes() -> Any:
    """Teach NumPy bfloat16 and float8. That takes a second, so it waits for the first case that has one."""
    return importlib.import_module("ml_dtypes")


def float_info(dtype: Any) -> Any:
    """`np.finfo`, of a dtype or its name, for the narrow dtypes too."""
    if isinstance(dtype, str):
        dtype = numpy_dtype(dtype)
    if np.dtype(dtype).name in STORAGE:
        return load_narrow_dtypes().finfo(dtype)
    return np.finfo(dtype)


@cache
def dtype_name(dtype: Any) -> str:
    """NumPy computes `dtype.name` in Python each time."""
    return str(dtype.name)


def inexact(array: Array) -> bool:
    return array.dtype.kind in "fc" or dtype_name(array.dtype) in STORAGE


def to_storage(array: Array) -> Array:
    name = dtype_name(array.dtype)
    return array.view(STORAGE[name]) if name in STORAGE else array


def widen(array: Array) -> Array:
    """Floats as float64 and complex numbers as complex128, exactly. Other arrays are returned as they are."""
    if not inexact(array):
        return array
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64, copy=False)


def rounded(values: Any, dtype: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind == "c" and not dtype.startswith("complex"):
        array = array.real
    return array.astype(numpy_dtype(dtype), copy=False)


@cache
def limits(dtype: Any) -> tuple[float, float, float]:
    """The unit roundoff, the smallest normal and the largest value."""
    info = float_info(dtype)
    return float(info.eps) / 2, float(info.smallest_normal), float(info.max)


def finite_or_zero(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0.0)


def largest_finite(values: Array) -> float:
    """The largest magnitude that is neither NaN nor infinite, or 0."""
    return float(finite_or_zero(np.abs(values)).max(initial=0.0))
