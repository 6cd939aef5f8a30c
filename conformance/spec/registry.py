"""Declaring APIs, and looking up those that have been declared so far."""

import inspect
from collections.abc import Callable
from typing import Any

from conformance.spec.allowed import is_listed
from conformance.spec.declaration import OPTIONS, Answer, Declaration
from conformance.spec.params import Choice, Drawn, Param

_WITH_METHODS = ("paddle", "paddle.linalg", "paddle.signal")  # the namespaces whose functions are Tensor methods too

_declared: dict[str, Declaration] = {}
_derived: dict[str, Declaration] = {}  # methods and in-place forms; a declaration of their own comes first
redeclared: list[str] = []  # plug-ins may replace a declaration; the families must not


def op(
    names: str, /, *, method: bool = True, inplace: bool = False, **described: Any
) -> Callable[[Answer], Declaration]:
    """Declare an API by its torch answer, whose signature is the API's and whose docstring states its conventions.

    `names` are separated by spaces, and are under `paddle.` unless they start with `:`. Keywords that name a
    parameter describe it: a Param, a list (a Choice) or a function of the draw. Others are the fields in
    `conformance.spec.options`; write `random_=` where a parameter has a field's name. `Tensor.` methods are declared
    too where Paddle has them, and with `inplace` so are the forms that end in `_`.
    """

    def declare(answer: Answer) -> Declaration:
        parameters = _parameter_names(answer)
        params = {key: as_param(value) for key, value in described.items() if key in parameters}
        options = {key.rstrip("_"): value for key, value in described.items() if key not in parameters}
        if unknown := options.keys() - OPTIONS:
            raise TypeError(f"{names}: {', '.join(sorted(unknown))} is neither a parameter nor an option")
        full_names = [_full_name(name) for name in names.split()]
        first = Declaration(full_names[0], answer, params)
        first.set_options(**options)
        register(first)
        for name in full_names[1:]:
            register(_derive(first, name))
        for name in full_names:
            _declare_forms(first, name, method, parameters[0] if inplace else None)
        return first

    return declare


def _parameter_names(answer: Answer) -> tuple[str, ...]:
    """From the code object, since `inspect.signature` for every declaration would slow each start."""
    code = answer.__code__
    has_variadic = bool(code.co_flags & inspect.CO_VARARGS)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + has_variadic]


def _full_name(name: str) -> str:
    if name.startswith(":"):
        return name[1:]
    return f"paddle.{name}"


def _derive(first: Declaration, name: str, **options: Any) -> Declaration:
    other = first.copy(name, **options)
    first.derived.append(other)
    return other


def _declare_forms(first: Declaration, name: str, method: bool, written: str | None) -> None:
    """Declare a function's method and, if there is an argument to write to, the in-place forms of both."""
    namespace, _, last = name.rpartition(".")
    forms = [name]
    if method and namespace in _WITH_METHODS:
        as_method = f"paddle.Tensor.{last}"
        forms.append(as_method)
        if is_listed(as_method):
            _derived.setdefault(as_method, _derive(first, as_method))
    for form in forms:
        if written is not None and is_listed(f"{form}_"):
            _derived.setdefault(f"{form}_", _derive(first, f"{form}_", writes=written))


def synonym(name: str, of: str) -> None:
    """Another name under `paddle.` for a declared API, which must have been imported. Its method comes along."""
    source = lookup(f"paddle.{of}")
    assert source is not None, of
    for full_name in (f"paddle.{name}", f"paddle.Tensor.{name}"):
        if is_listed(full_name):
            _derived.setdefault(full_name, source.copy(full_name))


def register(declaration: Declaration) -> None:
    if declaration.name in _declared:
        redeclared.append(declaration.name)
    _declared[declaration.name] = declaration


def lookup(api: str) -> Declaration | None:
    return _declared.get(api) or _derived.get(api)


def registered_names() -> set[str]:
    return {*_declared, *_derived}


def as_param(description: Any) -> Param:
    if isinstance(description, Param):
        return description
    if callable(description):
        return Drawn(description)
    return Choice(*description)
