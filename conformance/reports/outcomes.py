"""The outcomes that report.html counts. Every case has exactly one, so their counts add up to the run."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum

from msgspec import Struct

from conformance.model.records import FAILING, UNJUDGED
from conformance.model.run import RunInfo, Standing


class Outcome(str, Enum):
    """Worst first."""

    NEW = "new"
    TOLERATED = "tolerated"
    KNOWN = "known"
    UNJUDGED = "unjudged"
    FIXED = "fixed"
    PASSED = "passed"
    REFUSED = "refused"


class Tile(Struct):
    """How the page shows an outcome. Each has a sign as well as a colour."""

    key: str
    label: str
    word: str  # beside one case or group; empty where the verdict says it all
    sign: str
    tone: str
    count: int
    always_shown: bool


def outcome_of(verdict: str, standing: str) -> Outcome:
    if standing == Standing.TOLERATED:
        return Outcome.TOLERATED
    if standing == Standing.NEW:
        return Outcome.NEW
    if verdict in FAILING:
        # The failures of an unfinished run have no standing yet.
        return Outcome.KNOWN if standing == Standing.KNOWN else Outcome.NEW
    if verdict in UNJUDGED:
        return Outcome.UNJUDGED
    if standing == Standing.FIXED:
        return Outcome.FIXED
    if verdict == "pass":
        return Outcome.PASSED
    return Outcome.REFUSED


def tiles(info: RunInfo, counts: Counter[Outcome]) -> list[Tile]:
    gate = info.gate
    has_baseline = bool(gate.baseline)

    def tile(outcome: Outcome, label: str, word: str, sign: str, tone: str, always_shown: bool = True) -> Tile:
        return Tile(outcome.value, label, word, sign, tone, counts[outcome], always_shown)

    if _updated_the_baseline(info):
        new = tile(Outcome.NEW, "added to the baseline", "added", "+", "known", always_shown=False)
    elif has_baseline:
        new = tile(Outcome.NEW, "new against the baseline", "new", "✕", "bad")
    elif gate.strict:
        new = tile(Outcome.NEW, "failing or, with --strict, not judged", "", "✕", "bad")
    else:
        new = tile(Outcome.NEW, "failing", "", "✕", "bad")

    if gate.strict and not gate.holds:
        fixed = tile(Outcome.FIXED, "fixed, which --strict wants removed", "fixed", "↑", "bad", has_baseline)
    else:
        fixed = tile(Outcome.FIXED, "fixed", "fixed", "↑", "good", has_baseline)

    return [
        new,
        tile(Outcome.TOLERATED, f"milder than {gate.fail_on}", "tolerated", "~", "known", always_shown=False),
        tile(Outcome.KNOWN, "known failures", "known", "!", "known", has_baseline),
        tile(Outcome.UNJUDGED, "not judged", "", "?", "unsure", has_baseline or not gate.strict),
        fixed,
        tile(Outcome.PASSED, "passed", "", "✓", "good"),
        tile(Outcome.REFUSED, "refused by both sides", "", "–", "none"),
    ]


def _updated_the_baseline(info: RunInfo) -> bool:
    # New cases leave the gate holding only when --update-baseline has just listed them.
    return bool(info.gate.baseline) and info.gate.holds and info.gate.new > 0


def new_without_failing(info: RunInfo, verdicts: Counter[str]) -> Iterator[tuple[str, int, str]]:
    """Of the verdicts of the new cases, those that are no failure: each with its count, and why it is new."""
    for verdict, count in verdicts.items():
        if verdict in FAILING:
            continue
        if info.gate.baseline:
            yield verdict, count, "with a baseline, a case that does not pass needs an entry with its verdict"
        else:
            yield verdict, count, "--strict wants every case judged"
