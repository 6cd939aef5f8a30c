"""Layers that pad, reshape and resize."""

from typing import Any

from conformance.declare import OMIT, WIDE, Array, Declaration, Draw, Drawn, Tensor, require
from conformance.ops.classes.layers.common import Ranked, adapted
from conformance.ops.families.common import FINITE_FILLS
from conformance.ops.families.layers.common import FORMATS, drawn_in_format, one_of, spatial_shape
from conformance.ops.families.layers.rearranging import pad
from conformance.spec.function_layers import layer

_PATCHES = "kernel_sizes, dilations=1, paddings=0, strides=1"

layer("ChannelShuffle", "channel_shuffle", "groups, data_format='NCHW'")
layer("Flatten", ":flatten", "start_axis=1, stop_axis=-1")
layer("Fold", "fold", f"output_sizes, {_PATCHES}")
layer("PixelShuffle", "pixel_shuffle", "upscale_factor, data_format='NCHW'")
layer("PixelUnshuffle", "pixel_unshuffle", "downscale_factor, data_format='NCHW'")
layer("Unflatten", ":unflatten", "axis, shape")
layer("Unfold", "unfold", _PATCHES)
layer(
    "Upsample",
    "interpolate",
    "size=None, scale_factor=None, mode='nearest', align_corners=False, align_mode=0, data_format=None, "
    "recompute_scale_factor=None",
)

for _name, _mode in (("Nearest", "nearest"), ("Bilinear", "bilinear")):
    layer(
        f"Upsampling{_name}2D Upsampling{_name}2d",
        "interpolate",
        "size=None, scale_factor=None, data_format='NCHW'",
        fixed={"mode": _mode, "align_corners": _mode == "bilinear"},
        x=Tensor(WIDE, drawn_in_format, fills=FINITE_FILLS),
        size=lambda d: d.pick("size", (OMIT, [7, 2], (1, 9))),
        scale_factor=lambda d: OMIT if d.size else d.pick("scale_factor", (2, 1.5, [2.5, 1.0], 0.5)),
        data_format=one_of(*FORMATS[2]),
    )


def _drawn_padding(d: Draw) -> Any:
    sizes = spatial_shape(d.x.shape, d.data_format)[::-1]
    amounts = d.pick("amounts", ([1, 2, 2, 0, 0, 1], [1] * 6, [0, 3, 1, 0, 2, 2]))[: 2 * len(sizes)]
    if d.mode != "constant" and d.aspect != "invalid":
        amounts = [max(min(amount, sizes[at // 2] - (d.mode == "reflect")), 0) for at, amount in enumerate(amounts)]
    return amounts[0] if len(set(amounts)) == 1 else amounts


def _padding_function(rank: int) -> Declaration:
    @adapted(
        pad,
        x=Ranked(WIDE, drawn_in_format, ranks=[rank + 2]),
        padding=Drawn(_drawn_padding, values=lambda v: v.integers(0, 1), invalid=[[1] * (2 * rank + 1)]),
        data_format=one_of(*FORMATS[rank]),
    )
    def padded(
        x: Array, padding: Any, mode: str = "constant", value: Any = 0.0, data_format: str = FORMATS[rank][0]
    ) -> Array:
        """Padding is one number for all sides, or a pair for each spatial axis, from the last of them."""
        amounts = padding if isinstance(padding, list | tuple) else [padding] * 2 * rank
        require(len(amounts) % 2 == 0, "padding must hold pairs")
        return pad(x, amounts, mode, value, data_format)

    return padded


for _rank in (1, 2, 3):
    _function, _format = _padding_function(_rank), f"data_format='{FORMATS[_rank][0]}'"
    layer(f"Pad{_rank}D", _function, f"padding, mode='constant', value=0.0, {_format}")
    layer(f"ConstantPad{_rank}D ConstantPad{_rank}d", _function, f"padding, value, {_format}")
    for _name, _mode in {
        "Zero": "constant",
        "Circular": "circular",
        "Reflection": "reflect",
        "Replication": "replicate",
    }.items():
        layer(f"{_name}Pad{_rank}D {_name}Pad{_rank}d", _function, f"padding, {_format}", fixed={"mode": _mode})
