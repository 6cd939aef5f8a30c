"""The NumPy answers as a target, so that the tool runs with no framework installed and checks its own oracles."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.frameworks.plugins import load_plugins
from conformance.frameworks.registry import find_declaration, load_declarations
from conformance.frameworks.target import Target, Unsupported
from conformance.model.arrays import numpy_dtype, to_storage
from conformance.model.values import DTypeName, Place, TypeName
from conformance.model.version import __version__
from conformance.oracles.answers import updated_tensors
from conformance.oracles.numpy_oracle import numpy_result
from conformance.spec.binding import bind
from conformance.spec.rules import Unspecified


class ReferenceTarget(Target):
    def start(self) -> None:
        super().start()
        load_declarations("paddle")
        load_plugins(os.environ.get("CONFORMANCE_PLUGINS", "").splitlines())

    def describe(self) -> dict[str, str]:
        return {"version": __version__}

    def resolve(self, api: str) -> Callable[..., Any]:
        declaration = find_declaration(api)
        if declaration is None or declaration.numpy_answer is None:
            raise Unsupported(f"the reference has no NumPy answer for {api}")

        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                binding = bind(declaration, args, kwargs)
                result, updated = numpy_result(declaration, binding.args)
            except Unspecified as error:
                raise Unsupported(str(error)) from None
            for tensor, new in updated_tensors(declaration, binding.args, updated):
                tensor[...] = new
            writes = declaration.writes if declaration.changes(binding.args) else None
            written = binding.args[writes] if writes else binding.out
            if isinstance(written, np.ndarray):
                self._written[id(written)] = result[0] if isinstance(result, list | tuple) else result
            return result

        self._written: dict[int, Any] = {}  # an ndarray cannot take another shape or dtype in place
        return call

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        return np.array(array).view(numpy_dtype(dtype))

    def strided(self, storage: Any, shape: Any, strides: Any) -> Any:
        return super().strided(to_storage(storage), shape, strides).view(storage.dtype)

    def to_numpy(self, tensor: Any) -> tuple[str, Any]:
        array = np.asarray(self._written.get(id(tensor), tensor))
        return array.dtype.name, to_storage(array)

    def dtype(self, name: str) -> Any:
        return DTypeName(name)

    def python_type(self, name: str) -> Any:
        return TypeName(name)

    def place(self, name: str) -> Any:
        return Place(name)

    def seed(self, seed: int) -> None:
        np.random.seed(seed)
