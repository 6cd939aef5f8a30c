"""One warm executor for a benchmark whose target has a switch."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from unittest import mock

import switch

from conformance.cases.sources import CaseSource
from conformance.execute.executor import Executor
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import JudgeTask, Task
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.model.case import Case
from conformance.model.records import Result
from conformance.model.settings import Settings
from conformance.session.sweeping import Sweep, matching

if TYPE_CHECKING:
    from conformance.execute.judge import Judge

HERE = Path(__file__).parent

_CASES_IN_A_TASK = 32


class OnceTask(Task[Result]):
    """Does not repeat a failure in a fresh process."""

    def run(self, judge: "Judge") -> list[Result]:
        return [judge.probe(case).result() for case in self.cases]


class Harness:
    """Its methods give one result for each case, in order."""

    def __init__(self, executor: Executor, switch_file: Path) -> None:
        self.executor = executor
        self._switch_file = switch_file

    def judge(self, cases: Sequence[Case], position: str = switch.OFF) -> list[Result]:
        """As a run does."""
        return self._answer(JudgeTask, cases, position)

    def try_once(self, cases: Sequence[Case], position: str = switch.OFF) -> list[Result]:
        """Quicker, where nearly every case is meant to fail."""
        return self._answer(OnceTask, cases, position)

    def _answer(self, kind: Callable[[list[Case]], Task[Result]], cases: Sequence[Case], position: str) -> list[Result]:
        self._switch_file.write_text(position)
        starts = range(0, len(cases), _CASES_IN_A_TASK)
        tasks = [kind(list(cases[start : start + _CASES_IN_A_TASK])) for start in starts]
        by_id = {result.id: result for _, results in self.executor.map(tasks) for result in results}
        self._switch_file.write_text(switch.OFF)  # a sweep asks the target for its own signatures
        return [by_id[case.id] for case in cases]


@contextmanager
def started(target: str, seed: int, jobs: int = 1) -> Iterator[Harness]:
    """`target` is `file.py:Class`, in this folder."""
    settings = Settings(target=str(HERE / target), seed=seed)
    with tempfile.NamedTemporaryFile() as file:
        # A judge imports this module, to read a OnceTask.
        import_path = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
        with mock.patch.dict(os.environ, {switch.VARIABLE: file.name, "PYTHONPATH": import_path}):
            executor = LocalExecutor(settings, jobs)
        with executor:
            yield Harness(executor.ready(), Path(file.name))


def swept(
    executor: Executor, apis: Sequence[str], budget: int | None = None, aspects: Sequence[str] = USUAL_ASPECTS
) -> list[Case]:
    """The cases of `conformance sweep API...`."""
    cases = Sweep(matching(apis), (), aspects, budget).cases(executor)
    return list({case.id: case for case in cases if isinstance(case, Case)}.values())


def case_of(call: str) -> Case:
    (case,) = CaseSource([], [call])
    if not isinstance(case, Case):
        raise ValueError(f"{call}: {case.problem}")
    return case
