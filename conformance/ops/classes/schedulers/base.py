"""What the learning-rate schedulers share."""

from typing import Any

from conformance.declare import OMIT, Choice, Draw, Drawn, Param, because
from conformance.spec.instances import Instance, action, method
from conformance.spec.step_writer import StepWriter

EPOCHS = 12  # the drawn boundaries and periods of every scheduler lie below this
_PROGRAMS = ("straight", "restarted", "resumed", "jump")


def _epochs(d: Draw, s: StepWriter) -> None:
    s.build("scheduler")
    name, kind = "scheduler", d.pick("program", _PROGRAMS)
    for epoch in range(EPOCHS):
        if kind == "resumed" and epoch == d.pick("saved at", (1, 5)):
            s.add("saved = scheduler.state_dict()")
            name = "resumed"
            s.build(name)
            s.add("resumed.set_state_dict(saved)")
        if kind == "jump" and epoch == 2:
            s.add(f"{name}.step({{}})", d.pick("jump to", (0, 7)))
        s.add(f"{name}.step()")
    s.add(f"{name}()")


def _last_epoch(d: Draw) -> Any:
    return d.pick("last_epoch", (0, 3)) if d.pick("program", _PROGRAMS) == "restarted" else OMIT


RATES = Choice(0.5, 0.01)
SCHEDULER: dict[str, Any] = {
    "attributes": ("last_lr", "last_epoch"),
    "steps": _epochs,
    "verbose": Param(),  # it only prints
    "last_epoch": Drawn(_last_epoch),
}


def swinging_from(highest: str) -> dict[str, Any]:
    """For a scheduler that interpolates between the rate in this argument and a much lower one."""
    reason = "a rate may be computed from the one before, and each step then rounds numbers as large as the highest"
    return SCHEDULER | {"formula_scale": because(reason, lambda a: EPOCHS * getattr(a, highest))}


class Scheduler(Instance):
    """A subclass gives `rate`, and calls `start` at the end of its `__init__`."""

    def rate(self, epoch: int) -> float:
        raise NotImplementedError

    def start(self, last_epoch: int) -> None:
        self.step(last_epoch + 1)

    @action()
    def step(self, epoch: int | None = None) -> None:
        self.last_epoch: int = self.last_epoch + 1 if epoch is None else epoch
        self.last_lr = float(self.rate(self.last_epoch))

    @method()
    def __call__(self) -> float:
        return self.last_lr

    @action()
    def state_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declaration.attributes}

    @action()
    def set_state_dict(self, state_dict: Any) -> None:
        vars(self).update(state_dict)
