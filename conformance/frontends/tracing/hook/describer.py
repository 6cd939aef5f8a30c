"""Describes a traced call's arguments as JSON."""

from __future__ import annotations

import math
import sys
from collections.abc import Hashable, Mapping
from typing import Any

LITERAL_ELEMENTS = 64  # an integer or bool tensor up to this size keeps its values
LONGEST_LIST = 4096
_DEEPEST_LIST = 16


class Describer:
    """Arguments as JSON. A value that a case cannot hold becomes {"other": what it is}."""

    def __init__(self, paddle: Any) -> None:
        core = paddle.base.core
        self._tensor = paddle.Tensor
        self._numpy = sys.modules["numpy"]
        self._dtypes = (core.VarDesc.VarType, getattr(core, "DataType", core.VarDesc.VarType))
        self._places = (core.Place, core.CPUPlace, core.CUDAPlace)
        self.objects: Mapping[Any, dict[str, Any]] = {}  # how each object of a declared class was built

    def value(self, value: Any, small: list[Any], depth: int = 0) -> Any:
        """`small` collects the tensors whose values are worth keeping, each with its description."""
        if isinstance(value, self._tensor):
            return self._describe_tensor(value, small)
        if isinstance(value, self._dtypes):
            return {"dtype": _dtype_name(value)}
        if isinstance(value, self._numpy.generic):
            value = value.item()
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, (list, tuple)):
            if len(value) > LONGEST_LIST or depth > _DEEPEST_LIST:
                return {"other": "a list that is too long or too deep"}
            items = [self.value(item, small, depth + 1) for item in value]
            return items if isinstance(value, list) else {"tuple": items}
        if isinstance(value, slice):
            return {"slice": self.value([value.start, value.stop, value.step], small, depth)}
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if value is Ellipsis:
            return {"ellipsis": True}
        if isinstance(value, self._numpy.dtype):
            return value.name
        if isinstance(value, type):
            return {"type": f"{value.__module__}.{value.__name__}".removeprefix("builtins.")}
        if isinstance(value, self._places):
            return {"place": str(value).partition("(")[2].rstrip(")")}
        if isinstance(value, Hashable) and value in self.objects:
            return {"object": self.objects[value]}
        return {"other": f"an argument of type {type(value).__name__}"}

    def _describe_tensor(self, tensor: Any, small: list[Any]) -> dict[str, Any]:
        if not tensor.is_dense():
            return {"other": "a sparse or distributed tensor"}
        shape, dtype = list(tensor.shape), _dtype_name(tensor.dtype)
        fields: dict[str, Any] = {"shape": shape, "dtype": dtype}
        size = math.prod(shape)
        if size and not tensor._is_initialized():
            return {"other": "a tensor without storage"}
        if size and not tensor.is_contiguous():
            fields["strides"] = list(tensor.get_strides())
        if 0 < size <= LITERAL_ELEMENTS and ("int" in dtype or dtype == "bool"):
            small.append((fields, tensor))
        return {"tensor": fields}

    def add_values(self, small: list[Any]) -> None:
        """To the descriptions that `value` collected."""
        for fields, tensor in small:
            fields["values"] = tensor.numpy().reshape(-1).tolist()

    def unreadable(self, error: Exception) -> list[dict[str, str]]:
        """Stands for the arguments of a call that could not be described."""
        return [{"other": f"an unreadable argument ({type(error).__name__})"}]

    def shapes(self, result: Any) -> list[list[int]]:
        """Of the tensors in a result."""
        if isinstance(result, (list, tuple)):
            return [shape for item in result[:LONGEST_LIST] for shape in self.shapes(item)]
        return [list(result.shape)] if isinstance(result, self._tensor) else []


def _dtype_name(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2].lower()
