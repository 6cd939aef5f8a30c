"""Further evaluations of a call by its oracle, made only when a result is not plainly right."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property, partial

import numpy as np

from conformance.checks.precise import precise_truth
from conformance.generate.call import Call
from conformance.generate.hooks import ask, ask_about
from conformance.generate.ordinary import has_typical_values
from conformance.generate.tensors import reseed
from conformance.model.arrays import Array, inexact, limits, widen
from conformance.model.outcome import GradientsByInput, Outcome, Part, Subject
from conformance.oracles.oracle import Answer, Cotangents, Query, Refusal
from conformance.spec.params import Tensor

FLOAT64_ROUNDOFF = 2.0**-53
TRIALS = 8
_TRUTH = "truth"
_MANY_INDICES = 512
_COPIES = 12  # of each input and output in float64, at the most


class Effort(Enum):
    """How long the search for an excuse goes on, once some element plainly has none."""

    SYMPTOM = auto()  # it ends there, since the question is only whether a changed case still fails
    VERDICT = auto()  # until every element is settled
    RECORD = auto()  # through every trial, since a bundle must hold them all


def value_of(subject: Subject, outcome: Outcome, call: Call, inputs: Sequence[Array] = ()) -> Array | None:
    """`inputs` are those that gave the outcome, where they are not the call's own."""
    if subject.part is Part.OUTPUT:
        return outcome.outputs[subject.key] if subject.key < len(outcome.outputs) else None
    if subject.part is Part.GRADIENT:
        return (outcome.gradients or {}).get(subject.key)
    if subject.part is Part.INPUT:
        return outcome.changed.get(subject.key)
    return invariants(outcome, call, inputs).get(subject.key)


def invariants(outcome: Outcome, call: Call, inputs: Sequence[Array] = ()) -> dict[str, Array]:
    hook = call.declaration.choices.invariants
    assert hook is not None
    return {name: np.asarray(value) for name, value in ask_about(call, hook, outcome.outputs, inputs=inputs).items()}


def _with_random_signs(array: Array, rng: np.random.Generator) -> Array:
    if array.dtype.kind == "c":  # its two parts may cancel each other
        return np.asarray(_with_random_signs(array.real, rng) + 1j * _with_random_signs(array.imag, rng))
    return np.asarray(array * rng.choice([-1, 1], array.shape))


class Evidence:
    def __init__(self, call: Call, answer: Answer, effort: Effort = Effort.VERDICT) -> None:
        self.call = call
        self.effort = effort
        self.answer = answer
        # By a name for the evaluation and whether it has gradients: its outcome, and its inputs.
        self._evaluated: dict[tuple[Hashable, bool], tuple[Outcome | None, Sequence[Array]]] = {}
        self._precise: dict[Subject, Array] = {}
        self._nearby: dict[int, GradientsByInput] = {}
        self.typical = has_typical_values(call)
        # Where the oracle is another build or device, the question is whether the two agree, and not who is right.
        self.follows_declaration = answer.reply is None

    @cached_property
    def movable(self) -> list[int]:
        """The inputs that hold rounded data, as opposed to indices and settings."""
        return [item.position for item in self.call.inputs if inexact(item.array) and isinstance(item.param, Tensor)]

    @cached_property
    def wide(self) -> list[Array]:
        return [widen(array) for array in self.call.arrays]

    @cached_property
    def cotangents(self) -> list[Array | None]:
        return [None if item is None else widen(item) for item in self.answer.cotangents]

    @cached_property
    def finite_inputs(self) -> bool:
        return all(np.isfinite(self.wide[position]).all() for position in self.movable)

    @cached_property
    def bytes_needed(self) -> int:
        elements: int = sum(array.size for array in [*self.call.arrays, *self.answer.outcome.outputs])
        return 8 * _COPIES * elements

    @cached_property
    def coarsest_limits(self) -> tuple[float, float, float]:
        """Of the least precise float among the data and the outputs."""
        arrays = [self.call.arrays[position] for position in self.movable] + self.answer.outcome.outputs
        return max((limits(array.dtype) for array in arrays if inexact(array)), default=limits(np.float64))

    @property
    def coarsest_roundoff(self) -> float:
        return self.coarsest_limits[0]

    @property
    def all_float64(self) -> bool:
        return self.coarsest_roundoff == FLOAT64_ROUNDOFF

    def is_repetitive(self, subject: Subject) -> bool:
        """Whether some operand has so few distinct values that its rounding errors add up and do not cancel."""
        if subject.phase != "forward" and self.call.case.cotangent == "ones":
            return True
        samples = [self.wide[position].reshape(-1)[:64] for position in self.movable]
        if any(sample.size > 7 and len(set(sample.tolist())) <= sample.size // 8 for sample in samples):
            return True
        # A few weights that many indices gather, as in a loss with two classes.
        gathers = any(array.dtype.kind == "i" and array.size > _MANY_INDICES for array in self.call.arrays)
        return gathers and any(sample.size <= 7 for sample in samples)

    def terms(self, subject: Subject) -> int:
        """How many terms may be accumulated into one element."""
        call, rounding = self.call, self.call.declaration.rounding
        output_sizes = [output.size for output in self.answer.outcome.outputs]
        count = 1
        if not rounding.elementwise:
            longest_axis = max((size for array in call.arrays for size in array.shape), default=1)
            largest_input = max((array.size for array in call.arrays), default=1)
            smallest_output = min(filter(None, output_sizes), default=1)
            count = ask(call, rounding.terms) or max(longest_axis, largest_input // smallest_output)
        if subject.part is Part.GRADIENT:  # a broadcast input sums the gradients of its copies
            copies = max(output_sizes, default=1) // max(call.arrays[subject.key].size, 1)
            count = max(count, copies)
        return max(int(count), 1)

    def in_float64(self, arrays: Sequence[Array], gradients: bool) -> Outcome | None:
        """The oracle's outcome on other inputs, or None if it refuses them."""
        return self.evaluate(Query(arrays, True, gradients, self.cotangents))

    @cached_property
    def forward_in_float64(self) -> Outcome | None:
        return self.in_float64(self.wide, gradients=False)

    def gradients_at(self, arrays: Sequence[Array]) -> GradientsByInput:
        """In float64. There are none if the oracle refuses the inputs."""
        outcome = self.in_float64(arrays, gradients=True)
        return (outcome and outcome.gradients) or {}

    def nearby_inputs(self, trial: int) -> list[Array]:
        """Moved just enough to break every tie, and to leave every 0."""
        rng = reseed(self.call.seed + 100 + trial)
        arrays = list(self.wide)
        for position in self.movable:
            array = arrays[position]
            unit = np.where(array == 0, 1.0, np.abs(array))
            arrays[position] = np.asarray(array + 1e-10 * unit * rng.uniform(-1, 1, array.shape))
        return arrays

    def nearby_gradients(self, trial: int) -> GradientsByInput:
        """One evaluation serves every input, of which a layer has many."""
        if trial not in self._nearby:
            self._nearby[trial] = self.gradients_at(self.nearby_inputs(trial))
        return self._nearby[trial]

    def truth(self, subject: Subject, expected: Array) -> Array:
        """The oracle in float64 on the same rounded inputs. Where there is none, the oracle's own value."""
        if self.all_float64:
            return expected
        truth = self._value(subject, expected, _TRUTH, lambda: Query(self.wide, True, cotangents=self.cotangents))
        return widen(expected) if truth is None else truth

    def output_in_float64(self, index: int) -> Array:
        return widen(self.truth(Subject(Part.OUTPUT, index), self.answer.outcome.outputs[index]))

    def best_truth(self, subject: Subject, expected: Array) -> Array:
        """The truth, corrected by mpmath where the values are unusual and the declaration has a `precise` form."""
        truth = self.truth(subject, expected)
        if self.typical or not self.follows_declaration:
            return truth
        if subject not in self._precise:
            cotangent = self.cotangents[0] if self.cotangents else None
            self._precise[subject] = precise_truth(self.call, subject, truth, cotangent)
        return self._precise[subject]

    def nudged(self, subject: Subject, like: Array, size: float) -> Iterator[tuple[Array, Array]]:
        """The truth with every input moved by a relative `size`, in random directions and then in the opposite ones."""
        for trial in range(TRIALS):
            up = self._value(subject, like, (trial, size), partial(self._moved, trial, size))
            down = self._value(subject, like, (trial, -size), partial(self._moved, trial, -size))
            if up is not None and down is not None:
                yield up, down

    def by_other_cotangents(self, subject: Subject, like: Array) -> Iterator[Array]:
        """A gradient for cotangents of the same sizes with random signs. It shows the size of the terms that cancel."""
        for trial in range(2):
            rng = reseed(self.call.seed + 50 + trial)
            signed = [item if item is None else _with_random_signs(item, rng) for item in self.cotangents]
            gradient = self._value(subject, like, ("signs", trial), partial(Query, self.wide, True, True, signed))
            if gradient is not None:
                yield gradient

    def oracle_errors(self, subject: Subject, like: Array) -> Iterator[Array]:
        """The oracle's own rounding error at neighbouring inputs, since at this one it may be lucky."""
        if self.all_float64:
            return
        size = max(2.0**-10, 4 * self.coarsest_roundoff)
        for trial in range(TRIALS):
            moved = self._moved(trial, size * math.sqrt(trial + 1)).arrays or ()
            near = [np.asarray(new).astype(old.dtype) for new, old in zip(moved, self.call.arrays)]
            narrow = self._value(subject, like, ("near", trial), partial(Query, near))
            wide = partial(Query, near, wide=True, cotangents=self.cotangents)
            truth = self._value(subject, like, ("near truth", trial), wide)
            if narrow is not None and truth is not None:
                yield np.abs(narrow - truth)

    def _moved(self, trial: int, size: float) -> Query:
        rng = reseed(self.call.seed + trial + 1)

        def move(array: Array) -> Array:
            if array.dtype.kind == "c":
                return np.asarray(move(array.real) + 1j * move(array.imag))
            # Sizes vary as well as signs, or two elements that cancel would move as one in every other trial.
            factors = rng.uniform(-1, 1, array.shape)
            factors += np.copysign(0.5, factors)
            factors *= size
            factors += 1
            return np.asarray(array * factors)

        arrays = list(self.wide)
        for position in self.movable:
            arrays[position] = move(arrays[position])
        cotangents: Cotangents = [None if item is None else move(item) for item in self.cotangents]
        return Query(arrays, wide=True, cotangents=cotangents)

    def _value(self, subject: Subject, like: Array, name: Hashable, make_query: Callable[[], Query]) -> Array | None:
        """The subject in the evaluation of this name, which is made once for all subjects."""
        gradients = subject.part is Part.GRADIENT or (name, True) in self._evaluated
        if name == _TRUTH and not self.typical and self.answer.outcome.gradients:
            gradients = True  # their truth will be asked for next, and would repeat the forward pass
        if (name, gradients) not in self._evaluated:
            query = make_query()._replace(gradients=gradients)
            self._evaluated[name, gradients] = self.evaluate(query), query.arrays or ()
        outcome, inputs = self._evaluated[name, gradients]
        if outcome is None:
            return None
        value = value_of(subject, outcome, self.call, inputs)
        if value is None or value.shape != like.shape:
            return None
        return widen(value)

    def evaluate(self, query: Query) -> Outcome | None:
        """None if the oracle refuses."""
        try:
            return self.answer.oracle.evaluate(self.call, query).outcome
        except Refusal:
            return None
