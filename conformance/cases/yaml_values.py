"""Arguments in a YAML case: scalars, lists, tensors and the forms that YAML has no syntax for."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from conformance.cases import rules, yaml_scalars
from conformance.cases.rules import Invalid, brief
from conformance.cases.yaml_tree import Mistakes, Node
from conformance.model import dtypes
from conformance.model.values import DTypeName, Value

_ANSWERS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_OPTIONAL_FIELDS = ("range", "fill", "layout", "strides", "place")
# Unquoted, these would pass for strings, and inside [ ] would even be split at their commas.
_LINE_SYNTAX = re.compile(r"(?:Tensor|tuple|slice|complex|Dtype|VarType|type|Place|float)?\(|list\[")
_FORMS: dict[str, Callable[[Value], Value]] = {
    "tuple": lambda items: tuple(_list(items)),
    "slice": rules.slice_of,
    "complex": rules.complex_number,
    "dtype": lambda name: DTypeName(rules.dtype_name(name)),
    "type": rules.type_name,
    "place": rules.place,
}


class ValueReader:
    """Records each mistake and carries on, so that one reading finds them all."""

    def __init__(self, mistakes: Mistakes) -> None:
        self.mistakes = mistakes
        self.tensor_fields: dict[str, Callable[[Node], Value]] = {
            "shape": lambda node: rules.dims(self.value(node)),
            "dtype": lambda node: rules.dtype_name(self.value(node)),
            "values": self.numbers,
            "range": self.numbers,
            "fill": self.value,
            "layout": self.value,
            "strides": lambda node: rules.dims(self.value(node), "stride"),
            "grad": flag,
            "place": lambda node: rules.place(self.value(node)).name,
        }

    def value(self, node: Node) -> Value:
        if node.text is not None:
            if node.plain and type(node.value) is str and _LINE_SYNTAX.match(node.text):
                advice = "use a form such as {tuple: [0, 1]} or {slice: [0, 2, null]}, or quote it if it is text"
                self.mistakes.add(node.line, f"{brief(node.text)} is not YAML syntax; {advice}")
            return node.value
        if type(node.value) is list:
            return [self.value(item) for item in node.value]
        before = self.mistakes.count
        try:
            if len(node.value) == 1 and (form := next(iter(node.value))) in _FORMS:
                return _FORMS[form](self.value(node.value[form]))
            fields = self.fields(_without_nulls(node), self.tensor_fields, "a tensor", also_suggest=_FORMS)
            return rules.tensor(fields) if self.mistakes.count == before else None
        except Invalid as error:
            self.mistakes.add(node.value.get(error.field, node).line, str(error))
            return None

    def numbers(self, node: Node) -> Value:
        """Where only numbers belong, quotes change nothing: JSON can write `nan` no other way."""
        if type(node.value) is list:
            return [self.numbers(item) for item in node.value]
        return yaml_scalars.resolve(node.value) if type(node.value) is str else self.value(node)

    def positional(self, node: Node) -> Value:
        """An unquoted `fp32` is a dtype. Quoted text is kept, since some APIs take such words as options."""
        value = self.value(node)
        return (dtypes.canonical(value) or value) if node.plain and type(value) is str else value

    def keyword(self, name: str, node: Node) -> Value:
        value = self.value(node)
        if name != "dtype":
            return value
        if node.plain and type(value) is str and value not in rules.PYTHON_TYPES and not dtypes.canonical(value):
            self.mistakes.add(node.line, rules.unknown("dtype", value, dtypes.ITEM_SIZE))
        return rules.dtype_keyword(value)

    def fields(
        self, node: Node, readers: Mapping[str, Callable[[Node], Any]], what: str, also_suggest: Collection[str] = ()
    ) -> dict[str, Any]:
        """A mapping with known keys, each read by its own reader."""
        if type(node.value) is not dict:
            raise Invalid(f"{what} must be a mapping, not {describe(node)}; its keys are {', '.join(readers)}")
        found = {}
        for key, child in node.value.items():
            if key not in readers:
                choices = dict.fromkeys([*readers, *(other for other in also_suggest if other != key)])
                self.mistakes.add(node.line_of(key), bad_key(key, what, choices))
                continue
            try:
                found[key] = readers[key](child)
            except Invalid as error:
                self.mistakes.add(child.line, str(error))
        return found


def bad_key(key: str, what: str, choices: Collection[str]) -> str:
    if ":" in key or "=" in key or "：" in key:
        return f"{brief(key)} is read as one key; write `key: value`, with a colon and a space"
    if not choices:
        return f"{brief(key)} cannot name {what}; use letters, digits and underscores"
    return rules.unknown("key", key, choices).replace("; ", f" in {what}; ", 1)


def flag(node: Node) -> bool:
    answer = _ANSWERS.get((node.text or "").lower())
    if answer is None:
        raise Invalid(f"expected true or false, found {describe(node)}")
    return answer


def describe(node: Node) -> str:
    if node.text is None:
        return "a list" if type(node.value) is list else "a mapping"
    return brief(node.text) if node.text else "nothing"


def _without_nulls(tensor: Node) -> Node:
    """A null field is an absent one, so that a matrix can hold `fill: [null, special]`."""
    kept = {key: node for key, node in tensor.value.items() if node.value is not None or key not in _OPTIONAL_FIELDS}
    return tensor if len(kept) == len(tensor.value) else tensor.with_value(kept)


def _list(items: Value) -> list[Value]:
    if type(items) is not list:
        raise Invalid(f"a tuple takes a list, not {brief(items)}; write {{tuple: [1, 2]}}")
    return items
