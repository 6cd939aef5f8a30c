"""Losses and distances."""

from typing import Any

from conformance.declare import OMIT, WIDE, Array, Draw, Tensor, Unspecified, because, functional, require
from conformance.ops.classes.layers.common import MILD_FILLS
from conformance.ops.families.common import LOG_NEAR_ONE
from conformance.ops.families.dependent import require_indices, require_rank, require_shape
from conformance.spec.classes import declared_class
from conformance.spec.function_layers import layer
from conformance.spec.instances import Layer, States, method, parameter

_MEAN = "reduction='mean'"

layer("BCELoss", "binary_cross_entropy", f"weight=None, {_MEAN}")
layer("BCEWithLogitsLoss", "binary_cross_entropy_with_logits", f"weight=None, {_MEAN}, pos_weight=None")
layer("CosineEmbeddingLoss", "cosine_embedding_loss", f"margin=0, {_MEAN}")
layer("CosineSimilarity", "cosine_similarity", "axis=1, eps=1e-8")
layer(
    "CrossEntropyLoss",
    "cross_entropy",
    f"weight=None, ignore_index=-100, {_MEAN}, soft_label=False, axis=-1, use_softmax=True, label_smoothing=0.0",
    conventions="Classes lie along the last axis by default, where torch has them along axis 1.",
)
layer(
    "CTCLoss",
    "ctc_loss",
    f"blank=0, {_MEAN}, zero_infinity=False",
    called=["norm_by_times"],
    conventions="It takes logits, where torch takes log-probabilities.",
)
layer("GaussianNLLLoss", "gaussian_nll_loss", f"full=False, epsilon=1e-6, {_MEAN}")
layer("HingeEmbeddingLoss", "hinge_embedding_loss", f"margin=1.0, {_MEAN}")
layer("KLDivLoss", "kl_div", f"{_MEAN}, log_target=False")
layer("L1Loss", "l1_loss", _MEAN)
layer("MarginRankingLoss", "margin_ranking_loss", f"margin=0.0, {_MEAN}")
layer("MSELoss", "mse_loss", _MEAN)
layer("MultiLabelMarginLoss", "multi_label_margin_loss", _MEAN)
layer("MultiLabelSoftMarginLoss", "multi_label_soft_margin_loss", f"weight=None, {_MEAN}")
layer("MultiMarginLoss", "multi_margin_loss", f"p=1, margin=1.0, weight=None, {_MEAN}")
layer("NLLLoss", "nll_loss", f"weight=None, ignore_index=-100, {_MEAN}")
layer("PairwiseDistance", "pairwise_distance", "p=2.0, epsilon=1e-6, keepdim=False")
layer("PoissonNLLLoss", "poisson_nll_loss", f"log_input=True, full=False, epsilon=1e-8, {_MEAN}")
layer("RNNTLoss", "rnnt_loss", f"blank=0, fastemit_lambda=0.001, {_MEAN}")
layer(
    "SmoothL1Loss HuberLoss",
    "smooth_l1_loss",
    f"{_MEAN}, delta=1.0, is_huber=True",
    conventions="By default this is torch's HuberLoss, which is delta times torch's SmoothL1Loss.",
)
layer("SoftMarginLoss", "soft_margin_loss", _MEAN)
layer("TripletMarginLoss", "triplet_margin_loss", f"margin=1.0, p=2.0, epsilon=1e-6, swap=False, {_MEAN}")
layer(
    "TripletMarginWithDistanceLoss",
    "triplet_margin_with_distance_loss",
    f"distance_function=None, margin=1.0, swap=False, {_MEAN}",
)


def _inner_nodes(a: Any) -> int:
    """For a custom tree, num_classes is documented to count these."""
    return int(a.num_classes if a.is_custom else a.num_classes - 1)


layer(
    "HSigmoidLoss",
    "hsigmoid_loss",
    "feature_size, num_classes, weight_attr=None, bias_attr=None, is_custom=False, is_sparse=False",
    state={"weight": lambda a: [_inner_nodes(a), a.feature_size], "bias": lambda a: [_inner_nodes(a), 1]},
    feature_size=lambda d: d.dim("D"),
    is_custom=lambda d: OMIT if d.path_table is None else True,
    weight=Tensor(WIDE, lambda d: [_inner_nodes(d), d.dim("D")], domain=(-1, 1), fills=MILD_FILLS),
    bias=Tensor(WIDE, lambda d: [_inner_nodes(d), 1], fills=MILD_FILLS, optional=True),
)


def _head_state(a: Any) -> States:
    cutoffs = list(a.cutoffs)
    require(cutoffs and cutoffs == sorted(set(cutoffs)), "cutoffs must increase")
    require(cutoffs[0] > 0 and cutoffs[-1] < a.n_classes, "cutoffs must lie between 1 and n_classes - 1")
    size = cutoffs[0] + len(cutoffs)
    return {"head_weight": parameter([a.in_features, size]), "head_bias": parameter([size]) if a.head_bias else None}


def _features(d: Draw) -> int:
    return d.dim("features", (16, 20))


@declared_class(
    "nn.AdaptiveLogSoftmaxWithLoss",
    state=_head_state,
    in_features=_features,
    n_classes=[8, 12],
    cutoffs=[[2], [3, 7]],
    div_value=[2.0],
    formula_scale=because(LOG_NEAR_ONE, lambda a: 1.0),
)
class AdaptiveLogSoftmaxWithLoss(Layer):
    """The head's weight is [in, out], the transpose of torch's."""

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Any,
        weight_attr: Any = None,
        bias_attr: Any = None,
        div_value: float = 4.0,
        head_bias: bool = False,
    ) -> None:
        self.in_features, self.n_classes, self.shortlist = in_features, n_classes, cutoffs[0]

    @method(
        input=Tensor(WIDE, "batch in_features", fills=MILD_FILLS),
        label=Tensor(["int64"], "batch", values=lambda v: v.indices(min(v.args.cutoffs, default=1))),
        outputs=2,
        formula_scale=because(LOG_NEAR_ONE, lambda a: 1.0),
    )
    def __call__(self, input: Array, label: Array) -> Any:
        require_rank(input, "input", 1, 2)
        require(input.shape[-1] == self.in_features, "input must end in in_features")
        require_shape(label, "label", input.shape[:-1])
        require_indices(label, self.n_classes, "labels")
        if (label >= self.shortlist).any():
            raise Unspecified("the clusters' weights are not in Paddle's state_dict, so a case cannot set them")
        head = functional.linear(input, self.state["head_weight"].T, self.state.get("head_bias")).log_softmax(-1)
        output = head.gather(-1, label.long()[..., None])[..., 0]
        return output, -output.mean()
