"""Reading predictions from scores: top-k accuracy, and the best path through a sequence of tags."""

from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    WIDE,
    Array,
    Drawn,
    Tensor,
    Unspecified,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    torch,
    typed,
)
from conformance.ops.families.dependent import require_indices, require_rank, require_shape, size_of
from conformance.ops.families.no_gradient import COUNT_RESULT, VALUES_AND_INDICES


def _hit_rates(scores: Array, label: Array, k: int) -> tuple[float, float]:
    """If every tie goes against the label, and if every tie goes for it."""
    own = np.take_along_axis(scores, label.reshape(-1, 1), 1)
    return ((scores >= own).sum(1) <= k).mean(), ((scores > own).sum(1) < k).mean()


def _depends_on_ties(a: Any) -> bool:
    least, most = _hit_rates(a.input, a.label, a.k)
    return bool(least != most)


def _accuracy_facts(out: list[Array], a: Any) -> dict[str, Any]:
    if not len(a.input):
        return {}
    least, most = _hit_rates(a.input, a.label, a.k)
    return {"some order of the tied scores gives this rate": least - 1e-6 <= out[0] <= most + 1e-6}


@op(
    "metric.accuracy",
    input=Tensor(WIDE, "n c+1", fills=("ties", "huge", "tiny")),
    label=Tensor(INDEX, "n 1", values=lambda v: v.integers(0, size_of(v.args.input, 1) - 1)),
    k=Drawn(lambda d: min(d.pick("k", (1, 2, 5)), d.input.shape[1]), invalid=lambda d: [-1, d.input.shape[1] + 1]),
    undefined=because("tied scores have no order, and the rate of no samples is 0/0", _depends_on_ties),
    properties=_accuracy_facts,
    also_dtypes=because("the documentation gives both float32 and the input's dtype", lambda a: [dtype_of(a.input)]),
    grad=COUNT_RESULT,
)
def accuracy(input: Array, label: Array, k: int = 1, correct: Any = None, total: Any = None) -> Array:
    if correct is not None or total is not None:
        raise Unspecified("the declaration does not model the counts that are written to correct and total")
    require_rank(input, "input", 2)
    require_shape(label, "label", (len(input), 1), (len(input),))
    require(1 <= k <= input.shape[1], f"k is {k}, and there are {input.shape[1]} classes")
    may_refuse(label.ndim == 1 or not len(input), "the labels are documented as a column of samples")
    if input.isnan().any() or ((label < 0) | (label >= input.shape[1])).any():
        raise Unspecified("a NaN has no rank, and neither has a label that is no class")
    hits = (input.topk(k).indices == label.reshape(-1, 1)).any(1)
    return hits.to(torch.get_default_dtype()).mean()


accuracy.numpy(lambda input, label, k, correct, total: typed(_hit_rates(input, label, k)[1], "float32"))

_START, _STOP = -1, -2


def _path_terms(potentials: Array, transitions: Array, path: Array, has_ends: bool) -> Array:
    terms = [potentials[np.arange(len(path)), path], transitions[path[:-1], path[1:]]]
    if has_ends:
        terms.append([transitions[_START, path[0]], transitions[path[-1], _STOP]])
    return np.concatenate(terms)


def _path_facts(out: list[Array], a: Any) -> dict[str, Any]:
    """The scores are compared with the best ones, so a path that has its score is a best path."""
    scores, paths = out
    rounding = np.finfo(dtype_of(a.potentials)).eps
    for potentials, length, score, padded in zip(a.potentials, a.lengths, scores, paths):
        path = padded[:length]
        if ((path < 0) | (path >= potentials.shape[1])).any():
            return {"a path holds tags": False}
        terms = _path_terms(potentials, a.transition_params, path, a.include_bos_eos_tag)
        if not abs(terms.sum() - score) <= rounding * len(terms) * np.abs(terms).sum():
            return {"each path has its score": False}
    return {"each path has its score": True}


def _score_terms(a: Any) -> Any:
    largest = np.abs(a.potentials).max(initial=0) + np.abs(a.transition_params).max(initial=0)
    return [largest * (a.lengths + 1), 0.0]


@op(
    "text.viterbi_decode",
    potentials=Tensor(WIDE, "b s+1 t+2", fills=(), last_block=32),
    transition_params=Tensor(WIDE, "t+2 t+2", fills=()),
    lengths=Tensor(["int64"], "b", values=lambda v: v.integers(1, size_of(v.args.potentials, 1))),
    loose=(1,),
    properties=_path_facts,
    formula_scale=because("a score is a sum of terms of either sign", _score_terms),
    grad=VALUES_AND_INDICES,
)
def viterbi_decode(
    potentials: Array, transition_params: Array, lengths: Array, include_bos_eos_tag: bool = True
) -> Any:
    """Transitions lead from a row's tag to a column's. As in the example, the paths are as long as the longest."""
    require_rank(potentials, "potentials", 3)
    batch, steps, tags = potentials.shape
    require_shape(transition_params, "transition_params", (tags, tags))
    require_shape(lengths, "lengths", (batch,))
    require_indices(lengths, steps + 1, "lengths")
    if not batch or not lengths.all():
        raise Unspecified("the documentation gives no path for an empty sequence or batch")
    scores, paths = [], torch.zeros(batch, int(lengths.max()), dtype=torch.int64)
    for sequence, length, path in zip(potentials, lengths.tolist(), paths):
        best = sequence[0] + transition_params[_START] if include_bos_eos_tag else sequence[0]
        origins = []
        for emission in sequence[1:length]:
            reached, origin = (best[:, None] + transition_params).max(0)
            best = reached + emission
            origins.append(origin)
        score, tag = (best + transition_params[:, _STOP] if include_bos_eos_tag else best).max(0)
        scores.append(score)
        path[length - 1] = tag
        for step in reversed(range(length - 1)):
            path[step] = origins[step][path[step + 1]]
    return torch.stack(scores), paths


@viterbi_decode.numpy
def _(potentials: Array, transitions: Array, lengths: Array, has_ends: bool) -> Any:
    """Backwards from the end, so that the path is then read forwards."""
    scores, paths = np.zeros(len(lengths)), np.zeros((len(lengths), lengths.max()), np.int64)
    for item, length in enumerate(lengths):
        ahead = potentials[item, :length].copy()
        ahead[-1] += transitions[:, _STOP] if has_ends else 0
        for step in reversed(range(length - 1)):
            ahead[step] += (transitions + ahead[step + 1]).max(1)
        entry = transitions[_START] if has_ends else 0
        scores[item] = (entry + ahead[0]).max()
        for step in range(length):
            paths[item, step] = (entry + ahead[step]).argmax()
            entry = transitions[paths[item, step]]
    return scores, paths
