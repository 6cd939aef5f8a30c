"""What the losses share: reductions, and labels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import Array, Choice, Values, because, require

REDUCTION = Choice("none", "sum", "mean", invalid=["max"])
IS_A_SIGN = because("the label is documented as 1 or -1, so it has no derivative", False)
SLOPE_TERMS = 4  # the `gradient_scale` of a slope of up to 1 that is made from a rounded result, as in softmax - 1


def reduced(loss: Array, reduction: str) -> Array:
    """For torch and NumPy alike. The mean of nothing is NaN."""
    require(reduction in ("none", "sum", "mean"), f"{reduction!r} is no reduction")
    if reduction == "none":
        return loss
    return loss.sum() if reduction == "sum" else loss.mean()


def weighted_mean(loss: Array, weights: Array) -> Array:
    """Where samples exist but all are ignored, the mean and its gradient are 0 and not NaN."""
    total = weights.sum()
    return loss.sum() / (total + (total == 0) if all(weights.shape) else total)


def cancelling(reason: str, terms: Callable[[Any], Any]) -> dict[str, Any]:
    """The options for a loss with terms that cancel. `terms` gives their size in each unreduced loss."""

    def in_formula(a: Any) -> Any:
        sizes = np.nan_to_num(np.abs(terms(a)), nan=0.0, posinf=0.0)
        return reduced(sizes, a.reduction) if sizes.size else 0.0

    def in_gradient(a: Any) -> Any:
        # A mean divides each loss's gradient by the count, and its rounding with it.
        count = max(np.size(terms(a)), 1) if a.reduction == "mean" else 1
        return SLOPE_TERMS * np.minimum(in_formula(a), 1.0) / count

    return {"formula_scale": because(reason, in_formula), "gradient_scale": because(reason, in_gradient)}


def signs(v: Values) -> Any:
    return v.rng.choice([-1, 1], v.shape)


def bits(v: Values) -> Any:
    return v.integers(0, 1)


def distributions(v: Values, axis: int = -1) -> Any:
    """Positive values that add up to 1 along an axis."""
    masses = v.uniform(0.05, 1.0)
    return masses / masses.sum(axis, keepdims=True) if -len(v.shape) <= axis < len(v.shape) else masses


def class_labels(v: Values, classes: int, ignore_index: int = -100) -> Any:
    """Class numbers. A third of them are `ignore_index`, unless that is negative."""
    labels = v.indices(classes)
    return np.where(v.rng.random(v.shape) < 1 / 3, ignore_index, labels) if ignore_index >= 0 else labels
