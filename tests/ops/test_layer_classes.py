"""The oracles of layers and initializers: against torch's own modules, and against samplers that are slightly wrong."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from conformance.frameworks.registry import find_class
from conformance.spec.binding import bind
from conformance.spec.members import build
from conformance.spec.rules import Evaluation, Unspecified


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def oracle(name, state, *args, **kwargs):
    """The state must be all that the declaration lists for these arguments, in the same shapes."""
    kind = find_class(f"paddle.nn.{name}")
    arguments = bind(kind.constructor, args, kwargs).args
    declared = {key: item.shape for key, item in kind.states(SimpleNamespace(**arguments)).items()}
    assert declared == {key: tuple(tensor.shape) for key, tensor in state.items()}
    return build(kind.oracle, kind.constructor, arguments, state)


def randn(*shape):
    return torch.randn(shape, dtype=torch.float64)


def recurrent_state(module):
    state = {}
    for key, tensor in module.state_dict().items():
        name, _, place = key.partition("_l")
        cell = "cell_bw" if place.endswith("reverse") else "cell_fw"
        if name == "weight_hr":
            name, tensor = "weight_ho", tensor.T
        state[f"{place[0]}.{cell}.{name}"] = tensor
    return state


@pytest.mark.parametrize(
    ("name", "theirs", "options", "widths"),
    [
        ("SimpleRNN", torch.nn.RNN, {}, [4]),
        ("GRU", torch.nn.GRU, {}, [4]),
        ("LSTM", torch.nn.LSTM, {}, [4, 4]),
        ("LSTM", torch.nn.LSTM, {"proj_size": 2}, [2, 4]),
    ],
)
def test_recurrent_layers_agree_with_torch_on_padded_sequences(name, theirs, options, widths):
    module = theirs(3, 4, num_layers=2, bidirectional=True, batch_first=True, **options).double()
    x, lengths = randn(3, 5, 3), torch.tensor([2, 5, 1])
    initial = tuple(randn(4, 3, width) for width in widths)
    initial = initial if name == "LSTM" else initial[0]
    packed, final = module(torch.nn.utils.rnn.pack_padded_sequence(x, lengths, True, enforce_sorted=False), initial)
    outputs, _ = torch.nn.utils.rnn.pad_packed_sequence(packed, True)

    ours = oracle(name, recurrent_state(module), 3, 4, 2, "bidirect", **options)
    torch.testing.assert_close(ours(x, initial, lengths), (outputs, final))


def transformer_state(module):
    state = {}
    for key, tensor in module.state_dict().items():
        key = key.replace("multihead_attn", "cross_attn")
        if "in_proj_" in key:
            for name, part in zip("qkv", tensor.chunk(3)):
                state[key.replace("in_proj_", f"{name}_proj.")] = part.t()
        else:
            state[key] = tensor.t()
    return state


@pytest.mark.filterwarnings("ignore:enable_nested_tensor")
@pytest.mark.parametrize("norm_first", [False, True])
def test_transformer_agrees_with_torch(norm_first):
    module = torch.nn.Transformer(6, 2, 2, 2, 5, 0.0, "gelu", batch_first=True, norm_first=norm_first).double()
    for tensor in module.parameters():
        torch.nn.init.uniform_(tensor, -1, 1)
    source, target = randn(2, 4, 6), randn(2, 3, 6)
    kept = [torch.ones(shape, dtype=torch.bool).tril() for shape in ((4, 4), (3, 3), (3, 4))]

    ours = oracle("Transformer", transformer_state(module), 6, 2, 2, 2, 5, 0.0, "gelu", normalize_before=norm_first)
    torch.testing.assert_close(ours(source, target, *kept), module(source, target, *(~mask for mask in kept)))


def test_dropout_inside_a_layer_is_open_only_in_training():
    module = torch.nn.TransformerEncoderLayer(4, 2, 3, batch_first=True).double().eval()
    ours, x = oracle("TransformerEncoderLayer", transformer_state(module), 4, 2, 3), randn(2, 3, 4)
    with pytest.raises(Unspecified, match="random"):
        ours(x)
    ours.eval()
    torch.testing.assert_close(ours(x), module(x))


@pytest.mark.parametrize("mode", ["zeros", "reflect", "replicate", "circular"])
def test_padding_modes_agree_with_torch(mode):
    options = dict(padding=(1, 2), groups=2, bias=False, padding_mode=mode)
    module, x = torch.nn.Conv2d(4, 6, (2, 3), **options).double(), randn(2, 4, 4, 5)
    torch.testing.assert_close(oracle("Conv2D", module.state_dict(), 4, 6, (2, 3), **options)(x), module(x))


def test_spectral_norm_converges_to_the_largest_singular_value():
    weight = randn(3, 4)
    ours = oracle("SpectralNorm", {"weight_u": randn(4), "weight_v": randn(3)}, [3, 4], dim=1, power_iters=200)
    torch.testing.assert_close(ours(weight), weight / torch.linalg.matrix_norm(weight, 2))


@pytest.mark.parametrize("factor", [2, 3, 4])
def test_the_bilinear_kernel_upsamples(factor):
    size, x = 2 * factor - factor % 2, randn(1, 1, 4, 4)
    kernel = oracle("initializer.Bilinear", {})(randn(1, 1, size, size))
    spread = torch.nn.functional.conv_transpose2d(x, kernel, stride=factor, padding=factor // 2)
    expected = torch.nn.functional.interpolate(x, scale_factor=factor, mode="bilinear")
    inside = (..., slice(factor, -factor), slice(factor, -factor))
    torch.testing.assert_close(spread[inside], expected[inside])


def holds(name, sample, **arguments):
    whole = find_class(f"paddle.nn.initializer.{name}").members["__call__"].whole
    sample = sample.numpy()
    a = SimpleNamespace(**whole.signature.defaults | arguments | {"param": sample})
    with Evaluation():
        return all(np.all(fact) for fact in whole.choices.properties([sample], a).values())


INIT = torch.nn.init


@pytest.mark.parametrize(
    ("name", "arguments", "fill"),
    [
        ("Uniform", {}, lambda x: INIT.uniform_(x, -1, 1)),
        ("Normal", {"std": 0.02}, lambda x: INIT.normal_(x, 0, 0.02)),
        ("TruncatedNormal", {"std": 3.0}, lambda x: INIT.trunc_normal_(x, 0, 3)),
        ("XavierNormal", {"gain": 2.0}, lambda x: INIT.xavier_normal_(x, 2.0)),
        ("XavierUniform", {}, INIT.xavier_uniform_),
        ("KaimingNormal", {"mode": "fan_out"}, lambda x: INIT.kaiming_normal_(x, mode="fan_out")),
        (
            "KaimingUniform",
            {"nonlinearity": "leaky_relu", "negative_slope": 2.0},
            lambda x: INIT.kaiming_uniform_(x, 2),
        ),
        ("Orthogonal", {"gain": 2.0}, lambda x: INIT.orthogonal_(x, 2.0)),
    ],
)
def test_a_law_takes_torchs_sample_and_refuses_a_narrower_one(name, arguments, fill):
    sample = fill(randn(60, 20, 5, 5))
    assert holds(name, sample, **arguments)
    assert not holds(name, 0.85 * sample, **arguments)


def test_a_matrix_has_its_fan_in_first():
    assert holds("KaimingNormal", randn(300, 100) * math.sqrt(2 / 300))
    assert not holds("KaimingNormal", INIT.kaiming_normal_(randn(300, 100)))
