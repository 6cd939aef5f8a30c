"""report.html: exact counts of every result, and as many of the results themselves as fit."""

from collections import Counter
from typing import BinaryIO

from msgspec import Raw

from conformance.folder import RunFolder
from conformance.records import ASPECTS, FAILING, UNJUDGED, Group, Result
from conformance.reports.digest import Digest, breaks_gate
from conformance.reports.sample import FairSample, clipped_json, script_json, share_out
from conformance.reports.templates import render
from conformance.reports.text import line
from conformance.reports.wording import MEANINGS

DATA_BUDGET = 12_000_000
SAMPLE_BUDGET = 8_000_000
GROUPS_BUDGET = 3_500_000
SCRIPTS_BUDGET = 3_000_000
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
        self._group_counts: Counter[tuple[str, int]] = Counter()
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
        rank = counts.get(profile, 0)
        counts[profile] = rank + 1
        if result.group:
            rank = self._group_counts[result.group, profile]
            self._group_counts[result.group, profile] += 1
        if rank < sample.depth:
            sample.add(rank, result)

    def finish(self, digest: Digest, file: BinaryIO) -> None:
        groups = digest.groups
        listed_groups = _within(GROUPS_BUDGET, groups)
        group_counts: dict[str, list[int]] = {group.id: [] for group in groups[: len(listed_groups)]}
        for (group_id, profile), count in self._group_counts.items():
            if group_id in group_counts:
                group_counts[group_id] += (profile, count)
        data = {
            "target": digest.info.target.name,
            "oracle": digest.info.oracle.name,
            "hasBaseline": bool(digest.info.gate.baseline),
            "meanings": MEANINGS,
            "failing": FAILING,
            "unjudged": UNJUDGED,
            "aspects": ASPECTS,
            "profiles": list(self._profiles),
            "apis": [[line(api), [n for pair in counts.items() for n in pair]] for api, counts in self._counts.items()],
            "groups": listed_groups,
            "groupCounts": list(group_counts.values()),
            "knownBecause": [line(digest.known_because.get(group_id, "")) for group_id in group_counts],
            "scripts": _scripts(digest.folder, groups[: len(listed_groups)]),
        }
        samples = [self._new, self._notable, self._agreed]
        share_out(DATA_BUDGET - len(script_json(data)), samples)
        results = [Raw(record) for sample in samples for record in sample.records()]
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
        file.write(before.encode())
        file.write(script_json({**data, "results": results}))
        file.write(after.encode())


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
