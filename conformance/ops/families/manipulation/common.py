"""What the APIs that only move elements share: their comparison, their dtypes and their kinds of argument."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.declare import (
    BOOL,
    COMPLEX,
    INDEX,
    WIDE,
    Array,
    Axis,
    Declaration,
    Draw,
    Drawn,
    DType,
    Values,
    as_tensor,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.model.dtypes import is_complex, is_inexact
from conformance.model.values import DTypeName, TensorSpec, Value
from conformance.ops.families.common import USUAL, listed
from conformance.spec.declaration import Answer

BASIC = (*WIDE, *INDEX)
MOST = (*USUAL, *COMPLEX, *BOOL)

INPUT_SIZE = {"input": "x", "size": "shape"}


def moves(names: str, /, **described: Any) -> Callable[[Answer], Declaration]:
    """Declare an API whose outputs are copies of its inputs' elements, bit for bit."""
    return op(names, exact=True, signed_zeros=True, numpy_native=True, **described)


@dataclass
class AxisBy(Axis):
    """An axis that a function draws, because a shape or another axis depends on it."""

    function: Callable[[Draw], Value] = lambda d: some_axis(d)

    def draw(self, d: Draw, name: str) -> Value:
        return self.function(d)


@dataclass
class AxisList(AxisBy):
    """Axes that can only be a list, so that a wrong value is a list too."""

    name: str = "axes"

    def invalid_values(self, d: Draw) -> Sequence[Value]:
        axes, rank = d.argument(self.name), d.argument(self.of).ndim
        repeated = [[*axes[:-1], axes[0]]] if len(axes) > 1 else []
        return [[*axes[:-1], rank], [-rank - 1, *axes[1:]], axes[1:], *repeated]


class Sizes(Drawn):
    """A list of integers. Where the API allows tensors, sweeps also try a 0-d one inside the list."""

    def draw(self, d: Draw, name: str) -> Value:
        sizes = self.function(d)
        mixable = self.tensor and d.aspect == "arguments" and isinstance(sizes, list) and len(sizes) > 0
        if mixable and d.pick(f"{name} holds a tensor", (False, True)):
            return [as_tensor(sizes[0], "int32"), *sizes[1:]]
        return sizes


class PaddleDType(DType):
    """Paddle's docs and traces also call bfloat16 "uint16"."""

    def plain(self, value: Value) -> Value:
        plain = super().plain(value)
        return DTypeName("bfloat16") if isinstance(plain, DTypeName) and plain.name == "uint16" else plain


def some_axis(d: Draw, rank: int | None = None, label: str = "axis") -> int:
    """An axis in any of its spellings: of the call's leading dimensions, unless a rank is given."""
    return some_position(d, len(d.leading(at_least=1)) if rank is None else rank, label)


def some_position(d: Draw, length: int, label: str) -> int:
    if not length:
        raise IndexError("there is no position to draw")  # the sweep drops this call
    forms = {"first": 0, "last": length - 1, "middle": length // 2, "-1": -1, "-length": -length}
    return forms[d.pick(label, list(forms))]


def some_axes(d: Draw, rank: int, count: int, label: str = "axes") -> list[int]:
    """Distinct axes, in any order and sign."""
    axes = list(range(rank))
    order = d.pick(f"{label} order", ("first", "last", "descending", "shuffled"))
    orders = {"first": axes, "last": axes[rank - count :], "descending": axes[::-1]}
    chosen = orders[order][:count] if order in orders else d.rng.sample(axes, count)
    signs = d.pick(f"{label} signs", ((0, 0), (1, 1), (0, 1)))
    return [axis - rank * signs[at % 2] for at, axis in enumerate(chosen)]


def smaller(d: Draw, shape: Sequence[int], label: str) -> list[int]:
    """A shape that broadcasts to `shape`."""
    sizes = list(shape)
    forms = {
        "whole": sizes,
        "lower rank": sizes[1:],
        "leading 1": [1, *sizes[1:]][: len(sizes)],
        "trailing 1": [*sizes[:-1], 1][: len(sizes)],
        "ones": [1] * len(sizes),
        "0-d": [],
    }
    return forms[d.pick(f"broadcast of {label}", list(forms))]


def integers(value: Any) -> list[int]:
    items = listed(value)
    require(not any(isinstance(item, list) for item in items), "a tensor inside a list must have one element")
    return [int(item) for item in items]


def slots(value: Any) -> list[int | None]:
    """In a maker: a list argument's integers, with None for each that a tensor stands for."""
    if isinstance(value, TensorSpec):
        return [None] * value.size
    return [None if isinstance(item, TensorSpec) else item for item in listed(value)]


def own_part(v: Values, whole: Sequence[int]) -> Any:
    """In a maker: the items of a whole list argument that this tensor stands for."""
    return np.resize(whole[v.item :], v.size)


def require_fits(shape: Sequence[int], target: Sequence[int], what: str) -> None:
    fits = require_broadcast(shape, target) == tuple(target)
    require(fits, f"{what} of shape {list(shape)} does not broadcast to {list(target)}")


def require_one_dtype(tensors: Sequence[Array]) -> None:
    require(len(tensors), "the list holds no tensor")
    require(len({tensor.dtype for tensor in tensors}) == 1, "the tensors must have one dtype")


def working_dtype(name: str) -> Any:
    """For the truth, which is computed with float64 as the default dtype, every float is wide."""
    if is_inexact(name) and torch.get_default_dtype() == torch.float64:
        return torch.complex128 if is_complex(name) else torch.float64
    return getattr(torch, name)


def torch_scalar(value: Any, dtype: Any) -> Array:
    """A number or tensor at a dtype. A number is rounded once, and overflows to infinity where torch would refuse."""
    if not isinstance(value, torch.Tensor):
        value = torch.from_numpy(np.array(value))
    return (value.real if value.is_complex() and not dtype.is_complex else value).to(dtype)


def numpy_scalar(value: Any, dtype: Any) -> Array:
    array = np.asarray(value)
    return (array.real if np.dtype(dtype).kind != "c" else array).astype(dtype)
