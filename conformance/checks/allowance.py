"""How far a float may lie from the truth. docs/allowance.md gives the reasons for each term."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from conformance.checks.cancellation import cancelling_terms, flushed_factors
from conformance.checks.evidence import TRIALS, Effort, Evidence
from conformance.checks.suspects import same
from conformance.generate.usage import names_a_dtype
from conformance.model.arrays import Array, finite_or_zero, largest_finite, limits, widen
from conformance.model.outcome import Part, Subject
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.oracle import Refusal
from conformance.spec.params import Tensor

ULPS = 8
FLOAT32_ROUNDOFF = 2.0**-24
HALF_TERMS = 64  # a narrow float may accumulate this many terms itself; more need a wider accumulator
JUMP = 2.0**-14  # a change this large, under a nudge, is a discontinuity and not a slope
MEANINGFUL = 0.05  # an allowance that excuses an error of this share of the values' scale proves nothing
_FEWEST_TRIALS = 2
_CHANCE_BITS = 20  # trials stop once the chance that the remaining ones explain an error is 2 to the minus this


@dataclass
class Assessment:
    """One entry for each element that failed the quick check."""

    at: Array  # flat indices
    actual: Array
    expected: Array
    truth: Array
    allowed: Array
    wrong: Array
    doubtful: Array  # neither right nor wrong: too ill-conditioned to tell
    within_cancellation: Array  # the error is only the rounding of larger terms that cancel


class _Growth(NamedTuple):
    of_response: float  # multiplies the truth's response to a relative nudge of 1
    of_sum: float  # the relative error of a long sum of like signs


def assess(subject: Subject, actual: Array, expected: Array, at: Array, dtype: Any, evidence: Evidence) -> Assessment:
    """Judge the elements at the flat indices `at`, at the precision of `dtype`."""
    return _Assessor(subject, actual, expected, at, dtype, evidence).assess()


class _Assessor:
    """Terms are added only until every element is explained, since the later ones cost evaluations."""

    def __init__(
        self, subject: Subject, actual: Array, expected: Array, at: Array, dtype: Any, evidence: Evidence
    ) -> None:
        self.subject, self.at, self.evidence = subject, at, evidence
        call = evidence.call
        self.rounding = call.declaration.rounding
        self.batch = _batch_of(evidence) if self.rounding.by_matrix else ()
        self.roundoff, self.smallest, self.largest = limits(dtype)
        # Unless the API converts, a result is no better than the coarsest of its operands.
        converts = call.declaration.calling.promotes or names_a_dtype(call)
        if subject.part is Part.GRADIENT or not converts:
            self.roundoff = max(self.roundoff, evidence.coarsest_roundoff)
            self.smallest = max(self.smallest, evidence.coarsest_limits[1])

        self.whole_truth = evidence.truth(subject, expected)
        self.got, self.oracle = widen(actual.take(at)), widen(expected.take(at))
        truth = evidence.best_truth(subject, expected).take(at)
        self.truth = np.where(np.isfinite(truth) | ~np.isfinite(self.oracle), truth, self.oracle)
        self.error = np.abs(self.got - self.truth)

        self.terms = evidence.terms(subject)
        self.repetitive = self.terms > 16 and evidence.is_repetitive(subject)
        self.growth = _growth(self.terms, self.repetitive, self.roundoff)

        self.losses = np.zeros(at.shape)  # what a usual way of computing the result loses
        self.most_losses = self._most_losses()
        self.allowed = self._plain_terms() + self._lose(self._plain_losses())
        self.excused = self._non_finite_excused()
        self.wrong = ~(self.excused | (self.error <= self.allowed))
        self.doubtful = np.zeros(at.shape, bool)

    def assess(self) -> Assessment:
        if self._unexplained():
            self._add_measured_terms()
        self._doubt_large_errors()
        cancelled = (self.error <= self.allowed + self.losses) & self.rounding.elementwise
        return Assessment(
            self.at, self.got, self.oracle, self.truth, self.allowed, self.wrong, self.doubtful, cancelled
        )

    def _plain_terms(self) -> Array:
        """Those that need no evaluation but the truth."""
        sizes = np.maximum(self._here(np.abs(self.whole_truth)), finite_or_zero(np.abs(self.truth)))
        allowed = (ULPS * self.roundoff + self.growth.of_sum) * sizes
        allowed += self.smallest
        if self.subject.part is Part.GRADIENT:
            allowed += self.smallest * flushed_factors(self.whole_truth, self.at, self.evidence)
        if self.rounding.normwise:
            allowed += self.growth.of_response * sizes
        if not self.evidence.movable and self.terms > 1:
            allowed += self.growth.of_response * self._largest_integer()
        return allowed

    def _plain_losses(self) -> Array:
        """The oracle's own error, and the rounding of the terms that cancel inside the formula."""
        cancelling = cancelling_terms(self.subject, self.whole_truth, self.at, self.evidence)
        return 2 * finite_or_zero(np.abs(self.oracle - self.truth)) + 4 * self.roundoff * cancelling

    def _most_losses(self) -> Array:
        """That torch loses digits too is an excuse only so far. In the tail of a function, it may lose them all."""
        evidence = self.evidence
        if evidence.typical or not evidence.follows_declaration:
            return np.full(self.at.shape, np.inf)
        if self.rounding.elementwise and self.terms == 1:
            half_the_digits = min(16 * math.sqrt(self.roundoff), 0.5)
            most = half_the_digits * finite_or_zero(np.abs(self.truth))
            # Where the truth is exactly 0, no digit can be lost.
            return np.where(self.truth == 0, np.inf, most)
        largest_input = max((largest_finite(evidence.wide[position]) for position in evidence.movable), default=1.0)
        squares_underflow = largest_input < math.sqrt(self.smallest)
        return np.where(squares_underflow & (self.oracle == 0), 0.0, np.inf)

    def _lose(self, losses: Array) -> Array:
        """Record further losses, and return how much they add to the allowance."""
        before = np.minimum(self.losses, self.most_losses)
        self.losses = self.losses + losses
        return np.minimum(self.losses, self.most_losses) - before

    def _largest_integer(self) -> float:
        """Integers cannot be nudged, but they are rounded when they become floats."""
        inputs = self.evidence.call.inputs
        data = [item.array for item in inputs if isinstance(item.param, Tensor) and not item.param.values]
        return max((largest_finite(array.astype(float)) for array in data), default=0.0)

    def _non_finite_excused(self) -> Array:
        """NaN and inf must be where the truth has them, or where the answer itself overflows."""
        got, oracle, truth = self.got, self.oracle, self.truth
        non_finite = ~np.isfinite(got)
        if not non_finite.any():
            return non_finite
        overflows = np.isfinite(truth) & (np.abs(truth) + self.allowed > self.largest)
        excused = same(got, truth)
        if not self.evidence.follows_declaration:
            excused |= np.isfinite(truth) & ~np.isfinite(oracle)
        if got.dtype.kind == "c":
            excused |= overflows | (~np.isfinite(truth) & ~self._has_defined_parts())
            excused |= _same_parts(got, truth, self.roundoff)
        elif not self.rounding.elementwise and self.evidence.finite_inputs:
            excused |= overflows | ~np.isfinite(truth)  # infinities of both signs may meet in a sum
        else:
            excused |= overflows & (np.sign(got) == np.sign(truth))
        return non_finite & excused

    def _has_defined_parts(self) -> Array:
        """Libraries differ over which part of a complex infinity is NaN, except in C's functions of one infinity."""
        evidence, call = self.evidence, self.evidence.call
        of_one_number = self.rounding.elementwise and len(call.inputs) == 1 and len(call.bound) == 1
        if not of_one_number or self.subject.part is not Part.OUTPUT or call.arrays[0].shape != self.whole_truth.shape:
            return np.zeros(self.at.shape, bool)
        try:
            by_numpy = NUMPY.evaluate(call).outcome.outputs[self.subject.key].take(self.at)
        except Refusal:
            return np.zeros(self.at.shape, bool)
        of_an_infinity = np.isinf(evidence.wide[0].take(self.at))
        return of_an_infinity & ~np.isnan(self.truth) & _same_parts(widen(by_numpy), self.truth, self.roundoff)

    def _add_measured_terms(self) -> None:
        jumps = self._add_conditioning()
        if self._unexplained() and self.subject.part is Part.GRADIENT and jumps.any():
            self._add_cotangent_rounding()
        if self._unexplained():
            self._add_oracle_error()
        at_zero = not self.rounding.elementwise and (self.truth[self.wrong] == 0).all()
        if self._unexplained() and (self.repetitive or at_zero):
            self._add_curvature(smooth=jumps == 0)
        if self._unexplained() and self.subject.part is not Part.GRADIENT:
            self.doubtful = self.wrong & (jumps > TRIALS // 2) & np.isfinite(self.error)
            self.wrong &= ~self.doubtful

    def _add_conditioning(self) -> Array:
        """What rounding the inputs does to the truth. Returns how often each element jumped."""
        scale = np.abs(self.truth) if self.rounding.elementwise else largest_finite(self.whole_truth)
        nudge = self.evidence.answer.nudge
        jump_size = max(JUMP, 2.0**14 * nudge) * np.maximum(scale, 1.0)
        base = self.allowed
        root_of_squares, noise = np.zeros(self.at.shape), np.zeros(self.at.shape)
        jumps = np.zeros(self.at.shape, int)
        # With a large mean, its rounding shifts every x - mean alike. No nudge does that, and the noise is far larger.
        most_noise = 2.0**-46 if self.evidence.typical else 2.0**-26
        for trials, (up, down) in enumerate(self.evidence.nudged(self.subject, self.whole_truth, nudge), 1):
            response = self._response(up, down)
            jumped = response > jump_size
            jumps += jumped
            root_of_squares = np.hypot(root_of_squares, np.where(jumped, 0.0, response))
            if self.evidence.all_float64:  # what is not linear in so small a nudge is the oracle's rounding
                curve = finite_or_zero(
                    np.abs(up.take(self.at) + down.take(self.at) - 2 * self.whole_truth.take(self.at))
                )
                is_noise = curve <= most_noise * np.maximum(np.abs(self.truth), 1.0)
                noise = np.maximum(noise, np.where(is_noise, curve, 0.0))
            spread = root_of_squares / math.sqrt(TRIALS) / nudge
            if self._explained_by(base + self.growth.of_response * spread):
                return jumps
            whole_spread = root_of_squares / math.sqrt(trials) / nudge
            foreseen = base + self.growth.of_response * whole_spread
            if not jumps[self.wrong].any() and self._is_out_of_reach(foreseen + 4 * noise, trials):
                self.allowed = foreseen
                break
        self._explained_by(self.allowed + self._lose(4 * noise))
        return jumps

    def _add_cotangent_rounding(self) -> None:
        """A gradient is linear in the cotangent, so a large response to that only looks like a jump."""
        gradients = self.evidence.by_other_cotangents(self.subject, self.whole_truth)
        terms = np.max([np.zeros(self.at.shape), *(self._here(np.abs(item)) for item in gradients)], axis=0)
        self._explained_by(self.allowed + self.growth.of_response * terms)

    def _add_oracle_error(self) -> None:
        """What the usual algorithm loses at this precision."""
        largest = np.zeros(self.at.shape)
        for trials, error in enumerate(self.evidence.oracle_errors(self.subject, self.whole_truth), 1):
            more = np.maximum(self._here(error) - largest, 0.0)
            largest += more
            if self._explained_by(self.allowed + self._lose(2 * more)) or self._is_out_of_reach(self.allowed, trials):
                break

    def _add_curvature(self, smooth: Array) -> None:
        """At a stationary point, such as the variance of constant data, only a nudge of real size shows anything."""
        base, largest = self.allowed, np.zeros(self.at.shape)
        nudged = self.evidence.nudged(self.subject, self.whole_truth, min(self.growth.of_response, 0.01))
        for trials, (up, down) in enumerate(nudged, 1):
            largest = np.maximum(largest, np.where(smooth, self._response(up, down), 0.0))
            if self._explained_by(base + largest) or self._is_out_of_reach(self.allowed, trials):
                break

    def _is_out_of_reach(self, allowed: Array, trials: int) -> bool:
        """Whether every error is so far beyond what these trials allow that more trials would only cost time.

        A random trial falls short of its usual size by a factor F about once in F times, and k trials once in F**k.
        """
        if trials < _FEWEST_TRIALS or self.evidence.effort is Effort.RECORD:
            return False
        within_reach = self.error <= 2.0 ** (_CHANCE_BITS / trials) * allowed
        if self.evidence.effort is Effort.SYMPTOM and (self.wrong & ~within_reach).any():
            self.wrong &= ~within_reach  # the others are not accused
        return not (self.wrong & within_reach).any()

    def _doubt_large_errors(self) -> None:
        """An error as large as the values themselves is never called right, whatever explains it."""
        share = max(MEANINGFUL, 4 * ULPS * self.roundoff)
        large = ~self.excused & ~self.wrong & (self.error > share * np.abs(self.truth) + self.smallest)
        if large.any():
            evidence = self.evidence
            inputs = max((largest_finite(evidence.wide[position]) for position in evidence.movable), default=1.0)
            scale = np.maximum(self._largest(np.abs(self.whole_truth)), min(inputs, 1.0))
            self.doubtful |= large & (self.error > share * scale)

    def _response(self, up: Array, down: Array) -> Array:
        """The lesser side, so that a jump on one side of the input is not taken for a slope."""
        return self._here(np.minimum(np.abs(up - self.whole_truth), np.abs(down - self.whole_truth)))

    def _here(self, sizes: Array) -> Array:
        """Sizes over the whole array, at the elements in question. Normwise, the largest stands for each."""
        if self.rounding.normwise:
            return self._largest(sizes)
        return finite_or_zero(sizes.take(self.at))

    def _largest(self, sizes: Array) -> Array:
        """In a batch, that of the element's own matrix. One ill-conditioned matrix must not excuse the others."""
        if not self.batch or not sizes.size or sizes.shape[: len(self.batch)] != self.batch:
            return np.full(self.at.shape, largest_finite(sizes))
        matrices = finite_or_zero(sizes).reshape(math.prod(self.batch), -1)
        return matrices.max(1)[self.at // matrices.shape[1]]

    def _explained_by(self, allowed: Array) -> bool:
        self.allowed = allowed
        self.wrong &= ~(self.error <= allowed)
        return not self._unexplained()

    def _unexplained(self) -> bool:
        """No allowance explains an error that is not finite."""
        return bool((self.wrong & np.isfinite(self.error)).any())


def _batch_of(evidence: Evidence) -> tuple[int, ...]:
    """The leading axes of the operands, unless one is broadcast: its gradient then sums over the matrices."""
    batches = {evidence.call.arrays[position].shape[:-2] for position in evidence.movable}
    return batches.pop() if len(batches) == 1 else ()


def _same_parts(one: Array, other: Array, roundoff: float) -> Array:
    """Of complex numbers that are not finite."""
    close = partial(np.isclose, rtol=ULPS * roundoff, atol=0, equal_nan=True)
    return close(one.real, other.real) & close(one.imag, other.imag)


def _growth(terms: int, repetitive: bool, roundoff: float) -> _Growth:
    if roundoff <= FLOAT32_ROUNDOFF:
        return _growth_in(terms, repetitive, roundoff)
    own = _growth_in(min(terms, HALF_TERMS), repetitive, roundoff)
    wider = _growth_in(terms, repetitive, FLOAT32_ROUNDOFF)
    return _Growth(max(own.of_response, wider.of_response), max(own.of_sum, wider.of_sum))


def _growth_in(terms: int, repetitive: bool, roundoff: float) -> _Growth:
    """Random errors grow with the root of their number. On repetitive data they all lean one way."""
    linear = terms / 2 if repetitive else 0.0
    root = math.sqrt(terms)
    return _Growth(roundoff * max(ULPS * root, linear), roundoff * max(2 * (root - 1), linear))
