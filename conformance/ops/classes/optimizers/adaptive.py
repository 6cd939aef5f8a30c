"""Optimizers that divide by the size of past gradients, each by the formula in its documentation."""

from typing import Any

from conformance.declare import Array
from conformance.ops.classes.optimizers.base import Moments, Optimizer, Step, average
from conformance.ops.classes.optimizers.training import DECAY, Setting, optimizer
from conformance.spec.classes import declared_class

EPSILON = Setting(2.0**-10, 2.0**-20)
_RHO = Setting(0.5, 0.875)


@declared_class(
    "optimizer.Adagrad",
    epsilon=EPSILON,
    weight_decay=DECAY,
    initial_accumulator_value=[0.25],
    **optimizer(["moment"], ("sparse",), weight_decay=0.25, epsilon=0.125),
)
class Adagrad(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        epsilon: float = 1e-6,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
        *,
        initial_accumulator_value: float = 0.0,
    ) -> None:
        settings = {"epsilon": epsilon, "initial_accumulator_value": initial_accumulator_value}
        self.start(learning_rate, parameters, weight_decay, grad_clip, **settings)

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        total = moments["moment"] = moments.get("moment", s.initial_accumulator_value) + gradient.square()
        return value - s.rate * gradient / (total.sqrt() + s.epsilon)


@declared_class(
    "optimizer.Adadelta",
    epsilon=EPSILON,
    rho=_RHO,
    weight_decay=DECAY,
    **optimizer(["_avg_squared_grad", "_avg_squared_update"], weight_decay=0.25, rho=0.25),
)
class Adadelta(Optimizer):
    takes_sparse = False

    def __init__(
        self,
        learning_rate: Any = 0.001,
        epsilon: float = 1e-6,
        rho: float = 0.95,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
    ) -> None:
        self.start(learning_rate, parameters, weight_decay, grad_clip, epsilon=epsilon, rho=rho)

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        squares = average(moments, "_avg_squared_grad", s.rho, gradient.square())
        change = gradient * ((moments.get("_avg_squared_update", 0) + s.epsilon) / (squares + s.epsilon)).sqrt()
        average(moments, "_avg_squared_update", s.rho, change.square())
        return value - s.rate * change


@declared_class(
    "optimizer.RMSProp",
    rho=_RHO,
    epsilon=EPSILON,
    momentum=[0.5],
    centered=[True],
    weight_decay=DECAY,
    **optimizer(["momentum", "mean_square", "mean_grad"], ("sparse",), weight_decay=0.25, rho=0.25),
)
class RMSProp(Optimizer):
    """Epsilon is under the root, and the momentum includes the rate. In torch, neither is so."""

    def __init__(
        self,
        learning_rate: Any,
        rho: float = 0.95,
        epsilon: float = 1e-6,
        momentum: float = 0.0,
        centered: bool = False,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
    ) -> None:
        settings = {"rho": rho, "epsilon": epsilon, "momentum": momentum, "centered": centered}
        self.start(learning_rate, parameters, weight_decay, grad_clip, **settings)

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        spread = average(moments, "mean_square", s.rho, gradient.square())
        if s.centered:
            spread = spread - average(moments, "mean_grad", s.rho, gradient).square()
        change = s.rate * gradient / (spread + s.epsilon).sqrt()
        moments["momentum"] = s.momentum * moments.get("momentum", 0) + change
        return value - moments["momentum"]
