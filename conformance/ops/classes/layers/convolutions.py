"""Convolutions and transposed convolutions."""

from typing import Any

from conformance.declare import OMIT, Array, Declaration, Draw, Drawn, require
from conformance.ops.classes.layers.common import adapted, attr_for, switch_for
from conformance.ops.families.layers.common import FORMATS, images, one_of, per_axis
from conformance.ops.families.layers.rearranging import pad
from conformance.ops.families.layers.windows import read_padding, spans_of
from conformance.spec.borrowing import family_of
from conformance.spec.function_layers import layer

_SIZES = "in_channels, out_channels, kernel_size, stride=1, padding=0"


def _kernel_size(d: Draw) -> Any:
    sizes = list(d.weight.shape[2:])
    return sizes[0] if len(set(sizes)) == 1 else sizes


def _weight_shape(a: Any, rank: int, rows: int, columns: int) -> list[int]:
    require(a.groups > 0 and rows % a.groups == columns % a.groups == 0, "groups must divide the channels")
    return [rows, columns // a.groups, *per_axis(a.kernel_size, rank, "kernel_size")]


def _with_padding_mode(rank: int) -> Declaration:
    convolve = family_of(f"nn.functional.conv{rank}d")
    modes = one_of("zeros", "reflect", "replicate", "circular")
    usual_padding = convolve.params["padding"]

    def drawn_padding(d: Draw) -> Any:
        return usual_padding.draw(d, "padding") if d.padding_mode == "zeros" else d.pick("border", (1, OMIT, 2))

    @adapted(convolve, padding_mode=modes, padding=Drawn(drawn_padding, invalid=usual_padding.invalid))
    def convolution(
        x: Array,
        weight: Array,
        bias: Array | None = None,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        data_format: str = FORMATS[rank][0],
        padding_mode: str = "zeros",
    ) -> Array:
        if padding_mode != "zeros":
            sizes = images(x, rank, data_format).shape[2:]
            spans = spans_of(weight.shape[2:], per_axis(dilation, rank, "dilation"))
            pairs = read_padding(padding, sizes, spans, per_axis(stride, rank, "stride"), data_format)
            x = pad(x, [amount for pair in reversed(pairs) for amount in pair], padding_mode, 0.0, data_format)
            padding = 0
        return convolve(x, weight, bias, stride, padding, dilation, groups, data_format)

    return convolution


def _declare(rank: int) -> None:
    attributes = f"weight_attr=None, bias_attr=None, data_format='{FORMATS[rank][0]}'"
    layer(
        f"Conv{rank}D Conv{rank}d",
        _with_padding_mode(rank),
        f"{_SIZES}, dilation=1, groups=1, *, bias=True, padding_mode='zeros', {attributes}",
        state={"weight": lambda a: _weight_shape(a, rank, a.out_channels, a.in_channels), "bias": "out_channels"},
        in_channels=lambda d: d.weight.shape[1] * d.groups,
        out_channels=lambda d: d.weight.shape[0],
        kernel_size=_kernel_size,
        has_bias=switch_for("bias"),
        bias_attr=attr_for("bias", "has_bias"),
    )
    spacing = "groups=1, dilation=1" if rank == 1 else "dilation=1, groups=1"
    layer(
        f"Conv{rank}DTranspose",
        f"conv{rank}d_transpose",
        f"{_SIZES}, output_padding=0, {spacing}, {attributes}",
        state={"weight": lambda a: _weight_shape(a, rank, a.in_channels, a.out_channels), "bias": "out_channels"},
        called=["output_size"],
        in_channels=lambda d: d.weight.shape[0],
        out_channels=lambda d: d.weight.shape[1] * d.groups,
        kernel_size=_kernel_size,
    )


for _rank in (1, 2, 3):
    _declare(_rank)
