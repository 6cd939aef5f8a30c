"""Matrices: one entry of a case file stands for every combination of its variables."""

import itertools
import math
from collections.abc import Iterator

from conformance.cases.rules import brief, suggest
from conformance.cases.yaml_tree import Mistake, Mistakes, Node, check_depth

MAX_ENTRY_CASES = 100_000
MAX_FILE_CASES = 1_000_000
MAX_FILE_VALUES = 30_000_000


class Matrix:
    """An entry's variables. Its size is known before anything is expanded."""

    def __init__(self, entry: Node, mistakes: Mistakes) -> None:
        self.body = entry.with_value({key: node for key, node in entry.value.items() if key != "matrix"})
        self.choices = _choices(entry.value.get("matrix"), mistakes)
        self._mistakes = mistakes
        self._sizes: dict[str, int | None] = {}  # None while a variable is being measured
        api = entry.value.get("api")
        apis = len(api.value) if api is not None and type(api.value) is list else 1
        self.cases = apis * math.prod(map(len, self.choices.values()))
        if self.cases > MAX_ENTRY_CASES:
            cause = f"this matrix expands past the limit of {MAX_ENTRY_CASES:,} cases; split it or drop values"
            raise Mistake(entry.line_of("matrix"), cause)
        self.values = self.cases * self._size(self.body, 0)

    def __iter__(self) -> Iterator[Node]:
        for combination in itertools.product(*self.choices.values()):
            yield _substitute(self.body, dict(zip(self.choices, combination)), 0)

    def _size(self, node: Node, depth: int) -> int:
        """The mean number of values under a node once variables are filled in. Reports undefined ones."""
        if not node.has_variable or (node.text or "").startswith("$$"):
            return node.size
        check_depth(depth, node.line)
        if node.text is None:
            children = node.value.values() if type(node.value) is dict else node.value
            return 1 + sum(self._size(child, depth + 1) for child in children)
        name = _variable_name(node.text)
        if name not in self.choices:
            defined = tuple(f"${known}" for known in self.choices)
            advice = suggest(node.text[:100], defined) if defined else "define it under `matrix`"
            self._mistakes.add(node.line, f"undefined variable {brief(node.text)}; {advice}")
            return 1
        if name not in self._sizes:
            self._sizes[name] = None
            sizes = [self._size(choice, depth + 1) for choice in self.choices[name]]
            self._sizes[name] = 1 + sum(sizes) // max(1, len(sizes))
        if (size := self._sizes[name]) is None:
            raise Mistake(node.line, f"variable {brief(node.text)} is defined by itself; give it plain values")
        return size


def _choices(matrix: Node | None, mistakes: Mistakes) -> dict[str, list[Node]]:
    if matrix is None or matrix.value is None:
        return {}
    if type(matrix.value) is not dict:
        raise Mistake(matrix.line, "`matrix` is not a mapping; write `matrix: {dtype: [float32, float64]}`")
    choices: dict[str, list[Node]] = {}
    for name, node in matrix.value.items():
        choices[name] = node.value if type(node.value) is list else []
        if not choices[name]:
            mistakes.add(matrix.line_of(name), f"matrix variable {brief(name)} has no list of values; write [a, b]")
    return choices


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
