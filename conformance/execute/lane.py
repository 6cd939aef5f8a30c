"""One judge's process, as the coordinator sees it."""

import socket
import time
from collections.abc import Sequence
from typing import Any

from conformance.execute import processes
from conformance.execute.assignment import Assignment
from conformance.execute.processes import Worker, describe_exit
from conformance.execute.recovery import NO_MISHAP, Mishap, Stage, next_mishap
from conformance.execute.tasks import Task
from conformance.model import memory
from conformance.model.errors import UsageError
from conformance.wire import channel

POLL_SECONDS = 0.05
_ORACLE_SECONDS = 60.0  # for one stage of a small case
_SECONDS_A_GIGABYTE = 600
_MOST_UNOWNED_DEATHS = 3


class Lane:
    """It has at most one task. A judge that dies or stalls is replaced, and the task is sent again."""

    def __init__(self, forkserver: socket.socket, assignment: Assignment, descriptors: Sequence[int]) -> None:
        self._forkserver = forkserver
        self._assignment = assignment
        self._descriptors = descriptors  # the lock for large cases, and each side's forkserver
        self._worker: Worker | None = None
        self.task: Task[Any] | None = None
        self._mishaps: dict[int, Mishap] = {}  # by the case's position in the task
        self._unowned_deaths = 0
        self._last_inspection = 0.0

    def fileno(self) -> int:
        assert self._worker is not None
        return self._worker.connection.fileno()

    def start(self, task: Task[Any]) -> None:
        self.task = task
        self._mishaps = {}
        self._unowned_deaths = 0
        self._send()

    def retire(self) -> None:
        if self._worker is not None:
            self._worker.close()
        self._worker = self.task = None

    def answers(self) -> list[Any] | None:
        """The task's answers if they have come. The lane is then free."""
        worker, task = self._worker, self.task
        assert worker is not None and task is not None
        if not worker.stirs_within(0):
            self._inspect(worker, task)
            return None
        if not worker.has_spoken():
            self._recover(worker, f"died ({describe_exit(worker.end())})")
            return None
        answers, _ = channel.receive(worker.connection)
        self.task = None
        if isinstance(answers, UsageError):
            raise answers
        return list(answers)

    def _send(self) -> None:
        if self._worker is None:
            self._worker = Worker(self._forkserver)
            self._worker.send(self._assignment, self._descriptors)
        self._worker.send((self.task, self._mishaps))

    def _inspect(self, worker: Worker, task: Task[Any]) -> None:
        """Replace a judge that has grown too large, or that shows no sign of life."""
        if time.monotonic() - self._last_inspection < POLL_SECONDS:
            return
        self._last_inspection = time.monotonic()
        mark = worker.marker.get()
        waited = worker.marker.seconds_unchanged()
        if not waited:
            return
        computing = mark.item >= 0 and mark.phase != Stage.WAITING
        most = self._assignment.max_memory
        if computing and memory.over_limit(worker.memory(), most):
            self._recover(worker, f"needed more than {memory.readable_size(most)}", out_of_memory=True)
            return
        tensors = task.cases[max(mark.item, 0)].tensors() if task.cases else []
        extra = _SECONDS_A_GIGABYTE * sum(tensor.nbytes for tensor in tensors) / 2**30
        # A judge that waits for its target keeps moving its mark, so only a stopped one is silent for long.
        limit = processes.STALL_SECONDS + extra
        if computing:
            limit = max(_ORACLE_SECONDS + extra, self._assignment.settings.timeout or 0)
        if waited > limit:
            self._recover(worker, f"gave no answer in {limit:.0f} s")

    def _recover(self, worker: Worker, what: str, out_of_memory: bool = False) -> None:
        mark = worker.marker.get()
        printed = worker.log()
        worker.close()
        self._worker = None
        if mark.item < 0 or mark.phase == Stage.WAITING:  # stopped from outside, or a fault of this tool's
            self._unowned_deaths += 1
            if self._unowned_deaths > _MOST_UNOWNED_DEATHS:
                raise UsageError(f"a judge process keeps failing: it {what}\n{printed[-3000:]}")
        else:
            earlier = self._mishaps.get(mark.item, NO_MISHAP)
            self._mishaps[mark.item] = next_mishap(earlier, Stage(mark.phase), what, out_of_memory)
        self._send()
