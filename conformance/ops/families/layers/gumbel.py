"""The Gumbel softmax, and the laws of its samples and of their gradients."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from conformance.declare import Array, Axis, Tensor, functional
from conformance.ops.families.common import FINITE_FILLS, NO_BFLOAT
from conformance.ops.families.laws import DEVIATIONS, UNLIKELY, is_plausible, limits_of, rounding
from conformance.ops.families.layers.common import forked, is_numpy, positive
from conformance.ops.families.layers.gates import numpy_softmax

VISIBLE_STEP = 0.05  # between two elements of a cotangent


def _rows(x: Array, axis: int) -> Array:
    x = np.moveaxis(np.atleast_1d(x), axis, -1)
    return x.reshape(-1, x.shape[-1])


def _lawful_rows(a: Any, *arrays: Array) -> list[Array]:
    """Each array's rows, less those where the largest logit is not finite and so no softmax exists."""
    largest = _rows(a.x, a.axis).max(-1) / a.temperature
    return [_rows(array, a.axis)[np.abs(largest) < limits_of(a.x)[2]] for array in arrays]


def _gumbel_properties(out: list[Array], a: Any) -> dict[str, Any]:
    if not a.x.size:
        return {}
    x, y = _lawful_rows(a, a.x, out[0])
    chances = numpy_softmax(x, -1)
    slack = rounding(a.x, 2 + math.sqrt(y.shape[1]))
    clear = np.sum(y == y.max(-1, keepdims=True), -1) == 1
    # Whatever the temperature, the largest sample falls on each class with the softmax of x.
    favourite, wins = chances.max(-1)[clear], (y.argmax(-1) == chances.argmax(-1))[clear]
    spread = DEVIATIONS * math.sqrt(np.sum(favourite * (1 - favourite))) + DEVIATIONS**2 / 3
    found = {
        "samples are probabilities that sum to 1": np.all(y >= -slack) & np.all(np.abs(y.sum(-1) - 1) <= slack),
        "the likeliest class wins as often as it should": abs(wins.sum() - favourite.sum()) <= spread,
    }
    rarest_winner = np.min(chances, where=(y == y.max(-1, keepdims=True)) & clear[:, None], initial=1)
    found["no class wins that has next to no chance"] = rarest_winner >= UNLIKELY / a.x.size
    if a.hard:
        return found | {"samples are one-hot": np.all(np.abs(y - y.round()) <= slack)}
    if y.shape[1] > 1 and np.all(y[:, :2] > 2 * rounding(a.x, 0)) and np.abs(a.x).max() < 10:
        # The difference of two Gumbel draws is logistic, and lies within log(3) of 0 half of the time.
        gap = np.diff(x[:, :2])[:, 0]
        noise = a.temperature * np.log(y[:, 0] / y[:, 1]) + gap
        leaning = noise * gap  # a wrong temperature leaves a part of x in the noise
        found["the noise is independent of x"] = is_plausible(np.sum(leaning > 0), np.count_nonzero(leaning), 0.5)
        found["the noise is Gumbel"] = is_plausible(np.sum(np.abs(noise) < math.log(3)), len(noise), 0.5)
    return found


def _gumbel_gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Any]:
    if a.hard:
        return {}  # the soft sample cannot be seen, so `_straight_through_properties` judges its gradient
    y, cotangent = out[0], cotangents[0]
    return {"x": y * (cotangent - np.sum(y * cotangent, a.axis if y.ndim else None, keepdims=True)) / a.temperature}


def _chance_of_no_gradient(x: Array, temperature: float, ratio: float) -> Array:
    """For each row, at most this chance that every other share of the soft sample is below `ratio` times the winner's.

    The winner must then lead by temperature * log(1 / ratio). A class leads by d with the chance that it has
    of winning when its logit is lowered by d.
    """
    chances, odds = numpy_softmax(x, -1), ratio**temperature
    return np.sum(chances * odds / (chances * odds + np.maximum(1 - chances, 0)), -1)


def _straight_through_properties(
    out: list[Array], cotangents: list[Array], gradients: Mapping[str, Array], a: Any
) -> dict[str, Any]:
    """With s the unseen soft sample and c the cotangent, the gradient times the temperature is s * (c - sum(s * c))."""
    if not a.hard or not a.x.size or "x" not in gradients:
        return {}
    x, cotangent, found = _lawful_rows(a, a.x, cotangents[0], gradients["x"])
    found, classes = found * a.temperature, x.shape[1]
    slack = rounding(a.x, np.abs(cotangent).max(-1, keepdims=True) * (1 + math.sqrt(classes) / 8))
    lowest, highest = cotangent.min(-1, keepdims=True), cotangent.max(-1, keepdims=True)
    # Since s is at most 1, each element of the gradient that is not 0 bounds sum(s * c) from one side.
    mean_at_most = np.where(found > slack, cotangent - found, highest).min(-1, keepdims=True)
    mean_at_least = np.where(found < -slack, cotangent - found, lowest).max(-1, keepdims=True)
    has_a_sample = (mean_at_least <= mean_at_most + 2 * slack) & (np.abs(found) <= (highest - lowest) / 4 + slack)

    # Where the cotangent differs from class to class, only a sample that is nearly one-hot has no gradient.
    steps = np.diff(np.sort(cotangent, -1)).min(-1, initial=np.inf)
    told = (steps > VISIBLE_STEP) & (classes > 1)
    vanishes = _chance_of_no_gradient(
        x[told], a.temperature, limits_of(a.x)[1] * classes * max(a.temperature, 1) / VISIBLE_STEP
    )
    all_vanish = not np.any(found[told]) and np.prod(np.nan_to_num(vanishes, nan=1)) < UNLIKELY
    return {
        "the gradient of each sample sums to 0": np.abs(found.sum(-1, keepdims=True)) <= slack * math.sqrt(classes),
        "the gradient is that of some soft sample": has_a_sample,
        "the gradient is that of the soft sample, and not 0": not all_vanish,
    }


@forked(
    "gumbel_softmax",
    x=Tensor(NO_BFLOAT, fills=FINITE_FILLS[1:]),
    temperature=positive(0.5, 4.0),
    axis=Axis("x"),
    random=True,
    properties=_gumbel_properties,
    gradient=_gumbel_gradient,
    gradient_properties=_straight_through_properties,
    examples=['Tensor([5000, 3],"float32"), 2.0', 'Tensor([5000, 3],"float32"), hard=True'],
)
def gumbel_softmax(x: Array, temperature: float = 1.0, hard: bool = False, axis: int = -1) -> Array:
    """The softmax of x plus Gumbel noise, over the temperature."""
    if 0 in x.shape or not x.ndim:
        return x * 0 + 1
    if not is_numpy(x):
        return functional.gumbel_softmax(x, temperature, hard, dim=axis)
    y = numpy_softmax((x + np.random.gumbel(size=x.shape)) / temperature, axis)
    return (y == y.max(axis, keepdims=True)) * 1.0 if hard else y
