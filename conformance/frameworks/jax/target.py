"""JAX, with 64-bit dtypes enabled."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import numpy as np

from conformance.frameworks.devices import device_trouble
from conformance.frameworks.target import Target, Unsupported, fingerprint, note_not_compiled
from conformance.wire.arrays import STORAGE, flatten
from conformance.wire.messages import UNKNOWN, TensorType

_LACKING = re.compile(
    r"does not accept dtype|Unsupported dtype|UNIMPLEMENTED|[Dd]ifferentiation rule for .* not implemented"
    r"|not found for platform|only (implemented|supported) on"
)


class JaxTarget(Target):
    framework = "jax"
    gradients = True
    modes = ("eager", "compiled", "amp")
    slow_first_calls = True
    infers_unknown_sizes = True
    cases_per_process = 125

    def start(self) -> None:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # several processes share a device
        import jax
        import jaxlib

        self.jax, self._build = jax, fingerprint(jaxlib)
        self._compiled: dict[str, Callable[..., Any]] = {}
        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_default_matmul_precision", "highest")
        if self.device == "cpu":
            jax.config.update("jax_platforms", "cpu")  # its threads would not survive a fork, so it starts at first use
        else:
            self.tensor(np.ones(2, "float32"), "float32").block_until_ready()

    @cached_property
    def _device(self) -> Any:
        kind, _, number = self.device.partition(":")
        try:
            found = self.jax.local_devices(backend=kind)
        except RuntimeError as error:
            raise RuntimeError(f"this JAX has no device {self.device}: {error}") from None
        if int(number or 0) >= len(found):
            raise RuntimeError(f"this JAX has no device {self.device}; it has {len(found)} of that kind")
        return found[int(number or 0)]

    def describe(self) -> dict[str, str]:
        details = {"version": self.jax.__version__, "build": self._build, "x64": "on", "tf32": "off"}
        if self.mode == "amp":
            details["autocast"] = f"products in {self.autocast_dtype}"
            if self.device.startswith(("gpu", "cuda")):  # where JAX takes the precision "bfloat16" to mean TF32
                details.update(tf32="on", autocast="products in TF32")
        return details if self.device == "cpu" else {**details, "device": self._device.device_kind}

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        return self.jax.device_put(np.array(array).view(self.dtype(dtype)), self._device)

    def strided(self, storage: Any, shape: Sequence[int], strides: Sequence[int]) -> Any:
        raise Unsupported("JAX's arrays have no strided views")

    def is_tensor(self, value: Any) -> bool:
        return isinstance(value, self.jax.Array)

    def to_numpy(self, tensor: Any) -> tuple[str, Any]:
        array = np.asarray(tensor)
        return array.dtype.name, array.view(STORAGE.get(array.dtype.name, array.dtype))

    def dtype(self, name: str) -> Any:
        if not hasattr(self.jax.numpy, name):
            raise Unsupported(f"this JAX has no dtype {name}")
        return np.dtype(getattr(self.jax.numpy, name))

    def place(self, name: str) -> Any:
        return self._device

    def forward(self, call: Callable[[list[Any]], Any], tensors: list[Any], tracked: list[int]) -> Any:
        self._recorded = call, tensors, tracked
        return self._run(repr(self.arguments), call, tensors)

    def _run(self, key: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """Functions with the same key do the same, so a case with only new values compiles nothing."""
        jax = self.jax
        # JAX has no autocast. The nearest thing is to let products round their operands.
        precision = jax.default_matmul_precision(self.autocast_dtype) if self.mode == "amp" else nullcontext()
        if self.mode == "compiled" and jax.config.jax_disable_jit:
            note_not_compiled(self, "jax_disable_jit is set")
        if self.mode == "compiled":
            function = self._compiled.setdefault(key, jax.jit(function))
        with jax.default_device(self._device), precision:
            return jax.block_until_ready(function(*arguments))

    def backward(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any]) -> list[Any]:
        call, tensors, tracked = self._recorded
        ends = [index for index, cotangent in enumerate(cotangents) if cotangent is not None]

        def pulled_back(given: list[Any], weights: list[Any]) -> Any:
            def differentiated(*leaves: Any) -> list[Any]:
                replaced = dict(zip(tracked, leaves))
                found: list[Any] = []
                flatten(call([replaced.get(at, tensor) for at, tensor in enumerate(given)]), self.is_tensor, found)
                return [found[index] for index in ends]

            return self.jax.vjp(differentiated, *[given[index] for index in tracked])[1](weights)

        # JAX pulls back by the Jacobian's transpose, and the judge by its conjugate transpose.
        conjugates = [self._conjugate(cotangents[index]) for index in ends]
        gradients = self._run(repr((self.arguments, tracked, ends)), pulled_back, tensors, conjugates)
        return [self._conjugate(gradient) for gradient in gradients]

    def second_order(
        self,
        call: Callable[[list[Any]], list[Any]],
        tensors: list[Any],
        cotangents: dict[int, Any],
        directions: dict[int, Any],
        by_inputs: list[int],
        by_cotangents: list[int],
    ) -> list[Any]:
        def replaced(given: list[Any], positions: Sequence[int], new: Sequence[Any]) -> list[Any]:
            by_position = dict(zip(positions, new))
            return [by_position.get(position, tensor) for position, tensor in enumerate(given)]

        def first_gradients(inputs: list[Any], weights: list[Any]) -> Any:
            given = replaced(tensors, by_inputs, inputs)

            def ends(*leaves: Any) -> list[Any]:
                outputs = call(replaced(given, list(directions), leaves))
                return [outputs[index] for index in cotangents]

            every = {**cotangents, **dict(zip(by_cotangents, weights))}
            return self.jax.vjp(ends, *[given[at] for at in directions])[1]([item.conj() for item in every.values()])

        with self.jax.default_device(self._device):
            leaves = [tensors[position] for position in by_inputs], [cotangents[index] for index in by_cotangents]
            of_inputs, of_cotangents = self.jax.vjp(first_gradients, *leaves)[1](tuple(directions.values()))
        return [*of_inputs, *map(self._conjugate, of_cotangents)]

    def infer(self, call: Callable[[list[Any]], Any], inputs: list[TensorType]) -> Any:
        (unknown,) = importlib.import_module("jax.export").symbolic_shape("n")
        placeholders = []
        for dtype, shape in inputs:
            sizes = [unknown if size == UNKNOWN else size for size in shape]
            placeholders.append(self.jax.ShapeDtypeStruct(sizes, self.dtype(dtype)))
        return self.jax.eval_shape(call, placeholders)

    def _conjugate(self, tensor: Any) -> Any:
        return self.tensor(np.conj(np.asarray(tensor)), tensor.dtype.name) if tensor.dtype.kind == "c" else tensor

    def classify(self, error: BaseException) -> str:
        errors = self.jax.errors
        needs_values = (
            errors.ConcretizationTypeError,
            errors.NonConcreteBooleanIndexError,
            errors.TracerArrayConversionError,
            errors.TracerIntegerConversionError,
        )
        text = str(error)
        if isinstance(error, needs_values) or re.search(r"Tracer|valid JAX type", text):
            if self.inferring:
                return "unsupported"
            if self.mode == "compiled":
                return "eager only"
        if isinstance(error, getattr(self.jax.dtypes, "TypePromotionError", ())):
            return "mixed dtypes"
        lacking = isinstance(error, NotImplementedError) or _LACKING.search(text)
        return device_trouble(text) or ("unsupported" if lacking else "")
