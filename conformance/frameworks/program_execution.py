"""Running a request that is more than one call on a target."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.frameworks.execution import Execution, decode
from conformance.frameworks.interpreter import Interpreter
from conformance.frameworks.objects import Objects
from conformance.frameworks.target import Target, Unsupported, note_not_compiled
from conformance.wire.arrays import Packed, is_differentiable, unpack
from conformance.wire.messages import Request, WireStep, WireTensor
from conformance.wire.steps import AS_ARRAY, OBSERVED, Action, Source, WireObject


class ProgramExecution(Execution):
    """It is also the interpreter's Side."""

    def __init__(self, target: Target, request: Request) -> None:
        super().__init__(target, request)
        assert request.program is not None
        self._program = request.program
        self._objects_built = [step.built for step in request.steps if step.built is not None]
        self._layers: list[Any] = []
        self._state = {position for built in self._objects_built for position in built.state.values()}
        # Compilers trace functions of tensors, so objects are built, and backward passes run, outside them.
        only_calls = all(step.action in (Action.CALL, Action.VALUE) for step in request.steps)
        self._is_one_function = only_calls and all(wire.place != AS_ARRAY for wire in request.tensors)
        self._is_traced = self._is_one_function and target.mode == "compiled"
        self._interpreter = Interpreter(request.steps, self._program, self)
        self.tensors: list[Any] = []

    def set_up(self) -> None:
        target, request = self.target, self.request
        self.sent, self.leaves, self.operands, self.tracked = [], [], [], []
        objects = target.objects()
        if objects is None:
            raise Unsupported("this target runs only single calls")
        self._objects: Objects = objects
        called = [step.api for step in request.steps if step.action in (Action.CALL, Action.BUILD)]
        self._apis = {api: target.resolve(api) for api in called}
        for position, wire in enumerate(request.tensors):
            self._add_tensor(position, wire)
        target.seed(request.seed)
        target.arguments = request.steps

    def _add_tensor(self, position: int, wire: WireTensor) -> None:
        target = self.target
        if wire.tracked and target.gradients:
            self.tracked.append(position)
        if position in self._state or wire.place == AS_ARRAY:
            sent = unpack(wire.dtype, wire.shape, wire.data)
            leaf = np.array(sent) if wire.place == AS_ARRAY else None  # a layer brings its own
        else:
            sent, leaf = self._make_tensor(wire)
            if position in self._program.parameters:
                leaf = self._objects.parameter(leaf)
            self._objects.set_trained(leaf, self._wants_gradient(position))
        operand = leaf
        if position in self.tracked and position in (*self._program.overwritten, *self.request.written):
            operand = target.writable(leaf)
        self.sent.append(sent)
        self.leaves.append(leaf)
        self.operands.append(operand)

    def _wants_gradient(self, position: int) -> bool:
        return position in self.tracked or position in self._program.leaves

    def forward(self) -> None:
        wires = [self.request.tensors[position] for position in sorted(self._state)]
        dtype = next((wire.dtype for wire in wires if is_differentiable(wire.dtype)), None)
        try:
            with self._objects.default_dtype(dtype):
                result = self._run()
        finally:
            self.reply.step = self._interpreter.step
        if not self._program.observes:
            self.take_result(result)
            return
        observed = self.reply.observed = self._interpreter.observations()[0]
        self.reply.outputs = [self._pack_output(value) for value in result]
        self.reply.structure = OBSERVED
        for item, value in zip(observed, result):
            has_gradient = item.step == self.reply.step and item.source is Source.RESULT
            self.outputs.append(value if has_gradient else None)

    def _run(self) -> Any:
        def run(tensors: list[Any]) -> Any:
            self.tensors = tensors
            self._interpreter = Interpreter(self.request.steps, self._program, self)  # a compiler may trace twice
            result = self._interpreter.run()
            return self._interpreter.observations()[1] if self._program.observes else result

        if self._is_one_function:
            return self.target.forward(run, self.operands, self.tracked)
        if self.target.mode == "compiled" and not any(built.is_layer for built in self._objects_built):
            note_not_compiled(self.target, "of steps with objects or backward passes, only a layer's call is compiled")
        return run(self.operands)

    def _changed_inputs(self) -> dict[int, Packed]:
        return {} if self._program.observes else super()._changed_inputs()

    def _pack_output(self, output: Any) -> Packed:
        return output if type(output) is Packed else super()._pack_output(output)

    # The interpreter's Side.

    def perform(self, step: WireStep, bound: dict[str, Any]) -> Any:
        args = decode(step.args, self.tensors, self.target, bound)
        kwargs = decode(step.kwargs, self.tensors, self.target, bound)
        action = step.action
        if action is Action.VALUE:
            return args[0]
        if action in (Action.CALL, Action.BUILD):
            result = self._apis[step.api](*args, **kwargs)
            if step.built is not None:
                self._load(result, step.built)
            if self._is_traced:
                bound.update({name: self._objects.traced_name(value) for name, value in bound.items()})
            return result
        receiver, *rest = args
        if not hasattr(type(receiver), step.api) and not hasattr(receiver, step.api):
            raise Unsupported(f"{type(receiver).__name__} has no {step.api}")
        if action is Action.ATTRIBUTE:
            return getattr(receiver, step.api)
        if action is Action.METHOD and any(receiver is layer for layer in self._layers):
            return self._in_mode(getattr(receiver, step.api), rest, kwargs)
        with self._objects.as_in_a_new_process():
            result = getattr(receiver, step.api)(*rest, **kwargs)
        return receiver if action is Action.MODE else result

    def _load(self, instance: Any, built: WireObject) -> None:
        if built.is_layer:
            self._layers.append(instance)
        for key, position in built.state.items():
            values = self.target.tensor(self.sent[position], self.request.tensors[position].dtype)
            own = self._objects.load(instance, key, values)
            self._objects.set_trained(own, self._wants_gradient(position))
            self.leaves[position] = self.operands[position] = own

    def _in_mode(self, method: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
        """Call a layer as the run's mode asks, with the tensors among its arguments as the compiler's inputs."""
        given: list[Any] = []
        _replaced([args, kwargs], self.target.is_tensor, given.append)

        def call(tensors: list[Any]) -> Any:
            remaining = iter(tensors)
            positional, named = _replaced([args, kwargs], self.target.is_tensor, lambda _: next(remaining))
            return method(*positional, **named)

        return self.target.forward(call, given, [])

    def is_tensor(self, value: Any) -> bool:
        return self.target.is_tensor(value)

    def snapshot(self, value: Any) -> Any:
        if self._is_traced:
            return self._objects.traced_copy(value)
        packed = self._pack_output(value)
        if hasattr(packed.data, "raw"):  # a large array is sent as it lies, which a later step could change
            return packed._replace(data=packed.data.raw().tobytes())
        return packed

    def gradient(self, leaf: Any) -> Any:
        return self._objects.gradient(leaf)

    def attribute(self, instance: Any, name: str) -> Any:
        return getattr(instance, name)

    def moments(self, instance: Any, names: Sequence[str], parameter: Any) -> dict[str, Any]:
        return self._objects.moments(instance, names, parameter)


def _replaced(value: Any, is_chosen: Any, change: Any) -> Any:
    if is_chosen(value):
        return change(value)
    if type(value) in (list, tuple):
        return type(value)([_replaced(item, is_chosen, change) for item in value])
    if type(value) is dict:
        return {key: _replaced(item, is_chosen, change) for key, item in value.items()}
    return value
