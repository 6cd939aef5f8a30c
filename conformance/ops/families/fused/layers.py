"""A product, a bias, an activation or a softmax in one call."""

from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    OMIT,
    Array,
    Choice,
    Draw,
    Tensor,
    Unspecified,
    because,
    functional,
    may_refuse,
    op,
    require,
    require_broadcast,
    special,
    torch,
)
from conformance.ops.families.common import NO_BFLOAT
from conformance.ops.families.dependent import FINITE_FILLS, MILD_FILLS, Dependent, require_rank, require_shape

FUSED = "incubate.nn.functional"
NARROW = ("float32", "float16", "bfloat16")


def activated(x: Array, name: str | None) -> Array:
    require(name in (None, "none", "relu", "gelu"), f"{name!r} is no activation here")
    return x if name in (None, "none") else getattr(functional, str(name))(x)


def numpy_activated(x: Array, name: str | None) -> Array:
    if name == "relu":
        return np.maximum(x, 0)
    return x * special.ndtr(x) if name == "gelu" else x


def quantized(x: Array, scale: float, round_type: int, high: float, low: float) -> Array:
    """To int8 if the scale is positive. Round type 0 takes ties to even, and 1 away from zero."""
    if scale <= 0:
        return x
    if high > 127:
        raise Unspecified("the documentation describes quantisation to integers only")
    x = x.double() * scale * high
    return (x.round() if round_type == 0 else (x + x.sign() / 2).trunc()).clamp(low, high).to(torch.int8)


def _operand(rows: str, columns: str, transposed: str) -> Tensor:
    def shape(d: Draw) -> tuple[int, ...]:
        return d.shape_from(f"{columns} {rows}" if d.argument(transposed) else f"{rows} {columns}")

    return Tensor(FLOAT, shape)


def _product(x: Array, y: Array, bias: Array, transpose_x: bool, transpose_y: bool) -> Array:
    """For torch and NumPy alike."""
    require(x.ndim and y.ndim, "a 0-d tensor has no product")
    may_refuse(y.ndim != 2 or x.ndim < 2, "the weight is documented as a matrix")
    x = x.swapaxes(-1, -2) if transpose_x and x.ndim > 1 else x
    y = y.swapaxes(-1, -2) if transpose_y and y.ndim > 1 else y
    require(x.shape[-1] == y.shape[-min(y.ndim, 2)], "the inner dimensions differ")
    require_shape(bias, "bias", y.shape[-1:])
    return x @ y if bias is None else x @ y + bias


@op(
    f"{FUSED}.fused_matmul_bias",
    x=_operand("M", "K", "transpose_x"),
    y=_operand("K", "N", "transpose_y"),
    bias=Tensor(FLOAT, "N", optional=True),
)
def fused_matmul_bias(
    x: Array, y: Array, bias: Array = None, transpose_x: bool = False, transpose_y: bool = False
) -> Array:
    return _product(x, y, bias, transpose_x, transpose_y)


fused_matmul_bias.numpy(_product)


@op(
    f"{FUSED}.fused_linear",
    x=Tensor(FLOAT, "...+ K"),
    weight=_operand("K", "N", "transpose_weight"),
    bias=Tensor(FLOAT, "N", optional=True),
)
def fused_linear(x: Array, weight: Array, bias: Array = None, transpose_weight: bool = False) -> Array:
    return _product(x, weight, bias, False, transpose_weight)


fused_linear.numpy(fused_linear.torch_answer)


@op(
    f"{FUSED}.fused_linear_activation",
    x=_operand("M", "K", "trans_x"),
    y=_operand("K", "N", "trans_y"),
    bias=Tensor(FLOAT, "N"),
    activation=Choice("relu", "gelu", invalid=["tanh"]),
    formula_scale=because("the 1 + erf(x) of gelu cancels below 0", lambda a: float(a.activation == "gelu")),
)
def fused_linear_activation(
    x: Array, y: Array, bias: Array, trans_x: bool = False, trans_y: bool = False, activation: str | None = None
) -> Array:
    return activated(_product(x, y, bias, trans_x, trans_y), activation)


@fused_linear_activation.numpy
def _(x: Array, y: Array, bias: Array, trans_x: bool, trans_y: bool, activation: str | None) -> Array:
    return numpy_activated(_product(x, y, bias, trans_x, trans_y), activation)


@op(
    f"{FUSED}.swiglu nn.functional.swiglu",
    x=Tensor(FLOAT, "... 2*D"),
    y=Tensor(FLOAT, "... 2*D", optional=True),
)
def swiglu(x: Array, y: Array = None) -> Array:
    """Without y, the first half of the last axis is activated and the second half multiplies it."""
    if y is None:
        require(x.ndim and x.shape[-1] % 2 == 0, "the last axis must split in two")
        x, y = x.tensor_split(2, -1)
    require_broadcast(x.shape, y.shape)
    may_refuse(x.shape != y.shape, "x and y are not documented to broadcast")
    return functional.silu(x) * y


@swiglu.numpy
def _(x: Array, y: Array) -> Array:
    x, y = np.split(x, 2, -1) if y is None else (x, y)
    return x * special.expit(x) * y


COMPUTE_DTYPES = {"fp16": "float16", "bf16": "bfloat16", "fp32": "float32"}


def _computed_dtype(d: Draw) -> str:
    return str(COMPUTE_DTYPES.get(d.compute_dtype, d.x.dtype))


def _is_smoothed(d: Draw) -> bool:
    return bool(d.x.dtype == "int32" and d.act_method == "gelu" and d.pick("smoothed", (False, True)))


@op(
    f"{FUSED}.fused_bias_act",
    x=Tensor((*NARROW, "int32"), "M 8*D", fills=MILD_FILLS),
    bias=Dependent(NARROW, "8*D", dtype=_computed_dtype, fills=MILD_FILLS, optional=True),
    dequant_scales=Dependent(["float32"], "8*D", when=lambda d: d.x.dtype == "int32", domain=(0.05, 0.25), fills=()),
    shift=Dependent(NARROW, "8*D", dtype=_computed_dtype, when=_is_smoothed, fills=()),
    smooth=Dependent(NARROW, "8*D", dtype=_computed_dtype, when=_is_smoothed, domain=(0.5, 2), fills=()),
    act_method=["swiglu", "geglu"],
    compute_dtype=lambda d: "fp32" if d.x.dtype == "int32" else OMIT,
)
def fused_bias_act(
    x: Array,
    bias: Array = None,
    dequant_scales: Array = None,
    shift: Array = None,
    smooth: Array = None,
    act_method: str = "gelu",
    compute_dtype: str = "default",
    quant_scale: float = -1,
    quant_round_type: int = 0,
    quant_max_bound: float = 0,
    quant_min_bound: float = 0,
) -> Array:
    """Dequantise, add the bias, activate, then shift and smooth for the next layer, as SmoothQuant does."""
    require(x.ndim, "x needs a last axis")
    require(x.is_floating_point() or compute_dtype in COMPUTE_DTYPES, "integers need a compute_dtype")
    require_shape(bias, "bias", x.shape[-1:])
    require_shape(dequant_scales, "dequant_scales", x.shape[-1:])
    is_truth = torch.get_default_dtype() == torch.float64
    dtype = (
        x.dtype if x.is_floating_point() else getattr(torch, "float64" if is_truth else COMPUTE_DTYPES[compute_dtype])
    )
    out = (x if dequant_scales is None else x * dequant_scales).to(dtype) + (0 if bias is None else bias.to(dtype))
    if act_method in ("swiglu", "geglu"):
        require(x.shape[-1] % 2 == 0, "the last axis must split in two")
        gate, value = out.tensor_split(2, -1)
        out = (functional.silu if act_method == "swiglu" else functional.gelu)(gate) * value
    else:
        out = activated(out, act_method)
    out = (out if shift is None else out + shift) * (1 if smooth is None else smooth)
    return quantized(out, quant_scale, quant_round_type, quant_max_bound, quant_min_bound)


def _require_scores(x: Array) -> None:
    require_rank(x, "x", 4)
    may_refuse(not 32 <= x.shape[3] < 8192, "the last dimension is documented from 32 to 8191")


@op(
    "incubate.softmax_mask_fuse",
    x=Tensor(NO_BFLOAT, "B H S T+32", fills=FINITE_FILLS),
    mask=Tensor(NO_BFLOAT, "B 1 S T+32", fills=FINITE_FILLS),
)
def softmax_mask_fuse(x: Array, mask: Array) -> Array:
    _require_scores(x)
    require(mask.ndim == 4 and require_broadcast(x.shape, mask.shape) == x.shape, "the mask does not fit x")
    may_refuse(mask.shape != (len(x), 1, *x.shape[2:]), "the mask is documented as x's shape with one head")
    return (x + mask).softmax(-1)


@softmax_mask_fuse.numpy
def _(x: Array, mask: Array) -> Array:
    return special.softmax(x + mask, -1) if x.size else x


@op("incubate.softmax_mask_fuse_upper_triangle", x=Tensor(NO_BFLOAT, "B H 32 32 | B 1 S+32 S+32", fills=FINITE_FILLS))
def softmax_upper_triangle(x: Array) -> Array:
    """Elements above the diagonal take no part, and come out as 0."""
    _require_scores(x)
    require(x.shape[2] == x.shape[3], "the last two dimensions must be equal")
    return x.masked_fill(torch.ones(x.shape[2:], dtype=torch.bool).triu(1), -torch.inf).softmax(-1)


@softmax_upper_triangle.numpy
def _(x: Array) -> Any:
    return special.softmax(np.where(np.tri(x.shape[3]), x, -np.inf), -1) if x.size else x


LENGTHS = Tensor(["int32"], "B", values=lambda v: v.integers(0, 100))


@op(
    f"{FUSED}.blha_get_max_len",
    seq_lens_encoder=LENGTHS,
    seq_lens_decoder=LENGTHS,
    batch_size=Tensor(["float32", "int32", "int64"], "B", fills=()),
    grad=because("the results are lengths", False),
)
def blha_get_max_len(seq_lens_encoder: Array, seq_lens_decoder: Array, batch_size: Array) -> Any:
    """The batch size is the length of that tensor. Each maximum has shape [1]."""
    require(batch_size.ndim, "batch_size needs a length")
    require(min(seq_lens_encoder.numel(), seq_lens_decoder.numel()) >= len(batch_size), "a sequence has no length")
    both = (seq_lens_encoder, seq_lens_decoder)
    return [functional.pad(lengths.flatten()[: len(batch_size)], (0, 1)).amax(0, keepdim=True) for lengths in both]
