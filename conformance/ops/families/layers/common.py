"""What the layers share: data formats, checked options, and results that have nothing to compute."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import Array, Choice, Declaration, Draw, op, require

FORMATS = {1: ("NCL", "NLC"), 2: ("NCHW", "NHWC"), 3: ("NCDHW", "NDHWC")}
EVERY_FORMAT = ("NC", *FORMATS[1], *FORMATS[2], *FORMATS[3])
ON_REQUEST: dict[str, Any] = dict(writes="x", changes_if="inplace")

Declare = Callable[[Callable[..., Any]], Declaration]


def layer(names: str, /, **described: Any) -> Declare:
    """`op` for names under paddle.nn.functional."""
    return op(" ".join(f"nn.functional.{name}" for name in names.split()), **described)


def forked(names: str, /, **described: Any) -> Declare:
    """A layer whose two answers read their arguments together, and fork on `is_numpy` for the arithmetic."""

    def declare(answer: Callable[..., Any]) -> Declaration:
        declaration = layer(names, **described)(answer)
        declaration.numpy(answer)
        return declaration

    return declare


def is_numpy(x: Array) -> bool:
    return isinstance(x, np.ndarray | np.generic)


class Checked(Choice):
    """A choice, with a rule that any value must keep."""

    def __init__(self, *options: Any, valid: Callable[[Any], Any], rule: str, **common: Any) -> None:
        super().__init__(*options, **common)
        self.valid, self.rule = valid, rule

    def check(self, name: str, value: Any, args: dict[str, Any]) -> None:
        require(self.valid(value), f"{name} must be {self.rule}")


def one_of(*options: Any) -> Checked:
    return Checked(*options, valid=options.__contains__, rule=f"one of {options}", invalid=["unknown"])


def positive(*options: Any, **common: Any) -> Checked:
    return Checked(*options, valid=lambda value: value > 0, rule="positive", invalid=[0, -1], **common)


def is_last(data_format: str | None) -> bool:
    """Whether the channels come last."""
    return data_format is not None and data_format.upper()[1:2] != "C"


def moved(x: Array, source: int, destination: int) -> Array:
    return np.moveaxis(x, source, destination) if is_numpy(x) else x.movedim(source, destination)


def channels_first(x: Array, data_format: str | None) -> Array:
    return moved(x, -1, 1) if is_last(data_format) else x


def restored(x: Array, data_format: str | None) -> Array:
    return moved(x, 1, -1) if is_last(data_format) else x


def images(x: Array, rank: int, data_format: str | None = None) -> Array:
    """A batch with `rank` spatial axes, channels first."""
    require(x.ndim == rank + 2, f"x must have {rank + 2} dimensions")
    return channels_first(x, data_format)


def spatial_shape(shape: Sequence[int], data_format: str | None) -> tuple[int, ...]:
    return tuple(shape[1:-1] if is_last(data_format) else shape[2:])


def laid_out(batch: int, channels: int, sizes: Sequence[int], data_format: str | None) -> list[int]:
    return [batch, *sizes, channels] if is_last(data_format) else [batch, channels, *sizes]


def drawn_sizes(d: Draw, rank: int, usual: Sequence[int] = (2, 3, 4, 5)) -> list[int]:
    return [d.dim(name, usual) for name in "dhw"[3 - rank :]]


def drawn_batch(d: Draw, sizes: Sequence[int], data_format: str | None, channel_factor: int = 1) -> list[int]:
    return laid_out(d.dim("n", (2, 3)), channel_factor * d.dim("c", (2, 3)), sizes, data_format)


def drawn_in_format(d: Draw, channel_factor: int = 1) -> list[int]:
    """A shape with as many dimensions as the call's data format has letters."""
    return drawn_batch(d, drawn_sizes(d, len(d.data_format) - 2), d.data_format, channel_factor)


def per_axis(value: Any, rank: int, name: str, least: int = 1) -> list[int]:
    """An argument that is one integer for all spatial axes, or one for each."""
    values = list(value) if isinstance(value, list | tuple) else [value] * rank
    require(len(values) == rank, f"{name} must have {rank} items")
    require(all(item is not None and item >= least for item in values), f"{name} must be at least {least}")
    return [int(item) for item in values]


def per_channel(values: Array, rank: int) -> Array:
    """A vector, shaped to broadcast along axis 1."""
    return values.reshape([len(values)] + [1] * (rank - 2))


def along(values: Array, axis: int, rank: int) -> Array:
    """A vector, shaped to broadcast along an axis."""
    return values.reshape([len(values)] + [1] * (rank - 1 - axis))


def zeros_from(shape: Sequence[int], *inputs: Array) -> Array:
    """Zeros that depend on the inputs, so that each gets a gradient. For the empty cases that torch refuses."""
    if is_numpy(inputs[0]):
        return np.zeros(shape, inputs[0].dtype)
    return inputs[0].new_zeros(tuple(shape)) + sum(x.flatten()[:0].sum(dtype=x.dtype) for x in inputs)


def is_empty(x: Array) -> bool:
    return 0 in x.shape
