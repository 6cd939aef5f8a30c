"""summary.md, sized to fit a pull request's comment."""

from collections.abc import Iterable, Iterator

from conformance.records import Group
from conformance.reports.digest import Digest, message_of
from conformance.reports.text import code, counted, fenced, prose
from conformance.reports.wording import (
    MEANINGS,
    apis_of,
    environment,
    gate_state,
    group_size,
    matchup,
    outcome,
    replay_command,
)

MARKS = {"good": "✅", "bad": "❌", "unsure": "⚠️"}
# A comment on GitHub holds 65,536 characters.
MAX_NEW, MAX_KNOWN, MAX_FIXED, MAX_UNJUDGED = 25, 15, 20, 10


def summary(digest: Digest) -> str:
    info = digest.info
    tone, headline = gate_state(info)
    left_out = f" Left out: {counted(info.left_out, 'case')} of other frameworks." if info.left_out else ""
    new = [group for group in digest.groups if group.new]
    known = [group for group in digest.groups if not group.new]
    parts = [
        f"## {MARKS[tone]} {headline}",
        prose(info.gate.explanation),
        f"{counted(digest.total, 'case')}, {code(matchup(info))}.{left_out}",
        "\n".join(_counts(digest)),
        section(f"{'New failures' if info.gate.baseline else 'Failures'} ({digest.new:,})", _new(digest, new)),
        section(f"Fixed since the baseline ({digest.fixed.total:,})", _fixed(digest)),
        section(f"Not judged ({digest.unjudged.total:,})", _unjudged(digest)),
        section(f"Known failures ({digest.known:,})", _known(digest, known)),
        section("Environment", (f"- {name}: {code(value, 1000)}" for name, value in environment(info).items())),
        section("Replay", [fenced(replay_command(info), "sh", 8000)] if info.command else []),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def section(title: str, lines: Iterable[str]) -> str:
    body = "\n".join(lines)
    return f"### {title}\n\n{body}" if body else ""


def _counts(digest: Digest) -> Iterator[str]:
    yield "| Verdict | Cases | Meaning |\n| --- | ---: | --- |"
    for verdict, count in digest.verdict_counts:
        yield f"| {verdict if verdict in MEANINGS else prose(verdict)} | {count:,} | {MEANINGS.get(verdict, '')} |"


def _heading(digest: Digest, group: Group) -> str:
    what = prose(outcome(group.verdict, group.kinds, group.phase))
    return f"- {code(group.api, 80)} **{what}**, {group_size(group, digest.info)}"


def _more(groups: list[Group]) -> Iterator[str]:
    if groups:
        cases = counted(sum(group.count for group in groups), "case")
        yield f"- and {counted(len(groups), 'more group')} ({cases}), in `report.html`"


def _new(digest: Digest, groups: list[Group]) -> Iterator[str]:
    for group in groups[:MAX_NEW]:
        shown = group.shrunk or group.example
        yield _heading(digest, group) + (f", {code(group.needs, 150)}" if group.needs else "")
        yield f"  - {code(shown.call)}"
        yield f"  - {code(message_of(shown))}"
        script = f", script {code(group.repro, 150)}" if group.repro else ""
        yield f"  - from {code(group.example.source, 150)}{script}"
    yield from _more(groups[MAX_NEW:])


def _known(digest: Digest, groups: list[Group]) -> Iterator[str]:
    for group in groups[:MAX_KNOWN]:
        why = digest.known_because.get(group.id) or message_of(group.example)
        yield f"{_heading(digest, group)}: {code(why, 200)}"
    yield from _more(groups[MAX_KNOWN:])


def _fixed(digest: Digest) -> Iterator[str]:
    buckets, rest = digest.fixed.largest(MAX_FIXED)
    for bucket in buckets:
        example = bucket.example
        why = example.known_because or example.call
        yield f"- {code(example.api, 80)}, {counted(bucket.count, 'case')}: {code(why, 200)}"
    if rest:
        yield f"- and {counted(rest, 'more case')}"


def _unjudged(digest: Digest) -> Iterator[str]:
    buckets, rest = digest.unjudged.largest(MAX_UNJUDGED)
    for bucket in buckets:
        example = bucket.example
        yield f"- {bucket.count:,} {example.verdict} in {code(apis_of(bucket), 100)}: {code(example.reason)}"
    if rest:
        yield f"- and {counted(rest, 'more case')}"
