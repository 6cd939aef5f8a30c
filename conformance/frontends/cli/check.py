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
    from conformance.cases.sources import CaseSource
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

    load_plugins(options.plugins)
    source = CaseSource(paths, options.calls, keep_going=True)
    for error in source.errors:
        _tell("error", error)
    counts = _read_all(source, options.allow, show_cases)
    errors = len(source.errors) + counts.bad_lines

    warnings = [
        f"{counts.first_use[api]}: {problem} ({_count(counts.uses[api], 'case')})"
        for api, problem in _undeclared(counts.uses, options.allow)
    ]
    if not counts.ids and not errors:
        warnings.append("no cases were found")
    for warning in warnings:
        _tell("warning", warning)

    distinct = len(np.unique(counts.ids))
    cases = _count(distinct, "case")
    if repeats := len(counts.ids) - distinct:
        cases += f" (and {_count(repeats, 'repeat')})"
    found = f"{cases} of {_count(len(counts.uses), 'API')} in {_count(len(source.files), 'file')}"
    say(f"{found}: {_count(errors, 'error')}, {_count(len(warnings), 'warning')}")
    if source.errors:
        return 2
    if counts.bad_lines:
        return 1
    return 0


class _Counts:
    def __init__(self) -> None:
        self.bad_lines = 0
        self.ids = array("Q")  # eight bytes a case, where a set would take ten times that
        self.uses: Counter[str] = Counter()  # by API
        self.first_use: dict[str, str] = {}


def _read_all(source: "CaseSource", allow: tuple[str, ...], show_cases: bool) -> _Counts:
    """Prints each bad line as it is found."""
    from conformance.model.case import BadLine

    counts = _Counts()
    for case in source:
        if isinstance(case, BadLine):
            counts.bad_lines += 1
            _tell("error", f"{case.source}: {case.problem}")
            continue
        counts.ids.append(int(case.id, 16))
        counts.uses[case.api] += 1
        counts.first_use.setdefault(case.api, case.source)
        if not case.program.is_single_call and (problem := _bad_step(case, allow)):
            counts.bad_lines += 1
            _tell("error", f"{case.source}: {problem}")
        if show_cases:
            columns = [case.id, case.call, case.name, " ".join(case.tags)]
            say("  ".join(column for column in columns if column))
    return counts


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
