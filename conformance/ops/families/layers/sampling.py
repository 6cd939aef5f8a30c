"""Sampling grids, and sampling at their points."""

import itertools
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Draw, Drawn, Tensor, Values, because, functional, may_refuse, require
from conformance.ops.families.common import FINITE_FILLS, INPUT
from conformance.ops.families.layers.common import (
    drawn_batch,
    drawn_sizes,
    forked,
    is_empty,
    is_numpy,
    one_of,
    zeros_from,
)

ROUNDED_PLACE = "a weight is the fraction of a rounded place, which may be as large as the axis"
PLACE_ERROR = 2.0**-21  # of a place in float32, for each element of its axis


def _rank(d: Draw) -> int:
    return d.pick("spatial rank", (2, 3))


def _places(grid: Array, sizes: tuple[int, ...], padding_mode: str, align_corners: bool) -> list[Array]:
    """For each spatial axis, where the points lie in elements. A grid names the last axis first."""
    places = []
    for axis, size in enumerate(sizes):
        unit = grid[..., -1 - axis]
        if padding_mode == "reflection":
            unit = np.abs((unit - 1) % 4 - 2) - 1
        place = (unit + 1) / 2 * (size - 1) if align_corners else ((unit + 1) * size - 1) / 2
        places.append(place if padding_mode == "zeros" else place.clip(0, size - 1))
    return places


def _numpy_sampled(x: Array, places: list[Array], mode: str) -> Array:
    if mode == "nearest":
        choices = [[(np.rint(place), 1.0)] for place in places]
    else:
        choices = [[(np.floor(place), 1 - place % 1), (np.floor(place) + 1, place % 1)] for place in places]
    batch = np.arange(len(x)).reshape(-1, *[1] * len(places))
    total = np.zeros((*places[0].shape, x.shape[1]))
    for corner in itertools.product(*choices):
        weight, indices = np.ones(places[0].shape), []
        for (at, share), size in zip(corner, x.shape[2:]):
            weight = weight * share * ((at >= 0) & (at < size))
            indices.append(at.clip(0, size - 1).astype(int))
        total += np.moveaxis(x, 1, -1)[(batch, *indices)] * weight[..., None]
    return np.moveaxis(total, -1, 1)


def _halfway(a: Any) -> Any:
    """Points with two nearest elements, as far as float32 can tell."""
    if a.mode != "nearest" or is_empty(a.x):
        return is_empty(a.x)
    sizes = a.x.shape[2:]
    places = _places(a.grid, sizes, a.padding_mode, a.align_corners)
    return np.any([np.abs(place % 1 - 0.5) < size * PLACE_ERROR for place, size in zip(places, sizes)], 0)[:, None]


def _halfway_properties(out: list[Array], a: Any) -> dict[str, Any]:
    if is_empty(a.x) or not np.any(_halfway(a)):
        return {}
    sizes = a.x.shape[2:]
    places = _places(a.grid, sizes, a.padding_mode, a.align_corners)
    sides = [(place - 2 * size * PLACE_ERROR, place + 2 * size * PLACE_ERROR) for place, size in zip(places, sizes)]
    found = ~np.broadcast_to(_halfway(a), out[0].shape)
    for moved in itertools.product(*sides):
        neighbours = _numpy_sampled(a.x, list(moved), "nearest")
        found |= (out[0] == neighbours) | np.isnan(neighbours)
    return {"a point halfway between elements takes one of them": found}


def place_rounding(x: Array) -> Array:
    """For each channel of each sample, with channels first: the size of the terms that a place's rounding moves."""
    return np.max(np.abs(x), tuple(range(2, x.ndim)), keepdims=True, initial=0) * max(x.shape[2:])


def _place_rounding(a: Any) -> Any:
    return 0.0 if a.mode == "nearest" else place_rounding(a.x)


@forked(
    "grid_sample",
    x=Tensor(WIDE, lambda d: drawn_batch(d, drawn_sizes(d, _rank(d)), None), fills=FINITE_FILLS),
    grid=Tensor(
        WIDE,
        lambda d: [d.dim("n"), *(d.dim(f"grid {axis}", (2, 3)) for axis in range(_rank(d))), _rank(d)],
        domain=(-1.5, 1.5),
        fills=("ties", "tiny"),
    ),
    mode=one_of("bilinear", "nearest"),
    padding_mode=one_of("zeros", "border", "reflection"),
    undefined=because("a point halfway has two nearest elements, and an empty axis has none", _halfway),
    properties=_halfway_properties,
    formula_scale=because(ROUNDED_PLACE, _place_rounding),
    aliases=INPUT,
)
def grid_sample(
    x: Array, grid: Array, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = True
) -> Array:
    """Corners are aligned by default, unlike in torch."""
    require(x.ndim in (4, 5) and grid.ndim == x.ndim, "x and grid must both have 4 or 5 dimensions")
    require(len(grid) == len(x) and grid.shape[-1] == x.ndim - 2, "grid must hold points for each sample of x")
    may_refuse(0 in x.shape[2:], "a spatial axis is empty")
    if is_empty(x) or is_empty(grid):
        return zeros_from((*x.shape[:2], *grid.shape[1:-1]), x, grid)
    if is_numpy(x):
        return _numpy_sampled(x, _places(grid, x.shape[2:], padding_mode, align_corners), mode)
    return functional.grid_sample(x, grid, mode, padding_mode, align_corners)


def _made_shape(v: Values) -> Array:
    return [v.args.theta.shape[0], *v.rng.integers(2, 6, v.size - 1)] if v.size else 0


def _lone_points(a: Any) -> bool:
    return bool(a.align_corners and 1 in a.out_shape[2:])


def _row_sizes(a: Any) -> Array:
    largest = np.max(np.abs(a.theta), -1)
    return 4 * np.expand_dims(largest, tuple(range(1, len(a.out_shape) - 1)))


@forked(
    "affine_grid",
    theta=Tensor(WIDE, lambda d: [d.dim("n"), _rank(d), _rank(d) + 1], fills=FINITE_FILLS),
    out_shape=Drawn(
        lambda d: [d.dim("n"), 2, *drawn_sizes(d, _rank(d))], tensor=True, values=_made_shape, invalid=[[2, 3, 4]]
    ),
    either=because("with aligned corners, a lone point would have to lie at both -1 and 1", _lone_points),
    formula_scale=because("the points are rounded before a row of theta multiplies them", _row_sizes),
)
def affine_grid(theta: Array, out_shape: Any, align_corners: bool = True) -> Array:
    """Corners are aligned by default, unlike in torch. A lone aligned point lies at 0 or -1."""
    rank, sizes = len(out_shape) - 2, list(out_shape[2:])
    require(rank in (2, 3) and tuple(theta.shape[1:]) == (rank, rank + 1), "theta does not fit out_shape")
    require(min(out_shape) >= 0, "out_shape must not be negative")
    may_refuse(out_shape[0] != len(theta), "out_shape has another batch size than theta")
    may_refuse(0 in out_shape[1:], "out_shape is empty")
    if is_empty(theta) or 0 in sizes:
        return zeros_from((len(theta), *sizes, rank), theta)
    if not is_numpy(theta):
        return functional.affine_grid(theta, [len(theta), 1, *sizes], align_corners)
    axes = [np.linspace(-1, 1, size) * (1 if align_corners else (size - 1) / size) for size in sizes]
    points = np.stack([*np.meshgrid(*axes, indexing="ij")[::-1], np.ones(sizes)], -1)
    return np.einsum("...k,nik->n...i", points, theta)
