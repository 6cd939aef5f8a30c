"""A bias, a residual and a normalisation in one call."""

from typing import Any

from conformance.declare import (
    Array,
    Tensor,
    functional,
    op,
    require,
    torch,
)
from conformance.ops.families.dependent import MILD_FILLS, Dependent, require_shape
from conformance.ops.families.fused.layers import FUSED, NARROW, quantized


def biased(x: Array, bias: Array, name: str = "bias") -> Array:
    require_shape(bias, name, x.shape[-1:])
    return x if bias is None else x + bias.to(x.dtype)


def normalised(x: Array, scale: Array, bias: Array, epsilon: float) -> Array:
    require(x.ndim, "x needs a last axis")
    require_shape(scale, "a norm's scale", x.shape[-1:])
    out = functional.layer_norm(x, x.shape[-1:], eps=epsilon)
    return biased(out if scale is None else out * scale, bias, "a norm's bias").to(x.dtype)


def _norm_rows(x: Array, begin_norm_axis: int, bias: Array, residual: Array, alpha: float) -> Array:
    """The sum that is normalised, as a matrix of at least float32."""
    require(-x.ndim <= begin_norm_axis < x.ndim, "begin_norm_axis is out of range")
    require_shape(residual, "residual", x.shape)
    rows = x if residual is None else x + alpha * residual
    rows = rows.reshape(x.shape[:begin_norm_axis].numel(), x.shape[begin_norm_axis:].numel())
    return biased(rows, None if bias is None else bias.flatten()).to(torch.promote_types(x.dtype, torch.float32))


def _norm_inputs(weights: Any) -> dict[str, Any]:
    return dict(
        x=Tensor(NARROW, "M 16*E", fills=MILD_FILLS),
        norm_weight=Tensor(weights, "16*E", fills=()),
        norm_bias=Tensor(weights, "16*E", fills=(), optional=True),
        epsilon=[1e-5, 0.125],
        bias=Dependent(NARROW, "16*E", when=lambda d: d.residual is not None, fills=(), optional=True),
        residual=Tensor(NARROW, "M 16*E", fills=(), optional=True),
    )


@op(f"{FUSED}.fused_layer_norm", residual_alpha=[0.5], **_norm_inputs(["float32"]))
def fused_layer_norm(
    x: Array,
    norm_weight: Array,
    norm_bias: Array,
    epsilon: float,
    residual_alpha: float = 1.0,
    begin_norm_axis: int = 1,
    bias: Array = None,
    residual: Array = None,
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> Any:
    """With neither weight nor bias, the sum is not normalised. With a residual, the sum is a second output."""
    out = rows = _norm_rows(x, begin_norm_axis, bias, residual, residual_alpha)
    if norm_weight is not None or norm_bias is not None:
        out = normalised(rows, norm_weight, norm_bias, epsilon)
    out = quantized(out.to(x.dtype).reshape(x.shape), quant_scale, quant_round_type, quant_max_bound, quant_min_bound)
    return out if residual is None else (out, rows.to(x.dtype).reshape(x.shape))


@op(f"{FUSED}.fused_rms_norm", **_norm_inputs(NARROW))
def fused_rms_norm(
    x: Array,
    norm_weight: Array,
    norm_bias: Array,
    epsilon: float,
    begin_norm_axis: int = 1,
    bias: Array = None,
    residual: Array = None,
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> Any:
    """With a residual, the sum that is normalised is a second output."""
    rows = _norm_rows(x, begin_norm_axis, bias, residual, 1)
    require_shape(norm_weight, "norm_weight", rows.shape[1:])
    out = biased(rows * (rows.square().mean(1, keepdim=True) + epsilon).rsqrt() * norm_weight, norm_bias, "norm_bias")
    out = quantized(out.to(x.dtype).reshape(x.shape), quant_scale, quant_round_type, quant_max_bound, quant_min_bound)
    return out if residual is None else (out, rows.to(x.dtype).reshape(x.shape))
