"""Rebuilding a run's reports, and merging shards. No case runs: the scripts are those that the runs wrote."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from conformance.explain.grouping import Cluster, cluster_key, symptom
from conformance.explain.task import Explanation
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.run import RunInfo
from conformance.reports.build import write_reports
from conformance.reports.terminal import print_summary
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper, RecordedGate
from conformance.session.conclusion import conclude
from conformance.session.coordinator import differences


def rebuild(folders: Sequence[RunFolder], out: RunFolder, gate: Gatekeeper | None) -> int:
    """Without a gate, each result keeps the standing that its own run gave it."""
    infos = [folder.info() for folder in folders]
    in_place = any(folder.path.resolve() == out.path.resolve() for folder in folders)
    if in_place and len(folders) > 1:
        raise UsageError(f"--out {out.path} is one of the runs to merge; name another folder")
    with journal.owning(out):
        if in_place and (gate is None or not infos[0].complete):
            print_summary(write_reports(out))
            return infos[0].gate.exit_status
        info = infos[0] if in_place else _merged_info(folders, infos)
        stored = [pair for folder in folders for pair in _explanations(folder)]
        if not in_place:
            journal.begin(out, replace(info, complete=False))
            journal.rewrite(out, _distinct(folders))

        def explain(clusters: list[Cluster]) -> None:
            by_key = {cluster_key(example): (example, explanation) for example, explanation in stored}
            by_symptom = {symptom(example): explanation for example, explanation in stored}
            for cluster in clusters:
                if pair := by_key.get(cluster_key(cluster.example)):
                    cluster.example = replace(pair[0], standing=cluster.example.standing)
                    cluster.explanation = pair[1]
                elif like := by_symptom.get(symptom(cluster.example)):  # its own run merged it into that group
                    cluster.joins = like

        summarise = conclude(out, info, gate or RecordedGate(infos[0].gate), explain)
    return summarise()


def _explanations(folder: RunFolder) -> Iterator[tuple[Result, Explanation]]:
    for group in folder.groups():
        script = folder.path / "repro" / Path(group.repro).name
        if script.is_file():
            shrunk = bool(group.shrunk or group.needs)
            yield (
                group.example,
                Explanation(group.shrunk or group.example, script.read_text("utf-8"), group.needs, shrunk),
            )


def _merged_info(folders: Sequence[RunFolder], infos: Sequence[RunInfo]) -> RunInfo:
    for folder, info in zip(folders, infos):
        if not info.complete:
            raise UsageError(f"{folder.path} holds an unfinished run; finish it with --resume")
        if changes := differences(infos[0], info, ("shard", "select", "max_memory")):
            raise UsageError(f"{folder.path} cannot be merged with {folders[0].path}: {'; '.join(changes)}")
    shards = {info.shard for info in infos}
    if len(folders) == 1:
        return infos[0]
    if shards != {""}:
        count = int(max(shards).partition("/")[2])
        wanted = {f"{index}/{count}" for index in range(1, count + 1)}
        if shards != wanted:
            lacking, stray = sorted(wanted - shards), sorted(shard or "an unsharded run" for shard in shards - wanted)
            what = f"shard {', '.join(lacking)} is missing" if lacking else f"{', '.join(stray)} does not belong"
            raise UsageError(f"the shards do not make up one run: {what}")
    words = infos[0].command
    command = [
        word for before, word in zip(["", *words], words) if before != "--shard" and not word.startswith("--shard")
    ]
    return replace(
        infos[0],
        command=command,
        shard="",
        settings=infos[0].settings | {"shard": ""},
        seconds=round(sum(info.seconds for info in infos), 2),
        left_out=sum(info.left_out for info in infos),
    )


def _distinct(folders: Sequence[RunFolder]) -> Iterator[Result]:
    seen: set[int] = set()
    for folder in folders:
        for result in folder.results():
            if (number := int(result.id, 16)) not in seen:
                seen.add(number)
                yield result
