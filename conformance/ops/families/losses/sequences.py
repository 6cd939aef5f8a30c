"""Losses that sum over all alignments of two sequences."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Choice, Tensor, Values, because, functional, may_refuse, op, require, torch
from conformance.ops.families.common import LOG_NEAR_ONE
from conformance.ops.families.dependent import (
    MILD_FILLS,
    Dependent,
    require_indices,
    require_rank,
    require_shape,
    size_of,
)
from conformance.ops.families.losses.common import REDUCTION, SLOPE_TERMS, distributions, reduced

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


def _logarithms(size: Array, steps: int) -> Array:
    """The scale for exp() of a logarithm that is built up in steps, as a share of its result.

    A sum of n like signs may be 2 * sqrt(n) roundoffs off, and a scale stands for 4. Each step is good to a roundoff
    of 1 at best.
    """
    return SLOPE_TERMS + (1 + np.nan_to_num(np.abs(size), posinf=0.0)) * np.sqrt(steps) / 2


def _ctc_states(text: Array, blank: int) -> Array:
    states = np.full(2 * len(text) + 1, blank)
    states[1::2] = text
    return states


def _ctc_alphas(log_probs: Array, states: Array) -> Array:
    """The log-probability of being in each state: at the start, and after each frame."""
    may_skip = np.r_[False, False, states[2:] != states[:-2]][: len(states)]
    alphas = np.full((len(log_probs) + 1, 2 + len(states)), -np.inf)  # with two states before the first
    alphas[0, 2] = 0
    for before, after, scores in zip(alphas, alphas[1:], log_probs[:, states]):
        skipped = np.where(may_skip, before[:-2], -np.inf)
        after[2:] = np.logaddexp(np.logaddexp(before[2:], before[1:-1]), skipped) + scores
    return alphas[:, 2:]


def _ctc_slope_terms(a: Any) -> Array:
    """A logit's gradient is its softmax, less the share of the alignments that emit its symbol in that frame."""
    log_probs = a.log_probs - np.logaddexp.reduce(a.log_probs, -1, keepdims=True)
    terms = np.zeros(log_probs.shape)
    for row, (frames, length) in enumerate(zip(a.input_lengths, a.label_lengths)):
        scores, states = log_probs[:frames, row], _ctc_states(a.labels[row, :length], a.blank)
        alphas = _ctc_alphas(scores, states)
        betas = _ctc_alphas(scores[::-1], states[::-1])[:0:-1, ::-1]
        loss = -np.logaddexp.reduce(alphas[-1, -2:])
        if not np.isfinite(loss):
            continue
        through = alphas[1:] + betas - scores[:, states]
        # The backward pass of a log-softmax multiplies the softmax by the sum of the shares.
        own = np.exp(scores) * _logarithms(loss, frames)
        np.add.at(own.T, states, (np.exp(through + loss) * _logarithms(through, frames)).T)
        if a.norm_by_times:
            own /= max(frames, 1)
        if a.reduction == "mean":
            own /= max(length, 1) * len(a.labels)
        terms[:frames, row] = own
    return terms


@op(
    "nn.functional.ctc_loss",
    log_probs=Tensor(WIDE, "T N C+2", fills=("tiny", *MILD_FILLS)),
    labels=Tensor(["int32"], "N L", values=_symbols("log_probs")),
    input_lengths=Tensor(["int64"], "N", values=_ctc_input_lengths),
    label_lengths=Tensor(["int64"], "N", values=_ctc_label_lengths),
    blank=Choice(1, invalid=[-1, 10_000]),
    reduction=REDUCTION,
    formula_scale=because(LOG_NEAR_ONE, lambda a: 1.0),
    gradient_scale=because(FROM_LOGARITHMS, _ctc_slope_terms),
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
        alphas = _ctc_alphas(log_probs[: steps[row], row], _ctc_states(labels[row, :length], blank))
        loss[row] = -np.logaddexp.reduce(alphas[-1, -2:])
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


def _rnnt_steps(scores: Array, text: Array, blank: int) -> tuple[Array, Array]:
    """The log-probabilities of waiting for the next frame, and of emitting the next symbol, at each node."""
    return scores[:, : len(text) + 1, blank], scores[:, np.arange(len(text)), text]


def _rnnt_alphas(waits: Array, emits: Array) -> Array:
    """The log-probability of reaching each node. `waits` leaves out the last frame."""
    alphas = np.zeros((len(emits), waits.shape[1]))
    for t, u in list(np.ndindex(alphas.shape))[1:]:
        waited = alphas[t - 1, u] + waits[t - 1, u] if t else -np.inf
        emitted = alphas[t, u - 1] + emits[t, u - 1] if u else -np.inf
        alphas[t, u] = np.logaddexp(waited, emitted)
    return alphas


def _rnnt_slope_terms(a: Any) -> Array:
    """A step's gradient is the share of the alignments that take it. Every other element's is exactly 0."""
    terms = np.zeros(a.input.shape)
    for row, (frames, length) in enumerate(zip(a.input_lengths, a.label_lengths)):
        text = a.label[row, :length]
        waits, emits = _rnnt_steps(a.input[row, :frames], text, a.blank)
        alphas = _rnnt_alphas(waits[:-1], emits)
        betas = np.flip(_rnnt_alphas(np.flip(waits[:-1]), np.flip(emits))) + waits[-1, -1]
        after_waiting = np.vstack([betas[1:], np.r_[np.full(length, -np.inf), 0]])
        by_waiting, by_emitting = (
            np.exp(through - betas[0, 0]) * _logarithms(through, frames + length)
            for through in (alphas + waits + after_waiting, alphas[:, :-1] + emits + betas[:, 1:])
        )
        own = terms[row, :frames]
        own[:, : length + 1, a.blank] = by_waiting
        own[:, np.arange(length), text] = by_emitting * (1 + a.fastemit_lambda)
    return terms / len(terms) if a.reduction == "mean" else terms


@op(
    "nn.functional.rnnt_loss",
    input=Tensor(WIDE, "N T L+1 C+2", values=lambda v: np.log(distributions(v)), last_block=32),
    label=Tensor(["int32"], "N L", values=_symbols("input")),
    input_lengths=_rnnt_lengths(lambda a: size_of(a.input, 1)),
    label_lengths=_rnnt_lengths(lambda a: min(size_of(a.label, 1), max(size_of(a.input, 2) - 1, 0))),
    blank=Choice(1, invalid=[-1, 10_000]),
    fastemit_lambda=[0.0, 0.5],
    reduction=REDUCTION,
    gradient_scale=because(FROM_LOGARITHMS, _rnnt_slope_terms),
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
        waits, emits = _rnnt_steps(scores[: steps[row]], label[row, : lengths[row]], blank)
        loss[row] = -_rnnt_alphas(waits[:-1], emits)[-1, -1] - waits[-1, -1]
    return reduced(loss, reduction)
