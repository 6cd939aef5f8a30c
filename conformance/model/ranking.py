"""Which of two failures is the worse."""

from conformance.model.errors import UsageError
from conformance.model.records import SEVERITIES, VERDICTS, Result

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
