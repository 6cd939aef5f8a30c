"""The wrong elements of an array, and the finding that describes them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.model.arrays import Array, inexact
from conformance.model.outcome import Subject
from conformance.model.records import Element, ErrorMap, Finding

_WORST_SHOWN = 5
_MAP_SIDE = 32


@dataclass
class Wrong:
    """Each array has one item for each wrong element."""

    at: Array  # flat indices
    actual: Array
    expected: Array
    allowed: Array
    truth: Array | None = None
    unlisted: int = 0  # further wrong elements, where there are too many to list
    within_cancellation: Array | None = None  # the error is only the rounding of larger terms that cancel

    @property
    def right(self) -> Array:
        """The values that the allowance lies around."""
        return self.expected if self.truth is None else self.truth

    @property
    def excess(self) -> Array:
        """How many times its allowance each element is off. Inf where it had to be exact, or is not a number."""
        if not inexact(self.actual):
            return np.full(self.at.shape, np.inf)
        ratio = np.abs(self.actual - self.right) / self.allowed
        return np.where(np.isnan(ratio), np.inf, ratio)

    @property
    def worst_first(self) -> Array:
        return np.argsort(-self.excess, kind="stable")


def number(value: Any, dtype: Any = None) -> str:
    """The shortest text that tells a value from its neighbours in its dtype."""
    kind = "c" if np.iscomplexobj(value) else "f"
    if dtype is not None and np.dtype(dtype).kind == kind:
        value = np.asarray(value).astype(dtype)[()]
    return str(value)


def value_finding(kind: str, subject: Subject, wrong: Wrong, like: Array) -> Finding:
    """`like` has the shape and the dtype of the whole array."""
    shown = wrong.worst_first[:_WORST_SHOWN]
    elements = [_element(wrong, position, like) for position in shown]
    worst = elements[0]
    expected = f"{worst.expected} exactly"
    if worst.allowed != "exact":
        # The allowance lies around the truth, which is far from the oracle's own value where that overflows.
        expected = f"{number(wrong.right[shown[0]], like.dtype)} within {worst.allowed}"
    count = wrong.at.size + wrong.unlisted
    message = f"{count} of {like.size} elements wrong; at {worst.index} {worst.actual}, expected {expected}"
    finding = Finding(kind, subject.phase, f"{subject.label}: {message}", subject.label, list(like.shape), count)
    finding.worst, finding.map = elements, _error_map(wrong, like.shape)
    return finding


def _element(wrong: Wrong, position: int, like: Array) -> Element:
    index = [int(axis) for axis in np.unravel_index(wrong.at[position], like.shape)]
    actual, expected = number(wrong.actual[position], like.dtype), number(wrong.expected[position], like.dtype)
    element = Element(index, actual, expected, allowed="exact")
    allowed = float(wrong.allowed[position])
    if allowed and np.isfinite(wrong.right[position]):
        element.allowed = f"{allowed:.2g}"
    if wrong.truth is not None:
        element.truth = number(wrong.truth[position])
    return element


def _error_map(wrong: Wrong, shape: tuple[int, ...]) -> ErrorMap:
    width = shape[-1] if shape else 1
    height = math.prod(shape[:-1])
    rows, columns = min(height, _MAP_SIDE), min(width, _MAP_SIDE)
    excess = wrong.excess
    powers_of_ten = np.clip(np.ceil(np.log10(np.maximum(excess, 1))), 1, 8)
    digits = np.where(np.isfinite(excess), powers_of_ten, 9).astype(np.uint8)
    row, column = np.divmod(wrong.at, width)
    cells = np.zeros((rows, columns), np.uint8)
    np.maximum.at(cells, (row * rows // height, column * columns // width), digits)
    return ErrorMap(rows, columns, (cells + ord("0")).tobytes().decode())
