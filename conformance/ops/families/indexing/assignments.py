"""Assignments whose indices repeat. Their order is open, so any one of the values for an element may land."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from conformance.declare import Array, because, dtype_of, torch
from conformance.model.arrays import limits, numpy_dtype, widen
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


def _held(assignment: Assignment, result: Array) -> Array:
    """For each write, whether its target holds its value."""
    targets, sources = _writes(assignment)
    values = widen(numpy_scalar(assignment.values, numpy_dtype(dtype_of(assignment.x))))
    given, held = values.ravel()[sources], result.ravel()[targets]
    return (given == held) | (np.isnan(given) & np.isnan(held))


def _gradient(assignment: Assignment, cotangent: Array, writes: Array) -> Array:
    """Of the values, if these writes are the ones that count."""
    targets, sources = _writes(assignment)
    gradient = np.zeros(np.size(assignment.values), cotangent.dtype)
    np.add.at(gradient, sources[writes], cotangent.ravel()[targets[writes]])
    if not np.iscomplexobj(assignment.values):
        gradient = gradient.real
    return gradient.reshape(np.shape(assignment.values))


def _landing_writes(assignment: Assignment, result: Array) -> Array:
    """For each element that holds one of its values, the last write of that value."""
    targets, _ = _writes(assignment)
    held = np.flatnonzero(_held(assignment, result))[::-1]
    return held[np.unique(targets[held], return_index=True)[1]]


def any_value_may_land(assignment_of: Callable[[Any], Assignment | None], values: str) -> dict[str, Any]:
    """The options of an API that assigns its argument `values`. The hook gives None for a call that accumulates."""

    def contested(a: Any) -> Array:
        assignment = assignment_of(a)
        return np.False_ if assignment is None else _contested(assignment)

    def with_repeats(a: Any) -> Assignment | None:
        assignment = assignment_of(a)
        return assignment if assignment is not None and _contested(assignment).any() else None

    def properties(out: list[Array], a: Any) -> dict[str, bool]:
        if (assignment := with_repeats(a)) is None:
            return {}
        unsettled = _contested(assignment).ravel()
        unsettled[_writes(assignment)[0][_held(assignment, out[0])]] = False
        return {"an element that is assigned twice holds one of its values": not unsettled.any()}

    def gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
        if cotangents[0] is None or (assignment := with_repeats(a)) is None:
            return {}
        return {values: _gradient(assignment, cotangents[0], _landing_writes(assignment, out[0]))}

    def laws(out: list[Array], cotangents: list[Array], gradients: Mapping[str, Array], a: Any) -> dict[str, bool]:
        """Giving every write a gradient, as torch does, is a milder finding that the comparison makes."""
        if values not in gradients or cotangents[0] is None or (assignment := with_repeats(a)) is None:
            return {}
        every_write = np.arange(np.size(assignment.targets))
        roundoff = max(limits(numpy_dtype(dtype_of(array)))[0] for array in (assignment.x, assignment.values))
        allowed = 16 * roundoff * _gradient(assignment, np.abs(cotangents[0]), every_write)
        fits = [
            (np.abs(gradients[values] - _gradient(assignment, cotangents[0], writes)) <= allowed).all()
            for writes in (_landing_writes(assignment, out[0]), every_write)
        ]
        return {"the values get the cotangents of the elements that they are assigned to": any(fits)}

    reason = "the order of writes to a repeated index is open, so any one of the values may land"
    return {
        "undefined": because(reason, contested),
        "properties": properties,
        "gradient": gradient,
        "gradient_properties": laws,
    }
