"""Running one request on a target."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.frameworks.failures import describe_failure, lacking_keywords
from conformance.frameworks.inference import infer
from conformance.frameworks.target import Target, Unsupported
from conformance.frameworks.twice import differentiate_twice
from conformance.wire.arrays import PYTHON, Packed, cotangent, flatten, is_differentiable, pack, same_bytes, unpack
from conformance.wire.messages import Named, Phase, Reply, Request, TensorRef, WireTensor
from conformance.wire.steps import AS_ARRAY, Slot

PhaseListener = Callable[[Phase], None]


def run_phases(execution: Execution, enter: PhaseListener) -> Reply:
    """`enter` is told each phase as it begins, so that a crash can be put down to the right one."""
    target, request, reply = execution.target, execution.request, execution.reply
    target.notes, target.ran_eagerly = reply.notes, False
    phase = Phase.SET_UP
    try:
        if request.keywords:
            reply.lacking = lacking_keywords(target, request.api, request.keywords)
            return reply
        execution.set_up()
        for phase, run in execution.phases():
            enter(phase)
            run()
    except (Exception, SystemExit) as error:
        reply.failure = describe_failure(target, error, phase, request)
    finally:
        target.inferring = False
    reply.notes, reply.ran_eagerly = target.notes, target.ran_eagerly
    return reply


class Execution:
    """The framework's objects for one request. Each list has one item for each of the request's tensors."""

    def __init__(self, target: Target, request: Request) -> None:
        self.target = target
        self.request = request
        self.reply = Reply()
        self.outputs: list[Any] = []

    def phases(self) -> list[tuple[Phase, Callable[[], None]]]:
        """Those that the request asks for, after `set_up`."""
        phases = [(Phase.FORWARD, self.forward)]
        if self.tracked:
            phases.append((Phase.BACKWARD, self.backward))
        if self.tracked and self.request.second_order:
            phases.append((Phase.SECOND_ORDER, self.second_order))
        if self.request.infer:
            phases.append((Phase.INFERRED, self.infer))
        return phases

    def set_up(self) -> None:
        target, request = self.target, self.request
        self.sent: list[Any] = []  # as NumPy arrays
        self.leaves: list[Any] = []  # whose gradients are read
        self.operands: list[Any] = []  # what the program gets: a leaf, or a copy of one that it may write to
        self.tracked: list[int] = []
        self._resolve()
        for position, tensor in enumerate(request.tensors):
            sent, leaf = self._make_tensor(tensor)
            operand = leaf
            if tensor.tracked and target.gradients:
                self.tracked.append(position)
                operand = leaf = target.track(leaf)
                if position in request.written:
                    operand = target.writable(leaf)
            self.sent.append(sent)
            self.leaves.append(leaf)
            self.operands.append(operand)
        if request.random:
            target.seed(request.seed)
        target.arguments = request.steps

    def _resolve(self) -> None:
        self._functions = [self.target.resolve(step.api) for step in self.request.steps]

    def _make_tensor(self, wire: WireTensor) -> tuple[Any, Any]:
        """The values as a NumPy array, and the framework's tensor."""
        target, strides = self.target, wire.strides
        if strides is None:
            array = unpack(wire.dtype, wire.shape, wire.data)
            tensor = target.tensor(array, wire.dtype, wire.place)
        else:
            storage = unpack(wire.dtype, (-1,), wire.data)
            array = np.lib.stride_tricks.as_strided(storage, wire.shape, [step * storage.itemsize for step in strides])
            tensor = target.strided(target.tensor(storage, wire.dtype, wire.place), wire.shape, strides)
            if hasattr(tensor, "is_contiguous") and tensor.is_contiguous():
                raise Unsupported(f"the target makes a view with strides {list(strides)} contiguous")
        if wire.form:
            tensor = target.sparse(tensor, wire.form)
        return array, tensor

    def program(self) -> Callable[[list[Any]], Any]:
        """The steps as one function of the tensors. It is a plain closure, which every compiler can trace."""
        target = self.target
        calls = [(function, step.args, step.kwargs) for function, step in zip(self._functions, self.request.steps)]

        def run(tensors: list[Any]) -> Any:
            result = None
            for function, args, kwargs in calls:
                positional = [decode(value, tensors, target) for value in args]
                named = {key: decode(value, tensors, target) for key, value in kwargs.items()}
                result = function(*positional, **named)
            return result

        return run

    def forward(self) -> None:
        self.take_result(self.target.forward(self.program(), self.operands, self.tracked))

    def take_result(self, result: Any) -> None:
        target, reply = self.target, self.reply
        if result is None and self.request.written:
            result = self.operands[self.request.written[0]]  # __setitem__ and the like
        structure = flatten(result, target.is_tensor, self.outputs)
        reply.changed = self._changed_inputs()
        reply.outputs = [self._pack_output(output) for output in self.outputs]
        reply.structure = structure

    def backward(self) -> None:
        target, reply = self.target, self.reply
        cotangents = self.cotangents()
        gradients = [None] * len(self.tracked)
        if any(item is not None for item in cotangents):
            gradients = target.backward(self.outputs, cotangents, [self.leaves[at] for at in self.tracked])
            reply.changed = {**self._changed_inputs(), **reply.changed}  # a backward kernel may write to an input too
        reply.gradients = dict(zip(self.tracked, map(self.pack_gradient, gradients)))

    def second_order(self) -> None:
        if self.target.mode != "eager":
            self.target.notes.append("second-order gradients are taken eagerly")
        self.reply.second = differentiate_twice(self)

    def infer(self) -> None:
        if self.request.in_place or any(tensor.form for tensor in self.request.tensors):
            raise Unsupported("the call is in place, or has a sparse input")
        self.target.inferring = True
        self._resolve()  # in a graph, a method belongs to another class
        self.reply.inferred = infer(self)

    def pack_gradient(self, gradient: Any) -> Packed | None:
        if gradient is None:
            return None
        return pack(*self.target.to_numpy(gradient))

    def _pack_output(self, output: Any) -> Packed:
        if self.target.is_tensor(output):
            return pack(*self.target.to_numpy(output))
        if isinstance(output, np.ndarray):
            return pack(output.dtype.name, output)
        if isinstance(output, np.generic):
            output = output.item()
        if type(output) not in (bool, int, float, complex):
            output = str(output)
        return Packed(PYTHON, (), output)

    def _changed_inputs(self) -> dict[int, Packed]:
        """The inputs that the program was meant to write, and any other that is no longer what was sent."""
        changed = {}
        for position, wire in enumerate(self.request.tensors):
            if wire.place == AS_ARRAY:
                continue
            dtype, now = self.target.to_numpy(self.operands[position])
            sent = self.sent[position]
            # A sparse tensor stores no zero, so the sign of one is lost.
            same = np.array_equal(sent, now, equal_nan=True) if wire.form else same_bytes(sent, now)
            if not same or dtype != wire.dtype or position in self.request.written:
                changed[position] = pack(dtype, now)
        return changed

    def cotangents(self) -> list[Any]:
        """One tensor for each output, or None for an output that is not differentiated."""
        through = self.request.through
        made = []
        for index, output in enumerate(self.reply.outputs or ()):
            wanted = through if isinstance(through, bool) else index in through
            if wanted and is_differentiable(output.dtype):
                made.append(self.target.tensor(self._cotangent(index, output), output.dtype))
            else:
                made.append(None)
        return made

    def _cotangent(self, index: int, output: Packed) -> Any:
        request = self.request
        array = cotangent(request.seed, index, output.dtype, output.shape, request.ones)
        given = request.cotangents[index] if request.cotangents else None
        if given is not None:
            array = unpack(*given).astype(array.dtype).reshape(output.shape)
        if request.gauge and array.dtype.kind in "fc":
            array = np.asarray(array.real * unpack(*output))  # the derivative of half the squared magnitude
        return array


def decode(value: Any, tensors: list[Any], target: Target, bound: Any = None) -> Any:
    kind = type(value)
    if kind is TensorRef:
        return tensors[value.position]
    if kind is Named:
        makers = {"dtype": target.dtype, "type": target.python_type, "place": target.place}
        return makers[value.kind](value.name)
    if kind is list or kind is tuple:
        return kind([decode(item, tensors, target, bound) for item in value])
    if kind is slice:
        return slice(*decode([value.start, value.stop, value.step], tensors, target, bound))
    if kind is Slot:
        return bound[value.name]
    if kind is dict:
        return {key: decode(item, tensors, target, bound) for key, item in value.items()}
    return value
