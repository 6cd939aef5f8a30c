"""report.html: exact counts of every result, and as many of the results themselves as fit."""

from collections import defaultdict
from typing import BinaryIO, NamedTuple

from msgspec import Raw

from conformance.model.records import ASPECTS, FAILING, SEVERITIES, UNJUDGED, Result
from conformance.model.run import Group, Standing
from conformance.model.text import line
from conformance.reports.digest import Digest, breaks_gate
from conformance.reports.sample import FairSample, clipped_json, script_json, share_out
from conformance.reports.templates import render
from conformance.reports.wording import MEANINGS
from conformance.results.folder import RunFolder

DATA_BUDGET = 9_000_000
SAMPLE_BUDGET = 6_000_000
GROUPS_BUDGET = 2_500_000
SCRIPTS_BUDGET = 2_500_000
LONGEST_SCRIPT = 200_000
MAX_APIS = 3000
OTHER_APIS = "other APIs"
DATA_MARK = "<!--data-->"  # no escaped text can hold this
STYLES = ["base.css", "report.css"]
SCRIPTS = ["dom.js", "filters.js", "errormap.js", "detail.js", "grid.js", "report.js"]


class Profile(NamedTuple):
    """All that the page's filters ask of a case, but its API and text. Every case is counted under one."""

    verdict: str
    standing: str
    dtype: str
    aspects: tuple[str, ...]


class Page:
    def __init__(self) -> None:
        self._profiles: dict[Profile, int] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)  # by API, then by a profile's index
        self._group_counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._new = FairSample(SAMPLE_BUDGET)
        self._notable = FairSample(SAMPLE_BUDGET)  # known, fixed or not judged
        self._agreed = FairSample(SAMPLE_BUDGET)

    def add(self, result: Result) -> None:
        if result.verdict in ("pass", "rejected") and not result.standing:
            sample = self._agreed
        elif breaks_gate(result):
            sample = self._new
            result.standing = Standing.NEW.value
        else:
            sample = self._notable
        profile = Profile(result.verdict, result.standing, result.dtype, tuple(result.aspects))
        profile_index = self._profiles.setdefault(profile, len(self._profiles))
        api = result.api
        if api not in self._counts and len(self._counts) >= MAX_APIS:
            api = OTHER_APIS
        rank = _count(self._counts[api], profile_index)
        if result.group:
            rank = _count(self._group_counts[result.group], profile_index)
        if rank < sample.depth:
            sample.add(rank, result)

    def finish(self, digest: Digest, file: BinaryIO) -> None:
        groups = digest.groups
        listed_groups = _within(GROUPS_BUDGET, groups)
        listed = groups[: len(listed_groups)]
        data = {
            "target": digest.info.target.name,
            "oracle": digest.info.oracle.name,
            "hasBaseline": bool(digest.info.gate.baseline),
            "meanings": MEANINGS,
            "severities": SEVERITIES,
            "failing": FAILING,
            "unjudged": UNJUDGED,
            "aspects": ASPECTS,
            "profiles": [[each.verdict, each.standing, each.dtype, *each.aspects] for each in self._profiles],
            "apis": [[line(api), _flat(counts)] for api, counts in self._counts.items()],
            "groups": listed_groups,
            "groupCounts": [_flat(self._group_counts[group.id]) for group in listed],
            "knownBecause": [line(digest.known_because.get(group.id, "")) for group in listed],
            "scripts": _scripts(digest.folder, listed),
        }
        samples = [self._new, self._notable, self._agreed]
        encoded = script_json(data)
        share_out(DATA_BUDGET - len(encoded), samples)
        results = [record for sample in samples for record in sample.records()]
        page = render(
            "report.html",
            STYLES,
            SCRIPTS,
            digest=digest,
            info=digest.info,
            groups=groups,
            listed_groups=len(listed_groups),
            listed_results=len(results),
        )
        before, after = page.split(DATA_MARK)
        # The results join the data's object piece by piece, to spare copies of several megabytes.
        file.writelines([before.encode(), encoded[:-1], b',"results":['])
        file.writelines(results[:1])
        file.writelines(b"," + record for record in results[1:])
        file.write(b"]}" + after.encode())


def _count(counts: dict[int, int], profile: int) -> int:
    """Count a result, and return how many came before it."""
    earlier = counts.get(profile, 0)
    counts[profile] = earlier + 1
    return earlier


def _flat(counts: dict[int, int]) -> list[int]:
    return [number for pair in counts.items() for number in pair]


def _within(budget: int, groups: list[Group]) -> list[Raw]:
    listed = []
    for group in groups:
        encoded = clipped_json(group)
        budget -= len(encoded)
        if budget < 0:
            break
        listed.append(Raw(encoded))
    return listed


def _scripts(folder: RunFolder, groups: list[Group]) -> dict[str, str]:
    scripts = {}
    room = SCRIPTS_BUDGET
    home = folder.path.resolve() / folder.scripts_folder.name
    names = [name for group in groups for name in (group.repro, group.example.repro) if name]
    for name in dict.fromkeys(names):
        try:
            # A folder may come from someone else: its records must not pull other files into the page.
            path = (folder.path / name).resolve()
            if not path.is_relative_to(home) or not path.is_file():
                continue
            if path.stat().st_size > min(room, LONGEST_SCRIPT):
                continue
            scripts[name] = path.read_text(encoding="utf-8", errors="backslashreplace")
        except (OSError, ValueError):
            continue  # the page names the command that prints a script it does not hold
        room -= len(script_json(scripts[name]))
    return scripts
