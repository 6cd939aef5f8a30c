"""Asking a judge for the regression tests of a failure."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from conformance.execute.tasks import Task
from conformance.model.case import Case
from conformance.model.records import Result

if TYPE_CHECKING:
    from conformance.execute.judge import Judge


class Method(NamedTuple):
    """Of a test class, as source."""

    name: str
    body: list[str]
    parameters: tuple[str, ...] = ()
    compiled: bool = False  # it tests the framework's static or compiled mode


@dataclass
class Regression:
    """The parts of one test class."""

    result: Result  # of the case that it tests
    imports: list[str]
    methods: list[Method]
    remarks: list[str] = field(default_factory=list)


@dataclass
class RegressionTask(Task[Regression]):
    seconds: float = 0.0  # that shrinking may take
    hangs: bool = False
    flaky: bool = False
    culprit: Case | None = None
    with_gradients: bool = False  # also where shrinking has found that the failure needs none

    def run(self, judge: "Judge") -> list[Regression]:
        from conformance.explain.regression_methods import regression_of  # the coordinator must not import the oracles

        return [regression_of(judge, case, self) for case in self.cases]


class CompiledRun(NamedTuple):
    result: Result
    ran_eagerly: bool


@dataclass
class CompiledTask(Task[CompiledRun]):
    """Tries cases on a judge whose target is in compiled mode."""

    def run(self, judge: "Judge") -> list[CompiledRun]:
        from conformance.execute.trial import Trial

        runs = []
        for case in self.cases:
            trial = judge.probe(case)
            runs.append(CompiledRun(trial.result(), isinstance(trial, Trial) and trial.response.reply.ran_eagerly))
            judge.runner.spare.restart()
        return runs
