"""Asking a target for the shapes and dtypes of a request's outputs, without running it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from conformance.wire.arrays import flatten
from conformance.wire.messages import UNKNOWN, Inference, TensorType, WireTensor

if TYPE_CHECKING:
    from conformance.frameworks.execution import Execution

_MOST_UNKNOWNS = 8  # dimensions that are each tried as the unknown one


def infer(execution: Execution) -> list[Inference]:
    """First with every size known, and then with one unknown."""
    target, tensors = execution.target, execution.request.tensors
    found = [_infer_with(execution, None)]
    if not target.infers_unknown_sizes:
        return found
    for unknown in unknown_dimensions([tensor.shape for tensor in tensors]):
        try:
            found.append(_infer_with(execution, unknown))
        except Exception:
            continue  # an op may insist on knowing a size, such as the number of channels
    return found


def unknown_dimensions(shapes: list[tuple[int, ...]]) -> list[tuple[int, int]]:
    """Each is a tensor's position and one of its axes."""
    every = [(position, axis) for position, shape in enumerate(shapes) for axis in range(len(shape))]
    return every[:_MOST_UNKNOWNS]


def placeholder(tensor: WireTensor, position: int, unknown: tuple[int, int] | None) -> TensorType:
    shape = tuple(UNKNOWN if (position, axis) == unknown else size for axis, size in enumerate(tensor.shape))
    return TensorType(tensor.dtype, shape)


def _infer_with(execution: Execution, unknown: tuple[int, int] | None) -> Inference:
    target = execution.target
    inputs = [placeholder(tensor, position, unknown) for position, tensor in enumerate(execution.request.tensors)]
    outputs: list[Any] = []
    structure = flatten(target.infer(execution.program(), inputs), lambda value: False, outputs)
    return Inference(unknown, structure, [target.inferred_type(output) for output in outputs])
