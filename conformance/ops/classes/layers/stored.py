"""Layers that only store the arguments of a function."""

from conformance.spec.function_layers import layer

layer("ReLU", "relu", "")
layer("Dropout", "dropout", "p=0.5, inplace=False, axis=None, mode='upscale_in_train'")
layer(
    "AvgPool2D",
    "avg_pool2d",
    "kernel_size, stride=None, padding=0, ceil_mode=False, exclusive=True, divisor_override=None, data_format='NCHW'",
    conventions="Padding is left out of the divisor by default, where torch counts it.",
)
Linear = layer(
    "Linear",
    "linear",
    "in_features, out_features, weight_attr=None, bias_attr=None",
    state={"weight": "in_features out_features", "bias": "out_features"},
)
layer(
    "GroupNorm",
    "group_norm",
    "num_groups, num_channels, epsilon=1e-5, *, weight_attr=None, bias_attr=None, data_format='NCHW'",
    state={"weight": "num_channels", "bias": "num_channels"},
    num_channels=lambda d: d.x.shape[-1 if d.data_format.endswith("C") and d.data_format != "NC" else 1],
)
