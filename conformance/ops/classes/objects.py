"""Arguments that only steps can give: objects, and the parameters that they train."""

from typing import Any

from conformance.declare import OMIT, Draw, Drawn
from conformance.spec.instances import Trained

IN_STEPS = "state"  # the aspect whose cases build objects first
_NO_OBJECT = 0.5


class Object(Drawn):
    """Its draw gives `new(...)`. A single call cannot hold that, so it is drawn only for steps.

    Where the argument is required, the only single calls are invalid ones.
    """

    def draw(self, d: Draw, name: str) -> Any:
        if d.aspect == IN_STEPS:
            return super().draw(d, name)
        if d.has_default(name):
            return OMIT
        if d.aspect == "invalid":
            return _NO_OBJECT
        raise ValueError(f"a single call has no valid {name}")


class NamedBySteps(Trained):
    """Parameters that earlier steps make, so a draw leaves them out."""

    def draw(self, d: Draw, name: str) -> Any:
        return OMIT
