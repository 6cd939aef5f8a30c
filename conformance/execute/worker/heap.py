"""Making faults of memory show: a filled heap, and room for a crash's traceback."""

from __future__ import annotations

import contextlib
import ctypes
import faulthandler
import mmap
import signal
import struct
import sys

M_PERTURB = -6  # glibc's option for mallopt
POISON = 0xA5  # freed memory gets this byte, and fresh memory its complement
WHERE_ARE_YOU = signal.SIGUSR2  # makes a worker print its Python stack

_FATAL_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)
_SIGNAL_STACK = mmap.mmap(-1, 1 << 20, flags=mmap.MAP_PRIVATE)


def poison_heap(on: bool) -> None:
    """Have glibc fill fresh memory, so that a kernel which reads it is wrong every time and not by chance."""
    with contextlib.suppress(AttributeError, OSError):  # another C library
        ctypes.CDLL(None).mallopt(M_PERTURB, POISON if on else 0)


def report_crashes(natively: bool) -> None:
    """Call this after the framework has set its own handlers. With `natively`, these pass the signal on to them."""
    if not natively:
        for fatal in _FATAL_SIGNALS:
            signal.signal(fatal, signal.SIG_DFL)
    faulthandler.enable(all_threads=False)
    faulthandler.register(WHERE_ARE_YOU, all_threads=False)
    # The framework's handler runs on faulthandler's small stack, and would overflow it before printing anything.
    if sys.platform == "linux":
        address = ctypes.addressof(ctypes.c_char.from_buffer(_SIGNAL_STACK))
        ctypes.CDLL(None).sigaltstack(struct.pack("PiN", address, 0, len(_SIGNAL_STACK)), None)
