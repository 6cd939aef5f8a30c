"""Multi-head attention."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    WIDE,
    Array,
    Draw,
    Tensor,
    Unspecified,
    Values,
    because,
    require,
    require_broadcast,
)
from conformance.model.values import TensorSpec
from conformance.ops.classes.layers.common import WITHOUT, dropped, inner_dropout
from conformance.ops.families.dependent import Dependent
from conformance.ops.families.layers.common import positive
from conformance.spec.classes import declared_class
from conformance.spec.instances import Layer, States, method, parameter
from conformance.spec.params import ShapePattern

# With a constant input all keys are equal, and a query's gradient is nothing but the rounding of a sum that is 0.
FILLS = ("ties", "tiny")
SUMS = because("the result is a sum of projected terms of about 1, which may cancel", lambda a: 1.0)


def projection(name: str, inputs: int, outputs: int, bias_attr: Any) -> States:
    """Weights shrink with their inputs' number, so that a wide layer does not saturate its softmax."""
    limit = 1 / math.sqrt(max(inputs, 1))
    return {
        f"{name}.weight": parameter([inputs, outputs], domain=(-limit, limit)),
        f"{name}.bias": None if bias_attr is False else parameter([outputs]),
    }


def projected(layer: Layer, name: str, x: Array) -> Array:
    weight = layer.state[f"{name}.weight"]
    require(x.ndim == 3 and x.shape[-1] == len(weight), f"{name} takes [batch, length, {len(weight)}]")
    return x @ weight + layer.state.get(f"{name}.bias", 0)


def mask_values(v: Values) -> Array:
    """Each query keeps at least one key."""
    chances = v.rng.random(v.shape or (1,))
    kept = (chances > 0.4) | (chances == chances.max(-1, keepdims=True, initial=0))
    return np.where(kept, 0.0, -np.inf) if "float" in v.dtype else kept


def mask(name: str, like: str, heads: Callable[[Draw], int], sizes: ShapePattern) -> Dependent:
    """`sizes` are the numbers of queries and keys, and a float mask has the dtype of the argument `like`."""

    def build(d: Draw) -> TensorSpec:
        forms = {"shared": [], "by head": [d.dim("batch"), heads(d)], "by sample": [d.dim("batch"), 1]}
        dtype = d.pick(f"kind of {name}", ("bool", "float", "int64"))
        shape = (*forms[d.pick(f"form of {name}", list(forms))], *d.shape_from(sizes))
        return TensorSpec(shape, d.argument(like).dtype if dtype == "float" else dtype)

    return Dependent((*WIDE, "bool", "int64"), build=build, values=mask_values, optional=True, mixes=True)


def masked(scores: Array, attn_mask: Array) -> Array:
    if require_broadcast(scores.shape, attn_mask.shape) != scores.shape:
        raise Unspecified("the mask is larger than the scores")
    if attn_mask.is_floating_point():
        scores = scores + attn_mask.to(scores.dtype)
    elif ((attn_mask != 0) & (attn_mask != 1)).any():
        raise Unspecified("an integer mask is documented to hold 0 and 1")
    else:
        scores = scores.masked_fill(attn_mask == 0, -math.inf)
    if (scores == -math.inf).all(-1).any():
        raise Unspecified("a query may attend to no key")
    return scores


def drawn_heads(d: Draw) -> int:
    return d.pick("heads", (2, 1, 3))


def drawn_width(d: Draw) -> int:
    return drawn_heads(d) * d.dim("head", (3, 4))


def sequence(length: str, dtypes: Sequence[str] = WIDE) -> Tensor:
    return Tensor(dtypes, lambda d: [d.dim("batch"), d.dim(length), drawn_width(d)], fills=FILLS, last_block=32)


def head_width(embed_dim: int, num_heads: int) -> int:
    require(embed_dim > 0 and num_heads > 0, "embed_dim and num_heads must be positive")
    require(embed_dim % num_heads == 0, "num_heads must divide embed_dim")
    return embed_dim // num_heads


def _weights(a: Any) -> States:
    head_width(a.embed_dim, a.num_heads)
    found: dict[str, Any] = {}
    for name, inputs in {"q_proj": None, "k_proj": a.kdim, "v_proj": a.vdim, "out_proj": None}.items():
        found |= projection(name, a.embed_dim if inputs is None else inputs, a.embed_dim, a.bias_attr)
    return found


def _is_cross(d: Draw) -> bool:
    return d.pick("keys", ("from the query", "given")) == "given"


def _width_of_keys(d: Draw, name: str) -> Any:
    return d.dim(name) if _is_cross(d) and d.gives(name) else OMIT


def _keys(width: str) -> Dependent:
    def shape(d: Draw) -> list[int]:
        given = d.argument(width)
        return [d.dim("batch"), d.dim("length"), d.embed_dim if given is None else given]

    return Dependent(WIDE, shape, when=_is_cross, fills=FILLS)


def _queries(d: Draw) -> int:
    return d.dim("queries" if _is_cross(d) else "length")


@declared_class(
    "nn.MultiHeadAttention",
    state=_weights,
    embed_dim=lambda d: d.num_heads * d.dim("head"),
    num_heads=positive(1, 2, 3),
    dropout=inner_dropout("dropout"),
    kdim=lambda d: _width_of_keys(d, "kdim"),
    vdim=lambda d: _width_of_keys(d, "vdim"),
    bias_attr=WITHOUT,
    formula_scale=SUMS,
)
class MultiHeadAttention(Layer):
    """The batch comes first, False in a mask hides a key, and each head has weights of its own. In torch the length
    comes first, True hides a key, and the heads' weights are averaged."""

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        kdim: int | None = None,
        vdim: int | None = None,
        need_weights: bool = False,
        weight_attr: Any = None,
        bias_attr: Any = None,
    ) -> None:
        self.heads, self.dropout, self.need_weights = (num_heads, embed_dim // num_heads), dropout, need_weights

    def _by_head(self, name: str, x: Array) -> Array:
        return projected(self, name, x).unflatten(2, self.heads).transpose(1, 2)

    @method(
        query=Tensor(WIDE, lambda d: [d.dim("batch"), _queries(d), d.embed_dim], fills=FILLS, last_block=32),
        key=_keys("kdim"),
        value=_keys("vdim"),
        attn_mask=mask("attn_mask", "query", lambda d: d.num_heads, lambda d: [_queries(d), d.dim("length")]),
        formula_scale=SUMS,
    )
    def __call__(self, query: Array, key: Array = None, value: Array = None, attn_mask: Array = None) -> Any:
        queries = self._by_head("q_proj", query)
        keys = self._by_head("k_proj", query if key is None else key)
        values = self._by_head("v_proj", query if value is None else value)
        require(keys.shape[2] == values.shape[2], "there must be a value for each key")
        if not len(queries) == len(keys) == len(values):
            raise Unspecified("only equal batch sizes are documented, though others may broadcast")
        if not keys.shape[2]:
            raise Unspecified("there is no key to attend to")
        scores = queries @ keys.mT / math.sqrt(self.heads[1])
        if attn_mask is not None:
            scores = masked(scores, attn_mask)
        weights = dropped(scores.softmax(-1), self.dropout, self.training)
        output = projected(self, "out_proj", (weights @ values).transpose(1, 2).flatten(2))
        return (output, weights) if self.need_weights else output
