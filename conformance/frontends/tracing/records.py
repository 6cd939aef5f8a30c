"""From the recorder's lines to cases."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from conformance.cases import rules
from conformance.cases.identity import make_case
from conformance.cases.line import LineError, parse_line
from conformance.model.case import Case
from conformance.model.values import DTypeName, Value
from conformance.spec.allowed import is_listed


class Record(TypedDict):
    """One call, as hook/recorder.py writes it. It is read with `json`, since its floats may be NaN or infinite."""

    number: str
    api: str
    args: list[object]
    kwargs: dict[str, object]
    site: str  # the program's line that made the call


@dataclass
class Recording:
    cases: dict[str, Case] = field(default_factory=dict)
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)  # distinct calls, by API and cause


def read_recording(path: Path) -> Recording:
    recording = Recording()
    records: dict[str, Record] = {}
    with path.open("rb") as lines:
        for line in filter(bytes.strip, lines):
            try:
                record = json.loads(line)
            except ValueError:
                recording.left_out["a call", "a record that was cut short"] += 1
                continue
            if "retracts" in record:
                records.pop(record["retracts"], None)
            else:
                records[record["number"]] = record
    refused = set()  # several processes may have made one call
    for record in records.values():
        try:
            case = _case(record)
            recording.cases.setdefault(case.id, case)
        except (rules.Invalid, LineError) as error:
            refused.add((record["api"], str(error), json.dumps([record["args"], record["kwargs"]])))
    recording.left_out.update((api, cause) for api, cause, _ in refused)
    return recording


def _case(record: Record) -> Case:
    if not is_listed(record["api"]):
        raise rules.Invalid("a layer calls this kernel, which no public function matches")
    kwargs = {name: _value(value) for name, value in record["kwargs"].items()}
    # Read back, so that whatever is written is known to be a valid case with this id.
    read = parse_line(make_case(record["api"], _value(record["args"]), kwargs).call)
    return make_case(read.api, read.args, read.kwargs, name=record["site"], tags=("traced",))


def _value(value: Any) -> Value:
    """JSON has lists and scalars. Any other value is written as {form: content}."""
    if type(value) is list:
        return [_value(item) for item in value]
    if type(value) is not dict:
        return value
    ((form, content),) = value.items()
    match form:
        case "tensor":
            return _tensor(content)
        case "tuple":
            return tuple(_value(content))
        case "slice":
            return slice(*_value(content))
        case "complex":
            return complex(*content)
        case "ellipsis":
            return Ellipsis
        case "dtype":
            return DTypeName(rules.dtype_name(content))
        case "type":
            return rules.type_name(content)
        case "place":
            return rules.place(content)
    raise rules.Invalid(content)  # the form "other", which says what the value was


def _tensor(described: dict[str, Any]) -> Value:
    fields = dict(described)
    fields.update(shape=rules.dims(described["shape"]), dtype=rules.dtype_name(described["dtype"]))
    strides = fields.pop("strides", None)
    if strides is not None and min(strides) < 0:  # a case cannot run backwards, but it can still be a view
        fields["layout"] = "strided"
    elif strides is not None:
        fields["strides"] = tuple(strides)
    return rules.tensor(fields)
