"""Normalisation layers."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    OMIT,
    WIDE,
    Array,
    Axis,
    Draw,
    Drawn,
    Tensor,
    Unspecified,
    because,
    functional,
    may_refuse,
    require,
    torch,
)
from conformance.ops.families.common import FINITE_FILLS
from conformance.ops.families.layers.common import (
    EVERY_FORMAT,
    channels_first,
    drawn_in_format,
    forked,
    is_empty,
    is_last,
    is_numpy,
    one_of,
    per_channel,
    positive,
    restored,
)
from conformance.ops.families.layers.windows import torch_padded

DATA_FILLS = ("special", "tiny", "ties", "constant")
EPSILONS = [2.0**-10, 0.5]
ALIASES = {"input": "x", "eps": "epsilon"}
OBSOLETE = because("it is documented as obsolete, and takes no part", False)
RUNNING = because("a running statistic is tracked by the call, and not trained", False)


def _channels(d: Draw) -> list[int]:
    return [d.x.shape[-1 if is_last(d.data_format) else 1]]


def _in_a_channel(a: Any) -> int:
    return int(a.x.size // max(a.x.shape[-1 if is_last(a.data_format) else 1], 1))


def _affine_tensor() -> Tensor:
    # An infinite scale may be folded into the shift or not, which moves the NaNs.
    return Tensor(WIDE, _channels, optional=True, fills=FINITE_FILLS)


def _moments(x: Array, axes: tuple[int, ...]) -> tuple[Array, Array]:
    """The mean and the biased variance."""
    if is_numpy(x):
        count = math.prod(x.shape[axis] for axis in axes)
        mean = x.sum(axes, keepdims=True) / count
        return mean, np.square(x - mean).sum(axes, keepdims=True) / count
    mean = x.mean(axes, keepdim=True)
    return mean, (x - mean).square().mean(axes, keepdim=True)


def _magnitudes(x: Array, axis: int | tuple[int, ...]) -> Array:
    """A power of two near the largest element. Dividing by it is exact, and keeps the squares within range."""
    if is_numpy(x):
        largest = np.nan_to_num(np.abs(x).max(axis, keepdims=True), nan=1, posinf=1)
        return np.ldexp(1.0, np.frexp(largest)[1] - 1)
    largest = x.detach().abs().amax(axis, keepdim=True).nan_to_num(nan=1, posinf=1)
    return torch.exp2(largest.frexp().exponent.double() - 1).to(largest.dtype)


def at_least(x: Array, least: float) -> Array:
    return np.maximum(x, least) if is_numpy(x) else x.clamp(min=least)


def _standardised_rows(x: Array, rows: int, epsilon: float) -> Array:
    if is_empty(x):
        return x * 1
    flat = x.reshape(rows, -1)
    safe_exponent = 300 if flat.itemsize == 8 else 50
    # Rows whose squares could overflow are scaled down, though only so far that epsilon still counts for nothing.
    flat = flat / at_least(_magnitudes(flat, 1) * 2.0**-safe_exponent, 1)
    if not is_numpy(x):
        return functional.layer_norm(flat, flat.shape[1:], eps=epsilon).reshape(x.shape)
    mean, variance = _moments(flat, (1,))
    return ((flat - mean) / np.sqrt(variance + epsilon)).reshape(x.shape)


def _like(y: Array, x: Array) -> Array:
    """Half-precision inputs may come with float32 parameters, and keep their dtype."""
    return y if is_numpy(x) else y.to(x.dtype)


def _vector(values: Array, x: Array, name: str) -> Array:
    require(tuple(values.shape) == (x.shape[1],), f"{name} must have one item a channel")
    return per_channel(values, x.ndim)


def _scaled(y: Array, weight: Array | None, bias: Array | None) -> Array:
    y = y if weight is None else y * _vector(weight, y, "weight")
    return y if bias is None else y + _vector(bias, y, "bias")


def _normalized_shape(d: Draw) -> Any:
    shape = d.x.shape
    forms = {"number": shape[-1], "last": [shape[-1]], "each sample": shape[1:]}
    if d.aspect == "arguments":
        forms["every axis"] = list(shape)
    return forms[d.pick("normalized_shape", list(forms))]


def _listed(shape: Any) -> tuple[int, ...]:
    return tuple(shape) if isinstance(shape, list | tuple) else (shape,)


def _layer_tensor() -> Tensor:
    return Tensor(FLOAT, lambda d: [math.prod(_listed(d.normalized_shape))], optional=True, fills=FINITE_FILLS)


@forked(
    "layer_norm",
    x=Tensor(FLOAT, "...+ n", fills=DATA_FILLS),
    normalized_shape=Drawn(_normalized_shape, invalid=lambda d: [d.x.shape[-1] + 1, [2, *d.x.shape]]),
    weight=_layer_tensor(),
    bias=_layer_tensor(),
    epsilon=EPSILONS[:1],
    aliases=ALIASES,
    terms=lambda a: math.prod(_listed(a.normalized_shape)),
)
def layer_norm(
    x: Array, normalized_shape: Any, weight: Array | None = None, bias: Array | None = None, epsilon: float = 1e-5
) -> Array:
    """Weight and bias are flat, or have the normalized shape."""
    shape = _listed(normalized_shape)
    require(shape and tuple(x.shape[-len(shape) :]) == shape, "x must end in normalized_shape")
    for values in (weight, bias):
        require(values is None or math.prod(values.shape) == math.prod(shape), "a parameter has the wrong size")
        may_refuse(values is not None and values.ndim != 1, "a parameter is not flat")
    y = _standardised_rows(x, math.prod(x.shape[: -len(shape)]), epsilon)
    y = y if weight is None else y * weight.reshape(shape)
    return _like(y if bias is None else y + bias.reshape(shape), x)


class _EpsilonOrWeight(Tensor):
    """Third by position: epsilon in Paddle's order of arguments, the weight in torch's."""

    def draw(self, d: Draw, name: str) -> Any:
        return d.pick(name, (OMIT, *EPSILONS))


@forked(
    "group_norm",
    x=Tensor(WIDE, lambda d: drawn_in_format(d, d.num_groups), fills=DATA_FILLS),
    num_groups=positive(1, 2, 3),
    epsilon=_EpsilonOrWeight(WIDE),
    weight=_affine_tensor(),
    bias=_affine_tensor(),
    data_format=one_of(*EVERY_FORMAT[1:]),
    aliases=ALIASES,
    terms=lambda a: a.x.size // max(len(a.x) * a.num_groups, 1),
)
def group_norm(
    x: Array, num_groups: int, epsilon: Any = 1e-5, weight: Any = None, bias: Any = None, data_format: str = "NCHW"
) -> Array:
    """Also takes torch's order: (input, num_groups, weight, bias, eps)."""
    if not isinstance(epsilon, int | float):
        last_is_epsilon = isinstance(bias, int | float)
        shift = bias if weight is None and not last_is_epsilon else weight
        weight, bias, epsilon = epsilon, shift, bias if last_is_epsilon else 1e-5
    require(x.ndim > 1, "x must have a batch and channels")
    x = channels_first(x, data_format)
    require(x.shape[1] % num_groups == 0, "num_groups must divide the channels")
    may_refuse(not x.shape[1], "there are no channels to group")
    return restored(_like(_scaled(_standardised_rows(x, len(x) * num_groups, epsilon), weight, bias), x), data_format)


class _Obsolete(Tensor):
    def draw(self, d: Draw, name: str) -> Any:
        return OMIT


def _instance_slopes(a: Any) -> dict[str, Array]:
    """The terms of the gradient of x. The rounding of the mean shifts every x - mean alike, and so adds to them."""
    mean, variance = _moments(a.x.astype(np.float64), tuple(range(2, a.x.ndim)))
    deviation = np.sqrt(variance + a.eps)
    shift = np.abs(mean) / deviation
    standardised = np.sqrt(variance) / deviation
    return {"x": _scaled((1 + shift * standardised) / deviation, a.weight, None)}


@forked(
    "instance_norm",
    x=Tensor(WIDE, drawn_in_format, fills=DATA_FILLS),
    running_mean=_Obsolete(WIDE, grad=OBSOLETE),
    running_var=_Obsolete(WIDE, grad=OBSOLETE, domain=(0.5, 2)),
    weight=_affine_tensor(),
    bias=_affine_tensor(),
    eps=EPSILONS[:1],
    data_format=["NC", "NCL", "NCDHW"],
    terms=lambda a: _in_a_channel(a) // max(len(a.x), 1),
    gradient_scale=because("the derivatives through x, its mean and its variance cancel", _instance_slopes),
)
def instance_norm(
    x: Array,
    running_mean: Array | None = None,
    running_var: Array | None = None,
    weight: Array | None = None,
    bias: Array | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.9,
    eps: float = 1e-5,
    data_format: str = "NCHW",
) -> Array:
    """The running statistics and use_input_stats are documented as obsolete: the input's own are always used."""
    if is_last(data_format):
        raise Unspecified("only formats with channels first are documented")
    require(2 <= x.ndim <= 5, "x must have 2 to 5 dimensions")
    return _like(_scaled(_standardised_rows(x, x.shape[0] * x.shape[1], eps), weight, bias), x)


@forked(
    "batch_norm",
    x=Tensor(WIDE, drawn_in_format, fills=DATA_FILLS),
    running_mean=Tensor(WIDE, _channels, grad=RUNNING, fills=("ties",)),
    running_var=Tensor(WIDE, _channels, grad=RUNNING, domain=(0.25, 3), fills=("tiny", "huge")),
    weight=_affine_tensor(),
    bias=_affine_tensor(),
    momentum=[0.75, 0.0],
    epsilon=EPSILONS,
    data_format=one_of(*EVERY_FORMAT),
    use_global_stats=[True, False],
    updates=("running_mean", "running_var"),
    terms=_in_a_channel,
)
def batch_norm(
    x: Array,
    running_mean: Array,
    running_var: Array,
    weight: Array | None = None,
    bias: Array | None = None,
    training: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    data_format: str = "NCHW",
    use_global_stats: bool | None = None,
) -> Any:
    """Momentum weighs the old statistics, and the running variance tracks the biased one."""
    require(2 <= x.ndim <= 5, "x must have 2 to 5 dimensions")
    x = channels_first(x, data_format)
    mean, variance = _vector(running_mean, x, "running_mean"), _vector(running_var, x, "running_var")
    uses_batch = training if use_global_stats is None else not use_global_stats
    if uses_batch and not is_empty(x):
        mean, variance = _moments(x if is_numpy(x) else x.to(running_mean.dtype), (0, *range(2, x.ndim)))
        running_mean = momentum * running_mean + (1 - momentum) * mean.flatten()
        running_var = momentum * running_var + (1 - momentum) * variance.flatten()
    y = _scaled((x - mean) / (variance + epsilon) ** 0.5, weight, bias)
    # An empty batch has no statistics, and nothing says whether inference on a batch's own tracks them.
    left_open = uses_batch and (is_empty(x) or not training)
    return restored(_like(y, x), data_format), *((None, None) if left_open else (running_mean, running_var))


@forked(
    "local_response_norm",
    x=Tensor(("float32", "float16"), drawn_in_format, fills=DATA_FILLS),
    size=positive(1, 2, 3, 5),
    alpha=[0.5],
    beta=[1.5],
    k=[2.0],
    data_format=one_of(*EVERY_FORMAT[1:]),
)
def local_response_norm(
    x: Array, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0, data_format: str = "NCHW"
) -> Array:
    """Alpha scales the sum of the squares, as documented. In torch it scales their mean."""
    require(x.ndim > 2, "x must have at least 3 dimensions")
    may_refuse(x.ndim > 5, "x has more than 5 dimensions")
    x = channels_first(x, data_format)
    if is_empty(x):
        return restored(x * 1, data_format)
    if is_numpy(x):
        near = [slice(max(at - size // 2, 0), at + (size + 1) // 2) for at in range(x.shape[1])]
        totals = np.stack([np.square(x[:, channels]).sum(1) for channels in near], 1)
    else:
        squares = torch_padded(x.square().movedim(1, -1), [(size // 2, (size - 1) // 2)])
        totals = squares.unfold(-1, size, 1).sum(-1).movedim(-1, 1)
    return restored(x / (k + alpha * totals) ** beta, data_format)


@local_response_norm.as_torch_does("alpha scales the sum of the squares, and not their mean")
def _(x: Array, size: int, alpha: float, beta: float, k: float, data_format: str) -> Array:
    return local_response_norm(x, size, alpha / size, beta, k, data_format)


def vector_norm(x: Array, p: float, axis: int, keepdim: bool) -> Array:
    if not x.ndim:
        return abs(x)
    if not x.shape[axis]:
        may_refuse(p < 0 or math.isinf(p), "an empty vector has no such norm")
        return x.sum(axis, keepdims=keepdim) + (math.inf if p < 0 else 0)
    norm = np.linalg.norm if is_numpy(x) else torch.linalg.vector_norm
    if not 1 < p < math.inf:
        return norm(x, p, axis, keepdim)
    scale = _magnitudes(x, axis)
    norms = norm(x / scale, p, axis, True) * scale
    return norms if keepdim else norms.squeeze(axis)


@forked(
    "normalize",
    x=Tensor(WIDE),
    p=[1, 3, 1.5, math.inf],
    axis=Axis("x"),
    epsilon=[4.0],
    aliases=ALIASES | {"dim": "axis"},
)
def normalize(x: Array, p: float = 2, axis: int = 1, epsilon: float = 1e-12) -> Array:
    """Divides by the norm or by epsilon, whichever is larger."""
    if is_empty(x):
        return x * 1
    return x / at_least(vector_norm(x, p, axis, True), epsilon)
