"""From the recorder's lines to cases."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from msgspec.structs import replace

from conformance.cases import rules
from conformance.cases.identity import make_case, render, revise
from conformance.cases.line import LineError, parse_line
from conformance.frameworks.registry import find_class
from conformance.model.case import TRACED, Case
from conformance.model.values import DTypeName, Name, Value
from conformance.spec.allowed import is_listed
from conformance.spec.instances import is_new, new
from conformance.spec.step_writer import StepWriter

_OPTIMIZER_STEPS = 2  # the second shows what the first kept


class Record(TypedDict, total=False):
    """One call, as hook/recorder.py writes it. It is read with `json`, since its floats may be NaN or infinite."""

    number: str
    api: str
    args: list[object]
    kwargs: dict[str, object]
    site: str  # the program's line that made the call, or that built the object
    # Of an object, which was built with `args` and `kwargs`:
    call: dict[str, Any]  # the arguments of a layer's call
    training: bool
    parameter: dict[str, object]  # one that an optimizer updated
    group: dict[str, object]  # the settings of that parameter's group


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
    if "call" in record or "parameter" in record:
        return _object_case(record)
    return _function_case(record)


def _function_case(record: Record) -> Case:
    if not is_listed(record["api"]):
        raise rules.Invalid("a layer calls this kernel, which no public function matches")
    args, kwargs = _value(record["args"]), _keywords(record["kwargs"])
    if any(map(is_new, [*args, *kwargs.values()])):
        raise rules.Invalid("an argument that is an object")
    # Read back, so that whatever is written is known to be a valid case with this id.
    read = parse_line(make_case(record["api"], args, kwargs).call)
    return make_case(read.api, read.args, read.kwargs, name=record["site"], tags=(TRACED,))


def _object_case(record: Record) -> Case:
    """A layer's call, or steps of an optimizer on one parameter, with given gradients."""
    kind = find_class(record["api"])
    if kind is None:
        raise rules.Invalid("its class is not declared")
    writer = StepWriter(kind.constructor, {})
    if "call" in record:
        _write_layer_call(writer, kind.name, record)
    else:
        _write_optimizer_steps(writer, kind.name, record)
    case = parse_line("; ".join(writer.lines))
    # A program that evaluates a layer seldom differentiates it, and a fused kernel may then keep nothing for that.
    return revise(case, grad=record.get("training", True), name=record["site"], tags=(TRACED,))


def _write_layer_call(writer: StepWriter, api: str, record: Record) -> None:
    layer = f"{api}({_spelled(writer, record)})"
    if not record["training"]:
        layer += ".eval()"
    writer.lines.append(f"{layer}({_spelled(writer, record['call'])})")


def _write_optimizer_steps(writer: StepWriter, api: str, record: Record) -> None:
    parameter = replace(_value(record["parameter"]), strides=None)
    parameters: Value = [Name("p")]
    if record["group"]:
        parameters = [{"params": parameters, **_keywords(record["group"])}]
    writer.add("p = {}", parameter)
    writer.lines.append(f"optimizer = {api}({_spelled(writer, record, parameters=parameters)})")
    for step in range(_OPTIMIZER_STEPS):
        if step:
            writer.lines.append("optimizer.clear_grad()")
        writer.add("p.backward({})", parameter)
        writer.lines.append("optimizer.step()")


def _spelled(writer: StepWriter, call: Mapping[str, Any], **more: Value) -> str:
    """The arguments of a call. The objects among them are built by earlier steps."""
    words = [render(writer.named("part", value)) for value in _value(call["args"])]
    named = _keywords(call["kwargs"]) | more
    return ", ".join(words + [f"{name}={render(writer.named(name, value))}" for name, value in named.items()])


def _keywords(written: Mapping[str, object]) -> dict[str, Value]:
    return {name: _value(value) for name, value in written.items()}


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
        case "object":
            api = content["api"].removeprefix("paddle.")
            return new(api, *_value(content["args"]), **_keywords(content["kwargs"]))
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
