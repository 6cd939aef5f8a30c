"""torch's declarations. The answer is always the same call in eager torch, so they only describe inputs and ties."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

from conformance.declare import Draw, DType, Param, Tensor, torch
from conformance.model.values import DTypeName
from conformance.spec import registry
from conformance.spec.allowed import is_listed
from conformance.spec.borrowing import Borrowed

_CONVENTIONS = "The answer is that of the same call in eager torch on the CPU."
_NEVER_SWEPT = {"requires_grad", "pin_memory", "sparse_grad", "sparse"}


class _TorchDType(DType):
    """torch takes no string for a dtype."""

    def draw(self, d: Draw, name: str) -> Any:
        drawn = super().draw(d, name)
        return DTypeName(drawn) if isinstance(drawn, str) else drawn


def mirror(
    apis: str,
    family: str,
    signature: Callable[..., Any],
    *,
    names: Mapping[str, str] | None = None,
    fixed: Mapping[str, Any] | None = None,
    method: bool = True,
    in_place: bool = True,
    **options: Any,
) -> None:
    """Declare APIs under `torch` from the declaration of `paddle.<family>`, with the parameters of `signature`.

    Methods and in-place forms come along where torch has them. `options` are as in `op`.
    """
    borrowed = Borrowed(family, signature, names, fixed)
    first = next(iter(borrowed.inner.values()))
    if "inplace" in borrowed.inner:
        options = {"writes": first, "changes_if": "inplace"} | options
    declaration = borrowed.declaration(signature, {"either": None} | options)
    for name, param in declaration.described.items():
        if isinstance(param, Tensor):
            declaration.described[name] = replace(param, tangent=None)  # both sides share a gradient out alike
        elif isinstance(param, DType):
            declaration.described[name] = _TorchDType(param.options)
    declaration.described |= {name: Param() for name in _NEVER_SWEPT & borrowed.inner.keys()}

    def register(api: str, **changes: Any) -> None:
        def same_call(args: dict[str, Any]) -> Any:
            bound = borrowed.in_own_order(args)
            return reduce(getattr, api.split(".")[1:], torch)(*bound.args, **bound.kwargs)

        answer = borrowed.answer(same_call, _CONVENTIONS)
        form = declaration.copy(api, **changes)
        form.torch_answer = answer
        registry.register(form)

    for name in apis.split():
        register(f"torch.{name}")
        spaces = ["torch.", "torch.Tensor."] if method and "." not in name else ["torch."]
        for api in [space + name for space in spaces[1:] if is_listed(space + name)]:
            register(api)
        for api in [f"{space}{name}_" for space in spaces if in_place and is_listed(f"{space}{name}_")]:
            register(api, writes=first, changes_if="", reshapes=True, promotes=False)
