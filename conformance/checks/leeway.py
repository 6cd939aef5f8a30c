"""The elements for which the mathematics or the documentation gives no single answer."""

from typing import Any

import numpy as np

from conformance.checks.check import Report, Sides
from conformance.checks.suspects import quick_bound, same
from conformance.generate.hooks import ask
from conformance.model.arrays import Array, inexact, widen
from conformance.model.outcome import Part, Subject
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.oracle import Refusal


def left_open(sides: Sides, report: Report, subject: Subject, got: Array, want: Array, at: Array) -> Array:
    """A mask over the elements at the flat indices `at`."""
    if subject.part is Part.GRADIENT:
        return ~np.isfinite(widen(want.take(at))) | _touches_non_finite(sides, report, want.shape, at)
    skipped = np.zeros(at.shape, bool)
    if subject.part is not Part.OUTPUT:
        return skipped
    call, leeway = sides.call, sides.call.declaration.leeway
    undefined = ask(call, leeway.undefined)
    if isinstance(undefined, list | tuple):
        undefined = undefined[subject.key]
    if undefined is not None:
        skipped |= _mask_at(undefined, want.shape, at)
        if skipped.any():
            report.note("elements that the documentation leaves undefined were not compared")
    either = ask(call, leeway.either)
    if either is not None:
        skipped |= _mask_at(either, want.shape, at) & _equals_numpy(sides, subject, got, at)
    return skipped


def _mask_at(mask: Any, shape: tuple[int, ...], at: Array) -> Array:
    return np.broadcast_to(np.asarray(mask, bool), shape).take(at)


def _equals_numpy(sides: Sides, subject: Subject, got: Array, at: Array) -> Array:
    try:
        other = NUMPY.evaluate(sides.call).outcome.outputs[subject.key]
    except Refusal:
        return False
    found, second = widen(got.take(at)), widen(other.take(at))
    if not inexact(other):
        return found == second
    return same(found, second) | np.isclose(found, second, quick_bound(other.dtype), 0)


def _touches_non_finite(sides: Sides, report: Report, shape: tuple[int, ...], at: Array) -> Array:
    """No derivative is defined at a NaN or an infinity, so gradients that depend on one are not judged."""
    evidence, call, leeway = sides.evidence, sides.call, sides.call.declaration.leeway
    if not sides.room_for_evidence:
        return False
    arrays = [evidence.wide[position] for position in evidence.movable]
    arrays += [widen(output) for output in sides.expected.outputs if inexact(output)]
    masks = [~np.isfinite(array) for array in arrays]
    for declared in (ask(call, leeway.undefined), ask(call, leeway.either)):
        several = declared if isinstance(declared, list | tuple) else [declared]
        masks += [np.asarray(mask, bool) for mask in several if mask is not None]
    if not any(mask.any() for mask in masks):
        return False
    report.note("gradients that depend on a NaN, an infinity or an undefined result were not compared")
    if not call.declaration.rounding.elementwise:
        return True
    try:
        anywhere = np.logical_or.reduce(np.broadcast_arrays(*masks))
        leading = anywhere.ndim - len(shape)
        summed = (*range(leading), *(leading + axis for axis, size in enumerate(shape) if size == 1))
        return anywhere.any(axis=summed).reshape(shape).take(at)
    except ValueError:
        return True
