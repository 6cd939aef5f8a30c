"""Messages between processes, as anonymous files: sending never blocks, and what was written survives a crash."""

from __future__ import annotations

import io
import mmap
import os
import pickle
import socket
import struct
import tempfile
import time
from collections.abc import Iterator, Sequence
from typing import Any

MOST_DESCRIPTORS = 200
_HEADER = struct.Struct("qq")  # the pickle's length, and the count of buffers after it
_LENGTH = struct.Struct("q")
_MARK = struct.Struct("qqqq")
_IN_BAND = 1 << 16  # smaller buffers are cheaper to copy than to frame


def anonymous_file(size: int = 0) -> int:
    if hasattr(os, "memfd_create"):
        descriptor = os.memfd_create("conformance")
    else:
        with tempfile.TemporaryFile() as file:
            descriptor = os.dup(file.fileno())
    if size:
        os.ftruncate(descriptor, size)
    return descriptor


def append(descriptor: int, message: Any) -> None:
    large: list[memoryview] = []

    def in_band(buffer: pickle.PickleBuffer) -> bool:
        raw = buffer.raw()
        if raw.nbytes >= _IN_BAND:
            large.append(raw)
        return raw.nbytes < _IN_BAND

    body = pickle.dumps(message, 5, buffer_callback=in_band)
    _write_all(descriptor, _HEADER.pack(len(body), len(large)) + body)
    for raw in large:
        padding = -(os.lseek(descriptor, 0, os.SEEK_CUR) + _LENGTH.size) % 64
        _write_all(descriptor, _LENGTH.pack(raw.nbytes) + bytes(padding))
        _write_all(descriptor, raw)


def _write_all(descriptor: int, data: Any) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])


class _PlainUnpickler(pickle.Unpickler):
    """Keeps a framework's objects, and so its import, out of the process that reads its replies."""

    def find_class(self, module: str, name: str) -> Any:
        if module == "builtins" and name in ("complex", "slice", "Ellipsis", "bytearray"):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def messages(descriptor: int, plain: bool = False) -> Iterator[Any]:
    """Every whole message of a file. Large buffers are views of it, not copies."""
    size = os.fstat(descriptor).st_size
    data = memoryview(os.pread(descriptor, size, 0) if size < 1 << 22 else mmap.mmap(descriptor, size))
    at = 0
    while at + _HEADER.size <= size:
        length, count = _HEADER.unpack_from(data, at)
        at += _HEADER.size + length
        body, buffers = data[at - length : at], []
        for _ in range(count):
            if at + _LENGTH.size > size:
                return
            (nbytes,) = _LENGTH.unpack_from(data, at)
            at += _LENGTH.size + -(at + _LENGTH.size) % 64 + nbytes
            buffers.append(data[at - nbytes : at])
        if at > size:
            return
        yield (
            _PlainUnpickler(io.BytesIO(body), buffers=buffers).load() if plain else pickle.loads(body, buffers=buffers)
        )


def send(channel: socket.socket, message: Any, attached: Sequence[int] = ()) -> None:
    descriptor = anonymous_file()
    try:
        append(descriptor, message)
        socket.send_fds(channel, [b"m"], [descriptor, *attached])
    finally:
        os.close(descriptor)


def receive(channel: socket.socket, plain: bool = False) -> tuple[Any, list[int]]:
    """The next message, and the descriptors attached to it. Raises EOFError when the other side has gone."""
    try:
        byte, descriptors, _, _ = socket.recv_fds(channel, 1, MOST_DESCRIPTORS + 8)
    except ConnectionError:
        raise EOFError from None
    if not byte or not descriptors:
        raise EOFError
    try:
        return next(messages(descriptors[0], plain)), descriptors[1:]
    finally:
        os.close(descriptors[0])


class Marker:
    """Shared memory that says which item a worker is at, so that its death or silence has an owner."""

    SIZE = _MARK.size

    def __init__(self, descriptor: int) -> None:
        self._memory = mmap.mmap(descriptor, self.SIZE)
        self._steps = 0
        self._seen, self._looked, self._unchanged = b"", 0.0, 0.0

    def set(self, index: int, phase: int, log_offset: int = 0) -> None:
        self._steps += 1
        # Not pack_into, which clears the memory before it writes.
        self._memory[:] = _MARK.pack(index, phase, log_offset, self._steps)

    def get(self) -> tuple[int, int, int]:
        """The item's index, its phase, and where its output starts in the log."""
        return _MARK.unpack_from(self._memory)[:3]

    def seconds_unchanged(self) -> float:
        """For a reader that calls it often. Time in which the reader did not run, as in a suspend, does not count."""
        now, mark = time.monotonic(), self._memory[:]
        self._unchanged = self._unchanged + min(now - self._looked, 1.0) if mark == self._seen else 0.0
        self._seen, self._looked = mark, now
        return self._unchanged
