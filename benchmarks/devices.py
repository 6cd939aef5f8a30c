"""Checks what the tool does on a device, with torch, JAX and a small Triton kernel.

python benchmarks/devices.py gpu     from a plain checkout, with no network
python benchmarks/devices.py cpu     runs the checks that need no device, to try this script itself

The tool need not be installed, but the libraries under `dependencies` in pyproject.toml must be there.
It prints one line a check, and exits 1 if any fails. A check whose library is missing is skipped.
"""

import importlib.util
import os
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import conformance  # noqa: E402

# On a device each fresh process imports the framework again, so the lists are short and mostly pass.
CALLS = [
    'tanh(Tensor([4099],"float32"))',
    'exp(Tensor([33],"float16",fill="special"))',
    'sum(Tensor([1031, 3],"bfloat16"), 0)',
    'cumsum(Tensor([3, 0],"float64"), 0)',
    'matmul(Tensor([64, 256],"float32"), Tensor([256, 64],"float32"))',  # fails if TF32 is on
    'linalg.inv(Tensor([4, 4],"float64"))',
    'argmax(Tensor([2050],"float32",fill="ties"))',
]
SINE = 'torch.sin(Tensor([3],"float32"))'


class Skipped(Exception):
    pass


def needs(module: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise Skipped(f"{module} is not installed")


def expect(verdicts: list[str], calls: list[str], **options: Any) -> list[conformance.Result]:
    results = conformance.run_cases(calls=calls, jobs=1, **options)
    found = [result.verdict for result in results]
    assert found == verdicts, [(result.call, result.verdict, result.reason) for result in results]
    return results


def torch_agrees_with_the_cpu(device: str) -> None:
    calls = [f"torch.{call}" for call in [*CALLS, 'sin(Tensor([3, 4],"float32",layout="transposed"))']]
    expect(["pass"] * len(calls), calls, device=device, infer=True)


def jax_agrees_with_the_oracle(device: str) -> None:
    needs("jax")
    expect(["pass"] * len(CALLS), [f"jax.numpy.{call}" for call in CALLS], device=device, infer=True)


def a_missing_device_is_an_error(device: str) -> None:
    try:
        conformance.run_cases(calls=SINE, device="gpu:99")
    except conformance.UsageError as error:
        assert "has no device" in str(error), error
    else:
        raise AssertionError("the run started")


def a_trap_is_a_refusal_and_costs_one_case(device: str) -> None:
    beyond = 'torch.gather(Tensor([3],"float32"), 0, Tensor([1],"int64",values=[7]))'
    expect(["rejected", "pass"], [beyond, SINE], device=device)


def lack_of_memory_is_inconclusive(device: str) -> None:
    if device == "cpu":
        raise Skipped("it needs a device")
    expect(["inconclusive", "inconclusive"], ["torch.ones(list[400000,400000,])", SINE], device=device, oracle="none")


def atomics_are_no_failure_under_repeat(device: str) -> None:
    call = 'torch.index_add(Tensor([2],"float32"), 0, Tensor([4099],"int64"), Tensor([4099],"float32"))'
    expect(["pass"], [call], device=device, repeat=2)


def autocast_is_noticed_only_where_it_acts(device: str) -> None:
    product, sine = expect(["pass", "pass"], [f"torch.{CALLS[4]}", SINE], device=device, mode="amp")
    assert "took effect" in product.notes[-1] and "changed nothing" in sine.notes[-1], (product.notes, sine.notes)


def compiled_calls_agree(device: str) -> None:
    expect(["pass"], [SINE], device=device, mode="compiled")


def a_large_case_is_judged(device: str) -> None:
    expect(["pass", "pass"], ['torch.abs(Tensor([9000000],"float32"))', SINE], device=device)


def a_triton_kernel_is_judged(device: str) -> None:
    needs("triton")
    if device == "cpu":
        os.environ["TRITON_INTERPRET"] = "1"  # read as the kernel is defined
    import torch
    from triton_square import square

    example = torch.randn(100, device=device.replace("gpu", "cuda"), dtype=torch.float16)
    conformance.assert_conforms(square, torch.square, example, grad=False)
    try:
        conformance.assert_conforms(lambda x: square(x, most_blocks=1), torch.square, example, grad=False)
    except AssertionError as error:
        assert "elements wrong" in str(error), error
    else:
        raise AssertionError("a dropped tail passed")


CHECKS: list[Callable[[str], None]] = [
    torch_agrees_with_the_cpu,
    jax_agrees_with_the_oracle,
    a_missing_device_is_an_error,
    a_trap_is_a_refusal_and_costs_one_case,
    lack_of_memory_is_inconclusive,
    atomics_are_no_failure_under_repeat,
    autocast_is_noticed_only_where_it_acts,
    compiled_calls_agree,
    a_large_case_is_judged,
    a_triton_kernel_is_judged,
]


def main(device: str) -> int:
    failures = 0
    for check in CHECKS:
        began = time.monotonic()
        try:
            check(device)
            outcome = "ok"
        except Skipped as why:
            outcome = f"skipped: {why}"
        except Exception:
            failures += 1
            outcome = f"FAILED\n{traceback.format_exc()}"
        print(f"{check.__name__.replace('_', ' ')} ({time.monotonic() - began:.0f} s): {outcome}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
