"""Attention whose query, key and value lie in one tensor."""

from itertools import pairwise
from typing import Any

import numpy as np

from conformance.declare import Array, Draw, Tensor, Unspecified, Values, op, require, torch
from conformance.ops.families.attention import attend, causal_mask, numpy_attend
from conformance.ops.families.common import HALF
from conformance.ops.families.dependent import MILD_FILLS, require_rank, size_of


def _attended(qkv: Array, causal: bool, scale: float | None) -> Array:
    """Of [batch, positions, 3, heads, features], for torch and NumPy alike."""
    require(qkv.shape[2] >= 3, "qkv must hold a query, a key and a value")
    if qkv.shape[2] > 3:
        raise Unspecified("the documentation does not say which query heads share a key")
    query, key, value = (qkv[:, :, at].swapaxes(1, 2) for at in range(3))
    keep = causal_mask(qkv.shape[1], qkv.shape[1]) | (not causal)
    if isinstance(qkv, np.ndarray):
        return numpy_attend(query, key, value, keep=keep, scale=scale).swapaxes(1, 2)
    return attend(query, key, value, keep=torch.from_numpy(keep), scale=scale).swapaxes(1, 2)


def _require_modelled(dropout: float, training: bool) -> None:
    if dropout and training:
        raise Unspecified("the declaration does not model dropout")


def _rate(d: Draw) -> float:
    return 0.0 if d.training else 0.5


def _packed(pattern: str) -> Tensor:
    return Tensor(HALF, pattern, domain=(-1, 1), fills=MILD_FILLS, last_block=1024)


@op("nn.functional.flash_attn_qkvpacked", qkv=_packed("B S 3 H 8*D"), dropout=_rate)
def flash_attn_qkvpacked(qkv: Array, dropout: float = 0.0, causal: bool = False, *, training: bool = True) -> Any:
    _require_modelled(dropout, training)
    require_rank(qkv, "qkv", 5)
    return _attended(qkv, causal, None), None


flash_attn_qkvpacked.numpy(flash_attn_qkvpacked.torch_answer)


def _cumulative_lengths(v: Values) -> Any:
    """The same for queries and keys. In a padded batch, every other sequence is shorter than its room."""
    count = max(v.size - 1, 0)
    lengths = np.full(count, size_of(v.args.qkv, 0) // max(count, 1))
    if v.args.varlen_padded:
        lengths[::2] = (lengths[::2] + 1) // 2
    return np.resize([0, *lengths.cumsum()], v.shape)


_OFFSETS = Tensor(["int32"], "B+1", values=_cumulative_lengths)


@op(
    "nn.functional.flash_attn_varlen_qkvpacked",
    qkv=_packed("B*S 3 H 8*D"),
    cu_seqlens_q=_OFFSETS,
    cu_seqlens_k=_OFFSETS,
    max_seqlen_q=lambda d: d.dim("S"),
    max_seqlen_k=lambda d: d.dim("S"),
    scale=[0.125, 0.5],
    dropout=_rate,
)
def flash_attn_varlen_qkvpacked(
    qkv: Array,
    cu_seqlens_q: Array,
    cu_seqlens_k: Array,
    max_seqlen_q: int,
    max_seqlen_k: int,
    scale: float,
    dropout: float = 0.0,
    causal: bool = False,
    *,
    varlen_padded: bool = True,
    training: bool = True,
) -> Any:
    """In a padded batch each sequence has max_seqlen_q rows, and the result's padding is zeros."""
    _require_modelled(dropout, training)
    require_rank(qkv, "qkv", 4)
    require_rank(cu_seqlens_q, "cu_seqlens_q", 1)
    offsets = cu_seqlens_q.tolist()
    if offsets != cu_seqlens_k.tolist() or max_seqlen_q != max_seqlen_k:
        raise Unspecified("the declaration models as many keys as queries")
    rows = (len(offsets) - 1) * max_seqlen_q if varlen_padded else sum(offsets[-1:])
    if rows != len(qkv) or offsets[:1] != [0] or not all(0 <= size <= max_seqlen_q for size in np.diff(offsets)):
        raise Unspecified("the lengths do not describe the rows of qkv")
    out = qkv[:, 0] * 0
    for sample, (first, last) in enumerate(pairwise(offsets)):
        start = sample * max_seqlen_q if varlen_padded else first
        sequence = slice(start, start + last - first)
        out[sequence] = _attended(qkv[None, sequence], causal, scale)[0]
    return out, None


flash_attn_varlen_qkvpacked.numpy(flash_attn_varlen_qkvpacked.torch_answer)
