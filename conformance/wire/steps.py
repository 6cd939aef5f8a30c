"""What a request adds for a program that is more than one call, and what a target reports of it."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

AS_ARRAY = "as array"  # as a tensor's place: the target gets a NumPy array
OBSERVED = "steps"  # the structure of outputs that are observations


class Slot(NamedTuple):
    """In an argument: what an earlier step bound to this name."""

    name: str


class Action(Enum):
    """What a WireStep does. A receiver is its first argument."""

    CALL = "call"  # of an API; a tensor's method is one too
    VALUE = "value"  # gives its argument
    BUILD = "build"
    METHOD = "method"
    ATTRIBUTE = "attribute"
    EFFECT = "effect"  # a method whose result is not compared
    MODE = "mode"  # `train` or `eval`, which give their receiver
    BACKWARD = "backward"


class Watch(Enum):
    """When a step's result is compared."""

    NEVER = "never"
    ONCE = "once"
    ALWAYS = "always"  # also after every later step


class WireObject(NamedTuple):
    """What is loaded into an object, and what is read from it."""

    state: dict[str, int]  # by key of its state_dict, the position of the request's tensor
    attributes: tuple[str, ...]
    moments: tuple[str, ...]
    is_layer: bool


class WireProgram(NamedTuple):
    observes: bool  # False where only the last result is wanted, as of a single call
    parameters: tuple[int, ...]  # the tensors to make as parameters
    leaves: tuple[int, ...]  # the tensors that get a gradient from the program's own backward passes
    overwritten: tuple[int, ...]  # the tensors that a step may write to, itself or through a view


class Source(Enum):
    """Where an observed value comes from."""

    RESULT = "result"  # of this step
    EARLIER = "earlier"  # a tensor that an earlier step bound
    STATE = "state"  # a layer's parameter or buffer
    ATTRIBUTE = "attribute"
    MOMENT = "moment"
    GRADIENT = "gradient"  # of a leaf, after a backward pass


class Observed(NamedTuple):
    """One value that both sides give."""

    step: int  # from 1
    source: Source
    name: str  # of the tensor or the object
    member: str = ""  # a path such as "[1][0]", a key of the state, an attribute or a moment
    position: int = -1  # of the request's tensor that it is, or that it is the moment or the gradient of
