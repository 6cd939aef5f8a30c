"""Whether a sample, and its gradient, can have come from a distribution. SciPy gives the laws."""

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.declare import Array
from conformance.ops.classes.distributions.base import stats
from conformance.ops.families.laws import summed_to
from conformance.ops.families.sampling.evidence import Facts, Law, continuous, counts

Frozen = Callable[[Any], Any]  # from the arguments to SciPy's distribution
FactsOf = Callable[[Array, Any, str], Facts]  # (sample, arguments, dtype)

_NUDGE = 1e-6
_GRADIENT_ERROR = 5e-3  # of the terms' magnitudes. Kernels approximate the gradient of a gamma variate.


def follows(sample: Array, law: Any, dtype: str) -> Facts:
    """For one of SciPy's distributions of one number."""
    least, most = law.support()
    if hasattr(law, "pmf"):
        return counts(sample, Law(law.cdf, law.sf), least, most)
    # Samplers shift and scale a standard variate, so a value near 0 carries the rounding of the quartiles.
    size = np.abs(law.ppf(0.25)) + np.abs(law.ppf(0.75))
    return continuous(sample, Law(law.cdf, law.sf), dtype, size)


def labelled(label: str, facts: Facts) -> Facts:
    return {f"{label}: {statement}": holds for statement, holds in facts.items()}


def _of_parts(sample: Array, law_of: Callable[[int], Any], dtype: str) -> Facts:
    """The first, middle and last parts of the draws, each alone. Pooled, their errors would cancel."""
    count = sample.shape[-1]
    facts: Facts = {}
    for part in sorted({0, count // 2, count - 1}):
        facts |= labelled(f"part {part}", follows(sample[..., part], law_of(part), dtype))
    return facts


def dirichlet_facts(sample: Array, a: Any, dtype: str) -> Facts:
    own = a.concentration
    others = own.sum(-1, keepdims=True) - own
    facts = {"each draw sums to 1": bool(np.allclose(sample.sum(-1), 1, rtol=0, atol=1e-4))}
    return facts | _of_parts(sample, lambda part: stats.beta(own[..., part], others[..., part]), dtype)


def multinomial_facts(sample: Array, a: Any, dtype: str) -> Facts:
    chances = a.probs / a.probs.sum(-1, keepdims=True)
    facts = {"each draw sums to total_count": bool((sample.sum(-1) == a.total_count).all())}
    return facts | _of_parts(sample, lambda part: stats.binom(a.total_count, chances[..., part]), dtype)


def categorical_facts(sample: Array, a: Any, dtype: str) -> Facts:
    logits = np.asarray(a.logits, float)
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    chances = weights / weights.sum(-1, keepdims=True)
    categories = np.arange(logits.shape[-1])
    law = Law(
        lambda x: (chances * (categories <= x[..., None])).sum(-1),
        lambda x: (chances * (categories > x[..., None])).sum(-1),
    )
    return counts(sample, law, 0, len(categories) - 1)


def pathwise(frozen: Frozen) -> Callable[[list[Array], list[Array], Mapping[str, Array], Any], Facts]:
    """A reparameterised draw keeps its quantile as a parameter moves, so its derivative is -(dF / dparameter) / f."""

    def laws(out: list[Array], cotangents: list[Array], gradients: Mapping[str, Array], a: Any) -> Facts:
        sample, law = out[0], frozen(a)
        facts = {}
        for name, gradient in gradients.items():
            up, down = (frozen(_moved(a, name, step)) for step in (_NUDGE, -_NUDGE))
            in_upper_half = law.cdf(sample) > 0.5  # where only the survival function has digits
            change = np.where(in_upper_half, up.sf(sample) - down.sf(sample), down.cdf(sample) - up.cdf(sample))
            terms = cotangents[0] * change / (2 * _NUDGE * law.pdf(sample))
            allowed = summed_to(_GRADIENT_ERROR * np.abs(terms) + 1e-4 * np.abs(cotangents[0]), gradient.shape)
            error = np.abs(gradient - summed_to(terms, gradient.shape))
            facts[f"the gradient of {name} is that of the draw at a fixed quantile"] = bool((error <= allowed).all())
        return facts

    return laws


def _moved(a: Any, name: str, step: float) -> SimpleNamespace:
    return SimpleNamespace(**vars(a) | {name: getattr(a, name) + step})
