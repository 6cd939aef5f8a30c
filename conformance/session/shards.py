"""Whether some runs make up one run, and what that run holds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from conformance.model.errors import UsageError
from conformance.model.ranking import badness
from conformance.model.records import Result
from conformance.model.run import Gate, RunInfo
from conformance.results.folder import RunFolder
from conformance.session.description import differences

_MAX_NAMED = 10


def merged_info(folders: Sequence[RunFolder], infos: Sequence[RunInfo]) -> RunInfo:
    """The whole run, still to be concluded. Raises UsageError if the parts do not make one."""
    first = infos[0]
    for folder, info in zip(folders, infos):
        if not info.complete:
            raise UsageError(f"{folder.path} holds an unfinished run; finish it with --resume")
        if changes := _disagreements(first, info):
            raise UsageError(f"{folder.path} cannot be merged with {folders[0].path}: {'; '.join(changes)}")
    check_shards(infos)
    return replace(
        first,
        command=_without_shard(first.command),
        shard="",
        settings=first.settings | {"shard": "", "select": _joined_selection(infos)},
        seconds=round(sum(info.seconds for info in infos), 2),
        complete=False,
        gate=Gate(),
        left_out=sum(info.left_out for info in infos),
        left_out_frameworks=sorted({name for info in infos for name in info.left_out_frameworks}),
        case_files=list(dict.fromkeys(file for info in infos for file in info.case_files)),
    )


def _disagreements(first: RunInfo, other: RunInfo) -> list[str]:
    # Whole runs may be joined whatever cases they chose. Shards divide one choice, and leave gaps if it differs.
    if not (first.is_shard and other.is_shard):
        return differences(first, other, free=("shard", "select", "max_memory"))
    changes = differences(first, other, free=("shard", "max_memory"))
    if not changes and first.suite and other.suite and first.suite != other.suite:
        changes.append("the shards were given different cases")
    return changes


def check_shards(infos: Sequence[RunInfo]) -> None:
    shards = {info.shard for info in infos}
    if shards == {""}:
        return
    count_text = max(shards).partition("/")[2]
    if not count_text.isdecimal():
        raise UsageError(f"run.json: the shard {max(shards)!r} is not of the form I/N")
    count = int(count_text)
    strays = sorted(shard or "an unsharded run" for shard in shards if not shard.endswith(f"/{count}"))
    if strays:
        raise UsageError(f"the shards do not make up one run: {', '.join(strays)} does not belong")
    # At most len(shards) of these are present, so the range holds enough missing ones to name.
    first_shards = (f"{index}/{count}" for index in range(1, min(count, len(shards) + _MAX_NAMED) + 1))
    missing = [shard for shard in first_shards if shard not in shards]
    if missing:
        raise UsageError(f"the shards do not make up one run: shard {', '.join(missing)} is missing")


def _without_shard(command: list[str]) -> list[str]:
    kept = []
    previous = ""
    for word in command:
        if previous != "--shard" and not word.startswith("--shard"):
            kept.append(word)
        previous = word
    return kept


def _joined_selection(infos: Sequence[RunInfo]) -> str | None:
    patterns = list(dict.fromkeys(info.select for info in infos if info.select))
    if len(patterns) > 1:
        return " or ".join(f"({pattern})" for pattern in patterns)
    return next(iter(patterns), None)


class _Failure(NamedTuple):
    """The worst sorts first."""

    badness: tuple[int, int]
    folder: int  # its index


def merged_results(folders: Sequence[RunFolder]) -> Iterator[Result]:
    """One result for each case. Where runs overlap, the worst counts, so that their order cannot hide a failure."""
    worst: dict[int, _Failure] = {}  # by the case's id, as a number
    for index, folder in enumerate(folders):
        for result in folder.results():
            if result.failed:
                number = int(result.id, 16)
                found = _Failure(badness(result.severity, result.verdict), index)
                worst[number] = min(found, worst.get(number, found))
    seen: set[int] = set()
    for index, folder in enumerate(folders):
        for result in folder.results():
            number = int(result.id, 16)
            is_worse_elsewhere = number in worst and worst[number].folder != index
            if number not in seen and not is_worse_elsewhere:
                seen.add(number)
                yield result
