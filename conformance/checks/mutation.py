"""What the call did to its inputs: an in-place form must hold its result, and no other input may change."""

from conformance.checks.check import Check, Report, Sides
from conformance.checks.suspects import all_wrong, suspects
from conformance.model.arrays import Array
from conformance.model.case import Tolerance
from conformance.model.outcome import Part, Subject

_BITWISE = Tolerance(bitwise=True)


def check_mutation(sides: Sides, report: Report) -> None:
    call, actual = sides.call, sides.actual
    for position, now in actual.changed.items():
        name = call.label(position)
        if position in call.updated:
            continue  # the oracle gives its new value
        if position not in call.written:
            _must_equal(report, Subject(Part.INPUT, position, f"{name} was changed"), now, call.arrays[position])
        elif actual.outputs and len(call.written) == 1:
            subject = Subject(Part.INPUT, position, f"{name} does not hold the result")
            _must_equal(report, subject, now, actual.outputs[0])


def _must_equal(report: Report, subject: Subject, now: Array, should: Array) -> None:
    if now.dtype != should.dtype or now.shape != should.shape:
        text = f"{now.dtype}{list(now.shape)}, expected {should.dtype}{list(should.shape)}"
        report.add("mutation", subject, text, now, should)
        return
    found = suspects(now, should, 0.0, _BITWISE)
    if found.at.size:
        report.add_elements("mutation", subject, all_wrong(now, should, found), now, should)


def _applies(sides: Sides) -> bool:
    """Where the declaration does not fit the call, nobody knows what it may write."""
    return bool(sides.actual.changed) and not sides.call.unmodelled


MUTATION = Check(check_mutation, _applies, needs_oracle=False)
