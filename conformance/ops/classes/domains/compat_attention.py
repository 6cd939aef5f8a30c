"""Multi-head attention of `paddle.compat.nn`, which has torch's arguments and conventions."""

import math
from typing import Any

from conformance.declare import OMIT, WIDE, Array, Draw, Tensor, Unspecified, Values, functional, require, torch
from conformance.ops.classes.layers.attention import FILLS, SUMS, head_width, mask_values, masked
from conformance.ops.classes.layers.common import dropped, inner_dropout
from conformance.ops.families.dependent import Dependent, require_shape
from conformance.ops.families.layers.common import positive
from conformance.spec.classes import declared_class
from conformance.spec.instances import Layer, State, States, method, parameter


def _weights(a: Any) -> States:
    head_width(a.embed_dim, a.num_heads)
    width = a.embed_dim
    inputs = {"q": width, "k": a.kdim or width, "v": a.vdim or width}
    shapes = {"in_proj": [3 * width, width]}
    if set(inputs.values()) != {width}:
        shapes = {f"{name}_proj": [width, size] for name, size in inputs.items()}
    found: dict[str, State | None] = {f"{name}_weight": parameter(shape) for name, shape in shapes.items()}
    found["out_proj.weight"] = parameter([width, width])
    if a.bias:
        found |= {f"{name}_bias": parameter(shape[:1]) for name, shape in shapes.items()}
        found["out_proj.bias"] = parameter([width])
    if a.add_bias_kv:
        found |= {"bias_k": parameter([1, 1, width]), "bias_v": parameter([1, 1, width])}
    return found


def _sequence(length: str, width: str) -> Tensor:
    def shape(d: Draw) -> list[int]:
        sizes = [d.dim("batch"), d.dim(length)]
        return [*(sizes if d.batch_first else sizes[::-1]), d.argument(width) or d.embed_dim]

    return Tensor(WIDE, shape, fills=FILLS, last_block=32)


def _hiding_values(v: Values) -> Array:
    """Every query sees the first key, also under both masks."""
    values = mask_values(v)
    if v.dtype == "bool":
        values = ~values
    values[..., :1] = 0
    return values


def _mask(shape: str, **options: Any) -> Dependent:
    def dtype(d: Draw) -> str:
        return "bool" if d.pick("masks are boolean", (True, False)) else str(d.query.dtype)

    return Dependent((*WIDE, "bool"), shape, dtype=dtype, values=_hiding_values, optional=True, mixes=True, **options)


def _is_causal(d: Draw) -> Any:
    return OMIT if d.add_bias_kv or d.add_zero_attn else d.pick("is_causal", (OMIT, True))


def _hidden(scores: Array, mask: Array) -> Array:
    """True hides a key. The keys that the layer appends are never hidden."""
    mask = functional.pad(mask, (0, scores.shape[-1] - mask.shape[-1]))
    return masked(scores, ~mask if mask.dtype == torch.bool else mask)


@declared_class(
    "compat.nn.MultiheadAttention",
    state=_weights,
    embed_dim=lambda d: d.num_heads * d.dim("head"),
    num_heads=positive(1, 2, 3),
    dropout=inner_dropout("dropout"),
    kdim=lambda d: d.dim("kdim") if d.gives("kdim") else OMIT,
    vdim=lambda d: d.dim("vdim") if d.gives("vdim") else OMIT,
    dtype=lambda d: OMIT if d.query.dtype == "float32" else d.query.dtype,
    formula_scale=SUMS,
)
class MultiheadAttention(Layer):
    """With is_causal and no mask it makes the causal mask, where torch raises."""

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        *,
        dtype: str | None = None,
    ) -> None:
        self.heads = (num_heads, head_width(embed_dim, num_heads))
        self.dropout, self.add_zero_attn, self.batch_first = dropout, add_zero_attn, batch_first

    def _own(self, name: str, kind: str) -> Array:
        """The weight or the bias for "q", "k" or "v"."""
        if f"in_proj_{kind}" in self.state:
            return self.state[f"in_proj_{kind}"].chunk(3)["qkv".index(name)]
        return self.state.get(f"{name}_proj_{kind}")

    def _by_head(self, name: str, x: Array) -> Array:
        """As [batch, heads, length, features]."""
        if x.ndim != 3:
            raise Unspecified("only inputs with a batch are documented")
        weight = self._own(name, "weight")
        require(x.shape[-1] == weight.shape[1], "an input's last axis does not fit its projection")
        x = functional.linear(x if self.batch_first else x.transpose(0, 1), weight, self._own(name, "bias"))
        if f"bias_{name}" in self.state:
            x = torch.cat([x, self.state[f"bias_{name}"].expand(len(x), 1, -1)], 1)
        if self.add_zero_attn and name != "q":
            x = functional.pad(x, (0, 0, 0, 1))
        return x.unflatten(2, self.heads).transpose(1, 2)

    @method(
        query=_sequence("queries", "embed_dim"),
        key=_sequence("keys", "kdim"),
        value=_sequence("keys", "vdim"),
        key_padding_mask=_mask("batch keys"),
        attn_mask=_mask("queries keys|batch*num_heads queries keys", when=lambda d: not d.is_causal),
        is_causal=_is_causal,
        formula_scale=SUMS,
    )
    def __call__(
        self,
        query: Array,
        key: Array,
        value: Array,
        key_padding_mask: Array = None,
        need_weights: bool = True,
        attn_mask: Array = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> Any:
        queries, keys, values = self._by_head("q", query), self._by_head("k", key), self._by_head("v", value)
        if not len(queries) == len(keys) == len(values):
            raise Unspecified("only equal batch sizes are documented, though others may broadcast")
        require(keys.shape == values.shape, "there must be a value for each key")
        batch, heads, rows, _ = queries.shape
        columns = key.shape[1 if self.batch_first else 0]
        if not columns:
            raise Unspecified("there is no key to attend to")
        scores = queries @ keys.mT / math.sqrt(self.heads[1])
        if is_causal:
            if attn_mask is not None or keys.shape[2] > columns:
                raise Unspecified("the documentation does not say how is_causal meets a mask or an appended key")
            attn_mask = torch.ones(rows, columns, dtype=torch.bool).triu(1)
        if attn_mask is not None:
            require_shape(attn_mask, "attn_mask", (rows, columns), (batch * heads, rows, columns))
            scores = _hidden(scores, attn_mask.unflatten(0, (batch, heads)) if attn_mask.ndim == 3 else attn_mask)
        if key_padding_mask is not None:
            require_shape(key_padding_mask, "key_padding_mask", (batch, columns))
            scores = _hidden(scores, key_padding_mask[:, None, None])

        weights = dropped(scores.softmax(-1), self.dropout, self.training)
        joined = (weights @ values).transpose(1, 2).flatten(2)
        output = functional.linear(joined, self.state["out_proj.weight"], self.state.get("out_proj.bias"))
        if not self.batch_first:
            output = output.transpose(0, 1)
        if not need_weights:
            return output, None
        return output, weights.mean(1) if average_attn_weights else weights
