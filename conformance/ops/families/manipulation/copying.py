"""Copies of a whole tensor: as it is, at another dtype, or into other tensors."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    COMPLEX,
    OMIT,
    WIDE,
    Array,
    Draw,
    Tensor,
    Tensors,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.model.arrays import numpy_dtype
from conformance.model.dtypes import ITEM_SIZE, is_float, is_integer
from conformance.ops.families.common import INPUT
from conformance.ops.families.manipulation.common import (
    MOST,
    PaddleDType,
    moves,
    numpy_scalar,
    require_one_dtype,
    torch_scalar,
)
from conformance.ops.families.manipulation.slicing import as_strided, numpy_view, some_offset, some_view


def _not_representable(a: Any) -> Any:
    if a.dtype is None or not is_integer(a.dtype) or a.x.dtype.kind not in "fc":
        return False
    limits, whole = np.iinfo(a.dtype), np.trunc(a.x.real)
    return ~((whole >= limits.min) & (whole < limits.max + 1.0))


def _rounded_twice(a: Any) -> Any:
    if not is_float(a.dtype):
        return False
    narrow = numpy_dtype(a.dtype)
    return narrow.itemsize < 4 and a.x.real.astype(np.float32).astype(narrow) != a.x.real.astype(narrow)


not_representable = because(
    "a NaN, or a float beyond the integer dtype's range, has no integer value", _not_representable
)
rounded_twice = because("a narrow float may be reached directly or through float32", _rounded_twice)


@moves(
    "cast Tensor.astype",
    x=Tensor(ALL),
    dtype=PaddleDType(ALL, invalid=["float33"]),
    undefined=not_representable,
    either=rounded_twice,
    inplace=True,
    reshapes=True,
)
def cast(x: Array, dtype: Any) -> Array:
    """Floats are truncated to integers, and undefined where they do not fit. Integers wrap around."""
    return x != 0 if dtype == torch.bool else torch_scalar(x, dtype)


@cast.numpy
def numpy_cast(x: Array, dtype: Any) -> Array:
    return x.astype(bool) if dtype == np.bool_ else numpy_scalar(x, dtype)


@moves("clone Tensor.contiguous Tensor.cpu", x=Tensor(ALL))
def clone(x: Array) -> Array:
    return x.clone()


@moves("Tensor.detach", x=Tensor(ALL))
def detach(x: Array) -> Array:
    """No gradient reaches x."""
    return x.detach()


clone.numpy(np.copy)
detach.numpy(np.copy)


def _holds_python_floats(a: Any) -> Sequence[str]:
    return WIDE if not isinstance(a.x, np.ndarray) and np.array(a.x).dtype.kind == "f" else ()


@moves(
    "assign",
    x=Tensor(MOST, scalars=(2.5, 3, True, [1, 2], [[0.5], [-1.5]])),
    output=Tensor(MOST, optional=True, grad=because("it is only written to", False), fills=()),
    also_dtypes=because("the docstring names no dtype for Python floats", _holds_python_floats),
    writes="output",
    reshapes=True,
)
def assign(x: Any, output: Array = None) -> Array:
    """The result has x's shape and dtype, whatever output had. Python floats may become float32 or float64.

    The items of a list are read as numbers, so no gradient reaches a tensor among them.
    """
    if isinstance(x, torch.Tensor):
        return x.clone()
    if isinstance(x, list | tuple) and any(isinstance(item, torch.Tensor) for item in x):
        may_refuse(True, "a list is documented to hold numbers")
        return torch.stack([torch.as_tensor(item).detach() for item in x])
    return torch.from_numpy(np.array(x))


assign.numpy(lambda x, output: np.array(x))


@moves("as_complex view_as_complex", aliases=INPUT, x=Tensor(WIDE, "... 2", contiguous=True))
def as_complex(x: Array) -> Array:
    require(x.shape[-1:] == (2,), "the last axis must have size 2")
    return torch.complex(x[..., 0], x[..., 1])


as_complex.numpy(lambda x: np.array(x, order="C").view(np.result_type(x, np.complex64))[..., 0])


@moves("as_real view_as_real", aliases=INPUT, x=Tensor(COMPLEX))
def as_real(x: Array) -> Array:
    require(x.is_complex(), "x must be complex")
    return torch.view_as_real(x)


as_real.numpy(lambda x: np.stack([x.real, x.imag], -1))


def _storage_view(d: Draw) -> tuple[Any, Any, Any]:
    """The shape, the stride and the offset."""
    given = d.pick("given", ("all", "shape", "none")) if d.source is not None else "none"
    if given != "all":
        return [2, d.source.size // 2] if given == "shape" else OMIT, OMIT, OMIT
    skipped = some_offset(d, d.source)
    return *some_view(d, d.source.size - skipped), skipped * ITEM_SIZE[d.source.dtype]


def _view_of(source: Array, shape: Any, stride: Any) -> tuple[Any, Any]:
    shape = source.shape if shape is None else shape
    return shape, [math.prod(shape[axis + 1 :]) for axis in range(len(shape))] if stride is None else stride


@moves(
    "Tensor.set_",
    x=Tensor(ALL, "n | n m", fills=()),
    source=Tensor(ALL, optional=True, contiguous=True),
    shape=lambda d: _storage_view(d)[0],
    stride=lambda d: _storage_view(d)[1],
    offset=lambda d: _storage_view(d)[2],
    grad=because("the call replaces the storage of x, and computes nothing", False),
    writes="x",
    reshapes=True,
)
def set_(x: Array, source: Array = None, shape: Any = None, stride: Any = None, offset: int = 0) -> Array:
    """x becomes a view of source, as by as_strided. Without a source it becomes empty."""
    return x.new_empty(0) if source is None else as_strided(source, *_view_of(source, shape, stride), offset)


@set_.numpy
def _(x: Array, source: Array, shape: Any, stride: Any, offset: int) -> Array:
    return np.empty(0, x.dtype) if source is None else numpy_view(source, *_view_of(source, shape, stride), offset)


_PARAMETERS = Tensors(WIDE, lambda d: d.shape_from("n? m | n? | n? m 2 | ", f"parameter {d.item}"))


@moves("nn.utils.parameters_to_vector", parameters=_PARAMETERS)
def parameters_to_vector(parameters: Sequence[Array]) -> Array:
    require_one_dtype(parameters)
    return torch.nn.utils.parameters_to_vector(parameters)


parameters_to_vector.numpy(lambda parameters: np.concatenate(parameters, None))


def _filled(vec: Array, parameters: Sequence[Array]) -> Any:
    ends = [0, *accumulate(math.prod(parameter.shape) for parameter in parameters)]
    require(
        vec.ndim == 1 and parameters and ends[-1] <= len(vec), "vec must be a vector long enough for every parameter"
    )
    may_refuse(ends[-1] < len(vec), "vec has elements to spare")
    values = [vec[start:end].reshape(parameter.shape) for start, end, parameter in zip(ends, ends[1:], parameters)]
    return values[0], values


@op(
    "nn.utils.vector_to_parameters",
    vec=Tensor(WIDE, lambda d: [sum(parameter.size for parameter in d.parameters)]),
    parameters=_PARAMETERS,
    exact=True,
    numpy_native=True,
    grad=because("the call returns nothing", False),
    updates=("parameters",),
)
def vector_to_parameters(vec: Array, parameters: Sequence[Array]) -> Any:
    """The parameters take their values from the start of vec. The call returns nothing."""
    return _filled(vec, parameters)


vector_to_parameters.numpy(_filled)
