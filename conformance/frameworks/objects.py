"""What steps ask of a framework, beyond single calls."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol


class Objects(Protocol):
    def parameter(self, tensor: Any) -> Any:
        """A parameter with the tensor's values."""

    def set_trained(self, tensor: Any, trained: bool) -> None:
        """Whether a leaf gets a gradient."""

    def default_dtype(self, dtype: str | None) -> AbstractContextManager[None]:
        """Within it, layers make their parameters in this dtype. None leaves the default as it is."""

    def as_in_a_new_process(self) -> AbstractContextManager[None]:
        """Within it, what an object makes is named as in a program that has just started."""

    def load(self, layer: Any, key: str, values: Any) -> Any:
        """Give the values to a layer's parameter or buffer, and return that."""

    def gradient(self, leaf: Any) -> Any:
        """Dense, and zeros where it has none."""

    def moments(self, optimizer: Any, names: Sequence[str], parameter: Any) -> dict[str, Any]:
        """Those that the optimizer's saved state has for this parameter."""

    def traced_copy(self, value: Any) -> Any:
        """While a compiler traces: a copy of a tensor, or a plain value as it is."""

    def traced_name(self, value: Any) -> Any:
        """While a compiler traces: what a Python variable that was given this value would now hold."""
