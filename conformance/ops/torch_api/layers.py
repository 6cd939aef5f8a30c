"""torch.nn.functional: activations, layers and losses."""

from dataclasses import replace
from typing import Any

from conformance.declare import FLOAT, Tensor, because
from conformance.ops.families.attention import dropout_law, masks_of_call, with_batch
from conformance.ops.torch_api.mirror import mirror
from conformance.spec.borrowing import family_of


def _layer(name: str, signature: Any, family: str = "", **options: Any) -> None:
    mirror(f"nn.functional.{name}", f"nn.functional.{family or name}", signature, **options)


def _constant_weights(family: str, *names: str) -> dict[str, Any]:
    """The family's descriptions of these tensors, which torch refuses to differentiate."""
    no_gradient = because("torch does not differentiate a loss by its weights", False)
    described: dict[str, Any] = family_of(f"nn.functional.{family}").described
    return {name: replace(described[name], grad=no_gradient) for name in names}


# The families' precise functions take no `inplace`.
for _name in ("relu", "relu6", "silu", "mish", "hardswish", "hardsigmoid", "selu"):
    _layer(_name, lambda input, inplace=False: ..., precise=None)
for _name in ("elu", "celu"):
    _layer(_name, lambda input, alpha=1.0, inplace=False: ..., precise=None)
_layer("leaky_relu", lambda input, negative_slope=0.01, inplace=False: ...)
_layer(
    "hardtanh", lambda input, min_val=-1.0, max_val=1.0, inplace=False: ..., names={"min_val": "min", "max_val": "max"}
)
_layer("threshold", lambda input, threshold, value, inplace=False: ..., "relu", threshold=[0.5, -1], value=[0, 2.5])
_layer("gelu", lambda input, *, approximate="none": ..., approximate=["tanh"])
_layer("softplus", lambda input, beta=1, threshold=20: ...)
_layer("glu", lambda input, dim=-1: ...)
_layer("prelu", lambda input, weight: ...)
for _name in ("softmax", "log_softmax"):
    _layer(_name, lambda input, dim, *, dtype=None: ...)
    mirror(_name, f"nn.functional.{_name}", lambda input, dim, dtype=None: ...)

_layer("one_hot", lambda tensor, num_classes=-1: ...)
_layer(
    "embedding",
    lambda input, weight, padding_idx=None, max_norm=None, norm_type=2.0, scale_grad_by_freq=False, sparse=False: ...,
    updates=("weight",),
    changes_if="max_norm",
)
_layer("normalize", lambda input, p=2.0, dim=1, eps=1e-12: ...)
_layer("cosine_similarity", lambda x1, x2, dim=1, eps=1e-8: ...)
_layer("pixel_shuffle", lambda input, upscale_factor: ...)
_layer("grid_sample", lambda input, grid, mode="bilinear", padding_mode="zeros", align_corners=False: ...)
_layer(
    "scaled_dot_product_attention",
    lambda query, key, value, attn_mask=None, dropout_p=0.0, is_causal=False, *, scale=None, enable_gqa=False: ...,
    query=Tensor(FLOAT, "b h n e"),
    key=Tensor(FLOAT, "b h m e"),
    value=Tensor(FLOAT, "b h m e"),
    attn_mask=Tensor(FLOAT, "n m", optional=True, fills=()),
    **dropout_law("dropout_p", "scale", masks_of_call, with_batch),
)
_layer(
    "linear",
    lambda input, weight, bias=None: ...,
    weight=Tensor(FLOAT, "n k"),
    input=Tensor(FLOAT, "... k"),
    bias=Tensor(FLOAT, "n", optional=True),
)
for _rank in (1, 2, 3):
    _layer(f"conv{_rank}d", lambda input, weight, bias=None, stride=1, padding=0, dilation=1, groups=1: ...)
    _layer(
        f"conv_transpose{_rank}d",
        lambda input, weight, bias=None, stride=1, padding=0, output_padding=0, groups=1, dilation=1: ...,
        f"conv{_rank}d_transpose",
    )
    _layer(f"adaptive_avg_pool{_rank}d", lambda input, output_size: ...)
    _layer(
        f"avg_pool{_rank}d",
        lambda input, kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True: ...,
        undefined=None,
    )
    _layer(f"max_unpool{_rank}d", lambda input, indices, kernel_size, stride=None, padding=0, output_size=None: ...)

_RUNNING: dict[str, Any] = {"updates": ("running_mean", "running_var")}
_layer("layer_norm", lambda input, normalized_shape, weight=None, bias=None, eps=1e-5: ...)
_layer("group_norm", lambda input, num_groups, weight=None, bias=None, eps=1e-5: ...)
_layer(
    "batch_norm",
    lambda input, running_mean, running_var, weight=None, bias=None, training=False, momentum=0.1, eps=1e-5: ...,
    **_RUNNING,
)


def _instance_norm(  # type: ignore[no-untyped-def]
    input, running_mean=None, running_var=None, weight=None, bias=None, use_input_stats=True, momentum=0.1, eps=1e-5
): ...


_layer("instance_norm", _instance_norm, **_RUNNING)
mirror(
    "native_batch_norm",
    "nn.functional.batch_norm",
    lambda input, weight, bias, running_mean, running_var, training, momentum, eps: ...,
    training=[True, False],
    **_RUNNING,
)
mirror(
    "batch_norm instance_norm",
    "nn.functional.batch_norm",
    lambda input, weight, bias, running_mean, running_var, training, momentum, eps, cudnn_enabled: ...,
    names={"cudnn_enabled": "cudnn_enabled"},
    training=[True, False],
    cudnn_enabled=[True, False],
    **_RUNNING,
)

for _name in ("mse_loss", "l1_loss", "soft_margin_loss"):
    _layer(_name, lambda input, target, *, reduction="mean": ...)
_layer("smooth_l1_loss", lambda input, target, *, reduction="mean", beta=1.0: ..., beta=[0.3])
_layer("kl_div", lambda input, target, *, reduction="mean", log_target=False: ...)
_layer(
    "nll_loss",
    lambda input, target, weight=None, *, ignore_index=-100, reduction="mean": ...,
    **_constant_weights("nll_loss", "weight"),
)
_layer(
    "cross_entropy",
    lambda input, target, weight=None, *, ignore_index=-100, reduction="mean", label_smoothing=0.0: ...,
    "nll_loss",
    label_smoothing=[0.1],
    formula_scale=because(
        "a logit is subtracted from the log-sum-exp of its row", lambda a: 1 + abs(a.input).max(initial=0)
    ),
    **_constant_weights("nll_loss", "weight"),
)
_layer(
    "binary_cross_entropy",
    lambda input, target, weight=None, *, reduction="mean": ...,
    **_constant_weights("binary_cross_entropy", "weight"),
)
_layer(
    "binary_cross_entropy_with_logits",
    lambda input, target, weight=None, *, reduction="mean", pos_weight=None: ...,
    **_constant_weights("binary_cross_entropy_with_logits", "weight", "pos_weight"),
)
_layer(
    "multi_margin_loss",
    lambda input, target, p=1, margin=1.0, weight=None, *, reduction="mean": ...,
    **_constant_weights("multi_margin_loss", "weight"),
)
_layer("gaussian_nll_loss", lambda input, target, var, full=False, eps=1e-6, reduction="mean": ...)
_layer(
    "ctc_loss",
    lambda log_probs, targets, input_lengths, target_lengths, blank=0, reduction="mean", zero_infinity=False: ...,
)
