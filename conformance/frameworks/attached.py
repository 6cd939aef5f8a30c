"""A target inside the user's own process, for testing a function that cannot be sent to another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from conformance.frameworks.target import Target


class AttachedTarget(Target):
    """It runs one function, whatever API a request names. It is never started, so it changes no global setting."""

    tensor_modules: tuple[str, ...] = ()  # the packages that the framework's tensor types come from

    def __init__(self, function: Callable[..., Any], example: Any) -> None:
        """New tensors go to the device of `example`."""
        super().__init__("cpu", "eager")
        self._function = function
        self.attach(example)

    @classmethod
    def recognises(cls, value: object) -> bool:
        """By its type's name, so that no other framework is imported."""
        modules = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
        return hasattr(value, "shape") and hasattr(value, "dtype") and not modules.isdisjoint(cls.tensor_modules)

    def attach(self, example: Any) -> None:
        raise NotImplementedError

    def resolve(self, api: str) -> Callable[..., Any]:
        return self._function

    @contextmanager
    def in_float64(self) -> Iterator[None]:
        """While this lasts, the framework can compute in float64."""
        yield
