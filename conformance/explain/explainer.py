"""From one failing case to a small one, what it needs, and its script. This runs in a judge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import msgspec
import numpy as np

from conformance.checks.evidence import Effort
from conformance.checks.judgement import Judgement
from conformance.execute.diagnosis import diagnosed
from conformance.execute.judge import Judge
from conformance.execute.signatures import FRESH_MEMORY
from conformance.execute.trial import Declined, Trial
from conformance.explain.needs import needs_of
from conformance.explain.program_shrink import ProgramShrinker
from conformance.explain.script import ScriptWriter
from conformance.explain.shrink import Shrinker, symptom_of
from conformance.explain.task import Explanation
from conformance.explain.traits import Trait
from conformance.generate.variants import changed
from conformance.model.arrays import widen
from conformance.model.case import Case
from conformance.model.records import FAILING, Result
from conformance.model.values import TensorSpec

_PROBE_SECONDS = 0.4  # a small case that takes longer is taken to hang, until a proper try says otherwise
_MOST_WRITTEN = 256  # elements
_MOST_SEARCHED_BYTES = 1 << 24


def explain(
    judge: Judge, case: Case, seconds: float, hangs: bool, traits: frozenset[Trait] | None = None
) -> Explanation:
    """`seconds` is what shrinking may take. `traits` are those that every case of the case's group has."""
    writer = ScriptWriter(judge.assignment)
    trial = _probe_afresh(judge, case, _PROBE_SECONDS if hangs else None)
    if isinstance(trial, Declined) or trial.judgement.verdict not in FAILING:
        return Explanation(trial.result(), writer.script(trial))
    needs = ""
    result = trial.result()
    if seconds:
        trial, result = _shrunk(judge, trial, seconds, hangs)
        assert result.cause_facts is not None
        probe = partial(judge.probe, hurry=_PROBE_SECONDS, effort=Effort.SYMPTOM)
        needs = needs_of(trial, probe, result.cause_facts, traits)
    script = writer.script(trial, needs, poisoned_heap=_reads_fresh_memory(judge, trial))
    judge.runner.spare.restart()
    return Explanation(result, script, needs, shrunk=bool(seconds))


def explain_flaky(judge: Judge, case: Case, culprit: Case | None) -> Explanation:
    cases = [culprit, case] if culprit else [case]
    trials = [_probe_afresh(judge, each) for each in cases]
    judge.runner.spare.restart()
    return Explanation(trials[-1].result(), ScriptWriter(judge.assignment).repeating_script(trials))


def _probe_afresh(judge: Judge, case: Case, hurry: float | None = None) -> Trial | Declined:
    judge.runner.spare.restart(traced=True)
    return judge.probe(case, hurry)


def _shrunk(judge: Judge, original: Trial, seconds: float, hangs: bool) -> tuple[Trial, Result]:
    """The smallest trial found that has the same cause."""
    first = diagnosed(original, judge.prober)

    def probe(case: Case) -> Trial | Declined:
        return judge.probe(case, _PROBE_SECONDS, Effort.SYMPTOM)

    def probe_within_cause(case: Case) -> Trial | Declined:
        if original.judgement.verdict == "crash":  # whose cause holds the kernel that it died in
            judge.runner.spare.restart(traced=True)
        trial = judge.probe(case, _PROBE_SECONDS)
        looks_alike = isinstance(trial, Trial) and symptom_of(trial) == symptom_of(original)
        if isinstance(trial, Trial) and looks_alike and diagnosed(trial, judge.prober).cause != first.cause:
            return Declined(case, Judgement("inconclusive", "it has another cause"))
        return trial

    shrinker = Shrinker if original.case.program.is_single_call else ProgramShrinker
    # Testing the cause at each step is slow, and shrinking seldom slips to another, so the first search does not.
    for search in (probe, probe_within_cause):
        best = shrinker(original, search, seconds).shrink()
        for case in _ways_to_write(best):
            if case.id == original.case.id:
                return original, first
            # The probes shared a process, which one of them may have harmed.
            again = _probe_afresh(judge, case, 2 * _PROBE_SECONDS if hangs else None)
            if isinstance(again, Trial) and symptom_of(again) == symptom_of(original):
                result = diagnosed(again, judge.prober)
                if result.cause == first.cause:
                    return again, result
    return original, first


def _ways_to_write(trial: Trial) -> Iterator[Case]:
    """First with each NaN or infinity written out. Some APIs, such as nansum, have them among their typical values."""
    hidden = {
        id(tensor.spec): tuple(widen(tensor.array).reshape(-1).tolist())
        for tensor in trial.call.inputs
        if tensor.spec.values is None
        and tensor.spec.size <= _MOST_WRITTEN
        and not np.isfinite(widen(tensor.array)).all()
    }

    def written(spec: TensorSpec) -> TensorSpec:
        if id(spec) not in hidden:
            return spec
        return msgspec.structs.replace(spec, values=hidden[id(spec)], fill=None, range=None)

    if hidden:
        yield changed(trial.case, written)
    yield trial.case


def _reads_fresh_memory(judge: Judge, trial: Trial) -> bool:
    """Whether the failure shows only because the target's heap is filled with a pattern."""
    if actual := trial.judgement.actual:
        for array in (*actual.outputs, *(actual.gradients or {}).values()):
            if array is not None and array.nbytes < _MOST_SEARCHED_BYTES and FRESH_MEMORY in array.tobytes():
                return True
    if trial.judgement.verdict == "timeout":
        return False
    on_a_plain_heap = replace(trial.job, request=replace(trial.job.request, poison_heap=False))
    (response,) = judge.runner.spare.run([on_a_plain_heap])
    return judge.runner.rejudged(trial, response).judgement.signature != trial.judgement.signature
