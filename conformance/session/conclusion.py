"""What follows the last result: the gate, groups, repro scripts and reports."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from conformance.execute.tasks import Task
from conformance.explain.grouping import Cluster, Key, cluster_key, merge
from conformance.explain.task import Explanation, explaining
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.reports.build import write_reports
from conformance.reports.terminal import print_summary
from conformance.results import journal
from conformance.results.baseline import updated, write_baseline
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper

SECONDS_A_GROUP = 2.0

Explainer = Callable[[list[Cluster]], None]


class Workers(Protocol):
    def map(self, tasks: Iterator[Task]) -> Iterator[tuple[Task, list[Any]]]: ...


def explain_with(workers: Workers, seconds: float, status: Callable[[str], None]) -> Explainer:
    """Every cluster gets a script. New ones are shrunk first, for as long as `seconds` lasts."""

    def explain(clusters: list[Cluster]) -> None:
        deadline = time.monotonic() + seconds
        wanted = {cluster.example.id: cluster for cluster in clusters if cluster.example.verdict != "invalid"}

        def tasks() -> Iterator[Task]:
            for done, cluster in enumerate(
                sorted(wanted.values(), key=lambda cluster: (not cluster.new, -cluster.count))
            ):
                status(f"writing repro scripts: {done + 1} of {len(wanted)}")
                left = deadline - time.monotonic() if cluster.new else 0.0
                yield explaining(cluster.example, max(0.0, min(SECONDS_A_GROUP, left)))

        for task, (explanation,) in workers.map(tasks()):
            wanted[task.cases[0].id].explanation = explanation

    return explain


def conclude(folder: RunFolder, info: RunInfo, gate: Gatekeeper, explain: Explainer) -> Callable[[], int]:
    """Finish the folder. Returns a function that prints the summary and gives the exit status."""
    verdicts: Counter[str] = Counter()
    standings: Counter[str] = Counter()
    clusters: dict[Key, Cluster] = {}
    stale = False
    for result in folder.results():
        stale = stale or bool(result.standing or result.group)
        result.standing, result.known_because = gate.standing(result)
        result.group = result.repro = ""
        verdicts[result.verdict] += 1
        standings[result.standing] += 1
        if result.failed:
            clusters.setdefault(cluster_key(result), Cluster(result)).add(result)
    explain(list(clusters.values()))
    groups = merge(clusters.values())
    scripts: dict[str, Explanation] = {}
    for cluster in clusters.values():
        group = cluster.group
        if group is not None and group.example is cluster.example and cluster.explanation is not None:
            name = re.sub(r"[^\w.]", "_", group.api, flags=re.ASCII)[:80]
            group.repro = group.example.repro = f"repro/{name}-{group.example.id}.py"
            scripts[group.repro] = cluster.explanation

    def annotated() -> Iterator[Result]:
        for result in folder.results():
            result.standing, result.known_because = gate.standing(result)
            group = clusters[cluster_key(result)].group if result.failed else None
            result.group = group.id if group else ""
            result.repro = group.repro if group and group.example.id == result.id else ""
            yield result

    journal.clear_reports(folder)
    folder.write_groups(groups)
    (folder.path / "repro").mkdir(exist_ok=True)
    for name, explanation in scripts.items():
        (folder.path / name).write_text(explanation.script, encoding="utf-8")
    if stale or clusters or set(standings) - {""}:
        journal.rewrite(folder, annotated())
    info.counts, info.gate = dict(verdicts), gate.decide(verdicts, standings, bool(info.shard))
    if gate.update and gate.baseline_file is not None and info.gate.holds:
        write_baseline(gate.baseline_file, updated(gate.baseline or {}, folder.results()))
    info.complete = True
    folder.write_info(info)
    digest = write_reports(folder)

    def summarise() -> int:
        print_summary(digest)
        return info.gate.exit_status

    return summarise
