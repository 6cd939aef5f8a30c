"""A sweep's cases: generated from declarations or from other cases, and screened by the oracle."""

import difflib
import fnmatch
import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from conformance.cases.selection import selects
from conformance.cases.writer import write_cases
from conformance.execute.executor import Executor
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import Screening, ScreenTask, Task
from conformance.frameworks.registry import declared_names, find_declaration
from conformance.generate.aspects import DEFAULT_BUDGET, VARIANT_BUDGET
from conformance.generate.sweep import expected_count, sweep_cases, usual_budget
from conformance.generate.variants import variants_of
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.settings import Settings
from conformance.oracles.oracle import without_sizes
from conformance.results.folder import replacing
from conformance.session.coordinator import Plan
from conformance.spec.aspects import INVALID

_PER_REFUSAL = 2  # calls kept, as invalid ones, of those that were meant to be valid and are refused for one reason


def matching(patterns: Sequence[str]) -> list[str]:
    found: dict[str, None] = {}
    for pattern in patterns:
        framework = pattern.partition(".")[0]
        names = declared_names(framework) if framework.isidentifier() else declared_names("paddle")
        matches = fnmatch.filter(names, pattern) or fnmatch.filter(declared_names("paddle"), f"paddle.{pattern}")
        if not matches:
            close = difflib.get_close_matches(pattern, names or declared_names("paddle"), 1)
            hint = f"did you mean {close[0]}?" if close else "`conformance ops` lists them"
            raise UsageError(f"no declared API matches {pattern!r}; {hint}")
        found |= dict.fromkeys(matches)
    return list(found)


@dataclass
class Sweep:
    apis: Sequence[str]
    seeds: Iterable[Case | BadLine]  # cases to make variants of
    aspects: Sequence[str]
    budget: int | None  # None for the usual ones
    drawn: int = 0  # calls that were meant to be valid
    refused: int = 0  # and how many of them the oracle refused

    @property
    def variant_budget(self) -> int:
        return self.budget or (DEFAULT_BUDGET if self.apis else VARIANT_BUDGET)

    def estimate(self, seeds: int) -> int:
        swept = sum(expected_count(api, self.budget or usual_budget(api)) for api in self.apis)
        return swept + seeds * self.variant_budget

    def cases(self, engine: Executor) -> Iterator[Case | BadLine]:
        bad_lines: list[BadLine] = []
        for task, screenings in engine.map(self._tasks(bad_lines)):
            yield from self._kept(task.cases, screenings)
            while bad_lines:
                yield bad_lines.pop()
        yield from bad_lines
        if self.refused:
            print(f"The oracle refused {self.refused:,} of the {self.drawn:,} calls drawn as valid.", file=sys.stderr)

    def _tasks(self, bad_lines: list[BadLine]) -> Iterator[Task]:
        for api in self.apis:
            declaration = find_declaration(api)
            assert declaration is not None
            try:
                yield ScreenTask(sweep_cases(declaration, self.aspects, self.budget or usual_budget(api)))
            except Exception as error:
                raise UsageError(
                    f"the declaration of {api} cannot be swept: {type(error).__name__}: {error}"
                ) from error
        for seed in self.seeds:
            if isinstance(seed, BadLine):
                bad_lines.append(seed)
            elif variants := variants_of(seed, find_declaration(seed.api), self.aspects, self.variant_budget):
                yield ScreenTask(variants)

    def _kept(self, cases: Sequence[Case], screenings: Sequence[Screening]) -> Iterator[Case]:
        refusals: Counter[str] = Counter()
        for case, (validity, why) in zip(cases, screenings):
            if case.tags[-1] == INVALID:
                if validity == "invalid":
                    yield case
                continue
            self.drawn += 1
            if validity == "valid":
                yield case
                continue
            self.refused += 1
            reason = without_sizes(why)
            refusals[reason] += 1
            if INVALID in self.aspects and refusals[reason] <= _PER_REFUSAL * (2 if validity == "invalid" else 1):
                yield replace(case, tags=(*case.tags[:-1], INVALID))


def emit_cases(sweep: Sweep, plan: Plan, path: Path) -> int:
    """Write a sweep as a case file. Screening needs only the oracle, so the target need not be installed."""
    if path.suffix.lower() not in (".yaml", ".yml", ".txt"):
        raise UsageError(f"--emit {path}: name a .yaml file, or a .txt file for one call a line")
    settings = Settings(
        target="reference", seed=plan.settings.seed, allow=plan.settings.allow, plugins=plan.settings.plugins
    )
    seen: set[str] = set()

    def distinct(engine: LocalExecutor) -> Iterator[Case]:
        for case in sweep.cases(engine):
            if isinstance(case, BadLine):
                print(f"{case.source}: {case.problem}", file=sys.stderr)
            elif case.id not in seen and (not plan.select or selects(plan.select, case)):
                seen.add(case.id)
                yield case

    path.parent.mkdir(parents=True, exist_ok=True)
    # One lane, so that the file's order is the same each time.
    with LocalExecutor(settings, 1) as engine, replacing(path) as binary, io.TextIOWrapper(binary, "utf-8") as file:
        if path.suffix.lower() == ".txt":
            file.writelines(f"{case.call}\n" for case in distinct(engine))
        else:
            write_cases(distinct(engine), file)
    return len(seen)
