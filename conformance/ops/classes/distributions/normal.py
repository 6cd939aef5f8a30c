"""The normal distribution."""

import math
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Drawn, Tensor, Unspecified, dtype_of, special, torch
from conformance.model.values import TensorSpec
from conformance.ops.classes.distributions.base import SAMPLED, Numbers, as_tensors, stats
from conformance.ops.families.sampling.evidence import Law, continuous
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, attribute, method, new

_FILLS = ("ties", "constant")


def _is_normal(out: list[Array], a: Any) -> dict[str, bool]:
    loc, scale = np.asarray(a.loc), np.asarray(a.scale)
    law = Law(lambda x: special.ndtr((x - loc) / scale), lambda x: special.ndtr((loc - x) / scale))
    return continuous(out[0], law, dtype_of(out[0]), loc)


def _another(d: Any) -> Any:
    like = d.loc if isinstance(d.loc, TensorSpec) else TensorSpec(np.shape(d.loc))
    return new("distribution.Normal", TensorSpec(like.shape, like.dtype), TensorSpec(like.shape, like.dtype))


@declared_class(
    "distribution.Normal",
    loc=Numbers(WIDE, "...", fills=_FILLS),
    scale=Numbers(WIDE, "*", domain=(0.25, 3), fills=_FILLS),
)
class Normal(Instance):
    def __init__(self, loc: Any, scale: Any) -> None:
        self.loc, self.scale = as_tensors(loc, scale)
        if not (self.scale > 0).all():
            raise Unspecified("scale is not positive")

    @attribute()
    def batch_shape(self) -> tuple[int, ...]:
        return tuple(self.loc.shape)

    @attribute()
    def mean(self) -> Array:
        return self.loc * 1

    @attribute()
    def variance(self) -> Array:
        return self.scale.square()

    @method(value=Tensor(WIDE, "...", fills=_FILLS), numpy=lambda a: stats.norm.logpdf(a.value, a.loc, a.scale))
    def log_prob(self, value: Array) -> Array:
        """The result has the dtype of the parameters."""
        standard = (value.to(self.loc.dtype) - self.loc) / self.scale
        return -standard.square() / 2 - self.scale.log() - math.log(2 * math.pi) / 2

    @method(numpy=lambda a: stats.norm.entropy(a.loc, a.scale))
    def entropy(self) -> Array:
        return self.scale.log() + (1 + math.log(2 * math.pi)) / 2

    @method(other=Drawn(_another))
    def kl_divergence(self, other: "Normal") -> Array:
        ratio = (self.scale / other.scale).square()
        return (ratio + ((self.loc - other.loc) / other.scale).square() - 1 - ratio.log()) / 2

    @method(properties=_is_normal, **SAMPLED)
    def sample(self, shape: Any = ()) -> Array:
        return self.loc + self.scale * torch.randn([*shape, *self.loc.shape], dtype=self.loc.dtype)
