"""Cases as YAML that reads back to the same ids, names and tags."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import TextIO

from conformance.cases.line import parse_value
from conformance.cases.text import encodable
from conformance.cases.yaml_scalars import resolve
from conformance.cases.yaml_tree import VARIABLE
from conformance.model import dtypes
from conformance.model.case import Case, Expect
from conformance.model.values import DTypeName, Place, TensorSpec, TypeName, Value

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./-]*")
_BOOLEANS_ELSEWHERE = ("y", "n", "yes", "no", "on", "off")  # to YAML 1.1 readers
_FORM_KEYS = {DTypeName: "dtype", TypeName: "type", Place: "place"}


def write_cases(cases: Iterable[Case], file: TextIO) -> int:
    """Write a case file, and return how many cases it holds."""
    count = 0
    for count, case in enumerate(cases, 1):
        file.write("cases:\n" * (count == 1) + case_to_yaml(case, indent="  "))
    if not count:
        file.write("cases: []\n")
    return count


def case_to_yaml(case: Case, indent: str = "") -> str:
    """One item of a list of cases, which is also a whole case file."""
    fields = {"name": _text(encodable(case.name))} if case.name else {}
    if 'text("' in case.call or (case.args and type(case.args[0]) is DTypeName):
        # YAML has no lone surrogates, and takes a leading {dtype: ...} for a tensor that lacks its shape.
        fields["call"] = _text(case.call)
    else:
        fields["api"] = _text(case.api)
        if case.args:
            fields["args"] = _value(list(case.args))
        if case.kwargs:
            fields["kwargs"] = _mapping({key: _keyword(key, value) for key, value in case.kwargs.items()})
    if case.grad is not True:
        fields["grad"] = _mapping({"outputs": _value(list(case.grad))}) if case.grad else "false"
    if case.expect is not None:
        fields["expect"] = _expect(case.expect)
    if case.tolerance is not None:
        bounds = {"rtol": _value(float(case.tolerance.rtol)), "atol": _value(float(case.tolerance.atol))}
        fields["tolerance"] = _mapping(bounds | ({"bitwise": "true"} if case.tolerance.bitwise else {}))
    if case.tags:
        fields["tags"] = _value([encodable(tag) for tag in case.tags])
    if case.ref:
        fields["ref"] = _text(encodable(case.ref))
    return f"{indent}- " + f"{indent}  ".join(f"{key}: {text}\n" for key, text in fields.items())


def _keyword(key: str, value: Value) -> str:
    unknown_dtype = key == "dtype" and type(value) is str and value not in dtypes.ITEM_SIZE
    return _text(value, quote=True) if unknown_dtype else _value(value)


def _value(value: Value) -> str:
    kind = type(value)
    if kind is TensorSpec:
        return _tensor(value)
    if kind is str:
        return _text(value, quote=dtypes.canonical(value) not in (None, value))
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
    if not math.isfinite(value):
        return repr(value).replace("inf", ".inf").replace("nan", ".nan")
    return repr(value) if "." in repr(value) else repr(value).replace("e", ".0e")


def _text(text: str, quote: bool = False) -> str:
    if not quote and _PLAIN.fullmatch(text) and resolve(text) == text and text.lower() not in _BOOLEANS_ELSEWHERE:
        return text
    if VARIABLE.fullmatch(text):
        text = "$" + text
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in text) + '"'


def _mapping(fields: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{key}: {text}" for key, text in fields.items()) + "}"


def _tensor(spec: TensorSpec) -> str:
    fields: dict[str, Value] = {
        "shape": spec.shape,
        "dtype": spec.dtype,
        "values": spec.values,
        "range": spec.range,
        "fill": spec.fill,
        "layout": None if spec.layout == "contiguous" else spec.layout,
        "strides": spec.strides,
        "grad": None if spec.grad else False,
        "place": spec.place,
    }
    return _present(fields)


def _expect(expect: Expect) -> str:
    values = None if expect.values is None else parse_value(expect.values)
    return _present({"dtype": expect.dtype, "shape": expect.shape, "values": values, "error": expect.error or None})


def _present(fields: Mapping[str, Value]) -> str:
    given = {key: list(value) if type(value) is tuple else value for key, value in fields.items() if value is not None}
    return _mapping({key: _value(value) for key, value in given.items()})
