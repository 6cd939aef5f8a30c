"""Rebuilding a run's reports, and merging shards. No case runs: the scripts are those that the runs wrote."""

from collections.abc import Sequence

from msgspec.structs import replace

from conformance.explain.grouping import Bucket
from conformance.explain.task import Explanation
from conformance.model.errors import UsageError
from conformance.model.ranking import severity_rank
from conformance.model.run import Group
from conformance.reports.build import write_reports
from conformance.reports.digest import Digest
from conformance.reports.terminal import print_summary
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.results.gate import ExitStatus, Gatekeeper, RecordedGate
from conformance.session.conclusion import conclude
from conformance.session.shards import check_shards, merged_info, merged_results


def rebuild(folders: Sequence[RunFolder], out: RunFolder, gate: Gatekeeper | None, fail_on: str | None = None) -> int:
    """Returns the exit status. Without a gate the runs' own is used, at `fail_on` if that is given."""
    in_place = any(folder.path.resolve() == out.path.resolve() for folder in folders)
    if in_place and len(folders) > 1:
        raise UsageError(f"--out {out.path} is one of the runs to merge; name another folder")
    for folder in folders:
        folder.info()  # a mistyped path is refused before anything is created or changed
    with journal.owning(out):
        if in_place:
            digest = _rebuild_in_place(out, gate, fail_on)
        else:
            digest = _merge(folders, out, gate, fail_on)
    print_summary(digest)
    if not digest.info.complete:
        return ExitStatus.UNDECIDED.value
    check_shards([digest.info])
    return digest.info.gate.exit_status


def _rebuild_in_place(folder: RunFolder, gate: Gatekeeper | None, fail_on: str | None) -> Digest:
    info = folder.checked_info()
    if not info.complete or (gate is None and fail_on is None):
        return write_reports(folder)
    if gate is not None and gate.update:
        check_shards([info])  # before the baseline is written, since the command is going to fail
    return conclude(folder, info, gate or RecordedGate([info.gate], fail_on), _StoredScripts([folder]).explain)


def _merge(folders: Sequence[RunFolder], out: RunFolder, gate: Gatekeeper | None, fail_on: str | None) -> Digest:
    # If the merge is refused, the last merge's reports must not pass for this one's.
    journal.supersede(out)
    infos = [folder.checked_info() for folder in folders]
    whole = merged_info(folders, infos)
    scripts = _StoredScripts(folders)
    journal.begin(out, whole)
    journal.rewrite(out, merged_results(folders))
    return conclude(out, whole, gate or RecordedGate([info.gate for info in infos], fail_on), scripts.explain)


class _StoredScripts:
    """The scripts that earlier runs wrote, by the groups that they show."""

    def __init__(self, folders: Sequence[RunFolder]) -> None:
        self._groups: dict[str, list[Group]] = {}
        self._scripts: dict[str, str] = {}  # by an example's id
        for folder in folders:
            for group in folder.groups():
                self._groups.setdefault(group.id, []).append(group)
                script = folder.script_file(group)
                if script.is_file():
                    self._scripts[group.example.id] = script.read_text("utf-8")

    def explain(self, buckets: list[Bucket]) -> None:
        for bucket in buckets:
            parts = self._groups.get(bucket.id, [])
            with_script = [part for part in parts if part.example.id in self._scripts]
            if not with_script:
                continue
            own = [part for part in with_script if part.example.id == bucket.example.id]
            best = min(own or with_script, key=lambda part: severity_rank(part.severity))
            # What one shard's cases have in common need not be true of another's.
            needs = best.needs if all(part.needs == best.needs for part in parts) else ""
            script = self._scripts[best.example.id]
            bucket.explanation = Explanation(best.shrunk or best.example, script, needs, shrunk=bool(best.shrunk))
            bucket.example = replace(best.example, standing=bucket.example.standing)
