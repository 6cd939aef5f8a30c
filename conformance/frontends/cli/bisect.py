"""`conformance bisect`."""

import os

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.console import warn
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options
from conformance.model.errors import UsageError


class _ManyBuilds(click.Command):
    """Reads `--build A B` as `--build A --build B`. A case file or a folder ends the list."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt: list[str] = []
        for word in args:
            follows_a_build = spelt[-2:-1] == ["--build"]
            if follows_a_build and not word.startswith("-") and not _holds_cases(word):
                spelt.append("--build")
            spelt.append(word)
        return super().parse_args(ctx, spelt)


def _holds_cases(word: str) -> bool:
    from conformance.cases.sources import is_case_file_name

    return os.path.isdir(word) or is_case_file_name(word)


@click.command("bisect", cls=_ManyBuilds)
@click.option(
    "--build",
    "builds",
    multiple=True,
    required=True,
    metavar="B...",
    help="Interpreters or release numbers, oldest first. A release is installed once, into a cache.",
)
@click.option("--format", "style", type=click.Choice(["terminal", "json"]), default="terminal")
@shared_options(Offered.BISECT)
def command(builds: tuple[str, ...], style: str, options: Options) -> int:
    """Run cases on several builds, and say where each changed."""
    from conformance.cases.sources import CaseSource
    from conformance.frontends.options.plan import make_plan
    from conformance.reports import bisection
    from conformance.reports.terminal import say
    from conformance.session.bisecting import bisect

    if not (options.paths or options.calls):
        raise UsageError("name a case file or a folder, or give --call")
    source = CaseSource(options.paths, options.calls)
    histories = bisect(make_plan(options, source.frameworks), source, builds, warn)
    if style == "json":
        click.echo(bisection.as_json(histories))
        return 0
    for text, tone in bisection.terminal_lines(histories, builds):
        say(text, tone)
    return 0
