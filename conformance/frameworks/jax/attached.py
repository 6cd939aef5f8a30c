"""JAX in the user's own process."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from conformance.frameworks.attached import AttachedTarget
from conformance.frameworks.jax.target import JaxTarget


class AttachedJax(AttachedTarget, JaxTarget):
    tensor_modules = ("jax", "jaxlib")

    def attach(self, example: Any) -> None:
        import jax

        self.jax = jax
        self._device = next(iter(example.devices()))
        self.device = f"{self._device.platform}:{self._device.id}"
        # Each new shape is compiled, and the whole function compiles faster than its operations one by one.
        self._compiled = {}
        self.mode = "compiled"

    @contextmanager
    def in_float64(self) -> Iterator[None]:
        owner = self.jax if hasattr(self.jax, "enable_x64") else importlib.import_module("jax.experimental")
        with owner.enable_x64(True):
            yield
