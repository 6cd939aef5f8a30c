"""A target under a wrapper, whose report fails the case that caused it."""

import shutil
import sys

import pytest
from integration_kit import call, conformance, results

# Its answers are right, so only a wrapper can tell that sin reads past the end of a block.
CARELESS = """
import ctypes, os
import numpy as np
from conformance.adapter import Target

libc = ctypes.CDLL(None)
libc.malloc.restype = ctypes.c_void_p

def sin(x):
    ctypes.c_int.from_address(libc.malloc(16) + 16).value
    if "CHECKER" in os.environ:
        os.write(int(os.environ["CHECKER"]), b"checker: all is well so far\\nchecker FOUND a bad read\\n  in sin\\n")
    return np.sin(x)

def cos(x):
    print("checker FOUND nothing: these are the framework's own words", flush=True)
    return np.cos(x)

class Careless(Target):
    framework = "paddle"

    def resolve(self, api):
        return {"paddle.sin": sin, "paddle.cos": cos, "paddle.abs": np.abs}[api]
"""
# Like compute-sanitizer, it stays as the parent, and reports on its own output.
CHECKER = """
import os, subprocess, sys
own = os.dup(1)
os.set_inheritable(own, True)
print("checker FOUND something before any case ran", flush=True)
sys.exit(subprocess.call(sys.argv[1:], close_fds=False, env={**os.environ, "CHECKER": str(own)}))
"""


def run(folder, *options):
    (folder / "careless.py").write_text(CARELESS)
    (folder / "checker.py").write_text(CHECKER)
    (folder / "calls.txt").write_text("\n".join([call("abs"), call("sin"), call("cos"), call("sin", 4)]))
    common = ("--target=careless.py:Careless", "--oracle=numpy", "--no-shrink", "--out=out")
    return conformance(folder, "run", "calls.txt", *common, *options)


def test_a_report_fails_only_the_cases_that_caused_it(tmp_path):
    done = run(tmp_path, f"--wrapper={sys.executable} checker.py", "--wrapper-report=FOUND", "-j2")
    assert done.returncode == 1, done.stderr
    found = results(tmp_path / "out")
    assert [result["verdict"] for result in found] == ["pass", "crash", "pass", "crash"]
    assert found[1]["reason"] == "the wrapper reported: checker FOUND a bad read"
    assert "in sin" in found[1]["error"]["traceback"]


@pytest.mark.skipif(shutil.which("valgrind") is None, reason="valgrind is not installed")
def test_valgrind_needs_no_pattern(tmp_path):
    done = run(tmp_path, "--wrapper=valgrind -q --undef-value-errors=no")
    found = results(tmp_path / "out")
    assert [result["verdict"] for result in found] == ["pass", "crash", "pass", "crash"], done.stdout
    assert "Invalid read of size" in found[1]["reason"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--wrapper=no-such-program -q"], "--wrapper: no-such-program is not a program that can be run"),
        (["--wrapper=env 'a"], "--wrapper: No closing quotation"),
        (["--wrapper=env", "--wrapper-report=("], "--wrapper-report: not a regular expression"),
        (["--wrapper=env", "--time"], "--time cannot be combined with --wrapper"),
    ],
)
def test_a_bad_wrapper_is_refused(tmp_path, options, message):
    done = run(tmp_path, *options)
    assert done.returncode == 2 and message in done.stderr
