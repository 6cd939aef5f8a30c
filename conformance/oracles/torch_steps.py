"""The torch answers, applied step by step."""

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.frameworks.interpreter import Interpreter
from conformance.generate.call import Call
from conformance.generate.hooks import ToDType, plain_arguments
from conformance.generate.lowering import Operation
from conformance.generate.tensors import Input
from conformance.model.arrays import Array, dtype_name, widen
from conformance.model.outcome import LastResult
from conformance.model.values import map_leaves
from conformance.oracles.answers import apply_answer, updated_tensors
from conformance.oracles.requests import wire_steps
from conformance.oracles.torch_memory import Memory
from conformance.oracles.torch_tensors import TorchTensor, from_torch
from conformance.spec.declaration import Declaration
from conformance.spec.instances import Instance
from conformance.spec.lazy import torch
from conformance.spec.members import build
from conformance.spec.rules import Evaluation, Unspecified, current_evaluation, require
from conformance.wire.messages import WireStep
from conformance.wire.steps import Action, Observed, Slot


class TorchSteps:
    """The oracle's Side of the interpreter. `leaves` has a tensor for each input, and no step changes those."""

    def __init__(self, call: Call, leaves: Sequence[TorchTensor], to_dtype: ToDType) -> None:
        assert call.program is not None
        self._program = call.program
        self._to_dtype = to_dtype
        self._follows_torch = call.declaration.follows_torch
        self._memory = Memory()
        self._steps = wire_steps(call)
        self._operations = {id(step): item for step, item in zip(self._steps, call.program.operations)}
        self._built: dict[int, dict[str, Any]] = {}  # each object's arguments
        self._states: list[tuple[Instance, dict[str, int]]] = []  # each object, and the positions of its state
        self._later_state = {tensor.position for item in call.program.operations for tensor in item.state.values()}
        self._copies = [self._copy(leaf, given) for leaf, given in zip(leaves, call.inputs)]
        self.tensors = [None if at in self._later_state else copy for at, copy in enumerate(self._copies)]
        self.last_result = LastResult()

    def _copy(self, leaf: TorchTensor, given: Input) -> TorchTensor:
        copy = leaf.clone()
        if given.position in self._program.wire.leaves:
            copy = copy.detach().requires_grad_()
        if given.strides:
            self._memory.leave_open(copy, "the case gives it a layout")
        current_evaluation().widened(copy, given.spec.dtype)
        return copy

    def run(self) -> tuple[list[Observed], list[Any]]:
        interpreter = Interpreter(self._steps, self._program.wire, self)
        interpreter.run()
        return interpreter.observations()

    def perform(self, step: WireStep, bound: dict[str, Any]) -> Any:
        operation = self._operations[id(step)]
        if operation.trouble is not None:
            raise operation.trouble

        def resolved(leaf: Any) -> Any:
            if type(leaf) is Input:
                return self.tensors[leaf.position]
            return bound[leaf.name] if type(leaf) is Slot else leaf

        args = map_leaves(operation.bound, resolved)
        if operation.action is Action.CALL:
            return self._call(operation, args, bound)
        if operation.action is Action.BUILD:
            return self._build(operation, args)
        receiver, *rest = map_leaves(operation.args, resolved)
        if operation.action is Action.VALUE:
            return receiver
        if operation.action is Action.BACKWARD:
            return _backward(receiver, *rest, **map_leaves(operation.kwargs, resolved))
        return self._use(operation, receiver, args)

    def _call(self, operation: Operation, given: dict[str, Any], bound: dict[str, Any]) -> Any:
        declaration = operation.declaration
        assert declaration is not None
        self._note_freedom(operation, declaration, given)
        function = declaration.torch_answer
        if self._follows_torch and declaration.torch_variant is not None:
            function = declaration.torch_variant.answer

        def answer(args: dict[str, Any]) -> Any:
            plain = self._plain(declaration, args)
            result, updated = apply_answer(declaration, function, plain)
            for tensor, new in updated_tensors(declaration, given, updated):
                self._memory.write(tensor, new)
            return result

        return self._memory.call(declaration, given, answer, bound)

    def _build(self, operation: Operation, given: dict[str, Any]) -> Instance:
        kind = operation.kind
        assert kind is not None
        for tensor in operation.state.values():
            self.tensors[tensor.position] = self._copies[tensor.position]
        state = {key: self.tensors[tensor.position] for key, tensor in operation.state.items()}
        instance = build(kind.oracle, kind.constructor, self._plain(kind.constructor, given), state)
        instance.follows_torch = self._follows_torch
        self._built[id(instance)] = given
        self._states.append((instance, {key: tensor.position for key, tensor in operation.state.items()}))
        return instance

    def _use(self, operation: Operation, instance: Instance, given: dict[str, Any]) -> Any:
        member, owner = operation.member, operation.owner
        assert owner is not None
        if member is None:
            return (
                instance.state[operation.api] if operation.api in instance.state else getattr(instance, operation.api)
            )
        method = getattr(instance, operation.api)
        if operation.action in (Action.EFFECT, Action.MODE):
            result = member.own.apply(method, given)
            return instance if operation.action is Action.MODE else result
        training = getattr(instance, "training", True)
        whole = member.whole_arguments(self._built[id(instance)], given, owner.states, instance.state, training)
        self._note_freedom(operation, member.whole, whole)
        if member.whole.effects.writes and member.whole.changes(whole):
            raise Unspecified(f"what {owner.api} writes is modelled only where it is the one call of a case")
        args = self._plain(member.own, given)
        for name, param in member.own.described.items():
            param.check(name, args[name], args)
        result = member.own.apply(method, args)
        self._keep_buffers()
        self._memory.leave_open_if_shared(result, given, f"{owner.api} may return its input")
        return result

    def _keep_buffers(self) -> None:
        """A method assigns a new tensor to a buffer's key, and a framework writes into the old one."""
        for instance, positions in self._states:
            for key, position in positions.items():
                own = self._copies[position]
                if instance.state[key] is not own:
                    own.data = instance.state[key].detach().to(own.dtype)
                    instance.state[key] = own

    def _plain(self, declaration: Declaration, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments as an answer gets them."""
        by_array: dict[int, tuple[Array, TorchTensor]] = {}

        def as_array(leaf: Any) -> Any:
            if not torch.is_tensor(leaf):
                return leaf
            array = from_torch(leaf)
            by_array[id(array)] = array, leaf
            current_evaluation().widened(leaf, dtype_name(array.dtype))
            return array

        arrays = map_leaves(dict(given), as_array)
        return plain_arguments(declaration, arrays, lambda array: by_array[id(array)][1], self._to_dtype)

    def _note_freedom(self, operation: Operation, declaration: Declaration, given: Mapping[str, Any]) -> None:
        """Later steps cannot be judged after a result that has several right values, so only the last may have."""
        choices, leeway = declaration.choices, declaration.leeway
        if not (choices.random or choices.loose or leeway.undefined or leeway.either):
            return
        ask = _asking(declaration, given)
        for hook in (leeway.undefined, leeway.either):
            masks = None if hook is None else ask(hook)
            if any(np.any(mask) for mask in (masks if isinstance(masks, list | tuple) else [masks])):
                raise Unspecified(f"the documentation leaves a part of the result of step {operation.number} open")
        random = bool(ask(choices.random) if callable(choices.random) else choices.random)
        if not random and not choices.loose:
            return
        if operation is not self._program.operations[-1] or declaration.effects.writes or not choices.properties:
            raise Unspecified(f"the result of step {operation.number} has several right values")
        properties = choices.properties
        self.last_result = LastResult(random, choices.loose, lambda outputs: ask(properties, outputs))

    def is_tensor(self, value: Any) -> bool:
        return bool(torch.is_tensor(value))

    def snapshot(self, value: Any) -> Any:
        return value.detach().clone() if torch.is_tensor(value) else value

    def gradient(self, leaf: TorchTensor) -> TorchTensor:
        return torch.zeros_like(leaf) if leaf.grad is None else leaf.grad.to_dense()

    def attribute(self, instance: Instance, name: str) -> Any:
        return getattr(instance, name)

    def moments(self, instance: Instance, names: Sequence[str], parameter: TorchTensor) -> dict[str, Any]:
        kept = instance.moments_of(parameter)
        return {name: kept[name] for name in names if name in kept}


def _backward(output: Any, grad_tensor: Any = None, retain_graph: bool = False) -> None:
    require(torch.is_tensor(output), "only a tensor has a backward pass")
    if not output.requires_grad:
        raise Unspecified("no gradient flows from this tensor")
    cotangent = torch.ones_like(output) if grad_tensor is None else grad_tensor.detach()
    require(cotangent.shape == output.shape, "grad_tensor must have the tensor's shape")
    # The engine itself, since the checks of torch.autograd.backward import SymPy.
    torch.autograd.Variable._execution_engine.run_backward(
        (output,), (cotangent.to(output.dtype),), retain_graph, False, (), allow_unreachable=True, accumulate_grad=True
    )


def _asking(declaration: Declaration, given: Mapping[str, Any]) -> Callable[..., Any]:
    """A function that calls a hook on these arguments, after any lists of arrays."""
    arrays = map_leaves(dict(given), lambda leaf: from_torch(leaf).copy() if torch.is_tensor(leaf) else leaf)

    def ask(hook: Callable[..., Any], *lists: Sequence[Array]) -> Any:
        with Evaluation() as evaluation:

            def widened(array: Array) -> Array:
                wide = widen(array)
                evaluation.widened(wide, dtype_name(array.dtype))
                return wide

            a = SimpleNamespace(**plain_arguments(declaration, arrays, widened, str))
            return hook(*[[widened(array) for array in items] for items in lists], a)

    return ask
