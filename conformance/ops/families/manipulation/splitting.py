"""One tensor made into several."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from conformance.declare import ALL, OMIT, Array, Axis, Draw, Drawn, Tensor, Values, may_refuse, require, torch
from conformance.ops.families.common import INPUT_DIM, USUAL, with_size
from conformance.ops.families.dependent import capped
from conformance.ops.families.manipulation.common import MOST, AxisBy, integers, moves, own_part, slots, some_axis

_SPLIT = (*USUAL, "bool", "uint8")


def _parts(d: Draw) -> int:
    return d.pick("parts", (2, 3, 1))


def _divisible(d: Draw) -> list[int]:
    shape, axis = d.leading(at_least=1), some_axis(d)
    return with_size(shape, axis, shape[axis] * _parts(d))


def _sections(d: Draw) -> Any:
    length = d.x.shape[d.axis]
    third = length // 3
    forms = {
        "number": _parts(d),
        "sizes": [third, length - third],
        "with -1": (third, -1, third),
        "whole": [length],
        "with 0": [length, 0],
    }
    return forms[d.pick("sections", list(forms))]


def _fits(length: int, sections: Any) -> bool:
    if isinstance(sections, int):
        return sections > 0 and length % sections == 0
    sizes = slots(sections)
    known = sum(size for size in sizes if size not in (None, -1))
    return known <= length if None in sizes or -1 in sizes else known == length


def _fitting_axis(shape: Sequence[int], sections: Any) -> int:
    return next((axis for axis, length in enumerate(shape) if _fits(length, sections)), 0)


def _section_values(v: Values) -> Any:
    given = slots(v.args.num_or_sections)
    length = v.args.x.shape[int(np.ravel(v.array("axis"))[0])]
    share, over = divmod(length - sum(size for size in given if size and size > 0), given.count(None) + given.count(-1))
    return own_part(v, [share + over * (at == given.index(None)) for at in range(len(given))])


def _sizes(length: int, sections: Any) -> list[int]:
    if isinstance(sections, int):
        require(_fits(length, sections), f"{length} does not divide into {sections} equal parts")
        return [length // sections] * sections
    sizes = integers(sections)
    require(sizes.count(-1) <= 1 and min(sizes, default=0) >= -1, "only one section may be negative, and only -1")
    require(sizes and _fits(length, sizes), f"the sections do not add up to {length}")
    may_refuse(len(sizes) > length, "there are more sections than elements")
    return [length - sum(sizes) - 1 if size == -1 else size for size in sizes]


def _cut(x: Array, sizes: Sequence[int], axis: int) -> list[Array]:
    return np.split(x, list(accumulate(sizes[:-1])), axis)


@moves(
    "split",
    x=Tensor(ALL, _divisible),
    num_or_sections=Drawn(
        _sections, values=_section_values, invalid=lambda d: [0, d.x.size + 1, [-1, -1], [d.x.size, 1], [-2, 1]]
    ),
    axis=AxisBy(tensor=True, values=lambda v: _fitting_axis(v.args.x.shape, v.args.num_or_sections)),
    outputs=lambda a: a.num_or_sections if isinstance(a.num_or_sections, int) else len(a.num_or_sections),
)
def split(x: Array, num_or_sections: Any, axis: Any = 0) -> Any:
    """An integer is the number of equal parts, not their size. One section may be -1."""
    return list(torch.split(x, _sizes(x.shape[axis], num_or_sections), axis))


split.numpy(lambda x, sections, axis: _cut(x, _sizes(x.shape[axis], sections), axis))


@moves(
    "chunk",
    x=Tensor(ALL, _divisible),
    chunks=Drawn(_parts, invalid=[0, -1]),
    axis=AxisBy(tensor=True, values=lambda v: _fitting_axis(v.args.x.shape, v.args.chunks)),
    aliases=INPUT_DIM,
    outputs=lambda a: a.chunks,
)
def chunk(x: Array, chunks: int, axis: Any = 0) -> Any:
    """Only equal parts are documented, so an axis that does not divide may be refused."""
    require(chunks > 0 and x.ndim, "there must be an axis, and at least one chunk")
    may_refuse(x.shape[axis] % chunks, "the axis does not divide into equal parts")
    return list(torch.chunk(x, chunks, axis))


@chunk.numpy
def _(x: Array, chunks: int, axis: Any) -> Any:
    require(chunks > 0, "there must be at least one chunk")
    length = x.shape[axis]
    size = -(-length // chunks)
    return np.split(x, list(range(size, length, size)) if length else chunks, axis)


def _cuts(d: Draw) -> Any:
    return d.pick("cuts", (2, 3, 1, 7, [1], (1, 2), [0, 2, 9], [-1], [2, 1, 3], [-9, 1]))


def _cut_count(a: Any) -> int:
    return a.num_or_indices if isinstance(a.num_or_indices, int) else len(a.num_or_indices) + 1


@moves(
    "tensor_split",
    x=Tensor(_SPLIT, "...+"),
    num_or_indices=Drawn(_cuts, invalid=[0, -1]),
    axis=Axis("x", tensor=True),
    aliases=INPUT_DIM | dict.fromkeys(("indices_or_sections", "indices", "sections"), "num_or_indices"),
    outputs=_cut_count,
)
def tensor_split(x: Array, num_or_indices: Any, axis: Any = 0) -> Any:
    return list(torch.tensor_split(x, num_or_indices, axis))


tensor_split.numpy(lambda x, num_or_indices, axis: np.array_split(x, num_or_indices, axis))


def _split_along(name: str, axis: int, least_rank: int, shape: str) -> None:
    def axis_of(x: Array) -> int:
        require(x.ndim >= least_rank, f"{name} needs a rank of {least_rank} or more")
        return int(min(axis, x.ndim - 1))

    @moves(name, x=Tensor(_SPLIT, shape), num_or_indices=Drawn(_cuts, invalid=[0, -1]), outputs=_cut_count)
    def split_along(x: Array, num_or_indices: Any) -> Any:
        """As tensor_split, so the parts need not be equal."""
        return tensor_split(x, num_or_indices, axis_of(x))

    split_along.numpy(lambda x, num_or_indices: np.array_split(x, num_or_indices, axis_of(x)))


_split_along("vsplit", 0, 2, "... m n")
_split_along("hsplit", 1, 1, "...+")
_split_along("dsplit", 2, 3, "... k m n")


@moves(
    "unbind",
    input=Tensor(MOST, capped("...+", 129)),
    axis=Axis("input"),
    aliases={"dim": "axis"},
    outputs=lambda a: a.input.shape[a.axis],
)
def unbind(input: Array, axis: Any = 0) -> Any:
    return list(torch.unbind(input, axis))


unbind.numpy(lambda input, axis: list(np.moveaxis(input, axis, 0)))


@moves(
    "unstack",
    x=Tensor(MOST, capped("...+", 129)),
    axis=Axis("x"),
    num=Drawn(lambda d: d.x.shape[d.axis] if d.pick("num", (False, True)) else OMIT, invalid=lambda d: [d.x.size + 1]),
    outputs=lambda a: a.x.shape[a.axis],
)
def unstack(x: Array, axis: int = 0, num: int | None = None) -> Any:
    require(x.ndim and num in (None, x.shape[axis]), "num is not the size of the axis")
    may_refuse(not x.shape[axis], "an empty axis is documented to raise")
    return unbind(x, axis)


unstack.numpy(lambda x, axis, num: list(np.moveaxis(x, axis, 0)))
