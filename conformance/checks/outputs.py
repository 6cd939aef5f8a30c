"""The outputs of a call, and the arguments that it is meant to update."""

import numpy as np

from conformance.checks.arrays import compare_form, compare_values
from conformance.checks.check import Check, Fault, Report, Sides
from conformance.checks.evidence import invariants
from conformance.generate.hooks import ask_about
from conformance.model.outcome import Part, Subject
from conformance.model.records import Finding


def check_outputs(sides: Sides, report: Report) -> None:
    call, actual, expected = sides.call, sides.actual, sides.expected
    if actual.structure != expected.structure:
        text = f"returned {_in_words(actual.structure)}, expected {_in_words(expected.structure)}"
        report.faults.append(Fault(Finding("structure", "forward", text)))
        return
    choices = call.declaration.choices
    for index, (got, want) in enumerate(zip(actual.outputs, expected.outputs)):
        subject = sides.output(index)
        typed = index not in actual.python and index not in expected.python
        unique = not call.random and index not in choices.loose
        if compare_form(sides, report, subject, got, want, typed) and unique:
            compare_values(sides, report, subject, got, want)
    # The hooks assume outputs of the right form.
    if choices.properties and call.bound and not report.faults:
        _check_properties(sides, report)
    if choices.invariants and call.bound and not report.faults:
        _check_invariants(sides, report)
    for position, want in expected.changed.items():
        subject, got = sides.input(position), actual.changed[position]
        if compare_form(sides, report, subject, got, want):
            compare_values(sides, report, subject, got, want)


def _in_words(structure: str) -> str:
    return structure.replace("T", "tensor")[:200]


def _invariant(name: str) -> Subject:
    return Subject(Part.INVARIANT, name, name)


def _check_properties(sides: Sides, report: Report) -> None:
    properties = sides.call.declaration.choices.properties
    assert properties is not None
    for statement, holds in ask_about(sides.call, properties, sides.actual.outputs).items():
        if not np.all(holds):
            report.add("value", _invariant(statement), "does not hold")


def _check_invariants(sides: Sides, report: Report) -> None:
    wanted = invariants(sides.expected, sides.call)
    try:
        found = invariants(sides.actual, sides.call)
    except (IndexError, np.linalg.LinAlgError) as error:
        report.add("value", _invariant("outputs"), f"are not a valid answer ({error})")
        return
    for name, want in wanted.items():
        if compare_form(sides, report, _invariant(name), found[name], want, typed=False):
            compare_values(sides, report, _invariant(name), found[name], want)


OUTPUTS = Check(check_outputs, applies=lambda sides: True, needs_oracle=True)
