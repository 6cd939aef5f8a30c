"""Whether a run may pass."""

from collections import Counter
from pathlib import Path

from conformance.model.records import FAILING, UNJUDGED, Result
from conformance.model.run import Gate
from conformance.results.baseline import Baseline, read_baseline
from conformance.results.severity import checked_threshold, is_below


class Gatekeeper:
    def __init__(
        self, baseline_file: Path | None = None, strict: bool = False, update: bool = False, fail_on: str = "minor"
    ) -> None:
        self.fail_on = checked_threshold(fail_on)
        self.baseline_file, self.strict, self.update = baseline_file, strict, update
        self.baseline: Baseline | None = None
        if baseline_file is not None:
            self.baseline = {} if update and not baseline_file.exists() else read_baseline(baseline_file)

    def known_failures(self) -> set[str]:
        return {entry.id for entry in (self.baseline or {}).values() if not set(entry.verdicts).isdisjoint(FAILING)}

    def standing(self, result: Result) -> tuple[str, str]:
        """The standing (new, known, fixed, tolerated or none), and the baseline's reason."""
        standing, because = self._against_baseline(result)
        if standing == "new" and is_below(result, self.fail_on):
            return "tolerated", because
        return standing, because

    def _against_baseline(self, result: Result) -> tuple[str, str]:
        if self.baseline is None:
            return "new" if result.failed or (self.strict and result.verdict in UNJUDGED) else "", ""
        entry = self.baseline.get(result.id)
        if entry is None:
            return "" if result.verdict == "pass" else "new", ""
        if result.verdict == "pass":
            return "" if entry.allows(result) else "fixed", entry.reason
        return "known" if entry.allows(result) else "new", entry.reason

    def decide(self, verdicts: Counter[str], standings: Counter[str], is_shard: bool) -> Gate:
        new, fixed = standings["new"], standings["fixed"]
        judged = sum(count for verdict, count in verdicts.items() if verdict not in (*UNJUDGED, "invalid"))
        if not judged and not is_shard:
            status, why = 2, "No case was judged." if verdicts else "There were no cases."
        elif self.update:
            status, why = 0, "The baseline was updated."
        elif new:
            against = (
                "not in the baseline"
                if self.baseline is not None
                else "failing or unjudged"
                if self.strict
                else "failing"
            )
            status, why = 1, f"{new:,} {'case is' if new == 1 else 'cases are'} {against}."
        elif fixed and self.strict:
            status, why = 1, f"The baseline lists {fixed:,} that now pass, and --strict wants them removed."
        else:
            status, why = 0, "Nothing is new against the baseline." if self.baseline is not None else "No case fails."
        return Gate(
            status == 0, status, str(self.baseline_file or ""), self.strict, new, standings["known"], fixed, why
        )


class RecordedGate(Gatekeeper):
    """The gate of an earlier run, whose baseline file need not be at hand."""

    def __init__(self, gate: Gate) -> None:
        super().__init__(None, gate.strict)
        if gate.baseline:
            self.baseline_file, self.baseline = Path(gate.baseline), {}

    def standing(self, result: Result) -> tuple[str, str]:
        return result.standing, result.known_because
