"""A list that keeps most of its items on disk, so that memory does not grow with a case file."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator
from typing import IO, Generic, TypeVar

T = TypeVar("T")

_BATCH = 256  # items; a shorter list never touches the disk


class Spool(Generic[T]):
    """Items come back in order, any number of times."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None  # it has no name, so only our own pickles are ever loaded from it
        self._offsets: list[int] = []  # of each full batch in the file
        self._last_batch: list[T] = []

    def __len__(self) -> int:
        return len(self._offsets) * _BATCH + len(self._last_batch)

    def append(self, item: T) -> None:
        self._last_batch.append(item)
        if len(self._last_batch) == _BATCH:
            self._write_batch()

    def __iter__(self) -> Iterator[T]:
        for offset in self._offsets:
            assert self._file is not None
            self._file.seek(offset)
            yield from pickle.load(self._file)
        yield from self._last_batch

    def _write_batch(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the spool
            weakref.finalize(self, self._file.close)
        offset = self._file.seek(0, os.SEEK_END)
        pickle.dump(self._last_batch, self._file, pickle.HIGHEST_PROTOCOL)
        self._offsets.append(offset)
        self._last_batch = []
