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
from conformance.results.cause_entries import CauseEntry, CauseUpdate, declines_float32
from conformance.results.entries import Entry, KnownFinding, revised
from conformance.results.folder import replacing
from conformance.results.places import place_of

BASELINE_FORMAT = 2


class Baseline(dict[str, Entry]):
    """The entries of single cases, by id, and those of causes."""

    def __init__(self) -> None:
        self.by_cause = False
        self.causes: dict[str, CauseEntry] = {}
        self.unsupported: set[str] = set()  # with `by_cause`: the APIs that may decline a float32 call


class _Version(Struct):
    format_version: int


class _File(Struct, forbid_unknown_fields=True):
    format_version: int
    entries: list[Raw]  # decoded one at a time, so that an error can name its line
    by_cause: bool = False
    unsupported: list[str] = []


class _Key(Struct):
    cause: str | None = None


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise UsageError(f"{path}: no such baseline; create it with --update-baseline")
    baseline = Baseline()
    data, file = _read_file(path)
    baseline.unsupported = set(file.unsupported)
    for line, stored in _with_lines(data, file.entries):
        try:
            entry = _decode_entry(stored)
        except (msgspec.DecodeError, ValueError) as error:
            raise UsageError(f"{path}:{line}: not a baseline's entry: {error}") from None
        if isinstance(entry, CauseEntry):
            if entry.cause in baseline.causes:
                raise UsageError(f"{path}:{line}: the cause {entry.cause} is there twice; keep one entry")
            baseline.causes[entry.cause] = entry
            continue
        if entry.id in baseline:
            raise UsageError(f"{path}:{line}: entry {entry.id} is there twice; list its verdicts in one entry")
        baseline[entry.id] = entry
    baseline.by_cause = file.by_cause or bool(baseline.causes)
    return baseline


def _read_file(path: Path) -> tuple[bytes, _File]:
    try:
        text = read_text(path)
        if not text.strip():
            return b"", _File(BASELINE_FORMAT, [])
        json.loads(text)  # for its errors, which give a line where msgspec's give a byte
        data = text.encode()
        version = msgspec.json.decode(data, type=_Version).format_version
        if version > BASELINE_FORMAT:
            raise UsageError(f"{path}: baseline format {version} needs a newer release of conformance")
        return data, msgspec.json.decode(data, type=_File)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}:{error.colno}: not a baseline: {error.msg}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}: these bytes are not valid text; save the file as UTF-8") from None
    except (OSError, ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"{path}: not a baseline: {error}") from None


def _with_lines(data: bytes, entries: list[Raw]) -> Iterator[tuple[int, bytes]]:
    """Each entry's JSON, with the line on which it starts."""
    line = 1
    position = 0
    for stored in map(bytes, entries):
        start = data.index(stored, position)
        line += data.count(b"\n", position, start)
        yield line, stored
        line += stored.count(b"\n")
        position = start + len(stored)


def _decode_entry(stored: bytes) -> Entry | CauseEntry:
    if msgspec.json.decode(stored, type=_Key).cause is not None:
        of_cause = msgspec.json.decode(stored, type=CauseEntry)
        _check_words(filter(None, [of_cause.severity]), SEVERITIES)
        return of_cause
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


def update_baseline(path: Path, results: Iterable[Result], by_cause: bool = False, seed: int = 0) -> None:
    """Entries for cases that this run did not have are kept, and so is every reason. A file by cause stays so."""
    with _locked(path):
        # Read it again: another run, or the user, may have changed it since this run began.
        baseline = read_baseline(path)
        if by_cause or baseline.by_cause:
            _update_causes(baseline, results, seed)
        else:
            _update_cases(baseline, results, path)
        write_baseline(path, baseline)


def _update_cases(baseline: Baseline, results: Iterable[Result], path: Path) -> None:
    for result in results:
        if result.verdict == "pass" and result.id not in baseline:
            continue
        entry = revised(baseline.pop(result.id, None), result, _file_of(result, path))
        if entry is not None:
            baseline[result.id] = entry


def _update_causes(baseline: Baseline, results: Iterable[Result], seed: int) -> None:
    update = CauseUpdate(baseline.causes, seed)
    for result in results:
        if result.failed and not result.cause:
            raise UsageError("--by-cause: an older release wrote these results, with no causes; run the cases again")
        own = baseline.get(result.id)
        if own is not None and len(own.verdicts) == 1:  # a longer list is a user's, for a case that varies
            del baseline[result.id]
        update.add(result, own.reason if own else "")
        if declines_float32(result):
            baseline.unsupported.add(result.api)
    baseline.causes = update.entries()
    baseline.by_cause = True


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
    causes = sorted(baseline.causes.values(), key=lambda entry: (entry.what, entry.cause))
    cases = sorted(baseline.values(), key=lambda entry: (entry.call, entry.id))
    lines = b",\n".join(map(_on_one_line, [*causes, *cases]))
    head = b'"format_version": %d' % BASELINE_FORMAT
    if baseline.by_cause:
        head += b', "by_cause": true, "unsupported": %s' % _on_one_line(sorted(baseline.unsupported))
    with replacing(path.resolve()) as file:
        file.write(b'{%s, "entries": [\n%s\n]}\n' % (head, lines))


def _on_one_line(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=0)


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
