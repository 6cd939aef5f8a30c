"""A member of a class as one function: of the constructor's arguments, the state, the mode and its own arguments.

That function is an ordinary Declaration, so a member is swept and judged like any API.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from conformance.spec.declaration import OPTIONS, REQUIRED, Answer, Declaration
from conformance.spec.draw import Draw
from conformance.spec.instances import Instance, Layer, Role, States
from conformance.spec.params import OMIT, Param, Tensors
from conformance.spec.registry import as_param

TRAINING = "training"
_PARAMETERS, _BUFFERS, _KEYS = "own_parameters", "own_buffers", "own_keys"


@dataclass
class Member:
    role: Role
    own: Declaration  # with the member's own arguments alone
    whole: Declaration  # the one function
    # The whole's name for each argument of the constructor, where that is another.
    renamed: Mapping[str, str] = field(default_factory=dict)
    # The whole's argument for each key of the state. Where this is None, it takes the state as lists.
    state_arguments: Mapping[str, str] | None = None
    computed: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)  # from all the other arguments

    def whole_arguments(
        self, built: Mapping[str, Any], own: Mapping[str, Any], states: States, state: Mapping[str, Any], training: bool
    ) -> dict[str, Any]:
        """`built` are the constructor's arguments, and `state` has a tensor for each of `states`."""
        args = dict(self.whole.signature.defaults)
        args |= {self.renamed.get(name, name): value for name, value in built.items()}
        args |= own
        if TRAINING in args and TRAINING not in built:
            args[TRAINING] = training
        if self.state_arguments is not None:
            args |= {name: state.get(key) for key, name in self.state_arguments.items()}
        elif _KEYS in args:
            parameters = [key for key, item in states.items() if item and item.is_parameter]
            buffers = [key for key, item in states.items() if item and not item.is_parameter]
            args[_KEYS] = (*parameters, *buffers)
            args[_PARAMETERS] = [state[key] for key in parameters]
            args[_BUFFERS] = [state[key] for key in buffers]
        given = SimpleNamespace(**args)
        return args | {name: compute(given) for name, compute in self.computed.items()}


def state_in(a: Any) -> dict[str, Any]:
    """In a hook or a NumPy answer of a member: the object's parameters and buffers, by key."""
    return dict(zip(getattr(a, _KEYS), [*getattr(a, _PARAMETERS), *getattr(a, _BUFFERS)]))


def with_signature(function: Answer, parameters: list[inspect.Parameter], conventions: str | None) -> Answer:
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__doc__ = conventions
    return function


def declaration_of(name: str, function: Callable[..., Any], described: Mapping[str, Any]) -> Declaration:
    """From a function that takes `self` first, with the keywords of `op`. Its answer takes the object first too."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    names = {parameter.name for parameter in parameters}
    params = {key: as_param(value) for key, value in described.items() if key in names}
    declaration = Declaration(name, with_signature(lambda: None, parameters, function.__doc__), params)
    options = {key.rstrip("_"): value for key, value in described.items() if key not in names}
    if unknown := options.keys() - OPTIONS:
        raise TypeError(f"{name}: {', '.join(sorted(unknown))} is neither a parameter nor an option")
    declaration.set_options(**options)
    return declaration


def keyword_parameters(defaults: Mapping[str, Any]) -> list[inspect.Parameter]:
    kind = inspect.Parameter.KEYWORD_ONLY
    return [inspect.Parameter(name, kind, default=default) for name, default in defaults.items()]


def build(kind: type[Instance], constructor: Declaration, args: dict[str, Any], state: dict[str, Any]) -> Instance:
    for name, param in constructor.described.items():
        param.check(name, args[name], args)
    instance = kind.__new__(kind)
    instance.state = state
    constructor.apply(instance.__init__, args)  # type: ignore[misc]
    return instance


class _Generated(Tensors):
    """The state's tensors follow from the constructor's arguments, so a sweep does not draw them."""

    def draw(self, d: Draw, name: str) -> Any:
        return OMIT


def member_of(
    kind: type[Instance], constructor: Declaration, name: str, role: Role, described: dict[str, Any], has_state: bool
) -> Member:
    """A keyword may also describe an argument of the constructor anew, for this member's sweeps."""
    options = dict(described)
    numpy_answer = options.pop("numpy", None)
    function = getattr(kind, name)
    own_names = inspect.signature(function).parameters
    built_names = list(constructor.params)
    if clash := [key for key in built_names if key in own_names]:
        raise TypeError(f"{constructor.name}.{name}: {clash[0]} is also an argument of the constructor; rename it")
    redescribed = {key: as_param(options.pop(key)) for key in built_names if key in options}
    own = declaration_of(f"{constructor.name}.{name}", function, options)

    defaults = {**constructor.signature.defaults, **own.signature.defaults}
    params: dict[str, Param] = {**constructor.described, **redescribed, **own.described}
    if variadic := constructor.signature.variadic:
        defaults[variadic] = REQUIRED
    has_mode = issubclass(kind, Layer) and TRAINING not in defaults
    if has_mode:
        defaults[TRAINING] = True
    if has_state:
        defaults |= {_PARAMETERS: (), _BUFFERS: (), _KEYS: ()}
        params |= {_PARAMETERS: _Generated(), _BUFFERS: _Generated()}

    def answer(**args: Any) -> Any:
        state = state_in(SimpleNamespace(**args)) if has_state else {}
        instance = build(kind, constructor, {key: args[key] for key in built_names}, state)
        if has_mode and isinstance(instance, Layer):
            instance.set_mode(args[TRAINING])
        result = own.apply(getattr(instance, name), {key: args[key] for key in own.params})
        if not has_state:
            return result
        return result, [instance.state[key] for key in args[_KEYS][len(args[_PARAMETERS]) :]]

    def second_answer(**args: Any) -> Any:
        result = numpy_answer(SimpleNamespace(**args))
        return (result, None) if has_state else result

    whole = own.copy(own.name)
    whole.torch_answer = with_signature(answer, keyword_parameters(defaults), function.__doc__)
    whole.described = params
    if numpy_answer is not None:
        whole.numpy_answer = second_answer
    if has_state:
        whole.set_options(updates=(_BUFFERS,))
    return Member(role, own, whole)
