"""Initializers, which fill the parameter that they are called on."""

import math
from typing import Any

import numpy as np

from conformance.declare import FLOAT, WIDE, Array, Unspecified, because, dtype_of, torch
from conformance.ops.families.sampling.evidence import Law, continuous, resolution
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, Trained, method

FILLS: dict[str, Any] = {"writes": "param", "grad": because("a parameter's first values depend on nothing", False)}
LARGE = ['param=Tensor([300, 200],"float32")', 'param=Tensor([40, 30, 5, 5],"float32")']


@declared_class("nn.initializer.Constant", value=[1.5, -2, 0.1])
class Constant(Instance):
    def __init__(self, value: float = 0.0) -> None:
        self.value = value

    @method(param=Trained(FLOAT, fills=(), contiguous=True), exact=True, **FILLS)
    def __call__(self, param: Array) -> Array:
        return torch.full_like(param, self.value)


def fans(shape: tuple[int, ...]) -> tuple[int, int]:
    """A matrix is [in, out], and a convolution's weight [out, in, ...]."""
    if len(shape) < 2:
        return math.prod(shape), math.prod(shape)
    if len(shape) == 2:
        return shape[0], shape[1]
    window = math.prod(shape[2:])
    return shape[1] * window, shape[0] * window


def _xavier_limit(a: Any, shape: tuple[int, ...]) -> float:
    fan_in, fan_out = fans(shape)
    total = (a.fan_in or fan_in) + (a.fan_out or fan_out)
    if not total:
        raise Unspecified("both fans are 0")
    return float(a.gain * math.sqrt(6 / total))


def _is_xavier_uniform(out: list[Array], a: Any) -> dict[str, bool]:
    limit, dtype = _xavier_limit(a, out[0].shape), dtype_of(out[0])
    inside = {"every value is within the limit": bool((np.abs(out[0]) <= limit * (1 + 2 * resolution(dtype))).all())}
    law = Law(lambda x: np.clip((limit + x) / (2 * limit), 0, 1), lambda x: np.clip((limit - x) / (2 * limit), 0, 1))
    return inside | continuous(out[0], law, dtype, limit)


@declared_class("nn.initializer.XavierUniform", fan_in=[3.0], fan_out=[50.0], gain=[2.0])
class XavierUniform(Instance):
    """A matrix's fan in is its first size, where torch takes the second."""

    def __init__(self, fan_in: float | None = None, fan_out: float | None = None, gain: float = 1.0) -> None:
        self.fan_in, self.fan_out, self.gain = fan_in, fan_out, gain

    @method(
        param=Trained(WIDE, fills=(), contiguous=True),
        random=True,
        properties=_is_xavier_uniform,
        examples=LARGE,
        **FILLS,
    )
    def __call__(self, param: Array) -> Array:
        limit = _xavier_limit(self, tuple(param.shape))
        return torch.empty_like(param).uniform_(-limit, limit)
