"""Hinge losses, and losses on embeddings."""

from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    WIDE,
    Array,
    Choice,
    Tensor,
    Unspecified,
    Values,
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
from conformance.ops.families.common import LOG_NEAR_ONE
from conformance.ops.families.dependent import (
    FINITE_FILLS,
    MILD_FILLS,
    require_indices,
    require_rank,
    require_shape,
    size_of,
)
from conformance.ops.families.losses.common import IS_A_SIGN, REDUCTION, cancelling, reduced, signs

SIGNS = Tensor(WIDE, values=signs, grad=IS_A_SIGN)
DISTANCE_EPSILON = 1e-6  # PairwiseDistance's default


def _require_together(*tensors: Array) -> None:
    require_broadcast(*(tensor.shape for tensor in tensors))
    may_refuse(len({tensor.shape for tensor in tensors}) > 1, "the tensors are documented to have one shape")


@op("nn.functional.hinge_embedding_loss", input=Tensor(WIDE), label=SIGNS, margin=[0.5, -4.0, 0.3], reduction=REDUCTION)
def hinge_embedding_loss(input: Array, label: Array, margin: float = 1.0, reduction: str = "mean") -> Array:
    _require_together(input, label)
    return reduced(torch.where(label > 0, input, (margin - input).relu()), reduction)


@hinge_embedding_loss.numpy
def _(input: Array, label: Array, margin: float, reduction: str) -> Any:
    return typed(reduced(np.where(label > 0, input, np.maximum(margin - input, 0)), reduction), dtype_of(input))


@op(
    "nn.functional.margin_ranking_loss",
    input=Tensor(WIDE),
    other=Tensor(WIDE),
    label=SIGNS,
    margin=[0.5, -1.0, 0.3],
    reduction=REDUCTION,
)
def margin_ranking_loss(
    input: Array, other: Array, label: Array, margin: float = 0.0, reduction: str = "mean"
) -> Array:
    _require_together(input, other, label)
    return reduced((margin - label * (input - other)).relu(), reduction)


@margin_ranking_loss.numpy
def _(input: Array, other: Array, label: Array, margin: float, reduction: str) -> Array:
    return reduced(np.maximum(label * (other - input) + margin, 0), reduction)


@op(
    "nn.functional.multi_margin_loss",
    input=Tensor(WIDE, "N C", fills=FINITE_FILLS),
    label=Tensor(INDEX, "N", values=lambda v: v.indices(size_of(v.args.input, 1))),
    p=[2],
    margin=[0.5, 2.0],
    weight=Tensor(WIDE, "C", domain=(0.25, 2), fills=MILD_FILLS, optional=True),
    reduction=REDUCTION,
)
def multi_margin_loss(
    input: Array, label: Array, p: int = 1, margin: float = 1.0, weight: Array = None, reduction: str = "mean"
) -> Array:
    """As documented, the weight multiplies each hinge before the power is taken. In torch it comes after."""
    require_rank(input, "input", 2)
    require_shape(label, "label", input.shape[:1], (len(input), 1))
    require_shape(weight, "weight", input.shape[1:])
    require_indices(label, input.shape[1], "labels")
    may_refuse(label.ndim == 2 or not input.shape[1], "the label is documented as [N], among at least one class")
    classes = label.long().reshape(len(input), 1)
    gaps = margin - input.gather(1, classes) + input
    if weight is not None:
        gaps = gaps * weight[classes]
    return reduced((gaps.relu() ** p).scatter(1, classes, 0).mean(1), reduction)


@multi_margin_loss.as_torch_does("the weight multiplies each hinge before the power is taken")
def _(input: Array, label: Array, p: int, margin: float, weight: Array, reduction: str) -> Array:
    loss = multi_margin_loss(input, label, p, margin, None, "none")
    if weight is not None:
        loss = loss * weight[label.long().flatten()]
    return reduced(loss, reduction)


@multi_margin_loss.numpy
def _(input: Array, label: Array, p: int, margin: float, weight: Array, reduction: str) -> Array:
    loss = np.zeros(len(input))
    for row, (scores, right) in enumerate(zip(input, label.ravel())):
        share = 1 if weight is None else weight[right]
        hinges = np.maximum(share * (margin - scores[right] + np.delete(scores, right)), 0) ** p
        loss[row] = hinges.sum() / len(scores)
    return reduced(loss, reduction)


def _nonzero(v: Values) -> Any:
    values = v.filled()
    return np.where(values == 0, 1, values)


def _cosine(first: Array, second: Array) -> Array:
    lengths = first.norm(dim=-1) * second.norm(dim=-1)
    return (first * second).sum(-1) / (lengths + (lengths == 0))


EMBEDDING = Tensor(WIDE, "N D", values=_nonzero, fills=MILD_FILLS)


@op(
    "nn.functional.cosine_embedding_loss",
    input1=EMBEDDING,
    input2=EMBEDDING,
    label=Tensor((*INDEX, *WIDE), "N", values=signs, grad=IS_A_SIGN),
    margin=[0.5, -0.25],
    reduction=REDUCTION,
    promotes=True,
    **cancelling("1 - cos cancels for vectors that point the same way", lambda a: np.ones(a.label.shape)),
)
def cosine_embedding_loss(
    input1: Array, input2: Array, label: Array, margin: float = 0, reduction: str = "mean"
) -> Array:
    """For a label of -1 the loss is max(0, cos) - margin, as documented. In torch it is max(0, cos - margin).
    A zero vector has a cosine of 0 with any other."""
    require_rank(input1, "input1", 1, 2)
    require_shape(input2, "input2", input1.shape)
    require_shape(label, "label", input1.shape[:-1], (1,))
    may_refuse(input1.dtype != input2.dtype or not label.ndim, "the inputs differ in dtype, or the label is 0-d")
    cosine = _cosine(input1, input2)
    return reduced(torch.where(label > 0, 1 - cosine, cosine.relu() - margin), reduction)


@cosine_embedding_loss.as_torch_does("for a label of -1 the loss is max(0, cos) - margin")
def _(input1: Array, input2: Array, label: Array, margin: float, reduction: str) -> Array:
    cosine = _cosine(input1, input2)
    return reduced(torch.where(label > 0, 1 - cosine, (cosine - margin).relu()), reduction)


@cosine_embedding_loss.numpy
def _(input1: Array, input2: Array, label: Array, margin: float, reduction: str) -> Any:
    first, second = (np.nan_to_num(x / np.linalg.norm(x, axis=-1, keepdims=True)) for x in (input1, input2))
    cosine = (first * second).sum(-1)
    loss = reduced(np.where(label > 0, 1 - cosine, np.maximum(cosine, 0) - margin), reduction)
    return typed(loss, max(dtype_of(input1), dtype_of(input2)))


POINTS = Tensor(WIDE, "N D | N M D", fills=MILD_FILLS)


def _distance_terms(a: Any) -> Array:
    """A sum of n like signs may be 2 * sqrt(n) roundoffs off, and a scale stands for 4."""
    difference = np.atleast_1d(a.input.astype(np.float64) - a.positive)
    distance = np.linalg.norm(difference, getattr(a, "p", 2), axis=-1)
    return distance * np.sqrt(difference.shape[-1]) / 2


DISTANCES_CANCEL = cancelling("two distances cancel, and each is a rounded sum", _distance_terms)


@op(
    "nn.functional.triplet_margin_loss",
    input=Tensor(WIDE, "N D", fills=MILD_FILLS),
    positive=Tensor(WIDE, "N D", fills=MILD_FILLS),
    negative=Tensor(WIDE, "N D", fills=MILD_FILLS),
    margin=Choice(0.25, 2.0, invalid=[-1.0]),
    p=[1, 4.0],
    epsilon=[0.0, 2.0**-10],
    reduction=REDUCTION,
    **DISTANCES_CANCEL,
)
def triplet_margin_loss(
    input: Array,
    positive: Array,
    negative: Array,
    margin: float = 1.0,
    p: float = 2,
    epsilon: float = DISTANCE_EPSILON,
    swap: bool = False,
    reduction: str = "mean",
) -> Array:
    """Distances are those of pairwise_distance, along the last axis."""
    require(margin >= 0, "the margin is negative")
    _require_together(input, positive, negative)
    pairs = ((input, positive), (input, negative), (positive, negative))
    near, far, across = (functional.pairwise_distance(x, y, p, epsilon) for x, y in pairs)
    return reduced((near - (torch.minimum(far, across) if swap else far) + margin).relu(), reduction)


@triplet_margin_loss.numpy
def numpy_triplet_margin_loss(
    input: Array, positive: Array, negative: Array, margin: float, p: float, epsilon: float, swap: bool, reduction: str
) -> Array:
    pairs = ((input, positive), (input, negative), (positive, negative))
    near, far, across = (np.linalg.norm(x - y + epsilon, p, axis=-1) for x, y in pairs)
    return reduced(np.maximum(near - (np.minimum(far, across) if swap else far) + margin, 0), reduction)


@op(
    "nn.functional.triplet_margin_with_distance_loss",
    input=POINTS,
    positive=Tensor(WIDE, lambda d: d.input.shape, fills=MILD_FILLS),
    negative=Tensor(WIDE, lambda d: d.input.shape, fills=MILD_FILLS),
    margin=Choice(0.0, 0.3, 2.0, invalid=[-1.0]),
    reduction=REDUCTION,
    **DISTANCES_CANCEL,
)
def triplet_margin_with_distance_loss(
    input: Array,
    positive: Array,
    negative: Array,
    distance_function: Any = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Array:
    """The default distance is PairwiseDistance's: the 2-norm along the last axis of the difference plus 1e-6."""
    if distance_function is not None:
        raise Unspecified("a case cannot hold a function")
    return triplet_margin_loss(input, positive, negative, margin, swap=swap, reduction=reduction)


@triplet_margin_with_distance_loss.numpy
def _(
    input: Array, positive: Array, negative: Array, function: Any, margin: float, swap: bool, reduction: str
) -> Array:
    return numpy_triplet_margin_loss(input, positive, negative, margin, 2, DISTANCE_EPSILON, swap, reduction)


def _label_lists(v: Values) -> Any:
    """Distinct classes, and then -1 to the end of the row."""
    kept = np.arange(v.shape[-1]) < v.rng.integers(0, v.shape[-1] + 1, (*v.shape[:-1], 1))
    return np.where(kept, v.distinct(v.shape[-1], -1), -1)


@op(
    "nn.functional.multi_label_margin_loss",
    input=Tensor(WIDE, "N C", fills=MILD_FILLS),
    label=Tensor(INDEX, "N C", values=_label_lists),
    reduction=REDUCTION,
)
def multi_label_margin_loss(input: Array, label: Array, reduction: str = "mean") -> Array:
    """A row of labels ends at its first -1."""
    require_rank(input, "input", 2)
    require_shape(label, "label", input.shape)
    require(((label >= -1) & (label < input.shape[1])).all(), "a label is neither a class nor -1")
    may_refuse(not input.numel(), "there are no samples or no classes")
    if not input.numel():
        return reduced(input.sum(1) / input.shape[1], reduction)
    return reduced(functional.multilabel_margin_loss(input, label.long(), reduction="none"), reduction)


@multi_label_margin_loss.numpy
def _(input: Array, label: Array, reduction: str) -> Array:
    losses = np.zeros(len(input))
    for row, (scores, labels) in enumerate(zip(input, label)):
        named = labels[np.cumprod(labels >= 0) > 0]
        losses[row] = np.maximum(1 - scores[named, None] + np.delete(scores, named), 0).sum()
    return reduced(losses / input.shape[1], reduction)


@op(
    "nn.functional.npair_loss",
    anchor=Tensor(WIDE, "N D", domain=(-1, 1), fills=MILD_FILLS, last_block=1024),
    positive=Tensor(WIDE, "N D", domain=(-1, 1), fills=MILD_FILLS),
    labels=Tensor(
        (*WIDE, "int64"), "N", values=lambda v: v.integers(0, 2), grad=because("a label names a class", False)
    ),
    l2_reg=[0.0, 0.5],
    promotes=True,
    formula_scale=because(LOG_NEAR_ONE, lambda a: 1.0),
)
def npair_loss(anchor: Array, positive: Array, labels: Array, l2_reg: float = 0.002) -> Array:
    """Pairs with equal labels share the target evenly. The penalty is l2_reg / 4 of the mean squared norms."""
    require_rank(anchor, "anchor", 2)
    require_shape(positive, "positive", anchor.shape)
    require_shape(labels, "labels", anchor.shape[:1], (len(anchor), 1))
    may_refuse(anchor.dtype != positive.dtype or not anchor.numel(), "the embeddings differ in dtype, or are empty")
    positive = positive.to(anchor.dtype)
    same = (labels.float().reshape(-1, 1) == labels.float().reshape(1, -1)).to(anchor.dtype)
    entropy = -(same / same.sum(1, keepdim=True) * (anchor @ positive.T).log_softmax(1)).sum(1).mean()
    return entropy + l2_reg / 4 * (anchor.square() + positive.square()).sum(1).mean()


@npair_loss.numpy
def _(anchor: Array, positive: Array, labels: Array, l2_reg: float) -> Any:
    rows = [-special.log_softmax(positive @ x)[labels.ravel() == y].mean() for x, y in zip(anchor, labels.ravel())]
    penalty = l2_reg / 4 * (np.sum(anchor**2) + np.sum(positive**2))
    return typed((np.sum(rows) + penalty) / len(anchor), dtype_of(anchor))
