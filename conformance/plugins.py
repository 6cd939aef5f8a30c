"""Loading declarations from outside this package."""

import inspect
import os
import sys
import traceback
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points

from conformance.errors import UsageError
from conformance.ops import registry
from conformance.targets.worker.loading import load


def load_declarations(references: Sequence[str]) -> None:
    """Import each module or file, and those of the `conformance.declarations` entry points.

    Declaring happens as a module is imported. An attribute after a colon that is a plain function is also called.
    """
    installed = sorted(point.value for point in entry_points(group="conformance.declarations"))
    if references and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    for reference in [*installed, *references]:
        _load_once(reference)


@cache
def _load_once(reference: str) -> None:
    registry.load("paddle")  # first, so that a plug-in can replace a declaration
    try:
        named = load(reference)
        if inspect.isfunction(named):
            named()
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}{_place_of(error)}"
        raise UsageError(f"the plug-in {reference} cannot be loaded: {cause}") from None


def _place_of(error: BaseException) -> str:
    """The last line on the error's way that is neither this package's nor the import system's."""
    ours = (os.path.dirname(__file__) + os.sep, os.path.dirname(inspect.__file__) + os.sep + "importlib", "<")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(ours)]
    return f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
