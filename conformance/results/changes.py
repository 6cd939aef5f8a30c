"""What differs between two runs, found in bounded memory."""

import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack

import msgspec
from msgspec import Struct

from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.text import counted, line
from conformance.reports.digest import MAX_BUCKETS, message_of, severity
from conformance.reports.wording import environment, named, outcome, own_name
from conformance.results.folder import RunFolder
from conformance.results.severity import checked_threshold, is_below

PART_BYTES = 8_000_000  # of journal, matched in memory at one time
MAX_PARTS = 100  # each is two open files
MAX_CASES_OF_CHANGE = 100
MAX_CASES_OF_SECTION = 3000
ABSENT = "not run"


class ChangedCase(Struct):
    id: str
    name: str
    call: str
    source: str
    message: str


class Change(Struct):
    """The cases of one API that went from one outcome to another."""

    api: str
    before: str
    after: str
    severity: int
    count: int = 0
    cases: list[ChangedCase] = []


class Section:
    def __init__(self, title: str, tone: str) -> None:
        self.title = title
        self.tone = tone
        self.total = 0
        self._changes: dict[tuple[str, str, str], Change] = {}
        self._listed = 0

    def add(self, old: Result | None, new: Result | None, telling: Result) -> None:
        """`telling` is the side whose message explains the change."""
        self.total += 1
        key = (line(telling.api, 80), _outcome(old), _outcome(new))
        change = self._changes.get(key)
        if change is None:
            if len(self._changes) >= MAX_BUCKETS:
                return
            change = self._changes[key] = Change(*key, severity(telling.verdict))
        change.count += 1
        if not change.cases or (change.count <= MAX_CASES_OF_CHANGE and self._listed < MAX_CASES_OF_SECTION):
            self._listed += 1
            name = line(own_name(telling), 100)
            message = line(message_of(telling))
            if message and telling is old:
                message = f"was: {message}"
            change.cases.append(ChangedCase(line(telling.id), name, line(telling.call), line(telling.source), message))

    def worst(self, limit: int = MAX_BUCKETS) -> tuple[list[Change], int]:
        """The worst changes, and how many cases are in none of them."""
        changes = sorted(self._changes.values(), key=lambda change: (change.severity, change.api, -change.count))
        return changes[:limit], self.total - sum(change.count for change in changes[:limit])


class Comparison:
    def __init__(self, old: RunFolder, new: RunFolder, fail_on: str = "minor") -> None:
        self.old, self.new = old, new
        self.fail_on = checked_threshold(fail_on)
        self.exit_status = 0
        self.old_info, self.new_info = old.info(), new.info()
        self.broken = Section("New failures", "bad")
        self.fixed = Section("Fixed", "good")
        self.changed = Section("Changed verdicts", "unsure")
        self.added = Section("Only in the new run", "none")
        self.dropped = Section("Only in the old run", "none")
        self.sections = [self.broken, self.fixed, self.changed, self.added, self.dropped]
        self.shared = 0
        self.unchanged = 0
        self.still_failing = 0
        for pair in _pairs(old, new):
            self._add(*pair)

    def _add(self, old: Result | None, new: Result | None) -> None:
        if new and new.failed and not (old and old.failed) and not is_below(new, self.fail_on):
            self.exit_status = 1
        if old and new:
            self.shared += 1
            self._add_shared(old, new)
        elif new:
            # Like a failure that no baseline lists, one that the old run lacks is new.
            (self.broken if new.failed else self.added).add(None, new, new)
        elif old:
            self.dropped.add(old, None, old)

    def _add_shared(self, old: Result, new: Result) -> None:
        if old.verdict == new.verdict and (not new.failed or (old.kinds == new.kinds and old.phase == new.phase)):
            self.unchanged += 1
            self.still_failing += new.failed
        elif new.failed and not old.failed:
            self.broken.add(old, new, new)
        elif old.failed and new.verdict in ("pass", "rejected"):  # a failure that is no longer judged is not fixed
            self.fixed.add(old, new, old)
        else:
            self.changed.add(old, new, old if new.verdict == "pass" else new)

    @property
    def tone(self) -> str:
        return "bad" if self.broken.total else "unsure" if self.cautions else "good"

    @property
    def headline(self) -> str:
        broken = counted(self.broken.total, "new failure") if self.broken.total else "No new failures"
        return f"{broken}, {self.fixed.total:,} fixed, {self.changed.total:,} changed"

    @property
    def scope(self) -> str:
        return (
            f"{counted(self.shared, 'case')} in both runs; {self.unchanged:,} unchanged,"
            f" with {self.still_failing:,} still failing."
        )

    @property
    def runs(self) -> str:
        return f"{named(self.old_info.target)} ({self.old.path}) -> {named(self.new_info.target)} ({self.new.path})"

    @property
    def differences(self) -> list[tuple[str, str, str]]:
        """The facts of the environment that differ, with the old value and the new."""
        old, new = environment(self.old_info), environment(self.new_info)
        names = [name for name in {**old, **new} if name != "Started" and old.get(name) != new.get(name)]
        return [(name, old.get(name, "none"), new.get(name, "none")) for name in names]

    @property
    def cautions(self) -> list[str]:
        old, new = self.old_info, self.new_info
        checks = {
            "The old run did not finish.": not old.complete,
            "The new run did not finish.": not new.complete,
            "The runs have no case in common.": not self.shared,
            "The runs used different inputs (seed or generator), which can change a verdict by itself.": (
                (old.seed, old.generator_version) != (new.seed, new.generator_version)
            ),
        }
        return [caution for caution, applies in checks.items() if applies]


def _outcome(result: Result | None) -> str:
    if result is None:
        return ABSENT
    return line(outcome(result.verdict, result.kinds, result.phase) if result.failed else result.verdict)


def _pairs(old: RunFolder, new: RunFolder) -> Iterator[tuple[Result | None, Result | None]]:
    """Match results by id. Big journals are first split by id into parts that fit in memory."""
    for folder in (old, new):
        if next(folder.results(), None) is None:
            raise UsageError(f"{folder.path}: the run has no results to compare")
    count = min(old.journal_file.stat().st_size // PART_BYTES + 1, MAX_PARTS)
    with ExitStack() as files:
        for old_part, new_part in zip(_split(old, count, files), _split(new, count, files)):
            unmatched = {result.id: result for result in old_part}
            for result in new_part:
                yield unmatched.pop(result.id, None), result
            yield from ((result, None) for result in unmatched.values())
            unmatched.clear()


def _split(folder: RunFolder, count: int, files: ExitStack) -> list[Iterable[Result]]:
    if count == 1:
        return [folder.results()]
    parts = [files.enter_context(tempfile.TemporaryFile()) for _ in range(count)]  # noqa: SIM115
    for result in folder.results():
        parts[zlib.crc32(result.id.encode()) % count].write(msgspec.json.encode(result) + b"\n")
    for part in parts:
        part.seek(0)
    return [map(msgspec.json.Decoder(Result).decode, part) for part in parts]
