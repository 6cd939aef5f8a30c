"""What follows the last result: the gate, groups, repro scripts and reports."""

import re
import time
from collections.abc import Callable, Iterator

from conformance.execute.executor import Executor
from conformance.explain.grouping import Bucket, Signature, form_groups, signature_of
from conformance.explain.task import ExplainTask, explaining
from conformance.model.ranking import severity_rank
from conformance.model.records import Result
from conformance.model.run import RunInfo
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
                yield explaining(bucket.example, max(0.0, allowed))

        for task, (explanation,) in engine.map(tasks()):
            by_case[task.cases[0].id].explanation = explanation

    return explain


def conclude(folder: RunFolder, info: RunInfo, gate: Gatekeeper, explain: Explainer) -> Digest:
    """Finish the folder, and set `info.gate`."""
    totals = Totals()
    buckets: dict[Signature, Bucket] = {}
    bucket_of: dict[str, Bucket] = {}  # by a failure's id
    needs_rewrite = False  # a journal of passes alone stays as it is
    for result in folder.results():
        was_marked = bool(result.standing or result.group)
        _set_standing(result, gate)
        totals.add(result)
        if was_marked or result.standing:
            needs_rewrite = True
        if result.failed:
            needs_rewrite = True
            bucket = buckets.setdefault(signature_of(result), Bucket(result))
            bucket.add(result)
            bucket_of[result.id] = bucket
    explain(list(buckets.values()))

    journal.remove_reports(folder)
    _write_groups(folder, list(buckets.values()))
    if needs_rewrite:
        journal.rewrite(folder, _marked_results(folder, gate, bucket_of))
    info.counts = dict(totals.verdicts)
    info.gate = gate.decide(totals, info)
    gate.note_absences(info, folder.results())
    gate.update_baseline(info.gate, folder.results())
    info.complete = True
    folder.write_info(info)
    return write_reports(folder)


def _set_standing(result: Result, gate: Gatekeeper) -> None:
    standing, result.known_because = gate.standing(result)
    result.standing = str(standing)
    result.group = ""
    result.repro = ""


def _write_groups(folder: RunFolder, buckets: list[Bucket]) -> None:
    groups = form_groups(buckets)
    scripts = {}
    for bucket in buckets:
        group = bucket.group
        if group is None or group.example is not bucket.example or bucket.explanation is None:
            continue
        api = _UNSAFE_IN_FILE_NAME.sub("_", group.api)[:80]
        group.repro = f"repro/{api}-{group.example.id}.py"
        group.example.repro = group.repro
        scripts[folder.script_file(group)] = bucket.explanation.script
    journal.remove_groups(folder)
    # The groups go first: they are how a later run knows which scripts are ours to remove.
    folder.write_groups(groups)
    folder.scripts_folder.mkdir(exist_ok=True)
    for path, script in scripts.items():
        path.write_text(script, encoding="utf-8")


def _marked_results(folder: RunFolder, gate: Gatekeeper, bucket_of: dict[str, Bucket]) -> Iterator[Result]:
    for result in folder.results():
        _set_standing(result, gate)
        bucket = bucket_of.get(result.id)
        if bucket is not None and bucket.group is not None:
            result.group = bucket.group.id
            if bucket.group.example.id == result.id:
                result.repro = bucket.group.repro
        yield result
