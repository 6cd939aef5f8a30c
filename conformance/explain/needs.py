"""Saying what a failure needs. Each claim is tested: the case without that one thing must pass."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from conformance.cases.identity import render, revise
from conformance.execute.trial import Trial
from conformance.explain.shrink import Probe, free_tensors, with_typical_values
from conformance.explain.simplify import retyped, without_keyword
from conformance.generate.variants import changed, linked_axes, reshaped, separated, with_length
from conformance.model.arrays import inexact, widen
from conformance.model.case import Case
from conformance.model.dtypes import ITEM_SIZE
from conformance.model.values import TensorSpec

_LONG = 6  # a shrunk dimension this long is worth a mention
_MOST_TRIES = 4  # for one claim


class _Claim(NamedTuple):
    phrase: str
    without: Iterable[Case]  # the case with that one thing taken away, in a few ways


def needs_of(trial: Trial, probe: Probe) -> str:
    if trial.judgement.verdict == "missing_error":
        if any(not tensor.size for tensor in trial.case.tensors()):
            return "only when the call is invalid and empty"
        return "only when the call is invalid"

    def holds(claim: _Claim) -> bool:
        others = (case for case in islice(claim.without, _MOST_TRIES) if case.id != trial.case.id)
        return any(probe(case).judgement.verdict == "pass" for case in others)

    case = separated(trial.case)
    claims = [*_about_forms(case, trial), *_about_contents(case, trial), *_about_arguments(case)]
    phrases = [claim.phrase for claim in claims if holds(claim)]
    if not phrases:
        return ""
    return "only " + " and ".join(phrases)


def _about_forms(case: Case, trial: Trial) -> Iterator[_Claim]:
    call, tensors = trial.call, case.tensors()
    if empty := [position for position, tensor in enumerate(tensors) if not tensor.size]:
        yield _Claim(f"when {call.label(empty[0])} is empty", [_filled(case, length) for length in (2, 1, 3)])
    if scalars := [position for position, tensor in enumerate(tensors) if not tensor.shape]:
        vectors = changed(case, lambda spec: reshaped(spec, (1,)) if not spec.shape else spec)
        yield _Claim(f"when {call.label(scalars[0])} is 0-d", [vectors])
    if views := [tensor.position for tensor in call.inputs if tensor.strides]:
        contiguous = changed(case, lambda spec: replace(spec, layout="contiguous", strides=None))
        yield _Claim(f"when {call.label(views[0])} is not contiguous", [contiguous])
    for dtype in dict.fromkeys(tensor.dtype for tensor in tensors if tensor.dtype != "float32"):
        yield _Claim(f"for {dtype}", [retyped(case, dtype, other) for other in ("float32", "float64")])


def _about_contents(case: Case, trial: Trial) -> Iterator[_Claim]:
    shapes = [tensor.shape for tensor in case.tensors()]
    if not any(0 in shape for shape in shapes):
        yield _Claim(_special_values(trial), [with_typical_values(trial)])
        if len(set(shapes)) > 1 and trial.call.declaration.rounding.elementwise:
            common = np.broadcast_shapes(*shapes) if trial.opinion.answer else ()
            yield _Claim("when the shapes broadcast", [changed(case, lambda spec: reshaped(spec, common))])
    longest = max((size for shape in shapes for size in shape), default=0)
    if longest >= _LONG:
        shorter = (with_length(case, axes, 2) for size, axes in linked_axes(case) if size == longest)
        yield _Claim("for longer dimensions", shorter)


def _about_arguments(case: Case) -> Iterator[_Claim]:
    for key, value in case.kwargs.items():
        phrase = f"with {key}"
        if isinstance(value, bool | str) and value not in ITEM_SIZE:  # a switch, whose value is the news
            phrase += f"={render(value)}"
        yield _Claim(phrase, [without_keyword(case, key)])
    if isinstance(case.grad, tuple):
        yield _Claim("when some outputs get no gradient", [revise(case, grad=True)])


def _filled(case: Case, length: int) -> Case:
    def change(spec: TensorSpec) -> TensorSpec:
        if spec.size:
            return spec
        return reshaped(spec, [size or length for size in spec.shape])

    return changed(case, change)


def _special_values(trial: Trial) -> str:
    """The most striking thing about the values."""
    arrays = [trial.call.arrays[position] for position in free_tensors(trial)]
    arrays = [array for array in arrays if array.size < 1 << 20] or [np.ones(1)]
    values = np.concatenate([widen(array).reshape(-1) for array in arrays])
    sizes = np.abs(values.astype(complex))
    kinds = {
        "with a NaN": np.isnan(sizes).any(),
        "with an infinity": np.isinf(sizes).any(),
        "for large values": (sizes > 20).any(),
        "for tiny values": inexact(values) and ((sizes > 0) & (sizes < 1e-3)).any(),
        "with a zero": (sizes == 0).any(),
        "with equal values": np.unique(values).size < values.size,
    }
    return next((phrase for phrase, present in kinds.items() if present), "for particular values")
