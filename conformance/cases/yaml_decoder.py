"""Reads a YAML tree as an annotated type says: Structs, lists, dicts, unions, literals, numbers and flags.

`msgspec.convert` would stop at the first mistake, and knows no lines. This decoder walks the same type descriptions,
records each mistake with its line and carries on, so that one reading finds them all.
"""

import functools
import json
import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar

from msgspec import Meta, Struct, inspect

from conformance.cases import rules, yaml_scalars
from conformance.cases.lookalikes import LOOKALIKE
from conformance.cases.rules import Invalid, brief
from conformance.cases.yaml_mistakes import Mistakes
from conformance.cases.yaml_tree import Node
from conformance.model.text import counted
from conformance.model.values import Value

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_YAML_SYMBOLS = tuple("[{\"'$*&!")

Schema = dict[str, Any]
Reader = Callable[["Decoder", Node], Value]
SectionType = TypeVar("SectionType", bound="Section")


class Section(Struct, forbid_unknown_fields=True):
    """A mapping with fixed keys. `__post_init__` checks them together, and raises Invalid."""


def about(description: str, example: object = None) -> Meta:
    """A key's help. Editors show it through the schema, and error messages suggest the example."""
    if example is None:
        return Meta(description=description)
    return Meta(description=description, examples=[example])


def read_by(reader: Reader, schema: Schema | None = None, free_text: bool = False) -> Meta:
    """For what a type cannot say. `schema` is added to the type's own, and `free_text` may hold any character."""
    return Meta(extra={"reader": reader, "free_text": free_text}, extra_json_schema=schema)


def except_under(**readers: Reader) -> Meta:
    """For a dict's values: those under these keys have readers of their own."""
    return Meta(extra={"readers_by_key": readers})


class Key(NamedTuple):
    """The key whose value is being read."""

    name: str
    type: inspect.Type
    advice: str = ""
    entry: str = ""  # in a dict, the key of the entry that is being read


class AlreadyReported(Exception):
    """A part of the value has a mistake, which is recorded."""


@functools.cache
def keys_of(section: type[Section]) -> dict[str, Key]:
    described = inspect.type_info(section)
    assert isinstance(described, inspect.StructType)
    return {field.encode_name: Key(field.encode_name, field.type, _advice(field.type)) for field in described.fields}


def _advice(wanted: inspect.Type) -> str:
    if isinstance(wanted, inspect.Metadata) and "examples" in (schema := wanted.extra_json_schema or {}):
        example = json.dumps(schema["examples"][0]).replace('"', "")
        return f"; write it like {example}"
    return ""


class Decoder:
    def __init__(self, mistakes: Mistakes) -> None:
        self.mistakes = mistakes

    def section(self, node: Node, section: type[SectionType], what: str, also: Collection[str] = ()) -> SectionType:
        """`what` names the mapping in messages. `also` has more words to suggest for an unknown key."""
        fields = self.fields(node, section, what, also)
        try:
            return section(**fields)
        except Invalid as error:
            self.mistakes.add(node.key(error.field).line, str(error))
            raise AlreadyReported from None

    def fields(self, node: Node, section: type[Section], what: str, also: Collection[str] = ()) -> dict[str, Value]:
        """Each key that is there, checked alone."""
        keys = keys_of(section)
        if type(node.value) is not dict:
            raise Invalid(f"{what} must be a mapping, not {node.describe()}; its keys are {', '.join(keys)}")
        before = self.mistakes.count
        fields = {}
        for name, child in node.value.items():
            if name in keys:
                fields[name] = self.attempt(child, keys[name].type, keys[name])
            else:
                self.report_key(node, name, what, dict.fromkeys([*keys, *also]))
        self.stop_if_mistakes(before)
        return fields

    def attempt(self, node: Node, wanted: inspect.Type, key: Key) -> Value:
        """The value, or None once its mistake is recorded."""
        try:
            return self.read(node, wanted, key)
        except Invalid as error:
            self.mistakes.add(node.line, str(error))
        except AlreadyReported:
            pass
        return None

    def read(self, node: Node, wanted: inspect.Type, key: Key) -> Value:
        """The value of a node. Raises Invalid for a mistake in the node itself, and AlreadyReported for one inside."""
        if type(wanted) is inspect.Metadata:
            if not wanted.extra:
                return self.read(node, wanted.type, key)
            if not wanted.extra["free_text"]:
                self.refuse_lookalikes(node)
            reader = wanted.extra.get("readers_by_key", {}).get(key.entry, wanted.extra["reader"])
            return reader(self, node)
        if type(wanted) is inspect.UnionType:
            return self.read(node, _member_for(node, wanted), key)
        self.refuse_lookalikes(node)
        match wanted:
            case inspect.IntType():
                return _integer(node, wanted, key)
            case inspect.ListType():
                return self.items(node, wanted, key)
            case inspect.VarTupleType():
                return tuple(self.items(_inside_tuple(node), wanted, key))
            case inspect.StructType():
                assert issubclass(wanted.cls, Section)
                return self.section(node, wanted.cls, f"`{key.name}`")
            case inspect.DictType():
                return self.entries(node, wanted, key)
            case inspect.FloatType():
                return _real(node, wanted, key)
            case inspect.BoolType():
                return _flag(node, key)
            case inspect.LiteralType():
                return _choice(node, wanted, key)
            case inspect.NoneType():
                return None
        raise TypeError(f"a case file cannot hold {wanted}")

    def items(self, node: Node, wanted: inspect.ListType | inspect.VarTupleType, key: Key) -> list[Value]:
        if type(node.value) is not list:
            raise _unexpected(node, "a list", key)
        _check_length(len(node.value), wanted.min_length, wanted.max_length, key)
        before = self.mistakes.count
        items = [self.attempt(item, wanted.item_type, key) for item in node.value]
        self.stop_if_mistakes(before)
        return items

    def entries(self, node: Node, wanted: inspect.DictType, key: Key) -> dict[str, Value]:
        if type(node.value) is not dict:
            raise _unexpected(node, "a mapping", key)
        assert isinstance(wanted.key_type, inspect.StrType)
        pattern = wanted.key_type.pattern
        before = self.mistakes.count
        entries = {}
        for name, child in node.value.items():
            lost_its_colon = child.value is None and LOOKALIKE.search(name)
            if lost_its_colon or (pattern and not re.fullmatch(pattern, name)):
                self.report_key(node, name, f"`{key.name}`")
                continue
            entries[name] = self.attempt(child, wanted.value_type, key._replace(entry=name))
        self.stop_if_mistakes(before)
        return entries

    def stop_if_mistakes(self, count_before: int) -> None:
        if self.mistakes.count > count_before:
            raise AlreadyReported

    def refuse_lookalikes(self, node: Node) -> None:
        """Unquoted, `0，1` and `“sum”` would pass for strings, and the case would test nothing."""
        if node.plain and self.report_lookalike(node, ", or put the text in ASCII quotes"):
            raise AlreadyReported

    def report_lookalike(self, node: Node, advice: str = "") -> bool:
        """Whether the node is text that holds a lookalike, which is then recorded."""
        if type(node.value) is not str or node.text is None or node.text.isascii():
            return False
        # Wide spaces around a word do no harm. Before a symbol, they hide it from the parser.
        text = node.text if node.value.startswith(_YAML_SYMBOLS) else node.value
        found = LOOKALIKE.search(text)
        if found:
            self.mistakes.add_lookalike(found[0], node.line, node.column, advice)
        return found is not None

    def report_key(self, mapping: Node, name: str, what: str, choices: Collection[str] = ()) -> None:
        key = mapping.key(name)
        if found := LOOKALIKE.search(name):
            self.mistakes.add_lookalike(found[0], key.line, key.column)
        elif ":" in name or "=" in name:
            self.mistakes.add(
                key.line, f"{brief(name)} is read as one key; write `key: value`, with a colon and a space"
            )
        elif choices:
            others = [choice for choice in choices if choice != name]
            self.mistakes.add(key.line, f"unknown key {brief(name)} in {what}; {rules.suggestion(name, others)}")
        else:
            self.mistakes.add(key.line, f"{brief(name)} cannot be a key in {what}; use letters, digits and underscores")


_MEMBERS_BY_VALUE = {
    type(None): (inspect.NoneType,),
    list: (inspect.ListType, inspect.VarTupleType),
    dict: (inspect.StructType, inspect.DictType),
}


def _member_for(node: Node, union: inspect.UnionType) -> inspect.Type:
    """The member that has the node's form. Any other node is read as the first member, which words the error."""
    fitting = _MEMBERS_BY_VALUE.get(type(node.value), ())
    for member in union.types:
        if isinstance(member, fitting):
            return member
    return union.types[0]


def _inside_tuple(node: Node) -> Node:
    """Where the type is a tuple, `{tuple: [2, 3]}` is as good as `[2, 3]`."""
    if type(node.value) is dict and list(node.value) == ["tuple"]:
        inner: Node = node.value["tuple"]
        return inner
    return node


def _unexpected(node: Node, wanted: str, key: Key) -> Invalid:
    return Invalid(f"in `{key.name}`, expected {wanted}, found {node.describe()}{key.advice}")


def _check_length(length: int, least: int | None, most: int | None, key: Key) -> None:
    if least is not None and least == most and length != least:
        raise Invalid(f"`{key.name}` takes {counted(least, 'value')}, not {length}{key.advice}")
    if least is not None and length < least:
        raise Invalid(f"in `{key.name}`, a list needs at least {counted(least, 'value')}{key.advice}")
    if most is not None and length > most:
        raise Invalid(f"in `{key.name}`, {length} values is past the limit of {most}")


def _integer(node: Node, wanted: inspect.IntType, key: Key) -> int:
    if type(node.value) is not int:
        raise _unexpected(node, "a whole number", key)
    _check_bounds(node.value, wanted, key)
    return node.value


def _real(node: Node, wanted: inspect.FloatType, key: Key) -> float:
    """An integer stays one, since a float would round it."""
    number: float = yaml_scalars.unquoted(node.value)
    if type(number) not in (int, float):
        raise _unexpected(node, "a real number", key)
    _check_bounds(number, wanted, key)
    return number


def _check_bounds(number: float, wanted: inspect.IntType | inspect.FloatType, key: Key) -> None:
    if wanted.ge is not None and not number >= wanted.ge:  # also true of nan
        raise Invalid(f"in `{key.name}`, {brief(number)} is out of range; use {wanted.ge:g} or more")
    if wanted.le is not None and number > wanted.le:
        raise Invalid(f"in `{key.name}`, {brief(number)} is too large; use {wanted.le} or less")


def _flag(node: Node, key: Key) -> bool:
    answer = FLAGS.get((node.text or "").lower())
    if answer is None:
        raise _unexpected(node, "true or false", key)
    return answer


def _choice(node: Node, wanted: inspect.LiteralType, key: Key) -> Value:
    words = [str(choice) for choice in wanted.values]
    if node.text is None:
        raise _unexpected(node, f"one of {', '.join(words)}", key)
    if str(node.value) not in words:
        raise Invalid(rules.unknown(key.name, node.value, words))
    return wanted.values[words.index(str(node.value))]
