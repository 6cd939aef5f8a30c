"""Variants of a case that already exists. Screening by the oracle decides which of them are valid."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from msgspec.structs import replace

from conformance.cases.identity import revise
from conformance.model.case import Case
from conformance.model.dtypes import is_inexact
from conformance.model.values import FILLS, TensorSpec, Value, map_leaves, tensors_in
from conformance.spec.aspects import INVALID
from conformance.spec.binding import bind, receiver_first
from conformance.spec.declaration import Declaration
from conformance.spec.layouts import layouts_for
from conformance.spec.params import Param, Tensor
from conformance.spec.rules import Unspecified

BIG = 2**31 + 1
LARGE_SIZES = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 257, 1025, 4099)

Change = Callable[[TensorSpec], TensorSpec]
Axes = frozenset[tuple[int, int]]  # each a tensor's `id` and one of its axes


def fills_for(param: Param) -> Sequence[str]:
    return param.swept_fills() if isinstance(param, Tensor) else ()


def with_fill(value: Value, param: Param, fill: str) -> Value:
    def change(leaf: Value) -> Value:
        if not isinstance(leaf, TensorSpec) or leaf.values is not None or fill not in fills_for(param):
            return leaf
        # Near the largest float, whether an intermediate overflows is an implementation's own business.
        return leaf if fill == "extremes" and is_inexact(leaf.dtype) else replace(leaf, fill=fill)

    return map_leaves(value, change)


def changed(case: Case, change: Change) -> Case:
    def apply(leaf: Value) -> Value:
        return change(leaf) if isinstance(leaf, TensorSpec) else leaf

    kwargs = {key: map_leaves(value, apply) for key, value in case.kwargs.items()}
    return revise(case, args=map_leaves(case.args, apply), kwargs=kwargs, expect=None)


def changed_one(case: Case, tensor: TensorSpec, new: TensorSpec) -> Case:
    return changed(case, lambda spec: new if spec is tensor else spec)


def separated(case: Case) -> Case:
    """The case with an object of its own for each tensor, so that `is` tells equal tensors apart."""
    return replace(changed(case, lambda spec: replace(spec)), expect=case.expect, id=case.id)


def reshaped(spec: TensorSpec, shape: Sequence[int]) -> TensorSpec:
    values = spec.values
    if values is not None:
        count = math.prod(shape)
        values = (values * (count // len(values) + 1))[:count] if values and count <= 4096 else None
    return replace(spec, shape=tuple(shape), values=values, strides=None)


def linked_axes(case: Case) -> Iterator[tuple[int, Axes]]:
    """Each length, longest first, with each choice of the axes of that length that may have to change together."""
    places = [(tensor, axis) for tensor in case.tensors()[:16] for axis in range(tensor.ndim)]
    for length in sorted({tensor.shape[axis] for tensor, axis in places}, reverse=True):
        linked = [(id(tensor), axis, axis - tensor.ndim) for tensor, axis in places if tensor.shape[axis] == length]
        choices = [linked]
        for side in (2, 1):
            choices += [[other for other in linked if other[side] == place[side]] for place in linked]
        choices += [[place] for place in linked] + [list(pair) for pair in combinations(linked[:6], 2)]
        for axes in dict.fromkeys(frozenset(place[:2] for place in choice) for choice in choices):
            yield length, axes


def with_length(case: Case, axes: Axes, length: int) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        shape = tuple(length if (id(spec), axis) in axes else old for axis, old in enumerate(spec.shape))
        return spec if shape == spec.shape else reshaped(spec, shape)

    return changed(case, change)


def resized(case: Case, size: int) -> Iterator[Case]:
    return (with_length(case, axes, size) for length, axes in linked_axes(case) if length != size)


def bad_shapes(case: Case) -> Iterator[Case]:
    """One tensor with a dimension off by one, or with another rank."""
    case = separated(case)
    for tensor in case.tensors()[:8]:
        shape = tensor.shape
        shapes = [(*shape[:axis], size + 2 * (size < 2) + 1, *shape[axis + 1 :]) for axis, size in enumerate(shape)]
        shapes += [(*shape[:axis], size - 1, *shape[axis + 1 :]) for axis, size in enumerate(shape) if size > 2]
        for new in [*shapes, (*shape[1:-1], shape[-1] + 2)] if shape else []:
            yield changed_one(case, tensor, reshaped(tensor, new))


def variants_of(case: Case, declaration: Declaration | None, aspects: Sequence[str], budget: int) -> list[Case]:
    """At most about `budget` variants, shared among the aspects."""
    case, found = separated(case), {}
    for aspect in aspects:
        distinct = {variant.id: variant for variant in _variants(case, declaration, aspect) if variant.id != case.id}
        wanted = max(1, budget // len(aspects))
        chosen = list(distinct.values())
        for variant in random.Random(case.id).sample(chosen, wanted) if len(chosen) > wanted else chosen:
            found[variant.id] = replace(variant, tags=(*case.tags, aspect))
    return list(found.values())


def _variants(case: Case, declaration: Declaration | None, aspect: str) -> Iterator[Case]:
    tensors = case.tensors()
    names = _parameter_names(case, declaration)
    params = {key: declaration.params[name] if declaration else Tensor() for key, name in names.items()}
    data = [tensor for tensor in tensors if isinstance(params.get(id(tensor)), Tensor)]
    if aspect in ("zero-size", "0-d", "sizes"):
        for size in {"zero-size": (0,), "0-d": (1,), "sizes": (17, 64, 1025)}[aspect]:
            yield from resized(case, size)
    if aspect in ("0-d", "broadcast"):
        for tensor in data[:8]:
            yield changed_one(case, tensor, reshaped(tensor, () if aspect == "0-d" else tensor.shape[1:]))
    if aspect == "dtypes" and data:
        param, first = params[id(data[0])], data[0].dtype
        for dtype in param.dtypes if isinstance(param, Tensor) else ():
            yield changed(case, _retyping(first, dtype))
    if aspect == "values":
        for fill in FILLS[1:]:
            yield changed(case, _filling(params, fill))
    if aspect == "layouts":
        for tensor in data[:8]:
            for layout in layouts_for(tensor, names[id(tensor)], declaration):
                yield changed_one(case, tensor, replace(tensor, layout=layout))
    if aspect == "gradient" and declaration and declaration.gradients.outputs != 1:
        yield from (revise(case, grad=(output,)) for output in (0, 1))
    if aspect == INVALID:
        yield from bad_shapes(case)
    if aspect == "big" and data and data[0].ndim and data[0].size:
        yield from list(resized(case, -(-BIG * data[0].shape[0] // data[0].size)))[:1]


def _retyping(old: str, new: str) -> Change:
    return lambda spec: replace(spec, dtype=new) if spec.dtype == old and spec.values is None else spec


def _filling(params: dict[int, Param], fill: str) -> Change:
    return lambda spec: with_fill(spec, params.get(id(spec), Param()), fill)


def _parameter_names(case: Case, declaration: Declaration | None) -> dict[int, str]:
    """The parameter that each tensor, by its `id`, is given for."""
    if declaration is None:
        return {id(tensor): "" for tensor in case.tensors()}
    try:
        bound = bind(declaration, *receiver_first(case.api, case.args, case.kwargs, declaration)).args
    except Unspecified:
        return {}
    return {id(tensor): name for name, value in bound.items() for tensor in tensors_in(value)}
