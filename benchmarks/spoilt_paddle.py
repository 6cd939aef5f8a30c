"""Real Paddle as a target, whose results are spoilt as they are read, in the way that the switch names."""

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import switch
from garbage import Array, spoil_all, spoil_one

from conformance.adapter import PaddleTarget
from conformance.model.arrays import numpy_dtype, to_storage

WAS_SPOILT = "spoilt on purpose"  # a result without this note had nothing to spoil


class Spoiling(NamedTuple):
    phase: str
    spoil: Callable[[list[Array], np.random.Generator], list[Array]]


SPOILINGS = {
    "every output element": Spoiling("forward", spoil_all),
    "one output element": Spoiling("forward", spoil_one),
    "every gradient element": Spoiling("backward", spoil_all),
    "one gradient element": Spoiling("backward", spoil_one),
}


class Spoilt(PaddleTarget):
    """A tensor itself is never changed, so the backward pass starts from right values."""

    def __init__(self, device: str, mode: str) -> None:
        super().__init__(device, mode)
        self._spoiling: Spoiling | None = None
        self._read_as: list[tuple[Any, Array]] = []

    def resolve(self, api: str) -> Callable[..., Any]:
        self._spoiling = SPOILINGS.get(switch.position())
        self._read_as = []
        return super().resolve(api)

    def forward(self, call: Callable[[list[Any]], Any], tensors: list[Any], tracked: list[int]) -> Any:
        before = [self._array_of(tensor).tobytes() for tensor in tensors]
        result = super().forward(call, tensors, tracked)
        if result is not None:
            return self._spoil("forward", result)
        # The results of __setitem__ and the like are the tensors that they changed.
        changed = [tensor for tensor, old in zip(tensors, before) if self._array_of(tensor).tobytes() != old]
        self._spoil("forward", changed)
        return None

    def backward(self, outputs: list[Any], cotangents: list[Any], inputs: list[Any]) -> list[Any]:
        gradients: list[Any] = self._spoil("backward", super().backward(outputs, cotangents, inputs))
        return gradients

    def to_numpy(self, tensor: Any) -> tuple[str, Any]:
        dtype, array = super().to_numpy(tensor)
        for known, spoilt in self._read_as:
            if known is tensor:
                return dtype, to_storage(spoilt)
        return dtype, array

    def _spoil(self, phase: str, result: Any) -> Any:
        if self._spoiling is None or self._spoiling.phase != phase:
            return result
        arrays: list[Array] = []
        self._map(result, lambda leaf: arrays.append(self._array_of(leaf)))
        if not any(array.size for array in arrays):
            return result
        # A case gets the same garbage in every process.
        seed = zlib.crc32(repr((self.arguments, [array.shape for array in arrays])).encode())
        spoilt = iter(self._spoiling.spoil(arrays, np.random.default_rng(seed)))
        self.notes.append(WAS_SPOILT)
        return self._map(result, lambda leaf: self._in_place_of(leaf, next(spoilt)))

    def _map(self, value: Any, change: Callable[[Any], Any]) -> Any:
        """Changes the tensors, arrays and numbers in a nested result."""
        if self.is_tensor(value) or isinstance(value, np.ndarray | np.generic | int | float | complex):
            return change(value)
        if isinstance(value, list | tuple):
            return [self._map(item, change) for item in value]
        return value

    def _array_of(self, leaf: Any) -> Array:
        if not self.is_tensor(leaf):
            return np.asarray(leaf)
        dtype, array = super().to_numpy(leaf)
        return np.asarray(array.view(numpy_dtype(dtype)))

    def _in_place_of(self, leaf: Any, spoilt: Array) -> Any:
        if self.is_tensor(leaf):
            self._read_as.append((leaf, spoilt))
            return leaf
        return spoilt if isinstance(leaf, np.ndarray) else spoilt.item()
