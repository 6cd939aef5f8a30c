import json
import sys

import pytest
from click.testing import CliRunner
from integration_kit import call, conformance, finish, needs_paddle, results, start, wait_until

from conformance import UsageError
from conformance.frontends.cli.paddleapitest import command
from conformance.frontends.paddleapitest.classes import CLASSES, class_of
from conformance.frontends.paddleapitest.flags import Flags
from conformance.model.records import Error, Result

# Real Paddle, with faults planted as it is imported.
PLANTED = """
import os, signal, sys, time
if "conformance.execute.worker.server" in sys.orig_argv:
    import paddle
    sin, tanh = paddle.sin, paddle.tanh
    def refuses(x):
        raise RuntimeError("no cosine today")
    def gated(x):
        while not os.path.exists("gate"):
            time.sleep(0.02)
        return tanh(x)
    paddle.sin, paddle.cos, paddle.tanh = lambda x: sin(x) + 0.5, refuses, gated
    paddle.floor = lambda x: os.kill(os.getpid(), signal.SIGSEGV)
"""
ILL_MATCHED = 'paddle.matmul(Tensor([2, 3],"float32"), Tensor([2, 3],"float32"), )'
HUGE = 'paddle.abs(Tensor([1000000000, 1000000000],"float32"), )'


@pytest.fixture
def project(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(PLANTED)
    return tmp_path


def begin(project, *flags):
    common = ("--test_cpu=True", "--log_dir", "log", "--num_workers_per_gpu=1")
    return start(project, "paddleapitest", *common, *flags, PYTHONPATH=project / "site")


def lines_of(path):
    return sorted(path.read_bytes().split(b"\n")[:-1])


def classes(project):
    found = {name: lines_of(project / f"log/api_config_{name}.txt") for name in CLASSES}
    assert sorted(line for lines in found.values() for line in lines) == lines_of(project / "log/checkpoint.txt")
    return {name: lines for name, lines in found.items() if lines}


def encoded(expected):
    return {name: sorted(line.encode("utf-8", "surrogateescape") for line in lines) for name, lines in expected.items()}


@needs_paddle
def test_every_line_lands_in_one_class_as_it_was_given(project):
    expected = {
        "pass": [call("abs"), f"  {call('abs')} ", 'old.txt:paddle.abs(Tensor(paddle.Size([3]),"float32"))'],
        "accuracy_error": [call("sin")],
        "paddle_error": [call("cos")],
        "torch_error": [ILL_MATCHED],
        "crash": [call("floor")],
        "timeout": [call("tanh")],
        "oom": [HUGE],
        "skip": ["paddle.abs(Tensor([3", "paddle.abs(\udcff)", call("no_such_api"), "torch.abs(1)"],
    }
    lines = [line for group in encoded(expected).values() for line in group]
    (project / "a.txt").write_bytes(b"\r\n".join([b"# a comment", *lines[:7], b"", lines[0]]))
    (project / "b.list").write_bytes(b"\n".join(lines[5:]))
    flags = ("--accuracy", "True", "--api_config_file_pattern=a*.txt, *.list", "--paddle_cinn=False", "--timeout=2")
    done = finish(begin(project, *flags))
    assert done.returncode == 1, done.stderr
    assert classes(project) == encoded(expected)
    assert (project / "log/report.html").exists()

    # A line taken out of the checkpoint runs again, and moves to its new class.
    (project / "gate").touch()
    checkpoint = project / "log/checkpoint.txt"
    checkpoint.write_bytes(b"\n".join(line for line in lines_of(checkpoint) if b"tanh" not in line))
    count = len(results(project / "log"))
    finish(begin(project, *flags, "--timeout=100"))
    expected["pass"] += expected.pop("timeout")
    assert classes(project) == encoded(expected)
    assert len(results(project / "log")) == count


@needs_paddle
def test_paddle_alone_goes_on_after_a_kill(project):
    answered = [*(call("sin", size) for size in range(1, 41)), call("tanh")]
    (project / "calls.txt").write_text("\n".join([*answered, call("cos"), ILL_MATCHED]))
    flags = ("--paddle_only=True", "--api_config_file=calls.txt", "--timeout=200")
    run, checkpoint = begin(project, *flags), project / "log/checkpoint.txt"
    wait_until(lambda: run.poll() is not None or (checkpoint.exists() and len(lines_of(checkpoint)) == 40))
    run.kill()
    finish(run)
    before = (project / "log/results.jsonl").read_text()

    (project / "gate").touch()
    done = finish(begin(project, *flags))
    assert done.returncode == 1, done.stderr
    assert classes(project) == encoded({"pass": answered, "paddle_error": [call("cos"), ILL_MATCHED]})
    assert len(before.splitlines()) == 40 and (project / "log/results.jsonl").read_text().startswith(before)
    assert json.loads((project / "log/run.json").read_text())["gate"]["new"] == 2


@needs_paddle
def test_a_missing_gpu_is_an_error(tmp_path):
    args = ("paddleapitest", "--accuracy=True", "--api_config", call("abs"), "--log_dir=log")
    done = conformance(tmp_path, *args, CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 2 and "--test_cpu=True" in done.stderr
    assert not (tmp_path / "log").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--paddle_cinn=True --api_config=x", "--paddle_cinn: not available"),
        ("--accuracy=True --paddle_gpu_performance True --api_config=x", "--paddle_gpu_performance: not available"),
        ("--api_config=x", "exactly one of"),
        ("--accuracy=True --paddle_only=True --api_config=x", "exactly one of"),
        ("--accuracy=True", "give --api_config"),
        ("--accuracy=True --api_config_file=absent.txt", "absent.txt: no such file"),
        ("--accuracy=True --api_config_file_pattern=absent*", "no list matches"),
        ("--accuracy=True --api_config=x --gpu_ids=3-1", "write numbers and ranges"),
        ("--accuracy=True --api_config=x --gpu_ids=0,1 --num_gpus=3", "names only 2"),
        ("--accuracy=True --api_config=x --atol=nan", "must be a number"),
        ("--accuracy=True --api_config_file=checkpoint.txt --log_dir=.", "is a result file"),
    ],
)
def test_bad_flags_are_refused_by_name(flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "checkpoint.txt").touch()
    with pytest.raises(UsageError, match=message):
        CliRunner().invoke(command, flags.split(), catch_exceptions=False)


def settings_of(text):
    given = command.make_context("paddleapitest", ["--api_config=x", *text.split()]).params
    return Flags(**{name: given[name] for name in Flags.__dataclass_fields__}).settings()


def test_flags_become_settings():
    settings, jobs = settings_of("--accuracy_stable --test_cpu true --test_amp=True --atol 0 --random_seed=7")
    assert (settings.repeat, settings.mode, settings.seed, settings.device, jobs) == (2, "amp", 7, "cpu", None)
    assert (settings.tolerance.atol, settings.tolerance.rtol) == (0, 0.01)


def test_gpu_flags_choose_devices_and_lanes(tmp_path):
    """Only the count of devices comes from the interpreter, so a script that prints one will do."""
    python = tmp_path / "python"
    python.write_text(f"#!{sys.executable}\nprint('GPUs: 8')")
    python.chmod(0o755)

    def chosen(text):
        settings, jobs = settings_of(f"--accuracy=True --target-python={python} {text}")
        return settings.device, jobs

    assert chosen("--gpu_ids -1 --num_gpus -1") == ("gpu:0,1,2,3,4,5,6,7", None)
    assert chosen("--gpu_ids=1,4-6 --num_gpus=3 --num_workers_per_gpu=2") == ("gpu:1,4,5", 6)
    with pytest.raises(UsageError, match="no GPU 8"):
        chosen("--num_gpus=9")


@pytest.mark.parametrize(
    ("verdict", "reason", "error", "expected"),
    [
        ("flaky", "", None, "accuracy_error"),
        ("flaky", "", "SIGSEGV", "crash"),
        ("flaky", "", "ValueError", "paddle_error"),
        ("missing_error", "", None, "accuracy_error"),
        ("unsupported", "", "RuntimeError", "skip"),
        ("inconclusive", "the oracle died (SIGFPE)", None, "torch_error"),
        ("inconclusive", "out of memory: the target grew past 1 GB", "memory", "oom"),
        ("inconclusive", "paddle.x is not declared, so it has no oracle", None, "skip"),
    ],
)
def test_the_rarer_classes(verdict, reason, error, expected):
    result = Result("0", "", "", "", "", [], verdict, [], reason, error=error and Error(error, "", "forward"))
    assert class_of(result, alone=False) == expected
