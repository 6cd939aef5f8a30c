"""Repro scripts for Paddle."""

from __future__ import annotations

import os
from collections.abc import Sequence

from conformance.frameworks.dialect import Dialect, called_through
from conformance.wire.messages import TensorType


class PaddleDialect(Dialect):
    def imports(self) -> list[str]:
        if self.device == "cpu":
            return ["import paddle"]
        # As in the run, and before the import, which reads them.
        fallback = os.environ.get("FLAGS_enable_api_kernel_fallback", "0")  # noqa: SIM112
        flags = {"NVIDIA_TF32_OVERRIDE": "0", "FLAGS_enable_api_kernel_fallback": fallback}
        return ["import os", f"os.environ.update({flags!r})", "import paddle"]

    def set_up(self) -> list[str]:
        return [f"paddle.set_device({self.device!r})"]

    def seed(self, seed: int) -> list[str]:
        return [f"paddle.seed({seed})"]

    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        if narrow:
            return f"paddle.to_tensor({array}).astype({dtype!r})"
        return f"paddle.to_tensor({array})"

    def strided(self, storage: str, shape: Sequence[int], strides: Sequence[int]) -> str:
        return f"paddle.as_strided({storage}, {list(shape)}, {list(strides)})"

    def sparse(self, tensor: str, form: str, rank: int) -> str:
        if form == "csr":
            return f"{tensor}.to_sparse_csr()"
        if form == "coo rows":
            return f"{tensor}.to_sparse_coo({rank - 1})"
        coo = f"{tensor}.to_sparse_coo({rank})"
        if form == "coo unsorted":
            backwards = "s.indices().numpy()[:, ::-1].copy(), s.values().numpy()[::-1].copy()"
            return f"(lambda s: paddle.sparse.sparse_coo_tensor({backwards}, s.shape) if s.nnz() else s)({coo})"
        return coo

    def dense(self, tensor: str) -> str:
        return f"({tensor}.to_dense() if {tensor}.is_sparse() else {tensor})"

    def dtype(self, name: str) -> str:
        return f"paddle.{name}"

    def place(self, name: str) -> str:
        if name == "cpu":
            return "paddle.CPUPlace()"
        return repr(self.device)

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        if narrow:
            return f"{tensor}.astype('float32').numpy()"
        return f"{tensor}.numpy()"

    def forward(self, call: str, tensors: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if self.mode == "amp":
            return ["with paddle.amp.auto_cast():", f"    out = {call}"]
        if self.mode == "compiled":
            return called_through("paddle.jit.to_static(call, full_graph=True)", call, tensors)
        return [f"out = {call}"]

    def track(self, name: str) -> list[str]:
        return [f"{name}.stop_gradient = False"]

    def writable(self, name: str) -> str:
        return f"{name}.clone()"

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if len(outputs) == 1:
            return [f"{outputs[0]}.backward({cotangents[0]})"]
        return [
            f"pairs = zip([{', '.join(outputs)}], [{', '.join(cotangents)}])",
            "pairs = [(end.clone(), weight) for end, weight in pairs if not end.stop_gradient]",
            "if pairs:",
            "    paddle.autograd.backward(*map(list, zip(*pairs)))",
        ]

    def grad(self, outputs: str, cotangents: str, inputs: str, again: bool) -> str:
        return f"paddle.grad({outputs}, {inputs}, {cotangents}, create_graph={again}, allow_unused=True)"

    def is_tracked(self, tensor: str) -> str:
        return f"{tensor} is not None and not {tensor}.stop_gradient"

    def infer(self, call: str, inputs: dict[str, TensorType]) -> list[str]:
        return [
            "paddle.enable_static()",
            "program = paddle.static.Program()",
            "with paddle.static.program_guard(program, paddle.static.Program()):",
            *(
                f"    {name} = paddle.static.data({name!r}, {list(shape)}, {dtype!r})"
                for name, (dtype, shape) in inputs.items()
            ),
            f"    out = {call}",
        ]

    def end_inference(self) -> list[str]:
        return ["paddle.disable_static()"]

    def dtype_name(self, tensor: str) -> str:
        """Older static programs say fp32 and bf16."""
        return f"paddle.base.data_feeder.convert_dtype({tensor}.dtype).replace('uint16', 'bfloat16')"
