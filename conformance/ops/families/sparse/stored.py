"""Describing sparse arguments, and telling their stored elements."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import Array, Tensor, Values, because, may_refuse, torch
from conformance.ops.families.dependent import FINITE_FILLS
from conformance.spec.params import ShapePattern

ONLY_ITS_PATTERN = because("only the places of its stored elements are read", False)


def thinned(v: Values) -> Any:
    """The usual values, with about half of them not stored."""
    return np.where(v.rng.random(v.shape) < 0.5, np.resize(v.filled(), v.shape), 0)


def coo(dtypes: Sequence[str], shape: ShapePattern = "...+", **options: Any) -> Tensor:
    return Tensor(dtypes, shape, **{"values": thinned, "fills": FINITE_FILLS, "form": "coo", **options})


def stored(x: Array) -> Array:
    """x itself, but with a gradient at its stored elements alone."""
    may_refuse(not x.ndim, "a sparse tensor has at least one dimension")
    return torch.where(x != 0, x, torch.zeros_like(x))
