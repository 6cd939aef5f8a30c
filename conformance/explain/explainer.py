"""From one failing case to a small one, what it needs, and its script. This runs in a judge."""

from dataclasses import replace

from conformance.cases.line import parse_line
from conformance.execute.judge import Judge
from conformance.execute.trial import Declined, Trial
from conformance.execute.worker.heap import POISON
from conformance.explain.needs import needs_of
from conformance.explain.script import ScriptWriter
from conformance.explain.shrink import Shrinker, symptom_of
from conformance.explain.task import Explanation
from conformance.model.case import Case
from conformance.model.records import FAILING

_PROBE_SECONDS = 0.4  # a small case that takes longer is taken to hang, until a proper try says otherwise
_FRESH_MEMORY = bytes([POISON ^ 0xFF] * 4)
_MOST_SEARCHED_BYTES = 1 << 24


def explain(judge: Judge, case: Case, seconds: float, hangs: bool) -> Explanation:
    """`seconds` is what shrinking may take."""
    writer = ScriptWriter(judge.assignment)
    trial = _probe_afresh(judge, case, _PROBE_SECONDS if hangs else None)
    if isinstance(trial, Declined) or trial.judgement.verdict not in FAILING:
        return Explanation(trial.result(), writer.script(trial))
    needs = ""
    if seconds:
        trial, needs = _shrunk(judge, trial, seconds, hangs)
    script = writer.script(trial, needs, poisoned_heap=_reads_fresh_memory(judge, trial))
    judge.runner.spare.restart()
    return Explanation(trial.result(), script, needs, shrunk=bool(seconds))


def explain_flaky(judge: Judge, case: Case, culprit: str) -> Explanation:
    cases = [parse_line(culprit), case] if culprit else [case]
    trials = [_probe_afresh(judge, each) for each in cases]
    judge.runner.spare.restart()
    return Explanation(trials[-1].result(), ScriptWriter(judge.assignment).repeating_script(trials))


def _probe_afresh(judge: Judge, case: Case, hurry: float | None = None) -> Trial | Declined:
    judge.runner.spare.restart()
    return judge.probe(case, hurry)


def _shrunk(judge: Judge, original: Trial, seconds: float, hangs: bool) -> tuple[Trial, str]:
    """The smallest trial found, and what it needs in order to fail."""

    def probe(case: Case) -> Trial | Declined:
        return judge.probe(case, _PROBE_SECONDS)

    best = Shrinker(original, probe, seconds).shrink()
    needs = needs_of(best, probe)
    if best is original:
        return best, needs
    # The probes shared a process, which one of them may have harmed.
    again = _probe_afresh(judge, best.case, 2 * _PROBE_SECONDS if hangs else None)
    if isinstance(again, Trial) and symptom_of(again) == symptom_of(original):
        return again, needs
    return original, ""


def _reads_fresh_memory(judge: Judge, trial: Trial) -> bool:
    """Whether the failure shows only because the target's heap is filled with a pattern."""
    if actual := trial.judgement.actual:
        for array in (*actual.outputs, *(actual.gradients or {}).values()):
            if array is not None and array.nbytes < _MOST_SEARCHED_BYTES and _FRESH_MEMORY in array.tobytes():
                return True
    if trial.judgement.verdict == "timeout":
        return False
    on_a_plain_heap = replace(trial.job, request=replace(trial.job.request, poison_heap=False))
    (response,) = judge.runner.spare.run([on_a_plain_heap])
    return judge.runner.rejudged(trial, response).judgement.signature != trial.judgement.signature
