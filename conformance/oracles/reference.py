"""The NumPy answers as a target, so that the tool runs with no framework installed and checks its own oracles."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.frameworks.plugins import load_plugins
from conformance.frameworks.registry import DEFAULT, find_declaration, load_declarations
from conformance.frameworks.target import Target, Unsupported
from conformance.model.arrays import load_narrow_dtypes, numpy_dtype, to_storage
from conformance.model.values import DTypeName, Place, TypeName
from conformance.model.version import __version__
from conformance.oracles.answers import updated_tensors
from conformance.oracles.numpy_oracle import first_output, numpy_result
from conformance.spec.binding import bind
from conformance.spec.rules import Evaluation, Unspecified


class ReferenceTarget(Target):
    # An ndarray cannot take another shape or dtype in place, so its new value is kept beside it.
    _written: tuple[Any, Any] = None, None

    def start(self) -> None:
        super().start()
        load_narrow_dtypes()  # once, and not in every fork
        load_declarations(DEFAULT.name)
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
                with Evaluation():
                    result, updated = numpy_result(declaration, binding.args)
            except Unspecified as error:
                raise Unsupported(str(error)) from None
            for tensor, new in updated_tensors(declaration, binding.args, updated):
                tensor[...] = new
            written, effects = binding.out, declaration.effects
            if effects.writes and effects.apply_to(binding.args):
                written = binding.args[effects.writes]
            if isinstance(written, np.ndarray):
                self._written = written, first_output(result)
            return result

        self._written = None, None
        return call

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        return np.array(array).view(numpy_dtype(dtype))

    def strided(self, storage: Any, shape: Any, strides: Any) -> Any:
        return super().strided(to_storage(storage), shape, strides).view(storage.dtype)

    def to_numpy(self, tensor: Any) -> tuple[str, Any]:
        written, new_value = self._written
        array = np.asarray(new_value if tensor is written else tensor)
        return array.dtype.name, to_storage(array)

    def dtype(self, name: str) -> Any:
        return DTypeName(name)

    def python_type(self, name: str) -> Any:
        return TypeName(name)

    def place(self, name: str) -> Any:
        return Place(name)

    def seed(self, seed: int) -> None:
        np.random.seed(seed)
