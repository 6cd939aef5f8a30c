"""Grouping failures by cause, from structured facts and never from a message's text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from conformance.cases.identity import digest
from conformance.explain.task import Explanation
from conformance.model.dtypes import is_complex, is_float
from conformance.model.records import FAILING, Result
from conformance.model.run import Group

Key = tuple[str, ...]

_FILL = re.compile(r'fill="(\w+)"')


@dataclass
class Cluster:
    """Failures that look alike before shrinking. Clusters whose shrunk cases need the same thing become one group."""

    example: Result
    count: int = 0
    new: int = 0
    explanation: Explanation | None = None
    joins: Explanation | None = None  # another cluster's, when merging runs that had grouped the two
    group: Group | None = None

    def add(self, result: Result) -> None:
        self.count += 1
        self.new += result.standing == "new"
        if _merit(result) > _merit(self.example):
            self.example = result


def _merit(result: Result) -> tuple[bool, int, str]:
    """A new failure before a known one, then a short call. The id keeps the choice free of the run's order."""
    return result.standing == "new", -len(result.call), result.id


def symptom(result: Result) -> Key:
    error = result.error
    site = (error.type, error.site, error.inside) if error else ()
    return result.api, result.verdict, " ".join(result.kinds), result.phase, *site


def cluster_key(result: Result) -> Key:
    """A site tells one error from another. Without one, the circumstances have to."""
    if result.verdict in ("invalid", "flaky") or (result.error is not None and result.error.site):
        return symptom(result)
    if "0-size" in result.aspects:
        return *symptom(result), "empty"
    dtype = result.dtype
    family = "complex" if is_complex(dtype) else "float" if is_float(dtype) else "integer"
    narrow = "narrow" if dtype in ("float16", "bfloat16") or "float8" in dtype else ""
    fill = _FILL.search(result.call)
    circumstances = [aspect for aspect in result.aspects if aspect != "gradient"]
    return *symptom(result), family, narrow, fill[1] if fill else "", *circumstances


def merge(clusters: Iterable[Cluster]) -> list[Group]:
    """Sets each cluster's `group`. Returns the groups, worst first."""
    groups: dict[Key, Group] = {}
    for cluster in sorted(clusters, key=lambda c: (c.explanation is not None, _merit(c.example)), reverse=True):
        example, explanation = cluster.example, cluster.explanation or cluster.joins
        shrunk = explanation is not None and explanation.shrunk
        needs = explanation.needs if explanation else ""
        key = (*symptom(example), needs if shrunk else "empty" * ("0-size" in example.aspects))
        if key not in groups:
            groups[key] = Group(
                digest(repr(key)), example.api, example.verdict, example.kinds, example.phase, 0, 0, example
            )
            groups[key].needs = needs
            groups[key].shrunk = explanation.result if explanation and explanation.result.id != example.id else None
        cluster.group = groups[key]
        cluster.group.count += cluster.count
        cluster.group.new += cluster.new
    return sorted(groups.values(), key=lambda g: (not g.new, FAILING.index(g.verdict), -g.count, g.api, g.id))
