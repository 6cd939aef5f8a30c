"""An exemption is a place where any fault passes, so each one states its reason."""

from dataclasses import dataclass
from typing import Any

# The options that leave something unjudged, or that widen the allowance.
EXEMPTING_OPTIONS = (
    "undefined",
    "either",
    "also_dtypes",
    "formula_scale",
    "gradient_scale",
    "flushed_factor",
    "differentiable",
)


@dataclass(frozen=True)
class Exemption:
    """It stands in for its value: a hook can be called, and a flag can be tested."""

    reason: str
    value: Any

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.value(*args, **kwargs)

    def __bool__(self) -> bool:
        return bool(self.value)


def because(reason: str, value: Any) -> Any:
    """The value of an option that exempts something, with its reason from the mathematics or the documentation."""
    return Exemption(reason, value)
