"""Timing calls on both sides. The sides take turns, so that neither slows the other."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import replace

from conformance.execute.client import TargetClient
from conformance.execute.runner import Runner
from conformance.execute.tasks import Timing
from conformance.execute.worker.stopwatch import TimedRequest, samples
from conformance.generate.call import Call

# A call's runs are spread over the rounds, so that a moment's load on the machine shows as noise, and not as its time.
ROUNDS = 5


def time_calls(runner: Runner, calls: Sequence[Call]) -> list[Timing | None]:
    """None for a call that failed while it was timed."""
    on_target, on_oracle = [], []
    for _ in range(ROUNDS):
        runner.free_memory(runner.target)  # on the CPU, a new process: each has a speed of its own
        on_target.append([_on_side(runner, runner.target, call) for call in calls])
        on_oracle.append([_on_oracle(runner, call) for call in calls])
    runner.free_memory(runner.target)
    return [_timing(*rounds) for rounds in zip(zip(*on_target), zip(*on_oracle))]


def _timing(target: Sequence[float], oracle: Sequence[float]) -> Timing | None:
    if not all(target):
        return None
    seconds = {"target": _rounded(statistics.median(target))}
    if all(oracle):
        seconds["oracle"] = _rounded(statistics.median(oracle))
    return Timing(seconds, (_rounded(min(target)), _rounded(max(target))))


def _rounded(seconds: float) -> float:
    return float(f"{seconds:.4g}")


def _on_side(runner: Runner, client: TargetClient, call: Call) -> float:
    """The median of one round, or 0 if there is none."""
    job = runner.limits.job(call)
    job.request = TimedRequest(**vars(replace(job.request, poison_heap=False, second_order=False, infer=False)))
    (response,) = client.run([job])
    return float(statistics.median([output.data for output in response.reply.outputs or ()] or [0.0]))


def _on_oracle(runner: Runner, call: Call) -> float:
    if runner.replay is not None:
        return 0.0
    if runner.oracle_client is not None:
        return _on_side(runner, runner.oracle_client, call)
    if runner.consult(call).refusal is not None:
        return 0.0

    def run() -> float:
        began = time.perf_counter()
        runner.consult(call)
        return time.perf_counter() - began

    return statistics.median(samples(run))
