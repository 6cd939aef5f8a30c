"""Settling a disputed gradient in float64: any valid subgradient passes, and only those."""

import numpy as np

from conformance.checks.allowance import Assessment
from conformance.checks.directions import Ties
from conformance.checks.evidence import Effort, Evidence
from conformance.checks.slopes import SLACK, Interval, Slopes
from conformance.model.arrays import Array
from conformance.model.outcome import GradientsByInput

SAMPLES = 24
MOST_DIFFERENCES = 96
MOST_TIES = 8  # values whose ties are tried in every direction; of the others, only the sum is
_ENOUGH_FAULTS = 8  # elements that fit no slope, after which the others are not tried
_ENOUGH_WHERE_SMOOTH = 2


def settle(position: int, found: Assessment, gradients: GradientsByInput, evidence: Evidence, usual: float) -> str:
    """Clear `found.wrong` for the elements of one input's gradient that are right after all.

    `gradients` are all of the target's, and no branch is steeper than `usual`. Returns a note if any is cleared.
    """
    # Differences cannot see a slope that is lost beside the value, so they would clear what mpmath has refuted.
    finite_input = np.isfinite(evidence.wide[position].take(found.at))
    disputed = np.flatnonzero(found.wrong & np.isfinite(found.actual) & finite_input & ~found.within_cancellation)
    if not disputed.size or found.actual.dtype.kind == "c":
        return ""
    base = evidence.forward_in_float64
    if base is None:
        return ""
    dispute = _Dispute(position, found, disputed, Slopes(evidence, base.outputs), evidence)
    dispute.accept_what_nearby_gradients_span()
    dispute.accept_what_slopes_span()
    if dispute.valid.all():  # or else the gradient is wrong already
        dispute.refuse_what_fails_together(gradients)
    # Across a jump or a pole the slopes span any number, so to lie between them proves nothing.
    arbitrary = dispute.valid & dispute.at_jump & (np.abs(dispute.got) > usual)
    found.doubtful[disputed[arbitrary]] = True
    found.wrong[disputed[dispute.valid & ~arbitrary]] = False
    if not dispute.valid.any():
        return ""
    if dispute.overruled:
        return "finite differences overruled the oracle's gradient"
    return "a valid subgradient where there is no derivative"


class _Dispute:
    """Each array has one item for each disputed element."""

    def __init__(self, position: int, found: Assessment, disputed: Array, slopes: Slopes, evidence: Evidence) -> None:
        self.position, self.slopes, self.evidence = position, slopes, evidence
        self.at = found.at[disputed]
        self.got = found.actual[disputed]
        self.truth = found.truth[disputed]
        self.allowed = found.allowed[disputed]
        self.input = evidence.wide[position]
        self.values = self.input.reshape(-1)[self.at]
        self.valid = np.zeros(disputed.shape, bool)
        self.at_jump = np.zeros(disputed.shape, bool)
        self.overruled = False
        self.smooth = False  # no element is 0, and the gradient does not jump close to any
        self.nearby: list[GradientsByInput] = []  # the oracle's, at the points close by that have been tried

    def accept_what_nearby_gradients_span(self) -> None:
        nearby = self._nearby_gradients(np.arange(self.at.size))
        self.valid = nearby.is_wide() & nearby.holds(self.got, self.allowed)
        self.at_jump |= nearby.is_jump()
        self.smooth = not nearby.is_wide().any() and bool(self.values.all())
        if self.evidence.call.declaration.gradients.selects:
            ordered = np.sort(self.input, axis=None)
            tied = np.searchsorted(ordered, self.values, "right") - np.searchsorted(ordered, self.values, "left") > 1
            self.valid |= tied & (np.abs(self.got) <= self.slopes.total_weight + self.allowed)

    def accept_what_slopes_span(self) -> None:
        unexplained = np.flatnonzero(~self.valid)
        tried = unexplained[:MOST_DIFFERENCES]
        enough = _ENOUGH_WHERE_SMOOTH if self.smooth else _ENOUGH_FAULTS
        if self.evidence.effort is Effort.SYMPTOM:
            enough = 1
        for count, element in enumerate(tried, 1):
            self.valid[element] = self._fits_its_slopes(element)
            fitting = int(self.valid[tried[:count]].sum())
            if count - fitting >= enough:
                # More differences would only lengthen the list. Where some fit, the untried ones are not accused.
                self.valid[unexplained[count:]] = fitting > 0
                return
        if unexplained.size > tried.size and self.valid[tried].all():
            self.valid[:] = True  # the sums still cover every element

    def _fits_its_slopes(self, element: int) -> bool:
        direction = np.zeros(self.input.size, bool)
        direction[self.at[element]] = True
        slopes = self.slopes.along({self.position: direction}, self.values[element])
        self.at_jump[element] |= slopes.is_jump()
        truth = self.truth[element]
        oracle_is_wrong = slopes.is_known() and not slopes.holds(truth, 10 * SLACK * abs(truth) + 1e-6)
        if slopes.is_wide() or oracle_is_wrong:
            fits = bool(slopes.holds(self.got[element], self.allowed[element]))
            self.overruled |= fits and oracle_is_wrong
            return fits
        if self.values[element] == 0:
            nearby = self._nearby_gradients(np.array([element]), stillest=True)
            return bool((nearby.is_wide() & nearby.holds(self.got[element], self.allowed[element])).item())
        return False

    def refuse_what_fails_together(self, gradients: GradientsByInput) -> None:
        for count, value in enumerate(np.unique(self.values[self.valid])[:MOST_DIFFERENCES]):
            members = self.values == value
            ties = Ties(value, gradients, self.slopes, self.evidence)
            allowed = float(self.allowed[members].sum())
            fits = ties.add_up(allowed, self.nearby)
            if fits and count < MOST_TIES:
                fits = ties.are_valid(self.position, self.at[members], allowed, self.nearby)
            if not fits:
                self.valid &= ~members

    def _nearby_gradients(self, elements: Array, stillest: bool = False) -> Interval:
        """The range of the gradient at points close by, which is what the subgradients span.

        With `stillest`, these elements are zeros and move least. Among many, chance would seldom make one the least.
        """
        evidence, at = self.evidence, self.at[elements]
        span = Interval(self.truth[elements], self.truth[elements])
        for trial in range(SAMPLES):
            if stillest:
                arrays = evidence.nearby_inputs(trial)
                arrays[self.position] = arrays[self.position].copy()
                arrays[self.position].put(at, 1e-18 * (-1) ** trial)
                gradients = evidence.gradients_at(arrays)
            else:
                gradients = evidence.nearby_gradients(trial)
            gradient = gradients.get(self.position)
            if gradient is not None:
                self.nearby.append(gradients)
                span = Interval(np.fmin(span.low, gradient.take(at)), np.fmax(span.high, gradient.take(at)))
            if trial == 3 and not span.is_wide().any():
                break
        return span
