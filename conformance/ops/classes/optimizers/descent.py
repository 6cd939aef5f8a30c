"""Optimizers that follow the gradient, its average or its sign, each by the formula in its documentation."""

from typing import Any

from conformance.declare import Array, require, torch
from conformance.ops.classes.optimizers.base import Moments, Optimizer, Step
from conformance.ops.classes.optimizers.training import (
    BY_FEATURE,
    DECAY,
    MASTER_WEIGHTS,
    MULTI_TENSOR,
    Setting,
    optimizer,
)
from conformance.spec.classes import declared_class


@declared_class(
    "optimizer.SGD", weight_decay=DECAY, **optimizer(features=("sparse", *MASTER_WEIGHTS), weight_decay=0.25)
)
class SGD(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
        multi_precision: bool = False,
    ) -> None:
        self.start(learning_rate, parameters, weight_decay, grad_clip, multi_precision=multi_precision)

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        return value - s.rate * gradient


@declared_class(
    "optimizer.Momentum",
    momentum=Setting(0.5, 0.875),
    use_nesterov=[True],
    weight_decay=DECAY,
    rescale_grad=BY_FEATURE,
    use_multi_tensor=BY_FEATURE,
    **optimizer(["velocity"], ("sparse", *MASTER_WEIGHTS, "rescaled", *MULTI_TENSOR), weight_decay=0.25, momentum=0.25),
)
class Momentum(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        momentum: float = 0.9,
        parameters: Any = None,
        use_nesterov: bool = False,
        weight_decay: Any = None,
        grad_clip: Any = None,
        multi_precision: bool = False,
        rescale_grad: float = 1.0,
        use_multi_tensor: bool = False,
    ) -> None:
        settings = {"momentum": momentum, "use_nesterov": use_nesterov, "rescale_grad": rescale_grad}
        self.start(learning_rate, parameters, weight_decay, grad_clip, multi_precision=multi_precision, **settings)

    def decayed(self, gradient: Array, value: Array, s: Step) -> Array:
        """`rescale_grad` undoes a sum over the batch, of which the decay is no part."""
        return super().decayed(gradient * s.rescale_grad, value, s)

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        velocity = moments["velocity"] = s.momentum * moments.get("velocity", 0) + gradient
        if s.use_nesterov:
            return value - s.rate * (gradient + s.momentum * velocity)
        return value - s.rate * velocity


@declared_class(
    "optimizer.ASGD",
    batch_num=[2, 3],
    weight_decay=DECAY,
    **optimizer(features=MASTER_WEIGHTS, steps=5, weight_decay=0.25),
)
class ASGD(Optimizer):
    """It averages the last `batch_num` gradients, where torch's ASGD averages the parameters."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        batch_num: int = 1,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
        multi_precision: bool = False,
    ) -> None:
        require(batch_num > 0, "batch_num must be positive")
        self.start(
            learning_rate, parameters, weight_decay, grad_clip, batch_num=batch_num, multi_precision=multi_precision
        )

    def decayed(self, gradient: Array, value: Array, s: Step) -> Array:
        return gradient  # the documented formula adds the decay after the average

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        recent = moments["recent"] = [*moments.get("recent", []), gradient.clone()][-s.batch_num :]
        return value - s.rate * super().decayed(sum(recent) / len(recent), value, s)


@declared_class(
    "optimizer.Rprop",
    learning_rate_range=Setting((0.0625, 0.75), (2.0**-10, 8.0)),
    etas=Setting((0.5, 1.25), (0.25, 2.0)),
    **optimizer(features=MASTER_WEIGHTS, steps=4),
)
class Rprop(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        learning_rate_range: Any = (1e-5, 50),
        parameters: Any = None,
        etas: Any = (0.5, 1.2),
        grad_clip: Any = None,
        multi_precision: bool = False,
    ) -> None:
        require(0 < etas[0] < 1 < etas[1], "etas must be a factor below 1 and a factor above 1")
        settings = {"limits": learning_rate_range, "etas": etas, "multi_precision": multi_precision}
        self.start(learning_rate, parameters, None, grad_clip, **settings)

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        agreement = gradient.sign() * moments.get("prevs", gradient * 0).sign()
        rates = moments.get("learning_rates", torch.ones_like(value) * s.rate)
        rates = torch.where(agreement > 0, (rates * s.etas[1]).clamp(max=s.limits[1]), rates)
        rates = torch.where(agreement < 0, (rates * s.etas[0]).clamp(min=s.limits[0]), rates)
        moments["learning_rates"] = rates
        moments["prevs"] = torch.where(agreement < 0, 0, gradient)
        return value - moments["prevs"].sign() * rates
