"""Transformers, their stacks and their layers."""

from collections.abc import Callable, Sequence
from typing import Any

from conformance.declare import OMIT, Array, Choice, Draw, Unspecified, functional, require
from conformance.ops.classes.layers.attention import (
    SUMS,
    MultiHeadAttention,
    drawn_heads,
    drawn_width,
    mask,
    projected,
    projection,
    sequence,
)
from conformance.ops.classes.layers.common import Container, dropped, inner_dropout
from conformance.ops.classes.layers.normalisation import LayerNorm
from conformance.spec.classes import declared_class, state_under
from conformance.spec.instances import Built, Layer, States, method, new

_CONVENTIONS = "The batch comes first, and False in a mask hides a key. In torch the length does, and True hides one."
_ACTIVATIONS = ("relu", "gelu", "silu", "tanh", "sigmoid", "elu", "softplus")
_ENCODER, _DECODER = ["self_attn"], ["self_attn", "cross_attn"]  # the attentions in each kind of layer
# float32 holds these exactly. LayerNorm's own sweep shows a rounded epsilon, which here would touch every gradient.
_EPSILONS = (2.0**-17, 2.0**-10)


_SOURCE = {"src": sequence("source"), "src_mask": mask("src_mask", "src", drawn_heads, "source source")}
_TARGET = {
    "tgt": sequence("target"),
    "tgt_mask": mask("tgt_mask", "tgt", drawn_heads, "target target"),
    "memory_mask": mask("memory_mask", "tgt", drawn_heads, "target source"),
}
_LAYER: dict[str, Any] = {
    "d_model": drawn_width,
    "nhead": drawn_heads,
    "dim_feedforward": lambda d: d.dim("feedforward"),
    "dropout": inner_dropout("dropout"),
    "attn_dropout": lambda d: d.pick("attn_dropout", (OMIT, 0.0, 1.0)) if d.aspect == "arguments" else OMIT,
    "act_dropout": lambda d: d.pick("act_dropout", (OMIT, 0.0, 1.0)) if d.aspect == "arguments" else OMIT,
    "activation": ["gelu"],
    "formula_scale": SUMS,
}


def _layer_state(a: Any, attentions: Sequence[str], bias_attr: Any) -> States:
    """A list has a bias_attr for each attention, and then one for the feed-forward network."""
    require(a.dim_feedforward > 0, "dim_feedforward must be positive")
    count = len(attentions) + 1
    biases = bias_attr if isinstance(bias_attr, list | tuple) else [bias_attr] * count
    require(len(biases) == count, f"a list for bias_attr must have {count} items")
    found: dict[str, Any] = {}
    for name, bias in zip(attentions, biases):
        found |= state_under(name, MultiHeadAttention, a.d_model, a.nhead, bias_attr=bias)
    found |= projection("linear1", a.d_model, a.dim_feedforward, biases[-1])
    found |= projection("linear2", a.dim_feedforward, a.d_model, biases[-1])
    for number in range(1, count + 1):
        found |= state_under(f"norm{number}", LayerNorm, a.d_model)
    return found


class _TransformerLayer(Layer):
    attention_names: Sequence[str]

    def __init__(
        self,
        d_model: int,
        nhead: int,
        dim_feedforward: int,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
        layer_norm_eps: float = 1e-5,
    ) -> None:
        if activation not in _ACTIVATIONS:
            raise Unspecified(f"the declaration does not model the activation {activation}")
        self.arguments = (d_model, nhead, dim_feedforward, dropout, activation, attn_dropout, act_dropout)
        self.activation, self.normalize_before, self.epsilon = activation, normalize_before, layer_norm_eps
        self.dropout = dropout
        self.act_dropout = dropout if act_dropout is None else act_dropout
        rate = dropout if attn_dropout is None else attn_dropout
        self.attentions = [self.part(MultiHeadAttention, name, d_model, nhead, rate) for name in self.attention_names]
        numbers = range(1, len(self.attentions) + 2)
        self.norms = [self.part(LayerNorm, f"norm{number}", d_model, layer_norm_eps) for number in numbers]

    def copy_in(self, owner: Layer, prefix: str) -> Any:
        """A layer with these arguments, and with weights of its own."""
        return owner.part(type(self), prefix, *self.arguments, self.normalize_before, layer_norm_eps=self.epsilon)

    def _feed_forward(self, x: Array) -> Array:
        hidden = getattr(functional, self.activation)(projected(self, "linear1", x))
        return projected(self, "linear2", dropped(hidden, self.act_dropout, self.training))

    def residuals(self, x: Array, *attentions: Callable[[Array], Array]) -> Array:
        for block, norm in zip([*attentions, self._feed_forward], self.norms):
            if self.normalize_before:
                x = x + dropped(block(norm(x)), self.dropout, self.training)
            else:
                x = norm(x + dropped(block(x), self.dropout, self.training))
        return x


@declared_class(
    "nn.TransformerEncoderLayer",
    state=lambda a: _layer_state(a, _ENCODER, a.bias_attr),
    bias_attr=Choice(False, [False, True], invalid=[[False] * 3]),
    layer_norm_eps=lambda d: d.pick("layer_norm_eps", _EPSILONS),
    **_LAYER,
)
class TransformerEncoderLayer(_TransformerLayer):
    __doc__ = _CONVENTIONS
    attention_names = _ENCODER

    @method(formula_scale=SUMS, **_SOURCE)
    def __call__(self, src: Array, src_mask: Array = None) -> Array:
        return self.residuals(src, lambda x: self.attentions[0](x, x, x, src_mask))


@declared_class(
    "nn.TransformerDecoderLayer",
    state=lambda a: _layer_state(a, _DECODER, a.bias_attr),
    bias_attr=Choice(False, [True, False, True], invalid=[[False] * 2]),
    layer_norm_eps=lambda d: d.pick("layer_norm_eps", _EPSILONS),
    **_LAYER,
)
class TransformerDecoderLayer(_TransformerLayer):
    __doc__ = _CONVENTIONS
    attention_names = _DECODER

    @method(memory=sequence("source"), formula_scale=SUMS, **_TARGET)
    def __call__(self, tgt: Array, memory: Array, tgt_mask: Array = None, memory_mask: Array = None) -> Array:
        own, cross = self.attentions
        return self.residuals(tgt, lambda x: own(x, x, x, tgt_mask), lambda x: cross(x, memory, memory, memory_mask))


def _under(prefix: str, state: States) -> States:
    return {f"{prefix}.{key}": item for key, item in state.items()}


def _copies_state(first: Built, count: int) -> States:
    if count < 1:
        raise Unspecified("the documentation has no stack without layers")
    return {key: item for at in range(1, count) for key, item in _under(f"layers.{at}", first.state).items()}


def _drawn_layer(kind: str) -> Callable[[Draw], Any]:
    def draw(d: Draw) -> Any:
        forms: dict[str, dict[str, Any]] = {
            "plain": {},
            "norm first": {"normalize_before": True},
            "no bias": {"bias_attr": False},
        }
        options = forms[d.pick("layer", list(forms))] | {"dropout": 0.0, "layer_norm_eps": _EPSILONS[0]}
        return new(f"nn.{kind}", drawn_width(d), drawn_heads(d), d.dim("feedforward"), **options)

    return draw


_STACK: dict[str, Any] = {
    "num_layers": [1, 2, 3],
    "norm": lambda d: new("nn.LayerNorm", drawn_width(d), _EPSILONS[0]) if d.gives("norm") else OMIT,
    "formula_scale": SUMS,
}


class _Stack(Container):
    def build(self, first: _TransformerLayer, count: int, norm: Any) -> None:
        self.layers = [self.adopt("layers.0", first), *(first.copy_in(self, f"layers.{at}") for at in range(1, count))]
        self.norm = None if norm is None else self.adopt("norm", norm)

    def run(self, x: Array, *others: Array) -> Array:
        for layer in self.layers:
            x = layer(x, *others)
        return x if self.norm is None else self.norm(x)


@declared_class(
    "nn.TransformerEncoder",
    state=lambda a: _copies_state(a.encoder_layer, a.num_layers),
    encoder_layer=_drawn_layer("TransformerEncoderLayer"),
    **_STACK,
)
class TransformerEncoder(_Stack):
    """Each further layer has new weights, where torch copies the first one's."""

    def __init__(self, encoder_layer: Any, num_layers: int, norm: Any = None) -> None:
        self.build(encoder_layer, num_layers, norm)

    @method(**_SOURCE)
    def __call__(self, src: Array, src_mask: Array = None) -> Array:
        return self.run(src, src_mask)


@declared_class(
    "nn.TransformerDecoder",
    state=lambda a: _copies_state(a.decoder_layer, a.num_layers),
    decoder_layer=_drawn_layer("TransformerDecoderLayer"),
    **_STACK,
)
class TransformerDecoder(_Stack):
    __doc__ = TransformerEncoder.__doc__

    def __init__(self, decoder_layer: Any, num_layers: int, norm: Any = None) -> None:
        self.build(decoder_layer, num_layers, norm)

    @method(memory=sequence("source"), **_TARGET)
    def __call__(self, tgt: Array, memory: Array, tgt_mask: Array = None, memory_mask: Array = None) -> Array:
        return self.run(tgt, memory, tgt_mask, memory_mask)


def _transformer_state(a: Any) -> States:
    if min(a.num_encoder_layers, a.num_decoder_layers) < 1:
        raise Unspecified("the documentation has no stack without layers")
    biases = a.bias_attr if isinstance(a.bias_attr, list | tuple) else [a.bias_attr]
    require(1 <= len(biases) <= 3, "a list for bias_attr must have 1 to 3 items")
    own, cross, feed_forward = biases[0], biases[len(biases) == 3], biases[-1]
    stacks = {
        "encoder": (a.num_encoder_layers, _layer_state(a, _ENCODER, [own, feed_forward])),
        "decoder": (a.num_decoder_layers, _layer_state(a, _DECODER, [own, cross, feed_forward])),
    }
    found: dict[str, Any] = {}
    for name, (count, state) in stacks.items():
        for at in range(count):
            found |= _under(f"{name}.layers.{at}", state)
        found |= state_under(f"{name}.norm", LayerNorm, a.d_model)
    return found


@declared_class(
    "nn.Transformer",
    state=_transformer_state,
    num_encoder_layers=lambda d: d.pick("encoder layers", (1, 2)),
    num_decoder_layers=lambda d: d.pick("decoder layers", (1, 2)),
    bias_attr=Choice(False, [False, True], [True, False, True], invalid=[[False] * 4]),
    **_LAYER,
)
class Transformer(Layer):
    __doc__ = _CONVENTIONS

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: str = "relu",
        attn_dropout: float | None = None,
        act_dropout: float | None = None,
        normalize_before: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
    ) -> None:
        shared = (d_model, nhead, dim_feedforward, dropout, activation, attn_dropout, act_dropout, normalize_before)

        def stack(name: str, kind: type[Layer], count: int) -> list[Any]:
            return [self.part(kind, f"{name}.layers.{at}", *shared) for at in range(count)]

        self.encoder = stack("encoder", TransformerEncoderLayer, num_encoder_layers)
        self.decoder = stack("decoder", TransformerDecoderLayer, num_decoder_layers)
        self.encoder_norm = self.part(LayerNorm, "encoder.norm", d_model)
        self.decoder_norm = self.part(LayerNorm, "decoder.norm", d_model)

    # It takes no epsilon, so float64 is left to the sweeps of its stacks.
    @method(
        formula_scale=SUMS,
        **_SOURCE | _TARGET | {"src": sequence("source", ["float32"]), "tgt": sequence("target", ["float32"])},
    )
    def __call__(
        self, src: Array, tgt: Array, src_mask: Array = None, tgt_mask: Array = None, memory_mask: Array = None
    ) -> Array:
        for layer in self.encoder:
            src = layer(src, src_mask)
        memory = self.encoder_norm(src)
        for layer in self.decoder:
            tgt = layer(tgt, memory, tgt_mask, memory_mask)
        return self.decoder_norm(tgt)
