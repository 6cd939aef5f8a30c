"""Schedulers whose rate falls with the epoch."""

from conformance.declare import Choice, require
from conformance.ops.classes.schedulers.base import SCHEDULER, Scheduler
from conformance.spec.classes import declared_class

RATES = Choice(0.5, 0.01)


@declared_class("optimizer.lr.StepDecay", learning_rate=RATES, step_size=[1, 3, 5], gamma=[0.5], **SCHEDULER)
class StepDecay(Scheduler):
    def __init__(self, learning_rate: float, step_size: int, gamma: float = 0.1, last_epoch: int = -1) -> None:
        require(step_size > 0, "step_size must be positive")
        require(gamma < 1, "gamma must be below 1")
        self.base, self.step_size, self.gamma = learning_rate, step_size, gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.base * self.gamma ** (epoch // self.step_size)


@declared_class("optimizer.lr.ExponentialDecay", learning_rate=RATES, gamma=[0.5, 0.9], **SCHEDULER)
class ExponentialDecay(Scheduler):
    def __init__(self, learning_rate: float, gamma: float, last_epoch: int = -1) -> None:
        require(0 < gamma < 1, "gamma must lie between 0 and 1")
        self.base, self.gamma = learning_rate, gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.base * self.gamma**epoch
