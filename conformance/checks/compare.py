"""Two outcomes in, findings out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from conformance.checks import subgradients as kinks
from conformance.checks.allowance import MEANINGFUL, assess, same
from conformance.checks.differences import Wrong, identical, plainly_wrong, quick_bound, suspects, value_finding
from conformance.checks.evidence import Evidence, Subject, invariants
from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, inexact, widen
from conformance.model.case import Tolerance
from conformance.model.memory import readable_size
from conformance.model.records import Finding
from conformance.oracles.numpy_oracle import NumpyOracle
from conformance.oracles.oracle import Outcome, Refusal, shared_cotangents
from conformance.spec.rules import current_evaluation


@dataclass
class Fault:
    """A finding, with what a repro script needs to check it."""

    finding: Finding
    subject: Subject | None = None
    actual: Array | None = None
    expected: Array | None = None
    wrong: Wrong | None = None


@dataclass
class Comparer:
    call: Call
    actual: Outcome
    expected: Outcome
    tolerance: Tolerance | None
    memory: int
    faults: list[Fault] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # why something could not be judged
    notes: list[str] = field(default_factory=list)
    _evidence: Evidence | None = None

    @property
    def evidence(self) -> Evidence:
        if self._evidence is None:
            self._evidence = Evidence(self.call, self.expected, self.memory)
        return self._evidence

    def name(self, subject: Subject) -> str:
        if subject.kind == "output":
            return "output" if len(self.expected.outputs) == 1 else f"output {subject.key}"
        if subject.kind == "invariant":
            return str(subject.key)
        return (
            f"gradient of {self.call.label(subject.key)}"
            if subject.kind == "gradient"
            else self.call.label(subject.key)
        )

    def report(self, kind: str, subject: Subject, text: str, actual: Array = None, expected: Array = None) -> None:
        name, phase = self.name(subject), "backward" if subject.kind == "gradient" else "forward"
        only_output = name == "output" and kind in ("dtype", "shape")
        finding = Finding(kind, phase, text if only_output else f"{name}: {text}", name)
        self.faults.append(Fault(finding, subject, actual, expected))

    def forward(self) -> None:
        actual, expected, comparison = self.actual, self.expected, self.call.comparison
        if actual.structure != expected.structure:
            found, wanted = (side.structure.replace("T", "tensor")[:200] for side in (actual, expected))
            self.faults.append(Fault(Finding("structure", "forward", f"returned {found}, expected {wanted}")))
            return
        for index, (got, want) in enumerate(zip(actual.outputs, expected.outputs)):
            subject = Subject("output", index)
            python = index in actual.python or index in expected.python
            if self.alike(subject, got, want, python) and not (index in comparison.loose or self.call.random):
                self.values(subject, got, want)
        if (comparison.invariants or comparison.properties) and self.call.bound and not self.faults:
            self._not_unique()
        for index, want in expected.changed.items():
            if self.alike(Subject("input", index), actual.changed[index], want):
                self.values(Subject("input", index), actual.changed[index], want)

    def alike(self, subject: Subject, got: Array, want: Array, python: bool = False) -> bool:
        """Check dtype and shape. Returns whether the values can be compared."""
        if got.dtype != want.dtype and not python:
            open_to = self.call.ask(self.call.comparison.also_dtypes) if subject.kind == "output" else None
            if dtype_name(got.dtype) not in (open_to or ()):
                self.report("dtype", subject, f"{got.dtype}, expected {want.dtype}", got, want)
                if got.shape == want.shape:
                    return False
        if got.shape != want.shape:
            self.report("shape", subject, f"shape {list(got.shape)}, expected {list(want.shape)}", got, want)
        return bool(got.shape == want.shape)

    def _not_unique(self) -> None:
        comparison, call = self.call.comparison, self.call
        if comparison.properties:
            outputs = [widen(output) for output in self.actual.outputs]
            arguments = call.hook_arguments()
            for wide, output in zip(outputs, self.actual.outputs):
                current_evaluation().widened(wide, dtype_name(output.dtype))
            for statement, holds in comparison.properties(outputs, arguments).items():
                if not np.all(holds):
                    self.report("value", Subject("invariant", statement), "does not hold")
        if comparison.invariants and not self.faults:
            wanted = invariants(self.expected, call)
            try:
                found = invariants(self.actual, call)
            except (IndexError, np.linalg.LinAlgError) as error:
                self.report("value", Subject("invariant", "outputs"), f"are not a valid answer ({error})")
                return
            for name, want in wanted.items():
                if self.alike(Subject("invariant", name), found[name], want, python=True):
                    self.values(Subject("invariant", name), found[name], want)

    def values(self, subject: Subject, got: Array, want: Array) -> None:
        if identical(got, want):
            return
        comparison = self.call.comparison
        if inexact(want) and not inexact(got) and subject.kind == "output" and subject.key not in self.actual.python:
            got = got.astype(want.dtype)  # where the dtype is open, an integer may have more digits than `want`
        floats = inexact(want) and (inexact(got) or subject.kind != "output")
        exact = not floats or (comparison.exact and subject.kind != "gradient" and got.dtype == want.dtype)
        dtype = self._precision(subject, got, want) if floats else None
        signed_zeros = comparison.signed_zeros and subject.kind == "output"
        at, unlisted = suspects(got, want, 0.0 if exact else quick_bound(dtype), self.tolerance, signed_zeros)
        if at.size:
            at = at[~self._left_open(subject, got, want, at)]
        if not at.size:
            return
        wrong: Wrong | None = plainly_wrong(got, want, at, unlisted, self.tolerance)
        if not exact and self.tolerance is None:
            wrong = self._beyond_allowance(subject, got, want, at, dtype, unlisted)
        if wrong is not None:
            phase = "backward" if subject.kind == "gradient" else "forward"
            self.faults.append(Fault(value_finding(wrong, want, self.name(subject), phase), subject, got, want, wrong))

    def _precision(self, subject: Subject, got: Array, want: Array) -> Any:
        if subject.kind == "invariant" or (subject.kind == "output" and subject.key in self.expected.python):
            sources = [array for array in (*self.expected.outputs, *self.call.arrays) if inexact(array)]
            return min(
                (array.dtype for array in [*sources, want]), key=lambda dtype: dtype.itemsize >> (dtype.kind == "c")
            )
        return got.dtype if inexact(got) and got.itemsize < want.itemsize else want.dtype

    def _left_open(self, subject: Subject, got: Array, want: Array, at: Array) -> Array:
        """Which of these elements the documentation gives no single answer for."""
        call, comparison = self.call, self.call.comparison
        skipped = np.zeros(at.shape, bool)
        if subject.kind == "gradient":
            return ~np.isfinite(widen(want.take(at))) | self._touches_non_finite(want.shape, at)
        if subject.kind != "output":
            return skipped
        mask = call.ask(comparison.undefined)
        mask = mask[subject.key] if isinstance(mask, list | tuple) else mask
        if mask is not None:
            skipped |= np.broadcast_to(np.asarray(mask, bool), want.shape).take(at)
            if skipped.any():
                self.notes.append("elements that the documentation leaves undefined were not compared")
        if (mask := call.ask(comparison.either)) is not None:
            try:
                other = NumpyOracle().evaluate(call).outputs[subject.key]
            except Refusal:
                return skipped
            found, second = widen(got.take(at)), widen(other.take(at))
            close = same(found, second) | (inexact(other) and np.isclose(found, second, quick_bound(other.dtype), 0))
            skipped |= np.broadcast_to(np.asarray(mask, bool), want.shape).take(at) & close
        return skipped

    def _touches_non_finite(self, shape: tuple[int, ...], at: Array) -> Array:
        """No derivative is defined at a NaN or an infinity, so gradients that depend on one are not judged."""
        evidence, call = self.evidence, self.call
        if evidence.bytes_needed > self.memory:
            return False
        outputs = [widen(output) for output in self.expected.outputs if inexact(output)]
        odd = [~np.isfinite(array) for array in [*(evidence.wide[index] for index in evidence.movable), *outputs]]
        for mask in (call.ask(call.comparison.undefined), call.ask(call.comparison.either)):
            odd += [
                np.asarray(item, bool)
                for item in (mask if isinstance(mask, list | tuple) else [mask])
                if item is not None
            ]
        if not any(mask.any() for mask in odd):
            return False
        self.notes.append("gradients that depend on a NaN, an infinity or an undefined result were not compared")
        if not call.comparison.elementwise:
            return True
        try:
            anywhere = np.logical_or.reduce(np.broadcast_arrays(*odd))
            leading = anywhere.ndim - len(shape)
            summed = (*range(leading), *(leading + axis for axis, size in enumerate(shape) if size == 1))
            return anywhere.any(axis=summed).reshape(shape).take(at)
        except ValueError:
            return True

    def _beyond_allowance(
        self, subject: Subject, got: Array, want: Array, at: Array, dtype: Any, unlisted: int
    ) -> Wrong | None:
        evidence = self.evidence
        if unlisted or evidence.bytes_needed > self.memory:
            return self._grossly_wrong(subject, got, want, at, unlisted)
        found = assess(subject, got, want, at, dtype, evidence)
        if subject.kind == "output" and self.call.comparison.signed_zeros:
            found.wrong |= (found.actual == 0) & (found.expected == 0)
        if subject.kind == "gradient" and (found.wrong.any() or found.doubtful.any()):
            found.wrong = (found.wrong | found.doubtful) & np.isfinite(found.truth)
            if note := kinks.settle(subject.key, at, found, self.actual.gradients or {}, evidence):
                self.notes.append(note)
            found.doubtful &= found.wrong
            found.wrong &= ~found.doubtful
        if found.doubtful.any():
            self.doubts.append(f"{self.name(subject)} is too ill-conditioned to judge at these inputs")
        keep = found.wrong
        if not keep.any():
            return None
        return Wrong(at[keep], found.actual[keep], found.expected[keep], found.allowed[keep], found.truth[keep])

    def _grossly_wrong(self, subject: Subject, got: Array, want: Array, at: Array, unlisted: int) -> Wrong | None:
        """With no room for a float64 truth, only errors that no rounding explains can be told."""
        wrong = plainly_wrong(got, want, at, unlisted, None)
        sample = np.abs(widen(want.reshape(-1)[:: max(want.size >> 20, 1)]))
        allowed = MEANINGFUL * max(float(sample[np.isfinite(sample)].max(initial=0.0)), 1.0)
        keep = ~(np.abs(wrong.actual - wrong.expected) <= allowed)
        if keep.any():
            return Wrong(at[keep], wrong.actual[keep], wrong.expected[keep], np.full(int(keep.sum()), allowed))
        size = readable_size(self.evidence.bytes_needed)
        self.doubts.append(f"{self.name(subject)} differs slightly, and its float64 truth needs {size}")
        return None

    def backward(self) -> None:
        call, found, wanted = self.call, self.actual.gradients or {}, self.expected.gradients
        if call.random:
            wanted = self._gradients_of_the_draw()
        for index, got in found.items():
            subject, like = Subject("gradient", index), call.arrays[index]
            want = None if wanted is None else wanted.get(index)
            if got is None:
                if want is not None and (not want.size or widen(want).any()):
                    self.report("structure", subject, "missing", None, want)
            elif self.alike(subject, got, like) and like.size and wanted is not None:
                if call.random and want is not None:
                    self._close(subject, got, want)
                elif not call.random and not self._suits_own_outputs(index, got):
                    want = np.zeros_like(like) if want is None or want.shape != like.shape else want
                    self.values(subject, self._tangent(index, got), self._tangent(index, want))
        if wanted is None and not call.random and any(call.arrays[index].size for index in found):
            why = self.expected.backward_error
            (self.doubts if why else self.notes).append(f"the gradients have no oracle: {why or 'NumPy has none'}")

    def _tangent(self, index: int, gradient: Array) -> Array:
        """An input that is confined to a subspace, such as the symmetric matrices, has no derivative out of it."""
        tangent = getattr(self.call.inputs[index].param, "tangent", None)
        return tangent(widen(gradient), self.call.hook_arguments()).astype(gradient.dtype) if tangent else gradient

    def _suits_own_outputs(self, index: int, got: Array) -> bool:
        """Where the target chose another right answer than the oracle, the gradient of its own is right too."""
        want = (self._gradients_of_the_draw() or {}).get(index) if self.tolerance is None else None
        if want is None:
            return False
        scale = 16 * np.abs(want).max() if self.call.comparison.normwise else np.abs(want)
        return bool((np.abs(widen(got) - want) <= 4 * quick_bound(got.dtype) * scale).all())

    def _gradients_of_the_draw(self) -> dict[int, Array | None] | None:
        hook, call = self.call.comparison.gradient, self.call
        if hook is None or not call.bound:
            return None
        cotangents = [
            item if item is None else widen(item) for item in shared_cotangents(call, self.actual.outputs, ())
        ]
        named = hook([widen(output) for output in self.actual.outputs], cotangents, call.hook_arguments())
        return {index: named.get(call.inputs[index].name) for index in call.tracked}

    def _close(self, subject: Subject, got: Array, want: Array) -> None:
        """A random op's gradient follows from its own draw, which no other evaluation shares."""
        want = np.broadcast_to(want, got.shape)
        bound = 4 * max(quick_bound(got.dtype), 2 * quick_bound(np.float32))
        loose = Tolerance(bound, bound)
        at, unlisted = suspects(got, want, 0.0, self.tolerance or loose)
        at = at[~self._left_open(subject, got, want, at)]
        if at.size:
            wrong = plainly_wrong(got, want, at, unlisted, self.tolerance or loose)
            self.faults.append(
                Fault(value_finding(wrong, got, self.name(subject), "backward"), subject, got, want, wrong)
            )
