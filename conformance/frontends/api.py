"""Running cases from Python. Import these names from `conformance` itself."""

import os
from collections.abc import Iterable, Iterator

from conformance.cases.selection import selects
from conformance.cases.sources import CaseSource, cases_or_suite, in_batches
from conformance.cases.stored import result_for_unreadable
from conformance.execute.tasks import JudgeTask
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.plan import make_plan
from conformance.frontends.options.table import OPTIONS, Options, offered_to
from conformance.frontends.options.values import checked
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.records import Finding, Result
from conformance.session.coordinator import is_for_another, start_engine

__all__ = ["Finding", "Result", "UsageError", "run_cases"]

StrPath = str | os.PathLike[str]


def run_cases(
    paths: StrPath | Iterable[StrPath] = (),
    calls: str | Iterable[str] = (),
    *,
    target: str | None = None,
    target_python: StrPath | None = None,
    oracle: str = "torch",
    oracle_python: StrPath | None = None,
    device: str = "cpu",
    oracle_device: str = "cpu",
    mode: str = "eager",
    seed: int = 0,
    timeout: float | None = None,
    max_memory: int | str | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    bitwise: bool = False,
    repeat: int = 1,
    infer: bool = False,
    select: str | None = None,
    allow: Iterable[str] = (),
    plugins: Iterable[str] = (),
    jobs: int | None = None,
) -> list[Result]:
    """Judge case files, folders of them and one-line calls, as `conformance run` does, and write nothing.

    Returns one result for each distinct case, in the order given. With neither paths nor calls, runs the bundled
    suite. Raises UsageError for a bad option, a bad YAML file or a target that cannot start.
    """
    keywords = locals()
    options = _options({option.name: keywords[option.name] for option in offered_to(Offered.PYTHON)})
    source = _source(paths, calls)
    plan = make_plan(options, source.frameworks)
    # A case takes its place here as it is sent, so the results keep the given order.
    results: dict[str, Result | None] = {}

    def wanted(framework: str) -> Iterator[Case]:
        for case in source:
            if case.id in results or is_for_another(case, framework):
                continue
            if options.select and not selects(options.select, case):
                continue
            if isinstance(case, BadLine):
                results[case.id] = result_for_unreadable(case)
            else:
                results[case.id] = None
                yield case

    with start_engine(plan, source.estimate()) as engine:
        batches = in_batches(wanted(engine.ready().framework))
        for _, answers in engine.map(map(JudgeTask, batches)):
            results.update((result.id, result) for result in answers)
    return [result for result in results.values() if result is not None]


def _options(keywords: dict[str, object]) -> Options:
    for name, value in keywords.items():
        if isinstance(value, os.PathLike):
            keywords[name] = os.fspath(value)
        elif OPTIONS[name].repeats and isinstance(value, Iterable) and not isinstance(value, str):
            keywords[name] = list(value)
    return Options(**checked(keywords))


def _source(paths: StrPath | Iterable[StrPath], calls: str | Iterable[str]) -> CaseSource:
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    if isinstance(calls, str):
        calls = [calls]
    return cases_or_suite([os.fspath(path) for path in paths], list(calls))
