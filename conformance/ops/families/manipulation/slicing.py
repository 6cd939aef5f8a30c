"""Regular parts of a tensor: slices, windows and strided views, read or replaced."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import ALL, OMIT, Array, Draw, Drawn, Tensor, Unspecified, dtype_of, may_refuse, require, torch
from conformance.model.dtypes import ITEM_SIZE
from conformance.model.values import TensorSpec
from conformance.ops.families.common import with_size
from conformance.ops.families.manipulation.common import (
    BASIC,
    MOST,
    AxisBy,
    AxisList,
    Sizes,
    integers,
    moves,
    require_fits,
    smaller,
    some_axes,
    some_position,
    torch_scalar,
)

INT_MAX = 2**31 - 1

# Start and end: inside, from the back, beyond both ends, and empty.
_FORWARD = ((0, 2), (1, INT_MAX), (-2, -1), (1, -1), (-100, 100), (1, 1), (2, 1), (100, 200))
_BACKWARD = ((2, 0), (-1, -100), (100, 0), (-1, -3), (1, 1), (0, 2), (1, -1))


def torch_sliced(x: Array, axis: int, part: slice) -> Array:
    """torch's own slices take no negative step."""
    positions = range(*part.indices(x.shape[axis]))
    if positions.step > 0:
        return x[(slice(None),) * (axis % x.ndim) + (part,)]
    return x.index_select(axis, positions.start + positions.step * torch.arange(len(positions)))


def _axes(d: Draw, rank: int) -> list[int]:
    return some_axes(d, rank, min(d.pick("sliced axes", (1, 2, 3)), rank))


def _axes_from_the_front(d: Draw) -> list[int]:
    """Negative axes may be refused, so most draws keep to the others."""
    axes = _axes(d, d.x.ndim)
    return axes if d.aspect == "arguments" else [axis % d.x.ndim for axis in axes]


def _bounds(d: Draw, steps: Sequence[int], end: int) -> list[int]:
    return [
        d.pick(f"bounds {at} {step > 0}", _FORWARD if step > 0 else _BACKWARD)[end] for at, step in enumerate(steps)
    ]


def _steps(d: Draw, options: Sequence[int]) -> list[int]:
    return [d.pick(f"step {at}", options) for at in range(len(d.axes))]


def _slices(rank: int, axes: Sequence[int], starts: Any, ends: Any, strides: Any = None) -> tuple[slice, ...]:
    """One slice for each axis of the tensor."""
    bounds = [integers(starts), integers(ends), [1] * len(axes) if strides is None else integers(strides)]
    require(all(len(bound) == len(axes) for bound in bounds), "the lists differ in length")
    require(0 not in bounds[2], "a stride is 0")
    require(rank or not axes, "a 0-d tensor has no axis")
    may_refuse(strides is not None and min(axes, default=0) < 0, "negative axes are not documented")
    parts = [slice(None)] * rank
    for axis, *bound in zip(axes, *bounds):
        parts[axis] = slice(*bound)
    return tuple(parts)


def _torch_part(x: Array, parts: Sequence[slice]) -> Array:
    for axis, part in enumerate(parts):
        x = torch_sliced(x, axis, part)
    return x


def _starts(steps: Any) -> Sizes:
    return Sizes(lambda d: _bounds(d, steps(d), 0), tensor=True, values=lambda v: v.integers(0, 1), invalid=[[0] * 5])


def _ends(steps: Any) -> Sizes:
    return Sizes(lambda d: _bounds(d, steps(d), 1), tensor=True, values=lambda v: v.integers(2, 5))


def _unit_steps(d: Draw) -> list[int]:
    return [1] * len(d.axes)


def _any_steps(d: Draw) -> list[int]:
    return _steps(d, (1, 2, -1, -2, 7))


@moves(
    "slice",
    input=Tensor(MOST, "...+"),
    axes=AxisList("input", many=True, function=lambda d: _axes(d, d.input.ndim)),
    starts=_starts(_unit_steps),
    ends=_ends(_unit_steps),
)
def slice_(input: Array, axes: Sequence[int], starts: Any, ends: Any) -> Array:
    return _torch_part(input, _slices(input.ndim, axes, starts, ends))


slice_.numpy(lambda input, *bounds: input[_slices(input.ndim, *bounds)])


@moves(
    "strided_slice",
    x=Tensor(MOST, "...+"),
    axes=AxisList(many=True, function=_axes_from_the_front),
    starts=_starts(_any_steps),
    ends=_ends(_any_steps),
    strides=Sizes(_any_steps, tensor=True, invalid=lambda d: [[0] * len(d.axes)]),
)
def strided_slice(x: Array, axes: Sequence[int], starts: Any, ends: Any, strides: Any) -> Array:
    """Python's slices, whatever the sign of a stride."""
    return _torch_part(x, _slices(x.ndim, axes, starts, ends, strides))


strided_slice.numpy(lambda x, *bounds: x[_slices(x.ndim, *bounds)])


def _part_shape(shape: Sequence[int], parts: Sequence[slice]) -> list[int]:
    return [len(range(*part.indices(size))) for size, part in zip(shape, parts)]


def _embedded(x: Array, value: Array, bounds: Sequence[Any]) -> tuple[slice, ...]:
    parts = _slices(x.ndim, *bounds)
    require_fits(value.shape, _part_shape(x.shape, parts), "value")
    return parts


def _embedded_shape(d: Draw) -> list[int]:
    shape = _part_shape(d.x.shape, _slices(d.x.ndim, d.axes, d.starts, d.ends, d.strides))
    return smaller(d, shape, "value") if d.aspect == "broadcast" else shape


@moves(
    "slice_scatter",
    x=Tensor(ALL, "...+"),
    value=Tensor(ALL, _embedded_shape),
    axes=AxisList(many=True, function=_axes_from_the_front),
    starts=lambda d: _bounds(d, d.strides, 0),
    ends=lambda d: _bounds(d, d.strides, 1),
    strides=Drawn(lambda d: _steps(d, (1, 2, 3, -1)), invalid=lambda d: [[0] * len(d.axes)]),
)
def slice_scatter(x: Array, value: Array, axes: Sequence[int], starts: Any, ends: Any, strides: Any) -> Array:
    positions = _torch_part(torch.arange(x.numel()).view(x.shape), _embedded(x, value, (axes, starts, ends, strides)))
    return x.flatten().index_put((positions,), torch_scalar(value, x.dtype)).view(x.shape)


@slice_scatter.numpy
def _(x: Array, value: Array, *bounds: Any) -> Array:
    result = x.copy()
    result[_embedded(x, value, bounds)] = value
    return result


def _check_selection(x: Array, values: Array, axis: int, index: int) -> None:
    require(x.ndim and -x.shape[axis] <= index < x.shape[axis], f"index {index} is out of range")
    require(list(values.shape) == with_size(x.shape, axis), "values must have x's shape less that axis")


@moves(
    "select_scatter",
    x=Tensor(ALL, "...+"),
    values=Tensor(ALL, lambda d: with_size(d.x.shape, d.axis)),
    axis=AxisBy(),
    index=Drawn(
        lambda d: some_position(d, d.x.shape[d.axis], "index"),
        invalid=lambda d: [d.x.shape[d.axis], -d.x.shape[d.axis] - 1],
    ),
)
def select_scatter(x: Array, values: Array, axis: int, index: int) -> Array:
    _check_selection(x, values, axis, index)
    result = x.clone()  # torch's own select_scatter has no complex gradient
    result.select(axis, index).copy_(torch_scalar(values, x.dtype))
    return result


@select_scatter.numpy
def _(x: Array, values: Array, axis: int, index: int) -> Array:
    _check_selection(x, values, axis, index)
    result = x.copy()
    np.moveaxis(result, axis, 0)[index] = values
    return result


def _crop_offsets(d: Draw) -> Any:
    return [size // 3 for size in d.x.shape] if d.pick("offsets", (True, False)) else OMIT


def _crop_shape(d: Draw) -> Any:
    halves = [(size + 1) // 2 for size in d.x.shape]
    forms = {"sizes": halves, "with -1": [*halves[:-1], -1], "all -1": [-1] * d.x.ndim, "default": OMIT}
    if d.offsets is not None:
        del forms["default"]
    return forms[d.pick("shape", list(forms))]


def _cropped(old: Sequence[int], shape: Any, offsets: Any) -> tuple[slice, ...]:
    sizes = [-1] * len(old) if shape is None else integers(shape)
    starts = [0] * len(old) if offsets is None else integers(offsets)
    require(len(sizes) == len(starts) == len(old), "shape and offsets must have an item for each axis")
    may_refuse(not 1 <= len(old) <= 6, "the rank is not from 1 to 6")
    may_refuse(shape is None and any(starts), "offsets without a shape are not described")
    ends = [length if size == -1 else start + size for length, start, size in zip(old, starts, sizes)]
    require(
        all(0 <= start <= end <= length for start, end, length in zip(starts, ends, old)), "the part is not inside x"
    )
    return tuple(map(slice, starts, ends))


class _CropSizes(Sizes):
    def plain(self, value: Any) -> Any:
        # An answer gets numbers, and so cannot tell.
        has_0d_tensor = isinstance(value, list | tuple) and any(getattr(item, "ndim", None) == 0 for item in value)
        may_refuse(has_0d_tensor, "a tensor in the list is documented to have the shape [1]")
        return value


@moves(
    "crop",
    x=Tensor(BASIC, "...+"),
    shape=_CropSizes(
        _crop_shape, tensor=True, values=lambda v: 1, invalid=lambda d: [[size + 1 for size in d.x.shape]]
    ),
    offsets=_CropSizes(
        _crop_offsets, tensor=True, values=lambda v: 0, invalid=lambda d: [[-1] * d.x.ndim, [99] * d.x.ndim]
    ),
)
def crop(x: Array, shape: Any = None, offsets: Any = None) -> Array:
    """A size of -1 reaches to the end of its axis."""
    return _torch_part(x, _cropped(x.shape, shape, offsets))


crop.numpy(lambda x, shape, offsets: x[_cropped(x.shape, shape, offsets)])


def _window(d: Draw) -> int:
    length = d.x.shape[d.axis]
    return int(min(length, d.pick("size", (2, 3, 1, 64))))


def _check_window(x: Array, axis: int, size: int, step: int) -> None:
    require(
        x.ndim and 0 <= size <= x.shape[axis] and step > 0, "the window must fit the axis, and the step be positive"
    )
    may_refuse(not size, "the window is empty")


@moves(
    "unfold",
    x=Tensor(ALL, "...+"),
    axis=AxisBy(),
    size=Drawn(_window, invalid=lambda d: [d.x.shape[d.axis] + 1, -1]),
    step=Drawn(lambda d: d.pick("step", (1, 2, 3, 9)), invalid=[0, -1]),
    aliases={"dimension": "axis"},
)
def unfold(x: Array, axis: int, size: int, step: int) -> Array:
    _check_window(x, axis, size, step)
    return x.unfold(axis, size, step)


@unfold.numpy
def _(x: Array, axis: int, size: int, step: int) -> Array:
    _check_window(x, axis, size, step)
    windows = np.lib.stride_tricks.sliding_window_view(x, size, axis)
    return windows.take(range(0, x.shape[axis] - size + 1, step), axis % x.ndim)


def some_view(d: Draw, count: int) -> tuple[list[int], list[int]]:
    """The shape and strides of a view that stays within `count` elements."""
    half = count // 2
    forms = {
        "flat": ([count], [1]),
        "every other": ([half], [2]),
        "rows": ([2, half], [half, 1]),
        "columns": ([half, 2], [1, half]),
        "overlapping": ([max(count - 1, 0), 2], [1, 1]),
        "repeating": ([2, count], [0, 1]),
        "0-d": ([], []) if count else ([0], [1]),
    }
    return forms[d.pick("view", list(forms))]


def some_offset(d: Draw, x: TensorSpec) -> int:
    """How many elements a view skips."""
    return min(d.pick("offset", (0, 1, 3)), x.size)


def _first_element(x: Array, shape: Sequence[int], stride: Sequence[int], offset: int) -> int:
    require(len(shape) == len(stride), "shape and stride differ in length")
    require(min([*shape, *stride, offset]) >= 0, "a size, a stride or the offset is negative")
    first, misaligned = divmod(offset, ITEM_SIZE[dtype_of(x)])
    if misaligned:
        raise Unspecified("the offset, in bytes, is not a whole number of elements")
    last = first + sum((size - 1) * step for size, step in zip(shape, stride))
    require(last < math.prod(x.shape) or not math.prod(shape), "the view reaches beyond the storage")
    return first


def _view(d: Draw) -> tuple[list[int], list[int]]:
    return some_view(d, d.x.size - some_offset(d, d.x))


@moves(
    "as_strided",
    x=Tensor(ALL, contiguous=True),
    shape=lambda d: _view(d)[0],
    stride=Drawn(lambda d: _view(d)[1], invalid=lambda d: [[d.x.size] * len(d.shape), [1, 1, 1]]),
    offset=lambda d: some_offset(d, d.x) * ITEM_SIZE[d.x.dtype],
)
def as_strided(x: Array, shape: Sequence[int], stride: Sequence[int], offset: int = 0) -> Array:
    """Strides count elements, and the offset bytes, as `Tensor.offset` does. x is taken to be contiguous."""
    return torch.as_strided(x.flatten().clone(), shape, stride, _first_element(x, shape, stride, offset))


@as_strided.numpy
def numpy_view(x: Array, shape: Sequence[int], stride: Sequence[int], offset: int) -> Array:
    positions = np.full(shape, _first_element(x, shape, stride, offset))
    for grid, step in zip(np.indices(shape, sparse=True), stride):
        positions += grid * step
    return x.ravel()[positions]
