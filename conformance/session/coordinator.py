"""One run, from a stream of cases to a finished folder. This process imports no framework."""

import contextlib
import platform
import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from conformance.cases.line import LineError
from conformance.cases.selection import selects
from conformance.cases.stored import case_of, result_for_unreadable
from conformance.execute.executor import Executor
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import JudgeTask, Task
from conformance.frameworks.registry import (
    framework_flags,
    framework_names,
)
from conformance.generate import GENERATOR_VERSION
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.model.settings import Settings, core_count, devices_of
from conformance.model.version import __version__
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.spec.aspects import INVALID

_BATCH = 128
_RETEST_MAY_CHANGE = ("timeout", "small_timeout", "max_memory", "repeat", "select", "shard", "allow")


@dataclass
class Plan:
    settings: Settings
    out: Path = Path("reports/latest")
    gate: Gatekeeper = field(default_factory=Gatekeeper)
    jobs: int | None = None
    select: str | None = None
    shard: tuple[int, int] | None = None
    resume: bool = False
    retest: tuple[str, ...] = ()
    scheduler: str | None = None
    shrink_seconds: float | None = None
    fingerprint: dict[str, Any] = field(default_factory=dict)  # other options that a resumed run must match
    may_change: tuple[str, ...] = ()  # settings that it need not match
    observe: Callable[[Result], None] = lambda _: None  # told of each new result, once that is in the journal

    def seconds_to_shrink(self, run_seconds: float) -> float:
        """By default a long run, which finds more groups, gets more."""
        return max(120.0, run_seconds / 4) if self.shrink_seconds is None else self.shrink_seconds


# Gets the started engine, which a sweep needs for screening.
CaseStream = Callable[[Executor], Iterable[Case | BadLine]]


def start_engine(plan: Plan, estimate: int) -> Executor:
    if plan.scheduler:
        from conformance.execute.cluster import ClusterExecutor

        return ClusterExecutor(plan.settings, plan.scheduler)
    on_cpu = plan.settings.device == "cpu"
    usual = min(core_count(), 1 + estimate // 32) if on_cpu else len(devices_of(plan.settings.device))
    return LocalExecutor(plan.settings, plan.jobs or usual)


def execute(plan: Plan, cases: CaseStream, estimate: int) -> int:
    """Run, report, and return the exit status."""
    folder, began = RunFolder(plan.out), time.monotonic()
    with journal.owning(folder):
        journal.check_ours(folder)
        with start_engine(plan, estimate) as engine:
            # Imported while the frameworks are, which take far longer.
            from conformance.reports.progress import Progress
            from conformance.session.conclusion import conclude, explain_with

            info, done = _open(folder, plan, _describe(plan, engine.ready()))
            shards = plan.shard[1] if plan.shard else 1
            retested = [result for result in folder.results() if result.verdict in plan.retest] if plan.retest else []
            try:
                with Progress(len(retested) if plan.retest else max(estimate // shards - len(done), 0)) as progress:

                    def advance(result: Result) -> None:
                        progress.advance(result)
                        plan.observe(result)

                    if plan.retest:
                        _retest(folder, engine, retested, advance)
                    else:
                        stream = _wanted(cases(engine), plan, engine.framework, done, info)
                        _run(
                            folder.journal_file, engine, stream, estimate // shards, advance, plan.gate.known_failures()
                        )
                    info.seconds = round(info.seconds + time.monotonic() - began, 2)
                    explain = explain_with(engine, plan.seconds_to_shrink(info.seconds), progress.status)
                    summarise = conclude(folder, info, plan.gate, explain)
            except KeyboardInterrupt:
                print(f"Interrupted. The results so far are in {plan.out}; add --resume to go on.", file=sys.stderr)
                raise
            except OSError as error:
                raise UsageError(f"{error}. The results so far are in {plan.out}; add --resume to go on") from None
        return summarise()


def _describe(plan: Plan, engine: Executor) -> RunInfo:
    settings = plan.settings
    shard = f"{plan.shard[0]}/{plan.shard[1]}" if plan.shard else ""
    return RunInfo(
        command=["conformance", *(word.encode("utf-8", "backslashreplace").decode() for word in sys.argv[1:])],
        versions={"conformance": __version__, "python": platform.python_version(), **engine.versions}
        | {engine.target.name: engine.target.version},
        target=engine.target,
        oracle=engine.oracle,
        device=settings.device,
        mode=settings.mode,
        flags=framework_flags(),
        seed=settings.seed,
        generator_version=GENERATOR_VERSION,
        tolerance=settings.tolerance,
        settings=settings.stored() | {"select": plan.select, "shard": shard} | plan.fingerprint,
        shard=shard,
        started=datetime.now(timezone.utc).isoformat(timespec="seconds"),
    )


def differences(old: RunInfo, new: RunInfo, free: Iterable[str] = ()) -> list[str]:
    """What would make the results of two runs incomparable."""

    def facts(info: RunInfo) -> dict[str, Any]:
        builds = {
            f"the {role}'s build": f"{side.version} {side.build}".strip()
            for role, side in (("target", info.target), ("oracle", info.oracle))
        }
        return builds | {"the flags": info.flags, "the input generator": info.generator_version} | info.settings

    before, now, ignored = facts(old), facts(new), {"target_python", "oracle_python", *free}
    return [
        f"{name.replace('_', '-')} was {before.get(name)!r} and is {now.get(name)!r}"
        for name in before | now
        if name not in ignored and before.get(name) != now.get(name)
    ]


def _open(folder: RunFolder, plan: Plan, info: RunInfo) -> tuple[RunInfo, set[int]]:
    if not plan.retest and not (plan.resume and folder.info_file.exists()):
        journal.begin(folder, info)
        return info, set()
    earlier = folder.info()
    free = (*_RETEST_MAY_CHANGE, *(earlier.settings.keys() - info.settings.keys())) if plan.retest else ()
    if changes := differences(earlier, info, (*free, *plan.may_change)):
        raise UsageError(f"{folder.path} cannot be continued: {'; '.join(changes)}. Start afresh, or in another --out")
    if plan.retest and not earlier.complete:
        raise UsageError(f"{folder.path} holds an unfinished run; finish it with --resume before --retest")
    done = journal.finished_ids(folder)
    if not plan.retest:
        earlier.complete, earlier.left_out = False, 0
        folder.write_info(earlier)
    return earlier, done


def is_for_another(case: Case | BadLine, framework: str) -> bool:
    """Whether a target of this framework leaves the case out."""
    own = case.api.partition(".")[0] if isinstance(case, Case) else ""
    return own != framework and own in framework_names() and bool(framework)


def _wanted(
    cases: Iterable[Case | BadLine], plan: Plan, framework: str, seen: set[int], info: RunInfo
) -> Iterator[Case | BadLine]:
    for case in cases:
        number = int(case.id, 16)
        if number in seen or (plan.shard and number % plan.shard[1] != plan.shard[0] - 1):
            continue
        if plan.select and not selects(plan.select, case):
            continue
        seen.add(number)
        if is_for_another(case, framework):
            info.left_out += 1
        else:
            yield case


def _run(
    path: Path,
    engine: Executor,
    cases: Iterable[Case | BadLine],
    estimate: int,
    advance: Callable[[Result], None],
    known: Container[str] = (),
) -> None:
    """`known` holds the ids of the cases that the baseline says fail."""

    def task(batch: list[Case]) -> Task:
        return JudgeTask(
            batch, risky=frozenset([case.id for case in batch if case.id in known or INVALID in case.tags])
        )

    with path.open("ab", buffering=0) as file:

        def record(results: list[Result]) -> None:
            data = memoryview(journal.encode(results))
            while data:
                data = data[file.write(data) :]
            for result in results:
                advance(result)

        def tasks() -> Iterator[Task]:
            size = 4 if engine.assignment.slow else max(8, min(_BATCH, estimate // (4 * engine.assignment.lanes)))
            batch: list[Case] = []
            for case in cases:
                if isinstance(case, BadLine):
                    record([result_for_unreadable(case)])
                    continue
                shares_a_program = engine.assignment.slow and 0 < len(batch) < _BATCH and _alike(batch[-1], case)
                if len(batch) >= size and not shares_a_program:
                    yield task(batch)
                    batch = []
                batch.append(case)
            if batch:
                yield task(batch)

        for _, results in engine.map(tasks()):
            record(results)


def _alike(one: Case, other: Case) -> bool:
    """Whether what a target compiled for one case is likely to serve the other."""
    first, second = ([(tensor.shape, tensor.dtype) for tensor in case.tensors()] for case in (one, other))
    return one.api == other.api and first == second


def _retest(folder: RunFolder, engine: Executor, old: list[Result], advance: Callable[[Result], None]) -> None:
    """The journal is replaced only when every new result is in, so a kill loses none of the old ones."""
    cases = []
    for result in old:
        with contextlib.suppress(LineError):
            cases += [case_of(result)] if result.api else []
    side = RunFolder(folder.path)
    side.journal_file = folder.path / ".retest.jsonl"
    side.journal_file.unlink(missing_ok=True)
    _run(side.journal_file, engine, cases, len(cases), advance)
    fresh = {result.id: result for result in side.results()}
    journal.rewrite(folder, (fresh.get(result.id, result) for result in folder.results()))
    side.journal_file.unlink()
