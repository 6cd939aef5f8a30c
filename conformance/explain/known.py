"""The faults that have been found so far, from `findings/`. The manual's pages on findings are made from the same."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from conformance.model.ranking import severity_rank
from conformance.model.records import Result

FOLDER = Path(__file__).with_name("findings")
_MOST_NAMED = 2


class KnownFault(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Its texts are Markdown."""

    names: list[str]  # of its cases in cases/findings and findings; the first is its own
    section: str
    call: str
    came_back: str
    right: str
    calls: list[str] = []  # its cases in the one-line format, where those folders have none
    no_case: str = ""  # why there is none
    severity: str = ""  # the worst of its cases'
    causes: dict[str, list[str]] = {}  # those of its cases, each with the root names of the ops that had it


@cache
def known_faults(framework: str) -> list[KnownFault]:
    path = FOLDER / f"{framework}.jsonl"
    if not framework.isidentifier() or not path.is_file():
        return []
    return msgspec.json.Decoder(KnownFault).decode_lines(path.read_bytes())


@cache
def _by_cause(framework: str) -> dict[str, list[KnownFault]]:
    found: dict[str, list[KnownFault]] = {}
    for fault in known_faults(framework):
        for cause in fault.causes:
            found.setdefault(cause, []).append(fault)
    return found


def _faults_like(result: Result) -> list[KnownFault]:
    """Where several have the result's cause, those that were seen in its own op."""
    faults = _by_cause(result.api.partition(".")[0]).get(result.cause, [])
    op = result.cause_facts.op if result.cause_facts else ""
    return [fault for fault in faults if op in fault.causes[result.cause]] or faults


def known_names(result: Result) -> list[str]:
    return [fault.names[0] for fault in _faults_like(result)]


def novelty_of(result: Result, severity: str) -> str:
    """Whether a failure's cause is that of a known finding, in words. Empty where there is nothing to compare with."""
    if not result.cause or result.verdict == "invalid" or not _by_cause(result.api.partition(".")[0]):
        return ""
    faults = _faults_like(result)
    if not faults:
        return "new finding"
    names = " or ".join(fault.names[0] for fault in faults[:_MOST_NAMED])
    if len(faults) > _MOST_NAMED:
        names += f" or {len(faults) - _MOST_NAMED} more"
    if severity and all(severity_rank(severity) < severity_rank(fault.severity) for fault in faults):
        return f"known: {names}, but worse here"
    return f"known: {names}"
