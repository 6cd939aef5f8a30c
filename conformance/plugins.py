"""Loading declarations from outside this package."""

import importlib
import os
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points

from conformance.errors import UsageError
from conformance.ops import registry


def load_declarations(references: Sequence[str]) -> None:
    """Import each `module` or `module:attribute`, and those of the `conformance.declarations` entry points.

    Declaring happens as a module is imported. An attribute that is a plain function is also called.
    """
    installed = [point.value for point in entry_points(group="conformance.declarations")]
    if references and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    for reference in [*installed, *references]:
        registry.load("paddle")  # first, so that a plug-in can replace a declaration
        module, _, attribute = reference.partition(":")
        try:
            found = importlib.import_module(module)
            named = getattr(found, attribute) if attribute else None
            if hasattr(named, "__code__"):
                named()  # type: ignore[misc]
        except Exception as error:
            raise UsageError(f"the plug-in {reference} cannot be loaded: {type(error).__name__}: {error}") from None
