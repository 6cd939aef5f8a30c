"""What a judge is told, and what it leaves out after dying."""

from enum import IntEnum
from typing import NamedTuple

from conformance.model.settings import Settings


class Phase(IntEnum):
    """What a judge is doing. If it dies or hangs, this says what to leave out on the next try."""

    WAITING = 0  # on a target, which has timeouts of its own, or on a lock
    INPUTS = 1
    ORACLE = 2
    ORACLE_BACKWARD = 3
    COMPARISON = 4


class Handicap(IntEnum):
    NONE = 0
    NO_BACKWARD = 1
    NUMPY_ONLY = 2
    NO_ORACLE = 3
    GIVE_UP = 4


class Assignment(NamedTuple):
    """What a judge is told when it starts."""

    settings: Settings
    max_memory: int
    lanes: int
    gradients: bool  # whether the target has them
    slow: bool
