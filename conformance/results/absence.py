"""Finding the entries of a baseline whose cases have left the suite."""

from collections.abc import Iterable
from pathlib import Path

from conformance.model.records import Result
from conformance.model.run import AbsentEntry, RunInfo
from conformance.results.baseline import Baseline, as_entry_file
from conformance.results.entries import Entry
from conformance.results.places import place_of


def absent_entries(baseline: Baseline, path: Path, info: RunInfo, results: Iterable[Result]) -> list[AbsentEntry]:
    """The entries that the run had no case for, except where its options or its choice of files explain that."""
    if info.select or info.is_shard:
        return []
    unmet = dict(baseline)
    files = set(info.case_files)
    for result in results:
        unmet.pop(result.id, None)
        if not info.case_files and (place := place_of(result.source)):  # an older run recorded no files
            files.add(place.file)
    if not files:
        return []  # single calls and sweeps are no suite
    read = {as_entry_file(file, path) for file in files}
    folder = path.resolve().parent
    other_frameworks = tuple(f"{name}." for name in info.left_out_frameworks)

    def is_explained(entry: Entry) -> bool:
        if entry.call.startswith(other_frameworks):
            return True
        return bool(entry.file) and entry.file not in read and (folder / entry.file).exists()

    return [AbsentEntry(entry.id, entry.call, entry.file) for entry in unmet.values() if not is_explained(entry)]
