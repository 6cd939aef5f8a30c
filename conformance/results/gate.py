"""Whether a run may pass."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from conformance.model.ranking import LEAST_SEVERITY, checked_threshold, is_milder, severity_rank
from conformance.model.records import FAILING, UNJUDGED, Result
from conformance.model.run import Gate, RunInfo, Standing
from conformance.model.text import counted
from conformance.results.absence import absent_entries
from conformance.results.baseline import Baseline, read_baseline, update_baseline
from conformance.results.cause_entries import CauseEntry, declines_plain_call, fixed_examples
from conformance.results.totals import Totals

MAX_ABSENT_ENTRIES = 1000


class ExitStatus(IntEnum):
    HOLDS = 0
    BROKEN = 1
    UNDECIDED = 2  # too little was judged to say


class Ruling(NamedTuple):
    standing: Standing
    because: str = ""  # the baseline's reason


class Decision(NamedTuple):
    status: ExitStatus
    explanation: str


class Gatekeeper:
    def __init__(
        self,
        baseline_file: Path | None = None,
        strict: bool = False,
        update: bool = False,
        fail_on: str = LEAST_SEVERITY,
        by_cause: bool = False,
    ) -> None:
        self.baseline_file = baseline_file
        self.strict = strict
        self.update = update
        self.fail_on = checked_threshold(fail_on)
        self.baseline = Baseline()
        if baseline_file is not None and (baseline_file.exists() or not update):
            self.baseline = read_baseline(baseline_file)
        self.by_cause = by_cause or self.baseline.by_cause
        self._fixed_examples: dict[str, CauseEntry] = {}

    def survey(self, info: RunInfo, results: Iterable[Result]) -> None:
        """Before the first `standing` of a whole run. A cause is fixed only if none of the run's cases has it."""
        if self.baseline.causes:
            self._fixed_examples = fixed_examples(self.baseline.causes, info.seed, results)

    def known_failures(self) -> set[str]:
        cases = {entry.id for entry in self.baseline.values() if not set(entry.verdicts).isdisjoint(FAILING)}
        return cases | {entry.example for entry in self.baseline.causes.values()}

    def standing(self, result: Result) -> Ruling:
        # Most results are these, and a run may have millions.
        is_listed = result.id in self.baseline or result.id in self._fixed_examples
        if result.verdict == "pass" and not result.standing and not is_listed:
            return _NONE
        ruling = self._standing_at_any_severity(result)
        if ruling.standing is Standing.NEW and is_milder(result, self.fail_on):
            return Ruling(Standing.TOLERATED, ruling.because)
        return ruling

    def _standing_at_any_severity(self, result: Result) -> Ruling:
        entry = self.baseline.get(result.id)
        if self.by_cause and (entry is None or (result.failed and not entry.allows(result))):
            return self._standing_by_cause(result)
        if entry is None:
            return _NEW if self._needs_an_entry(result) else _NONE
        if result.verdict == "pass":
            standing = Standing.NONE if entry.allows(result) else Standing.FIXED
        else:
            standing = Standing.KNOWN if entry.allows(result) else Standing.NEW
        return Ruling(standing, entry.reason)

    def _standing_by_cause(self, result: Result) -> Ruling:
        if result.failed:
            entry = self.baseline.causes.get(result.cause)
            if entry is None:
                return _NEW
            return Ruling(Standing.KNOWN if entry.allows(result) else Standing.NEW, entry.reason)
        if result.verdict in ("pass", "rejected") and result.id in self._fixed_examples:
            return Ruling(Standing.FIXED, self._fixed_examples[result.id].reason)
        # Another seed or budget draws other calls that are rightly declined, so only the loss of a whole kernel counts.
        if result.api not in self.baseline.unsupported and declines_plain_call(result):
            return _NEW
        return _NONE

    def _needs_an_entry(self, result: Result) -> bool:
        # With a baseline, a case that slips from `pass` to `unsupported` or `rejected` is noticed too.
        if self.baseline_file is not None:
            return result.verdict != "pass"
        return result.failed or (self.strict and result.verdict in UNJUDGED)

    def decide(self, totals: Totals, info: RunInfo) -> Gate:
        status, explanation = self.decision(totals, info)
        tolerated = totals.standings[Standing.TOLERATED]
        if tolerated and not self.update:
            explanation += f" --fail-on {self.fail_on} lets {counted(tolerated, 'milder failure')} through."
        if info.is_shard:
            explanation += f" This is only shard {info.shard}."
        return Gate(
            holds=status is ExitStatus.HOLDS,
            exit_status=int(status),
            baseline=str(self.baseline_file or ""),
            strict=self.strict,
            new=totals.standings[Standing.NEW],
            known=totals.standings[Standing.KNOWN],
            fixed=totals.standings[Standing.FIXED],
            explanation=explanation,
            fail_on=self.fail_on,
            tolerated=tolerated,
            by_cause=self.by_cause,
            oracle_is_broken=self._oracle_is_broken(totals),
        )

    def decision(self, totals: Totals, info: RunInfo) -> Decision:
        new = totals.standings[Standing.NEW]
        fixed = totals.standings[Standing.FIXED]
        # A shard may get no case that can be judged. The merge sees them all.
        if not totals.judged and not info.shard:
            return Decision(ExitStatus.UNDECIDED, "No case was judged." if totals.cases else "There were no cases.")
        if self._oracle_is_broken(totals):
            lost = totals.oracle_faults + totals.oracle_limits
            trouble = f"The oracle left {lost:,} of {counted(totals.cases, 'case')} unjudged."
            if self.update:
                return Decision(ExitStatus.UNDECIDED, f"{trouble} The baseline was not updated.")
            if new:
                return Decision(ExitStatus.BROKEN, f"{self._new_cases(new)} {trouble}")
            return Decision(ExitStatus.UNDECIDED, trouble)
        if self.update:
            return Decision(ExitStatus.HOLDS, "The baseline was updated.")
        if new:
            return Decision(ExitStatus.BROKEN, self._new_cases(new))
        if fixed and self.strict:
            why = f"The baseline lists {fixed:,} that now pass, and --strict wants them removed."
            return Decision(ExitStatus.BROKEN, why)
        if totals.standings[Standing.TOLERATED]:
            return Decision(ExitStatus.HOLDS, f"No new failure is {self.fail_on} or worse.")
        if self.baseline_file is not None:
            return Decision(ExitStatus.HOLDS, "Nothing is new against the baseline.")
        return Decision(ExitStatus.HOLDS, "No case fails.")

    def _oracle_is_broken(self, totals: Totals) -> bool:
        # An update may record the cases that the oracle declines. It must not record a fault of the oracle as usual.
        return totals.oracle_fails_often or (totals.oracle_leaves_most and not self.update)

    def _new_cases(self, new: int) -> str:
        subject = counted(new, "case is", "cases are")
        if self.baseline_file is not None:
            return f"{subject} not in the baseline, or worse than it says."
        if self.strict:
            return f"{subject} failing or unjudged."
        return f"{subject} failing."

    def note_absences(self, info: RunInfo, results: Iterable[Result]) -> None:
        """Add to the run's gate the baseline's entries whose cases have left the suite."""
        if self.baseline_file is None or not self.baseline:
            return
        absent = absent_entries(self.baseline, self.baseline_file, info, results)
        info.gate.absent = len(absent)
        info.gate.absent_entries = absent[:MAX_ABSENT_ENTRIES]

    def update_baseline(self, info: RunInfo, results: Iterable[Result]) -> None:
        if self.update and self.baseline_file is not None and info.gate.holds:
            update_baseline(self.baseline_file, results, self.by_cause, info.seed)


_NEW = Ruling(Standing.NEW)
_NONE = Ruling(Standing.NONE)


class RecordedGate(Gatekeeper):
    """The gate of earlier runs, whose baseline need not be at hand. Where they differ, the strictest counts."""

    def __init__(self, gates: Sequence[Gate], fail_on: str | None = None) -> None:
        strictest = max((gate.fail_on for gate in gates), key=severity_rank)
        super().__init__(strict=any(gate.strict for gate in gates), fail_on=fail_on or strictest)
        self._first = gates[0]
        self.by_cause = self._first.by_cause
        self._is_merge = len(gates) > 1
        if self._first.baseline:
            self.baseline_file = Path(self._first.baseline)

    def _standing_at_any_severity(self, result: Result) -> Ruling:
        if result.standing in (Standing.KNOWN, Standing.FIXED):
            return Ruling(Standing(result.standing), result.known_because)
        if result.standing or result.failed:
            return Ruling(Standing.NEW, result.known_because)
        return Ruling(Standing.NONE, result.known_because)

    def note_absences(self, info: RunInfo, results: Iterable[Result]) -> None:
        if not self._is_merge:
            info.gate.absent = self._first.absent
            info.gate.absent_entries = self._first.absent_entries
