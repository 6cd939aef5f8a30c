"""Scaled dot-product attention, dense and under structured masks."""

from itertools import pairwise
from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    OMIT,
    WIDE,
    Array,
    Draw,
    Tensor,
    Unspecified,
    Values,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.dependent import MILD_FILLS, Dependent, require_rank, require_shape, size_of

HALF = ("float16", "bfloat16")


def attend(query: Array, key: Array, value: Array, *, bias: Array = None, keep: Array = None, scale: Any = None) -> Any:
    """On [batch, heads, positions, features]. Heads of the query may share a key's. Seeing no key gives zeros."""
    for name, tensor in (("query", query), ("key", key), ("value", value)):
        require_rank(tensor, name, 4)
    require(key.shape[:3] == value.shape[:3], "key and value differ before their last axis")
    require(query.shape[3] == key.shape[3], "query and key differ in their feature size")
    heads, shared = query.shape[1], key.shape[1]
    require(heads == shared or (shared and not heads % shared), "the key's heads do not divide the query's")
    require_broadcast(query.shape[:1], key.shape[:1])
    may_refuse(len(query) != len(key) or key.shape != value.shape, "the three are documented with equal sizes")
    key, value = (x.repeat_interleave(heads // shared if shared else 1, 1) for x in (key, value))
    dtype, wide = query.dtype, torch.promote_types(query.dtype, torch.float32)
    scores = query.to(wide) @ key.to(wide).mT * (max(query.shape[3], 1) ** -0.5 if scale is None else scale)
    for mask in (bias, keep):
        if mask is not None:
            require(require_broadcast(scores.shape, mask.shape) == scores.shape, "the mask is larger than the scores")
    scores = scores if bias is None else scores + bias.to(wide)
    if keep is None:
        return (scores.softmax(-1) @ value.to(wide)).to(dtype)
    sees = keep.any(-1, keepdim=True)
    return ((scores.masked_fill(~keep & sees, -torch.inf).softmax(-1) * sees) @ value.to(wide)).to(dtype)


def numpy_attend(query: Array, key: Array, value: Array, bias: Any = None, keep: Any = True, scale: Any = None) -> Any:
    owners = np.arange(query.shape[1]) * key.shape[1] // max(query.shape[1], 1)
    scores = query @ key[:, owners].swapaxes(2, 3) * (1 / np.sqrt(max(query.shape[3], 1)) if scale is None else scale)
    scores = np.where(keep, scores + (0 if bias is None else bias), -np.inf)
    weights = np.where(keep, np.exp(scores - scores.max(-1, keepdims=True, initial=-np.inf)), 0)
    return np.where(keep, weights / weights.sum(-1, keepdims=True), 0) @ value[:, owners]


def _heads_first(*tensors: Array) -> list[Array]:
    for tensor in tensors:
        require(tensor.ndim == tensors[0].ndim and tensor.ndim in (3, 4), "query, key and value are all 3-D or 4-D")
    return [(tensor[None] if tensor.ndim == 3 else tensor).swapaxes(1, 2) for tensor in tensors]


def _causal(rows: int, columns: int) -> Any:
    return np.arange(rows)[:, None] >= np.arange(columns)


def _largest_value(a: Any) -> float:
    """The weights add up to 1, so each is good to a unit of roundoff, however small it is."""
    return float(np.abs(a.value).max(initial=0.0))


def _query_shape(d: Draw) -> list[int]:
    shape = [d.dim("B"), d.dim("S"), d.dim("H", (1, 2)) * d.pick("group", (1, 2) if d.enable_gqa else (1,)), d.dim("D")]
    return shape[d.pick("unbatched", (0, 1)) :]


def _key_shape(d: Draw) -> list[int]:
    return [d.dim("B"), d.dim("S" if d.is_causal else "T"), d.dim("H"), d.dim("D")][-d.query.ndim :]


def _mask_shape(d: Draw) -> list[int]:
    batch, heads = d.query.shape[0] if d.query.ndim == 4 else 1, d.query.shape[-2]
    leading = ([batch, heads], [batch, 1], [1, 1], [])[d.pick("mask form", range(4))]
    return [*leading, d.query.shape[-3], d.key.shape[-3]]


def open_mask(v: Values) -> Any:
    """A mask that leaves the first key visible, since a row that sees nothing has no agreed answer."""
    if "float" in v.dtype:
        return v.filled()
    mask = np.array(v.rng.random(v.shape) < 0.6, ndmin=1)
    mask[..., :1] = True
    return mask


@op(
    "nn.functional.scaled_dot_product_attention",
    query=Tensor(FLOAT, _query_shape, domain=(-1, 1), fills=("tiny", *MILD_FILLS)),
    key=Tensor(FLOAT, _key_shape, domain=(-1, 1), fills=("huge", "tiny", *MILD_FILLS)),
    value=Tensor(FLOAT, _key_shape, fills=("huge", "tiny", *MILD_FILLS)),
    attn_mask=Dependent(
        FLOAT,
        _mask_shape,
        dtype=lambda d: d.pick("mask dtype", ("bool", d.query.dtype)),
        when=lambda d: not d.is_causal,
        values=open_mask,
        optional=True,
        grad=False,
    ),
    dropout_p=lambda d: OMIT if d.training else 0.5,
    scale=lambda d: d.pick("scale", (OMIT, 0.25, 1.0, *([0.0] if d.aspect == "arguments" else []))),
    random=lambda a: a.training and a.dropout_p > 0,
    formula_scale=_largest_value,
)
def scaled_dot_product_attention(
    query: Array,
    key: Array,
    value: Array,
    attn_mask: Array = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    training: bool = True,
    backend: str | None = None,
    scale: float | None = None,
    enable_gqa: bool = True,
) -> Array:
    """Positions come before heads. is_causal overrides the mask, and aligns the first query with the first key."""
    q, k, v = _heads_first(query, key, value)
    require(enable_gqa or q.shape[1] == k.shape[1], "without enable_gqa the numbers of heads must be equal")
    mask = torch.from_numpy(_causal(q.shape[2], k.shape[2])) if is_causal else attn_mask
    is_bool = mask is not None and mask.dtype == torch.bool
    out = attend(q, k, v, bias=None if is_bool else mask, keep=mask if is_bool else None, scale=scale).swapaxes(1, 2)
    return out if query.ndim == 4 else out[0]


@scaled_dot_product_attention.numpy
def _(
    query: Array, key: Array, value: Array, mask: Array, p: float, causal: bool, _: bool, __: Any, scale: Any, gqa: bool
) -> Array:
    q, k, v = _heads_first(query, key, value)
    mask = _causal(q.shape[2], k.shape[2]) if causal else mask
    bias, keep = (None, mask) if mask is not None and mask.dtype == bool else (mask, True)
    out = numpy_attend(q, k, v, bias, keep, scale).swapaxes(1, 2)
    return out if query.ndim == 4 else out[0]


def _row_bounds(v: Values) -> Any:
    """Bands below and above the diagonal, which itself stays visible."""
    if len(v.shape) != 4:
        return 0
    rows, column = size_of(v.args.query, 1), np.arange(v.shape[2])[:, None]
    below = np.sort(v.rng.integers(np.minimum(column + 1, rows), rows + 1, (*v.shape[:3], 2)))
    above = np.sort(v.rng.integers(0, np.minimum(column, rows) + 1, (*v.shape[:3], 2)))
    both = np.concatenate([below, above], -1)
    return both[..., [0, 3] if v.shape[3] == 2 and not v.args.causal else np.arange(v.shape[3]) % 4]


def _flashmask(bounds: Any, rows: int, columns: int, causal: bool, window: Any) -> Any:
    row, column = np.arange(rows)[:, None], np.arange(columns)
    keep = (row + columns - rows >= column) | (not causal)
    if window is not None:
        require(bounds is None, "window_size and startend_row_indices exclude each other")
        before, after = (window, window) if isinstance(window, int) else (window[0], window[-1])
        return keep & (column >= row - before) & (column <= row + after)
    if bounds is None:
        return keep
    require(bounds.ndim == 4 and bounds.shape[2] == columns, "startend_row_indices needs a row for each key")
    require(bounds.shape[3] in ((1, 2) if causal else (2, 4)), "startend_row_indices has the wrong number of bounds")
    edges = np.moveaxis(np.asarray(bounds), 3, 0)[:, :, :, None]
    if len(edges) == 4:
        lower, upper = (row >= edges[0]) & (row < edges[1]), (row >= edges[2]) & (row < edges[3])
        return ~(lower | upper)
    if causal:
        return keep & ~((row >= edges[0]) & (row < (edges[1] if len(edges) == 2 else rows)))
    return (row < edges[0]) & (row >= edges[1])


FLASH = Tensor(HALF, "B S H 32", domain=(-1, 1), fills=MILD_FILLS)


@op(
    "nn.functional.flashmask_attention",
    query=FLASH,
    key=FLASH,
    value=FLASH,
    startend_row_indices=Tensor(
        ["int32"],
        lambda d: (d.dim("B"), 1, d.dim("S"), d.pick("bounds", (1, 2)) * (1 if d.causal else 2)),
        values=_row_bounds,
        optional=True,
    ),
    window_size=lambda d: d.pick("window", (OMIT, 1, (2, 1))) if d.startend_row_indices is None else OMIT,
    return_softmax_lse=[False],
    return_seed_offset=[False],
    softmax_scale=[None],
    random=lambda a: a.training and a.dropout > 0,
    formula_scale=_largest_value,
)
def flashmask_attention(
    query: Array,
    key: Array,
    value: Array,
    startend_row_indices: Array = None,
    *,
    dropout: float = 0.0,
    causal: bool = False,
    window_size: Any = None,
    return_softmax_lse: bool = False,
    return_seed_offset: bool = False,
    fixed_seed_offset: Any = None,
    rng_name: str = "",
    training: bool = True,
    softmax_scale: float | None = None,
    block_mask: Any = None,
) -> Array:
    """Positions come before heads. As in FlashAttention, causal aligns the last query with the last key."""
    if block_mask is not None:
        raise Unspecified("the declaration does not model block_mask")
    if return_softmax_lse or return_seed_offset:
        raise Unspecified("the documentation gives the extra outputs no shape")
    require_rank(query, "query", 4)
    may_refuse(not key.numel(), "there is no key")
    q, k, v = _heads_first(query, key, value)
    keep = torch.from_numpy(_flashmask(startend_row_indices, q.shape[2], k.shape[2], causal, window_size))
    if keep.ndim == 4 and keep.shape[1]:
        keep = keep.repeat_interleave(q.shape[1] // keep.shape[1], 1)
    return attend(q, k, v, keep=keep, scale=softmax_scale).swapaxes(1, 2)


def _layout_offsets(v: Values) -> Any:
    """Rows of nearly equal length, which hold all the columns."""
    return np.broadcast_to(_even_offsets(size_of(v.args.sparse_csr_columns, -1), size_of(v, -1) - 1), v.shape)


def _even_offsets(entries: int, rows: int) -> Any:
    return np.arange(rows + 1) * entries // max(rows, 1)


def _layout_columns(v: Values) -> Any:
    length, columns = size_of(v.args.query, 2), np.zeros(v.shape, np.int64)
    offsets = _even_offsets(size_of(v, -1), length)
    for head in np.ndindex(v.shape[:-1]):
        for start, end in pairwise(offsets):
            columns[head][start:end] = np.sort(np.resize(v.rng.permutation(length), end - start))
    return columns


def unmasked(keep: Array, key_padding_mask: Array, attn_mask: Array) -> Array:
    """For torch and NumPy alike: `keep`, of [batch, heads, positions, positions], less the zeros of either mask."""
    require_shape(key_padding_mask, "key_padding_mask", (len(keep), keep.shape[3]))
    require_shape(attn_mask, "attn_mask", keep.shape[2:])
    keep = keep if key_padding_mask is None else keep & (key_padding_mask != 0)[:, None, None]
    return keep if attn_mask is None else keep & (attn_mask != 0)


def zero_one_mask(pattern: str) -> Tensor:
    return Tensor(WIDE, pattern, values=lambda v: v.rng.random(v.shape) < 0.9, optional=True, grad=False)


def _csr_layout(offsets: Any, columns: Any, length: int) -> Any:
    keep = np.zeros((*offsets.shape[:2], length, length), bool)
    for head in np.ndindex(offsets.shape[:2]):
        rows = np.repeat(np.arange(length), np.diff(offsets[head]))
        keep[head][rows, columns[head][: len(rows)]] = True
    return keep


def _sees_nothing(a: Any) -> Any:
    keep = _csr_layout(a.sparse_csr_offset, a.sparse_csr_columns, a.query.shape[2])
    return np.broadcast_to(~unmasked(keep, a.key_padding_mask, a.attn_mask).any(-1, keepdims=True), a.query.shape)


HEADS = Tensor(WIDE, "B H S D", domain=(-1, 1), fills=MILD_FILLS)


@op(
    "nn.functional.sparse_attention",
    query=HEADS,
    key=HEADS,
    value=HEADS,
    sparse_csr_offset=Tensor(["int32"], "B H S+1", values=_layout_offsets),
    sparse_csr_columns=Tensor(
        ["int32"], lambda d: d.shape_from("B H 2*S" if d.dim("S") > 1 else "B H S"), values=_layout_columns
    ),
    key_padding_mask=zero_one_mask("B S"),
    attn_mask=zero_one_mask("S S"),
    undefined=_sees_nothing,
)
def sparse_attention(
    query: Array,
    key: Array,
    value: Array,
    sparse_csr_offset: Array,
    sparse_csr_columns: Array,
    key_padding_mask: Array = None,
    attn_mask: Array = None,
) -> Array:
    """Heads come before positions. A 0 in either mask hides a key."""
    require_rank(query, "query", 4)
    require_shape(key, "key", query.shape)
    require_shape(sparse_csr_offset, "sparse_csr_offset", (*query.shape[:2], query.shape[2] + 1))
    require(sparse_csr_columns.shape[:-1] == query.shape[:2], "sparse_csr_columns needs a row for each head")
    keep = torch.from_numpy(_csr_layout(sparse_csr_offset.numpy(), sparse_csr_columns.numpy(), query.shape[2]))
    return attend(query, key, value, keep=unmasked(keep, key_padding_mask, attn_mask))


@sparse_attention.numpy
def _(query: Array, key: Array, value: Array, offsets: Array, columns: Array, padding: Array, mask: Array) -> Array:
    return numpy_attend(query, key, value, keep=unmasked(_csr_layout(offsets, columns, query.shape[2]), padding, mask))


def _lengths_of(name: str) -> Tensor:
    return Tensor(["int32"], "B 1", values=lambda v: v.integers(1, size_of(getattr(v.args, name), 2)))


def _within(lengths: Any, size: int) -> Any:
    return np.arange(size) < np.asarray(lengths).reshape(len(lengths), 1, 1, 1)


def _padding_rows(a: Any) -> Any:
    return np.broadcast_to(
        ~_within(a.seq_lens, a.query.shape[2]).swapaxes(2, 3), (*a.query.shape[:3], a.value.shape[3])
    )


VARIABLE = Tensor((*HALF, "float32"), "B H S 32", domain=(-1, 1), fills=MILD_FILLS)


@op(
    "incubate.nn.functional.variable_length_memory_efficient_attention",
    query=VARIABLE,
    key=VARIABLE,
    value=VARIABLE,
    seq_lens=_lengths_of("query"),
    kv_seq_lens=_lengths_of("key"),
    mask=Tensor(VARIABLE.dtypes, "B 1 S S", fills=(), optional=True),
    scale=[0.125],
    grad=False,
    undefined=_padding_rows,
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
    keep = torch.from_numpy(_within(kv_seq_lens, columns) & (_causal(rows, columns) | (not causal)))
    return attend(query, key, value, bias=None if mask is None else mask[..., :rows, :columns], keep=keep, scale=scale)


@variable_length_attention.numpy
def _(q: Array, k: Array, v: Array, _: Array, lengths: Array, mask: Array, scale: Any, causal: bool, pre: int) -> Array:
    rows, columns = q.shape[2], k.shape[2]
    keep = _within(lengths, columns) & (np.tri(rows, columns, dtype=bool) if causal else True)
    return numpy_attend(q, k, v, None if mask is None else mask[..., :rows, :columns], keep, scale)
