"""The divergence as a function, which also knows classes that have no such method."""

from typing import Any

from msgspec.structs import replace

from conformance.declare import WIDE, Array, Draw, op, require
from conformance.model.values import TensorSpec
from conformance.ops.classes.distributions.base import Distribution
from conformance.ops.classes.objects import Object
from conformance.spec.instances import new

_OF_ONE_PARAMETER = ("Bernoulli", "Exponential", "Geometric", "Poisson")
_OF_TWO_PARAMETERS = ("Beta", "Cauchy", "Gamma", "Laplace", "LogNormal", "Normal", "Uniform")
_OTHERS = ("Binomial", "Categorical", "ContinuousBernoulli", "Dirichlet", "MultivariateNormal")


def _distribution(d: Draw) -> Any:
    """Each parameter gets its values from its class's declaration."""
    kind = d.pick("class", (*_OF_ONE_PARAMETER, *_OF_TWO_PARAMETERS, *_OTHERS))
    batch = [d.dim(name) for name in "mn"[: d.pick("rank of the batch", (1, 0, 2))]]
    event = d.dim("event")

    def tensor(*sizes: int) -> TensorSpec:
        return TensorSpec((*batch, *sizes), d.pick("dtype", WIDE))

    arguments: dict[str, list[Any]] = {
        **{name: [tensor()] for name in _OF_ONE_PARAMETER},
        **{name: [tensor(), tensor()] for name in _OF_TWO_PARAMETERS},
        "Binomial": [5, tensor()],
        "Categorical": [tensor(event)],
        # Near 1/2 its formulas cancel. The sweep of its own method goes there, with an allowance for that.
        "ContinuousBernoulli": [replace(tensor(), range=(0.05, 0.25))],
        "Dirichlet": [tensor(event)],
        "MultivariateNormal": [tensor(event), tensor(event, event)],
    }
    return new(f"distribution.{kind}", *arguments[kind])


_DISTRIBUTION = Object(_distribution, invalid=[0.5, [0.25, 0.75]])


@op("distribution.kl_divergence", p=_DISTRIBUTION, q=_DISTRIBUTION, method=False)
def kl_divergence(p: Any, q: Any) -> Array:
    require(isinstance(p, Distribution), "p must be a distribution")
    return Distribution.kl_divergence(p, q)
