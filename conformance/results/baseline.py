"""The baseline's file: the cases that are known not to pass, and why."""

import fcntl
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from conformance.cases.text import encodable, read_text
from conformance.model.errors import UsageError
from conformance.model.records import FINDING_KINDS, SEVERITIES, VERDICTS, Result
from conformance.results.entries import Entry, KnownFinding, revised
from conformance.results.folder import replacing
from conformance.results.places import place_of

BASELINE_FORMAT = 2

Baseline = dict[str, Entry]


class _Version(Struct):
    format_version: int


class _File(Struct, forbid_unknown_fields=True):
    format_version: int
    entries: list[Raw]  # decoded one at a time, so that an error can name its line


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise UsageError(f"{path}: no such baseline; create it with --update-baseline")
    baseline: Baseline = {}
    for line, stored in _stored_entries(path):
        try:
            entry = _decode_entry(stored)
        except (msgspec.DecodeError, ValueError) as error:
            raise UsageError(f"{path}:{line}: not a baseline's entry: {error}") from None
        if entry.id in baseline:
            raise UsageError(f"{path}:{line}: entry {entry.id} is there twice; list its verdicts in one entry")
        baseline[entry.id] = entry
    return baseline


def _stored_entries(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each entry's JSON, with the line on which it starts."""
    try:
        text = read_text(path)
        if not text.strip():
            return
        json.loads(text)  # for its errors, which give a line where msgspec's give a byte
        data = text.encode()
        version = msgspec.json.decode(data, type=_Version).format_version
        if version > BASELINE_FORMAT:
            raise UsageError(f"{path}: baseline format {version} needs a newer release of conformance")
        entries = msgspec.json.decode(data, type=_File).entries
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}:{error.colno}: not a baseline: {error.msg}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}: these bytes are not valid text; save the file as UTF-8") from None
    except (OSError, ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{path}: not a baseline: {error}") from None
    line = 1
    position = 0
    for stored in map(bytes, entries):
        start = data.index(stored, position)
        line += data.count(b"\n", position, start)
        yield line, stored
        line += stored.count(b"\n")
        position = start + len(stored)


def _decode_entry(stored: bytes) -> Entry:
    entry = msgspec.json.decode(stored, type=Entry)
    if entry.kinds and entry.findings:
        raise ValueError("give `findings` or `kinds`, not both")
    if entry.kinds:
        # Format 1 accepted a kind of finding in any phase, at any severity.
        entry.findings = [KnownFinding(kind) for kind in entry.kinds]
        entry.kinds = []
    severities = [entry.severity, *(finding.severity for finding in entry.findings)]
    _check_words(entry.verdicts, VERDICTS)
    _check_words([finding.kind for finding in entry.findings], FINDING_KINDS)
    _check_words(filter(None, severities), SEVERITIES)
    return entry


def _check_words(words: Iterable[str], known: Sequence[str]) -> None:
    for word in words:
        if word not in known:
            raise ValueError(f"{word!r} is not one of {', '.join(known)}")


def update_baseline(path: Path, results: Iterable[Result]) -> None:
    """Entries for cases that this run did not have are kept, and so is every reason."""
    with _locked(path):
        # Read it again: another run, or the user, may have changed it since this run began.
        baseline = read_baseline(path)
        for result in results:
            if result.verdict == "pass" and result.id not in baseline:
                continue
            entry = revised(baseline.pop(result.id, None), result, _file_of(result, path))
            if entry is not None:
                baseline[result.id] = entry
        write_baseline(path, baseline)


def _file_of(result: Result, baseline_file: Path) -> str:
    place = place_of(result.source)
    if place is None:
        return ""
    return as_entry_file(place.file, baseline_file)


def as_entry_file(case_file: str, baseline_file: Path) -> str:
    """A case file's path as entries hold it, which is the same from every working folder."""
    return encodable(os.path.relpath(os.path.realpath(case_file), baseline_file.resolve().parent))


def write_baseline(path: Path, baseline: Baseline) -> None:
    """One entry a line, in the order of the calls, so that changes read well in a diff."""
    entries = sorted(baseline.values(), key=lambda entry: (entry.call, entry.id))
    lines = b",\n".join(msgspec.json.format(msgspec.json.encode(entry), indent=0) for entry in entries)
    with replacing(path.resolve()) as file:
        file.write(b'{"format_version": %d, "entries": [\n%s\n]}\n' % (BASELINE_FORMAT, lines))


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Wait for other updates of this file. A missing one is created empty."""
    path.parent.mkdir(parents=True, exist_ok=True)
    while True:
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            # An update replaces the file. After a wait, the lock may be on one that is no longer at this path.
            if os.path.samestat(os.fstat(descriptor), path.stat()):
                yield
                return
        finally:
            os.close(descriptor)
