"""The closing summary. Its last lines, which stay on the screen, are the counts, the gate and the report's path."""

import os

import click

from conformance.records import Group
from conformance.reports import github
from conformance.reports.digest import Digest, message_of
from conformance.reports.markdown import summary
from conformance.reports.text import counted, duration, line, log_line
from conformance.reports.wording import apis_of, gate_state, group_size, matchup, outcome

COLOURS = {"good": "green", "bad": "red", "unsure": "yellow"}
MAX_GROUPS, MAX_LINES = 10, 5


def say(text: str = "", tone: str = "", bold: bool = False) -> None:
    text = log_line(text)
    if (tone or bold) and not os.environ.get("NO_COLOR"):
        text = click.style(text, fg=COLOURS.get(tone), bold=bold)
    click.echo(text)


def print_summary(digest: Digest) -> None:
    if github.in_github_actions():
        _tell_github(digest)
    _print_failures(digest)
    _print_fixed(digest)
    _print_unjudged(digest)
    info = digest.info
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in reversed(digest.verdict_counts))
    say(line(f"{matchup(info)}, on {info.device}, {info.mode} mode, seed {info.seed}"))
    say(f"{counted(digest.total, 'case')} in {duration(info.seconds)}" + (f": {counts}" if counts else ""))
    if info.left_out:
        say(f"Left out: {counted(info.left_out, 'case')} of other frameworks")
    tone, headline = gate_state(info)
    say(f"{headline}. {line(info.gate.explanation, 500)}".strip(), tone, bold=True)
    say(f"Report: {digest.folder.path / 'report.html'}")


def _tell_github(digest: Digest) -> None:
    for annotation in github.annotations(digest):
        click.echo(annotation)
    try:
        github.append_step_summary(summary(digest))
    except OSError as error:  # the gate's status matters more than its decoration
        say(f"warning: the step summary was not written: {error}", "unsure")


def _print_failures(digest: Digest) -> None:
    groups = digest.groups
    new = [group for group in groups if group.new]
    if new:
        title = "New failures" if digest.info.gate.baseline else "Failures"
        say(f"{title}: {counted(digest.new, 'case')} in {counted(len(new), 'group')}", bold=True)
        for group in new[:MAX_GROUPS]:
            _print_group(digest, group)
        if len(new) > MAX_GROUPS:
            say(f"  and {counted(len(new) - MAX_GROUPS, 'more group')}, in the report")
        say()
    if digest.known:
        say(f"Known failures: {counted(digest.known, 'case')}, listed in {line(digest.info.gate.baseline)}", bold=True)
        say()


def _print_group(digest: Digest, group: Group) -> None:
    shown = group.shrunk or group.example
    heading = f"{group.api} {outcome(group.verdict, group.kinds, group.phase)}: {group_size(group, digest.info)}"
    say("  " + line(f"{heading}, {group.needs}" if group.needs else heading).strip(), "bad")
    say(f"      {line(shown.call, 200)}")
    say(f"      {line(message_of(shown))}")
    script = f", script {digest.folder.path / group.repro}" if group.repro else ""
    say(f"      from {line(group.example.source)}{script}")


def _print_fixed(digest: Digest) -> None:
    if not digest.fixed.total:
        return
    say(f"Fixed: {counted(digest.fixed.total, 'case')} in the baseline (--update-baseline drops them)", bold=True)
    buckets, rest = digest.fixed.largest(MAX_LINES)
    for bucket in buckets:
        example = bucket.example
        say(f"  {bucket.count:,} in {line(example.api)}: {line(example.known_because or example.call, 200)}", "good")
    if rest:
        say(f"  and {rest:,} more")
    say()


def _print_unjudged(digest: Digest) -> None:
    if not digest.unjudged.total:
        return
    say(f"Not judged: {counted(digest.unjudged.total, 'case')}", bold=True)
    buckets, rest = digest.unjudged.largest(MAX_LINES)
    for bucket in buckets:
        example = bucket.example
        say(f"  {bucket.count:,} {example.verdict} in {line(apis_of(bucket))}: {line(example.reason, 200)}", "unsure")
    if rest:
        say(f"  and {rest:,} more")
    say()
