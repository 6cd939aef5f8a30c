"""What the optimizers share: groups of parameters, clipping, weight decay, master weights and the saved state."""

from types import SimpleNamespace
from typing import Any

from conformance.declare import Array, Unspecified, dtype_of, may_refuse, require, torch
from conformance.ops.families.common import HALF
from conformance.spec.instances import Instance, action, method

MASTER = "master_weights"

Moments = dict[str, Any]
Group = dict[str, Any]
# A group's settings, with `rate`, the `count` of this step from 1, and `rows`, a mask of those that have a gradient.
Step = SimpleNamespace


def average(moments: Moments, name: str, decay: Array, new: Array) -> Array:
    """Move the exponential average of this name, which starts at 0, towards `new`."""
    moments[name] = decay * moments.get(name, 0) + (1 - decay) * new
    return moments[name]


def require_fractions(**settings: float) -> None:
    for name, value in settings.items():
        require(0 <= value < 1, f"{name} must lie in [0, 1)")


class Optimizer(Instance):
    """A subclass gives `update`, and calls `start` in its `__init__`."""

    takes_sparse = True

    def start(self, learning_rate: Any, parameters: Any, weight_decay: Any, grad_clip: Any, **settings: Any) -> None:
        """A group of parameters may have its own value of each setting. Its `learning_rate` scales the optimizer's."""
        require(isinstance(parameters, list | tuple) and len(parameters), "parameters must be a list")
        groups = parameters if isinstance(parameters[0], dict) else [{"params": parameters}]
        usual = {"learning_rate": 1.0, "weight_decay": weight_decay, "grad_clip": grad_clip, **settings}
        self.groups = [usual | group for group in groups]
        self.learning_rate = learning_rate
        self.kept: dict[int, Moments] = {}  # by the parameter's id

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        """The parameter's next value. Assign new values to `moments`, which has none of them at first."""
        raise NotImplementedError

    def moments_of(self, parameter: Array) -> Moments:
        return self.kept.get(id(parameter), {})

    @method()
    def get_lr(self) -> float:
        return float(self.learning_rate() if callable(self.learning_rate) else self.learning_rate)

    @action()
    def set_lr(self, value: float) -> None:
        require(not callable(self.learning_rate), "a scheduler sets this optimizer's rate")
        self.learning_rate = value

    @action()
    def step(self) -> None:
        """A parameter that has no gradient is left alone. Clipping comes before weight decay."""
        moved = [(item, group) for group in self.groups for item in group["params"] if item.grad is not None]
        gradients = {id(parameter): parameter.grad.to_dense() for parameter, _ in moved}
        # A clipper is documented to see "the gradients of all parameters set in optimizer", whatever their groups.
        for clipper in {group["grad_clip"] for group in self.groups} - {None}:
            keys = [id(parameter) for parameter, group in moved if group["grad_clip"] is clipper]
            gradients.update(zip(keys, clipper.clipped([gradients[key] for key in keys])))
        for parameter, group in moved:
            self._move(parameter, gradients[id(parameter)], group)

    @action()
    def minimize(self, loss: Array) -> None:
        """In eager mode it uses the gradients that `backward` has left, as the documented examples do."""
        self.step()

    def _move(self, parameter: Array, gradient: Array, group: Group) -> None:
        may_refuse(parameter.grad.is_sparse and not self.takes_sparse, "this optimizer takes no sparse gradient")
        moments = self.kept.setdefault(id(parameter), {})
        moments["count"] = moments.get("count", 0) + 1
        value = parameter.detach()
        has_master = group.get("multi_precision") and dtype_of(parameter) in HALF
        if has_master:
            value = moments.get(MASTER, value.to(torch.promote_types(value.dtype, torch.float32)))
        # A kernel holds its settings at the precision at which it computes, so 1 - beta carries beta's rounding.
        precision = torch.promote_types(value.dtype, torch.float32)
        numbers = {name: torch.tensor(item, dtype=precision) for name, item in group.items() if type(item) is float}
        s = Step(**group | numbers, count=moments["count"], rows=_rows_with_a_gradient(parameter))
        s.rate = self.get_lr() * s.learning_rate
        new = self.update(value, self.decayed(gradient.to(value.dtype), value, s), moments, s)
        if has_master:
            moments[MASTER] = new
        parameter.detach().copy_(new)

    def decayed(self, gradient: Array, value: Array, s: Step) -> Array:
        """A number is the coefficient of L2 decay."""
        if s.weight_decay is None:
            return gradient
        if isinstance(s.weight_decay, Instance):
            return gradient + s.weight_decay.gradient(value)  # type: ignore[attr-defined]
        return gradient + s.weight_decay * value

    @action()
    def clear_grad(self, set_to_zero: bool = True) -> None:
        """A gradient of zeros still moves a parameter that has momentum or decay."""
        for group in self.groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    parameter.grad = torch.zeros_like(parameter) if set_to_zero else None

    @action()
    def state_dict(self) -> dict[str, Any]:
        scheduler = self.learning_rate.state_dict() if callable(self.learning_rate) else None
        return {"moments": self.kept, "scheduler": scheduler}

    @action()
    def set_state_dict(self, state_dict: Any) -> None:
        if not isinstance(state_dict, dict) or "moments" not in state_dict:
            raise Unspecified("this is no optimizer's state")
        self.kept = {key: dict(moments) for key, moments in state_dict["moments"].items()}
        if state_dict["scheduler"] is not None and callable(self.learning_rate):
            self.learning_rate.set_state_dict(state_dict["scheduler"])


def _rows_with_a_gradient(parameter: Array) -> Array:
    if not parameter.grad.is_sparse:
        return torch.tensor(True)
    rows = torch.zeros(parameter.shape, dtype=torch.bool)
    rows[parameter.grad.coalesce().indices()[0]] = True
    return rows
