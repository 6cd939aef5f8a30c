"""PyTorch, on a device or in a mode. Eagerly on the CPU it is also the oracle of its own APIs."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.frameworks.devices import device_trouble
from conformance.frameworks.target import Target, Unsupported, fingerprint, note_not_compiled
from conformance.wire.arrays import STORAGE
from conformance.wire.messages import TensorType

_LACKING = re.compile(
    r"not implemented for|Could not run '|is not currently implemented for|Low precision dtypes|Unsupported dtype"
    r"|derivative for .* is not implemented|does not support automatic differentiation"
)
_NEEDS_VALUES = re.compile(
    r"meta (tensor|device|backend)|device meta|data.dependent|without output_size", re.IGNORECASE
)


class TorchTarget(Target):
    framework = "torch"
    gradients = True
    modes = ("eager", "compiled", "amp")

    def start(self) -> None:
        import torch

        self.torch = torch
        self._device = self._find_device()
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
        if self._device.type != "cpu":
            torch.set_default_device(self._device)  # for the APIs that take no tensor
            self.autocast_dtype = _name(torch.get_autocast_dtype(self._device.type))
        # No backward pass may run here: once torch sees a device, it forbids autograd in every later fork.
        # The first one imports this module, which is slow, so that much is done for all forks.
        importlib.import_module("torch.fx.experimental.symbolic_shapes")
        if self.mode == "compiled":
            self._start_compiler()

    def _find_device(self) -> Any:
        torch = self.torch
        kind, _, number = self.device.partition(":")
        index = int(number or 0)
        if kind == "gpu":
            kind = "cuda"
        module: Any = getattr(torch, kind, None)
        count = module.device_count() if hasattr(module, "device_count") and module.is_available() else 0
        if index >= count:
            raise RuntimeError(f"this torch has no device {self.device}; it has {count} of that kind")
        if kind == "cpu":
            return torch.device("cpu")
        if hasattr(module, "set_device"):
            module.set_device(index)
        return torch.device(kind, index)

    def _start_compiler(self) -> None:
        import torch._inductor.config

        self.cases_per_process = 100
        torch._inductor.config.compile_threads = 1  # a pool of compilers would not survive a fork
        # A missing C++ compiler is then one error at the start, and not a failure of every case.
        self.forward(lambda given: given[0] + 1, [self.tensor(np.ones(2, "float32"), "float32")], [])

    def describe(self) -> dict[str, str]:
        torch = self.torch
        details = {
            "version": str(torch.__version__),
            "build": f"{torch.version.git_version[:12]}-{fingerprint(torch)}",
            "tf32": "on" if torch.backends.cuda.matmul.allow_tf32 or torch.backends.cudnn.allow_tf32 else "off",
        }
        if name_of := getattr(getattr(torch, self._device.type), "get_device_name", None):
            details["device"] = name_of(self._device.index)
        by_mode = {"compiled": {"compiler": "inductor"}, "amp": {"autocast": self.autocast_dtype}}
        return {**details, **by_mode.get(self.mode, {})}

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        array = np.array(array)
        if dtype in STORAGE:
            tensor = self.torch.from_numpy(array.view(f"int{8 * array.itemsize}")).view(self.dtype(dtype))
        else:
            tensor = self.torch.from_numpy(array)
        # A tensor that borrows NumPy's memory cannot be resized, as `out=` and `resize_` need.
        plain = self.torch.empty(array.shape, dtype=tensor.dtype, device="cpu" if place == "cpu" else self._device)
        return plain.copy_(tensor)

    def strided(self, storage: Any, shape: Sequence[int], strides: Sequence[int]) -> Any:
        return storage.as_strided(list(shape), list(strides))

    def sparse(self, tensor: Any, form: str) -> Any:
        return tensor.to_sparse_csr() if form == "csr" else tensor.to_sparse()

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, self.torch.Tensor)

    def to_numpy(self, tensor: Any) -> tuple[str, Any]:
        torch = self.torch
        tensor = tensor.detach()
        if tensor.is_quantized:
            tensor = tensor.dequantize()
        if tensor.layout != torch.strided:
            tensor = tensor.to_dense()
        if tensor.dtype == torch.complex32:  # no case can name it, and NumPy lacks it
            tensor = tensor.to(torch.complex64)
        name = _name(tensor.dtype)
        if name in STORAGE:
            bits = tensor.resolve_neg().view(torch.int16 if name == "bfloat16" else torch.uint8)
            return name, bits.numpy(force=True).view(STORAGE[name])
        return name, tensor.numpy(force=True)

    def dtype(self, name: str) -> Any:
        if not isinstance(getattr(self.torch, name, None), self.torch.dtype):
            raise Unsupported(f"this torch has no dtype {name}")
        return getattr(self.torch, name)

    def place(self, name: str) -> Any:
        return "cpu" if name == "cpu" else self._device

    def seed(self, seed: int) -> None:
        self.torch.manual_seed(seed)

    def track(self, tensor: Any) -> Any:
        return tensor.requires_grad_()

    def writable(self, tracked: Any) -> Any:
        return tracked.clone()

    def forward(self, call: Callable[[list[Any]], Any], tensors: list[Any], tracked: list[int]) -> Any:
        if self.mode == "compiled":
            result = self._compiled(call, tensors)
        elif self.mode == "amp":
            with self.torch.autocast(self._device.type, self.dtype(self.autocast_dtype)):
                result = call(tensors)
        else:
            result = call(tensors)
        self._synchronize()
        return result

    def _compiled(self, call: Callable[[list[Any]], Any], tensors: list[Any]) -> Any:
        dynamo = self.torch._dynamo
        dynamo.reset()  # every case is the same function to Dynamo, which gives up on one after a few shapes
        graphs = dynamo.utils.counters["stats"]["unique_graphs"]
        result = self.torch.compile(call, fullgraph=True, dynamic=False)(tensors)
        if dynamo.utils.counters["stats"]["unique_graphs"] == graphs:
            note_not_compiled(self, "Dynamo captured no graph")
        return result

    def _synchronize(self) -> None:
        """So that a kernel's error is raised in the phase that launched it."""
        if self._device.type != "cpu":
            getattr(self.torch, self._device.type).synchronize()

    def backward(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any]) -> list[Any]:
        return self.grad(outputs, cotangents, inputs, again=False)

    def infer(self, call: Callable[[list[Any]], Any], inputs: list[TensorType]) -> Any:
        with self.torch.device("meta"):
            return call([self.torch.empty(tensor.shape, dtype=self.dtype(tensor.dtype)) for tensor in inputs])

    def grad(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any], again: bool) -> list[Any]:
        ends, weights = [], []
        for output, cotangent in zip(outputs, cotangents):
            if cotangent is not None and getattr(output, "requires_grad", False):
                ends.append(output.to_dense())
                weights.append(cotangent.to(output.device))
        if not ends:
            return [None] * len(inputs)
        gradients = self.torch.autograd.grad(ends, inputs, weights, create_graph=again, allow_unused=True)
        self._synchronize()
        return list(gradients)

    def classify(self, error: BaseException) -> str:
        text = str(error)
        if trouble := device_trouble(text):
            return trouble
        if self.inferring and _NEEDS_VALUES.search(text):
            return "unsupported"
        if self.mode == "compiled":
            errors = self.torch._dynamo.exc
            if isinstance(error, (errors.Unsupported, errors.UserError)) or "found no compiled frames" in text:
                return "eager only"
        return "unsupported" if isinstance(error, NotImplementedError) or _LACKING.search(text) else ""


def _name(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2]
