"""Repro scripts for torch."""

from __future__ import annotations

from collections.abc import Sequence

from conformance.frameworks.dialect import Dialect, called_through
from conformance.wire.messages import TensorType


class TorchDialect(Dialect):
    def __init__(self, device: str, mode: str) -> None:
        super().__init__(device.replace("gpu", "cuda"), mode)

    def imports(self) -> list[str]:
        return ["import torch"]

    def set_up(self) -> list[str]:
        if self.device == "cpu":
            return []
        return [
            f"torch.set_default_device({self.device!r})",
            "torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False",
        ]

    def seed(self, seed: int) -> list[str]:
        return [f"torch.manual_seed({seed})"]

    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        if narrow:
            return f"torch.tensor({array}).to(torch.{dtype})"
        return f"torch.tensor({array})"

    def strided(self, storage: str, shape: Sequence[int], strides: Sequence[int]) -> str:
        return f"{storage}.as_strided({list(shape)}, {list(strides)})"

    def sparse(self, tensor: str, form: str, rank: int) -> str:
        if form == "csr":
            return f"{tensor}.to_sparse_csr()"
        return f"{tensor}.to_sparse()"

    def dense(self, tensor: str) -> str:
        return f"{tensor}.to_dense()"

    def dtype(self, name: str) -> str:
        return f"torch.{name}"

    def place(self, name: str) -> str:
        return repr("cpu" if name == "cpu" else self.device)

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        if narrow:
            return f"{tensor}.float().numpy(force=True)"
        return f"{tensor}.numpy(force=True)"

    def forward(self, call: str, tensors: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if self.mode == "amp":
            return [f"with torch.autocast({self.device.partition(':')[0]!r}):", f"    out = {call}"]
        if self.mode == "compiled":
            return called_through("torch.compile(call, fullgraph=True, dynamic=False)", call, tensors)
        return [f"out = {call}"]

    def track(self, name: str) -> list[str]:
        return [f"{name}.requires_grad_()"]

    def writable(self, name: str) -> str:
        return f"{name}.clone()"

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if len(outputs) == 1:
            return [f"{outputs[0]}.backward({cotangents[0]})"]
        return [
            f"pairs = zip([{', '.join(outputs)}], [{', '.join(cotangents)}])",
            "torch.autograd.backward(*zip(*[pair for pair in pairs if pair[0].requires_grad]))",
        ]

    def grad(self, outputs: str, cotangents: str, inputs: str, again: bool) -> str:
        return f"torch.autograd.grad({outputs}, {inputs}, {cotangents}, create_graph={again}, allow_unused=True)"

    def is_tracked(self, tensor: str) -> str:
        return f"{tensor} is not None and {tensor}.requires_grad"

    def infer(self, call: str, inputs: dict[str, TensorType]) -> list[str]:
        return [
            "with torch.device('meta'):",
            *(
                f"    {name} = torch.empty({list(shape)}, dtype=torch.{dtype})"
                for name, (dtype, shape) in inputs.items()
            ),
            f"    out = {call}",
        ]
