"""Variants of a case that already exists. Screening by the oracle decides which of them are valid."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

from msgspec.structs import replace

from conformance.cases.identity import revise
from conformance.generate.aspects import INFERRED, SECOND_ORDER
from conformance.generate.fills import Fills
from conformance.generate.sizes import BIG
from conformance.model.case import Case
from conformance.model.dtypes import is_float, is_inexact
from conformance.model.values import FILLS, TensorSpec, Value, tensors_in
from conformance.spec.aspects import INVALID
from conformance.spec.binding import bind, receiver_first
from conformance.spec.declaration import Declaration
from conformance.spec.layouts import layouts_for
from conformance.spec.params import WIDE, Tensor
from conformance.spec.rules import Unspecified

_MOST_VALUES = 4096  # a larger tensor gets generated values in place of its literal ones
_MOST_TENSORS = 8  # of a case, that are each varied alone

Change = Callable[[TensorSpec], TensorSpec]
Axes = frozenset[tuple[int, int]]  # each a tensor's `id` and one of its axes


def changed(case: Case, change: Change) -> Case:
    """The case with a change to each tensor. What it expected of the old tensors no longer holds."""

    def apply(leaf: Value) -> Value:
        return change(leaf) if isinstance(leaf, TensorSpec) else leaf

    return revise(case, program=case.program.changed(apply), expect=None)


def changed_one(case: Case, tensor: TensorSpec, new: TensorSpec) -> Case:
    return changed(case, lambda spec: new if spec is tensor else spec)


def separated(case: Case) -> Case:
    """The case with an object of its own for each tensor, so that `is` tells equal tensors apart."""
    return replace(changed(case, lambda spec: replace(spec)), expect=case.expect, id=case.id)


def reshaped(spec: TensorSpec, shape: Sequence[int]) -> TensorSpec:
    """Literal values are repeated or cut to fit."""
    count, values = math.prod(shape), None
    if spec.values and count <= _MOST_VALUES:
        values = (spec.values * (count // len(spec.values) + 1))[:count]
    return replace(spec, shape=tuple(shape), values=values, strides=None)


def linked_axes(case: Case) -> Iterator[tuple[int, Axes]]:
    """Each length, longest first, with each choice of the axes of that length that may have to change together."""
    places = [(tensor, axis) for tensor in case.tensors()[:16] for axis in range(tensor.ndim)]
    for length in sorted({tensor.shape[axis] for tensor, axis in places}, reverse=True):
        linked = [(tensor, axis) for tensor, axis in places if tensor.shape[axis] == length]
        # Axes line up from the end where tensors broadcast, and from the front where they share a batch.
        from_end: dict[int, list[tuple[TensorSpec, int]]] = {}
        from_front: dict[int, list[tuple[TensorSpec, int]]] = {}
        for tensor, axis in linked:
            from_end.setdefault(axis - tensor.ndim, []).append((tensor, axis))
            from_front.setdefault(axis, []).append((tensor, axis))
        choices = [linked, *from_end.values(), *from_front.values()]
        choices += [[place] for place in linked]
        choices += [list(pair) for pair in combinations(linked[:6], 2)]
        for axes in dict.fromkeys(frozenset((id(tensor), axis) for tensor, axis in choice) for choice in choices):
            yield length, axes


def with_length(case: Case, axes: Axes, length: int) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        shape = tuple(length if (id(spec), axis) in axes else old for axis, old in enumerate(spec.shape))
        return spec if shape == spec.shape else reshaped(spec, shape)

    return changed(case, change)


def resized(case: Case, size: int) -> Iterator[Case]:
    return (with_length(case, axes, size) for length, axes in linked_axes(case) if length != size)


def wrong_shapes(shape: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The shape with one dimension off by one, or with another rank. No size becomes 1, which would broadcast."""
    if not shape:
        return []
    shapes = []
    for axis, size in enumerate(shape):
        others = [size + 3] if size < 2 else [size + 1]
        if size > 2:
            others.append(size - 1)
        shapes += [(*shape[:axis], other, *shape[axis + 1 :]) for other in others]
    return [*shapes, (*shape[1:-1], shape[-1] + 2)]


def variants_of(case: Case, declaration: Declaration | None, aspects: Sequence[str], budget: int) -> list[Case]:
    """At most about `budget` variants, shared among the aspects."""
    variants = _Variants(case, declaration)
    wanted = max(1, budget // len(aspects))
    found = {}
    for aspect in aspects:
        distinct = list({other.id: other for other in variants.of(aspect) if other.id != case.id}.values())
        if len(distinct) > wanted:
            distinct = random.Random(case.id).sample(distinct, wanted)
        for variant in distinct:
            found[variant.id] = replace(variant, tags=(*case.tags, aspect))
    return list(found.values())


def refilled(case: Case, declaration: Declaration) -> Iterator[Case]:
    """The case with each other fill, in the tensors that have one."""
    return _Variants(case, declaration).filled(only_filled=True)


class _Variants:
    def __init__(self, case: Case, declaration: Declaration | None) -> None:
        self.case = separated(case)
        self.declaration = declaration
        self.names = _parameter_names(self.case, declaration)
        # The tensors that hold data, as opposed to a size or an axis that is given as a tensor.
        self.data = [tensor for tensor in self.case.tensors() if self._param(tensor) is not None]

    def _param(self, tensor: TensorSpec) -> Tensor | None:
        if self.declaration is None:
            return Tensor()
        param = self.declaration.params.get(self.names.get(id(tensor), ""))
        return param if isinstance(param, Tensor) else None

    def of(self, aspect: str) -> Iterator[Case]:
        makers: dict[str, Callable[[], Iterator[Case]]] = {
            "zero-size": lambda: resized(self.case, 0),
            "0-d": self.zero_d,
            "sizes": self.larger,
            "broadcast": self.lower_ranks,
            "dtypes": self.retyped,
            "values": self.filled,
            "layouts": self.laid_out,
            "gradient": self.gradients,
            INVALID: self.misshapen,
            SECOND_ORDER: self.second_order,
            INFERRED: self.inferred,
            "big": self.big,
        }
        # An existing call has no other arguments to try.
        return makers[aspect]() if aspect in makers else iter(())

    def zero_d(self) -> Iterator[Case]:
        yield from resized(self.case, 1)
        for tensor in self.data[:_MOST_TENSORS]:
            yield changed_one(self.case, tensor, reshaped(tensor, ()))

    def larger(self) -> Iterator[Case]:
        for size in (17, 37, 64, 1025):
            yield from resized(self.case, size)

    def lower_ranks(self) -> Iterator[Case]:
        for tensor in self.data[:_MOST_TENSORS]:
            yield changed_one(self.case, tensor, reshaped(tensor, tensor.shape[1:]))

    def retyped(self, among: Sequence[str] | None = None) -> Iterator[Case]:
        """Each dtype of the first tensor, in all the tensors that share its dtype."""
        param = self._param(self.data[0]) if self.data else None
        if param is None:
            return
        for dtype in param.dtypes:
            if among is None or dtype in among:
                yield changed(self.case, _retyping(self.data[0].dtype, dtype))

    def filled(self, only_filled: bool = False) -> Iterator[Case]:
        fills = Fills(self.declaration)
        tensors = [tensor for tensor in self.data if tensor.fill or not only_filled]
        suited = {id(tensor): fills.suited(self.names[id(tensor)], tensor) for tensor in tensors}
        for fill in FILLS:
            if takers := {key for key in suited if fill in suited[key]}:
                yield changed(self.case, _filling(takers, fill))

    def laid_out(self) -> Iterator[Case]:
        for tensor in self.data[:_MOST_TENSORS]:
            for layout in layouts_for(tensor, self.names[id(tensor)], self.declaration):
                yield changed_one(self.case, tensor, replace(tensor, layout=layout))

    def _differentiated(self) -> list[TensorSpec]:
        if not self.case.grad or (self.declaration and not self.declaration.gradients.grad):
            return []
        inexact = [tensor for tensor in self.data if tensor.grad and is_inexact(tensor.dtype)]
        return [tensor for tensor in inexact if (param := self._param(tensor)) and param.grad]

    def _frozen(self) -> Iterator[Case]:
        tensors = self._differentiated()
        if len(tensors) > 1:
            for tensor in tensors[:_MOST_TENSORS]:
                yield changed_one(self.case, tensor, replace(tensor, grad=False))

    def gradients(self) -> Iterator[Case]:
        if self.declaration and self.declaration.gradients.outputs != 1:
            yield from (revise(self.case, grad=(output,)) for output in (0, 1))
        if self._differentiated():
            yield revise(self.case, cotangent="ones")
        yield from self._frozen()

    def second_order(self) -> Iterator[Case]:
        if any(is_float(tensor.dtype) for tensor in self._differentiated()):
            for case in (self.case, *self.retyped(WIDE), *self._frozen()):
                yield revise(case, order=2)

    def inferred(self) -> Iterator[Case]:
        for case in (self.case, *self.retyped(), *resized(self.case, 0)):
            yield revise(case, infer=True, grad=False, order=1, cotangent="random")

    def misshapen(self) -> Iterator[Case]:
        for tensor in self.case.tensors()[:_MOST_TENSORS]:
            for shape in wrong_shapes(tensor.shape):
                yield changed_one(self.case, tensor, reshaped(tensor, shape))

    def big(self) -> Iterator[Case]:
        if self.data and self.data[0].ndim and self.data[0].size:
            row = self.data[0].size // self.data[0].shape[0]
            yield from islice(resized(self.case, math.ceil(BIG / row)), 1)


def _retyping(old: str, new: str) -> Change:
    return lambda spec: replace(spec, dtype=new) if spec.dtype == old and spec.values is None else spec


def _filling(takers: set[int], fill: str) -> Change:
    return lambda spec: replace(spec, fill=fill) if id(spec) in takers else spec


def _parameter_names(case: Case, declaration: Declaration | None) -> dict[int, str]:
    """The parameter that each tensor, by its `id`, is given for."""
    if declaration is None:
        return {id(tensor): "" for tensor in case.tensors()}
    try:
        bound = bind(declaration, *receiver_first(case.api, case.args, case.kwargs, declaration)).args
    except Unspecified:
        return {}
    return {id(tensor): name for name, value in bound.items() for tensor in tensors_in(value)}
