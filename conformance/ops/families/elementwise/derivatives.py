"""Torch results whose derivative is given, for functions that torch lacks or differentiates with too few digits."""

from collections.abc import Callable
from functools import cache
from typing import Any

from conformance.declare import Array, torch

Unary = Callable[[Array], Array]


def with_derivative(x: Array, function: Unary, derivative: Unary) -> Array:
    """function(x) for a real tensor. `derivative` is differentiated in turn, so higher orders are right too."""
    return _autograd_function().apply(x, function, derivative)


@cache
def _autograd_function() -> Any:
    """The class is made on first use, since reading a declaration must not import torch."""

    class GivenDerivative(torch.autograd.Function):  # type: ignore[misc]
        @staticmethod
        def forward(context: Any, x: Array, function: Unary, derivative: Unary) -> Array:
            context.save_for_backward(x)
            context.derivative = derivative
            return function(x)

        @staticmethod
        def backward(context: Any, cotangent: Array) -> tuple[Array, None, None]:
            (x,) = context.saved_tensors
            return cotangent * context.derivative(x), None, None

    return GivenDerivative
