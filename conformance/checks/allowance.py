"""How far a float may lie from the truth. docs/allowance.md gives the reasons for each term."""

import math
from dataclasses import dataclass

import numpy as np

from conformance.checks.evidence import NUDGE, TRIALS, Evidence, Subject
from conformance.model.arrays import Array, limits, widen
from conformance.spec.params import Tensor

ULPS = 8
FROM_OUTPUT = 4  # a gradient made from the output inherits its 8 roundoffs, doubled by a square
FLOAT32_ROUNDOFF = 2.0**-24
HALF_TERMS = 64  # a narrow float may accumulate this many terms itself; more need a wider accumulator
JUMP = 2.0**-14  # a change this large, under a nudge, is a discontinuity and not a slope
MEANINGFUL = 0.05  # an allowance that excuses an error of this share of the values' scale proves nothing


@dataclass
class Assessment:
    """One entry for each element that failed the quick check."""

    actual: Array
    expected: Array
    truth: Array
    allowed: Array
    wrong: Array
    doubtful: Array  # neither right nor wrong: too ill-conditioned to tell


def same(one: Array, other: Array) -> Array:
    return (one == other) | ((one != one) & (other != other))


def assess(
    subject: Subject, actual: Array, expected: Array, at: Array, dtype: np.dtype, evidence: Evidence
) -> Assessment:
    """Judge the elements at the flat indices `at`. Terms are added only until every element is explained."""
    call = evidence.call
    roundoff, smallest, largest = limits(dtype)
    converts = call.declaration is None or call.declaration.promotes or call.names_a_dtype
    if subject.kind == "gradient" or not converts:
        roundoff = max(roundoff, evidence.coarsest_roundoff)
        smallest = max(smallest, evidence.coarsest_limits[1])
    whole = evidence.truth(subject, expected)
    got, oracle, truth = widen(actual.take(at)), widen(expected.take(at)), whole.take(at)
    truth = np.where(np.isfinite(truth) | ~np.isfinite(oracle), truth, oracle)
    error = np.abs(got - truth)

    terms = evidence.terms(subject)
    repetitive = terms > 16 and evidence.repetitive
    growth, accumulation = _growth(terms, repetitive, roundoff)
    sizes = _pooled(np.abs(whole), call.comparison.normwise).take(at)
    allowed = (ULPS * roundoff + accumulation) * _finite(sizes) + 2 * _finite(np.abs(oracle - truth)) + smallest
    if call.comparison.normwise:
        allowed += growth * _finite(sizes)
    if not evidence.movable and terms > 1:  # integers cannot be nudged, but are rounded when they become floats
        data = [tensor.array for tensor in call.inputs if isinstance(tensor.param, Tensor) and not tensor.param.values]
        allowed += growth * max((_largest(array.astype(float)) for array in data), default=0.0)
    allowed += 4 * roundoff * _formula_scale(subject, whole, at, evidence)
    excused = _non_finite_excused(subject, got, oracle, truth, allowed, largest, evidence)
    result = Assessment(got, oracle, truth, allowed, ~(excused | (error <= allowed)), np.zeros(at.shape, bool))
    if (result.wrong & np.isfinite(error)).any():
        _widen_allowance(result, subject, whole, at, error, growth, repetitive, evidence)

    # An error as large as the values themselves is never called right, whatever explains it.
    large = ~excused & ~result.wrong & (error > max(MEANINGFUL, 4 * ULPS * roundoff) * np.abs(truth) + smallest)
    if large.any():
        inputs = max((_largest(evidence.wide[index]) for index in evidence.movable), default=1.0)
        result.doubtful |= large & (
            error > max(MEANINGFUL, 4 * ULPS * roundoff) * max(_largest(whole), min(inputs, 1.0))
        )
    return result


def _growth(terms: int, repetitive: bool, roundoff: float) -> tuple[float, float]:
    """What multiplies the response to a unit relative nudge, and the relative error of a long sum of like signs."""

    def at(count: int, unit: float) -> tuple[float, float]:
        linear = count / 2 if repetitive else 0.0
        return unit * max(ULPS * math.sqrt(count), linear), unit * max(2 * (math.sqrt(count) - 1), linear)

    if roundoff <= FLOAT32_ROUNDOFF:
        return at(terms, roundoff)
    own, wider = at(min(terms, HALF_TERMS), roundoff), at(terms, FLOAT32_ROUNDOFF)
    return max(own[0], wider[0]), max(own[1], wider[1])


def _widen_allowance(
    result: Assessment,
    subject: Subject,
    whole: Array,
    at: Array,
    error: Array,
    growth: float,
    repetitive: bool,
    evidence: Evidence,
) -> None:
    comparison = evidence.call.comparison
    base, scale = result.allowed, _largest(whole)
    jump_size = JUMP * np.maximum(np.abs(result.truth), 1.0) if comparison.elementwise else JUMP * max(scale, 1.0)

    def settled(allowed: Array) -> bool:
        result.allowed = allowed
        result.wrong &= ~(error <= allowed)
        return not (result.wrong & np.isfinite(error)).any()

    def response(up: Array, down: Array) -> Array:
        # The lesser side, so that a jump on one side of the input is not taken for a slope.
        lesser = np.minimum(np.abs(up - whole), np.abs(down - whole))
        return _finite(_pooled(lesser, comparison.normwise).take(at))

    squares, noise, jumps = np.zeros(at.shape), np.zeros(at.shape), np.zeros(at.shape, int)
    for up, down in evidence.nudged(subject, whole):
        change = response(up, down)
        jumped = change > jump_size
        jumps += jumped
        squares = np.hypot(squares, np.where(jumped, 0.0, change))
        if evidence.coarsest_roundoff == 2.0**-53:  # what is not linear in so small a nudge is the oracle's rounding
            curve = _finite(np.abs(up.take(at) + down.take(at) - 2 * result.truth))
            noise = np.maximum(noise, np.where(curve <= 2.0**-46 * np.maximum(np.abs(result.truth), 1.0), curve, 0.0))
        if settled(base + growth / NUDGE / math.sqrt(TRIALS) * squares + 2 * noise):
            return
    base, smooth = result.allowed, jumps == 0
    for oracle_error in evidence.oracle_errors(subject, whole):
        noise = np.maximum(noise, _finite(_pooled(oracle_error, comparison.normwise).take(at)))
        if settled(base + 2 * noise):
            return
    if repetitive or (not comparison.elementwise and (result.truth[result.wrong] == 0).all()):
        # At a stationary point, such as the variance of constant data, only a nudge of the real size shows anything.
        base, largest = result.allowed, np.zeros(at.shape)
        for up, down in evidence.nudged(subject, whole, min(growth, 0.01)):
            largest = np.maximum(largest, np.where(smooth, response(up, down), 0.0))
            if settled(base + largest):
                return
    result.doubtful = result.wrong & (jumps > TRIALS // 2) & np.isfinite(error) & (subject.kind != "gradient")
    result.wrong &= ~result.doubtful


def _formula_scale(subject: Subject, whole: Array, at: Array, evidence: Evidence) -> Array:
    """The size of terms that cancel inside a formula, where no nudge of the inputs can see them."""
    call = evidence.call
    declared = call.ask(call.comparison.formula_scale)
    if isinstance(declared, list):  # one for each output; gradients go by the first
        declared = declared[subject.key if subject.kind == "output" else 0]
    scale = None if declared is None else _finite(np.abs(np.asarray(declared, complex)))
    if subject.kind == "gradient":
        weight = max((_largest(item) for item in evidence.cotangents if item is not None), default=0.0)
        output = evidence.expected.outputs[0]
        if call.comparison.gradient_scale:
            scale = weight * _finite(np.abs(np.asarray(call.ask(call.comparison.gradient_scale), complex)))
        elif scale is not None:
            scale = FROM_OUTPUT * weight * np.minimum(scale, 1.0)
        elif call.comparison.elementwise and output.shape == whole.shape:
            # Backward kernels work from the rounded output, as in 1 - tanh(x)**2.
            return FROM_OUTPUT * weight * np.minimum(_finite(np.abs(widen(output.take(at)))), 1.0)
    if scale is None:
        return 0.0
    try:
        return np.broadcast_to(scale, whole.shape).take(at)
    except ValueError:
        return scale.max(initial=0.0)


def _non_finite_excused(
    subject: Subject, got: Array, oracle: Array, truth: Array, allowed: Array, largest: float, evidence: Evidence
) -> Array:
    """NaN and inf must be where the oracle or the truth has them, unless an overflow put them there."""
    odd = ~np.isfinite(got)
    if not odd.any():
        return odd
    overflows = np.isfinite(truth) & (np.abs(truth) + allowed > largest)
    excused = same(got, truth) | (np.isfinite(truth) & ~np.isfinite(oracle))
    if got.dtype.kind == "c" or (
        not evidence.call.comparison.elementwise and evidence.finite_inputs
    ):  # libraries differ over which parts of a complex infinity are NaN
        excused |= overflows | ~np.isfinite(oracle)
    else:
        excused |= overflows & (np.sign(got) == np.sign(truth))
    return odd & excused


def _pooled(sizes: Array, normwise: bool) -> Array:
    if not normwise or not sizes.size:
        return sizes
    return np.full(sizes.shape, _largest(sizes))


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0.0)


def _largest(values: Array) -> float:
    return float(_finite(np.abs(values)).max(initial=0.0))
