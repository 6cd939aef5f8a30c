"""Matrices: one entry of a case file stands for every combination of its variables."""

import itertools
import math
from collections.abc import Iterator

from conformance.cases.rules import brief, suggestion
from conformance.cases.yaml_mistakes import Mistake, Mistakes
from conformance.cases.yaml_tree import Node, check_depth, one_or_more

MAX_ENTRY_CASES = 100_000


class Matrix:
    """An entry with the values of its variables. Its size is known before anything is expanded."""

    def __init__(self, entry: Node, choices: dict[str, list[Node]], mistakes: Mistakes) -> None:
        self._body = entry.with_value({key: node for key, node in entry.value.items() if key != "matrix"})
        self._choices = choices
        self.cases = math.prod(map(len, choices.values()))
        if "api" in entry.value:
            self.cases *= len(one_or_more(entry.value["api"]))
        if self.cases > MAX_ENTRY_CASES:
            cause = f"this matrix expands past the limit of {MAX_ENTRY_CASES:,} cases; split it or drop values"
            raise Mistake(entry.key("matrix").line, cause)
        self.values = self.cases * _Measurer(choices, mistakes).size(self._body, 0)

    def __iter__(self) -> Iterator[Node]:
        for combination in itertools.product(*self._choices.values()):
            yield _substitute(self._body, dict(zip(self._choices, combination)), 0)


class _Measurer:
    def __init__(self, choices: dict[str, list[Node]], mistakes: Mistakes) -> None:
        self._choices = choices
        self._mistakes = mistakes
        self._sizes: dict[str, int | None] = {}  # None while a variable is being measured

    def size(self, node: Node, depth: int) -> int:
        """The mean number of values under a node once variables are filled in. Reports undefined ones."""
        if not node.has_variable or (node.text or "").startswith("$$"):
            return node.size
        check_depth(depth, node.line)
        if node.text is None:
            return 1 + sum(self.size(child, depth + 1) for child in node.children())
        name = _variable_name(node.text)
        if name not in self._choices:
            self._report_undefined(node.text, node.line)
            return 1
        if name not in self._sizes:
            self._sizes[name] = None
            sizes = [self.size(choice, depth + 1) for choice in self._choices[name]]
            self._sizes[name] = 1 + sum(sizes) // len(sizes)
        if (size := self._sizes[name]) is None:
            raise Mistake(node.line, f"variable {brief(node.text)} is defined by itself; give it plain values")
        return size

    def _report_undefined(self, variable: str, line: int) -> None:
        advice = "define it under `matrix`"
        if self._choices:
            advice = suggestion(variable, [f"${name}" for name in self._choices])
        self._mistakes.add(line, f"undefined variable {brief(variable)}; {advice}")


def _substitute(node: Node, bindings: dict[str, Node], depth: int) -> Node:
    check_depth(depth + node.depth, node.line)
    if not node.has_variable:
        return node
    if node.text is None:
        if type(node.value) is list:
            return node.with_value([_substitute(child, bindings, depth + 1) for child in node.value])
        return node.with_value({key: _substitute(child, bindings, depth + 1) for key, child in node.value.items()})
    if node.text.startswith("$$"):
        return Node(node.text[1:], node.line, node.text[1:])
    return _substitute(bindings[_variable_name(node.text)], bindings, depth + 1)


def _variable_name(text: str) -> str:
    return text.strip("${}")
