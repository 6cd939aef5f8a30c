"""Rebuilding a run's reports, and merging shards. No case runs: the scripts are those that the runs wrote."""

from collections.abc import Sequence

from msgspec.structs import replace

from conformance.explain.grouping import Bucket, Signature, Symptom, signature_of, symptom_of
from conformance.explain.task import Explanation
from conformance.model.errors import UsageError
from conformance.model.records import Result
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
        digest = _rebuild_in_place(out, gate, fail_on) if in_place else _merge(folders, out, gate, fail_on)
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
    """The scripts that earlier runs wrote, by the failures that they show."""

    def __init__(self, folders: Sequence[RunFolder]) -> None:
        self._by_signature: dict[Signature, tuple[Result, Explanation]] = {}
        self._by_symptom: dict[Symptom, Explanation] = {}
        for folder in folders:
            for group in folder.groups():
                script = folder.script_file(group)
                if not script.is_file():
                    continue
                was_shrunk = bool(group.shrunk or group.needs)
                shown = group.shrunk or group.example
                explanation = Explanation(shown, script.read_text("utf-8"), group.needs, was_shrunk)
                self._by_signature[signature_of(group.example)] = (group.example, explanation)
                self._by_symptom[symptom_of(group.example)] = explanation

    def explain(self, buckets: list[Bucket]) -> None:
        for bucket in buckets:
            stored = self._by_signature.get(signature_of(bucket.example))
            if stored is None:
                # Its own run joined it to a group with this symptom.
                bucket.borrowed = self._by_symptom.get(symptom_of(bucket.example))
                continue
            example, bucket.explanation = stored
            bucket.example = replace(example, standing=bucket.example.standing)
