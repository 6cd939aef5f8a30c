"""Elements repeated, by tiling or by broadcasting."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    BOOL,
    OMIT,
    Array,
    Axis,
    Draw,
    Drawn,
    Tensor,
    Values,
    because,
    may_refuse,
    require,
    torch,
)
from conformance.model.values import TensorSpec
from conformance.ops.families.common import INPUT_DIM, USUAL
from conformance.ops.families.manipulation.common import (
    INPUT_SIZE,
    MOST,
    Sizes,
    integers,
    moves,
    own_part,
    require_fits,
    slots,
    smaller,
)


def some_repeats(d: Draw) -> list[int]:
    count = max(d.x.ndim + d.pick("more repeats than axes", (0, -1, 1)), 0)
    pattern = d.pick("repeats", ((2, 1), (1, 3), (1, 1), (2, 2), (0, 2)))
    return [pattern[at % 2] for at in range(count)]


def _counts(rank: int, repeat_times: Any) -> list[int]:
    counts = integers(repeat_times)
    require(min(counts, default=0) >= 0, "a count is negative")
    may_refuse(max(rank, len(counts)) > 6, "the rank is above 6")
    return counts


@moves(
    "tile",
    x=Tensor(MOST),
    repeat_times=Sizes(some_repeats, tensor=True, invalid=[[-1], [2, -2]]),
    aliases={"input": "x", "dims": "repeat_times"},
)
def tile(x: Array, repeat_times: Any) -> Array:
    return torch.tile(x, _counts(x.ndim, repeat_times))


tile.numpy(lambda x, repeat_times: np.tile(x, _counts(x.ndim, repeat_times)))


def _target(d: Draw) -> list[int]:
    shape, old = d.leading(), d.x.shape
    new = len(shape) - len(old)
    if d.pick("keeps with -1", (False, True)):
        return shape[:new] + [-1 if size == was else size for size, was in zip(shape[new:], old)]
    return shape


def _target_values(v: Values) -> Any:
    count = len(slots(v.args.shape))
    aligned = ([1] * count + list(v.args.x.shape))[-count:]
    return own_part(v, [2 if size == 1 else size for size in aligned])


def _expanded(old: Sequence[int], shape: Any) -> list[int]:
    sizes = integers(shape)
    new = len(sizes) - len(old)
    require(new >= 0, "the shape has fewer axes than x")
    may_refuse(len(sizes) > 6, "the rank is above 6")
    sizes[new:] = [was if size == -1 else size for size, was in zip(sizes[new:], old)]
    require(min(sizes, default=0) >= 0, "a size is negative, or -1 is on a new axis")
    require_fits(old, sizes, "x")
    return sizes


def _expanding(name: str, overload: str) -> None:
    @moves(
        name,
        x=Tensor((*MOST, "uint8"), lambda d: smaller(d, d.leading(), "x")),
        shape=Sizes(
            _target,
            tensor=True,
            values=_target_values,
            invalid=lambda d: [[-1, *d.x.shape], list(d.x.shape[1:]), [size + 2 for size in d.x.shape], [-2]],
        ),
        aliases=INPUT_SIZE,
        overload=overload,
    )
    def expand(x: Array, shape: Any) -> Array:
        """-1 keeps a size of x."""
        return x.expand(_expanded(x.shape, shape))

    expand.numpy(lambda x, shape: np.broadcast_to(x, _expanded(x.shape, shape)))


_expanding("expand", "x *shape")
_expanding("broadcast_to", "")


@moves(
    "expand_as",
    x=Tensor((*USUAL, *BOOL), lambda d: smaller(d, d.leading(), "x")),
    y=Tensor(("float32", "int64"), grad=because("only its shape is read", False), fills=()),
)
def expand_as(x: Array, y: Array) -> Array:
    return x.expand(_expanded(x.shape, list(y.shape)))


expand_as.numpy(lambda x, y: np.broadcast_to(x, y.shape))


def _interleaved(d: Draw) -> Any:
    length = d.x.size if d.axis is None else d.x.shape[d.axis]
    forms = {
        **{str(count): count for count in (2, 1, 0)},
        "for each": TensorSpec((length,), "int64"),
        "for each, int32": TensorSpec((length,), "int32"),
        "one for all": TensorSpec((1,), "int64"),
        "0-d": TensorSpec((), "int64"),
    }
    return forms[d.pick("repeats", list(forms))]


def _output_size(d: Draw) -> Any:
    if not isinstance(d.repeats, int) or not d.pick("output_size", (False, True)):
        return OMIT
    return d.repeats * (d.x.size if d.axis is None else d.x.shape[d.axis])


def _interleaved_values(v: Values) -> Any:
    if v.args.output_size is None:
        return v.integers(0 if v.size > 1 else 1, 3)
    length = v.args.x.size if v.args.axis is None else v.args.x.shape[v.args.axis]
    total = v.args.output_size if v.size == length else v.args.output_size // max(length, 1)
    return v.rng.multinomial(max(total, 0), [1 / v.size] * v.size)


def _each(length: int, repeats: Any, output_size: int | None) -> Array:
    counts = np.array(repeats, np.int64)
    require(counts.ndim <= 1 and counts.size in (1, length), f"there must be 1 count or {length}")
    require((counts >= 0).all(), "a count is negative")
    counts = np.resize(counts, length)
    require(output_size in (None, counts.sum()), "output_size is not the sum of the counts")
    return counts


@moves(
    "repeat_interleave",
    x=Tensor(USUAL),
    repeats=Drawn(_interleaved, values=_interleaved_values, invalid=[-1]),
    axis=Axis("x"),
    output_size=Drawn(_output_size, invalid=[1000]),
    aliases=INPUT_DIM,
)
def repeat_interleave(x: Array, repeats: Any, axis: Any = None, *, output_size: int | None = None) -> Array:
    """Without an axis the input is flattened."""
    x, axis = (x.flatten(), 0) if axis is None else (x, axis)
    return torch.repeat_interleave(x, torch.from_numpy(_each(x.shape[axis], repeats, output_size)), axis)


@repeat_interleave.numpy
def _(x: Array, repeats: Any, axis: Any, output_size: int | None) -> Array:
    x, axis = (x.ravel(), 0) if axis is None else (x, axis)
    return np.repeat(x, _each(x.shape[axis], repeats, output_size), axis)
