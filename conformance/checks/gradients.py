"""The gradient of each tracked input, for one cotangent that both sides share."""

import numpy as np

from conformance.checks.arrays import compare_form, compare_values
from conformance.checks.check import Check, Doubt, Report, Sides
from conformance.checks.second_opinion import add_distances
from conformance.checks.suspects import all_wrong, quick_bound, suspects
from conformance.generate.hooks import ask_about
from conformance.model.arrays import Array, widen
from conformance.model.case import Tolerance
from conformance.model.outcome import GradientsByInput, Part, Subject
from conformance.model.reason import Reason
from conformance.oracles.oracle import shared_cotangents
from conformance.spec.params import Tensor


def check_gradients(sides: Sides, report: Report) -> None:
    if any(doubt.reason is Reason.ORACLES_DISAGREE for doubt in report.doubts):
        return
    call, earlier = sides.call, len(report.faults)
    has_laws = call.declaration.gradients.gradient_properties is not None and bool(call.bound)
    # The hooks assume right outputs.
    of_own_outputs = {} if report.faults else _gradients_of_own_outputs(sides)
    wanted = of_own_outputs if call.random else sides.expected.gradients or {}
    for position, got in (sides.actual.gradients or {}).items():
        subject, like = sides.gradient(position), call.arrays[position]
        if got is None:
            _check_missing(sides, report, subject, wanted.get(position))
        elif not compare_form(sides, report, subject, got, like) or not like.size:
            continue
        elif call.random:
            _compare_with_draw(sides, report, subject, got, wanted.get(position), has_laws)
        elif sides.expected.gradients is None:
            _report_no_oracle(sides, report, subject, got)
        elif _fits(sides, got, of_own_outputs.get(position)):
            report.count(subject, got.size)
        else:
            want = wanted.get(position)
            if want is None or want.shape != like.shape:
                want = np.zeros_like(like)
            compare_values(sides, report, subject, _tangent(sides, position, got), _tangent(sides, position, want))
    if has_laws and not report.faults:
        _check_laws(sides, report)
    for fault in report.faults[earlier:]:
        add_distances(fault)


def _check_missing(sides: Sides, report: Report, subject: Subject, want: Array | None) -> None:
    """No gradient is as good as zeros, except that an empty input must get its empty one."""
    if want is None and sides.call.random:  # the oracle's own draw still shows whether one should flow
        want = (sides.expected.gradients or {}).get(subject.key)
    if want is not None and (not want.size or np.nan_to_num(widen(want)).any()):
        report.add("structure", subject, "missing", None, want)


def _report_no_oracle(sides: Sides, report: Report, subject: Subject, got: Array) -> None:
    report.count(subject, got.size, unjudged=got.size)
    if why := sides.answer.backward_error:
        report.doubts.append(Doubt(Reason.NO_ORACLE_GRADIENT, f"the gradients have no oracle: {why}"))
    else:
        report.doubts.append(Doubt(Reason.NOTHING_JUDGED, "the gradients have no oracle: NumPy has none"))


def _tangent(sides: Sides, position: int, gradient: Array) -> Array:
    """An input that is confined to a subspace, such as the symmetric matrices, has no derivative out of it."""
    param = sides.call.inputs[position].param
    if not isinstance(param, Tensor) or param.tangent is None:
        return gradient
    project = param.tangent
    return ask_about(sides.call, lambda a: project(widen(gradient), a)).astype(gradient.dtype)


def _gradients_of_own_outputs(sides: Sides) -> GradientsByInput:
    """What goes with the target's own draw, or with its own choice among right answers."""
    call, hook = sides.call, sides.call.declaration.gradients.gradient
    if hook is None or not call.bound:
        return {}
    by_name = ask_about(call, hook, sides.actual.outputs, shared_cotangents(call, sides.actual))
    return {position: by_name.get(call.inputs[position].name) for position in call.tracked}


def _fits(sides: Sides, got: Array, want: Array | None) -> bool:
    if want is None or sides.tolerance is not None:
        return False
    scale = np.abs(want)
    if sides.call.declaration.rounding.normwise:
        scale = 16 * scale.max()
    return bool((np.abs(widen(got) - want) <= 4 * quick_bound(got.dtype) * scale).all())


def _compare_with_draw(
    sides: Sides, report: Report, subject: Subject, got: Array, want: Array | None, has_laws: bool
) -> None:
    """No other evaluation shares the target's draw, so no allowance can be measured, and a fixed one serves."""
    oracle_has_none = sides.expected.gradients is not None and sides.expected.gradients.get(subject.key) is None
    if want is None and oracle_has_none and not has_laws:
        want = np.zeros(got.shape)  # the draw does not depend smoothly on this input
    if want is None:
        report.count(subject, got.size, unjudged=0 if has_laws else got.size, differs=not has_laws)
        return
    want = np.broadcast_to(want, got.shape)
    unknown = ~np.isfinite(want)
    if has_laws:
        report.count(subject, got.size)
    else:
        report.count(subject, got.size, int(unknown.sum()), differs=bool(np.isfinite(widen(got))[unknown].any()))
    bound = 4 * max(quick_bound(got.dtype), 2 * quick_bound(np.float32))
    tolerance = sides.tolerance or Tolerance(bound, bound)
    found = suspects(got, want, 0.0, tolerance)
    found = found._replace(at=found.at[~unknown.take(found.at)])
    if found.at.size:
        report.add_elements("value", subject, all_wrong(got, want, found, tolerance), got, want.astype(got.dtype))


def _check_laws(sides: Sides, report: Report) -> None:
    """Where the outputs hide the draw, the gradients cannot be computed, but they still obey laws."""
    call, laws = sides.call, sides.call.declaration.gradients.gradient_properties
    assert laws is not None
    found = sides.actual.gradients or {}
    by_name = {call.inputs[position].name: widen(got) for position, got in found.items() if got is not None}
    cotangents = shared_cotangents(call, sides.actual)
    statements = ask_about(call, lambda out, cot, a: laws(out, cot, by_name, a), sides.actual.outputs, cotangents)
    for statement, holds in statements.items():
        if not np.all(holds):
            report.add("value", Subject(Part.GRADIENT_LAW, statement, statement), "does not hold")


def same_shapes(sides: Sides) -> bool:
    """Outputs of other shapes got other cotangents, so their gradients cannot be compared."""
    actual, expected = sides.actual, sides.expected
    if actual.structure != expected.structure:
        return False
    return all(got.shape == want.shape for got, want in zip(actual.outputs, expected.outputs))


def count_without_derivative(sides: Sides, report: Report) -> None:
    """Such a call has no backward pass. Its result must not look as if all had been compared."""
    call = sides.call
    for position in call.without_derivative:
        size = call.arrays[position].size
        report.count(sides.gradient(position), size, unjudged=size)
    reason = call.declaration.exemptions()["differentiable"] or "these values have no derivative"
    report.note(f"the gradients were not compared, since {reason}")


def _applies(sides: Sides) -> bool:
    return sides.actual.gradients is not None and same_shapes(sides)


GRADIENTS = Check(check_gradients, _applies, needs_oracle=True)
NO_DERIVATIVE = Check(count_without_derivative, lambda sides: bool(sides.call.without_derivative), needs_oracle=False)
