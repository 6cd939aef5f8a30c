"""Padding, patches and shuffles: layers that move elements."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    Invalid,
    Tensor,
    Unspecified,
    as_tensor,
    functional,
    may_refuse,
    require,
    torch,
)
from conformance.ops.families.common import INPUT, NO_BFLOAT
from conformance.ops.families.layers.common import (
    FORMATS,
    drawn_batch,
    drawn_in_format,
    drawn_sizes,
    forked,
    images,
    is_empty,
    is_numpy,
    laid_out,
    one_of,
    per_axis,
    positive,
    restored,
    spatial_shape,
    zeros_from,
)
from conformance.ops.families.layers.windows import (
    Pads,
    Sliding,
    cropped,
    drawn_room,
    numpy_padded,
    spans_of,
    steps,
    taps,
    torch_padded,
)

NUMPY_MODES: dict[str, Any] = {"reflect": "reflect", "replicate": "edge", "circular": "wrap"}


def _torch_extended(x: Array, pads: Pads, mode: str) -> Array:
    """By indexing, since torch's own padding has narrower limits and fewer dtypes."""
    for axis, (size, (before, after)) in enumerate(zip(x.shape, pads)):
        if before or after:
            at = torch.arange(-before, size + after)
            reflected = size - 1 - (size - 1 - at.abs()).abs()
            x = x.index_select(axis, {"reflect": reflected, "replicate": at.clamp(0, size - 1)}.get(mode, at % size))
    return x


def _padded(x: Array, pads: Pads, mode: str, value: Any) -> Array:
    """`pads` covers every axis."""
    sizes = [size + sum(pair) for size, pair in zip(x.shape, pads)]
    if any(min(pair) < 0 for pair in pads):
        may_refuse(True, "negative padding is not documented")
        require(min(sizes) >= 0, "the padding removes more than there is")
        if mode != "constant":
            raise Unspecified("negative padding is not documented")
    if mode == "constant":
        if not is_numpy(x):
            return torch_padded(x, pads, value)
        grown = np.pad(x, np.maximum(pads, 0), constant_values=value) if pads else x
        return grown[tuple(slice(max(-before, 0), max(-before, 0) + n) for (before, _), n in zip(pads, sizes))]
    for size, pair in zip(x.shape, pads):
        require(size or not any(pair) or 0 in sizes, "an empty axis has nothing to pad with")
        require(mode != "reflect" or max(pair) < max(size, 1), "reflected padding must be shorter than its axis")
        may_refuse(mode == "circular" and max(pair) > size, "the padding wraps more than once")
    if is_empty(x):
        return zeros_from(sizes, x)
    return np.pad(x, pads, NUMPY_MODES[mode]) if is_numpy(x) else _torch_extended(x, pads, mode)


def _pairs(flat: Any) -> Pads:
    require(len(flat) % 2 == 0, "pad must have an even length")
    amounts = per_axis(flat, len(flat), "pad", least=-(2**62))
    return list(zip(amounts[::2], amounts[1::2]))


def _spatial_pads(pairs: Pads, data_format: str | None) -> Pads:
    return [pairs[at] if at >= 0 else (0, 0) for at in laid_out(-1, -1, range(len(pairs))[::-1], data_format)]


def _pad_form(d: Draw) -> str:
    return d.pick("pad form", ("spatial", "every axis", "last axis")) if d.mode == "constant" else "spatial"


def _pad_input(d: Draw) -> list[int]:
    if _pad_form(d) != "spatial":
        return d.leading(at_least=1)
    rank = len(d.data_format) - 2 if d.data_format else d.pick("spatial rank", (1, 2, 3))
    return drawn_batch(d, drawn_sizes(d, rank), d.data_format)


def _pad_amounts(d: Draw) -> list[int]:
    amounts = d.pick("amounts", ([1, 2, 2, 0, 0, 1, 1, 1], [1] * 8, [0, 3, 1, 0, 2, 2, 0, 0]))
    amounts = amounts[: 2 * {"spatial": d.x.ndim - 2, "every axis": d.x.ndim, "last axis": 1}[_pad_form(d)]]
    if d.mode == "constant" or d.aspect == "invalid":
        return amounts
    sizes = spatial_shape(d.x.shape, d.data_format)[::-1]
    return [max(min(amount, sizes[at // 2] - (d.mode == "reflect")), 0) for at, amount in enumerate(amounts)]


def _is_spatial(d: Draw) -> bool:
    return _pad_form(d) == "spatial"


def _drawn_pad(d: Draw) -> Any:
    tensor = _is_spatial(d) and d.aspect == "arguments" and d.pick("pad as a tensor", (False, True))
    return as_tensor(_pad_amounts(d), "int32") if tensor else _pad_amounts(d)


@forked(
    "pad",
    x=Tensor((*WIDE, *INDEX, *COMPLEX), _pad_input),
    pad=Drawn(_drawn_pad, values=lambda v: v.integers(0, 1), invalid=[[1, 1, 1], [1] * 14]),
    mode=one_of("constant", *NUMPY_MODES),
    value=[2.0, -7],
    data_format=lambda d: d.pick("data_format", (OMIT, *sum(FORMATS.values(), ()))) if _is_spatial(d) else OMIT,
    exact=True,
    aliases=INPUT,
)
def pad(
    x: Array,
    pad: Any,
    mode: str = "constant",
    value: Any = 0.0,
    data_format: str | None = None,
    pad_from_left_axis: bool = True,
) -> Array:
    """A pair for each spatial axis starts from the last of them. With a constant, a pair for every axis starts from
    the first unless pad_from_left_axis is False, and any other number of pairs from the last."""
    pairs = _pairs(pad)
    require(len(pairs) <= x.ndim, "pad has more pairs than x has axes")
    if mode == "constant" and len(pairs) != x.ndim - 2:
        from_left = len(pairs) == x.ndim and pad_from_left_axis
        return _padded(x, pairs if from_left else [(0, 0)] * (x.ndim - len(pairs)) + pairs[::-1], mode, value)
    may_refuse(x.ndim not in (3, 4, 5), "spatial padding takes 3 to 5 dimensions")
    require(len(pairs) == x.ndim - 2, "pad must have a pair for each spatial axis")
    may_refuse(data_format is not None and len(data_format) != x.ndim, "data_format is for another rank")
    return _padded(x, _spatial_pads(pairs, data_format), mode, value)


@forked(
    "zeropad2d",
    x=Tensor((*NO_BFLOAT, *INDEX), drawn_in_format),
    padding=Choice([1, 2, 0, 3], (0, 0, 1, 1), [2, 0, 0, 0], 1, values=lambda v: v.integers(0, 2), invalid=[[1] * 3]),
    data_format=one_of(*FORMATS[2]),
    exact=True,
)
def zeropad2d(x: Array, padding: Any, data_format: str = "NCHW") -> Array:
    """Padding is left, right, top, bottom, or one number for all."""
    require(x.ndim == 4, "x must have 4 dimensions")
    pairs = _pairs(per_axis(padding, 4, "padding", least=-(2**62)))
    return _padded(x, _spatial_pads(pairs, data_format), "constant", 0)


def _patches(sizes: Any, kernel_sizes: Any, strides: Any, paddings: Any, dilations: Any) -> tuple[Sliding, Any, Any]:
    kernel, gaps = per_axis(kernel_sizes, 2, "kernel_sizes"), per_axis(dilations, 2, "dilations")
    four = isinstance(paddings, list | tuple) and len(paddings) == 4
    amounts = per_axis(paddings, 4 if four else 2, "paddings", least=0)
    pads = list(zip(amounts[:2], amounts[-2:]))
    return Sliding(sizes, spans_of(kernel, gaps), per_axis(strides, 2, "strides"), pads), kernel, gaps


def _patch_room(d: Draw) -> list[int]:
    return drawn_room(d, spans_of(per_axis(d.kernel_sizes, 2, "kernel_sizes"), per_axis(d.dilations, 2, "dilations")))


PATCHES: dict[str, Any] = dict(
    kernel_sizes=steps("kernel_sizes", 2, required=True),
    strides=steps("strides", 2, numbers=(2,)),
    paddings=Choice(1, [1, 2], [1, 0, 2, 1], invalid=[[1, 1, 1]]),
    dilations=steps("dilations", 2, numbers=(2,)),
)


@forked("unfold", x=Tensor(WIDE, lambda d: drawn_batch(d, _patch_room(d), None)), exact=True, **PATCHES)
def unfold(x: Array, kernel_sizes: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1) -> Array:
    """Four paddings are top, left, bottom, right."""
    windows, kernel, gaps = _patches(images(x, 2).shape[2:], kernel_sizes, strides, paddings, dilations)
    shape = (len(x), x.shape[1] * math.prod(kernel), math.prod(windows.counts))
    if is_empty(x):
        return zeros_from(shape, x)
    if not is_numpy(x):
        return functional.unfold(torch_padded(x, windows.pads), kernel, gaps, 0, windows.strides)
    padded = numpy_padded(x, windows.pads)
    return np.stack([padded[met] for _, met in taps(kernel, gaps, windows.strides, windows.counts)], 2).reshape(shape)


def _columns(d: Draw) -> list[int]:
    try:
        windows, kernel, _ = _patches(d.output_sizes, d.kernel_sizes, d.strides, d.paddings, d.dilations)
    except Invalid:
        return [2, 4, 1]
    return [d.dim("n"), d.dim("c", (1, 2, 3)) * math.prod(kernel), math.prod(windows.counts)]


@forked(
    "fold",
    x=Tensor((*WIDE, *COMPLEX), _columns),
    output_sizes=Drawn(_patch_room, invalid=[[50, 50], -1]),
    aliases=INPUT | {name[:-1]: name for name in ("output_sizes", *PATCHES)},
    **PATCHES,
)
def fold(
    x: Array, output_sizes: Any, kernel_sizes: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1
) -> Array:
    """Overlapping patches add up. Four paddings are top, left, bottom, right."""
    sizes = per_axis(output_sizes, 2, "output_sizes", least=0)
    windows, kernel, gaps = _patches(sizes, kernel_sizes, strides, paddings, dilations)
    require(x.ndim == 3 and x.shape[2] == math.prod(windows.counts), "x must have one column a patch")
    channels, rest = divmod(x.shape[1], math.prod(kernel))
    require(not rest, "the kernel's size must divide the rows of x")
    if is_empty(x):
        return zeros_from((len(x), channels, *sizes), x)
    padded = [size + sum(pair) for size, pair in zip(sizes, windows.pads)]
    if is_numpy(x):
        y, patches = np.zeros((len(x), channels, *padded), x.dtype), x.reshape(len(x), channels, -1, *windows.counts)
        for at, (_, met) in enumerate(taps(kernel, gaps, windows.strides, windows.counts)):
            y[met] += patches[:, :, at]
    else:
        y = functional.fold(x, padded, kernel, gaps, 0, windows.strides)
    return cropped(y, windows.pads, sizes)


def _shuffled(x: Array, split: tuple[int, ...], order: tuple[int, ...], shape: tuple[int, ...]) -> Array:
    return x.reshape(split).transpose(order).reshape(shape) if is_numpy(x) else zeros_from(shape, x)


IMAGES: dict[str, Any] = dict(data_format=one_of(*FORMATS[2]), exact=True)


@forked(
    "pixel_shuffle",
    x=Tensor(WIDE, lambda d: drawn_in_format(d, d.upscale_factor**2)),
    upscale_factor=positive(1, 2, 3),
    **IMAGES,
)
def pixel_shuffle(x: Array, upscale_factor: int, data_format: str = "NCHW") -> Array:
    x, r = images(x, 2, data_format), upscale_factor
    n, channels, h, w = x.shape
    c, rest = divmod(channels, r * r)
    require(not rest, "the square of upscale_factor must divide the channels")
    if is_numpy(x) or is_empty(x):
        return restored(_shuffled(x, (n, c, r, r, h, w), (0, 1, 4, 2, 5, 3), (n, c, h * r, w * r)), data_format)
    return restored(functional.pixel_shuffle(x, r), data_format)


@forked(
    "pixel_unshuffle",
    x=Tensor(WIDE, lambda d: drawn_batch(d, [size * d.downscale_factor for size in drawn_sizes(d, 2)], d.data_format)),
    downscale_factor=positive(1, 2, 3),
    **IMAGES,
)
def pixel_unshuffle(x: Array, downscale_factor: int, data_format: str = "NCHW") -> Array:
    x, r = images(x, 2, data_format), downscale_factor
    require(x.shape[2] % r == x.shape[3] % r == 0, "downscale_factor must divide the height and the width")
    n, c, h, w = len(x), x.shape[1], x.shape[2] // r, x.shape[3] // r
    if is_numpy(x) or is_empty(x):
        return restored(_shuffled(x, (n, c, h, r, w, r), (0, 1, 3, 5, 2, 4), (n, c * r * r, h, w)), data_format)
    return restored(functional.pixel_unshuffle(x, r), data_format)


@forked("channel_shuffle", x=Tensor(WIDE, lambda d: drawn_in_format(d, d.groups)), groups=positive(1, 2, 3), **IMAGES)
def channel_shuffle(x: Array, groups: int, data_format: str = "NCHW") -> Array:
    x = images(x, 2, data_format)
    n, c, h, w = x.shape
    require(c % groups == 0, "groups must divide the channels")
    if is_numpy(x) or is_empty(x):
        return restored(_shuffled(x, (n, groups, c // groups, h, w), (0, 2, 1, 3, 4), x.shape), data_format)
    return restored(functional.channel_shuffle(x, groups), data_format)


@forked(
    "temporal_shift",
    x=Tensor(WIDE, lambda d: laid_out(d.seg_num * d.dim("n"), d.dim("c", (4, 5, 8)), drawn_sizes(d, 2), d.data_format)),
    seg_num=positive(1, 2, 3),
    shift_ratio=Choice(0.125, 0.375, invalid=[0.75, -0.25]),
    **IMAGES,
)
def temporal_shift(
    x: Array, seg_num: int, shift_ratio: float = 0.25, name: str | None = None, data_format: str = "NCHW"
) -> Array:
    """The first shift_ratio of the channels come from the previous segment, and as many again from the next."""
    x = images(x, 2, data_format)
    require(len(x) % seg_num == 0, "seg_num must divide the batch")
    require(0 <= shift_ratio <= 0.5, "shift_ratio must be in [0, 0.5]")
    may_refuse(shift_ratio in (0, 0.5), "shift_ratio is at an end of its range")
    first, second = int(x.shape[1] * shift_ratio), int(x.shape[1] * 2 * shift_ratio)
    clips = x.reshape((len(x) // seg_num, seg_num, *x.shape[1:]))
    if is_numpy(x):
        y = clips.copy()
        y[:, :, :second] = 0
        y[:, 1:, :first], y[:, :-1, first:second] = clips[:, :-1, :first], clips[:, 1:, first:second]
    else:
        padded = torch_padded(clips, [(1, 1), (0, 0), (0, 0), (0, 0)])
        y = torch.cat([padded[:, :-2, :first], padded[:, 2:, first:second], clips[:, :, second:]], 2)
    return restored(y.reshape(x.shape), data_format)
