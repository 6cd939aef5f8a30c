"""The sections of a comparison: changed cases, grouped and ranked in bounded memory."""

from typing import NamedTuple

from msgspec import Struct

from conformance.explain.known import novelty_of
from conformance.model.cause import needs_in_words, rarity, signature_in_words
from conformance.model.ranking import severity_rank, verdict_rank
from conformance.model.records import Result
from conformance.model.text import line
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
    rank: tuple[bool, int, int, bool, int]  # lower is worse
    count: int = 0
    cases: list[ChangedCase] = []
    apis: list[str] = []  # of all the cases
    cause: str = ""  # of the failure that is shown
    severity: str = ""
    about: str = ""  # the cause in words: "only for complex numbers; a conjugate is missing; known: ..."


class _ChangeKey(NamedTuple):
    subject: str  # a cause, or an API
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
        api = line(shown.api, 80)
        key = _ChangeKey(shown.cause or api, _outcome(old), _outcome(new))
        if key not in self._changes:
            if len(self._changes) >= MAX_CHANGES_OF_SECTION:
                return
            self._changes[key] = _change(api, key, shown, is_old=shown is old)
        change = self._changes[key]
        change.count += 1
        if api not in change.apis:
            change.apis.append(api)
        has_room = change.count <= MAX_CASES_OF_CHANGE and self._listed < MAX_CASES_OF_SECTION
        if has_room or not change.cases:
            self._listed += 1
            change.cases.append(_changed_case(shown, is_old=shown is old))

    def worst(self, limit: int = MAX_CHANGES_OF_SECTION) -> tuple[list[Change], int]:
        """The worst changes, and how many cases are in none of them."""
        ordered = sorted(self._changes.values(), key=lambda change: (change.rank, -change.count, change.api))
        changes = ordered[:limit]
        return changes, self.total - sum(change.count for change in changes)


def _change(api: str, key: _ChangeKey, shown: Result, is_old: bool) -> Change:
    facts = shown.cause_facts
    # Of two equally severe changes, the silent one is the harder to find.
    is_loud = shown.verdict != "mismatch"
    rank = (not shown.failed, severity_rank(shown.severity), rarity(facts), is_loud, verdict_rank(shown.verdict))
    about = [needs_in_words(facts), signature_in_words(facts)]
    if not is_old:
        about.append(novelty_of(shown, shown.severity))
    change = Change(api, key.before, key.after, rank, cause=line(shown.cause), severity=line(shown.severity))
    change.about = "; ".join(filter(None, about))
    return change


def _outcome(result: Result | None) -> str:
    if result is None:
        return "not run"
    return line(outcome_of(result))


def _changed_case(result: Result, is_old: bool) -> ChangedCase:
    message = line(message_of(result))
    if message and is_old:
        message = f"was: {message}"
    return ChangedCase(
        result.id, line(own_name(result), 100), line(result.call), line(result.source), message, line(result.api, 80)
    )
