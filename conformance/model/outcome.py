"""What one side gave for a call."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from conformance.model.arrays import Array, numpy_dtype
from conformance.wire.arrays import PYTHON, Packed
from conformance.wire.messages import Inference, Reply
from conformance.wire.second_order import SecondKey
from conformance.wire.steps import Observed, Source

GradientsByInput = dict[int, Array | None]  # None where no gradient reached the input


class LastResult(NamedTuple):
    """How to judge the result of a program's last step, where it has several right values."""

    random: bool = False
    loose: tuple[int, ...] = ()
    properties: Callable[[list[Array]], Mapping[str, Any]] | None = None

    def leaves_open(self, output: int) -> bool:
        return self.random or output in self.loose


_ONE_RIGHT_VALUE = LastResult()


@dataclass(slots=True)
class Outcome:
    structure: str  # how the outputs are nested, such as "[T,[T,T]]"
    outputs: list[Array]
    python: Sequence[int] = ()  # the outputs that are Python values, here as 0-d arrays
    gradients: GradientsByInput | None = None  # None where they were not computed
    changed: dict[int, Array] = field(default_factory=dict)  # inputs after the call
    second: dict[SecondKey, Array | None] | None = None  # gradients of the gradients
    inferred: list[Inference] | None = None
    observed: Sequence[Observed] = ()  # what each output is, where a program is observed after every step
    last_result: LastResult = _ONE_RIGHT_VALUE

    def is_last_result(self, index: int) -> bool:
        """Whether an observed output is what the program's last step returned."""
        observed = self.observed[index]
        return observed.source is Source.RESULT and observed.step == self.observed[0].step

    def last_outputs(self) -> list[Array]:
        return [output for index, output in enumerate(self.outputs) if self.is_last_result(index)]


class Part(Enum):
    OUTPUT = "output"
    GRADIENT = "gradient"
    INPUT = "input"  # after the call
    INVARIANT = "invariant"  # computed from the outputs, and the same for every right answer
    GRADIENT_LAW = "gradient law"  # a statement about the gradients
    SECOND_ORDER = "second-order"  # its key is a SecondKey
    INFERRED = "inferred"  # its key is the unknown dimension and the output's position


_PHASES = {
    Part.GRADIENT: "backward",
    Part.GRADIENT_LAW: "backward",
    Part.SECOND_ORDER: "second-order",
    Part.INFERRED: "inferred",
}


class Subject(NamedTuple):
    """Something that both sides have a value for."""

    part: Part
    key: Any  # the output's or the input's position, or the invariant's name
    label: str = ""  # what messages call it

    @property
    def phase(self) -> str:
        return _PHASES.get(self.part, "forward")


def outcome_of(reply: Reply) -> Outcome:
    assert reply.outputs is not None
    outcome = Outcome(reply.structure, [array_of(packed) for packed in reply.outputs])
    outcome.python = [index for index, packed in enumerate(reply.outputs) if packed.dtype == PYTHON]
    if reply.observed:
        outcome.observed = reply.observed
    if reply.changed:
        outcome.changed = {index: array_of(packed) for index, packed in reply.changed.items()}
    if reply.gradients is not None:
        outcome.gradients = {index: packed and array_of(packed) for index, packed in reply.gradients.items()}
    if reply.second is not None:
        outcome.second = {key: packed and array_of(packed) for key, packed in reply.second.items()}
    outcome.inferred = reply.inferred
    return outcome


def array_of(packed: Packed) -> Array:
    if packed.dtype == PYTHON:
        return np.array(packed.data)
    return np.ndarray(packed.shape, numpy_dtype(packed.dtype), packed.data)
