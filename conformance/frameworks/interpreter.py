"""Running the steps of a program, and noting what is to be compared. A target and the oracle share this."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from conformance.wire.messages import WireStep
from conformance.wire.steps import Action, Observed, Source, Watch, WireObject, WireProgram


class Side(Protocol):
    """A framework, or the oracle."""

    tensors: list[Any]  # the request's; building a layer puts its own parameters and buffers in their places

    def perform(self, step: WireStep, bound: dict[str, Any]) -> Any:
        """The step's result. `bound` holds what the earlier steps bound."""

    def is_tensor(self, value: Any) -> bool: ...

    def snapshot(self, value: Any) -> Any:
        """The value as it is now, whatever later steps write."""

    def gradient(self, leaf: Any) -> Any:
        """Zeros where it has none."""

    def attribute(self, instance: Any, name: str) -> Any: ...

    def moments(self, instance: Any, names: Sequence[str], parameter: Any) -> dict[str, Any]:
        """Those that an optimizer has for this parameter so far."""


class Interpreter:
    def __init__(self, steps: Sequence[WireStep], program: WireProgram, side: Side) -> None:
        self._steps, self._program, self._side = steps, program, side
        self.bound: dict[str, Any] = {}
        self._watched: dict[str, None] = {}  # names, in order
        self._objects: dict[str, tuple[Any, WireObject]] = {}
        self._seen: list[tuple[Observed, Any]] = []
        self.step = 0  # the one that is running

    def run(self) -> Any:
        """The last result. `observations` has the rest."""
        result = None
        used: list[Any] = []  # the receivers and results of this step so far
        for index, step in enumerate(self._steps):
            self.step = step.number
            if step.action in (Action.METHOD, Action.ATTRIBUTE, Action.EFFECT):
                used.append(self.bound[step.args[0].name])
            result = self._side.perform(step, self.bound)
            self._bind(step, result)
            used.append(result)
            is_last = index + 1 == len(self._steps)
            if is_last or self._steps[index + 1].number != step.number:
                if self._program.observes:
                    self._observe(step, used, is_last)
                used = []
        return result

    def observations(self) -> tuple[list[Observed], list[Any]]:
        """The last step's result comes first, and is no snapshot, so that it has the gradients."""
        ordered = sorted(self._seen, key=lambda item: item[0].step != self.step or item[0].source is not Source.RESULT)
        return [observed for observed, _ in ordered], [value for _, value in ordered]

    def _bind(self, step: WireStep, result: Any) -> None:
        items = [result]
        if len(step.binds) > 1:
            if not isinstance(result, (list, tuple)) or len(result) != len(step.binds):
                raise ValueError(f"step {step.number} binds {len(step.binds)} names, and its result has not so many")
            items = list(result)
        for name, item in zip(step.binds, items):
            self.bound[name] = item
            self._watched.pop(name, None)
            self._objects.pop(name, None)
            if step.watch is Watch.ALWAYS:
                self._watched[name] = None
        if step.built is not None:
            self._objects[step.binds[0]] = result, step.built

    def _observe(self, step: WireStep, used: list[Any], is_last: bool) -> None:
        side, number = self._side, step.number
        if step.watch is not Watch.NEVER:
            for name in step.binds:
                for path, value in self._leaves(self.bound[name], ""):
                    kept = value if is_last else side.snapshot(value)
                    self._seen.append((Observed(number, Source.RESULT, name, path), kept))
        for observed, value in self._others(step, used):
            self._seen.append((observed, side.snapshot(value)))

    def _others(self, step: WireStep, used: list[Any]) -> Iterator[tuple[Observed, Any]]:
        side, number = self._side, step.number
        positions = {id(side.tensors[position]): position for position in self._program.parameters}
        for name in self._watched:
            if name not in step.binds:
                for path, value in self._leaves(self.bound[name], ""):
                    yield Observed(number, Source.EARLIER, name, path, positions.get(id(value), -1)), value
        if step.action is Action.BACKWARD:
            for position in self._program.leaves:
                if side.tensors[position] is not None:
                    yield Observed(number, Source.GRADIENT, "", "", position), side.gradient(side.tensors[position])
        for name, (instance, built) in self._objects.items():
            for key, position in built.state.items():
                yield Observed(number, Source.STATE, name, key, position), side.tensors[position]
            # An optimizer that has handed its state on may share it or not, so an idle one is not looked at.
            if any(instance is other for other in used):
                yield from self._own_numbers(number, name, instance, built)

    def _own_numbers(self, number: int, name: str, instance: Any, built: WireObject) -> Iterator[tuple[Observed, Any]]:
        side = self._side
        for attribute in built.attributes:
            yield Observed(number, Source.ATTRIBUTE, name, attribute), side.attribute(instance, attribute)
        for position in self._program.leaves if built.moments else ():
            if side.tensors[position] is not None:
                for moment, value in side.moments(instance, built.moments, side.tensors[position]).items():
                    yield Observed(number, Source.MOMENT, name, moment, position), value

    def _leaves(self, value: Any, path: str) -> Iterator[tuple[str, Any]]:
        if not self._side.is_tensor(value) and isinstance(value, (list, tuple)):
            for index, item in enumerate(value):
                yield from self._leaves(item, f"{path}[{index}]")
        elif value is not None:
            yield path, value
