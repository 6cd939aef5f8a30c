import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from warm_command import run_command

from conformance.cases.identity import revise
from conformance.cases.line import parse_line
from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import JudgeTask
from conformance.model.settings import Settings

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def engine():
    """Real Paddle with the faults of planted.py, against torch."""
    if importlib.util.find_spec("paddle") is None:
        pytest.skip("Paddle is not installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(HERE), prepend=os.pathsep)
        started = LocalExecutor(Settings(target="planted:Paddle", small_timeout=3), 1)
    with started:
        yield started.ready()


@pytest.fixture
def judge(engine):
    def run(line, **changes):
        return engine.answer(JudgeTask([revise(parse_line(line), **changes)]))[0]

    return run


class Tool:
    """The command line, in a folder of its own."""

    # No torch and no Paddle, so that a run starts in about a second.
    QUICK = ("--target", "planted:Reference", "--oracle", "numpy")

    def __init__(self, folder):
        self.folder = folder
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
        self.environment["PYTHONPATH"] = os.pathsep.join([str(HERE), str(folder)])

    def start(self, *arguments, **more):
        command = [sys.executable, "-m", "conformance", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes, **more)

    def __call__(self, *arguments, status=0, **more):
        if more:
            process = self.start(*arguments, **more)
            output = process.communicate(timeout=300)[0]
        else:
            process = run_command(self.folder, arguments, self.environment)
            output = process.stderr + process.stdout
        assert process.returncode == status, output
        assert "Traceback" not in output or "repro" in arguments
        return output

    def quick(self, *arguments, **more):
        return self("run", *self.QUICK, *arguments, **more)

    def write(self, name, *lines):
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return name

    def results(self, out="reports/latest"):
        return [json.loads(line) for line in (self.folder / out / "results.jsonl").read_text().splitlines()]

    def verdicts(self, out="reports/latest"):
        results = self.results(out)
        verdicts = {result["call"]: result["verdict"] for result in results}
        assert len(verdicts) == len(results)
        return verdicts


@pytest.fixture
def tool(tmp_path):
    return Tool(tmp_path)
