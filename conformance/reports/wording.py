"""The phrases that the terminal, the Markdown and the pages share. None of them is escaped yet."""

import shlex
from collections.abc import Sequence

from conformance.model.records import Result
from conformance.model.run import Group, RunInfo, Side
from conformance.model.text import counted, duration
from conformance.reports.digest import Bucket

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


def gate_state(info: RunInfo) -> tuple[str, str]:
    """A tone (good, bad or unsure) and a headline."""
    if not info.complete:
        return "unsure", "The run did not finish"
    if info.gate.holds:
        return "good", "The gate holds"
    if info.gate.exit_status == 2:
        return "unsure", "Nothing was judged"
    return "bad", "The gate does not hold"


def new_title(info: RunInfo) -> str:
    if not info.gate.baseline:
        return "Failures"
    # New cases leave the gate holding only when --update-baseline has just listed them.
    return "Added to the baseline" if info.gate.holds else "New against the baseline"


def outcome(verdict: str, kinds: Sequence[str], phase: str = "forward") -> str:
    details = [*kinds, "backward"] if phase == "backward" else kinds
    return f"{verdict} ({', '.join(details)})" if details else verdict


def group_size(group: Group, info: RunInfo) -> str:
    cases = counted(group.count, "case")
    if not info.gate.baseline or not group.new:
        return cases
    return counted(group.new, "new case") if group.new == group.count else f"{cases}, {group.new:,} new"


def own_name(result: Result) -> str:
    """The case's name, unless it only repeats the call."""
    return "" if result.name in (result.api, result.call) else result.name


def apis_of(bucket: Bucket) -> str:
    others = len(bucket.apis) - 1
    return bucket.example.api + (f" and {counted(others, 'other API')}, for example" if others else "")


def named(side: Side) -> str:
    return f"{side.name} {side.version}".strip() or "unknown"


def matchup(info: RunInfo) -> str:
    return f"{named(info.target)} against {named(info.oracle)}"


def _described(side: Side) -> str:
    parts = [f"{named(side)} on {side.device}"]
    parts += [f"{key} {value}" for key, value in (("build", side.build), ("Python", side.python)) if value]
    parts += [f"{key} {value}" for key, value in side.details.items()]
    return ", ".join(parts)


def environment(info: RunInfo) -> dict[str, str]:
    """All that a reader needs to know to trust, or to repeat, the run."""
    tolerance = ""
    if info.tolerance:
        tolerance = "bitwise" if info.tolerance.bitwise else f"rtol {info.tolerance.rtol}, atol {info.tolerance.atol}"
    sides = {named(info.target), named(info.oracle)}
    versions = [f"{name} {version}" for name, version in info.versions.items()]
    started = info.started.replace("T", " ").replace("+00:00", " UTC")
    facts = {
        "Target": _described(info.target),
        "Oracle": _described(info.oracle),
        "Device": f"{info.device}, {info.mode} mode",
        "Flags": " ".join(f"{name}={value}" for name, value in sorted(info.flags.items())) or "none",
        "Seed": f"{info.seed} (input generator {info.generator_version})",
        "Tolerance": tolerance,
        "Baseline": (info.gate.baseline or "none") + (", strict" if info.gate.strict else ""),
        "Shard": info.shard,
        "Versions": ", ".join(version for version in versions if version not in sides),
        "Started": started and f"{started}, took {duration(info.seconds)}",
    }
    return {name: value for name, value in facts.items() if value}


def replay_command(info: RunInfo) -> str:
    flags = [f"{name}={shlex.quote(value)}" for name, value in sorted(info.flags.items()) if name.isidentifier()]
    return " ".join([*flags, shlex.join(info.command)])
