"""Schedulers whose rate falls with the epoch, or rises first."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from conformance.declare import Choice, Drawn, require
from conformance.ops.classes.schedulers.base import RATES, SCHEDULER, Scheduler, swinging_from
from conformance.spec.classes import declared_class
from conformance.spec.instances import new

_BOUNDARIES = Choice([3], [1, 2, 8], (0, 5))


def _passed(boundaries: Sequence[int], epoch: int) -> int:
    return sum(epoch >= boundary for boundary in boundaries)


@declared_class("optimizer.lr.StepDecay", learning_rate=RATES, step_size=[1, 3, 5], gamma=[0.5], **SCHEDULER)
class StepDecay(Scheduler):
    def __init__(
        self, learning_rate: float, step_size: int, gamma: float = 0.1, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        require(step_size > 0, "step_size must be positive")
        require(gamma < 1, "gamma must be below 1")
        self.base, self.step_size, self.gamma = learning_rate, step_size, gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.base * self.gamma ** (epoch // self.step_size)


@declared_class("optimizer.lr.MultiStepDecay", learning_rate=RATES, milestones=_BOUNDARIES, gamma=[0.5], **SCHEDULER)
class MultiStepDecay(Scheduler):
    def __init__(
        self,
        learning_rate: float,
        milestones: Sequence[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(all(one < other for one, other in pairwise(milestones)), "milestones must increase")
        require(gamma < 1, "gamma must be below 1")
        self.base, self.milestones, self.gamma = learning_rate, milestones, gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.base * self.gamma ** _passed(self.milestones, epoch)


@declared_class(
    "optimizer.lr.PiecewiseDecay",
    boundaries=_BOUNDARIES,
    values=Drawn(lambda d: [0.5, 0.1, 0.3, 0.01][: len(d.boundaries) + 1]),
    **SCHEDULER,
)
class PiecewiseDecay(Scheduler):
    def __init__(
        self, boundaries: Sequence[int], values: Sequence[float], last_epoch: int = -1, verbose: bool = False
    ) -> None:
        require(len(values) > len(boundaries), "values must have one more element than boundaries")
        self.boundaries, self.values = boundaries, values
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.values[_passed(self.boundaries, epoch)]


@declared_class("optimizer.lr.ExponentialDecay", learning_rate=RATES, gamma=[0.5, 0.9], **SCHEDULER)
class ExponentialDecay(Scheduler):
    def __init__(self, learning_rate: float, gamma: float, last_epoch: int = -1, verbose: bool = False) -> None:
        require(0 < gamma < 1, "gamma must lie between 0 and 1")
        self.base, self.gamma = learning_rate, gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.base * self.gamma**epoch


@declared_class("optimizer.lr.NaturalExpDecay", learning_rate=RATES, gamma=[0.1, 1.5], **SCHEDULER)
class NaturalExpDecay(Scheduler):
    def __init__(self, learning_rate: float, gamma: float, last_epoch: int = -1, verbose: bool = False) -> None:
        require(gamma > 0, "gamma must be positive")
        self.base, self.gamma = learning_rate, gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.base * math.exp(-self.gamma * epoch)


@declared_class("optimizer.lr.InverseTimeDecay", learning_rate=RATES, gamma=[0.1, 0.75], **SCHEDULER)
class InverseTimeDecay(Scheduler):
    def __init__(self, learning_rate: float, gamma: float, last_epoch: int = -1, verbose: bool = False) -> None:
        self.base, self.gamma = learning_rate, gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.base / (1 + self.gamma * epoch)


@declared_class(
    "optimizer.lr.PolynomialDecay",
    learning_rate=RATES,
    decay_steps=[1, 3, 5],
    end_lr=[0.0, 0.005],
    power=[0.5, 2.0],
    cycle=[True],
    **swinging_from("learning_rate"),
)
class PolynomialDecay(Scheduler):
    def __init__(
        self,
        learning_rate: float,
        decay_steps: int,
        end_lr: float = 0.0001,
        power: float = 1.0,
        cycle: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(decay_steps > 0, "decay_steps must be positive")
        require(power > 0, "power must be positive")
        self.base, self.steps, self.end, self.power, self.cycle = learning_rate, decay_steps, end_lr, power, cycle
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        steps = self.steps
        if self.cycle:
            steps *= max(math.ceil(epoch / steps), 1)
        return (self.base - self.end) * math.pow(1 - min(epoch, steps) / steps, self.power) + self.end


@declared_class("optimizer.lr.NoamDecay", d_model=[1, 512], warmup_steps=[1, 4, 7], learning_rate=RATES, **SCHEDULER)
class NoamDecay(Scheduler):
    def __init__(
        self, d_model: int, warmup_steps: int, learning_rate: float = 1.0, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        require(d_model > 0, "d_model must be positive")
        self.base, self.warmup_steps = learning_rate / math.sqrt(d_model), warmup_steps
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        if epoch < self.warmup_steps:
            return self.base * epoch / math.pow(self.warmup_steps, 1.5)
        return self.base / math.sqrt(epoch)


@declared_class(
    "optimizer.lr.LinearLR",
    learning_rate=RATES,
    total_steps=[1, 4, 9],
    start_factor=[0.5, 1.0],
    end_factor=[0.25, 0.0],
    **swinging_from("learning_rate"),
)
class LinearLR(Scheduler):
    def __init__(
        self,
        learning_rate: float,
        total_steps: int,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(total_steps > 0, "total_steps must be positive")
        self.first, self.last, self.steps = learning_rate * start_factor, learning_rate * end_factor, total_steps
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return self.first + (self.last - self.first) * min(epoch / self.steps, 1)


@declared_class(
    "optimizer.lr.LinearWarmup",
    learning_rate=Choice(0.25, new("optimizer.lr.StepDecay", 0.5, 2), new("optimizer.lr.NaturalExpDecay", 0.5, 0.25)),
    warmup_steps=[1, 3, 6],
    start_lr=[0.0, 0.1],
    end_lr=[0.5, 1],
    **SCHEDULER,
)
class LinearWarmup(Scheduler):
    """A scheduler that follows the warm-up counts its epochs from the end of it."""

    def __init__(
        self,
        learning_rate: Any,
        warmup_steps: int,
        start_lr: float,
        end_lr: float,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(warmup_steps > 0, "warmup_steps must be positive")
        self.after, self.steps, self.first, self.last = learning_rate, warmup_steps, start_lr, end_lr
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        if epoch < self.steps:
            return self.first + (self.last - self.first) * epoch / self.steps
        if not isinstance(self.after, Scheduler):
            return float(self.after)
        self.after.step(epoch - self.steps)
        return self.after.last_lr
