"""Speed, scale and recovery, as whole processes. Run it on a quiet machine.

python benchmarks/speed.py ratio FLOOR    against the bare calls; FLOOR is a script with `lines N` and `run N`
python benchmarks/speed.py sweep PYTHON   every tenth API, against the release of this tool that PYTHON has
python benchmarks/speed.py scale [N]      N cases against a tenth of them, live and as a bundle: time and memory
python benchmarks/speed.py crashes        what a crash costs, live and as a bundle
python benchmarks/speed.py kills          SIGKILLs, other --jobs, shards and a bundle against an unbroken run
python benchmarks/speed.py huge           2**31 + 1 elements, and 10**18
"""

import contextlib
import itertools
import math
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import psutil

from conformance.results.folder import RunFolder

TOOL = [sys.executable, "-m", "conformance"]
# Those that every release has.
ASPECTS = "arguments,zero-size,0-d,sizes,broadcast,dtypes,values,layouts,gradient,invalid"
KILLS = 8  # of each run

# Each is a case of a YAML list, once SHAPE is replaced. Paddle 3.3.1 dies in the first two.
CRASHES = {
    "paddle.unstack": "{api: paddle.unstack, args: [{shape: [2, SHAPE]}], grad: {outputs: [0]}}",
    "paddle.nn.LSTM": """{call: 'paddle.nn.LSTM(2, 3, bias_hh_attr=False)(Tensor([SHAPE, 2],"float32"))'}""",
}
SOUND = [
    *(f"{{api: paddle.{name}, args: [{{shape: [SHAPE]}}]}}" for name in ("sin", "tanh", "sum", "cumsum", "exp", "abs")),
    """{call: 'paddle.nn.Linear(3, 2)(Tensor([SHAPE, 3],"float32"))'}""",
    """{steps: ['x = Tensor([SHAPE],"float32",grad=False)', 'y = paddle.flatten(x)', 'y.exp_()']}""",
]


def timed(command: list[str], watch: Callable[[psutil.Process], int] | None = None) -> tuple[float, int]:
    """Seconds, and the peak of what `watch` measures."""
    began, peak = time.monotonic(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, watch(process))
        time.sleep(0.1)
    if process.wait() not in (0, 1, 2):
        sys.exit(f"{command} ended with {process.returncode}")
    return time.monotonic() - began, peak


def run(work: Path, *arguments: object, out: str = "out") -> list[str]:
    return [*TOOL, "run", *map(str, arguments), "--out", str(work / out)]


def verdicts(work: Path, out: str = "out") -> dict[str, str]:
    results = [(result.id, result.verdict) for result in RunFolder(work / out).results()]
    assert len(dict(results)) == len(results), "a case has two results"
    return dict(results)


def counts(work: Path, out: str = "out") -> dict[str, int]:
    return dict(Counter(verdicts(work, out).values()))


def written(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("\n".join(lines) + "\n")
    return path


def floor_lines(floor: str, count: int) -> list[str]:
    return subprocess.check_output([sys.executable, floor, "lines", str(count)], text=True).splitlines()


def ratio(work: Path, floor: str) -> None:
    calls, ratios = written(work / "calls.txt", floor_lines(floor, 20_000)), []
    for _ in range(3):
        bare, ours = timed([sys.executable, floor, "run", "20000"])[0], timed(run(work, calls))[0]
        ratios.append(ours / bare)
        print(f"bare calls {bare:.1f} s, conformance {ours:.1f} s, {counts(work)}")
    print(f"median ratio {statistics.median(ratios):.2f}")


def sweep(work: Path, python: str) -> None:
    releases = {"the other release": [os.path.abspath(python), "-m", "conformance"], "this one": TOOL}
    os.chdir(work)  # or both would import the checkout
    listed = subprocess.check_output([*releases["the other release"], "ops"], text=True)
    apis = re.findall(r"^paddle\.\S+", listed, re.MULTILINE)[::10]
    rates = []
    for release, tool in releases.items():
        seconds = timed([*tool, "sweep", *apis, "--budget", "300", "--only", ASPECTS, "--out", str(work / "out")])[0]
        cases = len(verdicts(work))
        rates.append(cases / seconds)
        print(f"{release}: {cases} cases of {len(apis)} APIs in {seconds:.0f} s, {rates[-1]:.0f} a second")
        shutil.rmtree(work / "out")
    print(f"{rates[1] / rates[0]:.2f} times the rate")


def case_list(work: Path, count: int, crash_every: int = 0) -> Path:
    """Distinct small cases, of which a quarter are programs."""
    shapes = [
        ", ".join(map(str, shape)) for shape in itertools.product(range(1, 13), repeat=5) if math.prod(shape) < 128
    ]
    random.Random(0).shuffle(shapes)
    crashing = itertools.product(itertools.product(range(1, 11), repeat=2), CRASHES.values())
    lines = []
    for number in range(count):
        shape, case = shapes[number // len(SOUND)], SOUND[number % len(SOUND)]
        if crash_every and number % crash_every == 0:
            (batch, length), case = next(crashing)
            shape = f"{batch}, {length}"
        lines.append("- " + case.replace("SHAPE", shape))
    return written(work / "cases.yaml", lines)


def recorded(cases: Path) -> Path:
    bundle = cases.with_suffix(".bundle")
    timed([*TOOL, "record", str(cases), "--out", str(bundle)])
    return bundle


def scale(work: Path, largest: str = "20000") -> None:
    for count in (int(largest) // 10, int(largest)):
        cases = case_list(work, count)
        for source in (cases, recorded(cases)):
            took, peak = timed(run(work, source), lambda process: process.memory_info().rss)
            print(f"{count} in {source.name}: {took:.1f} s, coordinator {peak / 2**20:.0f} MB, {counts(work)}")


def crashes(work: Path) -> None:
    sound = timed(run(work, case_list(work, 2000), "--jobs", 1, "--no-shrink"))[0]
    cases = case_list(work, 2000, crash_every=10)
    crashing = timed(run(work, cases, "--jobs", 1, "--no-shrink"))[0]
    right = all((r.verdict == "crash") == (r.api in CRASHES) for r in RunFolder(work / "out").results())
    print(f"{counts(work)}, all verdicts right: {right}; one lane: {(crashing - sound) / 200 * 1000:.0f} ms a crash")
    timed(run(work, recorded(cases), "--no-shrink", out="bundle"))
    print(f"as a bundle: {counts(work, 'bundle')}; same verdicts: {verdicts(work, 'bundle') == verdicts(work)}")


def kills(work: Path) -> None:
    cases = case_list(work, 3000, crash_every=100)
    took = timed(run(work, cases, "--no-shrink"))[0]
    unbroken = verdicts(work)
    print(f"unbroken: {took:.1f} s, {counts(work)}")
    for source in (cases, recorded(cases)):
        sizes = killed_and_resumed(work, source, took / 20)
        print(f"{source.name} killed at {sizes} results; same verdicts: {verdicts(work, 'killed') == unbroken}")
        shutil.rmtree(work / "killed")
    for jobs in (1, 4):
        timed(run(work, cases, "--jobs", jobs, "--no-shrink"))
        print(f"--jobs {jobs}; same verdicts: {verdicts(work) == unbroken}")
    for shard in "123":
        timed(run(work, cases, "--shard", f"{shard}/3", "--no-shrink", out=shard))
    timed([*TOOL, "report", *(str(work / shard) for shard in "123"), "--out", str(work / "merged")])
    print(f"three shards; same verdicts: {verdicts(work, 'merged') == unbroken}")


def killed_and_resumed(work: Path, source: Path, most_seconds: float) -> list[int]:
    """Finish a run in spite of kills. Returns how many results it had after each."""
    command = run(work, source, "--resume", "--no-shrink", out="killed")
    journal, rng, sizes = work / "killed" / "results.jsonl", random.Random(0), []

    def journal_size() -> int:
        return journal.stat().st_size if journal.exists() else 0

    for kill in range(KILLS):
        before = journal_size()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        # Three kills in four wait for progress, or most would fall in the imports.
        while kill % 4 and process.poll() is None and journal_size() <= before:
            time.sleep(0.01)
        time.sleep(rng.uniform(0, most_seconds if kill % 4 else 3))
        process.kill()
        process.wait()
        sizes.append(len(verdicts(work, "killed")) if journal.exists() else 0)
    timed(command)
    return sizes


def huge(work: Path) -> None:
    calls = [f'paddle.{api}(Tensor([{2**31 + 1}],"bool"))' for api in ("logical_not", "any")]
    calls.append('paddle.abs(Tensor([1000000000, 1000000000],"float32"))')
    free = psutil.virtual_memory().available
    command = run(work, written(work / "calls.txt", calls), "--max-memory", "16GB")
    took, peak = timed(command, lambda _: free - psutil.virtual_memory().available)
    for result in RunFolder(work / "out").results():
        print(result.call, result.verdict, result.reason)
    print(f"{took:.0f} s; the machine's available memory fell by at most {peak / 2**30:.1f} GB")


if __name__ == "__main__":
    parts: dict[str, Callable[..., None]] = {
        part.__name__: part for part in (ratio, sweep, scale, crashes, kills, huge)
    }
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        parts[sys.argv[1]](Path(folder), *sys.argv[2:])
