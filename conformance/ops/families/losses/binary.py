"""Losses in which each element is a two-way decision."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    WIDE,
    Array,
    Tensor,
    because,
    dtype_of,
    functional,
    may_refuse,
    op,
    require,
    require_broadcast,
    special,
    torch,
    typed,
)
from conformance.ops.families.common import LOG_NEAR_ONE, NO_BFLOAT
from conformance.ops.families.dependent import (
    FINITE_FILLS,
    MILD_FILLS,
    Dependent,
    require_indices,
    require_rank,
    require_shape,
    size_of,
)
from conformance.ops.families.losses.common import IS_A_SIGN, REDUCTION, SLOPE_TERMS, bits, cancelling, reduced, signs

PROBABILITY = (0.02, 0.98)
WEIGHT = (0.25, 2.0)


def _weighted(loss: Array, weight: Array) -> Array:
    if weight is None:
        return loss
    shape = require_broadcast(loss.shape, weight.shape)
    may_refuse(shape != tuple(loss.shape), "the weight is larger than the input")
    return loss * weight


def _softplus(x: Array) -> Array:
    return np.logaddexp(0, x)


def _logit_terms(a: Any) -> Any:
    # Past 40 the small term is below float64's roundoff, so a larger logit has nothing more to round away.
    return 1 + np.minimum(np.abs(a.logit), 40)


LOGIT_TERMS = cancelling("the documented formula adds the logarithm of 1 + exp() to logits that cancel", _logit_terms)


def _by_sample(weight: Array, input: Array) -> Array:
    """A vector with one weight for each sample, shaped to broadcast along the batch."""
    if weight is None or weight.ndim != 1 or tuple(weight.shape) != tuple(input.shape[:1]):
        return weight
    return weight.reshape((len(weight), *[1] * (input.ndim - 1)))


def _times_log(factor: Array, logarithm: Callable[[Array], Array], x: Array, pole: float) -> Array:
    """A factor of 0 gives 0 at the logarithm's pole too, and no NaN in the gradient."""
    return factor * logarithm(x.masked_fill((factor == 0) & (x == pole), 0.5))


@op(
    "nn.functional.binary_cross_entropy",
    input=Tensor(NO_BFLOAT, domain=PROBABILITY, fills=MILD_FILLS),
    label=Tensor(NO_BFLOAT, domain=(0, 1), fills=MILD_FILLS),
    weight=Tensor(NO_BFLOAT, "*", domain=WEIGHT, fills=MILD_FILLS, optional=True),
    reduction=REDUCTION,
    **cancelling(LOG_NEAR_ONE, lambda a: np.ones_like(a.input)),
)
def binary_cross_entropy(input: Array, label: Array, weight: Array = None, reduction: str = "mean") -> Array:
    """A weight of shape [N] weighs each sample, and any other broadcasts. A sure prediction that is wrong costs inf.
    Both are as documented. In torch every weight broadcasts, and that cost is 100."""
    require_shape(label, "label", input.shape)
    require(not ((input < 0) | (input > 1)).any(), "the input must be a probability")
    label = label.to(input.dtype)
    loss = -_times_log(label, torch.log, input, 0) - _times_log(1 - label, torch.log1p, -input, -1)
    return reduced(_weighted(loss, _by_sample(weight, input)), reduction)


@binary_cross_entropy.as_torch_does("a weight of shape [N] weighs each sample, and log(0) is not cut off at -100")
def _(input: Array, label: Array, weight: Array, reduction: str) -> Array:
    loss = functional.binary_cross_entropy(input, label.to(input.dtype), reduction="none")
    return reduced(_weighted(loss, weight), reduction)


@binary_cross_entropy.numpy
def _(input: Array, label: Array, weight: Array, reduction: str) -> Array:
    loss = -special.xlogy(label, input) - special.xlog1py(1 - label, -input)
    return reduced(_weighted(loss, _by_sample(weight, input)), reduction)


def _logit_loss(logit: Array, label: Array, weight: Array, reduction: str, pos_weight: Array) -> Array:
    """Both weights broadcast against the logits."""
    require_shape(label, "label", logit.shape)
    positive = _weighted(label * functional.logsigmoid(logit), pos_weight)
    return reduced(_weighted(-positive - (1 - label) * functional.logsigmoid(-logit), weight), reduction)


@op(
    "nn.functional.binary_cross_entropy_with_logits",
    logit=Tensor(WIDE, fills=FINITE_FILLS),
    label=Tensor(WIDE, domain=(0, 1), fills=MILD_FILLS),
    weight=Tensor(WIDE, "*", domain=WEIGHT, fills=MILD_FILLS, optional=True),
    reduction=REDUCTION,
    pos_weight=Tensor(WIDE, lambda d: d.logit.shape[-1:], domain=WEIGHT, fills=MILD_FILLS, optional=True),
    **LOGIT_TERMS,
)
def binary_cross_entropy_with_logits(
    logit: Array, label: Array, weight: Array = None, reduction: str = "mean", pos_weight: Array = None
) -> Array:
    """A weight of shape [N] weighs each sample, as documented, and any other broadcasts; in torch all do.
    `pos_weight` broadcasts, and scales the positive label's term alone."""
    return _logit_loss(logit, label, _by_sample(weight, logit), reduction, pos_weight)


binary_cross_entropy_with_logits.as_torch_does("a weight of shape [N] weighs each sample")(_logit_loss)


@binary_cross_entropy_with_logits.numpy
def _(logit: Array, label: Array, weight: Array, reduction: str, pos_weight: Array) -> Array:
    loss = _weighted(label * _softplus(-logit), pos_weight) + (1 - label) * _softplus(logit)
    return reduced(_weighted(loss, _by_sample(weight, logit)), reduction)


@op(
    "nn.functional.sigmoid_focal_loss",
    logit=Tensor(WIDE, fills=FINITE_FILLS),
    label=Tensor(WIDE, values=bits),
    normalizer=Tensor(WIDE, "1 | ", domain=(1, 8), fills=(), optional=True),
    alpha=[0.5, 0, 1],
    gamma=[0.0, 1, 3, 1.5],
    reduction=REDUCTION,
    **LOGIT_TERMS,
)
def sigmoid_focal_loss(
    logit: Array,
    label: Array,
    normalizer: Array = None,
    alpha: float = 0.25,
    gamma: float = 2.0,
    reduction: str = "sum",
) -> Array:
    require_shape(label, "label", logit.shape)
    require_shape(normalizer, "normalizer", (), (1,))
    log_yes, log_no = functional.logsigmoid(logit), functional.logsigmoid(-logit)
    positive, negative = torch.exp(gamma * log_no) * log_yes, torch.exp(gamma * log_yes) * log_no
    loss = -label * alpha * positive - (1 - label) * (1 - alpha) * negative
    return reduced(loss if normalizer is None else loss / normalizer, reduction)


@sigmoid_focal_loss.numpy
def _(logit: Array, label: Array, normalizer: Array, alpha: float, gamma: float, reduction: str) -> Array:
    loss = label * alpha * special.expit(-logit) ** gamma * _softplus(-logit)
    loss = loss + (1 - label) * (1 - alpha) * special.expit(logit) ** gamma * _softplus(logit)
    return reduced(loss if normalizer is None else loss / normalizer, reduction)


@op(
    "nn.functional.log_loss",
    input=Tensor(["float32"], "N 1", domain=(0, 1), fills=("tiny", *MILD_FILLS)),
    label=Tensor(["float32"], "N 1", domain=(0, 1), fills=MILD_FILLS),
    epsilon=[1e-7, 0.125],
    elementwise=True,
    formula_scale=because(LOG_NEAR_ONE, lambda a: 1.0),
)
def log_loss(input: Array, label: Array, epsilon: float = 1e-4) -> Array:
    require_shape(label, "label", input.shape)
    may_refuse(input.shape[1:] != (1,), "the input is documented as [N, 1]")
    return -label * torch.log(input + epsilon) - (1 - label) * torch.log(1 - input + epsilon)


@log_loss.numpy
def _(input: Array, label: Array, epsilon: float) -> Array:
    return -label * np.log(input + epsilon) - (1 - label) * np.log1p(epsilon - input)


@op(
    "nn.functional.soft_margin_loss",
    input=Tensor(WIDE),
    label=Tensor((*WIDE, *INDEX), values=signs, grad=IS_A_SIGN),
    reduction=REDUCTION,
    promotes=True,
    **cancelling(LOG_NEAR_ONE, lambda a: np.ones_like(a.input)),
)
def soft_margin_loss(input: Array, label: Array, reduction: str = "mean") -> Array:
    """The result has the input's dtype, whatever the label has."""
    require_shape(label, "label", input.shape)
    return reduced(-functional.logsigmoid(label.to(input.dtype) * input), reduction)


@soft_margin_loss.numpy
def _(input: Array, label: Array, reduction: str) -> Any:
    return typed(reduced(_softplus(-label * input), reduction), dtype_of(input))


@op(
    "nn.functional.multi_label_soft_margin_loss",
    input=Tensor(WIDE, "N C", fills=FINITE_FILLS),
    label=Tensor(
        WIDE, "N C", values=bits, grad=because("the label is documented as 0 or 1, so it has no derivative", False)
    ),
    weight=Tensor(WIDE, "C", domain=WEIGHT, fills=MILD_FILLS, optional=True),
    reduction=REDUCTION,
    **cancelling(LOG_NEAR_ONE, lambda a: np.ones(a.input.shape[:-1])),
)
def multi_label_soft_margin_loss(input: Array, label: Array, weight: Array = None, reduction: str = "mean") -> Array:
    """Classes lie along the last axis, and even the unreduced loss is their mean."""
    may_refuse(not input.ndim, "a 0-d tensor has no classes")
    return reduced(_logit_loss(input, label, weight, "none", None).mean(-1), reduction)


@multi_label_soft_margin_loss.numpy
def _(input: Array, label: Array, weight: Array, reduction: str) -> Array:
    loss = _weighted(label * _softplus(-input) + (1 - label) * _softplus(input), weight)
    return reduced(np.atleast_1d(loss).mean(-1), reduction)


def _default_paths(labels: list[int], classes: int) -> tuple[Any, Any]:
    """Nodes and turns from each leaf up to the root of a complete tree in heap order, padded with node -1."""
    leaves = np.array(labels, np.int64).reshape(-1, 1) + classes
    ancestors = leaves >> np.arange(int(2 * classes).bit_length())
    return (ancestors >> 1) - 1, ancestors & 1


def _custom_nodes(v: Any) -> Any:
    return v.distinct(size_of(v.args.weight, 0), -1)


def _largest_logits(a: Any) -> Any:
    """On each sample's path, and at least 1."""
    nodes = a.path_table
    if nodes is None:
        nodes, _ = _default_paths(a.label.ravel().tolist(), a.num_classes)
    logits = a.input @ a.weight.T + (0 if a.bias is None else a.bias.ravel())
    on_path = np.take_along_axis(logits, np.maximum(nodes, 0), 1)
    return np.abs(on_path).max(1, keepdims=True, initial=1.0, where=nodes >= 0)


def _node_slope_terms(a: Any) -> Any:
    """A node's slope is multiplied by the other operand."""
    return {
        "input": SLOPE_TERMS * np.abs(a.weight).max(initial=0.0),
        "weight": SLOPE_TERMS * np.abs(a.input).max(initial=0.0),
        "bias": SLOPE_TERMS,
    }


@op(
    "nn.functional.hsigmoid_loss",
    input=Tensor(WIDE, "N D", fills=FINITE_FILLS),
    label=Tensor(["int64"], "N 1", values=lambda v: v.indices(v.args.num_classes)),
    num_classes=[4, 8, 5],
    weight=Tensor(WIDE, lambda d: (d.num_classes - 1, d.dim("D")), domain=(-1, 1), fills=MILD_FILLS),
    bias=Tensor(WIDE, lambda d: (d.num_classes - 1, 1), fills=MILD_FILLS, optional=True),
    path_table=Tensor(["int64"], "N 3", values=_custom_nodes, optional=True),
    path_code=Dependent(["int64"], "N 3", values=bits, when=lambda d: d.path_table is not None),
    is_sparse=[False],
    formula_scale=because("in softplus(z) - code * z, the logit z cancels", _largest_logits),
    gradient_scale=because("a sigmoid near 1 cancels against its code", _node_slope_terms),
)
def hsigmoid_loss(
    input: Array,
    label: Array,
    num_classes: int,
    weight: Array,
    bias: Array = None,
    path_table: Array = None,
    path_code: Array = None,
    is_sparse: bool = False,
) -> Array:
    """The default tree is complete, with its nodes in heap order. Only nodes on a label's path add to its cost."""
    require_rank(input, "input", 2)
    require_rank(weight, "weight", 2)
    require(weight.shape[1] == input.shape[1], "input and weight differ in their feature size")
    require_shape(label, "label", (len(input), 1), (len(input),))
    require_shape(bias, "bias", (len(weight), 1), (len(weight),))
    require((path_table is None) == (path_code is None), "a custom tree needs both path_table and path_code")
    if path_table is None:
        require(num_classes >= 2 and len(weight) >= num_classes - 1, "the tree needs num_classes - 1 weights")
        may_refuse(len(weight) != num_classes - 1, "the weight has rows to spare")
        require_indices(label, num_classes, "labels")
        path_table, path_code = map(torch.from_numpy, _default_paths(label.flatten().tolist(), num_classes))
    require(path_table.ndim == 2 and len(path_table) == len(input), "path_table needs a row for each sample")
    require_shape(path_code, "path_code", path_table.shape)
    nodes = path_table.clamp(min=0)
    logits = (weight[nodes] * input[:, None]).sum(-1) + (0 if bias is None else bias.flatten()[nodes])
    costs = -functional.logsigmoid(torch.where(path_code != 0, logits, -logits))
    return torch.where(path_table >= 0, costs, 0).sum(1, keepdim=True)


@hsigmoid_loss.numpy
def _(
    input: Array, label: Array, classes: int, weight: Array, bias: Array, table: Array, code: Array, is_sparse: bool
) -> Array:
    logits = input @ weight.T + (0 if bias is None else bias.ravel())
    loss = np.zeros((len(input), 1))
    for row, leaf in enumerate(label.ravel().tolist()):
        path = [] if table is None else list(zip(table[row], code[row]))
        position = leaf + classes if table is None else 1
        while position > 1:
            position, turn = divmod(position, 2)
            path.append((position - 1, turn))
        loss[row] = sum(_softplus(logits[row, node] * (-1 if turn else 1)) for node, turn in path if node >= 0)
    return loss


@op(
    "nn.functional.dice_loss",
    input=Tensor(WIDE, "N C | N M C", domain=PROBABILITY, fills=("tiny", *MILD_FILLS)),
    label=Tensor(INDEX, lambda d: (*d.input.shape[:-1], 1), values=lambda v: v.indices(size_of(v.args.input, -1))),
    epsilon=[0.0, 0.5],
    formula_scale=because("1 - dice cancels for a good prediction", lambda a: 1.0),
)
def dice_loss(input: Array, label: Array, epsilon: float = 1e-5) -> Array:
    """The mean over the batch of 1 - dice. Epsilon is added to both the numerator and the denominator."""
    require(input.ndim >= 2, "the input needs a batch and a class axis")
    require_shape(label, "label", (*input.shape[:-1], 1))
    require_indices(label, input.shape[-1], "labels")
    overlap = input.gather(-1, label.long()).flatten(1).sum(1)
    total = input.flatten(1).sum(1) + label.shape[1:].numel()
    return (1 - (2 * overlap + epsilon) / (total + epsilon)).mean()


@dice_loss.numpy
def _(input: Array, label: Array, epsilon: float) -> Array:
    truth, axes = label == np.arange(input.shape[-1]), tuple(range(1, input.ndim))
    return np.mean(1 - (2 * (input * truth).sum(axes) + epsilon) / ((input + truth).sum(axes) + epsilon))
