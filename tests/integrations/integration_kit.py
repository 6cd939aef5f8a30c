"""What the tests of this folder share."""

import json
import os
import re
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest
from warm_command import run_command

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

needs_paddle = pytest.mark.skipif(find_spec("paddle") is None, reason="Paddle is not installed")

# Runs on NumPy against NumPy, so that these tests import no framework.
FAULTY = """
import os, signal, time
import numpy as np
from conformance.adapter import Target, Unsupported

def gated(x):
    # Tells the test which process has the case, and holds it until the gate opens.
    gate = os.environ["GATE"]
    open(f"{gate}.{os.environ.get('WHO')}", "w").close()
    while not os.path.exists(gate):
        time.sleep(0.02)
    return np.tanh(x)

def refuses(x):
    raise RuntimeError("no cosine today")

FUNCTIONS = {
    "paddle.abs": np.abs,
    "paddle.sin": lambda x: np.sin(x) + x.dtype.type(0.5),
    "paddle.cos": refuses,
    "paddle.floor": lambda x: os.kill(os.getpid(), signal.SIGSEGV),
    "paddle.tanh": gated,
}

class Faulty(Target):
    framework = "paddle"

    def describe(self):
        flags = {key: value for key, value in os.environ.items() if key.startswith("FLAGS_")}
        return {"version": "1", "build": os.environ.get("BUILD", "a"), **flags}

    def resolve(self, api):
        if api not in FUNCTIONS:
            raise Unsupported(f"no {api}")
        return FUNCTIONS[api]
"""


def call(name, size=3, dtype="float32"):
    return f'paddle.{name}(Tensor([{size}],"{dtype}"), )'


def environment(**more):
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("GITHUB_", "PYTEST_", "FLAGS_"))}
    return kept | {key: str(value) for key, value in more.items()}


def start(folder, *args, **variables):
    command = [sys.executable, "-m", "conformance", *map(str, args)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=folder, env=environment(**variables), stdout=pipe, stderr=pipe, text=True)


def finish(process):
    try:
        out, err = process.communicate(timeout=300)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def conformance(folder, *args, **variables):
    return run_command(folder, args, environment(**variables))


def pytest_command(folder, *args):
    return run_command(folder, ["-q", "-p", "no:hypothesispytest", *args], environment(), module="pytest")


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)


def modules_loaded_by(statement, after="pass"):
    code = f"import sys; {after}; before = set(sys.modules); {statement}; print(*set(sys.modules) - before)"
    return set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split())


def assert_no_ci_command(done):
    assert not re.findall(r"^\s*::.*|##\w*\[.*", done.stdout + done.stderr, re.MULTILINE)
