"""Shared memory that says which item a worker is at, so that its death or its silence has an owner."""

from __future__ import annotations

import mmap
import struct
import time
from typing import NamedTuple

_LAYOUT = struct.Struct("qqqq")  # a Mark, and a count that changes with every write


class Mark(NamedTuple):
    item: int  # -1 before the worker has begun its batch
    phase: int
    log_offset: int  # where the item's printed output starts


class Marker:
    SIZE = _LAYOUT.size

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, self.SIZE)
        self._writes = 0
        self._last_seen = b""
        self._last_look = 0.0
        self._unchanged = 0.0

    def set(self, item: int, phase: int, log_offset: int = 0) -> None:
        self._writes += 1
        # Not pack_into, which clears the memory before it writes.
        self._memory[:] = _LAYOUT.pack(item, phase, log_offset, self._writes)

    def get(self) -> Mark:
        return Mark(*_LAYOUT.unpack_from(self._memory)[:3])

    def seconds_unchanged(self) -> float:
        """For a reader that calls it often. Time in which the reader did not run, as in a suspend, does not count."""
        now, seen = time.monotonic(), self._memory[:]
        if seen == self._last_seen:
            self._unchanged += min(now - self._last_look, 1.0)
        else:
            self._unchanged = 0.0
        self._last_seen, self._last_look = seen, now
        return self._unchanged
