"""Which of two failures is the worse."""

from collections.abc import Iterable

from conformance.model.cause import rarity
from conformance.model.errors import UsageError
from conformance.model.records import SEVERITIES, VERDICTS, Result
from conformance.model.run import Group

LEAST_SEVERITY = SEVERITIES[-1]


def severity_rank(severity: str) -> int:
    """Lower is worse. A failure that has no severity may be anything, so it ranks with the worst."""
    if severity in SEVERITIES:
        return SEVERITIES.index(severity)
    return 0


def verdict_rank(verdict: str) -> int:
    """Lower is worse."""
    if verdict in VERDICTS:
        return VERDICTS.index(verdict)
    return len(VERDICTS)


def badness(severity: str, verdict: str) -> tuple[int, int]:
    """The key that sorts failures worst first."""
    return severity_rank(severity), verdict_rank(verdict)


def checked_threshold(fail_on: str) -> str:
    if fail_on not in SEVERITIES:
        raise UsageError(f"--fail-on: {fail_on!r} is not one of {', '.join(SEVERITIES)}")
    return fail_on


def is_milder(result: Result, threshold: str) -> bool:
    """Whether this is a failure that is known to be less severe than the threshold."""
    return result.failed and severity_rank(result.severity) > severity_rank(threshold)


def in_order(groups: Iterable[Group]) -> list[Group]:
    """Those that break the gate first; then by severity, and then by how ordinary the input is."""

    def key(group: Group) -> tuple[bool, bool, int, int, int, int, str, str]:
        return (
            not group.new,
            not group.example.failed,
            severity_rank(group.severity),
            rarity(group.example.cause_facts),
            verdict_rank(group.verdict),
            -group.count,
            group.api,
            group.id,
        )

    return sorted(groups, key=key)
