"""From the steps of a case to a flat list of operations, each matched to its declaration."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from msgspec.structs import replace

from conformance.generate.tensors import Input
from conformance.model.dtypes import is_float
from conformance.model.program import CALLED, WITH_STATE, Link, Program, Step
from conformance.model.values import Name, TensorSpec, Value, map_leaves
from conformance.spec import registry
from conformance.spec.binding import bind, receiver_first
from conformance.spec.classes import ClassDeclaration, lookup_class
from conformance.spec.declaration import Declaration
from conformance.spec.instances import Built, Role, State
from conformance.spec.members import Member
from conformance.spec.rules import Invalid, Unspecified
from conformance.wire.steps import AS_ARRAY, Action, Slot, Watch

_ACTIONS = {Role.METHOD: Action.METHOD, Role.ATTRIBUTE: Action.ATTRIBUTE, Role.ACTION: Action.EFFECT}
_STATEMENTS = (".__setitem__", ".set_value")  # they have no result, whatever a compiler makes them return
_MODES = ("train", "eval")


class BadStep(Exception):
    """A step that may not run. Nothing of its case runs."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"step {number}: {cause}")


@dataclass(eq=False)
class Operation:
    """One call of a step. In its arguments a tensor is its Input, and an earlier result is a Slot."""

    action: Action
    api: str  # of a member of an object, its own name
    args: tuple[Any, ...]  # a receiver comes first
    kwargs: dict[str, Any]
    number: int
    binds: tuple[str, ...] = ()
    watch: Watch = Watch.NEVER
    declaration: Declaration | None = None  # of the function, the constructor, or the member's own arguments
    bound: dict[str, Any] = field(default_factory=dict)
    trouble: Invalid | Unspecified | None = None  # why the oracle will have no answer
    refusable: str = ""
    overlaps: bool = False  # it works in place, and another operand may share the receiver's memory
    member: Member | None = None
    owner: "Operation | None" = None  # the one that built the receiver
    # Of an operation that builds an object:
    kind: ClassDeclaration | None = None
    states: dict[str, State] = field(default_factory=dict)
    state: dict[str, Input] = field(default_factory=dict)
    moments: tuple[str, ...] = ()


def state_keyword(key: str) -> str:
    """What `with_state` calls a key of the state_dict: `_mean` is `mean`, and `0.cell.bias` is `part_0_cell_bias`."""
    return re.sub(r"^(?=\d)", "part_", key.replace(".", "_").lstrip("_"))


class Lowering:
    """`why_not_allowed` gives the reason why a case may not call an API, or "". Raises BadStep."""

    def __init__(self, program: Program, why_not_allowed: Callable[[str], str]) -> None:
        self.inputs: list[Input] = []  # those that the case spells out, in its order; then the generated state
        self.operations: list[Operation] = []
        self.objects: dict[str, Operation] = {}  # by each name that now stands for one
        self._opaque: set[str] = set()  # the names of other results that are no tensors
        self._why_not_allowed = why_not_allowed
        self._taken = {name for step in program.steps for name in step.binds}
        steps = [step.changed(self._adopted) for step in program.steps]
        floats = [item.spec.dtype for item in self.inputs if is_float(item.spec.dtype) and item.spec.place != AS_ARRAY]
        self._dtype = next(iter(floats), "float32")
        for number, step in enumerate(steps, 1):
            self._lower(step, number)

    def _adopted(self, leaf: Value) -> Any:
        if type(leaf) is Name:
            return Slot(leaf.name)
        if type(leaf) is not TensorSpec:
            return leaf
        self.inputs.append(Input(leaf, len(self.inputs)))
        return self.inputs[-1]

    def _lower(self, step: Step, number: int) -> None:
        links = list(step.links)
        operation = None
        if step.api:
            given = links.pop(0) if links and links[0].member == WITH_STATE else None
            operation = self._of_api(step, given, number)
        elif not links:
            operation = Operation(Action.VALUE, "", step.args, {}, number)
        for link in links:
            receiver = step.args[0] if operation is None else Slot(self._add(operation, (), Watch.NEVER))
            operation = self._of_link(receiver, link, number)
        assert operation is not None
        self._add(operation, step.binds, Watch.ALWAYS if step.binds else Watch.ONCE)

    def _add(self, operation: Operation, names: tuple[str, ...], watch: Watch) -> str:
        """Returns the name of the result. One that the case leaves unnamed gets a name here."""
        action, first = operation.action, next(iter(operation.args), None)
        source = first.name if type(first) is Slot and action in (Action.VALUE, Action.MODE) else ""
        built = operation if action is Action.BUILD else self.objects.get(source)
        is_opaque = action in (Action.EFFECT, Action.BACKWARD) or source in self._opaque
        if len(names) > 1 and built is not None:
            raise BadStep(operation.number, "an object takes one name")
        operation.binds = names or (self._unused(_usual_name(operation)),)
        is_opaque |= operation.api.endswith(_STATEMENTS)
        if built is None and not is_opaque:
            operation.watch = watch
        for name in operation.binds:
            self.objects.pop(name, None)
            self._opaque.discard(name)
            if built is not None:
                self.objects[name] = built
            elif is_opaque:
                self._opaque.add(name)
        self.operations.append(operation)
        return operation.binds[0]

    def _unused(self, name: str) -> str:
        unused, count = name, 1
        while unused in self._taken:
            count += 1
            unused = f"{name}{count}"
        self._taken.add(unused)
        return unused

    def _of_api(self, step: Step, given: Link | None, number: int) -> Operation:
        kind = lookup_class(step.api)
        if kind is None:
            if given is not None:
                raise BadStep(number, f"{step.api} is no declared class, so it takes no {WITH_STATE}")
            return self._call(step.api, step.args, step.kwargs, number)
        operation = Operation(Action.BUILD, step.api, step.args, step.kwargs, number, kind=kind)
        _match(operation, kind.constructor, step.args)
        if operation.trouble is None:
            self._find_state(operation, kind)
        if operation.trouble is None:
            self._give_state(operation, given)
        return operation

    def _call(self, api: str, args: tuple[Any, ...], kwargs: dict[str, Any], number: int) -> Operation:
        if why := self._why_not_allowed(api):
            if close := difflib.get_close_matches(api.partition(".")[0], self._taken, 1):
                why = f"unknown name {api.partition('.')[0]!r}; no earlier step binds it, did you mean {close[0]!r}?"
            raise BadStep(number, why)
        declaration = registry.lookup(api)
        args, kwargs = receiver_first(api, args, kwargs, declaration)
        operation = Operation(Action.CALL, api, args, kwargs, number)
        if declaration is None:
            operation.trouble = Unspecified(f"{api} is not declared, so it has no oracle")
        else:
            _match(operation, declaration, args)
        return operation

    def _of_link(self, receiver: Any, link: Link, number: int) -> Operation:
        name = receiver.name if type(receiver) is Slot else ""
        args = (receiver, *link.args)
        if name in self.objects:
            return _of_member(self.objects[name], args, link, number)
        if name in self._opaque:
            raise BadStep(number, f"{name} is no tensor and no object, so it can only be an argument")
        if link.member == CALLED:
            raise BadStep(number, "only an object of a declared class can be called")
        if link.is_attribute:
            raise BadStep(number, f"a tensor's attributes, such as {link.member}, are not allowed; only its methods")
        if link.member == "backward":
            return Operation(Action.BACKWARD, link.member, args, link.kwargs, number)
        return self._call(f"paddle.Tensor.{link.member}", args, link.kwargs, number)

    def _find_state(self, operation: Operation, kind: ClassDeclaration) -> None:
        try:
            a = self._described(operation)
            operation.states = kind.states(a)
            operation.moments = tuple(kind.moments(a)) if kind.moments else ()
            sizes = [size for state in operation.states.values() for size in state.shape]
            if not all(type(size) is int and size >= 0 for size in sizes):
                raise Invalid("a parameter's size would be negative, or no whole number")
        except (Invalid, Unspecified) as error:
            operation.trouble, operation.states = error, {}
        except (TypeError, ValueError, IndexError, AttributeError, ZeroDivisionError) as error:
            operation.trouble = Unspecified(f"the parameters do not follow from these arguments: {error}")

    def _described(self, operation: Operation) -> SimpleNamespace:
        """A constructor's arguments as a `state` hook gets them."""

        def described(leaf: Any) -> Any:
            if type(leaf) is Input:
                return leaf.spec
            if type(leaf) is Slot and (built := self.objects.get(leaf.name)):
                return Built(built.api, self._described(built), built.states)
            return leaf

        return SimpleNamespace(**map_leaves(operation.bound, described))

    def _give_state(self, operation: Operation, link: Link | None) -> None:
        given = dict(link.kwargs) if link else {}
        if link is not None and (link.args or link.is_attribute):
            raise BadStep(operation.number, f"{WITH_STATE} takes keywords, as in {WITH_STATE}(weight=Tensor(...))")
        for key, state in operation.states.items():
            dtype = state.dtype or (self._dtype if self._dtype in state.param.dtypes else "float32")
            wanted = TensorSpec(state.shape, dtype)
            tensor = given.pop(state_keyword(key), None) or self._adopted(wanted)
            if type(tensor) is not Input or (tensor.spec.shape, tensor.spec.dtype) != (wanted.shape, dtype):
                raise BadStep(operation.number, f"{key} must be a {dtype} tensor of shape {list(state.shape)}")
            if tensor.strides or tensor.spec.place:
                raise BadStep(operation.number, f"{key} is the layer's own, so it takes no layout or place")
            if not state.is_parameter:
                tensor.spec = replace(tensor.spec, grad=False)
            operation.state[key] = tensor
        if given:
            known = ", ".join(map(state_keyword, operation.states)) or "none"
            raise BadStep(operation.number, f"{operation.api} has no state {next(iter(given))!r}; it has {known}")


def _of_member(owner: Operation, args: tuple[Any, ...], link: Link, number: int) -> Operation:
    assert owner.kind is not None
    name, members = link.member, owner.kind.members
    operation = Operation(Action.ATTRIBUTE, name, args, link.kwargs, number, owner=owner)
    if link.is_attribute and (name in owner.states or name in owner.kind.attributes):
        return operation
    if name not in members:
        raise BadStep(number, f"{owner.api} has no declared member {name!r}; {_choices(name, list(members))}")
    member = operation.member = members[name]
    if link.is_attribute != (member.role is Role.ATTRIBUTE):
        advice = f"a method; write {name}()" if link.is_attribute else "an attribute; leave out the parentheses"
        raise BadStep(number, f"{name} is {advice}")
    operation.action = Action.MODE if name in _MODES else _ACTIONS[member.role]
    _match(operation, member.own, link.args)
    return operation


def _choices(name: str, members: Sequence[str]) -> str:
    if close := difflib.get_close_matches(name, members, 1):
        return f"did you mean {close[0]}?"
    return f"it has {', '.join(members) or 'none'}"


def _match(operation: Operation, declaration: Declaration, args: tuple[Any, ...]) -> None:
    operation.declaration = declaration
    try:
        operation.bound, operation.refusable, out = bind(declaration, args, operation.kwargs)
        if out is not None:
            raise Unspecified("`out` is not modelled in steps")
    except Unspecified as error:
        operation.trouble = error


def _usual_name(operation: Operation) -> str:
    if operation.action is not Action.BUILD:
        return "out"
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", operation.api.rpartition(".")[2]).lower()
