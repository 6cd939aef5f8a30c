"""`conformance sweep`."""

import os
from pathlib import Path
from typing import Any

import click

from conformance.frontends.cli.options import RUN_OPTIONS, make_plan, with_options
from conformance.generate.aspects import COMPILING_BUDGET, DEFAULT_BUDGET, SHARES, USUAL_ASPECTS, VARIANT_BUDGET
from conformance.model.errors import UsageError

_SMALL_TIMEOUT = 5.0


@click.command("sweep")
@click.argument("subjects", nargs=-1, metavar="[API | PATH]...")
@click.option("--all", "everything", is_flag=True, help="Every declared API of the target's framework.")
@click.option("--call", "calls", multiple=True, metavar="LINE", help="A call to make variants of.")
@click.option("--only", multiple=True, metavar="ASPECT,...", help=f"Of: {', '.join(SHARES)}.")
@click.option(
    "--budget",
    type=click.IntRange(1, 1_000_000),
    help=f"Cases for each API ({DEFAULT_BUDGET}; in JAX {COMPILING_BUDGET}), or variants of a call ({VARIANT_BUDGET}).",
)
@click.option("--emit", type=click.Path(path_type=Path), help="Write the cases as YAML, and run nothing.")
@with_options(RUN_OPTIONS)
def command(
    subjects: tuple[str, ...],
    everything: bool,
    calls: tuple[str, ...],
    only: tuple[str, ...],
    budget: int | None,
    emit: Path | None,
    **options: Any,
) -> int:
    """Generate edge cases for APIs (globs allowed), or variants of the cases in files, and run them."""
    from conformance.cases.sources import CaseSource
    from conformance.frameworks.plugins import load_plugins
    from conformance.frameworks.registry import (
        declared_names,
        framework_names,
    )
    from conformance.generate.sweep import usual_budget
    from conformance.session.coordinator import execute
    from conformance.session.sweeping import Sweep, emit_cases, matching

    aspects = list(dict.fromkeys(word.strip() for words in only for word in words.split(","))) or list(USUAL_ASPECTS)
    if unknown := [aspect for aspect in aspects if aspect not in SHARES]:
        raise UsageError(f"--only: {unknown[0]!r} is not one of {', '.join(SHARES)}")
    if not (subjects or everything or calls):
        raise UsageError("name an API, such as paddle.cumsum, or a case file, or give --all")
    load_plugins(options["plugins"])
    paths = [word for word in subjects if os.path.exists(word) or word.endswith((".yaml", ".yml", ".txt"))]
    source = CaseSource(paths, calls)
    apis = matching([word for word in subjects if word not in paths])
    if everything:
        apis = declared_names(options["target"] if options["target"] in framework_names() else "paddle")
    sweep = Sweep(apis, source, aspects, budget)
    plan = make_plan(
        options, lambda: source.frameworks() | {api.partition(".")[0] for api in apis}, small_timeout=_SMALL_TIMEOUT
    )
    plan.fingerprint = {"aspects": aspects, "budget": budget or max(map(usual_budget, apis), default=VARIANT_BUDGET)}
    if emit is not None:
        click.echo(f"Wrote {emit_cases(sweep, plan, emit):,} cases to {emit}.")
        return 0
    return execute(plan, sweep.cases, sweep.estimate(source.estimate()))
