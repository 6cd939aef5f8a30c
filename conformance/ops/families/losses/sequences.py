"""Losses that sum over all alignments of two sequences."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Choice, Tensor, Values, because, functional, may_refuse, op, require, torch
from conformance.ops.families.dependent import (
    MILD_FILLS,
    Dependent,
    require_indices,
    require_rank,
    require_shape,
    size_of,
)
from conformance.ops.families.losses.common import NEAR_ONE, REDUCTION, distributions, reduced

FROM_LOGARITHMS = "the derivative is exp(alpha + beta + loss), and these logarithms are rounded at the size of the loss"


def _symbols(scores: str) -> Callable[[Values], Any]:
    def make(v: Values) -> Any:
        symbols = v.indices(size_of(getattr(v.args, scores), -1) - 1)
        return symbols + (symbols >= v.args.blank)

    return make


def _ctc_label_lengths(v: Values) -> Any:
    """Short enough to align even if every symbol repeats, unless the call is prepared for infinite losses."""
    longest = size_of(v.args.labels, 1)
    longest = longest if v.args.zero_infinity else min(longest, (size_of(v.args.log_probs, 0) + 1) // 2)
    return v.integers(min(1, longest), longest)


def _ctc_input_lengths(v: Values) -> Any:
    steps = size_of(v.args.log_probs, 0)
    needed = 1 if v.args.zero_infinity else 2 * int(np.max(v.array("label_lengths"), initial=1)) - 1
    return v.integers(min(needed, steps), steps)


def _require_sequences(labels: Array, lengths: tuple[Array, Array], blank: int, sizes: tuple[int, int, int]) -> None:
    batch, steps, symbols = sizes
    require(labels.ndim == 2 and len(labels) == batch, "the labels need a row for each sequence")
    require(0 <= blank < symbols, f"blank must lie in [0, {symbols})")
    for name, given, most in zip(("input_lengths", "label_lengths"), lengths, (steps, labels.shape[1])):
        require_shape(given, name, (batch,))
        require_indices(given, most + 1, name)
    used = labels[torch.arange(labels.shape[1]) < lengths[1][:, None]]
    require_indices(used, symbols, "labels")
    require(not (used == blank).any(), "a label is the blank")
    may_refuse(not (batch and steps and labels.shape[1]), "there is nothing to align")


def _with_gradient_scaled(x: Array, factor: Any) -> Array:
    return x.detach() + torch.where(x.isfinite(), (x - x.detach()) * factor, 0)


def _summed_over(steps: Array) -> Array:
    """A sum of n like signs may be 2 * sqrt(n) roundoffs off, and a scale stands for 4."""
    return np.sqrt(steps) / 2


def _ctc_logarithms(a: Any) -> Array:
    answer: Any = ctc_loss.numpy_answer
    losses = answer(a.log_probs, a.labels, a.input_lengths, a.label_lengths, a.blank, "none", False, True)
    losses = losses * _summed_over(a.input_lengths)
    if a.norm_by_times:
        losses = losses / a.input_lengths
    if a.reduction == "mean":
        losses = losses / a.label_lengths / len(losses)
    return np.maximum(losses, 4)[:, None]  # the softmax that it is taken from may be near 1


@op(
    "nn.functional.ctc_loss",
    log_probs=Tensor(WIDE, "T N C+2", fills=("tiny", *MILD_FILLS)),
    labels=Tensor(["int32"], "N L", values=_symbols("log_probs")),
    input_lengths=Tensor(["int64"], "N", values=_ctc_input_lengths),
    label_lengths=Tensor(["int64"], "N", values=_ctc_label_lengths),
    blank=Choice(1, invalid=[-1, 10_000]),
    reduction=REDUCTION,
    formula_scale=because(NEAR_ONE, lambda a: 1.0),
    gradient_scale=because(FROM_LOGARITHMS, _ctc_logarithms),
)
def ctc_loss(
    log_probs: Array,
    labels: Array,
    input_lengths: Array,
    label_lengths: Array,
    blank: int = 0,
    reduction: str = "mean",
    norm_by_times: bool = False,
    zero_infinity: bool = False,
) -> Array:
    """Despite its name, log_probs holds logits. norm_by_times divides the gradient alone by the input's length."""
    require_rank(log_probs, "log_probs", 3)
    steps, batch, symbols = log_probs.shape
    _require_sequences(labels, (input_lengths, label_lengths), blank, (batch, steps, symbols))
    if log_probs.numel():
        scores = log_probs.log_softmax(-1)
        loss = functional.ctc_loss(scores, labels.long(), input_lengths, label_lengths, blank, "none", zero_infinity)
    else:
        loss = log_probs.sum((0, 2)).masked_fill((label_lengths > 0) & (not zero_infinity), torch.inf)
    if norm_by_times:
        loss = _with_gradient_scaled(loss, 1 / input_lengths.clamp(min=1).to(loss.dtype))
    return reduced(loss / label_lengths if reduction == "mean" else loss, reduction)


@ctc_loss.numpy
def _(
    logits: Array, labels: Array, steps: Array, lengths: Array, blank: int, reduction: str, _: bool, zero_inf: bool
) -> Array:
    log_probs = logits - np.logaddexp.reduce(logits, -1, keepdims=True)
    loss = np.zeros(len(labels))
    for row, length in enumerate(lengths):
        states = np.full(2 * length + 1, blank)
        states[1::2] = labels[row, :length]
        may_skip = np.r_[False, False, states[2:] != states[:-2]][: len(states)]
        alpha = np.r_[0.0, np.full(2 * length, -np.inf)]
        for scores in log_probs[: steps[row], row]:
            before = np.r_[-np.inf, -np.inf, alpha]
            alpha = np.logaddexp.reduce([alpha, before[1:-1], np.where(may_skip, before[:-2], -np.inf)])
            alpha += scores[states]
        loss[row] = -np.logaddexp.reduce(alpha[-2:])
    loss = np.where(np.isinf(loss) & zero_inf, 0, loss)
    return reduced(loss / lengths if reduction == "mean" else loss, reduction)


def _rnnt_lengths(most: Callable[[Any], int]) -> Dependent:
    """The documentation says int64, and its example uses int32."""

    def make(v: Values) -> Any:
        lengths = np.array(v.integers(min(1, most(v.args)), most(v.args)))
        lengths.flat[:1] = most(v.args)
        return lengths

    return Dependent(
        ("int32", "int64"),
        "N",
        dtype=lambda d: d.pick("lengths", ("int32", "int64")) if d.aspect == "dtypes" else "int32",
        values=make,
    )


def _rnnt_logarithms(a: Any) -> Array:
    answer: Any = rnnt_loss.numpy_answer
    losses = answer(a.input, a.label, a.input_lengths, a.label_lengths, a.blank, 0.0, "none")
    losses = losses * _summed_over(a.input_lengths + a.label_lengths)
    if a.reduction == "mean":
        losses = losses / len(losses)
    return losses.reshape(-1, 1, 1, 1)


@op(
    "nn.functional.rnnt_loss",
    input=Tensor(WIDE, "N T L+1 C+2", values=lambda v: np.log(distributions(v)), last_block=32),
    label=Tensor(["int32"], "N L", values=_symbols("input")),
    input_lengths=_rnnt_lengths(lambda a: size_of(a.input, 1)),
    label_lengths=_rnnt_lengths(lambda a: min(size_of(a.label, 1), max(size_of(a.input, 2) - 1, 0))),
    blank=Choice(1, invalid=[-1, 10_000]),
    fastemit_lambda=[0.0, 0.5],
    reduction=REDUCTION,
    gradient_scale=because(FROM_LOGARITHMS, _rnnt_logarithms),
)
def rnnt_loss(
    input: Array,
    label: Array,
    input_lengths: Array,
    label_lengths: Array,
    blank: int = 0,
    fastemit_lambda: float = 0.001,
    reduction: str = "mean",
) -> Array:
    """The input holds log-probabilities, and no softmax is taken. As in its paper, FastEmit leaves the loss as it
    is and multiplies the gradient of each emission by 1 + lambda.
    """
    require_rank(input, "input", 4)
    batch, steps, positions, symbols = input.shape
    _require_sequences(label, (input_lengths, label_lengths), blank, (batch, steps, symbols))
    require((input_lengths > 0).all() and (label_lengths < positions).all(), "a sequence does not fit the input")
    may_refuse(positions != label.shape[1] + 1, "the input needs one more position than the labels have")
    losses = [input.sum((1, 2, 3))[:0]]
    for scores, text, frames, length in zip(input, label.long(), input_lengths.tolist(), label_lengths.tolist()):
        waits = scores[:frames, : length + 1, blank]
        emits = _with_gradient_scaled(scores[:frames, torch.arange(length), text[:length]], 1 + fastemit_lambda)
        # The lattice is the same turned over, and a loop along its shorter side is quicker.
        down, across = (waits[:-1], emits) if frames <= length else (emits.T, waits[:-1].T)
        losses.append(-_over_all_paths(down, across) - waits[-1, -1])
    return reduced(torch.cat(losses), reduction)


def _over_all_paths(down: Array, across: Array) -> Array:
    """The log-probability of reaching a lattice's last corner from its first, given that of each step."""
    along_rows = functional.pad(across.cumsum(1), (1, 0))
    alpha = along_rows[0]
    for step, row in zip(down, along_rows[1:]):
        alpha = (alpha + step - row).logcumsumexp(0) + row
    return alpha[-1:]


@rnnt_loss.numpy
def _(input: Array, label: Array, steps: Array, lengths: Array, blank: int, fastemit: float, reduction: str) -> Array:
    loss = np.zeros(len(input))
    for row, scores in enumerate(input):
        alpha = np.zeros((steps[row], lengths[row] + 1))
        for t, u in list(np.ndindex(alpha.shape))[1:]:
            waited = alpha[t - 1, u] + scores[t - 1, u, blank] if t else -np.inf
            emitted = alpha[t, u - 1] + scores[t, u - 1, label[row, u - 1]] if u else -np.inf
            alpha[t, u] = np.logaddexp(waited, emitted)
        loss[row] = -alpha[-1, -1] - scores[steps[row] - 1, lengths[row], blank]
    return reduced(loss, reduction)
