"""Arrays as torch tensors and back, in every dtype that a case can name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from conformance.model.arrays import Array, dtype_name, numpy_dtype
from conformance.spec.lazy import torch
from conformance.wire.arrays import STORAGE

TorchTensor = Any


def to_torch(array: Array) -> TorchTensor:
    if not array.flags.c_contiguous:
        array = array.copy()
    name = dtype_name(array.dtype)
    if name in STORAGE:
        bits = array.view("int16" if name == "bfloat16" else "uint8")
        return torch.from_numpy(bits).view(getattr(torch, name))
    return torch.from_numpy(array)


def from_torch(tensor: TorchTensor) -> Array:
    try:
        return tensor.numpy(force=True)
    except TypeError:  # NumPy lacks the dtype
        name = str(tensor.dtype).rpartition(".")[2]
        if name == "complex32":
            return tensor.detach().to(torch.complex64).numpy(force=True)
        bits = tensor.detach().view(torch.int16 if name == "bfloat16" else torch.uint8)
        return bits.numpy(force=True).view(numpy_dtype(name))  # forced, since a zero gradient may have no storage


def gradients_of(
    outputs: Sequence[TorchTensor], cotangents: Sequence[TorchTensor], inputs: Sequence[TorchTensor]
) -> Sequence[TorchTensor | None]:
    """torch.autograd.grad with allow_unused, less its checks, which import SymPy and cost as much as the pass."""
    if not outputs:
        return [None] * len(inputs)
    found: Sequence[TorchTensor] = torch.autograd.Variable._execution_engine.run_backward(
        tensors=tuple(outputs),
        grad_tensors=tuple(cotangents),
        keep_graph=False,
        create_graph=False,
        inputs=tuple(inputs),
        allow_unreachable=True,
        accumulate_grad=False,
    )
    return found


@contextmanager
def default_float64() -> Iterator[None]:
    """So that the floats which an answer makes itself are as wide as its inputs."""
    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)
