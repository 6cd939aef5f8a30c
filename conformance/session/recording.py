"""From a stream of cases to a bundle."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path

from msgspec.structs import replace

from conformance.cases.selection import selects
from conformance.execute.bundles.file import BUNDLE_FORMAT, SUFFIX, Entry, Manifest, write_bundle
from conformance.execute.bundles.task import RecordTask
from conformance.execute.executor import Executor
from conformance.execute.targets import REFERENCE
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.version import __version__
from conformance.results.folder import replacing
from conformance.session.coordinator import Plan, start_engine

_MOST_PROBLEMS = 5


@dataclass
class Recording:
    manifest: Manifest
    unanswered: int = 0
    problems: list[str] = field(default_factory=list)  # of the first unanswered cases

    def add_problem(self, case: Case | BadLine, problem: str) -> None:
        self.unanswered += 1
        if len(self.problems) < _MOST_PROBLEMS:
            self.problems.append(f"{case.source}: {problem}")


def record(plan: Plan, cases: Iterable[Case | BadLine], estimate: int, out: Path) -> Recording:
    if out.suffix.lower() != SUFFIX:
        raise UsageError(f"{out}: a bundle's name ends in {SUFFIX}")
    if plan.settings.oracle == "none":
        raise UsageError("--oracle none has no answers to record")
    out.parent.mkdir(parents=True, exist_ok=True)
    # No target runs. The reference is the one that needs nothing installed.
    settings = plan.settings = replace(plan.settings, target=REFERENCE, target_python=None, device="cpu")
    with start_engine(plan, estimate) as engine, replacing(out) as file:
        engine.ready()
        now = datetime.now(timezone.utc).isoformat(timespec="seconds")
        recording = Recording(Manifest(BUNDLE_FORMAT, __version__, now, engine.oracle, settings.seed, settings.allow))
        write_bundle(file, recording.manifest, _entries(engine, _once(cases, plan.select), recording))
        if not recording.manifest.cases:
            raise UsageError("there are no cases to record")
    return recording


def _once(cases: Iterable[Case | BadLine], select: str | None) -> Iterator[Case | BadLine]:
    seen = set()
    for case in cases:
        if case.id not in seen and (not select or selects(select, case)):
            seen.add(case.id)
            yield case


def _entries(engine: Executor, cases: Iterable[Case | BadLine], recording: Recording) -> Iterator[Entry]:
    unreadable = []

    def tasks() -> Iterator[RecordTask]:
        for case in cases:
            if isinstance(case, BadLine):
                unreadable.append(case)
            else:
                yield RecordTask([case])  # one at a time, since a record can be large

    for _, ((entry, problem),) in engine.map(tasks()):
        if problem:
            recording.add_problem(entry.case, problem)
        yield entry
    for line in unreadable:
        recording.add_problem(line, line.problem)
        yield Entry(line)
