"""Resizing by interpolation."""

import itertools
import math
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Unspecified,
    because,
    functional,
    may_refuse,
    require,
    torch,
)
from conformance.ops.families.common import FINITE_FILLS, INPUT
from conformance.ops.families.layers.adaptive import adaptive_means
from conformance.ops.families.layers.common import (
    FORMATS,
    along,
    channels_first,
    drawn_batch,
    drawn_sizes,
    forked,
    is_empty,
    is_numpy,
    per_axis,
    restored,
    spatial_shape,
    zeros_from,
)
from conformance.ops.families.layers.sampling import ROUNDED_PLACE, place_rounding

RANKS = {"nearest": (2, 3, 1), "linear": (1,), "bilinear": (2,), "trilinear": (3,), "bicubic": (2,), "area": (2, 1, 3)}
LAYOUTS = FORMATS | {1: ("NCW", "NWC")}


@dataclass
class _Resize:
    """One call's arguments."""

    sizes: tuple[int, ...]
    size: Any
    scale_factor: Any
    mode: str
    align_corners: bool
    align_mode: int
    recompute: bool | None = None
    antialias: bool = False

    def __post_init__(self) -> None:
        rank, self.mode = len(self.sizes), self.mode.lower()
        require(rank in RANKS.get(self.mode, ()), f"mode {self.mode} does not take {rank + 2} dimensions")
        require(self.align_mode in (0, 1), "align_mode must be 0 or 1")
        require(not self.antialias or self.mode in ("bilinear", "bicubic"), "antialias needs bilinear or bicubic")
        require(self.size is not None or self.scale_factor is not None, "size or scale_factor must be given")
        require(not self.recompute or self.scale_factor is not None, "recompute_scale_factor needs a scale_factor")
        may_refuse(self.mode == "nearest" and (self.align_corners or rank == 1), "nearest has no such form")
        may_refuse(0 in self.sizes, "a spatial axis is empty")
        self.scales: list[float] | None = None
        if self.size is not None:
            may_refuse(self.recompute, "with a size there is no scale_factor to recompute")
            may_refuse(rank > 1 and not isinstance(self.size, list | tuple), "size is one number")
            self.counts = per_axis(self.size, rank, "size", least=0)
        else:
            scales = self.scale_factor if isinstance(self.scale_factor, list | tuple) else [self.scale_factor] * rank
            require(len(scales) == rank and min(scales) > 0, "scale_factor must be positive, for each spatial axis")
            self.counts = [math.floor(size * scale) for size, scale in zip(self.sizes, scales)]
            if not self.recompute and tuple(self.counts) != self.sizes:
                self.scales = list(scales)
        may_refuse(0 in self.counts, "the result is empty")

    def ratio(self, axis: int) -> float:
        """How far apart the outputs lie in the input."""
        size, count = self.sizes[axis], self.counts[axis]
        if self.align_corners and self.mode != "nearest":
            return (size - 1) / (count - 1) if count > 1 else 0
        return 1 / self.scales[axis] if self.scales else size / count

    def places(self, axis: int) -> Array:
        steps = np.arange(self.counts[axis])
        from_corner = self.align_corners or self.mode == "nearest" or (self.align_mode and self.mode != "bicubic")
        return steps * self.ratio(axis) if from_corner else (steps + 0.5) * self.ratio(axis) - 0.5

    def nearest(self, axis: int) -> Array:
        return np.minimum(np.floor(self.places(axis) + 1e-9), self.sizes[axis] - 1).astype(np.int64)

    def nearest_choices(self, axis: int) -> list[Array]:
        """The nearest inputs by exact places, and by places that are rounded to float32 and to float64."""
        steps = np.arange(self.counts[axis])
        places = [np.multiply(steps, self.ratio(axis), dtype=dtype) for dtype in (np.float32, np.float64)]
        return [self.nearest(axis), *(np.minimum(at.astype(np.int64), self.sizes[axis] - 1) for at in places)]


def _cubic(distance: Array, a: float) -> Array:
    t = np.abs(distance)
    return np.where(t <= 1, ((a + 2) * t - a - 3) * t * t + 1, np.where(t < 2, a * (((t - 5) * t + 8) * t - 4), 0))


def _numpy_taps(call: _Resize, axis: int) -> tuple[Array, Array]:
    """For each output along an axis, the inputs that it mixes and their weights."""
    size, cubic = call.sizes[axis], call.mode == "bicubic"
    if call.antialias:
        width = max(call.ratio(axis), 1)
        places = (np.arange(call.counts[axis])[:, None] + 0.5) * call.ratio(axis) - 0.5
        at = np.floor(places).astype(int) + np.arange(-math.ceil(2 * width), math.ceil(2 * width) + 1)
        weights = _cubic((at - places) / width, -0.5) if cubic else np.maximum(1 - np.abs(at - places) / width, 0)
        weights = weights * ((at >= 0) & (at < size))
        return at.clip(0, size - 1), weights / weights.sum(1, keepdims=True)
    places = call.places(axis)[:, None]
    at = np.floor(places).astype(int) + np.array([-1, 0, 1, 2] if cubic else [0, 1])
    return at.clip(0, size - 1), _cubic(at - places, -0.75) if cubic else 1 - np.abs(at - places)


def _numpy_resized(x: Array, call: _Resize) -> Array:
    for axis in range(len(call.sizes)):
        at, weights = _numpy_taps(call, axis)
        x = np.moveaxis(np.sum(np.moveaxis(x, axis + 2, -1)[..., at] * weights, -1), -1, axis + 2)
    return x


def _torch_resized(x: Array, call: _Resize) -> Array:
    keeps_an_axis = call.scales and any(size == count for size, count in zip(call.sizes, call.counts))
    if call.mode == "bicubic" or call.antialias or not (call.align_mode or keeps_an_axis):
        target = dict(scale_factor=call.scales) if call.scales else dict(size=call.counts)
        options = dict(mode=call.mode, align_corners=call.align_corners, antialias=call.antialias)
        return functional.interpolate(x, **target, **options)
    for axis, size in enumerate(call.sizes):
        places = torch.from_numpy(call.places(axis) * 1.0).clamp(0, size - 1)
        below, above = (x.index_select(axis + 2, ends.long()) for ends in (places.floor(), places.ceil()))
        x = torch.lerp(below, above, along(places.frac().to(x.dtype), axis + 2, x.ndim))
    return x


def _resized(x: Array, call: _Resize) -> Array:
    if is_empty(x) or 0 in call.counts:
        return zeros_from((*x.shape[:2], *call.counts), x)
    if call.mode == "nearest":
        for axis in range(len(call.sizes)):
            x = x[(slice(None),) * (axis + 2) + (call.nearest(axis),)]
        return x
    if not (x.dtype.kind == "f" if is_numpy(x) else x.is_floating_point()):
        raise Unspecified("the documentation does not say how interpolated integers are rounded")
    if call.mode == "area":
        return adaptive_means(x, call.counts)
    return _numpy_resized(x, call) if is_numpy(x) else _torch_resized(x, call)


def _read(a: Any) -> tuple[_Resize, str | None]:
    align_mode, data_format = a.align_mode, a.data_format
    recompute, antialias = getattr(a, "recompute_scale_factor", None), getattr(a, "antialias", False)
    if type(align_mode) is not int:  # torch's order
        recompute, align_mode = align_mode, 0
    if isinstance(data_format, bool):
        antialias, data_format = data_format, None
    require(3 <= a.x.ndim <= 5, "x must have 3 to 5 dimensions")
    require(data_format is None or data_format.upper() in LAYOUTS[a.x.ndim - 2], "data_format does not fit x")
    sizes = spatial_shape(a.x.shape, data_format)
    return _Resize(
        sizes, a.size, a.scale_factor, a.mode, a.align_corners, align_mode, recompute, antialias
    ), data_format


def _answer(a: Any) -> Array:
    call, data_format = _read(a)
    return restored(_resized(channels_first(a.x, data_format), call), data_format)


def _undefined(a: Any) -> Any:
    """Outputs with no input, and nearest neighbours that the rounding of their place decides."""
    call, data_format = _read(a)
    if call.mode != "nearest" or is_empty(a.x) or 0 in call.counts:
        return is_empty(a.x)
    unsure = np.zeros((1, 1, *call.counts), bool)
    for axis in range(len(call.counts)):
        exact, *rounded = call.nearest_choices(axis)
        unsure |= along(np.any(rounded != exact, 0), axis + 2, a.x.ndim)
    return restored(unsure, data_format)


def _neighbour_properties(out: list[Array], a: Any) -> dict[str, Any]:
    if is_empty(a.x) or not np.any(_undefined(a)):
        return {}
    call, data_format = _read(a)
    x, y = channels_first(a.x, data_format), channels_first(out[0], data_format)
    found = np.zeros(y.shape, bool)
    for indices in itertools.product(*map(call.nearest_choices, range(len(call.counts)))):
        neighbours = x[(..., *np.ix_(*indices))]
        found |= (y == neighbours) | (np.isnan(y) & np.isnan(neighbours))
    return {"each result is an input on one side of its place": found}


def _place_rounding(a: Any) -> Any:
    call, data_format = _read(a)
    if call.mode in ("nearest", "area"):
        return 0.0
    return restored(place_rounding(channels_first(a.x, data_format)), data_format)


def _rank(d: Draw) -> int:
    ranks = RANKS[d.mode][: 2 if d.mode == "nearest" else None]
    return d.pick(f"rank for {d.mode}", ranks)


def _by_size(d: Draw) -> bool:
    return d.pick("given", ("size", "scale_factor")) == "size"


def _drawn_size(d: Draw) -> Any:
    return d.pick("size", ([7, 2, 3], (1, 9, 4), [4, 4, 1], [3, 8, 2]))[: _rank(d)] if _by_size(d) else OMIT


def _drawn_scale(d: Draw) -> Any:
    if _by_size(d):
        has_both = d.aspect == "arguments" and d.pick("scale_factor beside size", (False, True))
        return 2 if has_both else OMIT
    shrinks = min(spatial_shape(d.x.shape, d.data_format)) > 1
    return d.pick("scale_factor", (2, 1.5, [2.5, 2.0, 1.0][: _rank(d)], 0.5 if shrinks else 3.0))


def _input(d: Draw) -> list[int]:
    return drawn_batch(d, drawn_sizes(d, _rank(d), (3, 4, 5, 6)), d.data_format)


RESIZE: dict[str, Any] = dict(
    # A weight of 0 may be applied to a NaN or skipped.
    x=Tensor(WIDE, _input, fills=FINITE_FILLS, undocumented=("float16", "bfloat16")),
    size=Drawn(_drawn_size, tensor=True, values=lambda v: v.integers(2, 9), invalid=[[2] * 4]),
    scale_factor=Drawn(_drawn_scale, tensor=True, values=lambda v: v.integers(2, 3), invalid=[-1.0, [2.0] * 4]),
    mode=Choice(*RANKS, invalid=["cubic"]),
    align_corners=lambda d: OMIT if d.mode in ("nearest", "area") else d.pick("align_corners", (OMIT, True)),
    align_mode=Drawn(lambda d: d.pick("align_mode", (OMIT, 1)) if "linear" in d.mode else OMIT, invalid=[2]),
    data_format=Drawn(lambda d: d.pick("data_format", (OMIT, *LAYOUTS[_rank(d)])), invalid=["unknown"]),
    undefined=because("a rounded place may pick either neighbour, and an empty axis has none", _undefined),
    properties=_neighbour_properties,
    formula_scale=because(ROUNDED_PLACE, _place_rounding),
)


def _drawn_antialias(d: Draw) -> Any:
    possible = d.mode in ("bilinear", "bicubic") and not d.align_corners and not d.align_mode
    return d.pick("antialias", (OMIT, True)) if possible else OMIT


@forked(
    "interpolate",
    recompute_scale_factor=lambda d: OMIT if _by_size(d) else d.pick("recompute", (OMIT, True, False)),
    antialias=_drawn_antialias,
    aliases=INPUT,
    **RESIZE,
)
def interpolate(
    x: Array,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: Any = 0,
    data_format: Any = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Array:
    """Output i lies at ratio * (i + 0.5) - 0.5, or at ratio * i for nearest, align_corners and align_mode 1. The
    ratio is 1 / scale_factor unless that is recomputed or changes no size. A size overrides a scale_factor. Also
    takes torch's order of arguments."""
    return _answer(SimpleNamespace(**locals()))


@forked("upsample", **RESIZE)
def upsample(
    x: Array,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool = False,
    align_mode: int = 0,
    data_format: str | None = None,
) -> Array:
    """As interpolate."""
    return _answer(SimpleNamespace(**locals()))
