"""Pooling over regions of interest."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Draw, Tensor, Values, because, functional, may_refuse, op, require, torch
from conformance.ops.families.dependent import MILD_FILLS, require_rank, require_shape, shares_of, size_of
from conformance.ops.families.vision.boxes import boxes_within, require_boxes


def _regions(v: Values) -> Any:
    """Some reach a little past the far edges."""
    height, width = (size_of(v.args.x, axis) * 1.1 / (v.args.spatial_scale or 1) for axis in (2, 3))
    return boxes_within(v, width, height)


def _pair(size: Any) -> tuple[int, int]:
    return (size, size) if isinstance(size, int) else (size[0], size[1])


REGIONS: dict[str, Any] = dict(
    boxes_num=Tensor(["int32"], "N", values=lambda v: shares_of(v, size_of(v.args.boxes, 0))),
    output_size=[1, 2, (2, 3)],
    spatial_scale=[0.5, 2.0],
)
ROUNDED_BOXES = Tensor(WIDE, "R 4", values=_regions, grad=because("corners are rounded to whole pixels", False))


def _owners(x: Array, boxes: Array, boxes_num: Array, output_size: Any) -> list[int]:
    """The picture that each box lies on."""
    require_rank(x, "x", 4)
    require_boxes(boxes, "boxes", 2)
    require_shape(boxes_num, "boxes_num", x.shape[:1])
    require(boxes_num.sum() == len(boxes), "boxes_num must add up to the number of boxes")
    require(min(_pair(output_size)) > 0, "output_size must be positive")
    may_refuse(0 in x.shape, "there is no picture to pool")
    return [picture for picture, count in enumerate(boxes_num.tolist()) for _ in range(count)]


def _blank(x: Array, *shape: int) -> Array:
    """Zeros that are still a function of x."""
    return x.new_zeros(shape) + x.flatten()[:0].sum()


def _taps(starts: Array, lengths: Array, bins: int, count: int, size: int) -> tuple[Array, Array]:
    """Along one axis, the pixels that `count` samples a bin read, and their weights: [box, bin, tap]."""
    steps = torch.arange(bins * count, dtype=starts.dtype).reshape(bins, count) + 0.5
    at = starts[:, None, None] + steps * (lengths[:, None, None] / bins / count)
    share = ((at >= -1) & (at <= size)).to(at.dtype) / count
    at = at.clamp(0, size - 1)
    low = at.floor()
    pixels = torch.cat([low, (low + 1).clamp(max=size - 1)], 2).long()
    return pixels, torch.cat([(1 - (at - low)) * share, (at - low) * share], 2)


def _weight_terms(a: Any) -> float:
    """The farthest coordinate of a box, over the number of samples that share a bin."""
    corners = a.boxes * a.spatial_scale
    samples = np.ceil((corners[:, 2:] - corners[:, :2]) / _pair(a.output_size)[::-1]).clip(min=1).prod(1)
    if a.sampling_ratio > 0:
        samples = a.sampling_ratio**2
    return float(np.max(np.abs(corners).max(1) / samples, initial=0))


@op(
    "vision.ops.roi_align",
    x=Tensor(WIDE, "N C H+2 W+2", fills=("huge", "tiny", *MILD_FILLS)),
    boxes=Tensor(WIDE, "R 4", values=_regions),
    sampling_ratio=[0, 1, 2],
    gradient_scale=because("a sample's weight is its coordinate less a pixel's, each rounded alone", _weight_terms),
    **REGIONS,
)
def roi_align(
    x: Array,
    boxes: Array,
    boxes_num: Array,
    output_size: Any,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = True,
) -> Array:
    """As in Detectron2: a sample over a pixel outside reads 0, and a region that is not aligned is at least 1 by 1."""
    owners, bins = _owners(x, boxes, boxes_num, output_size), _pair(output_size)
    _, channels, height, width = x.shape
    if not x.numel() or not owners:
        return _blank(x, len(boxes), channels, *bins)
    edges = boxes.to(x.dtype) * spatial_scale - aligned / 2
    lengths = (edges[:, 2:] - edges[:, :2]).clamp(min=-torch.inf if aligned else 1)
    samples = (lengths / torch.tensor(bins[::-1])).ceil().long().clamp(min=0)
    grids, kinds = (samples.fill_(sampling_ratio) if sampling_ratio > 0 else samples).unique(dim=0, return_inverse=True)
    order, pixels, weights, counts = kinds.argsort(stable=True), [], [], [0]
    for (across, down), same in zip(grids.tolist(), order.split(kinds.bincount().tolist())):
        rows, row_weights = _taps(edges[same, 1], lengths[same, 1], bins[0], down, height)
        columns, column_weights = _taps(edges[same, 0], lengths[same, 0], bins[1], across, width)
        rows = (torch.tensor(owners)[same, None, None] * height + rows) * width
        pixels.append((rows[:, :, None, :, None] + columns[:, None, :, None]).flatten())
        weights.append((row_weights[:, :, None, :, None] * column_weights[:, None, :, None]).flatten())
        counts += [4 * across * down] * (len(same) * math.prod(bins))
    # One weighted gather for all the boxes: slicing x for each would make its whole gradient each time.
    table, starts = x.permute(0, 2, 3, 1).reshape(-1, channels), torch.tensor(counts[:-1]).cumsum(0)
    pooled = functional.embedding_bag(
        torch.cat(pixels), table, starts, mode="sum", per_sample_weights=torch.cat(weights)
    )
    return pooled.reshape(len(boxes), *bins, channels)[order.argsort()].permute(0, 3, 1, 2)


@roi_align.numpy
def _(x: Array, boxes: Array, boxes_num: Array, output_size: Any, scale: float, ratio: int, aligned: bool) -> Array:
    def tents(start: float, end: float, bins: int, size: int) -> Array:
        length = end - start if aligned else max(end - start, 1)
        count = ratio if ratio > 0 else max(math.ceil(length / bins), 0)
        at = np.linspace(start, start + length, 2 * bins * count + 1)[1::2, None]
        weights = np.maximum(1 - np.abs(np.clip(at, 0, size - 1) - np.arange(size)), 0) * ((at >= -1) & (at <= size))
        return weights.reshape(bins, count, size).sum(1) / max(count, 1)

    (rows, columns), (height, width) = _pair(output_size), x.shape[2:]
    out = np.zeros((len(boxes), x.shape[1], rows, columns))
    for index, owner in enumerate(np.repeat(np.arange(len(x)), boxes_num)):
        left, top, right, bottom = boxes[index] * scale - (0.5 if aligned else 0)
        out[index] = tents(top, bottom, rows, height) @ x[owner] @ tents(left, right, columns, width).T
    return out


def _nearest(coordinate: float) -> int:
    return int(math.copysign(math.floor(abs(coordinate) + 0.5), coordinate))


def _bins(start: Any, length: Any, count: int) -> list[slice]:
    """Whole pixels that cover each of `count` equal parts, worked out without rounding."""
    edges = [Fraction(start) + Fraction(length) * index / count for index in range(count + 1)]
    return [slice(max(math.floor(edges[at]), 0), max(math.ceil(edges[at + 1]), 0)) for at in range(count)]


def _windows(box: list[float], output_size: Any, scale: float, sensitive: bool) -> Iterator[tuple[slice, slice]]:
    axes = []
    for low, high, count in zip(box[1::-1], box[:1:-1], _pair(output_size)):
        if sensitive:
            start, length = _nearest(low) * scale, max((_nearest(high) + 1 - _nearest(low)) * scale, 0.1)
        else:
            start, length = _nearest(low * scale), max(_nearest(high * scale) + 1 - _nearest(low * scale), 1)
        axes.append(_bins(start, length, count))
    return ((rows, columns) for rows in axes[0] for columns in axes[1])


@op("vision.ops.roi_pool", x=Tensor(WIDE, "N C H+2 W+2"), boxes=ROUNDED_BOXES, exact=True, selects=True, **REGIONS)
def roi_pool(x: Array, boxes: Array, boxes_num: Array, output_size: Any, spatial_scale: float = 1.0) -> Array:
    """As in Fast R-CNN: scaled corners are rounded and included, and a bin that lies outside gives 0."""
    owners = _owners(x, boxes, boxes_num, output_size)
    maxima = [_blank(x, 0)]
    for owner, box in zip(owners, boxes.tolist()):
        for rows, columns in _windows(box, output_size, spatial_scale, sensitive=False):
            window = x[owner, :, rows, columns].flatten(1)
            maxima.append(window.max(1).values if window.shape[1] else window.sum(1))
    return torch.cat(maxima).reshape(len(boxes), *_pair(output_size), x.shape[1]).permute(0, 3, 1, 2)


def _sensitive_shape(d: Draw) -> tuple[int, ...]:
    return d.dim("N"), d.dim("C") * math.prod(_pair(d.output_size)), d.dim("H") + 2, d.dim("W") + 2


@op("vision.ops.psroi_pool", x=Tensor(WIDE, _sensitive_shape, last_block=32), boxes=ROUNDED_BOXES, **REGIONS)
def psroi_pool(x: Array, boxes: Array, boxes_num: Array, output_size: Any, spatial_scale: float = 1.0) -> Array:
    """As in R-FCN: corners are rounded and included before they are scaled, and a bin that lies outside gives 0."""
    owners, bins = _owners(x, boxes, boxes_num, output_size), math.prod(_pair(output_size))
    require(x.shape[1] % bins == 0, "the channels must be a multiple of the number of bins")
    means = [_blank(x, 0)]
    for owner, box in zip(owners, boxes.tolist()):
        for index, (rows, columns) in enumerate(_windows(box, output_size, spatial_scale, sensitive=True)):
            window = x[owner, index::bins, rows, columns].flatten(1)
            means.append(window.sum(1) / max(window.shape[1], 1))
    return torch.cat(means).reshape(len(boxes), *_pair(output_size), x.shape[1] // bins).permute(0, 3, 1, 2)
