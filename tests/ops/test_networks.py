"""Layers, losses and attention: the documented values, and laws that accept right samplers and only those."""

import math
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest
import torch

from conformance.frameworks.registry import find_declaration
from conformance.spec.rules import Evaluation

INF = math.inf
FUSED = "paddle.incubate.nn.functional"


def declared(name):
    return find_declaration(name if "." in name else f"paddle.nn.functional.{name}")


def as_torch(args):
    return {name: torch.tensor(value) if isinstance(value, np.ndarray) else value for name, value in args.items()}


def arguments(name, given):
    return declared(name).signature.defaults | given


def answers(name, **given):
    """The torch answer and the NumPy answer."""
    declaration, args = declared(name), arguments(name, given)
    with np.errstate(all="ignore"):
        second = declaration.apply(declaration.numpy_answer, args)
    return declaration.apply(declaration.torch_answer, as_torch(args)).numpy(), getattr(second, "value", second)


def broken(statements):
    return [statement for statement, holds in statements.items() if not np.all(holds)]


def array(*values):
    return np.array(values)


ONES = np.ones((1, 1, 3, 3))
PAIR = dict(input1=array([1.0, 0.0]), input2=array([0.0, 1.0]), label=array(-1), margin=0.5)
WEIGHTED_HINGE = dict(input=array([0.0, 1.0]), label=array(0), p=2, weight=array(3.0, 1.0))
THREE_CHANNELS = dict(x=np.ones((1, 3, 1)), size=3, alpha=1.0, beta=1.0)
SURE_AND_WRONG = dict(input=array(0.0, 0.0), label=array(1.0, 0.0), reduction="none")
BY_SAMPLE = dict(logit=np.zeros((2, 2)), label=np.zeros((2, 2)), weight=array(1.0, 2.0), reduction="none")
LOG_2 = math.log(2)


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("cross_entropy", dict(input=np.zeros((4, 3)), label=array(0, -100, 2, -100)), math.log(3)),
        ("avg_pool2d", dict(x=ONES, kernel_size=2, padding=1, ceil_mode=True), [1, 1, 0, 1, 1, 0, 0, 0, 0]),
        ("avg_pool2d", dict(x=ONES, kernel_size=2, padding=[0, 1, 0, 1], exclusive=False), [1, 0.5, 0.5, 0.25]),
        ("hardsigmoid", dict(x=array(-3.0, -2.5, 2.5, 3.0), slope=0.25), [0, -0.125, 1.125, 1]),
        ("hardswish", dict(x=array(-INF, 1.0)), [0, 2 / 3]),
        ("cosine_embedding_loss", PAIR, -0.5),
        ("multi_margin_loss", WEIGHTED_HINGE, 18),
        ("local_response_norm", THREE_CHANNELS, [1 / 3, 1 / 4, 1 / 3]),
        ("binary_cross_entropy", SURE_AND_WRONG, [INF, 0]),
        ("binary_cross_entropy_with_logits", BY_SAMPLE, [LOG_2, LOG_2, 2 * LOG_2, 2 * LOG_2]),
        ("normalize", dict(x=array([3e200, 4e200])), [0.6, 0.8]),
        ("pairwise_distance", dict(x=array(3e-200, 4e-200), y=np.zeros(2), epsilon=0), 5e-200),
        ("cosine_similarity", dict(x1=array([3e200, 4e200]), x2=array([1e200, 0])), 0.6),
        ("layer_norm", dict(x=array([1e200, -1e200]), normalized_shape=2), [1, -1]),
    ],
)
def test_both_answers_give_the_documented_value(name, given, expected):
    for found in answers(name, **given):
        np.testing.assert_allclose(np.ravel(found), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "given", "in_torch"),
    [
        ("hardswish", dict(x=array(-INF, 1.0)), lambda x: torch.nn.functional.hardswish(x)),
        ("cosine_embedding_loss", PAIR, torch.nn.functional.cosine_embedding_loss),
        ("local_response_norm", THREE_CHANNELS, torch.nn.functional.local_response_norm),
        (
            "multi_margin_loss",
            WEIGHTED_HINGE,
            lambda input, label, p, weight: torch.nn.functional.multi_margin_loss(input, label, p, weight=weight),
        ),
        (
            "binary_cross_entropy",
            SURE_AND_WRONG,
            lambda input, label, how: torch.nn.functional.binary_cross_entropy(input, label, reduction=how),
        ),
        (
            "binary_cross_entropy_with_logits",
            BY_SAMPLE,
            lambda x, y, weight, how: torch.nn.functional.binary_cross_entropy_with_logits(x, y, weight, reduction=how),
        ),
    ],
)
def test_what_is_said_of_torch_is_what_torch_does(name, given, in_torch):
    declaration = declared(name)
    variant = declaration.apply(declaration.torch_variant.answer, as_torch(arguments(name, given)))
    np.testing.assert_allclose(variant, in_torch(*as_torch(given).values()))
    assert not np.allclose(variant, answers(name, **given)[0])


@pytest.mark.parametrize(
    ("name", "given", "shape"),
    [
        ("interpolate", dict(x=ONES, size=[2, 5], scale_factor=2), (1, 1, 2, 5)),
        ("conv2d_transpose", dict(x=ONES, weight=ONES, stride=2, output_size=[9, 9]), (1, 1, 9, 9)),
    ],
)
def test_a_documented_call_may_not_be_refused(name, given, shape):
    with Evaluation() as evaluation:
        assert [found.shape for found in answers(name, **given)] == [shape, shape]
    assert not evaluation.refusable


@pytest.mark.parametrize(
    "name",
    [
        "sigmoid",
        "log_sigmoid",
        "softplus",
        "tanh",
        "tanhshrink",
        "softsign",
        "elu",
        "celu",
        "selu",
        "silu",
        "swish",
        "mish",
        "gelu",
    ],
)
def test_a_precise_activation_agrees_with_torch_on_ordinary_input(name):
    declaration, x = declared(name), array(-2.5, -0.75, 0.5, 2.0)
    calls = [arguments(name, dict(x=mpmath.mpf(value))) for value in x]
    found = [float(declaration.apply(declaration.rounding.precise, args)) for args in calls]
    np.testing.assert_allclose(found, answers(name, x=x)[0], rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [("softplus", -17, 4.139937633e-8), ("gelu", -10, -7.619853024e-23), ("tanhshrink", 3e-40, 9e-120)],
)
def test_a_precise_activation_keeps_its_tail(name, x, expected):
    declaration = declared(name)
    found = declaration.apply(declaration.rounding.precise, arguments(name, dict(x=mpmath.mpf(x))))
    np.testing.assert_allclose(float(found), expected, rtol=1e-9)


class Sample:
    """One draw of the torch answer in float32, with its gradients. The laws are asked about it, or about a fake."""

    def __init__(self, name, given, seed=0, drawn_with=None):
        self.declaration, self.a = declared(name), SimpleNamespace(**arguments(name, given))
        args = as_torch(arguments(name, given | (drawn_with or {})))
        inputs = {key: value.float().requires_grad_() for key, value in args.items() if is_float(value)}
        torch.manual_seed(seed)
        results = self.declaration.apply(self.declaration.torch_answer, args | inputs)
        results = results if isinstance(results, tuple) else (results,)
        cotangent = torch.rand(results[0].shape) * 2 - 1
        gradients = torch.autograd.grad(results[0], list(inputs.values()), cotangent)
        self.outputs = [result.detach().double().numpy() for result in results]
        self.cotangents = [cotangent.double().numpy()]
        self.gradients = {key: gradient.double().numpy() for key, gradient in zip(inputs, gradients)}

    def faults(self, first_output=None):
        outputs = self.outputs if first_output is None else [first_output, *self.outputs[1:]]
        with np.errstate(all="ignore"):
            return broken(self.declaration.choices.properties(outputs, self.a))

    def gradient_faults(self, **replaced):
        hook = self.declaration.gradients.gradient_properties
        with np.errstate(all="ignore"):
            return broken(hook(self.outputs, self.cotangents, self.gradients | replaced, self.a))

    def told_gradients(self):
        return self.declaration.gradients.gradient(self.outputs, self.cotangents, self.a)


def is_float(value):
    return torch.is_tensor(value) and value.is_floating_point()


def uniform(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).uniform(-1, 1, shape).astype(np.float32).astype(float)


def with_one_wrong(values, by=0.01):
    values = values.copy()
    values.flat[values.size // 2] += by
    return values


def attention(batch, positions, **given):
    shapes = dict(query=(batch, positions, 4, 8), key=(batch, positions, 2, 8), value=(batch, positions, 2, 8))
    operands = {name: uniform(*shape, seed=at) for at, (name, shape) in enumerate(shapes.items())}
    return operands | dict(dropout_p=0.25) | given


SDPA = "scaled_dot_product_attention"


@pytest.mark.parametrize("positions", [1, 4, 40])
@pytest.mark.parametrize("mask", ["none", "causal", "added", "boolean"])
def test_attention_with_dropout_keeps_its_law(positions, mask):
    bias = uniform(positions, positions)
    masks = {"causal": dict(is_causal=True), "added": dict(attn_mask=bias), "boolean": dict(attn_mask=bias > -0.5)}
    for seed in range(3):
        sample = Sample(SDPA, attention(2, positions, **masks.get(mask, {})), seed)
        assert not sample.faults()
        assert not sample.gradient_faults()


@pytest.mark.parametrize(("batch", "positions"), [(64, 4), (8, 40)])
def test_attention_with_another_dropout_breaks_the_law(batch, positions):
    given = attention(batch, positions)
    sample = Sample(SDPA, given)
    assert sample.faults(np.full_like(sample.outputs[0], 12345))
    assert sample.faults(with_one_wrong(sample.outputs[0], by=1))
    assert sample.faults(sample.outputs[0] * 0.75), "the kept weights are not scaled up"
    assert Sample(SDPA, given, drawn_with=dict(dropout_p=0.0)).faults()
    for name, gradient in sample.gradients.items():
        assert sample.gradient_faults(**{name: gradient * 1.5})


def test_with_few_keys_one_wrong_element_of_attention_is_found():
    sample = Sample(SDPA, attention(2, 4))
    assert sample.faults(with_one_wrong(sample.outputs[0]))
    for name, gradient in sample.gradients.items():
        assert sample.gradient_faults(**{name: with_one_wrong(gradient)})


@pytest.mark.parametrize("temperature", [0.05, 1.0, 4.0])
def test_a_hard_gumbel_sample_has_the_gradient_of_a_soft_one(temperature):
    for seed in range(20):
        sample = Sample("gumbel_softmax", dict(x=3 * uniform(50, 3), hard=True, temperature=temperature), seed)
        assert not sample.faults()
        assert not sample.gradient_faults()
    gradient = sample.gradients["x"]
    for wrong in (gradient * 0, -gradient, gradient * 100, with_one_wrong(gradient)):
        assert sample.gradient_faults(x=wrong)


@pytest.mark.parametrize("name", ["dropout", "rrelu"])
def test_a_zero_hides_only_its_own_gradient(name):
    x = uniform(4, 5)
    x[0, 0] = 0
    sample = Sample(name, dict(x=x))
    np.testing.assert_allclose(sample.told_gradients()["x"], np.where(x == 0, np.nan, sample.gradients["x"]), 1e-6)


def test_a_tie_hides_only_its_own_gradient_in_fractional_pooling():
    x = uniform(1, 2, 7, 7)
    x[0, 0] = 1
    sample = Sample("fractional_max_pool2d", dict(x=x, output_size=3))
    np.testing.assert_allclose(sample.told_gradients()["x"][0, 1], sample.gradients["x"][0, 1], 1e-6)
    assert not sample.gradient_faults()
    tied_and_wrong = sample.gradients["x"].copy()
    tied_and_wrong[0, 0, 3, 3] += 0.01
    assert sample.gradient_faults(x=tied_and_wrong)


RESIDUAL = dict(x=uniform(4, 8, 6), residual=uniform(4, 8, 6, seed=1), ln_scale=uniform(6), ln_bias=uniform(6, seed=1))
FEEDFORWARD = dict(x=uniform(4, 8, 6), linear1_weight=uniform(6, 5), linear2_weight=uniform(5, 6))
FEEDFORWARD |= dict(linear2_bias=uniform(6))
SELF_ATTENTION = dict(x=uniform(4, 8, 6), qkv_weight=uniform(3, 2, 3, 6), linear_weight=uniform(6, 6))
SELF_ATTENTION |= dict(linear_bias=uniform(6))


@pytest.mark.parametrize(
    ("name", "given", "told"),
    [
        ("fused_bias_dropout_residual_layer_norm", RESIDUAL, "ln_bias"),
        ("fused_feedforward", FEEDFORWARD | dict(ln2_bias=uniform(6)), "ln2_bias"),
        ("fused_feedforward", FEEDFORWARD | dict(pre_layer_norm=True, dropout1_rate=0), "linear2_bias"),
        ("fused_feedforward", FEEDFORWARD | dict(pre_layer_norm=True, mode="downscale_in_infer"), None),
        ("fused_multi_head_attention", SELF_ATTENTION | dict(pre_layer_norm=True), None),
        ("fused_multi_head_attention", SELF_ATTENTION | dict(cache_kv=uniform(2, 4, 2, 5, 3)), None),
    ],
)
def test_a_block_with_dropout_keeps_its_law(name, given, told):
    sample = Sample(f"{FUSED}.{name}", given)
    assert not sample.faults()
    assert sample.faults(with_one_wrong(sample.outputs[0], by=100))
    if told:
        np.testing.assert_allclose(sample.told_gradients()[told], sample.gradients[told], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "given", "right", "wrong"),
    [
        ("grid_sample", dict(x=array([[[1.0, 2.0]]]), grid=np.zeros((1, 1, 1, 2)), mode="nearest"), (1, 2), 1.5),
        ("cosine_similarity", dict(x1=array([3e-9, 4e-9]), x2=array([1.0, 0.0])), (0.3, 0.6), 0.7),
        ("cosine_similarity", dict(x1=array([0.0, 0.0]), x2=array([1.0, 0.0])), (0,), 0.1),
        ("dropout", dict(x=array(INF), p=1), (0, math.nan), INF),
    ],
)
def test_an_open_element_may_not_hold_just_anything(name, given, right, wrong):
    declaration, a = declared(name), SimpleNamespace(**arguments(name, given))
    shape = answers(name, **given)[0].shape

    def faults(value):
        with np.errstate(all="ignore"):
            return broken(declaration.choices.properties([np.full(shape, float(value))], a))

    assert np.all(declaration.leeway.undefined(a))
    assert not any(map(faults, right))
    assert faults(wrong)


def test_a_rounded_place_picks_one_of_its_two_neighbours():
    given = dict(x=np.arange(26.0).reshape(1, 1, 1, 26), size=[1, 22])
    declaration, a = declared("interpolate"), SimpleNamespace(**arguments("interpolate", given))
    right, unsure = answers("interpolate", **given)[0], declaration.leeway.undefined(a)
    assert unsure.any()
    assert not broken(declaration.choices.properties([right - unsure], a))
    assert broken(declaration.choices.properties([right + unsure], a))


@pytest.mark.parametrize("algo", ["weight_only_int8", "weight_only_int4", "llm.int8"])
def test_quantised_weights_have_the_documented_form_and_levels(algo):
    name, x = "paddle.nn.quant.weight_quantize", uniform(128, 32)
    declaration, args = declared(name), arguments(name, dict(x=x, algo=algo, arch=80, group_size=64))
    levels, scales = declaration.apply(declaration.torch_answer, args | dict(x=torch.tensor(x).half()))
    assert (levels.shape, levels.dtype, scales.shape, scales.dtype) == ((32, 128), torch.int8, (2, 32), torch.float32)

    def faults(levels):
        return broken(declaration.choices.properties([levels.numpy(), scales.numpy()], SimpleNamespace(**args)))

    assert not faults(levels)
    assert faults(levels // 2)
    assert bool(faults(levels.flip(1))) == (algo == "llm.int8")
