"""Shrinking a failing case while it fails the same way."""

import operator
import time
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from conformance.cases.identity import revise
from conformance.execute.trial import Trial
from conformance.explain.simplify import plainer, rounder, smaller
from conformance.generate.variants import changed, separated
from conformance.model.arrays import widen
from conformance.model.case import Case
from conformance.model.dtypes import is_inexact
from conformance.model.values import TensorSpec
from conformance.oracles.oracle import without_sizes
from conformance.spec.params import Tensor

LITERAL_ELEMENTS = 4096  # smaller tensors get their values written out, so that cutting them keeps the values

Probe = Callable[[Case], Trial]


def failure_of(trial: Trial) -> tuple[Any, ...]:
    judgement = trial.judgement
    assert judgement is not None
    error = judgement.error
    rule = without_sizes(judgement.reason.partition(", but ")[2])
    return (
        judgement.signature,
        error and (error.type, error.phase, error.site if judgement.verdict == "target_error" else ""),
        rule if judgement.verdict == "missing_error" else "",
    )


def free_tensors(trial: Trial) -> dict[int, tuple[float, float] | None]:
    """The domain of each tensor, by position, for which any values are valid."""
    inputs = trial.call.inputs if trial.call else []
    if ".Tensor." in trial.case.api and not trial.case.args:
        return {}  # the receiver has moved, so positions differ
    params = [tensor.param for tensor in inputs]
    return {at: param.domain for at, param in enumerate(params) if isinstance(param, Tensor) and param.values is None}


def by_position(case: Case, change: Callable[[int, TensorSpec], TensorSpec]) -> Case:
    positions = {id(tensor): at for at, tensor in enumerate(case.tensors())}
    return changed(case, lambda spec: change(positions[id(spec)], spec))


def with_typical_values(trial: Trial) -> Case:
    free = free_tensors(trial)

    def change(position: int, spec: TensorSpec) -> TensorSpec:
        return replace(spec, values=None, fill=None, range=None) if position in free else replace(spec, fill=None)

    return by_position(separated(trial.case), change)


def _irregularities(trial: Trial) -> tuple[int, ...]:
    """What puts a call outside the documented use. Such a call may fail alike, but shows no fault of a regular one."""
    call, answer, free = trial.call, trial.answer, free_tensors(trial)
    if call is None or answer is None:
        return 0, 0, 0
    float_settings = sum(is_inexact(tensor.spec.dtype) for at, tensor in enumerate(call.inputs) if at not in free)
    refusable = bool(call.why_refusable() or (answer.outcome and answer.outcome.refusable))
    return float_settings, answer.outcome is None, refusable


class Shrinker:
    def __init__(self, trial: Trial, probe: Probe, seconds: float) -> None:
        self.best, self._probe = trial, probe
        self._failure = failure_of(trial)
        self._deadline = time.monotonic() + seconds
        self._tried = {trial.case.id}

    def shrink(self) -> Trial:
        # A pin holds for one call only, so a case that fails by its pin alone stays as it is.
        if self.best.case.expect is not None and not self._take(revise(self.best.case, expect=None)):
            return self.best
        typical = with_typical_values(self.best)
        if typical.id == self.best.case.id or not self._take(typical):
            self._write_values_out()
        self._descend(plainer, smaller)
        self._write_values_out()
        self._descend(smaller, lambda case: rounder(case, free_tensors(self.best)), plainer)
        return self.best

    def _take(self, case: Case) -> bool:
        if case.id in self._tried or time.monotonic() > self._deadline:
            return False
        self._tried.add(case.id)
        trial = self._probe(case)
        stranger = any(map(operator.gt, _irregularities(trial), _irregularities(self.best)))
        if stranger or failure_of(trial) != self._failure:
            return False
        self.best = trial
        return True

    def _descend(self, *steps: Callable[[Case], Iterable[Case]]) -> None:
        progressed = True
        while progressed:
            progressed = False
            for step in steps:
                while time.monotonic() < self._deadline and any(map(self._take, step(separated(self.best.case)))):
                    progressed = True

    def _write_values_out(self) -> None:
        call, free = self.best.call, free_tensors(self.best)
        assert call is not None

        def change(position: int, spec: TensorSpec) -> TensorSpec:
            if position not in free or not 0 < spec.size <= LITERAL_ELEMENTS:
                return spec
            flat = call.arrays[position].reshape(-1)
            # The shortest text of a float32 reads back as the same float32, and is half as long.
            values = [float(str(value)) for value in flat] if spec.dtype == "float32" else widen(flat).tolist()
            return replace(spec, values=tuple(values), fill=None, range=None)

        self._take(by_position(separated(self.best.case), change))
