"""What a judge and a target say to each other. Everything here is plain data, with no framework's objects in it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any, NamedTuple

from conformance.wire.arrays import Packed
from conformance.wire.second_order import SecondKey
from conformance.wire.steps import Action, Observed, Watch, WireObject, WireProgram

UNKNOWN = -1  # a size that is not known before the call runs


class Phase(IntEnum):
    """What a target is doing with a request."""

    SET_UP = 0
    FORWARD = 1
    BACKWARD = 2
    SECOND_ORDER = 3
    INFERRED = 4

    @property
    def label(self) -> str:
        """The phase as results name it."""
        return ("forward", "forward", "backward", "second-order", "inferred")[self]


class TensorRef(NamedTuple):
    """In an argument: the request's tensor at this position."""

    position: int


class Named(NamedTuple):
    """In an argument: an object that the target makes from its name."""

    kind: str  # "dtype", "type" or "place"
    name: str


class WireStep(NamedTuple):
    """One call. Its arguments are plain values, TensorRefs and Nameds, also inside lists, tuples and slices."""

    api: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    # For a program that is more than one call:
    action: Action = Action.CALL
    number: int = 1  # of the case's step that this is part of
    binds: tuple[str, ...] = ()
    watch: Watch = Watch.NEVER
    built: WireObject | None = None


class WireTensor(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    data: Any  # the storage's bytes; for a large tensor, the position of its file among those sent along
    strides: tuple[int, ...] | None  # in elements; None where it is contiguous
    tracked: bool  # its gradient is wanted
    place: str | None
    form: str  # a sparse form, or ""


@dataclass
class Request:
    api: str  # under test
    steps: list[WireStep]
    tensors: list[WireTensor]
    seed: int  # of the cotangents, and of the framework's generator
    through: bool | tuple[int, ...]  # the outputs to differentiate
    written: list[int]  # the tensors that the program is meant to change; the first holds an in-place result
    in_place: bool
    random: bool  # the framework's generator must be seeded first
    gauge: bool  # differentiate the outputs' squared magnitudes
    cotangents: list[Packed | None] | None = None  # in place of those that the seed gives
    ones: bool = False  # every cotangent is 1
    second_order: bool = False
    infer: bool = False
    poison_heap: bool = True
    program: WireProgram | None = None  # None for a single call
    keywords: tuple[str, ...] = ()  # if given, nothing runs: the reply says which of these the API lacks


class TensorType(NamedTuple):
    dtype: str
    shape: tuple[int, ...]


class Inference(NamedTuple):
    """What a framework knows of the outputs without running."""

    unknown: tuple[int, int] | None  # the input and its axis whose size was not given
    structure: str
    outputs: list[TensorType | None]  # None for what is no tensor


class Trouble(str, Enum):
    """What kind of failure it was. `Target.classify` returns some of these values."""

    ERROR = ""  # any other exception
    UNSUPPORTED = "unsupported"
    MIXED_DTYPES = "mixed dtypes"
    EAGER_ONLY = "eager only"
    MEMORY = "memory"
    STICKY = "sticky"  # a device error after which the process is unusable
    TRAP = "trap"  # likewise, but caused on purpose by a kernel's check of its arguments
    SET_UP = "set-up"  # the inputs could not be made
    CRASH = "crash"
    TIMEOUT = "timeout"


@dataclass
class Failure:
    trouble: Trouble
    phase: Phase
    type: str  # an exception's class, a signal's name, or "timeout"
    message: str
    site: str = ""  # the kernel or source line that failed
    inside: str = ""  # the inner op, when a Python-level API fails in another
    traceback: str = ""
    declined: bool = False  # the adapter raised Unsupported itself, so the framework never saw the call

    @property
    def first_line(self) -> str:
        return self.message.strip().partition("\n")[0]


@dataclass
class Reply:
    """A failure in a later phase keeps the results of the earlier ones."""

    structure: str = ""  # how the outputs are nested, such as "[T,[T,T]]"
    outputs: list[Packed] | None = None  # None if the forward pass failed
    changed: dict[int, Packed] = field(default_factory=dict)  # inputs after the call, by position
    gradients: dict[int, Packed | None] | None = None  # by input; None if none was asked for
    second: dict[SecondKey, Packed | None] | None = None
    inferred: list[Inference] | None = None
    lacking: tuple[str, ...] = ()
    failure: Failure | None = None
    notes: list[str] = field(default_factory=list)
    autocast: str = ""  # the narrow dtype, where autocast changed the result
    ran_eagerly: bool = False  # in compiled mode, the call could not be compiled
    observed: list[Observed] | None = None  # what each output is, where the program is observed after every step
    step: int = 0  # of a program: the last that began

    def same_results(self, other: Reply) -> bool:
        return self._results() == other._results()

    def _results(self) -> tuple[object, ...]:
        return self.structure, self.failure, self.outputs, self.gradients, self.changed, self.second, self.inferred


@dataclass
class TargetSettings:
    """What a target's forkserver is started with."""

    adapter: str  # "module:Class"
    origin: str  # the file of the adapter's package, for an interpreter in which that is not installed
    device: str
    mode: str
    paths: list[str]  # added to the import path


@dataclass
class Hello:
    """A target's first message."""

    python: str
    details: dict[str, str]  # from `Target.describe`
    framework: str
    gradients: bool
    slow: bool


@dataclass
class StartFailure:
    """In place of Hello."""

    message: str
    missing_module: str = ""
