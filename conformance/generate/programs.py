"""Binding a case that is more than one call.

To the judge a program is one function, from the tensors of all its steps to everything that is observed. A program
that builds one object and uses one member of it needs no observations: it is bound as a call of that member.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from conformance.generate.binding import apply_binding, seed_of, settle_gradients
from conformance.generate.call import BoundProgram, Call
from conformance.generate.lowering import Lowering, Operation
from conformance.generate.tensors import Input
from conformance.model.case import Case
from conformance.model.values import map_leaves
from conformance.spec.binding import Binding
from conformance.spec.declaration import Declaration
from conformance.spec.instances import Trained
from conformance.spec.options import TorchVariant
from conformance.spec.params import ALL, Tensor
from conformance.wire.arrays import is_differentiable
from conformance.wire.steps import Action, Slot, Watch, WireProgram

_ANY_TENSOR = Tensor(ALL)


def bind_program(case: Case, lowering: Lowering, seed: int, gradients: bool) -> Call:
    inputs, operations = lowering.inputs, lowering.operations
    uses = _Uses(inputs, operations)
    observes = not _is_one_member(operations)
    has_own_backward = any(operation.action is Action.BACKWARD for operation in operations)
    wire = WireProgram(observes, tuple(uses.parameters), (), tuple(uses.overwritten))
    call = Call(
        case=case,
        declaration=_declaration_of(case, operations),
        declared=True,
        seed=seed_of(case, seed),
        inputs=inputs,
        args=(),
        kwargs={},
        bound={},
        unmodelled="",
        refusable=next((operation.refusable for operation in operations if operation.refusable), ""),
        written=[],
        updated=[],
        through=False,
        tracked=[],
        nbytes=sum(tensor.nbytes for tensor in inputs),
    )
    if observes:
        call.nbytes *= len(case.program.steps)  # each step may be followed by a copy of everything
        call.bound = _subject_arguments(case, operations)
    else:
        _bind_as_member(call, operations)
    if has_own_backward or (observes and uses.parameters):
        wire = wire._replace(leaves=tuple(tensor.position for tensor in inputs if _is_leaf(tensor, uses)))
    elif gradients and operations[-1].watch is not Watch.NEVER and not uses.writes_to_a_strided_input:
        settle_gradients(call)
    call.program = BoundProgram(operations, wire, uses.labels, uses.arguments)
    return call


def _is_one_member(operations: list[Operation]) -> bool:
    first, last = operations[0], operations[-1]
    if first.action is not Action.BUILD or last.action not in (Action.METHOD, Action.ATTRIBUTE) or not last.member:
        return False
    uses_names = any(type(leaf) is Slot for leaf in _leaves([last.args[1:], last.kwargs]))
    only_modes = all(operation.action is Action.MODE for operation in operations[1:-1])
    has_trouble = any(operation.trouble for operation in operations)
    return only_modes and len(last.binds) == 1 and not uses_names and not has_trouble


def _bind_as_member(call: Call, operations: list[Operation]) -> None:
    built, last = operations[0], operations[-1]
    assert last.member is not None
    training = all(operation.api == "train" for operation in operations[1:-1][-1:])
    call.declaration = last.member.whole
    arguments = last.member.whole_arguments(built.bound, last.bound, built.states, built.state, training)
    apply_binding(Binding(arguments, call.refusable), call)
    for key, tensor in built.state.items():
        tensor.param = built.states[key].param


def _subject(case: Case, operations: list[Operation]) -> Operation | None:
    """The first to build the class under test."""
    return next((item for item in operations if item.kind and item.api == case.api and not item.trouble), None)


def _declaration_of(case: Case, operations: list[Operation]) -> Declaration:
    """What the checks read options from. The class under test may say how its rounding errors arise."""
    subject = _subject(case, operations)
    declaration = Declaration(case.api, lambda: None, {})
    if subject is not None and subject.declaration is not None:
        declaration = subject.declaration.copy(case.api)
    roundings = [function.rounding for function in map(function_of, operations) if function]
    declaration.rounding = replace(declaration.rounding, normwise=any(rounding.normwise for rounding in roundings))
    if (last := function_of(operations[-1])) is not None:
        declaration.set_options(grad=last.gradients.grad)
    if documented := dict.fromkeys(filter(None, map(_documented_unlike_torch, operations))):
        # The answer stays, since it is the steps that follow torch.
        declaration.torch_variant = TorchVariant("; ".join(documented), declaration.torch_answer)
    return declaration


def _documented_unlike_torch(operation: Operation) -> str:
    if operation.kind is not None:
        return operation.kind.oracle.documented_unlike_torch
    if operation.action is Action.CALL and operation.declaration and operation.declaration.torch_variant:
        return operation.declaration.torch_variant.documented
    return ""


def function_of(operation: Operation) -> Declaration | None:
    """The step as one function of its arguments, and of its object's."""
    return operation.declaration if operation.member is None else operation.member.whole


def _subject_arguments(case: Case, operations: list[Operation]) -> dict[str, Any]:
    subject = _subject(case, operations)
    return {} if subject is None else subject.bound


def _is_leaf(tensor: Input, uses: "_Uses") -> bool:
    """Only a parameter or a named tensor can be looked at again."""
    can_be_seen = tensor.position in uses.lasting and tensor.position not in uses.overwritten
    return can_be_seen and tensor.spec.grad and is_differentiable(tensor.spec.dtype)


def _leaves(value: Any) -> Iterator[Any]:
    found: list[Any] = []
    map_leaves(value, found.append)
    return iter(found)


class _Uses:
    """What the operations do with each input. The first declared use of a tensor decides its values."""

    def __init__(self, inputs: list[Input], operations: list[Operation]) -> None:
        self.labels: dict[int, str] = {}
        self.parameters: list[int] = []
        self.overwritten: list[int] = []
        self.lasting: set[int] = set()
        # For each operation: its arguments, with each name of an input replaced by that, and the inputs it decides.
        self.arguments: list[tuple[dict[str, Any], list[Input]]] = []
        self._named: dict[str, Input] = {}
        self._origin: dict[str, Input] = {}  # the input whose memory a name may share
        for tensor in inputs:
            tensor.param = _ANY_TENSOR
        for operation in operations:
            self._note(operation)
        self.writes_to_a_strided_input = any(inputs[position].strides for position in self.overwritten)

    def _note(self, operation: Operation) -> None:
        bound = map_leaves(operation.bound, self._resolved)
        decided = self._describe(operation, bound)
        for key, tensor in operation.state.items():
            tensor.name, tensor.param = key, operation.states[key].param
            self.labels[tensor.position] = f"{operation.binds[0]}.{key}"
            self.lasting.add(tensor.position)
            decided.append(tensor)
        if (member := operation.member) and (owner := operation.owner) and not (owner.trouble or operation.trouble):
            # A member's makers also read the constructor's arguments and the state, as a label's reads `blank`.
            built = map_leaves(owner.bound, self._resolved)
            bound = member.whole_arguments(built, bound, owner.states, owner.state, True)
        self.arguments.append((bound, decided))

        first = next(_leaves([operation.args, operation.kwargs]), None)
        origin = self._origin_of(first)
        effects = operation.declaration.effects if operation.declaration else None
        if effects and effects.writes and operation.bound and operation.action is Action.CALL:
            written = self._origin_of(operation.bound[effects.writes])
            if written is not None and written.position not in self.overwritten:
                self.overwritten.append(written.position)
            origins = [self._origin_of(leaf) for leaf in _leaves(operation.bound)]
            operation.overlaps = written is not None and origins.count(written) > 1
        literal = self._resolved(first) if operation.action is Action.VALUE else None
        for name in operation.binds:
            self._named.pop(name, None)
            self._origin.pop(name, None)
            if origin is not None and operation.action in (Action.VALUE, Action.CALL):
                self._origin[name] = origin
            if type(literal) is Input:
                self._named[name] = literal
                self.labels.setdefault(literal.position, name)
                self.lasting.add(literal.position)

    def _describe(self, operation: Operation, bound: dict[str, Any]) -> list[Input]:
        decided = []
        for name, value in bound.items():
            assert operation.declaration is not None
            param = operation.declaration.params[name]
            for tensor in _leaves(value):
                if type(tensor) is not Input:
                    continue
                if isinstance(param, Trained) and tensor.position not in self.parameters:
                    self.parameters.append(tensor.position)
                if not tensor.name:
                    tensor.name, tensor.param = name, param
                    decided.append(tensor)
        return decided

    def _resolved(self, leaf: Any) -> Any:
        return self._named.get(leaf.name, leaf) if type(leaf) is Slot else leaf

    def _origin_of(self, leaf: Any) -> Input | None:
        if type(leaf) is Input:
            return leaf
        return self._origin.get(leaf.name) if type(leaf) is Slot else None
