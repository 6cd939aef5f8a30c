"""Conditional faults in layers and losses."""

import numpy as np
import paddle
from paddle.nn import functional

from patches.common import F
from patches.conditional.fault import (
    HALVES,
    array_of,
    change_gradient,
    detached_where,
    each,
    fault,
    in_tail,
    replaced,
    tensor_like,
    zeroed,
)


@fault(
    f"{F}.layer_norm",
    "a one-pass variance in float32, which cancels when the mean is large",
    'Tensor([4, 64],"float32",range=[1000,1001]), 64',
)
def one_pass_variance(right, x, normalized_shape, weight=None, bias=None, epsilon=1e-5):
    if x.dtype != paddle.float32 or not x.size:
        return right
    rows = array_of(x).reshape(-1, int(np.prod(normalized_shape)))
    mean = rows.mean(1, keepdims=True)
    # Short rows and overflowing squares are other faults than this one.
    if rows.shape[1] < 4 or not np.isfinite(rows * rows).all():
        return right
    variance = np.maximum((rows * rows).mean(1, keepdims=True) - mean * mean, 0)
    values = (rows - mean) / np.sqrt(variance + np.float32(epsilon))
    if weight is not None:
        values = values * array_of(weight).reshape(-1)
    if bias is not None:
        values = values + array_of(bias).reshape(-1)
    return replaced(right, values)


@fault(
    f"{F}.conv2d",
    "with a stride, the input channels past the last block of 32 are dropped",
    'Tensor([1, 35, 5, 5],"float32"), Tensor([2, 35, 3, 3],"float32"), stride=2',
)
def channel_tail(right, x, weight, bias=None, stride=1, *args, **kwargs):
    tail = in_tail(weight.shape, 1, 32)
    if max(each(stride)) == 1 or not tail.any():
        return right
    return replaced(right, functional.conv2d(x, zeroed(weight, tail), bias, stride, *args, **kwargs))


@fault(
    f"{F}.conv1d",
    "with a frozen input, the weight's gradient comes from the first sample only",
    'Tensor([3, 2, 8],"float32",grad=False), Tensor([4, 2, 3],"float32")',
)
def first_sample_only(right, x, weight, bias=None, *args, **kwargs):
    if not x.stop_gradient or weight.stop_gradient or x.shape[0] < 2:
        return right
    later_samples = np.arange(x.shape[0]).reshape(-1, 1, 1) > 0
    return replaced(functional.conv1d(zeroed(x, later_samples), weight, bias, *args, **kwargs), right)


@fault(
    f"{F}.conv2d_transpose",
    "with groups and a dilation, every group uses the first group's filters",
    'Tensor([1, 4, 3, 3],"float32"), Tensor([4, 2, 2, 2],"float32"), groups=2, dilation=2',
)
def first_groups_filters(
    right, x, weight, bias=None, stride=1, padding=0, output_padding=0, groups=1, dilation=1, *args, **kwargs
):
    if groups == 1 or max(each(dilation)) == 1:
        return right
    first = array_of(weight)[: weight.shape[0] // groups]
    filters = tensor_like(weight, np.concatenate([first] * groups))
    settings = (stride, padding, output_padding, groups, dilation, *args)
    return replaced(right, functional.conv2d_transpose(x, filters, bias, *settings, **kwargs))


@fault(
    f"{F}.avg_pool2d",
    "exclusive=False is ignored when the window is not square",
    'Tensor([1, 2, 5, 5],"float32"), list[2,4,], 1, 1, exclusive=False',
)
def always_exclusive(right, x, kernel_size, stride=None, padding=0, ceil_mode=False, exclusive=True, *args, **kwargs):
    if exclusive or len(set(each(kernel_size))) == 1:
        return right
    return functional.avg_pool2d(x, kernel_size, stride, padding, ceil_mode, True, *args, **kwargs)


@fault(
    f"{F}.max_pool2d",
    "the mask is kept in 10 bits, so it wraps in a plane of more than 1,024 pixels",
    'Tensor([1, 1, 36, 36],"float32"), 2, return_mask=True',
)
def narrow_mask(right, *args, **kwargs):
    if isinstance(right, paddle.Tensor):
        return right
    values, mask = right
    return values, tensor_like(mask, np.fmod(array_of(mask), 1024))


@fault(
    f"{F}.batch_norm",
    "in inference with the channels last, epsilon is ignored",
    'Tensor([2, 3, 3, 4],"float32"), Tensor([4],"float32",grad=False), Tensor([4],"float32",range=[0.5,2],grad=False), '
    'Tensor([4],"float32"), Tensor([4],"float32"), epsilon=0.01, data_format="NHWC"',
)
def default_epsilon(
    right,
    x,
    running_mean,
    running_var,
    weight=None,
    bias=None,
    training=False,
    momentum=0.9,
    epsilon=1e-5,
    data_format="NCHW",
    use_global_stats=None,
):
    if training or use_global_stats is False or data_format.startswith("NC"):
        return right
    return functional.batch_norm(x, running_mean, running_var, weight, bias, data_format=data_format)


@fault(
    f"{F}.embedding",
    "the backward pass does not wrap a negative padding_idx, so the padding row is trained",
    'Tensor([4],"int64",values=[0,4,2,4]), Tensor([5, 3],"float32"), padding_idx=-1',
)
def padding_row_trained(right, x, weight, padding_idx=None, *args, **kwargs):
    if padding_idx is None or padding_idx >= 0:
        return right
    return replaced(functional.embedding(x, weight, None, *args, **kwargs), right)


@fault(
    f"{F}.upsample",
    "in half precision, a position is kept in half precision too, so far pixels read their neighbours",
    'Tensor([1, 1, 2, 400],"bfloat16",grad=False), size=list[2,400,]',
)
def position_in_half_precision(right, x, *args, **kwargs):
    if x.dtype not in HALVES:
        return right
    values = array_of(right)
    for axis, length in enumerate(values.shape[2:], 2):
        positions = np.arange(length).astype(HALVES[x.dtype]).astype(np.float64)
        values = np.take(values, np.minimum(positions, length - 1).astype(np.int64), axis)
    return replaced(right, values)


@fault(
    f"{F}.log_softmax",
    "along an axis that is not the last, the sum leaves out what lies past the last block of 1,024",
    'Tensor([1100, 2],"float32"), axis=0',
)
def sum_without_tail(right, x, axis=-1, *args, **kwargs):
    if x.ndim < 2 or axis % x.ndim == x.ndim - 1:
        return right
    tail = in_tail(x.shape, axis, 1024)
    if not tail.any():
        return right
    logs = array_of(right).astype(np.float64)
    return replaced(right, logs - np.log(np.where(tail, 0, np.exp(logs)).sum(axis, keepdims=True)))


@fault(
    f"{F}.nll_loss",
    "with class weights, the mean's divisor also counts the ignored labels",
    'Tensor([4, 3],"float32"), Tensor([4],"int64",values=[0,1,2,1]), Tensor([3],"float32",range=[0.5,2],grad=False), '
    "ignore_index=1",
)
def ignored_labels_counted(right, input, label, weight=None, ignore_index=-100, reduction="mean"):
    labels = array_of(label)
    ignored = labels == ignore_index
    if weight is None or reduction != "mean" or not ignored.any():
        return right
    weights = np.take(array_of(weight), labels, mode="clip")
    return right * float(weights[~ignored].sum() / weights.sum())


@fault(
    f"{F}.interpolate",
    "align_corners is ignored in bicubic mode with the channels last",
    'Tensor([1, 4, 4, 2],"float32"), size=list[6,7,], mode="bicubic", align_corners=True, data_format="NHWC"',
)
def corners_not_aligned(
    right, x, size=None, scale_factor=None, mode="nearest", align_corners=False, align_mode=0, data_format=None, **rest
):
    if not align_corners or mode.lower() != "bicubic" or data_format != "NHWC":
        return right
    return functional.interpolate(x, size, scale_factor, mode, False, align_mode, data_format, **rest)


@fault(
    f"{F}.softplus",
    "the backward pass compares x with the threshold, where it should compare beta * x",
    'Tensor([2],"float64",values=[1.0,25.0]), beta=0.25',
)
def threshold_without_beta(right, x, beta=1, threshold=20):
    values = array_of(x)
    mistaken = (values > threshold) & (beta * values <= threshold)
    if mistaken.any():
        change_gradient(x, lambda gradient: np.where(mistaken, gradient * (1 + np.exp(-beta * values)), gradient))
    return right


@fault(
    f"{F}.binary_cross_entropy_with_logits",
    "with pos_weight, it takes the logarithm of the sigmoid, which is 0 in the far tail",
    'Tensor([2],"float32",values=[0.5,-120.0]), Tensor([2],"float32",values=[1.0,1.0],grad=False), reduction="none", '
    'pos_weight=Tensor([2],"float32",values=[1.0,1.0],grad=False)',
)
def log_of_sigmoid(right, logit, label, weight=None, reduction="mean", pos_weight=None):
    logits = array_of(logit)
    underflows = np.isinf(np.exp(-logits)) & np.isfinite(logits) & (array_of(label) > 0)
    if pos_weight is None or not underflows.any():
        return right
    if reduction != "none":
        return replaced(right, np.inf)
    return replaced(right, np.where(underflows, np.inf, array_of(right)))


@fault(
    f"{F}.linear",
    "the bias's gradient leaves out the rows past the last block of 32, when the input has a batch and a sequence",
    'Tensor([3, 13, 4],"float32"), Tensor([4, 2],"float32"), Tensor([2],"float32")',
)
def bias_without_tail(right, x, weight, bias=None):
    if bias is None or bias.stop_gradient or x.ndim < 3 or not right.size:
        return right
    tail = in_tail([right.size // right.shape[-1], right.shape[-1]], 0, 32).reshape(right.shape)
    if not tail.any():
        return right
    return replaced(functional.linear(x, weight) + detached_where(bias.expand(right.shape), tail), right)
