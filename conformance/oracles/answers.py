"""Arguments in the form that answers get them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from conformance.model.arrays import Array, widen
from conformance.model.dtypes import ITEM_SIZE
from conformance.model.values import DTypeName, Place, TypeName, map_leaves
from conformance.spec.declaration import Declaration
from conformance.spec.params import Axis, DType, Param, Shape, Tensor
from conformance.spec.rules import Invalid, Unspecified, current_evaluation, require

_SIMPLE = (int, float, bool, type(None))
_ANY_DTYPE = DType()


def plain_arguments(
    declaration: Declaration, given: Mapping[str, Any], tensor: Callable[[Array], Any], dtype: Callable[[str], Any]
) -> dict[str, Any]:
    """Convert the arrays and dtypes among the arguments. An array given for a number or a list becomes one."""
    converted = {}
    for name, param in declaration.params.items():
        value = given[name]
        if type(value) in _SIMPLE:
            converted[name] = value
        elif type(value) is np.ndarray and isinstance(param, Tensor):
            converted[name] = tensor(value)
        else:
            converted[name] = _converted(param.plain(value), param, tensor, dtype)
    return converted


def _converted(value: Any, param: Param, tensor: Callable[[Array], Any], dtype: Callable[[str], Any]) -> Any:
    def leaf(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            if isinstance(param, Tensor):
                return tensor(item)
            is_list = (
                item is value and item.ndim and (isinstance(param, Shape) or (isinstance(param, Axis) and param.many))
            )
            return widen(item).item() if item.size == 1 and not is_list else widen(item).tolist()
        if isinstance(item, DTypeName | TypeName):
            name = _ANY_DTYPE.plain(item).name
            require(name in ITEM_SIZE, f"{name} is not a dtype")
            return dtype(name)
        return item.name if isinstance(item, Place) else item

    return map_leaves(value, leaf)


def answer_call(declaration: Declaration, answer: Callable[..., Any], args: dict[str, Any]) -> tuple[Any, list[Any]]:
    """Check the arguments and evaluate an answer. Returns its result, and the new values of updated arguments."""
    current_evaluation().refusable = ""
    for name, param in declaration.described.items():
        param.check(name, args[name], args)
    result = declaration.apply(answer, args)
    if not declaration.updates:
        return result, []
    count = len(declaration.updates)
    outputs = result[:-count]
    return outputs[0] if len(outputs) == 1 else outputs, list(result[-count:])


def updated_tensors(declaration: Declaration, bound: Mapping[str, Any], updated: list[Any]) -> list[tuple[Any, Any]]:
    """Each tensor that the call changes, with its new value. An updated argument may be a list of tensors."""
    pairs: list[tuple[Any, Any]] = []
    for name, new in zip(declaration.updates, updated):
        if new is not None and bound[name] is not None:
            pairs += zip(bound[name], new) if isinstance(new, list) else [(bound[name], new)]
    return pairs


def check_fits(declaration: Declaration, written: Array, result: Array) -> None:
    """An in-place form cannot hold a result of another shape or dtype."""
    if declaration.reshapes:
        return
    if written.shape != result.shape:
        raise Invalid(f"a result of shape {list(result.shape)} cannot be written to one of {list(written.shape)}")
    if written.dtype != result.dtype:
        raise Unspecified(f"what writing a {result.dtype} result to a {written.dtype} tensor does is not documented")
