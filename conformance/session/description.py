"""What a run records about itself, and whether two runs' results belong together."""

import platform
import sys
from collections.abc import Iterable
from datetime import datetime, timezone

from conformance.cases.text import encodable
from conformance.execute.executor import Executor
from conformance.execute.targets import REFERENCE
from conformance.frameworks.registry import framework_flags
from conformance.generate import GENERATOR_VERSION
from conformance.model.run import RunInfo, Side
from conformance.model.settings import Settings
from conformance.model.version import __version__
from conformance.session.plan import Plan
from conformance.session.sources import PATCH_MARK, python_path, with_patches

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
    target, oracle = _sides(plan, engine)
    return RunInfo(
        command=["conformance", *map(encodable, sys.argv[1:])],
        versions=versions,
        target=target,
        oracle=oracle,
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
        python_path=python_path(),
        siblings=list(plan.siblings),
    )


def _sides(plan: Plan, engine: Executor) -> tuple[Side, Side]:
    settings = plan.settings
    target, oracle = engine.target, engine.oracle
    if plan.scheduler:  # their files are on other machines
        return target, oracle
    if settings.target != REFERENCE:
        target = with_patches(target, engine.framework, settings.target_python)
    if settings.oracle_is_remote:
        oracle = with_patches(oracle, settings.oracle, settings.oracle_python)
    return target, oracle


def differences(old: RunInfo, new: RunInfo, free: Iterable[str] = ()) -> list[str]:
    """What would make the results of two runs incomparable. The settings in `free` may differ."""
    knows_patches = old.python_path is not None and new.python_path is not None
    before = _deciding_facts(old, knows_patches)
    now = _deciding_facts(new, knows_patches)
    ignored = {*_NEVER_COMPARED, *free}
    changes = []
    for name in before | now:
        if name not in ignored and before.get(name) != now.get(name):
            shown = _OPTION_NAMES.get(name, name.replace("_", "-"))
            changes.append(f"{shown} was {before.get(name)!r} and is {now.get(name)!r}")
    return changes


def _deciding_facts(info: RunInfo, knows_patches: bool) -> dict[str, object]:
    def build(side: Side) -> str:
        name = f"{side.version} {side.build}".strip()
        return name if knows_patches else name.partition(PATCH_MARK)[0].strip()

    return {
        "the target's build": build(info.target),
        "the oracle's build": build(info.oracle),
        "the flags": info.flags,
        "the input generator": info.generator_version,
        # A setting that an older release did not have was at its default.
        **Settings().stored(),
        **info.settings,
    }
