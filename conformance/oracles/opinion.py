"""What the oracles together make of a call."""

from typing import NamedTuple

from conformance.generate.call import Call
from conformance.model.reason import Reason
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.oracle import AS_IT_IS, Answer, Oracle, Query, Refusal

# After these there is no point in asking another oracle.
_FINAL = (Reason.INVALID_CALL, Reason.UNSPECIFIED, Reason.ORACLE_OUT_OF_MEMORY)


class Opinion(NamedTuple):
    """With both fields set, the first oracle refused and NumPy stood in."""

    answer: Answer | None = None
    refusal: Refusal | None = None

    @property
    def invalid(self) -> bool:
        return self.refusal is not None and self.refusal.reason is Reason.INVALID_CALL


def consult(oracle: Oracle, call: Call, query: Query = AS_IT_IS) -> Opinion:
    try:
        return Opinion(oracle.evaluate(call, query))
    except Refusal as refusal:
        if oracle.name == "torch":
            return stand_in(call, refusal)
        return Opinion(None, refusal)


def stand_in(call: Call, refusal: Refusal) -> Opinion:
    """Ask NumPy where torch has no answer."""
    if refusal.reason in _FINAL:
        return Opinion(None, refusal)
    try:
        return Opinion(NUMPY.evaluate(call), refusal)
    except Refusal as second:
        if second.reason is Reason.INVALID_CALL:
            return Opinion(None, second)
        if second.reason is refusal.reason is Reason.ORACLE_REFUSED:  # two libraries that refuse are proof enough
            both = Refusal(Reason.INVALID_CALL, f"{refusal.why}; {second.why}", f"{refusal.rule}; {second.rule}")
            return Opinion(None, both)
        return Opinion(None, refusal)
