"""What the commands print must be safe in a CI log, and a reader may stop reading it."""

import ast
import os
import subprocess
import sys

import pytest
from integration_kit import FAULTY, assert_no_ci_command, call, conformance, environment, results

ODD = "a\n::error::b##[error]c"


@pytest.mark.parametrize(
    "args",
    [
        ["check", "--list", "named.yaml"],
        ["check", f"{ODD}.yaml"],
        ["run", f"{ODD}.yaml"],
        ["run", "--mode", ODD],
        ["run", f"--{ODD}"],
        ["diff", "a", "b", ODD],
        ["report", ODD],
        ["repro", ODD, "id"],
        ["sweep", ODD],
        ["sweep", "paddle.abs", "--emit", ODD],
        ["ops", "--plugin", ODD],
        ["trace", ODD],
        ["paddleapitest", "--accuracy=True", "--api_config_file", ODD],
        [ODD],
    ],
    ids=lambda args: " ".join(args).replace(ODD, "ODD"),
)
def test_a_name_or_a_path_is_no_command(args, tmp_path):
    (tmp_path / "named.yaml").write_text('- {api: paddle.sin, name: "\\n::error::b##[error]c"}')
    done = conformance(tmp_path, *args)
    assert "error]c" in done.stdout + done.stderr and "Traceback" not in done.stderr
    assert_no_ci_command(done)


def test_a_sweep_names_its_files_safely(tmp_path):
    (tmp_path / f"{ODD}.txt").write_text("paddle.abs(\n")
    done = conformance(tmp_path, "sweep", f"{ODD}.txt", "--emit", f"{ODD}.yaml")
    assert "error]c.txt" in done.stderr and "error]c.yaml" in done.stdout
    assert_no_ci_command(done)


def test_a_printed_script_keeps_its_strings_and_holds_no_command(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    line = 'paddle.sin(Tensor([3],"float32"), name="###[error]c", )'
    conformance(tmp_path, "run", "--call", line, "--target", "faulty:Faulty", "--oracle", "numpy", "--no-shrink")
    (result,) = results(tmp_path / "reports/latest")
    done = conformance(tmp_path, "repro", "reports/latest", result["id"])
    assert "###[error]c" in [node.value for node in ast.walk(ast.parse(done.stdout)) if isinstance(node, ast.Constant)]
    assert_no_ci_command(done)


@pytest.mark.parametrize(
    "args",
    [
        ["--help"],
        ["check", "--list", "--call", call("abs")],
        ["run", "--call", call("abs"), "--target", "faulty:Faulty", "--oracle", "numpy"],
    ],
)
@pytest.mark.parametrize("with_stderr", [False, True])
def test_a_closed_pipe_is_not_a_broken_gate(args, with_stderr, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed:
        stderr = closed if with_stderr else subprocess.PIPE
        command = [sys.executable, "-m", "conformance", *args]
        done = subprocess.run(command, cwd=tmp_path, env=environment(), stdout=closed, stderr=stderr, timeout=300)
    assert done.returncode == 141
    assert b"BrokenPipe" not in (done.stderr or b"")
