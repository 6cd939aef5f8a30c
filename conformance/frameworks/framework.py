"""One object that holds all that is known about a framework."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from conformance.frameworks.attached import AttachedTarget
from conformance.frameworks.dialect import Dialect
from conformance.frameworks.target import Target


def _declare_nothing() -> None:
    """A framework with no declarations can still be compared with another build of itself."""


@dataclass(frozen=True)
class Framework:
    name: str  # the first word of its APIs, and its name for --target
    target: type[Target]  # runs its calls, and recognises its errors
    dialect: type[Dialect] = Dialect  # writes its scripts
    # Declares its APIs. It is a function so that the target's interpreter, which may lack torch, never runs it.
    declare: Callable[[], None] = _declare_nothing
    allowed: Sequence[str] = ()  # globs of the undeclared APIs that a case may call, beside the shipped list
    flag_prefixes: Sequence[str] = ()  # of the environment variables that change what it computes
    compiles_each_shape: bool = False  # even when eager, so that a new shape costs far more than new values
    native_frame: str = ""  # a regular expression whose group is a kernel's name in the traceback of a crash
    attached: type[AttachedTarget] | None = None  # runs a function in the user's own process
    inner_ops: Mapping[str, str] = field(default_factory=dict)  # globs of APIs, each with the op that does its work
