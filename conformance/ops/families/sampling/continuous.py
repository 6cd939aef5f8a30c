"""Generators of real and complex numbers. The answers give a dtype, a shape and one right sample."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    FLOAT,
    INEXACT,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    DType,
    Shape,
    Tensor,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    special,
    torch,
)
from conformance.ops.families.sampling.evidence import Facts, Law, both_heavy_tails, continuous, heavy_tails, resolution
from conformance.ops.families.sampling.gradients import OF_LOG_NORMAL, OF_NORMAL, no_slope

_HEAVY_DEVIATION = 0.5  # from here on, one log-normal draw of ten times the median cannot be refuted
MANY = 100_000  # draws that show a scale 3 % off
SHAPE = Shape(tensor=True, invalid=[[2, -3]])
RANDOM: dict[str, Any] = {"random": True, "gradient": no_slope}
FROM_NUMBERS: dict[str, Any] = {"random": True, "grad": because("no argument is a tensor of floats", False)}
_BY_SHAPE: dict[str, Any] = {"shape": SHAPE, "aliases": {"size": "shape"}, "examples": [f"[{MANY}]"], **FROM_NUMBERS}
_IN_PLACE: dict[str, Any] = {"writes": "x", "examples": [f'Tensor([{MANY}],"float32")'], **RANDOM}
FILLED = Tensor(WIDE, fills=("special",))


def rng() -> np.random.Generator:
    return np.random.default_rng(0)


def sizes(shape: Any) -> list[int]:
    flat = [int(np.ravel(size)[0]) for size in (shape if isinstance(shape, list | tuple) else [shape])]
    require(min(flat, default=0) >= 0, "a size is negative")
    return flat


def _uniform_facts(sample: Array, low: float, high: float) -> Facts:
    dtype = dtype_of(sample)
    # Scaling may round a value onto or past a limit; the unit interval needs no scaling.
    slack = resolution(dtype) * max(abs(low), abs(high))
    inside = (
        (sample >= 0) & (sample < 1) if (low, high) == (0, 1) else (sample >= low - slack) & (sample <= high + slack)
    )
    facts = {"every value is in [min, max)": bool(inside.all())}
    if low == high:
        return facts
    law = Law(lambda x: np.clip((x - low) / (high - low), 0, 1), lambda x: np.clip((high - x) / (high - low), 0, 1))
    return facts | continuous(sample, law, dtype, max(abs(low), abs(high)))


def _for_each(parameter: Array, sample: Array) -> Array:
    """A tensor of parameters has the sample's size, and may have another shape."""
    if np.size(parameter) == sample.size:
        return np.reshape(parameter, sample.shape)
    return parameter


def _normal_law(mean: Array, std: Array) -> Law:
    return Law(lambda x: special.ndtr((x - mean) / std), lambda x: special.ndtr((mean - x) / std))


def _normal(out: list[Array], a: Any) -> Facts:
    sample = out[0]
    mean, std = _for_each(getattr(a, "mean", 0.0), sample), _for_each(getattr(a, "std", 1.0), sample)
    if np.iscomplexobj(sample):
        mean = np.broadcast_to(mean, sample.shape)
        sample, mean = (np.stack([np.real(one), np.imag(one)], -1) for one in (sample, mean))
        std = np.asarray(std)[..., None] / math.sqrt(2)
    return continuous(sample, _normal_law(mean, std), dtype_of(out[0]), mean)


def _log_normal(out: list[Array], a: Any) -> Facts:
    sample = out[0]
    mean = _for_each(a.mean, sample)
    of_logarithm = _normal_law(mean, _for_each(a.std, sample))
    law = Law(
        lambda x: of_logarithm.cdf(np.log(np.maximum(x, 0))),
        lambda x: of_logarithm.survival(np.log(np.maximum(x, 0))),
    )
    # The rounding of the logarithm is a relative error of the value.
    scale = np.where(np.isfinite(sample), sample, 0) * mean
    facts = {"no value is negative": bool((sample >= 0).all())} | continuous(sample, law, dtype_of(sample), scale)
    if np.all(np.asarray(a.std) >= _HEAVY_DEVIATION):
        facts |= heavy_tails(law.survival(sample))
    return facts


def _gaussian(shape: Sequence[int], is_complex: bool) -> Array:
    parts = rng().standard_normal((2, *shape))
    return (parts[0] + 1j * parts[1]) / math.sqrt(2) if is_complex else parts[0]


def _is_complex(dtype: Any) -> bool:
    return "complex" in str(dtype)


def _unit(shape: Sequence[int]) -> Array:
    # Rounding to a half-precision dtype must not reach 1.
    return np.minimum(rng().random(shape), 1 - 2.0**-8)


def _in_unit_interval(out: list[Array], a: Any) -> Facts:
    return _uniform_facts(out[0], 0, 1)


@op("rand", dtype=DType(WIDE), properties=_in_unit_interval, overload="*shape", **_BY_SHAPE)
def rand(
    shape: Any, dtype: Any = None, *, device: Any = None, requires_grad: Any = None, pin_memory: Any = None
) -> Array:
    return torch.rand(sizes(shape), dtype=dtype)


rand.numpy(lambda shape, dtype, **placement: _unit(sizes(shape)))


@op("rand_like", input=Tensor(FLOAT, fills=()), dtype=DType(FLOAT), properties=_in_unit_interval, **RANDOM)
def rand_like(input: Array, *, dtype: Any = None, device: Any = None, requires_grad: Any = None) -> Array:
    return torch.rand_like(input, dtype=dtype)


rand_like.numpy(lambda input, dtype, **placement: _unit(input.shape))


@op("randn standard_normal", dtype=DType(INEXACT), properties=_normal, overload="*shape", **_BY_SHAPE)
def randn(
    shape: Any, dtype: Any = None, *, device: Any = None, requires_grad: Any = None, pin_memory: Any = None
) -> Array:
    """The parts of a complex value each have variance 1/2."""
    return torch.randn(sizes(shape), dtype=dtype)


randn.numpy(lambda shape, dtype, **placement: _gaussian(sizes(shape), _is_complex(dtype)))


@op(
    "randn_like",
    x=Tensor(INEXACT, fills=()),
    dtype=DType(INEXACT),
    properties=_normal,
    aliases={"input": "x"},
    **RANDOM,
)
def randn_like(x: Array, dtype: Any = None, *, device: Any = None, requires_grad: Any = None) -> Array:
    return torch.randn_like(x, dtype=dtype)


randn_like.numpy(lambda x, dtype, **placement: _gaussian(x.shape, _is_complex(dtype or x.dtype)))

_INTERVAL: dict[str, Any] = {
    "min": [-2.5, -1],
    "max": [0.5, 7],
    "seed": [5],
    "properties": lambda out, a: _uniform_facts(out[0], a.min, a.max),
}


@op("uniform", dtype=DType(FLOAT), **_INTERVAL, **_BY_SHAPE)
def uniform(
    shape: Any, dtype: Any = None, min: float = 0, max: float = 1.0, seed: int = 0, *, device: Any = None,
    requires_grad: Any = None,
) -> Array:  # fmt: skip
    return uniform_(torch.empty(sizes(shape), dtype=dtype), min, max)


uniform.numpy(lambda shape, dtype, min, max, seed, **placement: min + (max - min) * _unit(sizes(shape)))


@op("Tensor.uniform_", x=FILLED, aliases={"from": "min", "to": "max"}, **_INTERVAL, **_IN_PLACE)
def uniform_(x: Array, min: float = 0, max: float = 1.0, seed: int = 0) -> Array:
    require(min <= max, "max is below min")
    may_refuse(min == max, "the range is empty")
    return torch.empty_like(x).uniform_(min, max)


uniform_.numpy(lambda x, min, max, seed: min + (max - min) * _unit(x.shape))


def _shape_unless_tensors(d: Draw) -> Any:
    return OMIT if hasattr(d.mean, "shape") or hasattr(d.std, "shape") else list(d.shape_from("..."))


def _like(mean: Array, std: Array, shape: Any) -> Sequence[int]:
    tensors = [one for one in (mean, std) if hasattr(one, "shape")]
    require(len({math.prod(one.shape) for one in tensors}) < 2, "mean and std differ in size")
    require(tensors or shape is not None, "nothing gives a shape")
    return tensors[0].shape if tensors else sizes(shape)


def _torch_normal(mean: Array, std: Array, shape: Any) -> Array:
    shape = _like(mean, std, shape)
    deviations = torch.as_tensor(std)
    require(not deviations.is_complex() and (deviations >= 0).all(), "a deviation is complex or negative")
    dtype = next((one.dtype for one in (mean, std) if torch.is_tensor(one)), torch.get_default_dtype())
    dtype = torch.promote_types(dtype, torch.complex64) if isinstance(mean, complex) else dtype
    return (torch.randn(shape, dtype=dtype) * (std.reshape(shape) if torch.is_tensor(std) else std) + mean).to(dtype)


def _numpy_normal(mean: Array, std: Array, shape: Any) -> Array:
    shape = _like(mean, std, shape)
    return mean + (np.reshape(std, shape) if np.ndim(std) else std) * _gaussian(shape, np.iscomplexobj(mean))


def _parameters(dtypes: Sequence[str]) -> dict[str, Any]:
    class Deviation(Tensor):
        def draw_tensor(self, d: Draw, name: str) -> Any:
            precision = {"complex64": "float32", "complex128": "float64"}
            like = d.mean if hasattr(d.mean, "shape") else super().draw_tensor(d, name)
            return type(like)(like.shape, precision.get(like.dtype, like.dtype))

    return {
        "mean": Tensor(dtypes, fills=(), optional=True, scalars=(-1.5, 2.0)),
        "std": Deviation(WIDE, domain=(0.3, 2), fills=(), optional=True, scalars=(0.3, 1.5)),
        "shape": _shape_unless_tensors,
        "examples": [f"0.5, 1.5, [{MANY}]", f'Tensor([{MANY}],"float32"), Tensor([{MANY}],"float32")'],
    }


@op(
    "normal",
    random=True,
    properties=_normal,
    **OF_NORMAL,
    aliases={"size": "shape"},
    **_parameters((*WIDE, *COMPLEX)),
)
def normal(mean: Array = 0.0, std: Array = 1.0, shape: Any = None) -> Array:
    """A tensor gives the shape and dtype. The parts of a complex value each have half the variance."""
    return _torch_normal(mean, std, shape)


normal.numpy(_numpy_normal)


@op("log_normal", random=True, properties=_log_normal, **OF_LOG_NORMAL, **_parameters(WIDE))
def log_normal(mean: Array = 1.0, std: Array = 2.0, shape: Any = None) -> Array:
    """Mean and std are those of the logarithm."""
    return _torch_normal(mean, std, shape).exp()


log_normal.numpy(lambda mean, std, shape: np.exp(_numpy_normal(mean, std, shape)))


@op("Tensor.normal_ normal_", x=FILLED, mean=[-1.5, 2], std=[0.3, 3], properties=_normal, **_IN_PLACE)
def normal_(x: Array, mean: Any = 0.0, std: float = 1.0) -> Array:
    return _torch_normal(torch.full_like(x, mean), std, None)


normal_.numpy(lambda x, mean, std: _numpy_normal(np.full_like(x, mean), std, None))


@op("Tensor.log_normal_ log_normal_", x=FILLED, mean=[-1.5, 2], std=[0.3, 1], properties=_log_normal, **_IN_PLACE)
def log_normal_(x: Array, mean: float = 1.0, std: float = 2.0) -> Array:
    return normal_(x, mean, std).exp()


log_normal_.numpy(lambda x, mean, std: rng().lognormal(mean, std, x.shape))


def _cauchy(out: list[Array], a: Any) -> Facts:
    law = Law(lambda x: np.arctan2(a.scale, a.loc - x) / np.pi, lambda x: np.arctan2(a.scale, x - a.loc) / np.pi)
    return continuous(out[0], law, dtype_of(out[0]), a.loc) | both_heavy_tails(out[0], law)


def _gamma_facts(sample: Array, shape: Array, rate: float) -> Facts:
    law = Law(
        lambda x: np.where(x > 0, special.gammainc(shape, rate * x), 0),
        lambda x: np.where(x > 0, special.gammaincc(shape, rate * x), 1),
    )
    return {"no value is negative": bool((sample >= 0).all())} | continuous(sample, law, dtype_of(sample), 1 / rate)


@op(
    "Tensor.cauchy_ cauchy_",
    x=FILLED,
    loc=[-1.5, 2],
    scale=Choice(0.3, 3),
    properties=_cauchy,
    **_IN_PLACE,
)
def cauchy_(x: Array, loc: float = 0, scale: float = 1) -> Array:
    require(scale > 0, "the scale must be positive")
    return torch.empty_like(x).cauchy_(loc, scale)


cauchy_.numpy(lambda x, loc, scale: loc + scale * rng().standard_cauchy(x.shape))


@op(
    "Tensor.exponential_",
    x=FILLED,
    lam=Choice(0.3, 4, invalid=[-1.0]),
    properties=lambda out, a: _gamma_facts(out[0], 1, a.lam),
    aliases={"lambd": "lam"},
    **_IN_PLACE,
)
def exponential_(x: Array, lam: float = 1.0) -> Array:
    require(lam > 0, "the rate must be positive")
    return torch.empty_like(x).exponential_(lam)


exponential_.numpy(lambda x, lam: rng().exponential(1 / lam, x.shape))


@op(
    "standard_gamma",
    x=Tensor(FLOAT, domain=(0.3, 6), fills=()),
    random=True,
    properties=lambda out, a: _gamma_facts(out[0], a.x, 1),
    grad=because("a gamma draw is no fixed function of its parameter, and no reparameterisation is documented", False),
    examples=[f'Tensor([{MANY}],"float32")'],
)
def standard_gamma(x: Array) -> Array:
    require((x >= 0).all(), "a shape parameter is negative")
    return torch._standard_gamma(x)


standard_gamma.numpy(lambda x: rng().standard_gamma(x, x.shape))
