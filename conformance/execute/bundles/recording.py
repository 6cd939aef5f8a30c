"""Recording one case: its inputs, the oracle's answer, and the further evaluations that judging may ask for.

To learn which those are, the real checks are run on answers that are wrong on purpose.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from conformance.checks.arrays import compare_values
from conformance.checks.check import Report, Sides
from conformance.checks.documentation import as_torch_does
from conformance.checks.evidence import Effort
from conformance.checks.inferred import values_decide
from conformance.checks.outputs import check_outputs
from conformance.checks.second_order import SECOND_ORDER
from conformance.checks.slopes import SLACK, Slopes
from conformance.execute.bundles.records import Evaluations, Record, StoredAnswer, StoredRefusal
from conformance.execute.processes import ForkserverGone
from conformance.generate.call import Call
from conformance.generate.tensors import reseed
from conformance.model.arrays import Array, dtype_name, finite_or_zero, inexact, rounded, widen
from conformance.model.outcome import Outcome, Part, Subject
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.opinion import Opinion
from conformance.oracles.oracle import AS_IT_IS, Answer, Oracle, Query, Refusal
from conformance.wire.second_order import SecondKey, second_passes

MOST_BYTES = 1 << 25  # of one case's further evaluations, beyond the first
_MOST_SLOPES = 256  # elements of one input whose one-sided differences are kept


class _Full(BaseException):
    """The case has used its room. No check may catch this."""


class _Recorder:
    """An oracle that keeps all that it is asked."""

    def __init__(self, oracle: Oracle) -> None:
        self.name = oracle.name
        self.evaluations = Evaluations()
        self._oracle = oracle
        self._bytes = 0

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        stored = self.evaluations.find(call, query)
        if stored is None:
            if self._bytes > MOST_BYTES:
                raise _Full
            stored = self._ask(call, query)
            self.evaluations.add(call, query, stored)
        if isinstance(stored, StoredRefusal):
            raise Refusal(stored.reason, stored.why, stored.rule)
        return Answer(stored.outcome, self, stored.cotangents, stored.refusable, stored.backward_error)

    def _ask(self, call: Call, query: Query) -> StoredAnswer | StoredRefusal:
        try:
            answer = self._oracle.evaluate(call, query)
        except Refusal as refusal:
            return StoredRefusal(refusal.reason, refusal.why, refusal.rule)
        self._bytes += sum(array.nbytes for _, array in _subjects(answer.outcome))
        # Of an evaluation on other inputs, only the outcome is used.
        return _stored(answer) if query is AS_IT_IS else StoredAnswer(answer.outcome)


def record(call: Call, opinion: Opinion, memory: int) -> tuple[Record, Evaluations]:
    answer, refusal = opinion
    made = Record(
        call.seed,
        [tensor.storage for tensor in call.inputs],
        _stored(answer) if answer else None,
        StoredRefusal(refusal.reason, refusal.why, refusal.rule) if refusal else None,
        by_numpy=answer is not None and answer.oracle is NUMPY,
    )
    if answer is None or made.by_numpy or call.random:
        return made, Evaluations()
    recorder = _Recorder(answer.oracle)
    sides = Sides(call, answer.outcome, replace(answer, oracle=recorder), None, memory, effort=Effort.RECORD)
    try:
        with np.errstate(all="ignore"):
            made.whole = sides.room_for_evidence
            if made.whole:
                _ask_as_the_checks_do(sides)
                _ask_for_variant(sides)
                made.smooth = _ask_for_differences(sides)
    except _Full:
        made.whole = False
    return made, recorder.evaluations


def _stored(answer: Answer) -> StoredAnswer:
    return StoredAnswer(answer.outcome, answer.cotangents, answer.refusable, answer.backward_error, answer.reply)


@contextlib.contextmanager
def _hooks_may_fail() -> Iterator[None]:
    """A declaration's hooks need not take a wrong answer. What is then not recorded is inconclusive later."""
    try:
        yield
    except ForkserverGone:
        raise
    except Exception:
        return


def _subjects(outcome: Outcome) -> Iterator[tuple[Subject, Array]]:
    """The gradients come first, since an evaluation that has them serves the outputs too."""
    for position, gradient in (outcome.gradients or {}).items():
        if gradient is not None:
            yield Subject(Part.GRADIENT, position), gradient
    for index, output in enumerate(outcome.outputs):
        yield Subject(Part.OUTPUT, index), output
    for position, changed in outcome.changed.items():
        yield Subject(Part.INPUT, position), changed


def _spoilt(array: Array, where: Array = True) -> Array:
    if not inexact(array):
        return array
    wide = widen(array)
    return rounded(np.where(where, np.where(np.abs(wide) < 0.1, 1, -wide), wide), dtype_name(array.dtype))


def _ask_as_the_checks_do(sides: Sides) -> None:
    call, expected = sides.call, sides.expected
    for subject, want in _subjects(expected):
        if not inexact(want):
            continue
        with _hooks_may_fail():
            compare_values(sides, Report(), subject, _spoilt(want), want)
            # An error only where the truth is 0 gets a further term of the allowance.
            if (np.abs(widen(want)) < 1e-3).any():
                zeros = sides.evidence.truth(subject, want) == 0
                compare_values(sides, Report(), subject, _spoilt(want, zeros), want)
    if call.declaration.choices.invariants:
        with _hooks_may_fail():
            wrong = replace(expected, outputs=[_spoilt(output) for output in expected.outputs])
            check_outputs(replace(sides, actual=wrong), Report())
    if call.infer:
        values_decide(sides)
    if call.case.order == 2 and expected.gradients:
        for second in _wrong_second_order(call):
            with _hooks_may_fail():
                SECOND_ORDER.run(replace(sides, actual=replace(expected, second=second)), Report())


def _wrong_second_order(call: Call) -> list[dict[SecondKey, Array | None]]:
    keys = [SecondKey(second_pass, False, second_pass.first[0]) for second_pass in second_passes(call.tracked)]
    return [{key: np.full_like(call.arrays[key.position], 1000)} for key in keys]


def _ask_for_variant(sides: Sides) -> None:
    """torch's own answer, where the documentation asks for another."""
    declaration, oracle = sides.call.declaration, sides.answer.oracle
    if declaration.torch_variant is None or oracle.name != "torch":
        return
    call = as_torch_does(sides.call, declaration.torch_variant)
    with contextlib.suppress(Refusal):
        answer = oracle.evaluate(call)
        _ask_as_the_checks_do(Sides(call, answer.outcome, answer, None, sides.memory, effort=Effort.RECORD))


def _ask_for_differences(sides: Sides) -> bool:
    """Returns whether the call is smooth. If it is not, what settles a subgradient is recorded."""
    evidence = sides.evidence
    gradients = {at: item for at, item in (sides.expected.gradients or {}).items() if item is not None}
    base = evidence.forward_in_float64 if gradients else None
    if base is None:
        return False
    slopes = Slopes(evidence, base.outputs)
    rough = [at for at, gradient in gradients.items() if not _is_smooth(sides, slopes, at, gradient)]
    for position in rough:
        with _hooks_may_fail():
            _ask_about_other_subgradients(sides, position, gradients[position])
    for position in rough:
        values = evidence.wide[position].reshape(-1)
        for element in np.flatnonzero(np.isfinite(values))[:_MOST_SLOPES]:
            slopes.along({position: np.arange(values.size) == element}, values[element])
    return not rough


def _is_smooth(sides: Sides, slopes: Slopes, position: int, gradient: Array) -> bool:
    """Whether the slopes on both sides, along a random direction, are those that the gradient gives."""
    values = sides.evidence.wide[position]
    if values.dtype.kind == "c" or not values.size:  # differences settle nothing about these
        return True
    sizes = np.where(values == 0, 1.0, finite_or_zero(np.abs(values)))
    direction = np.asarray(sizes * reseed(sides.call.seed).uniform(-1, 1, values.shape))
    terms = widen(sides.evidence.truth(sides.gradient(position), gradient)) * direction
    found = slopes.along({position: direction}, 1.0)
    margin = SLACK * np.abs(terms).sum() + 1e-7
    return bool(abs(found.low - terms.sum()) <= margin and abs(found.high - terms.sum()) <= margin)


def _ask_about_other_subgradients(sides: Sides, position: int, want: Array) -> None:
    """A gradient from just beside the inputs is a valid one that is not the oracle's."""
    subject = sides.gradient(position)
    evidence = sides.evidence
    for sign in (1, -1):
        arrays = list(evidence.wide)
        for at in evidence.movable:
            moves = sign * 1e-10 * reseed(sides.call.seed + at).uniform(0.1, 1, arrays[at].shape)
            arrays[at] = np.asarray(arrays[at] + moves * np.where(arrays[at] == 0, 1.0, np.abs(arrays[at])))
        beside = evidence.in_float64(arrays, gradients=True)
        got = None if beside is None else (beside.gradients or {}).get(position)
        if beside is not None and got is not None:
            other = replace(sides, actual=replace(sides.expected, gradients=beside.gradients))
            other.evidence = evidence
            compare_values(other, Report(), subject, rounded(got, dtype_name(want.dtype)), want)
