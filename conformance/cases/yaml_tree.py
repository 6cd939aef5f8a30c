"""YAML text to a tree that knows its line numbers.

The tree is built from the parser's events. PyYAML's composer would drop duplicate keys, and its C version
overflows the stack on deep nesting.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import yaml

from conformance.cases import yaml_scalars
from conformance.cases.rules import MAX_NESTING, Invalid, brief
from conformance.cases.spool import Spool
from conformance.cases.text import UNDECODED, Blocks
from conformance.cases.yaml_mistakes import TOO_DEEP, Mistake, Mistakes
from conformance.model.values import Value

MAX_ALIASED_VALUES = 5_000_000
VARIABLE = re.compile(r"\$(?:\$.*|[^\W\d][\w-]*|\{[\w-]+\})", re.DOTALL)  # `$$` escapes a dollar sign

_CHARACTERS_IN_A_VALUE = 16  # toward the limits, a long scalar counts as several values
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_COLLECTION_TAGS = (None, "!", "tag:yaml.org,2002:seq", "tag:yaml.org,2002:map")
_UNPRINTABLE = re.compile("[^\t\n\r\x20-\x7e\x85\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")

Event = Any  # PyYAML's events share no typed interface


class Node:
    """A scalar, a list of nodes or a dict of nodes."""

    __slots__ = ("column", "depth", "has_anchor", "has_variable", "keys", "line", "plain", "size", "text", "value")

    def __init__(self, value: Value, line: int, text: str | None = None, plain: bool = False, column: int = 1) -> None:
        self.value = value
        self.line = line
        self.column = column
        self.text = text  # a scalar as it was written; None for a list or a mapping
        self.plain = plain  # a scalar without quotes or a tag
        self.keys: dict[str, Node] | None = None  # a mapping's keys, for their places
        self.has_anchor = False
        self.has_variable = False
        # The size and the depth count aliases as if they were written out.
        self.size = 1
        self.depth = 0
        if text is not None:
            self.size += len(text) // _CHARACTERS_IN_A_VALUE
            self.has_variable = text[:1] == "$" and VARIABLE.fullmatch(text) is not None
            return
        for child in self.children():
            self.size += child.size
            self.has_variable |= child.has_variable
            self.has_anchor |= child.has_anchor
            if child.depth > self.depth:
                self.depth = child.depth
        self.depth += 1

    def children(self) -> "Collection[Node]":
        if type(self.value) is dict:
            return self.value.values()
        items: list[Node] = self.value
        return items

    def with_value(self, value: "list[Node] | dict[str, Node]") -> "Node":
        copy = Node(value, self.line)
        copy.keys = self.keys
        return copy

    def key(self, name: str) -> "Node":
        """Where a key stands. For one that is not there, the node itself."""
        return (self.keys or {}).get(name, self)

    def describe(self) -> str:
        if type(self.value) is list:
            return "a list"
        if type(self.value) is dict:
            return "a mapping"
        if not self.text:
            return "nothing"
        return brief(self.text)


class _SpooledList(Node):
    """A file's list of cases, which may be too long for memory. Only `items_of` sees its items."""

    __slots__ = ("items",)

    def __init__(self, items: Spool[Node], line: int) -> None:
        super().__init__([], line)
        self.items = items


def items_of(cases: Node) -> Iterable[Node]:
    """Of a list that is a whole document, or stands under its key `cases`."""
    if isinstance(cases, _SpooledList):
        return cases.items
    return cases.children()


def documents(blocks: Blocks, mistakes: Mistakes) -> Iterator[Node]:
    try:
        _check_characters(blocks)
        yield from _Composer(blocks, mistakes).documents()
    except yaml.MarkedYAMLError as error:
        mistakes.add_syntax_error(error)
    except Mistake as error:
        mistakes.add(error.line, error.cause)


def check_depth(depth: int, line: int) -> None:
    if depth > MAX_NESTING:
        raise Mistake(line, TOO_DEEP)


def _check_characters(blocks: Blocks) -> None:
    line = 1
    for block in blocks():
        if found := _UNPRINTABLE.search(block):
            raise Mistake(line + block.count("\n", 0, found.start()), _why_unprintable(found[0]))
        line += block.count("\n")


def _why_unprintable(character: str) -> str:
    advice = "save the file as plain UTF-8 text"
    if UNDECODED.match(character):
        return f"this line is not valid UTF-8; {advice}"
    return f"control character {character!r}; {advice}"


class _Stream:
    """What PyYAML needs of a file. It keeps what it gets beyond `size` for later."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = iter(blocks())

    def read(self, size: int = -1) -> str:
        return next(self._blocks, "")


class _Composer:
    def __init__(self, blocks: Blocks, mistakes: Mistakes) -> None:
        self.next_event = _LOADER(_Stream(blocks)).get_event
        self.mistakes = mistakes
        self.anchors: dict[str, Node] = {}
        self.aliased_values = 0

    def documents(self) -> Iterator[Node]:
        while type(event := self.next_event()) is not yaml.StreamEndEvent:
            if type(event) is yaml.DocumentStartEvent:
                yield self.document(self.next_event())

    def document(self, event: Event) -> Node:
        if not _is_bare(event, yaml.MappingStartEvent):
            return self.cases(event, 0)
        children: list[Node] = []
        for child in self.events_inside():
            follows_cases = len(children) % 2 == 1 and children[-1].text == "cases"
            if follows_cases:
                children.append(self.cases(child, 1))
            else:
                children.append(self.node(child, 1))
        return self.mapping(children, event.start_mark.line + 1)

    def cases(self, event: Event, depth: int) -> Node:
        if not _is_bare(event, yaml.SequenceStartEvent):
            return self.node(event, depth)
        items: Spool[Node] = Spool()
        for child in self.events_inside():
            items.append(self.node(child, depth + 1))
        return _SpooledList(items, event.start_mark.line + 1)

    def events_inside(self) -> Iterator[Event]:
        """The first event of each child of a collection. The caller reads the rest of that child."""
        while not isinstance(event := self.next_event(), yaml.CollectionEndEvent):
            yield event

    def node(self, event: Event, depth: int) -> Node:
        line = event.start_mark.line + 1
        if type(event) is yaml.AliasEvent:
            return self.alias(event, line, depth)
        if type(event) is yaml.ScalarEvent:
            node = self.scalar(event, line)
        else:
            node = self.collection(event, line, depth)
        if event.anchor is not None:
            self.anchors[event.anchor] = node
            node.has_anchor = True
        return node

    def scalar(self, event: Event, line: int) -> Node:
        text = value = event.value
        plain = not event.style and event.tag is None
        try:
            if plain:
                value = yaml_scalars.resolve(text)
            elif event.tag is not None:
                value = yaml_scalars.resolve_tagged(text, event.tag)
        except Invalid as error:
            self.mistakes.add(line, str(error))
        return Node(value, line, text, plain, event.start_mark.column + 1)

    def alias(self, event: Event, line: int, depth: int) -> Node:
        anchor = event.anchor
        if anchor not in self.anchors:
            raise Mistake(line, f"alias {brief('*' + anchor)} is undefined or inside its own anchor; define it above")
        node = self.anchors[anchor]
        self.aliased_values += node.size
        if self.aliased_values > MAX_ALIASED_VALUES:
            raise Mistake(line, f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values; split the file")
        check_depth(depth + node.depth, line)
        return node

    def collection(self, event: Event, line: int, depth: int) -> Node:
        check_depth(depth + 1, line)
        if event.tag not in _COLLECTION_TAGS:
            self.mistakes.add(line, yaml_scalars.refused_tag(event.tag))
        self.anchors.pop(event.anchor, None)  # inside the collection, its name must not mean an earlier anchor
        children = [self.node(child, depth + 1) for child in self.events_inside()]
        if type(event) is yaml.SequenceStartEvent:
            return Node(children, line)
        # In `[shape: [2], dtype: int32]` each pair is an item, so the dtype would become an argument.
        lacks_braces = event.flow_style and event.start_mark.index == event.end_mark.index
        if lacks_braces and children[0].text == "dtype":
            self.mistakes.add(line, "`dtype` stands in a list without braces; write [{shape: [2], dtype: int32}]")
        return self.mapping(children, line)

    def mapping(self, children: list[Node], line: int) -> Node:
        """The children are keys and values in turn."""
        entries: dict[str, Node] = {}
        keys: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2]):
            if key.text is None:
                self.mistakes.add(key.line, "a key is a list or a mapping; use a name")
            elif key.text in keys:
                cause = f"duplicate key {brief(key.text)}, first given on line {keys[key.text].line}"
                self.mistakes.add(key.line, f"{cause}; keep one, or start a new case with '- '")
            else:
                entries[key.text] = value
                keys[key.text] = key
        if "<<" in entries:
            self.merge(entries, keys)
        node = Node(entries, line)
        # Most mappings are on one line. Not keeping their keys saves much of a large file's memory.
        if any(key.line != line or not name.isascii() for name, key in keys.items()):
            node.keys = keys
        return node

    def merge(self, entries: dict[str, Node], keys: dict[str, Node]) -> None:
        """Apply `<<`. A mapping's own keys win, then those of the first base."""
        for base in one_or_more(entries.pop("<<")):
            if type(base.value) is not dict:
                self.mistakes.add(keys["<<"].line, "only mappings can be merged; write `<<: *name`")
                continue
            for name, value in base.value.items():
                entries.setdefault(name, value)
                keys.setdefault(name, base.key(name))


def _is_bare(event: Event, kind: type[Event]) -> bool:
    """Whether it starts a collection of this kind with no tag and no anchor. An alias needs its anchor in memory."""
    return type(event) is kind and event.anchor is None and event.tag is None


def one_or_more(node: Node) -> list[Node]:
    if type(node.value) is list:
        return node.value
    return [node]
