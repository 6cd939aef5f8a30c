"""All that is known about one API."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from conformance.model.dtypes import is_inexact
from conformance.spec.exemptions import EXEMPTING_OPTIONS, Exemption
from conformance.spec.options import Calling, Choices, Effects, Gradients, Leeway, Rounding, TorchVariant
from conformance.spec.params import Choice, Param, Tensor

Array = Any  # a torch tensor in a torch answer, a NumPy array elsewhere
Answer = Callable[..., Any]

REQUIRED = inspect.Parameter.empty

_GROUPS = {
    "rounding": Rounding,
    "leeway": Leeway,
    "choices": Choices,
    "gradients": Gradients,
    "effects": Effects,
    "calling": Calling,
}
_GROUP_OF_OPTION = {option.name: name for name, group in _GROUPS.items() for option in dataclasses.fields(group)}
OPTIONS = frozenset({*_GROUP_OF_OPTION, "numpy_answer", "numpy_native"})


@dataclass(frozen=True)
class Signature:
    positional: tuple[str, ...]
    variadic: str | None
    defaults: dict[str, Any]  # of every parameter, in order; REQUIRED where there is none
    positional_only: frozenset[str]


class _TakesOptions(type):
    """Plug-ins may give the constructor an option by its keyword: `Declaration(..., writes="x")`."""

    def __call__(cls, *args: Any, **keywords: Any) -> Any:
        options = {name: keywords.pop(name) for name in keywords.keys() & _GROUP_OF_OPTION.keys()}
        declaration = super().__call__(*args, **keywords)
        declaration.set_options(**options)
        return declaration


@dataclass(eq=False)
class Declaration(metaclass=_TakesOptions):
    name: str
    torch_answer: Answer
    described: dict[str, Param]
    numpy_answer: Answer | None = None
    numpy_native: bool = False  # the NumPy answer gets the case's own dtypes, and its dtypes stand
    torch_variant: TorchVariant | None = None
    rounding: Rounding = field(default_factory=Rounding)
    leeway: Leeway = field(default_factory=Leeway)
    choices: Choices = field(default_factory=Choices)
    gradients: Gradients = field(default_factory=Gradients)
    effects: Effects = field(default_factory=Effects)
    calling: Calling = field(default_factory=Calling)
    derived: list["Declaration"] = field(default_factory=list)  # its other names, methods and in-place forms
    follows_torch: bool = False  # it is the copy that answers as torch does, and not as the documentation says

    def numpy(self, answer: Answer) -> Answer:
        """Decorates the independent NumPy answer. It is called with the torch answer's parameters, in order."""
        for declaration in (self, *self.derived):
            declaration.numpy_answer = answer
        return answer

    def as_torch_does(self, documented: str) -> Callable[[Answer], Answer]:
        """Decorates a second torch answer, for where torch does not do what the API's documentation says.

        A target that gives this answer gets a minor finding, since its documentation may be what is wrong.
        """

        def decorate(answer: Answer) -> Answer:
            for declaration in (self, *self.derived):
                declaration.torch_variant = TorchVariant(documented, answer)
            return answer

        return decorate

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The torch answer, for other answers to build on."""
        return self.torch_answer(*args, **kwargs)

    def set_options(self, **options: Any) -> None:
        """Takes the options by the keywords of `op`, and puts each in its group."""
        for option, value in options.items():
            if option not in OPTIONS:
                raise TypeError(f"{self.name}: {option} is neither a parameter nor an option")
            if option == "grad" and isinstance(value, Exemption):
                self.set_options(grad=value.value, grad_reason=value.reason)
                continue
            group = _GROUP_OF_OPTION.get(option)
            if group is None:
                setattr(self, option, value)
            else:
                setattr(self, group, dataclasses.replace(getattr(self, group), **{option: value}))

    def copy(self, name: str, **options: Any) -> "Declaration":
        """The same declaration for another API, with some options changed."""
        other = dataclasses.replace(self, name=name, derived=[])
        other.set_options(**options)
        return other

    def exemptions(self) -> dict[str, str]:
        """Each option that exempts something, with its reason, or "" if it states none."""
        values = {option: getattr(getattr(self, _GROUP_OF_OPTION[option]), option) for option in EXEMPTING_OPTIONS}
        for name, param in self.described.items():
            if isinstance(param, Tensor) and not param.grad and any(map(is_inexact, param.dtypes)):
                values[f"grad of {name}"] = param.grad
        found = {name: getattr(value, "reason", "") for name, value in values.items() if value is not None}
        if self.gradients.grad is not True:
            found["grad"] = self.gradients.grad_reason
        return found

    @property
    def conventions(self) -> str:
        return " ".join((self.torch_answer.__doc__ or "").split())

    @cached_property
    def signature(self) -> Signature:
        positional: list[str] = []
        positional_only: set[str] = set()
        variadic = None
        defaults: dict[str, Any] = {}
        for name, parameter in inspect.signature(self.torch_answer).parameters.items():
            defaults[name] = parameter.default
            if parameter.kind is parameter.VAR_POSITIONAL:
                variadic = name
                defaults[name] = ()
            if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
                positional.append(name)
            if parameter.kind is parameter.POSITIONAL_ONLY:
                positional_only.add(name)
        return Signature(tuple(positional), variadic, defaults, frozenset(positional_only))

    @cached_property
    def params(self) -> dict[str, Param]:
        """Every parameter, in order."""
        defaults = self.signature.defaults
        return {name: self.described.get(name) or _undescribed(default) for name, default in defaults.items()}

    def changes(self, args: Mapping[str, Any]) -> bool:
        """Whether a call with these arguments writes to any of them."""
        return self.effects.apply_to(args)

    def apply(self, answer: Answer, args: Mapping[str, Any]) -> Any:
        """Call an answer with every argument, by name and in the signature's order."""
        signature = self.signature
        if len(signature.positional) == len(args):
            return answer(*args.values())
        rest = dict(args)
        leading = [rest.pop(name) for name in signature.positional]
        if signature.variadic:
            leading += rest.pop(signature.variadic)
        return answer(*leading, **rest)

    if not TYPE_CHECKING:
        # Plug-ins may read and set an option by its keyword: `glu.writes`, `glu.comparison.exact`.

        def __getattr__(self, name):
            if name == "comparison":
                return self
            if name not in _GROUP_OF_OPTION:
                raise AttributeError(f"a declaration has no {name}")
            return getattr(getattr(self, _GROUP_OF_OPTION[name]), name)

        def __setattr__(self, name, value):
            if name in _GROUP_OF_OPTION:
                self.set_options(**{name: value})
            else:
                self.__dict__[name] = value


def _undescribed(default: object) -> Param:
    """A parameter with a boolean default needs no description: sweeps try both values."""
    if isinstance(default, bool):
        return Choice(not default)
    return Param()
