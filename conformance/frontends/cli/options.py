"""The options that `run` and `sweep` share, and their defaults from pyproject.toml."""

import math
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from conformance.model.errors import UsageError

if TYPE_CHECKING:
    from conformance.session.coordinator import Plan

F = TypeVar("F", bound=Callable[..., Any])

_PATH = click.Path(path_type=Path)
_POSITIVE = click.IntRange(min=1)
_SIZE = click.FloatRange(min=0, max=1e300)

GATE_OPTIONS = [
    click.option("--baseline", type=_PATH, help="Fail only on what this file does not list."),
    click.option("--update-baseline", is_flag=True, help="Write the baseline, keeping its reasons, and exit 0."),
    click.option("--strict/--no-strict", help="Also fail on unjudged cases, and on baseline entries that now pass."),
]
RUN_OPTIONS = [
    click.option("--target", help="paddle, jax, torch, reference or module:attribute.  [default: from the cases]"),
    click.option("--target-python", metavar="EXE", help="The target's interpreter."),
    click.option("--oracle", default="torch", show_default=True, help="torch, numpy, none, or any target."),
    click.option("--oracle-python", metavar="EXE", help="The interpreter of an oracle that is a target."),
    click.option("--device", default="cpu", show_default=True, help="Such as gpu, gpu:0,1 or a custom device."),
    click.option("--oracle-device", default="cpu", show_default=True),
    click.option("--mode", type=click.Choice(["eager", "compiled", "amp"]), default="eager", show_default=True),
    click.option("--out", type=_PATH, default="reports/latest", show_default=True, help="The run's folder."),
    click.option("--jobs", "-j", type=click.IntRange(1, 512), help="Lanes.  [default: one a core, or one a device]"),
    click.option("--timeout", type=click.FloatRange(0, 1e9, min_open=True), help="Seconds for one case."),
    click.option("--max-memory", metavar="SIZE", help="Such as 16GB.  [default: most of what is free]"),
    click.option("--seed", type=click.IntRange(-(2**63), 2**63 - 1), metavar="N", default=0, show_default=True),
    click.option("-k", "select", metavar="PATTERN", help="Only cases whose name, API, tags, id or call match."),
    *GATE_OPTIONS,
    click.option("--rtol", type=_SIZE, help="With --atol, replaces the computed allowance."),
    click.option("--atol", type=_SIZE),
    click.option("--bitwise", is_flag=True, help="Floats must equal the oracle's."),
    click.option("--repeat", type=_POSITIVE, default=1, help="Run each case N times; a result that varies is flaky."),
    click.option("--allow", multiple=True, metavar="PATTERN", help="Also allow these undeclared APIs."),
    click.option("--plugin", "plugins", multiple=True, metavar="MODULE", help="More declarations."),
    click.option("--shrink/--no-shrink", default=True, help="Whether to shrink failures before writing scripts."),
    click.option("--shrink-seconds", type=_SIZE, help="For all groups.  [default: 120, or a quarter of a longer run]"),
    click.option("--resume", is_flag=True, help="Go on with the run in --out."),
    click.option("--retest", metavar="VERDICT,...", help="Rerun these results of the finished run in --out."),
    click.option("--shard", metavar="I/N", help="Only the I-th of N parts, counting from 1."),
    click.option("--scheduler", metavar="ADDRESS", help="Run the lanes on this Dask cluster."),
]


def with_options(options: list[Callable[[F], F]]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def make_gate(options: dict[str, Any]) -> Any:
    from conformance.results.gate import Gatekeeper

    if options["update_baseline"] and options["baseline"] is None:
        raise UsageError("--update-baseline needs --baseline FILE")
    return Gatekeeper(options["baseline"], options["strict"], options["update_baseline"])


def make_plan(options: dict[str, Any], frameworks: Callable[[], Collection[str]], **more: Any) -> "Plan":
    from conformance.frameworks.registry import framework_names
    from conformance.model.case import Tolerance
    from conformance.model.memory import parse_size
    from conformance.model.settings import Settings
    from conformance.results.folder import RunFolder
    from conformance.session.coordinator import Plan

    rtol, atol, bitwise = options["rtol"], options["atol"], options["bitwise"]
    for name in ("rtol", "atol", "timeout", "shrink_seconds"):
        if options[name] is not None and math.isnan(options[name]):
            raise UsageError(f"--{name.replace('_', '-')} must be a number")
    if bitwise and (rtol or atol):
        raise UsageError("--bitwise cannot be combined with --rtol or --atol")
    if not re.fullmatch(r"[A-Za-z_]\w*(:\d+(, *(\w+:)?\d+)*)?", options["device"]):
        raise UsageError(f"--device {options['device']!r} is not a device such as cpu, gpu or gpu:0,1")
    target = options["target"]
    if target is None and options["retest"]:
        target = RunFolder(options["out"]).info().target.name
    if target is None:
        named = frameworks()
        target = next((name for name in framework_names() if name in named), "paddle")
    same = ("target_python", "oracle", "oracle_python", "device", "oracle_device", "mode", "seed", "timeout", "repeat")
    settings = Settings(
        target=target,
        max_memory=parse_size(str(options["max_memory"])) if options["max_memory"] else None,
        tolerance=Tolerance(rtol or 0.0, atol or 0.0, bitwise) if bitwise or (rtol, atol) != (None, None) else None,
        allow=tuple(options["allow"]),
        plugins=tuple(options["plugins"]),
        **{name: options[name] for name in same},
        **more,
    )
    return Plan(
        settings,
        options["out"],
        make_gate(options),
        options["jobs"],
        options["select"],
        _shard(options["shard"]),
        options["resume"],
        _verdicts(options["retest"]),
        options["scheduler"],
        options["shrink_seconds"] if options["shrink"] else 0.0,
    )


def _shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"--shard {text!r}: write I/N with I from 1 to N, such as 2/3")
    return int(match[1]), int(match[2])


def _verdicts(text: str | None) -> tuple[str, ...]:
    from conformance.model.records import VERDICTS

    words = tuple(word.strip() for word in text.split(",")) if text else ()
    for word in words:
        if word not in VERDICTS:
            raise UsageError(f"--retest: {word!r} is not one of {', '.join(VERDICTS)}")
    return words
