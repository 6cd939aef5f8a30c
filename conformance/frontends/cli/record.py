"""`conformance record`."""

from pathlib import Path

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.console import say, warn
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options
from conformance.model.text import counted, line


@click.command("record")
@click.option(
    "--out",
    "file",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.bundle",
    help="The bundle to write.",
)
@shared_options(Offered.RECORD)
def command(file: Path, options: Options) -> int:
    """Save cases with their inputs and the oracle's answers; by default, the bundled suite.

    `conformance run FILE.bundle` then judges a target against them, with no oracle and no torch.
    """
    from conformance.cases.sources import cases_or_suite
    from conformance.frontends.options.plan import make_plan
    from conformance.model.memory import readable_size
    from conformance.session.recording import record

    source = cases_or_suite(options.paths, options.calls)
    recording = record(make_plan(options, source.frameworks), source, source.estimate(), file)
    if recording.unanswered:
        warn(f"note: the oracle has no answer for {counted(recording.unanswered, 'case')}, such as")
        for problem in recording.problems:
            warn(f"  {line(problem)}")
    say(f"Recorded {counted(recording.manifest.cases, 'case')} in {file} ({readable_size(file.stat().st_size)})")
    return 0
