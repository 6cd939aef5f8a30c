"""`conformance report`."""

from pathlib import Path

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options


@click.command("report")
@click.argument("folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DIR...")
@click.option("--out", type=click.Path(path_type=Path), help=f"Where to merge.  [default: {Options.out}]")
@shared_options(Offered.REPORT)
def command(folders: tuple[Path, ...], out: Path | None, options: Options) -> int:
    """Rebuild the reports of a run, or merge shards into --out. Exits as the gate says."""
    from conformance.frontends.options.plan import make_gate
    from conformance.results.folder import RunFolder
    from conformance.session.merging import rebuild

    if out is None:
        out = folders[0] if len(folders) == 1 else Options.out
    runs = [RunFolder(folder) for folder in folders]
    if options.baseline or options.strict or options.update_baseline or options.by_cause:
        return rebuild(runs, RunFolder(out), make_gate(options))
    # The runs keep the gate that they had, whose baseline need not be at hand.
    return rebuild(runs, RunFolder(out), None, options.fail_on)
