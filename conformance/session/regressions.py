"""From a finished run to one test file for all of an API's failures."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from conformance.cases.stored import case_of, culprit_of
from conformance.execute.local import LocalExecutor
from conformance.explain.regression import CompiledRun, CompiledTask, Regression, RegressionTask
from conformance.explain.regression_file import regression_file
from conformance.model.ranking import badness
from conformance.model.records import Result
from conformance.model.run import Group
from conformance.model.settings import Settings
from conformance.results.folder import RunFolder
from conformance.session.lookup import settings_to_repeat

_SHRINKING_SECONDS = 5.0
_MOST_READABLE_ELEMENTS = 64
# torch.compile builds C++ for each test, which takes far longer than the test.
_COMPILES_QUICKLY = ("paddle", "jax")


class Failure(NamedTuple):
    group: Group
    member: Result  # of the API in question


def failures_of(folder: RunFolder, api: str) -> list[Failure]:
    """One for each group in which the API fails, worst first."""
    folder.info()  # refuses a folder that holds no run
    groups = [group for group in folder.groups() if api in (group.apis or [group.api]) and group.verdict != "invalid"]
    members = {group.id: group.example for group in groups if group.example.api == api}
    if len(members) < len(groups):
        for result in folder.results():
            if result.api == api and result.group:
                members.setdefault(result.group, result)
    groups.sort(key=lambda group: badness(group.severity, group.verdict))
    return [Failure(group, members[group.id]) for group in groups if group.id in members]


def unittest_file(
    folder: RunFolder, api: str, failures: Sequence[Failure], original: bool, target_python: str | None
) -> str:
    settings = settings_to_repeat(folder, target_python)
    with LocalExecutor(settings, 1) as engine:
        regressions = [engine.answer(_task_for(failure, original))[0] for failure in failures]
    for regression in regressions:
        if not regression.result.failed:
            regression.remarks.append("This case did not fail when this file was written.")
    _drop_needless_compiled_tests(regressions, settings, api)
    classes = [(failure.group, regression) for failure, regression in zip(failures, regressions)]
    return regression_file(api, folder.info(), classes)


def _task_for(failure: Failure, original: bool) -> RegressionTask:
    group, member = failure
    case, seconds = case_of(member), 0.0
    if not original:
        if group.shrunk is not None and group.example.id == member.id:
            case = case_of(group.shrunk)
        elif sum(tensor.size for tensor in case.tensors()) > _MOST_READABLE_ELEMENTS:
            seconds = _SHRINKING_SECONDS
    return RegressionTask(
        [case],
        seconds,
        hangs=member.verdict == "timeout",
        flaky=member.verdict == "flaky",
        culprit=culprit_of(member),
        with_gradients=bool(member.grad),
    )


def _drop_needless_compiled_tests(regressions: Sequence[Regression], settings: Settings, api: str) -> None:
    """A test in compiled mode stays only where a fix of the failure can be expected to make it pass."""
    if settings.mode == "compiled":
        return
    candidates = [each for each in regressions if any(method.compiled for method in each.methods)]
    tried = []
    for regression in candidates:
        # To try a hang again would take the whole of compiled mode's timeout.
        if regression.result.verdict != "timeout" and api.startswith(_COMPILES_QUICKLY):
            tried.append(regression)
        else:
            _drop_compiled_tests(regression)
    if not tried:
        return
    with LocalExecutor(replace(settings, mode="compiled"), 1) as engine:
        runs = engine.answer(CompiledTask([case_of(each.result) for each in tried]))
    for regression, run in zip(tried, runs):
        if why := _why_not_compiled(regression.result, run):
            regression.remarks.append(f"There is no static test, since {why}")
            _drop_compiled_tests(regression)


def _why_not_compiled(eager: Result, run: CompiledRun) -> str:
    if run.ran_eagerly:
        return "this call runs only in eager mode."
    fails_alike = (run.result.verdict, run.result.phase, run.result.kinds) == (eager.verdict, eager.phase, eager.kinds)
    if run.result.verdict == "pass" or fails_alike:
        return ""
    if eager.verdict == "missing_error" and run.result.verdict == "rejected":
        return ""
    return f"in that mode the case is {run.result.verdict}: {run.result.reason}"


def _drop_compiled_tests(regression: Regression) -> None:
    regression.methods = [method for method in regression.methods if not method.compiled]
