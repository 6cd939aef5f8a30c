"""Size, build time, memory and opening time of the reports of a big synthetic run.

python benchmarks/report_size.py [--results 500000] [--failing 0.001 0.5]
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgspec
from playwright.sync_api import sync_playwright

from conformance.model.records import ASPECTS, Element, ErrorMap, Finding, Result
from conformance.model.run import Gate, Group, RunInfo, Side
from conformance.results.folder import RunFolder

APIS = 700
DTYPES = ["bool", "int32", "int64", "float16", "bfloat16", "float32", "float64", "complex64"]
SCRIPT = "value = paddle.to_tensor([0.25, 0.5])  # about as long as a line of a real script\n" * 40
WORST = [Element([n, 3], "0.12345678", "0.12345999", "1.2e-07", "0.1234599912", "0.12345999") for n in range(5)]
FINDING = Finding("value", "forward", "40 of 512 elements differ", "output", [16, 32], 40, WORST)
FINDING.map = ErrorMap(16, 32, "0003" * 128)
# In a process of its own, so that the peak memory is the work's alone. Linux only.
MEASURE = """
import json, re, sys, time
started = time.process_time()
from conformance.results.folder import RunFolder
folder = RunFolder(sys.argv[1])
{work}
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
print(json.dumps([time.process_time() - started, peak]))
"""
BUILD = "from conformance.reports.build import write_reports; write_reports(folder)"
DIFF = "from conformance.results.changes import Comparison; Comparison(folder, folder)"


def write_run(folder: RunFolder, count: int, failing: float) -> None:
    choose = random.Random(0)
    groups: dict[tuple[str, str], Group] = {}
    (folder.path / "repro").mkdir()
    with folder.journal_file.open("wb") as journal:
        for n in range(count):
            api, dtype = f"paddle.operation_{n * APIS // count}", choose.choice(DTYPES)
            call = f'{api}(Tensor([{n % 97}, 16, 32],"{dtype}"), axis=-1, keepdim=True, )'
            aspects = [aspect for aspect in ASPECTS if choose.random() < 0.2]
            result = Result(f"{choose.getrandbits(64):016x}", "", api, call, f"calls.txt:{n + 1}", [], "pass", [])
            result.dtype, result.aspects = dtype, aspects
            draw = choose.random()
            if draw < failing:
                result.verdict, result.standing = "mismatch", "new"
                result.findings, result.reason = [FINDING], FINDING.message
                if (api, dtype) not in groups:
                    name = f"g{len(groups)}"
                    result.repro = f"repro/{name}.py"
                    (folder.path / result.repro).write_text(SCRIPT)
                    groups[api, dtype] = Group(name, api, "mismatch", ["value"], "forward", 0, 0, result)
                    groups[api, dtype].repro = result.repro
                group = groups[api, dtype]
                result.group = group.id
                group.count = group.new = group.count + 1
            elif draw > 0.95:
                result.verdict, result.reason = "unsupported", f"{api} has no kernel for {dtype}"
            journal.write(msgspec.json.encode(result) + b"\n")
    folder.write_groups(list(groups.values()))
    sides = {"target": Side("paddle"), "oracle": Side("torch")}
    counts = Counter(result.verdict for result in folder.results())
    folder.write_info(RunInfo(complete=True, counts=dict(counts), gate=Gate(not groups, int(bool(groups))), **sides))


def cost(folder: RunFolder, work: str) -> str:
    command = [sys.executable, "-c", MEASURE.format(work=work), str(folder.path)]
    seconds, peak = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return f"{seconds:.1f} s of CPU, {peak / 1e6:.0f} MB"


def opening(report: Path) -> str:
    """From navigation until the list of cases is painted: the median of five fresh tabs."""
    waits, work = [], []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(5):
            page = browser.new_page()
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            started = time.perf_counter()
            page.goto(report.as_uri())
            page.wait_for_selector("#cases .entry")
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            waits.append(time.perf_counter() - started)
            metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
            work.append(metrics["ProcessTime"])
            page.close()
    return f"{statistics.median(waits):.1f} s ({statistics.median(work):.1f} s of CPU)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=500_000)
    parser.add_argument("--failing", type=float, nargs="+", default=[0.001, 0.5], help="shares of failing results")
    options = parser.parse_args()
    print("| Results | Failing | report.html | Opens in | junit.xml | Writing the reports | `diff` |")
    print("| ---: | ---: | ---: | ---: | ---: | --- | --- |")
    for failing in options.failing:
        with tempfile.TemporaryDirectory() as scratch:
            folder = RunFolder(scratch)
            write_run(folder, options.results, failing)
            build = cost(folder, BUILD)
            page, junit = ((folder.path / name).stat().st_size / 1e6 for name in ("report.html", "junit.xml"))
            opens = opening(folder.path / "report.html")
            print(
                f"| {options.results:,} | {failing:.1%} | {page:.1f} MB | {opens} | {junit:.1f} MB"
                f" | {build} | {cost(folder, DIFF)} |"
            )


if __name__ == "__main__":
    main()
