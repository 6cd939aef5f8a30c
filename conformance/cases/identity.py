"""The canonical one-line text of a call, and the case id that is hashed from it.

Ids are stored in baselines and run folders, so the text of an existing call must never change.
"""

import hashlib
import math
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from conformance.model.case import Case, Expect, Tolerance
from conformance.model.program import Program, Step
from conformance.model.values import DTypeName, Place, TensorSpec, TypeName, Value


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
    args, kwargs = tuple(args), dict(kwargs or {})
    head = api + "(" + "".join([render(value) + ", " for value in args])
    named = [f"{key}={render(value)}, " for key, value in kwargs.items()]
    identity = head + "".join(sorted(named)) + ")"
    if grad is not True:
        identity += f" grad={render(grad)}"
    if expect is not None:
        identity += f" expect={expect.dtype},{render(expect.shape)},{expect.values},{expect.error}"
    if tolerance is not None:
        identity += f" tolerance={float(tolerance.rtol)!r},{float(tolerance.atol)!r},{tolerance.bitwise}"
    if order != 1:
        identity += f" order={order}"
    if cotangent != "random":
        identity += f" cotangent={cotangent}"
    if infer:
        identity += " infer"
    call = head + "".join(named) + ")"
    return Case(
        digest(identity),
        call,
        Program((Step(api, args, kwargs),)),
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


def revise(case: Case, **changes: Any) -> Case:
    """A copy of a case with some of `make_case`'s arguments changed, and an id to match."""
    fields = ("api", "args", "kwargs", *Case.__struct_fields__[3:])  # all but the id, the call and the program
    kept = {field: getattr(case, field) for field in fields}
    return make_case(**(kept | changes))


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
        return f"{'-' * (value < 0)}math.inf" if math.isinf(value) else repr(value)
    if kind is str:
        # The format's strings have no escapes, so other text gets a form of its own.
        plain = value.isprintable() and '"' not in value
        return f'"{value}"' if plain else f'text("{quote(value, safe=" ", errors="surrogatepass")}")'
    if kind is list:
        return f"list[{_items(value)}]"
    if kind is tuple:
        return f"tuple({_items(value)})"
    if kind is slice:
        return f"slice({render(value.start)},{render(value.stop)},{render(value.step)})"
    if kind is complex:
        return f"complex({render(value.real)},{render(value.imag)})"
    for named, word in ((DTypeName, "Dtype"), (TypeName, "type"), (Place, "Place")):
        if kind is named:
            return f"{word}({value.name})"
    raise TypeError(f"a case cannot hold {value!r}, of type {kind.__name__}")


def _items(values: Iterable[Value]) -> str:
    return "".join([render(item) + "," for item in values])


def _tensor(spec: TensorSpec) -> str:
    text = f'Tensor({list(spec.shape)},"{spec.dtype}"'
    if spec.place is not None:
        text += f",place=Place({spec.place})"
    if spec.strides is not None:
        text += f",strides={list(spec.strides)}"
    if spec.values is not None:
        text += f",values=[{','.join(map(render, spec.values))}]"
    if spec.range is not None:
        ends = (
            int(end) if isinstance(end, float) and end.is_integer() and abs(end) < 2**53 else end for end in spec.range
        )
        text += f",range=[{','.join(map(render, ends))}]"
    if spec.fill is not None:
        text += f',fill="{spec.fill}"'
    if spec.layout != "contiguous":
        text += f',layout="{spec.layout}"'
    return text + (")" if spec.grad else ",grad=False)")
