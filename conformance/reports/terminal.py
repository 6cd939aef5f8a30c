"""The closing summary. Its last lines, which stay on the screen, are the counts, the gate and the report's path."""

import os

import click

from conformance.model.run import Group
from conformance.model.text import counted, duration, gist, line, log_line
from conformance.reports import github, wording
from conformance.reports.digest import Digest
from conformance.reports.markdown import summary
from conformance.results.phrases import coverage_of, message_of

COLOURS = {"good": "green", "bad": "red", "unsure": "yellow"}
MAX_GROUPS = 25
GROUPS_IN_FULL = 8
MAX_LINES = 5


def say(text: str = "", tone: str = "", bold: bool = False) -> None:
    text = log_line(text)
    if (tone or bold) and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=COLOURS.get(tone), bold=bold)
    click.echo(text)


def print_summary(digest: Digest) -> None:
    if github.in_github_actions():
        _tell_github(digest)
    _print_conventions(digest)
    _print_new(digest)
    _print_tolerated(digest)
    _print_known(digest)
    _print_fixed(digest)
    _print_absent(digest)
    _print_unjudged(digest)
    _print_totals(digest)


def _print_totals(digest: Digest) -> None:
    info = digest.info
    say(line(f"{wording.matchup(info)}, on {info.device}, {info.mode} mode, seed {info.seed}"))
    totals = f"{counted(digest.total, 'case')} in {duration(info.seconds)}"
    if digest.total:
        totals += ": " + ", ".join(f"{count:,} {verdict}" for verdict, count in reversed(digest.verdict_counts))
    say(totals)
    for note in wording.notes(digest):
        say(line(note, 1000))
    tone, headline = wording.gate_state(info)
    say(f"{headline}. {line(info.gate.explanation, 500)}".strip(), tone, bold=True)
    say(f"Report: {digest.folder.html_file}")


def _tell_github(digest: Digest) -> None:
    for annotation in github.annotations(digest):
        click.echo(annotation)
    try:
        github.append_step_summary(summary(digest))
    except OSError as error:  # the gate's status matters more than its decoration
        say(f"warning: the step summary was not written: {error}", "unsure")


def _print_conventions(digest: Digest) -> None:
    if not digest.conventions:
        return
    say(f"{wording.CONVENTIONS_TITLE}:", bold=True)
    for (api, text), lines in sorted(digest.conventions.items()):
        say(f"  {line(api)} ({line(', '.join(lines))}): {line(text, 1000)}")
    say()


def _print_new(digest: Digest) -> None:
    groups = [group for group in digest.groups if group.new]
    if not groups:
        return
    size = f"{counted(digest.new, 'case')} in {counted(len(groups), 'group')}"
    say(f"{wording.new_title(digest.info)}: {size}", bold=True)
    for index, group in enumerate(groups[:MAX_GROUPS]):
        say(f"  {_heading(digest, group)}", "bad")
        if index < GROUPS_IN_FULL:
            _print_example(digest, group)
    if rest := groups[MAX_GROUPS:]:
        cases = counted(sum(group.new for group in rest), "case")
        say(f"  and {counted(len(rest), 'more group')} ({cases}), in the report")
    say()


def _heading(digest: Digest, group: Group) -> str:
    heading = f"{group.api} {wording.group_outcome(group)}: {wording.group_size(group, digest.info)}"
    if diagnosis := wording.diagnosis(group):
        heading += f", {diagnosis}"
    return line(heading, 400).strip()


def _print_example(digest: Digest, group: Group) -> None:
    shown = group.shrunk or group.example
    say(f"      {line(shown.call, 200)}")
    say(f"      {line(message_of(shown))}")
    if shown.compared:
        say(f"      compared: {line(coverage_of(shown))}")
    if others := wording.other_apis(group):
        say(f"      {line(others)}")
    origin = f"from {line(group.example.source)}"
    if group.repro:
        origin += f", script {digest.folder.path / group.repro}"
    say(f"      {origin}")


def _print_tolerated(digest: Digest) -> None:
    groups = [group for group in digest.groups if group.tolerated and not group.new][:MAX_LINES]
    items = [_heading(digest, group) for group in groups]
    rest = digest.tolerated - sum(group.tolerated for group in groups)
    _print_list(line(wording.tolerated_title(digest.info)), digest.tolerated, items, rest, "unsure")


def _print_known(digest: Digest) -> None:
    if not digest.known:
        return
    say(f"Known failures: {counted(digest.known, 'case')}, listed in {line(digest.info.gate.baseline)}", bold=True)
    say()


def _print_fixed(digest: Digest) -> None:
    rows, rest = digest.fixed.largest(MAX_LINES)
    items = []
    for row in rows:
        why = row.example.known_because or row.example.call
        items.append(f"{row.count:,} in {line(row.example.api)}: {line(why, 200)}")
    _print_list("Fixed since the baseline", digest.fixed.total, items, rest, "good")


def _print_absent(digest: Digest) -> None:
    gate = digest.info.gate
    items = [f"{line(entry.id)} {line(entry.call, 200)}" for entry in gate.absent_entries[:MAX_LINES]]
    _print_list(wording.ABSENT_TITLE, gate.absent, items, gate.absent - len(items), "unsure")


def _print_unjudged(digest: Digest) -> None:
    rows, rest = digest.unjudged.largest(MAX_LINES)
    items = [
        f"{row.count:,} {row.example.verdict} in {line(wording.apis_of(row))}: {gist(row.example.reason)}"
        for row in rows
    ]
    _print_list("Not judged", digest.unjudged.total, items, rest, "unsure")


def _print_list(title: str, cases: int, items: list[str], left_out: int, tone: str) -> None:
    if not cases:
        return
    say(f"{title}: {counted(cases, 'case')}", bold=True)
    for item in items:
        say(f"  {item}", tone)
    if items and left_out:
        say(f"  and {left_out:,} more")
    say()
