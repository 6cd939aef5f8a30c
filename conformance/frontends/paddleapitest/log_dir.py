"""`checkpoint.txt` and the class files. A line is done once it is in the checkpoint, which is written last."""

import hashlib
import os
import shutil
from collections.abc import Container, Iterable, Iterator
from contextlib import ExitStack
from io import RawIOBase
from pathlib import Path

from conformance.frontends.paddleapitest.classes import CLASSES, FORMER_CLASSES, NARROWED_CLASSES
from conformance.results.folder import replacing


def as_bytes(line: str) -> bytes:
    try:
        return line.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half a UTF-16 unit
        return line.encode("utf-8", "backslashreplace")


def as_text(line: bytes) -> str:
    return line.decode("utf-8", "surrogateescape")


def key_of(line: bytes) -> int:
    """Stands for a line in sets, which hold millions."""
    return int.from_bytes(hashlib.blake2b(line, digest_size=8).digest(), "little")


def lines_of(path: Path) -> Iterator[bytes]:
    if path.exists():
        with path.open("rb") as file:
            yield from (line.rstrip(b"\r\n") for line in file if line.strip())


class LogDir(ExitStack):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.checkpoint = path / "checkpoint.txt"
        # A line that is run again leaves its class file. It waits here, so that a kill cannot lose it.
        self.retest_queue = path / "retest_queue.txt"
        self.class_files = {name: path / f"api_config_{name}.txt" for name in (*CLASSES, *FORMER_CLASSES)}
        self.files = [self.checkpoint, *self.class_files.values()]
        self._open: dict[Path, RawIOBase] = {}

    def counts(self) -> dict[str, int]:
        """Each line counts once, in its own class."""
        counts = dict.fromkeys(CLASSES, 0)
        counted: set[int] = set()
        exact = [name for name in CLASSES if name not in NARROWED_CLASSES]
        for name in (*exact, *NARROWED_CLASSES):
            before = len(counted)
            counted.update(map(key_of, lines_of(self.class_files[name])))
            counts[name] = len(counted) - before
        return counts

    def adopt_former_classes(self) -> None:
        """A folder of the first release has only the old names, and a script takes a missing file for no failures."""
        for former, name in FORMER_CLASSES.items():
            if self.class_files[former].exists() and not self.class_files[name].exists():
                with self.class_files[former].open("rb") as old, replacing(self.class_files[name]) as new:
                    shutil.copyfileobj(old, new)

    def queue_for_retest(self, names: Iterable[str]) -> None:
        """Take the lines of these classes out of the checkpoint."""
        keys: set[int] = set()
        with replacing(self.retest_queue) as queue:
            queue.writelines(line + b"\n" for line in lines_of(self.retest_queue))
            for name in names:
                for line in lines_of(self.class_files[name]):
                    keys.add(key_of(line))
                    queue.write(line + b"\n")
        _remove(self.checkpoint, keys)

    def prepare(self, done: set[int], coming: Iterable[bytes]) -> None:
        """Open the files. The lines that are about to run leave the class files, so that each ends in only one."""
        unfinished = {key_of(line) for path in self.class_files.values() for line in lines_of(path)} - done
        again: set[int] = set()
        if unfinished:  # otherwise the lists need not be read
            again = unfinished.intersection(map(key_of, coming))
        for path in self.files:
            if again:
                _remove(path, again)
            self._open[path] = self.enter_context(path.open("ab+", buffering=0))
            size = path.stat().st_size
            if size and os.pread(self._open[path].fileno(), 1, size - 1) != b"\n":
                self._append(path, b"")  # an editor left the last line open

    def record(self, line: bytes, names: Iterable[str]) -> None:
        for name in names:
            self._append(self.class_files[name], line)
        self._append(self.checkpoint, line)

    def _append(self, path: Path, line: bytes) -> None:
        file = self._open[path]
        data = line + b"\n"
        written = 0
        try:
            while written < len(data):
                written += file.write(data[written:]) or 0
        except OSError:  # a full disk must not leave part of a line
            file.truncate(file.tell() - written)
            raise


def _remove(path: Path, keys: Container[int]) -> None:
    if any(key_of(line) in keys for line in lines_of(path)):
        with replacing(path) as file:
            file.writelines(line + b"\n" for line in lines_of(path) if key_of(line) not in keys)
