"""What differs between two runs."""

from typing import NamedTuple

from msgspec import Struct

from conformance.model.ranking import LEAST_SEVERITY, badness, checked_threshold, is_milder
from conformance.model.records import Result
from conformance.model.text import counted, line
from conformance.results.folder import RunFolder
from conformance.results.gate import ExitStatus
from conformance.results.pairing import pairs
from conformance.results.phrases import message_of, outcome_of, own_name

MAX_CHANGES_OF_SECTION = 1000
MAX_CASES_OF_CHANGE = 100
MAX_CASES_OF_SECTION = 3000


class ChangedCase(Struct):
    id: str
    name: str
    call: str
    source: str
    message: str
    api: str = ""


class Change(Struct):
    """The cases of one cause, or else of one API, that went from one outcome to another."""

    api: str  # of the first case
    before: str
    after: str
    rank: tuple[bool, tuple[int, int]]  # lower is worse
    count: int = 0
    cases: list[ChangedCase] = []
    apis: list[str] = []  # of all the cases
    cause: str = ""  # of the failure that is shown
    severity: str = ""
    about: str = ""  # the cause in words: "only for complex numbers; a conjugate is missing; known: ..."


class _ChangeKey(NamedTuple):
    api: str
    before: str
    after: str


class Section:
    def __init__(self, title: str, tone: str, key: str = "") -> None:
        self.key = key  # a word for links and filters
        self.title = title
        self.tone = tone
        self.total = 0
        self._changes: dict[_ChangeKey, Change] = {}
        self._listed = 0

    def add(self, old: Result | None, new: Result | None, shown: Result) -> None:
        """`shown` is the side whose message explains the change."""
        self.total += 1
        key = _ChangeKey(line(shown.api, 80), _outcome(old), _outcome(new))
        if key not in self._changes:
            if len(self._changes) >= MAX_CHANGES_OF_SECTION:
                return
            rank = (not shown.failed, badness(shown.severity, shown.verdict))
            self._changes[key] = Change(key.api, key.before, key.after, rank)
        change = self._changes[key]
        change.count += 1
        has_room = change.count <= MAX_CASES_OF_CHANGE and self._listed < MAX_CASES_OF_SECTION
        if has_room or not change.cases:
            self._listed += 1
            change.cases.append(_changed_case(shown, is_old=shown is old))

    def worst(self, limit: int = MAX_CHANGES_OF_SECTION) -> tuple[list[Change], int]:
        """The worst changes, and how many cases are in none of them."""
        ordered = sorted(self._changes.values(), key=lambda change: (change.rank, change.api, -change.count))
        changes = ordered[:limit]
        return changes, self.total - sum(change.count for change in changes)


class Comparison:
    def __init__(self, old: RunFolder, new: RunFolder, fail_on: str = LEAST_SEVERITY) -> None:
        self.fail_on = checked_threshold(fail_on)
        self.old = old
        self.new = new
        self.old_info = old.checked_info()
        self.new_info = new.checked_info()
        self.broken = Section("New failures", "bad", "new")
        self.tolerated = Section(f"New failures milder than {fail_on}", "unsure", "tolerated")
        self.fixed = Section("Fixed", "good", "fixed")
        self.changed = Section("Changed verdicts", "unsure", "changed")
        self.added = Section("Only in the new run", "none", "added")
        self.dropped = Section("Only in the old run", "none", "dropped")
        self.sections = [self.broken, self.tolerated, self.fixed, self.changed, self.added, self.dropped]
        if fail_on == LEAST_SEVERITY:
            self.sections.remove(self.tolerated)
        self.shared = 0
        self.unchanged = 0
        self.still_failing = 0
        for old_result, new_result in pairs(old, new):
            self._add(old_result, new_result)

    def _add(self, old: Result | None, new: Result | None) -> None:
        if new is None:
            assert old is not None
            self.dropped.add(old, None, old)
            return
        if old is not None:
            self.shared += 1
        # A mild failure that has grown past --fail-on is new. So is one that the old run did not have.
        if self._is_severe(new) and (old is None or not self._is_severe(old)):
            self.broken.add(old, new, new)
        elif new.failed and (old is None or not old.failed):
            self.tolerated.add(old, new, new)
        elif old is None:
            self.added.add(None, new, new)
        elif _is_unchanged(old, new):
            self.unchanged += 1
            self.still_failing += new.failed
        elif old.failed and new.verdict in ("pass", "rejected"):  # a failure that is no longer judged is not fixed
            self.fixed.add(old, new, old)
        elif new.verdict == "pass":
            self.changed.add(old, new, old)
        else:
            self.changed.add(old, new, new)

    def _is_severe(self, result: Result) -> bool:
        return result.failed and not is_milder(result, self.fail_on)

    @property
    def exit_status(self) -> int:
        if self.broken.total:
            return ExitStatus.BROKEN.value
        if self.new_info.gate.oracle_is_broken:
            return ExitStatus.UNDECIDED.value
        return ExitStatus.HOLDS.value

    @property
    def tone(self) -> str:
        if self.broken.total:
            return "bad"
        if self.cautions:
            return "unsure"
        return "good"

    @property
    def headline(self) -> str:
        broken = "No new failures"
        if self.broken.total:
            broken = counted(self.broken.total, "new failure")
        if self.tolerated.total:
            broken += f" at --fail-on {self.fail_on}, {self.tolerated.total:,} milder"
        return f"{broken}, {self.fixed.total:,} fixed, {self.changed.total:,} changed"

    @property
    def cautions(self) -> list[str]:
        """Why the comparison may show less than it seems to."""
        old, new = self.old_info, self.new_info
        cautions = []
        for age, info in (("old", old), ("new", new)):
            if not info.complete:
                cautions.append(f"The {age} run did not finish.")
            if info.gate.oracle_is_broken:
                cautions.append(f"The oracle left too many cases of the {age} run unjudged.")
        if not self.shared:
            cautions.append("The runs have no case in common.")
        if (old.shard, old.select) != (new.shard, new.select):
            cautions.append("The runs chose different cases (--shard or -k).")
        if (old.seed, old.generator_version) != (new.seed, new.generator_version):
            cautions.append("The runs used different inputs (seed or generator), which can change a verdict by itself.")
        return cautions


def _is_unchanged(old: Result, new: Result) -> bool:
    if old.verdict != new.verdict:
        return False
    if not new.failed:
        return True
    # An older run recorded no severities.
    if old.severity and new.severity and old.severity != new.severity:
        return False
    return old.kinds == new.kinds and old.phase == new.phase


def _outcome(result: Result | None) -> str:
    if result is None:
        return "not run"
    return line(outcome_of(result))


def _changed_case(result: Result, is_old: bool) -> ChangedCase:
    message = line(message_of(result))
    if message and is_old:
        message = f"was: {message}"
    return ChangedCase(result.id, line(own_name(result), 100), line(result.call), line(result.source), message)
