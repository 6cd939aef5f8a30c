"""A call as a request for a target."""

from collections.abc import Sequence
from typing import Any

from conformance.generate.call import Call
from conformance.generate.lowering import Operation
from conformance.generate.tensors import Input
from conformance.model.arrays import Array, dtype_name, to_storage
from conformance.model.values import DTypeName, Place, TypeName, map_leaves
from conformance.spec.instances import Layer
from conformance.spec.params import Tensor
from conformance.wire.arrays import pack
from conformance.wire.channel import MOST_DESCRIPTORS
from conformance.wire.messages import Named, Request, TensorRef, WireStep, WireTensor
from conformance.wire.steps import WireObject

_KINDS = {DTypeName: "dtype", TypeName: "type", Place: "place"}


def request_for(call: Call, arrays: Sequence[Array] | None = None) -> tuple[Request, list[int]]:
    """The request, and the shared files that it refers to. `arrays` replace the inputs, and go contiguous."""
    tensors = []
    files: list[int] = []
    for tensor in call.inputs:
        spec = tensor.spec
        dtype, strides = spec.dtype, tensor.strides
        if arrays is not None:
            array = arrays[tensor.position]
            dtype, strides = dtype_name(array.dtype), None
            data = pack(dtype, to_storage(array)).data
        elif tensor.file is not None and len(files) < MOST_DESCRIPTORS:
            data = len(files)
            files.append(tensor.file)
        else:
            data = pack(dtype, to_storage(tensor.storage)).data
        form = tensor.param.form if type(tensor.param) is Tensor else ""
        tensors.append(WireTensor(dtype, spec.shape, data, strides, tensor.position in call.tracked, spec.place, form))
    declaration = call.declaration
    request = Request(
        api=call.case.api,
        steps=wire_steps(call),
        tensors=tensors,
        seed=call.cotangent_seed,
        through=call.through,
        written=call.written + call.updated,
        in_place=bool(call.written),
        # Some factorisations start from a random matrix.
        random=bool(declaration.choices.random) or declaration.rounding.normwise or not call.declared,
        gauge=declaration.gradients.gauge,
        ones=call.case.cotangent == "ones",
        second_order=call.case.order == 2,
        infer=call.infer,
    )
    if call.program is not None:
        request.program = call.program.wire
    return request, files


def wire_steps(call: Call) -> list[WireStep]:
    if call.program is None:
        kwargs = {key: map_leaves(value, _encode) for key, value in call.kwargs.items()}
        return [WireStep(call.case.api, map_leaves(call.args, _encode), kwargs)]
    return [_wire_step(operation) for operation in call.program.operations]


def _wire_step(operation: Operation) -> WireStep:
    built = None
    if (kind := operation.kind) is not None:
        state = {key: tensor.position for key, tensor in operation.state.items()}
        built = WireObject(state, tuple(kind.attributes), operation.moments, issubclass(kind.oracle, Layer))
    args, kwargs = map_leaves([operation.args, operation.kwargs], _encode)
    return WireStep(
        operation.api, args, kwargs, operation.action, operation.number, operation.binds, operation.watch, built
    )


def _encode(leaf: Any) -> Any:
    kind = type(leaf)
    if kind is Input:
        return TensorRef(leaf.position)
    if kind in _KINDS:
        return Named(_KINDS[kind], leaf.name)
    return leaf
