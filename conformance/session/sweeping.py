"""A sweep's cases: generated from declarations or from other cases, and screened by the oracle."""

import difflib
import fnmatch
import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from conformance.cases.identity import make_case
from conformance.cases.selection import selects
from conformance.cases.writer import write_cases
from conformance.execute.causes import sibling_names
from conformance.execute.executor import Executor
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import KeywordsTask, Screening, ScreenTask
from conformance.frameworks.registry import DEFAULT, declared_names, find_class, find_declaration, framework_of
from conformance.generate.aliasing import ALIASING
from conformance.generate.aspects import COMPILING_BUDGET, DEFAULT_BUDGET, VARIANT_BUDGET
from conformance.generate.class_sweep import class_cases
from conformance.generate.program_sweep import function_programs, of_single_calls, program_variants
from conformance.generate.sweep import expected_count, sweep_cases, usual_budget
from conformance.generate.variants import variants_of
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.settings import Settings
from conformance.model.text import log_line
from conformance.results.folder import replacing
from conformance.session.plan import Plan
from conformance.spec.aspects import INVALID

# Of the calls that were meant to be valid and are refused for one reason, so many are kept as invalid calls.
_KEPT_IF_ORACLES_AGREE = 4
_KEPT_IF_ONE_ORACLE_REFUSES = 2


def matching(patterns: Sequence[str], framework: str = DEFAULT.name) -> list[str]:
    """The declared APIs that these names or globs choose. A pattern that names no framework is tried in this one."""
    found: dict[str, None] = {}
    for pattern in patterns:
        matches = next(filter(None, _readings(pattern, framework)), None)
        if matches is None:
            raise UsageError(f"no declared API matches {pattern!r}; {_hint(pattern, framework)}")
        found.update(dict.fromkeys(matches))
    return list(found)


def _swept_names(*prefixes: str) -> list[str]:
    return declared_names(*prefixes, with_classes=True)


def _readings(pattern: str, framework: str) -> Iterator[list[str]]:
    """What the pattern matches in each way of reading it, the likeliest first. Later ones load more declarations."""
    first_word = pattern.partition(".")[0]
    if first_word.isidentifier():
        yield fnmatch.filter(_swept_names(first_word), pattern)
    else:
        plug_ins_own = [name for name in _swept_names() if framework_of(name) is None]
        yield fnmatch.filter(_swept_names(framework) + plug_ins_own, pattern)
    yield fnmatch.filter(_swept_names(framework), f"{framework}.{pattern}")
    yield fnmatch.filter(_swept_names(), pattern)


def _hint(pattern: str, framework: str) -> str:
    names = _swept_names(pattern.partition(".")[0]) or _swept_names()
    for spelling in (pattern, f"{framework}.{pattern}"):
        if close := difflib.get_close_matches(spelling, names, 1):
            return f"did you mean {close[0]}?"
    return "`conformance ops` lists them"


def siblings_left_out(patterns: Sequence[str], apis: Sequence[str]) -> list[str]:
    """The other names of the APIs that were named one by one. A method or an in-place form has faults of its own."""
    named = [api for api in apis if api in patterns or api.partition(".")[2] in patterns]
    siblings = {name for api in named for name in sibling_names(api)}
    return sorted(siblings - set(apis))


def _compiles(api: str) -> bool:
    framework = framework_of(api)
    return framework is not None and framework.compiles_each_shape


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
        if self.budget:
            return self.budget
        if self.apis:
            return DEFAULT_BUDGET
        return VARIANT_BUDGET

    @property
    def stored_budget(self) -> int:
        """What a resumed run must match. Without --budget it is the least usual one, as older releases stored it."""
        if self.apis and not self.budget and all(map(_compiles, self.apis)):
            return COMPILING_BUDGET
        return self.variant_budget

    def _budget_of(self, api: str) -> int:
        return self.budget or usual_budget(api, _compiles(api))

    def estimate(self, seeds: int) -> int:
        swept = sum(expected_count(api, self._budget_of(api), _compiles(api)) for api in self.apis)
        return swept + seeds * self.variant_budget

    def cases(self, engine: Executor) -> Iterator[Case | BadLine]:
        bad_lines: list[BadLine] = []
        for task, screenings in engine.map(self._tasks(self._lacking_keywords(engine), bad_lines)):
            yield from self._kept(task.cases, screenings)
            while bad_lines:
                yield bad_lines.pop()
        yield from bad_lines
        if self.refused:
            print(f"The oracle refused {self.refused:,} of the {self.drawn:,} calls drawn as valid.", file=sys.stderr)

    def _lacking_keywords(self, engine: Executor) -> dict[str, tuple[str, ...]]:
        """By API. Cases that use them would only be `unsupported`, so the budget goes to others."""
        cases = [make_case(api) for api in self.apis]
        if not cases:
            return {}
        return dict(zip(self.apis, engine.answer(KeywordsTask(cases))))

    def _tasks(self, lacking: Mapping[str, Sequence[str]], bad_lines: list[BadLine]) -> Iterator[ScreenTask]:
        for api in self.apis:
            try:
                yield ScreenTask(self._cases_of(api, lacking[api]))
            except Exception as error:
                raise UsageError(
                    f"the declaration of {api} cannot be swept: {type(error).__name__}: {error}"
                ) from error
        for seed in self.seeds:
            if isinstance(seed, BadLine):
                bad_lines.append(seed)
            elif variants := self._variants_of(seed):
                yield ScreenTask(variants)

    def _cases_of(self, api: str, lacking: Sequence[str] = ()) -> list[Case]:
        budget = self._budget_of(api)
        if kind := find_class(api):
            return class_cases(kind, self.aspects, budget, sweep_cases)
        declaration = find_declaration(api)
        assert declaration is not None
        aspects = of_single_calls(self.aspects)
        calls = sweep_cases(declaration, aspects, budget, compiles_each_shape=_compiles(api), lacking=lacking)
        return calls + function_programs(declaration, self.aspects, budget)

    def _variants_of(self, seed: Case) -> list[Case]:
        aspects = of_single_calls(self.aspects)
        if not seed.program.is_single_call:
            return program_variants(seed, aspects, self.variant_budget)
        return variants_of(seed, find_declaration(seed.api), aspects, self.variant_budget)

    def _kept(self, cases: Sequence[Case], screenings: Sequence[Screening]) -> Iterator[Case]:
        refusals: Counter[str] = Counter()
        for case, (validity, rule) in zip(cases, screenings):
            # The last tag is the aspect that the case was drawn for.
            if case.tags[-1] == INVALID:
                if validity == "invalid":
                    yield case
                continue
            if validity == "pointless":
                continue
            if case.tags[-1] == ALIASING and validity != "valid":
                continue  # only the oracle can tell whether the documentation says what this write reaches
            self.drawn += 1
            if validity == "valid":
                yield case
                continue
            self.refused += 1
            refusals[rule] += 1
            limit = _KEPT_IF_ORACLES_AGREE if validity == "invalid" else _KEPT_IF_ONE_ORACLE_REFUSES
            if INVALID in self.aspects and refusals[rule] <= limit:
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
                print(log_line(f"{case.source}: {case.problem}"), file=sys.stderr)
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
