"""Gathering the failures of each cause into a group."""

import contextlib
from dataclasses import dataclass, field
from typing import NamedTuple

from conformance.cases.line import LineError
from conformance.cases.stored import case_of
from conformance.explain.known import known_names, novelty_of
from conformance.explain.task import Explanation
from conformance.explain.traits import Trait, traits_of
from conformance.model.cause import Circumstance, common_needs_in_words, needs_in_words, signature_in_words
from conformance.model.ranking import severity_rank
from conformance.model.records import Result
from conformance.model.run import Group, Standing


class _Preference(NamedTuple):
    """Which failure makes the best example. The greatest wins, and the id keeps that free of the run's order."""

    is_new: bool
    is_tolerated: bool
    severity: int
    has_signature: bool
    plainness: int
    brevity: int
    id: str


@dataclass
class Bucket:
    """A group while its members are being counted."""

    id: str
    example: Result
    count: int = 0
    new: int = 0
    tolerated: int = 0
    severity: str = ""  # of the best example, which a merge may replace by one that has a script
    apis: set[str] = field(default_factory=set)
    circumstances: set[Circumstance] = field(default_factory=set)
    traits: frozenset[Trait] | None = None  # those that every member has
    explanation: Explanation | None = None

    def add(self, result: Result) -> None:
        self.count += 1
        self.new += result.standing == Standing.NEW
        self.tolerated += result.standing == Standing.TOLERATED
        self.apis.add(result.api)
        if result.cause_facts is not None:
            self.circumstances.add(result.cause_facts.circumstance)
        if self.traits is None:
            self.traits = _traits_of(result)
        elif self.traits:
            self.traits &= _traits_of(result)
        if _preference(result) >= _preference(self.example):
            self.example = result
            self.severity = result.severity

    def group(self) -> Group:
        example, facts = self.example, self.example.cause_facts
        group = Group(
            self.id, example.api, example.verdict, example.kinds, example.phase, self.count, self.new, example
        )
        group.severity = self.severity
        group.tolerated = self.tolerated
        group.apis = [example.api, *sorted(self.apis - {example.api})]
        group.needs = needs_in_words(facts)
        group.signature = signature_in_words(facts)
        group.known_as = known_names(example)
        group.novelty = novelty_of(example, self.severity)
        if self.explanation is not None:
            group.needs = self.explanation.needs or group.needs
            if self.explanation.result.id != example.id:
                group.shrunk = self.explanation.result
        if len(self.circumstances) > 1:
            group.needs = common_needs_in_words(facts)
        return group


def group_id_of(result: Result) -> str:
    """A failure that an older release recorded has no cause, and stays in the group that it had."""
    return result.cause or result.group


def _traits_of(result: Result) -> frozenset[Trait]:
    with contextlib.suppress(LineError):  # a journal that was edited can still be reported
        return traits_of(case_of(result))
    return frozenset()


def _preference(result: Result) -> _Preference:
    return _Preference(
        is_new=result.standing == Standing.NEW,
        is_tolerated=result.standing == Standing.TOLERATED,
        severity=-severity_rank(result.severity),
        has_signature=bool(signature_in_words(result.cause_facts)),
        plainness=-len(set(result.aspects) - {"gradient"}),
        brevity=-len(result.call),
        id=result.id,
    )
