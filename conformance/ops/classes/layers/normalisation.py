"""Normalisation layers."""

import math
from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Choice, Draw, Tensor, Unspecified, dtype_of, may_refuse, require
from conformance.ops.classes.layers.common import Ranked, adapted, attr_for, channels, switch_for
from conformance.ops.families.common import FINITE_FILLS
from conformance.ops.families.dependent import Dependent
from conformance.ops.families.layers.common import FORMATS, drawn_in_format, one_of
from conformance.ops.families.layers.normalisation import DATA_FILLS, at_least, batch_norm
from conformance.spec.classes import declared_class
from conformance.spec.function_layers import layer
from conformance.spec.instances import Layer, States, buffer, method

_ATTRIBUTES = "weight_attr=None, bias_attr=None"
_BATCH_KEYS = ("weight", "bias", "_mean", "_variance")
_RUNNING = {"_mean": "running_mean", "_variance": "running_var"}
_TRACKING = "Momentum weighs the old statistics, and the running variance is biased. In torch both are the other way."
TRACKS_STATISTICS: dict[str, Any] = {
    "state": dict.fromkeys(_BATCH_KEYS, "num_features"),
    "renamed": _RUNNING,
    "conventions": _TRACKING,
    "num_features": channels,
}


def _has_instance_bias(d: Draw) -> bool:
    """A scale without a bias is rare, so only the sweep of arguments has one without the other."""
    return d.gives("bias") if d.aspect == "arguments" else d.weight is not None


def _declare_for(rank: int) -> None:
    first, last = FORMATS[rank]
    flat = ["NC"] if rank == 1 else []
    x = Ranked(WIDE, drawn_in_format, fills=DATA_FILLS, ranks=[len(name) for name in (first, *flat)])
    layer(
        f"BatchNorm{rank}D",
        "batch_norm",
        f"num_features, momentum=0.9, epsilon=1e-5, {_ATTRIBUTES}, data_format='{first}', use_global_stats=None",
        x=x,
        data_format=one_of(first, last, *flat),
        **TRACKS_STATISTICS,
    )
    layer(
        f"InstanceNorm{rank}D",
        "instance_norm",
        f"num_features, epsilon=1e-5, momentum=0.9, {_ATTRIBUTES}, data_format='{first}'",
        state={"scale": lambda a: None if a.weight_attr is False else [a.num_features], "bias": "num_features"},
        renamed={"scale": "weight", "epsilon": "eps"},
        fixed={"running_mean": None, "running_var": None},
        conventions="It has a scale and a bias by default, where torch has neither.",
        x=x,
        num_features=channels,
        bias=Dependent(WIDE, lambda d: [channels(d)], when=_has_instance_bias, fills=FINITE_FILLS),
        weight_attr=attr_for("weight"),
        data_format=Choice(first, *flat),
    )


for _rank in (1, 2, 3):
    _declare_for(_rank)

# A case has one process, so the statistics are those of its own batch.
layer(
    "SyncBatchNorm",
    "batch_norm",
    f"num_features, momentum=0.9, epsilon=1e-5, {_ATTRIBUTES}, data_format='NCHW'",
    data_format=one_of(*FORMATS[2]),
    **TRACKS_STATISTICS,
)


@adapted(
    batch_norm,
    data_format=one_of(*FORMATS[2]),
    use_global_stats=[True],
    trainable_statistics=lambda d: OMIT if d.use_global_stats else d.pick("trainable_statistics", (OMIT, True)),
    act=["relu"],
    dtype=lambda d: OMIT if d.x.dtype == "float32" else d.x.dtype,
)
def _batch_norm_with_activation(
    x: Array,
    training: bool = False,
    use_global_stats: bool = False,
    trainable_statistics: bool = False,
    act: str | None = None,
    dtype: str = "float32",
    **rest: Any,
) -> Any:
    """Outside training it uses the running statistics, unless they are trainable."""
    if act not in (None, "relu"):
        raise Unspecified(f"the declaration does not model the activation {act}")
    if use_global_stats and trainable_statistics and not training:
        raise Unspecified("the documentation has use_global_stats and trainable_statistics ask for opposite things")
    may_refuse(dtype_of(x) != dtype, "the input does not have the layer's dtype")
    uses_running = use_global_stats or not (training or trainable_statistics)
    y, *running = batch_norm(x, training=training, use_global_stats=uses_running, **rest)
    return at_least(y, 0) if act else y, *running


layer(
    "BatchNorm",
    _batch_norm_with_activation,
    "num_channels, act=None, *, momentum=0.9, epsilon=1e-5, param_attr=None, bias_attr=None, dtype='float32', "
    "data_layout='NCHW', use_global_stats=False, trainable_statistics=False",
    state=dict.fromkeys(_BATCH_KEYS, "num_channels")
    | {"weight": lambda a: None if a.param_attr is False else [a.num_channels]},
    renamed=_RUNNING | {"data_layout": "data_format"},
    conventions=_TRACKING,
    num_channels=channels,
    param_attr=attr_for("weight"),
)
layer(
    "GroupNorm",
    "group_norm",
    f"num_groups, num_channels, epsilon=1e-5, *, affine=True, {_ATTRIBUTES}, data_format='NCHW'",
    state=dict.fromkeys(("weight", "bias"), lambda a: [a.num_channels] if a.affine else None),
    num_channels=channels,
    affine=switch_for("weight", "bias"),
    weight_attr=attr_for("weight", "affine"),
    bias_attr=attr_for("bias", "affine"),
)


def _flat_shape(a: Any) -> list[int] | None:
    shape = a.normalized_shape
    if not a.elementwise_affine:
        return None
    return [shape if isinstance(shape, int) else math.prod(shape)]


LayerNorm = layer(
    "LayerNorm",
    "layer_norm",
    f"normalized_shape, epsilon=1e-5, *, elementwise_affine=True, bias=True, {_ATTRIBUTES}",
    state=dict.fromkeys(("weight", "bias"), _flat_shape),
    elementwise_affine=switch_for("weight", "bias"),
    has_bias=switch_for("bias"),
    weight_attr=attr_for("weight", "elementwise_affine"),
    bias_attr=attr_for("bias", "elementwise_affine", "has_bias"),
)
layer(
    "LocalResponseNorm",
    "local_response_norm",
    "size, alpha=1e-4, beta=0.75, k=1.0, data_format='NCHW'",
    conventions="Alpha is documented to scale the sum of the squares. In torch it scales their mean.",
)


def _power_vectors(a: Any) -> States:
    require(0 <= a.dim < len(a.weight_shape), "dim must be an axis of the weight")
    if 0 in a.weight_shape:
        raise Unspecified("an empty weight has no spectral norm")
    rows = a.weight_shape[a.dim]
    columns = math.prod(a.weight_shape) // rows
    return {"weight_u": buffer([rows], a.dtype), "weight_v": buffer([columns], a.dtype)}


def as_matrix(weight: Array, dim: int) -> Array:
    return weight.movedim(dim, 0).reshape(weight.shape[dim], -1)


def power_iterated(matrix: Array, u: Array, iterations: int) -> tuple[Array, Array]:
    """Estimates of the first singular vectors, with no gradient."""
    matrix, u = matrix.detach(), u.to(matrix.dtype)
    for _ in range(iterations):
        v = matrix.T @ u
        v = v / v.norm()
        u = matrix @ v
        u = u / u.norm()
    return u, v


def _spectral_shape(d: Draw) -> list[int]:
    return [d.dim(name) for name in "mnhw"[: d.pick("rank of the weight", (2, 3, 4))]]


@declared_class(
    "nn.SpectralNorm",
    state=_power_vectors,
    weight_shape=_spectral_shape,
    dim=[1],
    power_iters=[2, 5],
    eps=lambda d: OMIT if d.x.dtype == "float32" else 0.0,
    dtype=lambda d: OMIT if d.x.dtype == "float32" else d.x.dtype,
)
class SpectralNorm(Layer):
    """Each call starts from the stored u, where torch goes on from its last. As in the paper, u and v are constants."""

    def __init__(
        self, weight_shape: Any, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, dtype: str = "float32"
    ) -> None:
        if power_iters < 1 or eps > np.finfo(dtype).eps:
            raise Unspecified("the documentation gives no formula without iterations, or with an eps that counts")
        self.shape, self.dim, self.power_iters = tuple(weight_shape), dim, power_iters

    @method(x=Tensor(WIDE, _spectral_shape, fills=()), normwise=True)
    def __call__(self, x: Array) -> Array:
        if tuple(x.shape) != self.shape:
            raise Unspecified("the weight has another shape than the layer was made for")
        matrix = as_matrix(x, self.dim)
        u, v = power_iterated(matrix, self.state["weight_u"], self.power_iters)
        return x / (u @ matrix @ v)
