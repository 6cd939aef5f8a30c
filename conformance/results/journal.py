"""A run's folder while it is being written: one owner, and a journal that survives a kill."""

import contextlib
import fcntl
import os
from collections.abc import Iterable, Iterator

import msgspec

from conformance.model.errors import FolderError, Remedy, UsageError
from conformance.model.records import Result
from conformance.model.run import Gate, RunInfo
from conformance.results.folder import RunFolder, replacing

_BLOCK_BYTES = 1 << 16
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
            raise FolderError(f"{folder.path}: another run is using this folder", Remedy.OWN_FOLDER) from None
        yield
    finally:
        os.close(descriptor)


def check_ours(folder: RunFolder) -> None:
    """Refuse a folder in which a run would overwrite someone else's files."""
    if folder.info_file.exists():
        folder.info()
        return
    for path in (*folder.report_files, folder.journal_file, folder.groups_file):
        if path.exists():
            raise FolderError(f"{path} was not written by conformance", Remedy.OTHER_FOLDER)


def supersede(folder: RunFolder) -> None:
    """Make sure that an earlier run cannot pass for one that is about to start, and may fail to.

    Its results stay until the new run begins, so that a mistyped option loses nothing.
    """
    check_ours(folder)
    if not folder.info_file.exists():
        return
    info = folder.info()
    info.superseded = True
    reopen(folder, info)


def reopen(folder: RunFolder, info: RunInfo) -> None:
    """Take back a run's conclusion, before its results change."""
    remove_reports(folder)
    info.complete = False
    info.gate = Gate()
    folder.write_info(info)


def begin(folder: RunFolder, info: RunInfo) -> None:
    """Clear an earlier run. Its journal goes first, so that no kill can leave it beside the new run.json."""
    check_ours(folder)
    folder.journal_file.unlink(missing_ok=True)
    remove_reports(folder)
    remove_groups(folder)
    folder.write_info(info)
    folder.journal_file.touch()


def remove_reports(folder: RunFolder) -> None:
    for path in folder.report_files:
        path.unlink(missing_ok=True)


def remove_groups(folder: RunFolder) -> None:
    """The groups and their scripts. A user's own files among the scripts stay."""
    with contextlib.suppress(UsageError):
        for group in folder.groups():
            if group.repro:
                folder.script_file(group).unlink(missing_ok=True)
    folder.groups_file.unlink(missing_ok=True)


def finished_ids(folder: RunFolder) -> set[int]:
    """The cases that have a result. Ids are held as numbers, which take less memory than text."""
    cut_torn_line(folder)
    return {int(result.id, 16) for result in folder.results()}


def cut_torn_line(folder: RunFolder) -> None:
    """Cut the journal after its last whole line, so that more can be appended."""
    folder.journal_file.touch()
    with folder.journal_file.open("rb+") as file:
        end = file.seek(0, os.SEEK_END)
        while end:
            start = file.seek(max(0, end - _BLOCK_BYTES))
            newline = file.read(end - start).rfind(b"\n")
            if newline >= 0:
                end = start + newline + 1
                break
            end = start
        file.truncate(end)


def encode(results: Iterable[Result]) -> bytes:
    return _encoder.encode_lines(results)


def rewrite(folder: RunFolder, results: Iterable[Result]) -> None:
    with replacing(folder.journal_file) as file:
        for result in results:
            file.write(_encoder.encode(result) + b"\n")
