"""`conformance diff`."""

from pathlib import Path

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options
from conformance.model.text import log_line

_FORMAT_OF_SUFFIX = {".html": "html", ".htm": "html", ".md": "markdown"}


@click.command("diff")
@click.argument("old", type=click.Path(path_type=Path))
@click.argument("new", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "style",
    type=click.Choice(["terminal", "markdown", "html"]),
    help="Default: what the suffix of --out suggests, or else terminal.",
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Write it to this file.")
@shared_options(Offered.DIFF)
def command(old: Path, new: Path, style: str | None, out: Path | None, options: Options) -> int:
    """Show what broke and what was fixed between two runs.

    OLD and NEW are the runs' folders. Exits 1 on a new failure, or on one that got worse.
    """
    from conformance.reports import diff
    from conformance.reports.terminal import say
    from conformance.results.changes import Comparison
    from conformance.results.folder import RunFolder

    comparison = Comparison(RunFolder(old), RunFolder(new), options.fail_on or "minor")
    if out is not None:
        style = style or _FORMAT_OF_SUFFIX.get(out.suffix.lower(), "terminal")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(diff.DOCUMENTS[style](comparison), encoding="utf-8")
        say(f"{comparison.headline}: {out}", comparison.tone)
    elif style is None or style == "terminal":
        for text, tone in diff.terminal_lines(comparison):
            say(text, tone)
    else:
        lines = diff.DOCUMENTS[style](comparison).splitlines()
        # As bytes, since a document is UTF-8 in any locale.
        click.echo("\n".join(map(log_line, lines)).encode())
    return comparison.exit_status
