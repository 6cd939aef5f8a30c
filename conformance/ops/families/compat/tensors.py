"""Comparing, splitting and determinants, as torch has them."""

from itertools import pairwise
from typing import Any

import numpy as np

from conformance.declare import ALL, Array, Draw, Drawn, Tensor, Values, op, require, torch
from conformance.ops.families.dependent import EVERY_FILL
from conformance.ops.families.linalg.matrices import matrix
from conformance.ops.families.manipulation.common import MOST, AxisBy, moves
from conformance.ops.families.no_gradient import BOOLEAN_RESULT

_COMPARABLE = tuple(dtype for dtype in ALL if dtype != "bfloat16")


def _nearly_the_input(v: Values) -> Any:
    """Independent values would never be equal. These are the input's, half of the time with one of them changed."""
    values = np.resize(v.array("input"), v.size)
    if v.size and v.rng.random() < 0.5:
        place = v.rng.integers(v.size)
        values[place] = values[place] == 0
    return values


def _other_shape(d: Draw) -> list[int]:
    shape = list(d.input.shape)
    return [shape, shape, [1, *shape], shape[::-1]][d.pick("shape of other", range(4))]


@op(
    "compat.equal",
    input=Tensor(_COMPARABLE, fills=EVERY_FILL),
    other=Tensor(_COMPARABLE, _other_shape, values=_nearly_the_input),
    grad=BOOLEAN_RESULT,
)
def equal(input: Array, other: Array) -> bool:
    return bool(torch.equal(input, other))


equal.numpy(lambda input, other: bool(np.array_equal(input, other)))


def _split_length(d: Draw) -> int:
    return int(d.tensor.shape[d.argument("dim")])


def _size_or_sections(d: Draw) -> Any:
    length = _split_length(d)
    half = length // 2
    forms = (1, half + 1, length + 1, [length], [half, length - half], (length - half, 0, half))
    return forms[d.pick("sections", range(len(forms)))]


@moves(
    "compat.split",
    tensor=Tensor((*MOST, "uint8", "int8"), "...+"),
    split_size_or_sections=Drawn(
        _size_or_sections, invalid=lambda d: [-1, [_split_length(d), 1], [-1, _split_length(d) + 1]]
    ),
    dim=AxisBy("tensor", tensor=True),
)
def split(tensor: Array, split_size_or_sections: Any, dim: int = 0) -> Any:
    return list(torch.split(tensor, split_size_or_sections, dim))


@split.numpy
def _(tensor: Array, sizes: Any, dim: int) -> Any:
    length = tensor.shape[dim]
    if isinstance(sizes, int):
        require(sizes > 0 or sizes == length == 0, "the size must be positive")
        return np.split(tensor, list(range(sizes, length, sizes or 1)), dim)
    require(min(sizes) >= 0 and sum(sizes) == length, "the sizes must add up to that of the axis")
    return [tensor.take(np.arange(start, end), dim) for start, end in pairwise(np.cumsum([0, *sizes]))]


@op("compat.slogdet", x=matrix("... n n"), normwise=True, terms=lambda a: a.x.shape[-1] ** 2, outputs=2)
def slogdet(x: Array) -> Any:
    return tuple(torch.linalg.slogdet(x))


slogdet.numpy(lambda x: tuple(np.linalg.slogdet(x)))
