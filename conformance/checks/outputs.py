"""The outputs of a call, and the arguments that it is meant to update."""

import numpy as np

from conformance.checks.arrays import compare_form, compare_values, count_open_output
from conformance.checks.check import Check, Doubt, Fault, Report, Sides
from conformance.checks.evidence import invariants
from conformance.generate.hooks import ask_about
from conformance.model.outcome import Part, Subject
from conformance.model.reason import Reason
from conformance.model.records import Finding
from conformance.spec.options import UNDECIDED

_UNUSABLE_OUTPUTS = (IndexError, ValueError, TypeError, OverflowError)  # as when an index is out of range


def check_outputs(sides: Sides, report: Report) -> None:
    call, actual, expected = sides.call, sides.actual, sides.expected
    if actual.structure != expected.structure:
        text = f"returned {_in_words(actual.structure)}, expected {_in_words(expected.structure)}"
        report.faults.append(Fault(Finding("structure", "forward", text)))
        _compare_leading_outputs(sides, report)
        return
    choices = call.declaration.choices
    open_outputs = []
    for index, (got, want) in enumerate(zip(actual.outputs, expected.outputs)):
        subject = sides.output(index)
        typed = index not in actual.python and index not in expected.python
        unique = not call.random and index not in choices.loose
        if not compare_form(sides, report, subject, got, want, typed):
            continue
        if unique:
            compare_values(sides, report, subject, got, want)
        else:
            open_outputs.append(subject)
    is_judged = False
    # The hooks assume outputs of the right shapes.
    if call.bound and not any(fault.finding.kind == "shape" for fault in report.faults):
        if choices.properties:
            is_judged |= _check_properties(sides, report)
        if choices.invariants:
            is_judged |= _check_invariants(sides, report)
    for subject in open_outputs:
        count_open_output(sides, report, subject, is_judged)
    for position, want in expected.changed.items():
        subject, got = sides.input(position), actual.changed[position]
        if compare_form(sides, report, subject, got, want):
            compare_values(sides, report, subject, got, want)


def _compare_leading_outputs(sides: Sides, report: Report) -> None:
    """A known fault of returning too much must not hide wrong values in the documented outputs."""
    call, actual, expected = sides.call, sides.actual.outputs, sides.expected.outputs
    if len(actual) <= len(expected) or call.random:
        return
    for index, (got, want) in enumerate(zip(actual, expected)):
        if index not in call.declaration.choices.loose and (got.shape, got.dtype) == (want.shape, want.dtype):
            compare_values(sides, report, sides.output(index), got, want)


def _in_words(structure: str) -> str:
    return structure.replace("T", "tensor")[:200]


def _invariant(name: str) -> Subject:
    return Subject(Part.INVARIANT, name, name)


def _check_properties(sides: Sides, report: Report) -> bool:
    """Returns whether there was any for this call."""
    properties = sides.call.declaration.choices.properties
    assert properties is not None
    try:
        statements = ask_about(sides.call, properties, sides.actual.outputs)
    except _UNUSABLE_OUTPUTS as error:
        ask_about(sides.call, properties, sides.expected.outputs)  # if this raises too, the hook is at fault
        report.add("value", _invariant("outputs"), f"are not a valid answer ({error})")
        return True
    for statement, holds in statements.items():
        if holds is UNDECIDED:
            report.doubts.append(Doubt(Reason.NOTHING_JUDGED, f"the outputs cannot show whether {statement}"))
        elif not np.all(holds):
            report.add("value", _invariant(statement), "does not hold")
    return bool(statements)


def _check_invariants(sides: Sides, report: Report) -> bool:
    """Returns whether there was any for this call."""
    wanted = invariants(sides.expected, sides.call)
    try:
        found = invariants(sides.actual, sides.call)
    except _UNUSABLE_OUTPUTS as error:
        report.add("value", _invariant("outputs"), f"are not a valid answer ({error})")
        return True
    for name, want in wanted.items():
        if compare_form(sides, report, _invariant(name), found[name], want, typed=False):
            compare_values(sides, report, _invariant(name), found[name], want)
    return bool(wanted)


OUTPUTS = Check(check_outputs, applies=lambda sides: not sides.call.observes, needs_oracle=True)
