"""A slice of benchmarks/accuracy.py. It imports Paddle, so it runs in a process of its own."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"


def benchmark(*arguments):
    done = subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_witness_shows_its_fault_and_every_correct_rewrite_passes():
    printed = benchmark("witnesses", "rewrites", "--seeds", "1")
    assert "40 of 40 witnesses" in printed
    assert "122 cases: {'pass': 122}" in printed


def test_sweeps_find_planted_faults():
    plain = ["paddle.cos", "paddle.exp", "paddle.amax", "paddle.topk", "paddle.median", "paddle.linalg.qr"]
    conditional = ["paddle.fft.rfft", "paddle.gather", "*.embedding", "*.triangular_solve"]
    printed = benchmark("plain", "conditional", "--api", *plain, *conditional)
    assert "6 of 6 plain faults found" in printed
    assert "4 of 4 conditional faults found" in printed
