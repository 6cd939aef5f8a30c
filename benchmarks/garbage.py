"""Finite values that lie well away from the right ones, in every dtype."""

import ml_dtypes
import numpy as np
from numpy.random import Generator

Array = np.ndarray


def garbage_for(right: Array, random: Generator) -> Array:
    """Of the same shape and dtype. A NaN or an infinity becomes finite too."""
    if right.dtype.kind == "b":
        return np.array(~right)
    if right.dtype.kind == "c":
        return np.array(garbage_for(right.real, random) + 1j * garbage_for(right.imag, random), right.dtype)
    values = right.astype(np.float64)
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=0))
    size = 10 * largest + 100
    # The sign stays where it can, so that a check of the sign alone is not enough to notice.
    signed = np.where(values < 0, -1, 1) * random.uniform(0.5, 1, right.shape)
    if right.dtype.kind in "iu":
        if size <= np.iinfo(right.dtype).max:
            return np.array(signed * size).astype(right.dtype)
        return np.array(right ^ right.dtype.type(1 << 8 * right.itemsize - 2))
    if size <= float(ml_dtypes.finfo(right.dtype).max):
        return np.array(signed * size).astype(right.dtype)
    return np.array(-signed * largest).astype(right.dtype)


def spoil_all(arrays: list[Array], random: Generator) -> list[Array]:
    return [garbage_for(array, random) for array in arrays]


def spoil_one(arrays: list[Array], random: Generator) -> list[Array]:
    """One element of one array. A small array is as likely as a large one."""
    spoilt = [array.copy() for array in arrays]
    chosen = spoilt[random.choice([position for position, array in enumerate(arrays) if array.size])]
    element = random.integers(chosen.size)
    chosen.flat[element] = garbage_for(chosen, random).flat[element]
    return spoilt
