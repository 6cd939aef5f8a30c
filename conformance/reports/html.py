"""report.html: exact counts of every result, and as many of the results themselves as fit."""

from collections import Counter, defaultdict
from itertools import chain
from typing import BinaryIO, NamedTuple

from msgspec import Raw, Struct

from conformance.model.records import ASPECTS, FAILING, SEVERITIES, Result
from conformance.model.run import Group
from conformance.model.text import line
from conformance.reports.digest import Digest
from conformance.reports.outcomes import Outcome, new_without_failing, outcome_of, tiles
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
SCRIPTS = ["dom.js", "view.js", "filters.js", "errormap.js", "detail.js", "grid.js", "report.js"]


class Profile(NamedTuple):
    """All that the page's filters ask of a case, but its API, its group and its text."""

    outcome: Outcome
    verdict: str
    severity: str
    dtype: str
    aspects: tuple[str, ...]
    phases: tuple[str, ...]  # in which it failed


class Listed(Struct):
    """A result that the page holds, with the indices of the API and the profile that it is counted under."""

    api: int
    profile: int
    result: Result


class Page:
    """Each case is counted once, under its API, group and profile. Every count on the page is a sum of these."""

    def __init__(self) -> None:
        self._apis: dict[str, int] = {}
        self._profiles: dict[Profile, int] = {}
        self._counts: dict[tuple[int, str], dict[int, int]] = defaultdict(dict)  # by API and group, then by profile
        self._new = FairSample(SAMPLE_BUDGET)
        self._notable = FairSample(SAMPLE_BUDGET)  # known, fixed or not judged
        self._agreed = FairSample(SAMPLE_BUDGET)

    def add(self, result: Result) -> None:
        profile = _profile_of(result)
        profile_index = self._profiles.setdefault(profile, len(self._profiles))
        api = result.api
        if api not in self._apis and len(self._apis) >= MAX_APIS:
            api = OTHER_APIS
        api_index = self._apis.setdefault(api, len(self._apis))

        counts = self._counts[api_index, result.group]
        rank = counts.get(profile_index, 0)
        counts[profile_index] = rank + 1
        sample = self._sample_for(profile.outcome)
        if rank < sample.depth:
            sample.add(rank, Listed(api_index, profile_index, result))

    def _sample_for(self, outcome: Outcome) -> FairSample:
        if outcome in (Outcome.PASSED, Outcome.REFUSED):
            return self._agreed
        if outcome is Outcome.NEW:
            return self._new
        return self._notable

    def _totals(self) -> Counter[Profile]:
        by_index: Counter[int] = Counter()
        for counts in self._counts.values():
            by_index.update(counts)
        return Counter({profile: by_index[index] for profile, index in self._profiles.items()})

    def _new_by_api(self) -> list[tuple[str, int]]:
        names, profiles = list(self._apis), list(self._profiles)
        new: Counter[str] = Counter()
        for (api, _), counts in self._counts.items():
            for profile, count in counts.items():
                if profiles[profile].outcome is Outcome.NEW:
                    new[line(names[api])] += count
        return new.most_common()

    def _tallies(self, listed: list[Group]) -> list[list[int]]:
        """An API, a group (-1 for none that is listed), and then pairs of a profile and its count."""
        indices = {group.id: index for index, group in enumerate(listed)}
        merged: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
        for (api, group), counts in self._counts.items():
            merged[api, indices.get(group, -1)].update(counts)
        return [[*key, *chain.from_iterable(counts.items())] for key, counts in merged.items()]

    def finish(self, digest: Digest, file: BinaryIO) -> None:
        groups = digest.groups
        listed_groups = _within(GROUPS_BUDGET, groups)
        listed = groups[: len(listed_groups)]
        outcomes: Counter[Outcome] = Counter()
        new_verdicts: Counter[str] = Counter()
        for profile, count in self._totals().items():
            outcomes[profile.outcome] += count
            if profile.outcome is Outcome.NEW:
                new_verdicts[profile.verdict] += count
        all_tiles = tiles(digest.info, outcomes)
        data = {
            "target": digest.info.target.name,
            "oracle": digest.info.oracle.name,
            "outcomes": all_tiles,
            "meanings": MEANINGS,
            "severities": SEVERITIES,
            "failing": FAILING,
            "aspects": ASPECTS,
            "profiles": list(self._profiles),
            "apis": [line(api) for api in self._apis],
            "groups": listed_groups,
            "tallies": self._tallies(listed),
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
            tiles=all_tiles,
            new_by_api=self._new_by_api(),
            new_without_failing=list(new_without_failing(digest.info, new_verdicts)),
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


def _profile_of(result: Result) -> Profile:
    phases: tuple[str, ...] = ()
    if result.failed:
        phases = tuple(sorted({result.phase, *(finding.phase for finding in result.findings)}))
    outcome = outcome_of(result.verdict, result.standing)
    return Profile(outcome, result.verdict, result.severity, result.dtype, tuple(result.aspects), phases)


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
