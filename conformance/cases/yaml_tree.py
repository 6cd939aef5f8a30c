"""YAML text to a tree that knows its line numbers.

The tree is built from the parser's events. PyYAML's composer would drop duplicate keys, and its C version
overflows the stack on deep nesting.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

import yaml

from conformance.cases import yaml_scalars
from conformance.cases.rules import MAX_NESTING, Invalid, brief
from conformance.model.values import Value

MAX_ALIASED_VALUES = 5_000_000
VARIABLE = re.compile(r"\$(?:\$.*|[^\W\d][\w-]*|\{[\w-]+\})", re.DOTALL)  # `$$` escapes a dollar sign

_TOO_DEEP = f"nesting is past the limit of {MAX_NESTING} levels; flatten it"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_COLLECTION_TAGS = (None, "!", "tag:yaml.org,2002:seq", "tag:yaml.org,2002:map")
_UNPRINTABLE = re.compile("[^\t\n\r\x20-\x7e\x85\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Node:
    """A scalar, a list of nodes or a dict of nodes. `size` and `depth` count aliases as if written out."""

    __slots__ = ("depth", "has_variable", "key_lines", "line", "plain", "shared", "size", "text", "value")

    def __init__(self, value: Value, line: int, text: str | None = None, plain: bool = False) -> None:
        self.value, self.line, self.text, self.plain = value, line, text, plain
        self.key_lines: dict[str, int] | None = None
        self.shared = False  # it holds an anchor
        if text is not None:
            self.size, self.depth = 1 + len(text) // 16, 0
            self.has_variable = text[:1] == "$" and VARIABLE.fullmatch(text) is not None
            return
        self.size, self.depth, self.has_variable = 1, 1, False
        children: Collection[Node] = value.values() if type(value) is dict else value
        for child in children:
            self.size += child.size
            self.has_variable |= child.has_variable
            self.shared |= child.shared
            if child.depth >= self.depth:
                self.depth = child.depth + 1

    def with_value(self, value: "list[Node] | dict[str, Node]") -> "Node":
        copy = Node(value, self.line)
        copy.key_lines = self.key_lines
        return copy

    def line_of(self, key: str) -> int:
        return (self.key_lines or {}).get(key, self.line)


class Mistake(Exception):
    """A mistake that ends the reading of a file, or of one entry."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


class Mistakes:
    """All that is wrong with one file. A matrix meets the same mistake many times, and it is kept once."""

    def __init__(self) -> None:
        self.found: set[tuple[int, str]] = set()
        self.count = 0

    def add(self, line: int, cause: str) -> None:
        self.found.add((line, cause))
        self.count += 1


def documents(text: str, mistakes: Mistakes) -> Iterator[Node]:
    try:
        if found := _UNPRINTABLE.search(text):
            undecoded = "\ud800" <= found[0] <= "\udfff"
            cause = "this line is not valid UTF-8" if undecoded else f"control character {found[0]!r}"
            raise Mistake(text.count("\n", 0, found.start()) + 1, f"{cause}; save the file as plain UTF-8 text")
        yield from _Composer(text, mistakes).documents()
    except yaml.MarkedYAMLError as error:
        mistakes.add(*_explain(error, text))
    except Mistake as error:
        mistakes.add(error.line, error.cause)


def _explain(error: yaml.MarkedYAMLError, text: str) -> tuple[int, str]:
    lines = text.rstrip("\n").split("\n")
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    problem, context = error.problem or "syntax error", error.context or ""
    if re.match(r"[ -]*\t", lines[line - 1]):
        return line, "a tab is used for indentation, which YAML forbids; use spaces"
    if lines[line - 1].startswith("```"):
        return line, "this line is a Markdown code fence; remove it"
    # The parser may notice the damage only on the line after it.
    for suspect in range(max(line - 1, 1), line + 1):
        if re.search(r"(?:^|[:-]) *[\xa0\u3000]", lines[suspect - 1]):
            return suspect, "a no-break or wide space stands where YAML needs a plain one; replace it"
    if "nesting depth" in problem:  # libyaml's own limit, which its look-ahead can meet before ours
        return line, _TOO_DEEP
    if "unexpected ':'" in problem:
        return line, "a colon has no space after it; write `key: value`"
    if error.context_mark and any(word in context for word in ("flow", "quoted", "simple key")):
        start = min(error.context_mark.line + 1, len(lines))
        advice = "write `key: value`" if "simple key" in context else "check its brackets, commas, colons and quotes"
        return start, f"bad YAML {context} that starts here: {problem} on line {line}; {advice}"
    return line, f"bad YAML: {problem}; check the indentation, and quote text that holds ': ' or starts with a symbol"


class _Composer:
    def __init__(self, text: str, mistakes: Mistakes) -> None:
        self.next_event = _LOADER(text).get_event
        self.mistakes = mistakes
        self.anchors: dict[str, Node] = {}
        self.aliased = 0

    def documents(self) -> Iterator[Node]:
        while type(event := self.next_event()) is not yaml.StreamEndEvent:
            if type(event) is yaml.DocumentStartEvent:
                yield self.node(self.next_event(), 0)

    def node(self, event: Any, depth: int) -> Node:
        kind, line = type(event), event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            node = self.scalar(event, line)
        elif kind is yaml.AliasEvent:
            return self.alias(event.anchor, line, depth)
        else:
            check_depth(depth + 1, line)
            if event.tag not in _COLLECTION_TAGS:
                self.mistakes.add(line, yaml_scalars.refused_tag(event.tag))
            self.anchors.pop(event.anchor, None)
            children = []
            while not isinstance(child := self.next_event(), yaml.CollectionEndEvent):
                children.append(self.node(child, depth + 1))
            if event.flow_style and event.start_mark.index == event.end_mark.index and children[0].text == "dtype":
                # In `[shape: [2], dtype: int32]` each pair is an item, so the dtype would become an argument.
                self.mistakes.add(line, "`dtype` stands in a list without braces; write [{shape: [2], dtype: int32}]")
            node = Node(children, line) if kind is yaml.SequenceStartEvent else self.mapping(children, line)
        if event.anchor is not None:
            self.anchors[event.anchor] = node
            node.shared = True
        return node

    def scalar(self, event: Any, line: int) -> Node:
        text = value = event.value
        plain = not event.style and event.tag is None
        try:
            if plain:
                value = yaml_scalars.resolve(text)
            elif event.tag is not None:
                value = yaml_scalars.resolve_tagged(text, event.tag)
        except Invalid as error:
            self.mistakes.add(line, str(error))
        return Node(value, line, text, plain)

    def alias(self, anchor: str, line: int, depth: int) -> Node:
        if anchor not in self.anchors:
            raise Mistake(line, f"alias {brief('*' + anchor)} is undefined or inside its own anchor; define it above")
        node = self.anchors[anchor]
        self.aliased += node.size
        if self.aliased > MAX_ALIASED_VALUES:
            raise Mistake(line, f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values; split the file")
        check_depth(depth + node.depth, line)
        return node

    def mapping(self, children: list[Node], line: int) -> Node:
        entries: dict[str, Node] = {}
        lines: dict[str, int] = {}
        for key, value in zip(children[::2], children[1::2]):
            if key.text is None:
                self.mistakes.add(key.line, "a key is a list or a mapping; use a name")
            elif key.text in lines:
                cause = f"duplicate key {brief(key.text)}, first given on line {lines[key.text]}"
                self.mistakes.add(key.line, f"{cause}; keep one, or start a new case with '- '")
            else:
                entries[key.text], lines[key.text] = value, key.line
        if (merged := entries.pop("<<", None)) is not None:
            for base in merged.value if type(merged.value) is list else [merged]:
                if type(base.value) is not dict:
                    self.mistakes.add(lines["<<"], "only mappings can be merged; write `<<: *name`")
                    continue
                for name, value in base.value.items():
                    entries.setdefault(name, value)
                    lines.setdefault(name, base.line_of(name))
        node = Node(entries, line)
        if any(key_line != line for key_line in lines.values()):
            node.key_lines = lines
        return node


def check_depth(depth: int, line: int) -> None:
    if depth > MAX_NESTING:
        raise Mistake(line, _TOO_DEEP)
