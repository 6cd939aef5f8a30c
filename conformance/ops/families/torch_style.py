"""APIs that Paddle has under PyTorch's names and signatures, beside its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    FLOAT,
    INDEX,
    Array,
    Axis,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Tensors,
    because,
    functional,
    may_refuse,
    op,
    require,
    scipy_linalg,
    torch,
)
from conformance.ops.families.common import USUAL, with_size
from conformance.ops.families.creation.constants import PLACEMENT, full, numpy_full, some_number
from conformance.ops.families.elementwise.arithmetic import divide, numpy_divide
from conformance.ops.families.indexing.along_axis import numpy_put_along_axis, put_along_axis
from conformance.ops.families.indexing.indices import Indices, axis_length, count_for
from conformance.ops.families.manipulation.common import (
    MOST,
    AxisBy,
    PaddleDType,
    Sizes,
    integers,
    moves,
    require_one_dtype,
)
from conformance.ops.families.manipulation.repeating import some_repeats, tile


@moves(
    "narrow",
    input=Tensor(MOST, "...+"),
    dim=AxisBy("input"),
    start=Drawn(lambda d: d.pick("start", (0, _size(d) // 2, -min(_size(d), 1), -_size(d))), tensor=True),
    length=Drawn(
        lambda d: d.pick("length", (_room(d), _room(d) // 2, min(_room(d), 1))), invalid=lambda d: [-1, _room(d) + 1]
    ),
)
def narrow(input: Array, dim: int, start: int, length: int) -> Array:
    require(input.ndim, "a 0-d tensor has no axis")
    size = input.shape[dim]
    require(-size <= start <= size and 0 <= length <= size - start - size * (start < 0), "the part is not inside input")
    return input.narrow(dim, start, length)


narrow.numpy(lambda input, dim, start, length: np.take(input, np.arange(start, start + length), dim))


def _size(d: Draw) -> int:
    return int(d.input.shape[d.argument("dim")])


def _room(d: Draw) -> int:
    return int(-d.start if d.start < 0 else _size(d) - d.start)


@moves("Tensor.repeat", x=Tensor(MOST), repeats=Sizes(some_repeats, invalid=[[-1]]), overload="x *repeats")
def repeat(x: Array, repeats: Any) -> Array:
    """As `tile`, which the documentation's examples follow."""
    may_refuse(len(integers(repeats)) != x.ndim, "there is not one count for each axis")
    return tile(x, repeats)


repeat.numpy(lambda x, repeats: np.tile(x, integers(repeats)))


def _sections(d: Draw) -> list[int]:
    size = _size(d)
    return d.pick("sections", ([size], [size // 2, size - size // 2], [0, size], [size - size // 3, 0, size // 3]))


def _require_sections(size: int, sections: Sequence[int]) -> None:
    require(min(sections, default=0) >= 0 and sum(sections) == size, "the sizes must add up to that of the axis")


@moves(
    "Tensor.split_with_sizes",
    input=Tensor(MOST, "...+"),
    split_sizes=Drawn(_sections, invalid=lambda d: [[_size(d), 1], [-1, _size(d) + 1]]),
    dim=AxisBy("input"),
)
def split_with_sizes(input: Array, split_sizes: Sequence[int], dim: int = 0) -> Any:
    require(input.ndim, "a 0-d tensor has no axis")
    _require_sections(input.shape[dim], split_sizes)
    return list(input.split_with_sizes(split_sizes, dim))


split_with_sizes.numpy(lambda input, sizes, dim: np.split(input, np.cumsum(sizes)[:-1], dim))


@moves("block_diag", inputs=Tensors(ALL, lambda d: d.shape_from("m? n? | n? | ", f"block {d.item}")), method=False)
def block_diag(inputs: Sequence[Array]) -> Array:
    require_one_dtype(inputs)
    require(max(block.ndim for block in inputs) <= 2, "a block has more than 2 dimensions")
    return torch.block_diag(*inputs)


block_diag.numpy(lambda inputs: scipy_linalg.block_diag(*inputs).astype(inputs[0].dtype))


@op(
    "true_divide",
    x=divide.described["x"],
    y=replace(divide.described["y"], scalars=()),  # type: ignore[call-arg]
    aliases={"input": "x", "other": "y"},
    elementwise=True,
    promotes=True,
)
def true_divide(x: Array, y: Array) -> Array:
    return divide(x, y)


true_divide.numpy(numpy_divide)

_SCATTERED: dict[str, Any] = {
    "input": Tensor((*USUAL, "uint8"), "...+"),
    "dim": Axis("input"),
    "index": Indices(
        INDEX,
        lambda d: with_size(d.input.shape, d.argument("dim"), count_for(d, _size(d), False)),
        name="index",
        bound=lambda a: axis_length(a.input, a.dim),
    ),
    "src": Tensor((*USUAL, "uint8"), lambda d: d.index.shape),
    "terms": lambda a: a.index.shape[a.dim] + 1,
}
_REDUCTIONS = {"sum": "add", "prod": "mul", "mean": "mean", "amin": "amin", "amax": "amax"}


@op("scatter_add", inplace=True, **_SCATTERED)
def scatter_add(input: Array, dim: int, index: Array, src: Array) -> Array:
    return scatter_reduce(input, dim, index, src, "sum")


@op(
    "scatter_reduce",
    reduce=Choice(*_REDUCTIONS, invalid=["median"]),
    either=because(
        "the documentation does not say how a mean of integers is rounded",
        lambda a: a.reduce == "mean" and a.input.dtype.kind == "i",
    ),
    **_SCATTERED,
)
def scatter_reduce(
    input: Array, dim: int, index: Array, src: Array, reduce: str, *, include_self: bool = True
) -> Array:
    """As `put_along_axis` without broadcasting."""
    require(reduce in _REDUCTIONS, f"{reduce} is not a reduction")
    return put_along_axis(input, index, src, dim, _REDUCTIONS[reduce], include_self, False)


@scatter_reduce.numpy
def _numpy_scatter(
    input: Array, dim: int, index: Array, src: Array, reduce: str = "sum", *, include_self: bool = True
) -> Array:
    return numpy_put_along_axis(input, index, src, dim, _REDUCTIONS[reduce], include_self, False)


scatter_add.numpy(_numpy_scatter)

_NEW: dict[str, Any] = {
    "x": Tensor(MOST, "n", fills=()),
    "size": Sizes(lambda d: d.leading(), invalid=[[-1]]),
    "dtype": PaddleDType(MOST),
    **PLACEMENT,
}


@moves("Tensor.new_full", fill_value=lambda d: some_number(d, d.dtype or d.x.dtype), **_NEW)
def new_full(
    x: Array,
    size: Any,
    fill_value: Any,
    *,
    dtype: Any = None,
    device: Any = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Array:
    return full(size, fill_value, dtype or x.dtype, requires_grad=requires_grad, pin_memory=pin_memory)


new_full.numpy(lambda x, size, value, dtype, **placement: numpy_full(size, value, dtype or x.dtype))


def _declare_new(name: str, value: int, **options: Any) -> None:
    @moves(f"Tensor.new_{name}", overload="x *size", **_NEW, **options)
    def new(
        x: Array,
        size: Any,
        *,
        dtype: Any = None,
        device: Any = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
    ) -> Array:
        return new_full(x, size, value, dtype=dtype, requires_grad=requires_grad, pin_memory=pin_memory)

    new.numpy(lambda x, size, dtype, **placement: numpy_full(size, value, dtype or x.dtype))


_declare_new("zeros", 0)
_declare_new("ones", 1)
_declare_new("empty", 0, random=True, uninitialised=True)


@op(
    "compat.nn.functional.linear",
    input=Tensor(FLOAT, "... k"),
    weight=Tensor(FLOAT, "n k"),
    bias=Tensor(FLOAT, "n", optional=True),
)
def linear(input: Array, weight: Array, bias: Array = None) -> Array:
    """The weight is [out, in], the transpose of that of `nn.functional.linear`."""
    require(input.ndim and weight.ndim and input.shape[-1] == weight.shape[-1], "the weight does not fit the input")
    may_refuse(weight.ndim != 2 or (bias is not None and bias.shape != weight.shape[:1]), "the shapes are unusual")
    product = functional.linear(input, weight)
    return product if bias is None else product + bias


linear.numpy(lambda input, weight, bias: input @ weight.T + (0 if bias is None else bias))
