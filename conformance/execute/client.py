"""The judge's side of a target: batches go in, and every job gets a reply, whatever the process does."""

import os
import socket
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from conformance.execute.deaths import describe_death, has_crashed
from conformance.execute.limits import Job
from conformance.execute.processes import STALL_SECONDS, ForkserverGone, Worker, describe_exit
from conformance.execute.worker.heap import WHERE_ARE_YOU
from conformance.model.memory import over_limit
from conformance.wire import channel
from conformance.wire.messages import Failure, Phase, Reply, StartFailure, Trouble

_HISTORY = 512  # jobs remembered, to find one that corrupted the process
_HISTORY_BYTES = 1 << 18  # larger ones are not kept
_MOST_IDLE_DEATHS = 3
_COLD_START_SECONDS = 600  # for a worker that imports the framework itself


class Response(NamedTuple):
    reply: Reply
    history: list[Job]  # shared by the responses of one batch
    position: int  # of this job in the history

    @property
    def earlier(self) -> list[Job]:
        """What the process had run before this job."""
        return self.history[: self.position]


class TargetClient:
    """`waiting` is called many times a second while the target works, to show that this process is alive."""

    def __init__(self, control: socket.socket, waiting: Callable[[], None]) -> None:
        self._control = control
        self._waiting = waiting
        self._worker: Worker | None = None
        self._greeted = False
        self._traced = False
        self._pending: Sequence[Job] = ()
        self._reply_file = -1
        self._history: deque[Job] = deque(maxlen=_HISTORY)  # what the current process has run

    def restart(self, traced: bool = False) -> None:
        """The next job gets a fresh process. A `traced` one prints its native stack if it dies, which is slow."""
        self._traced = traced
        if self._worker is not None:
            self._worker.close()
        self._worker = None
        self._history.clear()

    def run(self, jobs: Sequence[Job]) -> list[Response]:
        self.submit(jobs)
        return self.collect()

    def run_afresh(self, jobs: Sequence[Job]) -> list[Response]:
        """In a process that has run nothing else, and will run nothing more."""
        self.restart(traced=True)
        responses = self.run(jobs)
        self.restart()
        return responses

    def submit(self, jobs: Sequence[Job]) -> None:
        self._pending = jobs
        if not jobs:
            return
        if self._worker is None:
            self._worker = Worker(self._control, self._waiting)
            self._greeted = False
        self._reply_file = channel.anonymous_file()
        input_files = [file for job in jobs for file in job.files]
        self._worker.send(([job.request for job in jobs], self._traced), [self._reply_file, *input_files])

    def collect(self) -> list[Response]:
        """The responses to the submitted batch. After a death, a fresh process takes the rest."""
        responses: list[Response] = []
        idle_deaths = 0
        while self._pending:
            worker, pending = self._worker, self._pending
            assert worker is not None
            trouble = self._wait(worker, pending)
            exit_code = 0 if trouble is None else worker.end()
            replies = self._read_replies()[: len(pending)]
            mark = worker.marker.get()
            # A process that died between jobs was harmed by one that it had finished. The next is not to blame.
            if trouble is not None and mark.item == len(replies) < len(pending):
                printed = worker.log(mark.log_offset)
                death = describe_death(trouble, exit_code, Phase(mark.phase), printed, pending[mark.item])
                replies.append(Reply(failure=death))
            idle_deaths = 0 if replies else idle_deaths + 1
            if idle_deaths > _MOST_IDLE_DEATHS:
                how = describe_exit(exit_code)
                raise ForkserverGone(f"the target dies before it takes a case ({how})\n{worker.log()}")
            responses += self._remember(pending[: len(replies)], replies)
            if trouble is not None:
                self.restart()
            self.submit(pending[len(replies) :])
        return responses

    def _remember(self, jobs: Sequence[Job], replies: list[Reply]) -> list[Response]:
        history = [*self._history, *jobs]
        responses = [Response(reply, history, position) for position, reply in enumerate(replies, len(self._history))]
        self._history.extend(job for job in jobs if job.nbytes < _HISTORY_BYTES)
        return responses

    def _read_replies(self) -> list[Reply]:
        replies: list[Reply] = []
        try:
            replies.extend(channel.read_all(self._reply_file, plain=True))
        except Exception as error:  # a kernel that writes out of bounds can reach the reply's bytes
            replies.append(Reply(failure=Failure(Trouble.CRASH, Phase.FORWARD, "corrupt reply", str(error))))
        finally:
            os.close(self._reply_file)
        return replies

    def _wait(self, worker: Worker, pending: Sequence[Job]) -> Trouble | None:
        """Returns None when the batch is done, or else why it is not."""
        while True:
            self._waiting()
            if not worker.stirs_within(0.05):
                if trouble := self._overrun(worker, pending):
                    return trouble
            elif not worker.has_spoken():
                return Trouble.CRASH
            elif self._greeted:
                worker.connection.recv(1)
                return None
            else:
                hello, _ = channel.receive(worker.connection, plain=True)
                if isinstance(hello, StartFailure):
                    raise ForkserverGone(f"the target cannot start again: {hello.message}")
                self._greeted = True

    def _overrun(self, worker: Worker, pending: Sequence[Job]) -> Trouble | None:
        mark = worker.marker.get()
        job = pending[min(max(mark.item, 0), len(pending) - 1)]
        if over_limit(worker.memory(), job.memory):
            return Trouble.MEMORY
        waited = worker.marker.seconds_unchanged()
        # A framework's crash handler allocates, and so deadlocks when the crash was inside malloc.
        if waited > 0.5 and has_crashed(worker.log(mark.log_offset)):
            recovered = worker.stirs_within(2.0) and worker.has_spoken()
            return None if recovered else Trouble.CRASH
        limit = job.timeout
        if mark.item < 0:
            limit = STALL_SECONDS if self._greeted else _COLD_START_SECONDS
        if waited <= limit:
            return None
        worker.signal(WHERE_ARE_YOU)
        time.sleep(0.02)  # for it to print its stack
        return Trouble.TIMEOUT
