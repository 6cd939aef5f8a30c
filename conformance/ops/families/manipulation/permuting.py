"""The same elements in another order."""

from typing import Any

import numpy as np

from conformance.declare import ALL, OMIT, Array, Axis, Draw, Drawn, Tensor, require, torch
from conformance.ops.families.common import INPUT, INPUT_DIM, listed
from conformance.ops.families.manipulation.common import MOST, AxisBy, AxisList, integers, moves, some_axes, some_axis


def _permutation(rank: int, perm: Any, dim0: int | None, dim1: int | None) -> list[int]:
    if perm is not None:
        require(len(perm) == rank, f"perm has {len(perm)} axes, and x has {rank}")
        return list(perm)
    if dim0 is None or dim1 is None:
        raise TypeError("transpose needs perm, or dim0 and dim1")
    axes = list(range(max(rank, 1)))
    axes[dim0], axes[dim1] = axes[dim1], axes[dim0]
    return axes[:rank]


@moves(
    "transpose",
    x=Tensor(ALL, "... | ... m n"),
    perm=AxisList(name="perm", many=True, function=lambda d: some_axes(d, d.x.ndim, d.x.ndim)),
    aliases=INPUT,
    overload="x dim0 dim1",
    inplace=True,
    reshapes=True,
)
def transpose(x: Array, perm: Any = None, *, dim0: int | None = None, dim1: int | None = None) -> Array:
    """Takes a whole permutation, or two axes to swap."""
    return x.permute(_permutation(x.ndim, perm, dim0, dim1))


transpose.numpy(lambda x, perm, dim0, dim1: np.transpose(x, _permutation(x.ndim, perm, dim0, dim1)))


@moves(
    "permute",
    input=Tensor(ALL),
    dims=AxisList("input", name="dims", many=True, function=lambda d: some_axes(d, d.input.ndim, d.input.ndim)),
    overload="input *dims",
)
def permute(input: Array, dims: Any) -> Array:
    return input.permute(dims)


permute.numpy(np.transpose)


@moves("t", input=Tensor(ALL, "m n | n | m m | "), inplace=True, reshapes=True)
def t(input: Array) -> Array:
    return torch.t(input)


@t.numpy
def _(input: Array) -> Array:
    require(input.ndim <= 2, "t takes at most two axes")
    return input.T


def _moved(d: Draw, label: str) -> Any:
    count = min(d.pick("moved", (0, 1, 2, 4)), d.x.ndim)
    return some_axes(d, d.x.ndim, count, label) if count else some_axis(d, d.x.ndim, label)


@moves(
    "moveaxis",
    x=Tensor(MOST, "...+"),
    source=AxisBy(many=True, function=lambda d: _moved(d, "source")),
    destination=AxisBy(many=True, function=lambda d: _moved(d, "destination")),
)
def moveaxis(x: Array, source: Any, destination: Any) -> Array:
    return torch.movedim(x, listed(source), listed(destination))


moveaxis.numpy(lambda x, source, destination: np.moveaxis(x, source, destination) if x.ndim else x)


@moves("flip reverse", x=Tensor(MOST), axis=Axis("x", many=True))
def flip(x: Array, axis: Any) -> Array:
    return torch.flip(x, listed(axis))


flip.numpy(lambda x, axis: np.flip(x, tuple(listed(axis))) if x.ndim else x)


def _rolled_axes(d: Draw) -> Any:
    form = d.pick("axis form", ("none", "int", "list", "repeated"))
    if form == "none" or not d.x.ndim:
        return OMIT
    axis = some_axis(d, d.x.ndim)
    return {"int": axis, "list": some_axes(d, d.x.ndim, min(d.x.ndim, 3)), "repeated": [axis, axis]}[form]


def _shifts(d: Draw) -> Any:
    shift = d.pick("shift", (1, -1, 0, 2, -7, 60, 2**31 + 1))
    return [shift + at for at in range(len(d.axis))] if isinstance(d.axis, list) else shift


def _rolls(rank: int, shifts: Any, axis: Any) -> tuple[list[int], list[int]]:
    steps, axes = integers(shifts), [] if axis is None else integers(axis)
    require(len(steps) == max(len(axes), 1), "there must be one shift for each axis")
    require(all(-rank <= at < rank for at in axes), "an axis is out of range")
    return steps, axes


@moves(
    "roll",
    x=Tensor(MOST),
    shifts=Drawn(_shifts, tensor=True, values=lambda v: v.integers(-5, 5), invalid=[[1, 2, 3, 4]]),
    axis=Drawn(_rolled_axes, invalid=lambda d: [d.x.ndim, -d.x.ndim - 1]),
    aliases=INPUT_DIM,
)
def roll(x: Array, shifts: Any, axis: Any = None) -> Array:
    """Without an axis the flattened tensor rolls. The shifts of a repeated axis add up."""
    return torch.roll(x, *_rolls(x.ndim, shifts, axis))


@roll.numpy
def _(x: Array, shifts: Any, axis: Any) -> Array:
    steps, axes = _rolls(x.ndim, shifts, axis)
    return np.roll(x, steps, axes or None)


@moves(
    "rot90",
    x=Tensor(MOST, "... m n"),
    k=[0, 2, 3, 4, -1, -2, -5],
    axes=AxisList(many=True, function=lambda d: some_axes(d, d.x.ndim, 2)),
)
def rot90(x: Array, k: int = 1, axes: Any = (0, 1)) -> Array:
    return torch.rot90(x, k, axes)


rot90.numpy(np.rot90)
