"""Tensors of one value, and patterns of zeros and ones."""

from functools import wraps
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    COMPLEX,
    INDEX,
    WIDE,
    Array,
    Draw,
    Drawn,
    DType,
    Param,
    Tensor,
    Unspecified,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.model.dtypes import is_integer
from conformance.ops.families.common import INPUT
from conformance.ops.families.manipulation.common import (
    MOST,
    PaddleDType,
    Sizes,
    integers,
    moves,
    numpy_scalar,
    torch_scalar,
)
from conformance.ops.families.no_gradient import NO_INPUT

# These say where a tensor lives and whether it is tracked. They change no value, so sweeps leave them alone.
PLACEMENT: dict[str, Any] = {"requires_grad": Param(), "pin_memory": Param()}

_SHAPE = Sizes(lambda d: d.leading(), tensor=True, invalid=[[-1], [2, -3]])
_DTYPE = PaddleDType(ALL, invalid=["float33"])
_SIZE = {"size": "shape"}


def check_placement(requires_grad: bool, pin_memory: bool, dtype: Any) -> None:
    may_refuse(pin_memory, "pinned memory needs an accelerator")
    may_refuse(requires_grad and not (dtype.is_floating_point or dtype.is_complex), "only floats have gradients")


def some_number(d: Draw, dtype: str) -> Any:
    """A number that the dtype holds, or rounds."""
    if dtype == "bool":
        return d.pick("bool value", (True, False, 1, 0.5))
    if is_integer(dtype):
        limits = np.iinfo(dtype)
        return d.pick("integer value", (3, 0, True, 2.75, limits.max, limits.min, min(2**53 + 1, limits.max - 1)))
    reals = (0.1, -2, 0, True, -0.0, float("nan"), float("inf"), float("-inf"), 1e-30, 60000.5, 1 + 2**-30)
    return d.pick("complex value", (*reals, 0.1 - 2j)) if dtype in COMPLEX else d.pick("float value", reals)


def torch_number(value: Any, dtype: Any) -> Array:
    value = float(value) if isinstance(value, str) else value
    require(not isinstance(value, list), "a tensor that stands for a number must have one element")
    may_refuse(isinstance(value, complex) and not dtype.is_complex, "a complex value is given for a real dtype")
    if not (dtype.is_floating_point or dtype.is_complex or dtype == torch.bool):
        limits = torch.iinfo(dtype)
        if not limits.min - 1 < value.real < limits.max + 1:
            raise Unspecified(f"{value} does not fit the dtype")
    return torch_scalar(value, dtype)


def _sizes(shape: Any) -> list[int]:
    sizes = integers(shape)
    require(min(sizes, default=0) >= 0, "a size is negative")
    return sizes


def _complex_defaults(a: Any) -> tuple[str, ...]:
    return COMPLEX if a.dtype is None and isinstance(a.fill_value, complex) else ()


@moves(
    "full",
    shape=_SHAPE,
    fill_value=Drawn(lambda d: some_number(d, d.dtype or "float32"), tensor=True),
    dtype=_DTYPE,
    aliases=_SIZE,
    also_dtypes=because("the documented float32 cannot hold a complex value", _complex_defaults),
    grad=NO_INPUT,
    **PLACEMENT,
)
def full(
    shape: Any,
    fill_value: Any,
    dtype: Any = None,
    *,
    device: Any = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Array:
    """The default dtype is float32, also for an integer or a bool."""
    dtype = dtype or (torch.complex128 if isinstance(fill_value, complex) else torch.get_default_dtype())
    check_placement(requires_grad, pin_memory, dtype)
    return torch_number(fill_value, dtype).expand(_sizes(shape))


@full.as_torch_does("without a dtype, the result is float32")
@wraps(full.torch_answer)
def _(shape: Any, fill_value: Any, dtype: Any = None, **placement: Any) -> Array:
    if dtype is None and isinstance(fill_value, bool):
        dtype = torch.bool
    return full(shape, fill_value, dtype, **placement)


@full.numpy
def numpy_full(shape: Any, fill_value: Any, dtype: Any, **placement: Any) -> Array:
    dtype = dtype or (np.complex128 if isinstance(fill_value, complex) else np.float32)
    return np.full(_sizes(shape), numpy_scalar(fill_value, dtype))


@moves(
    "full_like",
    x=Tensor(MOST, fills=()),
    fill_value=lambda d: some_number(d, d.dtype or d.x.dtype),
    dtype=PaddleDType(MOST),
    aliases=INPUT,
    **PLACEMENT,
)
def full_like(
    x: Array,
    fill_value: Any,
    dtype: Any = None,
    *,
    device: Any = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Array:
    dtype = dtype or x.dtype
    result = full(x.shape, fill_value, dtype, requires_grad=requires_grad, pin_memory=pin_memory)
    may_refuse(dtype.is_floating_point and np.inf > abs(fill_value) > torch.finfo(dtype).max, "the value does not fit")
    return result


full_like.numpy(lambda x, value, dtype, **placement: np.full(x.shape, numpy_scalar(value, dtype or x.dtype)))


def _constant(name: str, value: int, **options: Any) -> None:
    common = {"dtype": _DTYPE, **PLACEMENT, **options}

    @moves(name, shape=_SHAPE, aliases=_SIZE, overload="*shape", grad=NO_INPUT, **common)
    def constant(
        shape: Any, dtype: Any = None, *, device: Any = None, requires_grad: bool = False, pin_memory: bool = False
    ) -> Array:
        return full(shape, value, dtype, requires_grad=requires_grad, pin_memory=pin_memory)

    @moves(f"{name}_like", x=Tensor(MOST, fills=("special",)), aliases=INPUT, **common)
    def constant_like(
        x: Array, dtype: Any = None, *, device: Any = None, requires_grad: bool = False, pin_memory: bool = False
    ) -> Array:
        return full_like(x, value, dtype, requires_grad=requires_grad, pin_memory=pin_memory)

    constant.numpy(lambda shape, dtype, **placement: np.full(_sizes(shape), value, dtype or np.float32))
    constant_like.numpy(lambda x, dtype, **placement: np.full_like(x, value, dtype))


_constant("zeros", 0)
_constant("ones", 1)
_constant("empty", 0, random=True, uninitialised=True)


@moves("Tensor.fill_", x=Tensor(ALL, fills=("special",)), value=lambda d: some_number(d, d.x.dtype).real, writes="x")
def fill_(x: Array, value: Any) -> Array:
    may_refuse(isinstance(value, complex), "the value is documented as an int or a float")
    return x.clone().fill_(torch_number(value, x.dtype))


@moves("Tensor.zero_", x=Tensor(ALL, fills=("special",)), writes="x")
def zero_(x: Array) -> Array:
    return x.clone().zero_()


fill_.numpy(lambda x, value: np.full(x.shape, numpy_scalar(value, x.dtype)))
zero_.numpy(np.zeros_like)


def _count(name: str, optional: bool = False, tensor: bool = False) -> Param:
    def draw(d: Draw) -> int | None:
        return None if optional and d.pick("square", (False, True)) else min(d.dim(name), 257)

    return Drawn(draw, tensor=tensor, invalid=[-1])


@moves(
    "eye",
    num_rows=_count("rows", tensor=True),
    num_columns=_count("columns", optional=True, tensor=True),
    dtype=PaddleDType((*WIDE, *INDEX, "float16", *COMPLEX)),
    aliases={"n": "num_rows", "m": "num_columns"},
    grad=NO_INPUT,
    **PLACEMENT,
)
def eye(
    num_rows: int,
    num_columns: int | None = None,
    dtype: Any = None,
    *,
    device: Any = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Array:
    check_placement(requires_grad, pin_memory, dtype or torch.float32)
    return torch.eye(num_rows, num_rows if num_columns is None else num_columns, dtype=dtype)


eye.numpy(lambda rows, columns, dtype, **placement: np.eye(rows, columns, dtype=dtype or np.float32))


def _triangle_indices(name: str, square_by_default: bool) -> None:
    @op(
        name,
        row=_count("rows"),
        col=_count("columns", optional=square_by_default),
        offset=[1, -1, 2, -3, 9, -9],
        dtype=DType(INDEX),
        grad=NO_INPUT,
    )
    def indices(row: int, col: int | None = None, offset: int = 0, dtype: Any = None) -> Array:
        col = row if col is None else col
        require(row >= 0 and col >= 0, "a size is negative")
        return getattr(torch, name)(row, col, offset, dtype=dtype or torch.int64)

    indices.numpy(lambda row, col, offset, dtype: np.array(getattr(np, name)(row, offset, col), dtype or np.int64))


_triangle_indices("tril_indices", square_by_default=False)
_triangle_indices("triu_indices", square_by_default=True)
