"""Taking the gradients of a request's gradients on a target."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from conformance.wire.arrays import Packed, flatten
from conformance.wire.second_order import SecondKey, SecondPass, direction, second_passes

if TYPE_CHECKING:
    from conformance.frameworks.execution import Execution


def differentiate_twice(execution: Execution) -> dict[SecondKey, Packed | None]:
    """The execution has run forward."""
    found = {}
    for second_pass in second_passes(execution.tracked):
        for key, gradient in _run_pass(execution, second_pass).items():
            found[key] = execution.pack_gradient(gradient)
    return found


def _run_pass(execution: Execution, second_pass: SecondPass) -> dict[SecondKey, Any]:
    target, request = execution.target, execution.request
    execution.set_up()  # new tensors, with no history
    program = execution.program()

    def outputs_of(leaves: list[Any]) -> list[Any]:
        operands = list(leaves)
        for position in set(request.written) & set(execution.tracked):
            operands[position] = target.writable(leaves[position])
        result = program(operands)
        if result is None and request.written:
            result = operands[request.written[0]]
        outputs: list[Any] = []
        flatten(result, target.is_tensor, outputs)
        return outputs

    directions = {}
    for position in second_pass.first:
        wire = request.tensors[position]
        directions[position] = target.tensor(direction(request.seed, position, wire.dtype, wire.shape), wire.dtype)
    cotangents = {index: tensor for index, tensor in enumerate(execution.cotangents()) if tensor is not None}
    by_inputs = execution.tracked if second_pass.by_inputs else []
    by_cotangents = list(cotangents) if second_pass.by_cotangents else []
    keys = [SecondKey(second_pass, False, position) for position in by_inputs]
    keys += [SecondKey(second_pass, True, index) for index in by_cotangents]
    if not keys or not cotangents:
        return {}
    gradients = target.second_order(outputs_of, execution.leaves, cotangents, directions, by_inputs, by_cotangents)
    return dict(zip(keys, gradients))
