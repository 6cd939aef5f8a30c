"""Deformable convolution."""

from itertools import product
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Draw, Tensor, functional, may_refuse, op, require, torch
from conformance.ops.families.dependent import MILD_FILLS, require_rank, require_shape
from conformance.spec.lazy import LazyModule

ndimage: Any = LazyModule("scipy.ndimage")


def _positions(x: Any, weight: Any, stride: Any, padding: Any, dilation: Any) -> list[Any]:
    """For each axis, where each tap of the kernel falls for each output: [taps, outputs]."""
    settings = (np.broadcast_to(value, 2) for value in (stride, padding, dilation))
    positions = []
    for size, taps, step, pad, gap in zip(x.shape[2:], weight.shape[2:], *settings):
        require(step > 0 and gap > 0, "stride and dilation must be positive")
        starts = np.arange(-pad, size + pad - gap * (taps - 1), step)
        positions.append(gap * np.arange(taps)[:, None] + starts)
    return positions


def _field(per_tap: int) -> Any:
    def shape(d: Draw) -> tuple[int, ...]:
        rows, columns = _positions(d.x, d.weight, d.stride, d.padding, d.dilation)
        return d.dim("N"), per_tap * d.deformable_groups * len(rows) * len(columns), rows.shape[1], columns.shape[1]

    return shape


def _weight_shape(d: Draw) -> tuple[int, ...]:
    return (*d.shape_from("groups*M deformable_groups*C"), *d.pick("kernel", ((1, 1), (2, 3), (3, 3))))


@op(
    "vision.ops.deform_conv2d",
    x=Tensor(WIDE, "N groups*deformable_groups*C H+4 W+4", fills=("huge", "tiny", *MILD_FILLS)),
    # At whole offsets the interpolation has kinks in many places at once.
    offset=Tensor(WIDE, _field(2), domain=(-2, 2), fills=("constant",)),
    weight=Tensor(WIDE, _weight_shape, fills=MILD_FILLS),
    bias=Tensor(WIDE, "groups*M", fills=MILD_FILLS, optional=True),
    stride=[2, [1, 2]],
    padding=[1, [2, 0]],
    dilation=[2, [2, 1]],
    deformable_groups=[2],
    groups=[2],
    mask=Tensor(WIDE, _field(1), domain=(0, 1), fills=MILD_FILLS, optional=True),
    normwise=True,  # a position is rounded at the picture's scale, so a small share of a pixel is no more exact
)
def deform_conv2d(
    x: Array,
    offset: Array,
    weight: Array,
    bias: Array = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    deformable_groups: int = 1,
    groups: int = 1,
    mask: Array = None,
) -> Array:
    """The offset's channels run over deformable group, tap, and (down, right). Outside the picture lie zeros."""
    require_rank(x, "x", 4)
    require_rank(weight, "weight", 4)
    batch, channels, height, width = x.shape
    require(channels == groups * weight.shape[1] and not len(weight) % groups, "the channels do not fit the groups")
    require(not channels % deformable_groups, "the channels do not fit the deformable groups")
    may_refuse(not weight.numel(), "the kernel is empty")
    rows, columns = map(torch.from_numpy, _positions(x, weight, stride, padding, dilation))
    taps, size = (len(rows), len(columns)), (rows.shape[1], columns.shape[1])
    require(all(size), "the kernel is larger than the padded input")
    field = (batch, deformable_groups, 1, *taps, *size)
    require_shape(offset, "offset", (batch, 2 * deformable_groups * taps[0] * taps[1], *size))
    require_shape(mask, "mask", (batch, deformable_groups * taps[0] * taps[1], *size))
    require_shape(bias, "bias", weight.shape[:1])
    down = offset[:, 0::2].reshape(field) + rows[:, None, :, None]
    right = offset[:, 1::2].reshape(field) + columns[:, None, :]
    framed = functional.pad(x, (1, 1, 1, 1)).flatten(2).unflatten(1, (deformable_groups, channels // deformable_groups))
    sampled: Array = 0
    for below, beside in product((0, 1), repeat=2):
        row, column = down.detach().floor() + below, right.detach().floor() + beside
        share = (1 + (row - down) * (1 - 2 * below)) * (1 + (column - right) * (1 - 2 * beside))
        index = (row.long().clamp(-1, height) + 1) * (width + 2) + column.long().clamp(-1, width) + 1
        read = framed.gather(3, index.flatten(3).expand(*framed.shape[:3], -1))
        sampled = sampled + read.unflatten(3, field[3:]) * share
    patches = (sampled * (1 if mask is None else mask.reshape(field))).reshape(batch, groups, *weight.shape[1:], *size)
    filters = weight.unflatten(0, (groups, len(weight) // groups))
    out = torch.einsum("ngcijhw,gmcij->ngmhw", patches, filters).flatten(1, 2)
    return out if bias is None else out + bias[:, None, None]


@deform_conv2d.numpy
def _(
    x: Array,
    offset: Array,
    weight: Array,
    bias: Array,
    stride: Any,
    padding: Any,
    dilation: Any,
    deformable_groups: int,
    groups: int,
    mask: Array,
) -> Array:
    rows, columns = _positions(x, weight, stride, padding, dilation)
    grid = np.array([np.meshgrid(row, column, indexing="ij") for row in rows for column in columns])
    out, filters = np.zeros((len(x), len(weight), *offset.shape[2:])), len(weight) // groups
    for picture, channel in np.ndindex(x.shape[:2]):
        part, (group, within) = channel * deformable_groups // x.shape[1], divmod(channel, weight.shape[1])
        at = grid + np.split(offset[picture], deformable_groups)[part].reshape(grid.shape)
        read = ndimage.map_coordinates(x[picture, channel], at.swapaxes(0, 1), order=1, mode="grid-constant")
        read = read if mask is None else read * np.split(mask[picture], deformable_groups)[part]
        own = slice(group * filters, (group + 1) * filters)
        out[picture, own] += np.tensordot(weight[own, within].reshape(filters, len(grid)), read, 1)
    return out if bias is None else out + bias[:, None, None]
