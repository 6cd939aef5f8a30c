"""Counting values into bins."""

import math
from collections.abc import Sequence
from functools import wraps
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Declaration,
    Draw,
    Drawn,
    Tensor,
    Values,
    as_tensor,
    because,
    may_refuse,
    op,
    require,
    torch,
    typed,
)
from conformance.ops.families.elementwise.forms import with_value

COUNTED = (*WIDE, *INDEX)
ROUND = ("ties", "constant")
RANGES = ((OMIT, OMIT), (-2.0, 2.0), (-1, 3), (0.3, 1.7), (OMIT, 4), (10.0, 20.0))

_ONLY_BINNED = because("the values only choose bins", False)
_NO_DTYPE_PROMISED = "the documentation names no dtype for these sums"
_BIN_IS_OPEN = "a value is within rounding of an edge, or the range is empty and its widening is not documented"


@op(
    "bincount",
    x=Tensor(INDEX, "n", values=lambda v: v.filled() if v.spec.range else v.integers(0, 9)),
    weights=Tensor(COUNTED, "n", fills=("special", *ROUND), optional=True),
    minlength=Choice(3, 17, tensor=True, invalid=[-1]),
    also_dtypes=because(_NO_DTYPE_PROMISED, lambda a: () if a.weights is None else ("float64",)),
    aliases={"input": "x"},
)
def bincount(x: Array, weights: Array = None, minlength: Any = 0) -> Array:
    """Sums of weights have the weights' dtype, or a wider one."""
    minlength = int(np.ravel(minlength)[0])
    require(x.ndim == 1 and not x.is_floating_point() and (x >= 0).all(), "x must be 1-D, whole and not negative")
    require(minlength >= 0, "minlength is negative")
    require(weights is None or weights.shape == x.shape, "the weights are not shaped like x")
    counts = torch.bincount(x, minlength=minlength)
    if weights is None:
        return counts
    weights = weights if weights.is_floating_point() else weights.long()
    return weights.new_zeros(len(counts)).index_add(0, x, weights)


@bincount.numpy
def _(x: Array, weights: Array, minlength: Any) -> Array:
    counts = np.bincount(x, minlength=np.ravel(minlength)[0])
    if weights is None:
        return counts
    sums = np.zeros(len(counts), float if weights.dtype.kind == "f" else np.int64)
    np.add.at(sums, x, weights)
    return sums


def _limits(values: Array, low: float, high: float) -> tuple[float, float]:
    require(low <= high, "max is below min")
    if low == high == 0:
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        may_refuse(not len(values), "no values have no range")
    require(math.isfinite(low) and math.isfinite(high), "the range is not finite")
    return (low - 0.5, high + 0.5) if low == high else (float(low), float(high))


def _disputed(values: Array, edges: Array, own_ends: bool) -> Array:
    """The bins on either side of an edge that a value is within rounding of, unless no rounding can occur."""
    width = edges[1] - edges[0]
    exact = (edges * 64 == np.round(edges * 64)).all() and math.frexp(width)[0] == 0.5
    margin = 8 * float(np.finfo(np.float32).eps) * np.abs(edges).max()
    ordered = np.sort(values[values * 64 != np.round(values * 64)] if exact else values)
    near = np.searchsorted(ordered, edges + margin, "right") > np.searchsorted(ordered, edges - margin)
    near[[0, -1]] &= not own_ends
    return near[:-1] | near[1:]


def _disputed_bins(a: Any) -> Array:
    values = a.input.reshape(-1)
    own_range = a.min == a.max == 0
    if a.min == a.max and (not own_range or len(np.unique(values)) < 2):
        return True
    edges = np.linspace(*_limits(values, a.min, a.max), a.bins + 1)
    disputed, inside = _disputed(values, edges, own_range), (values >= edges[0]) & (values <= edges[-1])
    if not a.density:
        return disputed
    total_is_open = not own_range and (_may_be_left_out(values, edges[0]) or _may_be_left_out(values, edges[-1]))
    return disputed | total_is_open | (not inside.any())


def _may_be_left_out(values: Array, end: float) -> bool:
    """Whether rounding decides if some value is inside the range. One that equals an end which is not rounded is."""
    near = np.abs(values - end) <= 8 * float(np.finfo(np.float32).eps) * abs(end)
    is_rounded = float(np.float32(end)) != end
    return bool((near & ((values != end) | is_rounded)).any())


def _count_facts(out: list[Array], a: Any) -> dict[str, Any]:
    """What holds even where the bin of a value is open."""
    if a.density or a.weight is not None:
        return {}
    counts, values = out[0], a.input.reshape(-1)
    facts = {"no count is negative or above the number of values": ((counts >= 0) & (counts <= values.size)).all()}
    if a.min == a.max == 0:
        facts["the counts add up to the number of values"] = counts.sum() == values.size
    return facts


def _with_gradient_of_weights(
    counts: Array, points: Array, edges: Sequence[Array], weights: Array, density: bool
) -> Array:
    """torch's histograms have no gradient, but each cell is a sum of weights."""
    if weights is None or not weights.requires_grad:
        return counts
    cells, inside = [], torch.ones(len(points), dtype=torch.bool)
    volumes = torch.ones((), dtype=torch.float64)
    for column, one in zip(points.T.contiguous(), edges):
        inside &= (column >= one[0]) & (column <= one[-1])
        cells.append(torch.bucketize(column, one[1:-1], right=True))
        volumes = volumes[..., None] * one.diff()
    kept = torch.where(inside, weights.double().flatten(), 0)
    sums = torch.zeros_like(counts).index_put(cells, kept, accumulate=True)
    return with_value(sums / (sums.sum() * volumes) if density else sums.clone(), counts)


_BINS: dict[str, Any] = {
    "input": Tensor(COUNTED, fills=ROUND, grad=_ONLY_BINNED),
    "bins": Choice(1, 4, 7, invalid=[0, -1]),
    "min": Drawn(lambda d: d.pick("range", RANGES)[0], invalid=[30.0]),
    "max": lambda d: d.pick("range", RANGES)[1],
}


@op(
    "histogram",
    weight=Tensor(COUNTED, lambda d: d.input.shape, domain=(1, 3), fills=(), optional=True),
    undefined=because(_BIN_IS_OPEN, _disputed_bins),
    properties=_count_facts,
    also_dtypes=because(_NO_DTYPE_PROMISED, lambda a: WIDE if a.density or a.weight is not None else ()),
    **_BINS,
)
def histogram(
    input: Array, bins: int = 100, min: float = 0.0, max: float = 0.0, weight: Array = None, density: bool = False
) -> Array:
    """Counts are int64, or float32 if weighted or a density. A value within rounding of an edge may go either way."""
    require(bins > 0, "there must be a bin")
    require(weight is None or weight.shape == input.shape, "the weights are not shaped like the input")
    values, weights = input.double().flatten(), None if weight is None else weight.detach().double().flatten()
    counts, edges = torch.histogram(values, bins, range=_limits(values, min, max), weight=weights, density=density)
    counts = _with_gradient_of_weights(counts, values[:, None], [edges], weight, density)
    return counts.to(torch.get_default_dtype() if density or weight is not None else torch.int64)


@histogram.numpy
def _(input: Array, bins: int, min: float, max: float, weight: Array, density: bool) -> Any:
    counts = np.histogram(input, bins, _limits(input.reshape(-1), min, max), density, weight)[0]
    return typed(counts, "float32" if density or weight is not None else "int64")


@op("histogram_bin_edges", normwise=True, **_BINS)
def histogram_bin_edges(input: Array, bins: int = 100, min: float = 0.0, max: float = 0.0) -> Array:
    """Always float32. An empty range is widened by a half on each side."""
    require(bins > 0, "there must be a bin")
    return torch.linspace(*_limits(input.flatten(), min, max), bins + 1)


@histogram_bin_edges.numpy
def _(input: Array, bins: int, min: float, max: float) -> Any:
    return typed(np.histogram_bin_edges(input, bins, _limits(input.reshape(-1), min, max)), "float32")


def _points(d: Draw) -> Sequence[int]:
    return (*d.shape_from("n | m n"), d.pick("dimensions", (2, 1, 3)))


def _bins(d: Draw) -> Any:
    count = d.x.shape[-1]
    edges = [as_tensor([-2.5, -1.0, 0.5, 2.0][: 4 - axis % 2], d.x.dtype) for axis in range(count)]
    forms = {"default": OMIT, "one": 4, "each": [3, 1, 4][:count], "edges": edges, "tuple of edges": tuple(edges)}
    return forms[d.pick("bins", list(forms))]


def _ranges(d: Draw) -> Any:
    explicit = isinstance(d.bins, list | tuple) and not isinstance(d.bins[0], int)
    return [-2.0, 2.0, -1.0, 3.0, -2.7, 1.9][: 2 * d.x.shape[-1]] if not explicit and d.pick("ranges", (0, 1)) else OMIT


def _rising_edges(v: Values) -> Array:
    return np.linspace(-2.5, 2.5, v.size) + v.rng.uniform(-1, 1, v.size) / max(v.size, 1)


def _edges(x: Array, bins: Any, ranges: Sequence[float] | None) -> list[Array]:
    require(x.ndim > 1, "the points must be the rows of a matrix")
    count = x.shape[-1]
    bins = [bins] * count if isinstance(bins, int) else bins
    require(len(bins) == count and (ranges is None or len(ranges) == 2 * count), "bins or ranges do not fit the points")
    edges = []
    for axis, one in enumerate(bins):
        limits = (0, 0) if ranges is None else ranges[2 * axis : 2 * axis + 2]
        require(not isinstance(one, int) or one > 0, "there must be a bin")
        even = isinstance(one, int)
        edges.append(
            np.linspace(*_limits(x[..., axis].reshape(-1), *limits), one + 1) if even else np.array(one, float)
        )
        require(len(edges[-1]) > 1 and (np.diff(edges[-1]) > 0).all(), "the edges do not rise")
    return edges


def _disputed_cells(a: Any) -> list[Array]:
    edges = _edges(a.x, a.bins, a.ranges)
    mask = np.zeros([len(one) - 1 for one in edges], bool)
    points = a.x.reshape(-1, len(edges))
    if a.ranges is None and (points == points[:1]).all(0).any():
        return [True] * (1 + len(edges))
    for axis, one in enumerate(edges):
        if isinstance(a.bins, int) or isinstance(a.bins[axis], int):
            disputed = _disputed(a.x[..., axis].reshape(-1), one, a.ranges is None)
            np.moveaxis(mask, axis, 0)[disputed | (a.density and disputed[[0, -1]].any())] = True
    return [mask, *[False] * len(edges)]


@op(
    "histogramdd",
    x=Tensor(WIDE, _points, fills=ROUND, grad=_ONLY_BINNED),
    bins=Drawn(_bins, values=_rising_edges, invalid=[0, [2, 2, 2, 2]]),
    ranges=Drawn(_ranges, invalid=[[0.0, 1.0, 2.0]]),
    weights=Tensor(WIDE, lambda d: d.x.shape[:-1], domain=(1, 3), fills=(), optional=True),
    undefined=because(_BIN_IS_OPEN, _disputed_cells),
    also_dtypes=because(_NO_DTYPE_PROMISED, lambda a: WIDE),
    normwise=True,
)
def histogramdd(
    x: Array, bins: Any = 10, ranges: Sequence[float] | None = None, density: bool = False, weights: Array = None
) -> Any:
    """Counts are floats. A value within rounding of a computed edge may go either way."""
    edges = [torch.as_tensor(one) for one in _edges(x.detach().double().numpy(), bins, ranges)]
    require(weights is None or weights.shape == x.shape[:-1], "there must be one weight for each point")
    fixed = None if weights is None else weights.detach().double()
    counts = torch.histogramdd(x.double(), edges, weight=fixed, density=density).hist
    counts = _with_gradient_of_weights(counts, x.double().flatten(0, -2), edges, weights, density)
    return counts.to(x.dtype), [one.to(x.dtype) for one in edges]


@histogramdd.numpy
def _(x: Array, bins: Any, ranges: Sequence[float] | None, density: bool, weights: Array) -> Any:
    points, weights = x.reshape(-1, x.shape[-1]), None if weights is None else weights.reshape(-1)
    counts, edges = np.histogramdd(points, _edges(x, bins, ranges), density=density, weights=weights)
    return counts, list(edges)


def _without_gradient(declaration: Declaration) -> None:
    """torch's function of the same name has no gradient by its weights either."""

    @wraps(declaration.torch_answer)
    def detached(*args: Any) -> Any:
        return declaration(*(arg.detach() if isinstance(arg, torch.Tensor) else arg for arg in args))

    declaration.as_torch_does("it does not say that the weights have no gradient")(detached)


for _declaration in (bincount, histogram, histogramdd):
    _without_gradient(_declaration)
