"""`conformance repro`."""

import sys
from pathlib import Path

import click


@click.command("repro")
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@click.argument("wanted", metavar="ID")
@click.option("--format", "form", type=click.Choice(["script", "unittest", "yaml", "markdown"]), default="script")
@click.option("--original", is_flag=True, help="The case as it ran, even where there is a shrunk one.")
@click.option("--target-python", metavar="EXE", help="If the case must run again and the run's interpreter has moved.")
def command(folder: Path, wanted: str, form: str, original: bool, target_python: str | None) -> int:
    """Print a standalone script for one case of a run."""
    from conformance.cases.stored import case_of
    from conformance.cases.writer import write_cases
    from conformance.explain.exports import as_markdown, as_unittest
    from conformance.results.folder import RunFolder
    from conformance.session.lookup import explanation_of, find_result

    run = RunFolder(folder)
    result = find_result(run, wanted)
    if form == "yaml" and result.api:
        shrunk = [group.shrunk for group in run.groups() if group.example.id == result.id and not original]
        write_cases([case_of(next(filter(None, shrunk), result))], sys.stdout)
        return 0
    shown, script, needs, _ = explanation_of(run, result, original, target_python)
    if form != "script":
        script = as_unittest(script, shown) if form == "unittest" else as_markdown(script, shown, run.info(), needs)
    click.echo(script, nl=False)
    return 0
