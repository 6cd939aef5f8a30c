"""A target's worker: it takes batches of requests, and appends each reply to a file as soon as it has it."""

from __future__ import annotations

import contextlib
import ctypes
import faulthandler
import importlib
import mmap
import os
import platform
import signal
import socket
import struct
import sys
import traceback
import warnings
from typing import Any

from conformance.execute.worker.forkserver import Work
from conformance.frameworks.loading import load
from conformance.wire import channel as parcels

M_PERTURB, POISON = -6, 0xA5
_SIGNAL_STACK = mmap.mmap(-1, 1 << 20, flags=mmap.MAP_PRIVATE)


def warm_up(settings: dict[str, Any]) -> Work:
    """Start the target before forking where that is safe, and otherwise in each worker."""
    warnings.simplefilter("ignore")
    sys.path.extend(settings["paths"])
    may_fork = settings["device"] == "cpu" and sys.platform != "darwin"
    warm = _start(settings, only_if_it_forks=True) if may_fork else None

    def work(channel: socket.socket) -> None:
        target, hello = warm or _start(settings, only_if_it_forks=False) or (None, {})
        # After the framework's own handlers, which these pass the signal on to.
        faulthandler.enable(all_threads=False)
        faulthandler.register(signal.SIGUSR2, all_threads=False)
        _enlarge_signal_stack()
        parcels.send(channel, hello)
        if target is not None:
            _serve(channel, target)

    return work


def _start(settings: dict[str, Any], only_if_it_forks: bool) -> tuple[Any, dict[str, Any]] | None:
    try:
        import numpy

        from conformance.frameworks.target import Target

        adapter = load(settings["adapter"], settings["origin"])
        if not (isinstance(adapter, type) and issubclass(adapter, Target)):
            raise TypeError(f"{settings['adapter']} is not a subclass of conformance.adapter.Target")
        target = adapter(settings["device"], settings["mode"])
        if only_if_it_forks and not target.forks:
            return None
        if settings["mode"] not in target.modes:
            raise RuntimeError(f"it has no mode {settings['mode']}; it has {', '.join(target.modes)}")
        target.start()
        importlib.import_module("conformance.frameworks.modes")  # once, and not in every fork
        _poison_heap(True)
        details = {str(key): str(value) for key, value in target.describe().items()}
        return target, {
            "details": {**details, "numpy": numpy.__version__},
            "python": platform.python_version(),
            "framework": str(target.framework),
            "gradients": bool(target.gradients),
            "slow": bool(target.slow_first_calls),
        }
    except BaseException as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else ""
        return None, {
            "error": f"{type(error).__name__}: {error}",
            "missing": missing,
            "traceback": traceback.format_exc(),
        }


def _enlarge_signal_stack() -> None:
    """The framework's handler runs on faulthandler's small stack, and overflows it before it prints its traceback."""
    if sys.platform == "linux":
        address = ctypes.addressof(ctypes.c_char.from_buffer(_SIGNAL_STACK))
        ctypes.CDLL(None).sigaltstack(struct.pack("PiN", address, 0, len(_SIGNAL_STACK)), None)


def _poison_heap(on: bool) -> None:
    """Have glibc fill fresh memory, so that a kernel which reads it is wrong every time and not by chance."""
    with contextlib.suppress(AttributeError, OSError):
        ctypes.CDLL(None).mallopt(M_PERTURB, POISON * on)


def _serve(channel: socket.socket, target: Any) -> None:
    from conformance.frameworks.execution import SET_UP
    from conformance.frameworks.modes import execute_in_mode

    marker, index, log_offset, served = None, 0, 0, 0

    def enter(phase: int) -> None:
        assert marker is not None
        marker.set(index, phase, log_offset)

    while True:
        try:
            requests, (marker_file, replies, *shared) = parcels.receive(channel)
        except EOFError:
            return
        marker = marker or parcels.Marker(marker_file)
        if os.lseek(2, 0, os.SEEK_CUR):
            os.ftruncate(2, 0)
            os.lseek(2, 0, os.SEEK_SET)
        for index, request in enumerate(requests):  # noqa: B007
            log_offset = os.lseek(2, 0, os.SEEK_CUR)
            enter(SET_UP)
            if shared:
                request["tensors"] = [_attached(tensor, shared) for tensor in request["tensors"]]
            if "plain heap" in request:
                _poison_heap(False)
            reply = execute_in_mode(target, request, enter)
            request.clear()
            parcels.append(replies, reply)
            served += 1
            if reply.get("error", {}).get("category") == "sticky" or served == target.cases_per_process:
                return
            del reply
        for descriptor in (marker_file, replies, *shared):
            os.close(descriptor)
        channel.sendall(b"d")


def _attached(tensor: tuple[Any, ...], shared: list[int]) -> tuple[Any, ...]:
    """A large input's data is the index of a file that the judge shares."""
    dtype, shape, data, *rest = tensor
    return (dtype, shape, mmap.mmap(shared[data], 0, prot=mmap.PROT_READ), *rest) if type(data) is int else tensor
