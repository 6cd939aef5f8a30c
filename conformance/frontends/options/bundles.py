"""The plan of a run whose cases and answers come from a bundle."""

from dataclasses import replace
from pathlib import Path

import msgspec

from conformance.execute.bundles.file import SUFFIX, Bundle
from conformance.frontends.options.plan import make_plan
from conformance.frontends.options.table import OPTIONS, Options
from conformance.model.errors import UsageError
from conformance.results.folder import RunFolder
from conformance.session.coordinator import Plan


def bundle_of(options: Options) -> Bundle | None:
    """The bundle that the options name, once it is known to be whole."""
    path = _named(options)
    if path is None:
        return None
    bundle = Bundle(path)
    bundle.verify()
    return bundle


def _named(options: Options) -> Path | None:
    named = [path for path in options.paths if path.suffix.lower() == SUFFIX and not path.is_dir()]
    if named and (len(options.paths) > 1 or options.calls):
        raise UsageError(f"{named[0]}: a bundle runs alone, without other files or --call")
    if named:
        return named[0]
    if options.retest and (earlier := RunFolder(options.out).info().settings.get("bundle")):
        return Path(earlier)
    return None


def plan_for_bundle(options: Options, bundle: Bundle) -> Plan:
    manifest = bundle.manifest
    recorded = {
        "seed": manifest.seed,
        "oracle": manifest.oracle.name,
        "oracle_python": None,
        "oracle_device": manifest.oracle.device,
    }
    for name, value in recorded.items():
        if getattr(options, name) not in (value, OPTIONS[name].default):
            flag = OPTIONS[name].flags[0]
            raise UsageError(f"{flag} cannot change what {bundle.path} holds; give it to `conformance record`")
    allowed = tuple(dict.fromkeys([*options.allow, *manifest.allow]))
    options = replace(options, seed=manifest.seed, oracle=manifest.oracle.name, allow=allowed)
    return judged_by(make_plan(options, lambda: manifest.frameworks), bundle)


def judged_by(plan: Plan, bundle: Bundle) -> Plan:
    manifest = bundle.manifest
    settings = msgspec.structs.replace(
        plan.settings, bundle=str(bundle.path.resolve()), seed=manifest.seed, oracle=manifest.oracle.name
    )
    fingerprint = {**plan.fingerprint, "bundle_recorded": manifest.recorded}
    return replace(plan, settings=settings, sources=[bundle.path], fingerprint=fingerprint)
