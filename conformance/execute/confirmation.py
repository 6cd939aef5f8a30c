"""A failure is reported only after a fresh process has repeated it."""

from collections.abc import Sequence
from typing import Any

from conformance.checks.verdict import Judgement
from conformance.execute.client import Request
from conformance.execute.judge import Bench
from conformance.execute.trial import Trial
from conformance.oracles.oracle import same_reply

_REPEATED = ("mismatch", "target_error", "missing_error", "crash", "timeout")
_DEATHS = ("crash", "timeout")


def confirm(bench: Bench, trials: Sequence[Trial]) -> None:
    failed = [trial for trial in trials if trial.judgement and trial.judgement.verdict in _REPEATED]
    # Survivable failures share one fresh process, in reverse, so that none follows a case that it followed before.
    survivable = [trial for trial in reversed(failed) if _verdict(trial) not in _DEATHS]
    together = _fresh_run(bench, [_request(trial) for trial in survivable]) if len(survivable) > 1 else []
    settled = {id(trial) for trial, reply in zip(survivable, together) if _fails_alike(bench, trial, reply)}
    for trial in failed:
        if id(trial) not in settled:
            _confirm_alone(bench, trial)
    if any(_verdict(trial) in ("missing_error", "flaky") for trial in failed):
        bench.target.restart()  # a kernel that answers an impossible call has often written out of bounds


def _confirm_alone(bench: Bench, trial: Trial) -> None:
    first = trial.judgement
    assert first is not None
    if first.verdict == "timeout" and trial.case.api in bench.hanging and trial.call is not None:
        trial.request = bench.request(trial.call)
    (reply,) = _fresh_run(bench, [_request(trial)])
    if _fails_alike(bench, trial, reply):
        if first.verdict == "timeout":
            bench.hanging.add(trial.case.api)
        if first.verdict == "crash":  # a clean process leaves the better traceback
            trial.judgement = bench.judged(trial, reply)
        return
    second = bench.judged(trial, reply)
    if second.verdict in _REPEATED:  # it fails by itself, and what ran before only changed how
        (third,) = _fresh_run(bench, [_request(trial)])
        if bench.judged(trial, third).signature == second.signature:
            trial.reply, trial.judgement = reply, second
            return
    trial.culprit = _culprit(bench, trial)
    after = f" after {trial.culprit}" if trial.culprit else ""
    first.reason = f"{first.verdict}{after} ({first.reason}), but {second.verdict} in a fresh process"
    first.verdict = "flaky"


def _fresh_run(bench: Bench, requests: Sequence[Request]) -> list[dict[str, Any]]:
    bench.spare.restart()
    replies = bench.spare.run(requests)
    bench.spare.restart()
    return replies


def _fails_alike(bench: Bench, trial: Trial, reply: dict[str, Any]) -> bool:
    assert trial.reply is not None and trial.judgement is not None
    return same_reply(reply, trial.reply) or bench.judged(trial, reply).signature == trial.judgement.signature


def _culprit(bench: Bench, trial: Trial) -> str:
    """The earlier call after which this one fails, found by replaying halves of what the process had run."""
    assert trial.reply is not None
    earlier, count = trial.reply["before"]
    suspects: list[Request] = [request for request in earlier[:count] if not request.files]

    def fails_after(requests: list[Request]) -> bool:
        return _fails_alike(bench, trial, _fresh_run(bench, [*requests, _request(trial)])[-1])

    if not suspects or _request(trial).files or not fails_after(suspects):
        return ""
    low, high = 0, len(suspects) - 1  # the last start from which it still fails
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fails_after(suspects[middle:]) else (low, middle - 1)
    # A failure that comes and goes by itself would lead the search anywhere, so the finding must hold twice more.
    proven = fails_after(suspects[low:]) and not fails_after(suspects[low + 1 :]) and not fails_after([])
    return suspects[low].call if proven else ""


def check_stability(bench: Bench, trials: Sequence[Trial], runs: int) -> None:
    """With --repeat, a result that is right but differs from run to run is `flaky`."""
    for run in range(2, runs + 1):
        steady = [trial for trial in trials if _verdict(trial) in ("pass", "inconclusive") and trial.reply]
        for trial, reply in zip(steady, _fresh_run(bench, [_request(trial) for trial in steady])):
            assert trial.reply is not None and trial.call is not None
            again = bench.judged(trial, reply)
            varies = not trial.call.random and "outputs" in reply and not same_reply(reply, trial.reply)
            if again.verdict in _REPEATED or (varies and not trial.call.comparison.undefined):
                how = f"{again.verdict}: {again.reason}" if again.verdict in _REPEATED else "other bits than run 1"
                trial.judgement = Judgement("flaky", f"run {run} of {runs} gave {how}", again.faults, error=again.error)


def _verdict(trial: Trial) -> str:
    return trial.judgement.verdict if trial.judgement else ""


def _request(trial: Trial) -> Request:
    assert trial.request is not None
    return trial.request
