"""For a whole array: the right values, how far each may be off, and which are open."""

from dataclasses import dataclass, replace

import numpy as np

from conformance.checks.allowance import JUMP
from conformance.checks.arrays import compare_values
from conformance.checks.check import Report, Sides
from conformance.checks.evidence import TRIALS, value_of
from conformance.checks.suspects import same
from conformance.checks.wrong import Wrong
from conformance.generate.hooks import declared_mask
from conformance.model.arrays import Array, finite_or_zero, inexact, limits, widen
from conformance.model.outcome import Part, Subject

_MOVE = 2.0**-40  # relative; it breaks a tie, and changes a smooth gradient by far less than JUMP


@dataclass
class Expectation:
    """The arrays have the subject's shape."""

    values: Array
    allowed: Array
    judged: Array  # false where more than one answer is right

    def wrong(self, got: Array) -> Array:
        """As `assert_close` in the written test decides it."""
        got = widen(got)
        right = same(got, self.values)
        if inexact(self.values):
            right = right | (np.abs(got - self.values) <= self.allowed)
        return self.judged & ~right


def expectation_of(sides: Sides, subject: Subject, want: Array) -> Expectation:
    """The comparator is shown an answer that is wrong everywhere, and says for each element what it would accept.

    So the test and the run cannot disagree about an allowance, or about what is open.
    """
    found = Expectation(widen(want).copy(), np.zeros(want.shape), np.zeros(want.shape, bool))
    wrong = _objections(sides, subject, _far_from(want), want)
    if wrong is None:
        return found
    found.judged.put(wrong.at, True)
    if subject.part is Part.OUTPUT:
        either = declared_mask(sides.call, sides.call.declaration.leeway.either, subject.key, want.shape)
        if either is not None:
            found.judged &= ~either
    if not inexact(want):
        return found

    # A truth beyond the dtype's range is an infinity there.
    fits = np.abs(wrong.right) <= limits(want.dtype)[2]
    found.values.put(wrong.at, np.where(fits, wrong.right, widen(np.asarray(wrong.right).astype(want.dtype))))
    found.allowed.put(wrong.at, np.where(fits, finite_or_zero(wrong.allowed), 0.0))

    # In places any NaN or infinity is accepted, as where infinities of both signs may meet in a sum.
    non_finite = np.where(np.isnan(found.values), np.inf, np.nan).astype(want.dtype)
    refused = np.zeros(want.shape, bool)
    if (wrong := _objections(sides, subject, non_finite, want)) is not None:
        refused.put(wrong.at, True)
    found.judged &= refused
    if subject.part is Part.GRADIENT:
        found.judged &= ~_has_subgradients(sides, subject, want)
    return found


def _far_from(want: Array) -> Array:
    if want.dtype.kind == "b":
        return np.asarray(~want)
    if not inexact(want):
        return np.asarray(want ^ 1)
    values = finite_or_zero(widen(want))
    return np.where(np.abs(values) > 1, -values, values + 3).astype(want.dtype)


def _objections(sides: Sides, subject: Subject, got: Array, want: Array) -> Wrong | None:
    if subject.part is Part.GRADIENT:
        gradients = {**(sides.expected.gradients or {}), subject.key: got}
        sides = replace(sides, actual=replace(sides.expected, gradients=gradients))
    report = Report()
    compare_values(sides, report, subject, got, want)
    return report.faults[0].wrong if report.faults else None


def _has_subgradients(sides: Sides, subject: Subject, want: Array) -> Array:
    """Where the gradient jumps under a tiny move of the inputs, as at a tie or at a zero, several are right."""
    evidence = sides.evidence
    truth = widen(evidence.truth(subject, want))
    rng = np.random.default_rng(0)
    jumps = np.zeros(want.shape, bool)
    for _ in range(TRIALS):
        moves = {at: _MOVE * rng.uniform(-1, 1, evidence.wide[at].shape) for at in evidence.movable}
        for sign in (1, -1):
            arrays = list(evidence.wide)
            for at, move in moves.items():
                arrays[at] = np.asarray(arrays[at] + sign * move * np.where(arrays[at] == 0, 1, arrays[at]))
            outcome = evidence.in_float64(arrays, gradients=True)
            nearby = None if outcome is None else value_of(subject, outcome, sides.call)
            if nearby is not None and nearby.shape == want.shape:
                jumps |= np.abs(widen(nearby) - truth) > JUMP * np.maximum(np.abs(truth), 1.0)
    return jumps
