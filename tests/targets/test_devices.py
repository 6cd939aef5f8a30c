import subprocess
import sys

import pytest
from target_kit import needs, session

from conformance.cases.line import parse_line
from conformance.execute.tasks import JudgeTask
from conformance.frameworks.devices import device_trouble
from conformance.frameworks.jax.target import JaxTarget
from conformance.frameworks.paddle.dialect import PaddleDialect
from conformance.model.case import Tolerance

ACCELERATOR = {"target": "faulty_targets:Accelerator", "oracle": "numpy"}


def unary(name, size=3):
    return f'paddle.{name}(Tensor([{size}],"float32"), )'


@pytest.mark.parametrize(
    ("api", "device"),
    [
        pytest.param("paddle.sin", "gpu:99", marks=needs("paddle")),
        pytest.param("jax.numpy.sin", "gpu:98,99", marks=needs("jax")),
        ("torch.sin", "meta"),
    ],
)
def test_a_device_that_is_not_there_is_an_error(api, device, tmp_path):
    call = f'{api}(Tensor([3],"float32"), )'
    command = [sys.executable, "-m", "conformance", "run", "--call", call, "--device", device, "--oracle", "numpy"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 2
    assert f"has no device {device.partition(',')[0]}" in done.stderr


def test_lanes_spread_over_devices():
    with session(device="accel:0,1", **ACCELERATOR) as run:
        tasks = [JudgeTask([parse_line(unary("sin", size))]) for size in (2, 3)]
        units = {results[0].notes[0].split()[0] for _, results in run.engine.map(tasks)}
    assert units == {"accel:0", "accel:1"}


def test_a_sticky_error_costs_one_case_and_lack_of_memory_is_no_crash():
    with session(device="accel:0", **ACCELERATOR) as run:
        results = run(unary("sinh"), unary("sin"), unary("cosh"), unary("cos"))
    assert [result.verdict for result in results] == ["crash", "pass", "inconclusive", "pass"]
    assert "device error" in results[0].reason and "out of memory" in results[2].reason


def test_a_process_that_has_served_its_cases_is_replaced():
    with session(device="accel:0", **ACCELERATOR) as run:
        results = run(*(unary("sin", size) for size in range(1, 7))) + run(unary("cos"), unary("tan"))
    assert {result.verdict for result in results} == {"pass"}
    processes = [result.notes[0] for result in results]
    assert [processes.count(process) for process in dict.fromkeys(processes)] == [3, 3, 2]


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("CUDA out of memory. Tried to allocate 2.00 GiB", "memory"),
        ("RESOURCE_EXHAUSTED: Failed to allocate request", "memory"),
        ("(External) CUDA error(700), an illegal memory access was encountered.", "sticky"),
        ("INTERNAL: CUDA_ERROR_LAUNCH_FAILED", "sticky"),
        ("CUDA error: device-side assert triggered", "trap"),
        ("(External) CUDA error(719), unspecified launch failure.", "trap"),
        ("(External) CUDA error(1), invalid argument.", ""),
        ("(External) XDNN Error, gather XDNN_RUNTIME_ERROR", "sticky"),
        ("transpose XDNN_NO_ENOUGH_WORKSPACE", "memory"),
        ("ACL error, the error code is : 507011", "sticky"),
        ("the oracle error was large", ""),
        ("cuDNN error: CUDNN_STATUS_NOT_SUPPORTED", ""),
        ("the axis is out of range", ""),
    ],
)
def test_device_errors_are_told_apart(message, kind):
    assert device_trouble(message) == kind


def test_a_trap_refuses_an_invalid_call_and_is_a_crash_on_a_valid_one():
    out_of_range = 'paddle.take(Tensor([3],"float32"), Tensor([1],"int64",values=[7]), )'
    with session(device="accel:0", **ACCELERATOR) as run:
        refused, after, crashed = run(out_of_range, unary("sin"), unary("tanh"))
    assert [result.verdict for result in (refused, after, crashed)] == ["rejected", "pass", "crash"]
    assert refused.notes != after.notes  # the notes name the process


def test_a_large_case_on_a_device_keeps_its_process():
    with session(device="accel:0", **ACCELERATOR) as run:
        large, small = run(unary("sign", 9_000_000), unary("sin"))
    assert (large.verdict, large.notes) == ("pass", small.notes)


def test_noise_is_not_taken_for_autocast():
    with session(target="faulty_targets:Atomics", oracle="numpy", mode="amp") as run:
        right, wrong = run(*(f'paddle.{name}(Tensor([999],"float32",range=[0,1]))' for name in ("sum", "mean")))
    assert (right.verdict, wrong.verdict) == ("pass", "mismatch")
    assert "autocast changed nothing in this call" in right.notes


def test_noise_under_repeat_fails_only_where_bits_must_be_equal():
    call = 'paddle.sum(Tensor([999],"float32",range=[0,1]))'
    with session(target="faulty_targets:Atomics", oracle="numpy", repeat=8) as run:
        result = run(call)
    assert result.verdict == "pass" and any("vary from run to run" in note for note in result.notes)
    with session(target="faulty_targets:Atomics", oracle="none", repeat=8, tolerance=Tolerance(bitwise=True)) as run:
        assert run(call).verdict == "flaky"


@needs("paddle")
def test_paddles_gpus_are_counted():
    program = """
import paddle
from conformance.adapter import PaddleTarget
paddle.is_compiled_with_cuda = lambda: True
paddle.device.cuda.device_count = lambda: 2
PaddleTarget("gpu:2", "eager").start()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=300)
    assert "has no device gpu:2; it has cpu, gpu:0, gpu:1" in done.stderr


def test_a_script_for_a_device_sets_the_runs_flags_before_the_import():
    *before, last = PaddleDialect("gpu:0", "eager").imports()
    assert last == "import paddle"
    assert "'NVIDIA_TF32_OVERRIDE': '0', 'FLAGS_enable_api_kernel_fallback': '0'" in before[-1]


@needs("jax")
def test_jax_says_that_its_amp_is_tf32_on_a_gpu():
    import jax

    target = JaxTarget("gpu", "amp")
    target.jax, target._build, target._device = jax, "", jax.devices("cpu")[0]
    assert target.describe()["tf32"] == "on"
