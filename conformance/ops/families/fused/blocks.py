"""Residual blocks of a transformer: dropout, normalisation, feed-forward and self-attention."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Tensor,
    Unspecified,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.attention import attend, open_mask
from conformance.ops.families.common import NO_BFLOAT
from conformance.ops.families.dependent import MILD_FILLS, Dependent, require_rank, require_shape
from conformance.ops.families.fused import block_laws as laws
from conformance.ops.families.fused.block_laws import DOWNSCALE, UPSCALE, kept_scale
from conformance.ops.families.fused.layers import FUSED, activated
from conformance.ops.families.fused.norms import biased, normalised

MODE = Choice(DOWNSCALE, invalid=["upscale"])


def _dropped(x: Array, p: float, training: bool, mode: str) -> Array:
    scale = kept_scale(p, training, mode)
    return x * scale * (torch.rand(x.shape) >= p) if training and p else x * scale


def _drops(*rates: str) -> Any:
    return lambda a: a.training and any(0 < getattr(a, rate) < 1 for rate in rates)


def _with_law(rates: tuple[str, ...], read: Callable[[Any], laws.Block]) -> dict[str, Any]:
    drops = _drops(*rates)

    def properties(out: list[Array], a: Any) -> dict[str, Any]:
        return read(a).properties(out) if drops(a) and a.x.size else {}

    def gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Any]:
        return read(a).gradients(out[0], cotangents[0]) if drops(a) and a.x.size else {}

    return dict(random=drops, properties=properties, gradient=gradient)


def _rate(d: Draw) -> float:
    """Sweeps keep a whole block's result determined, so that its values are judged."""
    return 0.0 if d.training else 0.25


def _outcomes(out: Any, a: Any) -> tuple[Any, Any]:
    """Which elements look dropped, and which look kept. Rounding can make both true."""
    kept = a.x * kept_scale(a.p, True, a.mode)
    exact_in = next(bits for bits in (8, 11, 24, 53) if np.all(np.frexp(np.nan_to_num(out))[0] * 2.0**bits % 1 == 0))
    slack = 2.0 ** (2 - min(exact_in, 21)) * (np.abs(kept) + np.abs(a.y))
    return out == a.y, np.abs(out - (kept + a.y)) <= slack


def _dropout_properties(out: list[Any], a: Any) -> dict[str, Any]:
    if not _drops("p")(a):
        return {}
    dropped, kept = _outcomes(out[0], a)
    count = out[0].size
    margin = 6 * np.sqrt(count * a.p * (1 - a.p)) + 3
    return {
        "each element is y, or y plus the scaled x": dropped | kept,
        "about a share p is dropped": (dropped & ~kept).sum() - margin <= count * a.p <= dropped.sum() + margin,
    }


def _dropout_gradient(out: list[Any], cotangents: list[Any], a: Any) -> dict[str, Any]:
    dropped, kept = _outcomes(out[0], a)
    through = np.where(dropped & kept, np.nan, cotangents[0] * kept * kept_scale(a.p, True, a.mode))
    return {"x": through, "y": cotangents[0]} if a.x.shape == a.y.shape else {}


@op(
    f"{FUSED}.fused_dropout_add",
    x=Tensor(FLOAT, fills=MILD_FILLS),
    y=Tensor(FLOAT, fills=MILD_FILLS),
    p=Choice(0.0, 0.25, 1.0, invalid=[-0.5, 1.5]),
    mode=MODE,
    elementwise=True,
    random=_drops("p"),
    properties=_dropout_properties,
    gradient=_dropout_gradient,
)
def fused_dropout_add(x: Array, y: Array, p: float = 0.5, training: bool = True, mode: str = UPSCALE) -> Array:
    require_broadcast(x.shape, y.shape)
    may_refuse(x.shape != y.shape, "x and y are not documented to broadcast")
    return _dropped(x, p, training, mode) + y


def _projected(x: Array, weight: Array, bias: Array) -> Array:
    require(weight.ndim == 2 and len(weight) == x.shape[-1], "a weight does not fit its input")
    return biased(x @ weight, bias)


def _data(pattern: Any, **options: Any) -> Tensor:
    return Dependent(NO_BFLOAT, pattern, domain=(-1, 1), fills=(), **options)


def _norm_parameter(pattern: Any, **options: Any) -> Tensor:
    def dtype(d: Draw) -> str:
        return "float64" if d.x.dtype == "float64" else "float32"

    return Dependent(WIDE, pattern, dtype=dtype, fills=(), optional=True, **options)


@op(
    f"{FUSED}.fused_bias_dropout_residual_layer_norm",
    x=_data("B S E"),
    residual=_data("B S E"),
    bias=_data("E", optional=True),
    ln_scale=_norm_parameter("E"),
    ln_bias=_norm_parameter("E"),
    dropout_rate=_rate,
    ln_epsilon=[0.125],
    mode=MODE,
    **_with_law(("dropout_rate",), laws.bias_dropout_residual),
)
def fused_bias_dropout_residual_layer_norm(
    x: Array,
    residual: Array,
    bias: Array = None,
    ln_scale: Array = None,
    ln_bias: Array = None,
    dropout_rate: float = 0.5,
    ln_epsilon: float = 1e-5,
    training: bool = True,
    mode: str = UPSCALE,
) -> Array:
    require_shape(residual, "residual", x.shape)
    return normalised(residual + _dropped(biased(x, bias), dropout_rate, training, mode), ln_scale, ln_bias, ln_epsilon)


def _require_one_process(ring_id: int) -> None:
    if ring_id != -1:
        raise Unspecified("with a ring, the result depends on other processes")


@op(
    f"{FUSED}.fused_feedforward",
    x=_data("B S E"),
    linear1_weight=_data("E F"),
    linear2_weight=_data("F E"),
    linear1_bias=_data("F", optional=True),
    linear2_bias=_data("E", optional=True),
    ln1_scale=_norm_parameter("E", when=lambda d: d.pre_layer_norm),
    ln1_bias=_norm_parameter("E", when=lambda d: d.pre_layer_norm),
    ln2_scale=_norm_parameter("E", when=lambda d: not d.pre_layer_norm),
    ln2_bias=_norm_parameter("E", when=lambda d: not d.pre_layer_norm),
    dropout1_rate=_rate,
    dropout2_rate=_rate,
    activation=["gelu"],
    ln1_epsilon=[0.125],
    ln2_epsilon=[0.25],
    mode=MODE,
    **_with_law(("dropout1_rate", "dropout2_rate"), laws.feedforward),
)
def fused_feedforward(
    x: Array,
    linear1_weight: Array,
    linear2_weight: Array,
    linear1_bias: Array = None,
    linear2_bias: Array = None,
    ln1_scale: Array = None,
    ln1_bias: Array = None,
    ln2_scale: Array = None,
    ln2_bias: Array = None,
    dropout1_rate: float = 0.5,
    dropout2_rate: float = 0.5,
    activation: str = "relu",
    ln1_epsilon: float = 1e-5,
    ln2_epsilon: float = 1e-5,
    pre_layer_norm: bool = False,
    training: bool = True,
    mode: str = UPSCALE,
    ring_id: int = -1,
    add_residual: bool = True,
) -> Array:
    _require_one_process(ring_id)
    require(x.ndim, "x needs a last axis")
    out = normalised(x, ln1_scale, ln1_bias, ln1_epsilon) if pre_layer_norm else x
    out = _dropped(activated(_projected(out, linear1_weight, linear1_bias), activation), dropout1_rate, training, mode)
    out = _dropped(_projected(out, linear2_weight, linear2_bias), dropout2_rate, training, mode)
    require_shape(out, "the second product", x.shape)
    out = x + out if add_residual else out
    return out if pre_layer_norm else normalised(out, ln2_scale, ln2_bias, ln2_epsilon)


@op(
    f"{FUSED}.fused_multi_head_attention",
    x=_data("B S H*D", last_block=1024),
    qkv_weight=_data(lambda d: d.shape_from("H*D 3*H*D" if d.transpose_qkv_wb else "3 H D H*D")),
    linear_weight=_data("H*D H*D"),
    pre_ln_scale=_norm_parameter("H*D", when=lambda d: d.pre_layer_norm),
    pre_ln_bias=_norm_parameter("H*D", when=lambda d: d.pre_layer_norm),
    ln_scale=_norm_parameter("H*D", when=lambda d: not d.pre_layer_norm),
    ln_bias=_norm_parameter("H*D", when=lambda d: not d.pre_layer_norm),
    qkv_bias=_data(lambda d: d.shape_from("3*H*D" if d.transpose_qkv_wb else "3 H D"), optional=True),
    linear_bias=_data("H*D", optional=True),
    cache_kv=_data("2 B H T D", optional=True),
    attn_mask=_data(
        lambda d: d.shape_from("B H S S" if d.cache_kv is None else "B H S T+S"),
        values=open_mask,
        optional=True,
    ),
    dropout_rate=_rate,
    attn_dropout_rate=_rate,
    mode=MODE,
    num_heads=lambda d: d.dim("H") if d.transpose_qkv_wb else OMIT,
    outputs=lambda a: 1 if a.cache_kv is None else 2,
    **_with_law(("dropout_rate", "attn_dropout_rate"), laws.self_attention),
)
def fused_multi_head_attention(
    x: Array,
    qkv_weight: Array,
    linear_weight: Array,
    pre_layer_norm: bool = False,
    pre_ln_scale: Array = None,
    pre_ln_bias: Array = None,
    ln_scale: Array = None,
    ln_bias: Array = None,
    pre_ln_epsilon: float = 1e-5,
    qkv_bias: Array = None,
    linear_bias: Array = None,
    cache_kv: Array = None,
    attn_mask: Array = None,
    dropout_rate: float = 0.5,
    attn_dropout_rate: float = 0.5,
    ln_epsilon: float = 1e-5,
    training: bool = True,
    mode: str = UPSCALE,
    ring_id: int = -1,
    add_residual: bool = True,
    num_heads: int = -1,
    transpose_qkv_wb: bool = False,
) -> Any:
    """With a cache, the new keys and values follow it, and the longer cache is a second output."""
    _require_one_process(ring_id)
    require_rank(x, "x", 3)
    require_rank(qkv_weight, "qkv_weight", 2 if transpose_qkv_wb else 4)
    heads, width = num_heads if transpose_qkv_wb else qkv_weight.shape[1], x.shape[2]
    require(heads > 0 and width % heads == 0, "the heads must divide the embedding")
    split = (3, heads, width // heads)
    require_shape(qkv_weight, "qkv_weight", (width, 3 * width), (*split, width))
    require_shape(linear_weight, "linear_weight", (width, width))
    out = normalised(x, pre_ln_scale, pre_ln_bias, pre_ln_epsilon) if pre_layer_norm else x
    weight = qkv_weight if transpose_qkv_wb else qkv_weight.flatten(0, 2).T
    qkv = _projected(out, weight, None if qkv_bias is None else qkv_bias.flatten())
    qkv = qkv.unflatten(2, split).permute(2, 0, 3, 1, 4)
    memory = qkv[1:] if cache_kv is None else torch.cat([cache_kv, qkv[1:]], 3)
    adds = attn_mask is None or attn_mask.is_floating_point()
    rate = attn_dropout_rate if training else 0
    out = attend(qkv[0], *memory, bias=attn_mask if adds else None, keep=None if adds else attn_mask != 0, rate=rate)
    out = out * kept_scale(attn_dropout_rate, training, mode) * (1 - rate)  # `attend` has scaled the kept weights up
    out = _dropped(_projected(out.transpose(1, 2).flatten(2), linear_weight, linear_bias), dropout_rate, training, mode)
    out = x + out if add_residual else out
    out = out if pre_layer_norm else normalised(out, ln_scale, ln_bias, ln_epsilon)
    return out if cache_kv is None else (out, memory)
