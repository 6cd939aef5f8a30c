"""Giving a bound call its values, and settling what depends on them."""

from conformance.generate.binding import both
from conformance.generate.call import Call
from conformance.generate.hooks import ask
from conformance.generate.tensors import Input, generate
from conformance.model.arrays import load_narrow_dtypes
from conformance.model.errors import first_line
from conformance.spec.params import Tensor
from conformance.wire.arrays import STORAGE


def make_inputs(call: Call) -> None:
    if any(dtype in call.case.call for dtype in STORAGE):
        load_narrow_dtypes()  # a declaration may give NumPy such a dtype by its name
    try:
        if call.program is not None and call.observes:
            for count, (bound, inputs) in enumerate(call.program.arguments, 1):
                generate(inputs, bound, call.seed + count)
        generate(call.inputs, call.bound, call.seed)
        call.arrays = [tensor.array for tensor in call.inputs]
        _keep_to_derivatives(call)
    except MemoryError:
        raise
    except Exception as error:
        # Makers assume a valid call. Plain values still let the oracles refuse it and the target run.
        _make_plain_inputs(call)
        call.unfit = f"no valid inputs could be made: {first_line(error)}"
    call.random = _is_random(call)


def _keep_to_derivatives(call: Call) -> None:
    differentiable = call.declaration.gradients.differentiable
    if not call.tracked or differentiable is None:
        return
    try:
        outputs = ask(call, differentiable, True)
    except (ValueError, IndexError):
        return  # an invalid call, which the oracles will refuse
    call.through = both(call.through, outputs if isinstance(outputs, tuple) else bool(outputs))
    if not call.through:
        call.without_derivative = call.tracked
        call.through, call.tracked = False, []


def _make_plain_inputs(call: Call) -> None:
    plain = [Input(tensor.spec, tensor.position) for tensor in call.inputs]
    for tensor in plain:
        tensor.param = Tensor(domain=(0, 1))
    generate(plain, {}, call.seed)
    for tensor, other in zip(call.inputs, plain):
        tensor.array, tensor.storage, tensor.file = other.array, other.storage, None
    call.arrays = [tensor.array for tensor in call.inputs]


def _is_random(call: Call) -> bool:
    random = call.declaration.choices.random
    if not callable(random):
        return bool(random)
    try:
        return bool(ask(call, random, True))
    except (TypeError, ValueError):
        return True  # an invalid call, which the oracles will refuse
