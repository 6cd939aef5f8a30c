"""The shapes and dtypes that the framework infers without running, against those that the call returns."""

from collections.abc import Iterator, Sequence

import numpy as np

from conformance.checks.check import Check, Report, Sides
from conformance.checks.severity import MINOR
from conformance.model.arrays import Array, dtype_name, rounded
from conformance.model.outcome import Part, Subject
from conformance.oracles.oracle import Query
from conformance.spec.params import Tensor
from conformance.wire.messages import UNKNOWN, Inference, TensorType


def check_inferred(sides: Sides, report: Report) -> None:
    for inference in sides.actual.inferred or ():
        if inference.unknown and not isinstance(sides.call.inputs[inference.unknown[0]].param, Tensor):
            continue  # the length of a shape or of a list of axes decides the rank, and which axes are meant
        before = len(report.faults)
        _check_one(sides, report, inference)
        if any(fault.finding.kind != "dtype" and not fault.finding.severity for fault in report.faults[before:]):
            return  # with another size unknown, the same fault would only show again


def _check_one(sides: Sides, report: Report, inference: Inference) -> None:
    actual = sides.actual
    if inference.structure != actual.structure:
        if not actual.python and inference.unknown is None:  # a graph has no Python values, so those may differ
            subject = Subject(Part.INFERRED, (None, None), "inferred outputs")
            report.add(
                "structure", subject, f"{inference.structure}, expected {actual.structure}".replace("T", "tensor")
            )
        return
    for index, inferred in enumerate(inference.outputs):
        if inferred is None or index in actual.python:
            continue
        subject, want = _subject(sides, inference, index), _right_output(sides, index)
        returned = actual.outputs[index]
        # What the call itself gets wrong is already a finding.
        right_dtypes = (dtype_name(want.dtype), dtype_name(returned.dtype))
        if inference.unknown is None and inferred.dtype not in right_dtypes:
            report.add("dtype", subject, f"{inferred.dtype}, expected {want.dtype}", None, want)
        text = f"shape {list(inferred.shape)}, expected {list(want.shape)}"
        has_likely_sizes = set(inferred.shape) <= {UNKNOWN, 1, *want.shape}
        if len(inferred.shape) != want.ndim and has_likely_sizes and _may_decide_the_rank(sides, inference, index):
            continue  # no framework can say that a rank is unknown
        if not _fits(inferred, want) and not _fits(inferred, returned):
            report.add("shape", subject, text, None, want)
        elif inference.unknown is None and UNKNOWN in inferred.shape and not values_decide(sides):
            report.add("shape", subject, f"{text}, which no value decides", want, want)
            report.faults[-1].finding.severity = MINOR  # it is not wrong, but later ops learn less than they could


def _may_decide_the_rank(sides: Sides, inference: Inference, index: int) -> bool:
    """The unknown size is a 1, which a squeeze drops. Or the inferred rank would be right if it were a 1."""
    if inference.unknown is None:
        return False
    position, axis = inference.unknown
    arrays = list(sides.call.arrays)
    shape = list(arrays[position].shape)
    if shape[axis] == 1:
        return True
    if sides.oracle_answer is None:
        return False
    shape[axis] = 1
    arrays[position] = np.ones(shape, arrays[position].dtype)
    outcome = sides.evidence.evaluate(Query(arrays, gradients=False))
    if outcome is None or outcome.structure != inference.structure:
        return False
    inferred = inference.outputs[index]
    return inferred is not None and len(inferred.shape) == outcome.outputs[index].ndim


def _right_output(sides: Sides, index: int) -> Array:
    """The oracle's, unless the target's own differs in a way that is allowed."""
    returned = sides.actual.outputs[index]
    if sides.oracle_answer is None or sides.expected.structure != sides.actual.structure:
        return returned
    expected = sides.expected.outputs[index]
    if sides.call.declaration.leeway.also_dtypes is not None and expected.shape == returned.shape:
        return returned
    return expected


def _subject(sides: Sides, inference: Inference, index: int) -> Subject:
    label = f"inferred {sides.output(index).label}"
    if inference.unknown is not None:
        position, axis = inference.unknown
        label += f", with axis {axis} of {sides.call.label(position)} unknown"
    return Subject(Part.INFERRED, (inference.unknown, index), label)


def _fits(inferred: TensorType, array: Array) -> bool:
    same_rank = len(inferred.shape) == array.ndim
    return same_rank and all(size in (UNKNOWN, real) for size, real in zip(inferred.shape, array.shape))


def values_decide(sides: Sides) -> bool:
    """Whether other values may give other shapes. Where that cannot be tried, they may."""
    call = sides.call
    if sides.oracle_answer is None or not call.declared or call.random or not sides.room_for_evidence:
        return True
    # A tensor that stands for a number or a shape is read by value. Too few elements leave nothing to vary.
    if any(not isinstance(tensor.param, Tensor) or tensor.spec.size < 2 for tensor in call.inputs):
        return True
    shapes = [output.shape for output in sides.expected.outputs]
    for arrays in _other_values(call.arrays):
        outcome = sides.evidence.evaluate(Query(arrays, gradients=False))
        if outcome is None or [output.shape for output in outcome.outputs] != shapes:
            return True
    return False


def _other_values(arrays: Sequence[Array]) -> Iterator[list[Array]]:
    """All zero, all one, all different, all large, and every other one zero."""
    for make in (np.zeros, np.ones, np.arange, lambda size: np.full(size, 127), lambda size: np.arange(size) % 2):
        yield [rounded(make(array.size), dtype_name(array.dtype)).reshape(array.shape) for array in arrays]


INFERRED = Check(check_inferred, applies=lambda sides: sides.actual.inferred is not None, needs_oracle=False)
