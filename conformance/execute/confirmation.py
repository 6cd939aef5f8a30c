"""A failure is reported only after a fresh process has repeated it."""

from collections.abc import Sequence

from conformance.checks.judgement import Judgement
from conformance.execute.client import Response
from conformance.execute.limits import Job
from conformance.execute.runner import Runner
from conformance.execute.trial import Trial
from conformance.model.case import Case
from conformance.model.settings import Settings

_DEATHS = ("crash", "timeout")
_SURVIVABLE = ("mismatch", "target_error", "missing_error")
_VARIES = "the result's bits vary from run to run, as they do in a kernel with atomics"
_FAILURES = (*_DEATHS, *_SURVIVABLE)


def confirm(runner: Runner, trials: Sequence[Trial]) -> None:
    """Repeat each failure, and correct its judgement where a fresh process says otherwise."""
    failed = [trial for trial in trials if trial.judgement.verdict in _FAILURES]
    # Survivable failures share one fresh process, in reverse, so that none follows a case that it followed before.
    survivable = [trial for trial in reversed(failed) if trial.judgement.verdict in _SURVIVABLE]
    settled = set()
    if len(survivable) > 1:
        responses = runner.spare.run_afresh([trial.job for trial in survivable])
        settled = {trial.case.id for trial, again in zip(survivable, responses) if _fails_alike(runner, trial, again)}
    for trial in failed:
        if trial.case.id not in settled:
            _confirm_alone(runner, trial)
    if any(trial.judgement.verdict in ("missing_error", "flaky") for trial in failed):
        runner.target.restart()  # a kernel that answers an impossible call has often written out of bounds


def _confirm_alone(runner: Runner, trial: Trial) -> None:
    first = trial.judgement
    if first.verdict == "timeout" and runner.limits.has_hung(trial.case.api):
        trial.job = runner.limits.job(trial.call)  # with the short timeout
    second = _run_alone(runner, trial)
    if second.judgement.signature == first.signature:
        if first.verdict == "timeout":
            runner.limits.note_hang(trial.case.api)
        if first.verdict == "crash":  # a clean process leaves the better traceback
            trial.judgement = second.judgement
        return
    fails_otherwise = second.judgement.verdict in _FAILURES
    if fails_otherwise and _run_alone(runner, trial).judgement.signature == second.judgement.signature:
        # It fails by itself, and what ran before only changed how.
        trial.response, trial.judgement = second.response, second.judgement
        return
    first.culprit = _culprit(runner, trial)
    after = f" after {first.culprit.call}" if first.culprit else ""
    first.reason = f"{first.verdict}{after} ({first.reason}), but {second.judgement.verdict} in a fresh process"
    first.verdict = "flaky"


def _run_alone(runner: Runner, trial: Trial) -> Trial:
    (response,) = runner.spare.run_afresh([trial.job])
    if trial.judgement.verdict in _SURVIVABLE and response.reply.same_results(trial.response.reply):
        return trial  # judging it again would only cost time
    return runner.rejudged(trial, response)


def _fails_alike(runner: Runner, trial: Trial, response: Response) -> bool:
    if response.reply.same_results(trial.response.reply):
        return True
    return runner.rejudged(trial, response).judgement.signature == trial.judgement.signature


def _culprit(runner: Runner, trial: Trial) -> Case | None:
    """The earlier case after which this one fails, found by replaying halves of what the process had run."""
    suspects = [job for job in trial.response.earlier if not job.files]

    def fails_after(jobs: list[Job]) -> bool:
        return _fails_alike(runner, trial, runner.spare.run_afresh([*jobs, trial.job])[-1])

    if not suspects or trial.job.files or not fails_after(suspects):
        return None
    low, high = 0, len(suspects) - 1  # the last start from which it still fails lies between these
    while low < high:
        middle = (low + high + 1) // 2
        if fails_after(suspects[middle:]):
            low = middle
        else:
            high = middle - 1
    # A failure that comes and goes by itself would lead the search anywhere, so the finding must hold twice more.
    if fails_after(suspects[low:]) and not fails_after(suspects[low + 1 :]) and not fails_after([]):
        return suspects[low].case
    return None


def check_stability(runner: Runner, trials: Sequence[Trial], settings: Settings) -> None:
    """With --repeat, a case that fails in a later run is `flaky`. So is one that varies, where bits must not."""
    runs = settings.repeat
    for run in range(2, runs + 1):
        steady = [trial for trial in trials if trial.judgement.verdict in ("pass", "inconclusive")]
        for trial, response in zip(steady, runner.spare.run_afresh([trial.job for trial in steady])):
            again = runner.rejudged(trial, response).judgement
            if again.verdict in _FAILURES:
                how = f"{again.verdict}: {again.reason}"
            elif not _varies(trial, response):
                continue
            elif _must_not_vary(trial, settings):
                how = "other bits than run 1"
            else:
                if _VARIES not in trial.judgement.notes:
                    trial.judgement.notes.append(_VARIES)
                continue
            reason = f"run {run} of {runs} gave {how}"
            trial.judgement = Judgement("flaky", reason, faults=again.faults, error=again.error)
            trial.judgement.severity = again.severity or "minor"


def _must_not_vary(trial: Trial, settings: Settings) -> bool:
    tolerance = trial.case.tolerance or settings.tolerance
    return settings.same_bits or (tolerance is not None and tolerance.bitwise)


def _varies(trial: Trial, response: Response) -> bool:
    may_vary = trial.call.random or bool(trial.judgement.compared)  # some elements may hold anything
    answered = response.reply.outputs is not None
    return answered and not may_vary and not response.reply.same_results(trial.response.reply)
