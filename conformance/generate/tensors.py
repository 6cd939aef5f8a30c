"""The inputs of a case: values from its id and the seed, laid out as it asks."""

import contextlib
import math
import mmap
import os
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.model.arrays import Array, numpy_dtype, rounded, to_storage
from conformance.model.dtypes import ITEM_SIZE, is_float
from conformance.model.values import TensorSpec, map_leaves
from conformance.spec.params import Param, Tensor
from conformance.spec.values import Values
from conformance.wire.channel import anonymous_file

SHARED_BYTES = 1 << 25  # an input this large is generated into shared memory
_CHUNK = 1 << 22  # elements

_UNDECLARED = Tensor()
_bits = np.random.PCG64(0)
_rng = np.random.Generator(_bits)


def reseed(seed: int) -> np.random.Generator:
    """The one generator, set to a state. Building a new one costs as much as a small case's inputs."""
    state: Any = {"state": seed * 0x2360ED051FC65DA44385DF649FCCF645 % 2**128, "inc": 0xDA3E39CB94B95BDB}
    _bits.state = {"bit_generator": "PCG64", "state": state, "has_uint32": 0, "uinteger": 0}
    return _rng


class Input:
    """One tensor of a call. `array` holds its values; with `strides`, it is a view of the flat `storage`."""

    __slots__ = ("__weakref__", "array", "file", "name", "param", "position", "spec", "storage", "strides")

    def __init__(self, spec: TensorSpec, position: int) -> None:
        self.spec = spec
        self.position = position  # among the call's inputs
        self.name = ""  # of the parameter that it is given for
        self.param: Param = _UNDECLARED
        self.array: Array = None
        self.storage: Array = None
        self.strides = strides_of(spec)
        self.file: int | None = None  # the shared memory that a large input lies in

    @property
    def nbytes(self) -> int:
        if self.strides is None:
            return self.spec.nbytes
        return max(self.spec.nbytes, _extent(self.spec.shape, self.strides) * ITEM_SIZE[self.spec.dtype])


def contiguous_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def strides_of(spec: TensorSpec) -> tuple[int, ...] | None:
    """None where the tensor is contiguous, as one of fewer than two elements always is."""
    if (spec.strides is None and spec.layout == "contiguous") or spec.size < 2:
        return None
    shape, plain = spec.shape, contiguous_strides(spec.shape)
    long_axes = [axis for axis, size in enumerate(shape) if size > 1]
    if spec.strides is not None:
        if all(spec.strides[axis] == plain[axis] for axis in long_axes):
            return None
        return spec.strides
    if spec.layout == "broadcast":
        repeated = long_axes[0]
        inner = contiguous_strides([1 if axis == repeated else size for axis, size in enumerate(shape)])
        return tuple(0 if axis == repeated else step for axis, step in enumerate(inner))
    if spec.layout == "transposed" and len(long_axes) > 1:
        return contiguous_strides(shape[::-1])[::-1]
    return tuple(2 * step for step in plain)  # a vector has no transpose, so it is strided too


def _extent(shape: Sequence[int], strides: Sequence[int]) -> int:
    return 1 + sum((size - 1) * step for size, step in zip(shape, strides))


def inputs_in(value: Any) -> list[Input]:
    kind = type(value)
    if kind is Input:
        return [value]
    if kind is slice:
        return inputs_in([value.start, value.stop, value.step])
    if kind is list or kind is tuple:
        return [tensor for item in value for tensor in inputs_in(item)]
    return []


class _Specs:
    """A call's arguments by name, with TensorSpecs for tensors."""

    def __init__(self, bound: dict[str, Any]) -> None:
        self._bound = bound

    def __getattr__(self, name: str) -> Any:
        if name not in self._bound:
            raise AttributeError(name)
        return map_leaves(self._bound[name], lambda leaf: leaf.spec if type(leaf) is Input else leaf)


def generate(inputs: Sequence[Input], bound: dict[str, Any], seed: int) -> None:
    """Give every input its values. A maker may ask for another argument's, which are then made first."""
    rng, specs = reseed(seed), _Specs(bound)

    def array_of(name: str) -> Any:
        return map_leaves(bound[name], lambda leaf: made(leaf) if type(leaf) is Input else leaf)

    def made(tensor: Input) -> Array:
        if tensor.array is None:
            holder = bound.get(tensor.name)
            siblings: Sequence[Any] = ()
            item = 0
            if type(holder) in (list, tuple):
                siblings = getattr(specs, tensor.name)
                item = next((at for at, other in enumerate(holder) if tensor in inputs_in(other)), 0)  # type: ignore[arg-type]
            domain = getattr(tensor.param, "domain", None)
            _fill(tensor, Values(tensor.spec, rng, domain, specs, array_of, siblings, item))
        return tensor.array

    for tensor in inputs:
        made(tensor)


def _fill(tensor: Input, v: Values) -> None:
    spec, dtype = tensor.spec, numpy_dtype(tensor.spec.dtype)
    if tensor.nbytes >= SHARED_BYTES:
        tensor.file = anonymous_file(tensor.nbytes)
        weakref.finalize(tensor, os.close, tensor.file)
        tensor.storage = np.frombuffer(mmap.mmap(tensor.file, tensor.nbytes), dtype)
        in_pieces = tensor.param.values is None or getattr(tensor.param, "chunked", False)
        if tensor.strides is None and spec.values is None and in_pieces:
            with contextlib.suppress(LookupError):  # the maker needs another argument whole
                _fill_in_chunks(tensor, v)
                tensor.array = tensor.storage.reshape(spec.shape)
                return
    values = _values(tensor, v)
    if tensor.strides is None and tensor.file is None:
        tensor.array = tensor.storage = values
        return
    if tensor.storage is None:
        tensor.storage = np.empty(tensor.nbytes // dtype.itemsize, dtype)
    tensor.storage[:] = rounded(77, spec.dtype)  # a kernel that ignores strides reads these
    steps = [step * dtype.itemsize for step in tensor.strides or contiguous_strides(spec.shape)]
    tensor.array = np.lib.stride_tricks.as_strided(to_storage(tensor.storage), spec.shape, steps).view(dtype)
    tensor.array[...] = values


def _values(tensor: Input, v: Values) -> Array:
    spec, param = tensor.spec, tensor.param
    if spec.values is not None:
        exact = spec.dtype if "int" in spec.dtype else None
        return rounded(np.array(spec.values, exact), spec.dtype).reshape(spec.shape)
    if not v.size:
        return np.zeros(spec.shape, numpy_dtype(spec.dtype))
    # What a case asks for by name overrides a maker, unless the maker says that it handles that fill.
    handled = spec.fill in (None, "typical") or (isinstance(param, Tensor) and spec.fill in param.swept_fills())
    made = param.make(v) if handled and spec.range is None else v.filled()
    values = rounded(made, spec.dtype)
    if spec.range is not None and is_float(spec.dtype) and spec.fill in (None, "typical", "constant"):
        values = _within(values, spec)
    if values.size != v.size:
        values = np.broadcast_to(values, spec.shape)
    if not values.flags.c_contiguous or not values.flags.writeable:
        values = values.copy()
    return values.reshape(spec.shape)


def _within(values: Array, spec: TensorSpec) -> Array:
    """Rounding to a narrow dtype can carry a value past an end of its range."""
    assert spec.range is not None
    wide = values.astype(np.float64)
    inside = (wide >= spec.range[0]) & (wide <= spec.range[1])
    return np.where(inside, values, values[inside][0]) if inside.any() else values


def _fill_in_chunks(tensor: Input, v: Values) -> None:
    flat, part = tensor.storage, Input(tensor.spec, tensor.position)
    part.param = tensor.param
    for start in range(0, flat.size, _CHUNK):
        count = min(_CHUNK, flat.size - start)
        if start and tensor.spec.fill == "constant":
            flat[start : start + count] = flat[0]
            continue
        part.spec = replace(tensor.spec, shape=(count,))
        piece = Values(part.spec, v.rng, v.domain, v.args)
        piece.spec = tensor.spec  # a maker may choose its values by the size of the whole
        flat[start : start + count] = _values(part, piece)
