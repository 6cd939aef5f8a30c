"""report.html: exact counts of every result, and as many of the results themselves as fit."""

from collections import defaultdict
from typing import BinaryIO

from msgspec import Raw

from conformance.model.records import ASPECTS, FAILING, UNJUDGED, Result
from conformance.model.run import Group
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

Profile = tuple[str, ...]  # verdict, standing, dtype, and any aspects


class Page:
    def __init__(self) -> None:
        self._profiles: dict[Profile, int] = {}
        self._counts: dict[str, dict[int, int]] = {}  # by API, then by profile
        self._group_counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._new = FairSample(SAMPLE_BUDGET)
        self._notable = FairSample(SAMPLE_BUDGET)  # known, fixed or not judged
        self._agreed = FairSample(SAMPLE_BUDGET)

    def add(self, result: Result) -> None:
        if result.verdict in ("pass", "rejected") and not result.standing:
            sample = self._agreed
        elif breaks_gate(result):
            sample, result.standing = self._new, "new"
        else:
            sample = self._notable
        profiles = self._profiles
        profile = profiles.setdefault((result.verdict, result.standing, result.dtype, *result.aspects), len(profiles))
        counts = self._counts.get(result.api)
        if counts is None:
            counts = self._counts.setdefault(result.api if len(self._counts) < MAX_APIS else OTHER_APIS, {})
        rank = _count(counts, profile)
        if result.group:
            rank = _count(self._group_counts[result.group], profile)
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
            "failing": FAILING,
            "unjudged": UNJUDGED,
            "aspects": ASPECTS,
            "profiles": list(self._profiles),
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
        file.writelines(b"," + record if index else record for index, record in enumerate(results))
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
    home = folder.path.resolve() / "repro"
    for name in dict.fromkeys(name for group in groups for name in (group.repro, group.example.repro) if name):
        try:
            # A folder may come from someone else: its records must not pull other files into the page.
            path = (folder.path / name).resolve()
            if not path.is_relative_to(home) or not path.is_file() or path.stat().st_size > min(room, LONGEST_SCRIPT):
                continue
            scripts[name] = path.read_text(encoding="utf-8", errors="backslashreplace")
        except (OSError, ValueError):
            continue  # the page names the command that prints a script it does not hold
        room -= len(script_json(scripts[name]))
    return scripts
