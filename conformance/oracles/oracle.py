"""What one side gave for a call, and what an oracle says when it has no answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, numpy_dtype
from conformance.wire.arrays import PYTHON, cotangent, is_differentiable


@dataclass(slots=True)
class Outcome:
    structure: str
    outputs: list[Array]
    python: tuple[int, ...] = ()  # the outputs that are Python values, here as 0-d arrays
    gradients: dict[int, Array | None] | None = None  # by input; None where they were not computed
    changed: dict[int, Array] = field(default_factory=dict)  # inputs after the call
    cotangents: list[Array | None] = field(default_factory=list)
    refusable: str = ""
    notes: list[str] = field(default_factory=list)
    oracle: "Oracle | None" = None
    backward_error: str = ""  # why an oracle has no gradients
    reply: dict[str, Any] | None = None  # of an oracle that is itself a target


class Refusal(Exception):
    """An oracle has no answer.

    invalid: the call is ruled out. refused: this oracle rejects the arguments. lacking: it lacks the dtype or the API.
    unspecified: the documentation has no answer. failed: the oracle itself broke.
    """

    def __init__(self, kind: Literal["invalid", "refused", "lacking", "unspecified", "failed"], why: str) -> None:
        super().__init__(why)
        self.kind, self.why = kind, why


class Oracle(Protocol):
    name: str

    def evaluate(
        self,
        call: Call,
        arrays: Sequence[Array] | None = None,
        *,
        wide: bool = False,
        gradients: bool = True,
        cotangents: Sequence[Array | None] | None = None,
    ) -> Outcome:
        """The answer on the call's inputs, or on `arrays`. With `wide`, every float is float64. Raises Refusal."""


def shared_cotangents(call: Call, outputs: Sequence[Array], python: Sequence[int]) -> list[Array | None]:
    """The same cotangents as the target makes for outputs of these dtypes and shapes."""
    made: list[Array | None] = []
    for index, output in enumerate(outputs):
        dtype = dtype_name(output.dtype)
        wanted = is_differentiable(dtype) and index not in python and (call.through is True or index in call.through)  # type: ignore[operator]
        made.append(cotangent(call.cotangent_seed, index, dtype, output.shape).view(output.dtype) if wanted else None)
    return made


def from_reply(reply: dict[str, Any]) -> Outcome:
    outputs = reply["outputs"]
    outcome = Outcome(reply["structure"], [_array(*packed) for packed in outputs])
    outcome.python = tuple([index for index, packed in enumerate(outputs) if packed[0] == PYTHON])
    if reply["changed"]:
        outcome.changed = {index: _array(*packed) for index, packed in reply["changed"].items()}
    if "gradients" in reply:
        outcome.gradients = {index: packed and _array(*packed) for index, packed in reply["gradients"].items()}
    return outcome


def same_reply(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(one.get(key) == other.get(key) for key in ("structure", "error", "outputs", "gradients", "changed"))


def _array(dtype: str, shape: Sequence[int], data: Any) -> Array:
    return np.array(data) if dtype == PYTHON else np.ndarray(shape, numpy_dtype(dtype), data)


def without_sizes(why: str) -> str:
    """What the refusals of one rule have in common."""
    return re.sub(r"\[.*?\]|-?\d+", "", why)


def first_line(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:300]}"
