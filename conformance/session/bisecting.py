"""Running the same cases on several builds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from conformance.cases.selection import selects
from conformance.cases.sources import in_batches
from conformance.cases.stored import result_for_unreadable
from conformance.execute.tasks import JudgeTask
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.text import counted
from conformance.results.history import History
from conformance.session.builds import Tell, interpreter_of, release_of
from conformance.session.coordinator import is_for_another, start_engine
from conformance.session.plan import Plan


def bisect(plan: Plan, source: Iterable[Case | BadLine], builds: Sequence[str], tell: Tell) -> list[History]:
    """Every build runs every case, since a fault may come, go and come again."""
    releases = [release_of(build) for build in builds]
    if any(releases) and not plan.settings.target.isidentifier():
        raise UsageError(f"--target {plan.settings.target} has no releases; give each build as an interpreter")
    cases = {case.id: case for case in source if _is_selected(case, plan)}
    if not cases:
        raise UsageError("there are no cases to run")
    # All are installed first, so that a mistyped release costs no run.
    interpreters = [interpreter_of(build, plan.settings.target, tell) for build in builds]
    histories: dict[str, History] = {case_id: [] for case_id in cases}
    for build, interpreter in zip(builds, interpreters):
        tell(f"Running {counted(len(cases), 'case')} on {build}")
        settings = msgspec.structs.replace(plan.settings, target_python=interpreter)
        for result in _results(replace(plan, settings=settings), list(cases.values())):
            histories[result.id].append(result)
    ran = [history for history in histories.values() if history]
    if not ran:
        raise UsageError(f"no case is for the target {plan.settings.target}")
    return ran


def _is_selected(case: Case | BadLine, plan: Plan) -> bool:
    return isinstance(case, BadLine) or not plan.select or selects(plan.select, case)


def _results(plan: Plan, cases: list[Case | BadLine]) -> list[Result]:
    results = [result_for_unreadable(case) for case in cases if isinstance(case, BadLine)]
    with start_engine(plan, len(cases)) as engine:
        engine.ready()
        own = (case for case in cases if isinstance(case, Case) and not is_for_another(case, engine.framework))
        for _, answers in engine.map(map(JudgeTask, in_batches(own))):
            results += answers
    return results
