"""Pooling and unpooling."""

from conformance.ops.families.layers.common import FORMATS
from conformance.spec.function_layers import layer

_WINDOW = "kernel_size, stride=None, padding=0"
_EXCLUSIVE = "Padding is left out of the divisor by default, where torch counts it."
_NO_DILATION = "The fourth argument is return_mask, where torch has dilation."

layer("AvgPool1D", "avg_pool1d", f"{_WINDOW}, exclusive=True, ceil_mode=False", conventions=_EXCLUSIVE)
layer("MaxPool1D", "max_pool1d", f"{_WINDOW}, return_mask=False, ceil_mode=False", conventions=_NO_DILATION)
layer("AdaptiveAvgPool1D AdaptiveAvgPool1d", "adaptive_avg_pool1d", "output_size")

for _rank in (1, 2, 3):
    _format = f"data_format='{FORMATS[_rank][0]}'"
    layer(
        f"AdaptiveMaxPool{_rank}D AdaptiveMaxPool{_rank}d",
        f"adaptive_max_pool{_rank}d",
        "output_size, return_mask=False",
    )
    layer(f"MaxUnPool{_rank}D MaxUnpool{_rank}d", f"max_unpool{_rank}d", f"{_WINDOW}, {_format}, output_size=None")
    if _rank < 3:
        layer(f"LPPool{_rank}D LPPool{_rank}d", f"lp_pool{_rank}d", f"norm_type, {_WINDOW}, ceil_mode=False, {_format}")
    if _rank == 1:
        continue
    layer(
        f"AvgPool{_rank}D",
        f"avg_pool{_rank}d",
        f"{_WINDOW}, ceil_mode=False, exclusive=True, divisor_override=None, {_format}",
        conventions=_EXCLUSIVE,
    )
    layer(
        f"MaxPool{_rank}D",
        f"max_pool{_rank}d",
        f"{_WINDOW}, return_mask=False, ceil_mode=False, {_format}",
        conventions=_NO_DILATION,
    )
    layer(f"AdaptiveAvgPool{_rank}D AdaptiveAvgPool{_rank}d", f"adaptive_avg_pool{_rank}d", f"output_size, {_format}")
    layer(
        f"FractionalMaxPool{_rank}D",
        f"fractional_max_pool{_rank}d",
        "output_size, kernel_size=None, random_u=None, return_mask=False",
    )
