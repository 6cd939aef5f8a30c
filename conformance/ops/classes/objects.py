"""The argument of a function that takes an object."""

from typing import Any

from conformance.declare import OMIT, Draw, Drawn

IN_STEPS = "state"  # the aspect whose cases build objects first


class Object(Drawn):
    """Its draw gives `new(...)`. A single call cannot hold that, so it is drawn only for steps."""

    def draw(self, d: Draw, name: str) -> Any:
        if d.aspect == IN_STEPS:
            return super().draw(d, name)
        if d.has_default(name):
            return OMIT
        if d.aspect == "invalid":
            return self.invalid[0]
        raise ValueError(f"a single call has no valid {name}")
