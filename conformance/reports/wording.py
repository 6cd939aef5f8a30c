"""The phrases that the terminal, the Markdown and the pages share. None of them is escaped yet."""

import shlex
from collections.abc import Sequence

from conformance.model.ranking import LEAST_SEVERITY
from conformance.model.records import SEVERITIES
from conformance.model.run import Group, RunInfo, Side
from conformance.model.text import counted, duration, line
from conformance.reports.digest import Digest
from conformance.reports.tally import Row
from conformance.results.gate import ExitStatus
from conformance.results.phrases import outcome

MEANINGS = {
    "crash": "the target's process died",
    "timeout": "the target hung",
    "mismatch": "the target's answer differs from the oracle's",
    "missing_error": "the call is invalid, and the target returned an answer",
    "target_error": "the call has an answer, and the target raised",
    "flaky": "a failure that did not repeat on the same inputs",
    "invalid": "the line cannot be read, or names an unknown API",
    "inconclusive": "this tool could not judge the case",
    "unsupported": "the target says that it has no such API or kernel",
    "rejected": "both sides refuse the call",
    "pass": "compared, and agrees",
}

CONVENTIONS_TITLE = "Conventions that the traced cases rely on, where torch may differ"
ABSENT_TITLE = "In the baseline, and not in this run"


def gate_state(info: RunInfo) -> tuple[str, str]:
    """A tone (good, bad or unsure) and a headline."""
    if not info.complete:
        return "unsure", "The run did not finish"
    if info.gate.holds:
        return "good", "The gate holds"
    if info.gate.exit_status != ExitStatus.UNDECIDED:
        return "bad", "The gate does not hold"
    if info.gate.oracle_is_broken:
        return "unsure", "Too little was judged"
    return "unsure", "Nothing was judged"


def new_title(info: RunInfo) -> str:
    if not info.gate.baseline:
        return "Failures"
    # New cases leave the gate holding only when --update-baseline has just listed them.
    if info.gate.holds:
        return "Added to the baseline"
    return "New against the baseline"


def tolerated_title(info: RunInfo) -> str:
    if info.gate.baseline:
        return f"New, and milder than {info.gate.fail_on}"
    return f"Failures milder than {info.gate.fail_on}"


def group_outcome(group: Group) -> str:
    return outcome(group.verdict, group.kinds, group.phase, group.severity)


def group_size(group: Group, info: RunInfo) -> str:
    cases = counted(group.count, "case")
    if not group.new:
        return cases
    if not info.gate.baseline and group.tolerated:
        return f"{cases}, {group.tolerated:,} of them milder"
    if not info.gate.baseline:
        return cases
    if group.new == group.count:
        return counted(group.new, "new case")
    return f"{cases}, {group.new:,} new"


def notes(digest: Digest) -> list[str]:
    """What the counts of verdicts do not show."""
    lines = []
    severities = [f"{digest.severities[name]:,} {name}" for name in SEVERITIES if digest.severities[name]]
    if severities and digest.severities[""]:
        severities.append(f"{digest.severities['']:,} with none")
    if severities:
        lines.append(f"Failures by severity: {', '.join(severities)}")
    if causes := _causes_note(digest.groups):
        lines.append(causes)
    if digest.partly_compared:
        lines.append(f"Compared in part: {counted(digest.partly_compared, 'passing case')}")
    if digest.info.left_out:
        lines.append(f"Left out: {counted(digest.info.left_out, 'case')} of other frameworks")
    if siblings := digest.info.siblings:
        lines.append(f"Other names, not run: {_some(siblings, 12)}")
    return lines


def _causes_note(groups: Sequence[Group]) -> str:
    compared = [group for group in groups if group.novelty]
    if not compared:
        return ""
    known = sum(bool(group.known_as) for group in compared)
    return f"Causes: {known:,} among the known findings, {len(compared) - known:,} new"


def _some(names: Sequence[str], most: int) -> str:
    text = ", ".join(names[:most])
    if len(names) > most:
        text += f" and {len(names) - most:,} more"
    return text


def other_apis(group: Group) -> str:
    if len(group.apis) < 2:
        return ""
    return f"also in {_some(group.apis[1:], 5)}"


def diagnosis(group: Group) -> str:
    """All that is known about a group's cause."""
    return "; ".join(filter(None, [group.needs, group.signature, group.novelty]))


def apis_of(row: Row) -> str:
    others = len(row.apis) - 1
    if not others:
        return row.example.api
    return f"{row.example.api} and {counted(others, 'other API')}, for example"


def named(side: Side) -> str:
    return f"{side.name} {side.version}".strip() or "unknown"


def matchup(info: RunInfo) -> str:
    return f"{named(info.target)} against {named(info.oracle)}"


def _described(side: Side) -> str:
    facts = {"build": side.build, "Python": side.python, **side.details}
    parts = [f"{name} {value}" for name, value in facts.items() if value]
    return ", ".join([f"{named(side)} on {side.device}", *parts])


def environment(info: RunInfo) -> dict[str, str]:
    """All that a reader needs to know to trust, or to repeat, the run."""
    sides = {named(info.target), named(info.oracle)}
    versions = [f"{name} {version}" for name, version in info.versions.items()]
    facts = {
        "Target": _described(info.target),
        "Oracle": _described(info.oracle),
        "Device": f"{info.device}, {info.mode} mode",
        "Flags": " ".join(f"{name}={value}" for name, value in sorted(info.flags.items())) or "none",
        "PYTHONPATH": info.python_path or "",
        "Seed": f"{info.seed} (input generator {info.generator_version})",
        "Tolerance": _tolerance(info),
        "Baseline": _gate_options(info),
        "Shard": info.shard,
        "Selection": info.select,
        "Versions": ", ".join(version for version in versions if version not in sides),
        "Started": _time(info),
    }
    return {name: value for name, value in facts.items() if value}


def _tolerance(info: RunInfo) -> str:
    if info.tolerance is None:
        return ""
    if info.tolerance.bitwise:
        return "bitwise"
    return f"rtol {info.tolerance.rtol}, atol {info.tolerance.atol}"


def _gate_options(info: RunInfo) -> str:
    parts = [info.gate.baseline or "none"]
    if info.gate.by_cause:
        parts.append("by cause")
    if info.gate.strict:
        parts.append("strict")
    if info.gate.fail_on != LEAST_SEVERITY:
        parts.append(f"fails on {info.gate.fail_on}")
    return ", ".join(parts)


def _time(info: RunInfo) -> str:
    if not info.started:
        return ""
    started = info.started.replace("T", " ").replace("+00:00", " UTC")
    return f"{started}, took {duration(info.seconds)}"


def replay_command(info: RunInfo) -> str:
    flags = [f"{name}={shlex.quote(value)}" for name, value in sorted(info.flags.items()) if name.isidentifier()]
    if info.python_path:
        flags.append(f"PYTHONPATH={shlex.quote(info.python_path)}")
    command = " ".join([*flags, shlex.join(info.command)])
    if patched := info.target.details.get("patched"):
        command += f"  # with changes to {line(patched)}"
    return command
