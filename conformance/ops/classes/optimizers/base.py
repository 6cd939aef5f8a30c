"""What the optimizers share: groups of parameters, clipping, weight decay and the saved state."""

from typing import Any

from conformance.declare import Array, Unspecified, require, torch
from conformance.spec.instances import Instance, action, method

Moments = dict[str, Any]


class Optimizer(Instance):
    """A subclass gives `update`, and calls `start` in its `__init__`."""

    def start(self, learning_rate: Any, parameters: Any, weight_decay: Any, grad_clip: Any, **settings: Any) -> None:
        """A group of parameters may have its own value of each setting. Its `learning_rate` scales the optimizer's."""
        require(isinstance(parameters, list | tuple) and len(parameters), "parameters must be a list")
        groups = parameters if isinstance(parameters[0], dict) else [{"params": parameters}]
        usual = {"learning_rate": 1.0, "weight_decay": weight_decay, "grad_clip": grad_clip, **settings}
        self.groups = [usual | group for group in groups]
        self.learning_rate = learning_rate
        self.kept: dict[int, Moments] = {}  # by the parameter's id

    def update(self, value: Array, gradient: Array, moments: Moments, rate: float, group: dict[str, Any]) -> Array:
        """The parameter's next value. `moments` is empty at first; assign new values to it."""
        raise NotImplementedError

    def moments_of(self, parameter: Array) -> Moments:
        return self.kept.get(id(parameter), {})

    @method()
    def get_lr(self) -> float:
        return float(self.learning_rate() if callable(self.learning_rate) else self.learning_rate)

    @action()
    def step(self) -> None:
        """A parameter that has no gradient is left alone. Clipping comes before weight decay."""
        for group in self.groups:
            parameters = [parameter for parameter in group["params"] if parameter.grad is not None]
            gradients = [parameter.grad.to_dense() for parameter in parameters]
            if group["grad_clip"] is not None:
                gradients = group["grad_clip"].clipped(gradients)
            rate = self.get_lr() * group["learning_rate"]
            for parameter, gradient in zip(parameters, gradients):
                value, moments = parameter.detach(), self.kept.setdefault(id(parameter), {})
                value.copy_(self.update(value, self.decayed(gradient, value, group), moments, rate, group))

    def decayed(self, gradient: Array, value: Array, group: dict[str, Any]) -> Array:
        """A number is the coefficient of L2 decay."""
        decay = group["weight_decay"]
        if decay is None:
            return gradient
        return gradient + (decay.gradient(value) if isinstance(decay, Instance) else decay * value)

    @action()
    def clear_grad(self, set_to_zero: bool = True) -> None:
        """A gradient of zeros still moves a parameter that has momentum or decay."""
        for group in self.groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    parameter.grad = torch.zeros_like(parameter) if set_to_zero else None

    @action()
    def state_dict(self) -> dict[str, Any]:
        scheduler = self.learning_rate.state_dict() if isinstance(self.learning_rate, Instance) else None
        return {"moments": self.kept, "scheduler": scheduler}

    @action()
    def set_state_dict(self, state_dict: Any) -> None:
        if not isinstance(state_dict, dict) or "moments" not in state_dict:
            raise Unspecified("this is no optimizer's state")
        self.kept = {key: dict(moments) for key, moments in state_dict["moments"].items()}
        if state_dict["scheduler"] is not None and isinstance(self.learning_rate, Instance):
            self.learning_rate.set_state_dict(state_dict["scheduler"])
