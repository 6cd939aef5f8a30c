"""Asking NumPy about wrong outputs. Where it takes the target's side against torch, the failure is not the target's."""

import numpy as np

from conformance.checks.check import Check, Doubt, Fault, Report, Sides
from conformance.checks.evidence import value_of
from conformance.checks.outputs import check_outputs
from conformance.checks.suspects import same
from conformance.checks.wrong import number
from conformance.model.arrays import Array, inexact, widen
from conformance.model.reason import Reason
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.oracle import Refusal


def ask_numpy(sides: Sides, report: Report) -> None:
    call, oracle = sides.call, sides.answer.oracle
    if not report.faults or oracle is NUMPY or call.random or not sides.room_for_evidence:
        return
    try:
        second = NUMPY.evaluate(call)
    except Refusal as refusal:
        report.second_opinion = f"NumPy has no answer: {refusal.why}"
        return
    for fault in report.faults:
        if fault.subject is not None and fault.wrong is not None:
            add_distances(fault, value_of(fault.subject, second.outcome, call))
    numpy_against_oracle = Sides(call, second.outcome, sides.answer, None, sides.memory)
    numpy_against_oracle.evidence = sides.evidence
    if _agree(numpy_against_oracle):
        report.second_opinion = f"NumPy agrees with {oracle.name}"
        if any(_oracle_shares(fault) for fault in report.faults):
            report.second_opinion = f"{oracle.name} has the same fault at this precision, and NumPy in float64 has not"
    elif not _agree(Sides(call, sides.actual, second, None, sides.memory)):
        report.second_opinion = "NumPy agrees with neither side"
    elif any(_oracle_shares(fault) for fault in report.faults):
        report.second_opinion = f"{oracle.name} and NumPy have the same fault, which mpmath shows"
    else:
        report.second_opinion = "NumPy agrees with the target"
        if oracle.name == "torch":
            text = f"torch and NumPy disagree, and the target sides with NumPy: {report.faults[0].finding.message}"
            report.doubts.insert(0, Doubt(Reason.ORACLES_DISAGREE, text))
            report.faults.clear()


def _oracle_shares(fault: Fault) -> bool:
    """Whether the oracle's own value is outside the allowance too."""
    wrong = fault.wrong
    if wrong is None or wrong.truth is None:
        return False
    within = same(wrong.expected, wrong.truth) | (np.abs(wrong.expected - wrong.truth) <= wrong.allowed)
    return not within.all()


def _agree(sides: Sides) -> bool:
    report = Report()
    check_outputs(sides, report)
    return not report.faults


def add_distances(fault: Fault, by_numpy: Array | None = None) -> None:
    """Record how far each side is from the truth, at the wrong elements."""
    wrong, finding = fault.wrong, fault.finding
    if wrong is None or fault.expected is None:
        return
    values = {"target": wrong.actual, "oracle": wrong.expected}
    if by_numpy is not None and by_numpy.shape == fault.expected.shape:
        values["numpy"] = widen(by_numpy.take(wrong.at))
        for element in finding.worst:
            element.numpy = number(by_numpy[tuple(element.index)])
    finding.distances = {side: f"{_distance(found, wrong.right):.3g}" for side, found in values.items()}


def _distance(values: Array, truth: Array) -> float:
    if inexact(truth):
        apart = np.abs(values - truth)
    else:  # as Python's integers, which do not wrap
        apart = np.abs(values.astype(object) - truth.astype(object))
    return float(np.max(np.where(same(values, truth), 0, apart).astype(float)))


SECOND_OPINION = Check(ask_numpy, applies=lambda sides: not sides.target_is_reference, needs_oracle=True)
