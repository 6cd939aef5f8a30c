"""A warm process that forks a worker on request, so that a crash costs a fork and not an import.

A request is one byte on the control socket with three descriptors: the worker's channel, a status socket and a log.
The forkserver writes the worker's pid to the status socket, and its exit code when it ends. When the other end of that
socket closes, it kills the worker.
"""

from __future__ import annotations

import contextlib
import fcntl
import gc
import importlib
import json
import os
import resource
import selectors
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable
from typing import NamedTuple

from conformance.wire.log import trim

NUMBER = struct.Struct("q")

_TRIM_SECONDS = 0.05

Work = Callable[[socket.socket], None]


def main() -> None:
    control, lifeline, module, settings = sys.argv[1:]
    del sys.argv[1:]
    _die_with_owner(int(lifeline))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    work: Work = importlib.import_module(module).warm_up(json.loads(settings))
    gc.freeze()  # a collection in a worker would copy every page that holds an object
    try:
        _Forkserver(socket.socket(fileno=int(control)), work).serve()
    except Exception:
        traceback.print_exc()
    os.killpg(0, signal.SIGKILL)


def _die_with_owner(lifeline: int) -> None:
    """Have the kernel signal the whole process group when the owner's end of a pipe closes, however it ends."""
    with contextlib.suppress(OSError):  # then the end of the control socket does it, a little later
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        if hasattr(fcntl, "F_SETSIG"):
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
        if os.read(lifeline, 1) == b"":
            os._exit(1)


class _Child(NamedTuple):
    status: socket.socket
    log: int


class _Forkserver:
    def __init__(self, control: socket.socket, work: Work) -> None:
        self._control = control
        self._work = work
        self._children: dict[int, _Child] = {}
        # A child's end wakes the loop through this pair of sockets.
        self._woken, self._wake = socket.socketpair()
        self._wake.setblocking(False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self._wake.fileno(), warn_on_full_buffer=False)
        self._selector = selectors.PollSelector()
        self._selector.register(control, selectors.EVENT_READ)
        self._selector.register(self._woken, selectors.EVENT_READ)

    def serve(self) -> None:
        """Until the owner closes the control socket."""
        while True:
            for key, _ in self._selector.select(_TRIM_SECONDS):
                if key.fileobj is self._control:
                    message, descriptors, _, _ = socket.recv_fds(self._control, 1, 3)
                    if not message:
                        return
                    self._fork(*descriptors)
                elif key.fileobj is self._woken:
                    self._woken.recv(4096)
                else:  # a status socket has closed
                    self._selector.unregister(key.fileobj)
                    os.kill(key.data, signal.SIGKILL)
            for pid, child in list(self._children.items()):
                trim(child.log)
                self._reap(pid, child)

    def _fork(self, channel: int, status: int, log: int) -> None:
        pid = os.fork()
        if pid == 0:
            signal.set_wakeup_fd(-1)
            os.close(status)
            for inherited in (self._control, self._woken, self._wake):
                inherited.close()
            for sibling in self._children.values():
                sibling.status.close()
                os.close(sibling.log)
            _become_worker(self._work, channel, log)
        os.close(channel)
        child = self._children[pid] = _Child(socket.socket(fileno=status), log)
        self._selector.register(child.status, selectors.EVENT_READ, pid)
        _tell(child.status, pid)

    def _reap(self, pid: int, child: _Child) -> None:
        ended, wait_status = os.waitpid(pid, os.WNOHANG)
        if not ended:
            return
        del self._children[pid]
        _tell(child.status, os.waitstatus_to_exitcode(wait_status))
        with contextlib.suppress(KeyError):
            self._selector.unregister(child.status)
        child.status.close()
        os.close(child.log)


def _tell(listener: socket.socket, number: int) -> None:
    with contextlib.suppress(OSError):
        listener.sendall(NUMBER.pack(number))


def _become_worker(work: Work, channel: int, log: int) -> None:
    code = 1
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.set_inheritable(channel, False)
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.close(log)
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
            score.write("1000")  # when the machine runs out, lose a case and not the run
        work(socket.socket(fileno=channel))
        code = 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)
