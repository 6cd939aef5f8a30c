"""The types of an entry in a YAML case file. The reader and the JSON Schema are both derived from them."""

import re
import sys
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from conformance.cases import rules
from conformance.cases.identity import program_case, render
from conformance.cases.line import LineError, check_length, parse_line
from conformance.cases.rules import Invalid
from conformance.cases.step_parser import StepParser, program_of
from conformance.cases.yaml_decoder import AlreadyReported, Decoder, Section, about, except_under, read_by
from conformance.cases.yaml_tree import Node
from conformance.cases.yaml_values import DType, Numbers, Sizes, read_value
from conformance.model import dtypes
from conformance.model.case import COTANGENTS, Case, Expect, Tolerance
from conformance.model.program import Program, Step
from conformance.model.values import DTypeName, Value

_API_NAME = re.compile(rules.API_NAME)
_ANY_SCALAR = {"type": ["string", "number", "boolean", "null"]}
_ANY_VALUE = {"$ref": "#/$defs/Value"}


def _read_label(decoder: Decoder, node: Node) -> str:
    """Text as it was written: a tag `3.10` is not the number 3.1."""
    if node.text is None:
        raise Invalid(f"expected text, found {node.describe()}; put it in quotes")
    if node.plain and node.text in ("~", "null"):
        return ""
    return node.text


def _read_api(decoder: Decoder, node: Node) -> str:
    if type(node.value) is not str or not _API_NAME.fullmatch(node.value.strip()):
        advice = "write a dotted name such as paddle.sum, several in [ ], or a whole call under `call`"
        raise Invalid(f"{node.describe()} is not an API's name; {advice}")
    return node.value.strip()


def _read_call(decoder: Decoder, node: Node) -> Case:
    try:
        return parse_line(_read_label(decoder, node))
    except LineError as error:
        raise Invalid(f"in `call`, {error}") from None


def _read_steps(decoder: Decoder, node: Node) -> list[Step]:
    if type(node.value) is not list or not node.value:
        raise Invalid(f"`steps` is {node.describe()}; write a list, and start each step with '- '")
    steps: list[Step] = []
    for item in node.value:
        try:
            if item.text is None:
                raise Invalid(f"expected a line of text, found {item.describe()}; put it in quotes")
            check_length(item.text)
            parser = StepParser(item.text, earlier=steps)
            parser.step()
            parser.finish()
        except (Invalid, LineError) as error:
            decoder.mistakes.add(item.line, f"in step {len(steps) + 1}, {error}")
            raise AlreadyReported from None
        steps = parser.steps
    return steps


def _read_positional(decoder: Decoder, node: Node) -> Value:
    """An unquoted `fp32` is a dtype. Quoted text is kept, since some APIs take such words as options."""
    value = read_value(decoder, node)
    if node.plain:
        return rules.dtype_keyword(value)
    return value


def _read_dtype_keyword(decoder: Decoder, node: Node) -> Value:
    """Unquoted, an unknown dtype is a typing mistake. In quotes it is kept: a case may test that it is refused."""
    value = read_value(decoder, node)
    is_word = node.plain and type(value) is str
    if is_word and value not in rules.PYTHON_TYPES and not dtypes.canonical(value):
        raise Invalid(rules.unknown("dtype", value, dtypes.ITEM_SIZE))
    return rules.dtype_keyword(value)


Label = Annotated[str, read_by(_read_label, _ANY_SCALAR, free_text=True)]
ApiName = Annotated[str, read_by(_read_api, {"pattern": f"^{rules.API_NAME}$"})]
ApiNames = Annotated[list[ApiName], Meta(min_length=1)]
Call = Annotated[Value, read_by(_read_call, {"type": "string"}, free_text=True)]
_LINES = {"type": "array", "items": {"type": "string"}, "minItems": 1}
Steps = Annotated[Value, read_by(_read_steps, _LINES, free_text=True)]
Positional = Annotated[Value, read_by(_read_positional, _ANY_VALUE)]
KeywordName = Annotated[str, Meta(pattern="^[A-Za-z_][A-Za-z0-9_]*$")]
KeywordValue = Annotated[Value, read_by(read_value, _ANY_VALUE), except_under(dtype=_read_dtype_keyword)]
# A variable's values stay nodes. Each is read where the variable stands.
Choice = Annotated[Value, read_by(lambda decoder, node: node, free_text=True)]
Choices = Annotated[list[Choice], Meta(min_length=1)]
Outputs = Annotated[list[Annotated[int, Meta(ge=0)]], Meta(min_length=1)]
Cotangent = Literal[COTANGENTS]  # type: ignore[valid-type]
Bound = Annotated[float, Meta(ge=0, le=sys.float_info.max)]


class Gradients(Section):
    """Which gradients are compared, and how."""

    outputs: Annotated[Outputs | UnsetType, about("The outputs to differentiate, counting from 0.", [0])] = UNSET
    order: Annotated[Literal[1, 2], about("2 also compares the gradients of the gradients.")] = 1
    cotangent: Annotated[Cotangent, about("The gradient that is fed to each output.")] = "random"

    def selection(self) -> bool | tuple[int, ...]:
        if self.outputs is UNSET:
            return True
        return tuple(sorted(set(self.outputs)))


class Expectation(Section):
    """Pins on the first output, checked on top of the oracle's answer."""

    dtype: DType | UnsetType = UNSET
    shape: Annotated[Sizes | UnsetType, about("[] is 0-d.", [2, 3])] = UNSET
    values: Numbers = UNSET
    error: Annotated[bool, about("The call must raise.")] = False

    def __post_init__(self) -> None:
        if self.values is not UNSET:
            rules.flatten(self.values)
        if self.error and self.pins():
            raise Invalid("`expect` has `error: true` and also pins the answer; keep one of them")

    def pins(self) -> dict[str, Value]:
        pins: dict[str, Value] = {"dtype": self.dtype, "shape": self.shape}
        if self.values is not UNSET:
            pins["values"] = render(self.values)
        return {name: pin for name, pin in pins.items() if pin is not UNSET}

    def value(self) -> Expect | None:
        if not self.error and not self.pins():
            return None
        return Expect(**self.pins(), error=self.error)


class Bounds(Section):
    """Replaces the computed allowance."""

    rtol: Annotated[Bound | UnsetType, about("Relative; 0 if absent.", 0.001)] = UNSET
    atol: Annotated[Bound | UnsetType, about("Absolute; 0 if absent.", 0.001)] = UNSET
    bitwise: Annotated[bool | UnsetType, about("The bits must be equal.")] = UNSET

    def value(self) -> Tolerance | None:
        if self == Bounds():
            return None
        return Tolerance(_bound(self.rtol), _bound(self.atol), self.bitwise is True)


def _bound(given: float | UnsetType) -> float:
    if given is UNSET:
        return 0.0
    return abs(float(given))  # -0.0 would give another id


class Entry(Section):
    """A case, or with a matrix or several APIs, a case for each combination."""

    name: Annotated[Label, about("Shown in reports and matched by -k.")] = ""
    api: Annotated[ApiName | ApiNames | UnsetType, about("One API's name, or several.", "paddle.sum")] = UNSET
    call: Annotated[Call, about("A whole call in the one-line format, in place of api, args and kwargs.")] = UNSET
    steps: Annotated[Steps, about("Lines that may bind names. `api` may name the one under test.")] = UNSET
    matrix: Annotated[
        dict[str, Choices] | None,
        about("Every combination is a case. $name stands for a whole value.", {"dtype": ["float32", "float64"]}),
    ] = None
    args: Annotated[
        list[Positional] | UnsetType | None,
        about("Positional arguments. Named ones go under kwargs.", [{"shape": [2, 3]}, 1]),
    ] = UNSET
    kwargs: Annotated[
        dict[KeywordName, KeywordValue] | UnsetType | None,
        about("Keyword arguments.", {"axis": 0}),
    ] = UNSET
    grad: Annotated[bool | Gradients, about("false compares no gradients.")] = True
    infer: Annotated[bool, about("Also compare the shapes and dtypes that are inferred without running.")] = False
    expect: Annotated[Expectation | None, about("Pins on the first output, or that the call must raise.")] = None
    tolerance: Annotated[Bounds | None, about("Replaces the computed allowance.")] = None
    tags: Annotated[Label | list[Label], about("Matched by -k.")] = ""
    ref: Annotated[Label, about("A link to a report or a fix.")] = ""

    def __post_init__(self) -> None:
        if self.call is not UNSET:
            for key in ("api", "args", "kwargs", "steps"):
                if getattr(self, key) is not UNSET:
                    raise Invalid(f"a case has both `call` and `{key}`; keep one of them", key)
        elif self.steps is not UNSET:
            for key in ("args", "kwargs"):
                if getattr(self, key) is not UNSET:
                    raise Invalid(f"a case has both `steps` and `{key}`; keep one of them", key)
            self._programs()
        elif self.api is UNSET:
            raise Invalid("a case names no API; add `api` or `call`")
        if self.args and type(self.args[0]) is DTypeName:
            cause = "a tensor needs a shape or values, as in {shape: [2, 3]}; to pass a dtype first, use `call`"
            raise Invalid(cause, "args")

    def cases(self, source: str) -> list[Case]:
        gradients = Gradients()
        grad: bool | tuple[int, ...]
        if isinstance(self.grad, Gradients):
            gradients = self.grad
            grad = gradients.selection()
        else:
            grad = self.grad
        expect = self.expect.value() if self.expect else None
        tolerance = self.tolerance.value() if self.tolerance else None
        return [
            program_case(
                program,
                grad=grad,
                order=gradients.order,
                cotangent=gradients.cotangent,
                infer=self.infer,
                expect=expect,
                tolerance=tolerance,
                name=self.name,
                tags=tuple(tag for tag in _as_list(self.tags) if tag),
                ref=self.ref,
                source=source,
            )
            for program in self._programs()
        ]

    def _programs(self) -> list[Program]:
        if self.call is not UNSET:
            return [self.call.program]
        apis = [""] if isinstance(self.api, UnsetType) else _as_list(self.api)
        if self.steps is not UNSET:
            return [program_of(self.steps, api) for api in apis]
        return [Program((Step(api, tuple(self.args or ()), self.kwargs or {}),), api) for api in apis]


def _as_list(given: str | list[str]) -> list[str]:
    if isinstance(given, str):
        return [given]
    return given
