"""What the distributions share: the forms of their arguments, and the law of their samples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.declare import OMIT, Array, Choice, Draw, Tensor, because, torch
from conformance.spec.lazy import LazyModule
from conformance.wire.steps import AS_ARRAY

stats: Any = LazyModule("scipy.stats")

SAMPLED: dict[str, Any] = {
    "shape": Choice([3], [2, 3], [20_000]),
    "random": True,
    "grad": because("only rsample is documented to have a gradient", False),
}


@dataclass
class Numbers(Tensor):
    """An argument that may also be a number, a list or a NumPy array. One call gives them all in one form."""

    forms: tuple[str, ...] = ("tensor", "number", "list", "array")

    def draw(self, d: Draw, name: str) -> Any:
        tensor = super().draw(d, name)
        form = d.pick("form", self.forms) if d.aspect in ("arguments", "dtypes", "values") else "tensor"
        if tensor is OMIT or form == "tensor":
            return tensor
        if form == "array":
            return replace(tensor, place=AS_ARRAY, grad=False)
        low, high = self.domain or (-3, 3)
        shape = tensor.shape if form == "list" else ()
        # Eighths are exact in float32, to which a framework may round a Python number.
        numbers = [d.rng.randint(int(8 * low) + 1, int(8 * high) - 1) / 8 for _ in range(int(np.prod(shape)))]
        return np.reshape(numbers, shape).tolist()


def as_tensors(*values: Any) -> list[Array]:
    """Broadcast together. Numbers and lists take the dtype of a tensor among them, or else the default one."""
    dtype = next((value.dtype for value in values if torch.is_tensor(value)), torch.get_default_dtype())
    tensors = [value if torch.is_tensor(value) else torch.tensor(value, dtype=dtype) for value in values]
    return list(torch.broadcast_tensors(*tensors))
