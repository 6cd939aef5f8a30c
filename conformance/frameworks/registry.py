"""The frameworks that a run knows, and their declarations."""

import fnmatch
import os
from collections.abc import Iterable
from functools import cache

from conformance.frameworks.framework import Framework
from conformance.frameworks.jax import JAX
from conformance.frameworks.paddle import PADDLE
from conformance.frameworks.torch import TORCH
from conformance.spec import allowed, classes, registry
from conformance.spec.declaration import Declaration

DEFAULT = PADDLE  # where neither the cases nor the options name a framework

# Where cases name several frameworks, the first of these is the target.
_frameworks = {framework.name: framework for framework in (PADDLE, JAX, TORCH)}


def add_framework(framework: Framework) -> None:
    _frameworks[framework.name] = framework


def framework_names() -> list[str]:
    return list(_frameworks)


def framework_named(name: str) -> Framework | None:
    return _frameworks.get(name)


def framework_of(api: str) -> Framework | None:
    """None for a function outside every framework, such as a plug-in's own."""
    return _frameworks.get(api.partition(".")[0])


def framework_needed(api: str) -> str:
    """The name of the framework whose tensors an API takes, or "" if it takes any target's."""
    if framework := framework_of(api):
        return framework.name
    declaration = registry.lookup(api)
    return declaration.calling.framework if declaration else ""


@cache
def load_declarations(name: str) -> None:
    if name in _frameworks:
        _frameworks[name].declare()


def find_declaration(api: str) -> Declaration | None:
    load_declarations(api.partition(".")[0])
    return registry.lookup(api)


def find_class(api: str) -> classes.ClassDeclaration | None:
    load_declarations(api.partition(".")[0])
    return classes.lookup_class(api)


def declared_names(*prefixes: str, with_classes: bool = False) -> list[str]:
    """The declared APIs whose first word is one of these, or all of them."""
    for name in prefixes or framework_names():
        load_declarations(name)
    names = registry.registered_names()
    if with_classes:
        names |= classes.class_names()
    if prefixes:
        names = {name for name in names if name.partition(".")[0] in prefixes}
    return sorted(names)


def is_allowed(api: str, patterns: Iterable[str] = ()) -> bool:
    """Whether a case may call an undeclared API. `patterns` are the user's `--allow` globs."""
    framework = framework_of(api)
    own = framework.allowed if framework else ()
    return allowed.is_listed(api) or any(fnmatch.fnmatchcase(api, pattern) for pattern in (*own, *patterns))


def framework_flags() -> dict[str, str]:
    """The environment variables that change what a framework computes."""
    prefixes = tuple(prefix for framework in _frameworks.values() for prefix in framework.flag_prefixes)
    flags = {key: value for key, value in sorted(os.environ.items()) if key.startswith(prefixes)}
    # A cache's place changes no result, and torch sets its own as soon as the compiler is imported.
    return {key: value for key, value in flags.items() if not key.endswith("_CACHE_DIR")}
