"""Scaled dot-product attention, dense and under structured masks."""

from collections.abc import Callable, Mapping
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
    Values,
    because,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.attention_dropout import OPERANDS, DroppedAttention
from conformance.ops.families.dependent import MILD_FILLS, Dependent, require_rank, require_shape, size_of
from conformance.ops.families.laws import limits_of, rounding


def _score_scale(query: Array, scale: float | None) -> float:
    return max(query.shape[3], 1) ** -0.5 if scale is None else scale


def _dropped(weights: Array, rate: float) -> Array:
    """For torch and NumPy alike."""
    require(0 <= rate <= 1, "the dropout rate must lie in [0, 1]")
    if rate in (0, 1):
        return weights * (1 - rate)
    draws = np.random.random(weights.shape) if isinstance(weights, np.ndarray) else torch.rand(weights.shape)
    return weights * (draws >= rate) / (1 - rate)


def attend(
    query: Array,
    key: Array,
    value: Array,
    *,
    bias: Array = None,
    keep: Array = None,
    scale: Any = None,
    rate: float = 0,
) -> Any:
    """On [batch, heads, positions, features]. Heads of the query may share a key's. Seeing no key gives zeros.

    `rate` is the share of the weights that are dropped.
    """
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
    scores = query.to(wide) @ key.to(wide).mT * _score_scale(query, scale)
    for mask in (bias, keep):
        if mask is not None:
            require(require_broadcast(scores.shape, mask.shape) == scores.shape, "the mask is larger than the scores")
    scores = scores if bias is None else scores + bias.to(wide)
    if keep is None:
        weights = scores.softmax(-1)
    else:
        sees = keep.any(-1, keepdim=True)
        weights = scores.masked_fill(~keep & sees, -torch.inf).softmax(-1) * sees
    return (_dropped(weights, rate) @ value.to(wide)).to(dtype)


def numpy_attend(
    query: Array, key: Array, value: Array, bias: Any = None, keep: Any = True, scale: Any = None, rate: float = 0
) -> Any:
    owners = np.arange(query.shape[1]) * key.shape[1] // max(query.shape[1], 1)
    scores = query @ key[:, owners].swapaxes(2, 3) * _score_scale(query, scale)
    scores = np.where(keep, scores + (0 if bias is None else bias), -np.inf)
    weights = np.where(keep, np.exp(scores - scores.max(-1, keepdims=True, initial=-np.inf)), 0)
    return _dropped(np.where(keep, weights / weights.sum(-1, keepdims=True), 0), rate) @ value[:, owners]


def heads_first(*tensors: Array) -> list[Array]:
    for tensor in tensors:
        require(tensor.ndim == tensors[0].ndim and tensor.ndim in (3, 4), "query, key and value are all 3-D or 4-D")
    return [(tensor[None] if tensor.ndim == 3 else tensor).swapaxes(1, 2) for tensor in tensors]


def causal_mask(rows: int, columns: int) -> Any:
    return np.arange(rows)[:, None] >= np.arange(columns)


def dropout_law(
    rate: str,
    scale: str,
    masks: Callable[[Any, int, int], tuple[Any, Any]],
    arranged: Callable[..., list[Array]] = heads_first,
) -> dict[str, Any]:
    """The options of an API whose parameters have these names.

    `masks` gives the bias and the keys that are seen, for so many queries and keys. `arranged` puts heads first.
    """

    def drops(a: Any) -> bool:
        return bool(a.training and 0 < getattr(a, rate) < 1)

    def has_law(a: Any) -> bool:
        return drops(a) and a.query.ndim in (3, 4) and bool(a.query.size and a.value.size)

    def law(out: list[Array], a: Any) -> DroppedAttention:
        q, k, v, output = arranged(a.query, a.key, a.value, out[0])
        bias, keep = masks(a, q.shape[2], k.shape[2])
        factor = _score_scale(q, getattr(a, scale))
        roundoff, (_, smallest, largest) = rounding(out[0], 1.0), limits_of(a.query)
        return DroppedAttention(q, k, v, bias, keep, factor, getattr(a, rate), output, roundoff, smallest, largest)

    def properties(out: list[Array], a: Any) -> dict[str, Any]:
        if has_law(a):
            return law(out, a).properties()
        return {"with no key the result is 0": out[0] == 0} if drops(a) and not a.value.size else {}

    def gradient_properties(out: list[Array], cotangents: list[Array], found: Mapping[str, Array], a: Any) -> Any:
        if not has_law(a):
            return {}
        operands = {name: arranged(found[name])[0] for name in OPERANDS if name in found}
        return law(out, a).gradient_properties(arranged(cotangents[0])[0], {**found, **operands})

    return dict(random=drops, properties=properties, gradient_properties=gradient_properties)


def _given_masks(mask: Array, is_causal: bool, rows: int, columns: int) -> tuple[Any, Any]:
    """With NumPy arrays: what is added to the scores, and which keys are seen."""
    if is_causal:
        return None, causal_mask(rows, columns)
    if mask is not None and mask.dtype == bool:
        return None, mask
    return mask, True


def masks_of_call(a: Any, rows: int, columns: int) -> tuple[Any, Any]:
    return _given_masks(a.attn_mask, a.is_causal, rows, columns)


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


def three_tensors(shape: list[int], dtype: str) -> str:
    return ", ".join([f'Tensor({shape},"{dtype}")'] * 3)


# Enough rows to tell the rate: with few keys, so that the draw can be read back, and with many.
DROPOUT_EXAMPLES = [
    f"{three_tensors([64, 4, 8, 4], 'float32')}, dropout_p=0.1",
    f"{three_tensors([4, 64, 4, 8], 'float32')}, dropout_p=0.25",
]


def _drawn_rate(d: Draw) -> Any:
    if not d.training:
        return 0.5
    return d.pick("dropout_p", (OMIT, 0.25, 0.75, 1.0)) if d.aspect == "arguments" else OMIT


@op(
    "nn.functional.scaled_dot_product_attention",
    query=Tensor(FLOAT, _query_shape, domain=(-1, 1), last_block=1024, fills=("tiny", *MILD_FILLS)),
    key=Tensor(FLOAT, _key_shape, domain=(-1, 1), fills=("huge", "tiny", *MILD_FILLS)),
    value=Tensor(FLOAT, _key_shape, fills=("huge", "tiny", *MILD_FILLS)),
    attn_mask=Dependent(
        FLOAT,
        _mask_shape,
        dtype=lambda d: d.pick("mask dtype", ("bool", d.query.dtype)),
        when=lambda d: not d.is_causal,
        values=open_mask,
        optional=True,
    ),
    dropout_p=_drawn_rate,
    scale=lambda d: d.pick("scale", (OMIT, 0.25, 1.0, *([0.0] if d.aspect == "arguments" else []))),
    examples=DROPOUT_EXAMPLES,
    **dropout_law("dropout_p", "scale", masks_of_call),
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
    q, k, v = heads_first(query, key, value)
    require(enable_gqa or q.shape[1] == k.shape[1], "without enable_gqa the numbers of heads must be equal")
    mask = torch.from_numpy(causal_mask(q.shape[2], k.shape[2])) if is_causal else attn_mask
    is_bool = mask is not None and mask.dtype == torch.bool
    bias, keep = (None, mask) if is_bool else (mask, None)
    out = attend(q, k, v, bias=bias, keep=keep, scale=scale, rate=dropout_p * training).swapaxes(1, 2)
    return out if query.ndim == 4 else out[0]


@scaled_dot_product_attention.numpy
def _(
    query: Array,
    key: Array,
    value: Array,
    mask: Array,
    p: float,
    causal: bool,
    training: bool,
    _: Any,
    scale: Any,
    gqa: bool,
) -> Array:
    q, k, v = heads_first(query, key, value)
    bias, keep = _given_masks(mask, causal, q.shape[2], k.shape[2])
    out = numpy_attend(q, k, v, bias, keep, scale, p * training).swapaxes(1, 2)
    return out if query.ndim == 4 else out[0]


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
    no_gradient = because("the mask is only compared with 0", False)
    return Tensor(WIDE, pattern, values=lambda v: v.rng.random(v.shape) < 0.9, optional=True, grad=no_gradient)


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
    sparse_csr_offset=Tensor(["int32"], "B H S+1", values=_layout_offsets, last_block=32),
    sparse_csr_columns=Tensor(
        ["int32"], lambda d: d.shape_from("B H 2*S" if d.dim("S") > 1 else "B H S"), values=_layout_columns
    ),
    key_padding_mask=zero_one_mask("B S"),
    attn_mask=zero_one_mask("S S"),
    undefined=because("a row that sees no key has the softmax 0/0", _sees_nothing),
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


def with_batch(*tensors: Array) -> list[Array]:
    """For a call whose heads come first, and which may have no batch."""
    return [tensor[None] if tensor.ndim == 3 else tensor for tensor in tensors]
