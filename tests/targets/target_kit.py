"""Running cases and their scripts on real targets."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from conformance.cases.line import parse_line
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import JudgeTask
from conformance.explain.task import ExplainTask
from conformance.model.settings import Settings

HERE = Path(__file__).parent


def needs(module):
    return pytest.mark.skipif(importlib.util.find_spec(module) is None, reason=f"{module} is not installed")


class Session:
    def __init__(self, engine):
        self.engine = engine

    def __call__(self, *lines):
        results = self.engine.answer(JudgeTask([parse_line(line) for line in lines]))
        return results if len(lines) > 1 else results[0]

    def failing(self, lines):
        return [(result.call, result.verdict, result.reason) for result in self(*lines) if result.verdict != "pass"]

    def script(self, line):
        return self.engine.answer(ExplainTask([parse_line(line)], seconds=0))[0].script


@contextmanager
def session(jobs=1, environment=(), **settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(HERE), prepend=os.pathsep)
        for name, value in dict(environment).items():
            patch.setenv(name, value)
        engine = LocalExecutor(Settings(**settings), jobs)
    with engine:
        yield Session(engine.ready())


def fails_only_with_the_fault(script, plant, module="faulty_targets"):
    """Runs the script on the sound framework, and again after planting the fault, in one process to save an import."""
    program = f"""
import sys, {module}
script = sys.stdin.read()
open("script.py", "w").write(script)
exec(compile(script, "script.py", "exec"), {{}})
print("passed", flush=True)
{module}.{plant}()
exec(compile(script, "script.py", "exec"), {{}})
"""
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [sys.executable, "-c", program],
            input=script,
            text=True,
            capture_output=True,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(HERE)},
            timeout=600,
        )
    assert "passed" in done.stdout, done.stderr + script
    assert "AssertionError" in done.stderr, done.stderr + script
