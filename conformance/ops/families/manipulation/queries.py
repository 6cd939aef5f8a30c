"""Facts about a tensor, and its values as Python objects."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    INDEX,
    NUMERIC,
    REAL,
    Array,
    Draw,
    Drawn,
    Param,
    Tensor,
    Unspecified,
    because,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.model.values import TensorSpec
from conformance.ops.families.dependent import capped
from conformance.ops.families.manipulation.common import smaller
from conformance.ops.families.no_gradient import PYTHON_RESULT

_ANY = Tensor(ALL, fills=())
_OF_NO_VALUE = because("the result does not depend on the values", False)


@op(
    "shape",
    input=_ANY,
    also_dtypes=because("the docstring names no dtype", lambda a: INDEX),
    grad=_OF_NO_VALUE,
    method=False,
)
def shape(input: Array) -> Array:
    return torch.tensor(input.shape, dtype=torch.int64)


@op("rank", input=_ANY, grad=_OF_NO_VALUE)
def rank(input: Array) -> Array:
    """A 0-d int32 tensor."""
    return torch.tensor(input.dim(), dtype=torch.int32)


@op("numel", x=_ANY, grad=_OF_NO_VALUE)
def numel(x: Array) -> Array:
    """A 0-d int64 tensor."""
    return torch.tensor(x.numel())


@op("is_empty", x=_ANY, grad=_OF_NO_VALUE)
def is_empty(x: Array) -> Array:
    """A 0-d bool tensor."""
    return torch.tensor(x.numel() == 0)


@op("Tensor.dim Tensor.ndimension", x=_ANY, grad=_OF_NO_VALUE)
def dim(x: Array) -> Any:
    return x.dim()


@op("is_complex", x=_ANY, aliases={"input": "x"}, grad=_OF_NO_VALUE)
def is_complex(x: Array) -> Any:
    return x.is_complex()


@op("is_floating_point", x=_ANY, aliases={"input": "x"}, grad=_OF_NO_VALUE)
def is_floating_point(x: Array) -> Any:
    return x.is_floating_point()


@op("is_integer", x=_ANY, grad=_OF_NO_VALUE)
def is_integer(x: Array) -> Any:
    """Booleans are not integers."""
    return not (x.is_floating_point() or x.is_complex() or x.dtype == torch.bool)


@op("Tensor.element_size", x=_ANY, numpy_native=True, grad=_OF_NO_VALUE)
def element_size(x: Array) -> Any:
    return x.element_size()


@op("Tensor.__len__", x=Tensor(ALL, "...+", fills=(), invalid=lambda d: [TensorSpec(())]), grad=PYTHON_RESULT)
def length(x: Array) -> Any:
    require(x.ndim, "a 0-d tensor has no length")
    return len(x)


@op("Tensor.__nonzero__ Tensor.__bool__", x=Tensor(ALL, " | 1 | 1 1"), grad=PYTHON_RESULT)
def truth(x: Array) -> Any:
    require(x.numel() == 1, "only a tensor of one element has a truth value")
    return bool(x)


def _declare_number(kind: type, dtypes: Sequence[str]) -> None:
    @op(
        f"Tensor.__{kind.__name__}__",
        x=Tensor(dtypes, " | 1 | 1 1", fills=("huge", "tiny")),
        exact=True,
        grad=PYTHON_RESULT,
    )
    def number(x: Array) -> Any:
        require(x.numel() == 1, "only a tensor of one element is a number")
        may_refuse(x.ndim, "NumPy converts only 0-d arrays")
        if kind is int and not abs(x.item()) < 2**63:
            raise Unspecified("a result holds no integer beyond 64 bits")
        return kind(x.item())

    number.numpy(lambda x: kind(x.item()))


_declare_number(int, INDEX)
_declare_number(float, REAL)
_declare_number(complex, NUMERIC)


@op("tolist", x=Tensor(ALL, capped("...", 33)), exact=True, grad=PYTHON_RESULT)
def tolist(x: Array) -> Any:
    return x.tolist()


shape.numpy(lambda input: np.array(input.shape, np.int64))
rank.numpy(lambda input: np.int32(input.ndim))
numel.numpy(lambda x: np.int64(x.size))
is_empty.numpy(lambda x: np.bool_(not x.size))
dim.numpy(np.ndim)
is_complex.numpy(np.iscomplexobj)
is_floating_point.numpy(lambda x: x.dtype.kind == "f")
is_integer.numpy(lambda x: x.dtype.kind in "iu")
element_size.numpy(lambda x: x.itemsize)
length.numpy(len)
truth.numpy(bool)
tolist.numpy(np.ndarray.tolist)


def _position(d: Draw) -> list[int]:
    if not d.x.size:
        raise IndexError("an empty tensor has no item")
    forms = {"flat": [d.x.size // 2], "coordinates": [size - 1 for size in d.x.shape], "none": [0][: d.x.size > 1]}
    return forms[d.pick("position", list(forms))]


@op(
    "Tensor.item",
    x=Tensor(ALL),
    args=Drawn(_position, invalid=lambda d: [[], [d.x.size]]),
    exact=True,
    grad=PYTHON_RESULT,
)
def item(x: Array, *args: int) -> Any:
    """One integer counts through the flattened tensor, and several are coordinates."""
    require(len(args) in (1, x.ndim) if args else x.numel() == 1, "the position does not name one element")
    return (x.flatten() if len(args) == 1 else x)[args].item()


item.numpy(lambda x, *args: x.item(*args))


def _operand_shape(name: str) -> Param:
    return Drawn(lambda d: smaller(d, d.leading(), name), invalid=lambda d: [[size + 2 for size in d.leading()]])


@op("broadcast_shape", x_shape=_operand_shape("x"), y_shape=_operand_shape("y"), grad=PYTHON_RESULT, method=False)
def broadcast_shape(x_shape: Sequence[int], y_shape: Sequence[int]) -> Any:
    if -1 in (*x_shape, *y_shape):
        raise Unspecified("-1 marks an unknown size in a static graph, and how it broadcasts is not documented")
    require_broadcast(x_shape, y_shape)
    return list(torch.broadcast_shapes(x_shape, y_shape))


broadcast_shape.numpy(lambda x_shape, y_shape: list(np.broadcast_shapes(x_shape, y_shape)))
