"""A target's worker: it takes batches of requests, and appends each reply to a file as soon as it has it."""

from __future__ import annotations

import mmap
import os
import platform
import socket
import sys
import warnings
from typing import Any, NamedTuple

import numpy as np

from conformance.execute.worker.forkserver import Work
from conformance.execute.worker.heap import poison_heap, report_crashes
from conformance.execute.worker.stopwatch import TimedRequest, execute_timed
from conformance.execute.worker.wrapper import WrapperOutput
from conformance.frameworks.loading import load
from conformance.frameworks.modes import execute_in_mode, spoilt_the_process
from conformance.frameworks.target import Target
from conformance.wire import channel
from conformance.wire.arrays import prepare_cotangents
from conformance.wire.marker import Marker
from conformance.wire.messages import Hello, Phase, Reply, Request, StartFailure, TargetSettings, WireTensor

BATCH_DONE = b"d"
_LOG = 2  # the forkserver has made both standard output and standard error the log


class _Started(NamedTuple):
    target: Target
    hello: Hello


def warm_up(fields: dict[str, Any]) -> Work:
    """Start the target before forking where that is safe, and otherwise in each worker."""
    pattern = fields.pop("wrapper_report", None)
    wrapper = None if pattern is None else WrapperOutput(fields.pop("output"), pattern)
    settings = TargetSettings(**fields)
    warnings.simplefilter("ignore")
    sys.path.extend(settings.paths)
    warm = None
    if settings.device == "cpu" and sys.platform != "darwin":
        warm = _start(settings, before_fork=True)

    def work(connection: socket.socket) -> None:
        started = warm or _start(settings, before_fork=False)
        if not isinstance(started, _Started):
            channel.send(connection, started)
            return
        channel.send(connection, started.hello)
        _Server(connection, started.target, wrapper).serve()

    return work


def _start(settings: TargetSettings, before_fork: bool) -> _Started | StartFailure | None:
    """None if the target would not survive the fork that is to come."""
    try:
        adapter = load(settings.adapter, settings.origin)
        if not (isinstance(adapter, type) and issubclass(adapter, Target)):
            raise TypeError(f"{settings.adapter} is not a subclass of conformance.adapter.Target")
        target = adapter(settings.device, settings.mode)
        if before_fork and not target.forks:
            return None
        if settings.mode not in target.modes:
            raise RuntimeError(f"it has no mode {settings.mode}; it has {', '.join(target.modes)}")
        target.start()
        prepare_cotangents()
        poison_heap(True)
        return _Started(target, _hello(target))
    except BaseException as error:
        failure = StartFailure(f"{type(error).__name__}: {error}")
        if isinstance(error, ModuleNotFoundError):
            failure.missing_module = error.name or ""
        return failure


def _hello(target: Target) -> Hello:
    details = {str(key): str(value) for key, value in target.describe().items()}
    return Hello(
        python=platform.python_version(),
        details={**details, "numpy": np.__version__},
        framework=str(target.framework),
        gradients=bool(target.gradients),
        slow=bool(target.slow_first_calls),
    )


class _Server:
    def __init__(self, connection: socket.socket, target: Target, wrapper: WrapperOutput | None) -> None:
        self._connection = connection
        self._wrapper = wrapper
        self._target = target
        self._served = 0

    def serve(self) -> None:
        """Until the judge goes, or this process must make way for a fresh one."""
        marker = None
        while True:
            try:
                (requests, traced), descriptors = channel.receive(self._connection)
            except EOFError:
                return
            marker_file, reply_file, *input_files = descriptors
            if marker is None:
                marker = Marker(marker_file)
                report_crashes(natively=traced)
            _empty_log()
            for index, request in enumerate(requests):
                if input_files:
                    request.tensors = [_attached(tensor, input_files) for tensor in request.tensors]
                if not self._answer(request, index, marker, reply_file):
                    return
            for descriptor in descriptors:
                os.close(descriptor)
            self._connection.sendall(BATCH_DONE)

    def _answer(self, request: Request, index: int, marker: Marker, reply_file: int) -> bool:
        """Returns whether this process may go on."""
        log_offset = os.lseek(_LOG, 0, os.SEEK_CUR)

        def enter(phase: Phase) -> None:
            marker.set(index, phase, log_offset)
            if self._wrapper:
                self._wrapper.enter(phase)

        if self._wrapper:
            self._wrapper.begin()
        enter(Phase.SET_UP)
        if not request.poison_heap:
            poison_heap(False)
        execute = execute_timed if isinstance(request, TimedRequest) else execute_in_mode
        reply = execute(self._target, request, enter)
        request.tensors = []  # large inputs are freed before the reply is written
        if self._wrapper and (report := self._wrapper.failure()):
            channel.append(reply_file, Reply(failure=report))
            return False  # its memory may be harmed, and valgrind reports each place only once in a process
        channel.append(reply_file, reply)
        self._served += 1
        return not spoilt_the_process(reply) and self._served != self._target.cases_per_process


def _empty_log() -> None:
    if os.lseek(_LOG, 0, os.SEEK_CUR):
        os.ftruncate(_LOG, 0)
        os.lseek(_LOG, 0, os.SEEK_SET)


def _attached(tensor: WireTensor, files: list[int]) -> WireTensor:
    """A large input's data is the position of a file that the judge shares."""
    if type(tensor.data) is not int:
        return tensor
    return tensor._replace(data=mmap.mmap(files[tensor.data], 0, prot=mmap.PROT_READ))
