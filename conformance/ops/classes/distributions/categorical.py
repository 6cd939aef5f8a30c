"""The categorical distribution."""

from typing import Any

from conformance.declare import INDEX, WIDE, Array, Tensor, require
from conformance.ops.classes.distributions.base import Numbers, as_tensors
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, method


@declared_class(
    "distribution.Categorical", logits=Numbers(WIDE, "k", fills=("ties",), forms=("tensor", "list", "array"))
)
class Categorical(Instance):
    """The argument holds logits, so the probabilities are their softmax."""

    def __init__(self, logits: Any) -> None:
        self.logs = as_tensors(logits)[0].log_softmax(-1)

    @method(value=Tensor(INDEX, "n", values=lambda v: v.indices(len(v.array("logits")))))
    def log_prob(self, value: Array) -> Array:
        require(((value >= 0) & (value < self.logs.shape[-1])).all(), "value must name a category")
        return self.logs[..., value.long()]

    @method()
    def entropy(self) -> Array:
        return -(self.logs.exp() * self.logs).sum(-1)
