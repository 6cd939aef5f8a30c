"""Distributions of vectors and of matrices."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    WIDE,
    Array,
    Draw,
    Tensor,
    Values,
    because,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.classes.distributions.arguments import (
    Point,
    numbers,
    on_the_simplex,
    point,
)
from conformance.ops.classes.distributions.base import (
    Distribution,
    as_tensors,
    dirichlet_divergence,
    dirichlet_entropy,
    holds,
    laws,
    stats,
)
from conformance.ops.classes.distributions.family import family
from conformance.ops.classes.distributions.samples import (
    dirichlet_facts,
    follows,
    labelled,
    multinomial_facts,
)
from conformance.ops.families.sampling.evidence import Facts
from conformance.spec.instances import attribute, method


def _each_by_scipy(function: Any, signature: str, *arrays: Array) -> Array:
    """SciPy's multivariate distributions take no batches."""
    return np.vectorize(function, signature=signature, otypes=[float])(*arrays)


@family(
    "Dirichlet",
    "mean variance entropy log_prob prob sample",
    facts=dirichlet_facts,
    value=Point(WIDE, "... k+1|s ... k+1", values=on_the_simplex),
    concentration=numbers((0.5, 6), "... k+1", ("tensor",)),
)
class Dirichlet(Distribution):
    def __init__(self, concentration: Array) -> None:
        require(concentration.ndim > 0, "concentration must have an axis")
        holds(concentration.shape[-1] > 1, "there are two categories or more")
        self.start(laws.Dirichlet, concentration=concentration)

    def supported(self, value: Array) -> Array:
        holds((self.point(value) > 0).all(-1) & ((value.sum(-1) - 1).abs() < 1e-3), "the value is on the simplex")
        return value

    @method(numpy=lambda a: _each_by_scipy(stats.dirichlet.entropy, "(k)->()", a.concentration))
    def entropy(self) -> Array:
        return dirichlet_entropy(self.law.concentration)

    def divergence(self, other: Any) -> Array:
        return dirichlet_divergence(self.law.concentration, other.law.concentration)


def _largest_multinomial_term(a: Any) -> Any:
    return 1 + a.total_count * math.log1p(a.total_count * a.probs.shape[-1])


def _mass_scale(a: Any) -> Any:
    chances = a.probs / a.probs.sum(-1, keepdims=True)
    return _largest_multinomial_term(a) * stats.multinomial.pmf(a.value, a.total_count, chances)


_SHIFTED = "logarithms cancel, and a softmax subtracts its largest logit, whose gradient then sums over every category"


def _entropy_slope_terms(a: Any) -> Any:
    is_largest = a.probs == a.probs.max(-1, keepdims=True)
    return 4 * _largest_multinomial_term(a) * np.where(is_largest, math.sqrt(a.probs.shape[-1]), 1)


def _outcomes(v: Values) -> Any:
    return v.rng.multinomial(v.args.total_count, np.full(v.shape[-1], 1 / v.shape[-1]), v.shape[:-1])


@family(
    "Multinomial",
    "mean variance entropy log_prob prob sample",
    facts=multinomial_facts,
    value=Point(WIDE, "... k|s ... k", values=_outcomes, grad=False),
    largest_term=_largest_multinomial_term,
    total_count=[1, 4, 10],
    probs=numbers((0.125, 1), "... k", ("tensor",)),
)
class Multinomial(Distribution):
    def __init__(self, total_count: int, probs: Array) -> None:
        require(total_count >= 1 and probs.ndim > 0, "there must be a trial, and probs must have an axis")
        holds(probs.shape[-1] > 0 and (probs >= 0).all(), "there is a category, and no chance is negative")
        self.trials, self.chances = total_count, probs / probs.sum(-1, keepdim=True)
        self.adopt(laws.Multinomial(total_count, probs, validate_args=False), total_count=total_count, probs=probs)

    @method(numpy=lambda a: stats.multinomial.logpmf(a.value, a.total_count, a.probs / a.probs.sum(-1, keepdims=True)))
    def log_prob(self, value: Array) -> Array:
        holds(self.point(value).sum(-1) == self.trials, "the counts sum to total_count")
        return math.lgamma(self.trials + 1) + (torch.xlogy(value, self.chances) - (value + 1).lgamma()).sum(-1)

    @method(formula_scale=because("the mass is the exponential of a sum of logarithms that cancel", _mass_scale))
    def prob(self, value: Array) -> Array:
        return super().prob(value)

    @method(
        numpy=lambda a: stats.multinomial.entropy(a.total_count, a.probs / a.probs.sum(-1, keepdims=True)),
        gradient_scale=because(_SHIFTED, _entropy_slope_terms),
    )
    def entropy(self) -> Array:
        counts = torch.arange(self.trials + 1, dtype=self.dtype)
        ways = math.lgamma(self.trials + 1) - (counts + 1).lgamma() - (self.trials - counts + 1).lgamma()
        chances = self.chances[..., None]
        masses = ways.exp() * chances**counts * (1 - chances) ** (self.trials - counts)
        of_one_trial = -torch.xlogy(self.chances, self.chances).sum(-1)
        return (
            self.trials * of_one_trial - math.lgamma(self.trials + 1) + (masses * (counts + 1).lgamma()).sum((-1, -2))
        )


def _factor(v: Values) -> Any:
    """Lower triangular, and far from singular at any size."""
    size = v.shape[-1]
    return np.tril(v.uniform(-1, 1), -1) / max(size, 1) ** 0.5 / 2 + np.eye(size) * v.uniform(1, 2)


def _positive_definite(v: Values) -> Any:
    factor = _factor(v)
    return factor @ np.swapaxes(factor, -1, -2)


def _symmetric_part(gradient: Array, a: Any) -> Array:
    return (gradient + np.swapaxes(gradient, -1, -2)) / 2


class _Spread(Tensor):
    """A call gives one of the three matrices."""

    def draw(self, d: Draw, name: str) -> Any:
        if d.pick("matrix", ("covariance_matrix", "precision_matrix", "scale_tril")) != name:
            return OMIT
        return self.draw_tensor(d, name)


def _covariance(a: Any) -> Array:
    if getattr(a, "scale_tril", None) is not None:
        return a.scale_tril @ np.swapaxes(a.scale_tril, -1, -2)
    if getattr(a, "precision_matrix", None) is not None:
        return np.linalg.inv(a.precision_matrix)
    return a.covariance_matrix


def _normal_facts(sample: Array, a: Any, dtype: str) -> Facts:
    whitened = np.linalg.solve(np.linalg.cholesky(_covariance(a)), (sample - a.loc)[..., None])[..., 0]
    along_the_diagonal = whitened.sum(-1) / math.sqrt(whitened.shape[-1])  # its spread shows any correlation
    facts = labelled("whitened", follows(whitened, stats.norm(), dtype))
    return facts | labelled("summed", follows(along_the_diagonal, stats.norm(), dtype))


_DEFINITE = _Spread(WIDE, "* k k", values=_positive_definite, tangent=_symmetric_part, last_block=32)


@family(
    "MultivariateNormal",
    "mean variance entropy log_prob prob kl_divergence sample rsample",
    facts=_normal_facts,
    value=point(None, "... k|s ... k"),
    loc=numbers((-3, 3), "* k", ("tensor",)),
    covariance_matrix=_DEFINITE,
    precision_matrix=_DEFINITE,
    scale_tril=_Spread(WIDE, "* k k", values=_factor, tangent=lambda gradient, a: np.tril(gradient), last_block=32),
)
class MultivariateNormal(Distribution):
    def __init__(
        self, loc: Any, covariance_matrix: Any = None, precision_matrix: Any = None, scale_tril: Any = None
    ) -> None:
        matrices = {
            "covariance_matrix": covariance_matrix,
            "precision_matrix": precision_matrix,
            "scale_tril": scale_tril,
        }
        given = {name: matrix for name, matrix in matrices.items() if matrix is not None}
        require(len(given) == 1, "exactly one of the three matrices must be given")
        ((name, matrix),) = given.items()
        loc = torch.atleast_1d(as_tensors(loc)[0])
        holds(matrix.shape[-2:] == loc.shape[-1:] * 2 and loc.shape[-1] > 0, "the matrix is k by k, and k is not 0")
        require_broadcast(loc.shape[:-1], matrix.shape[:-2])
        given = {name: matrix.to(loc.dtype)}
        self.adopt(laws.MultivariateNormal(loc, **given, validate_args=False), loc=loc, **given)

    @method(
        numpy=lambda a: _each_by_scipy(
            stats.multivariate_normal.logpdf, "(k),(k),(k,k)->()", a.value, a.loc, _covariance(a)
        )
    )
    def log_prob(self, value: Array) -> Array:
        return super().log_prob(value)

    # It may come from a factor of the matrix, whose rounding reaches every element of the gradient.
    @attribute(normwise=True)
    def variance(self) -> Array:
        return super().variance()

    @method(grad=because("the gradient of a draw depends on which root of the covariance made it", False))
    def rsample(self, shape: Sequence[int] = ()) -> Array:
        return self.sample(shape)


def _correlation_factor(v: Values) -> Any:
    factor = _factor(v)
    return factor / np.linalg.norm(factor, axis=-1, keepdims=True)


def _lkj_facts(sample: Array, a: Any, dtype: str) -> Facts:
    """Each correlation, taken from [-1, 1] to [0, 1], has a symmetric beta distribution."""
    correlations = sample @ np.swapaxes(sample, -1, -2)
    facts = {
        "each draw is lower triangular": not np.triu(sample, 1).any(),
        "each row has length 1": bool(np.allclose(np.diagonal(correlations, 0, -1, -2), 1, rtol=0, atol=1e-4)),
    }
    exponent = np.asarray(a.concentration) - 1 + a.dim / 2
    law = stats.beta(exponent, exponent, loc=-1, scale=2)
    for row, column in {(1, 0), (a.dim - 1, 0), (a.dim - 1, a.dim - 2)}:
        facts |= labelled(f"correlation {row}, {column}", follows(correlations[..., row, column], law, dtype))
    return facts


@family(
    "LKJCholesky",
    "log_prob sample",
    facts=_lkj_facts,
    value=Tensor(("float32",), "dim dim|s dim dim", values=_correlation_factor, grad=False),
    dim=[3, 5],
    concentration=[0.5, 2.5],
    sample_method=["cvine"],
)
class LKJCholesky(Distribution):
    def __init__(self, dim: int = 2, concentration: float = 1.0, sample_method: str = "onion") -> None:
        require(dim >= 2 and concentration > 0, "dim must be at least 2, and concentration positive")
        require(sample_method in ("onion", "cvine"), f"there is no sample_method {sample_method!r}")
        (tensor,) = as_tensors(concentration)
        self.adopt(laws.LKJCholesky(dim, tensor, validate_args=False), dim=dim, concentration=tensor)

    def supported(self, value: Array) -> Array:
        holds((self.point(value).norm(dim=-1) - 1).abs() < 1e-3, "each row has length 1")
        return value

    def sample(self, shape: Sequence[int] = (), /) -> Array:
        return super().sample(shape)
