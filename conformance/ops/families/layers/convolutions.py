"""Convolutions and transposed convolutions, in one to three dimensions."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    WIDE,
    Array,
    Draw,
    Drawn,
    Tensor,
    Unspecified,
    Values,
    functional,
    may_refuse,
    require,
)
from conformance.ops.families.common import FINITE_FILLS, INPUT, NO_BFLOAT
from conformance.ops.families.layers.common import (
    FORMATS,
    drawn_batch,
    drawn_sizes,
    forked,
    images,
    is_empty,
    is_numpy,
    one_of,
    per_axis,
    per_channel,
    positive,
    restored,
    spatial_shape,
    zeros_from,
)
from conformance.ops.families.layers.windows import (
    Pads,
    Sliding,
    cropped,
    drawn_padding,
    drawn_room,
    numpy_padded,
    read_padding,
    spans_of,
    steps,
    taps,
    torch_padded,
)

KERNELS = ((3, 3, 3), (2, 3, 1), (1, 1, 1))


def _kernel(d: Draw, rank: int) -> tuple[int, ...]:
    return d.pick("kernel", KERNELS)[:rank]


def _drawn_spans(d: Draw, rank: int) -> list[int]:
    return spans_of(_kernel(d, rank), per_axis(d.dilation, rank, "dilation"))


def _filters(d: Draw) -> int:
    return d.dim("m", (1, 2, 3))


def _shared(rank: int, dtypes: tuple[str, ...]) -> dict[str, Any]:
    return dict(
        bias=Tensor(dtypes, lambda d: [d.groups * _filters(d)], optional=True),
        stride=steps("stride", rank, numbers=(2,)),
        dilation=steps("dilation", rank, numbers=(2,)),
        groups=positive(2, 3),
        data_format=one_of(*FORMATS[rank]),
    )


def _biased(y: Array, bias: Array | None) -> Array:
    if bias is None:
        return y
    channels = y.shape[1]
    require(tuple(bias.shape) in ((channels,), (1,), (channels, 1)), "bias must have one item an output channel")
    may_refuse(tuple(bias.shape) != (channels,), "bias is not a vector with one item an output channel")
    return y + per_channel(bias.flatten(), y.ndim)


def _grouped(x: Array, axis: int, groups: int) -> Array:
    return x.reshape((*x.shape[:axis], groups, x.shape[axis] // groups, *x.shape[axis + 1 :]))


def _numpy_convolution(x: Array, weight: Array, windows: Sliding, dilation: list[int], groups: int) -> Array:
    x, filters = _grouped(numpy_padded(x, windows.pads), 1, groups), _grouped(weight, 0, groups)
    total = sum(
        np.einsum("ngc...,gmc->ngm...", x[met], filters[tap])
        for tap, met in taps(weight.shape[2:], dilation, windows.strides, windows.counts)
    )
    return np.reshape(total, (len(x), len(weight), *windows.counts))


def _declare_convolution(rank: int) -> None:
    @forked(
        f"conv{rank}d",
        x=Tensor(NO_BFLOAT, lambda d: drawn_batch(d, drawn_room(d, _drawn_spans(d, rank)), d.data_format, d.groups)),
        # Whether the padding is multiplied by an infinite weight is an implementation's own business.
        weight=Tensor(NO_BFLOAT, lambda d: [d.groups * _filters(d), d.dim("c"), *_kernel(d, rank)], fills=FINITE_FILLS),
        padding=Drawn(lambda d: drawn_padding(d, rank, d.data_format), invalid=["full", [1] * (2 * rank + 1)]),
        terms=lambda a: int(np.prod(a.weight.shape[1:])) + 1,
        aliases=INPUT,
        **_shared(rank, NO_BFLOAT),
    )
    def convolution(
        x: Array,
        weight: Array,
        bias: Array | None = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        data_format: str = FORMATS[rank][0],
    ) -> Array:
        """Padding is a number, one an axis, two an axis, a pair for every axis of x, "VALID", or "SAME", which
        gives ceil(size / stride) outputs and puts an odd element after."""
        x = images(x, rank, data_format)
        require(weight.ndim == x.ndim, "weight must have as many dimensions as x")
        require(x.shape[1] == weight.shape[1] * groups, "the channels of x must be groups times those of weight")
        require(len(weight) % groups == 0, "groups must divide the filters")
        may_refuse(is_empty(weight), "weight is empty")
        stride, dilation = per_axis(stride, rank, "stride"), per_axis(dilation, rank, "dilation")
        sizes, spans = x.shape[2:], spans_of(weight.shape[2:], dilation)
        windows = Sliding(sizes, spans, stride, read_padding(padding, sizes, spans, stride, data_format))
        if is_empty(x) or is_empty(weight):
            y = zeros_from((len(x), len(weight), *windows.counts), x, weight)
        elif is_numpy(x):
            y = _numpy_convolution(x, weight, windows, dilation, groups)
        else:
            # With channels last in memory, torch can corrupt its heap in the backward pass of a strided 1x1 kernel.
            convolve = getattr(functional, f"conv{rank}d")
            y = convolve(torch_padded(x, windows.pads).contiguous(), weight, None, stride, 0, dilation, groups)
        return restored(_biased(y, bias), data_format)


def _uncropped(a: Any, rank: int) -> tuple[list[int], Pads]:
    """The sizes over which a transposed convolution spreads its input, and the padding that is cut from them."""
    sizes, strides = spatial_shape(a.x.shape, a.data_format), per_axis(a.stride, rank, "stride")
    spans = spans_of(a.weight.shape[2:], per_axis(a.dilation, rank, "dilation"))
    if str(a.padding).upper() == "SAME" and max(strides) > 1:
        raise Unspecified('the documentation does not say what "SAME" means with a stride')
    full = [(size - 1) * stride + span for size, stride, span in zip(sizes, strides, spans)]
    return full, read_padding(a.padding, sizes, spans, strides, a.data_format)


def _least_sizes(a: Any, rank: int) -> list[int]:
    return [size - sum(pads) for size, pads in zip(*_uncropped(a, rank))]


def _extra_sizes(a: Any, rank: int) -> list[int]:
    """What output_size or output_padding adds after each axis."""
    strides, extras = per_axis(a.stride, rank, "stride"), per_axis(a.output_padding, rank, "output_padding", 0)
    may_refuse(any(extra >= step for extra, step in zip(extras, strides)), "output_padding is a whole stride")
    if a.output_size is not None:
        may_refuse(any(extras), "output_size and output_padding are both given")
        wanted = per_axis(a.output_size, rank, "output_size")
        extras = [size - least for size, least in zip(wanted, _least_sizes(a, rank))]
        require(all(0 <= extra <= step for extra, step in zip(extras, strides)), "output_size is out of range")
    return extras


def _numpy_spread(x: Array, weight: Array, full: list[int], stride: list[int], gaps: list[int], groups: int) -> Array:
    x, filters = _grouped(x, 1, groups), _grouped(weight, 0, groups)
    y = np.zeros((len(x), groups, weight.shape[1], *full))
    for tap, met in taps(weight.shape[2:], gaps, stride, x.shape[3:]):
        y[met] += np.einsum("ngc...,gcm->ngm...", x, filters[tap])
    return y.reshape((len(x), -1, *full))


def _spread(rank: int, a: Any) -> Array:
    """A transposed convolution. The three APIs order its arguments differently, so they come by name."""
    x, weight, bias, groups = images(a.x, rank, a.data_format), a.weight, a.bias, a.groups
    require(weight.ndim == x.ndim, "weight must have as many dimensions as x")
    require(x.shape[1] == len(weight), "weight must have one row a channel of x")
    require(len(weight) % groups == 0, "groups must divide the channels")
    may_refuse(is_empty(weight) or 0 in x.shape[2:], "weight or a spatial axis is empty")
    (full, pads), extras = _uncropped(a, rank), _extra_sizes(a, rank)
    sizes = [size - sum(pad) + extra for size, pad, extra in zip(full, pads, extras)]
    require(all(new > 0 or not old for new, old in zip(sizes, x.shape[2:])), "the padding leaves no output")
    stride, dilation = per_axis(a.stride, rank, "stride"), per_axis(a.dilation, rank, "dilation")
    if is_empty(x) or is_empty(weight):
        y = zeros_from((len(x), weight.shape[1] * groups, *(max(size, 0) for size in sizes)), x, weight)
    else:
        tails = [(0, extra) for extra in extras]
        if is_numpy(x):
            y = numpy_padded(_numpy_spread(x, weight, full, stride, dilation, groups), tails)
        else:
            spread = getattr(functional, f"conv_transpose{rank}d")
            y = torch_padded(spread(x.contiguous(), weight, None, stride, 0, 0, groups, dilation), tails)
        y = cropped(y, pads, sizes)
    return restored(_biased(y, bias), a.data_format)


def _transposed(rank: int) -> dict[str, Any]:
    def last_offsets(d: Draw) -> list[int]:
        return [stride - 1 for stride in per_axis(d.stride, rank, "stride")]

    def growth(d: Draw) -> str:
        return d.pick("growth", ("none", "output_padding", "output_size"))

    def padding(d: Draw) -> Any:
        drawn = drawn_padding(d, rank, d.data_format, ("VALID",) if any(last_offsets(d)) else ("VALID", "same"))
        return OMIT if min(spatial_shape(d.x.shape, d.data_format)) < 3 and min(_kernel(d, rank)) < 3 else drawn

    def output_size(d: Draw) -> Any:
        if growth(d) != "output_size" or 0 in spatial_shape(d.x.shape, d.data_format):
            return OMIT
        # The documented range of sizes includes its end, a whole stride above the least.
        to_the_end = d.aspect == "arguments" and d.pick("largest output_size", (False, True))
        return [size + offset + to_the_end for size, offset in zip(_least_sizes(d, rank), last_offsets(d))]

    def made_size(v: Values) -> Any:
        sizes = _least_sizes(v.args, rank)
        return sizes if v.size == rank else sizes[v.item]

    return dict(
        x=Tensor(WIDE, lambda d: drawn_batch(d, drawn_sizes(d, rank, (3, 4)), d.data_format, d.groups)),
        weight=Tensor(WIDE, lambda d: [d.groups * d.dim("c"), _filters(d), *_kernel(d, rank)], fills=FINITE_FILLS),
        padding=Drawn(padding, invalid=["full", 50]),
        output_padding=Drawn(lambda d: last_offsets(d) if growth(d) == "output_padding" else OMIT, invalid=[-1]),
        output_size=Drawn(output_size, values=made_size, invalid=[[500] * rank]),
        **_shared(rank, WIDE),
    )


def _declare_transposed(rank: int) -> None:
    @forked(f"conv{rank}d_transpose", **_transposed(rank))
    def transposed(
        x: Array,
        weight: Array,
        bias: Array | None = None,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        dilation: Any = 1,
        output_size: Any = None,
        data_format: str = FORMATS[rank][0],
    ) -> Array:
        """Padding, in any form that a convolution takes, is cut from the result."""
        return _spread(rank, SimpleNamespace(**locals()))


@forked("conv2d_transpose", **_transposed(2))
def conv2d_transpose(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    stride: Any = 1,
    padding: Any = 0,
    output_padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
    output_size: Any = None,
    data_format: str = "NCHW",
) -> Array:
    """Padding, in any form that a convolution takes, is cut from the result. Here dilation comes before groups."""
    return _spread(2, SimpleNamespace(**locals()))


for _rank in (1, 2, 3):
    _declare_convolution(_rank)
for _rank in (1, 3):
    _declare_transposed(_rank)
