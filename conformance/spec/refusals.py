"""The reasons for which a declaration lets a target refuse a call, read from the source of its answer.

Running an answer shows only the reason that applies to one call. Its source, and that of the functions that it uses,
shows them all.
"""

import ast
import functools
import inspect
import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType

from conformance.spec.declaration import Declaration
from conformance.spec.rules import may_refuse

Definition = ast.FunctionDef | ast.Lambda

# These never call `may_refuse`, and reading them would take long.
_LIBRARIES = frozenset({*sys.stdlib_module_names, "jax", "mpmath", "numpy", "paddle", "scipy", "torch"})


def refusals(declaration: Declaration) -> list[str]:
    """Each reason once. A part of one that is computed for each call is shown as its expression, in braces."""
    reasons: dict[str, None] = {}
    seen: set[FunctionType] = set()
    waiting = list(_functions_in(declaration))
    while waiting:
        function = waiting.pop(0)
        if function in seen or str(function.__module__).partition(".")[0] in _LIBRARIES:
            continue
        seen.add(function)
        own, used = _read(function)
        reasons |= dict.fromkeys(own)
        waiting += used
    return list(reasons)


@functools.cache
def _read(function: FunctionType) -> tuple[list[str], list[FunctionType]]:
    """The reasons that a function gives itself, and the functions that it names."""
    names = _visible_names(function)
    calls: list[ast.Call] = []
    used: list[FunctionType] = []
    for node in _body_of(function.__code__):
        if isinstance(node, ast.Call) and _resolve(node.func, names) is may_refuse:
            calls.append(node)
        # Named, and not only called: a helper may be handed to `map`, or to another helper.
        used += _functions_in(_resolve(node, names))
    calls.sort(key=lambda call: (call.lineno, call.col_offset))
    return [reason for call in calls for reason in _reasons_of(call, names)], used


def _functions_in(value: object) -> Iterator[FunctionType]:
    """What runs when this value is called."""
    if isinstance(value, FunctionType):
        yield value
    elif isinstance(value, Declaration):
        yield from _functions_in(value.torch_answer)
    elif isinstance(value, functools.partial):
        for part in (value.func, *value.args, *value.keywords.values()):
            yield from _functions_in(part)
    elif isinstance(value, type):
        for member in vars(value).values():
            if isinstance(member, FunctionType):
                yield member


def _visible_names(function: FunctionType) -> dict[str, object]:
    """The values that its body can name and that are known before a call."""
    code = function.__code__
    names = dict(function.__globals__)
    for local in (*code.co_varnames, *code.co_cellvars):
        names.pop(local, None)
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # the enclosing function never set it
            names[name] = cell.cell_contents
    # A function that is made in a loop holds its helper as a default.
    positional = code.co_varnames[: code.co_argcount]
    defaults = dict(zip(reversed(positional), reversed(function.__defaults__ or ())))
    defaults |= function.__kwdefaults__ or {}
    return names | {name: value for name, value in defaults.items() if callable(value)}


def _resolve(node: ast.AST, names: Mapping[str, object]) -> object:
    """The value of `name` or `name.attribute`, or None. No code runs, so a lazy module stays unimported."""
    if isinstance(node, ast.Name):
        return names.get(node.id)
    if isinstance(node, ast.Attribute):
        owner = _resolve(node.value, names)
        if owner is not None:
            return inspect.getattr_static(owner, node.attr, None)
    return None


def _reasons_of(call: ast.Call, names: Mapping[str, object]) -> Iterator[str]:
    for why in [*call.args[1:], *(keyword.value for keyword in call.keywords if keyword.arg == "why")]:
        yield _as_text(why, names)


def _as_text(node: ast.expr, names: Mapping[str, object]) -> str:
    match node:
        case ast.Constant():
            return str(node.value)
        case ast.JoinedStr():
            return "".join(_as_text(part, names) for part in node.values)
        case ast.FormattedValue():
            return _as_text(node.value, names)
    value = _resolve(node, names)
    if isinstance(value, str | int):
        return str(value)
    return f"{{{ast.unparse(node)}}}"


def _body_of(code: CodeType) -> Iterator[ast.AST]:
    """Every node of the body. Decorators are left out: they describe inputs, and are no part of the answer."""
    for definition in _definitions(code.co_filename).get((code.co_firstlineno, code.co_name), ()):
        statements = [definition.body] if isinstance(definition, ast.Lambda) else definition.body
        arguments = [argument.arg for argument in (*definition.args.posonlyargs, *definition.args.args)]
        # One line may hold several lambdas.
        if arguments == list(code.co_varnames[: code.co_argcount]):
            for statement in statements:
                yield from ast.walk(statement)


@functools.cache
def _definitions(file: str) -> dict[tuple[int, str], list[Definition]]:
    """A file's functions, by the line and the name that their code objects have. Empty if it has no source."""
    found: dict[tuple[int, str], list[Definition]] = {}
    for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        if isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first_line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            found.setdefault((first_line, node.name), []).append(node)
    return found
