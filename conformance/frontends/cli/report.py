"""`conformance report`."""

from pathlib import Path
from typing import Any

import click

from conformance.frontends.cli.options import GATE_OPTIONS, make_gate, with_options


@click.command("report")
@click.argument("folders", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="DIR...")
@click.option("--out", type=click.Path(path_type=Path), help="Where to merge.  [default: reports/latest]")
@with_options(GATE_OPTIONS)
def command(folders: tuple[Path, ...], out: Path | None, **options: Any) -> int:
    """Rebuild the reports of a run, or merge shards into --out. Exits as the gate says."""
    from conformance.results.folder import RunFolder
    from conformance.session.merging import rebuild

    out = out or (folders[0] if len(folders) == 1 else Path("reports/latest"))
    gate = make_gate(options) if any(options.values()) else None
    return rebuild([RunFolder(folder) for folder in folders], RunFolder(out), gate)
