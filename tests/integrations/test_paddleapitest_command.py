"""Whole runs of `conformance paddleapitest` on real Paddle."""

import json
import shutil
import subprocess
import sys

import pytest
from integration_kit import call, conformance, environment, finish, needs_paddle, results, start, wait_until

from conformance.frontends.paddleapitest.classes import CLASSES, NARROWED_CLASSES

pytestmark = needs_paddle

# Real Paddle, with faults planted as it is imported.
PLANTED = """
import os, signal, sys, time
if "conformance.execute.worker.server" in sys.orig_argv or "unittest" in sys.orig_argv:
    import paddle
    sin, tanh = paddle.sin, paddle.tanh
    def refuses(x):
        raise RuntimeError("no cosine today")
    def device_fails(x):
        raise OSError("(External) CUDA error(700), an illegal memory access was encountered.")
    paddle.tan = device_fails
    def gated(x):
        while not os.path.exists("gate"):
            time.sleep(0.02)
        return tanh(x)
    paddle.sin, paddle.cos, paddle.tanh = lambda x: sin(x) + 0.5, refuses, gated
    paddle.floor = lambda x: os.kill(os.getpid(), signal.SIGSEGV)
"""
ILL_MATCHED = 'paddle.matmul(Tensor([2, 3],"float32"), Tensor([2, 3],"float32"), )'
HUGE = 'paddle.abs(Tensor([1000000000, 1000000000],"float32"), )'
COMMAND = ("paddleapitest", "--test_cpu=True", "--log_dir", "log", "--num_workers_per_gpu=1")


def with_planted_faults(folder):
    (folder / "site").mkdir()
    (folder / "site/sitecustomize.py").write_text(PLANTED)
    return folder


@pytest.fixture
def project(tmp_path):
    return with_planted_faults(tmp_path)


def begin(project, *flags):
    return start(project, *COMMAND, *flags, PYTHONPATH=(project / "site").resolve())


def run(project, *flags):
    return conformance(project, *COMMAND, *flags, PYTHONPATH=(project / "site").resolve())


def lines_of(path):
    return sorted(path.read_bytes().split(b"\n")[:-1])


def classes(project):
    """The lines by their own classes. A narrowed class's file also has lines that are in another's."""
    found = {name: lines_of(project / f"log/api_config_{name}.txt") for name in CLASSES}
    for name in reversed(NARROWED_CLASSES):
        elsewhere = {line for other, lines in found.items() if other != name for line in lines}
        found[name] = [line for line in found[name] if line not in elsewhere]
    assert sorted(line for lines in found.values() for line in lines) == lines_of(project / "log/checkpoint.txt")
    return {name: lines for name, lines in found.items() if lines}


def encoded(expected):
    return {name: sorted(line.encode("utf-8", "surrogateescape") for line in lines) for name, lines in expected.items()}


FIRST_CLASSES = {
    "pass": [call("abs"), f"  {call('abs')} ", 'old.txt:paddle.abs(Tensor(paddle.Size([3]),"float32"))'],
    "paddle_accuracy": [call("sin")],
    "paddle_error": [call("cos")],
    "paddle_cuda": [call("tan")],
    "both_error": [ILL_MATCHED],
    "paddle_crash": [call("floor")],
    "timeout": [call("tanh")],
    "oom": [HUGE],
    "config_parse": ["paddle.abs(Tensor([3", "paddle.abs(\udcff)", call("no_such_api"), call("_C_ops.abs")],
    "skip": ["torch.abs(1)"],
}
FIRST_FLAGS = ("--accuracy", "True", "--api_config_file_pattern=a*.txt, *.list", "--paddle_cinn=False")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    project = with_planted_faults(tmp_path_factory.mktemp("first"))
    lines = [line for group in encoded(FIRST_CLASSES).values() for line in group]
    (project / "a.txt").write_bytes(b"\r\n".join([b"# a comment", *lines[:7], b"", lines[0]]))
    (project / "b.list").write_bytes(b"\n".join(lines[5:]))
    return project, run(project, *FIRST_FLAGS, "--timeout=2")


@pytest.fixture
def after_first_run(first_run, project):
    shutil.copytree(first_run[0], project, dirs_exist_ok=True)
    # The planted faults are part of the build, and so is their path.
    shutil.rmtree(project / "site")
    (project / "site").symlink_to(first_run[0] / "site")
    return project


def test_every_line_lands_in_its_class_as_it_was_given(first_run):
    project, done = first_run
    assert done.returncode == 1, done.stderr
    assert classes(project) == encoded(FIRST_CLASSES)
    assert (project / "log/report.html").exists() and "goes on" not in done.stderr
    assert "Lines by class: 3 pass, 1 skip, 1 paddle_error, " in done.stdout


def test_the_first_releases_files_hold_what_they_held(first_run):
    project, _ = first_run
    held = {
        "accuracy_error": [call("sin")],
        "paddle_error": [call("cos")],
        "crash": [call("floor"), call("tan")],  # after an illegal access the process is lost
        "torch_error": [ILL_MATCHED],
        "skip": FIRST_CLASSES["config_parse"] + FIRST_CLASSES["skip"],
    }
    assert {name: lines_of(project / f"log/api_config_{name}.txt") for name in held} == encoded(held)


def test_a_line_taken_out_of_the_checkpoint_runs_again_and_former_classes_get_todays(after_first_run):
    project = after_first_run
    (project / "gate").touch()
    checkpoint = project / "log/checkpoint.txt"
    checkpoint.write_bytes(b"\n".join(line for line in lines_of(checkpoint) if b"tanh" not in line))
    (project / "log/api_config_paddle_accuracy.txt").unlink()
    count = len(results(project / "log"))
    done = run(project, *FIRST_FLAGS, "--timeout=100")
    assert done.returncode == 1 and "this goes on with the earlier run in log" in done.stderr, done.stderr
    expected = dict(FIRST_CLASSES)
    expected["pass"] = expected["pass"] + expected.pop("timeout")
    assert classes(project) == encoded(expected)
    assert len(results(project / "log")) == count


def test_another_seed_is_refused(after_first_run):
    done = run(after_first_run, *FIRST_FLAGS, "--random_seed=1")
    assert done.returncode == 2 and "another --log_dir" in done.stderr and "seed" in done.stderr


def test_paddle_alone_goes_on_after_a_kill(project):
    answered = [*(call("sin", size) for size in range(1, 41)), call("tanh")]
    (project / "calls.txt").write_text("\n".join([*answered, call("cos"), ILL_MATCHED]))
    flags = ("--paddle_only=True", "--api_config_file=calls.txt", "--timeout=200")
    running, checkpoint = begin(project, *flags), project / "log/checkpoint.txt"
    wait_until(lambda: running.poll() is not None or (checkpoint.exists() and len(lines_of(checkpoint)) == 40))
    running.kill()
    finish(running)
    before = (project / "log/results.jsonl").read_text()

    (project / "gate").touch()
    done = run(project, *flags)
    assert done.returncode == 1, done.stderr
    assert classes(project) == encoded({"pass": answered, "paddle_error": [call("cos"), ILL_MATCHED]})
    assert len(before.splitlines()) == 40 and (project / "log/results.jsonl").read_text().startswith(before)
    assert json.loads((project / "log/run.json").read_text())["gate"]["new"] == 2


def test_a_missing_gpu_is_an_error(tmp_path):
    args = ("paddleapitest", "--accuracy=True", "--api_config", call("abs"), "--log_dir=log")
    done = conformance(tmp_path, *args, CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 2 and "--test_cpu=True" in done.stderr
    assert not (tmp_path / "log").exists()


def test_retest_reruns_classes_and_loses_no_line_to_a_kill(after_first_run):
    project = after_first_run
    count = len(results(project / "log"))
    flags = ("--accuracy", "--retest=timeout, config_parse", "--timeout=200", "--allow", "paddle._C_ops.*")
    running = begin(project, *flags)
    wait_until(lambda: running.poll() is not None or not lines_of(project / "log/api_config_timeout.txt"))
    running.kill()
    finish(running)
    (project / "gate").touch()
    done = run(project, *flags)
    expected = dict(FIRST_CLASSES)
    expected["pass"] = expected["pass"] + expected.pop("timeout")
    *expected["config_parse"], internal = expected["config_parse"]
    assert classes(project) == encoded(expected | {"config_convert": [internal]}), done.stderr
    assert len(results(project / "log")) == count and not (project / "log/retest_queue.txt").exists()


def test_exit_on_error_stops_and_leaves_a_test_and_a_dump(project):
    lines = [call("abs"), call("sin"), call("exp")]
    flags = ("--accuracy", "--api_config", "\n".join(lines), "--exit_on_error=True")
    done = run(project, *flags, "--generate_failed_tests=True", "--use_dump=True", "--dump_dir=dumped")
    assert done.returncode == 1, done.stderr
    assert classes(project) == encoded({"pass": lines[:1], "paddle_accuracy": lines[1:2]})
    assert len(results(project / "log")) == 2 and (project / "log/report.html").exists()

    dumped = {json.loads(path.read_text())["verdict"]: path for path in (project / "dumped").glob("*.json")}
    assert set(dumped) == {"pass", "mismatch"} and "paddle.sin(" in dumped["mismatch"].with_suffix(".py").read_text()

    def unit_tests():
        command = [sys.executable, "-m", "unittest", "discover", "log/failed_tests"]
        variables = environment(PYTHONPATH=project / "site")
        return subprocess.run(command, cwd=project, env=variables, capture_output=True, text=True)

    assert "FAILED (failures=1)" in unit_tests().stderr
    run(project, *flags)
    assert classes(project) == encoded({"pass": [lines[0], lines[2]], "paddle_accuracy": lines[1:2]})
    shutil.rmtree(project / "site")
    assert unit_tests().returncode == 0


def test_cinn_compiles_and_bitwise_alignment_has_its_class(project):
    lines = [call("abs"), call("sin")]
    done = run(project, "--paddle_cinn=True", "--bitwise_alignment=True", "--api_config", "\n".join(lines))
    assert classes(project) == encoded({"pass": lines[:1], "paddle_bitwise": lines[1:]}), done.stderr
    assert json.loads((project / "log/run.json").read_text())["mode"] == "compiled"
    assert [result["grad"] for result in results(project / "log")] == [False, False]


def test_a_missing_custom_device_is_an_error(tmp_path):
    done = conformance(tmp_path, "paddleapitest", "--paddle_custom_device=True", "--api_config", call("abs"))
    assert done.returncode == 2 and "has no XPU and no custom device" in done.stderr


def test_one_machine_uploads_its_answers_and_another_is_compared_with_them(project):
    (project / "calls.txt").write_text(f"{call('abs')}\n{call('sin')}\n")
    flags = ("--custom_device_vs_gpu=True", "--api_config_file=calls.txt", "--bundle=gpu.bundle")
    done = conformance(project, "paddleapitest", "--test_cpu=True", *flags)  # with no fault planted
    assert done.returncode == 0, done.stderr
    done = run(project, *flags, "--custom_device_vs_gpu_mode=download", f"--api_config={call('exp')}")
    assert done.returncode == 1, done.stderr
    names = {"pass": "abs", "paddle_accuracy": "sin", "skip": "exp"}
    assert classes(project) == {name: [call(api).encode()] for name, api in names.items()}
