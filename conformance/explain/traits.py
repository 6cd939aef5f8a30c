"""What can be read off a case. A group says "only for float16" only if each of its cases has that trait."""

from typing import NamedTuple

from conformance.cases.identity import render
from conformance.generate.tensors import strides_of
from conformance.model.case import Case

LONG = 6  # a dimension this long is worth a mention


class Trait(NamedTuple):
    kind: str
    detail: str | int = ""  # a tensor's position, a dtype, or a keyword


def traits_of(case: Case) -> frozenset[Trait]:
    tensors = case.tensors()
    traits = set()
    for position, tensor in enumerate(tensors):
        traits.add(Trait("dtype", tensor.dtype))
        if not tensor.size:
            traits.add(Trait("empty", position))
        if not tensor.shape:
            traits.add(Trait("0-d", position))
        if strides_of(tensor):
            traits.add(Trait("strided", position))
        if max(tensor.shape, default=0) >= LONG:
            traits.add(Trait("long"))
    if len({tensor.shape for tensor in tensors}) > 1:
        traits.add(Trait("broadcast"))
    for key, value in case.program.keywords().items():
        traits.add(Trait("keyword", key))
        if isinstance(value, bool | str):
            traits.add(Trait("keyword", f"{key}={render(value)}"))
    if isinstance(case.grad, tuple):
        traits.add(Trait("some outputs"))
    return frozenset(traits)
