"""Does a pass mean that it is right? Spoils real Paddle's results, and lists the cases that still pass.

    python benchmarks/spoilt.py [GLOB...] [--budget N] [--seed N] [--jobs N]

Each swept case that passes runs four more times: with every element of its outputs replaced by garbage, then with
one, and then likewise for its gradients. It exits 1 if a case passes with every element spoilt, or if 1 % of
those cases are inconclusive.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from garbage import spoil_all
from harness import Harness, started, swept
from spoilt_paddle import SPOILINGS, WAS_SPOILT

from conformance import UsageError
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.model.records import Result
from conformance.session.sweeping import matching
from conformance.spec.aspects import INVALID

TARGET = "spoilt_paddle.py:Spoilt"
UNINITIALISED = ("empty", "empty_like", "new_empty")  # any values are right
ALLOWED_INCONCLUSIVE = 0.01

_ASPECTS = [aspect for aspect in USUAL_ASPECTS if aspect != INVALID]  # an invalid call has no result
_APIS_AT_ONCE = 20


class Fate(Enum):
    CAUGHT = "caught"
    PASSED = "still passes"
    INCONCLUSIVE = "inconclusive"
    NOTHING_TO_SPOIL = "nothing to spoil"
    UNINITIALISED = "uninitialised"
    BROKEN = "did not run as before"  # a crash, say, or a mistake in this benchmark


_JUDGED = (Fate.CAUGHT, Fate.PASSED, Fate.INCONCLUSIVE)
_LISTED = (Fate.PASSED, Fate.INCONCLUSIVE, Fate.BROKEN)


class Observation(NamedTuple):
    spoiling: str
    fate: Fate
    result: Result


def fate_of(result: Result, phase: str) -> Fate:
    if result.verdict not in ("pass", "mismatch", "inconclusive"):
        return Fate.BROKEN
    if WAS_SPOILT not in result.notes:
        return Fate.NOTHING_TO_SPOIL
    if result.api.rpartition(".")[2] in UNINITIALISED:
        return Fate.UNINITIALISED
    # A side effect does not count: an output may be the input itself, and a cotangent may depend on an output.
    if any(finding.phase == phase and finding.kind != "mutation" for finding in result.findings):
        return Fate.CAUGHT
    if result.verdict == "inconclusive":
        return Fate.INCONCLUSIVE
    return Fate.PASSED


def observe(harness: Harness, apis: Sequence[str], budget: int) -> Iterator[Observation]:
    for start in range(0, len(apis), _APIS_AT_ONCE):
        cases = swept(harness.executor, apis[start : start + _APIS_AT_ONCE], budget, _ASPECTS)
        passing = [pair for pair in zip(cases, harness.try_once(cases)) if pair[1].verdict == "pass"]
        for name, spoiling in SPOILINGS.items():
            to_spoil = []
            for case, unspoilt in passing:
                if spoiling.phase == "backward" and "gradient" not in unspoilt.aspects:
                    yield Observation(name, Fate.NOTHING_TO_SPOIL, unspoilt)
                else:
                    to_spoil.append(case)
            for result in harness.try_once(to_spoil, name):
                yield Observation(name, fate_of(result, spoiling.phase), result)


def describe(observation: Observation) -> str:
    spoiling, fate, result = observation
    remarks = [result.reason, *(note for note in result.notes if note != WAS_SPOILT)]
    remarks += [f"{phase}: {judged} of {size} compared" for phase, (judged, size) in result.compared.items()]
    return f"{spoiling}, {fate.value}: {result.call[:500]}  # {'; '.join(filter(None, remarks))}"


def summarise(spoiling: str, fates: Counter[Fate]) -> str:
    judged = sum(fates[fate] for fate in _JUDGED)
    shares = [f"{fate.value} {fates[fate]:,} ({fates[fate] / max(judged, 1):.2%})" for fate in _JUDGED]
    apart = [f"{fate.value} {fates[fate]:,}" for fate in Fate if fate not in _JUDGED]
    return f"{spoiling}: of {judged:,} cases, {', '.join(shares)}\n    counted apart: {', '.join(apart)}"


def holds(fates: Counter[Fate]) -> bool:
    return not fates[Fate.PASSED] and fates[Fate.INCONCLUSIVE] <= ALLOWED_INCONCLUSIVE * fates[Fate.CAUGHT]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("globs", nargs="*", default=["paddle.*"], metavar="GLOB", help="every Paddle API by default")
    parser.add_argument("--budget", type=int, default=10, help="swept cases for each API")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    try:
        apis = matching(options.globs)
    except UsageError as error:
        parser.error(str(error))
    fates: defaultdict[str, Counter[Fate]] = defaultdict(Counter)
    with started(TARGET, options.seed, options.jobs) as harness:
        for observation in observe(harness, apis, options.budget):
            fates[observation.spoiling][observation.fate] += 1
            if observation.fate in _LISTED:
                print(describe(observation), flush=True)
    if not fates:
        parser.error("no swept case of these APIs passes on Paddle, so there is nothing to spoil")
    print(f"\n{len(apis):,} APIs, budget {options.budget}, seed {options.seed}")
    for name in SPOILINGS:
        print(summarise(name, fates[name]))
    return int(not all(holds(fates[name]) for name, spoiling in SPOILINGS.items() if spoiling.spoil is spoil_all))


if __name__ == "__main__":
    sys.exit(main())
