"""The laws of the transformer blocks when they drop elements in training.

Each block is a residual plus a branch that ends in dropout, and then perhaps a layer norm. Inner draws cannot be seen,
so the branch is known only to lie between two bounds.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.declare import Array, require
from conformance.ops.families.fused.layers import numpy_activated
from conformance.ops.families.laws import is_plausible, is_within, rounding

UPSCALE, DOWNSCALE = "upscale_in_train", "downscale_in_infer"


def kept_scale(p: float, training: bool, mode: str) -> float:
    """What multiplies an element that is not dropped."""
    require(0 <= p <= 1, "a dropout rate must lie in [0, 1]")
    require(mode in (UPSCALE, DOWNSCALE), f"{mode!r} is no dropout mode")
    if not training:
        return 1 if mode == UPSCALE else 1 - p
    if p == 1:
        return 0
    return 1 / (1 - p) if mode == UPSCALE else 1


def _or(values: Array | None, default: float) -> Array:
    return default if values is None else values


@dataclass
class Norm:
    scale: Array | None
    bias: Array | None
    epsilon: float
    bias_name: str = ""

    def apply(self, x: Array) -> Array:
        centred = x - x.mean(-1, keepdims=True)
        return centred / np.sqrt(x.var(-1, keepdims=True) + self.epsilon) * _or(self.scale, 1) + _or(self.bias, 0)

    def properties(self, y: Array) -> dict[str, Any]:
        scale, bias = _or(self.scale, 1), _or(self.bias, 0)
        standard = (y - bias) / scale
        slack = rounding(y, (np.abs(y) + np.abs(bias)) / np.abs(scale) + math.sqrt(y.shape[-1]))
        shrunk = np.maximum(np.abs(standard) - slack, 0)
        readable = np.all(np.abs(scale) > 0)
        return {
            "each row has mean 0 before the norm's scale and bias": not readable
            or np.abs(standard.mean(-1)) <= slack.mean(-1),
            "each row has a variance of at most 1 before them": not readable or np.square(shrunk).mean(-1) <= 1,
        }


@dataclass
class Block:
    residual: Array
    centre: Array  # the branch, before its last dropout, lies within `radius` of this
    radius: Array
    size: Array  # of the terms that the branch sums, for its rounding
    rate: float
    mode: str
    last_bias: str  # the name of the bias that is added just before that dropout
    norm: Norm | None
    cache: Array | None = None  # a second output, which no draw touches

    def _outcomes(self, y: Array) -> tuple[Array, Array]:
        """Without a norm: the elements that may have been dropped, and those that may have been kept."""
        scale = kept_scale(self.rate, True, self.mode)
        slack = rounding(y, np.abs(self.residual) + scale * self.size)
        kept = is_within(y - self.residual, scale * self.centre, scale * self.radius + slack)
        return y == self.residual, kept

    def properties(self, out: list[Array]) -> dict[str, Any]:
        y, statements = out[0], {}
        if not np.all(np.isfinite(self.size + self.residual)):
            return {}
        if self.cache is not None:
            slack = rounding(y, np.abs(self.cache).max(initial=0) * math.sqrt(y.shape[-1]))
            statements["the cache gains the new keys and values"] = is_within(out[1], self.cache, slack)
        if self.norm is not None:
            return statements | self.norm.properties(y)
        dropped, kept = self._outcomes(y)
        surely, unsure = np.sum(dropped & ~kept), np.sum(dropped & kept)
        return statements | {
            "each element is the residual, alone or plus the scaled branch": dropped | kept,
            "the branch is dropped at about its rate": is_plausible(surely, y.size, self.rate, unsure),
        }

    def gradients(self, y: Array, cotangent: Array | None) -> dict[str, Any]:
        """Those that the output tells: of the last bias that the block adds."""
        if cotangent is None:
            return {}
        rows = tuple(range(y.ndim - 1))
        if self.norm is not None:
            return {self.norm.bias_name: cotangent.sum(rows)}
        if self.cache is not None or not self.rate:
            return {}
        dropped, kept = self._outcomes(y)
        through = np.where(dropped & kept, np.nan, ~dropped) * kept_scale(self.rate, True, self.mode)
        return {self.last_bias: (cotangent * through).sum(rows)}


def bias_dropout_residual(a: Any) -> Block:
    branch = a.x + _or(a.bias, 0)
    norm = Norm(a.ln_scale, a.ln_bias, a.ln_epsilon, "ln_bias")
    return Block(a.residual, branch, 0, np.abs(branch), a.dropout_rate, a.mode, "bias", norm)


def _residual(a: Any) -> Array:
    return a.x if a.add_residual else np.zeros_like(a.x)


def feedforward(a: Any) -> Block:
    x, norm = a.x, None
    if a.pre_layer_norm:
        x = Norm(a.ln1_scale, a.ln1_bias, a.ln1_epsilon).apply(x)
    else:
        norm = Norm(a.ln2_scale, a.ln2_bias, a.ln2_epsilon, "ln2_bias")
    scale, bias = kept_scale(a.dropout1_rate, True, a.mode), _or(a.linear2_bias, 0)
    hidden = scale * numpy_activated(x @ a.linear1_weight + _or(a.linear1_bias, 0), a.activation)
    hidden_size = scale * (np.abs(x) @ np.abs(a.linear1_weight) + np.abs(_or(a.linear1_bias, 0)))
    size = hidden_size @ np.abs(a.linear2_weight) + np.abs(bias)
    if a.dropout1_rate:
        # A hidden element is itself or 0, so it lies within a half of itself of that half.
        centre, radius = hidden / 2 @ a.linear2_weight, np.abs(hidden) / 2 @ np.abs(a.linear2_weight)
    else:
        centre, radius = hidden @ a.linear2_weight, 0
    return Block(_residual(a), centre + bias, radius, size, a.dropout2_rate, a.mode, "linear2_bias", norm)


def self_attention(a: Any) -> Block:
    x, norm = a.x, None
    if a.pre_layer_norm:
        x = Norm(a.pre_ln_scale, a.pre_ln_bias, a.pre_ln_epsilon).apply(x)
    else:
        norm = Norm(a.ln_scale, a.ln_bias, a.ln_epsilon, "ln_bias")
    batch, length, width = x.shape
    if a.transpose_qkv_wb:
        weight, heads = a.qkv_weight, a.num_heads
    else:
        weight, heads = a.qkv_weight.reshape(3 * width, width).T, a.qkv_weight.shape[1]
    qkv = x @ weight + np.ravel(_or(a.qkv_bias, 0))
    memory = qkv.reshape(batch, length, 3, heads, -1).transpose(2, 0, 3, 1, 4)[1:]
    cache = None
    if a.cache_kv is not None:
        memory = cache = np.concatenate([a.cache_kv, memory], 3)
    # The weights that are kept add up to at most 1, so no head's result exceeds its largest value.
    largest = np.abs(memory[1]).max(2).reshape(batch, 1, width) * kept_scale(a.attn_dropout_rate, True, a.mode)
    radius, bias = largest @ np.abs(a.linear_weight), _or(a.linear_bias, 0)
    return Block(_residual(a), bias, radius, radius + np.abs(bias), a.dropout_rate, a.mode, "linear_bias", norm, cache)
