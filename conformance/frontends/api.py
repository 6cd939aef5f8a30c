"""Running cases from Python. Import these names from `conformance` itself."""

import itertools
import os
from collections.abc import Iterable, Iterator

from conformance.cases.selection import selects
from conformance.cases.sources import CaseSource, bundled_suite
from conformance.cases.stored import result_for_unreadable
from conformance.execute.tasks import JudgeTask
from conformance.frontends.cli.config import parse_values
from conformance.frontends.cli.options import make_plan
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.records import Finding, Result
from conformance.session.coordinator import is_for_another, start_engine

__all__ = ["Finding", "Result", "UsageError", "run_cases"]

_BATCH = 32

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
    select: str | None = None,
    allow: Iterable[str] = (),
    plugins: Iterable[str] = (),
    jobs: int | None = None,
) -> list[Result]:
    """Judge case files, folders of them and one-line calls, as `conformance run` does, and write nothing.

    Returns one result for each distinct case, in the order given. With neither paths nor calls, runs the bundled
    suite. Raises UsageError for a bad option, a bad YAML file or a target that cannot start.
    """
    files = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    lines = _several(calls)
    source = CaseSource(files if files or lines else [bundled_suite()], lines)
    values = dict(
        target=target,
        target_python=target_python and os.fspath(target_python),
        oracle=oracle,
        oracle_python=oracle_python and os.fspath(oracle_python),
        device=device,
        oracle_device=oracle_device,
        mode=mode,
        seed=seed,
        timeout=timeout,
        max_memory=max_memory,
        rtol=rtol,
        atol=atol,
        bitwise=bitwise,
        repeat=repeat,
        allow=_several(allow),
        plugins=_several(plugins),
        jobs=jobs,
    )
    plan = make_plan(parse_values({k: v for k, v in values.items() if v is not None}), source.frameworks)
    results: dict[str, Result | None] = {}

    def wanted(framework: str) -> Iterator[Case]:
        for case in source:
            if case.id in results or (select and not selects(select, case)) or is_for_another(case, framework):
                continue
            results[case.id] = result_for_unreadable(case) if isinstance(case, BadLine) else None
            if isinstance(case, Case):
                yield case

    with start_engine(plan, source.estimate()) as engine:
        cases = wanted(engine.ready().framework)
        batches = iter(lambda: list(itertools.islice(cases, _BATCH)), [])
        for _, answers in engine.map(JudgeTask(batch) for batch in batches):
            results.update((result.id, result) for result in answers)
    return [result for result in results.values() if result is not None]


def _several(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
