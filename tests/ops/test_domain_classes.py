"""The oracles that the CPU build of Paddle cannot check, or checks only in part: against torch and by hand."""

import pytest
import torch

from conformance.frameworks.registry import find_class, find_declaration
from conformance.spec.binding import bind
from conformance.spec.members import build


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def oracle(name, state, *args, **kwargs):
    kind = find_class(f"paddle.{name}")
    return build(kind.oracle, kind.constructor, bind(kind.constructor, args, kwargs).args, state)


def test_compat_attention_agrees_with_torch():
    options = {"add_bias_kv": True, "add_zero_attn": True}
    module = torch.nn.MultiheadAttention(6, 2, **options)
    query, memory = torch.randn(3, 2, 6), torch.randn(4, 2, 6)
    masks = {"key_padding_mask": torch.rand(2, 4) < 0.4, "attn_mask": torch.rand(4, 3, 4) < 0.4}
    ours = oracle("compat.nn.MultiheadAttention", module.state_dict(), 6, 2, **options)
    torch.testing.assert_close(ours(query, memory, memory, **masks), module(query, memory, memory, **masks))


@pytest.mark.parametrize(("before", "attention", "inner"), [(True, "pre_ln", "_ln1"), (False, "ln", "_ln2")])
def test_the_fused_encoder_agrees_with_torch(before, attention, inner):
    module = torch.nn.TransformerEncoderLayer(6, 2, 5, 0.0, batch_first=True, norm_first=before)
    for parameter in module.parameters():
        torch.nn.init.uniform_(parameter, -1, 1)
    state = {
        "fused_attn.qkv_weight": module.self_attn.in_proj_weight.view(3, 2, 3, 6),
        "fused_attn.qkv_bias": module.self_attn.in_proj_bias.view(3, 2, 3),
        f"fused_attn.{attention}_scale": module.norm1.weight,
        f"fused_attn.{attention}_bias": module.norm1.bias,
        f"ffn.{inner}_scale": module.norm2.weight,
        f"ffn.{inner}_bias": module.norm2.bias,
    }
    linears = {"fused_attn.linear": module.self_attn.out_proj, "ffn._linear1": module.linear1}
    for name, linear in (linears | {"ffn._linear2": module.linear2}).items():
        state |= {f"{name}_weight": linear.weight.T, f"{name}_bias": linear.bias}
    ours = oracle("incubate.nn.FusedTransformerEncoderLayer", state, 6, 2, 5, 0.0, normalize_before=before)
    x, seen = torch.randn(2, 3, 6), torch.ones(3, 3, dtype=torch.bool).tril()
    torch.testing.assert_close(ours(x, seen), module(x, ~seen))


def test_packed_sequences_attend_each_to_itself_and_leave_zeros_as_padding():
    qkv, offsets = torch.randn(6, 3, 2, 8), torch.tensor([0, 2, 5])
    attention = find_declaration("paddle.nn.functional.flash_attn_varlen_qkvpacked")
    found, _ = attention(qkv, offsets, offsets, 3, 3, 0.5, causal=True)
    right = torch.zeros(6, 2, 8)
    for rows in (slice(0, 2), slice(3, 6)):
        heads = torch.nn.functional.scaled_dot_product_attention(*qkv[rows].movedim(0, 2), is_causal=True, scale=0.5)
        right[rows] = heads.transpose(0, 1)
    torch.testing.assert_close(found, right)


def test_a_layer_follows_its_weight_norm_under_its_own_name_too():
    linear = oracle("nn.Linear", {"weight": torch.zeros(2, 1), "bias": torch.zeros(1)}, 2, 1)
    state = {"weight_v": torch.tensor([[3.0], [4.0]]), "weight_g": torch.tensor([10.0])}
    oracle("nn.utils.weight_norm", state, linear, dim=1)
    assert linear(torch.eye(2)).flatten().tolist() == [6, 8]


def test_lookahead_goes_back_towards_the_first_values():
    parameter = torch.zeros(1, requires_grad=True)
    lookahead = oracle("incubate.LookAhead", {}, oracle("optimizer.SGD", {}, 1.0, [parameter]), alpha=0.25, k=2)
    parameter.grad = torch.tensor([-2.0])
    path = []
    for _ in range(4):
        lookahead.step()
        path.append(parameter.item())
    assert path == [2, 1, 3, 2]
