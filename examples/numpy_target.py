"""A target in a plug-in: a few of Paddle's APIs, written in NumPy.

conformance sweep paddle.abs paddle.floor --target examples/numpy_target.py:NumpyTarget
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.adapter import Target, Unsupported


def cumsum(x: Any, axis: int | None = None) -> Any:
    return np.cumsum(x, axis, dtype=x.dtype)  # a fault to find: integers should widen to int64


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "paddle.abs": lambda x: np.abs(x),
    "paddle.floor": lambda x: np.floor(x),
    "paddle.cumsum": cumsum,
}


class NumpyTarget(Target):
    """The base class passes NumPy arrays in and out. A framework with its own tensors also converts them."""

    framework = "paddle"

    def describe(self) -> dict[str, str]:
        return {"version": np.__version__}

    def resolve(self, api: str) -> Callable[..., Any]:
        if api not in FUNCTIONS:
            raise Unsupported(f"{api} is not written yet")
        return FUNCTIONS[api]

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        if array.dtype.name != dtype:  # bfloat16 and float8 arrive as their bits
            raise Unsupported(f"NumPy has no {dtype}")
        return np.array(array)
