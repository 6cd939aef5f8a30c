"""Ranking failures, and the threshold of `--fail-on`."""

from conformance.model.errors import UsageError
from conformance.model.records import SEVERITIES, Result

LEAST = SEVERITIES[-1]


def rank(severity: str) -> int:
    """Lower is worse. A failure that has no severity may be anything, so it ranks with the worst."""
    if severity in SEVERITIES:
        return SEVERITIES.index(severity)
    return 0


def checked_threshold(fail_on: str) -> str:
    if fail_on not in SEVERITIES:
        raise UsageError(f"--fail-on: {fail_on!r} is not one of {', '.join(SEVERITIES)}")
    return fail_on


def is_below(result: Result, fail_on: str) -> bool:
    """Whether this is a failure that is known to be milder than `fail_on`."""
    return result.failed and rank(result.severity) > rank(fail_on)
