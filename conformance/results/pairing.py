"""Matching the results of two runs by id, in bounded memory."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

import msgspec

from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.results.folder import RunFolder

PART_BYTES = 8_000_000  # of journal, matched in memory at one time
MAX_PARTS = 100  # each is two open files


def pairs(old: RunFolder, new: RunFolder) -> Iterator[tuple[Result | None, Result | None]]:
    """Each case's old and new result. Big journals are first split by id into parts that fit in memory."""
    for folder in (old, new):
        if next(folder.results(), None) is None:
            raise UsageError(f"{folder.path}: the run has no results to compare")
    count = min(old.journal_file.stat().st_size // PART_BYTES + 1, MAX_PARTS)
    with ExitStack() as files:
        for old_part, new_part in zip(_split(old, count, files), _split(new, count, files)):
            unmatched = {result.id: result for result in old_part}
            for result in new_part:
                yield unmatched.pop(result.id, None), result
            for result in unmatched.values():
                yield result, None
            unmatched.clear()  # before the next part is read


def _split(folder: RunFolder, count: int, files: ExitStack) -> list[Iterable[Result]]:
    if count == 1:
        return [folder.results()]
    parts = [files.enter_context(tempfile.TemporaryFile()) for _ in range(count)]  # noqa: SIM115
    for result in folder.results():
        parts[int(result.id, 16) % count].write(msgspec.json.encode(result) + b"\n")
    for part in parts:
        part.seek(0)
    decode = msgspec.json.Decoder(Result).decode
    return [map(decode, part) for part in parts]
