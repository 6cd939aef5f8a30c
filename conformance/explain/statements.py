"""The statements of a repro script: the inputs, the call, its backward pass and the assertions."""

from conformance.execute.trial import Trial
from conformance.explain.assertions import Assertions
from conformance.explain.expressions import Expressions, sparse_form
from conformance.explain.later_phases import inference_lines, second_order_lines
from conformance.explain.literals import indented
from conformance.frameworks.dialect import Dialect
from conformance.generate.tensors import Input
from conformance.generate.usage import why_refusable
from conformance.model.outcome import outcome_of
from conformance.oracles.oracle import shared_cotangents

HANG_SECONDS = 10


class Statements:
    def __init__(self, trial: Trial, dialect: Dialect) -> None:
        self._trial, self._call, self._dialect = trial, trial.call, dialect
        reply, answer = trial.response.reply, trial.opinion.answer
        self._actual = None if reply.outputs is None else outcome_of(reply)
        self._expected = None if answer is None else answer.outcome
        self._write = Expressions(trial, dialect, trial.call.tracked if self._needs_backward() else [])
        self._tracked = [self._write.names[position] for position in self._write.tracked]

    def _needs_backward(self) -> bool:
        judgement = self._trial.judgement
        if judgement.error is not None and judgement.error.phase == "backward":
            return True
        if judgement.verdict == "pass":
            return self._actual is not None and bool(self._actual.gradients)
        return any(fault.finding.phase in ("backward", "second-order") for fault in judgement.faults)

    def lines(self) -> list[str]:
        call, write = self._call, self._write
        faults, outcome = self._trial.judgement.faults, self._actual or self._expected
        phase = faults[0].finding.phase if faults else ""  # the earliest, whose fault the script shows
        if phase == "inferred":
            return inference_lines(self._trial, write, outcome, faults[0])
        lines = [line for tensor in call.inputs for line in self._input(tensor)]
        if call.declaration.choices.random:
            lines += self._dialect.seed(call.cotangent_seed)
        if self._trial.judgement.verdict == "timeout":
            seconds = HANG_SECONDS + (call.nbytes >> 23)
            lines.append(f"faulthandler.dump_traceback_later({seconds}, exit=True)  # it hangs")
        if phase == "second-order" and outcome is not None:
            return lines + second_order_lines(self._trial, write, outcome, faults[0])
        forward = self._dialect.forward(write.call(), write.names, self._tracked)
        if self._must_raise():
            answered = ["else:", "    raise AssertionError('an invalid call was answered')"]
            return lines + catching(forward, "refused, as it should be:") + answered
        if self._may_raise():
            return lines + catching(forward, "a clean error is fine:")
        lines += forward
        if call.written:
            lines.append(f"out = {write.operand(call.written[0])} if out is None else out")
        return lines + self._backward() + Assertions(self._trial, write, self._actual, self._expected).lines()

    def _must_raise(self) -> bool:
        expect = self._call.case.expect
        return self._trial.opinion.invalid or (expect is not None and expect.error)

    def _may_raise(self) -> bool:
        """A crash on a call that need not be answered is fixed by an exception too."""
        if self._trial.judgement.verdict not in ("crash", "timeout") or self._tracked:
            return False
        return self._trial.opinion.refusal is not None or bool(why_refusable(self._call))

    def _input(self, tensor: Input) -> list[str]:
        dialect, write = self._dialect, self._write
        name, operand = write.names[tensor.position], write.operand(tensor.position)
        if tensor.strides:
            source = dialect.strided(write.tensor(tensor.storage), tensor.spec.shape, tensor.strides)
        else:
            source = write.tensor(tensor.array)
        if form := sparse_form(tensor):
            source = dialect.sparse(source, form, tensor.spec.ndim)
        lines = [f"{name} = {source}"]
        if tensor.position in write.tracked:
            lines += dialect.track(name)
        if operand != name:
            lines.append(f"{operand} = {dialect.writable(name)}")
        return lines

    def _backward(self) -> list[str]:
        if not self._tracked:
            return []
        outcome = self._actual or self._expected
        if outcome is None:  # nobody has seen the outputs
            first = "out = out[0] if isinstance(out, (list, tuple)) else out"
            return [first, *self._dialect.backward(["out"], ["out * 0 + 1"], self._tracked)]
        ends, weights = [], []
        for path, cotangent in zip(self._write.outputs(outcome), shared_cotangents(self._call, outcome)):
            if cotangent is None:
                continue
            ends.append(path)
            if self._call.declaration.gradients.gauge:
                weights.append(f"{self._write.tensor(cotangent.real.astype(cotangent.dtype))} * {path}")
            else:
                weights.append(self._write.tensor(cotangent))
        if not ends:
            return []
        return self._dialect.backward(ends, weights, self._tracked)


def catching(lines: list[str], remark: str) -> list[str]:
    return ["try:", *indented(lines), "except Exception as error:", f"    print({remark!r}, error)"]
