"""What a program shows after each step: its results, the tensors bound before, and the state of its objects."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from conformance.checks.arrays import compare_form, compare_values, count_open_output
from conformance.checks.check import Check, Doubt, Fault, Report, Sides
from conformance.checks.judgement import Judgement
from conformance.checks.severity import MINOR, severity_of
from conformance.generate.call import Call
from conformance.model.outcome import Outcome, Part, Subject
from conformance.model.reason import Reason
from conformance.model.records import Finding
from conformance.wire.steps import Observed, Source


def check_steps(sides: Sides, report: Report) -> None:
    """Later steps inherit a fault, so the search ends at the first. Wrong late digits alone do not end it."""
    expected, found = sides.expected, {item: index for index, item in enumerate(sides.actual.observed)}
    if not expected.observed:
        report.doubts.append(Doubt(Reason.NOTHING_JUDGED, "the steps give nothing to compare"))
    if expected.last_result.random:
        sides.call.random = True
    aligned = replace(sides, actual=_aligned(sides.actual, expected, found))
    in_order = sorted(range(len(expected.observed)), key=lambda index: expected.observed[index].step)
    for step, group in groupby(in_order, key=lambda index: expected.observed[index].step):
        earlier, indices = len(report.faults), list(group)
        results = [index for index in indices if expected.observed[index].source is Source.RESULT]
        _compare_structure(step, sides.actual, expected, report)
        # A wrong result explains whatever it was written to.
        for part in (results, [index for index in indices if index not in results]):
            if not _any_is_grave(report.faults[earlier:], sides.call):
                for index in part:
                    _compare(aligned, report, index, expected.observed[index] in found)
        for fault in report.faults[earlier:]:
            fault.finding.step = step
        if _any_is_grave(report.faults[earlier:], sides.call):
            return
    if expected.last_result.properties is not None:
        _check_properties(aligned, report)


def _any_is_grave(faults: list[Fault], call: Call) -> bool:
    return any(_is_grave(fault, call) for fault in faults)


def _is_grave(fault: Fault, call: Call) -> bool:
    return (fault.finding.severity or severity_of(fault, call)) != MINOR


def _aligned(actual: Outcome, expected: Outcome, found: dict[Observed, int]) -> Outcome:
    """The target's observations in the oracle's order. One that is missing has the oracle's value."""
    outputs = [
        actual.outputs[found[item]] if item in found else want
        for item, want in zip(expected.observed, expected.outputs)
    ]
    python = [index for index, item in enumerate(expected.observed) if found.get(item) in actual.python]
    return replace(actual, outputs=outputs, python=python, observed=expected.observed)


def _compare_structure(step: int, actual: Outcome, expected: Outcome, report: Report) -> None:
    def results(outcome: Outcome) -> list[str]:
        mine = [item for item in outcome.observed if item.step == step and item.source is Source.RESULT]
        return [item.name + item.member for item in mine]

    if results(actual) != results(expected):
        got, want = (", ".join(results(outcome))[:200] or "None" for outcome in (actual, expected))
        report.faults.append(Fault(Finding("structure", "forward", f"step {step} gave {got}, expected {want}")))


def _compare(sides: Sides, report: Report, index: int, is_there: bool) -> None:
    actual, expected = sides.actual, sides.expected
    observed, got, want = expected.observed[index], actual.outputs[index], expected.outputs[index]
    subject = Subject(Part.OUTPUT, index, f"{_label(observed, sides.call)} after step {observed.step}")
    earlier = len(report.faults)
    typed = index not in actual.python and index not in expected.python
    if not is_there:
        report.add("structure", subject, "missing", None, want)
    elif compare_form(sides, report, subject, got, want, typed) and not _is_open(expected, index):
        compare_values(sides, report, subject, got, want)
    for fault in report.faults[earlier:]:
        fault.finding.severity = severity_of(fault, sides.call)  # by what is wrong, which the new kind does not say
        fault.finding.kind = _kind(observed, fault.finding.kind)
        if fault.finding.kind == "value" and fault.finding.severity != MINOR and _overlaps(sides.call, observed.step):
            fault.finding.kind = "aliasing"
        if observed.source is Source.GRADIENT:
            fault.finding.phase = "backward"


def _overlaps(call: Call, step: int) -> bool:
    assert call.program is not None
    return any(operation.overlaps for operation in call.program.operations if operation.number == step)


def _check_properties(sides: Sides, report: Report) -> None:
    properties = sides.expected.last_result.properties
    assert properties is not None
    statements = properties(sides.actual.last_outputs())
    for statement, holds in statements.items():
        if not np.all(holds):
            report.add("value", Subject(Part.INVARIANT, statement, statement), "does not hold")
    for index in range(len(sides.expected.outputs)):
        if _is_open(sides.expected, index):
            count_open_output(sides, report, sides.output(index), is_judged=bool(statements))


def _is_open(expected: Outcome, index: int) -> bool:
    """Whether an output has several right values."""
    return expected.last_result.leaves_open(index) and expected.is_last_result(index)


def _kind(observed: Observed, usual: str) -> str:
    if observed.source in (Source.RESULT, Source.GRADIENT):
        return usual
    is_parameter = observed.position >= 0
    return "aliasing" if observed.source is Source.EARLIER and not is_parameter else "state"


def _label(observed: Observed, call: Call) -> str:
    if observed.source is Source.GRADIENT:
        return f"gradient of {call.label(observed.position)}"
    if observed.source is Source.MOMENT:
        return f"{observed.member} of {call.label(observed.position)} in {observed.name}"
    if observed.source in (Source.STATE, Source.ATTRIBUTE):
        return f"{observed.name}.{observed.member}"
    return observed.name + observed.member


def locate(judgement: Judgement, call: Call, failed_step: int) -> None:
    """Give each finding of a program its step, and keep those of one step: the first with more than late digits."""
    assert call.program is not None
    operations = call.program.operations
    state = {tensor.position for operation in operations for tensor in operation.state.values()}
    for fault in judgement.faults:
        finding, subject = fault.finding, fault.subject
        finding.step = finding.step or operations[-1].number  # the other checks look at the last result
        if subject is not None and subject.part is Part.INPUT and subject.key in state:
            finding.kind = "state"
    if judgement.error is not None:
        judgement.error.step = failed_step
    if not judgement.faults or not call.observes:
        return
    grave = [fault for fault in judgement.faults if _is_grave(fault, call)]
    first, step = (
        min(fault.finding.step for fault in faults) for faults in (judgement.faults, grave or judgement.faults)
    )
    if step != first:
        judgement.notes.append(f"late digits differ from step {first} on")
    kept = [fault for fault in judgement.faults if fault.finding.step == step]
    judgement.faults = sorted(kept, key=lambda fault: not any(fault is other for other in grave))
    if judgement.verdict == "mismatch":
        judgement.reason = judgement.faults[0].finding.message


STEPS = Check(check_steps, applies=lambda sides: sides.call.observes, needs_oracle=True)
