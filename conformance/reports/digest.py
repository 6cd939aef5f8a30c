"""What the summaries say about a run, gathered in bounded memory."""

import re
from collections import Counter
from collections.abc import Hashable

from msgspec import Struct

from conformance.model.records import FAILING, UNJUDGED, VERDICTS, Result
from conformance.model.run import Group
from conformance.model.text import gist
from conformance.results.folder import RunFolder

MAX_BUCKETS = 1000
MAX_ANNOTATED_LINES = 50
# Reasons that differ only in quoted names, shapes and numbers (but not a dtype's width) are told as one.
_PARTICULARS = re.compile(r"`\w+`|\[[\d, ]*\]|\b\d+(?:[.,e+-]+\d+)*")


def breaks_gate(result: Result) -> bool:
    return result.standing == "new" or (result.standing not in ("known", "tolerated") and result.verdict in FAILING)


def message_of(result: Result) -> str:
    """Why the case did not pass."""
    if result.reason:
        return result.reason
    if result.findings:
        return result.findings[0].message
    return f"{result.error.type}: {result.error.message}" if result.error else ""


class Bucket(Struct):
    """Results that are told as one line."""

    example: Result
    count: int
    apis: set[str]


class Tally:
    """Counts results by a key. Past MAX_BUCKETS keys, new ones add to the total alone."""

    def __init__(self) -> None:
        self.total = 0
        self._buckets: dict[Hashable, Bucket] = {}

    def add(self, key: Hashable, result: Result) -> None:
        self.total += 1
        bucket = self._buckets.get(key)
        if bucket is not None:
            bucket.count += 1
            if len(bucket.apis) < MAX_BUCKETS:
                bucket.apis.add(result.api)
        elif len(self._buckets) < MAX_BUCKETS:
            self._buckets[key] = Bucket(result, 1, {result.api})

    def largest(self, limit: int) -> tuple[list[Bucket], int]:
        """The largest buckets, and how many results are in none of them."""
        buckets = sorted(self._buckets.values(), key=lambda bucket: -bucket.count)[:limit]
        return buckets, self.total - sum(bucket.count for bucket in buckets)


class Digest:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self.info = folder.info()
        self.counts: Counter[str] = Counter()
        self.new = 0
        self.known = 0
        self.unjudged = Tally()
        self.fixed = Tally()
        self.new_by_source: dict[str, Bucket] = {}
        self.known_because: dict[str, str] = {}  # by group
        self._stored = {group.id: group for group in folder.groups()}
        self._improvised: dict[str, Group] = {}

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def verdict_counts(self) -> list[tuple[str, int]]:
        """Worst first."""
        order = [*VERDICTS, *sorted(self.counts.keys() - VERDICTS)]
        return [(verdict, self.counts[verdict]) for verdict in order if self.counts[verdict]]

    @property
    def groups(self) -> list[Group]:
        """Those that break the gate, then the known ones; worst first within each."""
        improvised = sorted(self._improvised.values(), key=lambda group: (severity(group.verdict), -group.count))
        return sorted([*self._stored.values(), *improvised], key=lambda group: not group.new)

    @property
    def new_by_api(self) -> list[tuple[str, int]]:
        apis: Counter[str] = Counter()
        for group in self.groups:
            apis[group.api] += group.new
        return (+apis).most_common()

    def add(self, result: Result) -> None:
        verdict = result.verdict
        self.counts[verdict] += 1
        if verdict == "pass" and not result.standing:
            return
        if verdict in UNJUDGED:
            reason = gist(result.reason).replace(result.api, "")
            self.unjudged.add((verdict, _PARTICULARS.sub("", reason)), result)
        if result.standing == "fixed":
            self.fixed.add((result.api, result.known_because), result)
        is_new = breaks_gate(result)
        if not is_new and verdict not in FAILING:
            return
        if result.group not in self._stored:
            self._improvise_group(result, is_new)
        if is_new:
            self.new += 1
            self._note_source(result)
        else:
            self.known += 1
            if result.known_because:
                self.known_because.setdefault(result.group, result.known_because)

    def _improvise_group(self, result: Result, is_new: bool) -> None:
        """Cases that slipped to `unsupported`, and the failures of an interrupted run, have no stored group."""
        api, kinds, phase = result.api, result.kinds, result.phase
        key = "-".join([api, result.verdict, *kinds, phase])
        if key not in self._improvised and len(self._improvised) >= MAX_BUCKETS:
            api, kinds, key = "other APIs", [], result.verdict
        group = self._improvised.get(key)
        if group is None:
            group = Group(key, api, result.verdict, kinds, phase, 0, 0, result, repro=result.repro)
            self._improvised[key] = group
        group.count += 1
        group.new += is_new
        result.group = key

    def _note_source(self, result: Result) -> None:
        bucket = self.new_by_source.get(result.source)
        if bucket is not None:
            bucket.count += 1
        elif len(self.new_by_source) < MAX_ANNOTATED_LINES:
            self.new_by_source[result.source] = Bucket(result, 1, {result.api})


def severity(verdict: str) -> int:
    """Lower is worse."""
    return VERDICTS.index(verdict) if verdict in VERDICTS else len(VERDICTS)
