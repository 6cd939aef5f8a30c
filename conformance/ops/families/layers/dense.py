"""Linear layers, look-ups, label and sequence helpers, and distances."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Axis,
    Choice,
    Draw,
    Drawn,
    DType,
    Tensor,
    Values,
    because,
    functional,
    may_refuse,
    require,
    require_broadcast,
    torch,
    typed,
)
from conformance.ops.families.common import INPUT, NO_BFLOAT
from conformance.ops.families.laws import rounding
from conformance.ops.families.layers.common import forked, is_empty, is_numpy, zeros_from
from conformance.ops.families.layers.normalisation import DATA_FILLS, at_least, vector_norm


@forked(
    "linear",
    x=Tensor(FLOAT, "...+ k"),
    weight=Tensor(FLOAT, "k m"),
    bias=Tensor(FLOAT, "m", optional=True),
    terms=lambda a: len(a.weight) + 1,
)
def linear(x: Array, weight: Array, bias: Array | None = None) -> Array:
    """The weight is [in, out], the transpose of torch's."""
    require(x.ndim and weight.ndim, "x and weight must have a dimension")
    require(x.shape[-1] == weight.shape[-min(weight.ndim, 2)], "weight must have one row a feature of x")
    may_refuse(x.ndim < 2 or weight.ndim != 2, "x is not a batch, or weight is not a matrix")
    y = x @ weight
    if bias is None:
        return y
    require_broadcast(y.shape, bias.shape)
    may_refuse(tuple(bias.shape) != tuple(y.shape[-1:]), "bias is not a vector with one item an output feature")
    return y + bias


@forked(
    "bilinear",
    x1=Tensor(WIDE, "n i", fills=("tiny", "ties")),
    x2=Tensor(WIDE, "n j", fills=("tiny", "ties")),
    weight=Tensor(WIDE, "m i j", fills=("tiny", "ties")),
    bias=Tensor(WIDE, "1 m", optional=True),
)
def bilinear(x1: Array, x2: Array, weight: Array, bias: Array | None = None) -> Array:
    """The bias is [1, out]."""
    require(x1.ndim == x2.ndim == 2 and len(x1) == len(x2), "x1 and x2 must be matrices with as many rows")
    require(tuple(weight.shape[1:]) == (x1.shape[1], x2.shape[1]), "weight must be [out, in1, in2]")
    require(bias is None or tuple(bias.shape) in ((1, len(weight)), (len(weight),)), "bias must be [1, out]")
    may_refuse(bias is not None and bias.ndim == 1, "bias is a vector")
    y = np.einsum("ni,mij,nj->nm", x1, weight, x2) if is_numpy(x1) else (x1 @ weight * x2).sum(-1).T
    return y if bias is None else y + bias


def _require_within(ids: Array, count: int) -> None:
    require(is_empty(ids) or (ids.min() >= 0 and ids.max() < count), "an id is out of range")


def _renormed(weight: Array, ids: Array, max_norm: float, norm_type: float) -> Array:
    if not is_numpy(weight):
        return torch.embedding_renorm_(weight.clone(), ids.contiguous(), max_norm, norm_type)
    norms = np.linalg.norm(weight, norm_type, 1, keepdims=True)
    shrinks = np.isin(np.arange(len(weight)), ids)[:, None] & (norms > max_norm)
    return np.where(shrinks, weight * max_norm / (norms + 1e-7), weight)


def _padding_index(d: Draw) -> Any:
    rows = d.weight.shape[0]
    return d.pick("padding_idx", (OMIT, 0, -1, rows - 1, -rows)) if rows else OMIT


@forked(
    "embedding",
    x=Tensor(INDEX, values=lambda v: v.indices(v.args.weight.shape[0])),
    weight=Tensor(FLOAT, "rows m"),
    padding_idx=Drawn(_padding_index, invalid=lambda d: [d.weight.shape[0], -d.weight.shape[0] - 1]),
    max_norm=lambda d: OMIT if d.aspect == "values" else d.pick("max_norm", (OMIT, None, 2.5)),
    norm_type=lambda d: d.pick("norm_type", (OMIT, 1.0)) if d.max_norm else OMIT,
    scale_grad_by_freq=lambda d: OMIT if d.sparse else d.pick("scale_grad_by_freq", (OMIT, True)),
    updates=("weight",),
    changes_if="max_norm",
    aliases=INPUT,
)
def embedding(
    x: Array,
    weight: Array,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    sparse: bool = False,
    scale_grad_by_freq: bool = False,
) -> Any:
    """The padding id gives zeros, whatever its row holds. max_norm rescales the rows in use, in place."""
    require(weight.ndim == 2, "weight must be a matrix")
    rows = len(weight)
    _require_within(x, rows)
    require(padding_idx is None or -rows <= padding_idx < rows, "padding_idx is out of range")
    may_refuse(sparse and scale_grad_by_freq, "a sparse gradient cannot be scaled by frequency")
    if is_empty(x) or is_empty(weight):
        return zeros_from((*x.shape, weight.shape[1]), weight), None
    renormed = _renormed(weight, x, max_norm, norm_type) if max_norm else None
    weight = weight if renormed is None else renormed
    padded = (x == (-1 if padding_idx is None else padding_idx % rows))[..., None]
    if is_numpy(weight):
        return np.where(padded, 0, weight[x]), renormed
    # An optimizer must see which rows a sparse gradient has.
    sparse = sparse and not scale_grad_by_freq
    looked_up = functional.embedding(x, weight, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse)
    return looked_up.masked_fill(padded, 0), renormed


def _classes(v: Values) -> Array:
    count = int(np.ravel(v.array("num_classes"))[0])
    return v.indices(count if count > 0 else 6)


@forked(
    "one_hot",
    x=Tensor(INDEX, "...+", values=_classes),
    num_classes=Choice(1, 5, 33, tensor=True, invalid=[0, -2]),
    exact=True,
    aliases=INPUT,
)
def one_hot(x: Array, num_classes: Any = -1) -> Array:
    """The result is float32. By default there are as many classes as the largest id needs."""
    count = num_classes
    may_refuse(not x.ndim, "x has no dimension")
    if count == -1:
        require(not is_empty(x), "the number of classes cannot be taken from an empty x")
        count = int(x.max()) + 1
    require(count >= 0, "num_classes must not be negative")
    may_refuse(not count, "there are no classes")
    _require_within(x, count)
    if is_numpy(x):
        return typed(x[..., None] == np.arange(count), "float32")
    return (functional.one_hot(x.long(), count) if count else x.new_zeros((*x.shape, 0))).float()


@forked(
    "label_smooth",
    label=Tensor(NO_BFLOAT, "...+ classes", domain=(0, 1), fills=("ties",)),
    prior_dist=Tensor(
        NO_BFLOAT,
        "1 classes",
        domain=(0, 1),
        fills=("ties",),
        optional=True,
        grad=because("the prior is documented as a fixed distribution", False),
    ),
    epsilon=[0.25, 0.0, 1.0],
)
def label_smooth(label: Array, prior_dist: Array | None = None, epsilon: float = 0.1) -> Array:
    """The prior is uniform over the last axis unless it is given."""
    require(label.ndim, "label must have a dimension")
    may_refuse(not 0 <= epsilon <= 1, "epsilon is no share")
    classes = label.shape[-1]
    require(prior_dist is None or math.prod(prior_dist.shape) == classes, "prior_dist must have one item a class")
    return (1 - epsilon) * label + epsilon * (1 / max(classes, 1) if prior_dist is None else prior_dist.flatten())


def _lengths(v: Values) -> Array:
    longest = np.ravel(v.array("maxlen"))[0]
    return v.integers(0, longest if longest is not None and longest > 0 else 6)


@forked(
    "sequence_mask",
    x=Tensor(INDEX, "...+", values=_lengths, grad=because("a length is a whole number", False)),
    maxlen=Choice(1, 7, tensor=True),
    dtype=DType((*INDEX, *WIDE, "bool", "int8")),
    exact=True,
    grad=because("the result is a mask", False),
)
def sequence_mask(x: Array, maxlen: Any = None, dtype: Any = "int64") -> Array:
    """Without a maxlen, or with a negative one, the longest length is used."""
    width = maxlen
    may_refuse(width is not None and width <= 0, "maxlen is not positive")
    if width is None or width < 0:
        may_refuse(is_empty(x), "an empty x has no longest length")
        width = 0 if is_empty(x) else max(int(x.max()), 0)
    if is_numpy(x):
        return (np.arange(width) < x[..., None]).astype(dtype)
    return (torch.arange(width) < x.unsqueeze(-1)).to(torch.int64 if dtype == "int64" else dtype)


@forked(
    "gather_tree",
    ids=Tensor(INDEX, "time batch beam"),
    parents=Tensor(INDEX, "time batch beam", values=lambda v: v.indices(v.shape[-1] if v.shape else 1)),
    exact=True,
)
def gather_tree(ids: Array, parents: Array) -> Array:
    """Each beam is traced back from the last step."""
    require(ids.ndim == 3 and tuple(ids.shape) == tuple(parents.shape), "ids and parents must share a 3-D shape")
    _require_within(parents, ids.shape[2])
    if is_numpy(ids):
        paths = np.empty_like(ids)
        for batch, last in np.ndindex(ids.shape[1:]):
            beam = last
            for step in reversed(range(len(ids))):
                paths[step, batch, last], beam = ids[step, batch, beam], parents[step, batch, beam]
        return paths
    paths, beams = torch.empty_like(ids), torch.arange(ids.shape[2]).expand(ids.shape[1:])
    for step in reversed(range(len(ids))):
        paths[step], beams = ids[step].gather(1, beams), parents[step].gather(1, beams).long()
    return paths


def _partner_shape(d: Draw) -> list[int]:
    return [1 if d.aspect == "broadcast" and d.pick(f"1 at {at}", (0, 1)) else n for at, n in enumerate(d.x1.shape)]


def _short_vectors(a: Any) -> Array:
    norms = [np.sqrt(np.sum(x * x, a.axis if x.ndim else None)) for x in np.broadcast_arrays(a.x1, a.x2)]
    return (np.minimum(*norms) < a.eps) | (norms[0] * norms[1] < a.eps)


def _short_vector_properties(out: list[Array], a: Any) -> dict[str, Any]:
    """However eps bounds the norms, it can only make the divisor larger."""
    short = _short_vectors(a)
    if not np.any(short):
        return {}
    first, second = (_directions(x, a.axis) for x in np.broadcast_arrays(a.x1, a.x2))
    cosine = np.sum(first * second, a.axis if first.ndim else None)
    slack = rounding(a.x1, 1.0)
    between = (out[0] >= np.minimum(cosine, 0) - slack) & (out[0] <= np.maximum(cosine, 0) + slack)
    return {"for short vectors the result lies between 0 and the cosine": between | ~short | np.isnan(cosine)}


def _directions(x: Array, axis: int) -> Array:
    """Vectors of length 1, or of zeros."""
    norms = vector_norm(x, 2, axis, True)
    return x / (norms + (norms == 0))


@forked(
    "cosine_similarity",
    x1=Tensor(WIDE, "...+", fills=DATA_FILLS),
    x2=Tensor(WIDE, _partner_shape, fills=DATA_FILLS),
    axis=Axis("x1"),
    eps=[2.0**-20],
    undefined=because("how eps bounds a norm below it is not documented", _short_vectors),
    properties=_short_vector_properties,
    formula_scale=because("the products of the two directions cancel", lambda a: 1.0),
    aliases={"dim": "axis"},
)
def cosine_similarity(x1: Array, x2: Array, axis: int = 1, eps: float = 1e-8) -> Array:
    """How eps bounds the norms is not documented, so vectors that short may give less than their cosine."""
    require_broadcast(x1.shape, x2.shape)
    may_refuse(x1.ndim != x2.ndim, "x1 and x2 differ in rank")
    x1, x2 = np.broadcast_arrays(x1, x2) if is_numpy(x1) else torch.broadcast_tensors(x1, x2)
    # Each vector is divided first, since the product of two norms may overflow.
    products = x1 / at_least(vector_norm(x1, 2, axis, True), eps) * (x2 / at_least(vector_norm(x2, 2, axis, True), eps))
    return products.sum(axis) if products.ndim else products


@forked(
    "pairwise_distance",
    x=Tensor(NO_BFLOAT, "n k | k"),
    y=Tensor(NO_BFLOAT, lambda d: d.x.shape),
    p=[1.0, 3.0, 0.0, 0.5, -1.0, math.inf, -math.inf],
    epsilon=[0.0, 0.125],
    undefined=because("an empty vector has no negative norm", lambda a: a.p < 0 and is_empty(a.x)),
    aliases={"x1": "x", "x2": "y", "eps": "epsilon"},
)
def pairwise_distance(x: Array, y: Array, p: float = 2.0, epsilon: float = 1e-6, keepdim: bool = False) -> Array:
    """The norm of x - y + epsilon along the last axis."""
    require_broadcast(x.shape, y.shape)
    may_refuse(x.ndim not in (1, 2) or y.ndim not in (1, 2), "x or y is neither a vector nor a matrix")
    return vector_norm(x - y + epsilon, p, -1, keepdim)
