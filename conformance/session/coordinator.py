"""One run, from a stream of cases to a finished folder. This process imports no framework."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from conformance.execute.executor import Executor
from conformance.execute.local import LocalExecutor
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.model.settings import core_count, devices_of
from conformance.model.text import log_line
from conformance.reports.progress import Progress
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.session.clock import RunClock
from conformance.session.description import describe
from conformance.session.judging import judge_cases
from conformance.session.plan import CaseStream, Plan
from conformance.session.resuming import EarlierResults, resumed_info, retested_info
from conformance.session.retesting import cases_to_retest, retest
from conformance.session.selection import is_for_another, pending_cases
from conformance.session.timing import time_passes

__all__ = ["CaseStream", "Plan", "execute", "is_for_another", "start_engine", "withdraw_run"]

_CASES_WORTH_A_LANE = 32


def start_engine(plan: Plan, estimate: int) -> Executor:
    if plan.scheduler:
        from conformance.execute.cluster import ClusterExecutor  # Dask is optional

        return ClusterExecutor(plan.settings, plan.scheduler)
    if plan.jobs:
        lanes = plan.jobs
    elif plan.settings.device == "cpu" and not plan.settings.wrapper:
        lanes = min(core_count(), 1 + estimate // _CASES_WORTH_A_LANE)
    else:
        lanes = len(devices_of(plan.settings.device))
    return LocalExecutor(plan.settings, lanes)


def execute(plan: Plan, cases: CaseStream, estimate: int) -> int:
    """Run, report, and return the exit status."""
    began = time.monotonic()
    folder = RunFolder(plan.out)
    with journal.owning(folder), ExitStack() as stack:
        journal.check_ours(folder)
        continues = bool(plan.retest) or (plan.resume and folder.info_file.exists())
        if not continues:
            journal.supersede(folder)
        try:
            engine = stack.enter_context(start_engine(plan, estimate))
            # Imported while the frameworks are, which take far longer.
            from conformance.reports.terminal import print_summary
            from conformance.session.conclusion import conclude, explain_with

            engine.ready()
        except BaseException:
            # CI would publish the last run's reports as this one's.
            journal.remove_reports(folder)
            raise
        info = _open(folder, plan, describe(plan, engine), continues)
        clock = RunClock(folder, info, began)
        with _advice_to_resume(folder, plan.how_to_resume), clock, Progress(0) as progress:
            observe = _observer(plan, progress, clock)
            if plan.retest:
                retested = cases_to_retest(folder, plan.retest)
                progress.total = len(retested)
                retest(folder, info, engine, retested, observe)
            else:
                _judge_pending(folder, info, plan, engine, cases, plan.share_of(estimate), progress, observe)
            if plan.settings.time:
                time_passes(folder, engine, progress.status)
            clock.save()
            explain = explain_with(engine, plan.seconds_to_shrink(info.seconds), progress.status)
            digest = conclude(folder, info, plan.gate, explain, clock.seconds)
    print_summary(digest)
    return info.gate.exit_status


def withdraw_run(folder: RunFolder) -> None:
    """For a front end that finds bad input before `execute`: the folder's last run must not pass for this one."""
    if not folder.info_file.exists():
        return
    with journal.owning(folder):
        journal.supersede(folder)


def _open(folder: RunFolder, plan: Plan, now: RunInfo, continues: bool) -> RunInfo:
    if plan.retest:
        return retested_info(folder, plan, now)
    if continues:
        return resumed_info(folder, plan, now)
    journal.begin(folder, now)
    return now


def _judge_pending(
    folder: RunFolder,
    info: RunInfo,
    plan: Plan,
    engine: Executor,
    cases: CaseStream,
    estimate: int,
    progress: Progress,
    observe: Callable[[Result], None],
) -> None:
    earlier = EarlierResults(folder)
    progress.total = max(estimate - earlier.count, 0)
    pending = pending_cases(cases(engine), plan, engine.framework, earlier, info)
    judge_cases(folder.journal_file, engine, pending, estimate, observe, plan.gate.known_failures())
    if not plan.accumulates:
        earlier.follow_edits()


def _observer(plan: Plan, progress: Progress, clock: RunClock) -> Callable[[Result], None]:
    def observe(result: Result) -> None:
        progress.advance(result)
        clock.tick()
        plan.observe(result)

    return observe


@contextmanager
def _advice_to_resume(folder: RunFolder, how: str) -> Iterator[None]:
    advice = f"The results so far are in {folder.path}; {how} to go on"
    try:
        yield
    except KeyboardInterrupt:
        print(log_line(f"Interrupted. {advice}."), file=sys.stderr)
        raise
    except OSError as error:
        raise UsageError(f"{error}. {advice}") from None
