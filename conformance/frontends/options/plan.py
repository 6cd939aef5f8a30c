"""From the options to the plan of a run. What concerns several options at once is checked here."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress

from conformance.frameworks.plugins import load_plugins, own_functions
from conformance.frameworks.registry import DEFAULT, framework_names, framework_needed
from conformance.frontends.options.table import OPTIONS, Options
from conformance.model.case import Tolerance
from conformance.model.errors import UsageError
from conformance.model.memory import parse_size
from conformance.model.records import VERDICTS
from conformance.model.settings import Settings
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.session.coordinator import Plan, withdraw_run

# Gives the first words of the cases' APIs. It may read long lists, so it is called only to choose the target.
NamedFrameworks = Callable[[], Collection[str]]

_DEVICE = re.compile(r"[A-Za-z_]\w*(:\d+(, *(\w+:)?\d+)*)?")
_SHARD = re.compile(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*")


def make_plan(options: Options, frameworks: NamedFrameworks) -> Plan:
    _check(options)
    # Before the target is chosen, since a plug-in may add the framework that the cases name.
    load_plugins(options.plugins)
    return Plan(
        settings=_settings(options, _target(options, frameworks)),
        out=options.out,
        gate=make_gate(options),
        jobs=options.jobs,
        select=options.select,
        shard=_shard(options.shard),
        resume=options.resume,
        retest=_verdicts(options.retest),
        scheduler=options.scheduler,
        shrink_seconds=options.shrink_seconds if options.shrink else 0.0,
    )


def make_gate(options: Options) -> Gatekeeper:
    if options.update_baseline and options.baseline is None:
        raise UsageError("--update-baseline needs --baseline FILE")
    if options.by_cause and not options.update_baseline:
        raise UsageError("--by-cause goes with --update-baseline; a baseline that was written by cause says so itself")
    fail_on = options.fail_on or "minor"
    return Gatekeeper(options.baseline, options.strict, options.update_baseline, fail_on, options.by_cause)


@contextmanager
def preparing(options: Options) -> Iterator[None]:
    """Around the reading of a run's input. If that is bad, CI must not publish the last run's reports as this one's."""
    try:
        yield
    except UsageError:
        replaces_a_run = not (options.resume or options.retest or options.emit)
        if replaces_a_run:
            # The bad input is the news, even if the folder is in use or is someone else's.
            with suppress(UsageError, OSError):
                withdraw_run(RunFolder(options.out))
        raise


def _check(options: Options) -> None:
    # NaN is inside every range, since no comparison with it is true.
    for name, value in vars(options).items():
        if isinstance(value, float) and math.isnan(value):
            raise UsageError(f"{OPTIONS[name].flags[0]} must be a number")
    if options.bitwise and (options.rtol or options.atol):
        raise UsageError("--bitwise cannot be combined with --rtol or --atol")
    if options.time and (options.wrapper or options.mode != "eager"):
        raise UsageError("--time cannot be combined with --wrapper or --mode, which would be timed with the call")
    if options.wrapper_report and not options.wrapper:
        raise UsageError("--wrapper-report goes with --wrapper")
    if not _DEVICE.fullmatch(options.device):
        raise UsageError(f"--device {options.device!r} is not a device such as cpu, gpu or gpu:0,1")


def _target(options: Options, frameworks: NamedFrameworks) -> str:
    if options.target is not None:
        return options.target
    if options.retest:
        return RunFolder(options.out).info().target.name
    named = set(frameworks())
    named |= {framework_needed(api) for api in own_functions() if api.partition(".")[0] in named}
    return next((name for name in framework_names() if name in named), DEFAULT.name)


def _settings(options: Options, target: str) -> Settings:
    """An option becomes the setting of its own name."""
    values = {name: value for name, value in vars(options).items() if name in Settings.__struct_fields__}
    values["target"] = target
    values["tolerance"] = _tolerance(options)
    values["max_memory"] = parse_size(options.max_memory) if options.max_memory else None
    return Settings(**values)


def _tolerance(options: Options) -> Tolerance | None:
    """None keeps the computed allowance."""
    if options.rtol is None and options.atol is None and not options.bitwise:
        return None
    return Tolerance(options.rtol or 0.0, options.atol or 0.0, options.bitwise)


def _shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = _SHARD.fullmatch(text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise UsageError(f"--shard {text!r}: write I/N with I from 1 to N, such as 2/3")
    return int(match[1]), int(match[2])


def _verdicts(text: str | None) -> tuple[str, ...]:
    if not text:
        return ()
    words = tuple(word.strip() for word in text.split(","))
    for word in words:
        if word not in VERDICTS:
            raise UsageError(f"--retest: {word!r} is not one of {', '.join(VERDICTS)}")
    return words
