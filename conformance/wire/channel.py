"""Messages between processes, as anonymous files: sending never blocks, and what was written survives a crash.

A file holds any number of messages. Each is a header, a pickle, and then its large buffers, each after its length.
"""

from __future__ import annotations

import io
import mmap
import os
import pickle
import socket
import struct
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any

from conformance.wire import messages as message_types
from conformance.wire.arrays import Packed
from conformance.wire.second_order import SecondKey, SecondPass
from conformance.wire.steps import Observed, Source

MOST_DESCRIPTORS = 200  # Linux takes 253 in one message
_HEADER = struct.Struct("qq")  # the pickle's length, and the count of buffers after it
_LENGTH = struct.Struct("q")
_ALIGNMENT = 64  # of a buffer, so that an array can be a view of it
_IN_BAND = 1 << 16  # smaller buffers are cheaper to copy than to frame
_MAPPED = 1 << 22  # a larger file is mapped, and not read

_PLAIN_TYPES = {
    **{("builtins", kind.__name__): kind for kind in (complex, slice, bytearray)},
    ("builtins", "Ellipsis"): Ellipsis,
    **{(kind.__module__, kind.__name__): kind for kind in (Packed, SecondKey, SecondPass, Observed, Source)},
    **{
        (message_types.__name__, name): kind
        for name, kind in vars(message_types).items()
        if isinstance(kind, type) and kind.__module__ == message_types.__name__
    },
}


def anonymous_file(size: int = 0) -> int:
    if hasattr(os, "memfd_create"):
        descriptor = os.memfd_create("conformance")
    else:
        with tempfile.TemporaryFile() as file:
            descriptor = os.dup(file.fileno())
    if size:
        os.ftruncate(descriptor, size)
    return descriptor


def append(descriptor: int, message: object) -> None:
    large: list[memoryview] = []

    def in_band(buffer: pickle.PickleBuffer) -> bool:
        raw = buffer.raw()
        if raw.nbytes < _IN_BAND:
            return True
        large.append(raw)
        return False

    body = pickle.dumps(message, 5, buffer_callback=in_band)
    _write_all(descriptor, _HEADER.pack(len(body), len(large)) + body)
    for raw in large:
        position = os.lseek(descriptor, 0, os.SEEK_CUR)
        padding = -(position + _LENGTH.size) % _ALIGNMENT
        _write_all(descriptor, _LENGTH.pack(raw.nbytes) + bytes(padding))
        _write_all(descriptor, raw)


def _write_all(descriptor: int, data: bytes | memoryview) -> None:
    written = os.write(descriptor, data)
    while written < len(data):
        written += os.write(descriptor, memoryview(data)[written:])


class _PlainUnpickler(pickle.Unpickler):
    """Keeps a framework's objects, and so its import, out of the process that reads its replies."""

    def find_class(self, module: str, name: str) -> Any:
        try:
            return _PLAIN_TYPES[module, name]
        except KeyError:
            raise pickle.UnpicklingError(f"{module}.{name} is not plain data") from None


def read_all(descriptor: int, plain: bool = False) -> Iterator[Any]:
    """Every whole message of a file. Large buffers are views of it, not copies."""
    size = os.fstat(descriptor).st_size
    data = memoryview(os.pread(descriptor, size, 0) if size < _MAPPED else mmap.mmap(descriptor, size))
    at = 0
    while at + _HEADER.size <= size:
        length, count = _HEADER.unpack_from(data, at)
        at += _HEADER.size
        body = data[at : at + length]
        at += length
        buffers = []
        for _ in range(count):
            if at + _LENGTH.size > size:
                return
            (nbytes,) = _LENGTH.unpack_from(data, at)
            at += _LENGTH.size
            at += -at % _ALIGNMENT
            buffers.append(data[at : at + nbytes])
            at += nbytes
        if at > size:  # the writer died in the middle of this one
            return
        if plain:
            yield _PlainUnpickler(io.BytesIO(body), buffers=buffers).load()
        else:
            yield pickle.loads(body, buffers=buffers)


def send(connection: socket.socket, message: object, attached: Sequence[int] = ()) -> None:
    descriptor = anonymous_file()
    try:
        append(descriptor, message)
        socket.send_fds(connection, [b"m"], [descriptor, *attached])
    finally:
        os.close(descriptor)


def receive(connection: socket.socket, plain: bool = False) -> tuple[Any, list[int]]:
    """The next message, and the descriptors attached to it. Raises EOFError when the other side has gone."""
    try:
        byte, descriptors, _, _ = socket.recv_fds(connection, 1, MOST_DESCRIPTORS + 8)
    except ConnectionError:
        raise EOFError from None
    if not byte or not descriptors:
        raise EOFError
    message_file, *attached = descriptors
    try:
        return next(read_all(message_file, plain)), attached
    finally:
        os.close(message_file)
