"""The types of an argument in a YAML case: scalars, lists, tensors and the forms that YAML has no syntax for."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from conformance.cases import rules, yaml_scalars
from conformance.cases.rules import Invalid
from conformance.cases.yaml_decoder import AlreadyReported, Decoder, Reader, Schema, Section, about, keys_of, read_by
from conformance.cases.yaml_tree import Node
from conformance.model.values import FILLS, LAYOUTS, DTypeName, Place, Value

# Unquoted, these would pass for strings, and inside [ ] would even be split at their commas.
_LINE_SYNTAX = re.compile(r"(?:Tensor|tuple|slice|complex|Dtype|VarType|type|Place|float|paddle\.Size)?\(|list\[")


def read_value(decoder: Decoder, node: Node) -> Value:
    """Any argument. A mapping is a form if it has that form's one key, and otherwise a tensor."""
    if type(node.value) is list:
        return _each(decoder, node, read_value)
    if type(node.value) is dict:
        if len(node.value) == 1 and (name := next(iter(node.value))) in FORMS:
            return decoder.section(node, FORMS[name], f"`{name}`").value()
        return _tensor(decoder, node)
    if node.plain and type(node.value) is str:
        decoder.refuse_lookalikes(node)
        if _LINE_SYNTAX.match(node.text or ""):
            advice = "use a form such as {tuple: [0, 1]} or {slice: [0, 2, null]}, or quote it if it is text"
            raise Invalid(f"{node.describe()} is not YAML syntax; {advice}")
    return node.value


def _read_numbers(decoder: Decoder, node: Node) -> Value:
    """A number, or nested lists of them. `rules.flatten` checks what this returns."""
    if type(node.value) is list:
        return _each(decoder, node, _read_numbers)
    if type(node.value) is str:
        decoder.refuse_lookalikes(node)
        return yaml_scalars.unquoted(node.value)
    return read_value(decoder, node)


def _each(decoder: Decoder, node: Node, reader: Reader) -> list[Value]:
    before = decoder.mistakes.count
    items = []
    for item in node.value:
        try:
            items.append(reader(decoder, item))
        except Invalid as error:
            decoder.mistakes.add(item.line, str(error))
        except AlreadyReported:
            pass
    decoder.stop_if_mistakes(before)
    return items


def _tensor(decoder: Decoder, node: Node) -> Value:
    fields = decoder.fields(node, Tensor, "a tensor", also=FORMS)
    # A null field is an absent one. Null `values` stay, to be refused as no number.
    given = {name: value for name, value in fields.items() if value is not None or name == "values"}
    try:
        return rules.tensor(given)
    except Invalid as error:
        decoder.mistakes.add(node.key(error.field).line, str(error))
        raise AlreadyReported from None


def _by_rule(rule: Callable[[Value], Value], schema: Schema | None = None) -> Meta:
    """For a name that the one-line format checks by the same rule."""
    return read_by(lambda decoder, node: rule(read_value(decoder, node)), schema)


def _place_name(name: Value) -> str:
    return rules.place(name).name


# The definitions that these refer to are in schema.py.
Argument = Annotated[Value, read_by(read_value, {"$ref": "#/$defs/Value"})]
Numbers = Annotated[Value, read_by(_read_numbers, {"$ref": "#/$defs/Numbers"})]
DType = Annotated[str, _by_rule(rules.dtype_name, {"$ref": "#/$defs/DType"})]
PlaceName = Annotated[str, _by_rule(_place_name, {"pattern": f"^{rules.PLACE_NAME}$"})]
Size = Annotated[int, Meta(ge=0, le=rules.MAX_SIZE)]
Sizes = Annotated[tuple[Size, ...], Meta(max_length=rules.MAX_RANK)]
Pair = Annotated[tuple[float, ...], Meta(min_length=2, max_length=2)]
Fill = Literal[FILLS]  # type: ignore[valid-type]
Layout = Literal[LAYOUTS]  # type: ignore[valid-type]


class Tensor(Section):
    """A tensor. It needs a shape or values."""

    shape: Annotated[Sizes | UnsetType, about("[] is 0-d.", [2, 3])] = UNSET
    dtype: Annotated[DType, about("float32 if absent.")] = "float32"
    values: Annotated[Numbers, about("A number or nested lists of numbers.")] = UNSET
    # These take null, so that a matrix can hold `fill: [null, special]`.
    range: Annotated[Pair | None, about("[low, high] of the generated values, both included.", [0, 1])] = None
    fill: Annotated[Fill | None, about("The kind of generated values.")] = None
    layout: Annotated[Layout | None, about("How the elements lie in memory.")] = None
    strides: Annotated[Sizes | None, about("In elements. Overrides layout.", [3, 1])] = None
    place: Annotated[PlaceName | None, about("The device, such as cpu or gpu:0.")] = None
    grad: Annotated[bool, about("false leaves out this tensor's gradient.")] = True


class Form(Section):
    """A mapping with one key, which stands for a Python value."""

    def value(self) -> Value:
        raise NotImplementedError


class TupleForm(Form):
    tuple: Annotated[list[Argument], about("A Python tuple.", [1, 2])]

    def value(self) -> Value:
        return tuple(self.tuple)


class SliceForm(Form):
    slice: Annotated[list[Argument], Meta(min_length=3, max_length=3), about("[start, stop, step].", [0, None, 2])]

    def value(self) -> Value:
        return slice(*self.slice)


class ComplexForm(Form):
    complex: Annotated[Pair, about("[real part, imaginary part].", [1, 2])]

    def value(self) -> Value:
        return complex(*self.complex)


class DTypeForm(Form):
    dtype: Annotated[DType, about("The framework's own dtype object.")]

    def value(self) -> Value:
        return DTypeName(self.dtype)


class TypeForm(Form):
    type: Annotated[Value, _by_rule(rules.type_name, {"type": "string"}), about("A NumPy or Python scalar type.")]

    def value(self) -> Value:
        return self.type


class PlaceForm(Form):
    place: Annotated[PlaceName, about("The framework's own device object.")]

    def value(self) -> Value:
        return Place(self.place)


FORMS: dict[str, type[Form]] = {
    key: form for form in (TupleForm, SliceForm, ComplexForm, DTypeForm, TypeForm, PlaceForm) for key in keys_of(form)
}
