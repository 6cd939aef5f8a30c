"""What a bundle holds for one case, and its bytes. Only the types listed here are ever built from a file."""

import hashlib
import pickle
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from typing import Any, NoReturn

import msgspec
import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, numpy_dtype, to_storage
from conformance.model.outcome import LastResult, Outcome
from conformance.model.reason import Reason
from conformance.oracles.oracle import Cotangents, Query
from conformance.wire.arrays import Packed
from conformance.wire.messages import Failure, Inference, Phase, Reply, TensorType, Trouble
from conformance.wire.second_order import SecondKey, SecondPass
from conformance.wire.steps import Observed, Source


class NotRecorded(Exception):
    """A check needs an evaluation that the bundle lacks. It is no Refusal, since a check goes on after those."""

    def __init__(self, too_big: bool = False) -> None:
        what = "an evaluation that depends on the target's answer, or on this run's options"
        if too_big:
            what = "more evaluations than a bundle keeps of so large a case"
        super().__init__(f"the bundle cannot decide this: it takes {what}")
        self.too_big = too_big


@dataclass
class StoredRefusal:
    reason: Reason
    why: str
    rule: str


@dataclass
class StoredAnswer:
    outcome: Outcome
    cotangents: Cotangents = ()
    refusable: str = ""
    backward_error: str = ""
    reply: Reply | None = None


@dataclass
class Record:
    """A case's inputs, and the oracles' opinion of it."""

    seed: int
    storages: list[Array]
    answer: StoredAnswer | None
    refusal: StoredRefusal | None
    by_numpy: bool  # NumPy gave the answer, and can be asked again anywhere
    whole: bool = True  # no further evaluation was left out for its size
    smooth: bool = False  # finite differences confirm the gradients, so they cannot excuse other ones


@dataclass
class Evaluations:
    """The further ones that the allowance needs: by `inputs_key`, and then by `cotangents_key`."""

    by_inputs: dict[str, dict[str, StoredAnswer | StoredRefusal]] = field(default_factory=dict)

    def find(self, call: Call, query: Query) -> StoredAnswer | StoredRefusal | None:
        found = self.by_inputs.get(inputs_key(call, query), {})
        if query.gradients and call.tracked:
            return found.get(cotangents_key(call, query))
        return next(iter(found.values()), None)  # the outputs are the same in all of them

    def add(self, call: Call, query: Query, stored: StoredAnswer | StoredRefusal) -> None:
        self.by_inputs.setdefault(inputs_key(call, query), {})[cotangents_key(call, query)] = stored


def inputs_key(call: Call, query: Query) -> str:
    return f"{query.wide:d}{call.declaration.follows_torch:d}{digest(query.arrays or call.arrays)}"


def cotangents_key(call: Call, query: Query) -> str:
    return digest(query.cotangents or ()) if query.gradients and call.tracked else ""


def digest(arrays: Iterable[Array | None]) -> str:
    hashed = hashlib.sha256()
    for array in arrays:
        if array is None:
            hashed.update(b"none")
            continue
        hashed.update(f"{dtype_name(array.dtype)}{array.shape}".encode())
        if array.dtype.kind in "fc":  # processors differ in the bits of a NaN
            array = np.where(np.isnan(array), array.dtype.type(np.nan), array)
        hashed.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return hashed.hexdigest()[:24]


# The names of these types and of their fields are part of the format.
_TYPES: dict[str, type] = {
    kind.__name__: kind
    for kind in (
        *(Record, Evaluations, StoredAnswer, StoredRefusal, Reason, Outcome, LastResult, Observed, Source),
        *(Reply, Packed, Failure, Trouble, Phase, Inference, TensorType, SecondKey, SecondPass),
    )
}


def encode(value: Record | Evaluations) -> bytes:
    return msgspec.msgpack.encode(_plain(value))


def decode(data: bytes) -> Any:
    return _built(msgspec.msgpack.decode(data))


def _plain(value: Any) -> Any:
    """All but a simple value becomes a list: a tag, and then what it holds."""
    name = type(value).__name__
    if isinstance(value, Enum):
        return ["enum", name, value.value]
    if isinstance(value, np.ndarray | np.generic):
        return _plain_array(np.asarray(value))
    if name in _TYPES:
        members = [member.name for member in fields(value)] if is_dataclass(value) else value._fields
        return ["record", name, {member: _plain(getattr(value, member)) for member in members}]
    if isinstance(value, dict):
        return ["dict", [[_plain(key), _plain(item)] for key, item in value.items()]]
    if isinstance(value, list | tuple):
        return [name, [_plain(item) for item in value]]
    if callable(value):  # the law that a program's random result must obey
        return ["code"]
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    if isinstance(value, memoryview | pickle.PickleBuffer):  # a view of an array's bytes
        return bytes(value)
    return value


def _plain_array(array: Array) -> list[Any]:
    if array.dtype.kind in "UO":  # a Python value
        return ["values", array.tolist()]
    # The elements' first bytes, then their second ones, and so on: exponents compress well when they lie together.
    raw = np.ascontiguousarray(to_storage(array)).reshape(-1).view(np.uint8)
    return ["array", dtype_name(array.dtype), array.shape, raw.reshape(-1, array.itemsize).T.tobytes()]


def _built(plain: Any) -> Any:
    match plain:
        case ["array", name, shape, data]:
            dtype = numpy_dtype(name)
            raw = np.frombuffer(data, np.uint8).reshape(dtype.itemsize, -1).T.copy()
            return raw.reshape(-1).view(dtype).reshape(shape)
        case ["values", values]:
            return np.array(values)
        case ["enum", name, value]:
            return _TYPES[name](value)
        case ["record", name, members]:
            return _TYPES[name](**{member: _built(item) for member, item in members.items()})
        case ["dict", pairs]:
            return {_built(key): _built(item) for key, item in pairs}
        case ["list", items]:
            return [_built(item) for item in items]
        case ["tuple", items]:
            return tuple(_built(item) for item in items)
        case ["complex", real, imaginary]:
            return complex(real, imaginary)
        case ["code"]:
            return _missing_code
    return plain


def _missing_code(*_: object) -> NoReturn:
    raise NotRecorded
