"""Declaring classes, and looking up those that have been declared so far."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any, TypeVar

from conformance.spec.binding import bind
from conformance.spec.declaration import Declaration
from conformance.spec.draw import Draw
from conformance.spec.instances import Instance, Marked, State, States
from conformance.spec.members import Member, declaration_of, member_of
from conformance.spec.step_writer import StepWriter

Kind = TypeVar("Kind", bound=type[Instance])

_classes: dict[str, "ClassDeclaration"] = {}


@dataclass(eq=False)
class ClassDeclaration:
    name: str
    oracle: type[Instance]
    described: Mapping[str, Any]  # the constructor's arguments and options, as `op` takes them
    state: Callable[[Any], States] | None = None  # from the constructor's arguments
    attributes: Sequence[str] = ()  # numbers that are compared after each step that uses the object
    moments: Callable[[Any], Sequence[str]] | None = None  # what an optimizer keeps for each parameter
    steps: Callable[[Draw, StepWriter], None] | None = None  # writes one program of the aspect `state`
    # For a layer that only stores the arguments of a function, which then needs no member of its own.
    make_call: Callable[["ClassDeclaration"], Member] | None = None
    function: Callable[[], Declaration] | None = None  # gives that function

    # These are made when first used, since most runs use no class.

    @cached_property
    def constructor(self) -> Declaration:
        return declaration_of(self.name, self.oracle.__init__, self.described)

    @cached_property
    def members(self) -> dict[str, Member]:
        """A member that a subclass declares again keeps what its bases said of it."""
        marks: dict[str, Marked] = {}
        for base in reversed(self.oracle.__mro__):
            for name, function in vars(base).items():
                if mark := getattr(function, "marked", None):
                    inherited = marks[name].described if name in marks else {}
                    marks[name] = Marked(mark.role, inherited | mark.described)
        found = {
            name: member_of(self.oracle, self.constructor, name, role, described, self.state is not None)
            for name, (role, described) in marks.items()
            if getattr(self.oracle, name) is not None  # a subclass sets to None what it lacks
        }
        if self.make_call is not None:
            found["__call__"] = self.make_call(self)
        return found

    @property
    def conventions(self) -> str:
        return " ".join((self.oracle.__doc__ or "").split())

    def states(self, a: Any) -> dict[str, State]:
        """The parameters and buffers that an object with these arguments has."""
        if self.state is None:
            return {}
        return {key: state for key, state in self.state(a).items() if state is not None}


def declared_class(
    names: str,
    /,
    *,
    state: Callable[[Any], States] | None = None,
    attributes: Sequence[str] = (),
    moments: Callable[[Any], Sequence[str]] | None = None,
    steps: Callable[[Draw, StepWriter], None] | None = None,
    **described: Any,
) -> Callable[[Kind], Kind]:
    """Declare a class by the oracle's version of it. `names` and the other keywords are as those of `op`."""

    def declare(kind: Kind) -> Kind:
        register_class(names, ClassDeclaration("", kind, described, state, attributes, moments, steps))
        return kind

    return declare


def register_class(names: str, declaration: ClassDeclaration) -> None:
    full_names = [name[1:] if name.startswith(":") else f"paddle.{name}" for name in names.split()]
    for name in full_names:
        _classes[name] = replace(declaration, name=name)
    declaration.oracle.declaration = _classes[full_names[0]]


def lookup_class(api: str) -> ClassDeclaration | None:
    return _classes.get(api)


def class_names() -> set[str]:
    return set(_classes)


def state_under(prefix: str, kind: type[Instance], /, *args: Any, **kwargs: Any) -> dict[str, State]:
    """In a `state` hook: the state of an inner layer that is built with these arguments. See `Layer.part`."""
    declaration = kind.declaration
    a = SimpleNamespace(**bind(declaration.constructor, args, kwargs).args)
    return {f"{prefix}.{key}": state for key, state in declaration.states(a).items()}
