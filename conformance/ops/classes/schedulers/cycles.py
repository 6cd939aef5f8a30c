"""Schedulers whose rate falls and rises."""

import math
from itertools import pairwise

from conformance.declare import Unspecified, require
from conformance.ops.classes.schedulers.base import RATES, Scheduler, swinging_from
from conformance.spec.classes import declared_class


def _linear(first: float, last: float, share: float) -> float:
    return first + (last - first) * share


def _cosine(first: float, last: float, share: float) -> float:
    return last + (first - last) * (1 + math.cos(math.pi * share)) / 2


@declared_class(
    "optimizer.lr.CosineAnnealingDecay",
    learning_rate=RATES,
    T_max=[1, 3, 5],
    eta_min=[0.001],
    **swinging_from("learning_rate"),
)
class CosineAnnealingDecay(Scheduler):
    def __init__(
        self, learning_rate: float, T_max: int, eta_min: float = 0, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        require(T_max > 0, "T_max must be positive")
        self.highest, self.steps, self.lowest = learning_rate, T_max, eta_min
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        return _cosine(self.highest, self.lowest, epoch / self.steps)


@declared_class(
    "optimizer.lr.CosineAnnealingWarmRestarts",
    learning_rate=RATES,
    T_0=[1, 2, 5],
    T_mult=[2, 3],
    eta_min=[0.001],
    **swinging_from("learning_rate"),
)
class CosineAnnealingWarmRestarts(Scheduler):
    def __init__(
        self,
        learning_rate: float,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(T_0 > 0, "T_0 must be positive")
        require(T_mult >= 1, "T_mult must be at least 1")
        self.highest, self.period, self.growth, self.lowest = learning_rate, T_0, T_mult, eta_min
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        period = self.period
        if self.growth == 1:
            epoch %= period
        while epoch >= period:
            epoch -= period
            period *= self.growth
        return _cosine(self.highest, self.lowest, epoch / period)


@declared_class(
    "optimizer.lr.CyclicLR",
    base_learning_rate=[0.1, 0.25],
    max_learning_rate=[0.5, 1.0],
    step_size_up=[1, 2, 3],
    step_size_down=[1, 4],
    mode=["triangular2", "exp_range"],
    exp_gamma=[0.9],
    **swinging_from("max_learning_rate"),
)
class CyclicLR(Scheduler):
    def __init__(
        self,
        base_learning_rate: float,
        max_learning_rate: float,
        step_size_up: int,
        step_size_down: int | None = None,
        mode: str = "triangular",
        exp_gamma: float = 1.0,
        *,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(mode in ("triangular", "triangular2", "exp_range"), f"there is no mode {mode!r}")
        self.up = step_size_up
        self.down = step_size_up if step_size_down is None else step_size_down
        require(self.up > 0 and self.down > 0, "the step sizes must be positive")
        self.lowest, self.highest, self.mode, self.gamma = base_learning_rate, max_learning_rate, mode, exp_gamma
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        cycle, position = divmod(epoch, self.up + self.down)
        height = min(position / self.up, (self.up + self.down - position) / self.down)
        if self.mode == "triangular2":
            height *= 0.5**cycle
        if self.mode == "exp_range":
            height *= self.gamma**epoch
        return _linear(self.lowest, self.highest, height)


@declared_class(
    "optimizer.lr.OneCycleLR",
    max_learning_rate=RATES,
    total_steps=[18, 20],
    divide_factor=[4.0],
    end_learning_rate=[0.0],
    phase_pct=[0.25, 0.125],
    anneal_strategy=["linear"],
    three_phase=[True],
    **swinging_from("max_learning_rate"),
)
class OneCycleLR(Scheduler):
    """The last rate is `end_learning_rate`, where torch divides the first by a factor."""

    def __init__(
        self,
        max_learning_rate: float,
        total_steps: int,
        divide_factor: float = 25.0,
        end_learning_rate: float = 0.0001,
        phase_pct: float = 0.3,
        anneal_strategy: str = "cos",
        three_phase: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        require(total_steps > 0, "total_steps must be positive")
        require(anneal_strategy in ("cos", "linear"), f"there is no strategy {anneal_strategy!r}")
        self.anneal = _cosine if anneal_strategy == "cos" else _linear
        initial = max_learning_rate / divide_factor
        peak = phase_pct * total_steps - 1  # steps count from 0
        self.corners = [(0.0, initial), (peak, max_learning_rate), (total_steps - 1, end_learning_rate)]
        if three_phase:
            self.corners.insert(2, (2 * peak, initial))
        self.start(last_epoch)

    def rate(self, epoch: int) -> float:
        for (start, first), (end, last) in pairwise(self.corners):
            if end <= start:
                raise Unspecified("a phase has no steps")
            if epoch <= end:
                return self.anneal(first, last, (epoch - start) / (end - start))
        raise Unspecified("the cycle has ended")
