"""Comparing one array of the target's with the oracle's. The checks are built from these."""

from typing import Any

import numpy as np

from conformance.checks import subgradients
from conformance.checks.allowance import MEANINGFUL, assess
from conformance.checks.check import Doubt, Report, Sides
from conformance.checks.leeway import left_open
from conformance.checks.suspects import Suspects, all_wrong, identical, quick_bound, suspects
from conformance.checks.wrong import Wrong
from conformance.generate.hooks import ask
from conformance.model.arrays import Array, dtype_name, inexact, largest_finite, widen
from conformance.model.memory import readable_size
from conformance.model.outcome import Part, Subject
from conformance.model.reason import Reason


def compare_form(sides: Sides, report: Report, subject: Subject, got: Array, want: Array, typed: bool = True) -> bool:
    """Compare the shape and, if `typed`, the dtype. Returns whether the values can be compared."""
    right_dtype = not typed or got.dtype == want.dtype or _is_other_allowed_dtype(sides, subject, got)
    if not right_dtype:
        report.add("dtype", subject, f"{got.dtype}, expected {want.dtype}", got, want)
    if got.shape != want.shape:
        report.add("shape", subject, f"shape {list(got.shape)}, expected {list(want.shape)}", got, want)
        return False
    return right_dtype


def _is_other_allowed_dtype(sides: Sides, subject: Subject, got: Array) -> bool:
    if subject.part is not Part.OUTPUT:
        return False
    return dtype_name(got.dtype) in (ask(sides.call, sides.call.declaration.leeway.also_dtypes) or ())


def compare_values(sides: Sides, report: Report, subject: Subject, got: Array, want: Array) -> None:
    """The arrays have one shape."""
    if identical(got, want):
        return
    rounding = sides.call.declaration.rounding
    is_output = subject.part is Part.OUTPUT
    if inexact(want) and not inexact(got) and is_output and subject.key not in sides.actual.python:
        got = got.astype(want.dtype)  # where the dtype is open, an integer may have more digits than `want`
    floats = inexact(want) and (inexact(got) or not is_output)
    exact = not floats or (rounding.exact and subject.part is not Part.GRADIENT and got.dtype == want.dtype)
    precision = _precision(sides, subject, got, want) if floats else None
    bound = 0.0 if exact else quick_bound(precision)
    found = suspects(got, want, bound, sides.tolerance, rounding.signed_zeros and is_output)
    if found.at.size:
        found = found._replace(at=found.at[~left_open(sides, report, subject, got, want, found.at)])
    if not found.at.size:
        return
    wrong: Wrong | None
    if exact or sides.tolerance is not None:
        wrong = all_wrong(got, want, found, sides.tolerance)
    elif found.unlisted or not sides.room_for_evidence:
        wrong = _grossly_wrong(sides, report, subject, got, want, found)
    else:
        wrong = _beyond_allowance(sides, report, subject, got, want, found.at, precision)
    if wrong is not None:
        report.add_elements("value", subject, wrong, got, want)


def _precision(sides: Sides, subject: Subject, got: Array, want: Array) -> Any:
    """The dtype at whose precision the values are judged."""
    is_python = subject.part is Part.OUTPUT and subject.key in sides.expected.python
    if is_python or subject.part is Part.INVARIANT:  # held in float64, but no better than what it was made from
        sources = [array for array in (*sides.expected.outputs, *sides.call.arrays, want) if inexact(array)]
        return min(sources, key=lambda array: array.real.itemsize).dtype
    if inexact(got) and got.itemsize < want.itemsize:
        return got.dtype
    return want.dtype


def _beyond_allowance(
    sides: Sides, report: Report, subject: Subject, got: Array, want: Array, at: Array, precision: Any
) -> Wrong | None:
    found = assess(subject, got, want, at, precision, sides.evidence)
    if subject.part is Part.OUTPUT and sides.call.declaration.rounding.signed_zeros:
        found.wrong |= (found.actual == 0) & (found.expected == 0)  # two zeros are suspects only by their signs
    if subject.part is Part.GRADIENT and (found.wrong.any() or found.doubtful.any()):
        found.wrong = (found.wrong | found.doubtful) & np.isfinite(found.truth)
        if note := subgradients.settle(subject.key, found, sides.actual.gradients or {}, sides.evidence):
            report.note(note)
        found.doubtful &= found.wrong
        found.wrong &= ~found.doubtful
    if found.doubtful.any():
        text = f"{subject.label} is too ill-conditioned to judge at these inputs"
        report.doubts.append(Doubt(Reason.ILL_CONDITIONED, text))
    keep = found.wrong
    if not keep.any():
        return None
    return Wrong(at[keep], found.actual[keep], found.expected[keep], found.allowed[keep], found.truth[keep])


def _grossly_wrong(
    sides: Sides, report: Report, subject: Subject, got: Array, want: Array, found: Suspects
) -> Wrong | None:
    """With no room for a float64 truth, only errors that no rounding explains can be told."""
    wrong = all_wrong(got, want, found)
    sample = want.reshape(-1)[:: max(want.size >> 20, 1)]
    allowed = MEANINGFUL * max(largest_finite(widen(sample)), 1.0)
    keep = ~(np.abs(wrong.actual - wrong.expected) <= allowed)
    if keep.any():
        return Wrong(found.at[keep], wrong.actual[keep], wrong.expected[keep], np.full(int(keep.sum()), allowed))
    size = readable_size(sides.evidence.bytes_needed)
    text = f"{subject.label} differs slightly, and its float64 truth needs {size}"
    report.doubts.append(Doubt(Reason.NO_ROOM_FOR_TRUTH, text))
    return None
