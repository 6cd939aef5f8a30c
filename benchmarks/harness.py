"""One warm executor for a benchmark whose target has a switch."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import switch

from conformance.cases.sources import CaseSource
from conformance.execute.executor import Executor
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import JudgeTask
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.model.case import Case
from conformance.model.records import Result
from conformance.model.settings import Settings
from conformance.session.sweeping import Sweep

HERE = Path(__file__).parent


class Harness:
    def __init__(self, executor: Executor, switch_file: Path) -> None:
        self.executor = executor
        self._switch_file = switch_file

    def judge(self, cases: Sequence[Case], position: str = switch.OFF) -> list[Result]:
        """One result for each case, in order."""
        if not cases:
            return []
        self._switch_file.write_text(position)
        return self.executor.answer(JudgeTask(list(cases)))


@contextmanager
def started(target: str, seed: int) -> Iterator[Harness]:
    """`target` is `file.py:Class`, in this folder."""
    settings = Settings(target=str(HERE / target), seed=seed)
    with (
        tempfile.NamedTemporaryFile() as file,
        mock.patch.dict(os.environ, {switch.VARIABLE: file.name}),
        LocalExecutor(settings, 1) as executor,
    ):
        yield Harness(executor.ready(), Path(file.name))


def swept(
    executor: Executor, api: str, budget: int | None = None, aspects: Sequence[str] = USUAL_ASPECTS
) -> list[Case]:
    """The cases of `conformance sweep API`."""
    cases = Sweep([api], (), aspects, budget).cases(executor)
    return list({case.id: case for case in cases if isinstance(case, Case)}.values())


def case_of(call: str) -> Case:
    (case,) = CaseSource([], [call])
    if not isinstance(case, Case):
        raise ValueError(f"{call}: {case.problem}")
    return case
