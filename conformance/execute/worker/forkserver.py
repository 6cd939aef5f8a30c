"""A warm process that forks a worker on request, so that a crash costs a fork and not an import.

A request is one byte on the control socket with three descriptors: the worker's channel, a status socket and a log.
The nursery writes the worker's pid to the status socket, and its exit code when it ends. When the other end of that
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

NUMBER = struct.Struct("q")

Work = Callable[[socket.socket], None]


def main() -> None:
    control, lifeline, module, settings = sys.argv[1:]
    del sys.argv[1:]
    _die_with_owner(int(lifeline))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    work: Work = importlib.import_module(module).warm_up(json.loads(settings))
    gc.freeze()  # a collection in a worker would copy every page that holds an object
    try:
        _serve(socket.socket(fileno=int(control)), work)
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


def _serve(control: socket.socket, work: Work) -> None:
    woken, wake = socket.socketpair()
    wake.setblocking(False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wake.fileno(), warn_on_full_buffer=False)
    workers: dict[int, socket.socket] = {}
    selector = selectors.PollSelector()
    selector.register(control, selectors.EVENT_READ)
    selector.register(woken, selectors.EVENT_READ)
    while True:
        for key, _ in selector.select():
            if key.fileobj is control:
                message, descriptors, _, _ = socket.recv_fds(control, 1, 3)
                if not message:
                    return
                channel, status, log = descriptors
                pid = os.fork()
                if pid == 0:
                    signal.set_wakeup_fd(-1)
                    for inherited in (control, woken, wake, socket.socket(fileno=status), *workers.values()):
                        inherited.close()
                    _become_worker(work, channel, log)
                os.close(channel)
                os.close(log)
                workers[pid] = socket.socket(fileno=status)
                selector.register(workers[pid], selectors.EVENT_READ, pid)
                _tell(workers[pid], pid)
            elif key.fileobj is woken:
                woken.recv(4096)
            else:
                selector.unregister(key.fileobj)
                os.kill(key.data, signal.SIGKILL)
        for pid in list(workers):
            ended, wait_status = os.waitpid(pid, os.WNOHANG)
            if ended:
                with workers.pop(pid) as listener:
                    _tell(listener, os.waitstatus_to_exitcode(wait_status))
                    with contextlib.suppress(KeyError):
                        selector.unregister(listener)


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
