"""Both error rates of the judge, on real Paddle with the patches of patched_paddle.py.

    python benchmarks/accuracy.py [faults | rewrites] [--seeds N]

A fault counts as caught when a default sweep of its API has a case that fails with the patch, and does not without it,
in some other way than by an exception from the patch itself.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from patched_paddle import FAULTS, REWRITES

from conformance.model.records import Result
from conformance.results.folder import RunFolder

HERE = Path(__file__).parent
DATA = ("", ',fill="constant"', ",range=[0.5,1.5]")


def results_of(*arguments: str) -> dict[str, Result]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "conformance", *arguments, "--no-shrink", "--out", out]
        done = subprocess.run(command, cwd=HERE, capture_output=True, text=True, timeout=3000)
        if done.returncode > 1:
            sys.exit(done.stderr)
        return {result.id: result for result in RunFolder(out).results()}


def faults() -> bool:
    plain = results_of("sweep", *FAULTS)
    patched = results_of("sweep", *FAULTS, "--target", "patched_paddle:Faulty")
    caught: Counter[str] = Counter()
    for result in patched.values():
        is_planted = result.verdict in ("mismatch", "missing_error") or "Type promotion" in result.reason
        caught[result.api] += result.failed and is_planted and not plain[result.id].failed
    for api, (what, _) in FAULTS.items():
        print(f"{caught[api] or 'MISSED':>6}  {api}: {what}")
    count = sum(bool(caught[api]) for api in FAULTS)
    print(f"{count} of {len(FAULTS)} planted faults caught")
    return count == len(FAULTS)


def rewrite_calls() -> list[str]:
    calls = []
    for api, (_, _, arguments) in REWRITES.items():
        for dtype in ("float32", "float64"):
            # Constant matrices are singular, which is no test of a rewrite.
            for data in DATA[:1] if "fill" in arguments or "linalg" in api else DATA:
                typed = arguments.replace(",T)", f',"{dtype}"{data})').replace(",T,", f',"{dtype}",')
                calls.append(f"--call={api}({typed})")
    return calls


def rewrites(seeds: int) -> bool:
    verdicts: Counter[str] = Counter()
    for seed in range(seeds):
        run = results_of("run", *rewrite_calls(), "--target", "patched_paddle:Rewritten", "--seed", str(seed))
        for result in run.values():
            verdicts[result.verdict] += 1
            if result.verdict != "pass":
                print(f"seed {seed}: {result.verdict}: {result.call}: {result.reason}")
    total = sum(verdicts.values())
    print(f"{len(REWRITES)} correct rewrites, {seeds} seeds, {total} cases: {dict(verdicts)}")
    return set(verdicts) <= {"pass", "inconclusive"} and verdicts["inconclusive"] <= 0.05 * total


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["faults", "rewrites"])
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    held = [options.part == "rewrites" or faults(), options.part == "faults" or rewrites(options.seeds)]
    sys.exit(not all(held))
