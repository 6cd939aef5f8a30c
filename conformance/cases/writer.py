"""Cases as YAML that reads back to the same ids, names and tags."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import TextIO

from msgspec import structs

from conformance.cases.identity import step_text, usual_api
from conformance.cases.line import parse_value
from conformance.cases.text import encodable
from conformance.cases.yaml_scalars import resolve
from conformance.cases.yaml_tree import VARIABLE
from conformance.model import dtypes
from conformance.model.case import Case, Expect, Tolerance
from conformance.model.text import escaped
from conformance.model.values import DTypeName, Place, TensorSpec, TypeName, Value

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./-]*")
_BOOLEANS_ELSEWHERE = ("y", "n", "yes", "no", "on", "off")  # to YAML 1.1 readers
_FORM_KEYS = {DTypeName: "dtype", TypeName: "type", Place: "place"}


def write_cases(cases: Iterable[Case], file: TextIO) -> int:
    """Write a case file, and return how many cases it holds."""
    count = 0
    for case in cases:
        if count == 0:
            file.write("cases:\n")
        file.write(case_to_yaml(case, indent="  "))
        count += 1
    if not count:
        file.write("cases: []\n")
    return count


def case_to_yaml(case: Case, indent: str = "") -> str:
    """One item of a list of cases, which is also a whole case file."""
    fields = {}
    if case.name:
        fields["name"] = _text(encodable(case.name))
    fields |= _program(case, indent)
    if grad := _grad(case):
        fields["grad"] = grad
    if case.infer:
        fields["infer"] = "true"
    if case.expect is not None:
        fields["expect"] = _expect(case.expect)
    if case.tolerance is not None:
        fields["tolerance"] = _tolerance(case.tolerance)
    if case.tags:
        fields["tags"] = _value([encodable(tag) for tag in case.tags])
    if case.ref:
        fields["ref"] = _text(encodable(case.ref))
    lines = [f"{key}:{text}\n" if key == "steps" else f"{key}: {text}\n" for key, text in fields.items()]
    return f"{indent}- " + f"{indent}  ".join(lines)


def _program(case: Case, indent: str) -> dict[str, str]:
    """The fields that say what is called."""
    fields = {}
    steps = case.program.steps
    if len(steps) > 1:
        if case.api != usual_api(steps):
            fields["api"] = _text(case.api)
        fields["steps"] = "".join(f"\n{indent}    - {_text(step_text(step))}" for step in steps)
    elif not case.program.is_single_call:
        fields["call"] = _text(case.call)
    elif 'text("' in case.call or (case.args and type(case.args[0]) is DTypeName):
        # YAML has no lone surrogates, and takes a leading {dtype: ...} for a tensor that lacks its shape.
        fields["call"] = _text(case.call)
    else:
        fields["api"] = _text(case.api)
        if case.args:
            fields["args"] = _value(list(case.args))
        if case.kwargs:
            fields["kwargs"] = _mapping({key: _keyword(key, value) for key, value in case.kwargs.items()})
    return fields


def _grad(case: Case) -> str:
    """Empty for the default."""
    if not case.grad:
        return "false"
    fields: dict[str, Value] = {}
    if case.grad is not True:
        fields["outputs"] = case.grad
    if case.order != 1:
        fields["order"] = case.order
    if case.cotangent != "random":
        fields["cotangent"] = case.cotangent
    if not fields:
        return ""
    return _section(fields)


def _tolerance(tolerance: Tolerance) -> str:
    return _section(
        {"rtol": float(tolerance.rtol), "atol": float(tolerance.atol), "bitwise": tolerance.bitwise or None}
    )


def _keyword(key: str, value: Value) -> str:
    if key == "dtype" and type(value) is str and value not in dtypes.ITEM_SIZE:
        return _text(value, quote=True)  # the reader takes an unquoted one for a typing mistake
    return _value(value)


def _value(value: Value) -> str:
    kind = type(value)
    if kind is TensorSpec:
        return _tensor(value)
    if kind is str:
        is_dtype_alias = dtypes.canonical(value) not in (None, value)
        return _text(value, quote=is_dtype_alias)
    if kind is bool or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    if kind is float:
        return _float(value)
    if kind is list:
        return f"[{', '.join(map(_value, value))}]"
    if kind is tuple:
        return f"{{tuple: {_value(list(value))}}}"
    if kind is slice:
        return f"{{slice: {_value([value.start, value.stop, value.step])}}}"
    if kind is complex:
        return f"{{complex: {_value([value.real, value.imag])}}}"
    if kind in _FORM_KEYS:
        return f"{{{_FORM_KEYS[kind]}: {_text(value.name)}}}"
    return repr(value)  # an integer or Ellipsis


def _float(value: float) -> str:
    """Spelt so that every YAML reader takes it for a float."""
    text = repr(value)
    if not math.isfinite(value):
        return text.replace("inf", ".inf").replace("nan", ".nan")
    if "." in text:
        return text
    return text.replace("e", ".0e")


def _text(text: str, quote: bool = False) -> str:
    if not quote and _PLAIN.fullmatch(text) and resolve(text) == text and text.lower() not in _BOOLEANS_ELSEWHERE:
        return text
    if VARIABLE.fullmatch(text):
        text = "$" + text
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    # Python's escapes are also those of YAML's double quotes.
    return '"' + escaped(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _mapping(fields: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {text}" for key, text in fields.items()) + "}"


def _tensor(spec: TensorSpec) -> str:
    fields = structs.asdict(spec)
    if spec.layout == "contiguous":
        del fields["layout"]
    if spec.grad:
        del fields["grad"]
    return _section(fields)


def _expect(expect: Expect) -> str:
    values = None
    if expect.values is not None:
        values = parse_value(expect.values)
    return _section({"dtype": expect.dtype, "shape": expect.shape, "values": values, "error": expect.error or None})


def _section(fields: Mapping[str, Value]) -> str:
    """A mapping without the fields that are None. Shapes and other tuples are written as plain lists."""
    written = {}
    for key, value in fields.items():
        if type(value) is tuple:
            written[key] = _value(list(value))
        elif value is not None:
            written[key] = _value(value)
    return _mapping(written)
