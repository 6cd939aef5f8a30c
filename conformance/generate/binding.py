"""Matching a case to its declaration: which tensor is which argument, what is written, what is differentiated."""

from typing import Any

from conformance.generate.call import Call
from conformance.generate.tensors import Input, inputs_in
from conformance.model.case import Case
from conformance.model.values import TensorSpec, Value, map_leaves
from conformance.spec.binding import Binding, bind, receiver_first
from conformance.spec.declaration import Declaration
from conformance.spec.options import Calling
from conformance.spec.params import Tensor
from conformance.spec.rules import Unspecified
from conformance.wire.arrays import is_differentiable

_GOLDEN_RATIO = 0x9E3779B97F4A7C15  # spreads small seeds over all 64 bits
_UNDECLARED = Declaration("", lambda: None, {}, calling=Calling(promotes=True))


def bind_case(case: Case, declaration: Declaration | None, seed: int, gradients: bool) -> Call:
    """`gradients` says whether both sides of the run have them."""
    inputs: list[Input] = []

    def adopt(leaf: Value) -> Any:
        if type(leaf) is not TensorSpec:
            return leaf
        inputs.append(Input(leaf, len(inputs)))
        return inputs[-1]

    args, kwargs = receiver_first(case.api, case.args, case.kwargs, declaration)
    args = map_leaves(args, adopt)
    kwargs = {key: map_leaves(kwargs[key], adopt) for key in sorted(kwargs)}
    call = Call(
        case=case,
        declaration=declaration or _UNDECLARED,
        declared=declaration is not None,
        seed=seed_of(case, seed),
        inputs=inputs,
        args=args,
        kwargs=kwargs,
        bound={},
        unmodelled="",
        refusable="",
        written=[],
        updated=[],
        through=False,
        tracked=[],
        nbytes=sum([tensor.nbytes for tensor in inputs]),
    )
    if declaration is None:
        call.written = _written_by_convention(call)
    else:
        try:
            apply_binding(bind(declaration, args, kwargs), call)
        except Unspecified as error:
            call.unmodelled = str(error)
    if gradients:
        settle_gradients(call)
    return call


def seed_of(case: Case, seed: int) -> int:
    return int(case.id, 16) ^ (seed * _GOLDEN_RATIO % 2**64)


def settle_gradients(call: Call) -> None:
    call.through = _outputs_to_differentiate(call)
    if call.through:
        call.tracked = [tensor.position for tensor in call.inputs if _has_gradient(tensor, call)]


def apply_binding(binding: Binding, call: Call) -> None:
    bound, params, effects = binding.args, call.declaration.params, call.declaration.effects
    call.bound, call.refusable = bound, binding.refusable
    for name, value in bound.items():
        for tensor in inputs_in(value):
            tensor.name, tensor.param = name, params[name]
    changes = effects.apply_to(bound)
    if changes and effects.writes:
        call.written = _positions(bound[effects.writes])
    elif binding.out is not None:
        call.written = _positions(binding.out)
    if changes and effects.updates:
        call.updated = _positions([bound[name] for name in effects.updates])


def _written_by_convention(call: Call) -> list[int]:
    """For an undeclared API, its name tells."""
    api = call.case.api
    in_place = api.endswith("_") and not api.endswith("__")
    if in_place or api.endswith(("__setitem__", ".set_value")):
        return _positions(call.inputs[:1])
    return _positions(call.kwargs.get("out"))


def _positions(value: Any) -> list[int]:
    return [tensor.position for tensor in inputs_in(value)]


def _outputs_to_differentiate(call: Call) -> bool | tuple[int, ...]:
    # An in-place op works on a copy of a tracked tensor, and the copy of a view would be contiguous.
    if any(call.inputs[position].strides for position in call.written) or call.kwargs.get("out") is not None:
        return False
    return both(call.case.grad, call.declaration.gradients.grad)


def both(one: bool | tuple[int, ...], other: bool | tuple[int, ...]) -> bool | tuple[int, ...]:
    """The outputs that two choices have in common. True is all of them."""
    if isinstance(one, bool):
        return one and other
    if isinstance(other, bool):
        return other and one
    return tuple(sorted(set(one) & set(other)))


def _has_gradient(tensor: Input, call: Call) -> bool:
    if not isinstance(tensor.param, Tensor) or not tensor.param.grad or tensor.position in call.updated:
        return False
    return tensor.spec.grad and is_differentiable(tensor.spec.dtype)
