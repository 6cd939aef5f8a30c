"""Layers that only store the arguments of a declared function, and so reuse its answers and its sweeps."""

import ast
import copy
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from conformance.spec.binding import bind
from conformance.spec.borrowing import family_of
from conformance.spec.classes import ClassDeclaration, register_class
from conformance.spec.declaration import REQUIRED, Answer, Declaration
from conformance.spec.draw import Draw
from conformance.spec.instances import Layer, Role, State, States
from conformance.spec.members import TRAINING, Member, keyword_parameters, with_signature
from conformance.spec.options import TorchVariant
from conformance.spec.params import OMIT, Drawn, Param, Tensor
from conformance.spec.registry import as_param
from conformance.spec.rules import Unspecified

# Names of the constructor's arguments and numbers, such as "1 out_features"; or a function of those arguments.
StateShape = str | Callable[[Any], Sequence[int] | None]


def layer(
    names: str,
    function: str | Declaration,
    signature: str,
    /,
    *,
    state: Mapping[str, StateShape] | None = None,
    renamed: Mapping[str, str] | None = None,
    fixed: Mapping[str, Any] | None = None,
    called: Sequence[str] = (),
    conventions: str = "",
    module: str = "nn",
    **described: Any,
) -> type[Layer]:
    """Declare `paddle.nn.<names>` by `paddle.nn.functional.<function>`, or by `paddle.<function>` after a colon.

    `signature` has the constructor's parameters, as in a `def`. Each, and each key of `state`, is the function's
    argument of that name or of the name in `renamed`. The function's other tensors are the layer's inputs. Its other
    arguments keep their defaults, or are `fixed` to a value or to a function of all the others, or are `called`: the
    layer takes them after its inputs. A constructor's argument that is named as a key, such as `bias=True`, says
    whether the layer has that tensor. Draws know it as `has_bias`.
    """
    stored = _Stored(function, _parameters(signature), state or {}, renamed or {}, fixed or {}, called, described)

    def store(self: _StoringLayer, *args: Any, **kwargs: Any) -> None:
        self.arguments = bind(self.declaration.constructor, args, kwargs).args

    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    with_signature(store, [receiver, *stored.parameters], None)
    oracle = type(names.split()[0], (_StoringLayer,), {"__init__": store, "__doc__": conventions})
    declaration = ClassDeclaration(
        "", oracle, stored.tensors(), stored.states if state else None, make_call=stored.call, function=stored.function
    )
    register_class(" ".join(f"{module}.{name}" for name in names.split()), declaration)
    return oracle


def _parameters(signature: str) -> list[inspect.Parameter]:
    """Defaults are literals."""
    function = ast.parse(f"lambda {signature}: None", mode="eval").body
    assert isinstance(function, ast.Lambda)
    spelt = function.args
    defaults = [*[None] * (len(spelt.args) - len(spelt.defaults)), *spelt.defaults, *spelt.kw_defaults]
    parameters = []
    for argument, default in zip([*spelt.args, *spelt.kwonlyargs], defaults):
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD if argument in spelt.args else inspect.Parameter.KEYWORD_ONLY
        value = REQUIRED if default is None else ast.literal_eval(default)
        parameters.append(inspect.Parameter(argument.arg, kind, default=value))
    return parameters


class _StoringLayer(Layer):
    arguments: dict[str, Any]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        member = self.declaration.members["__call__"]
        whole, own = member.whole, bind(member.own, args, kwargs).args
        given = member.whole_arguments(self.arguments, own, {}, self.state, self.training)
        for name, param in whole.described.items():
            param.check(name, given[name], given)
        result = whole.apply(whole.torch_answer, given)
        if not (count := len(whole.effects.updates)):
            return result
        updated = dict(zip(whole.effects.updates, result[-count:]))
        for key, name in (member.state_arguments or {}).items():
            if updated.get(name) is not None:
                self.state[key] = updated[name]
            elif name in updated and whole.changes(given):
                raise Unspecified(f"the documentation leaves open what this call does to {key}")
        return result[0] if len(result) == count + 1 else result[:-count]


@dataclass
class _Stored:
    source: str | Declaration
    parameters: list[inspect.Parameter]
    state: Mapping[str, StateShape]
    renamed: Mapping[str, str]
    fixed: Mapping[str, Any]
    called: Sequence[str]
    described: Mapping[str, Any]

    def function(self) -> Declaration:
        if isinstance(self.source, Declaration):
            return self.source
        return family_of(self.source[1:] if self.source.startswith(":") else f"nn.functional.{self.source}")

    def arguments(self) -> dict[str, str]:
        """The function's name for each argument of the constructor."""
        names = [item.name for item in self.parameters]
        return {name: f"has_{name}" if name in self.state else self.inner(name) for name in names}

    def inner(self, name: str) -> str:
        return self.renamed.get(name, name)

    def tensors(self) -> dict[str, Param]:
        """The constructor's arguments that are tensors, such as a loss's weight."""
        described = self.function().described
        params = {name: described.get(inner) for name, inner in self.arguments().items()}
        return {name: param for name, param in params.items() if isinstance(param, Tensor)}

    def states(self, a: Any) -> States:
        function = self.function()
        found = {}
        for key, pattern in self.state.items():
            if getattr(a, f"{key}_attr", None) is False or getattr(a, key, None) is False:
                continue
            if callable(pattern):
                shape = pattern(a)
            else:
                shape = [int(word) if word.isdigit() else getattr(a, word) for word in pattern.split()]
            param = function.params[self.inner(key)]
            assert isinstance(param, Tensor), f"{key} is no tensor of {function.name}"
            if shape is not None:
                found[key] = State(tuple(shape), param, bool(param.grad))
        return found

    def call(self, declaration: ClassDeclaration) -> Member:
        function, name = self.function(), f"{declaration.name}.__call__"
        arguments = self.arguments()
        built = {arguments[key]: default for key, default in declaration.constructor.signature.defaults.items()}
        state_arguments = {key: self.inner(key) for key in self.state}
        taken = {*built, *state_arguments.values(), *self.fixed}
        inputs = [key for key, param in function.params.items() if isinstance(param, Tensor) and key not in taken]
        inputs += self.called
        extra = {key: default for key, default in built.items() if key not in function.params}

        params = dict(function.described)
        for key, default in function.signature.defaults.items():
            if key not in {*taken, *inputs, TRAINING}:
                assert default is not REQUIRED, f"{declaration.name}: nothing gives {key} to {function.name}"
                params[key] = Param()
        params |= {key: _constant(value) for key, value in self.fixed.items() if not callable(value)}
        params |= self._following_the_state(extra)
        options = dict(self.described)
        for key in self.described:
            if self.inner(key) in {*function.params, *extra}:
                params[self.inner(key)] = as_param(options.pop(key))
        for key in built.keys() & function.described.keys():
            params[key] = copy.copy(params[key])
            params[key].tensor = False  # a layer's documentation does not promise what its function's does

        whole = function.copy(name, examples=(), aliases={}, overload="")
        whole.set_options(**{key.rstrip("_"): value for key, value in options.items()})
        whole.described = params
        whole.torch_answer = _ignoring(built, function, function.torch_answer)
        if function.numpy_answer is not None:
            whole.numpy_answer = _ignoring(built, function, function.numpy_answer)
        if variant := function.torch_variant:
            whole.torch_variant = TorchVariant(variant.documented, _ignoring(built, function, variant.answer))

        own_parameters = [
            inspect.Parameter(key, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=function.signature.defaults[key])
            for key in inputs
        ]
        own = Declaration(
            name, with_signature(lambda: None, own_parameters, None), {key: whole.params[key] for key in inputs}
        )
        own.calling = replace(own.calling, aliases=function.calling.aliases)
        computed = {key: value if callable(value) else _always(value) for key, value in self.fixed.items()}
        return Member(Role.METHOD, own, whole, arguments, state_arguments, computed)

    def _following_the_state(self, extra: Mapping[str, Any]) -> dict[str, Param]:
        """The function draws the weights, and the constructor's sizes and `_attr` arguments follow from those."""
        params: dict[str, Param] = {}
        for key, pattern in reversed(list(self.state.items())):
            if f"{key}_attr" in extra:
                params[f"{key}_attr"] = _false_without(self.inner(key))
            words = [] if callable(pattern) else pattern.split()
            params |= {word: _size_of(self.inner(key), axis) for axis, word in enumerate(words) if word in extra}
        return params


def _always(value: Any) -> Callable[[Any], Any]:
    return lambda _: value


def _constant(value: Any) -> Param:
    return Drawn(_always(value))


def _false_without(tensor: str) -> Param:
    return Drawn(lambda d: False if d.argument(tensor) is None else OMIT)


def _size_of(tensor: str, axis: int) -> Param:
    def size(d: Draw) -> int:
        drawn = d.argument(tensor)
        if drawn is None:
            raise ValueError(f"this draw has no {tensor} to take a size from")
        return int(drawn.shape[axis])

    return Drawn(size)


def _ignoring(built: Mapping[str, Any], function: Declaration, answer: Answer) -> Answer:
    """The answer, taking by keyword also the constructor's arguments that the function does not know.

    Where the constructor has another default than the function, that one stands.
    """
    extra = {key: default for key, default in built.items() if key not in function.params}

    def wider(*args: Any, **kwargs: Any) -> Any:
        return answer(*args, **{key: value for key, value in kwargs.items() if key not in extra})

    parameters = []
    for item in inspect.signature(function.torch_answer).parameters.values():
        has_two_defaults = item.default is not REQUIRED and built.get(item.name, REQUIRED) is not REQUIRED
        parameters.append(item.replace(default=built[item.name]) if has_two_defaults else item)
    return with_signature(wider, parameters + keyword_parameters(extra), function.torch_answer.__doc__)
