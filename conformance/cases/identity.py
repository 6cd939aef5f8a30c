"""The canonical one-line text of a call, and the case id that is hashed from it.

Ids are stored in baselines and run folders, so the text of an existing call must never change.
"""

import functools
import hashlib
import math
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from conformance.model.case import Case, Expect, Tolerance
from conformance.model.program import Program, Step
from conformance.model.values import DTypeName, Place, TensorSpec, TypeName, Value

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
    # The order of keywords does not count. An option counts only off its default, so new options keep old ids.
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
