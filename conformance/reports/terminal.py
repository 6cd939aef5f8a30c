"""The closing summary. Its last lines, which stay on the screen, are the counts, the gate and the report's path."""

import os

import click

from conformance.model.run import Group
from conformance.model.text import counted, duration, gist, line, log_line
from conformance.reports import github
from conformance.reports.digest import Digest, message_of
from conformance.reports.markdown import summary
from conformance.reports.wording import apis_of, gate_state, group_size, matchup, new_title, outcome

COLOURS = {"good": "green", "bad": "red", "unsure": "yellow"}
MAX_GROUPS, GROUPS_IN_FULL, MAX_LINES = 25, 8, 5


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
        say(f"{new_title(digest.info)}: {counted(digest.new, 'case')} in {counted(len(new), 'group')}", bold=True)
        for index, group in enumerate(new[:MAX_GROUPS]):
            _print_group(digest, group, in_full=index < GROUPS_IN_FULL)
        if rest := new[MAX_GROUPS:]:
            cases = counted(sum(group.new for group in rest), "case")
            say(f"  and {counted(len(rest), 'more group')} ({cases}), in the report")
        say()
    if digest.known:
        say(f"Known failures: {counted(digest.known, 'case')}, listed in {line(digest.info.gate.baseline)}", bold=True)
        say()


def _print_group(digest: Digest, group: Group, in_full: bool) -> None:
    shown = group.shrunk or group.example
    heading = f"{group.api} {outcome(group.verdict, group.kinds, group.phase)}: {group_size(group, digest.info)}"
    say("  " + line(f"{heading}, {group.needs}" if group.needs else heading).strip(), "bad")
    if not in_full:
        return
    say(f"      {line(shown.call, 200)}")
    say(f"      {line(message_of(shown))}")
    script = f", script {digest.folder.path / group.repro}" if group.repro else ""
    say(f"      from {line(group.example.source)}{script}")


def _print_fixed(digest: Digest) -> None:
    if not digest.fixed.total:
        return
    say(f"Fixed since the baseline: {counted(digest.fixed.total, 'case')}", bold=True)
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
        say(f"  {bucket.count:,} {example.verdict} in {line(apis_of(bucket))}: {gist(example.reason)}", "unsure")
    if rest:
        say(f"  and {rest:,} more")
    say()
