"""The statements of a repro script: the inputs, the call, and the checks that fail while the fault is there."""

import keyword
import re
from typing import Any

import numpy as np

from conformance.checks.compare import Fault
from conformance.execute.trial import Trial
from conformance.explain.literals import array_source, is_narrow, scalar
from conformance.frameworks.paddle.dialect import PaddleDialect
from conformance.generate.tensors import Input
from conformance.model.arrays import Array, dtype_name, inexact, limits, rounded, widen
from conformance.model.values import DTypeName, Place, TypeName
from conformance.oracles.oracle import Outcome, from_reply, shared_cotangents

INLINE_BYTES = 1 << 22
_TAKEN = {"np", "out", "paddle", "torch", "jax", "call", "pairs", "base64", "zlib", "ctypes", "faulthandler", "range"}
_TAKEN |= {"list", "slice", "complex", "map", "zip", "len", "type", "int", "float", "bool", "structure", "self"}
HANG_SECONDS = 10
_STRUCTURE_OF = [
    "def structure(value):",
    "    if isinstance(value, (list, tuple)):",
    "        return '[' + ','.join(map(structure, value)) + ']'",
    "    return 'None' if value is None else 'T'",
]


def _paths(structure: str) -> list[str]:
    """The expression for each output, such as `out[1][0]`."""
    paths, position = [], []
    for token in re.findall(r"None|.", structure):
        if token == "[":
            position.append(0)
        elif token == "]":
            position.pop()
        elif token == ",":
            position[-1] += 1
        elif token == "T":
            paths.append("out" + "".join(f"[{index}]" for index in position))
    return paths


class Statements:
    def __init__(self, trial: Trial, dialect: PaddleDialect) -> None:
        assert trial.call is not None and trial.judgement is not None and trial.answer is not None
        self.call, self.judgement, self.dialect = trial.call, trial.judgement, dialect
        self.expected, self.refusal = trial.answer.outcome, trial.answer.refusal
        self.actual = from_reply(trial.reply) if trial.reply and "outputs" in trial.reply else None
        self.names = [self._name(index) for index in range(len(self.call.inputs))]
        self.huge = self.call.nbytes > INLINE_BYTES
        self.sparse = any(getattr(tensor.param, "form", "") for tensor in self.call.inputs)
        error, faults = self.judgement.error, self.judgement.faults
        phases = [error.phase] if error else [fault.finding.phase for fault in faults]
        passed = not phases and self.judgement.verdict == "pass" and self.actual is not None and self.actual.gradients
        self.tracked = self.call.tracked if "backward" in phases or passed else []

    def _name(self, index: int) -> str:
        name = re.sub(r"\W", "", self.call.label(index), flags=re.ASCII)
        return f"{name}_" if name in _TAKEN or keyword.iskeyword(name) else name

    def lines(self) -> list[str]:
        call, dialect, verdict = self.call, self.dialect, self.judgement.verdict
        lines = [line for index in range(len(call.inputs)) for line in self._input(index)]
        if call.comparison.random:
            lines += dialect.seed(call.cotangent_seed)
        if verdict == "timeout":
            lines.append(
                f"faulthandler.dump_traceback_later({HANG_SECONDS + (call.nbytes >> 23)}, exit=True)  # it hangs"
            )
        forward = dialect.forward(self._call_text(), self.names, [self.names[index] for index in self.tracked])
        pinned_error = call.case.expect is not None and call.case.expect.error
        if pinned_error or (self.refusal is not None and self.refusal.kind == "invalid"):
            raises = ["except Exception as error:", "    print('refused, as it should be:', error)"]
            return [
                *lines,
                "try:",
                *indented(forward),
                *raises,
                "else:",
                "    raise AssertionError('an invalid call was answered')",
            ]
        if (
            verdict in ("crash", "timeout")
            and not self.tracked
            and (self.expected is None or self.refusal or call.why_refusable())
        ):
            return [
                *lines,
                "try:",
                *indented(forward),
                "except Exception as error:",
                "    print('a clean error is fine:', error)",
            ]
        lines += forward
        if call.written:
            lines.append(f"out = {self._variable(call.written[0])} if out is None else out")
        return lines + self._backward() + self._checks()

    def _variable(self, index: int) -> str:
        return self.names[index] + "_copy" * (index in self.call.written and index in self.tracked)

    def _tensor(self, array: Array) -> str:
        source = array_source(array)
        if self.huge and array.nbytes > INLINE_BYTES // 8:
            source = f"np.resize({array_source(array.flat[:251])}, {list(array.shape)})"
        return self.dialect.tensor(source, dtype_name(array.dtype), is_narrow(array))

    def _input(self, index: int) -> list[str]:
        tensor, name, dialect = self.call.inputs[index], self.names[index], self.dialect
        source = self._tensor(tensor.storage if tensor.strides else tensor.array)
        if tensor.strides:
            source = dialect.strided(source, tensor.spec.shape, tensor.strides)
        if form := getattr(tensor.param, "form", ""):
            source = dialect.sparse(source, form, tensor.spec.ndim)
        lines = [f"{name} = {source}", *(dialect.track(name) if index in self.tracked else [])]
        return lines + [f"{self._variable(index)} = {dialect.writable(name)}"] * (self._variable(index) != name)

    def _value(self, value: Any) -> str:
        if isinstance(value, Input):
            return self._variable(self.call.inputs.index(value))
        if isinstance(value, list | tuple):
            items = ", ".join(map(self._value, value))
            return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
        if isinstance(value, slice):
            return f"slice({self._value(value.start)}, {self._value(value.stop)}, {self._value(value.step)})"
        if isinstance(value, DTypeName | Place):
            return self.dialect.dtype(value.name) if isinstance(value, DTypeName) else self.dialect.place(value.name)
        return value.name.replace("numpy.", "np.") if isinstance(value, TypeName) else scalar(value)

    def _call_text(self) -> str:
        call, api = self.call, self.call.case.api
        parts = [self._value(value) for value in call.args]
        for key in [key for key in call.case.kwargs if key in call.kwargs]:
            plain = key.isidentifier() and not keyword.iskeyword(key)
            value = self._value(call.kwargs[key])
            parts.append(f"{key}={value}" if plain else f"**{{{key!r}: {value}}}")
        if ".Tensor." in api and call.args and isinstance(call.args[0], Input):
            return f"{parts[0]}.{api.rpartition('.')[2]}({', '.join(parts[1:])})"
        return f"{api}({', '.join(parts)})"

    def _outputs(self, outcome: Outcome) -> list[str]:
        paths = _paths(outcome.structure)
        return [self.dialect.dense(path) for path in paths] if self.sparse else paths

    def _backward(self) -> list[str]:
        outcome = self.actual or self.expected
        if not self.tracked:
            return []
        tracked = [self.names[index] for index in self.tracked]
        if outcome is None:  # nobody has seen the outputs
            return [
                "out = out[0] if isinstance(out, (list, tuple)) else out",
                *self.dialect.backward(["out"], ["out * 0 + 1"], tracked),
            ]
        ends, weights = [], []
        for path, cotangent in zip(
            self._outputs(outcome), shared_cotangents(self.call, outcome.outputs, outcome.python)
        ):
            if cotangent is not None:
                gauge = self.call.comparison.gauge
                ends.append(path)
                weights.append(
                    self._tensor(cotangent.real.astype(cotangent.dtype) if gauge else cotangent) + f" * {path}" * gauge
                )
        return self.dialect.backward(ends, weights, tracked) if ends else []

    def _checks(self) -> list[str]:
        faults, expected = self.judgement.faults, self.expected
        if faults:
            return list(dict.fromkeys(line for fault in faults[:3] for line in self._fault(fault)))
        if expected is None:
            return []
        lines, comparison = [], self.call.comparison
        for index, (path, want) in list(enumerate(zip(self._outputs(expected), expected.outputs)))[:4]:
            if index not in expected.python:
                lines.append(_shape_check(path, want))
                unique = not (
                    self.call.random or index in comparison.loose or comparison.undefined or comparison.either
                )
                lines += self._close(path, want, None) if unique and want.size and not self.huge else []
        return lines

    def _fault(self, fault: Fault) -> list[str]:
        subject, kind = fault.subject, fault.finding.kind
        if subject is None:
            structure = self.expected.structure if self.expected else "T"
            return [*_STRUCTURE_OF, f"assert structure(out) == {structure!r}, structure(out)"]
        assert self.actual is not None
        if subject.kind == "invariant":
            return self._not_the_same_answer(self.actual)
        if subject.kind == "output":
            path = self._outputs(self.actual)[subject.key]
        else:
            path = (
                self.dialect.gradient(self.names[subject.key])
                if subject.kind == "gradient"
                else self._variable(subject.key)
            )
            path = self.dialect.dense(path) if self.sparse and kind != "structure" else path
        want = fault.expected
        assert want is not None
        if kind == "structure":
            return [f"assert {path} is not None, 'no gradient'"]
        if subject.kind == "output" and subject.key in self.actual.python:
            allowed = float(fault.wrong.allowed.max()) if fault.wrong else 0.0
            if not allowed or not np.isfinite(want).all():
                return [f"np.testing.assert_equal({path}, {scalar(want[()])})"]
            return [f"np.testing.assert_allclose({path}, {scalar(want[()])}, rtol=0, atol={allowed:.3g})"]
        if kind == "dtype" or (kind == "mutation" and fault.actual is not None and fault.actual.dtype != want.dtype):
            return [f"assert {path}.dtype == {self.dialect.dtype(dtype_name(want.dtype))}, {path}.dtype"]
        if self.huge and fault.wrong is not None:
            why = "the inputs are too large to write out; to check, rerun the case with conformance"
            return [f"raise SystemExit({why!r})"]
        return [_shape_check(path, want), *(self._close(path, want, fault) if fault.wrong else [])]

    def _close(self, path: str, want: Array, fault: Fault | None) -> list[str]:
        like = want if fault is None or fault.actual is None else fault.actual
        actual, wrong = self.dialect.to_numpy(path, is_narrow(like)), fault.wrong if fault else None
        if wrong is None:
            unit = 64 * limits(want.dtype)[0] if inexact(want) else 0.0
            sizes = np.abs(widen(want)[np.isfinite(widen(want))])
            bounds = f", rtol={unit:.1e}, atol={unit * max(float(sizes.max(initial=0)), 1.0):.1e}" if unit else ""
            return [
                f"np.testing.assert_{'allclose' if unit else 'array_equal'}({actual}, {array_source(want)}{bounds})"
            ]
        # Only the worst element is checked, within its own allowance: the others may be right in more than one way.
        worst = int(wrong.worst_first[0])
        index = ", ".join(str(int(axis)) for axis in np.unravel_index(wrong.at[worst], want.shape))
        element = f"{actual}[{index}]" if index else actual
        right, allowed = (wrong.expected if wrong.truth is None else wrong.truth)[worst], float(wrong.allowed[worst])
        if not inexact(like) or not allowed or not np.isfinite(wrong.expected[worst]):
            right = wrong.expected[worst]
            if inexact(like) and right == 0 and wrong.actual[worst] == 0:
                return [f"assert np.signbit({element}) == {bool(np.signbit(right))}, 'the sign of zero'"]
            right = widen(rounded(right, dtype_name(like.dtype)))[()] if inexact(like) else right
            return [f"np.testing.assert_array_equal({element}, {scalar(right)})"]
        return [f"np.testing.assert_allclose({element}, {scalar(right)}, rtol=0, atol={allowed:.3g})"]

    def _not_the_same_answer(self, actual: Outcome) -> list[str]:
        tests = []
        for path, got in zip(self._outputs(actual), actual.outputs):
            now = self.dialect.to_numpy(path, is_narrow(got))
            tests.append(f"np.array_equal({now}, {array_source(got)}, equal_nan={inexact(got)})")
        note = "# Several answers are right, so this looks for the wrong one that was seen."
        return [note, f"assert not ({' and '.join(tests)}), 'the same wrong answer'"]


def _shape_check(path: str, want: Array) -> str:
    return f"assert list({path}.shape) == {list(want.shape)}, {path}.shape"


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]
