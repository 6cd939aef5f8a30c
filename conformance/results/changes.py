"""What differs between two runs."""

from conformance.model.ranking import LEAST_SEVERITY, checked_threshold, is_milder, severity_rank
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.model.text import counted
from conformance.results.folder import RunFolder
from conformance.results.gate import ExitStatus
from conformance.results.pairing import pairs
from conformance.results.sections import Section
from conformance.results.timings import Ranking, slowdown

_MAX_SLOWDOWNS = 100
_DEATHS = ("crash", "timeout")


class Comparison:
    def __init__(self, old: RunFolder, new: RunFolder, fail_on: str = LEAST_SEVERITY) -> None:
        self.fail_on = checked_threshold(fail_on)
        self.old = old
        self.new = new
        self.old_info = old.checked_info()
        self.new_info = new.checked_info()
        self.worse = Section("Got worse", "bad", "worse")
        self.broken = Section("New failures", "bad", "new")
        self.tolerated = Section(f"New or worse, and milder than {fail_on}", "unsure", "tolerated")
        self.fixed = Section("Fixed", "good", "fixed")
        self.changed = Section("Changed verdicts", "unsure", "changed")
        self.added = Section("Only in the new run", "none", "added")
        self.dropped = Section("Only in the old run", "none", "dropped")
        self.same_cause = Section("Causes of both runs, on other inputs", "none", "same-cause")
        self._other_inputs = _has_other_inputs(self.old_info, self.new_info)
        self.by_cause = self._other_inputs or _has_other_cases(self.old_info, self.new_info)
        self._old_causes = _worst_by_cause(old) if self.by_cause else {}
        self._new_causes = _worst_by_cause(new) if self.by_cause else {}
        self.sections = [self.worse, self.broken, self.tolerated, self.fixed, self.changed]
        self.sections += [self.same_cause, self.added, self.dropped]
        if fail_on == LEAST_SEVERITY:
            self.sections.remove(self.tolerated)
        if not self.by_cause:
            self.sections.remove(self.same_cause)
        self.slowdowns = Ranking(_MAX_SLOWDOWNS)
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
            self.slowdowns.add(slowdown(old, new))
        # Where the inputs differ, one case proves little. What counts is whether the other run has the cause.
        by_cause = self.by_cause and (old is None or self._other_inputs)
        if by_cause and self._add_by_cause(old, new):
            return
        if new.failed and (old is None or not old.failed):
            self._section_for(new, self.broken).add(old, new, new)
        elif old is None:
            self.added.add(None, new, new)
        elif _is_worse(old, new):
            self._section_for(new, self.worse).add(old, new, new)
        elif _is_unchanged(old, new):
            self.unchanged += 1
            self.still_failing += new.failed
        elif is_fixed(old, new):
            self.fixed.add(old, new, old)
        elif new.verdict == "pass":
            self.changed.add(old, new, old)
        else:
            self.changed.add(old, new, new)

    def _add_by_cause(self, old: Result | None, new: Result) -> bool:
        """False if the causes do not explain the change."""
        if old is not None and _is_unchanged(old, new):
            return False
        if worst := self._old_causes.get(new.cause):
            if _is_worse(worst, new):
                self._section_for(new, self.worse).add(worst, new, new)
            else:
                self.same_cause.add(old, new, new)
            return True
        if old is not None and old.cause in self._new_causes and not new.failed:
            self.same_cause.add(old, new, old)
            return True
        return False

    def _section_for(self, result: Result, if_severe: Section) -> Section:
        return self.tolerated if is_milder(result, self.fail_on) else if_severe

    @property
    def exit_status(self) -> int:
        if self.worse.total or self.broken.total:
            return ExitStatus.BROKEN.value
        if self.new_info.gate.oracle_is_broken or not (self.old_info.complete and self.new_info.complete):
            return ExitStatus.UNDECIDED.value
        return ExitStatus.HOLDS.value

    @property
    def tone(self) -> str:
        if self.exit_status == ExitStatus.BROKEN:
            return "bad"
        if self.cautions:
            return "unsure"
        return "good"

    @property
    def headline(self) -> str:
        text = "No new failures"
        if self.broken.total:
            text = counted(self.broken.total, "new failure")
        if self.worse.total:
            text = f"{counted(self.worse.total, 'case')} got worse, {text.lower()}"
        if self.tolerated.total:
            text += f" at --fail-on {self.fail_on}, {self.tolerated.total:,} milder"
        return f"{text}, {self.fixed.total:,} fixed, {self.changed.total:,} changed"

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
        if self._other_inputs:
            cautions.append("The runs used different inputs (seed or generator), so they are compared by cause.")
        elif self.by_cause:
            cautions.append("The sweeps differ, so the cases that only the new one has are compared by cause.")
        return cautions


def _has_other_inputs(old: RunInfo, new: RunInfo) -> bool:
    return (old.seed, old.generator_version) != (new.seed, new.generator_version)


def _has_other_cases(old: RunInfo, new: RunInfo) -> bool:
    """Whether these are two sweeps that drew different cases. A case that a user added is new, whatever its cause."""
    if "budget" not in old.settings or "budget" not in new.settings:
        return False
    return old.settings["budget"] != new.settings["budget"] or old.suite != new.suite


def _worst_by_cause(folder: RunFolder) -> dict[str, Result]:
    worst: dict[str, Result] = {}
    for result in folder.results():
        if result.cause and (result.cause not in worst or _is_worse(worst[result.cause], result)):
            worst[result.cause] = result
    return worst


def is_fixed(old: Result, new: Result) -> bool:
    """A failure that is no longer judged is not fixed."""
    return old.failed and new.verdict in ("pass", "rejected")


def _is_worse(old: Result, new: Result) -> bool:
    """Of two failures. An older run recorded no severities."""
    if not (old.failed and new.failed):
        return False
    # An exception at least tells its user.
    went_silent = old.verdict == "target_error" and new.verdict == "mismatch" and new.severity != LEAST_SEVERITY
    now_dies = old.verdict not in (*_DEATHS, "flaky") and new.verdict in _DEATHS
    has_severities = bool(old.severity and new.severity)
    return went_silent or now_dies or (has_severities and severity_rank(new.severity) < severity_rank(old.severity))


def _is_unchanged(old: Result, new: Result) -> bool:
    if old.verdict != new.verdict:
        return False
    if not new.failed:
        return True
    # An older run recorded no severities.
    if old.severity and new.severity and old.severity != new.severity:
        return False
    return old.kinds == new.kinds and old.phase == new.phase
