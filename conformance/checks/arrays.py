"""Comparing one array of the target's with the oracle's. The checks are built from these."""

from typing import Any

import numpy as np

from conformance.checks import subgradients
from conformance.checks.allowance import FLOAT32_ROUNDOFF, MEANINGFUL, ULPS, assess
from conformance.checks.check import Doubt, Report, Sides
from conformance.checks.leeway import gives_numpys_answer
from conformance.checks.suspects import Suspects, all_wrong, identical, quick_bound, suspects
from conformance.checks.wrong import Wrong
from conformance.generate.hooks import ask, ask_about, declared_mask
from conformance.model.arrays import Array, dtype_name, inexact, largest_finite, limits, widen
from conformance.model.memory import readable_size
from conformance.model.outcome import Part, Subject
from conformance.model.reason import Reason

_STEEPEST_BRANCH = 4  # times the largest element of the right gradient, or of a cotangent


def compare_form(sides: Sides, report: Report, subject: Subject, got: Array, want: Array, typed: bool = True) -> bool:
    """Compare the shape and, if `typed`, the dtype. Returns whether the values can be compared."""
    if typed and got.dtype != want.dtype and not _is_other_allowed_dtype(sides, subject, got):
        report.add("dtype", subject, f"{got.dtype}, expected {want.dtype}", got, want)
    if got.shape != want.shape:
        report.add("shape", subject, f"shape {list(got.shape)}, expected {list(want.shape)}", got, want)
        return False
    return True  # also in a wrong dtype, so that a known fault of the dtype cannot hide one of the values


def _is_other_allowed_dtype(sides: Sides, subject: Subject, got: Array) -> bool:
    if subject.part is not Part.OUTPUT:
        return False
    return dtype_name(got.dtype) in (ask(sides.call, sides.call.declaration.leeway.also_dtypes) or ())


def compare_values(sides: Sides, report: Report, subject: Subject, got: Array, want: Array) -> None:
    """The arrays have one shape."""
    declaration = sides.call.declaration
    may_be_open = _may_be_open(sides, want)
    if not may_be_open and identical(got, want):
        report.count(subject, got.size)
        return
    is_output = subject.part is Part.OUTPUT
    if got.dtype != want.dtype and not (is_output and subject.key in sides.actual.python):
        got, want = _in_a_common_kind(got, want)
    floats = inexact(want) and (inexact(got) or not is_output)
    moves_data = declaration.rounding.exact and subject.phase == "forward" and got.dtype == want.dtype
    exact = not floats or moves_data
    precision = _precision(sides, subject, got, want) if floats else None

    measured = not exact and sides.tolerance is None
    reference = want
    if measured and not sides.trusts_oracle and sides.room_for_evidence and sides.evidence.follows_declaration:
        reference = _truth_where_finite(sides, subject, want)
    bound = 0.0 if exact else _needs_no_explanation(sides, precision)
    found = suspects(got, reference, bound, sides.tolerance, declaration.rounding.signed_zeros and is_output)
    if may_be_open or found.at.size:
        found = _less_open_elements(sides, report, subject, got, want, found)
    else:
        report.count(subject, got.size)
    if not found.at.size:
        return
    wrong: Wrong | None
    if exact or sides.tolerance is not None:
        wrong = all_wrong(got, want, found, sides.tolerance)
    elif sides.room_for_evidence and not found.unlisted:
        wrong = _beyond_allowance(sides, report, subject, got, want, found.at, precision)
    else:
        wrong = _grossly_wrong(sides, report, subject, got, want, found)
    if wrong is not None:
        report.add_elements("value", subject, wrong, got, want)


def count_open_output(sides: Sides, report: Report, subject: Subject, is_judged: bool) -> None:
    """For an output with several right values. It is judged only if some property or invariant spoke of this call."""
    got, want = sides.actual.outputs[subject.key], sides.expected.outputs[subject.key]
    if is_judged:
        report.count(subject, got.size)
        return
    differs = not sides.call.declaration.choices.uninitialised and not identical(got, want)
    report.count(subject, got.size, unjudged=got.size, differs=differs)


def _needs_no_explanation(sides: Sides, precision: Any) -> float:
    """On typical values the allowance always holds the oracle's value and its own first term around that."""
    roundoff = limits(precision)[0]
    if sides.trusts_oracle and roundoff <= FLOAT32_ROUNDOFF:
        return ULPS * roundoff
    return quick_bound(precision)


def _may_be_open(sides: Sides, want: Array) -> bool:
    """Whether to look for elements with no right value even if all agree. Finite floats of typical values have one."""
    if not sides.trusts_oracle:
        return True
    if sides.call.declaration.leeway.undefined is None:
        return False
    return not inexact(want) or not sides.call.nbytes or not np.isfinite(want).all()


def _in_a_common_kind(got: Array, want: Array) -> tuple[Array, Array]:
    """An integer may have more digits than the float on the other side, so it is rounded to that."""
    if inexact(want) and not inexact(got):
        return got.astype(want.dtype), want
    if inexact(got) and not inexact(want):
        return got, want.astype(got.dtype)
    return got, want


def _truth_where_finite(sides: Sides, subject: Subject, want: Array) -> Array:
    """On unusual values the oracle may share the target's fault, so to agree with it is not enough."""
    truth = sides.evidence.best_truth(subject, want)
    return np.asarray(np.where(np.isfinite(truth), truth, widen(want)), want.dtype)


def _less_open_elements(
    sides: Sides, report: Report, subject: Subject, got: Array, want: Array, found: Suspects
) -> Suspects:
    """Count the elements that are judged, and drop the other ones from the suspects."""
    at = found.at
    open_ = None
    if subject.part is Part.OUTPUT:
        open_ = declared_mask(sides.call, sides.call.declaration.leeway.undefined, subject.key, want.shape)
        if at.size:
            at = at[~gives_numpys_answer(sides, subject.key, got, at)]
        if open_ is not None and _has_properties(sides):
            at, open_ = at[~open_.take(at)], None  # they have no one right value, but the properties judge them
        if open_ is not None:
            report.note("elements that the documentation leaves undefined were not compared")
    elif subject.part is Part.GRADIENT and (at.size or not sides.trusts_oracle):
        open_ = _without_derivative(sides, subject, want)
        if open_ is not None:
            report.note("gradients that depend on a NaN, an infinity or an undefined result were not compared")
            _doubt_large_numbers(sides, report, subject, widen(got.take(at[open_.take(at)])), want)
        if at.size and sides.room_for_evidence and sides.dependence.has_bad_outputs:
            # A kernel may multiply a bad output by the zero that an element which was passed over should get.
            at = at[np.isfinite(widen(got.take(at))) | (widen(want.take(at)) != 0)]
    if open_ is None:
        report.count(subject, got.size)
        return found._replace(at=at)
    is_open = open_.take(at)
    # Where there is no answer, a NaN says so.
    report.count(subject, got.size, int(open_.sum()), differs=bool(np.isfinite(widen(got.take(at[is_open]))).any()))
    return found._replace(at=at[~is_open])


def _has_properties(sides: Sides) -> bool:
    """A declaration's properties may have nothing to say about this call."""
    properties = sides.call.declaration.choices.properties
    return properties is not None and bool(ask_about(sides.call, properties, sides.expected.outputs))


def _steepest_branch(sides: Sides, want: Array) -> float:
    cotangents = [item for item in sides.evidence.cotangents if item is not None]
    return _STEEPEST_BRANCH * max(largest_finite(item) for item in (widen(want), *cotangents))


def _doubt_large_numbers(sides: Sides, report: Report, subject: Subject, unjudged: Array, want: Array) -> None:
    """Where there is no derivative, a kernel gives NaN, an infinity, or the slope of some branch. More is no pass."""
    if largest_finite(unjudged) > _steepest_branch(sides, want):
        text = f"{subject.label} holds a large number where there is no derivative"
        report.doubts.append(Doubt(Reason.NOTHING_JUDGED, text))


def _without_derivative(sides: Sides, subject: Subject, want: Array) -> Array | None:
    if sides.room_for_evidence:
        return sides.dependence.without_derivative(subject.key, widen(sides.evidence.truth(subject, want)))
    open_ = ~np.isfinite(want)
    return open_ if open_.any() else None


def _precision(sides: Sides, subject: Subject, got: Array, want: Array) -> Any:
    """The dtype at whose precision the values are judged."""
    is_python = subject.part is Part.OUTPUT and subject.key in sides.expected.python
    if is_python or subject.part is Part.INVARIANT:  # held in float64, but no better than what it was made from
        sources = [array for array in (*sides.expected.outputs, *sides.call.arrays, want) if inexact(array)]
        return min(sources, key=lambda array: array.real.itemsize).dtype
    if inexact(got) and limits(got.dtype)[0] > limits(want.dtype)[0]:
        return got.dtype
    return want.dtype


def _beyond_allowance(
    sides: Sides, report: Report, subject: Subject, got: Array, want: Array, at: Array, precision: Any
) -> Wrong | None:
    found = assess(subject, got, want, at, precision, sides.evidence)
    if subject.part is Part.OUTPUT and sides.call.declaration.rounding.signed_zeros:
        zeros = (found.actual == 0) & (found.expected == 0)
        found.wrong |= zeros & (np.signbit(found.actual.real) != np.signbit(found.expected.real))
    if subject.part is Part.GRADIENT and (found.wrong.any() or found.doubtful.any()):
        found.wrong = (found.wrong | found.doubtful) & np.isfinite(found.truth)
        gradients, usual = sides.actual.gradients or {}, _steepest_branch(sides, want)
        if note := subgradients.settle(subject.key, found, gradients, sides.evidence, usual):
            report.note(note)
        found.doubtful &= found.wrong
        found.wrong &= ~found.doubtful
    if found.doubtful.any():
        text = f"{subject.label} is too ill-conditioned to judge at these inputs"
        report.doubts.append(Doubt(Reason.ILL_CONDITIONED, text))
    keep = found.wrong
    if not keep.any():
        return None
    wrong = Wrong(at[keep], found.actual[keep], found.expected[keep], found.allowed[keep], found.truth[keep])
    wrong.within_cancellation = found.within_cancellation[keep]
    return wrong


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
