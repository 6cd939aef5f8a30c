"""Losses between a prediction and a real-valued target."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    INDEX,
    WIDE,
    Array,
    Choice,
    Draw,
    Tensor,
    Unspecified,
    Values,
    functional,
    may_refuse,
    op,
    require,
    require_broadcast,
    special,
    torch,
)
from conformance.ops.families.dependent import EVERY_FILL, FINITE_FILLS, MILD_FILLS, require_shape
from conformance.ops.families.losses.common import REDUCTION, cancelling, reduced


def _paired(input: Array, label: Array) -> Any:
    """Both at their common shape and dtype."""
    require_broadcast(input.shape, label.shape)
    may_refuse(input.shape != label.shape, "input and label are documented to have one shape")
    dtype = torch.promote_types(input.dtype, label.dtype)
    return torch.broadcast_tensors(input.to(dtype), label.to(dtype))


@op("nn.functional.mse_loss", input=Tensor(WIDE), label=Tensor(WIDE), reduction=REDUCTION, promotes=True)
def mse_loss(input: Array, label: Array, reduction: str = "mean") -> Array:
    return reduced(functional.mse_loss(*_paired(input, label), reduction="none"), reduction)


@mse_loss.numpy
def _(input: Array, label: Array, reduction: str) -> Array:
    return reduced(np.square(input - label), reduction)


@op("nn.functional.square_error_cost", input=Tensor(WIDE), label=Tensor(WIDE), elementwise=True)
def square_error_cost(input: Array, label: Array) -> Array:
    return mse_loss(input, label, "none")


@square_error_cost.numpy
def _(input: Array, label: Array) -> Array:
    return np.square(input - label)


@op(
    "nn.functional.l1_loss",
    input=Tensor((*WIDE, *INDEX), fills=("special", "huge", "tiny", *MILD_FILLS)),
    label=Tensor((*WIDE, *INDEX), fills=("special", "huge", "tiny", *MILD_FILLS)),
    reduction=lambda d: d.pick("reduction", ("none", "sum", "mean" if d.input.dtype in WIDE else "sum")),
    promotes=True,
)
def l1_loss(input: Array, label: Array, reduction: str = "mean") -> Array:
    """The sum of integers is int64."""
    both_float = input.is_floating_point() and label.is_floating_point()
    may_refuse(input.dtype != label.dtype and not both_float, "integers are mixed with another dtype")
    input, label = _paired(input, label)
    if reduction == "mean" and not input.is_floating_point():
        raise Unspecified("the documentation gives the mean of integers no dtype")
    return reduced((input - label).abs(), reduction)


@l1_loss.numpy
def _(input: Array, label: Array, reduction: str) -> Array:
    return reduced(np.abs(input - label), reduction)


@op("nn.functional.smooth_l1_loss", input=Tensor(WIDE), label=Tensor(WIDE), reduction=REDUCTION, delta=[0.5, 2.0, 0.3])
def smooth_l1_loss(
    input: Array, label: Array, reduction: str = "mean", delta: float = 1.0, is_huber: bool = True
) -> Array:
    """This is torch's huber_loss; with is_huber=False it is torch's smooth_l1_loss."""
    if delta <= 0:
        raise Unspecified("a delta that is not positive is 'ignored', with no word on what replaces it")
    input, label = _paired(input, label)
    if is_huber:
        return reduced(functional.huber_loss(input, label, reduction="none", delta=delta), reduction)
    return reduced(functional.smooth_l1_loss(input, label, reduction="none", beta=delta), reduction)


@smooth_l1_loss.numpy
def _(input: Array, label: Array, reduction: str, delta: float, is_huber: bool) -> Array:
    return reduced(special.huber(delta, input - label) / (1 if is_huber else delta), reduction)


def _divergence_label(v: Values) -> Any:
    probabilities = v.uniform(0.02, 1.0)
    if v.args.log_target:
        return np.log(probabilities)
    return probabilities * (v.rng.random(v.shape) < 0.5) if v.spec.fill == "ties" else probabilities


def _batch_reduced(loss: Array, reduction: str) -> Array:
    if reduction != "batchmean":
        return reduced(loss, reduction)
    may_refuse(not loss.ndim, "a 0-d tensor has no batch")
    return loss.sum() / (loss.shape[0] if loss.ndim else 1)


@op(
    "nn.functional.kl_div",
    input=Tensor(WIDE, domain=(-4, 0)),
    label=Tensor(WIDE, values=_divergence_label, fills=["ties"]),
    reduction=Choice("none", "sum", "mean", "batchmean", invalid=["max"]),
    promotes=True,
)
def kl_div(input: Array, label: Array, reduction: str = "mean", log_target: bool = False) -> Array:
    """A label of 0 adds nothing. `batchmean` gives one number: the sum over the size of the first axis."""
    input, label = _paired(input, label)
    return _batch_reduced(functional.kl_div(input, label, reduction="none", log_target=log_target), reduction)


@kl_div.numpy
def _(input: Array, label: Array, reduction: str, log_target: bool) -> Array:
    loss = np.exp(label) * (label - input) if log_target else special.xlogy(label, label) - label * input
    return _batch_reduced(loss, reduction)


@op(
    "nn.functional.poisson_nll_loss",
    input=Tensor(FLOAT, values=lambda v: v.filled() if v.args.log_input else abs(v.filled()), fills=EVERY_FILL),
    label=Tensor(FLOAT, domain=(0, 6), fills=MILD_FILLS),
    epsilon=Choice(0.125, invalid=[0.0, -1.0]),
    reduction=REDUCTION,
    promotes=True,
    **cancelling("the terms of Stirling's formula cancel", lambda a: a.full * (a.label > 1) * a.label),
)
def poisson_nll_loss(
    input: Array,
    label: Array,
    log_input: bool = True,
    full: bool = False,
    epsilon: float = 1e-8,
    reduction: str = "mean",
) -> Array:
    """Stirling's term is added only where the label exceeds 1."""
    require(epsilon > 0, "epsilon must be positive")
    _paired(input, label)  # for its checks alone: the exponential may be taken at the input's own precision
    return reduced(functional.poisson_nll_loss(input, label, log_input, full, eps=epsilon, reduction="none"), reduction)


@poisson_nll_loss.numpy
def _(input: Array, label: Array, log_input: bool, full: bool, epsilon: float, reduction: str) -> Array:
    loss = np.exp(input) - label * input if log_input else input - label * np.log(input + epsilon)
    if full:
        count = np.maximum(label, 1)
        loss = loss + np.where(label > 1, count * (np.log(count) - 1) + np.log(2 * np.pi * count) / 2, 0)
    return reduced(loss, reduction)


def _variance_shape(d: Draw) -> tuple[int, ...]:
    shape = tuple(d.input.shape)
    return (shape, (*shape[:-1], 1), shape[:-1])[d.pick("variance form", (0, 1, 2))] if shape else shape


def _aligned_variance(variance: Array, input: Array) -> Array:
    return variance[..., None] if variance.ndim < input.ndim else variance


@op(
    "nn.functional.gaussian_nll_loss",
    input=Tensor(WIDE),
    label=Tensor(WIDE, fills=FINITE_FILLS),
    variance=Tensor(WIDE, _variance_shape, domain=(0.2, 3), fills=("huge", *MILD_FILLS)),
    epsilon=[0.125],
    reduction=REDUCTION,
)
def gaussian_nll_loss(
    input: Array, label: Array, variance: Array, full: bool = False, epsilon: float = 1e-6, reduction: str = "mean"
) -> Array:
    """The variance is a network's output too, so it has a gradient, which passes through the clamp to epsilon."""
    shapes = [input.shape, input.shape[:-1], (*input.shape[:-1], 1)]
    inner_ones = [(*input.shape[:axis], 1, *input.shape[axis + 1 :]) for axis in range(input.ndim - 1)]
    require_shape(variance, "variance", *shapes, *inner_ones)
    may_refuse(variance.shape not in shapes, "only the variance's last dimension is promised to broadcast")
    require(not (variance < 0).any(), "a variance is negative")
    require_broadcast(input.shape, label.shape)
    may_refuse(label.shape not in [*shapes[::2], *inner_ones], "the label may differ from the input in one dimension")
    variance = _aligned_variance(variance, input)
    variance = variance + (variance.clamp(min=epsilon) - variance).detach()
    loss = (variance.log() + (input - label) ** 2 / variance + full * math.log(2 * math.pi)) / 2
    return reduced(loss, reduction)


@gaussian_nll_loss.numpy
def _(input: Array, label: Array, variance: Array, full: bool, epsilon: float, reduction: str) -> Array:
    variance = np.maximum(_aligned_variance(variance, input), epsilon)
    loss = np.log(variance * (2 * np.pi if full else 1)) + np.square(input - label) / variance
    return reduced(loss / 2, reduction)
