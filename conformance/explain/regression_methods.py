"""The methods of the test class for one failure. This runs in a judge."""

import re

import numpy as np

from conformance.cases.identity import revise
from conformance.cases.stored import case_of
from conformance.checks.check import Fault, Sides
from conformance.execute.judge import Judge
from conformance.execute.trial import Trial
from conformance.explain import explainer
from conformance.explain.assertions import is_all_zero, unless_missing
from conformance.explain.expectations import Expectation, expectation_of
from conformance.explain.expressions import Expressions
from conformance.explain.literals import array_source, indented, is_narrow
from conformance.explain.regression import Method, Regression, RegressionTask
from conformance.frameworks.dialect import Dialect
from conformance.frameworks.registry import DEFAULT, framework_named, framework_of
from conformance.generate.usage import why_refusable
from conformance.model.arrays import Array, dtype_name, inexact
from conformance.model.case import Case
from conformance.model.outcome import Part, Subject
from conformance.model.settings import devices_of
from conformance.spec.params import Tensor

_HANG_SECONDS = 1.0
_MOST_BYTES = 1 << 20  # of the inputs; a larger case is tested by its script alone
_STATEMENT_START = re.compile(r"\n(?! )")


def regression_of(judge: Judge, case: Case, task: RegressionTask) -> Regression:
    if task.flaky:
        explanation = explainer.explain_flaky(judge, case, task.culprit)
    else:
        explanation = explainer.explain(judge, case, task.seconds, task.hangs)
    head, _, body = explanation.script.partition("\n\n")
    imports = [statement for statement in _STATEMENT_START.split(head) if not statement.startswith("#")]
    as_found = Method("test_as_found", body.splitlines())
    regression = Regression(explanation.result, imports, [as_found])

    trial = None if task.flaky else _trial_for(judge, case_of(explanation.result), task)
    if trial is None or not _has_plain_answer(judge, trial):
        return regression
    writer = _Writer(judge, trial)
    # The script fills fresh memory with a pattern where the fault needs that to show.
    heap = [line for line in as_found.body if line.startswith("ctypes.")]
    regression.methods = writer.methods(heap)
    if not writer.shows_the_failure():
        regression.methods.append(as_found)
    regression.result = trial.result()
    return regression


def _trial_for(judge: Judge, case: Case, task: RegressionTask) -> Trial | None:
    def probe(case: Case) -> Trial | None:
        trial = judge.probe(case, _HANG_SECONDS if task.hangs else None)
        judge.runner.spare.restart()
        return trial if isinstance(trial, Trial) else None

    plain = probe(case)
    if plain is None or case.grad or not task.with_gradients:
        return plain
    wider = probe(revise(case, grad=True))
    if wider is None or wider.judgement.verdict != plain.judgement.verdict:
        return plain
    _, plain_faults = plain.judgement.signature
    _, wider_faults = wider.judgement.signature
    if plain_faults <= wider_faults:
        return wider
    return plain


def _has_plain_answer(judge: Judge, trial: Trial) -> bool:
    """Whether the case is one call, for which the oracle alone says what is right."""
    call, opinion = trial.call, trial.opinion
    if not call.case.program.is_single_call or call.case.expect is not None or call.nbytes > _MOST_BYTES:
        return False
    if judge.assignment.settings.mode == "amp":
        return False
    if opinion.invalid:
        return True
    may_refuse = trial.judgement.verdict in ("crash", "timeout") and bool(why_refusable(call))
    return opinion.answer is not None and not may_refuse


class _Writer:
    def __init__(self, judge: Judge, trial: Trial) -> None:
        assignment = judge.assignment
        framework = framework_of(trial.case.api) or framework_named(assignment.framework) or DEFAULT
        device = devices_of(assignment.settings.device)[0]
        self._trial, self._call = trial, trial.call
        self._eager = framework.dialect(device, "eager")
        self._compiled = framework.dialect(device, "compiled")
        self._write = Expressions(trial, self._eager, [])
        self._forms: set[tuple[Part, int]] = set()  # the subjects whose shape and dtype are checked
        self._expectations: dict[tuple[Part, int], Expectation] = {}
        self._sides: Sides | None = None
        answer = trial.opinion.answer
        if answer is not None and not trial.opinion.invalid:
            tolerance = trial.case.tolerance or assignment.settings.tolerance
            self._sides = Sides(trial.call, answer.outcome, answer, tolerance, assignment.max_memory)

    def methods(self, more_set_up: list[str]) -> list[Method]:
        set_up = [*self._eager.set_up(), *more_set_up]
        for name, tensor in zip(self._write.names, self._call.inputs):
            set_up.append(f"self.{name} = {self._write.input(tensor)}")
        if self._call.declaration.choices.random:
            set_up += self._eager.seed(self._call.cotangent_seed)
        methods = [Method("setUp", set_up)] if set_up else []
        if self._sides is None:
            return methods + self._in_each_mode("is_refused", self._refusal(self._eager), self._refusal(self._compiled))

        methods.append(Method("check_outputs", self._output_checks(self._sides), ("out",)))
        eager, compiled = ([*self._forward(each, []), "self.check_outputs(out)"] for each in self._dialects)
        methods += self._in_each_mode("forward", eager, compiled)
        if positions := self._judged_gradients(self._sides):
            names = tuple(self._gradient_name(position) for position in positions)
            methods.append(Method("check_gradients", self._gradient_checks(self._sides, positions), names))
            eager, compiled = (self._backward(each, self._sides, positions) for each in self._dialects)
            methods += self._in_each_mode("backward", eager, compiled)
        return methods

    def shows_the_failure(self) -> bool:
        """Whether the methods fail for each of the faults that the run found."""
        judgement = self._trial.judgement
        if judgement.verdict == "crash":
            return False  # its script may repeat the call until a damaged heap shows
        if judgement.error is not None and judgement.error.phase != "forward":
            has_backward = any(part is Part.GRADIENT for part, _ in self._forms)
            return judgement.error.phase == "backward" and has_backward
        return all(map(self._shows, judgement.faults))

    def _shows(self, fault: Fault) -> bool:
        if fault.subject is None or (key := (fault.subject.part, fault.subject.key)) not in self._forms:
            return False
        if fault.finding.kind != "value":
            return True
        expectation = self._expectations.get(key)
        return expectation is not None and bool(expectation.wrong(fault.actual).any())

    @property
    def _dialects(self) -> tuple[Dialect, Dialect]:
        return self._eager, self._compiled

    def _in_each_mode(self, what: str, eager: list[str], compiled: list[str]) -> list[Method]:
        return [Method(f"test_{what}_eager", eager), Method(f"test_{what}_static", compiled, compiled=True)]

    def _forward(self, dialect: Dialect, tracked: list[int]) -> list[str]:
        write = Expressions(self._trial, dialect, tracked)
        lines = [f"{name} = self.{name}" for name in write.names]
        for position in tracked:
            lines += dialect.track(write.names[position])
            lines += write.copying(position)
        operands = [write.operand(position) for position in range(len(write.names))]
        lines += dialect.forward(write.call(), operands, [write.names[position] for position in tracked])
        return lines + write.in_place_result()

    def _refusal(self, dialect: Dialect) -> list[str]:
        return ["with self.assertRaises(Exception):", *indented(self._forward(dialect, []))]

    def _backward(self, dialect: Dialect, sides: Sides, positions: list[int]) -> list[str]:
        write, tracked = self._write, self._call.tracked
        outputs, cotangents = write.cotangents(sides.expected)
        gradients = ", ".join(dialect.gradient(write.names[position]) for position in positions)
        return [
            *self._forward(dialect, tracked),
            *dialect.backward(outputs, cotangents, [write.names[position] for position in tracked]),
            f"self.check_gradients({gradients})",
        ]

    def _output_checks(self, sides: Sides) -> list[str]:
        expected, call = sides.expected, self._call
        lines = []
        for index, (path, want) in enumerate(zip(self._write.outputs(expected), expected.outputs)):
            unique = not call.random and index not in call.declaration.choices.loose
            is_tensor = index not in expected.python
            lines += self._checks(sides, sides.output(index), path, want, is_tensor, unique)
        return lines or ["self.assertIsNone(out)"]

    def _judged_gradients(self, sides: Sides) -> list[int]:
        """The inputs whose gradient has one right value, if the target has a backward pass."""
        judgement = self._trial.judgement
        has_no_backward = judgement.actual is not None and judgement.actual.gradients is None
        failed_phases = {fault.finding.phase for fault in judgement.faults}
        if judgement.error is not None:
            failed_phases.add(judgement.error.phase)
        if self._call.random or (has_no_backward and "backward" not in failed_phases):
            return []
        positions = []
        for position, want in (sides.expected.gradients or {}).items():
            param = self._call.inputs[position].param
            is_confined = isinstance(param, Tensor) and param.tangent is not None
            if want is not None and not is_confined:
                positions.append(position)
        return positions

    def _gradient_name(self, position: int) -> str:
        return f"{self._write.names[position]}_grad"

    def _gradient_checks(self, sides: Sides, positions: list[int]) -> list[str]:
        lines = []
        for position in positions:
            name, want = self._gradient_name(position), (sides.expected.gradients or {})[position]
            assert want is not None
            checks = self._checks(sides, sides.gradient(position), self._write.dense(name), want)
            if is_all_zero(want):
                lines += unless_missing(name, checks)
            else:
                lines += [f"self.assertIsNotNone({name})", *checks]
        return lines

    def _checks(
        self, sides: Sides, subject: Subject, path: str, want: Array, is_tensor: bool = True, unique: bool = True
    ) -> list[str]:
        key = subject.part, subject.key
        got = self._answered(subject)
        lines = []
        array = f"np.asarray({path})"
        if is_tensor:
            self._forms.add(key)
            array = self._eager.to_numpy(path, is_narrow(want))
            lines.append(f"self.assertEqual(list({path}.shape), {list(want.shape)})")
            # Some APIs may return one of several dtypes.
            if got is None or got.dtype == want.dtype or self._has_fault(subject, "dtype"):
                lines.append(f"self.assertEqual({path}.dtype, {self._eager.dtype(dtype_name(want.dtype))})")
        if not unique or not want.size:
            return lines
        expectation = expectation_of(sides, subject, want)
        if got is not None and got.shape == want.shape:
            expectation.judged &= ~(expectation.wrong(got) & ~self._found_wrong(subject, want))
        if not expectation.judged.any():
            return [*lines, f"# Every element of {path} has more than one right value."]
        self._expectations[key] = expectation
        return lines + _assert_close(array, expectation)

    def _answered(self, subject: Subject) -> Array | None:
        actual = self._trial.judgement.actual
        if actual is None:
            return None
        if subject.part is Part.GRADIENT:
            return (actual.gradients or {}).get(subject.key)
        return actual.outputs[subject.key] if subject.key < len(actual.outputs) else None

    def _faults_of(self, subject: Subject) -> list[Fault]:
        return [each for each in self._trial.judgement.faults if each.subject and each.subject[:2] == subject[:2]]

    def _has_fault(self, subject: Subject, kind: str) -> bool:
        return any(fault.finding.kind == kind for fault in self._faults_of(subject))

    def _found_wrong(self, subject: Subject, like: Array) -> Array:
        """An element that the run accepted is not held against the target."""
        wrong = np.zeros(like.shape, bool)
        for fault in self._faults_of(subject):
            if fault.wrong is not None:
                wrong.put(fault.wrong.at, True)
        return wrong


def _assert_close(array: str, expectation: Expectation) -> list[str]:
    arguments = [f"{array},", f"expected={array_source(expectation.values)},"]
    if inexact(expectation.values) and expectation.allowed.any():
        # Three digits are enough, and the margin keeps their rounding from narrowing it.
        brief = [float(f"{1.005 * allowed:.3g}") for allowed in expectation.allowed.flat]
        expectation.allowed = np.reshape(brief, expectation.allowed.shape)
        arguments.append(f"allowed={array_source(expectation.allowed)},")
    if not expectation.judged.all():
        arguments.append(f"judged={array_source(np.asarray(expectation.judged))},")
    return ["assert_close(", *indented(arguments), ")"]
