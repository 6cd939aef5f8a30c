"""Distributions of one whole number."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    WIDE,
    Array,
    Tensor,
    Values,
    because,
    dtype_of,
    require,
    special,
    torch,
)
from conformance.model.arrays import limits, numpy_dtype
from conformance.ops.classes.distributions.arguments import (
    INSIDE,
    Numbers,
    Point,
    counted,
    numbers,
)
from conformance.ops.classes.distributions.base import Distribution, as_tensors, holds, laws, one_dimensional, stats
from conformance.ops.classes.distributions.family import family
from conformance.ops.classes.distributions.samples import (
    categorical_facts,
    follows,
    pathwise,
)
from conformance.spec.instances import method

_CHANCES = (0.05, 0.95)
_MOST_TRIALS = 12


def _relaxed(a: Any) -> Any:
    return stats.logistic(special.logit(a.probs) / a.temperature, 1 / a.temperature)


@family(
    "Bernoulli",
    "mean variance entropy log_prob prob cdf kl_divergence sample rsample",
    scipy=lambda a: stats.bernoulli(a.probs),
    value=counted(1),
    probs=numbers(_CHANCES),
)
class Bernoulli(Distribution):
    def __init__(self, probs: Any) -> None:
        (self.chance,) = self.start(laws.Bernoulli, probs=probs)

    def log_prob(self, value: Array) -> Array:
        return torch.where(self.supported(value) == 1, self.chance.log(), (-self.chance).log1p())

    @method(value=Point(WIDE, "...|s ...", domain=(-1, 2), fills=INSIDE, grad=False))
    def cdf(self, value: Array) -> Array:
        return torch.where(self.point(value) < 1, (value >= 0) * (1 - self.chance), 1)

    @method(
        temperature=[0.5],
        properties=lambda out, a: follows(out[0], _relaxed(a), dtype_of(out[0])),
        gradient_properties=pathwise(_relaxed),
    )
    def rsample(self, shape: Sequence[int] = (), temperature: float = 1.0) -> Array:
        """The draw is relaxed, and on the scale of logits: a sigmoid takes it to (0, 1)."""
        return (self.chance.logit() + torch.rand_like(self.sample(shape)).logit()) / temperature


def _successes(v: Values) -> Any:
    """No more than the fewest trials, since the two need not have one shape."""
    return v.integers(0, int(np.min(v.array("total_count"), initial=_MOST_TRIALS)))


_TRIALS = Tensor(WIDE, "*", values=lambda v: v.integers(1, _MOST_TRIALS), grad=False, scalars=(1, 5, 100))


@family(
    "Binomial",
    "mean variance entropy log_prob prob kl_divergence sample",
    scipy=lambda a: stats.binom(a.total_count, one_dimensional(a.probs)),
    value=Point(WIDE, "...|s ...", values=_successes, grad=False),
    largest_term=lambda a: 1 + special.gammaln(np.max(a.total_count, initial=0) + 1),
    total_count=_TRIALS,
    probs=numbers(_CHANCES),
)
class Binomial(Distribution):
    def __init__(self, total_count: Any, probs: Any) -> None:
        (probs,) = as_tensors(one_dimensional(probs))
        trials = torch.as_tensor(total_count).to(probs.dtype).detach()
        self.trials, self.chance = self.start(laws.Binomial, total_count=trials, probs=probs)

    def _log_mass(self, counts: Array) -> Array:
        ways = (self.trials + 1).lgamma() - (counts + 1).lgamma() - (self.trials - counts + 1).lgamma()
        return ways + torch.xlogy(counts, self.chance) + torch.special.xlog1py(self.trials - counts, -self.chance)

    def log_prob(self, value: Array) -> Array:
        return self._log_mass(self.supported(value))

    def entropy(self) -> Array:
        counts = _counts_below(max(self.trials.flatten().tolist(), default=0) + 1, self.chance)
        logs = self._log_mass(torch.minimum(counts, self.trials))
        return -(logs.exp() * logs * (counts <= self.trials)).sum(0)

    @method(total_count=[1, 5, 100])
    def kl_divergence(self, other: Any) -> Array:
        holds(isinstance(other, Binomial) and self.trials == other.trials, "both have the same number of trials")
        return super().kl_divergence(other)


def _counts_below(limit: float, parameter: Array) -> Array:
    """Along a new first axis."""
    return torch.arange(limit, dtype=parameter.dtype).reshape(-1, *[1] * parameter.ndim)


def _largest_poisson_term(a: Any) -> Any:
    """An entropy and a divergence sum over the counts near the rate."""
    count = getattr(a, "value", np.max(a.rate, initial=0))
    return 1 + count + count * np.log1p(count)


@family(
    "Poisson",
    "mean variance entropy log_prob prob kl_divergence sample",
    scipy=lambda a: stats.poisson(one_dimensional(a.rate)),
    value=counted(20),
    largest_term=_largest_poisson_term,
    rate=numbers((0.125, 12)),
)
class Poisson(Distribution):
    def __init__(self, rate: Any) -> None:
        (self.rate,) = self.start(laws.Poisson, rate=one_dimensional(rate))

    def entropy(self) -> Array:
        largest = max(self.rate.flatten().tolist(), default=0)
        logs = self.law.log_prob(_counts_below(largest + 12 * math.sqrt(largest) + 40, self.rate))  # past 1e-30
        return -(logs.exp() * logs).sum(0)


def _slope_of_mass(a: Any) -> Any:
    """The size of the terms of d/dp (1 - p)**k p, times that of the logarithm from which a power may be computed."""
    failure = 1 - np.asarray(a.probs)
    terms = (1 + a.value) * failure ** (a.value - 1)
    roundoff, smallest, _ = limits(numpy_dtype(dtype_of(a.value)))
    return terms * (1 + a.value * (1 - np.log(failure))) + (1 + a.value) / failure * smallest / roundoff


@family(
    "Geometric",
    "mean variance stddev entropy log_pmf pmf cdf kl_divergence sample rsample",
    scipy=lambda a: stats.geom(a.probs, loc=-1),
    largest_term=lambda a: 1 + getattr(a, "value", 0) * (1 - np.log1p(-a.probs)),
    value=Point(WIDE, "...|s ...", values=lambda v: v.integers(0, 60), grad=False),
    probs=numbers(_CHANCES),
)
class Geometric(Distribution):
    def __init__(self, probs: Any) -> None:
        (self.chance,) = self.start(laws.Geometric, probs=probs)

    def log_pmf(self, value: Array) -> Array:
        return self.log_prob(value)

    @method(gradient_scale=because("the power k multiplies the rounding of 1 - p by k", _slope_of_mass))
    def pmf(self, value: Array) -> Array:
        return self.prob(value)

    def cdf(self, value: Array) -> Array:
        return 1 - (1 - self.chance) ** (self.supported(value) + 1)

    @method(grad=because("a whole number has no derivative", False), gradient_properties=None)
    def rsample(self, shape: Sequence[int] = ()) -> Array:
        return self.sample(shape)


def _categories(v: Values) -> Any:
    logits = v.array("logits")
    return v.integers(0, np.shape(logits)[-1] - 1)


def _by_softmax(a: Any) -> Array:
    logs = special.log_softmax(np.asarray(a.logits), -1)
    if logs.ndim == 1 or a.value.ndim == 1:
        return logs[..., a.value]
    return np.take_along_axis(logs, a.value, -1)


@family(
    "Categorical",
    "entropy log_prob probs kl_divergence sample",
    facts=categorical_facts,
    # The logarithm of a sum over k categories is as large as log k, beside the largest logit.
    largest_term=lambda a: 1 + np.log1p(np.shape(a.logits)[-1:] or 0).item(),
    value=Tensor(INDEX, "n|... n", values=_categories),
    logits=Numbers(WIDE, "... k", ("tensor", "list", "array"), fills=(*INSIDE, "tails")),
)
class Categorical(Distribution):
    """`value` lists categories along its last axis. In torch it has one category for each distribution."""

    def __init__(self, logits: Any) -> None:
        (logits,) = as_tensors(logits)
        holds(logits.ndim > 0 and logits.shape[-1] > 0, "there is a category")
        self.logs = logits.log_softmax(-1)
        self.adopt(laws.Categorical(logits=logits, validate_args=False), logits=logits)

    @method(numpy=_by_softmax)
    def log_prob(self, value: Array) -> Array:
        holds((value >= 0) & (value < self.logs.shape[-1]), "the value names a category")
        if self.logs.ndim == 1 or value.ndim == 1:
            return self.logs[..., value.long()]
        holds(value.ndim > 0 and value.shape[:-1] == self.logs.shape[:-1], "the value has the shape of the batch")
        return self.logs.gather(-1, value.long())

    def divergence(self, other: Any) -> Array:
        """The documented example keeps the axis of the categories."""
        require(other.logs.shape[-1] == self.logs.shape[-1], "both must have the same categories")
        return (self.logs.exp() * (self.logs - other.logs)).sum(-1, keepdim=True)

    def sample(self, shape: Sequence[int] = ()) -> Array:
        return super().sample(shape).long()
