"""On a machine with a GPU, torch forbids autograd in a process that was forked after a backward pass."""

import os
import subprocess
import sys

import pytest
from target_kit import needs, session


@pytest.fixture(scope="module")
def path_with_a_device(tmp_path_factory):
    """A folder whose package registers an accelerator as torch is imported, as a vendor's does."""
    folder = tmp_path_factory.mktemp("accelerator")
    (folder / "accelerator.py").write_text(
        "def register():\n"
        "    import torch.utils.backend_registration as backends\n"
        "    backends._setup_privateuseone_for_python_backend()\n"
    )
    package = folder / "accelerator-0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: accelerator\nVersion: 0\n")
    (package / "entry_points.txt").write_text("[torch.backends]\naccelerator = accelerator:register\n")
    return str(folder)


def test_the_stand_in_makes_torch_refuse_autograd_after_a_fork(path_with_a_device):
    program = """
import os, torch
def backward():
    torch.ones(1, requires_grad=True).sum().backward()
backward()
if os.fork() == 0:
    backward()
os.wait()
"""
    variables = os.environ | {"PYTHONPATH": path_with_a_device}
    done = subprocess.run([sys.executable, "-c", program], env=variables, capture_output=True, text=True, timeout=300)
    assert "Autograd-and-Fork" in done.stderr


@pytest.mark.parametrize("framework", [pytest.param("paddle", marks=needs("paddle")), "torch"])
def test_gradients_are_compared_where_torch_sees_a_device(path_with_a_device, framework):
    with session(target=framework, environment={"PYTHONPATH": path_with_a_device}) as run:
        result = run(f'{framework}.sin(Tensor([3],"float32"), )')
    assert (result.verdict, result.reason) == ("pass", "")
    assert "gradient" in result.aspects
