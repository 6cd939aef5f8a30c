"""The aspect `aliasing`: programs that write through one tensor, and read another."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from msgspec.structs import replace

from conformance.cases.identity import program_case
from conformance.generate.binding import bind_case
from conformance.generate.call import Call
from conformance.generate.inputs import make_inputs
from conformance.generate.tensors import Input
from conformance.generate.variants import changed
from conformance.model.arrays import widen
from conformance.model.case import Case
from conformance.model.dtypes import is_float
from conformance.model.program import Link, Program, Step
from conformance.model.values import Name, TensorSpec, Value
from conformance.spec.declaration import Declaration
from conformance.spec.params import Tensor
from conformance.spec.sharing import Sharing, is_documented, sharing_of

ALIASING = "aliasing"

_GETITEM = "paddle.Tensor.__getitem__"
_MOST_ELEMENTS = 512  # since some values are written out
# Whether a gradient passes through a view is the same question for every write, so only the plainest ones ask it.
_ASK_FOR_GRADIENTS = ("paddle.Tensor.__setitem__", "paddle.Tensor.add_", "paddle.Tensor.multiply_")

Steps = list[Step]


def has_aliasing(declaration: Declaration) -> bool:
    """Whether the documentation says anything of the API's memory."""
    if not declaration.name.startswith("paddle.") or declaration.choices.random is True:
        return False
    return bool(declaration.effects.writes) or is_documented(declaration.name)


def aliasing_cases(declaration: Declaration, calls: Sequence[Case], count: int) -> list[Case]:
    """`calls` are ordinary cases of the API. Each program is made from one of them."""
    by_kind: dict[str, list[Case]] = {}
    for case in sorted(calls, key=_oddities):
        contiguous = changed(case, lambda spec: replace(spec, layout="contiguous", strides=None))
        call = bind_case(contiguous, declaration, 0, gradients=False)
        if not _is_plain(call):
            continue
        programs = _writes(call) if call.written else _shares(call)
        for kind, steps in programs:
            program = Program(tuple(steps), case.api)
            made = program_case(program, grad=kind.startswith("gradient"), tags=(ALIASING,), source="sweep")
            by_kind.setdefault(kind, []).append(made)
    # Each kind starts at another call, so that few cases still meet many arguments.
    turned = [cases[at % len(cases) :] + cases[: at % len(cases)] for at, cases in enumerate(by_kind.values())]
    in_turn = [case for case in chain.from_iterable(zip_longest(*turned)) if case is not None]
    return in_turn[: max(count, len(by_kind))]


def _oddities(case: Case) -> tuple[bool, int]:
    """The plainest calls come first, since no target lacks or refuses them."""
    return any(spec.dtype != "float32" for spec in case.tensors()[:1]), len(case.kwargs)


def _is_plain(call: Call) -> bool:
    if call.unmodelled or not call.args or type(call.args[0]) is not Input or call.written not in ([], [0]):
        return False
    first = call.inputs[0]
    if not isinstance(first.param, Tensor) or first.param.form or not first.spec.size:
        return False
    return all(tensor.spec.size <= _MOST_ELEMENTS for tensor in call.inputs)


def _bind(name: str, spec: TensorSpec) -> Step:
    return Step("", (spec,), {}, binds=(name,))


def _subscript(name: str, of: str, key: Value) -> Step:
    return Step(_GETITEM, (Name(of), key), {}, binds=(name,))


def _fill(name: str) -> Step:
    return Step("", (Name(name),), {}, (Link("fill_", (7,)),))


def _clone(name: str) -> Step:
    return Step("paddle.clone", (Name(name),), {})


def _under_test(call: Call, given: dict[int, Value]) -> Step:
    """The call, with other values for some of its inputs."""

    def value(leaf: Value) -> Value:
        return given.get(leaf.position, leaf.spec) if type(leaf) is Input else leaf

    return Step(call.case.api, call.args, call.kwargs).changed(value)


def _shares(call: Call) -> Iterator[tuple[str, Steps]]:
    start = [_bind("x", call.inputs[0].spec), replace(_under_test(call, {0: Name("x")}), binds=("y",))]
    yield "input", [*start, _fill("x")]
    yield "result", [*start, _fill("y")]
    if _can_be_a_view(call.inputs[0]) and sharing_of(call.case.api, call.bound) is Sharing.VIEW:
        # A view of a view must keep the first one's offset and strides.
        second = replace(_under_test(call, _written_out(call) | {0: Name("view")}), binds=("y",))
        for kind, first in _views_like(call.inputs[0]).items():
            yield kind, [*first, second, _fill("y")]


def _can_be_a_view(tensor: Input) -> bool:
    """Its values then come from its base, so they must not need a maker."""
    assert isinstance(tensor.param, Tensor)
    return not (tensor.param.values or tensor.param.contiguous or tensor.spec.values)


def _base(like: Input, *sizes: int) -> Step:
    assert isinstance(like.param, Tensor)
    return _bind("base", TensorSpec(sizes, like.spec.dtype, range=like.param.domain))


def _views_like(tensor: Input) -> dict[str, Steps]:
    """Steps that bind `base`, and a `view` of it with the tensor's shape."""
    shape = tensor.spec.shape
    views = {"row": [_base(tensor, 2, *shape), _subscript("view", "base", 1)]}
    if shape:
        every_other = _subscript("view", "base", (Ellipsis, slice(1, None, 2)))
        views["strided"] = [_base(tensor, *shape[:-1], 2 * shape[-1] + 1), every_other]
    if len(shape) > 1:
        reversed_axes = list(range(len(shape)))[::-1]
        transposed = Step("paddle.transpose", (Name("base"), reversed_axes), {}, binds=("view",))
        views["transposed"] = [_base(tensor, *shape[::-1]), transposed]
    return views


def _writes(call: Call) -> Iterator[tuple[str, Steps]]:
    receiver = call.inputs[0]
    yield "plain", [_bind("x", receiver.spec), _under_test(call, {0: Name("x")})]
    if not _can_be_a_view(receiver):
        return
    shape, others = receiver.spec.shape, _written_out(call)
    views = _views_like(receiver)
    write = _under_test(call, others | {0: Name("view")})
    for kind, steps in views.items():
        yield kind, [*steps, write]
    if call.declaration.effects.reshapes:
        return

    # A call that gives its receiver new memory leaves the receiver's views behind.
    under_a_view = [_base(receiver, *shape), _subscript("view", "base", None)]
    to_the_base = [*under_a_view, _under_test(call, others | {0: Name("base")})]
    yield "base", to_the_base
    floats = [tensor for tensor in call.inputs if is_float(tensor.spec.dtype) and tensor.spec.size]
    if call.case.api in _ASK_FOR_GRADIENTS and receiver in floats and len(floats) > 1:
        yield "gradient of the base", [*views["row"], write, _clone("base")]
        yield "gradient of the view", [*to_the_base, _clone("view")]
        # The target may refuse the write or the backward pass, but must not use the new values in silence.
        square = Step("paddle.square", (Name("base"),), {}, binds=("squares",))
        yield "gradient from before the write", [*views["row"], square, write, _clone("squares")]
    alike = [tensor.position for tensor in call.inputs[1:] if _can_be_a_view_of(tensor, receiver)]
    if alike and shape:
        itself = _under_test(call, others | {0: Name("base"), alike[0]: Name("base")})
        yield "itself", [_base(receiver, *shape), itself]
        halves = [_subscript("view", "base", slice(1, None)), _subscript("other", "base", slice(None, -1))]
        overlapping = _under_test(call, others | {0: Name("view"), alike[0]: Name("other")})
        yield "overlapping", [_base(receiver, shape[0] + 1, *shape[1:]), *halves, overlapping]


def _can_be_a_view_of(tensor: Input, receiver: Input) -> bool:
    param = tensor.param
    if not isinstance(param, Tensor) or param.values or param.domain != getattr(receiver.param, "domain", None):
        return False
    return (tensor.spec.shape, tensor.spec.dtype) == (receiver.spec.shape, receiver.spec.dtype)


def _written_out(call: Call) -> dict[int, Value]:
    """The inputs whose values are made to fit the receiver. In steps it is a view, whose shape no maker knows."""
    made = [tensor for tensor in call.inputs[1:] if tensor.param.values or not isinstance(tensor.param, Tensor)]
    if made:
        make_inputs(call)
    return {
        tensor.position: replace(tensor.spec, values=tuple(widen(tensor.array).ravel().tolist()), fill=None, range=None)
        for tensor in made
    }
