"""Layers of other modules that only store the arguments of a declared function."""

from functools import partial
from typing import Any

from conformance.declare import WIDE, Array, Draw, Param, Unspecified, Values, may_refuse
from conformance.ops.classes.layers.common import adapted
from conformance.ops.classes.layers.normalisation import TRACKS_STATISTICS
from conformance.ops.families.dependent import FINITE_FILLS, Dependent
from conformance.ops.families.layers.common import per_axis
from conformance.ops.families.layers.normalisation import batch_norm
from conformance.ops.families.sparse.stored import coo
from conformance.spec.function_layers import layer

_sparse = partial(layer, module="sparse.nn")
_vision = partial(layer, module="vision.ops")
_compat = partial(layer, module="compat.nn")

_sparse("ReLU", ":sparse.nn.functional.relu", "")
_sparse("ReLU6", ":sparse.nn.functional.relu6", "")
_sparse("LeakyReLU", ":sparse.nn.functional.leaky_relu", "negative_slope=0.01")
_sparse("Softmax", ":sparse.nn.functional.softmax", "axis=-1")
_sparse(
    "MaxPool3D",
    ":sparse.nn.functional.max_pool3d",
    "kernel_size, stride=None, padding=0, *, ceil_mode=False, data_format='NDHWC'",
)

_CONVOLUTION = "in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1"


def _declare_sparse_convolution(name: str, function: str, rank: int, layout: str) -> None:
    def weight_shape(a: Any) -> list[int]:
        return [*per_axis(a.kernel_size, rank, "kernel_size"), a.in_channels // a.groups, a.out_channels]

    def kernel_size(d: Draw) -> list[int]:
        return list(d.weight.shape[:rank])

    _sparse(
        name,
        f":sparse.nn.functional.{function}",
        f"{_CONVOLUTION}, groups=1, *, weight_attr=None, bias_attr=None, data_format='{layout}'",
        state={"weight": weight_shape, "bias": "out_channels"},
        in_channels=lambda d: d.weight.shape[-2],
        out_channels=lambda d: d.weight.shape[-1],
        kernel_size=kernel_size,
    )


for _rank, _layout in ((2, "NHWC"), (3, "NDHWC")):
    _declare_sparse_convolution(f"Conv{_rank}D", f"conv{_rank}d", _rank, _layout)
    _declare_sparse_convolution(f"SubmConv{_rank}D", f"subm_conv{_rank}d", _rank, _layout)


def _some_sites(v: Values) -> Array:
    return v.filled() * (v.rng.random((*v.shape[:-1], 1)) < 0.6)


_LEFT_OUT = ("neither", "neither again", "weight", "bias")


def _affine(name: str) -> Dependent:
    """A target that cannot do without it would fail most cases, so only the sweep of arguments leaves it out."""
    return Dependent(
        WIDE, "C", when=lambda d: d.aspect != "arguments" or d.pick("left out", _LEFT_OUT) != name, fills=FINITE_FILLS
    )


@adapted(
    batch_norm,
    x=coo(WIDE, "N D H W C", values=_some_sites, form="coo rows", fills=()),
    weight=_affine("weight"),
    bias=_affine("bias"),
    data_format=Param(),
)
def _batch_norm_of_sites(x: Array, data_format: str = "NDHWC", **rest: Any) -> Any:
    """The batch is the stored sites. The others stay 0."""
    if data_format not in ("NDHWC", "NHWC") or x.ndim != len(data_format):
        raise Unspecified("only the layouts NDHWC and NHWC are documented")
    is_stored = (x != 0).any(-1)
    may_refuse(not is_stored.any(), "no site is stored")
    sites, *running = batch_norm(x[is_stored], data_format="NC", **rest)
    y = x * 0
    y[is_stored] = sites
    return y, *running


_NORMALISATION = "num_features, momentum=0.9, epsilon=1e-5, weight_attr=None, bias_attr=None"
_sparse(
    "BatchNorm",
    _batch_norm_of_sites,
    f"{_NORMALISATION}, data_format='NDHWC', use_global_stats=None",
    **TRACKS_STATISTICS,
)
_sparse(
    "SyncBatchNorm",
    _batch_norm_of_sites,
    f"{_NORMALISATION}, data_format='NCHW'",
    data_format=lambda d: "NDHWC",
    **TRACKS_STATISTICS,
)

_vision("RoIPool", ":vision.ops.roi_pool", "output_size, spatial_scale=1.0")
_vision("PSRoIPool", ":vision.ops.psroi_pool", "output_size, spatial_scale=1.0")
_vision("RoIAlign", ":vision.ops.roi_align", "output_size, spatial_scale=1.0", called=["aligned"])
_vision(
    "DeformConv2D",
    ":vision.ops.deform_conv2d",
    f"{_CONVOLUTION}, deformable_groups=1, groups=1, weight_attr=None, bias_attr=None",
    state={
        "weight": lambda a: [a.out_channels, a.in_channels // a.groups, *per_axis(a.kernel_size, 2, "kernel_size")],
        "bias": "out_channels",
    },
    in_channels=lambda d: d.weight.shape[1] * d.groups,
    out_channels=lambda d: d.weight.shape[0],
    kernel_size=lambda d: list(d.weight.shape[2:]),
)

_compat("Softmax", ":compat.nn.functional.softmax", "dim=None")
_compat("Unfold", ":compat.nn.functional.unfold", "kernel_size, dilation=1, padding=0, stride=1")

layer(
    "FusedDropoutAdd",
    ":incubate.nn.functional.fused_dropout_add",
    "p=0.5, mode='upscale_in_train'",
    module="incubate.nn",
)
layer(
    "FusedLinear",
    ":incubate.nn.functional.fused_linear",
    "in_features, out_features, weight_attr=None, bias_attr=None, transpose_weight=False",
    module="incubate.nn",
    state={
        "weight": lambda a: [a.out_features, a.in_features] if a.transpose_weight else [a.in_features, a.out_features],
        "bias": "out_features",
    },
    in_features=lambda d: d.weight.shape[int(d.transpose_weight)],
    out_features=lambda d: d.weight.shape[1 - d.transpose_weight],
)
