"""Padding, patches and attention, as torch has them."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    FLOAT,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Unspecified,
    functional,
    may_refuse,
    op,
    require,
)
from conformance.ops.families.attention import (
    DROPOUT_EXAMPLES,
    dropout_law,
    masks_of_call,
    numpy_attend,
    open_mask,
    with_batch,
)
from conformance.ops.families.dependent import MILD_FILLS, Dependent
from conformance.ops.families.layers import rearranging
from conformance.ops.families.manipulation.common import moves

_NUMPY_MODES: dict[str, Any] = {"constant": "constant", "reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def _padded_shape(d: Draw) -> Any:
    if d.mode == "constant":
        return d.shape_from("...+")
    return d.shape_from("c w | n c w | n c h w | n c z h w", "input")


def _amounts(d: Draw) -> list[int]:
    rank = d.input.ndim
    if d.mode == "constant":
        count = d.pick("padded axes", (1, rank, min(2, rank)))
    else:
        count = min(max(rank - d.pick("batched", (2, 1)), 1), 3)
    pair = d.pick("amounts", ((1, 2), (0, 1), (2, 0), (0, 0), (-1, 1)))
    amounts = []
    for place, size in enumerate(d.input.shape[::-1][:count]):
        most = {"reflect": size - 1, "circular": size}.get(d.mode, 2)
        amounts += [min(amount, most) for amount in (pair[::-1] if place % 2 else pair)]
    return amounts


@moves(
    "compat.nn.functional.pad",
    input=Tensor((*WIDE, *INDEX, *COMPLEX), _padded_shape),
    pad=Drawn(_amounts, tensor=True, values=lambda v: v.integers(0, 1), invalid=[[1], [1] * 14]),
    mode=Choice("reflect", "replicate", "circular", invalid=["edge"]),
    value=lambda d: d.pick("value", (OMIT, 2.0, -1)) if d.mode == "constant" else OMIT,
)
def pad(input: Array, pad: Any, mode: str = "constant", value: float = 0.0) -> Array:
    may_refuse(min(pad, default=0) < 0, "only torch documents a negative amount")
    if mode == "circular":
        for size, before, after in zip(input.shape[::-1], pad[::2], pad[1::2]):
            cut, added = -min(before, after), max(before, after)
            if cut > 0 and added > max(size - cut, 0):
                raise Unspecified("the cut leaves too little to wrap around, and torch returns unwritten memory")
    return functional.pad(input, pad, mode, value)


@pad.numpy
def _(input: Array, amounts: Any, mode: str, value: float) -> Array:
    require(mode in _NUMPY_MODES, f"{mode!r} is no mode")
    require(not len(amounts) % 2 and len(amounts) <= 2 * input.ndim, "pad needs a pair for each of some last axes")
    pairs = np.zeros((input.ndim, 2), int)
    pairs[input.ndim - len(amounts) // 2 :] = np.reshape(amounts, (-1, 2))[::-1]
    cuts, additions = np.maximum(-pairs, 0), np.maximum(pairs, 0)

    def cropped(array: Array) -> Array:
        return array[tuple(slice(before, size - after) for size, (before, after) in zip(array.shape, cuts))]

    if mode == "constant":
        return np.pad(cropped(input), additions, constant_values=value)
    if mode == "circular":
        return np.pad(cropped(input), additions, "wrap")
    return cropped(np.pad(input, additions, _NUMPY_MODES[mode]))


def _image_shape(d: Draw) -> list[int]:
    spans = (np.resize(d.kernel_size, 2) - 1) * np.resize(d.dilation, 2) + 1
    height, width = spans.tolist()
    return [d.dim("n"), d.dim("c"), height + d.dim("h"), width + d.dim("w")]


@moves(
    "compat.nn.functional.unfold",
    input=Tensor(WIDE, _image_shape),
    kernel_size=Choice(1, 2, [2, 3], (3, 1), invalid=[0, [2, 2, 2]]),
    dilation=Choice(2, [1, 2], invalid=[0]),
    padding=Choice(1, [1, 2], (2, 0), invalid=[-1]),
    stride=Choice(2, [2, 1], invalid=[0]),
)
def unfold(input: Array, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1) -> Array:
    may_refuse(input.ndim == 3, "only torch documents an image without a batch")
    return functional.unfold(input, kernel_size, dilation, padding, stride)


@unfold.numpy
def _(input: Array, kernel_size: Any, dilation: Any, padding: Any, stride: Any) -> Array:
    patches: Any = rearranging.unfold.numpy_answer
    if input.ndim == 3:
        return patches(input[None], kernel_size, stride, padding, dilation)[0]
    return patches(input, kernel_size, stride, padding, dilation)


def _query_shape(d: Draw) -> list[int]:
    group = d.pick("group", (1, 2)) if d.enable_gqa else 1
    shape = [d.dim("B"), d.dim("H", (1, 2)) * group, d.dim("S"), d.dim("D")]
    return shape[d.pick("unbatched", (0, 1)) :]


def _key_shape(d: Draw) -> list[int]:
    return [d.dim("B"), d.dim("H"), d.dim("T"), d.dim("D")][-d.query.ndim :]


def _mask_shape(d: Draw) -> list[int]:
    leading = list(d.query.shape[:-2])
    forms: tuple[list[int], ...] = (leading, [*leading[:-1], 1], [])
    return [*forms[d.pick("mask form", range(3))], d.query.shape[-2], d.key.shape[-2]]


def _in_training(hook: Any) -> Any:
    """The law of dropout reads `training`. This API has no such argument, and always drops."""
    return lambda *given: hook(*given[:-1], SimpleNamespace(training=True, **vars(given[-1])))


_DROPOUT = dropout_law("dropout_p", "scale", masks_of_call, with_batch)


@op(
    "compat.nn.functional.scaled_dot_product_attention",
    query=Tensor(FLOAT, _query_shape, domain=(-1, 1), last_block=1024, fills=("tiny", *MILD_FILLS)),
    key=Tensor(FLOAT, _key_shape, domain=(-1, 1), fills=("tiny", *MILD_FILLS)),
    value=Tensor(FLOAT, _key_shape, fills=("huge", "tiny", *MILD_FILLS)),
    attn_mask=Dependent(
        FLOAT,
        _mask_shape,
        dtype=lambda d: d.pick("mask dtype", ("bool", d.query.dtype)),
        when=lambda d: not d.is_causal,
        values=open_mask,
        optional=True,
    ),
    dropout_p=lambda d: d.pick("dropout_p", (OMIT, 0.25, 1.0)) if d.aspect == "arguments" else OMIT,
    scale=[0.25, 1.0],
    examples=DROPOUT_EXAMPLES,
    **{option: _in_training(hook) for option, hook in _DROPOUT.items()},
)
def scaled_dot_product_attention(
    query: Array,
    key: Array,
    value: Array,
    attn_mask: Array = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Array:
    require(attn_mask is None or not is_causal, "attn_mask and is_causal exclude each other")
    may_refuse(query.ndim not in (3, 4), "only torch documents other ranks than 3 and 4")
    is_alike = query.ndim == key.ndim and query.shape[:-3] == key.shape[:-3] and key.shape == value.shape
    may_refuse(not is_alike, "the three are documented with equal sizes")
    require(key.shape[-2:-1] == value.shape[-2:-1], "key and value differ in their length")
    return functional.scaled_dot_product_attention(
        query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
    )


@scaled_dot_product_attention.numpy
def _(query: Array, key: Array, value: Array, mask: Array, rate: float, causal: bool, scale: Any, gqa: bool) -> Array:
    q, k, v = with_batch(query, key, value)
    require(gqa or k.shape[1] in (1, q.shape[1]), "without enable_gqa the numbers of heads must be equal")
    bias, keep = masks_of_call(SimpleNamespace(attn_mask=mask, is_causal=causal), q.shape[2], k.shape[2])
    out = numpy_attend(q, k, v, bias, keep, scale, rate)
    return out if query.ndim == 4 else out[0]
