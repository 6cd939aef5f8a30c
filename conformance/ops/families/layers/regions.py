"""Pooling over regions, each the product of one range on every spatial axis. All arrays have channels first."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import Array, functional, torch, typed
from conformance.ops.families.layers.common import along, is_empty, is_numpy, zeros_from

Bounds = Sequence[tuple[Array, Array]]  # for each spatial axis, where its ranges start and end


def counts_of(bounds: Bounds) -> list[int]:
    return [len(starts) for starts, _ in bounds]


def volumes(bounds: Bounds) -> Array:
    return functools.reduce(np.multiply.outer, [np.maximum(ends - starts, 0) for starts, ends in bounds])


def numpy_reduced(x: Array, bounds: Bounds, ufunc: Any, initial: float) -> Array:
    """Reduces one axis at a time, which is right for sums and extremes."""
    for axis, (starts, ends) in enumerate(bounds, 2):
        x = np.moveaxis(x, axis, 0)
        ranges = [ufunc.reduce(x[start:end], 0, initial=initial) for start, end in zip(starts, ends)]
        x = np.moveaxis(np.array(ranges, x.dtype).reshape((len(starts), *x.shape[1:])), 0, axis)
    return x


def members(sizes: Sequence[int], bounds: Bounds) -> Array:
    """For each region, the flat spatial indices of its elements, filled up to one length with the count of all."""
    rank, flat, inside = len(sizes), np.zeros((), np.int64), np.ones((), bool)
    for axis, (size, (starts, ends)) in enumerate(zip(sizes, bounds)):
        offsets = np.arange(np.max(ends - starts, initial=1))
        at = along(starts, axis, 2 * rank) + along(offsets, rank + axis, 2 * rank)
        flat, inside = flat * size + at, inside & (at < along(ends, axis, 2 * rank))
    return np.where(inside, flat, math.prod(sizes)).reshape((*flat.shape[:rank], math.prod(flat.shape[rank:])))


def gathered(x: Array, indices: Array, filler: float) -> Array:
    """The elements that `members` names, with a filler where a region has fewer."""
    flat = x.reshape((*x.shape[:2], math.prod(x.shape[2:])))
    if is_numpy(x):
        return np.concatenate([flat, np.full((*x.shape[:2], 1), filler, x.dtype)], -1)[:, :, indices]
    return torch.cat([flat, flat.new_full((*x.shape[:2], 1), filler)], -1)[:, :, torch.from_numpy(indices)]


def _lowest(x: Array) -> float:
    if is_numpy(x):
        return -np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min
    return -np.inf if x.is_floating_point() else torch.iinfo(x.dtype).min


def maxima(x: Array, bounds: Bounds, return_mask: bool = False) -> Any:
    """The largest element of each region, and on request its flat spatial index."""
    indices = members(x.shape[2:], bounds)
    if is_numpy(x):
        largest = numpy_reduced(x, bounds, np.maximum, _lowest(x))
        if not return_mask:
            return largest
        places = gathered(x, indices, _lowest(x)).argmax(-1)[..., None]
        return largest, typed(np.take_along_axis(indices[None, None], places, -1)[..., 0], "int64")
    largest, places = gathered(x, indices, _lowest(x)).max(-1)
    if not return_mask:
        return largest
    return largest, torch.from_numpy(indices).expand(*places.shape, -1).gather(-1, places[..., None])[..., 0]


def sums(x: Array, bounds: Bounds) -> Array:
    if is_empty(x):
        return zeros_from((*x.shape[:2], *counts_of(bounds)), x)
    if is_numpy(x):
        return numpy_reduced(x, bounds, np.add, 0)
    # One axis at a time, which is far less work. A narrow float is rounded only at the end.
    totals = x.float() if x.is_floating_point() and x.itemsize < 4 else x
    for axis, (starts, ends) in enumerate(bounds, 2):
        size = totals.shape[axis]
        indices = torch.from_numpy(members([size], [(starts, ends)]))
        with_zero = functional.pad(totals, (0, 0) * (totals.ndim - 1 - axis) + (0, 1))
        totals = with_zero.index_select(axis, indices.reshape(-1)).unflatten(axis, indices.shape).sum(axis + 1)
    return totals.to(x.dtype) if x.is_floating_point() else totals


def divided(totals: Array, divisors: Array) -> Array:
    divisors = np.maximum(divisors, 1)
    return totals / (divisors if is_numpy(totals) else torch.from_numpy(divisors).to(totals.dtype))


def mask_properties(out: list[Array], x: Array, bounds: Bounds) -> dict[str, Any]:
    """Ties leave a choice of index, but it must lie in its region and hold the value that was returned."""
    if len(out) < 2 or is_empty(x):
        return {}
    values, mask = out
    indices, vacant = members(x.shape[2:], bounds), volumes(bounds) == 0
    named = (indices == mask[..., None]) & (indices < math.prod(x.shape[2:]))
    held = gathered(x, indices, 0)
    same = (held == values[..., None]) | ((held != held) & (values != values)[..., None])
    return {
        "each index lies in its window": np.all(named.any(-1) | vacant),
        "each index holds its window's result": np.all((named & same).any(-1) | ~named.any(-1)),
    }
