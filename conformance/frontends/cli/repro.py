"""`conformance repro`."""

import re
import sys
from pathlib import Path

import click

# CI systems obey `##[name]` anywhere in a line of their log. In a script it can stand only in a string or a comment.
_CI_COMMAND = re.compile(r"##(?=\w*\[)")


@click.command("repro")
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@click.argument("wanted", metavar="ID|API")
@click.option("--format", "form", type=click.Choice(["script", "unittest", "yaml", "markdown"]), default="script")
@click.option("--original", is_flag=True, help="The case as it ran, even where there is a shrunk one.")
@click.option("--target-python", metavar="EXE", help="If the case must run again and the run's interpreter has moved.")
def command(folder: Path, wanted: str, form: str, original: bool, target_python: str | None) -> int:
    """Print a standalone script for one case of a run.

    With an API's name and --format unittest, print one test file for all of its failures.
    """
    from conformance.cases.stored import case_of
    from conformance.cases.writer import write_cases
    from conformance.explain.exports import as_markdown, as_unittest
    from conformance.results.folder import RunFolder
    from conformance.session.lookup import explanation_of, find_result, shrunk_form
    from conformance.session.regressions import failures_of, unittest_file

    run = RunFolder(folder)
    if form == "unittest" and (failures := failures_of(run, wanted)):
        _print(unittest_file(run, wanted, failures, original, target_python))
        return 0
    result = find_result(run, wanted)
    if form == "yaml" and result.api:
        if not original:
            result = shrunk_form(run, result)
        write_cases([case_of(result)], sys.stdout)
        return 0
    explanation = explanation_of(run, result, original, target_python)
    document = explanation.script
    if form == "unittest":
        document = as_unittest(explanation.script, explanation.result)
    elif form == "markdown":
        document = as_markdown(explanation.script, explanation.result, run.info(), explanation.needs)
    _print(document)
    return 0


def _print(document: str) -> None:
    # With Python's own escape for the second sign, so that the string keeps its value.
    click.echo(_CI_COMMAND.sub(r"#\\x23", document), nl=False)
