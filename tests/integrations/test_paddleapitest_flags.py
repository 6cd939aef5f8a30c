"""PaddleAPITest's flags and classes, without a run."""

import sys

import pytest
from click.testing import CliRunner
from integration_kit import call

from conformance import UsageError
from conformance.execute.worker.wrapper import REPORTED
from conformance.frontends.cli.paddleapitest import command, read_flags
from conformance.frontends.paddleapitest.classes import CLASSES, class_of, former_class_of
from conformance.frontends.paddleapitest.log_dir import LogDir
from conformance.frontends.paddleapitest.other_flags import UNAVAILABLE, WITHOUT_EFFECT
from conformance.frontends.paddleapitest.progress import LineProgress, read_line
from conformance.model.case import Tolerance
from conformance.model.reason import Reason
from conformance.model.records import Error, Finding, Result
from conformance.model.run import RunInfo
from conformance.results import journal
from conformance.results.folder import RunFolder


def flags_of(text):
    return read_flags(command.make_context("paddleapitest", ["--api_config=x", *text.split()]))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--api_config=x", "exactly one of"),
        ("--accuracy=True --paddle_only=True --api_config=x", "exactly one of"),
        ("--accuracy=True", "give --api_config"),
        ("--accuracy=True --api_config_file=absent.txt", "absent.txt: no such file"),
        ("--accuracy=True --api_config_file_pattern=absent*", "no list matches"),
        ("--accuracy=True --api_config=x --gpu_ids=3-1", "write numbers and ranges"),
        ("--accuracy=True --api_config=x --gpu_ids=0,1 --num_gpus=3", "names only 2"),
        ("--accuracy=True --api_config=x --atol=nan", "must be a number"),
        ("--accuracy=True --api_config_file=checkpoint.txt --log_dir=.", "is a result file"),
        ("--accuracy=True --retest=slow", "'slow' is not one of pass, skip"),
        ("--accuracy=True --retest=oom", "holds no earlier run"),
        ("--paddle_cinn=True --test_amp=True --api_config=x", "cannot be combined"),
        ("--paddle_custom_device=True --test_cpu=True --api_config=x", "leave out --test_cpu"),
        ("--acuracy=True --api_config=x", "--acuracy: not available; did you mean --accuracy"),
        ("--accuracy=True --api_config=x --next_years_flag 3", "--next_years_flag: not available; leave it out"),
        ("--accuracy=True --api_config=x stray", "'stray' is not a flag"),
    ],
)
def test_bad_flags_are_refused_by_name(flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "checkpoint.txt").touch()
    with pytest.raises(UsageError, match=message):
        CliRunner().invoke(command, flags.split(), catch_exceptions=False)


@pytest.mark.parametrize("name", [*UNAVAILABLE, "next_years_flag"])
def test_a_flag_that_is_not_available_may_be_false(name, capsys):
    assert flags_of(f"--accuracy=True --{name}=False") == flags_of(f"--{name} false --accuracy=True")
    assert capsys.readouterr().err == ""
    for given in (f"--{name}=True", f"--{name} True", f"--{name}"):
        with pytest.raises(UsageError, match=f"--{name}: not available; .+"):
            flags_of(f"--accuracy=True {given}")


@pytest.mark.parametrize("name", WITHOUT_EFFECT)
def test_a_flag_without_effect_gets_a_note(name, capsys):
    assert flags_of(f"--{name}=True --accuracy=True") == flags_of("--accuracy=True")
    assert capsys.readouterr().err == f"note: without effect here: --{name}\n"


@pytest.mark.parametrize("mode", ["accuracy", "accuracy_stable"])
def test_a_dual_gpu_mode_implies_its_plain_one(mode, capsys):
    assert flags_of(f"--{mode}_dual_gpu=True") == flags_of(f"--{mode}=True")
    assert f"runs as --{mode};" in capsys.readouterr().err


def test_flags_become_settings():
    flags = flags_of(
        "--accuracy_stable --test_cpu true --test_amp=True --atol 0 --random_seed=7 --allow paddle._C_ops.*"
    )
    settings = flags.settings()
    assert (settings.repeat, settings.mode, settings.seed, settings.device) == (2, "amp", 7, "cpu")
    assert (settings.tolerance, settings.allow) == (Tolerance(rtol=0.01, atol=0), ("paddle._C_ops.*",))
    assert flags.jobs(settings) is None


def test_bitwise_alignment_replaces_the_tolerance(capsys):
    assert flags_of("--accuracy --test_cpu --bitwise_alignment --rtol=1").settings().tolerance == Tolerance(
        bitwise=True
    )
    assert "without effect here: --rtol" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "grad"),
    [
        ("--paddle_cinn", False),
        ("--paddle_cinn --test_backward=True", True),
        ("--accuracy --test_backward=False", True),
    ],
)
def test_only_cinn_needs_test_backward(text, grad, capsys):
    assert read_line(flags_of(text), call("abs"), "").grad is grad
    assert ("--test_backward" in capsys.readouterr().err) == ("--accuracy" in text)


def test_flags_choose_devices_and_lanes(tmp_path):
    """Only the counts of devices come from the interpreter, so a script that prints them will do."""
    python = tmp_path / "python"
    python.write_text(f"""#!{sys.executable}\nprint('{{"gpu": 8, "npu": 2}}')""")
    python.chmod(0o755)

    def chosen(text):
        flags = flags_of(f"--target-python={python} {text}")
        settings = flags.settings()
        return settings.device, flags.jobs(settings), settings.oracle, settings.oracle_python

    assert chosen("--accuracy --gpu_ids -1 --num_gpus -1") == ("gpu:0,1,2,3,4,5,6,7", None, "torch", None)
    assert chosen("--paddle_only --gpu_ids=1,4-6 --num_gpus=3 --num_workers_per_gpu=2") == (
        "gpu:1,4,5",
        6,
        "none",
        None,
    )
    assert chosen("--paddle_custom_device --num_workers_per_gpu=2") == ("npu:0,1", 4, "paddle", str(python))
    with pytest.raises(UsageError, match="no GPU 8"):
        chosen("--accuracy --num_gpus=9")


def test_a_line_that_an_earlier_release_could_not_read_keeps_its_result(tmp_path):
    line = "paddle.zeros(paddle.Size([3]), )"
    folder = RunFolder(tmp_path)
    folder.write_info(RunInfo())
    journal.rewrite(folder, [Result("ab" * 8, "", "", line, "", [], "invalid", [])])
    (tmp_path / "checkpoint.txt").write_text(f" {line}\n")
    assert LineProgress(flags_of("--accuracy"), LogDir(tmp_path), []).recall(folder)
    assert [result.id for result in folder.results()] == ["ab" * 8]


RAISED = Error("ValueError", "no", "forward")
DIED = Error("SIGSEGV", "", "forward", died=True)
HUNG = Error("timeout", "", "forward")
CUDA = Error("OSError", "(External) CUDA error(700), an illegal memory access was encountered.", "forward")

# The verdict, the reason and the error; then the class, and the one that the first release gave.
CLASSIFIED = [
    ("pass", None, None, "pass", "pass"),
    ("mismatch", None, None, "paddle_accuracy", "accuracy_error"),
    ("missing_error", None, None, "paddle_accuracy", "accuracy_error"),
    ("target_error", None, RAISED, "paddle_error", "paddle_error"),
    ("target_error", None, CUDA, "paddle_cuda", "paddle_error"),
    ("crash", None, CUDA, "paddle_cuda", "crash"),
    ("crash", None, DIED, "paddle_crash", "crash"),
    ("timeout", None, HUNG, "timeout", "timeout"),
    ("flaky", None, None, "paddle_bitwise", "accuracy_error"),
    ("flaky", None, DIED, "paddle_crash", "crash"),
    ("flaky", None, HUNG, "timeout", "timeout"),
    ("flaky", None, RAISED, "paddle_error", "paddle_error"),
    ("unsupported", Reason.TARGET_LACKS, RAISED, "skip", "skip"),
    ("rejected", Reason.INVALID_CALL, RAISED, "both_error", "torch_error"),
    ("rejected", Reason.UNDOCUMENTED_USE, RAISED, "skip", "torch_error"),
    ("inconclusive", Reason.ORACLE_REFUSED, None, "torch_only_error", "torch_error"),
    ("inconclusive", Reason.ORACLE_LACKS, None, "config_convert", "torch_error"),
    ("inconclusive", Reason.ORACLE_FAILED, None, "torch_error", "torch_error"),
    ("inconclusive", Reason.TARGET_OUT_OF_MEMORY, RAISED, "oom", "oom"),
    ("inconclusive", Reason.NO_ROOM_FOR_TRUTH, None, "oom", "skip"),
    ("inconclusive", Reason.NO_INPUTS, None, "config_input", "skip"),
    ("inconclusive", Reason.UNSPECIFIED, None, "config_convert", "skip"),
    ("inconclusive", Reason.ILL_CONDITIONED, None, "skip", "skip"),
    ("invalid", Reason.UNREADABLE, None, "config_parse", "skip"),
]


def result_of(verdict, reason=None, error=None, kinds=()):
    findings = [Finding(kind, "forward", "") for kind in kinds]
    return Result("0", "", "", "", "", [], verdict, findings, reason_code=reason, error=error)


@pytest.mark.parametrize(("verdict", "reason", "error", "expected", "former"), CLASSIFIED)
def test_each_class(verdict, reason, error, expected, former):
    result = result_of(verdict, reason, error)
    assert (class_of(result), former_class_of(result)) == (expected, former)


def test_without_an_oracle_every_exception_is_paddles():
    assert class_of(result_of("inconclusive", Reason.NO_ORACLE), alone=True) == "pass"
    for reason in (Reason.NO_ORACLE, Reason.NO_ORACLE_GRADIENT, Reason.NO_INPUTS):
        assert class_of(result_of("inconclusive", reason, RAISED), alone=True) == "paddle_error"


def test_every_class_is_reached():
    assert {row[3] for row in CLASSIFIED} == set(CLASSES)


def test_a_wrong_shape_is_more_than_a_bitwise_difference():
    assert class_of(result_of("mismatch", kinds=["value"]), bitwise=True) == "paddle_bitwise"
    assert class_of(result_of("mismatch", kinds=["shape"]), bitwise=True) == "paddle_accuracy"


@pytest.mark.parametrize("mode", ["paddle_gpu_performance", "torch_gpu_performance", "paddle_torch_gpu_performance"])
def test_a_performance_mode_times_both_sides(mode):
    settings = flags_of(f"--{mode}=True --test_cpu=True").settings()
    assert settings.time and settings.oracle == "torch"


def test_the_sanitizer_is_the_wrapper_and_its_report_is_a_cuda_error():
    def wrapper(more):
        return flags_of(f"--accuracy=True --test_cpu=True {more}").settings().wrapper

    assert wrapper("--use_compute_sanitizer=True --sanitizer_error_exitcode=86").startswith("compute-sanitizer ")
    assert wrapper("--use_compute_sanitizer=True --sanitizer_command=valgrind") == "valgrind"
    assert wrapper("--sanitizer_command=valgrind") is None
    error = Error(REPORTED, "the wrapper reported: Invalid __global__ read of size 4 bytes", "forward", died=True)
    assert class_of(Result("0" * 16, "", "", "", "", [], "crash", [], error=error)) == "paddle_cuda"


def test_advice_names_its_own_flag_and_leaves_the_path_alone(tmp_path):
    folder = tmp_path / "run--out"
    folder.mkdir()
    (folder / "report.html").touch()
    words = ["--accuracy", "--test_cpu", "--api_config=paddle.abs(1)", f"--log_dir={folder}"]
    with pytest.raises(UsageError) as caught:
        command(words, standalone_mode=False)
    assert str(caught.value) == f"{folder}/report.html was not written by conformance; use another --log_dir"
