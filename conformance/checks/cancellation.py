"""The size of the terms that cancel or underflow inside a formula, where no nudge of the inputs can see them."""

import numpy as np

from conformance.checks.evidence import Evidence
from conformance.generate.hooks import ask
from conformance.generate.programs import function_of
from conformance.model.arrays import Array, finite_or_zero, largest_finite, widen
from conformance.model.outcome import Part, Subject

FROM_OUTPUT = 4  # a gradient made from the output inherits its 8 roundoffs, doubled by a square


def cancelling_terms(subject: Subject, whole: Array, at: Array, evidence: Evidence) -> Array:
    """For the elements of `whole` at the flat indices `at`."""
    if subject.part is Part.GRADIENT:
        sizes = _in_gradient(subject, whole, evidence)
    else:
        sizes = _in_formula(subject.key if subject.part is Part.OUTPUT else 0, evidence)
    if sizes is None:
        return _in_steps(subject, whole, evidence)
    return _at(sizes, whole, at)


def _in_steps(subject: Subject, whole: Array, evidence: Evidence) -> float:
    """A step's own hook cannot be asked, since its arguments may be other steps' results. Its terms count as 1."""
    call = evidence.call
    if call.program is None or not call.observes:
        return 0.0
    roundings = [function.rounding for function in map(function_of, call.program.operations) if function]
    if subject.part is not Part.GRADIENT:
        return float(any(rounding.formula_scale for rounding in roundings))
    cancels = any(item.gradient_scale or (item.elementwise and not item.exact) for item in roundings)
    if not cancels:
        return 0.0
    # A later step may be a mean, which shares its cotangent out. After a sum, the gradient itself is as large.
    outputs = sum(output.size for output in evidence.answer.outcome.last_outputs())
    cotangent = _largest_cotangent(evidence)
    share = max(cotangent * outputs / whole.size, largest_finite(whole))
    return FROM_OUTPUT * min(cotangent, share)


def flushed_factors(whole: Array, at: Array, evidence: Evidence) -> Array:
    """For a gradient. A flushed term is less than the smallest normal, and is off by that times what multiplies it."""
    declared = ask(evidence.call, evidence.call.declaration.rounding.flushed_factor, 0.0)
    return _largest_cotangent(evidence) * np.maximum(_at(_magnitudes(declared), whole, at), 1.0)


def _largest_cotangent(evidence: Evidence) -> float:
    return max((largest_finite(item) for item in evidence.cotangents if item is not None), default=0.0)


def _at(sizes: Array, whole: Array, at: Array) -> Array:
    try:
        return np.broadcast_to(sizes, whole.shape).take(at)
    except ValueError:  # the sizes are those of another tensor, as for a broadcast input's gradient
        return sizes.max(initial=0.0)


def _in_formula(output: int, evidence: Evidence) -> Array | None:
    declared = ask(evidence.call, evidence.call.declaration.rounding.formula_scale)
    if isinstance(declared, list):
        declared = declared[output]
    return None if declared is None else _magnitudes(declared)


def _in_gradient(subject: Subject, whole: Array, evidence: Evidence) -> Array | None:
    rounding = evidence.call.declaration.rounding
    weight = _largest_cotangent(evidence)
    if rounding.gradient_scale:
        declared = ask(evidence.call, rounding.gradient_scale, 0.0)
        if isinstance(declared, dict):
            declared = declared.get(evidence.call.inputs[subject.key].name, declared.get(..., 0.0))
        return weight * _magnitudes(declared)
    sizes = _in_formula(0, evidence)
    output = evidence.answer.outcome.outputs[0]
    if sizes is None and rounding.elementwise and output.shape == whole.shape:
        sizes = _magnitudes(widen(output))  # backward kernels work from the rounded output, as in 1 - tanh(x)**2
    if sizes is None:
        return None
    return FROM_OUTPUT * weight * np.minimum(sizes, 1.0)


def _magnitudes(values: Array) -> Array:
    return finite_or_zero(np.abs(np.asarray(values, complex)))
