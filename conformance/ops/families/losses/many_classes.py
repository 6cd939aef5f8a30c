"""Shortcuts for very many classes: clustering them, and sampling them."""

from itertools import pairwise
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    WIDE,
    Array,
    Draw,
    Tensor,
    because,
    functional,
    may_refuse,
    op,
    require,
    special,
    torch,
)
from conformance.model.values import TensorSpec
from conformance.ops.families.common import LOG_NEAR_ONE
from conformance.ops.families.dependent import MILD_FILLS, Dependent, require_indices, require_rank, require_shape


def _tail_weights(d: Draw) -> Any:
    shapes = [((d.dim("D"), d.dim("H")), (d.dim("H"), high - low)) for low, high in pairwise(d.cutoffs)]
    return [[TensorSpec(shape, d.input.dtype) for shape in pair] for pair in shapes]


@op(
    "nn.functional.adaptive_log_softmax_with_loss",
    input=Tensor(WIDE, "N D", fills=("huge", *MILD_FILLS)),
    label=Tensor(["int64"], "N", values=lambda v: v.indices(v.args.cutoffs[-1])),
    head_weight=Tensor(WIDE, lambda d: (d.dim("D"), d.cutoffs[0] + len(d.cutoffs) - 1), domain=(-1, 1), fills=()),
    tail_weights=Dependent(WIDE, build=_tail_weights, domain=(-1, 1), fills=()),
    cutoffs=[[2, 5], [3, 4, 8], [1, 3, 5, 7]],
    head_bias=Tensor(WIDE, lambda d: d.head_weight.shape[1:], fills=(), optional=True),
    outputs=2,
    formula_scale=because(LOG_NEAR_ONE, lambda a: 1.0),
)
def adaptive_log_softmax_with_loss(
    input: Array, label: Array, head_weight: Array, tail_weights: Any, cutoffs: Any, head_bias: Array = None
) -> Any:
    """The cutoffs end with the number of classes. Returns each label's log-probability, and minus their mean."""
    require_rank(input, "input", 1, 2)
    require_shape(label, "label", input.shape[:-1])
    if len(tail_weights) == len(cutoffs) and all(len(pair) == 2 and pair[1].ndim for pair in tail_weights):
        may_refuse(True, "only the documentation's example leaves the number of classes out of the cutoffs")
        require_indices(label, cutoffs[-1], "labels")
        cutoffs = [*cutoffs, cutoffs[-1] + tail_weights[-1][1].shape[-1]]
    require(len(tail_weights) == len(cutoffs) - 1, "each cluster needs a pair of weights")
    require_shape(head_weight, "head_weight", (input.shape[-1], cutoffs[0] + len(tail_weights)))
    require_shape(head_bias, "head_bias", head_weight.shape[1:])
    require_indices(label, cutoffs[-1], "labels")
    head = functional.linear(input, head_weight.T, head_bias).log_softmax(-1)
    parts = [head[..., : cutoffs[0]]]
    for cluster, ((down, up), (low, high)) in enumerate(zip(tail_weights, pairwise(cutoffs))):
        require_shape(down, "a cluster's first weight", (input.shape[-1], len(up)))
        require_shape(up, "a cluster's second weight", (len(up), high - low))
        # A cluster that no label falls in is skipped, so its weights need not get a gradient.
        is_used = ((label >= low) & (label < high)).any()
        tail = (input @ down @ up).log_softmax(-1) if is_used else input.new_zeros(high - low)
        parts.append(head[..., cutoffs[0] + cluster, None] + tail)
    output = torch.cat(parts, -1).gather(-1, label.long()[..., None])[..., 0]
    return output, -output.mean()


@adaptive_log_softmax_with_loss.numpy
def _(input: Array, label: Array, head_weight: Array, tail_weights: Any, cutoffs: Any, head_bias: Array) -> Any:
    output = np.zeros(label.shape)
    for at in np.ndindex(label.shape):
        head = special.log_softmax(input[at] @ head_weight + (0 if head_bias is None else head_bias))
        cluster = int(np.searchsorted(cutoffs, label[at], "right")) - 1
        if cluster < 0:
            output[at] = head[label[at]]
        else:
            tail = special.log_softmax(input[at] @ tail_weights[cluster][0] @ tail_weights[cluster][1])
            output[at] = head[cutoffs[0] + cluster] + tail[label[at] - cutoffs[cluster]]
    return output, -output.mean()


def _sampling_properties(out: list[Any], a: Any) -> dict[str, Any]:
    remapped, centers = out
    points_inside = np.all((remapped >= 0) & (remapped < len(centers)))
    return {
        "the centers are distinct": len(np.unique(centers)) == len(centers),
        "the centers are classes": np.all((centers >= 0) & (centers < a.num_classes)),
        "each new label points at its old class": points_inside and np.array_equal(centers[remapped], a.label),
    }


@op(
    "nn.functional.class_center_sample",
    label=Tensor(INDEX, "N", values=lambda v: v.indices(v.args.num_classes)),
    num_classes=[8, 20],
    num_samples=[1, 3, 8],
    group=[False],
    random=True,
    properties=_sampling_properties,
)
def class_center_sample(label: Array, num_classes: int, num_samples: int, group: Any = None) -> Any:
    """Every class among the labels is kept, even where there are more of them than num_samples."""
    require_rank(label, "label", 1)
    require(0 < num_samples <= num_classes, "num_samples must lie in [1, num_classes]")
    require_indices(label, num_classes, "labels")
    may_refuse(not len(label), "there is no label to sample around")
    present, remapped = label.unique(return_inverse=True)
    classes = torch.arange(num_classes, dtype=label.dtype)
    others = classes[~torch.isin(classes, present)][: max(num_samples - len(present), 0)]
    return remapped.to(label.dtype), torch.cat([present, others])


@class_center_sample.numpy
def _(label: Array, num_classes: int, num_samples: int, group: Any) -> Any:
    present = np.unique(label)
    others = np.setdiff1d(np.arange(num_classes), present)[::-1][: max(num_samples - len(present), 0)]
    return np.searchsorted(present, label).astype(label.dtype), np.r_[present, others].astype(label.dtype)
