"""Cases that are one step simpler than a given one. Whether they are valid is for the judge to say."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from conformance.cases.identity import revise
from conformance.generate.variants import Axes, changed, changed_one, linked_axes, reshaped, with_length
from conformance.model.case import Case
from conformance.model.dtypes import is_complex, is_inexact
from conformance.model.values import Number, TensorSpec, Value, map_leaves

_AXIS_WORDS = ("axis", "dim", "axes", "dims")

Domains = dict[int, tuple[float, float] | None]  # by a tensor's position: where its values lie, if that is limited


def plainer(case: Case) -> Iterator[Case]:
    """Without something that makes a case special."""
    if case.infer:
        yield revise(case, infer=False)
    if case.grad is not False:
        yield revise(case, grad=False, order=1, cotangent="random")
    if case.order != 1:
        yield revise(case, order=1)
    if case.cotangent != "random":
        yield revise(case, cotangent="random")
    if isinstance(case.grad, tuple):
        yield revise(case, grad=True)
    for key in case.program.keywords():
        yield without_keyword(case, key)
    if len(case.args) > 1 and case.program.is_single_call:
        yield revise(case, args=case.args[:-1])
    yield changed(case, lambda spec: replace(spec, grad=True, place=None))
    for tensor in case.tensors()[:16]:
        yield changed_one(case, tensor, replace(tensor, layout="contiguous", strides=None))
    for dtype in dict.fromkeys(tensor.dtype for tensor in case.tensors()):
        yield retyped(case, dtype, "float32")
    yield from (with_length(case, axes, 1) for length, axes in linked_axes(case) if length == 0)


def without_keyword(case: Case, key: str) -> Case:
    return revise(case, program=case.program.without_keyword(key))


def retyped(case: Case, old: str, new: str) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        if spec.dtype != old:
            return spec
        if spec.values is None or not is_inexact(new) or is_complex(old):
            return replace(spec, dtype=new, values=None)
        return replace(spec, dtype=new, values=tuple(np.array(spec.values, float).astype(new).tolist()))

    return changed(case, change)


def smaller(case: Case) -> Iterator[Case]:
    yield from shorter(case)
    yield from _of_lower_rank(case)
    for position, value in enumerate(case.args):
        for simple in _simpler_arguments(value):
            yield revise(case, args=(*case.args[:position], simple, *case.args[position + 1 :]))
    for key, value in case.kwargs.items():
        for simple in _simpler_arguments(value):
            yield revise(case, kwargs=case.kwargs | {key: simple})


def shorter(case: Case) -> Iterator[Case]:
    """The boldest cuts come first."""
    for length, axes in linked_axes(case):
        if length < 2:
            continue
        half, most = length // 2, length - max(length // 8, 1)
        cuts = [(0, 1), (length - 1, length), (0, half), (half, length), (0, most), (0, length - 1), (1, length)]
        for start, stop in dict.fromkeys(cuts):
            yield _cut(case, axes, slice(start, stop))


def _of_lower_rank(case: Case) -> Iterator[Case]:
    axis_keywords = [word for word in _AXIS_WORDS if word in case.kwargs]
    for length, axes in linked_axes(case):
        if length != 1:
            continue
        lower = changed(case, partial(_without_axes, axes=axes))
        yield lower
        if axis_keywords:  # which may name an axis that is gone
            for axis in (0, -1):
                yield revise(lower, kwargs=lower.kwargs | dict.fromkeys(axis_keywords, axis))


def _cut(case: Case, axes: Axes, kept: slice) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        index = tuple(kept if (id(spec), axis) in axes else slice(None) for axis in range(spec.ndim))
        shape = tuple(len(range(size)[part]) for size, part in zip(spec.shape, index))
        if shape == spec.shape:
            return spec
        values = spec.values
        if values is not None:
            positions = np.arange(spec.size).reshape(spec.shape)[index].reshape(-1)
            values = tuple(values[at] for at in positions)
        return replace(spec, shape=shape, values=values)  # with its strides, so that a view stays one

    return changed(case, change)


def _without_axes(spec: TensorSpec, axes: Axes) -> TensorSpec:
    shape = tuple(size for axis, size in enumerate(spec.shape) if (id(spec), axis) not in axes)
    # A vector reads better than a 0-d tensor, which would itself be a special case.
    if not shape or shape == spec.shape:
        return spec
    return reshaped(spec, shape)


def _simpler_arguments(value: Value) -> Iterator[Value]:
    if type(value) is int and abs(value) > 1:
        nearer_zero = value - 1 if value > 0 else value + 1
        yield from dict.fromkeys((1, int(value / 2), nearer_zero))
    elif type(value) in (list, tuple) and 1 < len(value) <= 16:
        yield from (value[:at] + value[at + 1 :] for at in range(len(value)))
        yield map_leaves(value, lambda leaf: 1 if type(leaf) is int and leaf > 1 else leaf)
    elif type(value) in (list, tuple) and len(value) > 16:
        yield value[: len(value) // 2]
    elif type(value) is TensorSpec and not value.shape:
        yield reshaped(value, (1,))


def rounder(case: Case, free: Domains) -> Iterator[Case]:
    """With rounder literal values. `free` has the tensors whose values may change."""
    for position, tensor in enumerate(case.tensors()):
        values = tensor.values
        if position not in free or not values or tensor.dtype == "bool" or tensor.layout == "broadcast":
            continue
        low, high = free[position] or (-math.inf, math.inf)
        for option in _rounder_values(values):
            inside = all(new == old or new != new or low <= new.real <= high for new, old in zip(option, values))
            if inside and len(repr(option)) < len(repr(values)):
                yield changed_one(case, tensor, replace(tensor, values=option))


def _rounder_values(values: tuple[Number, ...]) -> Iterator[tuple[Number, ...]]:
    kind = type(values[0])
    yield tuple(kind(at % 9 + 1) for at in range(len(values)))
    yield tuple(map(_two_digits, values))
    if len(values) <= 8:  # few enough to try one at a time
        for at, value in enumerate(values):
            for new in (kind(1), _two_digits(value)):
                yield (*values[:at], new, *values[at + 1 :])


def _two_digits(value: Number) -> Number:
    if isinstance(value, complex):
        return complex(_two_digits(value.real), _two_digits(value.imag))
    if isinstance(value, float):
        return float(f"{value:.2g}")
    return value
