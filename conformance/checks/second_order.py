"""Gradients of gradients, against central differences of the oracle's outputs and gradients in float64.

For g = Jᵀc, the gradient of ⟨g, v⟩ by the cotangent c is how the outputs change along v, and that by the inputs is how
g changes along v. So the oracle needs no second derivative of its own.
"""

import math
from typing import NamedTuple

import numpy as np

from conformance.checks.allowance import FLOAT32_ROUNDOFF
from conformance.checks.arrays import compare_form
from conformance.checks.check import Check, Doubt, Report, Sides
from conformance.checks.gradients import same_shapes
from conformance.checks.wrong import Wrong
from conformance.generate.call import Call
from conformance.generate.tensors import reseed
from conformance.model.arrays import Array, dtype_name, finite_or_zero, largest_finite, widen
from conformance.model.outcome import Outcome, Part, Subject
from conformance.model.reason import Reason
from conformance.spec.params import Tensor
from conformance.wire.second_order import SecondKey, direction

_STEP = 1e-5
_ACCURACY = 1e-7  # of the differences, relative to the largest term
_ULPS, _NARROW_ULPS = 256, 16  # a second derivative passes through two backward kernels
_ROUGH = 1e-2  # differences that change by this share with the step have met a jump


class _Slope(NamedTuple):
    """Of one output or gradient, along v."""

    value: Array
    uncertainty: Array
    rough: Array  # a mask of the elements that have no derivative here


_Slopes = dict[tuple[bool, int], _Slope]  # by a SecondKey's `of_cotangent` and `position`


def why_not_twice(call: Call) -> str:
    """Why a call's second-order gradients cannot be judged, or "" if they can."""
    if not call.tracked:
        return "the call has no gradient"
    if call.random or call.declaration.gradients.gauge:
        return "its outputs are not unique"
    for tensor in call.inputs:
        if tensor.spec.dtype.startswith("complex"):
            return "it has a complex input"
        if isinstance(tensor.param, Tensor) and (tensor.param.tangent or tensor.param.form):
            return "an input is sparse, or confined to a subspace"
    return ""


def check_second_order(sides: Sides, report: Report) -> None:
    if why := why_not_twice(sides.call) or ("" if sides.room_for_evidence else "the call is too big"):
        report.doubts.append(Doubt(Reason.NOTHING_JUDGED, f"second-order gradients are not judged, since {why}"))
        return
    by_first: dict[tuple[int, ...], _Slopes | None] = {}
    reported: set[tuple[bool, int]] = set()
    for key, got in (sides.actual.second or {}).items():
        first = key.second_pass.first
        if first not in by_first:
            by_first[first] = _slopes(sides, first, sides.evidence.wide)
        slopes = by_first[first]
        if slopes is None:
            report.doubts.append(Doubt(Reason.NOTHING_JUDGED, "the oracle has no second-order gradient here"))
            return
        if key[1:] not in reported:  # the later passes would only repeat a finding
            before = len(report.faults)
            _compare(sides, report, key, got, slopes)
            if len(report.faults) > before:
                reported.add(key[1:])


def _compare(sides: Sides, report: Report, key: SecondKey, got: Array | None, slopes: _Slopes) -> None:
    subject, slope = _subject(sides, key), slopes[key[1:]]
    like = sides.actual.outputs[key.position] if key.of_cotangent else sides.call.arrays[key.position]
    if not like.size or (got is not None and not compare_form(sides, report, subject, got, like)):
        return
    values = np.zeros(like.shape) if got is None else widen(got)
    error = np.abs(values - slope.value)
    allowed = _rounding(sides, slopes) + 4 * slope.uncertainty
    if (~(error <= allowed) & ~slope.rough).any():
        allowed = allowed + 8 * _conditioning(sides, key, slope)
    differs = ~(error <= allowed)
    report.count(subject, like.size, int(slope.rough.sum()), differs=bool((differs & slope.rough).any()))
    at = np.flatnonzero(differs & ~slope.rough)
    if at.size and got is None:
        report.add("structure", subject, "missing", None, slope.value)
    elif at.size:
        wrong = Wrong(at, values.take(at), slope.value.take(at), np.broadcast_to(allowed, like.shape).take(at))
        report.add_elements("value", subject, wrong, got, slope.value.astype(like.dtype))


def _subject(sides: Sides, key: SecondKey) -> Subject:
    call = sides.call
    first = " and ".join(call.label(position) for position in key.second_pass.first)
    by = f"the cotangent of {sides.output(key.position).label}" if key.of_cotangent else call.label(key.position)
    return Subject(Part.SECOND_ORDER, key, f"gradient, by {by}, of the gradient of {first}")


def _rounding(sides: Sides, slopes: _Slopes) -> float:
    """The largest term that may have gone into any element, times what the kernels may lose of it."""
    evidence = sides.evidence
    sizes = [largest_finite(slope.value[~slope.rough]) for slope in slopes.values()]
    sizes += [largest_finite(widen(item)) for item in (sides.expected.gradients or {}).values() if item is not None]
    terms = max(evidence.terms(sides.gradient(position)) for position in sides.call.tracked)
    roundoff = evidence.coarsest_roundoff
    ulps = _ULPS if roundoff <= FLOAT32_ROUNDOFF else _NARROW_ULPS
    return (roundoff * max(ulps, 8 * math.sqrt(terms)) + _ACCURACY) * max(*sizes, 1.0)


def _conditioning(sides: Sides, key: SecondKey, slope: _Slope) -> Array:
    """What rounding the inputs does to the result, and what the oracle's own first gradient loses."""
    evidence = sides.evidence
    largest = 0.0
    for trial in range(3):
        rng = reseed(sides.call.seed + trial)
        arrays = list(evidence.wide)
        for position in evidence.movable:
            moves = rng.uniform(-4, 4, arrays[position].shape) * evidence.coarsest_roundoff
            arrays[position] = np.asarray(arrays[position] * (1 + moves))
        if moved := _slopes(sides, key.second_pass.first, arrays):
            other = moved[key[1:]]
            largest = max(largest, largest_finite((other.value - slope.value)[~(slope.rough | other.rough)]))
    for position, gradient in (sides.expected.gradients or {}).items():
        if gradient is not None:
            lost = largest_finite(widen(gradient) - evidence.truth(sides.gradient(position), gradient))
            largest = max(largest, lost / _smallest_input(sides))
    return largest


def _smallest_input(sides: Sides) -> float:
    """Functions such as 1/x change on the scale of their input. At most 1."""
    sizes = [np.abs(sides.evidence.wide[position]) for position in sides.call.tracked]
    return max(min(float(size[size > 0].min(initial=1.0)) for size in sizes), 1e-3)


def _slopes(sides: Sides, first: tuple[int, ...], inputs: list[Array]) -> _Slopes | None:
    call, evidence = sides.call, sides.evidence
    moves = {}
    for position in first:
        array = call.arrays[position]
        along = direction(call.cotangent_seed, position, dtype_name(array.dtype), array.shape)
        moves[position] = widen(along.view(array.dtype))
    step = _STEP * _smallest_input(sides)
    points = []
    for multiple in (-2, -1, 0, 1, 2):
        arrays = [
            np.asarray(array + multiple * step * moves[at]) if at in moves else array for at, array in enumerate(inputs)
        ]
        outcome = evidence.in_float64(arrays, gradients=True)
        if outcome is None or outcome.gradients is None or not _alike(outcome, sides.expected):
            return None
        points.append(_values(outcome, sides))
    slopes = {name: _slope([point[name] for point in points], step) for name in points[0]}
    # Some gradients are documented not to be the value's derivative. Differences then say nothing about them.
    by_gradients = sum(np.sum(points[2][False, position] * move) for position, move in moves.items())
    terms = [np.real(np.conj(weight) * slopes[True, index].value) for index, weight in _cotangents(sides)]
    by_outputs, size = sum(map(np.sum, terms)), sum(np.abs(term).sum() for term in terms)
    smooth = not any(slope.rough.any() for slope in slopes.values())
    if smooth and abs(by_gradients - by_outputs) > 1e-3 * (size + 1e-3):
        return None
    return slopes


def _cotangents(sides: Sides) -> list[tuple[int, Array]]:
    return [(index, item) for index, item in enumerate(sides.evidence.cotangents) if item is not None]


def _alike(outcome: Outcome, other: Outcome) -> bool:
    return [item.shape for item in outcome.outputs] == [item.shape for item in other.outputs]


def _values(outcome: Outcome, sides: Sides) -> dict[tuple[bool, int], Array]:
    values = {(True, index): widen(outcome.outputs[index]) for index, _ in _cotangents(sides)}
    for position, gradient in (outcome.gradients or {}).items():
        values[False, position] = np.zeros(sides.call.arrays[position].shape) if gradient is None else widen(gradient)
    return values


def _slope(points: list[Array], step: float) -> _Slope:
    far_below, below, middle, above, far_above = points
    near, far = (above - below) / (2 * step), (far_above - far_below) / (4 * step)
    noise = 2.0**-48 * largest_finite(middle) / step
    bend = np.abs(above + below - 2 * middle) / step  # the difference of the two one-sided slopes
    rough = ~(np.abs(near - far) + bend <= _ROUGH * (np.abs(near) + 0.1) + noise)
    return _Slope(np.asarray(near), np.asarray(finite_or_zero(np.abs(near - far)) + noise), np.asarray(rough))


def _applies(sides: Sides) -> bool:
    asked = sides.call.case.order == 2 and sides.actual.gradients is not None
    return asked and sides.actual.second is not None and same_shapes(sides)


SECOND_ORDER = Check(check_second_order, _applies, needs_oracle=True)
