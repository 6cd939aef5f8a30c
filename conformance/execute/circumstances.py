"""What kind of input a failure needs.

Each unusual thing about the input is taken away in turn. The first without which the case no longer fails is the
circumstance. So a fault that shows on ordinary input has one cause, whatever else is unusual about a case.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from conformance.execute.probing import Prober, fails_alike, passes
from conformance.execute.trial import Trial
from conformance.generate.tensors import Input
from conformance.generate.variants import changed, reshaped
from conformance.model.arrays import Array, inexact, widen
from conformance.model.case import Case
from conformance.model.cause import Circumstance
from conformance.model.dtypes import ITEM_SIZE, is_complex, is_inexact
from conformance.model.values import TensorSpec
from conformance.spec.params import INDEX_FILLS, Tensor

_LARGE = 20  # where exponentials saturate; typical values are well below it
_TINY = 1e-3
FILLING_LENGTHS = (2, 1, 3)  # in place of a 0; some lengths make a call invalid
_FINITE = 0.625  # in place of a NaN that even the typical values have


class _Attempt(NamedTuple):
    """The case without one unusual thing."""

    circumstance: Circumstance
    trial: Trial | None


def circumstance_of(trial: Trial, prober: Prober) -> tuple[Circumstance, Trial]:
    """Also the plainest trial that still fails."""
    steps = _STEPS
    faults = trial.judgement.faults
    if not faults or trial.judgement.error is not None:  # a site or a broken rule tells the rest
        steps = [_not_empty]
    elif faults[0].finding.kind in ("shape", "structure"):  # values and dtypes can only hide these
        steps = [_not_empty, _contiguous, _not_scalar]
    elif plain := _failure_on_plain_input(trial, prober):
        return Circumstance.ORDINARY, plain
    for step in steps:
        for attempt in step(trial, prober):
            if _shows_nothing(attempt, trial):
                continue
            if attempt.trial is None or not fails_alike(trial, attempt.trial):
                return attempt.circumstance, trial
            trial = attempt.trial
    return Circumstance.ORDINARY, trial


def _shows_nothing(attempt: _Attempt, failed: Trial) -> bool:
    """The change left no result to judge. An empty tensor still matters then, since no other call has that shape."""
    if attempt.circumstance is Circumstance.EMPTY or attempt.trial is None:
        return False
    judgement = attempt.trial.judgement
    if passes(attempt.trial) and failed.judgement.faults:
        # A pass may leave a phase out, such as the gradient at a repeated eigenvalue.
        judged, _ = judgement.compared.get(failed.judgement.faults[0].finding.phase, (1, 1))
        return judged == 0
    return attempt.trial.opinion.invalid or judgement.verdict in ("target_error", "unsupported")


def _failure_on_plain_input(trial: Trial, prober: Prober) -> Trial | None:
    """A short cut, since a try that fails is slow to judge: strides, values and dtype are all made plain at once."""
    inputs = trial.call.inputs
    chosen = {id(tensor.spec) for tensor in inputs if isinstance(tensor.param, Tensor) and _has_chosen_values(tensor)}
    # It would hide that a failure needs one of these, or would save no try.
    if not chosen or any(not tensor.spec.shape or not tensor.spec.size for tensor in inputs):
        return None
    retypable = {id(tensor.spec) for tensor in _retypable(trial)}

    def plain(spec: TensorSpec) -> TensorSpec:
        changes: dict[str, object] = {"layout": "contiguous", "strides": None}
        if id(spec) in chosen:
            changes |= {"values": None, "fill": None, "range": None}
        if id(spec) in retypable and (spec.values is None or id(spec) in chosen):
            changes["dtype"] = "float32"
        return replace(spec, **changes)

    other = prober.run(changed(trial.case, plain), trial)
    if other is not None and fails_alike(trial, other) and _is_finite(other.call.inputs):
        return other
    return None


def _is_finite(tensors: list[Input]) -> bool:
    return all(np.isfinite(widen(tensor.array)).all() for tensor in tensors)


def _not_empty(trial: Trial, prober: Prober) -> Iterator[_Attempt]:
    if all(tensor.size for tensor in trial.case.tensors()):
        return
    other = None
    for length in FILLING_LENGTHS:
        other = prober.run(filled(trial.case, length), trial)
        if fails_alike(trial, other) or passes(other):
            break
    yield _Attempt(Circumstance.EMPTY, other)


def filled(case: Case, length: int) -> Case:
    """With this length in place of each 0."""

    def change(spec: TensorSpec) -> TensorSpec:
        if spec.size:
            return spec
        return reshaped(spec, [size or length for size in spec.shape])

    return changed(case, change)


def _contiguous(trial: Trial, prober: Prober) -> Iterator[_Attempt]:
    if any(tensor.strides for tensor in trial.call.inputs):
        case = changed(trial.case, lambda spec: replace(spec, layout="contiguous", strides=None))
        yield _Attempt(Circumstance.STRIDED, prober.run(case, trial, trial.call.arrays))


def _typical_values(trial: Trial, prober: Prober) -> Iterator[_Attempt]:
    data = [tensor for tensor in trial.call.inputs if isinstance(tensor.param, Tensor)]
    chosen = [tensor for tensor in data if _has_chosen_values(tensor)]
    if not chosen and _is_finite(data):
        return
    case = _changed_inputs(trial, chosen, lambda spec: replace(spec, values=None, fill=None, range=None))
    typical = prober.prepare(case, trial)
    if typical is None:
        return
    arrays = list(trial.call.arrays)
    for circumstance, find in _UNUSUAL_VALUES.items():
        # Some APIs, such as nansum, have NaNs among their typical values.
        tensors = data if circumstance is Circumstance.NON_FINITE else chosen
        if circumstance is not Circumstance.TIES:  # an index of 500 is no large value
            tensors = [tensor for tensor in tensors if tensor.spec.fill not in INDEX_FILLS]
        found = False
        for tensor in tensors:
            at = tensor.position
            unusual = find(widen(arrays[at]))
            if unusual.any():
                found = True
                # The elements of a definite matrix, say, belong together.
                is_whole = tensor.param.values is not None and trial.call.declaration.rounding.normwise
                plain = typical.arrays[at]
                if circumstance is Circumstance.TIES and tensor.param.values is None:
                    plain = _moved_towards(arrays[at], plain)
                arrays[at] = _replaced(arrays[at], unusual | is_whole, plain)
        if found:
            yield _Attempt(circumstance, prober.run(case, trial, arrays))


def _has_chosen_values(tensor: Input) -> bool:
    spec = tensor.spec
    if spec.fill in INDEX_FILLS:  # repeated indices are ties; negative and ignored ones are part of the call
        return spec.fill == "repeated"
    if spec.fill not in (None, "typical"):
        return True
    # Literal indices and masks are part of the call, and no unusual data.
    is_data = is_inexact(spec.dtype) or (tensor.param.values is None and spec.dtype != "bool")
    return is_data and (spec.values is not None or spec.range is not None)


def _replaced(array: Array, unusual: Array, typical: Array) -> Array:
    if inexact(typical):
        typical = np.where(np.isfinite(widen(typical)), widen(typical), _FINITE)
    return np.where(unusual, typical, widen(array))


def _moved_towards(array: Array, typical: Array) -> Array:
    """Far enough to break the ties. Wholly other values could miss a fault that needs no tie, but a range."""
    if not inexact(typical):
        return typical
    return widen(array) + (widen(typical) - widen(array)) / 16


def _magnitudes(values: Array) -> Array:
    return np.abs(values if inexact(values) else values.astype(np.float64))


def _ties(values: Array) -> Array:
    """Every element, if any is zero or equals another."""
    return np.full(values.shape, not values.all() or np.unique(values).size < values.size)


_UNUSUAL_VALUES: dict[Circumstance, Callable[[Array], Array]] = {
    Circumstance.NON_FINITE: lambda values: ~np.isfinite(values),
    Circumstance.LARGE: lambda values: _magnitudes(values) > _LARGE,
    Circumstance.TINY: lambda values: (values != 0) & (_magnitudes(values) < _TINY),
    Circumstance.TIES: _ties,
}


def _not_scalar(trial: Trial, prober: Prober) -> Iterator[_Attempt]:
    scalars = [tensor for tensor in trial.call.inputs if isinstance(tensor.param, Tensor) and not tensor.spec.shape]
    if scalars:
        case = _changed_inputs(trial, scalars, lambda spec: reshaped(spec, (1,)))
        yield _Attempt(Circumstance.ZERO_D, prober.run(case, trial, trial.call.arrays))


def _plain_dtype(trial: Trial, prober: Prober) -> Iterator[_Attempt]:
    families = {_family(tensor.spec.dtype) for tensor in _retypable(trial)}
    for family in (Circumstance.COMPLEX, Circumstance.INTEGER, Circumstance.NARROW_FLOAT, Circumstance.FLOAT64):
        if family in families:
            other = in_float32(trial, prober)
            # A call that is too ill-conditioned for float32 says nothing about its dtype.
            if other is None or other.judgement.verdict != "inconclusive":
                yield _Attempt(family, other)
            return


def in_float32(trial: Trial, prober: Prober) -> Trial | None:
    case = _changed_inputs(trial, _retypable(trial), lambda spec: replace(spec, dtype="float32", values=None))
    return prober.run(case, trial, trial.call.arrays)


def _retypable(trial: Trial) -> list[Input]:
    return [
        tensor
        for tensor in trial.call.inputs
        if isinstance(tensor.param, Tensor) and "float32" in tensor.param.dtypes and tensor.spec.dtype != "float32"
    ]


def _family(dtype: str) -> Circumstance:
    if is_complex(dtype):
        return Circumstance.COMPLEX
    if not is_inexact(dtype):
        return Circumstance.INTEGER
    return Circumstance.NARROW_FLOAT if ITEM_SIZE[dtype] < 4 else Circumstance.FLOAT64


def _changed_inputs(trial: Trial, inputs: list[Input], change: Callable[[TensorSpec], TensorSpec]) -> Case:
    wanted = {id(tensor.spec) for tensor in inputs}
    return changed(trial.case, lambda spec: change(spec) if id(spec) in wanted else spec)


_STEPS = [_not_empty, _contiguous, _typical_values, _not_scalar, _plain_dtype]
