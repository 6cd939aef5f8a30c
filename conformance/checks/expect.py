"""Checks that need no oracle: what the call did to its inputs, and a case's own `expect`."""

import numpy as np

from conformance.cases.line import parse_value
from conformance.checks.compare import Fault
from conformance.checks.differences import plainly_wrong, suspects, value_finding
from conformance.checks.evidence import Subject
from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, inexact, limits, rounded
from conformance.model.case import Expect, Tolerance
from conformance.model.records import Finding
from conformance.oracles.oracle import Outcome

_BITWISE = Tolerance(bitwise=True)
_TYPED_DIGITS = 1e-6  # people pin floats to about seven digits


def side_effects(call: Call, actual: Outcome) -> list[Fault]:
    faults = []
    for index, now in actual.changed.items():
        if index in call.updated:
            continue
        if index not in call.written:
            fault = _difference(Subject("input", index), f"{call.label(index)} was changed", now, call.arrays[index])
        elif actual.outputs and len(call.written) == 1:
            what = f"{call.label(index)} does not hold the result"
            fault = _difference(Subject("input", index), what, now, actual.outputs[0])
        else:
            continue
        faults += [fault] if fault else []
    return faults


def _difference(subject: Subject, what: str, now: Array, should: Array) -> Fault | None:
    if now.dtype != should.dtype or now.shape != should.shape:
        text = f"{what}: {now.dtype}{list(now.shape)}, expected {should.dtype}{list(should.shape)}"
        return Fault(Finding("mutation", "forward", text, what), subject, now, should)
    at, unlisted = suspects(now, should, 0.0, _BITWISE)
    if not at.size:
        return None
    wrong = plainly_wrong(now, should, at, unlisted, None)
    return Fault(value_finding(wrong, should, what, "forward", "mutation"), subject, now, should, wrong)


def pinned(expect: Expect, actual: Outcome, tolerance: Tolerance | None) -> list[Fault]:
    if not actual.outputs:
        return [Fault(Finding("structure", "forward", "returned nothing, but `expect` pins an output"))]
    got, subject, faults = actual.outputs[0], Subject("output", 0), []

    def report(kind: str, text: str, want: Array) -> None:
        faults.append(Fault(Finding(kind, "forward", f"{text} by `expect`", "output"), subject, got, want))

    if expect.dtype is not None and dtype_name(got.dtype) != expect.dtype:
        report("dtype", f"{got.dtype}, expected {expect.dtype}", rounded(0, expect.dtype))
    values = None if expect.values is None else np.array(parse_value(expect.values))
    shape = expect.shape if expect.shape is not None or values is None or not values.ndim else values.shape
    if shape is not None and got.shape != tuple(shape) and (expect.shape is not None or got.size or values.size):  # type: ignore[union-attr]
        report("shape", f"shape {list(got.shape)}, expected {list(shape)}", np.broadcast_to(0, shape))
    elif values is not None and got.size:
        want = np.broadcast_to(values.reshape(got.shape) if values.size == got.size else values, got.shape)
        if inexact(got) and tolerance is None:
            roundoff, smallest, _ = limits(got.dtype)
            tolerance = Tolerance(max(8 * roundoff, _TYPED_DIGITS), smallest)
        at, unlisted = suspects(got, want, 0.0, tolerance if inexact(got) else None)
        if at.size:
            wrong = plainly_wrong(got, want, at, unlisted, tolerance)
            finding = value_finding(wrong, want, "output", "forward")
            finding.message += " by `expect`"
            faults.append(Fault(finding, subject, got, want, wrong))
    return faults
