"""A user's own kernel against a reference, in one line."""

import subprocess
import sys

import pytest
import torch

from conformance import UsageError, assert_conforms


def rms_norm(x, weight, eps):
    wide = x.float()
    return (wide * torch.rsqrt(wide.square().mean(-1, keepdim=True) + eps)).to(x.dtype) * weight


def rms_norm_reference(x, weight, eps):
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + eps) * weight


def softmax_reference(x):
    return torch.softmax(x.float(), -1).to(x.dtype)


class Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        y = torch.softmax(x.float(), -1).to(x.dtype)
        ctx.save_for_backward(y)
        return y

    @staticmethod
    def backward(ctx, cotangent):
        (y,) = ctx.saved_tensors
        return y * (cotangent - (cotangent * y).sum(-1, keepdim=True))


def swiglu(x):
    gate, value = x.chunk(2, -1)
    return (torch.nn.functional.silu(gate.float()) * value.float()).to(x.dtype)


def swiglu_reference(x):
    half = x.shape[-1] // 2
    gate, value = x.unflatten(-1, (2, half)).unbind(-2)
    return gate * torch.sigmoid(gate) * value


def rms_norm_in_half(x, weight, eps):
    return rms_norm_reference(x, weight, eps)


def softmax_without_the_maximum(x):
    powers = x.float().exp()
    return (powers / powers.sum(-1, keepdim=True)).to(x.dtype)


def swiglu_by_exp(x):
    gate, value = x.chunk(2, -1)
    return gate * gate.exp() / (1 + gate.exp()) * value


def without_its_tail(kernel):
    def dropped(*args):
        y = kernel(*args)
        return y * (torch.arange(y.shape[-1]) < 1024)

    return dropped


def with_a_wrong_gradient(kernel):
    def wrong(*args):
        y = kernel(*args)
        if y.requires_grad:
            y.register_hook(lambda cotangent: cotangent * 1.15)
        return y

    return wrong


def examples(name, dtype):
    generator = torch.Generator().manual_seed(0)
    x, weight = (torch.randn(shape, generator=generator).to(dtype) for shape in ((4, 64), (64,)))
    return (x, weight, 1e-6) if name == "rms_norm" else (x,)


KERNELS = {
    "rms_norm": (rms_norm, rms_norm_reference, rms_norm_in_half),
    "softmax": (Softmax.apply, softmax_reference, softmax_without_the_maximum),
    "swiglu": (swiglu, swiglu_reference, swiglu_by_exp),
}


@pytest.mark.parametrize("name", KERNELS)
def test_a_correct_kernel_passes(name):
    kernel, reference, _ = KERNELS[name]
    assert_conforms(kernel, reference, *examples(name, torch.float16), dtypes=[torch.bfloat16, "float32"])


@pytest.mark.parametrize("name", KERNELS)
def test_an_overflow_a_dropped_tail_and_a_wrong_gradient_fail(name):
    kernel, reference, overflowing = KERNELS[name]
    with pytest.raises(AssertionError, match="elements wrong"):
        assert_conforms(overflowing, reference, *examples(name, torch.float16))
    with pytest.raises(AssertionError, match="output: "):
        assert_conforms(without_its_tail(kernel), reference, *examples(name, torch.float16))
    with pytest.raises(AssertionError, match="gradient of "):
        assert_conforms(with_a_wrong_gradient(kernel), reference, *examples(name, torch.bfloat16))


def test_the_error_has_a_shrunk_input_and_a_script(tmp_path):
    with pytest.raises(AssertionError, match=r'Tensor\(\[1\],"float16"') as caught:
        assert_conforms(rms_norm_in_half, rms_norm_reference, *examples("rms_norm", torch.float16))
    script = str(caught.value).partition("This script shows it:")[2]
    for kernel, status in (("rms_norm_in_half", 1), ("rms_norm", 0)):
        text = script.replace("import rms_norm_in_half", f"import {kernel}")
        done = subprocess.run([sys.executable, "-c", text], cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert (done.returncode, "AssertionError" in done.stderr) == (status, bool(status)), done.stderr


def test_closures_indices_and_functions_without_gradients():
    table, index = torch.randn(6, 8), torch.tensor([0, 5, 2])
    assert_conforms(
        lambda x, i: table.to(x.dtype)[i] * x, lambda x, i: x * table.to(x.dtype)[i], torch.randn(3, 8), index
    )
    with pytest.raises(AssertionError, match="give grad=False"):
        assert_conforms(lambda x: x.detach() * 2, lambda x: x * 2, table)
    assert_conforms(lambda x: x.detach() * 2, lambda x: x * 2, table, grad=False)


def test_bad_examples_are_named():
    with pytest.raises(UsageError, match="and got int"):
        assert_conforms(abs, abs, 3)
    with pytest.raises(UsageError, match="the reference refuses the examples"):
        assert_conforms(torch.abs, torch.mm, torch.ones(2))


@pytest.mark.parametrize("name", ["paddle", "jax.numpy"])
def test_other_frameworks(name):
    framework = pytest.importorskip(name)
    x = framework.linspace(-2, 2, 8)
    assert_conforms(lambda x: framework.tanh(x) * x, lambda x: x * framework.tanh(x), x)
    with pytest.raises(AssertionError, match="output: "):
        assert_conforms(lambda x: framework.tanh(x) * 1.0001, framework.tanh, x)
