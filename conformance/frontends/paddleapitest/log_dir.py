"""`checkpoint.txt` and the class files. A line is done once it is in the checkpoint, which is written last."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from io import RawIOBase
from pathlib import Path

from conformance.frontends.paddleapitest.classes import CLASSES
from conformance.results.folder import replacing


def as_bytes(line: str) -> bytes:
    try:
        return line.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half a UTF-16 unit
        return line.encode("utf-8", "backslashreplace")


def key_of(line: bytes) -> int:
    """Stands for a line in sets, which hold millions."""
    return int.from_bytes(hashlib.blake2b(line, digest_size=8).digest(), "little")


def _lines(path: Path) -> Iterator[bytes]:
    if path.exists():
        with path.open("rb") as file:
            yield from (line.rstrip(b"\r\n") for line in file if line.strip())


class LogDir(ExitStack):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.checkpoint = path / "checkpoint.txt"
        self.class_files = {name: path / f"api_config_{name}.txt" for name in CLASSES}
        self.files = [self.checkpoint, *self.class_files.values()]
        self._open: dict[Path, RawIOBase] = {}

    def checkpointed(self) -> Iterator[bytes]:
        return _lines(self.checkpoint)

    def counts(self) -> dict[str, int]:
        return {name: sum(1 for _ in _lines(path)) for name, path in self.class_files.items()}

    def prepare(self, done: set[int], coming: Iterable[bytes]) -> None:
        """Take the lines that are about to run out of the class files, so that each ends in only one."""
        strays = {key_of(line) for path in self.class_files.values() for line in _lines(path)} - done
        again = strays.intersection(map(key_of, coming)) if strays else set()
        for path in self.files:
            path.touch()
            if again and any(key_of(line) in again for line in _lines(path)):
                with replacing(path) as file:
                    file.writelines(line + b"\n" for line in _lines(path) if key_of(line) not in again)
            self._open[path] = self.enter_context(path.open("ab+", buffering=0))
            size = path.stat().st_size
            if size and os.pread(self._open[path].fileno(), 1, size - 1) != b"\n":
                self._append(path, b"")  # an editor left the last line open

    def record(self, line: bytes, name: str) -> None:
        self._append(self.class_files[name], line)
        self._append(self.checkpoint, line)

    def _append(self, path: Path, line: bytes) -> None:
        file, data = self._open[path], line + b"\n"
        written = 0
        try:
            while written < len(data):
                written += file.write(data[written:]) or 0
        except OSError:  # a full disk must not leave part of a line
            file.truncate(file.tell() - written)
            raise
