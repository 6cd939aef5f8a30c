"""Grouping failures by cause, from structured facts and never from a message's text.

It takes two steps. Failures that look alike form a bucket, and one case of each bucket is shrunk.
Buckets whose shrunk cases need the same thing then form one group.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from conformance.cases.identity import digest
from conformance.cases.line import LineError
from conformance.cases.stored import case_of
from conformance.explain.task import Explanation
from conformance.model.dtypes import is_complex, is_float
from conformance.model.ranking import badness, severity_rank
from conformance.model.records import Result
from conformance.model.run import Group, Standing


class ErrorSite(NamedTuple):
    type: str
    site: str
    inside: str


class Symptom(NamedTuple):
    """How a case failed."""

    api: str
    verdict: str
    kinds: tuple[str, ...]
    phase: str
    error: ErrorSite | None


class Circumstances(NamedTuple):
    """The kind of input on which it failed."""

    empty: bool = False
    dtype_family: str = ""
    fill: str = ""
    aspects: tuple[str, ...] = ()


class Signature(NamedTuple):
    """What the failures of one bucket share."""

    symptom: Symptom
    circumstances: Circumstances


class _Preference(NamedTuple):
    """Which failure makes the best example. The greatest wins, and the id keeps that free of the run's order."""

    is_new: bool
    is_tolerated: bool
    severity: int
    brevity: int
    id: str


@dataclass
class Bucket:
    example: Result
    count: int = 0
    new: int = 0
    tolerated: int = 0
    severity: str = ""  # of the best example, which a merge may replace by one that has a script
    explanation: Explanation | None = None
    borrowed: Explanation | None = None  # another bucket's, when merging runs that had grouped the two
    group: Group | None = None

    def add(self, result: Result) -> None:
        self.count += 1
        self.new += result.standing == Standing.NEW
        self.tolerated += result.standing == Standing.TOLERATED
        if _preference(result) >= _preference(self.example):
            self.example = result
            self.severity = result.severity


def symptom_of(result: Result) -> Symptom:
    site = None
    if result.error is not None:
        site = ErrorSite(result.error.type, result.error.site, result.error.inside)
    return Symptom(result.api, result.verdict, tuple(result.kinds), result.phase, site)


def signature_of(result: Result) -> Signature:
    return Signature(symptom_of(result), _circumstances_of(result))


def _circumstances_of(result: Result) -> Circumstances:
    # A site tells one error from another. Without one, the circumstances have to.
    has_site = result.error is not None and bool(result.error.site)
    if has_site or result.verdict in ("invalid", "flaky"):
        return Circumstances()
    if _has_empty_input(result):
        return Circumstances(empty=True)
    aspects = tuple(aspect for aspect in result.aspects if aspect != "gradient")
    return Circumstances(dtype_family=_dtype_family(result.dtype), fill=_first_fill(result), aspects=aspects)


def _has_empty_input(result: Result) -> bool:
    return "0-size" in result.aspects


def _dtype_family(dtype: str) -> str:
    if is_complex(dtype):
        return "complex"
    if dtype in ("float16", "bfloat16") or dtype.startswith("float8"):
        return "narrow float"
    if is_float(dtype):
        return "float"
    return "integer"


def _first_fill(result: Result) -> str:
    try:
        tensors = case_of(result).tensors()
    except LineError:  # a journal that was edited can still be reported
        return ""
    return next((tensor.fill for tensor in tensors if tensor.fill), "")


def _preference(result: Result) -> _Preference:
    return _Preference(
        is_new=result.standing == Standing.NEW,
        is_tolerated=result.standing == Standing.TOLERATED,
        severity=-severity_rank(result.severity),
        brevity=-len(result.call),
        id=result.id,
    )


def form_groups(buckets: Iterable[Bucket]) -> list[Group]:
    """Sets each bucket's `group`. Returns the groups: those that break the gate first, then by severity."""
    groups: dict[str, Group] = {}
    # The first bucket of a group gives it its example, so one with a script goes first.
    ordered = sorted(buckets, key=lambda one: (one.explanation is not None, _preference(one.example)), reverse=True)
    for bucket in ordered:
        group_id = _group_id(bucket)
        if group_id not in groups:
            groups[group_id] = _empty_group(group_id, bucket)
        _join(groups[group_id], bucket)
    return sorted(groups.values(), key=_group_order)


def _group_id(bucket: Bucket) -> str:
    """The same failure has the same id in every run, so links to a group last. Keep the hashed text as it is."""
    explanation = bucket.explanation or bucket.borrowed
    if explanation is not None and explanation.shrunk:
        needs = explanation.needs
    elif _has_empty_input(bucket.example):
        needs = "empty"
    else:
        needs = ""
    symptom = symptom_of(bucket.example)
    facts = (symptom.api, symptom.verdict, " ".join(symptom.kinds), symptom.phase, *(symptom.error or ()), needs)
    return digest(repr(facts))


def _empty_group(group_id: str, bucket: Bucket) -> Group:
    example = bucket.example
    group = Group(group_id, example.api, example.verdict, example.kinds, example.phase, 0, 0, example)
    group.severity = bucket.severity
    explanation = bucket.explanation or bucket.borrowed
    if explanation is not None:
        group.needs = explanation.needs
        if explanation.result.id != example.id:
            group.shrunk = explanation.result
    return group


def _join(group: Group, bucket: Bucket) -> None:
    # A known failure must not make the new ones of its group look worse than they are.
    ours = (not group.new, not group.tolerated, severity_rank(group.severity))
    theirs = (not bucket.new, not bucket.tolerated, severity_rank(bucket.severity))
    if theirs < ours:
        group.severity = bucket.severity
    group.count += bucket.count
    group.new += bucket.new
    group.tolerated += bucket.tolerated
    bucket.group = group


def _group_order(group: Group) -> tuple[bool, tuple[int, int], int, str, str]:
    return not group.new, badness(group.severity, group.verdict), -group.count, group.api, group.id
