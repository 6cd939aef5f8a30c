"""What a process prints, kept in an anonymous file of which only the end matters."""

from __future__ import annotations

import contextlib
import mmap
import os

_SHOWN_BYTES = 24_000
_KEPT_BYTES = 1 << 20


def tail(descriptor: int, offset: int = 0) -> str:
    start = max(offset, os.fstat(descriptor).st_size - _SHOWN_BYTES)
    return os.pread(descriptor, _SHOWN_BYTES, start).decode("utf-8", "replace")


def trim(descriptor: int) -> None:
    """Free the memory of all but the end. Offsets stay valid, since the start becomes a hole."""
    status = os.fstat(descriptor)
    # Without MADV_REMOVE there is no memfd either, so the file is on a disk.
    if status.st_blocks * 512 < 2 * _KEPT_BYTES or not hasattr(mmap, "MADV_REMOVE"):
        return
    length = (status.st_size - _KEPT_BYTES) // mmap.PAGESIZE * mmap.PAGESIZE
    # The writer may empty the file at any moment.
    with contextlib.suppress(OSError, ValueError, OverflowError), mmap.mmap(descriptor, length) as start:
        start.madvise(mmap.MADV_REMOVE)
