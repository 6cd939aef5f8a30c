"""Loading frameworks and declarations from outside this package."""

import importlib
import inspect
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points

from conformance.frameworks.framework import Framework
from conformance.frameworks.loading import load
from conformance.frameworks.registry import (
    DEFAULT,
    add_framework,
    framework_names,
    framework_needed,
    framework_of,
    load_declarations,
)
from conformance.model.errors import UsageError
from conformance.spec import registry

IMPORT_SECONDS = 120
_ENTRY_POINT_GROUPS = ("conformance.frameworks", "conformance.declarations")


def load_plugins(references: Sequence[str]) -> None:
    """Import each module or file, and those that installed packages name in their entry points.

    Declaring happens as a module is imported, and each Framework in it is added. An attribute after a colon that is a
    plain function is also called.
    """
    if references and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    for reference in [*_installed(), *references]:
        _load_once(reference)


def own_functions() -> list[str]:
    """The declared APIs that belong to no framework: a plug-in's own functions."""
    return sorted(name for name in registry.registered_names() if framework_of(name) is None)


def _installed() -> list[str]:
    points = entry_points()
    return [value for group in _ENTRY_POINT_GROUPS for value in sorted(p.value for p in points.select(group=group))]


@cache
def _load_once(reference: str) -> None:
    load_declarations(DEFAULT.name)  # first, so that a plug-in can replace a declaration
    try:
        with _time_limit():
            named = load(reference)
            if inspect.isfunction(named):
                named()
        for framework in _frameworks_in(named):
            add_framework(framework)
            load_declarations(framework.name)  # now, so that a mistake in them is reported as this plug-in's
        _check_frameworks_named()
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}{_place_of(error)}"
        raise UsageError(f"the plug-in {reference} cannot be loaded: {cause}") from None


@contextmanager
def _time_limit() -> Iterator[None]:
    """So that an import which hangs ends the run. Only the main thread can be interrupted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def give_up(*_: object) -> None:
        raise TimeoutError(f"it was not ready after {IMPORT_SECONDS} s")

    handler = signal.signal(signal.SIGALRM, give_up)
    earlier_alarm = signal.alarm(IMPORT_SECONDS)
    try:
        yield
    finally:
        signal.alarm(earlier_alarm)
        signal.signal(signal.SIGALRM, handler)


def _check_frameworks_named() -> None:
    for api in own_functions():
        name = framework_needed(api)
        if name and name not in framework_names():
            raise ValueError(f"{api} names the framework {name!r}; use one of {', '.join(framework_names())}")


def _frameworks_in(named: object) -> list[Framework]:
    candidates = vars(named).values() if inspect.ismodule(named) else [named]
    return [candidate for candidate in candidates if isinstance(candidate, Framework)]


def _place_of(error: BaseException) -> str:
    """The last line on the error's way that is neither this package's nor the import system's."""
    not_theirs = (os.path.dirname(os.path.dirname(__file__)) + os.sep, importlib.__path__[0], "<")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(not_theirs):
            return f" ({frame.filename}:{frame.lineno})"
    return ""
