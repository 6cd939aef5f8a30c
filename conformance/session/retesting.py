"""Judging some results of a finished run again."""

import contextlib
from collections.abc import Callable, Container

from conformance.cases.line import LineError
from conformance.cases.stored import case_of
from conformance.execute.executor import Executor
from conformance.model.case import Case
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.results import journal
from conformance.results.folder import RunFolder, read_journal
from conformance.session.judging import judge_cases


def cases_to_retest(folder: RunFolder, verdicts: Container[str]) -> list[Case]:
    cases = []
    for result in folder.results():
        if result.verdict in verdicts and result.api:
            with contextlib.suppress(LineError):  # a line that could not be read stays `invalid`
                cases.append(case_of(result))
    return cases


def retest(
    folder: RunFolder, info: RunInfo, engine: Executor, cases: list[Case], observe: Callable[[Result], None]
) -> None:
    """The journal is replaced only when every new result is in, so a kill loses none of the old ones."""
    side_journal = folder.path / ".retest.jsonl"
    side_journal.unlink(missing_ok=True)
    judge_cases(side_journal, engine, cases, len(cases), observe)
    fresh = {result.id: result for result in read_journal(side_journal)}
    journal.reopen(folder, info)
    journal.rewrite(folder, (fresh.get(result.id, result) for result in folder.results()))
    side_journal.unlink()
