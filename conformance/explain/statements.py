"""The statements of a repro script: the inputs, the call, its backward pass and the assertions."""

from conformance.execute.trial import Trial
from conformance.explain.assertions import Assertions
from conformance.explain.expressions import Expressions
from conformance.explain.later_phases import SecondOrder, graph_lines, inference_lines
from conformance.explain.literals import indented
from conformance.frameworks.dialect import Dialect
from conformance.generate.tensors import Input
from conformance.generate.usage import why_refusable
from conformance.model.outcome import outcome_of

HANG_SECONDS = 10
_BYTES_A_SECOND = 1 << 23  # of inputs, for which a script waits longer


class Statements:
    def __init__(self, trial: Trial, dialect: Dialect) -> None:
        self._trial, self._call, self._dialect = trial, trial.call, dialect
        reply, answer = trial.response.reply, trial.opinion.answer
        self._actual = None if reply.outputs is None else outcome_of(reply)
        self._expected = None if answer is None else answer.outcome
        self._outcome = self._actual or self._expected  # says how the outputs are nested
        tracked = trial.call.tracked if self._needs_backward() else []
        self._write = Expressions(trial, dialect, tracked)
        self._tracked = [self._write.names[position] for position in tracked]

    def _needs_backward(self) -> bool:
        judgement = self._trial.judgement
        if judgement.error is not None and judgement.error.phase == "backward":
            return True
        if judgement.verdict == "pass":
            return self._actual is not None and bool(self._actual.gradients)
        return any(fault.finding.phase in ("backward", "second-order") for fault in judgement.faults)

    def lines(self) -> list[str]:
        call, write = self._call, self._write
        faults = self._trial.judgement.faults
        phase = faults[0].finding.phase if faults else ""  # the earliest, whose fault the script shows
        if phase == "inferred":
            return self._watchdog(HANG_SECONDS) + inference_lines(self._trial, write, self._outcome, faults[0])
        lines = [line for tensor in call.inputs for line in _making(write, tensor)]
        if call.declaration.choices.random:
            lines += self._dialect.seed(call.cotangent_seed)
        lines += self._watchdog(HANG_SECONDS + call.nbytes // _BYTES_A_SECOND)
        if phase == "second-order" and self._outcome is not None:
            return lines + SecondOrder(call, write, self._outcome).showing(faults[0])
        forward = self._dialect.forward(write.call(), write.names, self._tracked)
        if guarded := self._guarded(forward):
            return lines + guarded
        lines += forward + write.in_place_result() + self._backward()
        return lines + Assertions(self._trial, write, self._actual, self._expected).lines()

    def later_phases(self) -> list[str]:
        """Those that ran without a fault. They follow `lines`, since any of them may have harmed the process."""
        if self._actual is None or self._trial.judgement.faults:
            return []
        lines = []
        if self._actual.second:
            write = Expressions(self._trial, self._dialect, self._call.tracked)
            lines += [line for tensor in self._call.inputs for line in _making(write, tensor)]
            lines += SecondOrder(self._call, write, self._actual).every_pass()
        if self._actual.inferred:
            lines += graph_lines(self._trial, self._write) + self._dialect.end_inference()
        return lines

    def _watchdog(self, seconds: int) -> list[str]:
        if self._trial.judgement.verdict != "timeout":
            return []
        return [f"faulthandler.dump_traceback_later({seconds}, exit=True)  # it hangs"]

    def _guarded(self, forward: list[str]) -> list[str]:
        """The forward pass inside `try`, if an exception is a right answer. Otherwise nothing."""
        if self._must_raise():
            answered = ["else:", "    raise AssertionError('an invalid call was answered')"]
            return _catching(forward, "refused, as it should be:") + answered
        if self._may_raise():
            return _catching(forward, "a clean error is fine:")
        return []

    def _must_raise(self) -> bool:
        expect = self._call.case.expect
        return self._trial.opinion.invalid or (expect is not None and expect.error)

    def _may_raise(self) -> bool:
        """A crash on a call that need not be answered is fixed by an exception too."""
        if self._trial.judgement.verdict not in ("crash", "timeout") or self._tracked:
            return False
        return self._trial.opinion.refusal is not None or bool(why_refusable(self._call))

    def _backward(self) -> list[str]:
        if not self._tracked:
            return []
        if self._outcome is None:  # nobody has seen the outputs
            first = "out = out[0] if isinstance(out, (list, tuple)) else out"
            return [first, *self._dialect.backward(["out"], ["out * 0 + 1"], self._tracked)]
        outputs, cotangents = self._write.cotangents(self._outcome)
        if not outputs:
            return []
        return self._dialect.backward(outputs, cotangents, self._tracked)


def _making(write: Expressions, tensor: Input) -> list[str]:
    name = write.names[tensor.position]
    lines = [f"{name} = {write.input(tensor)}"]
    if tensor.position in write.tracked:
        lines += write.dialect.track(name)
    return lines + write.copying(tensor.position)


def _catching(lines: list[str], remark: str) -> list[str]:
    return ["try:", *indented(lines), "except Exception as error:", f"    print({remark!r}, error)"]
