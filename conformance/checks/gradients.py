"""The gradient of each tracked input, for one cotangent that both sides share."""

import numpy as np

from conformance.checks.arrays import compare_form, compare_values
from conformance.checks.check import Check, Doubt, Report, Sides
from conformance.checks.leeway import left_open
from conformance.checks.second_opinion import add_distances
from conformance.checks.suspects import all_wrong, quick_bound, suspects
from conformance.generate.hooks import ask_about
from conformance.model.arrays import Array, widen
from conformance.model.case import Tolerance
from conformance.model.outcome import GradientsByInput, Subject
from conformance.model.reason import Reason
from conformance.oracles.oracle import shared_cotangents
from conformance.spec.params import Tensor


def check_gradients(sides: Sides, report: Report) -> None:
    if report.faults or any(doubt.reason is Reason.ORACLES_DISAGREE for doubt in report.doubts):
        return
    call, found = sides.call, sides.actual.gradients or {}
    of_own_outputs = _gradients_of_own_outputs(sides)
    wanted = of_own_outputs if call.random else sides.expected.gradients
    for position, got in found.items():
        subject, like = sides.gradient(position), call.arrays[position]
        want = (wanted or {}).get(position)
        if got is None:
            # No gradient is as good as zeros, except that an empty input must get its empty one.
            if want is not None and (not want.size or widen(want).any()):
                report.add("structure", subject, "missing", None, want)
            continue
        if not compare_form(sides, report, subject, got, like) or not like.size or wanted is None:
            continue
        if call.random:
            _compare_with_draw(sides, report, subject, got, want)
        elif not _fits(sides, got, (of_own_outputs or {}).get(position)):
            if want is None or want.shape != like.shape:
                want = np.zeros_like(like)
            compare_values(sides, report, subject, _tangent(sides, position, got), _tangent(sides, position, want))
    for fault in report.faults:
        add_distances(fault)
    if wanted is None and not call.random and any(call.arrays[position].size for position in found):
        _report_no_oracle(sides, report)


def _report_no_oracle(sides: Sides, report: Report) -> None:
    if why := sides.answer.backward_error:
        report.doubts.append(Doubt(Reason.NO_ORACLE_GRADIENT, f"the gradients have no oracle: {why}"))
    else:
        report.note("the gradients have no oracle: NumPy has none")


def _tangent(sides: Sides, position: int, gradient: Array) -> Array:
    """An input that is confined to a subspace, such as the symmetric matrices, has no derivative out of it."""
    param = sides.call.inputs[position].param
    if not isinstance(param, Tensor) or param.tangent is None:
        return gradient
    project = param.tangent
    return ask_about(sides.call, lambda a: project(widen(gradient), a)).astype(gradient.dtype)


def _gradients_of_own_outputs(sides: Sides) -> GradientsByInput | None:
    """What goes with the target's own draw, or with its own choice among right answers."""
    call, hook = sides.call, sides.call.declaration.gradients.gradient
    if hook is None or not call.bound:
        return None
    by_name = ask_about(call, hook, sides.actual.outputs, shared_cotangents(call, sides.actual))
    return {position: by_name.get(call.inputs[position].name) for position in call.tracked}


def _fits(sides: Sides, got: Array, want: Array | None) -> bool:
    if want is None or sides.tolerance is not None:
        return False
    scale = np.abs(want)
    if sides.call.declaration.rounding.normwise:
        scale = 16 * scale.max()
    return bool((np.abs(widen(got) - want) <= 4 * quick_bound(got.dtype) * scale).all())


def _compare_with_draw(sides: Sides, report: Report, subject: Subject, got: Array, want: Array | None) -> None:
    """No other evaluation shares the target's draw, so no allowance can be measured, and a fixed one serves."""
    if want is None:
        return
    want = np.broadcast_to(want, got.shape)
    bound = 4 * max(quick_bound(got.dtype), 2 * quick_bound(np.float32))
    tolerance = sides.tolerance or Tolerance(bound, bound)
    found = suspects(got, want, 0.0, tolerance)
    found = found._replace(at=found.at[~left_open(sides, report, subject, got, want, found.at)])
    if found.at.size:
        report.add_elements("value", subject, all_wrong(got, want, found, tolerance), got, want.astype(got.dtype))


GRADIENTS = Check(check_gradients, applies=lambda sides: sides.actual.gradients is not None, needs_oracle=True)
