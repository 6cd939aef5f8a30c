"""Cases that are one step simpler than a given one. Whether they are valid is for the judge to say."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.cases.identity import revise
from conformance.generate.variants import Axes, changed, changed_one, linked_axes, reshaped, with_length
from conformance.model.case import Case
from conformance.model.dtypes import is_complex, is_inexact
from conformance.model.values import TensorSpec, Value, map_leaves

_AXIS_WORDS = ("axis", "dim", "axes", "dims")


def plainer(case: Case) -> Iterator[Case]:
    """Without something that makes a case special."""
    if case.grad is not False:
        yield revise(case, grad=False)
    if isinstance(case.grad, tuple):
        yield revise(case, grad=True)
    for key in case.kwargs:
        yield without_keyword(case, key)
    if len(case.args) > 1:
        yield revise(case, args=case.args[:-1])
    yield changed(case, lambda spec: replace(spec, grad=True, place=None))
    for tensor in case.tensors()[:16]:
        yield changed_one(case, tensor, replace(tensor, layout="contiguous", strides=None))
    for dtype in dict.fromkeys(tensor.dtype for tensor in case.tensors()):
        yield retyped(case, dtype, "float32")
    yield from (with_length(case, axes, 1) for length, axes in linked_axes(case) if length == 0)


def without_keyword(case: Case, key: str) -> Case:
    return revise(case, kwargs={name: value for name, value in case.kwargs.items() if name != key})


def retyped(case: Case, old: str, new: str) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        if spec.dtype != old:
            return spec
        if spec.values is None or not is_inexact(new) or is_complex(old):
            return replace(spec, dtype=new, values=None)
        return replace(spec, dtype=new, values=tuple(np.array(spec.values, float).astype(new).tolist()))

    return changed(case, change)


def smaller(case: Case) -> Iterator[Case]:
    for length, axes in linked_axes(case):
        half = length // 2
        cuts = [(0, 1), (length - 1, length), (0, half), (half, length), (0, length - max(length // 8, 1))]
        for start, stop in dict.fromkeys([*cuts, (0, length - 1), (1, length)] if length > 1 else []):
            yield _cut(case, axes, start, stop)
    for length, axes in linked_axes(case):
        if length == 1:
            lower = changed(case, lambda spec, axes=axes: _without_axes(spec, axes))  # type: ignore[misc]
            yield lower
            for axis in (0, -1) if any(word in lower.kwargs for word in _AXIS_WORDS) else ():
                yield revise(lower, kwargs=lower.kwargs | {word: axis for word in _AXIS_WORDS if word in lower.kwargs})
    for position, value in enumerate(case.args):
        for simple in _simpler_arguments(value):
            yield revise(case, args=(*case.args[:position], simple, *case.args[position + 1 :]))
    for key, value in case.kwargs.items():
        yield from (revise(case, kwargs=case.kwargs | {key: simple}) for simple in _simpler_arguments(value))


def _cut(case: Case, axes: Axes, start: int, stop: int) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        index = tuple(slice(start, stop) if (id(spec), axis) in axes else slice(None) for axis in range(spec.ndim))
        shape = tuple(len(range(size)[part]) for size, part in zip(spec.shape, index))
        if shape == spec.shape or spec.values is None:
            return spec if shape == spec.shape else _keeping_a_view(spec, shape)
        kept = np.arange(spec.size).reshape(spec.shape)[index].reshape(-1)
        return replace(_keeping_a_view(spec, shape), values=tuple(spec.values[at] for at in kept))

    return changed(case, change)


def _keeping_a_view(spec: TensorSpec, shape: tuple[int, ...]) -> TensorSpec:
    return replace(reshaped(spec, shape), strides=spec.strides if len(shape) == spec.ndim else None)


def _without_axes(spec: TensorSpec, axes: Axes) -> TensorSpec:
    shape = tuple(size for axis, size in enumerate(spec.shape) if (id(spec), axis) not in axes)
    # A vector reads better than a 0-d tensor, which would itself be a special case.
    return reshaped(spec, shape) if shape and shape != spec.shape else spec


def _simpler_arguments(value: Value) -> Iterator[Value]:
    if type(value) is int and abs(value) > 1:
        yield from dict.fromkeys((1, int(value / 2), value - 1 if value > 0 else value + 1))
    elif type(value) in (list, tuple) and 1 < len(value) <= 16:
        yield from (value[:at] + value[at + 1 :] for at in range(len(value)))
        yield map_leaves(value, lambda leaf: 1 if type(leaf) is int and leaf > 1 else leaf)
    elif type(value) in (list, tuple) and len(value) > 16:
        yield value[: len(value) // 2]
    elif type(value) is TensorSpec and not value.shape:
        yield reshaped(value, (1,))


def rounder(case: Case, free: dict[int, tuple[float, float] | None]) -> Iterator[Case]:
    """With rounder literal values. `free` gives the domain of each tensor, by position, whose values may change."""
    for position, tensor in enumerate(case.tensors()):
        values = tensor.values
        if position not in free or not values or tensor.dtype == "bool" or tensor.layout == "broadcast":
            continue
        low, high = free[position] or (-math.inf, math.inf)
        kind: Any = type(values[0])
        options = [tuple(kind(at % 9 + 1) for at in range(len(values))), tuple(map(_short, values))]
        for at in range(len(values)) if len(values) <= 8 else ():
            options += [(*values[:at], new, *values[at + 1 :]) for new in (kind(1), _short(values[at]))]
        for option in options:
            inside = all(new == old or new != new or low <= new.real <= high for new, old in zip(option, values))
            if inside and len(repr(option)) < len(repr(values)):
                yield changed_one(case, tensor, replace(tensor, values=option))


def _short(value: Any) -> Any:
    if isinstance(value, complex):
        return complex(_short(value.real), _short(value.imag))
    return float(f"{value:.2g}") if isinstance(value, float) else value
