"""Calls that are wrong on purpose. Screening by the oracle drops those that turn out to be valid."""

from collections.abc import Collection

from conformance.generate.sizes import Arguments, tensors_of, with_size
from conformance.generate.variants import reshaped, wrong_shapes
from conformance.model.values import map_leaves
from conformance.spec.declaration import Declaration
from conformance.spec.draw import Draw


def mistaken(d: Draw, declaration: Declaration, arguments: Arguments, omitted: Collection[str]) -> Arguments | None:
    mistake = d.pick("mistake", ("argument", "shape", "too small"))
    if mistake == "too small":  # for a window, a split or a factorisation
        return with_size(d, d.pick("too small", (1, 0)))
    # Kernels often return early for an empty tensor, before their checks.
    if d.pick("empty", (False, True)):
        arguments = with_size(d, 0) or arguments
    if mistake == "shape":
        return _with_wrong_shape(d, arguments)
    params = {name: param for name, param in declaration.params.items() if name not in omitted}
    wrong = [(name, value) for name, param in params.items() for value in param.invalid_values(d)]
    if not wrong:
        return None
    name, value = d.pick("wrong argument", wrong)
    return arguments | {name: value}


def _with_wrong_shape(d: Draw, arguments: Arguments) -> Arguments | None:
    choices = [(tensor, shape) for tensor in tensors_of(arguments)[:8] for shape in wrong_shapes(tensor.shape)]
    if not choices:
        return None
    tensor, shape = d.rng.choice(choices)
    # A draw may give the same object for two arguments, and only one of them is to change.
    pending = [reshaped(tensor, shape)]
    return {
        name: map_leaves(value, lambda leaf: pending.pop() if leaf is tensor and pending else leaf)
        for name, value in arguments.items()
    }
