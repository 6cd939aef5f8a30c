"""An optimizer around another one."""

from typing import Any

from conformance.declare import Array, Draw, require
from conformance.model.values import Value
from conformance.ops.classes.optimizers.base import Optimizer
from conformance.ops.classes.optimizers.training import Training
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, action, new
from conformance.spec.step_writer import StepWriter


def _train(d: Draw, s: StepWriter) -> None:
    def build(name: str, parameters: Value) -> None:
        plain = new("optimizer.SGD", 0.5, parameters=parameters)
        with_momentum = new("optimizer.Momentum", 0.5, momentum=0.5, parameters=parameters)
        s.build(name, inner_optimizer=d.pick("inner", (plain, with_momentum)))

    Training(d, s, d.pick("feature", ("plain", "zero", "accumulated", "long"))).write(build, d.k + 2, {})


@declared_class("incubate.LookAhead", alpha=[0.25, 1.0], k=[1, 2, 3], steps=_train)
class LookAhead(Instance):
    """As in the paper that the documentation cites, the slow parameters start at the parameters' first values."""

    def __init__(self, inner_optimizer: Any, alpha: float = 0.5, k: int = 5) -> None:
        require(isinstance(inner_optimizer, Optimizer), "inner_optimizer must be an optimizer")
        require(0 <= alpha <= 1 and k > 0, "alpha must lie in [0, 1], and k must be positive")
        self.inner, self.alpha, self.k = inner_optimizer, alpha, k
        self.fast: list[Array] = [item for group in inner_optimizer.groups for item in group["params"]]
        self.slow = [parameter.detach().clone() for parameter in self.fast]
        self.count = 0

    @action()
    def step(self) -> None:
        self.inner.step()
        self.count += 1
        if self.count % self.k == 0:
            for slow, fast in zip(self.slow, self.fast):
                slow += self.alpha * (fast.detach() - slow)
                fast.detach().copy_(slow)

    @action()
    def clear_grad(self, set_to_zero: bool = True) -> None:
        self.inner.clear_grad(set_to_zero)
