"""Initializers that draw their values, and are judged by their law."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Unspecified, dtype_of, may_refuse, require, special, torch
from conformance.model.arrays import limits, numpy_dtype
from conformance.ops.classes.initializers.fixed import FILLS, filled
from conformance.ops.families.layers.common import one_of
from conformance.ops.families.sampling.evidence import Facts, Law, continuous, resolution
from conformance.spec.classes import declared_class
from conformance.spec.instances import Function, Instance, method

_MATRIX, _KERNEL = 'param=Tensor([300, 100],"float32")', 'param=Tensor([60, 20, 5, 5],"float32")'
_FANS = "A matrix's fan in is its first size, where torch takes the second."
_GAINS = {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4, "sigmoid": 1.0, "linear": 1.0}

Spread = Callable[[Any, Sequence[int]], float]  # the standard deviation, from the arguments and the shape


def _drawn(properties: Callable[[list[Array], Any], Facts], *arguments: str) -> Callable[[Function], Function]:
    """A small sample cannot show a slightly wrong scale, so each of these `arguments` also fills a large one."""
    examples = [_MATRIX, _KERNEL, *(f"{given}, {param}" for given in arguments for param in (_MATRIX, _KERNEL))]
    return method(param=filled(), random=True, properties=properties, examples=examples, **FILLS)


def _within(sample: Array, low: float, high: float) -> Facts:
    slack = 2 * resolution(dtype_of(sample)) * max(abs(low), abs(high))
    return {"every value is within the limits": bool(((sample >= low - slack) & (sample <= high + slack)).all())}


def is_uniform(sample: Array, low: float, high: float) -> Facts:
    if low == high:
        return _within(sample, low, high)
    law = Law(lambda x: np.clip((x - low) / (high - low), 0, 1), lambda x: np.clip((high - x) / (high - low), 0, 1))
    return _within(sample, low, high) | continuous(sample, law, dtype_of(sample), max(abs(low), abs(high)))


def _is_normal(sample: Array, mean: float, std: float) -> Facts:
    if not std:
        return _within(sample, mean, mean)
    law = Law(lambda x: special.ndtr((x - mean) / std), lambda x: special.ndtr((mean - x) / std))
    return continuous(sample, law, dtype_of(sample), mean)


@declared_class("nn.initializer.Uniform", low=[-3.0, 0.5], high=[2.5])
class Uniform(Instance):
    """It draws from [-1, 1] by default, where torch draws from [0, 1]."""

    def __init__(self, low: float = -1.0, high: float = 1.0) -> None:
        require(low <= high, "low must not exceed high")
        self.low, self.high = low, high

    @_drawn(lambda out, a: is_uniform(out[0], a.low, a.high), "low=0.5, high=2.5")
    def __call__(self, param: Array) -> Array:
        return torch.empty_like(param).uniform_(self.low, self.high)


@declared_class("nn.initializer.Normal", mean=[-3.0, 2], std=[0.02, 4.0])
class Normal(Instance):
    def __init__(self, mean: float = 0.0, std: float = 1.0) -> None:
        if isinstance(mean, complex) or std < 0:
            raise Unspecified("the declaration models a real mean and a deviation that is not negative")
        self.mean, self.std = mean, std

    @_drawn(lambda out, a: _is_normal(out[0], a.mean, a.std), "mean=-3.0, std=0.02")
    def __call__(self, param: Array) -> Array:
        return torch.empty_like(param).normal_(self.mean, self.std)


def _is_truncated_normal(out: list[Array], a: Any) -> Facts:
    def below(x: Array) -> Array:
        return special.ndtr((np.clip(x, a.a, a.b) - a.mean) / a.std)

    mass = below(a.b) - below(a.a)
    law = Law(lambda x: (below(x) - below(a.a)) / mass, lambda x: (below(a.b) - below(x)) / mass)
    return _within(out[0], a.a, a.b) | continuous(out[0], law, dtype_of(out[0]), abs(a.mean) + a.std)


@declared_class("nn.initializer.TruncatedNormal", mean=[0.5], std=[0.25, 3.0], a=[0.0, -1.0], b=[0.75])
class TruncatedNormal(Instance):
    def __init__(self, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0) -> None:
        if std <= 0 or a >= b or not a - 2 * std <= mean <= b + 2 * std:
            raise Unspecified("the documentation promises no law for this mean, deviation and these cutoffs")
        self.arguments = mean, std, a, b

    @_drawn(_is_truncated_normal, "mean=0.5, std=3.0, a=-1.0", "std=0.02")
    def __call__(self, param: Array) -> Array:
        return torch.nn.init.trunc_normal_(torch.empty(param.shape).double(), *self.arguments).to(param.dtype)


def fans(shape: Sequence[int]) -> tuple[int, int]:
    """A matrix is [in, out], and a convolution's weight [out, in, ...]."""
    if len(shape) < 2:
        return math.prod(shape), math.prod(shape)
    if len(shape) == 2:
        return shape[0], shape[1]
    window = math.prod(shape[2:])
    return shape[1] * window, shape[0] * window


def _over_root(gain: float, fan: float) -> float:
    if fan <= 0:
        raise Unspecified("the formula divides by a fan that is not positive")
    return abs(gain) / math.sqrt(fan)


def _xavier(a: Any, shape: Sequence[int]) -> float:
    fan_in, fan_out = (own if given is None else given for given, own in zip((a.fan_in, a.fan_out), fans(shape)))
    return _over_root(a.gain, (fan_in + fan_out) / 2)


def _kaiming(a: Any, shape: Sequence[int]) -> float:
    gains = _GAINS | {"leaky_relu": math.sqrt(2 / (1 + a.negative_slope**2))}
    if a.nonlinearity not in gains and not a.nonlinearity.startswith("conv"):
        raise Unspecified(f"no gain is documented for {a.nonlinearity}")
    fan_in, fan_out = fans(shape)
    if a.mode == "fan_out":
        may_refuse(a.fan_in is not None, "fan_in is given, and has no use")
        return _over_root(gains.get(a.nonlinearity, 1.0), fan_out)
    return _over_root(gains.get(a.nonlinearity, 1.0), fan_in if a.fan_in is None else a.fan_in)


def _normal_with(spread: Spread, *arguments: str) -> Any:
    def call(self: Instance, param: Array) -> Array:
        return torch.empty_like(param).normal_(0, spread(self, param.shape))

    return _drawn(lambda out, a: _is_normal(out[0], 0, spread(a, a.param.shape)), *arguments)(call)


def _uniform_with(spread: Spread, *arguments: str) -> Any:
    def limits_of(a: Any, shape: Sequence[int]) -> tuple[float, float]:
        limit = math.sqrt(3) * spread(a, shape)
        return -limit, limit

    def call(self: Instance, param: Array) -> Array:
        return torch.empty_like(param).uniform_(*limits_of(self, param.shape))

    return _drawn(lambda out, a: is_uniform(out[0], *limits_of(a, a.param.shape)), *arguments)(call)


class _Xavier(Instance):
    def __init__(self, fan_in: float | None = None, fan_out: float | None = None, gain: float = 1.0) -> None:
        self.fan_in, self.fan_out, self.gain = fan_in, fan_out, gain


_XAVIER: dict[str, Any] = {"fan_in": [3.0], "fan_out": [50.0], "gain": [2.0]}
_XAVIER_EXAMPLES = ("fan_in=3.0, gain=2.0", "fan_out=50.0")


@declared_class("nn.initializer.XavierNormal", **_XAVIER)
class XavierNormal(_Xavier):
    __call__ = _normal_with(_xavier, *_XAVIER_EXAMPLES)


@declared_class("nn.initializer.XavierUniform", **_XAVIER)
class XavierUniform(_Xavier):
    __call__ = _uniform_with(_xavier, *_XAVIER_EXAMPLES)


class _Kaiming(Instance):
    def __init__(
        self, fan_in: float | None = None, negative_slope: float = 0.0, nonlinearity: str = "relu", mode: str = "fan_in"
    ) -> None:
        self.fan_in, self.negative_slope, self.nonlinearity, self.mode = fan_in, negative_slope, nonlinearity, mode


_KAIMING: dict[str, Any] = {
    "fan_in": lambda d: d.pick("fan_in", (OMIT, 3.0)) if d.mode == "fan_in" else OMIT,
    "negative_slope": [2.0],
    "nonlinearity": ["leaky_relu", "tanh", "linear", "selu"],
    "mode": one_of("fan_in", "fan_out"),
}
_KAIMING_EXAMPLES = ('mode="fan_out"', 'negative_slope=2.0, nonlinearity="leaky_relu"', 'nonlinearity="tanh"')


@declared_class("nn.initializer.KaimingNormal", **_KAIMING)
class KaimingNormal(_Kaiming):
    __doc__ = _FANS
    __call__ = _normal_with(_kaiming, *_KAIMING_EXAMPLES)


@declared_class("nn.initializer.KaimingUniform", **_KAIMING)
class KaimingUniform(_Kaiming):
    __doc__ = _FANS
    __call__ = _uniform_with(_kaiming, *_KAIMING_EXAMPLES)


def _is_orthogonal(out: list[Array], a: Any) -> Facts:
    matrix = out[0].reshape(len(out[0]), math.prod(out[0].shape[1:]))
    vectors = matrix if len(matrix) < matrix.shape[1] else matrix.T
    error = np.abs(vectors @ vectors.T - a.gain**2 * np.eye(len(vectors)))
    # Householder's QR loses orthogonality in proportion to the roundoff, and slowly with the vectors' length.
    allowed = 16 * limits(numpy_dtype(dtype_of(out[0])))[0] * math.sqrt(vectors.shape[1]) * a.gain**2
    return {"the rows or the columns are orthogonal, and as long as the gain": bool((error <= allowed).all())}


@declared_class("nn.initializer.Orthogonal", gain=[2.0, 0.1])
class Orthogonal(Instance):
    def __init__(self, gain: float = 1.0) -> None:
        self.gain = gain

    @method(param=filled("...+ n", WIDE), random=True, properties=_is_orthogonal, **FILLS)
    def __call__(self, param: Array) -> Array:
        require(param.ndim >= 2, "the parameter must have at least 2 dimensions")
        return torch.nn.init.orthogonal_(torch.empty(param.shape).double(), self.gain).to(param.dtype)
