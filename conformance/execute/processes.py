"""The owner's side of nurseries and of the workers that they fork."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import psutil

from conformance.execute.worker.forkserver import NUMBER
from conformance.wire import channel as parcels

_BOOT = str(Path(__file__).with_name("worker") / "boot.py")
_LOG_TAIL = 24_000


class NurseryGone(Exception):
    """A nursery has died, so there can be no more workers."""


class Nursery:
    """A warm process in a session of its own. It and all that it forks die when this object's process does."""

    def __init__(self, python: str, module: str, settings: Mapping[str, Any], environment: Mapping[str, str]) -> None:
        self.control, theirs = socket.socketpair()
        lifeline, self._lifeline = os.pipe()
        self._log = parcels.anonymous_file()
        with theirs, open(lifeline, "rb"):
            self.process = subprocess.Popen(
                [python, _BOOT, str(theirs.fileno()), str(lifeline), module, json.dumps(settings)],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=(theirs.fileno(), lifeline),
                env=environment,
                start_new_session=True,
            )

    def log(self) -> str:
        return _tail(self._log, 0)

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.control.close()
        os.close(self._lifeline)
        os.close(self._log)


class Worker:
    """One forked process. Asking for it returns at once; the first use of `pid` waits for the fork."""

    def __init__(self, control: socket.socket) -> None:
        self.channel, channel = socket.socketpair()
        self._status, status = socket.socketpair()
        self._log = parcels.anonymous_file()
        self._marker_file = parcels.anonymous_file(parcels.Marker.SIZE)
        self.marker = parcels.Marker(self._marker_file)
        self._pid: int | None = None
        self._poll = select.poll()
        self._poll.register(self.channel, select.POLLIN)
        self._poll.register(self._status, select.POLLIN)
        with channel, status:
            try:
                socket.send_fds(control, [b"w"], [channel.fileno(), status.fileno(), self._log])
            except OSError:
                raise NurseryGone from None

    @property
    def pid(self) -> int:
        if self._pid is None:
            self._pid = self._number()
        return self._pid

    def forked_within(self, seconds: float) -> bool:
        return self._pid is not None or bool(self._poll.poll(seconds * 1000))

    def send(self, message: Any, attached: Sequence[int] = ()) -> None:
        """A worker that has died is found out by the next read, not here."""
        self.marker.set(-1, 0)
        with contextlib.suppress(ConnectionError):
            parcels.send(self.channel, message, [self._marker_file, *attached])

    def stirs_within(self, seconds: float) -> bool:
        """Wait until the worker has written to its channel or ended."""
        _ = self.pid
        return bool(self._poll.poll(seconds * 1000))

    def has_spoken(self) -> bool:
        try:
            return bool(self.channel.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT))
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
        _ = self.pid
        if not self.has_spoken() and self._poll.poll(0):
            select.select([self._status], [], [], 1.0)  # it has closed its channel: let it finish dying its own death
        with contextlib.suppress(OSError):
            self._status.shutdown(socket.SHUT_WR)
        return self._number()

    def log(self, offset: int = 0) -> str:
        return _tail(self._log, offset)

    def close(self) -> None:
        """The nursery kills the worker when it sees the status socket close."""
        self.channel.close()
        self._status.close()
        os.close(self._log)
        os.close(self._marker_file)

    def _number(self) -> int:
        try:
            data = self._status.recv(NUMBER.size, socket.MSG_WAITALL)
        except ConnectionError:
            data = b""
        if len(data) < NUMBER.size:
            raise NurseryGone
        return int(NUMBER.unpack(data)[0])


def describe_exit(code: int) -> str:
    try:
        return signal.Signals(-code).name
    except ValueError:
        return f"exit status {code}"


def _tail(descriptor: int, offset: int) -> str:
    start = max(offset, os.fstat(descriptor).st_size - _LOG_TAIL)
    return os.pread(descriptor, _LOG_TAIL, start).decode("utf-8", "replace")
