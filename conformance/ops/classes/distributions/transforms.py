"""Transforms of random variables, each by the formula in its documentation."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from conformance.declare import (
    WIDE,
    Array,
    Drawn,
    Tensor,
    Unspecified,
    because,
    functional,
    may_refuse,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.classes.distributions.arguments import (
    INSIDE,
    Numbers,
    numbers,
    on_the_simplex,
)
from conformance.ops.classes.distributions.base import as_tensors, holds
from conformance.ops.classes.distributions.family import mark_member
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance, method

Shape = tuple[int, ...]

LOG_CANCELS = because("a logarithm near 0 carries the rounding of its argument, which is near 1", lambda a: 1.0)
_REAL = Numbers(WIDE, "...", ("tensor",), fills=(*INSIDE, "tails", "tiny"))
_VECTORS = Numbers(WIDE, "... k", ("tensor",), fills=(*INSIDE, "offset"))


def inside(low: float, high: float, shape: Any = "...") -> Numbers:
    return numbers((low, high), shape, ("tensor",))


def short_vectors(low: float, high: float) -> Numbers:
    """For stick breaking. The gradient of a running product may take quadratic time, which would look like a hang."""
    return replace(inside(low, high, "... k"), last_block=32)


def _shape_like(param: Tensor) -> Drawn:
    return Drawn(lambda d: list(d.shape_from(param.shape, "shape")))


def transform(name: str, x: Tensor, y: Tensor, injective: bool = True, **parameters: Any) -> Any:
    """`x` is a point of the domain, and `y` one of the codomain."""
    members = {
        "forward": {"x": x},
        "inverse": {"y": y, "formula_scale": LOG_CANCELS},
        "forward_shape": {"shape": _shape_like(x)},
        "inverse_shape": {"shape": _shape_like(y)},
    }
    if injective:
        members["forward_log_det_jacobian"] = {"x": x, "formula_scale": LOG_CANCELS}
        members["inverse_log_det_jacobian"] = {"y": y, "formula_scale": LOG_CANCELS}

    def declare(kind: type["Transform"]) -> Any:
        for member, described in members.items():
            mark_member(kind, member, described)
        return declared_class(f"distribution.{name}", **parameters)(kind)

    return declare


class Transform(Instance):
    """A subclass gives `forward`, `inverse` and `log_det`."""

    axes_in = axes_out = 0  # how many of the last axes make one event

    def forward(self, x: Array) -> Array:
        raise NotImplementedError

    def inverse(self, y: Array) -> Array:
        raise NotImplementedError

    def log_det(self, x: Array) -> Array:
        """One number for each event of `x`."""
        raise Unspecified("a transform that is not injective has no Jacobian determinant")

    def forward_log_det_jacobian(self, x: Array) -> Array:
        return self.log_det(x)

    def inverse_log_det_jacobian(self, y: Array) -> Array:
        return -self.forward_log_det_jacobian(self.inverse(y))

    def forward_shape(self, shape: Sequence[int]) -> Shape:
        return tuple(shape)

    def inverse_shape(self, shape: Sequence[int]) -> Shape:
        return self.forward_shape(shape)


@transform("AbsTransform", _REAL, inside(0, 3), injective=False)
class AbsTransform(Transform):
    """The inverse is the pair of both preimages."""

    def forward(self, x: Array) -> Array:
        return x.abs()

    def inverse(self, y: Array) -> Array:
        return -y, y.clone()


@transform(
    "AffineTransform",
    _REAL,
    _REAL,
    loc=inside(-3, 3, "*"),
    scale=Tensor(WIDE, "*", values=lambda v: v.uniform(0.25, 3) * v.rng.choice([-1, 1], v.shape)),
)
class AffineTransform(Transform):
    """The log determinant has the shape of `scale`, as in the documented example. In torch it has the shape of x."""

    def __init__(self, loc: Array, scale: Array) -> None:
        self.loc, self.scale = as_tensors(loc, scale)

    def forward(self, x: Array) -> Array:
        self.forward_shape(x.shape)
        return self.loc + self.scale * x

    def inverse(self, y: Array) -> Array:
        self.forward_shape(y.shape)
        return (y - self.loc) / self.scale

    def log_det(self, x: Array) -> Array:
        return self.scale.abs().log().expand(self.forward_shape(x.shape))

    def forward_log_det_jacobian(self, x: Array) -> Array:
        return self.scale.abs().log()

    def forward_shape(self, shape: Sequence[int]) -> Shape:
        return require_broadcast(shape, self.loc.shape, self.scale.shape)


@transform("ExpTransform", _REAL, inside(0.125, 8))
class ExpTransform(Transform):
    def forward(self, x: Array) -> Array:
        return x.exp()

    def inverse(self, y: Array) -> Array:
        return y.log()

    def log_det(self, x: Array) -> Array:
        return x.clone()


@transform(
    "PowerTransform",
    inside(0.125, 3),
    inside(0.125, 3),
    power=Tensor(WIDE, "*", values=lambda v: v.rng.choice([-1.5, 0.5, 1, 2, 3], v.shape)),
)
class PowerTransform(Transform):
    def __init__(self, power: Array) -> None:
        self.power = power

    def forward(self, x: Array) -> Array:
        self.forward_shape(x.shape)
        return x**self.power

    def inverse(self, y: Array) -> Array:
        self.forward_shape(y.shape)
        return y ** (1 / self.power)

    def log_det(self, x: Array) -> Array:
        self.forward_shape(x.shape)
        return (self.power * x ** (self.power - 1)).abs().log()

    def forward_shape(self, shape: Sequence[int]) -> Shape:
        return require_broadcast(shape, self.power.shape)


@transform("SigmoidTransform", _REAL, inside(0.02, 0.98))
class SigmoidTransform(Transform):
    @method(elementwise=True)
    def forward(self, x: Array) -> Array:
        return x.sigmoid()

    def inverse(self, y: Array) -> Array:
        return y.logit()

    def log_det(self, x: Array) -> Array:
        return functional.logsigmoid(x) + functional.logsigmoid(-x)


@transform("TanhTransform", _REAL, inside(-0.98, 0.98))
class TanhTransform(Transform):
    @method(elementwise=True)
    def forward(self, x: Array) -> Array:
        return x.tanh()

    def inverse(self, y: Array) -> Array:
        return y.atanh()

    def log_det(self, x: Array) -> Array:
        return math.log(4) + functional.logsigmoid(2 * x) + functional.logsigmoid(-2 * x)


class _ToTheSimplex(Transform):
    axes_in = axes_out = 1
    added = 0  # to the length of a vector

    def forward_shape(self, shape: Sequence[int]) -> Shape:
        require(len(shape) > 0, "a vector needs an axis")
        return (*shape[:-1], shape[-1] + self.added)

    def inverse_shape(self, shape: Sequence[int]) -> Shape:
        require(len(shape) > 0, "a vector needs an axis")
        return (*shape[:-1], shape[-1] - self.added)


@transform("SoftmaxTransform", _VECTORS, Tensor(WIDE, "... k", values=on_the_simplex), injective=False)
class SoftmaxTransform(_ToTheSimplex):
    def forward(self, x: Array) -> Array:
        self.forward_shape(x.shape)
        may_refuse(not x.shape[-1], "no vector without elements sums to 1")
        return x.softmax(-1)

    def inverse(self, y: Array) -> Array:
        self.inverse_shape(y.shape)
        return y.log()


# The inverse is defined on the simplex alone, so it has no derivative by one coordinate.
@transform(
    "StickBreakingTransform",
    short_vectors(-3, 3),
    Tensor(WIDE, "... k+1", values=on_the_simplex, grad=False, last_block=32),
)
class StickBreakingTransform(_ToTheSimplex):
    added = 1

    def _offsets(self, x: Array) -> Array:
        """These send zeros to the middle of the simplex."""
        return torch.arange(x.shape[-1], 0, -1, dtype=x.dtype).log()

    def _logs(self, x: Array) -> tuple[Array, Array]:
        """Of the share that each break takes, and of the length that it leaves."""
        self.forward_shape(x.shape)
        logits = x - self._offsets(x)
        return functional.logsigmoid(logits), functional.logsigmoid(-logits).cumsum(-1)

    def forward(self, x: Array) -> Array:
        taken, left = self._logs(x)
        return (functional.pad(taken, (0, 1)) + functional.pad(left, (1, 0))).exp()

    def inverse(self, y: Array) -> Array:
        self.inverse_shape(y.shape)
        pieces = y[..., :-1]
        return pieces.log() - (1 - pieces.cumsum(-1)).log() + self._offsets(pieces)

    def log_det(self, x: Array) -> Array:
        taken, left = self._logs(x)
        return (taken + left).sum(-1)


_EVENTS: Sequence[tuple[list[int], list[int]]] = (([2, 3], [6]), ([4], [2, 1, 2]), ([1], []))


def _events(side: int) -> Numbers:
    return inside(-3, 3, lambda d: [*d.leading(), *d.pick("events", _EVENTS)[side]])


@transform(
    "ReshapeTransform",
    _events(0),
    _events(1),
    in_event_shape=Drawn(lambda d: d.pick("events", _EVENTS)[0]),
    out_event_shape=Drawn(lambda d: d.pick("events", _EVENTS)[1]),
)
class ReshapeTransform(Transform):
    def __init__(self, in_event_shape: Sequence[int], out_event_shape: Sequence[int]) -> None:
        require(math.prod(in_event_shape) == math.prod(out_event_shape), "both events must have as many elements")
        self.before, self.after = tuple(in_event_shape), tuple(out_event_shape)
        self.axes_in, self.axes_out = len(self.before), len(self.after)

    def forward(self, x: Array) -> Array:
        return x.reshape(self.forward_shape(x.shape)).clone()

    def inverse(self, y: Array) -> Array:
        return y.reshape(self.inverse_shape(y.shape)).clone()

    def log_det(self, x: Array) -> Array:
        return x.new_zeros(_batch_of(x.shape, self.before))

    def forward_shape(self, shape: Sequence[int]) -> Shape:
        return _batch_of(shape, self.before) + self.after

    def inverse_shape(self, shape: Sequence[int]) -> Shape:
        return _batch_of(shape, self.after) + self.before


def _batch_of(shape: Sequence[int], event: Shape) -> Shape:
    axes = len(shape) - len(event)
    holds(axes >= 0 and tuple(shape[axes:]) == event, "the shape ends with that of an event")
    return tuple(shape[:axes])
