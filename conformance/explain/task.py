"""Asking a judge to explain a failure."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from conformance.cases.stored import case_of, culprit_of
from conformance.execute.tasks import Task
from conformance.explain.traits import Trait
from conformance.model.case import Case
from conformance.model.records import Result

if TYPE_CHECKING:
    from conformance.execute.judge import Judge


class Explanation(NamedTuple):
    result: Result  # of the case that the script shows
    script: str
    needs: str = ""  # "only when x is empty"
    shrunk: bool = False


@dataclass
class ExplainTask(Task[Explanation]):
    seconds: float = 0.0  # that shrinking may take
    hangs: bool = False  # the case is known to hang, so it gets a short timeout
    flaky: bool = False  # a failure that comes and goes cannot be shrunk
    culprit: Case | None = None  # the earlier case that makes a flaky case fail, if one is known
    traits: frozenset[Trait] | None = None  # those that every case of its group has

    def run(self, judge: "Judge") -> list[Explanation]:
        from conformance.explain import explainer  # here, since the coordinator must not import the oracles

        if self.flaky:
            return [explainer.explain_flaky(judge, case, self.culprit) for case in self.cases]
        return [explainer.explain(judge, case, self.seconds, self.hangs, self.traits) for case in self.cases]


def explaining(result: Result, seconds: float = 0.0, traits: frozenset[Trait] | None = None) -> ExplainTask:
    hangs = result.verdict == "timeout"
    return ExplainTask([case_of(result)], seconds, hangs, result.verdict == "flaky", culprit_of(result), traits)
