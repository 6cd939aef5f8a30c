"""Optimizers, each by the formula in its documentation."""

import math
from typing import Any

from conformance.declare import Array
from conformance.ops.classes.optimizers.base import Moments, Optimizer
from conformance.ops.classes.optimizers.training import OPTIMIZER
from conformance.spec.classes import declared_class


@declared_class("optimizer.SGD", **OPTIMIZER)
class SGD(Optimizer):
    def __init__(
        self, learning_rate: Any = 0.001, parameters: Any = None, weight_decay: Any = None, grad_clip: Any = None
    ) -> None:
        self.start(learning_rate, parameters, weight_decay, grad_clip)

    def update(self, value: Array, gradient: Array, moments: Moments, rate: float, group: dict[str, Any]) -> Array:
        return value - rate * gradient


@declared_class(
    "optimizer.Adam",
    moments=lambda a: ("moment1", "moment2"),
    beta1=[0.5],
    beta2=[0.75],
    epsilon=[2.0**-10],
    **OPTIMIZER,
)
class Adam(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
    ) -> None:
        self.start(learning_rate, parameters, weight_decay, grad_clip, beta1=beta1, beta2=beta2, epsilon=epsilon)

    def update(self, value: Array, gradient: Array, moments: Moments, rate: float, group: dict[str, Any]) -> Array:
        beta1, beta2 = group["beta1"], group["beta2"]
        count = moments["count"] = moments.get("count", 0) + 1
        first = moments["moment1"] = beta1 * moments.get("moment1", 0) + (1 - beta1) * gradient
        second = moments["moment2"] = beta2 * moments.get("moment2", 0) + (1 - beta2) * gradient.square()
        rate *= math.sqrt(1 - beta2**count) / (1 - beta1**count)
        return value - rate * first / (second.sqrt() + group["epsilon"])
