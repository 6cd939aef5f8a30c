"""Pooling to a given output size."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conformance.declare import FLOAT, INDEX, OMIT, WIDE, Array, Draw, Drawn, Tensor, because, may_refuse, require
from conformance.ops.families.common import INPUT, NO_BFLOAT
from conformance.ops.families.laws import rounding
from conformance.ops.families.layers.common import (
    FORMATS,
    Checked,
    drawn_batch,
    drawn_sizes,
    forked,
    images,
    is_empty,
    one_of,
    per_axis,
    restored,
    spatial_shape,
)
from conformance.ops.families.layers.pooling import MASKED
from conformance.ops.families.layers.regions import (
    Bounds,
    divided,
    gathered,
    mask_properties,
    maxima,
    members,
    numpy_reduced,
    sums,
    volumes,
)


def _counts(sizes: Sequence[int], output_size: Any) -> list[int]:
    if isinstance(output_size, list | tuple) and len(output_size) == len(sizes):
        output_size = [size if count is None else count for size, count in zip(sizes, output_size)]
    counts = per_axis(output_size, len(sizes), "output_size", least=0)
    may_refuse(0 in counts or 0 in sizes, "a spatial axis is empty")
    return counts


def adaptive_bounds(sizes: Sequence[int], output_size: Any) -> Bounds:
    edges = [(np.arange(count + 1) * size, max(count, 1)) for size, count in zip(sizes, _counts(sizes, output_size))]
    return [(scaled[:-1] // count, -(-scaled[1:] // count)) for scaled, count in edges]


def adaptive_means(x: Array, output_size: Any) -> Array:
    bounds = adaptive_bounds(x.shape[2:], output_size)
    means = divided(sums(x, bounds), volumes(bounds))
    return means * math.nan if 0 in x.shape[2:] else means  # 0/0 has no derivative, where 0 would have one


def _adaptive(rank: int, dtypes: Sequence[str] = WIDE, undocumented: Sequence[str] = ()) -> dict[str, Any]:
    forms = [1, 2, 3, 7] if rank == 1 else [1, 3, [2, 7, 3][:rank], (None, 2, None)[:rank]]

    def shape(d: Draw) -> list[int]:
        return drawn_batch(d, drawn_sizes(d, rank, (3, 4, 5, 6)), getattr(d, "data_format", None))

    return dict(
        x=Tensor(dtypes, shape, undocumented=undocumented),
        output_size=Drawn(lambda d: d.pick("output_size", forms), invalid=[-1, [2] * (rank + 1)]),
        undefined=because("an empty region has no mean and no largest element", lambda a: is_empty(a.x)),
    )


@forked("adaptive_avg_pool1d", aliases=INPUT, **_adaptive(1, undocumented=["float16"]))
def adaptive_avg_pool1d(x: Array, output_size: Any) -> Array:
    """Region i spans floor(i * size / count) to ceil((i + 1) * size / count)."""
    return adaptive_means(images(x, 1), output_size)


def _declare_average(rank: int) -> None:
    described = _adaptive(rank, undocumented=["float16"])

    @forked(f"adaptive_avg_pool{rank}d", data_format=one_of(*FORMATS[rank]), aliases=INPUT, **described)
    def adaptive_avg_pool(x: Array, output_size: Any, data_format: str = FORMATS[rank][0]) -> Array:
        """Region i spans floor(i * size / count) to ceil((i + 1) * size / count). None keeps an axis's size."""
        return restored(adaptive_means(images(x, rank, data_format), output_size), data_format)


def _declare_maximum(rank: int) -> None:
    @forked(
        f"adaptive_max_pool{rank}d",
        properties=lambda out, a: mask_properties(out, a.x, adaptive_bounds(a.x.shape[2:], a.output_size)),
        aliases=INPUT | {"return_indices": "return_mask"},
        **_adaptive(rank, (*NO_BFLOAT, *INDEX) if rank == 2 else WIDE),
        **MASKED,
    )
    def adaptive_max_pool(x: Array, output_size: Any, return_mask: bool = False) -> Any:
        """Regions are those of adaptive average pooling. The mask holds flat spatial indices."""
        return maxima(images(x, rank), adaptive_bounds(x.shape[2:], output_size), return_mask)


def _fractional_limits(sizes: Sequence[int], output_size: Any, kernel_size: Any) -> tuple[Bounds, Bounds]:
    """What a window holds wherever it falls, and what it may hold."""
    kernel = [0] * len(sizes) if kernel_size is None else per_axis(kernel_size, len(sizes), "kernel_size")
    surely, maybe = [], []
    for size, count, span in zip(sizes, _counts(sizes, output_size), kernel):
        require(size >= max(count, span) or not size, "the input is smaller than the output or the kernel")
        may_refuse(count + span - 1 > size, "the windows cannot all start apart")
        if not span:
            edges = np.arange(count + 1) * size / max(count, 1)
            starts, ends = edges[:-1], edges[1:]
        else:
            starts = np.arange(count) * (size - span) / max(count - 1, 1)
            ends = starts + span
        if span and count == 1:  # a lone window may lie anywhere
            surely.append((np.array([0]), np.array([0])))
            maybe.append((np.array([0]), np.array([size])))
        else:
            surely.append((np.ceil(starts).astype(int), np.floor(ends).astype(int)))
            maybe.append((np.floor(starts).astype(int).clip(0), np.ceil(ends).astype(int).clip(max=size)))
    return surely, maybe


def _documented_windows(sizes: Sequence[int], output_size: Any, kernel_size: Any, u: float | None) -> Bounds | None:
    """The documented formula, where it covers the input exactly and rounding cannot move an edge."""
    if u is None or kernel_size is not None or 0 in sizes:
        return None
    bounds = []
    for size, count in zip(sizes, _counts(sizes, output_size)):
        exact = size / max(count, 1) * (np.arange(count + 1) + u) - 1
        edges = np.ceil(exact).astype(int)
        if edges[0] or edges[-1] != size or np.any(np.abs(exact - exact.round()) < 1e-6 * size):
            return None
        bounds.append((edges[:-1], edges[1:]))
    return bounds


def _fixed_windows(a: Any) -> Bounds | None:
    return _documented_windows(a.x.shape[2:], a.output_size, a.kernel_size, a.random_u)


def _fractional_properties(out: list[Array], a: Any) -> dict[str, Any]:
    if (fixed := _fixed_windows(a)) is not None:
        return mask_properties(out, a.x, fixed)
    if is_empty(a.x):
        return {}
    surely, maybe = _fractional_limits(a.x.shape[2:], a.output_size, a.kernel_size)
    y, least = out[0], numpy_reduced(a.x, surely, np.maximum, -np.inf)
    near = gathered(a.x, members(a.x.shape[2:], maybe), -np.inf)
    found = (near == y[..., None]) | (np.isnan(near) & np.isnan(y)[..., None])
    return mask_properties(out, a.x, maybe) | {
        "each result is an element near its window": np.all(found.any(-1)),
        "no element that the window must hold is larger, or NaN": np.all((y >= least) | np.isnan(y)),
    }


def _taken_from(out: list[Array], a: Any) -> tuple[Array, Array]:
    """The flat indices near each window, and which of them hold its result."""
    indices = members(a.x.shape[2:], _fractional_limits(a.x.shape[2:], a.output_size, a.kernel_size)[1])
    near, y = gathered(a.x, indices, np.nan), out[0][..., None]
    holds = ((near == y) | (np.isnan(near) & np.isnan(y))) & (indices < math.prod(a.x.shape[2:]))
    if a.return_mask:
        holds &= indices == out[1][..., None]
    return indices, holds


def _sent_back(amounts: Array, indices: Array, holds: Array, shape: tuple[int, ...]) -> Array:
    """Adds each window's amount to every input element that holds its result."""
    batch, channel, *place = np.nonzero(holds)
    totals = np.zeros((*shape[:2], math.prod(shape[2:])))
    np.add.at(totals, (batch, channel, indices[tuple(place)]), amounts[(batch, channel, *place[:-1])])
    return totals.reshape(shape)


def _fractional_gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Any]:
    indices, holds = _taken_from(out, a)
    # A tie hides which element was taken, so only `_tied_gradient_properties` judges the tied elements.
    shares = np.where(holds.sum(-1) == 1, cotangents[0], np.nan)
    return {"x": _sent_back(shares, indices, holds, a.x.shape)}


def _tied_gradient_properties(
    out: list[Array], cotangents: list[Array], gradients: Mapping[str, Array], a: Any
) -> dict[str, Any]:
    if "x" not in gradients or is_empty(a.x) or not np.all(np.isfinite(out[0])):
        return {}
    found, cotangent, spatial = gradients["x"], cotangents[0], tuple(range(2, a.x.ndim))
    taken = _taken_from(out, a)
    least, most = (_sent_back(part(cotangent, 0), *taken, a.x.shape) for part in (np.minimum, np.maximum))
    slack = rounding(a.x, most - least)
    is_shared_out = np.abs(found.sum(spatial) - cotangent.sum(spatial)) <= rounding(a.x, np.abs(cotangent).sum(spatial))
    return {
        "an element gets only shares of the windows whose result it holds": (least - slack <= found)
        & (found <= most + slack),
        "the gradient of a channel adds up to its cotangents": is_shared_out,
    }


def _declare_fractional(rank: int) -> None:
    def shape(d: Draw) -> list[int]:
        return drawn_batch(d, [size and size + 3 for size in drawn_sizes(d, rank)], None)

    def output_size(d: Draw) -> Any:
        sizes = spatial_shape(d.x.shape, None)
        whole = None if d.kernel_size is None else max(sizes[0] - 2, 1)
        return d.pick("output_size", (2, 3, [3, 2, 1][:rank], (whole, 2, 3)[:rank]))

    @forked(
        f"fractional_max_pool{rank}d",
        x=Tensor(FLOAT, shape),
        output_size=Drawn(output_size, invalid=[-1, 5000]),
        kernel_size=Drawn(lambda d: d.pick("kernel_size", (OMIT, None, 2, [2, 1, 2][:rank])), invalid=[5000]),
        random_u=Checked(0.15, 0.3, 0.7, valid=lambda u: u is None or 0 < u < 1, rule="in (0, 1)", invalid=[0, 1.5]),
        random=lambda a: _fixed_windows(a) is None,
        properties=_fractional_properties,
        gradient=_fractional_gradient,
        gradient_properties=_tied_gradient_properties,
        **MASKED,
    )
    def fractional_max_pool(
        x: Array, output_size: Any, kernel_size: Any = None, random_u: float | None = None, return_mask: bool = False
    ) -> Any:
        """Edges lie at ceil(size / count * (i + u) - 1). Where that does not cover the input, or a kernel or no u is
        given, each edge may lie on either side of its evenly spaced place."""
        sizes = images(x, rank).shape[2:]
        surely, maybe = _fractional_limits(sizes, output_size, kernel_size)
        if kernel_size is None:
            rounded_down = [(starts, ends) for (starts, _), (_, ends) in zip(maybe, surely)]
        else:
            kernel = per_axis(kernel_size, rank, "kernel_size")
            rounded_down = [(starts, (starts + span).clip(max=n)) for (starts, _), span, n in zip(maybe, kernel, sizes)]
        return maxima(x, _documented_windows(sizes, output_size, kernel_size, random_u) or rounded_down, return_mask)


for _rank in (1, 2, 3):
    _declare_maximum(_rank)
for _rank in (2, 3):
    _declare_average(_rank)
    _declare_fractional(_rank)
