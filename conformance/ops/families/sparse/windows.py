"""Convolution and pooling over the active sites of a point cloud, with channels last."""

from typing import Any

import numpy as np

from conformance.declare import OMIT, Array, Tensor, Values, functional, may_refuse, op, require, torch
from conformance.ops.families.common import NO_BFLOAT
from conformance.ops.families.dependent import MILD_FILLS, require_rank, require_shape
from conformance.ops.families.sparse.stored import coo

LAYOUTS = {2: "NHWC", 3: "NDHWC"}


def _cloud(rank: int) -> Tensor:
    def values(v: Values) -> Any:
        return v.filled() * (v.rng.random((*v.shape[:-1], 1)) < 0.4)

    sides = " ".join(f"{side}+3" for side in "DHW"[-rank:])
    return coo(NO_BFLOAT, f"N {sides} C", values=values, form="coo rows", fills=MILD_FILLS)


def _each(value: Any, rank: int) -> list[int]:
    sizes = [value] * rank if isinstance(value, int) else list(value)
    require(len(sizes) == rank and min(sizes) > 0, f"{value} is not {rank} positive sizes")
    return sizes


def _pads(padding: Any, sides: Any, spans: list[int], strides: list[int]) -> list[int]:
    """In the order of torch's pad: before and after, from the last axis on."""
    if isinstance(padding, str):
        require(padding.upper() in ("SAME", "VALID"), f"{padding!r} is no padding")
        totals = [
            max((-(-side // step) - 1) * step + span - side, 0) for side, span, step in zip(sides, spans, strides)
        ]
        pairs = np.array([(total // 2, total - total // 2) for total in totals]) * (padding.upper() == "SAME")
    elif np.ndim(padding) == 2:
        pairs = np.array(padding)[1:-1]
    else:
        pairs = np.broadcast_to(
            np.reshape(padding, (-1, 2 if np.size(padding) == 2 * len(sides) else 1)), (len(sides), 2)
        )
    require(all(sides + pairs.sum(1) >= spans), "the window is larger than the padded input")
    return [int(pad) for pad in pairs[::-1].ravel()]


def _paddings(rank: int) -> list[Any]:
    return [1, [1, 0, 1][:rank], "SAME", "VALID", [0, 1] * rank, [[0, 0], *[[1, 1]] * rank, [0, 0]]]


def _sites(x: Array, rank: int, data_format: str) -> tuple[Array, Array]:
    """The features, with a gradient at active sites alone, and which sites are active. Channels come first."""
    require_rank(x, "x", rank + 2)
    require(data_format == LAYOUTS[rank], f"only {LAYOUTS[rank]} is supported")
    may_refuse(not x.numel(), "there is no site")
    active = (x != 0).any(-1, keepdim=True)
    return torch.where(active, x, 0).movedim(-1, 1), active.movedim(-1, 1).to(x.dtype)


def _convolved(x: Array, weight: Array, bias: Array, settings: tuple[Any, ...], rank: int, submanifold: bool) -> Array:
    stride, padding, dilation, groups, data_format = settings
    if rank == 3 and data_format == "NCDHW":
        if np.ndim(padding) == 2:
            padding = [padding[0], *padding[2:], padding[1]]
        settings = (stride, padding, dilation, groups, LAYOUTS[rank])
        return _convolved(x.movedim(1, -1), weight, bias, settings, rank, submanifold).movedim(-1, 1)
    features, active = _sites(x, rank, data_format)
    require(groups == 1, "only groups=1 is supported")
    require(weight.ndim == rank + 2 and weight.shape[-2] == x.shape[-1], "the weight does not fit x")
    require_shape(bias, "bias", weight.shape[-1:])
    may_refuse(not weight.numel(), "the kernel is empty")
    strides, gaps = _each(1 if submanifold else stride, rank), _each(dilation, rank)
    spans = [gap * (taps - 1) + 1 for gap, taps in zip(gaps, weight.shape)]
    centred = [pad for span in spans for pad in (span // 2, (span - 1) // 2)]
    pads = _pads(centred if submanifold else padding, x.shape[1:-1], spans, strides)
    convolve = getattr(functional, f"conv{rank}d")
    # A spare channel of zeros on each side lets torch work where there is no other.
    filters = functional.pad(weight, (0, 1, 0, 1)).permute(-1, -2, *range(rank)).contiguous()
    out = convolve(functional.pad(features, [*pads, 0, 1]), filters, None, strides, 0, gaps)[:, :-1]
    out = out if bias is None else out + bias.reshape(len(bias), *[1] * rank)
    if not submanifold:
        active = convolve(functional.pad(active, pads), x.new_ones(1, 1, *weight.shape[:rank]), None, strides, 0, gaps)
    return torch.where(active > 0, out, 0).movedim(1, -1)


def _declare_convolutions(rank: int) -> None:
    name = f"conv{rank}d"
    tensors: dict[str, Any] = dict(
        x=_cloud(rank),
        weight=Tensor(NO_BFLOAT, f"{'3 ' * rank} C M | {'1 ' * (rank - 1)} 3 C M", fills=MILD_FILLS),
        bias=Tensor(NO_BFLOAT, "M", fills=MILD_FILLS, optional=True),
    )

    @op(
        f"sparse.nn.functional.{name}",
        stride=[2],
        padding=_paddings(rank),
        dilation=[[*[1] * (rank - 1), 2]],
        **tensors,
    )
    def regular(
        x: Array,
        weight: Array,
        bias: Array = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        data_format: str = LAYOUTS[rank],
    ) -> Array:
        """An output site is active, and gets the bias, where its window holds an active site."""
        return _convolved(x, weight, bias, (stride, padding, dilation, groups, data_format), rank, submanifold=False)

    @op(
        f"sparse.nn.functional.subm_{name} sparse.nn.functional.subm_{name}_igemm",
        padding=lambda d: d.pick("padding", (OMIT, [taps // 2 for taps in d.weight.shape[:rank]])),
        key=["rules"],
        **tensors,
    )
    def submanifold(
        x: Array,
        weight: Array,
        bias: Array = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        data_format: str = LAYOUTS[rank],
        key: str | None = None,
    ) -> Array:
        """The output has the input's active sites, with the kernel centred on each, whatever stride and padding say."""
        return _convolved(x, weight, bias, (stride, padding, dilation, groups, data_format), rank, submanifold=True)


_declare_convolutions(2)
_declare_convolutions(3)


@op(
    "sparse.nn.functional.max_pool3d",
    x=_cloud(3),
    kernel_size=[3, [2, 3, 2]],
    stride=[1, [2, 1, 2]],
    padding=_paddings(3),
    ceil_mode=lambda d: d.pick("ceil_mode", (OMIT, True)) if d.aspect == "arguments" and d.padding == 0 else OMIT,
    exact=True,
    selects=True,
)
def max_pool3d(
    x: Array,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    ceil_mode: bool = False,
    data_format: str = "NDHWC",
) -> Array:
    """Only active sites take part, so a maximum may be negative."""
    features, active = _sites(x, 3, data_format)
    window = _each(kernel_size, 3)
    strides = window if stride is None else _each(stride, 3)
    pads = _pads(padding, x.shape[1:-1], window, strides)
    padded = functional.pad(features.masked_fill(active == 0, -torch.inf), [*pads, 0, 1], value=-torch.inf)
    maxima = functional.max_pool3d(padded, window, strides, ceil_mode=ceil_mode)[:, :-1]
    reached = functional.max_pool3d(functional.pad(active, pads), window, strides, ceil_mode=ceil_mode)
    return torch.where(reached > 0, maxima, 0).movedim(1, -1)
