"""How ordinary a call's input is. It decides a failure's severity, and how far the oracle is trusted."""

import math
from typing import Any

import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import inexact, widen
from conformance.model.values import TensorSpec, map_leaves
from conformance.spec.params import Tensor

SPECIAL_FILLS = ("special", "huge", "tiny", "extremes", "tails", "near_max", "special_parts")

_TYPICAL_RANGE = 10
_LARGEST_FLOAT = 80  # near this, exp overflows in float32
_SMALLEST_FLOAT = 1e-6
_LARGEST_NUMBER = 1 << 15  # of an integer in a tensor, or of a float argument


def has_typical_values(call: Call) -> bool:
    """Whether every tensor is drawn from a small range, where no library overflows or loses all its digits."""
    for tensor in call.inputs:
        spec = tensor.spec
        if spec.values is not None or spec.fill not in (None, "typical"):
            return False
        if spec.range is not None and max(map(abs, spec.range)) > _TYPICAL_RANGE:
            return False
    return True


def is_ordinary(call: Call) -> bool:
    """Whether nothing in the call is empty, special or extreme."""
    for tensor in call.inputs:
        if not tensor.spec.size or tensor.spec.fill in SPECIAL_FILLS:
            return False
        if isinstance(tensor.param, Tensor) and _has_extreme_values(tensor.spec, tensor.array):
            return False
    leaves: list[Any] = []
    map_leaves([call.args, list(call.kwargs.values())], leaves.append)
    floats = [leaf for leaf in leaves if type(leaf) is float]
    return all(math.isfinite(number) and abs(number) <= _LARGEST_NUMBER for number in floats)


def _has_extreme_values(spec: TensorSpec, array: Any) -> bool:
    """Only values that the case chose count: a typical one may be tiny by chance."""
    chosen = spec.range if spec.values is None else widen(array)
    if chosen is None:
        return False
    sizes = np.abs(np.asarray(chosen, complex))
    if not inexact(array):
        return bool(sizes.max() > _LARGEST_NUMBER)
    usual = (sizes == 0) | ((sizes >= _SMALLEST_FLOAT) & (sizes <= _LARGEST_FLOAT))
    return not usual.all()
