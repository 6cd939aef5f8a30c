"""`conformance ops`."""

import fnmatch
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.console import say
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options
from conformance.model.errors import UsageError

if TYPE_CHECKING:
    from conformance.spec.classes import ClassDeclaration
    from conformance.spec.declaration import Declaration

_WIDEST_NAME = 50
_LINE_WIDTH = 120

_MEANING_OF_EXEMPTION = {
    "undefined": "some elements are not judged",
    "either": "some elements have two right answers",
    "also_dtypes": "other dtypes are accepted",
    "formula_scale": "the allowance is wider",
    "gradient_scale": "the gradient's allowance is wider",
    "flushed_factor": "the allowance of a tiny gradient is wider",
    "differentiable": "some gradients are not judged",
    "grad": "some or all outputs are not differentiated",
}


@click.command("ops", short_help="List the declared APIs, and what is not judged in each.")
@click.argument("pattern", default="")
@click.option("--brief", is_flag=True, help="One line for each API, without what is not judged.")
@shared_options(Offered.OPS)
def command(pattern: str, brief: bool, options: Options) -> int:
    """List the declared APIs that match a glob or contain a word, with their oracles and conventions.

    Under each come its exemptions, where torch differs from its documentation, and the calls that a target may refuse.
    """
    from conformance.frameworks.plugins import load_plugins
    from conformance.frameworks.registry import declared_names, find_class, find_declaration

    load_plugins(options.plugins)
    names = [name for name in declared_names(with_classes=True) if _matches(name, pattern)]
    if not names:
        raise UsageError(f"no declared API matches {pattern!r}")
    width = min(max(map(len, names)), _WIDEST_NAME)
    for name in names:
        if kind := find_class(name):
            heading = f"{name:{width}}  {'class':12}  {kind.conventions}"
            details = _class_details(kind)
        else:
            declaration = find_declaration(name)
            assert declaration is not None
            oracles = "torch, numpy" if declaration.numpy_answer else "torch"
            heading = f"{declaration.name:{width}}  {oracles:12}  {declaration.conventions}"
            details = _details(declaration)
        say(heading.rstrip())
        if not brief:
            _say_indented(details)
    return 0


def _say_indented(details: Iterator[str]) -> None:
    for detail in details:
        for line in textwrap.wrap(detail, _LINE_WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 8):
            say(line)


def _matches(name: str, pattern: str) -> bool:
    is_glob = any(character in pattern for character in "*?[")
    return fnmatch.fnmatchcase(name, pattern) if is_glob else pattern in name


def _class_details(kind: "ClassDeclaration") -> Iterator[str]:
    if kind.members:
        yield f"members: {', '.join(kind.members)}"
    yield from _exemptions(kind.constructor)
    if kind.oracle.documented_unlike_torch:
        yield f"documented, unlike torch: {kind.oracle.documented_unlike_torch}"
    for name, member in kind.members.items():
        yield from (f"{name}: {line}" for line in _exemptions(member.whole))


def _exemptions(declaration: "Declaration") -> Iterator[str]:
    for option, reason in declaration.exemptions().items():
        meaning = _MEANING_OF_EXEMPTION.get(option, "not judged")
        yield f"{meaning} ({option}): {reason or 'no reason is stated'}"


def _details(declaration: "Declaration") -> Iterator[str]:
    from conformance.spec.refusals import refusals

    yield from _exemptions(declaration)
    if declaration.torch_variant is not None:
        yield f"documented, unlike torch: {declaration.torch_variant.documented}"
    for reason in refusals(declaration):
        yield f"may be refused: {reason}"
