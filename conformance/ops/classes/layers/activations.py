"""Activations and dropout."""

from conformance.declare import WIDE
from conformance.ops.classes.layers.common import Ranked
from conformance.spec.function_layers import layer

layer("CELU", "celu", "alpha=1.0")
layer("ELU", "elu", "alpha=1.0")
layer("GELU", "gelu", "approximate=False")
layer("GLU", "glu", "axis=-1")
layer("Hardshrink", "hardshrink", "threshold=0.5")
layer("Hardsigmoid", "hardsigmoid", "")
layer("Hardswish", "hardswish", "")
layer("Hardtanh", "hardtanh", "min=-1.0, max=1.0")
layer("LeakyReLU", "leaky_relu", "negative_slope=0.01")
layer("LogSigmoid", "log_sigmoid", "")
layer("LogSoftmax", "log_softmax", "axis=-1")
layer("Maxout", "maxout", "groups, axis=1")
layer("Mish", "mish", "")
layer("ReLU", "relu", "")
layer("ReLU6", "relu6", "")
layer("RReLU", "rrelu", "lower=0.125, upper=0.3333333333333333")
layer("SELU", "selu", "scale=1.0507009873554805, alpha=1.6732632423543772")
layer("Sigmoid", "sigmoid", "")
layer("Silu SiLU", "silu", "inplace=False")
layer("Softmax", "softmax", "axis=-1")
layer("Softmax2D", "softmax", "", fixed={"axis": -3}, x=Ranked(WIDE, "n c h w | c h w", ranks=(3, 4)))
layer("Softplus", "softplus", "beta=1, threshold=20")
layer("Softshrink", "softshrink", "threshold=0.5")
layer("Softsign", "softsign", "")
layer("Swish", "swish", "")
layer("Tanh", "tanh", "")
layer("Tanhshrink", "tanhshrink", "")
layer("ThresholdedReLU", "thresholded_relu", "threshold=1.0, value=0.0")
layer(
    "PReLU",
    "prelu",
    "num_parameters=1, init=0.25, weight_attr=None, data_format='NCHW'",
    state={"_weight": "num_parameters"},
    renamed={"_weight": "weight"},
    num_parameters=lambda d: d.weight.size,
)

layer("AlphaDropout", "alpha_dropout", "p=0.5")
layer("Dropout", "dropout", "p=0.5, inplace=False, axis=None, mode='upscale_in_train'")
layer("Dropout2D", "dropout2d", "p=0.5, data_format='NCHW'")
layer("Dropout3D", "dropout3d", "p=0.5, data_format='NCDHW'")
layer("FeatureAlphaDropout", "feature_alpha_dropout", "p=0.5")
