"""PaddlePaddle 2.6 and later."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from conformance.frameworks.devices import device_trouble
from conformance.frameworks.paddle import static
from conformance.frameworks.paddle.objects import PaddleObjects
from conformance.frameworks.target import Target, Unsupported, fingerprint
from conformance.wire.messages import TensorType

_NO_KERNEL = re.compile(
    r"kernel .{0,200}is not registered|There are no kernels which are registered|does not have kernel"
    r"|has no kernel|The (data ?)?type of .{0,200}must be |Paddle support following DataTypes"
    r"|\(Unimplemented\).{0,200}(data ?type|dtype|CPU)|not (been )?implemented for (data ?type|dtype)"
    r"|not (supported|implemented) (on|for|in) (the )?CPU|only (be )?support\w* (on |in )?(the )?(GPU|CUDA)"
    r"|Do not support \w+ for cpu|eager\.ops\.legacy' has no attribute|FLAGS_cudnn\w+ cannot get its value",
    re.IGNORECASE | re.DOTALL,
)
_NO_SECOND_ORDER = re.compile(r"doesn't have any grad op|intend calculating higher order|grad grad only supports")
_DTYPE = re.compile(r"float\d|int\d|complex\d")
_MIXED = re.compile(r"Type promotion only support|type of data we are trying to retrieve|Expected dtype\(\) ==")


class PaddleTarget(Target):
    framework = "paddle"
    gradients = True
    modes = ("eager", "compiled", "amp")
    compiles_writes = False  # in a static program an in-place API is its out-of-place form
    infers_unknown_sizes = True
    autocast_dtype = "float16"

    def start(self) -> None:
        if self.device != "cpu":
            os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
            os.environ.setdefault("FLAGS_enable_api_kernel_fallback", "0")  # a missing kernel would run on the CPU
        if self.mode == "compiled":
            os.environ["TRANSLATOR_DISABLE_NEW_ERROR"] = "1"  # it buries the cause under a listing of the source
            self.cases_per_process = 250
        import paddle

        self.paddle = paddle
        self._dtype_names: dict[Any, str] = {}
        kind, _, number = self.device.partition(":")
        # Paddle lists the only device of a kind without its number.
        numbered = [found if ":" in found else f"{found}:0" for found in self._devices() if found != "cpu"]
        if self.device != "cpu" and f"{kind}:{int(number or 0)}" not in numbered:
            raise RuntimeError(f"this Paddle has no device {self.device}; it has {', '.join(self._devices())}")
        paddle.set_device(self.device)
        leaf = self.track(self.tensor(np.ones(2, "float32"), "float32"))
        self.backward([leaf * leaf], [leaf.detach()], [leaf])  # the first call's set-up is shared by every fork

    def _devices(self) -> list[str]:
        """By their counts, since `get_available_device` lists no GPU or XPU in builds from before December 2025."""
        paddle = self.paddle
        found = ["cpu"]
        if paddle.is_compiled_with_cuda():
            found += [f"gpu:{index}" for index in range(paddle.device.cuda.device_count())]
        if paddle.is_compiled_with_xpu():
            found += [f"xpu:{index}" for index in range(paddle.base.core.get_xpu_device_count())]
        return found + list(paddle.device.get_available_custom_device() or [])

    def describe(self) -> dict[str, str]:
        paddle = self.paddle
        details = {"version": paddle.__version__, "build": f"{paddle.version.commit[:12]}-{fingerprint(paddle)}"}
        if self.device.startswith("gpu"):
            details.update(tf32="off", device=paddle.device.cuda.get_device_name())
        cinn = paddle.is_compiled_with_cinn() and self.device.startswith("gpu")  # Paddle uses it nowhere else
        by_mode = {
            "compiled": {"compiler": "to_static with CINN" if cinn else "to_static without CINN"},
            "amp": {"autocast": self.autocast_dtype},
        }
        return {**details, **by_mode.get(self.mode, {})}

    def resolve(self, api: str) -> Callable[..., Any]:
        function = super().resolve(api)
        if (self.mode == "compiled" or self.inferring) and ".Tensor." in api:
            return static.method(api.rpartition(".")[2], function)
        return function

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
        if form == "csr":
            return tensor.to_sparse_csr()
        coo = tensor.to_sparse_coo(tensor.ndim - (form == "coo rows"))
        if form == "coo unsorted" and coo.nnz():  # the constructor refuses to store nothing
            indices, values = coo.indices().numpy()[:, ::-1].copy(), coo.values().numpy()[::-1].copy()
            return self.paddle.sparse.sparse_coo_tensor(indices, values, tensor.shape)
        return coo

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

    def forward(self, call: Callable[[list[Any]], Any], tensors: list[Any], tracked: list[int]) -> Any:
        if self.mode == "compiled":
            result = static.run_static(self.paddle, call, tensors)
        elif self.mode == "amp":
            with self.paddle.amp.auto_cast(dtype=self.autocast_dtype):
                result = call(tensors)
        else:
            result = call(tensors)
        self._synchronize()
        return result

    def _synchronize(self) -> None:
        """So that a kernel's error is raised in the phase that launched it."""
        if self.device != "cpu":
            self.paddle.device.synchronize()

    def backward(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any]) -> list[Any]:
        ends, weights = _differentiated(outputs, cotangents)
        if not ends:
            return [None] * len(inputs)
        with static.plain_errors() if self.mode == "compiled" else nullcontext():
            self.paddle.autograd.backward(ends, weights)
        self._synchronize()
        return [self._dense_gradient(tensor) for tensor in inputs]

    def grad(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any], again: bool) -> list[Any]:
        ends, weights = _differentiated(outputs, cotangents)
        if not ends:
            return [None] * len(inputs)
        with self.paddle.set_grad_enabled(True):  # a pass that raises leaves gradients off, for every later case
            gradients = self.paddle.grad(ends, inputs, weights, create_graph=again, allow_unused=True)
        self._synchronize()
        return list(gradients)

    def infer(self, call: Callable[[list[Any]], Any], inputs: list[TensorType]) -> Any:
        return static.build(self.paddle, call, inputs)

    def inferred_type(self, output: Any) -> TensorType | None:
        inferred = super().inferred_type(output)
        return inferred and inferred._replace(dtype=static.DTYPE_NAMES.get(inferred.dtype, inferred.dtype))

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

    def objects(self) -> PaddleObjects:
        return PaddleObjects(self.paddle, self._dense_gradient)

    def classify(self, error: BaseException) -> str:
        text = str(error)
        if trouble := device_trouble(text):
            return trouble
        if _NO_SECOND_ORDER.search(text):
            return "unsupported"
        if self.inferring and (static.NEEDS_EAGER.search(text) or static.NO_KERNEL.search(text)):
            return "unsupported"
        if self.mode == "compiled" and static.NEEDS_EAGER.search(text):
            return "eager only"
        if self.mode == "compiled" and static.NO_KERNEL.search(text):
            return "unsupported"
        if _MIXED.search(text):
            return "mixed dtypes"
        # "The type of x must be" is also said of an argument that is no tensor at all.
        about_dtype = "must be" not in text or _DTYPE.search(text.rpartition("received")[2])
        if _NO_KERNEL.search(text) and about_dtype:
            return "unsupported"
        return ""


def _differentiated(outputs: list[Any], cotangents: list[Any]) -> tuple[list[Any], list[Any]]:
    """The outputs that have both a cotangent and a way back to an input, and their cotangents."""
    ends: list[Any] = []
    weights = []
    for output, cotangent in zip(outputs, cotangents):
        if cotangent is None or getattr(output, "stop_gradient", True):
            continue
        if any(output is end for end in ends):
            output = output.clone()  # a recurrent cell returns its state twice, and `backward` takes no tensor twice
        ends.append(output.to_dense() if output.is_sparse() else output)
        weights.append(cotangent)
    return ends, weights
