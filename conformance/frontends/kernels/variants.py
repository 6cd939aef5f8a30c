"""Other sizes, values and layouts of a function's example tensors."""

import math
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from conformance.cases.identity import make_case
from conformance.frontends.kernels.examples import API, is_positive
from conformance.model.arrays import Array, dtype_name, inexact
from conformance.model.case import Case
from conformance.model.values import TensorSpec

_SIZES = (1, 3, 33, 130, 1031, 4099, 0)  # odd ones past the usual blocks
_FEW_SIZES = (1, 33, 1031, 0)  # where each shape is compiled
_ROWS = (33, 1031)
_SMALL = (2, 3, 5)
_MOST_ELEMENTS = 1 << 21
# float16's exp overflows at 11, float32's at 88, and float16's square at 256.
_RANGES = ((-20, 20), (-300, 300), (-0.001, 0.001))
_FILLS = ("ties", "constant")

Sizes = dict[int, int]  # the new size of each dimension, by its size in the examples
Change = Callable[[int, TensorSpec], TensorSpec]  # of the tensor at a position


class Variants:
    """Each variant is a few cases, of which the first that the reference takes is judged."""

    def __init__(self, arrays: Sequence[Array], dtype: str | None, grad: bool, few_shapes: bool) -> None:
        """`dtype` replaces that of every float."""
        self._arrays = arrays
        self._grad = grad
        self._few_shapes = few_shapes
        self._specs = []
        for array in arrays:
            name = dtype if dtype and inexact(array) else dtype_name(array.dtype)
            self._specs.append(TensorSpec(array.shape, name))
        # A dimension of 1 may be there to broadcast, so it stays.
        self._dimensions = list(dict.fromkeys(size for array in arrays for size in array.shape if size != 1))

    def example(self) -> Case:
        return self._case(self._specs)

    def __iter__(self) -> Iterator[list[Case]]:
        yield from self._other_sizes()
        yield from self._other_values()

    def _other_sizes(self) -> Iterator[list[Case]]:
        for size in _FEW_SIZES if self._few_shapes else _SIZES:
            for dimension in self._dimensions:
                yield [self._case(specs) for specs in self._resized({dimension: size})]

    def _other_values(self) -> Iterator[list[Case]]:
        """And other layouts, each in a short row and in a long one."""
        rows: list[Sizes] = [{}]
        if self._dimensions:
            rows = [{self._dimensions[-1]: size} for size in _ROWS]
        for sizes in rows:
            choices = self._resized(sizes)
            if self._fits(self._specs):
                choices.append(self._specs)
            for change in self._changes():
                yield [self._case([change(at, spec) for at, spec in enumerate(specs)]) for specs in choices]
            if self._grad:
                yield [self._case(specs, cotangent="ones") for specs in choices]

    def _changes(self) -> Iterator[Change]:
        floats = [position for position, array in enumerate(self._arrays) if inexact(array)]
        for chosen in dict.fromkeys([tuple(floats), *((position,) for position in floats[:3])]):
            for low, high in _RANGES:
                yield self._ranged(chosen, low, high)
            if not self._few_shapes:  # such a framework has no views either
                yield _setting(chosen, layout="strided")
                yield _setting(chosen, layout="transposed")
        for fill in _FILLS:
            yield _setting(floats, fill=fill)

    def _ranged(self, chosen: Sequence[int], low: float, high: float) -> Change:
        def change(position: int, spec: TensorSpec) -> TensorSpec:
            if position not in chosen:
                return spec
            if is_positive(self._arrays[position]):
                return replace(spec, range=(high / 20, high))
            return replace(spec, range=(low, high))

        return change

    def _resized(self, sizes: Sizes) -> list[list[TensorSpec]]:
        """With the other dimensions small, and then as they are, since the function may fix them."""
        small = {dimension: _SMALL[index % len(_SMALL)] for index, dimension in enumerate(self._dimensions)}
        # A function that halves a dimension, or splits it into heads, takes only some multiples.
        multiples = {dimension: size * math.gcd(dimension, 8) for dimension, size in sizes.items()}
        last_kept = {dimension: size for dimension, size in small.items() if dimension != self._dimensions[-1]}
        choices = []
        for own in (sizes, multiples):
            for others in (small, last_kept, {}):
                new = others | own
                specs = [replace(spec, shape=tuple(new.get(size, size) for size in spec.shape)) for spec in self._specs]
                if specs not in choices and self._fits(specs):
                    choices.append(specs)
        return choices

    def _fits(self, specs: Sequence[TensorSpec]) -> bool:
        return max(spec.size for spec in specs) <= _MOST_ELEMENTS

    def _case(self, specs: Sequence[TensorSpec], cotangent: str = "random") -> Case:
        return make_case(API, specs, grad=self._grad, cotangent=cotangent)


def _setting(chosen: Sequence[int], **fields: str) -> Change:
    return lambda position, spec: replace(spec, **fields) if position in chosen else spec
