"""Attention over sequences that are padded to one length."""

from typing import Any

import numpy as np

from conformance.declare import (
    Array,
    Tensor,
    Unspecified,
    because,
    op,
    torch,
)
from conformance.ops.families.attention import attend, causal_mask, numpy_attend
from conformance.ops.families.common import HALF
from conformance.ops.families.dependent import MILD_FILLS, require_rank, require_shape, size_of


def _lengths_of(name: str) -> Tensor:
    return Tensor(["int32"], "B 1", values=lambda v: v.integers(1, size_of(getattr(v.args, name), 2)))


def _within(lengths: Any, size: int) -> Any:
    return np.arange(size) < np.asarray(lengths).reshape(len(lengths), 1, 1, 1)


def _padding_rows(a: Any) -> Any:
    return np.broadcast_to(
        ~_within(a.seq_lens, a.query.shape[2]).swapaxes(2, 3), (*a.query.shape[:3], a.value.shape[3])
    )


VARIABLE = Tensor((*HALF, "float32"), "B H S 32", domain=(-1, 1), fills=MILD_FILLS, last_block=1024)


@op(
    "incubate.nn.functional.variable_length_memory_efficient_attention",
    query=VARIABLE,
    key=VARIABLE,
    value=VARIABLE,
    seq_lens=_lengths_of("query"),
    kv_seq_lens=_lengths_of("key"),
    mask=Tensor(VARIABLE.dtypes, "B 1 S S", fills=(), optional=True),
    scale=[0.125],
    undefined=because("the documentation gives the rows past a length no value", _padding_rows),
)
def variable_length_attention(
    query: Array,
    key: Array,
    value: Array,
    seq_lens: Array,
    kv_seq_lens: Array,
    mask: Array = None,
    scale: float | None = None,
    causal: bool = False,
    pre_cache_length: int = 0,
) -> Array:
    """Heads come before positions. The mask is added, and may be padded. Rows past a length may hold anything."""
    if pre_cache_length:
        raise Unspecified("the documentation does not say where a pre-cache lies")
    for name, tensor, lengths in (("seq_lens", query, seq_lens), ("kv_seq_lens", key, kv_seq_lens)):
        require_rank(tensor, "query and key", 4)
        require_shape(lengths, name, (len(query), 1), (len(query),))
    rows, columns = query.shape[2], key.shape[2]
    keep = torch.from_numpy(_within(kv_seq_lens, columns) & (causal_mask(rows, columns) | (not causal)))
    return attend(query, key, value, bias=None if mask is None else mask[..., :rows, :columns], keep=keep, scale=scale)


@variable_length_attention.numpy
def _(q: Array, k: Array, v: Array, _: Array, lengths: Array, mask: Array, scale: Any, causal: bool, pre: int) -> Array:
    rows, columns = q.shape[2], k.shape[2]
    keep = _within(lengths, columns) & (np.tri(rows, columns, dtype=bool) if causal else True)
    return numpy_attend(q, k, v, None if mask is None else mask[..., :rows, :columns], keep, scale)
