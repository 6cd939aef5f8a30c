"""`conformance check`: validate and count cases without running them."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.console import say, warn
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options
from conformance.model.text import escaped

if TYPE_CHECKING:
    from conformance.model.case import Case

_MAX_SUGGESTIONS = 200  # each takes milliseconds, and a wrong file may hold any number of unknown names


@click.command("check", short_help="Validate and count cases, and run nothing.")
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--list", "show_cases", is_flag=True, help="Print each case's id, call, name and tags.")
@shared_options(Offered.CHECK)
def command(paths: tuple[str, ...], show_cases: bool, options: Options) -> int:
    """Validate and count the cases in files and folders, report every error, and run nothing.

    Exits 0 when there are at most warnings, 1 when lines of a list are bad, and 2 for a bad YAML file or path.
    """
    if not paths and not options.calls:
        raise click.UsageError("name at least one case file or folder, or give --call")

    import numpy as np

    from conformance.cases.sources import CaseSource
    from conformance.frameworks.plugins import load_plugins
    from conformance.model.case import BadLine

    load_plugins(options.plugins)
    source = CaseSource(paths, options.calls, keep_going=True)
    for error in source.errors:
        _tell("error", error)
    bad_lines = 0
    ids = array("Q")  # eight bytes a case, where a set would take ten times that
    uses: Counter[str] = Counter()
    first_use: dict[str, str] = {}
    for case in source:
        if isinstance(case, BadLine):
            bad_lines += 1
            _tell("error", f"{case.source}: {case.problem}")
            continue
        ids.append(int(case.id, 16))
        uses[case.api] += 1
        if not case.program.is_single_call and (problem := _bad_step(case, options.allow)):
            bad_lines += 1
            _tell("error", f"{case.source}: {problem}")
        first_use.setdefault(case.api, case.source)
        if show_cases:
            columns = [case.id, case.call, case.name, " ".join(case.tags)]
            say("  ".join(column for column in columns if column))

    errors = len(source.errors) + bad_lines
    warnings = []
    for api, problem in _undeclared(uses, options.allow):
        warnings.append(f"{first_use[api]}: {problem} ({_count(uses[api], 'case')})")
    if not ids and not errors:
        warnings.append("no cases were found")
    for warning in warnings:
        _tell("warning", warning)

    distinct = len(np.unique(ids))
    cases = _count(distinct, "case")
    if len(ids) > distinct:
        cases += f" (and {_count(len(ids) - distinct, 'repeat')})"
    found = f"{cases} of {_count(len(uses), 'API')} in {_count(len(source.files), 'file')}"
    say(f"{found}: {_count(errors, 'error')}, {_count(len(warnings), 'warning')}")
    if source.errors:
        return 2
    return 1 if bad_lines else 0


def _bad_step(case: "Case", allow: tuple[str, ...]) -> str:
    from conformance.execute.admission import lowered
    from conformance.generate.lowering import BadStep

    try:
        lowered(case.program, allow)
    except BadStep as error:
        return str(error)
    return ""


def _undeclared(apis: Iterable[str], allow: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Each API that has no declaration, and what a run would make of it."""
    from conformance.frameworks.registry import declared_names, find_class, find_declaration, is_allowed
    from conformance.spec.allowed import nearest_name

    refused = 0
    for api in apis:
        if find_declaration(api) or find_class(api):
            continue
        if is_allowed(api, allow):
            yield api, f"{api} is undeclared, so a run may have no oracle for it"
            continue
        refused += 1
        advice = "if it is a tensor operation, add it with --allow"
        if refused <= _MAX_SUGGESTIONS and (nearest := nearest_name(api, declared_names())):
            advice = f"did you mean {nearest}?"
        yield api, f"{api} is undeclared and not allowed, so a run marks it invalid; {advice}"


def _count(number: int, noun: str) -> str:
    """Without separators of thousands, since scripts read these numbers."""
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def _tell(level: str, problem: str) -> None:
    """One line for each problem, even if a path holds a line break."""
    warn(f"{level}: {escaped(problem)}")
