"""PaddlePaddle 2.6 and later."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.targets.worker.target import Target, Unsupported, fingerprint

_NO_KERNEL = re.compile(
    r"kernel .{0,200}is not registered|There are no kernels which are registered|does not have kernel"
    r"|has no kernel|The (data ?)?type of .{0,200}must be |Paddle support following DataTypes"
    r"|\(Unimplemented\).{0,200}(data ?type|dtype|CPU)|not (been )?implemented for (data ?type|dtype)"
    r"|not (supported|implemented) (on|for|in) (the )?CPU|only (be )?support\w* (on |in )?(the )?(GPU|CUDA)",
    re.IGNORECASE | re.DOTALL,
)
_MIXED = re.compile(r"Type promotion only support|type of data we are trying to retrieve|Expected dtype\(\) ==")
_MEMORY = re.compile(r"ResourceExhausted|Out of memory|bad_alloc", re.IGNORECASE)
_STICKY = re.compile(r"(CUDA|CUDNN|CUBLAS|XPU|HIP) ?(runtime )?error|illegal memory access", re.IGNORECASE)


class PaddleTarget(Target):
    framework = "paddle"
    gradients = True

    def start(self) -> None:
        import paddle

        self.paddle = paddle
        self._dtype_names: dict[Any, str] = {}
        kind = self.device.partition(":")[0]
        if kind != "cpu" and not any(found.startswith(kind) for found in self._devices()):
            raise RuntimeError(f"this Paddle has no device {self.device}; it has {', '.join(self._devices())}")
        paddle.set_device(self.device)
        leaf = self.track(self.tensor(np.ones(2, "float32"), "float32"))
        self.backward([leaf * leaf], [leaf.detach()], [leaf])  # the first call's set-up is shared by every fork

    def _devices(self) -> list[str]:
        device = self.paddle.device
        return ["cpu", *(device.get_available_device() or []), *(device.get_available_custom_device() or [])]

    def describe(self) -> dict[str, str]:
        return {
            "version": self.paddle.__version__,
            "build": f"{self.paddle.version.commit[:12]}-{fingerprint(self.paddle)}",
        }

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        # Any other place in a traced line names the tracing machine's device, not this run's.
        where = self.paddle.CPUPlace() if place == "cpu" else None
        if dtype.startswith("float8"):
            return self.paddle.to_tensor(array, place=where).view(self.dtype(dtype))
        if dtype in ("uint16", "uint32", "uint64"):
            raise Unsupported(f"Paddle makes no tensor from a {dtype} array")
        return self.paddle.to_tensor(array, place=where)

    def strided(self, storage: Any, shape: Sequence[int], strides: Sequence[int]) -> Any:
        return self.paddle.as_strided(storage, list(shape), list(strides))

    def sparse(self, tensor: Any, form: str) -> Any:
        return tensor.to_sparse_csr() if form == "csr" else tensor.to_sparse_coo(tensor.ndim - (form == "coo rows"))

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, self.paddle.Tensor)

    def to_numpy(self, tensor: Any) -> tuple[str, Any]:
        if tensor.is_sparse():
            tensor = tensor.to_dense()
        dtype = tensor.dtype
        if dtype not in self._dtype_names:
            self._dtype_names[dtype] = str(dtype).rpartition(".")[2].lower()
        name = self._dtype_names[dtype]
        array = tensor.numpy()
        if not array.size:
            shape = tuple(tensor.shape)  # NumPy's view of a tensor without storage need not have its shape
            if 0 not in shape or min(shape) < 0:
                raise RuntimeError(f"the result has shape {list(shape)} but holds no data")
            array = array.reshape(shape)
        return name, array

    def dtype(self, name: str) -> Any:
        if not hasattr(self.paddle, name):
            raise Unsupported(f"this Paddle has no dtype {name}")
        return getattr(self.paddle, name)

    def place(self, name: str) -> Any:
        return self.paddle.CPUPlace() if name == "cpu" else self.paddle.framework._current_expected_place()

    def seed(self, seed: int) -> None:
        self.paddle.seed(seed)

    def track(self, tensor: Any) -> Any:
        tensor.stop_gradient = False
        return tensor

    def writable(self, tracked: Any) -> Any:
        return tracked.clone()

    def backward(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any]) -> list[Any]:
        live = [pair for pair in zip(outputs, cotangents) if pair[1] is not None and not pair[0].stop_gradient]
        if not live:
            return [None] * len(inputs)
        ends = [output.to_dense() if output.is_sparse() else output for output, _ in live]
        self.paddle.autograd.backward(ends, [cotangent for _, cotangent in live])
        return [self._dense_gradient(tensor) for tensor in inputs]

    def _dense_gradient(self, tensor: Any) -> Any:
        """A sparse update lists rows, which may repeat."""
        gradient = tensor.grad
        if gradient is None or not gradient.is_selected_rows():
            return gradient
        dense, rows = np.zeros(tensor.shape), gradient.rows()
        if rows and dense.size:
            values = self.paddle.to_tensor(gradient.numpy()).astype("float64").numpy()
            np.add.at(dense, rows, values.reshape(len(rows), *dense.shape[1:]))
        return self.paddle.to_tensor(dense).astype(gradient.dtype)

    def classify(self, error: BaseException) -> str:
        text = str(error)
        for category, pattern in (("memory", _MEMORY), ("sticky", _STICKY), ("mixed dtypes", _MIXED)):
            if pattern.search(text):
                return category
        about_dtype = "must be" not in text or re.search(r"float\d|int\d|complex\d", text.rpartition("received")[2])
        return "unsupported" if _NO_KERNEL.search(text) and about_dtype else ""
