"""Distributions of one real number."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Draw, Unspecified, because, special, torch
from conformance.model.values import TensorSpec
from conformance.ops.classes.distributions.arguments import EVERY_FORM, numbers, point
from conformance.ops.classes.distributions.base import (
    Distribution,
    digamma,
    dirichlet_divergence,
    dirichlet_entropy,
    holds,
    laws,
    one_dimensional,
    stats,
)
from conformance.ops.classes.distributions.family import family
from conformance.ops.classes.distributions.samples import pathwise
from conformance.ops.families.dependent import Dependent
from conformance.ops.families.sampling.evidence import Facts, Law, continuous
from conformance.spec.instances import attribute, method

_POSITIVE = (0.25, 3)
_SHAPES = (0.5, 6)  # of the gamma function's arguments, on both sides of 1
_ANYWHERE = point(None, "...|*|s ...", "offset", "tails")
_ABOVE_ZERO = point((0.125, 8))
_LOCATED: dict[str, Any] = {"loc": numbers(), "scale": numbers(_POSITIVE), "value": _ANYWHERE}
_LOCATED_IN_ANY_FORM: dict[str, Any] = {"loc": numbers(forms=EVERY_FORM), "scale": numbers(_POSITIVE, forms=EVERY_FORM)}
_GAMMA = "mean variance entropy log_prob prob kl_divergence sample rsample"


@family(
    "Normal",
    "mean variance entropy log_prob prob probs kl_divergence sample rsample",
    scipy=lambda a: stats.norm(a.loc, a.scale),
    value=_ANYWHERE,
    **_LOCATED_IN_ANY_FORM,
)
class Normal(Distribution):
    def __init__(self, loc: Any, scale: Any) -> None:
        if any(torch.as_tensor(item).is_complex() for item in (loc, scale)):
            raise Unspecified("the complex normal distribution is not modelled")
        self.start(laws.Normal, loc=loc, scale=scale)


@family(
    "LogNormal",
    "mean variance entropy log_prob prob probs kl_divergence sample rsample",
    scipy=lambda a: stats.lognorm(a.scale, scale=np.exp(a.loc)),
    value=_ABOVE_ZERO,
    loc=numbers((-2, 2), forms=EVERY_FORM),
    scale=numbers((0.25, 2), forms=EVERY_FORM),
)
class LogNormal(Distribution):
    def __init__(self, loc: Any, scale: Any) -> None:
        self.start(laws.LogNormal, loc=loc, scale=scale)


@family(
    "Cauchy",
    "entropy log_prob prob cdf kl_divergence sample rsample",
    scipy=lambda a: stats.cauchy(a.loc, a.scale),
    **_LOCATED,
)
class Cauchy(Distribution):
    def __init__(self, loc: Any, scale: Any) -> None:
        self.start(laws.Cauchy, loc=loc, scale=scale)


def _slopes_of_exponent(a: Any) -> Array:
    """Of |value - loc| / scale, by each of the three."""
    return (1 + np.abs(a.value - a.loc) / a.scale) / a.scale


@family(
    "Laplace",
    "mean variance stddev entropy log_prob prob cdf icdf kl_divergence sample rsample",
    scipy=lambda a: stats.laplace(a.loc, a.scale),
    **_LOCATED,
)
class Laplace(Distribution):
    def __init__(self, loc: Any, scale: Any) -> None:
        self.start(laws.Laplace, loc=loc, scale=scale)

    @method(gradient_scale=because("the slope of expm1 may be computed as its result plus 1", _slopes_of_exponent))
    def cdf(self, value: Array) -> Array:
        return super().cdf(value)


@family(
    "Gumbel",
    "mean variance stddev entropy log_prob prob cdf sample rsample",
    scipy=lambda a: stats.gumbel_r(a.loc, a.scale),
    **_LOCATED,
)
class Gumbel(Distribution):
    def __init__(self, loc: Any, scale: Any) -> None:
        self.loc, self.scale = self.start(laws.Gumbel, loc=loc, scale=scale)

    @method(formula_scale=None)
    def cdf(self, value: Array) -> Array:
        return torch.exp(-torch.exp((self.loc - self.point(value)) / self.scale))  # torch's clamps the tails


@family(
    "StudentT",
    "mean variance entropy log_prob prob sample",
    scipy=lambda a: stats.t(one_dimensional(a.df), a.loc, a.scale),
    df=numbers(_SHAPES),
    **_LOCATED,
)
class StudentT(Distribution):
    def __init__(self, df: Any, loc: Any, scale: Any) -> None:
        df, loc, scale = map(one_dimensional, (df, loc, scale))
        self.df, self.loc, self.scale = self.start(laws.StudentT, df=df, loc=loc, scale=scale)

    @attribute(numpy=None)  # where there is no mean, SciPy gives inf
    def mean(self) -> Array:
        return torch.where(self.df > 1, self.loc, math.nan)

    def entropy(self) -> Array:
        half = self.df / 2
        log_beta = half.lgamma() + math.lgamma(0.5) - (half + 0.5).lgamma()
        return (half + 0.5) * (digamma(half + 0.5) - digamma(half)) + self.df.log() / 2 + log_beta + self.scale.log()

    def variance(self) -> Array:
        is_finite = self.df > 2
        df = torch.where(is_finite, self.df, 3)  # so that the elements left out have a gradient of 0
        otherwise = torch.where(self.df > 1, math.inf, math.nan).to(self.dtype)
        return torch.where(is_finite, self.scale.square() * df / (df - 2), otherwise)


@family(
    "Uniform",
    "entropy log_prob prob probs sample",
    scipy=lambda a: stats.uniform(a.low, a.high - a.low),
    value=point((-2, 3)),
    low=numbers((-2, 0), forms=EVERY_FORM),
    high=numbers((0.5, 3), forms=EVERY_FORM),
)
class Uniform(Distribution):
    def __init__(self, low: Any, high: Any) -> None:
        self.low, self.high = self.start(laws.Uniform, low=low, high=high)

    def log_prob(self, value: Array) -> Array:
        """The density is documented for low <= value < high."""
        inside = (self.low <= self.point(value)) & (value < self.high)
        return inside.to(self.dtype).log() - (self.high - self.low).log()


@family(
    "Exponential",
    "mean variance entropy log_prob prob cdf icdf kl_divergence sample rsample",
    scipy=lambda a: stats.expon(scale=1 / a.rate),
    value=point((0, 8), "...|*|s ...", "tails"),
    rate=numbers(_POSITIVE),
)
class Exponential(Distribution):
    def __init__(self, rate: Any) -> None:
        self.start(laws.Exponential, rate=rate)


class _OfGamma(Distribution):
    def entropy(self) -> Array:
        shape, rate = self.law.concentration, self.law.rate
        return shape - rate.log() + shape.lgamma() + (1 - shape) * digamma(shape)

    def divergence(self, other: Any) -> Array:
        shape, other_shape = self.law.concentration, other.law.concentration
        ratio = other.law.rate / self.law.rate
        of_the_shapes = (shape - other_shape) * digamma(shape) - shape.lgamma() + other_shape.lgamma()
        return of_the_shapes - other_shape * ratio.log() + shape * (ratio - 1)


@family(
    "Gamma",
    _GAMMA,
    scipy=lambda a: stats.gamma(a.concentration, scale=1 / a.rate),
    value=_ABOVE_ZERO,
    concentration=numbers(_SHAPES),
    rate=numbers(_POSITIVE),
)
class Gamma(_OfGamma):
    def __init__(self, concentration: Any, rate: Any) -> None:
        self.start(laws.Gamma, concentration=concentration, rate=rate)


@family("Chi2", _GAMMA, scipy=lambda a: stats.chi2(a.df), value=_ABOVE_ZERO, df=numbers((1, 12)))
class Chi2(_OfGamma):
    def __init__(self, df: Any) -> None:
        self.start(laws.Chi2, df=df)


@family(
    "Beta",
    "mean variance entropy log_prob prob sample",
    scipy=lambda a: stats.beta(a.alpha, a.beta),
    value=point((0.02, 0.98)),
    alpha=numbers(_SHAPES),
    beta=numbers(_SHAPES),
)
class Beta(Distribution):
    def __init__(self, alpha: Any, beta: Any) -> None:
        tensors = self.start(laws.Beta, alpha=alpha, beta=beta)
        self.concentration = torch.stack(tensors, -1)
        holds(self.concentration > 0, "alpha and beta are positive")

    def entropy(self) -> Array:
        return dirichlet_entropy(self.concentration)

    def divergence(self, other: Any) -> Array:
        return dirichlet_divergence(self.concentration, other.concentration)


class _Tilted:
    """The continuous Bernoulli distribution, which SciPy lacks: a density on [0, 1] that grows as exp(slope * x)."""

    def __init__(self, probs: Array) -> None:
        self._slope = special.logit(probs)

    def pdf(self, x: Array) -> Array:
        return np.exp(self._slope * x) / special.exprel(self._slope)

    def cdf(self, x: Array) -> Array:
        x = np.clip(x, 0, 1)
        return x * special.exprel(self._slope * x) / special.exprel(self._slope)

    def sf(self, x: Array) -> Array:
        return 1 - self.cdf(x)


def _tilted_facts(sample: Array, a: Any, dtype: str) -> Facts:
    law = _Tilted(a.probs)
    return continuous(sample, Law(law.cdf, law.sf), dtype, 1.0)


def _distance_from_half(a: Any) -> Array:
    return np.maximum(np.abs(1 - 2 * np.asarray(a.probs)), 0.002)


def _far_from_half(d: Draw) -> TensorSpec:
    return TensorSpec(d.shape_from("..."), d.dtype_from(WIDE, "probs"), range=(0.05, 0.3))


_CANCELS_AGAIN = "it divides by the cube of log(1 - probs) - log(probs), a difference that itself cancels near 1/2"


@family(
    "ContinuousBernoulli",
    "mean variance entropy log_prob prob cdf icdf kl_divergence sample rsample",
    facts=_tilted_facts,
    # Each formula divides by 1 - 2 * probs up to twice, and its gradient once more. Within `lims` a series takes over.
    largest_term=lambda a: _distance_from_half(a) ** -3,
    always_cancels=True,
    value=point((0.02, 0.98)),
    probs=numbers((0.05, 0.95)),
)
class ContinuousBernoulli(Distribution):
    def __init__(self, probs: Any, lims: Sequence[float] = (0.499, 0.501)) -> None:
        self.start(partial(laws.ContinuousBernoulli, lims=tuple(lims)), probs=one_dimensional(probs))

    @attribute(gradient_scale=because(_CANCELS_AGAIN, lambda a: 4 * _distance_from_half(a) ** -4))
    def variance(self) -> Array:
        return super().variance()

    # Steps take their allowance from the first object alone, so only that one comes near 1/2.
    @method(probs=Dependent(WIDE, build=_far_from_half, fills=()))
    def kl_divergence(self, other: Any) -> Array:
        return super().kl_divergence(other)

    # Within `lims` a draw is documented to be approximate, so it has no exact gradient.
    @method(probs=numbers((0.55, 0.95)), grad=True, gradient_properties=pathwise(lambda a: _Tilted(a.probs)))
    def rsample(self, shape: Sequence[int] = ()) -> Array:
        return super().rsample(shape)
