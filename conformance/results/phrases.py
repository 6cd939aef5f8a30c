"""Short descriptions of one result. None of them is escaped yet."""

from collections.abc import Sequence

from conformance.model.cause import common_needs_in_words, essentials, signature_in_words
from conformance.model.records import Result


def message_of(result: Result) -> str:
    """Why the case did not pass."""
    if result.reason:
        return result.reason
    if result.findings:
        return result.findings[0].message
    if result.error is not None:
        return f"{result.error.type}: {result.error.message}"
    return ""


def own_name(result: Result) -> str:
    """The case's name, unless it only repeats the call."""
    if result.name in (result.api, result.call):
        return ""
    return result.name


def outcome(verdict: str, kinds: Sequence[str], phase: str = "forward", severity: str = "") -> str:
    """Such as "major mismatch (value, backward)"."""
    details = list(kinds)
    if phase not in ("forward", ""):
        details.append(phase)
    text = f"{severity} {verdict}".strip()
    if details:
        text += f" ({', '.join(details)})"
    return text


def outcome_of(result: Result) -> str:
    if not result.failed:
        return result.verdict
    return outcome(result.verdict, result.kinds, result.phase, result.severity)


def cause_in_words(result: Result) -> str:
    """Such as "paddle.hypot: mismatch (value), only for large or tiny values"."""
    facts = result.cause_facts
    if facts is None:
        return f"{result.api}: {outcome(result.verdict, result.kinds, result.phase)}"
    details = [detail for detail in (facts.kind, facts.error) if detail]
    text = outcome(facts.verdict, details, facts.phase)
    if facts.site:
        text += f" at {facts.site}"
    if not (facts.shared and facts.signature):
        op, member = facts.built_on or facts.op, essentials(facts).member
        if member:
            op += f" ({member})"
        text = f"{op}: {text}"
    return ", ".join(filter(None, [text, common_needs_in_words(facts), signature_in_words(facts)]))


def coverage_of(result: Result) -> str:
    """Such as "forward 5 of 6 elements". It is empty where every element was compared."""
    return ", ".join(f"{phase} {judged:,} of {size:,} elements" for phase, (judged, size) in result.compared.items())
