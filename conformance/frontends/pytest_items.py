"""Cases as pytest items. Each pytest process has one lane, which starts with its first case."""

import re
import time
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import Any

import pytest

from conformance.cases.sources import CaseSource, bundled_suite, is_case_file_name
from conformance.cases.stored import result_for_unreadable
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import JudgeTask
from conformance.explain.task import explaining
from conformance.frontends.options.plan import make_plan
from conformance.frontends.options.project import with_project_defaults
from conformance.frontends.options.table import Options
from conformance.frontends.options.values import checked
from conformance.model import text
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.records import UNJUDGED, Result
from conformance.model.run import Standing
from conformance.session.conclusion import SECONDS_A_GROUP
from conformance.session.coordinator import Plan, is_for_another


class CaseFailed(Exception):
    """Its text is the whole report; a traceback of this plug-in would add nothing."""


class Runner:
    """The plug-in that `--conformance` registers."""

    def __init__(self, config: pytest.Config, given: Mapping[str, object]) -> None:
        start = config.invocation_params.dir
        self._frameworks: set[str] = set()
        self._engine: LocalExecutor | None = None
        self._start_error = ""  # kept, so that a target that cannot start is tried only once
        try:
            self._options = Options(**with_project_defaults(checked(given), start))
            # The cases are not collected yet, so this plan's target is not final. Its gate and limits are.
            self.plan: Plan = make_plan(self._options, set)
        except UsageError as error:
            raise pytest.UsageError(_for_the_log(f"conformance: {error}")) from None
        self._shrink_left = self.plan.seconds_to_shrink(0.0)
        self._roots: list[Path] | None = None
        if config.args_source != pytest.Config.ArgsSource.ARGS:
            # Not the whole project, in which requirements.txt and mkdocs.yml would be taken for case files.
            paths = self._options.paths or [bundled_suite()]
            self._roots = [(start / path).resolve() for path in paths]
            config.args = [*config.args, *map(str, self._roots)]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
        outcome = yield
        if self._is_case_file(file_path):
            # In place of other plug-ins' collectors: doctest would take a list of calls for its own.
            outcome.force_result([CaseFile.from_parent(parent, path=file_path, runner=self)])

    def _is_case_file(self, path: Path) -> bool:
        if not is_case_file_name(path) or path.name.startswith("."):
            return False
        return self._roots is None or any(path.resolve().is_relative_to(root) for root in self._roots)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if isinstance(item, CaseItem) and isinstance(item.case, Case):
            self._frameworks.add(item.case.api.partition(".")[0])

    @pytest.hookimpl(trylast=True)  # after -k, so that either name of a repeated case finds it
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        seen: set[str] = set()
        kept: list[pytest.Item] = []
        repeats: list[pytest.Item] = []
        for item in items:
            if not isinstance(item, CaseItem):
                kept.append(item)
            elif item.case.id in seen:
                repeats.append(item)
            else:
                seen.add(item.case.id)
                kept.append(item)
        if repeats:
            items[:] = kept
            config.hook.pytest_deselected(items=repeats)

    def pytest_unconfigure(self) -> None:
        if self._engine is not None:
            self._engine.close()

    def engine(self) -> LocalExecutor:
        if self._start_error:
            raise UsageError(self._start_error)
        try:
            if self._engine is None:
                plan = make_plan(self._options, lambda: self._frameworks)
                self._engine = LocalExecutor(plan.settings, 1)
            return self._engine.ready()
        except UsageError as error:
            self._start_error = str(error)
            raise

    def script_for(self, result: Result) -> str:
        began = time.monotonic()
        seconds = max(0.0, min(SECONDS_A_GROUP, self._shrink_left))
        (explanation,) = self.engine().answer(explaining(result, seconds))
        self._shrink_left -= time.monotonic() - began
        heading = "A script that shows it follows."
        if explanation.needs:
            heading += f" It fails {explanation.needs}."
        return f"{heading}\n\n{explanation.script}"


class CaseFile(pytest.File):
    def __init__(self, *, runner: Runner, **node: Any) -> None:
        super().__init__(**node)
        self._runner = runner

    def collect(self) -> Iterator[pytest.Item]:
        try:
            source = CaseSource([self._shown_path()])
        except UsageError as error:
            raise self.CollectError(_for_the_log(text.block(str(error), 100_000))) from None
        # Counted, and not named by id: `-k add` would find the word in many hashes.
        counts: Counter[tuple[str, str]] = Counter()
        for case in source:
            name, api = "", "unreadable"
            if isinstance(case, Case):
                name, api = _as_test_name(case.name), case.api
            number = counts[name, api]
            counts[name, api] += 1
            label = f"{name}[{api}-{number}]" if name else f"{api}[{number}]"
            yield CaseItem.from_parent(self, name=label, case=case, runner=self._runner)

    def _shown_path(self) -> Path:
        """Relative where it can be, since it becomes the cases' source."""
        start = self.config.invocation_params.dir
        if start == Path.cwd() and self.path.is_relative_to(start):
            return self.path.relative_to(start)
        return self.path


def _as_test_name(name: str) -> str:
    """Without the signs that have a meaning in a test's id."""
    name = re.sub("::+", ":", text.line(name, 200))
    name = name.replace("[", "(").replace("]", ")")
    # A bracket follows the name, and `##word[` is a command to a CI system.
    return re.sub("##+", "#", name)


def _one_line(message: str) -> str:
    return text.log_line(text.line(message))


def _for_the_log(message: str) -> str:
    return "\n".join(map(text.log_line, message.split("\n")))


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case | BadLine, runner: Runner, **node: Any) -> None:
        super().__init__(**node)
        self.case = case
        self._runner = runner
        self.add_marker("conformance")
        if isinstance(case, Case):
            self.extra_keyword_matches.update((case.name, case.call, *case.tags))

    def runtest(self) -> None:
        try:
            self._settle(self._result())
        except UsageError as error:
            self.session.shouldstop = "conformance cannot run cases"
            raise CaseFailed(str(error)) from None

    def _result(self) -> Result:
        if isinstance(self.case, BadLine):
            return result_for_unreadable(self.case)
        engine = self._runner.engine()
        if is_for_another(self.case, engine.framework):
            self._skip(f"the target is {engine.target.name}, and this case is another framework's")
        result: Result = engine.answer(JudgeTask([self.case]))[0]
        return result

    def _settle(self, result: Result) -> None:
        gate = self._runner.plan.gate
        standing, because = gate.standing(result)
        self.user_properties += [("id", result.id), ("verdict", result.verdict)]
        if standing is Standing.NEW:
            raise CaseFailed(self._describe(result))
        if standing is Standing.KNOWN:
            pytest.xfail(_one_line(f"{result.verdict}: {because or result.reason}"))
        if standing is Standing.TOLERATED:
            pytest.xfail(_one_line(f"{result.verdict}, milder than --fail-on {gate.fail_on}: {result.reason}"))
        if standing is Standing.FIXED and gate.strict:
            raise CaseFailed(f"This case now passes; remove {result.id} from {gate.baseline_file}.")
        if standing is Standing.FIXED:
            self.add_marker(pytest.mark.xfail(reason=_one_line(because or "in the baseline"), strict=False))
        if result.verdict in UNJUDGED:
            self._skip(f"{result.verdict}: {result.reason}")

    def _skip(self, why: str) -> None:
        raise pytest.skip.Exception(_one_line(why), _use_item_location=True)

    def _describe(self, result: Result) -> str:
        lines = [f"{result.verdict}: {result.reason}", f"  {text.line(result.call, 1000)}"]
        lines += [f"  from {result.source}, id {result.id}"]
        lines += [f"{found.kind} ({found.phase}): {found.message}" for found in result.findings]
        lines += [note for note in (result.second_opinion, *result.notes) if note]
        if result.error is not None and result.error.traceback:
            lines += ["", text.clip(result.error.traceback, 3000)]
        if isinstance(self.case, Case) and result.failed and result.verdict != "invalid":
            lines += ["", self._runner.script_for(result)]
        return "\n".join(lines)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(excinfo.value, CaseFailed):
            return super().repr_failure(excinfo, style)
        return _for_the_log(str(excinfo.value))

    def reportinfo(self) -> tuple[Path, int, str]:
        number = self.case.source.rpartition(":")[2]
        line_index = int(number) - 1 if number.isdecimal() else 0
        return self.path, line_index, self.name
