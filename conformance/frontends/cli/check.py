"""`conformance check`: validate and count cases without running them."""

from array import array
from collections import Counter
from collections.abc import Iterator

import click

_MAX_SUGGESTIONS = 200  # each takes milliseconds, and a wrong file may hold any number of unknown names


@click.command("check", short_help="Validate and count cases, and run nothing.")
@click.argument("paths", nargs=-1, metavar="PATH...")
@click.option("--call", "calls", multiple=True, metavar="LINE", help="Check one call in the one-line format.")
@click.option("--allow", multiple=True, metavar="PATTERN", help="Accept more APIs than the shipped list (a glob).")
@click.option("--list", "show_cases", is_flag=True, help="Print each case's id, call, name and tags.")
def command(paths: tuple[str, ...], calls: tuple[str, ...], allow: tuple[str, ...], show_cases: bool) -> int:
    """Validate and count the cases in files and folders, report every error, and run nothing.

    Exits 0 when there are at most warnings, 1 when lines of a list are bad, and 2 for a bad YAML file or path.
    """
    if not paths and not calls:
        raise click.UsageError("name at least one case file or folder, or give --call")

    import numpy as np

    from conformance.cases.sources import CaseSource
    from conformance.model.case import BadLine

    source = CaseSource(paths, calls, keep_going=True)
    for error in source.errors:
        _say(f"error: {error}", err=True)
    bad_lines = 0
    ids = array("Q")  # eight bytes a case, where a set would take ten times that
    uses: Counter[str] = Counter()
    first_use: dict[str, str] = {}
    for case in source:
        if isinstance(case, BadLine):
            bad_lines += 1
            _say(f"error: {case.source}: {case.problem}", err=True)
            continue
        ids.append(int(case.id, 16))
        uses[case.api] += 1
        first_use.setdefault(case.api, case.source)
        if show_cases:
            _say("  ".join(filter(None, [case.id, case.call, case.name, " ".join(case.tags)])))

    warnings = [f"{first_use[api]}: {text} ({_count(uses[api], 'case')})" for api, text in _undeclared(uses, allow)]
    if not ids and not bad_lines and not source.errors:
        warnings.append("no cases were found")
    for warning in warnings:
        _say(f"warning: {warning}", err=True)

    distinct = len(np.unique(ids))
    repeats = f" (and {_count(len(ids) - distinct, 'repeat')})" if len(ids) > distinct else ""
    _say(
        f"{_count(distinct, 'case')}{repeats} of {_count(len(uses), 'API')} in {_count(len(source.files), 'file')}: "
        f"{_count(len(source.errors) + bad_lines, 'error')}, {_count(len(warnings), 'warning')}"
    )
    return 2 if source.errors else 1 if bad_lines else 0


def _undeclared(apis: Counter[str], allow: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    from conformance.frameworks.registry import declared_names, find_declaration, is_allowed
    from conformance.spec import allowed

    refused = 0
    for api in apis:
        if find_declaration(api) is not None:
            continue
        if is_allowed(api, allow):
            yield api, f"{api} is undeclared, so a run may have no oracle for it"
            continue
        refused += 1
        nearest = allowed.nearest_name(api, declared_names()) if refused <= _MAX_SUGGESTIONS else None
        advice = f"did you mean {nearest}?" if nearest else "if it is a tensor operation, add it with --allow"
        yield api, f"{api} is undeclared and not allowed, so a run marks it invalid; {advice}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _say(text: str, err: bool = False) -> None:
    """Names and paths are the user's text, which must not steer the terminal."""
    click.echo(text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text), err=err)
