"""The owner's side of forkservers and of the workers that they fork."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import psutil

from conformance.execute.worker.forkserver import NUMBER
from conformance.wire import channel, log
from conformance.wire.marker import Marker

_BOOT = str(Path(__file__).with_name("worker") / "boot.py")
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
# A fork copies page tables, and a heap of huge pages has few.
_HUGE_PAGES = "glibc.malloc.hugetlb=1"
# A comparison frees and allocates arrays all the time. Memory that goes back to the system must be faulted in again.
_KEPT_MEMORY = f"glibc.malloc.mmap_threshold={1 << 24}:glibc.malloc.trim_threshold={1 << 26}"

START_SECONDS = 300  # for a process that is still working on its imports
STALL_SECONDS = 30  # for a process that should answer at once, or that does no work at all
WRAPPER_SLOWDOWN = 20  # how much longer all may take under a checker such as valgrind


class ForkserverGone(Exception):
    """A forkserver has died or stopped, so there can be no more workers."""


def environment(threads: int, for_judge: bool = False) -> dict[str, str]:
    """This process's variables, and the libraries' threads and the allocator's settings where the user has set none."""
    tunables = f"{_HUGE_PAGES}:{_KEPT_MEMORY}" if for_judge else _HUGE_PAGES
    return {**dict.fromkeys(_THREAD_VARIABLES, str(threads)), "GLIBC_TUNABLES": tunables, **os.environ}


class Forkserver:
    """A warm process in a session of its own. It and all that it forks die when this object's process does."""

    def __init__(
        self,
        python: str,
        module: str,
        settings: Mapping[str, object],
        variables: Mapping[str, str],
        wrapper: Sequence[str] = (),
    ) -> None:
        """Under a `wrapper`, the settings get `output`: a descriptor of the file that the wrapper prints to."""
        self.control, theirs = socket.socketpair()
        lifeline, self._lifeline = os.pipe()
        self._log = channel.anonymous_file()
        self._start_seconds = START_SECONDS * (WRAPPER_SLOWDOWN if wrapper else 1)
        shared = [self._log] if wrapper else []
        if wrapper:
            settings = {**settings, "output": self._log}
        with theirs, open(lifeline, "rb"):
            self._process = subprocess.Popen(
                [*wrapper, python, _BOOT, str(theirs.fileno()), str(lifeline), module, json.dumps(settings)],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=(theirs.fileno(), lifeline, *shared),
                env=variables,
                start_new_session=True,
            )

    def first_message(self, ask: bool = False) -> object:
        """What a new worker says once the imports are done. Raises ForkserverGone, with what went wrong.

        A target greets by itself, in plain data. A judge must be asked.
        """
        try:
            worker = Worker(self.control)
        except ForkserverGone:
            raise self._death() from None
        with contextlib.closing(worker):
            if ask:
                worker.send(None)
            self._wait_while_working(worker.forked_within)
            try:
                _ = worker.pid
            except ForkserverGone:
                raise self._death() from None
            self._wait_while_working(worker.stirs_within)
            if not worker.has_spoken():
                raise ForkserverGone(f"it died ({describe_exit(worker.end())})\n{worker.log()[-2000:]}")
            return channel.receive(worker.connection, plain=not ask)[0]

    def _wait_while_working(self, ready_within: Callable[[float], bool]) -> None:
        """An import may be slow, but one that uses no CPU time for long is waiting for what will not come."""
        waited = idle = 0
        used = -1.0
        while not ready_within(1.0):
            log.trim(self._log)
            before, used = used, self._cpu_seconds()
            waited += 1
            idle = idle + 1 if used - before < 0.005 else 0
            if waited >= self._start_seconds or idle >= STALL_SECONDS:
                raise ForkserverGone(f"it was not ready after {waited} s\n{log.tail(self._log)[-2000:]}".strip())

    def _cpu_seconds(self) -> float:
        total = 0.0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            for process in (root, *root.children(recursive=True)):
                total += sum(process.cpu_times()[:4])  # its own, and those of the children that have ended
        return total

    def _death(self) -> ForkserverGone:
        code = self._process.wait()
        return ForkserverGone(f"it died ({describe_exit(code)})\n{log.tail(self._log)[-2000:]}".strip())

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self.control.close()
        os.close(self._lifeline)
        os.close(self._log)


class Worker:
    """One forked process. Asking for it returns at once; the first use of `pid` waits for the fork.

    `waiting` is called often while this object waits for the forkserver.
    """

    def __init__(self, control: socket.socket, waiting: Callable[[], None] = lambda: None) -> None:
        self.connection, their_connection = socket.socketpair()
        self._status, their_status = socket.socketpair()
        self._log = channel.anonymous_file()
        self._marker_file = channel.anonymous_file(Marker.SIZE)
        self.marker = Marker(self._marker_file)
        self._waiting = waiting
        self._pid: int | None = None
        self._anything = _poll_for(self.connection, self._status)
        with their_connection, their_status:
            try:
                socket.send_fds(control, [b"w"], [their_connection.fileno(), their_status.fileno(), self._log])
            except OSError:
                raise ForkserverGone from None

    @property
    def pid(self) -> int:
        if self._pid is None:
            self._pid = self._next_number()
        return self._pid

    def forked_within(self, seconds: float) -> bool:
        return self._pid is not None or bool(self._anything.poll(seconds * 1000))

    def send(self, message: object, attached: Sequence[int] = ()) -> None:
        """A worker that has died is found out by the next read, not here."""
        self.marker.set(-1, 0)
        with contextlib.suppress(ConnectionError):
            channel.send(self.connection, message, [self._marker_file, *attached])

    def stirs_within(self, seconds: float) -> bool:
        """Wait until the worker has written to its connection or ended."""
        _ = self.pid  # or the pid itself would count as news
        return bool(self._anything.poll(seconds * 1000))

    def has_spoken(self) -> bool:
        try:
            return bool(self.connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT))
        except OSError:
            return False

    def memory(self) -> int:
        try:
            return int(psutil.Process(self.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def end(self) -> int:
        """Kill the worker if it still runs. Returns its exit code, which is negative for a signal."""
        if self.stirs_within(0) and not self.has_spoken():
            _poll_for(self._status).poll(1000)  # it has closed its connection: let it finish dying its own death
        with contextlib.suppress(OSError):
            self._status.shutdown(socket.SHUT_WR)
        return self._next_number()

    def log(self, offset: int = 0) -> str:
        return log.tail(self._log, offset)

    def close(self) -> None:
        """The forkserver kills the worker when it sees the status socket close."""
        self.connection.close()
        self._status.close()
        os.close(self._log)
        os.close(self._marker_file)

    def _next_number(self) -> int:
        """What the forkserver says next: first the pid, then the exit code."""
        status = _poll_for(self._status)
        for _ in range(STALL_SECONDS):  # in steps, so that a suspended machine does not use the time up
            if status.poll(1000):
                break
            self._waiting()
        else:
            raise ForkserverGone(f"It has not answered for {STALL_SECONDS} s.")
        try:
            data = self._status.recv(NUMBER.size, socket.MSG_WAITALL)
        except ConnectionError:
            data = b""
        if len(data) < NUMBER.size:
            raise ForkserverGone
        return int(NUMBER.unpack(data)[0])


def _poll_for(*sockets: socket.socket) -> "select.poll":
    poll = select.poll()
    for each in sockets:
        poll.register(each, select.POLLIN)
    return poll


def describe_exit(code: int) -> str:
    try:
        return signal.Signals(-code).name
    except ValueError:
        return f"exit status {code}"
