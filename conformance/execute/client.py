"""The judge's side of a target: batches go in, and every request gets a reply, whatever the process does."""

import os
import re
import signal
import socket
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from conformance.execute.processes import NurseryGone, Worker, describe_exit
from conformance.frameworks.execution import PHASES
from conformance.model.memory import over_limit, readable_size
from conformance.spec.allowed import is_listed
from conformance.wire import channel as parcels

Reply = dict[str, Any]

_HISTORY = 512  # requests remembered, to find one that corrupted the process
_HISTORY_BYTES = 1 << 18  # larger ones are not kept
_NATIVE_FRAME = re.compile(r"^\d+\s+(?:void )?((?:phi::|paddle::)?[\w:]*(?:Kernel|Functor|GradNode)\w*)", re.MULTILINE)
_FATAL = re.compile(r"^Fatal Python error: (Seg|Abort|Bus|Float|Illegal)", re.MULTILINE)
_SIGNALS = {"Seg": "SIGSEGV", "Abort": "SIGABRT", "Bus": "SIGBUS", "Float": "SIGFPE", "Illegal": "SIGILL"}
_NOISE = re.compile(r'^(Extension modules: |  File ".*conformance/(?:execute/worker|frameworks)/).*\n', re.MULTILINE)
_PYTHON_FRAME = re.compile(r'File "([^"]+)", line (\d+) in (\w+)')


@dataclass
class Request:
    message: dict[str, Any]
    call: str
    timeout: float
    memory: int  # the most that the process may hold
    nbytes: int = 0
    files: Sequence[int] = ()  # large inputs; a request that has some runs in a batch of its own


class TargetClient:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._worker: Worker | None = None
        self._greeted = False
        self._pending: Sequence[Request] = ()
        self._replies = -1
        self.history: deque[Request] = deque(maxlen=_HISTORY)  # what the current process has run

    def restart(self) -> None:
        """The next request gets a fresh process."""
        if self._worker is not None:
            self._worker.close()
        self._worker = None
        self.history = deque(maxlen=_HISTORY)

    def run(self, requests: Sequence[Request]) -> list[Reply]:
        self.submit(requests)
        return self.collect()

    def submit(self, requests: Sequence[Request]) -> None:
        self._pending = requests
        if not requests:
            return
        if self._worker is None:
            self._worker, self._greeted = Worker(self._control), False
        self._replies = parcels.anonymous_file()
        files = [file for request in requests for file in request.files]
        self._worker.send([request.message for request in requests], [self._replies, *files])

    def collect(self) -> list[Reply]:
        """The replies to the submitted batch. Each has `before`: what its process had run first, and how much of it."""
        replies: list[Reply] = []
        idle_deaths = 0
        while self._pending:
            worker, pending = self._worker, self._pending
            assert worker is not None
            trouble = self._wait(worker, pending)
            code = worker.end() if trouble else 0
            arrived = self._read(len(pending))
            index, phase, log_offset = worker.marker.get()
            # A process that died between cases was harmed by one that it had finished; the next is not to blame.
            if trouble and index == len(arrived) < len(pending):
                arrived.append({"error": _death(trouble, code, PHASES[phase], worker.log(log_offset), pending[index])})
            idle_deaths = 0 if arrived else idle_deaths + 1
            if idle_deaths > 3:
                raise NurseryGone(f"the target dies before it takes a case ({describe_exit(code)})\n{worker.log()}")
            earlier = [*self.history, *pending[: len(arrived)]]
            for position, reply in enumerate(arrived, len(self.history)):
                reply["before"] = (earlier, position)
            self.history.extend(request for request in pending[: len(arrived)] if request.nbytes < _HISTORY_BYTES)
            replies += arrived
            if trouble:
                self.restart()
            self.submit(pending[len(arrived) :])
        return replies

    def _read(self, most: int) -> list[Reply]:
        arrived: list[Reply] = []
        try:
            arrived.extend(parcels.messages(self._replies, plain=True))
        except Exception as error:  # a kernel that writes out of bounds can reach the reply's bytes
            fault = {"type": "corrupt reply", "message": str(error), "phase": "forward", "category": "crash"}
            arrived.append({"error": fault})
        finally:
            os.close(self._replies)
        return arrived[:most]

    def _wait(self, worker: Worker, pending: Sequence[Request]) -> str:
        """Returns "" when the batch is done, or why it is not: "crash", "timeout" or "memory"."""
        while True:
            if worker.stirs_within(0.05):
                if not worker.has_spoken():
                    return "crash"
                if self._greeted:
                    worker.channel.recv(1)
                    return ""
                hello, _ = parcels.receive(worker.channel, plain=True)
                if "error" in hello:
                    raise NurseryGone(f"the target cannot start again: {hello['error']}")
                self._greeted = True
                continue
            index, _, log_offset = worker.marker.get()
            request = pending[min(max(index, 0), len(pending) - 1)]
            if over_limit(worker.memory(), request.memory):
                return "memory"
            waited = worker.marker.seconds_unchanged()
            # A framework's crash handler allocates, and so deadlocks when the crash was inside malloc.
            if waited > 0.5 and _FATAL.search(worker.log(log_offset)):
                if not worker.stirs_within(2.0) or not worker.has_spoken():
                    return "crash"
            elif waited > (request.timeout if index >= 0 else 30 if self._greeted else 600):
                worker.signal(signal.SIGUSR2)  # it prints where it is
                time.sleep(0.02)
                return "timeout"


def _death(trouble: str, code: int, phase: str, log: str, request: Request) -> dict[str, str]:
    log = _NOISE.sub("", log)
    error = {"type": trouble, "phase": phase, "traceback": log.strip(), "category": trouble}
    if trouble == "memory":
        return error | {"message": f"the target grew past {readable_size(request.memory)}"}
    if code == -signal.SIGKILL and trouble == "crash" and request.nbytes > 1 << 28:
        return error | {
            "category": "memory",
            "message": "the system killed the target, as it does when memory runs out",
        }
    if trouble == "timeout":  # where a loop happened to be is no site to group by
        return error | {"message": f"no answer after {request.timeout:g} s"}
    frames, native = _PYTHON_FRAME.findall(log), _NATIVE_FRAME.findall(log)
    error["site"] = native[-1] if native else f"{os.path.basename(frames[0][0])}:{frames[0][1]}" if frames else ""
    api, names = request.message["api"], [frame[2] for frame in frames]
    framework, own = api.partition(".")[0], api.rpartition(".")[2]
    inner = names[: names.index(own)] if own in names else []
    error["inside"] = next((name for name in inner if is_listed(f"{framework}.{name}")), "")
    cause = _SIGNALS[fatal[1]] if (fatal := _FATAL.search(log)) else describe_exit(code)
    return error | {"type": cause, "message": f"the process died ({cause})"}
