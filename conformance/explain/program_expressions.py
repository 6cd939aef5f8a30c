"""What a script calls each tensor, object and observation of a program."""

import re

from conformance.execute.trial import Trial
from conformance.explain.expressions import Expressions, keyword_argument
from conformance.explain.literals import array_source
from conformance.frameworks.dialect import Dialect
from conformance.frameworks.paddle.objects import MASTER_WEIGHTS
from conformance.generate.lowering import Operation
from conformance.generate.tensors import Input
from conformance.model.outcome import Outcome
from conformance.model.program import CALLED
from conformance.model.values import Value
from conformance.wire.steps import AS_ARRAY, Action, Observed, Slot, Source


class ProgramExpressions(Expressions):
    """A tensor has the name that its step gave it. A layer's own is found through the layer."""

    def __init__(self, trial: Trial, dialect: Dialect, tracked: list[int]) -> None:
        super().__init__(trial, dialect, tracked)
        program = trial.call.program
        assert program is not None
        self.program = program
        self.inline: set[int] = set()  # the inputs that are written out where they are used
        taken = {name for operation in program.operations for name in operation.binds}
        for tensor in trial.call.inputs:
            name = self.names[tensor.position]
            while name in taken:
                name += "_"
            taken.add(name)
            self.names[tensor.position] = name
        for operation in program.operations:
            for key, tensor in operation.state.items():
                self.names[tensor.position] = _state_path(operation.binds[0], key)
            if (named := self.named_by(operation)) is not None:
                self.names[named.position] = operation.binds[0]

    def named_by(self, operation: Operation) -> Input | None:
        """The input that a step only gives a name, if that name can stand for it throughout."""
        if operation.action is not Action.VALUE or type(operation.args[0]) is not Input or len(operation.binds) > 1:
            return None
        tensor = operation.args[0]
        is_rebound = sum(operation.binds[0] in other.binds for other in self.program.operations) > 1
        if is_rebound or self._is_copied(tensor.position):
            return None
        return tensor

    def _is_copied(self, position: int) -> bool:
        return position in self.tracked and position in (*self._call.written, *self.program.wire.overwritten)

    def operand(self, position: int) -> str:
        if position in self.inline:
            return self.literal(self._call.inputs[position])
        if self._is_copied(position):
            return self.dialect.writable(self.names[position])
        return self.names[position]

    def literal(self, tensor: Input) -> str:
        if tensor.spec.place == AS_ARRAY:
            return array_source(tensor.array)
        if tensor.strides:
            return self.dialect.strided(self.tensor(tensor.storage), tensor.spec.shape, tensor.strides)
        if tensor.position in self.program.wire.parameters:
            return f"paddle.base.framework.EagerParamBase.from_tensor({self.tensor(tensor.array)})"
        return self.tensor(tensor.array)

    def value(self, value: Value) -> str:
        if type(value) is Slot:
            return value.name
        if type(value) is dict:
            return "{" + ", ".join(f"{key!r}: {self.value(item)}" for key, item in value.items()) + "}"
        return super().value(value)

    def of_operation(self, operation: Operation) -> str:
        words = [self.value(value) for value in operation.args]
        words += [keyword_argument(key, self.value(value)) for key, value in operation.kwargs.items()]
        name = operation.api
        if operation.action is Action.VALUE:
            return words[0]
        if operation.action is Action.ATTRIBUTE:
            return f"{words[0]}.{name}"
        if name == CALLED:
            return f"{words[0]}({', '.join(words[1:])})"
        is_function = operation.action is Action.CALL and ".Tensor." not in name
        if is_function or operation.action is Action.BUILD or not operation.args:
            return f"{name}({', '.join(words)})"
        return f"{words[0]}.{name.rpartition('.')[2]}({', '.join(words[1:])})"

    def outputs(self, outcome: Outcome) -> list[str]:
        if not outcome.observed:
            return super().outputs(outcome)
        return [self.of_observed(observed) for observed in outcome.observed]

    def of_observed(self, observed: Observed) -> str:
        if observed.source is Source.STATE:
            return self.names[observed.position]
        if observed.source is Source.ATTRIBUTE:
            return f"{observed.name}.{observed.member}"
        if observed.source is Source.GRADIENT:
            return self.dialect.gradient(self.names[observed.position])
        if observed.source is not Source.MOMENT:
            return observed.name + observed.member
        saved, parameter = f"{observed.name}.state_dict()", self.names[observed.position]
        master = f"{saved}[{MASTER_WEIGHTS!r}][{parameter}.name]"
        if observed.member == MASTER_WEIGHTS:
            return master
        has_master = any(MASTER_WEIGHTS in operation.moments for operation in self.program.operations)
        if has_master and self._call.inputs[observed.position].array.itemsize == 2:
            parameter = master
        return f"{saved}[{parameter}.name + '_{observed.member}_0']"


def _state_path(layer: str, key: str) -> str:
    if re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", key):
        return f"{layer}.{key}"
    return f"{layer}.state_dict()[{key!r}]"
