"""summary.md, sized to fit a comment on a pull request (65,536 characters on GitHub)."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from conformance.model.run import Group, RunInfo
from conformance.model.text import code, counted, fenced, gist, prose
from conformance.reports import timings, wording
from conformance.reports.digest import Digest
from conformance.results.phrases import coverage_of, message_of
from conformance.results.timings import Ranking

MARKS = {"good": "✅", "bad": "❌", "unsure": "⚠️"}
MAX_ITEMS = 30


class Item(NamedTuple):
    """An item of a list."""

    text: str
    cases: int  # that it stands for


def summary(digest: Digest) -> str:
    info = digest.info
    tone, headline = wording.gate_state(info)
    scope = [
        f"{counted(digest.total, 'case')}, {code(wording.matchup(info))}",
        *(prose(note, 1000) for note in wording.notes(digest)),
    ]
    facts = (f"- {name}: {code(value, 1000)}" for name, value in wording.environment(info).items())
    parts = [
        f"## {MARKS[tone]} {headline}",
        prose(info.gate.explanation, 500),
        ". ".join(scope) + ".",
        "\n".join(_counts(digest)),
        case_list(wording.new_title(info), _new(digest), digest.new, room=20_000),
        case_list(prose(wording.tolerated_title(info)), _tolerated(digest), digest.tolerated, room=3000),
        case_list("Fixed since the baseline", _fixed(digest), digest.fixed.total, room=4000),
        case_list(wording.ABSENT_TITLE, _absent(info), info.gate.absent, room=2000),
        case_list("Not judged", _unjudged(digest), digest.unjudged.total, room=3000),
        case_list("Known failures", _known(digest), digest.known, room=3000),
        section(wording.CONVENTIONS_TITLE, _conventions(digest)),
        timing_list(timings.SLOWEST_TITLE, digest.slowest),
        section("Environment", facts),
    ]
    if info.command:
        parts.append(section("Replay", [fenced(wording.replay_command(info), "sh", 14_000)]))
    return document(parts)


def _conventions(digest: Digest) -> Iterator[str]:
    listed = sorted(digest.conventions.items())
    for (api, text), lines in listed[:MAX_ITEMS]:
        yield f"- {code(api)} ({code(', '.join(lines), 100)}): {prose(text, 250)}"
    if len(listed) > MAX_ITEMS:
        yield f"- and {len(listed) - MAX_ITEMS:,} more, in results.jsonl"


def document(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part) + "\n"


def section(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    if not body:
        return ""
    return f"### {title}\n\n{body}"


def case_list(title: str, items: Iterable[Item], total: int, room: int) -> str:
    """The items that fit in `room` characters, then a count of the rest of the `total` cases."""
    lines = []
    rest = total
    for item in items:
        room -= len(item.text) + 1
        if room < 0:
            break
        rest -= item.cases
        lines.append(item.text)
    if rest > 0:
        lines.append(f"- and {counted(rest, 'more case')}")
    return section(f"{title} ({total:,})", lines)


def timing_list(title: str, ranking: Ranking) -> str:
    items = (Item(f"- {code(timed.call, 150)}: {timings.in_words(timed)}", 1) for timed in ranking.worst)
    return case_list(title, items, ranking.total, room=2000)


def _counts(digest: Digest) -> Iterator[str]:
    yield "| Verdict | Cases | Meaning |"
    yield "| --- | ---: | --- |"
    for verdict, count in digest.verdict_counts:
        yield f"| {prose(verdict)} | {count:,} | {wording.MEANINGS.get(verdict, '')} |"


def _heading(digest: Digest, group: Group) -> str:
    what = prose(wording.group_outcome(group))
    return f"- {code(group.api, 80)} **{what}**, {wording.group_size(group, digest.info)}"


def _new(digest: Digest) -> Iterator[Item]:
    groups = [group for group in digest.groups if group.new]
    for group in groups[:MAX_ITEMS]:
        shown = group.shrunk or group.example
        heading = _heading(digest, group)
        if diagnosis := wording.diagnosis(group):
            heading += f", {code(diagnosis, 300)}"
        lines = [heading, code(shown.call), code(message_of(shown))]
        if others := wording.other_apis(group):
            lines.append(code(others, 300))
        if shown.compared:
            lines.append(f"compared: {prose(coverage_of(shown))}")
        origin = f"from {code(group.example.source, 150)}"
        if group.repro:
            origin += f", script {code(group.repro, 150)}"
        yield Item("\n  - ".join(filter(None, [*lines, origin])), group.new)


def _tolerated(digest: Digest) -> Iterator[Item]:
    for group in digest.groups:
        if group.tolerated and not group.new:
            yield Item(f"{_heading(digest, group)}: {code(message_of(group.example), 200)}", group.tolerated)


def _known(digest: Digest) -> Iterator[Item]:
    for group in digest.groups:
        if not group.new and not group.tolerated:
            why = digest.known_because.get(group.id) or message_of(group.example)
            yield Item(f"{_heading(digest, group)}: {code(why, 200)}", group.count)


def _fixed(digest: Digest) -> Iterator[Item]:
    rows, _ = digest.fixed.largest(MAX_ITEMS)
    for row in rows:
        why = row.example.known_because or row.example.call
        yield Item(f"- {code(row.example.api, 80)}, {counted(row.count, 'case')}: {code(why, 200)}", row.count)


def _absent(info: RunInfo) -> Iterator[Item]:
    for entry in info.gate.absent_entries:
        yield Item(f"- {code(entry.id)} {code(entry.call, 200)}", 1)


def _unjudged(digest: Digest) -> Iterator[Item]:
    rows, _ = digest.unjudged.largest(MAX_ITEMS)
    for row in rows:
        where = code(wording.apis_of(row), 100)
        yield Item(f"- {row.count:,} {row.example.verdict} in {where}: {code(gist(row.example.reason))}", row.count)
