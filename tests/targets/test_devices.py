import subprocess
import sys

import pytest
from target_kit import needs, session

from conformance.cases.line import parse_line
from conformance.execute.tasks import JudgeTask
from conformance.frameworks.target import device_trouble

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
        ("CUDA error: device-side assert triggered", "sticky"),
        ("cuDNN error: CUDNN_STATUS_NOT_SUPPORTED", ""),
        ("the axis is out of range", ""),
    ],
)
def test_device_errors_are_told_apart(message, kind):
    assert device_trouble(message) == kind
