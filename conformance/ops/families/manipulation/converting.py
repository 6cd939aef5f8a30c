"""Tensors made from Python data, moved to a dtype by name, or overwritten."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    OMIT,
    Array,
    Draw,
    Invalid,
    Param,
    Tensor,
    Unspecified,
    because,
    dtype_of,
    may_refuse,
    torch,
)
from conformance.model.arrays import numpy_dtype
from conformance.model.dtypes import ITEM_SIZE
from conformance.model.values import Value, map_leaves
from conformance.ops.families.manipulation.common import PaddleDType, moves, require_fits, working_dtype
from conformance.ops.families.manipulation.copying import cast, not_representable, numpy_cast, rounded_twice

_SHORT_NAMES = {
    "bfloat16": "",
    "bool": "",
    "complex64": "cfloat",
    "complex128": "cdouble",
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "int8": "char",
    "int16": "short",
    "int32": "int",
    "int64": "long",
    "uint8": "byte",
}


def _as_a_cast(source: Any, dtype: Any) -> dict[str, Any]:
    """The options that leave open what `cast` does. `source` and `dtype` are hooks."""

    def of_cast(hook: Any) -> Any:
        return because(
            hook.reason, lambda a: dtype(a) is not None and hook(SimpleNamespace(x=source(a), dtype=dtype(a)))
        )

    return {"undefined": of_cast(not_representable), "either": of_cast(rounded_twice)}


def _declare_cast_to(name: str, short: str) -> None:
    names = " ".join(f"Tensor.{word}" for word in (name, short) if word)

    @moves(names, x=Tensor(ALL), **_as_a_cast(lambda a: a.x, lambda a: name))
    def cast_to(x: Array) -> Array:
        """As `cast`."""
        return cast(x, working_dtype(name))

    cast_to.numpy(lambda x: numpy_cast(x, numpy_dtype(name)))


for _name, _short in _SHORT_NAMES.items():
    _declare_cast_to(_name, _short)


@moves(
    "Tensor.type_as",
    x=Tensor(ALL),
    other=Tensor(ALL[::-1], "n", grad=because("only its dtype is read", False), fills=(), mixes=True),
    **_as_a_cast(lambda a: a.x, lambda a: dtype_of(a.other)),
)
def type_as(x: Array, other: Array) -> Array:
    return cast(x, other.dtype)


type_as.numpy(lambda x, other: numpy_cast(x, other.dtype))


class _Destination(PaddleDType):
    """A dtype or a device."""

    def draw(self, d: Draw, name: str) -> Value:
        return d.pick(name, ("cpu", *d.usual(self.options)))

    def plain(self, value: Value) -> Value:
        is_device = isinstance(value, str) and value.rpartition(".")[2].lower() not in (*ITEM_SIZE, "uint16")
        return value if is_device else super().plain(value)


class _NeverDrawn(PaddleDType):
    def draw(self, d: Draw, name: str) -> Value:
        return OMIT


def _wanted_dtype(first: Any, dtype: Any, device: Any) -> Any:
    """Hooks get a dtype as its name."""
    if isinstance(first, list | int | float | complex):
        raise Unspecified("the declaration does not model a tensor as the destination")
    may_refuse(first is None and dtype is None and device is None, "the call names no destination")
    is_device = first is None or (isinstance(first, str) and first not in ITEM_SIZE)
    may_refuse((first if is_device and first else device) not in (None, "cpu"), "the device may be absent")
    return dtype if is_device else first


@moves(
    "Tensor.to",
    x=Tensor(ALL),
    first=_Destination(ALL),
    dtype=_NeverDrawn(),
    examples=['Tensor([2, 3],"float32"), "cpu", "float64"', 'Tensor([2, 3],"int32"), dtype="float32"'],
    **_as_a_cast(lambda a: a.x, lambda a: _wanted_dtype(a.first, a.dtype, a.device)),
)
def to(x: Array, first: Any = None, /, dtype: Any = None, blocking: Any = None, *, device: Any = None) -> Array:
    """The first argument is a dtype or a device."""
    wanted = _wanted_dtype(first, dtype, device)
    return x.clone() if wanted is None else cast(x, wanted)


@to.numpy
def _(x: Array, first: Any, dtype: Any, blocking: Any, device: Any) -> Array:
    wanted = _wanted_dtype(first, dtype, device)
    return x.copy() if wanted is None else numpy_cast(x, wanted)


def _read(data: Any) -> Array:
    """Python data as one NumPy array."""
    try:
        return np.array(map_leaves(data, _plain_leaf))
    except ValueError:
        raise Invalid("the lists differ in length") from None


def _plain_leaf(leaf: Any) -> Any:
    if not isinstance(leaf, int | float | complex):
        raise Unspecified("the declaration models lists of numbers only")
    if type(leaf) is int and not -(2**63) <= leaf < 2**63:
        raise Unspecified(f"{leaf} fits no integer dtype")
    return leaf


_DEFAULTS = {"f": "float32", "c": "complex64"}
_FROM_DATA: dict[str, Any] = {
    "data": Tensor(ALL, scalars=(2.5, 0.1, 3, True, 1 - 2j, 2**53 + 1, [], [1, 2], [[0.1], [-1.5]], (True, 2, 0.5))),
    "dtype": PaddleDType(ALL),
    "grad": because("the result is documented as a new tensor that stops gradients by default", False),
    **_as_a_cast(lambda a: a.data if isinstance(a.data, np.ndarray) else _read(a.data), lambda a: a.dtype),
}


def _from_data(data: Any, dtype: Any, device: Any) -> Array:
    may_refuse(device not in (None, "cpu"), "the device may be absent")
    if isinstance(data, torch.Tensor):
        return cast(data, dtype or data.dtype).clone()
    values = _read(data)
    return cast(torch.from_numpy(values), dtype or getattr(torch, _DEFAULTS.get(values.dtype.kind, values.dtype.name)))


def _numpy_from_data(data: Any, dtype: Any, *placement: Any, **more: Any) -> Array:
    if isinstance(data, np.ndarray):
        return numpy_cast(data, dtype or data.dtype)
    values = _read(data)
    return numpy_cast(values, dtype or np.dtype(_DEFAULTS.get(values.dtype.kind, values.dtype)))


@moves("to_tensor", aliases={"device": "place"}, stop_gradient=Param(), **_FROM_DATA)
def to_tensor(data: Any, dtype: Any = None, place: Any = None, stop_gradient: bool = True) -> Array:
    """Python floats become float32, and complex numbers complex64. The result is cut from the graph."""
    return _from_data(data, dtype, place)


@moves("tensor as_tensor", requires_grad=Param(), pin_memory=Param(), **_FROM_DATA)
def tensor(
    data: Any, dtype: Any = None, device: Any = None, requires_grad: bool = False, pin_memory: bool = False
) -> Array:
    """As `to_tensor`."""
    may_refuse(pin_memory, "pinned memory needs an accelerator")
    return _from_data(data, dtype, device)


@moves("asarray", aliases={"obj": "data"}, requires_grad=Param(), **_FROM_DATA)
def asarray(
    data: Any, *, dtype: Any = None, device: Any = None, copy: bool | None = None, requires_grad: bool = False
) -> Array:
    """As `to_tensor`."""
    return _from_data(data, dtype, device)


for _declaration in (to_tensor, tensor, asarray):
    _declaration.numpy(_numpy_from_data)


@moves(
    "Tensor.set_value",
    x=Tensor(ALL, fills=()),
    value=Tensor(ALL),
    grad=because("the call returns nothing", False),
    writes="x",
)
def set_value(x: Array, value: Array) -> Array:
    """The call returns nothing."""
    if not isinstance(value, torch.Tensor):
        raise Unspecified("the value is documented as a tensor or an array")
    require_fits(value.shape, x.shape, "value")
    may_refuse(value.shape != x.shape, "the value is not documented to broadcast")
    return cast(value, x.dtype).expand(x.shape)


set_value.numpy(lambda x, value: np.broadcast_to(numpy_cast(value, x.dtype), x.shape))
