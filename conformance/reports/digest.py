"""What the summaries say about a run, gathered in bounded memory."""

import re
from collections import Counter
from collections.abc import Hashable

from conformance.model.ranking import LEAST_SEVERITY, in_order, severity_rank
from conformance.model.records import SEVERITIES, UNJUDGED, VERDICTS, Result
from conformance.model.run import Group, Standing
from conformance.model.text import gist
from conformance.reports.support import Support
from conformance.reports.tally import Row, Tally
from conformance.results.folder import RunFolder
from conformance.results.timings import Ranking, against_oracle

MAX_IMPROVISED_GROUPS = 1000
_MAX_SOURCES = 50  # of each severity
_MAX_LINES_OF_CONVENTION = 5
_MAX_SLOWEST = 20
# Quoted names, shapes and numbers, but not a dtype's width.
_PARTICULARS = re.compile(r"`\w+`|\[[\d, ]*\]|\b\d+(?:[.,e+-]+\d+)*")


def breaks_gate(result: Result) -> bool:
    # The failures of an unfinished run have no standing yet.
    return result.standing == Standing.NEW or (result.failed and not result.standing)


class Digest:
    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self.info = folder.info()
        self.counts: Counter[str] = Counter()
        self.severities: Counter[str] = Counter()  # of the failures
        self.new = 0
        self.known = 0
        self.tolerated = 0
        self.partly_compared = 0  # passes in which some elements were not judged
        self.unjudged = Tally()
        self.fixed = Tally()
        self.support = Support()
        self.conventions: dict[tuple[str, str], list[str]] = {}  # by API and text, the first lines that rely on it
        self.slowest = Ranking(_MAX_SLOWEST)
        self.known_because: dict[str, str] = {}  # by group
        # One tally for each severity, so that many mild failures cannot crowd out a later, worse one.
        self._new_by_source = [Tally(_MAX_SOURCES) for _ in SEVERITIES]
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
        return in_order([*self._stored.values(), *self._improvised.values()])

    @property
    def new_by_source(self) -> list[Row]:
        """The cases that break the gate, by the line that they come from, worst first."""
        rows: dict[Hashable, Row] = {}
        for tally in self._new_by_source:
            for source, row in tally.rows.items():
                rows.setdefault(source, Row(row.example, 0, row.apis)).count += row.count
        return list(rows.values())

    def add(self, result: Result) -> None:
        self.counts[result.verdict] += 1
        self.support.add(result)
        if result.conventions:
            lines = self.conventions.setdefault((result.api, result.conventions), [])
            if result.name not in lines and len(lines) < _MAX_LINES_OF_CONVENTION:
                lines.append(result.name)
        self.slowest.add(against_oracle(result))
        if result.standing == Standing.FIXED:  # a pass, or an invalid call that is now refused
            self.fixed.add((result.api, result.known_because), result)
        if result.verdict == "pass":
            if result.compared:
                self.partly_compared += 1
            return
        if result.verdict in UNJUDGED:
            self.unjudged.add((result.verdict, _general_reason(result)), result)
        if result.failed or breaks_gate(result):
            self._add_to_group(result)

    def _add_to_group(self, result: Result) -> None:
        if result.group not in self._stored:
            self._improvise_group(result)
        if result.failed:
            self.severities[result.severity] += 1
        if breaks_gate(result):
            self.new += 1
            # A slip to `unsupported` breaks the gate too, and is listed with the mildest failures.
            rank = severity_rank(result.severity if result.failed else LEAST_SEVERITY)
            self._new_by_source[rank].add(result.source, result)
        elif result.standing == Standing.TOLERATED:
            self.tolerated += 1
        else:
            self.known += 1
            if result.known_because:
                self.known_because.setdefault(result.group, result.known_because)

    def _improvise_group(self, result: Result) -> None:
        """Cases that slipped to `unsupported`, and the failures of an interrupted run, have no stored group."""
        api, kinds = result.api, result.kinds
        key = "-".join([api, result.verdict, *kinds, result.phase])
        if key not in self._improvised and len(self._improvised) >= MAX_IMPROVISED_GROUPS:
            api, kinds, key = "other APIs", [], result.verdict
        if key not in self._improvised:
            group = Group(key, api, result.verdict, kinds, result.phase, 0, 0, result)
            group.repro = result.repro
            group.severity = result.severity
            self._improvised[key] = group
        group = self._improvised[key]
        group.count += 1
        if breaks_gate(result):
            group.new += 1
        if result.standing == Standing.TOLERATED:
            group.tolerated += 1
        group.severity = min(group.severity, result.severity, key=severity_rank)
        result.group = key


def _general_reason(result: Result) -> str:
    """Reasons that differ only in their particulars are told as one. This folds lines, and decides nothing."""
    return _PARTICULARS.sub("", gist(result.reason).replace(result.api, ""))
