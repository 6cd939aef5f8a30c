"""Batch normalisation, whose buffers follow the batches that it sees."""

from conformance.ops.families.layers.common import one_of
from conformance.spec.function_layers import layer

layer(
    "BatchNorm2D",
    "batch_norm",
    "num_features, momentum=0.9, epsilon=1e-5, weight_attr=None, bias_attr=None, data_format='NCHW', "
    "use_global_stats=None",
    state=dict.fromkeys(("weight", "bias", "_mean", "_variance"), "num_features"),
    renamed={"_mean": "running_mean", "_variance": "running_var"},
    num_features=lambda d: d.running_mean.shape[0],
    data_format=one_of("NCHW", "NHWC"),
)
