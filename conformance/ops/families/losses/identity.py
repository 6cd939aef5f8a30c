"""A tensor that is marked as the loss."""

from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Choice, Tensor, because, op, require

_NUMBERED = {0: "sum", 1: "mean", 2: "none"}


@op(
    "incubate.identity_loss",
    x=Tensor(WIDE, "...+", fills=("special", "huge", "tiny", "ties", "constant")),
    reduction=Choice("sum", "mean", *_NUMBERED, invalid=["max", 3]),
    undefined=because("the mean of no elements is 0/0", lambda a: not a.x.size and a.reduction in (1, "mean")),
)
def identity_loss(x: Array, reduction: Any = "none") -> Array:
    how = _NUMBERED.get(reduction, reduction)
    require(how in _NUMBERED.values(), f"{reduction!r} is no reduction")
    return x.clone() if how == "none" else getattr(x, how)()


@identity_loss.numpy
def _(x: Array, reduction: Any) -> Array:
    how = _NUMBERED.get(reduction, reduction)
    require(how in _NUMBERED.values(), f"{reduction!r} is no reduction")
    return x.copy() if how == "none" else getattr(np, how)(x)
