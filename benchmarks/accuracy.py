"""Both error rates of the tester, on real Paddle with the patches in patches/.

    python benchmarks/accuracy.py [plain] [conditional] [witnesses] [rewrites] [--api GLOB...] [--seeds N]

A fault is found when a default sweep of its API has a case that passes without the patch, and fails with it.
An exception from the patch itself does not count.
"""

import argparse
import fnmatch
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import NamedTuple

from harness import Harness, case_of, started, swept
from patched_paddle import CONDITIONAL, PATCH_RAISED, PLAIN, REWRITES
from patches import conditional, plain, rewrites

from conformance.model.case import Case
from conformance.model.records import Result

TARGET = "patched_paddle.py:Patched"
WITNESSES = "witnesses"
PARTS = (PLAIN, CONDITIONAL, WITNESSES, REWRITES)
ALLOWED_MISSES = {PLAIN: 0, CONDITIONAL: 0.05}  # as a share of the faults
ALLOWED_INCONCLUSIVE = 0.05  # of the rewrites' cases

_BATCH = 16
_DATA = ("", ',fill="constant"', ",range=[0.5,1.5]")


class Search(NamedTuple):
    """How a sweep fared against one fault."""

    found: Result | None
    tried: int  # cases, up to the one that found it
    cases: int
    unpatched: int  # cases on which the patch raised


def search(harness: Harness, api: str, patches: str) -> Search:
    cases = swept(harness.executor, [api])
    unpatched = 0
    for start in range(0, len(cases), _BATCH):
        batch = cases[start : start + _BATCH]
        for offset, result in enumerate(harness.judge(batch, patches)):
            unpatched += PATCH_RAISED in result.notes
            if shows_fault(result) and harness.judge([batch[offset]])[0].verdict == "pass":
                return Search(result, start + offset + 1, len(cases), unpatched)
    return Search(None, len(cases), len(cases), unpatched)


def shows_fault(result: Result) -> bool:
    if result.verdict == "target_error":
        return result.error is not None and result.error.type == plain.PlantedError.__name__
    # A patch is written for the first two passes. What it does to a later one is an accident.
    return result.verdict in ("mismatch", "missing_error") and result.phase in ("forward", "backward")


def find_faults(harness: Harness, patches: str, faults: dict[str, str]) -> bool:
    missed = 0
    for api, what in faults.items():
        found, tried, cases, unpatched = search(harness, api, patches)
        if found is None:
            missed += 1
            print(f"MISSED  {api}: {what}\n        in {cases} cases; the patch raised on {unpatched}", flush=True)
        else:
            print(f"found   {api}: {what}\n        by case {tried} of {cases}: {found.call[:300]}", flush=True)
    print(f"{len(faults) - missed} of {len(faults)} {patches} faults found")
    return missed <= ALLOWED_MISSES[patches] * len(faults)


def bad_witnesses(harness: Harness, apis: Iterable[str]) -> list[str]:
    """A witness proves that Paddle is right there, and that the judge sees the fault when it is given the call."""
    cases = [case_of(f"{api}({conditional.FAULTS[api].witness})") for api in apis]
    problems = []
    for without, patched in zip(harness.judge(cases), harness.judge(cases, CONDITIONAL)):
        if without.verdict != "pass":
            problems.append(f"{without.call}: {without.verdict} without the patch: {without.reason}")
        elif not shows_fault(patched):
            problems.append(f"{patched.call}: {patched.verdict} with the patch: {patched.reason} {patched.notes}")
    return problems


def check_witnesses(harness: Harness, apis: list[str]) -> bool:
    problems = bad_witnesses(harness, apis)
    for problem in problems:
        print(problem)
    print(f"{len(apis) - len(problems)} of {len(apis)} witnesses pass without their patch and fail with it")
    return not problems


def rewrite_cases(apis: Iterable[str]) -> Iterator[Case]:
    for api in apis:
        arguments = rewrites.REWRITES[api][2]
        # Constant matrices are singular, which is no test of a rewrite.
        kinds_of_data = _DATA[:1] if "fill" in arguments or "linalg" in api else _DATA
        for dtype in ("float32", "float64"):
            for data in kinds_of_data:
                typed = arguments.replace(",T)", f',"{dtype}"{data})').replace(",T,", f',"{dtype}",')
                yield case_of(f"{api}({typed})")


def check_rewrites(first: Harness, apis: list[str], seeds: int) -> bool:
    cases = list(rewrite_cases(apis))
    verdicts: Counter[str] = Counter()
    for seed in range(seeds):
        # An executor has one seed, and the first one's is 0.
        with started(TARGET, seed) if seed else nullcontext(first) as harness:
            results = harness.judge(cases, REWRITES)
        for result in results:
            verdicts[result.verdict] += 1
            if result.verdict != "pass":
                print(f"seed {seed}: {result.verdict}: {result.call}: {result.reason}", flush=True)
    print(f"{len(apis)} correct rewrites, {seeds} seeds, {verdicts.total()} cases: {dict(verdicts)}")
    few_inconclusive = verdicts["inconclusive"] <= ALLOWED_INCONCLUSIVE * verdicts.total()
    return set(verdicts) <= {"pass", "inconclusive"} and few_inconclusive


def chosen(apis: Iterable[str], globs: list[str]) -> list[str]:
    return [api for api in apis if any(fnmatch.fnmatchcase(api, glob) for glob in globs)]


def run_part(harness: Harness, part: str, globs: list[str], seeds: int) -> bool:
    if part == REWRITES:
        return check_rewrites(harness, chosen(rewrites.REWRITES, globs), seeds)
    if part == WITNESSES:
        return check_witnesses(harness, chosen(conditional.FAULTS, globs))
    faults = plain.FAULTS if part == PLAIN else conditional.FAULTS
    return find_faults(harness, part, {api: faults[api][0] for api in chosen(faults, globs)})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--api", nargs="+", default=["*"], metavar="GLOB", help="only the patches of these APIs")
    parser.add_argument("--seeds", type=int, default=20, help="for the rewrites")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"{', '.join(sorted(unknown))}: a part is one of {', '.join(PARTS)}")
    for glob in options.api:
        if not chosen([*plain.FAULTS, *conditional.FAULTS, *rewrites.REWRITES], [glob]):
            parser.error(f"--api {glob}: no patched API matches")
    with started(TARGET, seed=0) as harness:
        held = [run_part(harness, part, options.api, options.seeds) for part in options.parts or PARTS]
    return int(not all(held))


if __name__ == "__main__":
    sys.exit(main())
