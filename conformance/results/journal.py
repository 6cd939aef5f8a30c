"""A run's folder while it is being written: one owner, and a journal that survives a kill."""

import contextlib
import fcntl
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.results.folder import RunFolder, replacing

_REPORTS = ("report.html", "summary.md", "junit.xml")
_encoder = msgspec.json.Encoder()


@contextlib.contextmanager
def owning(folder: RunFolder) -> Iterator[None]:
    """Hold the folder's lock. The kernel releases it however this process ends."""
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder.path, os.O_RDONLY)
    except OSError as error:
        raise UsageError(f"{folder.path}: cannot be used as a run's folder: {error.strerror}") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"{folder.path}: another run is using this folder; give this one its own --out") from None
        yield
    finally:
        os.close(descriptor)


def check_ours(folder: RunFolder) -> None:
    """Refuse a folder in which a run would overwrite someone else's files."""
    if folder.info_file.exists():
        folder.info()
        return
    for name in (*_REPORTS, folder.journal_file.name, folder.groups_file.name):
        if (folder.path / name).exists():
            raise UsageError(f"{folder.path / name} was not written by conformance; use another --out")


def begin(folder: RunFolder, info: RunInfo) -> None:
    """Clear an earlier run. Its journal goes first, so that no kill can leave it beside the new run.json."""
    check_ours(folder)
    folder.journal_file.unlink(missing_ok=True)
    clear_reports(folder)
    folder.write_info(info)
    folder.journal_file.touch()


def clear_reports(folder: RunFolder) -> None:
    with contextlib.suppress(UsageError):
        for group in folder.groups():
            if group.repro:
                (folder.path / "repro" / Path(group.repro).name).unlink(missing_ok=True)
    for name in (*_REPORTS, folder.groups_file.name):
        (folder.path / name).unlink(missing_ok=True)


def finished_ids(folder: RunFolder) -> set[int]:
    """The cases that have a result. A torn last line is cut off, so that its case runs again."""
    folder.journal_file.touch()
    with folder.journal_file.open("rb+") as file:
        end = file.seek(0, os.SEEK_END)
        while end:
            start = file.seek(max(0, end - (1 << 16)))
            if (newline := file.read(end - start).rfind(b"\n")) >= 0:
                end = start + newline + 1
                break
            end = start
        file.truncate(end)
    return {int(result.id, 16) for result in folder.results()}


def encode(results: Iterable[Result]) -> bytes:
    return _encoder.encode_lines(results)


def rewrite(folder: RunFolder, results: Iterable[Result]) -> None:
    with replacing(folder.journal_file) as file:
        for result in results:
            file.write(_encoder.encode(result) + b"\n")
