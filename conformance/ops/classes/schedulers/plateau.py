"""The scheduler that follows a metric, and not the epoch."""

from typing import Any

from conformance.declare import Draw, Param, require
from conformance.model.values import TensorSpec, Value
from conformance.ops.classes.schedulers.base import RATES
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, action, method
from conformance.spec.step_writer import StepWriter

_SAVED = ("last_lr", "last_epoch", "best", "bad_epochs", "waiting")


def _metrics(d: Draw, s: StepWriter) -> None:
    """A walk in sixteenths, which are exact in every dtype. It has more epochs than the default patience."""
    s.build("scheduler")
    name, metric = "scheduler", 4.0
    for epoch in range(16):
        if epoch == d.pick("saved at", (None, 3, 8)):
            s.add("saved = scheduler.state_dict()")
            name = "resumed"
            s.build(name)
            s.add("resumed.set_state_dict(saved)")
        metric += d.rng.choice((-3, -1, 0, 0, 1, 3)) / 16
        given: Value = metric
        if shape := d.pick("metric", (None, "0-d", "1-d")):
            given = TensorSpec((1,) if shape == "1-d" else (), "float32", values=(metric,), grad=False)
        s.add(f"{name}.step({{}})", given)
    s.add(f"{name}()")


@declared_class(
    "optimizer.lr.ReduceOnPlateau",
    learning_rate=RATES,
    mode=["max"],
    factor=[0.5],
    patience=[0, 1, 3],
    threshold=[0.0, 0.03125, 0.125],
    threshold_mode=["abs"],
    cooldown=[2],
    min_lr=[0.004],
    epsilon=[0.003],
    verbose=Param(),  # it only prints
    attributes=("last_lr", "last_epoch"),
    steps=_metrics,
)
class ReduceOnPlateau(Instance):
    """Metrics are ignored during the cooldown. torch goes on looking for the best one."""

    def __init__(
        self,
        learning_rate: float,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float = 0,
        epsilon: float = 1e-8,
        verbose: bool = False,
    ) -> None:
        require(mode.lower() in ("min", "max"), f"there is no mode {mode!r}")
        require(threshold_mode.lower() in ("rel", "abs"), f"there is no threshold_mode {threshold_mode!r}")
        require(factor < 1, "factor must be below 1")
        self.sign = 1 if mode.lower() == "max" else -1
        self.threshold, self.is_relative = threshold, threshold_mode.lower() == "rel"
        self.factor, self.lowest, self.epsilon = factor, min_lr, epsilon
        self.patience, self.cooldown = patience, cooldown
        self.last_lr, self.last_epoch = float(learning_rate), 0
        self.best: float | None = None
        self.bad_epochs = self.waiting = 0

    def _improves(self, metric: float) -> bool:
        if self.best is None:
            return True
        least = self.threshold * self.best if self.is_relative else self.threshold
        return self.sign * (metric - self.best) > least

    @action()
    def step(self, metrics: Any, epoch: int | None = None) -> None:
        """`patience` epochs without improvement are borne, and the next one lowers the rate."""
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        if self.waiting:
            self.waiting -= 1
            return
        if self._improves(float(metrics)):
            self.best, self.bad_epochs = float(metrics), 0
            return
        self.bad_epochs += 1
        if self.bad_epochs > self.patience:
            self.waiting, self.bad_epochs = self.cooldown, 0
            lower = float(max(self.last_lr * self.factor, self.lowest))
            if self.last_lr - lower > self.epsilon:
                self.last_lr = lower

    @method()
    def __call__(self) -> float:
        return self.last_lr

    @action()
    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SAVED}

    @action()
    def set_state_dict(self, state_dict: Any) -> None:
        vars(self).update(state_dict)
