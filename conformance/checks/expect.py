"""A case's own `expect`, which pins the first output on top of the oracle's answer."""

import numpy as np

from conformance.cases.line import parse_value
from conformance.checks.check import Check, Fault, Report, Sides
from conformance.checks.suspects import all_wrong, suspects
from conformance.model.arrays import Array, dtype_name, inexact, limits, rounded
from conformance.model.case import Expect, Tolerance
from conformance.model.outcome import Part, Subject
from conformance.model.records import Finding

_TYPED_DIGITS = 1e-6  # people pin floats to about seven digits
_FIRST_OUTPUT = Subject(Part.OUTPUT, 0, "output")


def check_expect(sides: Sides, report: Report) -> None:
    expect = sides.call.case.expect
    assert expect is not None
    own = Report()
    if sides.actual.outputs:
        _compare(expect, sides.actual.outputs[0], sides.tolerance, own)
        for fault in own.faults:
            fault.finding.message += " by `expect`"
    else:
        own.faults.append(Fault(Finding("structure", "forward", "returned nothing, but `expect` pins an output")))
    known = {fault.finding.kind for fault in report.faults}
    report.faults += [fault for fault in own.faults if fault.finding.kind not in known]


def _compare(expect: Expect, got: Array, tolerance: Tolerance | None, report: Report) -> None:
    if expect.dtype is not None and dtype_name(got.dtype) != expect.dtype:
        report.add("dtype", _FIRST_OUTPUT, f"{got.dtype}, expected {expect.dtype}", got, rounded(0, expect.dtype))
    values = None if expect.values is None else np.array(parse_value(expect.values))
    shape = _pinned_shape(expect, values, got)
    if shape is not None and got.shape != shape:
        text = f"shape {list(got.shape)}, expected {list(shape)}"
        report.add("shape", _FIRST_OUTPUT, text, got, np.broadcast_to(0, shape))
    elif values is not None and got.size:
        _compare_values(got, values, tolerance, report)


def _pinned_shape(expect: Expect, values: Array | None, got: Array) -> tuple[int, ...] | None:
    if expect.shape is not None:
        return tuple(expect.shape)
    # One number pins every element, and an empty list cannot show the shape of an empty result.
    if values is None or not values.ndim or not (values.size or got.size):
        return None
    return tuple(values.shape)


def _compare_values(got: Array, values: Array, tolerance: Tolerance | None, report: Report) -> None:
    want = values.reshape(got.shape) if values.size == got.size else np.broadcast_to(values, got.shape)
    if not inexact(got):
        tolerance = None
    elif tolerance is None:
        roundoff, smallest, _ = limits(got.dtype)
        tolerance = Tolerance(max(8 * roundoff, _TYPED_DIGITS), smallest)
    found = suspects(got, want, 0.0, tolerance)
    if found.at.size:
        report.add_elements("value", _FIRST_OUTPUT, all_wrong(got, want, found, tolerance), got, want)


EXPECT = Check(check_expect, applies=lambda sides: sides.call.case.expect is not None, needs_oracle=False)
