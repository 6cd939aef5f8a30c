"""Writing the steps of a swept program."""

from collections.abc import Mapping

from conformance.cases.identity import render
from conformance.model.values import Name, Value
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.instances import is_new


class StepWriter:
    """Lines in the format of steps. `arguments` were drawn for the constructor of the class under test."""

    def __init__(self, constructor: Declaration, arguments: Mapping[str, Value]) -> None:
        self.lines: list[str] = []
        self.arguments = dict(arguments)
        self._constructor = constructor
        self._names: set[str] = set()

    def add(self, line: str, *values: Value) -> None:
        """Each `{}` in the line stands for one of the values."""
        self.lines.append(line.format(*[render(self.named("made", value)) for value in values]))

    def build(self, name: str, **others: Value) -> None:
        """Bind a new object of the class under test. `others` replace drawn arguments."""
        self.lines.append(f"{name} = {self.construction(**others)}")

    def construction(self, **others: Value) -> str:
        return self._constructor.name + self.spelled(self._constructor, self.arguments | others)

    def spelled(self, declaration: Declaration, arguments: Mapping[str, Value]) -> str:
        """Required arguments go by position and the others by keyword, as people write calls."""
        signature = declaration.signature
        given = {name: self.named(name, value) for name, value in arguments.items()}
        words = []
        for name in signature.positional:
            by_position = signature.defaults[name] is REQUIRED or name in signature.positional_only
            if name not in given or not by_position:
                break
            words.append(render(given.pop(name)))
        if signature.variadic in given:
            words += map(render, given.pop(signature.variadic))
        words += [f"{name}={render(value)}" for name, value in given.items()]
        return f"({', '.join(words)})"

    def named(self, name: str, value: Value) -> Value:
        """The value, with each `new(...)` in it built by a step. The first for an argument has the argument's name."""
        if is_new(value):
            kind, args, pairs = value
            words = [render(self.named("inner", item)) for item in args]
            words += [f"{key}={render(self.named(key, item))}" for key, item in pairs]
            name = self._unused(name)
            self.lines.append(f"{name} = {kind.name}({', '.join(words)})")
            return Name(name)
        if type(value) in (list, tuple):
            return type(value)(self.named(name, item) for item in value)
        if type(value) is dict:
            return {key: self.named(key, item) for key, item in value.items()}
        return value

    def _unused(self, name: str) -> str:
        unused, count = name, 1
        while unused in self._names:
            count += 1
            unused = f"{name}{count}"
        self._names.add(unused)
        return unused
