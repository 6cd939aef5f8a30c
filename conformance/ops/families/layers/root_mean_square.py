"""Normalising by the root mean square."""

import math
from typing import Any

import numpy as np

from conformance.declare import FLOAT, Array, Drawn, Tensor, because, dtype_of, op, require, torch, typed
from conformance.ops.families.common import listed
from conformance.ops.families.dependent import MILD_FILLS, require_shape


@op(
    "nn.functional.rms_norm",
    input=Tensor(FLOAT, "rows n | b rows n", fills=("tiny", "offset", "large", *MILD_FILLS)),
    normalized_shape=Drawn(lambda d: [d.input.shape[-1]], invalid=lambda d: [[d.input.shape[-1] + 1]]),
    weight=Tensor(FLOAT, "n", fills=(), optional=True),
    eps=[1e-6, 0.125],
    undefined=because("the mean of no squares is 0/0", lambda a: not a.input.size),
    also_dtypes=because("the documentation gives no dtype for the second output", lambda a: ["float32"]),
    grad=because("the second output is a statistic that is kept for the backward pass", (0,)),
)
def rms_norm(input: Array, normalized_shape: Any, weight: Array = None, eps: float = 1e-5) -> Any:
    """As documented, a second output holds the inverse root mean square of each row, flat."""
    sizes = listed(normalized_shape)
    require(sizes and list(input.shape[-len(sizes) :]) == sizes, "normalized_shape is not the end of the input's shape")
    require_shape(weight, "weight", sizes)
    wide = input.to(torch.promote_types(input.dtype, torch.float32))
    inverse = (wide.square().mean(list(range(-len(sizes), 0)), keepdim=True) + eps).rsqrt()
    out = wide * inverse if weight is None else wide * inverse * weight
    return out.to(input.dtype), inverse.flatten()


@rms_norm.numpy
def _(input: Array, normalized_shape: Any, weight: Array, eps: float) -> Any:
    sizes = listed(normalized_shape)
    rows = input.reshape(math.prod(input.shape[: -len(sizes)]), math.prod(sizes))
    root = np.sqrt((rows**2).mean(1) + eps)
    out = (rows / root[:, None]).reshape(input.shape) * (1 if weight is None else weight)
    return out, typed(1 / root, "float64" if dtype_of(input) == "float64" else "float32")
