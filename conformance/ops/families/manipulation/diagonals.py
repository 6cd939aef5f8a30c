"""Diagonals and triangles of matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import ALL, COMPLEX, Array, Draw, Tensor, Unspecified, may_refuse, require, torch
from conformance.ops.families.common import USUAL
from conformance.ops.families.dependent import capped
from conformance.ops.families.manipulation.common import MOST, AxisBy, moves, numpy_scalar, some_axes, torch_scalar

OFFSETS = [0, 1, -1, 2, -2, 7, -7]


def _plane_axis(of: str, which: int, extra: int = 0) -> AxisBy:
    """One of the two axes of the matrices."""
    return AxisBy(
        of,
        extra=extra,
        function=lambda d: some_axes(d, d.argument(of).ndim + extra, 2)[which],
        invalid=lambda d: [some_axes(d, d.argument(of).ndim + extra, 2)[1 - which]],
    )


@moves("diag", x=Tensor((*USUAL, *COMPLEX), capped("n | m n", 257)), offset=OFFSETS, padding_value=[0, 6, -1.5])
def diag(x: Array, offset: int = 0, padding_value: float = 0) -> Array:
    """Off the diagonal of a matrix made from a vector is padding_value."""
    result = torch.diag(x, offset)
    if x.ndim == 2:
        return result
    return result.where(torch.diag(torch.ones_like(x, dtype=torch.bool), offset), torch_scalar(padding_value, x.dtype))


@diag.numpy
def _(x: Array, offset: int, padding_value: float) -> Array:
    result = np.diag(x, offset)
    if x.ndim == 2:
        return result
    return np.where(np.eye(len(result), k=offset, dtype=bool), result, numpy_scalar(padding_value, x.dtype))


@moves("diagflat", x=Tensor(USUAL, capped("n | m n | m 1 2 | ", 33)), offset=OFFSETS)
def diagflat(x: Array, offset: int = 0) -> Array:
    return torch.diagflat(x, offset)


diagflat.numpy(np.diagflat)


@moves(
    "diag_embed",
    input=Tensor(USUAL, capped("... n", 129)),
    offset=OFFSETS,
    dim1=_plane_axis("input", 0, extra=1),
    dim2=_plane_axis("input", 1, extra=1),
)
def diag_embed(input: Array, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Array:
    return torch.diag_embed(input, offset, dim1, dim2)


@diag_embed.numpy
def _(input: Array, offset: int, dim1: int, dim2: int) -> Array:
    size = input.shape[-1] + abs(offset)
    matrices = np.zeros((*input.shape[:-1], size, size), input.dtype)
    matrices[..., np.eye(size, k=offset, dtype=bool)] = input
    return np.moveaxis(matrices, (-2, -1), (dim1, dim2))


@moves(
    "diagonal",
    x=Tensor(MOST, "... m n"),
    offset=OFFSETS,
    axis1=_plane_axis("x", 0),
    axis2=_plane_axis("x", 1),
    aliases={"input": "x", "dim1": "axis1", "dim2": "axis2"},
)
def diagonal(x: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    return torch.diagonal(x, offset, axis1, axis2)


diagonal.numpy(np.diagonal)


def _triangle(name: str) -> None:
    @moves(name, x=Tensor(MOST, "... m n"), diagonal=OFFSETS, inplace=True)
    def triangle(x: Array, diagonal: int = 0) -> Array:
        return getattr(torch, name)(x, diagonal)

    @triangle.numpy
    def _(x: Array, diagonal: int) -> Array:
        require(x.ndim >= 2, "x must hold matrices")
        return getattr(np, name)(x, diagonal)


_triangle("tril")
_triangle("triu")


def _diagonal_shape(shape: Sequence[int], offset: int, first: int, second: int) -> tuple[int, ...]:
    return np.broadcast_to(0, shape).diagonal(offset, first, second).shape


def _numpy_diagonal_scatter(x: Array, y: Array, offset: int, first: int, second: int) -> Array:
    require(y.shape == _diagonal_shape(x.shape, offset, first, second), "y must have the diagonal's shape")
    result = x.copy()
    matrices = np.moveaxis(result, (first, second), (-2, -1))
    matrices[..., np.eye(x.shape[first], x.shape[second], offset, bool)] = y
    return result


@moves(
    "diagonal_scatter",
    x=Tensor(ALL, "... m n"),
    y=Tensor(ALL, lambda d: _diagonal_shape(d.x.shape, d.offset, d.axis1, d.axis2)),
    offset=OFFSETS,
    axis1=_plane_axis("x", 0),
    axis2=_plane_axis("x", 1),
)
def diagonal_scatter(x: Array, y: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    may_refuse(x.dtype != y.dtype, "x and y differ in dtype")
    return torch.diagonal_scatter(x, y.to(x.dtype), offset, axis1, axis2)


@moves(
    "Tensor.fill_diagonal_tensor",
    x=Tensor(ALL, "... m n"),
    y=Tensor(ALL, lambda d: _diagonal_shape(d.x.shape, d.offset, d.dim1, d.dim2)),
    offset=OFFSETS,
    dim1=_plane_axis("x", 0),
    dim2=_plane_axis("x", 1),
    inplace=True,
)
def fill_diagonal_tensor(x: Array, y: Array, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Array:
    return diagonal_scatter(x, y, offset, dim1, dim2)


diagonal_scatter.numpy(_numpy_diagonal_scatter)
fill_diagonal_tensor.numpy(_numpy_diagonal_scatter)


def _fill_offset(d: Draw) -> int:
    if d.x.ndim > 2:
        return 0
    if not d.wrap:
        return d.pick("offset", OFFSETS)
    # Whether a wrapped diagonal that starts below the first row runs into its next turn is not described.
    return d.pick("wrapped offset", (0, 1, 2))


def _on_diagonal(shape: Sequence[int], offset: int, wrap: bool) -> Array:
    require(len(shape) >= 2, "x must have two axes or more")
    first, *others = np.indices(shape, sparse=True)
    if len(shape) == 2:
        return (first % (shape[1] + 1) if wrap else first) + offset == others[0]
    if offset:
        raise Unspecified("an offset is described for matrices only")
    may_refuse(len(set(shape)) > 1, "above two axes, their sizes differ")
    return np.all([np.broadcast_to(first == other, shape) for other in others], 0)


@moves(
    "Tensor.fill_diagonal_",
    x=Tensor(MOST, capped("m n | 2*n+3 n | n n | n n n", 33)),
    value=[1, -2.5, 0],
    offset=_fill_offset,
    writes="x",
)
def fill_diagonal_(x: Array, value: Any, offset: int = 0, wrap: bool = False) -> Array:
    """With wrap, the diagonal of a tall matrix starts again after each square block and one row."""
    return torch.where(torch.from_numpy(_on_diagonal(x.shape, offset, wrap)), torch_scalar(value, x.dtype), x)


@fill_diagonal_.numpy
def _(x: Array, value: Any, offset: int, wrap: bool) -> Array:
    return np.where(_on_diagonal(x.shape, offset, wrap), numpy_scalar(value, x.dtype), x)
