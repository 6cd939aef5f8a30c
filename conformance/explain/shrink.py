"""Shrinking a failing case while it fails the same way."""

import operator
import time
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from conformance.cases.identity import revise
from conformance.execute.trial import Declined, Trial
from conformance.explain.simplify import Domains, plainer, rounder, smaller
from conformance.generate.usage import why_refusable
from conformance.generate.variants import changed, separated
from conformance.model.arrays import Array, widen
from conformance.model.case import Case
from conformance.model.dtypes import is_inexact
from conformance.model.values import Number, TensorSpec
from conformance.spec.params import Tensor

LITERAL_ELEMENTS = 4096  # smaller tensors get their values written out, so that cutting them keeps the values

Probe = Callable[[Case], Trial | Declined]


class Symptom(NamedTuple):
    """What must stay the same while a case shrinks."""

    signature: Hashable
    error_type: str = ""
    error_phase: str = ""
    site: str = ""  # only of an exception: where a damaged process dies is chance
    broken_rule: str = ""


def symptom_of(trial: Trial) -> Symptom:
    judgement, error = trial.judgement, trial.judgement.error
    if error is None:
        return Symptom(judgement.signature, broken_rule=judgement.broken_rule)
    site = error.site if judgement.verdict == "target_error" else ""
    return Symptom(judgement.signature, error.type, error.phase, site)


def free_tensors(trial: Trial) -> Domains:
    """The tensors for which any values are valid."""
    if ".Tensor." in trial.case.api and not trial.case.args:
        return {}  # the receiver has moved, so positions differ
    domains = {}
    for tensor in trial.call.inputs:
        if isinstance(tensor.param, Tensor) and tensor.param.values is None:
            domains[tensor.position] = tensor.param.domain
    return domains


def by_position(case: Case, change: Callable[[int, TensorSpec], TensorSpec]) -> Case:
    case = separated(case)
    positions = {id(tensor): position for position, tensor in enumerate(case.tensors())}
    return changed(case, lambda spec: change(positions[id(spec)], spec))


def with_typical_values(trial: Trial) -> Case:
    free = free_tensors(trial)

    def change(position: int, spec: TensorSpec) -> TensorSpec:
        if position in free:
            return replace(spec, values=None, fill=None, range=None)
        return replace(spec, fill=None)

    return by_position(trial.case, change)


def _irregularities(trial: Trial) -> tuple[int, ...]:
    """What puts a call outside the documented use. Such a call may fail alike, but shows no fault of a regular one."""
    answer, free = trial.opinion.answer, free_tensors(trial)
    float_settings = sum(is_inexact(item.spec.dtype) for item in trial.call.inputs if item.position not in free)
    refusable = bool(why_refusable(trial.call) or (answer and answer.refusable))
    return float_settings, answer is None, refusable


class Shrinker:
    def __init__(self, trial: Trial, probe: Probe, seconds: float) -> None:
        self.best = trial
        self._probe = probe
        self._symptom = symptom_of(trial)
        self._deadline = time.monotonic() + seconds
        self._tried = {trial.case.id}

    def shrink(self) -> Trial:
        # A pin holds for one call only, so a case that fails by its pin alone stays as it is.
        if self.best.case.expect is not None and not self._take(revise(self.best.case, expect=None)):
            return self.best
        if not self._take(with_typical_values(self.best)):
            self._write_values_out()  # the values matter, and a new id would draw others
        self._descend(plainer, smaller)
        self._write_values_out()
        self._descend(smaller, lambda case: rounder(case, free_tensors(self.best)), plainer)
        return self.best

    def _take(self, case: Case) -> bool:
        """Make the case the best one, if it fails the same way."""
        if case.id in self._tried or time.monotonic() > self._deadline:
            return False
        self._tried.add(case.id)
        trial = self._probe(case)
        if isinstance(trial, Declined) or symptom_of(trial) != self._symptom:
            return False
        if any(map(operator.gt, _irregularities(trial), _irregularities(self.best))):
            return False
        self.best = trial
        return True

    def _descend(self, *simplifiers: Callable[[Case], Iterable[Case]]) -> None:
        progressed = True
        while progressed:
            progressed = False
            for simplify in simplifiers:
                while time.monotonic() < self._deadline and any(map(self._take, simplify(separated(self.best.case)))):
                    progressed = True

    def _write_values_out(self) -> None:
        arrays, free = self.best.call.arrays, free_tensors(self.best)

        def change(position: int, spec: TensorSpec) -> TensorSpec:
            if position not in free or not 0 < spec.size <= LITERAL_ELEMENTS:
                return spec
            return replace(spec, values=_literal(arrays[position]), fill=None, range=None)

        self._take(by_position(self.best.case, change))


def _literal(array: Array) -> tuple[Number, ...]:
    flat = array.reshape(-1)
    if flat.dtype == "float32":  # its shortest text reads back as the same float32, and is half as long
        return tuple(float(str(value)) for value in flat)
    return tuple(widen(flat).tolist())
