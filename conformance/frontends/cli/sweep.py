"""`conformance sweep`."""

import os
from collections.abc import Sequence

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.console import say
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options
from conformance.generate.aspects import COMPILING_BUDGET, DEFAULT_BUDGET, SHARES, USUAL_ASPECTS, VARIANT_BUDGET
from conformance.model.errors import UsageError

_SMALL_TIMEOUT = 5.0  # shorter than a run's, since a sweep may meet one hang many times

# The last two are written out, since importing the sweeps of programs would slow `--help`.
_EPILOG = f"""The aspects are {", ".join(SHARES)}, aliasing and state.

The usual budget for an API is {DEFAULT_BUDGET} cases or more, by the number of its arguments
({COMPILING_BUDGET} in JAX). For a call it is {VARIANT_BUDGET}."""


@click.command("sweep", epilog=_EPILOG)
@shared_options(Offered.SWEEP)
def command(options: Options) -> int:
    """Generate edge cases for APIs (globs allowed), or variants of the cases in files, and run them."""
    from msgspec.structs import replace

    from conformance.cases.sources import CaseSource
    from conformance.frontends.options.plan import make_plan, preparing
    from conformance.session.coordinator import execute
    from conformance.session.sweeping import Sweep, emit_cases, matching, siblings_left_out

    with preparing(options):
        aspects = _aspects(options.only)
        if not (options.subjects or options.everything or options.calls):
            raise UsageError("name an API, such as paddle.cumsum, or a case file, or give --all")
        added = _load_frameworks(options.plugins)
        paths = [word for word in options.subjects if _is_path(word)]
        source = CaseSource(paths, options.calls)
        apis = matching([word for word in options.subjects if word not in paths])
        if options.everything:
            apis = _every_api(options.target, added)
        plan = make_plan(options, lambda: source.frameworks() | {api.partition(".")[0] for api in apis})
    plan.settings = replace(plan.settings, small_timeout=_SMALL_TIMEOUT)
    if not options.everything:
        plan.siblings = siblings_left_out(options.subjects, apis)
    sweep = Sweep(apis, source, aspects, options.budget)
    plan.fingerprint = {"aspects": aspects, "budget": sweep.stored_budget}
    if options.emit is not None:
        say(f"Wrote {emit_cases(sweep, plan, options.emit):,} cases to {options.emit}.")
        return 0
    return execute(plan, sweep.cases, sweep.estimate(source.estimate()))


def _aspects(only: Sequence[str]) -> list[str]:
    from conformance.generate.program_sweep import PROGRAM_ASPECTS

    if not only:
        return [*USUAL_ASPECTS, *PROGRAM_ASPECTS]
    known = [*SHARES, *PROGRAM_ASPECTS]
    aspects = [word.strip() for words in only for word in words.split(",")]
    for aspect in aspects:
        if aspect not in known:
            raise UsageError(f"--only: {aspect!r} is not one of {', '.join(known)}")
    return list(dict.fromkeys(aspects))


def _is_path(word: str) -> bool:
    """By its suffix too, so that a missing file is reported as one."""
    from conformance.cases.sources import is_case_file_name

    return os.path.exists(word) or is_case_file_name(word)


def _load_frameworks(plugins: Sequence[str]) -> list[str]:
    """Load the plug-ins, and name the frameworks that they add."""
    from conformance.frameworks.plugins import load_plugins
    from conformance.frameworks.registry import framework_names

    bundled = framework_names()
    load_plugins(plugins)
    return [name for name in framework_names() if name not in bundled]


def _every_api(target: str | None, added: Sequence[str]) -> list[str]:
    """What `--all` stands for. Without `--target`, the target follows from these APIs."""
    from conformance.frameworks.plugins import own_functions
    from conformance.frameworks.registry import DEFAULT, declared_names, framework_names

    if target is None:
        if len(added) > 1:
            raise UsageError(f"--all: the plug-ins add the frameworks {', '.join(added)}; choose one with --target")
        frameworks = added or [DEFAULT.name]
    elif target in framework_names():
        frameworks = [target]
    else:
        # Only a started target says which framework it runs. The run leaves out the others' cases.
        frameworks = [DEFAULT.name, *added]
    builds_objects = target != "reference"  # that has only the NumPy answers of functions
    return [*declared_names(*frameworks, with_classes=builds_objects), *own_functions()]
