"""The same elements in the same order, under another shape."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    OMIT,
    Array,
    Axis,
    Draw,
    Tensor,
    Tensors,
    Values,
    because,
    dtype_of,
    may_refuse,
    require,
    torch,
)
from conformance.model.dtypes import ITEM_SIZE
from conformance.ops.families.common import INPUT, INPUT_DIM, with_size
from conformance.ops.families.manipulation.common import (
    AxisBy,
    PaddleDType,
    Sizes,
    integers,
    moves,
    own_part,
    slots,
    some_axis,
)


def _inferred(sizes: Sequence[int], total: int) -> list[int]:
    """The sizes with their -1 worked out."""
    require(min(sizes, default=0) >= -1, "a size is negative")
    require(sizes.count(-1) <= 1, "only one size may be -1")
    known = math.prod(size for size in sizes if size != -1)
    require(known or -1 not in sizes, "-1 beside a 0 could be any size")
    result = [total // known if size == -1 else size for size in sizes]
    require(math.prod(result) == total, f"shape {list(sizes)} does not hold {total} elements")
    return result


def _factors(given: Sequence[int | None], total: int) -> list[int]:
    """The sizes with each None replaced, so that they hold `total` elements."""
    sizes = [1 if size is None else size for size in given]
    free = [at for at, size in enumerate(given) if size is None]
    left = total // (abs(math.prod(sizes)) or 1)
    for at in free[:-1]:
        sizes[at] = next((prime for prime in (2, 3, 5, 7) if left % prime == 0), 1)
        left //= sizes[at]
    sizes[free[-1]] = left
    return sizes


def _regrouped(d: Draw, shape: Sequence[int]) -> list[int]:
    size, rest = math.prod(shape), math.prod(shape[1:])
    forms = {
        "flat": [size],
        "reversed": list(shape[::-1]),
        "merged": [*shape[:1], rest],
        "padded": [1, *shape, 1],
        "-1": [-1],
        "leading -1": [-1, rest] if rest else [-1, 1],
        "fewest axes": [length for length in shape if length != 1],
    }
    return forms[d.pick("new shape", list(forms))]


def _wrong_shapes(d: Draw) -> list[list[int]]:
    return [[d.x.size + 1], [-1, -1], [-2, d.x.size], [-1, d.x.size + 2]]


def _reshape_target(d: Draw) -> list[int]:
    if d.x.ndim and d.pick("copies a size", (False, False, True)):
        return [0, math.prod(d.x.shape[1:]) or -1] if d.x.shape[0] else [0, *d.x.shape[1:]]
    sizes = _regrouped(d, d.x.shape)
    # A 0 copies a size, so it can only stand where x is empty too.
    return [size or (0 if d.x.shape[at : at + 1] == (0,) else -1) for at, size in enumerate(sizes)]


def _reshape_values(v: Values) -> Any:
    old = v.args.x.shape
    given = [old[at] if size == 0 and at < len(old) else size for at, size in enumerate(slots(v.args.shape))]
    return own_part(v, _factors(given, v.args.x.size))


def _reshaped(old: Sequence[int], shape: Any) -> list[int]:
    sizes, total = integers(shape), math.prod(old)
    copied = [at for at, size in enumerate(sizes) if size == 0 and at < len(old)]
    documented = [old[at] if at in copied else size for at, size in enumerate(sizes)]
    if total or 0 not in sizes:
        return _inferred(documented, total)
    if -1 in sizes and 0 in documented:
        may_refuse(True, "the count of elements does not settle a -1 beside a 0")
        others = [size for at, size in enumerate(sizes) if at not in copied]
        inferred = _inferred(others, math.prod(size for at, size in enumerate(old) if at not in copied))
        return [inferred[others.index(-1)] if size == -1 else size for size in documented]
    literal = sizes.count(0) > len(copied) or not (0 in documented or -1 in documented)
    may_refuse(literal, "this 0 cannot copy a size of x")
    return _inferred(sizes if literal else documented, total)


@moves(
    "reshape",
    x=Tensor(ALL),
    shape=Sizes(_reshape_target, tensor=True, values=_reshape_values, invalid=_wrong_shapes),
    aliases=INPUT,
    overload="x *shape",
    inplace=True,
    reshapes=True,
)
def reshape(x: Array, shape: Any) -> Array:
    """A 0 in the shape copies x's size on that axis. It is a plain 0 only where copying cannot fit an empty x."""
    return x.reshape(_reshaped(x.shape, shape))


@reshape.numpy
def _(x: Array, shape: Any) -> Array:
    return np.reshape(x, _reshaped(x.shape, shape))


class _ShapeOrDType(PaddleDType):
    def draw(self, d: Draw, name: str) -> Any:
        if d.x.ndim and d.x.dtype != "bool" and d.pick("another dtype", (False, True)):
            row = d.x.shape[-1] * ITEM_SIZE[d.x.dtype]
            return d.pick(name, [dtype for dtype in self.options if row % ITEM_SIZE[dtype] == 0])
        return _regrouped(d, d.x.shape)


def _keeps_numbers(a: Any) -> bool:
    """Whether the view holds x's own numbers, or the real and imaginary parts of them."""
    if not isinstance(a.shape_or_dtype, str):
        return True
    dtypes = {a.shape_or_dtype, dtype_of(a.x)}
    return len(dtypes) == 1 or dtypes in ({"complex64", "float32"}, {"complex128", "float64"})


@moves(
    "view",
    x=Tensor(ALL, contiguous=True),
    shape_or_dtype=_ShapeOrDType(("int8", "uint8", "int32", "int64", "float32", "float64"), invalid=_wrong_shapes),
    aliases={"size": "shape_or_dtype", "dtype": "shape_or_dtype"},
    overload="x *shape_or_dtype",
    differentiable=because("bytes that are read as other numbers have no derivative", _keeps_numbers),
)
def view(x: Array, shape_or_dtype: Any) -> Array:
    """With a dtype the bytes are read again as that dtype, and the last axis grows or shrinks to suit."""
    if isinstance(shape_or_dtype, list | tuple):
        return x.reshape(_inferred(integers(shape_or_dtype), x.numel()))
    if shape_or_dtype == x.dtype:
        return x
    shape = _retyped(x.shape, x.itemsize, shape_or_dtype.itemsize)
    if x.is_complex() and x.real.dtype == shape_or_dtype:
        return torch.view_as_real(x).reshape(shape)
    if shape_or_dtype.is_complex and x.dtype == shape_or_dtype.to_real():
        return torch.complex(x[..., 0::2], x[..., 1::2])
    if not x.numel():
        return x.new_empty(shape, dtype=shape_or_dtype)
    return x.flatten().clone().view(shape_or_dtype).reshape(shape)


def _retyped(shape: Sequence[int], old: int, new: int) -> list[int]:
    if old == new:
        return list(shape)
    require(shape and shape[-1] * old % new == 0, "the last axis does not hold whole elements of the new dtype")
    return [*shape[:-1], shape[-1] * old // new]


@view.numpy
def _(x: Array, shape_or_dtype: Any) -> Array:
    if isinstance(shape_or_dtype, list | tuple):
        return np.reshape(x, _inferred(integers(shape_or_dtype), x.size))
    return np.frombuffer(x.tobytes(), shape_or_dtype).reshape(_retyped(x.shape, x.itemsize, shape_or_dtype.itemsize))


@moves(
    "view_as",
    x=Tensor(ALL, contiguous=True),
    other=Tensor(
        ALL,
        lambda d: _inferred(_regrouped(d, d.x.shape), d.x.size),
        grad=because("only its shape is read", False),
        fills=(),
    ),
)
def view_as(x: Array, other: Array) -> Array:
    return x.reshape(other.shape)


view_as.numpy(lambda x, other: np.reshape(x, other.shape))


def _squeezed(shape: Sequence[int], axis: Any) -> tuple[int, ...]:
    axes = range(len(shape)) if axis is None else integers(axis)
    return tuple(at for at in axes if shape and shape[at] == 1)


@moves(
    "squeeze",
    x=Tensor(ALL, "1 ... 1 | ... 1 n | 1 n 1 m | ... | 1 ..."),
    axis=Axis("x", many=True),
    aliases=INPUT_DIM,
    inplace=True,
    reshapes=True,
)
def squeeze(x: Array, axis: Any = None) -> Array:
    """An axis whose size is not 1 stays."""
    return torch.squeeze(x, _squeezed(x.shape, axis))


squeeze.numpy(lambda x, axis: np.squeeze(x, _squeezed(x.shape, axis)))


class _NewAxes(Axis):
    def draw(self, d: Draw, name: str) -> Any:
        rank = d.x.ndim
        lists = {"ends": [0, rank + 1], "adjacent": (rank, rank + 1), "descending": [rank + 1, 0], "one": [-1]}
        form = d.pick("axis form", ("int", "another int", *lists))
        return lists[form] if form in lists else some_axis(d, rank + 1)

    def invalid_values(self, d: Draw) -> Sequence[Any]:
        return [d.x.ndim + 1, -d.x.ndim - 2, [0, d.x.ndim + 2]]

    def make(self, v: Values) -> Any:
        return own_part(v, range(v.item + v.size))

    def check(self, name: str, value: Any, args: dict[str, Any]) -> None:
        """The range depends on the other new axes, so the answers check it."""


def _new_axes(rank: int, axis: Any) -> list[int]:
    """In the order in which they are inserted, one at a time."""
    axes = integers(axis)
    may_refuse(len(set(axes)) < len(axes), "an axis is repeated")
    if len(set(axes)) == len(axes) and min(axes, default=0) >= 0:
        axes.sort()
    for added, at in enumerate(axes, 1):
        require(-rank - added <= at < rank + added, f"axis {at} is out of range")
    return axes


@moves("unsqueeze", x=Tensor(ALL), axis=_NewAxes(tensor=True), aliases=INPUT_DIM, inplace=True, reshapes=True)
def unsqueeze(x: Array, axis: Any) -> Array:
    """Axes are positions in the result. A list with negative or repeated ones is inserted in its own order."""
    for at in _new_axes(x.ndim, axis):
        x = x.unsqueeze(at)
    return x


@unsqueeze.numpy
def _(x: Array, axis: Any) -> Array:
    for at in _new_axes(x.ndim, axis):
        x = np.expand_dims(x, at)
    return x


def _flattened_axis(d: Draw, end: int) -> Any:
    rank = d.x.ndim
    if not rank or d.pick(f"end {end} given", (True, True, False)) is False:
        return OMIT
    return sorted([some_axis(d, rank, "start"), some_axis(d, rank, "stop")], key=lambda axis: axis % rank)[end]


@moves(
    "flatten",
    x=Tensor(ALL),
    start_axis=AxisBy(function=lambda d: _flattened_axis(d, 0), invalid=[-1]),
    stop_axis=AxisBy(function=lambda d: _flattened_axis(d, 1), invalid=[0]),
    aliases={"input": "x", "start_dim": "start_axis", "end_dim": "stop_axis"},
    inplace=True,
    reshapes=True,
)
def flatten(x: Array, start_axis: int = 0, stop_axis: int = -1) -> Array:
    return torch.flatten(x, start_axis, stop_axis)


@flatten.numpy
def _(x: Array, start_axis: int, stop_axis: int) -> Array:
    start, stop = start_axis % max(x.ndim, 1), stop_axis % max(x.ndim, 1) + 1
    require(start < stop, "start_axis comes after stop_axis")
    return x.reshape(*x.shape[:start], math.prod(x.shape[start:stop]), *x.shape[stop:])


@moves("ravel", input=Tensor(ALL))
def ravel(input: Array) -> Array:
    return torch.ravel(input)


ravel.numpy(np.ravel)


def _unflattened(d: Draw) -> list[int]:
    half = d.x.shape[d.axis] // 2
    forms = {"sizes": [half, 2], "leading -1": [-1, 2], "trailing -1": [2, 1, -1], "one": [2 * half]}
    return forms[d.pick("new sizes", list(forms))]


@moves(
    "unflatten",
    x=Tensor(ALL, lambda d: with_size(d.leading(1), some_axis(d), 2 * d.leading(1)[some_axis(d)])),
    axis=AxisBy(),
    shape=Sizes(
        _unflattened,
        tensor=True,
        values=lambda v: own_part(v, _factors(slots(v.args.shape), v.args.x.shape[v.args.axis])),
        invalid=_wrong_shapes,
    ),
    aliases={**INPUT_DIM, "sizes": "shape"},
)
def unflatten(x: Array, axis: int, shape: Any) -> Array:
    return torch.unflatten(x, axis, _inferred(integers(shape), x.shape[axis]))


@unflatten.numpy
def _(x: Array, axis: int, shape: Any) -> Array:
    return x.reshape(with_size(x.shape, axis, *_inferred(integers(shape), x.shape[axis])))


def _at_least(name: str) -> None:
    @moves(name, inputs=Tensors(ALL, "... | n? | ", counts=(1, 2, 3)), outputs=lambda a: len(a.inputs), promotes=True)
    def at_least(*inputs: Any) -> Any:
        """A single input gives a tensor, and several give a list. Python numbers become tensors."""
        tensors = [getattr(torch, name)(torch.as_tensor(item)) for item in _unpacked(inputs)]
        return tensors[0] if len(tensors) == 1 else tensors

    @at_least.numpy
    def _(*inputs: Any) -> Any:
        arrays = [item if isinstance(item, np.ndarray) else _at_default_dtype(item) for item in _unpacked(inputs)]
        return getattr(np, name)(*arrays)


def _unpacked(inputs: Sequence[Any]) -> Sequence[Any]:
    """Several tensors may come as one list."""
    first = inputs[0] if len(inputs) == 1 and isinstance(inputs[0], list | tuple) else ()
    return first if first and all(hasattr(item, "shape") for item in first) else inputs


def _at_default_dtype(value: Any) -> Array:
    array = np.array(value)
    return array.astype({"f": np.float32, "c": np.complex64}.get(array.dtype.kind, array.dtype))


for _rank in (1, 2, 3):
    _at_least(f"atleast_{_rank}d")
