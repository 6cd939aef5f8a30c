"""The canonical one-line text of a call, and the case id that is hashed from it.

Ids are stored in baselines and run folders, so the text of an existing call must never change.
"""

import functools
import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from conformance.model.case import Case, Expect, Tolerance
from conformance.model.program import CALLED, Link, Program, Step
from conformance.model.values import DTypeName, Name, Place, TensorSpec, TypeName, Value
from conformance.wire.steps import AS_ARRAY

TESTING = "testing"  # the last word of steps, before the API under test where that is not the usual one

_OPTIONS = [field for field in Case.__struct_fields__ if field not in ("id", "call", "program")]
_INFINITIES = {math.inf: "math.inf", -math.inf: "-math.inf"}
_NAMED_FORMS = {DTypeName: "Dtype", TypeName: "type", Place: "Place"}


def make_case(
    api: str,
    args: Iterable[Value] = (),
    kwargs: Mapping[str, Value] | None = None,
    *,
    grad: bool | tuple[int, ...] = True,
    expect: Expect | None = None,
    tolerance: Tolerance | None = None,
    name: str = "",
    tags: tuple[str, ...] = (),
    source: str = "",
    ref: str = "",
    order: int = 1,
    cotangent: str = "random",
    infer: bool = False,
) -> Case:
    args = tuple(args)
    kwargs = dict(kwargs or {})
    head = api + "(" + "".join([render(value) + ", " for value in args])
    named = [f"{key}={render(value)}, " for key, value in kwargs.items()]
    # The order of keywords does not count.
    identity = head + "".join(sorted(named)) + ")" + _options_text(grad, expect, tolerance, order, cotangent, infer)
    call = head + "".join(named) + ")"
    return Case(
        digest(identity),
        call,
        Program((Step(api, args, kwargs),), api),
        grad,
        expect,
        tolerance,
        name,
        tags,
        source,
        ref,
        order,
        cotangent,
        infer,
    )


def _options_text(
    grad: bool | tuple[int, ...],
    expect: Expect | None,
    tolerance: Tolerance | None,
    order: int,
    cotangent: str,
    infer: bool,
) -> str:
    """An option counts only off its default, so new options keep old ids."""
    text = ""
    if grad is not True:
        text += f" grad={render(grad)}"
    if expect is not None:
        text += f" expect={expect.dtype},{render(expect.shape)},{expect.values},{expect.error}"
    if tolerance is not None:
        text += f" tolerance={float(tolerance.rtol)!r},{float(tolerance.atol)!r},{tolerance.bitwise}"
    if order != 1:
        text += f" order={order}"
    if cotangent != "random":
        text += f" cotangent={cotangent}"
    if infer:
        text += " infer"
    return text


def program_case(program: Program, **options: Any) -> Case:
    """The case of any program. The options are those of `make_case`."""
    if program.is_single_call:
        step = program.steps[0]
        return make_case(step.api, step.args, step.kwargs, **options)
    case = Case("", _program_text(program, sort=False), program, **options)
    chosen = _options_text(case.grad, case.expect, case.tolerance, case.order, case.cotangent, case.infer)
    return replace(case, id=digest(_program_text(program, sort=True) + chosen))


def revise(case: Case, **changes: Any) -> Case:
    """A copy of a case with its `program` or some of `make_case`'s arguments changed, and an id to match."""
    options = {field: getattr(case, field) for field in _OPTIONS}
    if "program" in changes or not case.program.is_single_call:
        return program_case(**({"program": case.program} | options | changes))
    call: dict[str, Any] = {"api": case.api, "args": case.args, "kwargs": case.kwargs}
    return make_case(**(call | options | changes))


def usual_api(steps: Sequence[Step]) -> str:
    """The last class that the steps build, or else their first API, or else their first method; or ""."""
    apis = [step.api for step in steps if step.api]
    classes = [api for api in apis if api.rpartition(".")[2][:1].isupper()]
    if classes:
        return classes[-1]
    return next(iter(apis + methods_of(steps)), "")


def methods_of(steps: Sequence[Step]) -> list[str]:
    """The members that the steps use, named as a tensor's methods."""
    return [f"paddle.Tensor.{link.member}" for step in steps for link in step.links]


def _program_text(program: Program, sort: bool) -> str:
    lines = [step_text(step, sort) for step in program.steps]
    if program.api != usual_api(program.steps):
        lines.append(f"{TESTING} {program.api}")
    return "; ".join(lines)


def step_text(step: Step, sort: bool = False) -> str:
    """With `sort`, keywords are in the order of their names."""

    def arguments(part: Step | Link) -> str:
        named = [f"{key}={render(value)}" for key, value in part.kwargs.items()]
        if sort:
            named.sort()
        return "(" + ", ".join([*map(render, part.args), *named]) + ")"

    text = step.api + arguments(step) if step.api else render(step.args[0])
    for link in step.links:
        if link.member != CALLED:
            text += f".{link.member}"
        if not link.is_attribute:
            text += arguments(link)
    if step.binds:
        return f"{', '.join(step.binds)} = {text}"
    return text


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "backslashreplace"), digest_size=8).hexdigest()


def render(value: Value) -> str:
    """A value in the one-line format."""
    kind = type(value)
    if kind is TensorSpec:
        return _tensor(value)
    if kind is int or kind is bool or value is None or value is Ellipsis:
        return repr(value)
    if kind is float:
        return _INFINITIES.get(value) or repr(value)
    if kind is str:
        return _string(value)
    if kind is list:
        return f"list[{_items(value)}]"
    if kind is tuple:
        return f"tuple({_items(value)})"
    if kind is slice:
        return f"slice({render(value.start)},{render(value.stop)},{render(value.step)})"
    if kind is complex:
        return f"complex({render(value.real)},{render(value.imag)})"
    if kind in _NAMED_FORMS:
        return f"{_NAMED_FORMS[kind]}({value.name})"
    if kind is Name:
        return str(value.name)
    if kind is dict:
        return "dict(" + "".join([f"{key}={render(item)}," for key, item in value.items()]) + ")"
    raise TypeError(f"a case cannot hold {value!r}, of type {kind.__name__}")


def _string(text: str) -> str:
    if text.isprintable() and '"' not in text:
        return f'"{text}"'
    # The format's strings have no escapes, so other text gets a form of its own.
    encoded = quote(text, safe=" ", errors="surrogatepass")
    return f'text("{encoded}")'


def _items(values: Iterable[Value]) -> str:
    return "".join([render(item) + "," for item in values])


def _tensor(spec: TensorSpec) -> str:
    if spec.place == AS_ARRAY:
        plain = TensorSpec(spec.shape, spec.dtype, spec.values, spec.range, spec.fill)
        return "Array" + _tensor(plain).removeprefix("Tensor")
    text = _tensor_head(tuple(spec.shape), spec.dtype)
    if spec.place is not None:
        text += f",place=Place({spec.place})"
    if spec.strides is not None:
        text += f",strides={list(spec.strides)}"
    if spec.values is not None:
        text += f",values=[{','.join(map(render, spec.values))}]"
    if spec.range is not None:
        text += f",range=[{','.join(map(_range_end, spec.range))}]"
    if spec.fill is not None:
        text += f',fill="{spec.fill}"'
    if spec.layout != "contiguous":
        text += f',layout="{spec.layout}"'
    if not spec.grad:
        text += ",grad=False"
    return text + ")"


@functools.lru_cache(maxsize=20_000)  # a long list repeats few shapes, and printing one is slow
def _tensor_head(shape: tuple[int, ...], dtype: str) -> str:
    return f'Tensor([{", ".join(map(str, shape))}],"{dtype}"'


def _range_end(end: float) -> str:
    """The ranges [0, 1] and [0.0, 1.0] give the same values, so they get the same text."""
    if isinstance(end, float) and end.is_integer() and abs(end) < 2**53:
        return render(int(end))
    return render(end)
