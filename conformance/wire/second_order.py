"""Which gradients of gradients are taken.

A pass takes the gradient g of some inputs, and differentiates ⟨g, v⟩ for a fixed direction v. Kernels take other
branches when a term is absent, so the inputs and the cotangents are each differentiated alone and together.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from conformance.wire.arrays import cotangent

_MOST_ALONE = 3  # inputs whose gradient gets a pass of its own
_OTHER_VALUES = 64  # keeps the directions apart from the outputs' cotangents


class SecondPass(NamedTuple):
    first: tuple[int, ...]  # the inputs whose gradients make up g
    by_inputs: bool
    by_cotangents: bool


class SecondKey(NamedTuple):
    """One result of a pass."""

    second_pass: SecondPass
    of_cotangent: bool  # whether `position` is that of an output's cotangent, or of an input
    position: int


def second_passes(tracked: Sequence[int]) -> list[SecondPass]:
    every = tuple(tracked)
    passes = [SecondPass(every, True, True), SecondPass(every, True, False), SecondPass(every, False, True)]
    if len(every) > 1:
        passes += [SecondPass((position,), True, True) for position in every[:_MOST_ALONE]]
    return passes


def direction(seed: int, position: int, dtype: str, shape: Sequence[int]) -> Any:
    """The part of v for one input, in its storage dtype."""
    return cotangent(seed, _OTHER_VALUES + position, dtype, shape)
