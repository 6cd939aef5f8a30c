"""`--time`. The target's clock is one that only its kernels advance, so nothing here depends on the machine."""

import pytest
from integration_kit import call, conformance, results

from conformance.model.records import Result
from conformance.results.timings import slowdown

CLOCKED = """
import os, time
import numpy as np
from conformance.adapter import Target

now = 0.0

def taking(seconds, function):
    def kernel(x):
        global now
        now += seconds
        return function(x)
    return kernel

class Clocked(Target):
    framework = "paddle"

    def start(self):
        time.perf_counter = lambda: now

    def tensor(self, array, dtype, place=None):
        return taking(5.0, np.array)(array)  # copying is not part of a call's time

    def resolve(self, api):
        tanh = taking(float(os.environ["TANH"]), np.tanh)
        return {"paddle.tanh": tanh, "paddle.abs": taking(0.001, np.abs), "paddle.sin": np.cos}[api]
"""


def test_times_reach_the_results_the_reports_and_the_diff(tmp_path):
    (tmp_path / "clocked.py").write_text(CLOCKED)
    (tmp_path / "calls.txt").write_text("\n".join(map(call, ("tanh", "abs", "sin"))))
    for out, seconds in (("old", 0.002), ("new", 0.004)):
        options = ("--target=clocked.py:Clocked", "--oracle=numpy", "--no-shrink", "--time", "--out", out)
        assert conformance(tmp_path, "run", "calls.txt", *options, TANH=seconds).returncode == 1
    times = {result["api"]: result.get("seconds") for result in results(tmp_path / "new")}
    assert times["paddle.tanh"]["target"] == pytest.approx(0.004) and times["paddle.tanh"]["oracle"] > 0
    assert times["paddle.sin"] is None  # it failed
    for name in ("report.html", "summary.md"):
        text = (tmp_path / "new" / name).read_text()
        assert "Slowest against the oracle" in text and "4.0 ms against" in text
    for style in ("terminal", "markdown", "html"):
        done = conformance(tmp_path, "diff", "old", "new", "--format", style)
        assert "2.0 times: 4.0 ms against 2.0 ms" in done.stdout and "against 1.0 ms" not in done.stdout
        assert done.returncode == 0


def timed(least, median, most):
    return Result("0" * 16, "", "", "", "", [], "pass", [], seconds={"target": median}, seconds_range=(least, most))


@pytest.mark.parametrize(
    ("old", "new", "is_slower"),
    [
        ((0.9, 1, 1.1), (1.9, 2, 2.5), True),
        ((0.9, 1, 1.1), (1.0, 2, 2.5), False),  # one round was as quick as before
        ((0.9, 1.4, 2.2), (1.9, 2, 2.5), False),  # the old run varied as much
        ((0.9, 1, 19), (1.9, 2, 2.5), True),  # only one old round was disturbed
        ((0.9, 1, 1.1), (1.2, 1.3, 1.4), False),
        ((4e-6, 4e-6, 4e-6), (9e-6, 9e-6, 9e-6), False),
    ],
)
def test_a_slowdown_must_be_beyond_the_noise(old, new, is_slower):
    assert (slowdown(timed(*old), timed(*new)) is not None) == is_slower
