"""Does a pass mean that it is right? Spoils real Paddle's results, and lists the cases that still pass.

    python benchmarks/spoilt.py [GLOB...] [--budget N] [--seed N] [--jobs N] [--whole]

Each swept case that passes runs four more times: with every element of its outputs replaced by garbage, then with
one, and then likewise for its gradients. It exits 1 if a case passes with every element spoilt, or if 1 % of
those cases are inconclusive.

The APIs come in a random order, so Ctrl-C gives the shares for a fair sample of them.
It then exits 2, as it does if no case passes unspoilt.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
WHOLE = [name for name, spoiling in SPOILINGS.items() if spoiling.spoil is spoil_all]

_ASPECTS = [aspect for aspect in USUAL_ASPECTS if aspect != INVALID]  # an invalid call has no result
_APIS_AT_ONCE = 10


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


def observe(harness: Harness, apis: Sequence[str], budget: int, spoilings: Sequence[str]) -> Iterator[Observation]:
    cases = swept(harness.executor, apis, budget, _ASPECTS)
    passing = [(case, result) for case, result in zip(cases, harness.try_once(cases)) if result.verdict == "pass"]
    for name in spoilings:
        phase = SPOILINGS[name].phase
        to_spoil = []
        for case, unspoilt in passing:
            if phase == "backward" and "gradient" not in unspoilt.aspects:
                yield Observation(name, Fate.NOTHING_TO_SPOIL, unspoilt)
            else:
                to_spoil.append(case)
        for result in harness.try_once(to_spoil, name):
            yield Observation(name, fate_of(result, phase), result)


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
    parser.add_argument("--whole", action="store_true", help="leave out the runs with one spoilt element")
    options = parser.parse_args()
    try:
        apis = matching(options.globs)
    except UsageError as error:
        parser.error(str(error))
    random.Random(options.seed).shuffle(apis)
    spoilings = WHOLE if options.whole else list(SPOILINGS)
    fates: dict[str, Counter[Fate]] = {name: Counter() for name in spoilings}
    done = 0
    with suppress(KeyboardInterrupt), started(TARGET, options.seed, options.jobs) as harness:
        while batch := apis[done : done + _APIS_AT_ONCE]:
            for observation in list(observe(harness, batch, options.budget, spoilings)):
                fates[observation.spoiling][observation.fate] += 1
                if observation.fate in _LISTED:
                    print(describe(observation), flush=True)
            done += len(batch)
    print(f"\n{done:,} of {len(apis):,} APIs, budget {options.budget}, seed {options.seed}")
    for name in spoilings:
        print(summarise(name, fates[name]))
    if done < len(apis) or not any(fates.values()):
        return 2
    return int(not all(holds(fates[name]) for name in WHOLE))


if __name__ == "__main__":
    sys.exit(main())
