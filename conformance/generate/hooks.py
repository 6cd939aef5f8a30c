"""Arguments in the form that a declaration's answers and hooks get them."""

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, widen
from conformance.model.dtypes import ITEM_SIZE
from conformance.model.values import DTypeName, Place, TypeName, map_leaves
from conformance.spec.declaration import Declaration
from conformance.spec.options import Hook
from conformance.spec.params import Axis, DType, Param, Shape, Tensor
from conformance.spec.rules import Evaluation, require

ToTensor = Callable[[Array], Any]
ToDType = Callable[[str], Any]

_SIMPLE = (int, float, bool, type(None))
_ANY_DTYPE = DType()


def ask(call: Call, hook: Hook | None, otherwise: Any = None) -> Any:
    """What a hook says about the call's arguments."""
    if hook is None or not call.bound:
        return otherwise
    return ask_about(call, hook)


def declared_mask(call: Call, hook: Hook | None, output: int, shape: tuple[int, ...]) -> Array | None:
    """What `undefined` or `either` says of one output, or None if it names no element."""
    mask = ask(call, hook)
    if isinstance(mask, list | tuple):
        mask = mask[output]
    if mask is None or not np.any(mask):
        return None
    return np.broadcast_to(np.asarray(mask, bool), shape)


def ask_about(call: Call, hook: Callable[..., Any], *lists: Sequence[Array], inputs: Sequence[Array] = ()) -> Any:
    """Call a hook with lists of arrays, such as one side's outputs, and then the arguments. Floats are widened.

    `inputs` stand in for the call's own.
    """
    with Evaluation() as evaluation:

        def widened(array: Array) -> Array:
            if array is None:
                return None
            wide = widen(array)
            evaluation.widened(wide, dtype_name(array.dtype))
            return wide

        given = call.arguments(inputs or call.arrays)
        arguments = SimpleNamespace(**plain_arguments(call.declaration, given, widened, str))
        return hook(*[[widened(array) for array in arrays] for arrays in lists], arguments)


def plain_arguments(
    declaration: Declaration, given: Mapping[str, Any], to_tensor: ToTensor, to_dtype: ToDType
) -> dict[str, Any]:
    """Convert the arrays and dtypes among the arguments. An array given for a number or a list becomes one."""
    converted = {}
    for name, param in declaration.params.items():
        value = given[name]
        if type(value) in _SIMPLE:
            converted[name] = value
        elif type(value) is np.ndarray and isinstance(param, Tensor):
            converted[name] = to_tensor(value)
        else:
            converted[name] = _converted(param.plain(value), param, to_tensor, to_dtype)
    return converted


def _converted(value: Any, param: Param, to_tensor: ToTensor, to_dtype: ToDType) -> Any:
    takes_a_list = isinstance(param, Shape) or (isinstance(param, Axis) and param.many)

    def convert(leaf: Any) -> Any:
        if isinstance(leaf, np.ndarray):
            if isinstance(param, Tensor):
                return to_tensor(leaf)
            is_the_list = takes_a_list and leaf is value and leaf.ndim > 0
            if leaf.size == 1 and not is_the_list:
                return widen(leaf).item()
            return widen(leaf).tolist()
        if isinstance(leaf, DTypeName | TypeName):
            name = _ANY_DTYPE.plain(leaf).name
            require(name in ITEM_SIZE, f"{name} is not a dtype")
            return to_dtype(name)
        if isinstance(leaf, Place):
            return leaf.name
        return leaf

    return map_leaves(value, convert)
