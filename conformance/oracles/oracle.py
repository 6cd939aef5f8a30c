"""What an oracle is, what it answers, and what it says when it has no answer."""

import re
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name
from conformance.model.outcome import Outcome
from conformance.model.reason import Reason
from conformance.spec import rules
from conformance.wire.arrays import cotangent, is_differentiable
from conformance.wire.messages import Reply

Cotangents = Sequence[Array | None]  # one for each output; None where that is not differentiated


class Query(NamedTuple):
    """Which evaluation of a call is wanted. By default, the call as it is."""

    arrays: Sequence[Array] | None = None  # in place of the call's inputs
    wide: bool = False  # every float is float64
    gradients: bool = True
    cotangents: Cotangents | None = None  # in place of those that the target uses


AS_IT_IS = Query()
FORWARD_ONLY = Query(gradients=False)


@dataclass(slots=True)
class Answer:
    outcome: Outcome
    oracle: "Oracle"  # for further evaluations
    cotangents: Cotangents = ()
    refusable: str = ""  # why the target may refuse the call
    backward_error: str = ""  # why there are no gradients
    reply: Reply | None = None  # where the oracle is itself a target
    nudge: float = 2.0**-40  # a relative move that is small enough to be linear, and clear of the oracle's rounding


class Refusal(Exception):
    """An oracle has no answer. `rule` is the same for two calls that break the same rule."""

    def __init__(self, reason: Reason, why: str, rule: str = "") -> None:
        super().__init__(why)
        self.reason = reason
        self.why = why
        self.rule = rule or reason.value


class Oracle(Protocol):
    name: str

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        """Raises Refusal."""


def refusal_by_declaration(error: rules.Invalid | rules.Unspecified) -> Refusal:
    """The rule is the line of the declaration that spoke."""
    lines = [
        f"{frame.f_code.co_name}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is not vars(rules)
    ]
    reason = Reason.INVALID_CALL if isinstance(error, rules.Invalid) else Reason.UNSPECIFIED
    return Refusal(reason, str(error), lines[-1])


def without_sizes(message: str) -> str:
    """What a library's messages about one rule have in common."""
    return re.sub(r"\[.*?\]|-?\d+", "", message)


def shared_cotangents(call: Call, outcome: Outcome) -> list[Array | None]:
    """The same cotangents as the target makes for outputs of these dtypes and shapes."""
    made: list[Array | None] = []
    for index, output in enumerate(outcome.outputs):
        dtype = dtype_name(output.dtype)
        if is_differentiable(dtype) and index not in outcome.python and call.differentiates(index):
            values = cotangent(call.cotangent_seed, index, dtype, output.shape, call.case.cotangent == "ones")
            made.append(values.view(output.dtype))
        else:
            made.append(None)
    return made
