"""From one failing case to a small one, what it needs, and its script. This runs in a judge."""

from dataclasses import replace

from conformance.cases.line import parse_line
from conformance.execute.judge import Bench
from conformance.execute.trial import Trial
from conformance.execute.worker.server import POISON
from conformance.explain.needs import needs_of
from conformance.explain.script import repeating_script, script_for
from conformance.explain.shrink import Shrinker, failure_of
from conformance.explain.task import Explanation
from conformance.model.case import Case
from conformance.model.records import FAILING

_PROBE_SECONDS = 0.4  # a small case that takes longer is taken to hang, until a proper try says otherwise
_POISONED = bytes([POISON ^ 0xFF] * 4)


def explain(bench: Bench, subject: Trial, seconds: float, hangs: bool) -> Explanation:
    def probe(case: Case) -> Trial:
        return bench.probe(case, subject, _PROBE_SECONDS)

    bench.spare.restart()
    original = best = bench.probe(subject.case, subject, _PROBE_SECONDS if hangs else None)
    failed = original.judgement is not None and original.judgement.verdict in FAILING and original.request is not None
    needs = ""
    if seconds and failed:
        best = Shrinker(original, probe, seconds).shrink()
        needs = needs_of(best, probe)
        if best is not original:
            bench.spare.restart()
            best = bench.probe(best.case, subject, 2 * _PROBE_SECONDS if hangs else None)
            if failure_of(best) != failure_of(original):
                best, needs = original, ""
    script = script_for(best, bench.settings, needs, failed and _reads_fresh_memory(bench, best))
    bench.spare.restart()
    return Explanation(best.result(), script, needs, bool(seconds) and failed)


def explain_flaky(bench: Bench, subject: Trial, culprit: str) -> Explanation:
    trials = []
    for case in [*([parse_line(culprit)] if culprit else []), subject.case]:
        bench.spare.restart()
        trials.append(bench.probe(case, subject))
    bench.spare.restart()
    return Explanation(trials[-1].result(), repeating_script(trials, bench.settings))


def _reads_fresh_memory(bench: Bench, trial: Trial) -> bool:
    """Whether the failure shows only because the target's heap is filled with a pattern."""
    assert trial.judgement is not None and trial.request is not None
    actual = trial.judgement.actual
    arrays = (
        [array for array in (*actual.outputs, *(actual.gradients or {}).values()) if array is not None]
        if actual
        else []
    )
    if any(array.nbytes < 1 << 24 and _POISONED in array.tobytes() for array in arrays):
        return True
    if trial.judgement.verdict == "timeout":
        return False
    (reply,) = bench.spare.run([replace(trial.request, message=trial.request.message | {"plain heap": True})])
    return bench.judged(trial, reply).signature != trial.judgement.signature
