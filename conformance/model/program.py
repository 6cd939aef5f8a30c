"""What a case runs: steps, each of which is one line."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from conformance.model.values import TensorSpec, Value, map_leaves, tensors_in

CALLED = "__call__"  # the member that `layer(x)` uses
WITH_STATE = "with_state"  # no framework's method: it describes the parameters and buffers of what was just built


class Link(Struct, frozen=True):
    """What a line does next with the value that it has so far: `.mean`, `.log_prob(x)` or `(x)`."""

    member: str
    args: tuple[Value, ...] = ()
    kwargs: dict[str, Value] = {}
    is_attribute: bool = False


class Step(Struct, frozen=True):
    """A call of an API, and then its links. Without an API, the step starts from its one argument."""

    api: str
    args: tuple[Value, ...]
    kwargs: dict[str, Value]
    links: tuple[Link, ...] = ()
    binds: tuple[str, ...] = ()  # with several names, each gets one item of the result

    def values(self) -> list[Value]:
        """Of each call in turn: the positional arguments, then the keyword ones by name."""
        found: list[Value] = []
        parts: list[Step | Link] = [self, *self.links]
        for part in parts:
            found += part.args
            found += [part.kwargs[key] for key in sorted(part.kwargs)]
        return found

    def tensors(self) -> list[TensorSpec]:
        """Input values are drawn in this order."""
        return list(tensors_in(self.values()))

    def changed(self, change: Callable[[Value], Value]) -> "Step":
        """The step with `change` applied to every leaf of its arguments, in the order of `values`."""
        args, kwargs = _changed(self, change)
        links = []
        for link in self.links:
            link_args, link_kwargs = _changed(link, change)
            links.append(replace(link, args=link_args, kwargs=link_kwargs))
        return Step(self.api, args, kwargs, tuple(links), self.binds)


def _changed(part: Step | Link, change: Callable[[Value], Value]) -> tuple[tuple[Value, ...], dict[str, Value]]:
    args = map_leaves(part.args, change)
    by_name = {key: map_leaves(part.kwargs[key], change) for key in sorted(part.kwargs)}
    return args, {key: by_name[key] for key in part.kwargs}


class Program(Struct, frozen=True):
    """A single call is a program of one step."""

    steps: tuple[Step, ...]
    api: str  # the function or class under test, which results are reported under

    @property
    def is_single_call(self) -> bool:
        first = self.steps[0]
        return len(self.steps) == 1 and not first.links and not first.binds

    def tensors(self) -> list[TensorSpec]:
        return [tensor for step in self.steps for tensor in step.tensors()]

    def keywords(self) -> dict[str, Value]:
        """Those of every call."""
        parts: list[Step | Link] = [*self.steps, *(link for step in self.steps for link in step.links)]
        return {key: value for part in parts for key, value in part.kwargs.items()}

    def changed(self, change: Callable[[Value], Value]) -> "Program":
        """With `change` applied to every leaf of every argument."""
        return Program(tuple(step.changed(change) for step in self.steps), self.api)

    def without_keyword(self, key: str) -> "Program":
        """In every call at once, since two objects that hand on a state must be built alike."""

        def others(part: Step | Link) -> dict[str, Value]:
            return {name: value for name, value in part.kwargs.items() if name != key}

        steps = [
            replace(step, kwargs=others(step), links=tuple(replace(link, kwargs=others(link)) for link in step.links))
            for step in self.steps
        ]
        return Program(tuple(steps), self.api)
