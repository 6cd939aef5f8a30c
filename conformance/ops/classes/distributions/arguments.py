"""How sweeps draw the arguments of distributions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.declare import OMIT, WIDE, Draw, Tensor, Values
from conformance.model.values import TensorSpec
from conformance.wire.steps import AS_ARRAY

# The fills that stay inside a tensor's domain.
INSIDE = ("ties", "constant")
EVERY_FORM = ("tensor", "number", "list", "array")


def _sometimes_frozen(d: Draw, tensor: TensorSpec) -> TensorSpec:
    """All of a call's tensors at once. A crash in the backward pass would otherwise hide every wrong value."""
    is_frozen = d.aspect != "gradient" and d.pick("frozen", (False, True))
    return replace(tensor, grad=False) if is_frozen else tensor


@dataclass
class Numbers(Tensor):
    """An argument that may also be a number, a list or a NumPy array. One call gives them all in one form."""

    forms: tuple[str, ...] = ("tensor", "number")

    def draw(self, d: Draw, name: str) -> Any:
        tensor = super().draw(d, name)
        form = d.pick("form", self.forms) if d.aspect in ("arguments", "dtypes", "values") else "tensor"
        if tensor is OMIT:
            return tensor
        if form == "tensor":
            return _sometimes_frozen(d, tensor)
        if form == "array":
            return replace(tensor, place=AS_ARRAY, grad=False)
        low, high = self.domain or (-3, 3)
        shape = tensor.shape if form == "list" else ()
        # Eighths are exact in float32, to which a framework may round a Python number.
        numbers = [d.rng.randint(int(8 * low) + 1, int(8 * high) - 1) / 8 for _ in range(int(np.prod(shape)))]
        return np.reshape(numbers, shape).tolist()

    def swept_fills(self) -> tuple[str, ...]:
        """Only those that are listed. The fills that they imply for a function would leave the domain."""
        return tuple(self.fills or ())


def numbers(
    domain: tuple[float, float] | None = None, shape: str = "*", forms: tuple[str, ...] = ("tensor", "number")
) -> Numbers:
    """A parameter. One that may be any number is also swept far from 0, where its last digits matter most."""
    fills = INSIDE if domain else (*INSIDE, "offset")
    return Numbers(WIDE, shape, forms, domain=domain, fills=fills)


class Point(Numbers):
    """Where a distribution is evaluated. It has the dtype that the parameters take: float32 for Python numbers."""

    def draw(self, d: Draw, name: str) -> Any:
        tensor = self.draw_tensor(d, name)
        return _sometimes_frozen(d, replace(tensor, dtype=dtype_of_parameters(d)))


def dtype_of_parameters(d: Draw) -> str:
    if d.aspect in ("arguments", "dtypes", "values") and any(map(_is_python_float, d.drawn.values())):
        return "float32"
    return d.dtype_from(WIDE, "value")


def _is_python_float(value: Any) -> bool:
    return type(value) is float or (type(value) is list and all(map(_is_python_float, value)))


def point(domain: tuple[float, float] | None = None, shape: str = "...|*|s ...", *more_fills: str) -> Point:
    return Point(WIDE, shape, domain=domain, fills=(*INSIDE, *more_fills))


def counted(most: int, shape: str = "...|s ...") -> Point:
    """Whole numbers from 0, in a float tensor."""
    return Point(WIDE, shape, values=lambda v: v.integers(0, most), grad=False)


def on_the_simplex(v: Values) -> Any:
    weights = v.uniform(0.25, 1)
    return weights / weights.sum(-1, keepdims=True)


def like(value: Any) -> Any:
    """A tensor of the shape and dtype of a drawn parameter, whose values will be its own."""
    if isinstance(value, TensorSpec):
        return TensorSpec(value.shape, value.dtype)
    return TensorSpec(np.shape(value), "float32")
