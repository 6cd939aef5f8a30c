"""Matching a call's arguments to a declaration's parameters."""

from typing import Any, NamedTuple

from conformance.model.values import Value
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.rules import Unspecified

# torch's names, which Paddle accepts for more APIs with each release.
COMMON_ALIASES = {"input": "x", "tensors": "x", "other": "y", "dim": "axis", "dims": "axis", "size": "shape"}


class Binding(NamedTuple):
    args: dict[str, Any]  # every parameter, in order
    refusable: str = ""  # why the target may refuse this spelling
    out: Any = None  # the `out=` argument


def receiver_first(
    api: str, args: tuple[Value, ...], kwargs: dict[str, Value], declaration: Declaration | None
) -> tuple[tuple[Value, ...], dict[str, Value]]:
    """Move a method's receiver to the front, where a call gives it as a keyword."""
    if args or not kwargs or ".Tensor." not in api:
        return args, kwargs
    first = next(iter(declaration.params), None) if declaration else None
    key = first if first in kwargs else next(iter(kwargs))
    return (kwargs[key],), {name: value for name, value in kwargs.items() if name != key}


def _in_usual_order(
    declaration: Declaration, args: tuple[Value, ...], kwargs: dict[str, Value]
) -> tuple[tuple[Value, ...], dict[str, Value]]:
    names = declaration.calling.overload.split()
    at = next(at for at, name in enumerate(declaration.signature.positional) if name != names[at])
    if len(args) <= at or type(args[at]) is not int:
        return args, kwargs
    if names[at].startswith("*"):
        end = next((end for end in range(at, len(args)) if type(args[end]) is not int), len(args))
        return (*args[:at], list(args[at:end]), *args[end:]), kwargs
    if len(args) > len(names) or kwargs.keys() & names[: len(args)]:
        raise Unspecified(f"the call does not fit the order `{declaration.calling.overload}`")
    return args[:at], dict(zip(names[at:], args[at:])) | kwargs


def _says_nothing(extra: tuple[Value, ...]) -> bool:
    """Whether further positional arguments are at most an `out` and a `dtype` of None, and a `name`."""
    return len(extra) <= 3 and all(item is None for item in extra[:-1]) and isinstance(extra[-1], str | None)


def bind(declaration: Declaration, args: tuple[Value, ...], kwargs: dict[str, Value]) -> Binding:
    """Raises Unspecified for an argument that the declaration does not model."""
    signature = declaration.signature
    if declaration.calling.overload:
        args, kwargs = _in_usual_order(declaration, args, kwargs)
    bound = dict(signature.defaults)
    bound.update(zip(signature.positional, args))
    extra = args[len(signature.positional) :]
    if signature.variadic:
        bound[signature.variadic] = extra
    elif extra and not _says_nothing(extra):
        raise Unspecified(f"the declaration takes {len(signature.positional)} positional arguments, not {len(args)}")

    refusable, out = "", None
    given = set(signature.positional[: len(args)]) if kwargs else set()
    for key, value in kwargs.items():
        name = key if key in bound and key not in declaration.calling.renamed else declaration.calling.aliases.get(key)
        if name is None and COMMON_ALIASES.get(key) in bound:
            name, refusable = COMMON_ALIASES[key], f"`{key}` is not a documented name of `{COMMON_ALIASES[key]}`"
        if name in given:
            raise Unspecified(f"the call gives `{name}` twice")
        if name is not None:
            bound[name] = value
            given.add(name)
        elif key == "out":
            out, refusable = value, "not every API takes `out`"
        elif key != "name":
            raise Unspecified(f"the declaration does not model the argument `{key}`")
    for name, value in bound.items():
        if value is REQUIRED:
            raise Unspecified(f"the call does not give `{name}`")
    return Binding(bound, refusable, out)
