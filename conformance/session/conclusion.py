"""What follows the last result: the gate, groups, repro scripts and reports."""

import re
import time
from collections.abc import Callable, Iterator

from conformance.execute.causes import ensure_cause
from conformance.execute.executor import Executor
from conformance.explain.grouping import Bucket, group_id_of
from conformance.explain.task import ExplainTask, explaining
from conformance.model.ranking import in_order, severity_rank
from conformance.model.records import Result
from conformance.model.run import Group, RunInfo
from conformance.reports.build import write_reports
from conformance.reports.digest import Digest
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.results.totals import Totals

SECONDS_A_GROUP = 2.0

_UNSAFE_IN_FILE_NAME = re.compile(r"[^\w.]", re.ASCII)

# Sets the explanation of each bucket that it can.
Explainer = Callable[[list[Bucket]], None]


def explain_with(engine: Executor, seconds: float, status: Callable[[str], None]) -> Explainer:
    """Every bucket gets a script. Those that no baseline lists are shrunk, worst first, while `seconds` lasts."""

    def explain(buckets: list[Bucket]) -> None:
        deadline = time.monotonic() + seconds
        runnable = [bucket for bucket in buckets if bucket.example.verdict != "invalid"]
        runnable.sort(key=lambda bucket: (not bucket.new, severity_rank(bucket.severity), -bucket.count))
        by_case = {bucket.example.id: bucket for bucket in runnable}

        def tasks() -> Iterator[ExplainTask]:
            for number, bucket in enumerate(runnable, 1):
                status(f"writing repro scripts: {number} of {len(runnable)}")
                allowed = 0.0
                if bucket.new or bucket.tolerated:
                    allowed = min(SECONDS_A_GROUP, deadline - time.monotonic())
                yield explaining(bucket.example, max(0.0, allowed), bucket.traits)

        for task, (explanation,) in engine.map(tasks()):
            by_case[task.cases[0].id].explanation = explanation

    return explain


def conclude(
    folder: RunFolder, info: RunInfo, gate: Gatekeeper, explain: Explainer, clock: Callable[[], float] | None = None
) -> Digest:
    """Finish the folder, and set `info.gate`. `clock` gives the seconds that the run has taken."""
    totals = Totals()
    buckets: dict[str, Bucket] = {}
    needs_rewrite = False  # a journal of passes alone stays as it is
    gate.survey(info, _results(folder))
    for result in _results(folder):
        was_marked = bool(result.standing or result.group)
        _mark(result, gate)
        totals.add(result)
        if was_marked or result.standing or result.failed:
            needs_rewrite = True
        if result.failed:
            if result.group not in buckets:
                buckets[result.group] = Bucket(result.group, result)
            buckets[result.group].add(result)
    explain(list(buckets.values()))

    journal.remove_reports(folder)
    groups = _write_groups(folder, buckets)
    if needs_rewrite:
        journal.rewrite(folder, _marked_results(folder, gate, groups))
    info.counts = dict(totals.verdicts)
    info.gate = gate.decide(totals, info)
    gate.note_absences(info, folder.results())
    gate.update_baseline(info, folder.results())
    info.complete = True
    if clock is not None:
        info.seconds = clock()
    folder.write_info(info)
    return write_reports(folder)


def _results(folder: RunFolder) -> Iterator[Result]:
    for result in folder.results():
        if not result.group:
            ensure_cause(result)
        yield result


def _mark(result: Result, gate: Gatekeeper) -> None:
    standing, result.known_because = gate.standing(result)
    result.standing = str(standing)
    result.group = group_id_of(result) if result.failed else ""
    result.repro = ""


def _write_groups(folder: RunFolder, buckets: dict[str, Bucket]) -> list[Group]:
    groups = in_order(bucket.group() for bucket in buckets.values())
    scripts = {}
    for group in groups:
        explanation = buckets[group.id].explanation
        if explanation is None:
            continue
        api = _UNSAFE_IN_FILE_NAME.sub("_", group.api)[:80]
        group.repro = f"repro/{api}-{group.example.id}.py"
        group.example.repro = group.repro
        scripts[folder.script_file(group)] = explanation.script
    journal.remove_groups(folder)
    # The groups go first: they are how a later run knows which scripts are ours to remove.
    folder.write_groups(groups)
    folder.scripts_folder.mkdir(exist_ok=True)
    for path, script in scripts.items():
        path.write_text(script, encoding="utf-8")
    return groups


def _marked_results(folder: RunFolder, gate: Gatekeeper, groups: list[Group]) -> Iterator[Result]:
    scripts = {group.example.id: group.repro for group in groups}
    for result in _results(folder):
        _mark(result, gate)
        result.repro = scripts.get(result.id, "")
        yield result
