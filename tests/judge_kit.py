"""Judging in this process, for tests of the comparator that need no target."""

import numpy as np

from conformance.checks.check import Report, Sides
from conformance.checks.outputs import check_outputs
from conformance.frameworks.registry import find_declaration
from conformance.generate.binding import bind_case
from conformance.generate.inputs import make_inputs


def prepared(case, seed=0, gradients=False):
    call = bind_case(case, find_declaration(case.api), seed, gradients)
    make_inputs(call)
    return call


def report_on(call, actual, answer):
    """What the check of outputs makes of an outcome, given the oracle's answer."""
    report = Report()
    with np.errstate(all="ignore"):
        check_outputs(Sides(call, actual, answer), report)
    return report
