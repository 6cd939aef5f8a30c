"""A family's declaration under another framework's name and signature."""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from conformance.spec import registry
from conformance.spec.declaration import REQUIRED, Answer, Declaration
from conformance.spec.options import Calling
from conformance.spec.params import Param

_SYNONYMS = {
    "keepdims": ("keepdim",),
    "axis": ("dim",),
    "dim": ("axis", "axes"),
    "dims": ("axis", "axes"),
    "ord": ("p",),
    "k": ("offset", "diagonal"),
    "diagonal": ("offset",),
    "dim1": ("axis1",),
    "dim2": ("axis2",),
    "eps": ("epsilon",),
    "target": ("label",),
}
_CHANGE_NO_VALUE = {"inplace", "out"}


def _without_arguments() -> None:
    """Stands for a family's answer where there is no family to borrow from."""


def family_of(name: str) -> Declaration:
    declaration = registry.lookup(f"paddle.{name}")
    if declaration is None:
        raise TypeError(f"there is no declaration of paddle.{name} to borrow")
    return declaration


class Borrowed:
    """Inside, parameters keep the family's names, so that its draws, makers and hooks work as they are.

    `signature` is a function with the API's own parameters. Each stands for the family's parameter that `names` gives,
    or else for the one of the same or a like name, or else, if it is required, for the first that is left.
    The family's other parameters keep their defaults, or the values in `fixed`.
    """

    def __init__(
        self,
        family: str,
        signature: Callable[..., Any],
        names: Mapping[str, str] | None = None,
        fixed: Mapping[str, Any] | None = None,
    ) -> None:
        source = family_of(family) if family else Declaration("", _without_arguments, {})
        self.source, self.own = source, inspect.signature(signature)
        self.inner = self._matched(dict(names or {}))
        self.hidden = {
            name: None if default is REQUIRED else default
            for name, default in source.signature.defaults.items()
            if name not in self.inner.values()
        }
        self.hidden |= fixed or {}
        shown = [parameter.replace(name=self.inner[name]) for name, parameter in self.own.parameters.items()]
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value)
            for name, value in self.hidden.items()
        ]
        self.signature = inspect.Signature([*shown, *keywords])

    def _matched(self, inner: dict[str, str]) -> dict[str, str]:
        free = [name for name in self.source.params if name not in inner.values()]
        for own in self.own.parameters:
            if found := own not in inner and next((n for n in (own, *_SYNONYMS.get(own, ())) if n in free), None):
                inner[own] = free.pop(free.index(found))
        for position, (own, parameter) in enumerate(self.own.parameters.items()):
            if own not in inner:
                inner[own] = free.pop(0) if free and (parameter.default is REQUIRED or not position) else own
        return {own: inner[own] for own in self.own.parameters}

    def answer(self, function: Callable[[dict[str, Any]], Any], conventions: str) -> Answer:
        """An answer that hands `function` every argument, by the family's names."""
        signature = self.signature

        def answer(*args: Any, **kwargs: Any) -> Any:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            return function(dict(bound.arguments))

        answer.__signature__, answer.__doc__ = signature, conventions  # type: ignore[attr-defined]
        return answer

    def in_own_order(self, args: Mapping[str, Any]) -> inspect.BoundArguments:
        return inspect.BoundArguments(self.own, {own: args[name] for own, name in self.inner.items()})

    def _precise(self, own: Answer | None) -> Answer | None:
        """An API's own `precise` has its parameters, and the family's has the family's. The result has `signature`."""
        if own is not None:
            return self.answer(lambda args: own(*self.in_own_order(args).args, **self.in_own_order(args).kwargs), "")
        source, precise = self.source, self.source.rounding.precise
        # A parameter that the family lacks may change the function.
        if precise is None or set(self.inner.values()) - set(source.params) - _CHANGE_NO_VALUE:
            return None
        return self.answer(lambda args: source.apply(precise, {name: args[name] for name in source.params}), "")

    def declaration(self, answer: Answer, options: Mapping[str, Any]) -> Declaration:
        """As yet unnamed. `options` are as those of `op`, and replace the family's."""
        source = self.source
        described = {name: copy.copy(param) for name, param in source.described.items()}
        described |= {name: Param() for name in self.hidden}
        for param in described.values():
            param.tensor = False  # that a tensor may stand for a number is Paddle's habit
        described |= {self.inner[own]: registry.as_param(options[own]) for own in self.inner if own in options}

        renamed = {name: own for own, name in self.inner.items() if name != own}
        given = {key: value for key, value in options.items() if key not in self.inner}
        aliases = {own: name for name, own in renamed.items()} | given.pop("aliases", {})
        declaration = Declaration("", answer, described)
        # How answers may differ comes from the mathematics, so it is borrowed. How an API is called is not.
        declaration.rounding = source.rounding
        declaration.choices = source.choices
        declaration.gradients = source.gradients
        declaration.leeway = replace(source.leeway, also_dtypes=None)
        declaration.calling = Calling(
            aliases=aliases,
            renamed=renamed | dict.fromkeys(self.hidden, ""),
            promotes=source.calling.promotes,
        )
        declaration.set_options(**given)
        if declaration.rounding.precise is not None:
            declaration.set_options(precise=self._precise(given.get("precise")))
        return declaration
