"""The work that the coordinator hands to a judge."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, TypeVar

from conformance.model.case import Case
from conformance.model.records import Result

if TYPE_CHECKING:  # the coordinator makes tasks, and must not import the oracles
    from conformance.execute.judge import Judge

Answer = TypeVar("Answer")


@dataclass
class Task(ABC, Generic[Answer]):
    cases: list[Case]

    @abstractmethod
    def run(self, judge: "Judge") -> list[Answer]:
        """One answer for each case, in order. This runs in a judge's process."""


@dataclass
class JudgeTask(Task[Result]):
    risky: frozenset[str] = frozenset()  # the ids of cases that may corrupt the target, which run apart from others

    def run(self, judge: "Judge") -> list[Result]:
        return judge.results(self.cases, self.risky)


class Screening(NamedTuple):
    # unknown: one oracle refuses, and there is no other. pointless: the case asks for what cannot be compared.
    validity: Literal["valid", "invalid", "unknown", "pointless"]
    rule: str = ""  # the same for two calls that are refused for the same reason


@dataclass
class ScreenTask(Task[Screening]):
    """Asks the oracles whether calls are valid. The target runs only to say whether it has second-order gradients."""

    def run(self, judge: "Judge") -> list[Screening]:
        return judge.screenings(self.cases)


class Timing(NamedTuple):
    seconds: dict[str, float]  # by side
    seconds_range: tuple[float, float]  # of the target's rounds


@dataclass
class TimeTask(Task[Timing | None]):
    def run(self, judge: "Judge") -> list[Timing | None]:
        return judge.timings(self.cases)


@dataclass
class KeywordsTask(Task[tuple[str, ...]]):
    """For each case's API: the declared keywords that the target's release lacks."""

    def run(self, judge: "Judge") -> list[tuple[str, ...]]:
        return [judge.lacking_keywords(case) for case in self.cases]
