"""The statements of a repro script for a case that is more than one call. Programs run only on Paddle."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from conformance.checks.check import Fault
from conformance.execute.trial import Trial
from conformance.explain.assertions import Assertions
from conformance.explain.literals import array_source, indented, is_narrow
from conformance.explain.program_expressions import ProgramExpressions
from conformance.explain.statements import HANG_SECONDS, Statements
from conformance.frameworks.dialect import Dialect
from conformance.generate.lowering import Operation
from conformance.generate.tensors import Input
from conformance.model.dtypes import is_float
from conformance.model.outcome import Outcome, Part, outcome_of
from conformance.model.values import Value, map_leaves
from conformance.oracles.oracle import shared_cotangents
from conformance.spec.instances import Layer
from conformance.wire.steps import Action, Slot, Source, Watch

_MOST_STATE_LINES = 2  # a larger state is loaded in one line


class _ObservedAssertions(Assertions):
    """About what was observed after the script's last step."""

    def _of_outputs(self, expected: Outcome) -> list[str]:
        return []  # the script ends with the step that raised

    def _of_fault(self, fault: Fault) -> list[str]:
        subject = fault.subject
        assert self._expected is not None
        if subject is None:
            return [f"raise AssertionError({fault.finding.message!r})  # to check a fix, rerun the case"]
        if subject.part is not Part.OUTPUT:
            return super()._of_fault(fault)
        if fault.actual is None:
            return [f"assert {self._write.outputs(self._expected)[subject.key]} is not None"]
        assert fault.expected is not None
        # The finding's own kind may be `state` or `aliasing`, which does not say what to assert.
        kind = "value"
        if fault.wrong is None and fault.actual.dtype != fault.expected.dtype:
            kind = "dtype"
        return super()._of_fault(replace(fault, finding=structs.replace(fault.finding, kind=kind)))


class ProgramStatements(Statements):
    def __init__(self, trial: Trial, dialect: Dialect) -> None:
        super().__init__(trial, dialect)
        assert trial.call.program is not None
        self._program = trial.call.program
        self._operations = [item for item in self._program.operations if item.number <= trial.last_step]
        differentiates = bool(self._write.tracked) and self._operations == self._program.operations
        # Every tensor is tracked as it was in the run, since a forward pass may depend on that.
        self._write = self._expressions = ProgramExpressions(trial, dialect, trial.call.tracked)
        self._tracked = [self._write.names[at] for at in trial.call.tracked] if differentiates else []
        only_calls = all(item.action in (Action.CALL, Action.VALUE) for item in self._program.operations)
        self._is_one_function = only_calls and dialect.mode != "eager"

    def lines(self) -> list[str]:
        lines = self._inputs()
        dtypes = [tensor.spec.dtype for item in self._operations for tensor in item.state.values()]
        dtype = next(filter(is_float, dtypes), "float32")
        if dtype != "float32":
            lines.insert(0, f"paddle.set_default_dtype({dtype!r})")
        if self._call.random:
            lines += self._dialect.seed(self._call.cotangent_seed)
        lines += self._watchdog(HANG_SECONDS)
        steps = [line for operation in self._operations for line in self._of_operation(operation)]
        if self._is_one_function:
            steps = self._in_mode(steps)
        if guarded := self._guarded(steps):
            return lines + guarded
        return lines + steps + self._result() + self._backward() + self._assertions()

    def _inputs(self) -> list[str]:
        """An input gets a line of its own only if the script names it again, or a compiler must get it."""
        call, write, wire = self._call, self._expressions, self._program.wire
        named = {tensor.position for item in self._operations if (tensor := write.named_by(item))}
        subjects = [fault.subject for fault in self._trial.judgement.faults]
        changed = {subject.key for subject in subjects if subject and subject.part is Part.INPUT}
        needed = {*named, *call.tracked, *wire.leaves, *wire.parameters, *call.written, *changed}
        lines = []
        for tensor in _inputs_of(self._operations):
            position, name = tensor.position, write.names[tensor.position]
            if position not in needed and self._dialect.mode != "compiled":
                write.inline.add(position)
                continue
            lines.append(f"{name} = {write.literal(tensor)}")
            is_trained = position in call.tracked or position in wire.leaves
            if is_trained != (position in wire.parameters):  # a parameter is trained unless it is told otherwise
                lines.append(f"{name}.stop_gradient = {not is_trained}")
        return lines

    def _of_operation(self, operation: Operation) -> list[str]:
        write, names = self._expressions, ", ".join(operation.binds)
        if write.named_by(operation):
            return []
        text, receiver = write.of_operation(operation), next(iter(operation.args), None)
        if operation.action is Action.MODE:
            if self._is_used(operation) and names != write.value(receiver):
                return [text, f"{names} = {write.value(receiver)}"]
            return [text]
        if _calls_a_layer(operation) and self._dialect.mode != "eager":
            lines = self._dialect.forward(text, self._tensor_names(operation), [])
            if names != "out":
                lines.append(f"{names} = out")
            return lines
        if self._is_used(operation):
            text = f"{names} = {text}"
        if operation.api == "step" and self._loads_moments():
            return [f"with paddle.utils.unique_name.guard(): {text}  # the moments' names, as in a new process"]
        return [text, *self._loading(operation)]

    def _is_used(self, operation: Operation) -> bool:
        is_last = operation is self._operations[-1] and operation.watch is not Watch.NEVER
        later = self._operations[self._operations.index(operation) + 1 :]
        is_named = any(type(leaf) is Slot and leaf.name in operation.binds for leaf in _arguments_of(later))
        return is_last or is_named or operation.watch is Watch.ALWAYS or operation.action is Action.BUILD

    def _tensor_names(self, operation: Operation) -> list[str]:
        leaves = _leaves([operation.args[1:], operation.kwargs])
        return list(dict.fromkeys(self._write.value(leaf) for leaf in leaves if type(leaf) in (Input, Slot)))

    def _loads_moments(self) -> bool:
        return sum(bool(operation.moments) for operation in self._operations) > 1

    def _loading(self, operation: Operation) -> list[str]:
        write, call = self._write, self._call
        values = {key: self._state_value(tensor) for key, tensor in operation.state.items()}
        lines = [f"{write.names[operation.state[key].position]}.set_value({text})" for key, text in values.items()]
        if len(lines) > _MOST_STATE_LINES:
            items = ", ".join(f"{key!r}: {text}" for key, text in values.items())
            lines = [
                f"for key, values in {{{items}}}.items():",
                f"    {operation.binds[0]}.state_dict()[key].set_value(values)",
            ]
        trained = {*call.tracked, *self._program.wire.leaves}
        parameters = [tensor.position for key, tensor in operation.state.items() if operation.states[key].is_parameter]
        frozen = [f"{write.names[position]}.stop_gradient" for position in parameters if position not in trained]
        if frozen and trained:
            lines.append(" = ".join([*frozen, "True"]))
        return lines

    def _state_value(self, tensor: Input) -> str:
        """`set_value` takes a NumPy array, where NumPy has the dtype."""
        if is_narrow(tensor.array):
            return self._write.tensor(tensor.array)
        return array_source(tensor.array)

    def _in_mode(self, steps: list[str]) -> list[str]:
        """All the steps in one function, which returns what they bind."""
        if self._dialect.mode == "amp":
            return ["with paddle.amp.auto_cast():", *indented(steps)]
        write = self._expressions
        inputs = ", ".join(write.names[tensor.position] for tensor in _inputs_of(self._operations))
        watched = [item for item in self._operations if item.watch is Watch.ALWAYS or item is self._operations[-1]]
        names = list(dict.fromkeys(name for item in watched for name in item.binds))
        leaf_names = {write.names[position] for position in write.tracked}
        results = ", ".join("_" if name in leaf_names else name for name in names)
        compiled = f"[{results}] = paddle.jit.to_static(call, full_graph=True)({inputs})"
        return [f"def call({inputs}):", *indented([*steps, f"return [{', '.join(names)}]"]), compiled]

    def _result(self) -> list[str]:
        """The assertions about a single result call it `out`."""
        if self._call.observes:
            return []
        if self._call.written:
            return [f"out = {self._write.names[self._call.written[0]]}"]
        name = self._operations[-1].binds[0]
        if name == "out":
            return []
        return [f"out = {name}"]

    def _backward(self) -> list[str]:
        outcome = self._outcome
        if not self._tracked or outcome is None or not self._call.observes:
            return super()._backward()
        outputs, cotangents = [], []
        for observed, cotangent in zip(outcome.observed, shared_cotangents(self._call, outcome)):
            is_last_result = observed.source is Source.RESULT and observed.step == self._operations[-1].number
            if is_last_result and cotangent is not None:
                outputs.append(self._expressions.of_observed(observed))
                cotangents.append(self._write.tensor(cotangent))
        if not outputs:
            return []
        return self._dialect.backward(outputs, cotangents, self._tracked)

    def _assertions(self) -> list[str]:
        """About the first finding alone, since building the objects has already taken lines."""
        judgement = self._trial.judgement
        faults = [fault for fault in judgement.faults if fault.finding.step == self._operations[-1].number][:1]
        trial = replace(self._trial, judgement=replace(judgement, faults=faults))
        if not self._call.observes:
            lines = Assertions(trial, self._write, self._actual, self._expected).lines()
            if faults:
                return lines
            return lines[:2]  # after an error, the first output's shape and values
        actual = self._expected  # findings count the observations as the oracle does
        if any(fault.subject and fault.subject.part is Part.INVARIANT for fault in faults):
            actual = _last_result(outcome_of(self._trial.response.reply))
        return _ObservedAssertions(trial, self._write, actual, self._expected).lines()


def _leaves(value: Value) -> list[Value]:
    leaves: list[Value] = []
    map_leaves(value, leaves.append)
    return leaves


def _arguments_of(operations: Sequence[Operation]) -> list[Value]:
    return _leaves([[operation.args, operation.kwargs] for operation in operations])


def _inputs_of(operations: Sequence[Operation]) -> list[Input]:
    return [leaf for leaf in _arguments_of(operations) if type(leaf) is Input]


def _calls_a_layer(operation: Operation) -> bool:
    if operation.action is not Action.METHOD or operation.owner is None:
        return False
    kind = operation.owner.kind
    return kind is not None and issubclass(kind.oracle, Layer)


def _last_result(outcome: Outcome) -> Outcome:
    first = outcome.observed[0]
    count = sum(item.step == first.step and item.source is Source.RESULT for item in outcome.observed)
    return replace(outcome, outputs=outcome.outputs[:count], observed=outcome.observed[:count])
