"""What a run records about itself, and whether two runs' results belong together."""

import platform
import sys
from collections.abc import Iterable
from datetime import datetime, timezone

from conformance.cases.text import encodable
from conformance.execute.executor import Executor
from conformance.frameworks.registry import framework_flags
from conformance.generate import GENERATOR_VERSION
from conformance.model.run import RunInfo
from conformance.model.settings import Settings
from conformance.model.version import __version__
from conformance.session.plan import Plan

# An interpreter may move. Its build is what counts.
_NEVER_COMPARED = ("target_python", "oracle_python")
_OPTION_NAMES = {"select": "-k"}


def describe(plan: Plan, engine: Executor) -> RunInfo:
    settings = plan.settings
    shard = ""
    if plan.shard is not None:
        shard = f"{plan.shard[0]}/{plan.shard[1]}"
    versions = {"conformance": __version__, "python": platform.python_version(), **engine.versions}
    versions[engine.target.name] = engine.target.version
    return RunInfo(
        command=["conformance", *map(encodable, sys.argv[1:])],
        versions=versions,
        target=engine.target,
        oracle=engine.oracle,
        device=settings.device,
        mode=settings.mode,
        flags=framework_flags(),
        seed=settings.seed,
        generator_version=GENERATOR_VERSION,
        tolerance=settings.tolerance,
        settings={**settings.stored(), "select": plan.select, "shard": shard, **plan.fingerprint},
        shard=shard,
        started=datetime.now(timezone.utc).isoformat(timespec="seconds"),
        case_files=[encodable(str(path)) for path in plan.sources],
    )


def differences(old: RunInfo, new: RunInfo, free: Iterable[str] = ()) -> list[str]:
    """What would make the results of two runs incomparable. The settings in `free` may differ."""
    before = _deciding_facts(old)
    now = _deciding_facts(new)
    ignored = {*_NEVER_COMPARED, *free}
    changes = []
    for name in before | now:
        if name not in ignored and before.get(name) != now.get(name):
            shown = _OPTION_NAMES.get(name, name.replace("_", "-"))
            changes.append(f"{shown} was {before.get(name)!r} and is {now.get(name)!r}")
    return changes


def _deciding_facts(info: RunInfo) -> dict[str, object]:
    return {
        "the target's build": f"{info.target.version} {info.target.build}".strip(),
        "the oracle's build": f"{info.oracle.version} {info.oracle.build}".strip(),
        "the flags": info.flags,
        "the input generator": info.generator_version,
        # A setting that an older release did not have was at its default.
        **Settings().stored(),
        **info.settings,
    }
