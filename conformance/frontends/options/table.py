"""Every shared option, once. The commands, pyproject.toml and pytest derive theirs from here.

To add an option, add a field. One that has the name of a field of `Settings` reaches the engine by that name.
If it is offered to Python, a test asks for its keyword in `run_cases`.

Every pytest run imports this file, so it imports no library.
"""

# ruff: noqa: RUF009 (`option` makes a field, and every default is immutable)

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TypeVar

from conformance.frontends.options.kinds import (
    Integer,
    Interpreter,
    Kind,
    Location,
    Number,
    Offered,
    OneOf,
    Option,
    Reference,
    Size,
    Switch,
    Text,
)

T = TypeVar("T")

SEED = Integer(-(2**63), 2**63 - 1)
TIMEOUT = Number(most=1e9, may_be_zero=False)

# Some options would change what every run means, so a project cannot make them its defaults.
_THIS_RUN = Offered.RUN | Offered.SWEEP
_RUNS = _THIS_RUN | Offered.PROJECT
_ONE_BUILD = _RUNS | Offered.PYTEST | Offered.PYTHON
_JUDGING = _ONE_BUILD | Offered.BISECT
_ANSWERING = _JUDGING | Offered.RECORD
_GATE = _RUNS | Offered.PYTEST | Offered.REPORT
_SWEEPS = Offered.SWEEP | Offered.PROJECT


def option(default: T, kind: Kind, offered: Offered, help: str, flags: str | None = None, metavar: str = "") -> T:
    """A field of Options. By default its flag is its name, with dashes. With `flags=""` it is positional."""

    def describe(name: str) -> Option:
        spelt = f"--{name.replace('_', '-')}" if flags is None else flags
        return Option(name, kind, offered, help, default, tuple(spelt.split()), metavar or kind.metavar)

    return field(default=default, metadata={"describe": describe})


@dataclass(frozen=True)
class Options:
    """What the user asked for. A front end that does not offer an option leaves it at its default."""

    # Which cases
    paths: tuple[Path, ...] = option(
        (), Location(), Offered.RUN | Offered.PROJECT | Offered.BISECT | Offered.RECORD, "", "", "[PATH]..."
    )
    subjects: tuple[str, ...] = option((), Text(), Offered.SWEEP, "", "", "[API | PATH]...")
    calls: tuple[str, ...] = option(
        (),
        Text(),
        _THIS_RUN | Offered.CHECK | Offered.BISECT | Offered.RECORD,
        "One call in the one-line format.",
        "--call",
        "LINE",
    )
    everything: bool = option(
        False, Switch(), Offered.SWEEP, "Every declared API of the target's framework and of the plug-ins.", "--all"
    )
    only: tuple[str, ...] = option((), Text(), _SWEEPS, "Only these aspects.", metavar="ASPECT,...")
    budget: int | None = option(None, Integer(1, 1_000_000), _SWEEPS, "Cases for each API, or variants of a call.")
    emit: Path | None = option(None, Location(), Offered.SWEEP, "Write the cases as YAML, and run nothing.")
    select: str | None = option(
        None,
        Text(),
        _RUNS | Offered.PYTHON | Offered.BISECT | Offered.RECORD,
        "Only cases whose name, API, tags, id or call match.",
        "-k",
        "PATTERN",
    )
    shard: str | None = option(None, Text(), _RUNS, "Only the I-th of N parts, counting from 1.", metavar="I/N")
    allow: tuple[str, ...] = option(
        (), Text(), _ANSWERING | Offered.CHECK, "Also allow these undeclared APIs (a glob).", metavar="PATTERN"
    )
    plugins: tuple[str, ...] = option(
        (),
        Reference(),
        _ANSWERING | Offered.CHECK | Offered.OPS,
        "More declarations or frameworks.",
        "--plugin",
        "MODULE",
    )

    # The two sides
    target: str | None = option(
        None, Reference(), _JUDGING, "A framework, reference or module:attribute.  [default: from the cases]"
    )
    target_python: str | None = option(None, Interpreter(), _ONE_BUILD, "The target's interpreter.")
    oracle: str = option("torch", Reference(), _ANSWERING, "torch, numpy, none, or any target.")
    oracle_python: str | None = option(
        None, Interpreter(), _ANSWERING, "The interpreter of an oracle that is a target."
    )
    device: str = option("cpu", Text(), _JUDGING, "Such as gpu, gpu:0,1 or a custom device.", metavar="DEVICE")
    oracle_device: str = option("cpu", Text(), _ANSWERING, "The oracle's device.", metavar="DEVICE")
    mode: str = option("eager", OneOf("eager", "compiled", "amp"), _JUDGING, "How the target runs each call.")

    # How to judge
    seed: int = option(0, SEED, _ANSWERING, "Decides the inputs' values.")
    rtol: float | None = option(None, Number(), _JUDGING, "With --atol, replaces the computed allowance.")
    atol: float | None = option(None, Number(), _JUDGING, "With --rtol, replaces the computed allowance.")
    bitwise: bool = option(False, Switch(), _JUDGING, "Floats must equal the oracle's.")
    repeat: int = option(1, Integer(1), _JUDGING, "Run each case N times; one that fails only sometimes is flaky.")
    infer: bool = option(False, Switch(), _JUDGING, "Also compare the shapes and dtypes inferred without running.")
    time: bool = option(False, Switch(), _RUNS, "Also time each passing case on both sides.")
    wrapper: str | None = option(
        None, Text(), _THIS_RUN, "Start the target under this checker, such as compute-sanitizer.", metavar="COMMAND"
    )
    wrapper_report: str | None = option(
        None, Text(), _THIS_RUN, "Matches a line that begins a report of the wrapper's.", metavar="REGEX"
    )

    # The gate
    baseline: Path | None = option(None, Location(), _GATE, "Fail only on what this file does not list.")
    update_baseline: bool = option(
        False, Switch(), _THIS_RUN | Offered.REPORT, "Write the baseline, keeping its reasons, and exit 0."
    )
    by_cause: bool = option(
        False, Switch(), _THIS_RUN | Offered.REPORT, "With --update-baseline, write one entry for each cause."
    )
    strict: bool = option(False, Switch(), _GATE, "Also fail on unjudged cases, and on baseline entries that now pass.")
    fail_on: str | None = option(
        None,
        OneOf("minor", "major", "critical"),
        _GATE | Offered.DIFF,
        "The least severity that breaks the gate.  [default: minor]",
    )

    # Limits
    jobs: int | None = option(
        None,
        Integer(1, 512),
        _RUNS | Offered.PYTHON | Offered.BISECT | Offered.RECORD,
        "Lanes.  [default: one a core, or one a device]",
        "--jobs -j",
    )
    timeout: float | None = option(None, TIMEOUT, _ANSWERING, "Seconds for one case.", metavar="SECONDS")
    max_memory: str | None = option(None, Size(), _ANSWERING, "Such as 16GB.  [default: most of what is free]")
    scheduler: str | None = option(None, Text(), _RUNS, "Run the lanes on this Dask cluster.", metavar="ADDRESS")

    # The run's folder
    out: Path = option(Path("reports/latest"), Location(), _RUNS, "The run's folder.")
    shrink: bool = option(True, Switch(), _RUNS | Offered.PYTEST, "Whether to shrink failures before writing scripts.")
    shrink_seconds: float | None = option(
        None, Number(), _RUNS, "For all groups.  [default: 120, or a quarter of a longer run]", metavar="SECONDS"
    )
    resume: bool = option(False, Switch(), _THIS_RUN, "Go on with the run in --out.")
    retest: str | None = option(
        None, Text(), _THIS_RUN, "Rerun these results of the finished run in --out.", metavar="VERDICT,..."
    )


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["describe"](entry.name) for entry in fields(Options)}


def offered_to(place: Offered) -> list[Option]:
    return [described for described in OPTIONS.values() if place in described.offered]
