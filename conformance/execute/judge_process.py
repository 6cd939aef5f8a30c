"""The judge's process: it answers tasks until its connection closes."""

import contextlib
import gc
import importlib.util
import os
import socket
import traceback
import warnings
from typing import Any

import numpy as np

from conformance.execute.assignment import JudgeSettings
from conformance.execute.judge import Judge
from conformance.execute.processes import ForkserverGone
from conformance.execute.worker.forkserver import Work
from conformance.frameworks.plugins import load_plugins
from conformance.frameworks.registry import DEFAULT, load_declarations
from conformance.model.errors import UsageError
from conformance.wire import channel
from conformance.wire.marker import Marker

_NO_TORCH = (
    "the oracle is torch, which is not installed. Install it (pip install torch), run a bundle that "
    "`conformance record` made on another machine, or use --oracle numpy, which has no gradients"
)


def warm_up(fields: dict[str, Any]) -> Work:
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    gc.disable()  # imports make no garbage worth looking for
    greeting: dict[str, str] | UsageError
    try:
        greeting = _import_libraries(JudgeSettings(**fields))
    except UsageError as error:
        greeting = error
    except Exception:
        greeting = UsageError(f"the judge cannot start:\n{traceback.format_exc()}")
    gc.set_threshold(20_000)
    gc.enable()

    def work(connection: socket.socket) -> None:
        with contextlib.suppress(EOFError, ConnectionError):
            _serve(connection, greeting)

    return work


def _import_libraries(settings: JudgeSettings) -> dict[str, str]:
    """Returns their versions."""
    versions = {"numpy": np.__version__}
    if settings.needs_torch:
        if importlib.util.find_spec("torch") is None:
            raise UsageError(_NO_TORCH)
        import torch

        # No backward pass may run here: once torch sees a device, it forbids autograd in every later fork.
        torch.set_num_threads(settings.threads)
        versions["torch"] = str(torch.__version__)
    load_declarations(DEFAULT.name)
    load_plugins(settings.plugins)
    return versions


def _serve(connection: socket.socket, greeting: dict[str, str] | UsageError) -> None:
    assignment, descriptors = channel.receive(connection)
    if assignment is None:  # the coordinator only asks whether judges can start
        channel.send(connection, greeting)
        return
    marker_file, lock, *controls = descriptors
    forkservers = [socket.socket(fileno=control) for control in controls]
    judge = Judge(assignment, Marker(marker_file), lock, forkservers)
    while True:
        (task, mishaps), (marker_file,) = channel.receive(connection)
        os.close(marker_file)
        judge.progress.begin(task.cases, mishaps)
        try:
            answers = task.run(judge)
        except ForkserverGone as error:
            answers = UsageError(f"the target's parent process has died, so no more cases can run. {error}")
        except UsageError as error:  # a bundle that was damaged after the run began
            answers = error
        channel.send(connection, answers)
