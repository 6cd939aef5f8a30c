"""Adam and its relatives, each by the formula in its documentation."""

from typing import Any

from conformance.declare import OMIT, Array, Draw, Unspecified, torch
from conformance.ops.classes.optimizers.adaptive import EPSILON
from conformance.ops.classes.optimizers.base import Moments, Optimizer, Step, average, require_fractions
from conformance.ops.classes.optimizers.training import (
    BY_FEATURE,
    DECAY,
    MASTER_WEIGHTS,
    MULTI_TENSOR,
    Setting,
    optimizer,
)
from conformance.spec.classes import declared_class

_AVERAGES = ("moment1", "moment2")
_SETTINGS: dict[str, Any] = {"beta1": Setting(0.5, 0.875), "beta2": Setting(0.75, 0.9375), "epsilon": EPSILON}


def _amsgrad(d: Draw) -> Any:
    """Older releases lack it, and could not run the programs that have it."""
    return True if d.rng.random() < 0.2 else OMIT


def _adam(*features: str) -> dict[str, Any]:
    """Kernels differ in where they add epsilon. So it is too small to matter, except in the programs that test it."""
    programs = optimizer(_AVERAGES, ("sparse", "lazy", *MASTER_WEIGHTS, *features), weight_decay=0.25, beta1=0.25)
    return programs | _SETTINGS | {"epsilon": Setting(2.0**-70), "lazy_mode": BY_FEATURE, "amsgrad": _amsgrad}


def _averages(gradient: Array, moments: Moments, s: Step) -> tuple[Array, Array]:
    return average(moments, "moment1", s.beta1, gradient), average(moments, "moment2", s.beta2, gradient.square())


@declared_class("optimizer.Adam", weight_decay=DECAY, use_multi_tensor=BY_FEATURE, **_adam(*MULTI_TENSOR))
class Adam(Optimizer):
    """As documented, epsilon is added before the second moment's bias is corrected. torch adds it afterwards."""

    documented_unlike_torch = "epsilon is added before the second moment's bias is corrected"

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        use_multi_tensor: bool = False,
        amsgrad: bool = False,
    ) -> None:
        require_fractions(beta1=beta1, beta2=beta2)
        modes = {"lazy_mode": lazy_mode, "multi_precision": multi_precision, "amsgrad": amsgrad}
        self.start(
            learning_rate, parameters, weight_decay, grad_clip, beta1=beta1, beta2=beta2, epsilon=epsilon, **modes
        )

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        before = dict(moments)
        new = value - s.rate * self.direction(value, gradient, moments, s)
        if not s.lazy_mode:
            return new
        for name in moments.keys() & {*_AVERAGES, "moment2_max"}:
            moments[name] = torch.where(s.rows, moments[name], before.get(name, 0))
        return torch.where(s.rows, new, value)

    def direction(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        first, second = _averages(gradient, moments, s)
        if s.amsgrad:
            second = moments["moment2_max"] = torch.maximum(second, moments.get("moment2_max", second))
        root_bias = (1 - s.beta2**s.count) ** 0.5
        epsilon = s.epsilon * root_bias if self.follows_torch else s.epsilon
        return root_bias / (1 - s.beta1**s.count) * first / (second.sqrt() + epsilon)


@declared_class("optimizer.AdamW", weight_decay=Setting(0.125, 0.0, 1), **_adam())
class AdamW(Adam):
    """As documented, epsilon is added before the second moment's bias is corrected. torch adds it afterwards."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        parameters: Any = None,
        weight_decay: Any = 0.01,
        *,
        grad_clip: Any = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        amsgrad: bool = False,
    ) -> None:
        modes = {"lazy_mode": lazy_mode, "multi_precision": multi_precision, "amsgrad": amsgrad}
        super().__init__(learning_rate, beta1, beta2, epsilon, parameters, weight_decay, grad_clip, **modes)

    def decayed(self, gradient: Array, value: Array, s: Step) -> Array:
        return gradient

    def direction(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        """The decay takes the plain rate, as in the paper that the documentation cites. Its formula reuses the name."""
        return super().direction(value, gradient, moments, s) + s.weight_decay * value


class _WithTwoBetas(Optimizer):
    takes_sparse = False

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
        require_fractions(beta1=beta1, beta2=beta2)
        self.start(learning_rate, parameters, weight_decay, grad_clip, beta1=beta1, beta2=beta2, epsilon=epsilon)


@declared_class(
    "optimizer.Adamax",
    weight_decay=DECAY,
    **_SETTINGS,
    **optimizer(["moment", "inf_norm"], weight_decay=0.25, beta1=0.25),
)
class Adamax(_WithTwoBetas):
    """Epsilon is added to the decayed norm. torch adds it to the gradient's magnitude."""

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        first = average(moments, "moment", s.beta1, gradient)
        norm = moments["inf_norm"] = torch.maximum(gradient.abs(), s.beta2 * moments.get("inf_norm", 0) + s.epsilon)
        return value - s.rate / (1 - s.beta1**s.count) * first / norm


@declared_class(
    "optimizer.NAdam",
    momentum_decay=Setting(0.5, 2.0**-8),
    weight_decay=DECAY,
    **_SETTINGS,
    **optimizer(_AVERAGES, weight_decay=0.25, beta1=0.25),
)
class NAdam(Optimizer):
    takes_sparse = False

    def __init__(
        self,
        learning_rate: Any = 0.002,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        momentum_decay: float = 0.004,
        parameters: Any = None,
        weight_decay: Any = None,
        grad_clip: Any = None,
    ) -> None:
        require_fractions(beta1=beta1, beta2=beta2)
        self.start(
            learning_rate,
            parameters,
            weight_decay,
            grad_clip,
            beta1=beta1,
            beta2=beta2,
            epsilon=epsilon,
            momentum_decay=momentum_decay,
        )

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        first, second = _averages(gradient, moments, s)
        now, then = (s.beta1 * (1 - 0.96 ** (count * s.momentum_decay) / 2) for count in (s.count, s.count + 1))
        product = moments["product"] = moments.get("product", 1) * now
        ahead = then * first / (1 - product * then) + (1 - now) * gradient / (1 - product)
        return value - s.rate * ahead / ((second / (1 - s.beta2**s.count)).sqrt() + s.epsilon)


# The rectified step comes only after the fifth.
@declared_class(
    "optimizer.RAdam", weight_decay=DECAY, **_SETTINGS, **optimizer(_AVERAGES, steps=8, weight_decay=0.25, beta1=0.25)
)
class RAdam(_WithTwoBetas):
    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        first, second = _averages(gradient, moments, s)
        change = s.rate * first / (1 - s.beta1**s.count)
        power = s.beta2**s.count
        limit = 2 / (1 - s.beta2) - 1
        length = limit - 2 * s.count * power / (1 - power)
        if length <= 5:
            return value - change
        rectifier = ((length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length)) ** 0.5
        return value - change * rectifier * (1 - power) ** 0.5 / (second.sqrt() + s.epsilon)


@declared_class(
    "optimizer.Lamb",
    lamb_weight_decay=Setting(0.125, 0.0),
    always_adapt=[True],
    **_SETTINGS,
    **optimizer(_AVERAGES, ("sparse", *MASTER_WEIGHTS), lamb_weight_decay=0.25, beta1=0.25),
)
class Lamb(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        lamb_weight_decay: float = 0.01,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-6,
        parameters: Any = None,
        grad_clip: Any = None,
        *,
        multi_precision: bool = False,
        always_adapt: bool = False,
    ) -> None:
        settings = {
            "lamb_weight_decay": lamb_weight_decay,
            "multi_precision": multi_precision,
            "always_adapt": always_adapt,
        }
        self.start(learning_rate, parameters, None, grad_clip, beta1=beta1, beta2=beta2, epsilon=epsilon, **settings)

    def update(self, value: Array, gradient: Array, moments: Moments, s: Step) -> Array:
        """The bias is corrected by 1 - beta**t, as in the cited paper. The documented formula drops the 1."""
        first, second = _averages(gradient, moments, s)
        ratio = first / (1 - s.beta1**s.count) / ((second / (1 - s.beta2**s.count)).sqrt() + s.epsilon)
        change = ratio + s.lamb_weight_decay * value
        adapts = s.always_adapt or s.lamb_weight_decay > 0
        if not adapts or not change.any():
            return value - s.rate * change
        if not value.any():
            raise Unspecified("by the formula a parameter of zeros never moves, and implementations differ")
        return value - s.rate * value.norm() / change.norm() * change
