"""How bad a failure is: by what went wrong, by how much, and by how ordinary the input was."""

import math

import numpy as np

from conformance.checks.check import Fault
from conformance.checks.judgement import Judgement
from conformance.checks.wrong import Wrong
from conformance.generate.call import Call
from conformance.generate.ordinary import is_ordinary
from conformance.model.arrays import Array, finite_or_zero, inexact, widen
from conformance.model.records import SEVERITIES

CRITICAL, MAJOR, MINOR = SEVERITIES
_BY_VERDICT = {"crash": CRITICAL, "timeout": CRITICAL, "target_error": MAJOR, "missing_error": MINOR}

_LATE_DIGITS = 2.0**-11  # a relative error below this leaves three digits right
_LATE_DIGITS_OF_INTEGERS = 2.0**-20  # as after a detour through float32
_NEGLIGIBLE = 2.0**-10
_NEAR_THE_ALLOWANCE = 4  # a narrow float has no more than three digits, so its allowance is the measure


def rank(judgement: Judgement, call: Call) -> None:
    """Set the severity of a failure, and of each of its findings."""
    found = [_BY_VERDICT.get(judgement.verdict)]
    for fault in judgement.faults:
        fault.finding.severity = fault.finding.severity or severity_of(fault, call)
        found.append(fault.finding.severity)
    judgement.severity = next((severity for severity in SEVERITIES if severity in found), "")


def severity_of(fault: Fault, call: Call) -> str:
    finding = fault.finding
    is_missing_gradient = finding.kind == "structure" and finding.phase in ("backward", "second-order")
    if finding.kind in ("structure", "dtype", "shape", "error") and not is_missing_gradient:
        return MAJOR
    if fault.wrong is not None and _only_late_digits(fault.wrong, fault.expected, call):
        return MINOR
    return CRITICAL if is_ordinary(call) else MAJOR


def _only_late_digits(wrong: Wrong, whole: Array, call: Call) -> bool:
    if wrong.actual.dtype.kind == "b":
        return False
    right = wrong.right.astype(complex)
    error = np.abs(wrong.actual.astype(complex) - right)
    scale = finite_or_zero(np.abs(right))
    if not inexact(wrong.actual):
        return bool((error <= _LATE_DIGITS_OF_INTEGERS * scale).all() and scale.all())
    rounding = call.declaration.rounding
    if not rounding.elementwise and not rounding.exact:  # an element of a sum may be small by chance
        scale = np.maximum(scale, _typical_size(whole, call))
    bound = np.maximum(_LATE_DIGITS * scale, _NEAR_THE_ALLOWANCE * wrong.allowed)
    if wrong.within_cancellation is not None:
        bound = np.where(wrong.within_cancellation, math.inf, bound)
    return bool((error <= bound).all())


def _typical_size(array: Array, call: Call) -> float:
    """The median element. Where most are about 0, the largest one or the inputs still say what counts as small."""
    sizes = _sizes(array)
    inputs = max((float(_sizes(item).max(initial=0)) for item in call.arrays if inexact(item)), default=0.0)
    largest = max(float(sizes.max(initial=0)), min(inputs, 1.0))
    return max(float(np.median(sizes)), _NEGLIGIBLE * largest)


def _sizes(array: Array) -> Array:
    sample = array.flat[:: max(array.size >> 16, 1)]
    return finite_or_zero(np.abs(widen(sample)))
