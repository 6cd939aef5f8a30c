"""The judge's process: it answers tasks until its channel closes."""

import contextlib
import gc
import os
import socket
import traceback
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.execute.confirmation import check_stability, confirm
from conformance.execute.judge import Bench
from conformance.execute.processes import NurseryGone
from conformance.execute.recovery import Handicap
from conformance.execute.tasks import JudgeTask, ScreenTask, Task
from conformance.execute.trial import Trial
from conformance.execute.worker.forkserver import Work
from conformance.frameworks.plugins import load_plugins
from conformance.frameworks.registry import load_declarations
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.wire import channel as parcels


def warm_up(settings: dict[str, Any]) -> Work:
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    gc.disable()  # imports make no garbage worth looking for
    hello: dict[str, Any] = {"numpy": np.__version__}
    try:
        if settings["torch"]:
            import torch

            # No backward pass may run here: once torch sees a device, it forbids autograd in every later fork.
            torch.set_num_threads(settings["threads"])
            hello["torch"] = str(torch.__version__)
        load_declarations("paddle")
        load_plugins(settings["plugins"])
    except UsageError as error:
        hello["error"] = str(error)
    except Exception:
        hello["error"] = f"the judge cannot start:\n{traceback.format_exc()}"
    gc.set_threshold(20_000)
    gc.enable()
    return lambda channel: _serve(channel, hello)


def _serve(channel: socket.socket, hello: dict[str, Any]) -> None:
    with contextlib.suppress(EOFError):
        assignment, (marker_file, lock, *controls) = parcels.receive(channel)
        if assignment is None:
            parcels.send(channel, hello)
            return
        bench = Bench(assignment, parcels.Marker(marker_file), lock, [socket.socket(fileno=fd) for fd in controls])
        while True:
            (task, handicaps), (marker_file,) = parcels.receive(channel)
            os.close(marker_file)
            try:
                answers: Any = _answer(bench, task, handicaps)
            except NurseryGone as error:
                answers = UsageError(f"the target's parent process has died, so no more cases can run. {error}")
            parcels.send(channel, answers)


def _answer(bench: Bench, task: Task, handicaps: dict[int, tuple[Handicap, str]]) -> list[Any]:
    trials = [Trial(index, case, *handicaps.get(index, ())) for index, case in enumerate(task.cases)]
    if isinstance(task, ScreenTask):
        return [bench.screen(trials.pop(0)) for _ in task.cases]
    if not isinstance(task, JudgeTask):
        from conformance.explain.explainer import explain, explain_flaky

        if task.flaky:
            return [explain_flaky(bench, trial, task.culprit) for trial in trials]
        return [explain(bench, trial, task.seconds, task.hangs) for trial in trials]
    results = _judge(bench, [trial for trial in trials if trial.case.id not in task.risky])
    if task.risky:
        results |= _judge(bench, [trial for trial in trials if trial.case.id in task.risky])
        bench.target.restart()
    return [results.get(trial.index) or trial.result() for trial in trials]


def _judge(bench: Bench, trials: Sequence[Trial]) -> dict[int, Result]:
    results: dict[int, Result] = {}
    for batch in bench.batches(trials):
        with bench.room_for(batch):
            ran = bench.attempt(batch, bench.target)
            confirm(bench, ran)
            check_stability(bench, ran, bench.settings.repeat)
            for trial in batch:
                results[trial.index] = trial.result()
                trial.call = trial.request = trial.answer = trial.reply = trial.judgement = None
    return results
