"""Saying what a failure needs. Each claim is tested: the case without that one thing must pass."""

from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from conformance.cases.identity import render, revise
from conformance.execute.circumstances import FILLING_LENGTHS, filled
from conformance.execute.trial import Trial
from conformance.explain.shrink import Probe
from conformance.explain.simplify import retyped, without_keyword
from conformance.explain.traits import LONG, Trait
from conformance.generate.variants import changed, linked_axes, reshaped, separated, with_length
from conformance.model.case import Case
from conformance.model.cause import CIRCUMSTANCE_PHRASES, Cause, Circumstance, needs_in_words
from conformance.model.dtypes import ITEM_SIZE

_MOST_TRIES = 4  # for one claim

# A claim about such a trait says the same as the circumstance, more exactly.
_TRAIT_OF_CIRCUMSTANCE = {
    Circumstance.EMPTY: "empty",
    Circumstance.ZERO_D: "0-d",
    Circumstance.STRIDED: "strided",
    Circumstance.FLOAT64: "dtype",
    Circumstance.NARROW_FLOAT: "dtype",
    Circumstance.INTEGER: "dtype",
    Circumstance.COMPLEX: "dtype",
}


class _Claim(NamedTuple):
    trait: Trait
    phrase: str
    without: Iterable[Case]  # the case with that one thing taken away, in a few ways


def needs_of(trial: Trial, probe: Probe, cause: Cause, shared: Container[Trait] | None = None) -> str:
    """`shared` holds the traits that every case of the trial's group has. Nothing else is claimed."""
    if trial.judgement.verdict == "missing_error":
        return needs_in_words(cause)

    def holds(claim: _Claim) -> bool:
        if shared is not None and claim.trait not in shared:
            return False
        # Another dtype would not hold the same extreme values.
        if claim.trait.kind == "dtype" and cause.circumstance in (Circumstance.LARGE, Circumstance.TINY):
            return False
        others = (case for case in islice(claim.without, _MOST_TRIES) if case.id != trial.case.id)
        return any(probe(case).judgement.verdict == "pass" for case in others)

    case = separated(trial.case)
    claims = list(filter(holds, [*_about_forms(case, trial), *_about_shapes(case, trial), *_about_arguments(case)]))
    phrases = [claim.phrase for claim in claims]
    is_said = _TRAIT_OF_CIRCUMSTANCE.get(cause.circumstance) in {claim.trait.kind for claim in claims}
    if cause.circumstance is not Circumstance.ORDINARY and not is_said:
        phrases.insert(0, CIRCUMSTANCE_PHRASES[cause.circumstance])
    if not phrases:
        return ""
    return "only " + " and ".join(phrases)


def _about_forms(case: Case, trial: Trial) -> Iterator[_Claim]:
    call, tensors = trial.call, case.tensors()
    if empty := [position for position, tensor in enumerate(tensors) if not tensor.size]:
        others = [filled(case, length) for length in FILLING_LENGTHS]
        yield _Claim(Trait("empty", empty[0]), f"when {call.label(empty[0])} is empty", others)
    if scalars := [position for position, tensor in enumerate(tensors) if not tensor.shape]:
        vectors = changed(case, lambda spec: reshaped(spec, (1,)) if not spec.shape else spec)
        yield _Claim(Trait("0-d", scalars[0]), f"when {call.label(scalars[0])} is 0-d", [vectors])
    if views := [tensor.position for tensor in call.inputs if tensor.strides]:
        contiguous = changed(case, lambda spec: replace(spec, layout="contiguous", strides=None))
        yield _Claim(Trait("strided", views[0]), f"when {call.label(views[0])} is not contiguous", [contiguous])
    for dtype in dict.fromkeys(tensor.dtype for tensor in tensors if tensor.dtype != "float32"):
        others = [retyped(case, dtype, other) for other in ("float32", "float64")]
        yield _Claim(Trait("dtype", dtype), f"for {dtype}", others)


def _about_shapes(case: Case, trial: Trial) -> Iterator[_Claim]:
    shapes = [tensor.shape for tensor in case.tensors()]
    has_empty = any(0 in shape for shape in shapes)
    if not has_empty and len(set(shapes)) > 1 and trial.call.declaration.rounding.elementwise:
        common = np.broadcast_shapes(*shapes) if trial.opinion.answer else ()
        expanded = changed(case, lambda spec: reshaped(spec, common))
        yield _Claim(Trait("broadcast"), "when the shapes broadcast", [expanded])
    longest = max((size for shape in shapes for size in shape), default=0)
    if longest >= LONG:
        shorter = (with_length(case, axes, 2) for size, axes in linked_axes(case) if size == longest)
        yield _Claim(Trait("long"), "for longer dimensions", shorter)


def _about_arguments(case: Case) -> Iterator[_Claim]:
    for key, value in case.program.keywords().items():
        keyword = key
        if isinstance(value, bool | str) and value not in ITEM_SIZE:  # a switch, whose value is the news
            keyword += f"={render(value)}"
        yield _Claim(Trait("keyword", keyword), f"with {keyword}", [without_keyword(case, key)])
    if isinstance(case.grad, tuple):
        yield _Claim(Trait("some outputs"), "when some outputs get no gradient", [revise(case, grad=True)])
