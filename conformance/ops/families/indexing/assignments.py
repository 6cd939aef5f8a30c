"""Assignments whose indices repeat. Their order is open, so any one of the values for an element may land."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from conformance.declare import Array, because, dtype_of, torch
from conformance.model.arrays import numpy_dtype, widen
from conformance.ops.families.manipulation.common import numpy_scalar

OVERWRITTEN = "an element holds one of the values assigned to it, so the others have no gradient"


class Assignment(NamedTuple):
    """`x.flat[targets] = values.flat[sources]`, in NumPy. `sources` broadcasts to `targets`."""

    x: Array
    targets: Array
    values: Any
    sources: Array


def numbered(array: Any) -> Array:
    """The flat position of each element."""
    return np.arange(np.size(array)).reshape(np.shape(array))


def assign(x: Array, targets: Array, values: Array) -> Array:
    """`x.flat[targets] = values`, in torch. The last value for an element lands, and it alone has a gradient."""
    targets, values = targets.flatten(), values.flatten()
    turns = torch.arange(len(targets))
    last = torch.zeros(x.numel(), dtype=torch.int64).scatter_reduce(0, targets, turns, "amax")
    lands = last[targets] == turns
    return x.flatten().index_put((targets[lands],), values[lands]).view(x.shape)


def _writes(assignment: Assignment) -> tuple[Array, Array]:
    """The target and the source of each write."""
    return np.ravel(assignment.targets), np.broadcast_to(assignment.sources, np.shape(assignment.targets)).ravel()


def _contested(assignment: Assignment) -> Array:
    """The elements of x that more than one element of the values is assigned to."""
    targets, sources = _writes(assignment)
    some_source = np.zeros(assignment.x.size, np.int64)
    some_source[targets] = sources
    contested = np.zeros(assignment.x.size, bool)
    contested[targets[some_source[targets] != sources]] = True
    return contested.reshape(assignment.x.shape)


def _landed(assignment: Assignment, result: Array) -> Array:
    """The elements of the result that hold a value that was assigned to them."""
    targets, sources = _writes(assignment)
    values = widen(numpy_scalar(assignment.values, numpy_dtype(dtype_of(assignment.x))))
    given, held = values.ravel()[sources], result.ravel()[targets]
    landed = np.zeros(result.size, bool)
    landed[targets[(given == held) | (np.isnan(given) & np.isnan(held))]] = True
    return landed.reshape(result.shape)


def any_value_may_land(assignment_of: Callable[[Any], Assignment | None]) -> dict[str, Any]:
    """The options of an API that assigns. The hook gives None for a call that accumulates."""

    def contested(a: Any) -> Array:
        assignment = assignment_of(a)
        return np.False_ if assignment is None else _contested(assignment)

    def properties(out: list[Array], a: Any) -> dict[str, bool]:
        assignment = assignment_of(a)
        if assignment is None or not (twice := _contested(assignment)).any():
            return {}
        return {"an element that is assigned twice holds one of its values": _landed(assignment, out[0])[twice].all()}

    reason = "the order of writes to a repeated index is open, so any one of the values may land"
    return {"undefined": because(reason, contested), "properties": properties}
