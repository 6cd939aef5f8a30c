"""Further evaluations of a call by its oracle, made only when a result is not plainly right."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from conformance.generate.call import Call
from conformance.generate.tensors import reseed
from conformance.model.arrays import Array, inexact, limits, widen
from conformance.oracles.oracle import Outcome, Refusal
from conformance.spec.params import Tensor

NUDGE = 2.0**-40  # small enough to be linear, and large enough to stand clear of float64's rounding
TRIALS = 8


class Subject(NamedTuple):
    """Something that both sides have a value for."""

    kind: str  # "output", "gradient", "input" or "invariant"
    key: Any  # the output's or the input's index, or the invariant's name


def value_of(subject: Subject, outcome: Outcome, call: Call, arrays: Sequence[Array] | None = None) -> Array | None:
    kind, key = subject
    if kind == "output":
        return outcome.outputs[key] if key < len(outcome.outputs) else None
    if kind == "gradient":
        return (outcome.gradients or {}).get(key)
    if kind == "input":
        return outcome.changed.get(key)
    return invariants(outcome, call, arrays).get(key)


def invariants(outcome: Outcome, call: Call, arrays: Sequence[Array] | None = None) -> dict[str, Array]:
    assert call.comparison.invariants is not None
    found = call.comparison.invariants([widen(output) for output in outcome.outputs], call.hook_arguments(arrays))
    return {name: np.asarray(value) for name, value in found.items()}


class Evidence:
    def __init__(self, call: Call, expected: Outcome, memory: int) -> None:
        self.call, self.expected, self.memory = call, expected, memory
        self._outcomes: dict[Any, tuple[Outcome | None, Sequence[Array]]] = {}

    @cached_property
    def movable(self) -> list[int]:
        """The inputs that hold rounded data, as opposed to indices and settings."""
        inputs = enumerate(self.call.inputs)
        return [at for at, tensor in inputs if inexact(tensor.array) and isinstance(tensor.param, Tensor)]

    @cached_property
    def wide(self) -> list[Array]:
        return [widen(array) for array in self.call.arrays]

    @cached_property
    def cotangents(self) -> list[Array | None]:
        return [None if item is None else widen(item) for item in self.expected.cotangents]

    @cached_property
    def finite_inputs(self) -> bool:
        return all(np.isfinite(self.wide[index]).all() for index in self.movable)

    @property
    def bytes_needed(self) -> int:
        return 8 * 12 * sum(array.size for array in [*self.call.arrays, *self.expected.outputs])

    @cached_property
    def coarsest_limits(self) -> tuple[float, float, float]:
        arrays = [self.call.arrays[index] for index in self.movable] + self.expected.outputs
        return max((limits(array.dtype) for array in arrays if inexact(array)), default=limits(np.float64))

    @property
    def coarsest_roundoff(self) -> float:
        return self.coarsest_limits[0]

    @cached_property
    def repetitive(self) -> bool:
        """Whether some input has so few distinct values that its rounding errors add up and do not cancel."""
        samples = [self.wide[index].reshape(-1)[:64] for index in self.movable]
        return any(sample.size > 7 and len(set(sample.tolist())) <= sample.size // 8 for sample in samples)

    def terms(self, subject: Subject) -> int:
        """How many terms may be accumulated into one element."""
        call, outputs = self.call, self.expected.outputs
        largest_output = max((output.size for output in outputs), default=1)
        count = 1
        if not call.comparison.elementwise:
            longest = max((size for array in call.arrays for size in array.shape), default=1)
            largest_input = max((array.size for array in call.arrays), default=1)
            smallest_output = min((output.size for output in outputs if output.size), default=1)
            count = call.ask(call.comparison.terms) or max(longest, largest_input // smallest_output)
        if subject.kind == "gradient":
            count = max(count, largest_output // max(call.arrays[subject.key].size, 1))
        return max(int(count), 1)

    def evaluate(
        self,
        arrays: Sequence[Array],
        gradients: bool,
        cotangents: Sequence[Array | None] | None = None,
        wide: bool = True,
    ) -> Outcome | None:
        assert self.expected.oracle is not None
        given = (cotangents or (self.cotangents if wide else None)) if gradients else None
        try:
            return self.expected.oracle.evaluate(self.call, arrays, wide=wide, gradients=gradients, cotangents=given)
        except Refusal:
            return None

    def _value(self, subject: Subject, label: Any, like: Array, make: Any, wide: bool = True) -> Array | None:
        gradients = subject.kind == "gradient"
        key = (label, True) if gradients or (label, True) in self._outcomes else (label, False)
        if key not in self._outcomes:
            arrays, cotangents = make()
            self._outcomes[key] = self.evaluate(arrays, gradients, cotangents, wide), arrays
        outcome, arrays = self._outcomes[key]
        value = None if outcome is None else value_of(subject, outcome, self.call, arrays)
        return widen(value) if value is not None and value.shape == like.shape else None

    def truth(self, subject: Subject, expected: Array) -> Array:
        """The oracle in float64 on the same rounded inputs. Where there is none, the oracle's own value."""
        if self.coarsest_roundoff == 2.0**-53:
            return expected
        truth = self._value(subject, "truth", expected, lambda: (self.wide, None))
        return widen(expected) if truth is None else truth

    def _moved(self, trial: int, size: float) -> tuple[list[Array], list[Array | None]]:
        rng = reseed(self.call.seed + trial + 1)

        def move(array: Array) -> Array:
            if array.dtype.kind == "c":
                return np.asarray(move(array.real) + 1j * move(array.imag))
            # Sizes vary as well as signs, or two elements that cancel would move as one in every other trial.
            centred = 2 * rng.random(array.shape) - 1
            return np.asarray(array * (1 + size * (centred + np.copysign(0.5, centred))))

        arrays = [move(array) if index in self.movable else array for index, array in enumerate(self.wide)]
        return arrays, [None if item is None else move(item) for item in self.cotangents]

    def nudged(self, subject: Subject, like: Array, size: float = NUDGE) -> Iterator[tuple[Array, Array]]:
        """The truth with every input moved by a relative `size`, in random directions and then in the opposite ones."""
        for trial in range(TRIALS):
            up = self._value(subject, (trial, size), like, lambda: self._moved(trial, size))  # noqa: B023
            down = self._value(subject, (trial, -size), like, lambda: self._moved(trial, -size))  # noqa: B023
            if up is not None and down is not None:
                yield up, down

    def oracle_errors(self, subject: Subject, like: Array) -> Iterator[Array]:
        """The oracle's own rounding error at neighbouring inputs, since at this one it may be lucky."""
        size = max(2.0**-10, 4 * self.coarsest_roundoff)
        for trial in range(TRIALS if self.coarsest_roundoff > 2.0**-53 else 0):
            moved, _ = self._moved(trial, size * math.sqrt(trial + 1))
            near = [np.asarray(new).astype(old.dtype) for new, old in zip(moved, self.call.arrays)]
            narrow = self._value(subject, ("near", trial), like, lambda: (near, None), wide=False)  # noqa: B023
            truth = self._value(subject, ("near truth", trial), like, lambda: ([*map(widen, near)], None))  # noqa: B023
            if narrow is not None and truth is not None:
                yield np.abs(narrow - truth)
