"""Recognising common faults: each test works out what the fault would give, and compares the target's answer."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from conformance.cases.identity import make_case
from conformance.checks.check import Fault
from conformance.checks.evidence import Evidence, value_of
from conformance.execute.circumstances import FILLING_LENGTHS, filled, in_float32
from conformance.execute.probing import Prober, passes
from conformance.execute.trial import Trial
from conformance.execute.worker.heap import POISON
from conformance.generate.call import Call
from conformance.generate.ordinary import has_typical_values
from conformance.generate.variants import linked_axes, separated, with_length
from conformance.model.arrays import Array, inexact, largest_finite, limits, widen
from conformance.model.cause import Signature
from conformance.model.outcome import Part
from conformance.model.values import map_leaves
from conformance.oracles.oracle import Query, Refusal

FRESH_MEMORY = bytes([POISON ^ 0xFF] * 4)
_FREED_MEMORY = bytes([POISON] * 4)
_FLOAT32_TO_FLOAT64 = 2.0**29  # the ratio of their roundoffs
_CLEAR_OF_FLOAT64 = 2.0**12  # times the allowance; a poor float64 algorithm stays below it
_FEW_DIGITS = 1e-3
_MANY_TERMS = 32


def signature_of(trial: Trial, prober: Prober) -> Signature | None:
    """Of the first finding."""
    if trial.judgement.verdict == "missing_error" and _checks_unless_empty(trial, prober):
        return Signature.EMPTY_SKIPS_CHECKS
    if not trial.judgement.faults:
        return None
    fault = trial.judgement.faults[0]
    if _lacks_gradient(fault):
        return Signature.MISSING_GRADIENT
    if _infers_input_dtype(trial, fault):
        return Signature.INFERS_INPUT_DTYPE
    if _overwrites_an_operand(trial, fault):
        return Signature.OVERLAP_UNNOTICED
    if _is_lost_in_place(trial, fault, prober):
        return Signature.IN_PLACE_ONLY
    if fault.wrong is None or fault.actual is None:
        return None
    if _holds_fresh_memory(fault):
        return Signature.UNWRITTEN_MEMORY
    if not inexact(fault.actual) or trial.opinion.answer is None:
        return None
    if _is_double(trial, fault) and _rounds_an_argument(trial, fault):
        return Signature.FLOAT32_ARGUMENT
    if _is_double(trial, fault) and _has_float32_digits(trial, fault):
        return Signature.FLOAT32_DIGITS
    if _lacks_conjugate(trial, fault):
        return Signature.MISSING_CONJUGATE
    if _sums_narrowly(trial, fault, prober):
        return Signature.NARROW_ACCUMULATOR
    return None


def _checks_unless_empty(trial: Trial, prober: Prober) -> bool:
    """With elements, the call breaks the same rule, and the target refuses it."""
    if all(tensor.size for tensor in trial.case.tensors()):
        return False
    for length in FILLING_LENGTHS:
        other = prober.run(filled(trial.case, length), trial)
        refusal = other and other.opinion.refusal
        if other and refusal and refusal.rule == trial.judgement.broken_rule:
            return other.judgement.verdict == "rejected"
    return False


def _infers_input_dtype(trial: Trial, fault: Fault) -> bool:
    if (fault.finding.phase, fault.finding.kind) != ("inferred", "dtype") or not trial.call.inputs:
        return False
    assert fault.subject is not None and trial.judgement.actual is not None
    _, index = fault.subject.key
    inferred = (trial.judgement.actual.inferred or [])[0].outputs[index]
    return inferred is not None and inferred.dtype == trial.call.inputs[0].spec.dtype


def _overwrites_an_operand(trial: Trial, fault: Fault) -> bool:
    if fault.finding.kind != "aliasing" or trial.call.program is None:
        return False
    return any(item.overlaps for item in trial.call.program.operations if item.number == fault.finding.step)


def _is_lost_in_place(trial: Trial, fault: Fault, prober: Prober) -> bool:
    """Only a dtype or a second-order graph, which the code that makes all in-place forms decides."""
    case = trial.case
    is_generated = (fault.finding.phase, fault.finding.kind) in (("forward", "dtype"), ("second-order", "structure"))
    if not is_generated or not trial.call.written or not case.program.is_single_call or case.api.endswith("__"):
        return False
    other = make_case(case.api.removesuffix("_"), case.args, case.kwargs, grad=case.grad, order=case.order)
    return other.api != case.api and passes(prober.run(other, trial))


def _lacks_gradient(fault: Fault) -> bool:
    is_gradient = fault.subject is not None and fault.subject.part is Part.GRADIENT
    return is_gradient and fault.finding.kind == "structure" and fault.actual is None


def _holds_fresh_memory(fault: Fault) -> bool:
    """The target's heap is filled with a pattern, which an element that was never written still has."""
    assert fault.wrong is not None and fault.actual is not None
    wrong = fault.actual.take(fault.wrong.at)
    if wrong.nbytes < 2:  # one byte may have that value by chance
        return False
    stored = wrong.tobytes()
    return any(pattern[: max(wrong.itemsize, 2)] in stored for pattern in (FRESH_MEMORY, _FREED_MEMORY))


def _is_double(trial: Trial, fault: Fault) -> bool:
    arrays = [fault.actual]
    # An invariant is computed in float64, whatever the outputs are.
    if fault.subject is not None and fault.subject.part is Part.INVARIANT and trial.judgement.actual is not None:
        arrays = list(filter(inexact, trial.judgement.actual.outputs))
    return all(array.dtype in (np.float64, np.complex128) for array in arrays)


def _rounds_an_argument(trial: Trial, fault: Fault) -> bool:
    return any(_explains(fault, _oracle_value(trial, fault, call)) for call in _with_rounded_arguments(trial.call))


def _with_rounded_arguments(call: Call) -> Iterator[Call]:
    """All of its Python floats, defaults included, and then those of one argument at a time."""

    def round_leaf(leaf: Any) -> Any:
        return float(np.float32(leaf)) if type(leaf) is float and np.isfinite(leaf) else leaf

    if call.program is not None and call.observes:  # each step has arguments of its own
        steps = [
            dataclasses.replace(item, bound=map_leaves(item.bound, round_leaf)) for item in call.program.operations
        ]
        yield dataclasses.replace(call, program=dataclasses.replace(call.program, operations=steps))
        return
    changes = {name: map_leaves(value, round_leaf) for name, value in call.bound.items()}
    changes = {name: value for name, value in changes.items() if value != call.bound[name]}
    if changes:
        yield dataclasses.replace(call, bound=call.bound | changes)
    if len(changes) > 1:
        for name, value in changes.items():
            yield dataclasses.replace(call, bound=call.bound | {name: value})


def _has_float32_digits(trial: Trial, fault: Fault) -> bool:
    """Right by the allowance that float32 would get, and far outside that of float64."""
    assert fault.wrong is not None
    wrong = fault.wrong
    # Where terms cancel to nothing, the allowance is tiny and no digit at all need be right.
    scale = largest_finite(widen(fault.expected))
    if trial.call.declaration.rounding.elementwise and not has_typical_values(trial.call):
        scale = np.abs(wrong.right)  # a tail that is flushed to 0 is small beside the other elements
    has_digits = (np.abs(wrong.actual - wrong.right) <= _FEW_DIGITS * scale).all()
    return bool(has_digits and _CLEAR_OF_FLOAT64 < wrong.excess.max() <= _FLOAT32_TO_FLOAT64)


def _lacks_conjugate(trial: Trial, fault: Fault) -> bool:
    assert fault.actual is not None and fault.subject is not None and trial.opinion.answer is not None
    call = trial.call
    if fault.actual.dtype.kind != "c":
        return False
    if _explains(fault, fault.expected, np.conj):
        return True
    if fault.subject.part is Part.GRADIENT:
        # The cotangent times the derivative is the conjugate of the right gradient for the conjugate cotangent.
        cotangents = [None if item is None else np.asarray(np.conj(item)) for item in trial.opinion.answer.cotangents]
        return _explains(fault, _oracle_value(trial, fault, call, Query(cotangents=cotangents)), np.conj)
    for position, array in enumerate(call.arrays[:4]):
        if array.dtype.kind == "c":
            arrays = [*call.arrays[:position], np.asarray(np.conj(array)), *call.arrays[position + 1 :]]
            if _explains(fault, _oracle_value(trial, fault, call, Query(arrays))):
                return True
    return False


def _sums_narrowly(trial: Trial, fault: Fault, prober: Prober) -> bool:
    """Off by no more than so many narrow additions can be, and right with wider floats and with fewer terms."""
    assert fault.actual is not None and fault.subject is not None and fault.wrong is not None
    assert trial.opinion.answer is not None
    if fault.actual.itemsize > 2:
        return False
    terms = Evidence(trial.call, trial.opinion.answer).terms(fault.subject)
    if terms < _MANY_TERMS:
        return False
    errors = np.abs(fault.wrong.actual - fault.wrong.right)
    scale = max(largest_finite(widen(fault.expected)), np.sqrt(terms))
    if largest_finite(errors) > terms * limits(fault.actual.dtype)[0] * scale:
        return False
    if not passes(in_float32(trial, prober)):
        return False
    case = separated(trial.case)
    length, axes = next(linked_axes(case), (0, frozenset()))
    if length < _MANY_TERMS:  # the terms come from broadcasting, or from several short axes
        return True
    return passes(prober.run(with_length(case, axes, 2), trial))


def _oracle_value(trial: Trial, fault: Fault, call: Call, query: Query | None = None) -> Array | None:
    assert trial.opinion.answer is not None and fault.subject is not None
    try:
        outcome = trial.opinion.answer.oracle.evaluate(call, query or Query()).outcome
    except Refusal:
        return None
    return value_of(fault.subject, outcome, call)


def _explains(fault: Fault, values: Array | None, change: Callable[[Array], Array] = np.asarray) -> bool:
    """Whether the wrong elements would be right, if these were the right values."""
    assert fault.wrong is not None and fault.actual is not None
    if values is None or values.shape != fault.actual.shape:
        return False
    wrong = fault.wrong
    predicted = change(widen(values.take(wrong.at)))
    # The allowance was made for other values, so it is only of the right order.
    allowed = 4 * wrong.allowed + 16 * limits(fault.actual.dtype)[0] * np.abs(predicted)
    distance = np.abs(wrong.actual - predicted)
    is_nearer = 4 * distance.max() < np.abs(wrong.actual - wrong.right).max()
    return bool((distance <= allowed).all() and is_nearer)
