"""The last lines of a repro script, which fail while the fault is there."""

from collections.abc import Iterable

import numpy as np

from conformance.checks.check import Fault
from conformance.checks.wrong import Wrong
from conformance.execute.trial import Trial
from conformance.explain.expressions import Expressions
from conformance.explain.literals import array_source, indented, is_narrow, scalar
from conformance.frameworks.dialect import Dialect
from conformance.model.arrays import Array, dtype_name, inexact, largest_finite, limits, rounded, widen
from conformance.model.outcome import Outcome, Part, Subject

_MOST_FAULTS = 3
_MOST_OUTPUTS = 4


class Assertions:
    def __init__(self, trial: Trial, write: Expressions, actual: Outcome | None, expected: Outcome | None) -> None:
        self._trial, self._write, self._dialect = trial, write, write.dialect
        self._actual, self._expected = actual, expected

    def lines(self) -> list[str]:
        faults = [fault for fault in self._trial.judgement.faults if fault.finding.phase in ("forward", "backward")]
        # An error needs no assertion: the script raises it too.
        faults = [fault for fault in faults if fault.finding.kind != "error"]
        if faults:
            return _without_repeats([self._of_fault(fault) for fault in faults[:_MOST_FAULTS]])
        if self._expected is None:
            return []
        return self._of_outputs(self._expected)

    def _of_outputs(self, expected: Outcome) -> list[str]:
        """Where the target gave no answer, a fix must give about the right one."""
        call = self._trial.call
        leeway = call.declaration.leeway
        comparable = not (call.random or leeway.undefined or leeway.either or self._write.huge)
        lines = []
        for index, path in enumerate(self._write.outputs(expected)[:_MOST_OUTPUTS]):
            want = expected.outputs[index]
            if index in expected.python:
                continue
            lines.append(same_shape(path, want))
            if comparable and want.size and index not in call.declaration.choices.loose:
                lines.append(_about_equal(self._dialect.to_numpy(path, is_narrow(want)), want))
        return lines

    def _of_fault(self, fault: Fault) -> list[str]:
        subject, kind, want = fault.subject, fault.finding.kind, fault.expected
        if subject is None:
            return self._write.same_structure(self._expected.structure if self._expected else "T")
        assert self._actual is not None
        if subject.part is Part.INVARIANT:
            return self._not_the_same_answer(zip(self._write.outputs(self._actual), self._actual.outputs))
        if subject.part is Part.GRADIENT_LAW:
            found = {at: got for at, got in (self._actual.gradients or {}).items() if got is not None}
            paths = [self._path(Subject(Part.GRADIENT, position), self._actual) for position in found]
            return self._not_the_same_answer(zip(paths, found.values()))
        assert want is not None
        if kind == "structure":
            return [f"assert {self._gradient(subject)} is not None, 'no gradient'"]
        path = self._path(subject, self._actual)
        if subject.part is Part.OUTPUT and subject.key in self._actual.python:
            return [_same_python_value(path, want, fault.wrong)]
        got = want if fault.actual is None else fault.actual
        if kind == "dtype" or (kind == "mutation" and got.dtype != want.dtype):
            return [same_dtype(self._dialect, path, want)]
        if fault.wrong is None:
            return [same_shape(path, want)]
        if self._write.huge:
            why = "the inputs are too large to write out; to check, rerun the case with conformance"
            return [f"raise SystemExit({why!r})"]
        array = self._dialect.to_numpy(path, is_narrow(got))
        checks = [same_shape(path, want), worst_is_right(array, got, fault.wrong)]
        if subject.part is Part.GRADIENT and is_all_zero(want) and worst_may_be_zero(fault.wrong):
            return unless_missing(self._gradient(subject), checks)
        return checks

    def _gradient(self, subject: Subject) -> str:
        return self._dialect.gradient(self._write.names[subject.key])

    def _path(self, subject: Subject, actual: Outcome) -> str:
        write = self._write
        if subject.part is Part.OUTPUT:
            return write.outputs(actual)[int(subject.key)]
        if subject.part is Part.GRADIENT:
            return write.dense(self._gradient(subject))
        return write.dense(write.operand(subject.key))

    def _not_the_same_answer(self, seen: Iterable[tuple[str, Array]]) -> list[str]:
        tests = []
        for path, got in seen:
            now = self._dialect.to_numpy(path, is_narrow(got))
            tests.append(f"np.array_equal({now}, {array_source(got)}, equal_nan={inexact(got)})")
        return [
            "# Several answers are right, so this looks for the wrong one that was seen.",
            f"assert not ({' and '.join(tests)}), 'the same wrong answer'",
        ]


def _without_repeats(blocks: list[list[str]]) -> list[str]:
    """Faults of one output share lines. A compound statement must stay whole."""
    lines: list[str] = []
    for block in blocks:
        has_body = any(line.startswith(" ") for line in block)
        lines += [line for line in block if has_body or line not in lines]
    return lines


def is_all_zero(gradient: Array) -> bool:
    """A target may give None for such a gradient. An empty input must still get its empty one."""
    return bool(gradient.size) and not np.nan_to_num(widen(gradient)).any()


def worst_may_be_zero(wrong: Wrong) -> bool:
    """Whether 0 is within the allowance of the worst element. Finite differences seldom give an exact zero."""
    worst = wrong.worst_first[0]
    return bool(abs(wrong.right[worst]) <= wrong.allowed[worst])


def unless_missing(gradient: str, checks: list[str]) -> list[str]:
    return [f"if {gradient} is not None:  # no gradient is as good as zeros", *indented(checks)]


def same_dtype(dialect: Dialect, path: str, want: Array) -> str:
    return f"assert {path}.dtype == {dialect.dtype(dtype_name(want.dtype))}, {path}.dtype"


def same_shape(path: str, want: Array) -> str:
    return f"assert list({path}.shape) == {list(want.shape)}, {path}.shape"


def _about_equal(array: str, want: Array) -> str:
    if not inexact(want):
        return f"np.testing.assert_array_equal({array}, {array_source(want)})"
    rtol = 64 * limits(want.dtype)[0]
    atol = rtol * max(largest_finite(widen(want)), 1.0)
    return f"np.testing.assert_allclose({array}, {array_source(want)}, rtol={rtol:.1e}, atol={atol:.1e})"


def _same_python_value(path: str, want: Array, wrong: Wrong | None) -> str:
    allowed = float(wrong.allowed.max()) if wrong else 0.0
    if allowed and np.isfinite(want).all():
        return f"np.testing.assert_allclose({path}, {scalar(want[()])}, rtol=0, atol={allowed:.3g})"
    return f"np.testing.assert_equal({path}, {scalar(want[()])})"


def worst_is_right(array: str, got: Array, wrong: Wrong) -> str:
    """Only the worst element is checked, within its own allowance: the others may be right in more than one way."""
    worst = int(wrong.worst_first[0])
    index = ", ".join(str(int(axis)) for axis in np.unravel_index(wrong.at[worst], got.shape))
    element = f"{array}[{index}]" if index else array
    expected, allowed = wrong.expected[worst], float(wrong.allowed[worst])
    if not inexact(got):
        return f"np.testing.assert_array_equal({element}, {scalar(expected)})"
    if allowed and np.isfinite(wrong.right[worst]) and not (expected == 0 == wrong.actual[worst] == wrong.right[worst]):
        return f"np.testing.assert_allclose({element}, {scalar(wrong.right[worst])}, rtol=0, atol={allowed:.3g})"
    if expected == 0 and wrong.actual[worst] == 0:
        return f"assert np.signbit({element}) == {bool(np.signbit(expected))}, 'the sign of zero'"
    exactly = widen(rounded(expected, dtype_name(got.dtype)))[()]
    return f"np.testing.assert_array_equal({element}, {scalar(exactly)})"
