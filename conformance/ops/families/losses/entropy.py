"""Cross entropy over mutually exclusive classes."""

from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Values,
    because,
    dtype_of,
    functional,
    may_refuse,
    op,
    require,
    torch,
    typed,
)
from conformance.model.dtypes import is_inexact
from conformance.ops.families.common import LOG_NEAR_ONE, with_size
from conformance.ops.families.dependent import (
    EVERY_FILL,
    MILD_FILLS,
    Dependent,
    require_indices,
    require_shape,
    size_of,
)
from conformance.ops.families.losses.common import (
    REDUCTION,
    SLOPE_TERMS,
    class_labels,
    distributions,
    reduced,
    weighted_mean,
)

SCORES = "N C | N M C | N L M C"


def _class_axis(scores: str) -> Drawn:
    def draw(d: Draw) -> Any:
        return d.pick("axis", (OMIT, -1, 1, 0, d.argument(scores).ndim - 1))

    return Drawn(draw, invalid=lambda d: [d.argument(scores).ndim, -d.argument(scores).ndim - 1])


def _is_soft(label: Any, scores: Any, soft_label: bool, smoothing: float) -> bool:
    """With smoothing, the label's own shape and dtype tell which kind it is."""
    if not smoothing:
        return soft_label
    is_float = "float" in str(label.dtype)
    return tuple(label.shape) == tuple(scores.shape) and (is_float or soft_label or 1 not in label.shape)


def _label(scores: str, *, squeezed: bool) -> Dependent:
    def shape(d: Draw) -> tuple[int, ...]:
        whole = tuple(d.argument(scores).shape)
        if d.soft_label:
            return whole
        axis = d.axis
        sizes = d.pick("label form", ((), (1,))) if squeezed else (1,)
        return tuple(with_size(whole, axis, *sizes))

    def dtype(d: Draw) -> str:
        own = d.argument(scores).dtype
        return str(own if d.soft_label else d.pick("label", (*INDEX, own) if d.aspect == "dtypes" else INDEX))

    def values(v: Values) -> Any:
        a, spec = v.args, getattr(v.args, scores)
        if not _is_soft(v.spec, spec, a.soft_label, getattr(a, "label_smoothing", 0)):
            return class_labels(v, size_of(spec, a.axis), a.ignore_index)
        masses = distributions(v, a.axis)
        return masses if is_inexact(v.dtype) or not v.size else masses == masses.max(a.axis, keepdims=True)

    return Dependent((*INDEX, *WIDE), shape, dtype=dtype, values=values)


def _ignore_index(d: Draw) -> Any:
    return OMIT if d.soft_label else d.pick("ignore_index", (OMIT, -1, 0, 1, 255))


def _hard_labels(label: Array, scores: Array, axis: int, ignore_index: int) -> tuple[Array, Array]:
    """The classes, with size 1 along the axis and 0 in place of ignored ones, and which of them count."""
    kept_shape = with_size(scores.shape, axis, 1)
    require_shape(label, "label", with_size(scores.shape, axis), kept_shape)
    label = (label.round() if label.is_floating_point() else label).long().reshape(kept_shape)
    counted = label != ignore_index
    require_indices(label[counted], scores.shape[axis], "labels")
    may_refuse(not scores.shape[axis], "there are no classes")
    return label * counted, counted


def _picked(log_probs: Array, classes: Array, counted: Array, axis: int) -> Array:
    if not log_probs.shape[axis]:
        return log_probs.sum(axis, keepdim=True)
    return torch.where(counted, -log_probs.gather(axis, classes), 0)


def _all_ignored(a: Any) -> bool:
    return bool(a.reduction == "mean" and a.label.size and np.all(a.label == a.ignore_index))


# The torch answers give 0 there, and the NumPy answers NaN.
ALL_IGNORED = because("with every sample ignored the mean is 0/0, which may be NaN or 0", _all_ignored)


def _numpy_reduced(loss: Array, weights: Array, reduction: str) -> Array:
    return loss.sum() / weights.sum() if reduction == "mean" else reduced(loss, reduction)


def _output_count(a: Any) -> int:
    return 2 if a.return_softmax else 1


def _samples(a: Any) -> float:
    return max(a.input.size / max(a.input.shape[a.axis], 1), 1) if a.reduction == "sum" else 1.0


def _largest_share(a: Any) -> float:
    """The most that one sample counts in the result. Its gradient is that times a difference of probabilities."""
    if a.reduction != "mean" or not a.input.size:
        return 1.0
    counted = a.input.size / a.input.shape[a.axis] * np.mean(a.label != a.ignore_index)
    weights = np.ones(1) if a.weight is None else a.weight
    least_total = counted * weights.min()
    return float(min(weights.max() / least_total, 1.0)) if least_total > 0 else 1.0


@op(
    "nn.functional.cross_entropy",
    input=Tensor(
        WIDE,
        SCORES,
        values=lambda v: v.filled() if v.args.use_softmax else distributions(v, v.args.axis),
        fills=EVERY_FILL,
    ),
    label=_label("input", squeezed=True),
    weight=Tensor(WIDE, lambda d: [d.input.shape[d.axis]], domain=(0.25, 2), fills=(), optional=True),
    ignore_index=_ignore_index,
    reduction=REDUCTION,
    axis=_class_axis("input"),
    label_smoothing=lambda d: d.pick("smoothing", (OMIT, 0.0, 0.125, 1.0)) if d.aspect == "arguments" else OMIT,
    aliases={"target": "label"},
    undefined=because("with no classes there is no distribution", lambda a: not a.input.shape[a.axis]),
    either=ALL_IGNORED,
    formula_scale=because(LOG_NEAR_ONE, _samples),
    gradient_scale=because("a softmax near 1 cancels against its label", lambda a: SLOPE_TERMS * _largest_share(a)),
)
def cross_entropy(
    input: Array,
    label: Array,
    weight: Array = None,
    ignore_index: int = -100,
    reduction: str = "mean",
    soft_label: bool = False,
    axis: int = -1,
    use_softmax: bool = True,
    label_smoothing: float = 0.0,
) -> Array:
    """Classes lie along the last axis by default. A soft or smoothed label weighs its sample by its mean class
    weight. Unreduced, the loss has a hard label's shape, or for a soft one size 1 along the axis. A mean leaves
    ignored samples out of its count.
    """
    require(-input.ndim <= axis < input.ndim, f"axis {axis} is out of range for rank {input.ndim}")
    may_refuse(axis < -1 or input.ndim < 2, "the axis is documented from -1, and the rank from 2")
    require(0 <= label_smoothing <= 1, "label_smoothing must lie in [0, 1]")
    count = input.shape[axis]
    require_shape(weight, "weight", (count,))
    log_probs = functional.log_softmax(input, axis) if use_softmax else input.log()
    along_axis = with_size((1,) * input.ndim, axis, count)
    soft = _is_soft(label, input, soft_label, label_smoothing)
    if soft:
        require_shape(label, "label", input.shape)
        may_refuse(ignore_index >= 0 or not count, "soft labels need classes, and cannot be ignored")
        counted = torch.ones(with_size(input.shape, axis, 1), dtype=torch.bool)
    else:
        classes, counted = _hard_labels(label, input, axis, ignore_index)
    if soft or label_smoothing:
        target = (label if soft else classes == torch.arange(count).reshape(along_axis)).to(input.dtype)
        target = target * (1 - label_smoothing) + label_smoothing / max(count, 1)
        loss = torch.where(counted, -(target * log_probs).sum(axis, keepdim=True), 0)
        share = 1 if weight is None else (target * weight.reshape(along_axis)).sum(axis, keepdim=True)
    else:
        loss = _picked(log_probs, classes, counted, axis)
        share = 1 if weight is None or not count else weight[classes]
    weights = counted.to(input.dtype) * share
    loss = (loss * weights).to(input.dtype)
    if reduction == "mean":
        return weighted_mean(loss.double(), weights.double()).to(input.dtype)
    return reduced(loss if soft else loss.reshape(label.shape), reduction)


def _numpy_entropy(log_probs: Array, target: Array, axis: int) -> Array:
    return -np.where(target == 0, 0, target * log_probs).sum(axis, keepdims=True)


def _log_softmax(x: Array, axis: int) -> Array:
    shifted = x - x.max(axis, keepdims=True, initial=-np.inf)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def _one_hot(label: Array, shape: tuple[int, ...], axis: int) -> Array:
    classes = np.arange(shape[axis]).reshape(with_size((1,) * len(shape), axis, shape[axis]))
    return label.reshape(with_size(shape, axis, 1)) == classes


@cross_entropy.numpy
def _(
    input: Array,
    label: Array,
    weight: Array,
    ignore_index: int,
    reduction: str,
    soft_label: bool,
    axis: int,
    use_softmax: bool,
    smoothing: float,
) -> Any:
    soft = _is_soft(label, input, soft_label, smoothing)
    target = label if soft else _one_hot(label, input.shape, axis)
    target = target * (1 - smoothing) + smoothing / max(input.shape[axis], 1)
    if not soft:
        target = target * (label != ignore_index).reshape(with_size(input.shape, axis, 1))
    loss = _numpy_entropy(_log_softmax(input, axis) if use_softmax else np.log(input), target, axis)
    if weight is not None:
        weights = np.expand_dims(np.moveaxis(target, axis, -1) @ weight, axis)
    else:
        weights = np.ones(loss.shape) if soft else (label != ignore_index).reshape(loss.shape)
    loss = loss * weights if soft else (loss * weights).reshape(label.shape)
    return typed(_numpy_reduced(loss, weights, reduction), dtype_of(input))


@op(
    "nn.functional.softmax_with_cross_entropy",
    logits=Tensor(WIDE, SCORES),
    label=_label("logits", squeezed=False),
    ignore_index=_ignore_index,
    axis=_class_axis("logits"),
    outputs=_output_count,
    formula_scale=because(LOG_NEAR_ONE, lambda a: [1.0, 0.0]),
)
def softmax_with_cross_entropy(
    logits: Array,
    label: Array,
    soft_label: bool = False,
    ignore_index: int = -100,
    numeric_stable_mode: bool = True,
    return_softmax: bool = False,
    axis: int = -1,
) -> Any:
    """The loss has size 1 along the axis."""
    loss = cross_entropy(logits, label, None, ignore_index, "none", soft_label, axis)
    may_refuse(label.ndim != logits.ndim, "the label is documented with the rank of the logits")
    loss = loss.reshape(with_size(logits.shape, axis, 1))
    return (loss, logits.softmax(axis)) if return_softmax else loss


@softmax_with_cross_entropy.numpy
def _(logits: Array, label: Array, soft: bool, ignore_index: int, stable: bool, with_softmax: bool, axis: int) -> Any:
    target = label if soft else _one_hot(np.where(label == ignore_index, -1, label), logits.shape, axis)
    log_probs = _log_softmax(logits, axis)
    loss = _numpy_entropy(log_probs, target, axis)
    return (loss, np.exp(log_probs)) if with_softmax else loss


@op(
    "nn.functional.nll_loss",
    input=Tensor(WIDE, "N C | N C L | N C H W | N C L H W", domain=(-4, 0)),
    label=Tensor(
        ["int64"],
        lambda d: with_size(d.input.shape, 1),
        values=lambda v: class_labels(v, size_of(v.args.input, 1), v.args.ignore_index),
    ),
    weight=Tensor(WIDE, "C", domain=(0.25, 2), fills=MILD_FILLS, optional=True),
    ignore_index=[0, 1, 255],
    reduction=REDUCTION,
    either=ALL_IGNORED,
)
def nll_loss(
    input: Array, label: Array, weight: Array = None, ignore_index: int = -100, reduction: str = "mean"
) -> Array:
    """Classes lie along axis 1. A mean divides by the total weight of the samples that are not ignored."""
    require(input.ndim >= 2, "the input needs a batch and a class axis")
    require_shape(weight, "weight", input.shape[1:2])
    classes, counted = _hard_labels(label, input, 1, ignore_index)
    may_refuse(label.ndim == input.ndim, "the label is documented without a class axis")
    weights = counted.to(input.dtype) * (1 if weight is None or not len(weight) else weight[classes])
    loss = (_picked(input, classes, counted, 1) * weights).squeeze(1)
    return weighted_mean(loss, weights) if reduction == "mean" else reduced(loss, reduction)


@nll_loss.numpy
def _(input: Array, label: Array, weight: Array, ignore_index: int, reduction: str) -> Array:
    target = np.moveaxis(_one_hot(np.where(label == ignore_index, -1, label), input.shape, 1), 1, -1)
    target = target * (1.0 if weight is None else weight)
    loss = _numpy_entropy(np.moveaxis(input, 1, -1), target, -1)[..., 0]
    return _numpy_reduced(loss, target.sum(-1), reduction)


@op(
    "nn.functional.margin_cross_entropy",
    logits=Tensor((*WIDE, "float16"), "N C", domain=(-0.95, 0.95), fills=MILD_FILLS),
    label=Tensor(INDEX, "N | N 1", values=lambda v: v.indices(size_of(v.args.logits, -1))),
    margin1=[1.25],
    margin2=[0.0],
    margin3=[0.25],
    scale=[2.0],
    group=[False],
    reduction=Choice("none", "sum", None, invalid=["max"]),
    outputs=_output_count,
)
def margin_cross_entropy(
    logits: Array,
    label: Array,
    margin1: float = 1.0,
    margin2: float = 0.5,
    margin3: float = 0.0,
    scale: float = 64.0,
    group: Any = None,
    return_softmax: bool = False,
    reduction: str | None = "mean",
) -> Any:
    """The logits are cosines, and one process holds every class. Unreduced, the loss is [N, 1]."""
    require(logits.ndim == 2, "the logits must be [N, C]")
    classes, _ = _hard_labels(label, logits, 1, -100)
    target = torch.cos(margin1 * torch.acos(logits.gather(1, classes)) + margin2) - margin3
    loss, softmax = softmax_with_cross_entropy(scale * logits.scatter(1, classes, target), classes, return_softmax=True)
    loss = reduced(loss, reduction or "none")
    return (loss, softmax) if return_softmax else loss


@margin_cross_entropy.numpy
def _(
    logits: Array, label: Array, m1: float, m2: float, m3: float, scale: float, group: Any, both: bool, reduction: Any
) -> Any:
    target = _one_hot(label, logits.shape, 1)
    log_probs = _log_softmax(scale * np.where(target, np.cos(m1 * np.arccos(logits) + m2) - m3, logits), 1)
    loss = reduced(_numpy_entropy(log_probs, target, 1), reduction or "none")
    return (loss, np.exp(log_probs)) if both else loss
