"""Saying what a failure needs. Each claim is tested: the case without that one thing must pass."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from msgspec.structs import replace

from conformance.cases.identity import render, revise
from conformance.execute.trial import Trial
from conformance.explain.shrink import Probe, free_tensors, with_typical_values
from conformance.explain.simplify import retyped, without_keyword
from conformance.generate.call import Call
from conformance.generate.variants import changed, linked_axes, reshaped, separated, with_length
from conformance.model.arrays import Array, widen
from conformance.model.case import Case
from conformance.model.dtypes import ITEM_SIZE, is_inexact
from conformance.model.values import TensorSpec

_LARGE = 6  # a shrunk dimension this long is worth a mention


def needs_of(trial: Trial, probe: Probe) -> str:
    if trial.judgement is not None and trial.judgement.verdict == "missing_error":
        return "only when the call is invalid" + " and empty" * any(not tensor.size for tensor in trial.case.tensors())

    def passes(cases: Iterable[Case]) -> bool:
        judgements = (probe(case).judgement for case in islice(cases, 4) if case.id != trial.case.id)
        return any(judgement is not None and judgement.verdict == "pass" for judgement in judgements)

    phrases = [phrase for phrase, without in _suspects(trial) if passes(without)]
    return "only " + " and ".join(phrases) if phrases else ""


def _suspects(trial: Trial) -> Iterator[tuple[str, Iterable[Case]]]:
    case, call = separated(trial.case), trial.call
    assert call is not None
    tensors = case.tensors()

    def first(positions: Iterable[int]) -> str:
        return call.label(next(iter(positions)))

    if empty := [at for at, tensor in enumerate(tensors) if not tensor.size]:
        yield f"when {first(empty)} is empty", [_filled(case, length) for length in (2, 1, 3)]
    if scalars := [at for at, tensor in enumerate(tensors) if not tensor.shape]:
        yield (
            f"when {first(scalars)} is 0-d",
            [changed(case, lambda spec: spec if spec.shape else reshaped(spec, (1,)))],
        )
    if views := [at for at, tensor in enumerate(call.inputs) if tensor.strides]:
        contiguous = changed(case, lambda spec: replace(spec, layout="contiguous", strides=None))
        yield f"when {first(views)} is not contiguous", [contiguous]
    for dtype in dict.fromkeys(tensor.dtype for tensor in tensors if tensor.dtype != "float32"):
        yield f"for {dtype}", [retyped(case, dtype, other) for other in ("float32", "float64")]
    if not empty:
        yield _special_values(call, free_tensors(trial)), [with_typical_values(trial)]
    if len({tensor.shape for tensor in tensors}) > 1 and call.comparison.elementwise and not empty:
        shape = (
            np.broadcast_shapes(*[tensor.shape for tensor in tensors]) if trial.answer and trial.answer.outcome else ()
        )
        yield "when the shapes broadcast", [changed(case, lambda spec: reshaped(spec, shape))]
    longest = max((size for tensor in tensors for size in tensor.shape), default=0)
    if longest >= _LARGE:
        yield (
            "for longer dimensions",
            (with_length(case, axes, 2) for size, axes in linked_axes(case) if size == longest),
        )
    for key, value in case.kwargs.items():
        plain = isinstance(value, bool | str) and value not in ITEM_SIZE
        yield f"with {key}={render(value)}" if plain else f"with {key}", [without_keyword(case, key)]
    if isinstance(case.grad, tuple):
        yield "when some outputs get no gradient", [revise(case, grad=True)]


def _filled(case: Case, length: int) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        return spec if spec.size else reshaped(spec, [size or length for size in spec.shape])

    return changed(case, change)


def _special_values(call: Call, free: Iterable[int]) -> str:
    arrays = [call.arrays[at] for at in free if call.arrays[at].size < 1 << 20] or [np.ones(1)]
    floats = any(is_inexact(array.dtype.name) for array in arrays)
    values: Array = np.concatenate([widen(array).reshape(-1) for array in arrays])
    sizes = np.abs(values.astype(complex))
    kinds = {
        "with a NaN": np.isnan(sizes).any(),
        "with an infinity": np.isinf(sizes).any(),
        "for large values": (sizes > 20).any(),
        "for tiny values": floats and ((sizes > 0) & (sizes < 1e-3)).any(),
        "with a zero": (sizes == 0).any(),
        "with equal values": np.unique(values).size < values.size,
    }
    return next((phrase for phrase, present in kinds.items() if present), "for particular values")
