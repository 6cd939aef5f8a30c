"""Transforms and distributions that are made of others."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from conformance.declare import WIDE, Array, Draw, Drawn, Tensor, Unspecified, because, require, torch
from conformance.model.values import TensorSpec
from conformance.ops.classes.distributions.arguments import on_the_simplex, point
from conformance.ops.classes.distributions.base import Distribution, holds, summed
from conformance.ops.classes.distributions.family import family
from conformance.ops.classes.distributions.transforms import (
    LOG_CANCELS,
    AffineTransform,
    ExpTransform,
    Shape,
    Transform,
    inside,
    short_vectors,
    transform,
)
from conformance.ops.families.sampling.evidence import Facts
from conformance.spec.instances import attribute, method, new

# Every drawn composition is defined on the first range, and reaches all of the second.
_X, _Y = (-1, 1), (0.125, 0.875)


def _part(d: Draw, name: str, shape: Shape = ()) -> Any:
    if name != "Affine":
        return new(f"distribution.{name}Transform")
    tensor = TensorSpec(shape, d.dtype_from(WIDE, "loc"))
    return new("distribution.AffineTransform", tensor, tensor)


def _parts(*options: str) -> Drawn:
    return Drawn(lambda d: [_part(d, name) for name in d.pick("parts", options).split()])


def _chain(d: Draw) -> Any:
    if d.pick("lengthens", (False, True)):
        return [_part(d, "Affine"), _part(d, "StickBreaking")]
    return _parts("Exp", "Affine Sigmoid", "Affine Affine Tanh").function(d)


@transform(
    "ChainTransform",
    short_vectors(*_X),
    Tensor(WIDE, "... k+1", values=on_the_simplex, grad=False, last_block=32),
    transforms=Drawn(_chain),
)
class ChainTransform(Transform):
    def __init__(self, transforms: Sequence[Transform]) -> None:
        self.parts = transforms
        for part in transforms:
            lacking = max(part.axes_in - self.axes_out, 0)
            self.axes_in += lacking
            self.axes_out += lacking + part.axes_out - part.axes_in

    def forward(self, x: Array) -> Array:
        for part in self.parts:
            x = part.forward(x)
        return x

    def inverse(self, y: Array) -> Array:
        for part in reversed(self.parts):
            y = part.inverse(y)
        return y

    def log_det(self, x: Array) -> Array:
        total, axes = 0, self.axes_in
        for part in self.parts:
            total = total + summed(part.log_det(x), axes - part.axes_in)
            axes += part.axes_out - part.axes_in
            x = part.forward(x)
        return total

    def forward_shape(self, shape: Sequence[int]) -> Shape:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return tuple(shape)

    def inverse_shape(self, shape: Sequence[int]) -> Shape:
        for part in reversed(self.parts):
            shape = part.inverse_shape(shape)
        return tuple(shape)


def _one_part(d: Draw) -> Any:
    return _part(d, d.pick("part", ("Exp", "Tanh", "Affine")), (1, 1))


@transform(
    "IndependentTransform",
    inside(*_X, "... m n"),
    inside(*_Y, "... m n"),
    base=Drawn(_one_part),
    reinterpreted_batch_rank=[1, 2],
    formula_scale=LOG_CANCELS,
)
class IndependentTransform(ChainTransform):
    def __init__(self, base: Transform, reinterpreted_batch_rank: int) -> None:
        require(reinterpreted_batch_rank > 0, "reinterpreted_batch_rank must be positive")
        self.parts = [base]
        self.axes_in = base.axes_in + reinterpreted_batch_rank
        self.axes_out = base.axes_out + reinterpreted_batch_rank


def _stacked(d: Draw) -> list[int]:
    shape = [d.dim("m"), d.dim("n")]
    shape.insert(d.axis % 3, len(d.transforms))
    return shape


@transform(
    "StackTransform",
    inside(*_X, _stacked),
    inside(*_Y, _stacked),
    transforms=_parts("Exp", "Tanh Sigmoid", "Sigmoid Exp Tanh"),
    axis=[1, -1],
    formula_scale=LOG_CANCELS,
)
class StackTransform(Transform):
    def __init__(self, transforms: Sequence[Transform], axis: int = 0) -> None:
        holds(not any(part.axes_in for part in transforms), "each transform works element by element")
        self.parts, self.axis = transforms, axis

    def _each(self, member: str, values: Array) -> Array:
        require(-values.ndim <= self.axis < values.ndim, "axis is out of range")
        require(values.shape[self.axis] == len(self.parts), "there must be one slice for each transform")
        slices = values.unbind(self.axis)
        return torch.stack([getattr(part, member)(item) for part, item in zip(self.parts, slices)], self.axis)

    def forward(self, x: Array) -> Array:
        return self._each("forward", x)

    def inverse(self, y: Array) -> Array:
        return self._each("inverse", y)

    def log_det(self, x: Array) -> Array:
        return self._each("log_det", x)


def _base(*names: str) -> Drawn:
    def draw(d: Draw) -> Any:
        tensor = TensorSpec(d.shape_from("2 m n"), d.dtype_from(WIDE, "base"))
        return new(f"distribution.{d.pick('base', names)}", tensor, tensor)

    return Drawn(draw)


class _OfABase(Distribution):
    base: Distribution

    def split(self, shape: Shape, axes: int) -> None:
        """The last `axes` of a draw's shape make one event."""
        require(axes <= len(shape), "the base has too few axes")
        self.batch, self.event = shape[: len(shape) - axes], shape[len(shape) - axes :]
        self.dtype = self.base.dtype

    def batch_shape(self) -> Shape:
        return self.batch

    def event_shape(self) -> Shape:
        return self.event


@family(
    "Independent",
    "mean variance entropy log_prob prob sample",
    facts=lambda sample, a, dtype: a.base.facts(sample, dtype),
    value=point(_Y, "2 m n|s 2 m n"),
    base=_base("Normal", "Beta"),
    reinterpreted_batch_rank=[1, 2],
)
class Independent(_OfABase):
    def __init__(self, base: Distribution, reinterpreted_batch_rank: int) -> None:
        require(reinterpreted_batch_rank > 0, "reinterpreted_batch_rank must be positive")
        self.base, self.axes = base, reinterpreted_batch_rank
        self.split(base.batch_shape() + base.event_shape(), len(base.event_shape()) + self.axes)

    def facts(self, sample: Array, dtype: str) -> Facts:
        return self.base.facts(sample, dtype)

    def mean(self) -> Array:
        return self.base.mean()

    def variance(self) -> Array:
        return self.base.variance()

    def entropy(self) -> Array:
        return summed(self.base.entropy(), self.axes)

    def log_prob(self, value: Array) -> Array:
        return summed(self.base.log_prob(self.point(value)), self.axes)


def _transformed_facts(sample: Array, a: Any, dtype: str) -> Facts:
    if not all(isinstance(part, AffineTransform | ExpTransform) for part in a.transforms):
        raise Unspecified("a transform that saturates leaves too few digits to undo it")
    draws = ChainTransform(a.transforms).inverse(torch.from_numpy(sample))
    facts: Facts = a.base.facts(draws.detach().numpy(), dtype)
    return facts


_UNDONE = _parts("Exp", "Affine", "Affine Exp")


@family(
    "TransformedDistribution",
    "log_prob prob sample rsample",
    facts=_transformed_facts,
    value=point(_Y, "2 m n|s 2 m n"),
    base=_base("Normal", "Laplace"),
    transforms=_parts("Exp", "Affine", "Affine Sigmoid", "Tanh"),
)
class TransformedDistribution(_OfABase):
    def __init__(self, base: Distribution, transforms: Sequence[Transform]) -> None:
        self.base, self.chain = base, ChainTransform(transforms)
        self.axes_in = max(self.chain.axes_in, len(base.event_shape()))
        shape = self.chain.forward_shape(base.batch_shape() + base.event_shape())
        self.split(shape, self.axes_in + self.chain.axes_out - self.chain.axes_in)

    def facts(self, sample: Array, dtype: str) -> Facts:
        return _transformed_facts(sample, SimpleNamespace(base=self.base, transforms=self.chain.parts), dtype)

    @attribute(transforms=_parts("StickBreaking", "Exp StickBreaking"))
    def event_shape(self) -> Shape:
        return self.event

    def log_prob(self, value: Array) -> Array:
        x = self.chain.inverse(self.point(value))
        of_the_base = summed(self.base.log_prob(x), self.axes_in - len(self.base.event_shape()))
        return of_the_base - summed(self.chain.log_det(x), self.axes_in - self.chain.axes_in)

    @method(transforms=_UNDONE)
    def sample(self, shape: Sequence[int] = ()) -> Array:
        return super().sample(shape)

    @method(transforms=_UNDONE, grad=because("the base's own rsample is where the gradient of a draw is judged", False))
    def rsample(self, shape: Sequence[int] = ()) -> Array:
        return self.sample(shape)
