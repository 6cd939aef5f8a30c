"""The fused transformer blocks of `paddle.incubate.nn`. Each is a function of that module with weights of its own."""

from typing import Any

from conformance.declare import Array, require
from conformance.ops.classes.layers.attention import SUMS, drawn_heads, drawn_width, head_width, mask, sequence
from conformance.ops.classes.layers.common import inner_dropout, require_no_draw
from conformance.ops.families.fused import blocks
from conformance.spec.classes import declared_class, state_under
from conformance.spec.instances import Layer, States, method, parameter

_EPSILON = [2.0**-17, 0.125]


def _parameters(shapes: dict[str, list[int]]) -> States:
    return {key: parameter(shape) for key, shape in shapes.items()}


def _norm(prefix: str, width: int) -> dict[str, list[int]]:
    return {f"{prefix}_scale": [width], f"{prefix}_bias": [width]}


_SEQUENCE = sequence("length")
_COMMON: dict[str, Any] = {"dropout_rate": inner_dropout("dropout_rate"), "formula_scale": SUMS}


@declared_class(
    "incubate.nn.FusedBiasDropoutResidualLayerNorm",
    state=lambda a: _parameters({"linear_bias": [a.embed_dim], **_norm("ln", a.embed_dim)}),
    embed_dim=drawn_width,
    epsilon=_EPSILON,
    **_COMMON,
)
class FusedBiasDropoutResidualLayerNorm(Layer):
    def __init__(self, embed_dim: int, dropout_rate: float = 0.5, *, epsilon: float = 1e-5) -> None:
        require(embed_dim > 0, "embed_dim must be positive")
        self.rate, self.epsilon = dropout_rate, epsilon

    @method(x=_SEQUENCE, residual=_SEQUENCE, formula_scale=SUMS)
    def __call__(self, x: Array, residual: Array) -> Array:
        require_no_draw(self.training, self.rate)
        weights = [self.state[key] for key in ("linear_bias", "ln_scale", "ln_bias")]
        return blocks.fused_bias_dropout_residual_layer_norm(
            x, residual, *weights, self.rate, self.epsilon, self.training
        )


def _feed_forward_weights(a: Any) -> States:
    require(a.d_model > 0 and a.dim_feedforward > 0, "d_model and dim_feedforward must be positive")
    shapes = {
        "_linear1_weight": [a.d_model, a.dim_feedforward],
        "_linear1_bias": [a.dim_feedforward],
        "_linear2_weight": [a.dim_feedforward, a.d_model],
        "_linear2_bias": [a.d_model],
    }
    return _parameters(shapes | _norm("_ln1" if a.normalize_before else "_ln2", a.d_model))


_FEED_FORWARD: dict[str, Any] = {
    **_COMMON,
    "d_model": drawn_width,
    "dim_feedforward": lambda d: d.dim("feedforward"),
    "activation": ["gelu"],
    "act_dropout_rate": [0.0],
}


@declared_class("incubate.nn.FusedFeedForward", state=_feed_forward_weights, epsilon=_EPSILON, **_FEED_FORWARD)
class FusedFeedForward(Layer):
    def __init__(
        self,
        d_model: int,
        dim_feedforward: int,
        dropout_rate: float = 0.1,
        epsilon: float = 1e-5,
        activation: str = "relu",
        act_dropout_rate: float | None = None,
        normalize_before: bool = False,
    ) -> None:
        self.rates = (dropout_rate if act_dropout_rate is None else act_dropout_rate, dropout_rate)
        self.epsilon, self.activation, self.normalize_before = epsilon, activation, normalize_before

    @method(src=_SEQUENCE, formula_scale=SUMS)
    def __call__(self, src: Array) -> Array:
        require_no_draw(self.training, *self.rates)
        return blocks.fused_feedforward(
            src,
            **{key.removeprefix("_"): tensor for key, tensor in self.state.items()},
            dropout1_rate=self.rates[0],
            dropout2_rate=self.rates[1],
            activation=self.activation,
            ln1_epsilon=self.epsilon,
            ln2_epsilon=self.epsilon,
            pre_layer_norm=self.normalize_before,
            training=self.training,
        )


def _attention_weights(a: Any) -> States:
    width = a.embed_dim
    split = [3, a.num_heads, head_width(width, a.num_heads)]
    shapes = {"qkv_weight": [*split, width], "qkv_bias": split}
    if a.transpose_qkv_wb:
        shapes = {"qkv_weight": [width, 3 * width], "qkv_bias": [3 * width]}
    shapes |= {"linear_weight": [width, width], "linear_bias": [width]}
    return _parameters(shapes | _norm("pre_ln" if a.normalize_before else "ln", width))


@declared_class(
    "incubate.nn.FusedMultiHeadAttention",
    state=_attention_weights,
    embed_dim=drawn_width,
    num_heads=drawn_heads,
    attn_dropout_rate=inner_dropout("attn_dropout_rate"),
    epsilon=_EPSILON,
    **_COMMON,
)
class FusedMultiHeadAttention(Layer):
    """It is self-attention with a residual and a normalisation. False in a mask hides a key."""

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout_rate: float = 0.5,
        attn_dropout_rate: float = 0.5,
        *,
        normalize_before: bool = False,
        epsilon: float = 1e-5,
        transpose_qkv_wb: bool = False,
    ) -> None:
        self.rates = {"dropout_rate": dropout_rate, "attn_dropout_rate": attn_dropout_rate}
        self.settings = {
            "pre_layer_norm": normalize_before,
            "pre_ln_epsilon": epsilon,
            "ln_epsilon": epsilon,
            "num_heads": num_heads,
            "transpose_qkv_wb": transpose_qkv_wb,
        }

    @method(query=_SEQUENCE, attn_mask=mask("attn_mask", "query", drawn_heads, "length length"), formula_scale=SUMS)
    def __call__(self, query: Array, *, attn_mask: Array = None) -> Array:
        require_no_draw(self.training, *self.rates.values())
        return blocks.fused_multi_head_attention(
            query, attn_mask=attn_mask, training=self.training, **self.state, **self.rates, **self.settings
        )


def _encoder_weights(a: Any) -> States:
    place = {"normalize_before": a.normalize_before}
    attention = state_under("fused_attn", FusedMultiHeadAttention, a.d_model, a.nhead, **place)
    return attention | state_under("ffn", FusedFeedForward, a.d_model, a.dim_feedforward, **place)


@declared_class(
    "incubate.nn.FusedTransformerEncoderLayer",
    state=_encoder_weights,
    nhead=drawn_heads,
    attn_dropout_rate=[0.0],
    **_FEED_FORWARD,
)
class FusedTransformerEncoderLayer(Layer):
    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout_rate: float = 0.1,
        activation: str = "relu",
        attn_dropout_rate: float | None = None,
        act_dropout_rate: float | None = None,
        normalize_before: bool = False,
    ) -> None:
        shared = {"dropout_rate": dropout_rate, "normalize_before": normalize_before}
        rate = dropout_rate if attn_dropout_rate is None else attn_dropout_rate
        self.attention = self.part(
            FusedMultiHeadAttention, "fused_attn", d_model, nhead, attn_dropout_rate=rate, **shared
        )
        inner = {"activation": activation, "act_dropout_rate": act_dropout_rate}
        self.feed_forward = self.part(FusedFeedForward, "ffn", d_model, dim_feedforward, **inner, **shared)

    @method(src=_SEQUENCE, src_mask=mask("src_mask", "src", drawn_heads, "length length"), formula_scale=SUMS)
    def __call__(self, src: Array, src_mask: Array = None) -> Array:
        return self.feed_forward(self.attention(src, attn_mask=src_mask))
