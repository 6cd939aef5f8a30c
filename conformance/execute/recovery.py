"""When a judge dies or hangs inside an oracle, its task runs again with that part of the oracle left out."""

from enum import IntEnum
from typing import NamedTuple

from conformance.model.reason import Reason


class Stage(IntEnum):
    """What a judge is doing."""

    WAITING = 0  # on a target, which has timeouts of its own, or on a lock
    INPUTS = 1
    ORACLE = 2
    ORACLE_BACKWARD = 3
    COMPARISON = 4


class Fallback(IntEnum):
    """How much is left out for one case. Each includes those before it."""

    NONE = 0
    NO_BACKWARD = 1
    NUMPY_ONLY = 2
    NO_ORACLE = 3
    GIVE_UP = 4


class Mishap(NamedTuple):
    """What became of a judge on an earlier try of a case."""

    fallback: Fallback = Fallback.NONE
    text: str = ""
    reason: Reason = Reason.ORACLE_FAILED


NO_MISHAP = Mishap()

_AVOIDS = {
    Stage.INPUTS: Fallback.GIVE_UP,
    Stage.ORACLE: Fallback.NUMPY_ONLY,
    Stage.ORACLE_BACKWARD: Fallback.NO_BACKWARD,
    Stage.COMPARISON: Fallback.NO_ORACLE,
}


def next_mishap(earlier: Mishap, stage: Stage, what: str, out_of_memory: bool) -> Mishap:
    """Each try leaves out more than the last, so that a case cannot be tried for ever."""
    level = max(earlier.fallback + 1, _AVOIDS[stage])
    reason = Reason.ORACLE_FAILED
    text = f"the oracle {what}"
    if stage == Stage.INPUTS:
        reason = Reason.NO_INPUTS
        text = f"making the inputs {what}"
    elif stage == Stage.ORACLE_BACKWARD:
        text += " in its backward pass"
    if out_of_memory:
        level = max(level, Fallback.NO_ORACLE)
        reason = Reason.ORACLE_OUT_OF_MEMORY
    return Mishap(Fallback(min(level, Fallback.GIVE_UP)), text, reason)
