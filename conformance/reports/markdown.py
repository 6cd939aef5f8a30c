"""summary.md, sized to fit a comment on a pull request (65,536 characters on GitHub)."""

from collections.abc import Iterable, Iterator

from conformance.model.run import Group
from conformance.model.text import code, counted, fenced, gist, prose
from conformance.reports.digest import Digest, message_of
from conformance.reports.wording import (
    MEANINGS,
    apis_of,
    environment,
    gate_state,
    group_size,
    matchup,
    new_title,
    outcome,
    replay_command,
)

MARKS = {"good": "✅", "bad": "❌", "unsure": "⚠️"}
MAX_ENTRIES = 30


def summary(digest: Digest) -> str:
    info = digest.info
    tone, headline = gate_state(info)
    left_out = f" Left out: {counted(info.left_out, 'case')} of other frameworks." if info.left_out else ""
    lists = [
        (new_title(info), _new(digest), digest.new, 20_000),
        ("Fixed since the baseline", _fixed(digest), digest.fixed.total, 6000),
        ("Not judged", _unjudged(digest), digest.unjudged.total, 3000),
        ("Known failures", _known(digest), digest.known, 3000),
    ]
    parts = [
        f"## {MARKS[tone]} {headline}",
        prose(info.gate.explanation, 500),
        f"{counted(digest.total, 'case')}, {code(matchup(info))}.{left_out}",
        "\n".join(_counts(digest)),
        *(section(f"{title} ({total:,})", fitted(entries, total, room)) for title, entries, total, room in lists),
        section("Environment", (f"- {name}: {code(value, 1000)}" for name, value in environment(info).items())),
        section("Replay", [fenced(replay_command(info), "sh", 16_000)] if info.command else []),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def section(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return f"### {title}\n\n{body}" if body else ""


def fitted(entries: Iterable[tuple[str, int]], total: int, room: int) -> Iterator[str]:
    """The entries (text, and the cases it stands for) that fit in `room` characters, then a count of the rest."""
    for text, cases in entries:
        room -= len(text) + 1
        if room < 0:
            break
        total -= cases
        yield text
    if total > 0:
        yield f"- and {counted(total, 'more case')}"


def _counts(digest: Digest) -> Iterator[str]:
    yield "| Verdict | Cases | Meaning |\n| --- | ---: | --- |"
    for verdict, count in digest.verdict_counts:
        yield f"| {prose(verdict)} | {count:,} | {MEANINGS.get(verdict, '')} |"


def _heading(digest: Digest, group: Group) -> str:
    what = prose(outcome(group.verdict, group.kinds, group.phase))
    return f"- {code(group.api, 80)} **{what}**, {group_size(group, digest.info)}"


def _new(digest: Digest) -> Iterator[tuple[str, int]]:
    for group in [group for group in digest.groups if group.new][:MAX_ENTRIES]:
        shown = group.shrunk or group.example
        script = f", script {code(group.repro, 150)}" if group.repro else ""
        lines = [
            _heading(digest, group) + (f", {code(group.needs, 150)}" if group.needs else ""),
            code(shown.call),
            code(message_of(shown)),
            f"from {code(group.example.source, 150)}{script}",
        ]
        yield "\n  - ".join(filter(None, lines)), group.new


def _known(digest: Digest) -> Iterator[tuple[str, int]]:
    for group in digest.groups:
        if not group.new:
            why = digest.known_because.get(group.id) or message_of(group.example)
            yield f"{_heading(digest, group)}: {code(why, 200)}", group.count


def _fixed(digest: Digest) -> Iterator[tuple[str, int]]:
    for bucket in digest.fixed.largest(MAX_ENTRIES)[0]:
        why = bucket.example.known_because or bucket.example.call
        yield f"- {code(bucket.example.api, 80)}, {counted(bucket.count, 'case')}: {code(why, 200)}", bucket.count


def _unjudged(digest: Digest) -> Iterator[tuple[str, int]]:
    for bucket in digest.unjudged.largest(MAX_ENTRIES)[0]:
        verdict, reason = bucket.example.verdict, bucket.example.reason
        yield f"- {bucket.count:,} {verdict} in {code(apis_of(bucket), 100)}: {code(gist(reason))}", bucket.count
