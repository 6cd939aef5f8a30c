"""A user's own kernel against a reference, in one line."""

import sys
from pathlib import Path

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
    """Its only fault is that large squares overflow."""
    return rms_norm(x, weight, eps) * x.square().isfinite().all(-1, keepdim=True)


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


@pytest.fixture
def unshrunk(monkeypatch):
    """Shrinking takes most of a failure's time, and has a test of its own."""
    monkeypatch.setattr("conformance.frontends.kernels.search._SHRINK_SECONDS", 0)


@pytest.mark.parametrize("name", KERNELS)
def test_a_correct_kernel_passes(name):
    kernel, reference, _ = KERNELS[name]
    assert_conforms(kernel, reference, *examples(name, torch.float16), dtypes=[torch.bfloat16, "float32"])


@pytest.mark.parametrize("name", KERNELS)
def test_an_overflow_a_dropped_tail_and_a_wrong_gradient_fail(name, unshrunk):
    kernel, reference, overflowing = KERNELS[name]
    with pytest.raises(AssertionError, match="output: "):
        assert_conforms(overflowing, reference, *examples(name, torch.float16))
    with pytest.raises(AssertionError, match="output: "):
        assert_conforms(without_its_tail(kernel), reference, *examples(name, torch.float16))
    with pytest.raises(AssertionError, match="gradient of "):
        assert_conforms(with_a_wrong_gradient(kernel), reference, *examples(name, torch.float16))


def test_the_error_has_a_shrunk_input_and_a_script(monkeypatch):
    monkeypatch.setattr("conformance.frontends.kernels.search._SHRINK_SECONDS", 100)  # it ends long before that
    monkeypatch.setattr("sys.path", list(sys.path))
    with pytest.raises(AssertionError, match=r'function\(Tensor\(\[1\],"float16"') as caught:
        assert_conforms(rms_norm_in_half, rms_norm_reference, *examples("rms_norm", torch.float16))
    script = str(caught.value).partition("This script shows it:")[2]
    assert f"sys.path.append({str(Path(__file__).parent)!r})" in script
    with pytest.raises(AssertionError):
        exec(script, {})
    exec(script.replace("import rms_norm_in_half", "import rms_norm"), {})


def test_late_digits_can_be_accepted_and_hide_nothing_worse(unshrunk):
    def nearly(x):
        return x * 1.00001

    def nearly_and_clipped(x):
        return nearly(x).clamp(max=100)

    x = torch.linspace(-2, 2, 8)
    with pytest.raises(AssertionError, match="Only late digits"):
        assert_conforms(nearly, torch.clone, x, grad=False)
    assert_conforms(nearly, torch.clone, x, grad=False, fail_on="major")
    for fail_on in ("minor", "major"):
        with pytest.raises(AssertionError, match=r"\] 100\.0, expected"):
            assert_conforms(nearly_and_clipped, torch.clone, x, grad=False, fail_on=fail_on)


def test_a_reference_with_float32_weights_of_its_own(unshrunk):
    generator = torch.Generator().manual_seed(0)
    x, weight, bias = (torch.randn(shape, generator=generator) for shape in ((4, 8), (5, 8), (5,)))

    def reference(x):
        return torch.nn.functional.linear(x, weight, bias)

    assert_conforms(lambda x: (x[..., None, :] * weight).flip(-1).sum(-1) + bias, reference, x)
    with pytest.raises(AssertionError, match="output: "):
        assert_conforms(lambda x: reference(x) * 1.01, reference, x)


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        (lambda x: {"y": x}, "the reference returns {'y'"),
        (lambda x: None, "the reference returns nothing"),
        (torch.no_grad()(lambda x: x * 2), "the reference gives no gradient"),
    ],
)
def test_a_reference_that_leaves_nothing_to_compare_is_refused(reference, message):
    with pytest.raises(UsageError, match=message):
        assert_conforms(reference, reference, torch.ones(2))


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
def test_other_frameworks(name, unshrunk):
    framework = pytest.importorskip(name)
    x = framework.linspace(-2, 2, 8)
    assert_conforms(lambda x: framework.tanh(x) * x, lambda x: x * framework.tanh(x), x)
    with pytest.raises(AssertionError, match="output: "):
        assert_conforms(lambda x: framework.tanh(x) * 1.0001, framework.tanh, x)
