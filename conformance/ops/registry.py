"""Declaring APIs, and finding their declarations."""

import dataclasses
import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any

from conformance.ops import FRAMEWORKS
from conformance.ops.allowed import is_listed
from conformance.ops.declaration import Answer, Comparison, Declaration
from conformance.ops.params import Choice, Drawn, Param

_COMPARISON_OPTIONS = {field.name for field in dataclasses.fields(Comparison)}
_OPTIONS = {field.name for field in dataclasses.fields(Declaration)} - {"name", "derived"}

_declared: dict[str, Declaration] = {}
_derived: dict[str, Declaration] = {}
redeclared: list[str] = []  # plug-ins may replace a declaration; the families must not


def op(
    names: str, /, *, method: bool = True, inplace: bool = False, **described: Any
) -> Callable[[Answer], Declaration]:
    """Declare an API by its torch answer, whose signature is the API's and whose docstring states its conventions.

    `names` are separated by spaces, and are under `paddle.` unless they start with `:`. Keywords that name a
    parameter describe it: a Param, a list (a Choice) or a function of the draw. Others are fields of Comparison
    or Declaration; write `random_=` where a parameter has a field's name. `Tensor.` methods are declared too where
    Paddle has them, and with `inplace` so are the forms that end in `_`.
    """

    def declare(answer: Answer) -> Declaration:
        code = answer.__code__
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & 4)]
        params = {key: as_param(value) for key, value in described.items() if key in parameters}
        options = {key.rstrip("_"): value for key, value in described.items() if key not in parameters}
        if unknown := options.keys() - _COMPARISON_OPTIONS - _OPTIONS:
            raise TypeError(f"{names}: {', '.join(sorted(unknown))} is neither a parameter nor an option")
        comparison = Comparison(**{key: options.pop(key) for key in _COMPARISON_OPTIONS & options.keys()})
        full_names = [name[1:] if name.startswith(":") else f"paddle.{name}" for name in names.split()]
        first = Declaration(full_names[0], answer, params, comparison, **options)
        register(first)

        def copy(name: str, **changes: Any) -> Declaration:
            first.derived.append(dataclasses.replace(first, name=name, derived=[], **changes))
            return first.derived[-1]

        for name in full_names[1:]:
            register(copy(name))
        for name in full_names:
            namespace, _, last = name.rpartition(".")
            as_method = f"paddle.Tensor.{last}"
            has_method = method and namespace in ("paddle", "paddle.linalg", "paddle.signal")
            if has_method and is_listed(as_method):
                _derived.setdefault(as_method, copy(as_method))
            for form in [f"{name}_", f"{as_method}_"][: inplace + (inplace and has_method)]:
                if is_listed(form):
                    _derived.setdefault(form, copy(form, writes=parameters[0]))
        return first

    return declare


def synonym(name: str, of: str) -> None:
    """Another name under `paddle.` for a declared API, which must have been imported. Its method comes along."""
    source = _declared.get(f"paddle.{of}") or _derived[f"paddle.{of}"]
    for full_name in (f"paddle.{name}", f"paddle.Tensor.{name}"):
        if is_listed(full_name):
            _derived.setdefault(full_name, dataclasses.replace(source, name=full_name, derived=[]))


def register(declaration: Declaration) -> None:
    if declaration.name in _declared:
        redeclared.append(declaration.name)
    _declared[declaration.name] = declaration


def find(api: str) -> Declaration | None:
    load(api.partition(".")[0])
    return _declared.get(api) or _derived.get(api)


def names(*frameworks: str) -> list[str]:
    """The declared APIs of these frameworks, or of all."""
    for framework in frameworks or FRAMEWORKS:
        load(framework)
    return sorted(name for name in {*_declared, *_derived} if not frameworks or name.partition(".")[0] in frameworks)


@cache
def load(framework: str) -> None:
    """Import the families, and for another framework the modules of `ops.<framework>_api` that build on them."""
    if framework not in FRAMEWORKS:
        return
    if framework != "paddle":
        load("paddle")
    package = importlib.import_module(
        "conformance.ops." + ("families" if framework == "paddle" else f"{framework}_api")
    )
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
    if framework == "paddle":
        importlib.import_module("conformance.ops.synonyms")


def as_param(description: Any) -> Param:
    if isinstance(description, Param):
        return description
    return Drawn(description) if callable(description) else Choice(*description)
