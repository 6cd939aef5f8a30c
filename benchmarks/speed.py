"""Speed, scale and recovery, as whole processes. Run it on a quiet machine.

python benchmarks/speed.py ratio FLOOR    against the bare calls; FLOOR is a script with `lines N` and `run N`
python benchmarks/speed.py scale FLOOR    50,000 against 500,000 cases: time, and the coordinator's memory
python benchmarks/speed.py crashes        what a crash costs
python benchmarks/speed.py kills          20 SIGKILLs, other --jobs and shards against an unbroken run
python benchmarks/speed.py huge           2**31 + 1 elements, and 10**18
"""

import contextlib
import random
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
# Paddle 3.3.1 dies in the backward of unstack when an output gets no gradient.
CRASH = "- {{api: paddle.unstack, args: [{{shape: [2, {size}]}}], grad: {{outputs: [0]}}}}"
SOUND = "- {{api: paddle.{api}, args: [{{shape: [2, {size}]}}]}}"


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


def counts(work: Path) -> dict[str, int]:
    return dict(Counter(verdicts(work).values()))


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


def scale(work: Path, floor: str) -> None:
    lines, seconds = floor_lines(floor, 500_000), []
    random.Random(0).shuffle(lines)
    for count in (50_000, 500_000):
        took, peak = timed(run(work, written(work / "calls.txt", lines[:count])), lambda p: p.memory_info().rss)
        seconds.append(took)
        print(f"{count} cases: {took:.1f} s, coordinator {peak / 2**20:.0f} MB, {counts(work)}")
    print(f"time grew {seconds[1] / seconds[0]:.1f} times")


def crash_list(work: Path, count: int, every: int) -> Path:
    apis = ("sin", "tanh", "sum", "cumsum")
    lines = [
        (CRASH if every and n % every == 0 else SOUND).format(api=apis[n % 4], size=n // 4 + n % 4 * 2 + 1)
        for n in range(count)
    ]
    return written(work / "cases.yaml", lines)


def crashes(work: Path) -> None:
    sound = timed(run(work, crash_list(work, 2000, 0), "--jobs", 1, "--no-shrink"))[0]
    crashing = timed(run(work, crash_list(work, 2000, 10), "--jobs", 1, "--no-shrink"))[0]
    right = all((r.verdict == "crash") == (r.api == "paddle.unstack") for r in RunFolder(work / "out").results())
    print(f"{counts(work)}, all verdicts right: {right}; one lane: {(crashing - sound) / 200 * 1000:.0f} ms a crash")


def kills(work: Path) -> None:
    cases = crash_list(work, 12_000, 100)
    took = timed(run(work, cases, "--no-shrink"))[0]
    unbroken, rng = verdicts(work), random.Random(0)
    print(f"unbroken: {took:.1f} s, {counts(work)}")
    journal, sizes = work / "killed" / "results.jsonl", []
    for kill in range(20):
        before = journal.stat().st_size if journal.exists() else 0
        process = subprocess.Popen(
            run(work, cases, "--resume", out="killed"), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        # Three kills in four wait for progress, or most would fall in the imports.
        while kill % 4 and process.poll() is None and (not journal.exists() or journal.stat().st_size <= before):
            time.sleep(0.01)
        time.sleep(rng.uniform(0, took / 30 if kill % 4 else 4))
        process.kill()
        process.wait()
        sizes.append(len(verdicts(work, "killed")))
    timed(run(work, cases, "--resume", out="killed"))
    print(f"killed at {sizes} results; same verdicts: {verdicts(work, 'killed') == unbroken}")
    for jobs in (1, 4):
        timed(run(work, cases, "--jobs", jobs, "--no-shrink"))
        print(f"--jobs {jobs}; same verdicts: {verdicts(work) == unbroken}")
    for shard in "123":
        timed(run(work, cases, "--shard", f"{shard}/3", "--no-shrink", out=shard))
    timed([*TOOL, "report", *(str(work / shard) for shard in "123"), "--out", str(work / "merged")])
    print(f"three shards; same verdicts: {verdicts(work, 'merged') == unbroken}")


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
    parts: dict[str, Callable[..., None]] = {part.__name__: part for part in (ratio, scale, crashes, kills, huge)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        parts[sys.argv[1]](Path(folder), *sys.argv[2:])
