"""`conformance run`."""

from pathlib import Path
from typing import Any

import click

from conformance.frontends.cli.options import RUN_OPTIONS, make_plan, with_options


@click.command("run")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--call", "calls", multiple=True, metavar="LINE", help="A single call in the one-line format.")
@with_options(RUN_OPTIONS)
def command(paths: tuple[Path, ...], calls: tuple[str, ...], **options: Any) -> int:
    """Run case files, folders of them or single calls; by default, the bundled suite."""
    from conformance.cases.sources import CaseSource, bundled_suite
    from conformance.session.coordinator import execute

    source = CaseSource(paths if paths or calls or options["retest"] else [bundled_suite()], calls)
    return execute(make_plan(options, source.frameworks), lambda _: source, source.estimate())
