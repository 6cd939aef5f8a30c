"""Pooling with sliding windows, and unpooling."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    WIDE,
    Array,
    Draw,
    Drawn,
    Tensor,
    Values,
    because,
    may_refuse,
    require,
    torch,
)
from conformance.ops.families.common import INPUT, NO_BFLOAT
from conformance.ops.families.layers.common import (
    FORMATS,
    Checked,
    channels_first,
    drawn_batch,
    drawn_sizes,
    forked,
    images,
    is_empty,
    is_last,
    is_numpy,
    one_of,
    per_axis,
    restored,
    spatial_shape,
)
from conformance.ops.families.layers.regions import divided, mask_properties, maxima, sums, volumes
from conformance.ops.families.layers.windows import Sliding, drawn_padding, drawn_room, read_padding, steps


def _mask_dtypes(a: Any) -> tuple[str, ...]:
    return ("int32",) if a.return_mask else ()


MASKED: dict[str, Any] = dict(
    exact=True, selects=True, loose=(1,), also_dtypes=because("the documentation gives the mask no dtype", _mask_dtypes)
)
NO_LARGEST = "a window that holds padding alone has no largest element"


def _format(a: Any) -> str | None:
    return getattr(a, "data_format", None)


def _sliding(
    sizes: Sequence[int], kernel_size: Any, stride: Any, padding: Any, ceil_mode: bool, data_format: str | None
) -> Sliding:
    kernel = per_axis(kernel_size, len(sizes), "kernel_size")
    strides = kernel if stride is None else per_axis(stride, len(sizes), "stride")
    may_refuse(ceil_mode and isinstance(padding, str), "a padding algorithm sets the output's size itself")
    return Sliding(sizes, kernel, strides, read_padding(padding, sizes, kernel, strides, data_format), ceil_mode)


def _windows_of(a: Any) -> Sliding:
    sizes = spatial_shape(a.x.shape, _format(a))
    return _sliding(sizes, a.kernel_size, a.stride, a.padding, a.ceil_mode, _format(a))


def _vacant(a: Any) -> Array:
    """Windows that hold padding alone."""
    return restored((volumes(_windows_of(a).bounds()) == 0)[None, None], _format(a))


def _pooling(rank: int, dtypes: Sequence[str] = WIDE, formats: bool = True, **tensor: Any) -> dict[str, Any]:
    def shape(d: Draw) -> list[int]:
        return drawn_batch(d, drawn_room(d, per_axis(d.kernel_size, rank, "kernel_size")), _format(d))

    def padding(d: Draw) -> Any:
        drawn = drawn_padding(d, rank, _format(d), () if d.ceil_mode else ("SAME", "valid"))
        return OMIT if 1 in per_axis(d.kernel_size, rank, "kernel_size") else drawn

    return dict(
        x=Tensor(dtypes, shape, **tensor),
        kernel_size=steps("kernel_size", rank, required=True, numbers=(2, 3)),
        stride=steps("stride", rank),
        padding=Drawn(padding, invalid=["full", [1] * (2 * rank + 1)]),
        **({"data_format": one_of(*FORMATS[rank])} if formats else {}),
    )


def _max_pooling(rank: int) -> dict[str, Any]:
    return dict(
        return_mask=lambda d: OMIT if is_last(_format(d)) else d.pick("return_mask", (OMIT, True)),
        properties=lambda out, a: mask_properties(out, channels_first(a.x, _format(a)), _windows_of(a).bounds()),
        undefined=because(NO_LARGEST, _vacant),
        **_pooling(rank, formats=rank > 1, undocumented=["float16"] if rank == 3 else []),
        **MASKED,
    )


@forked("max_pool1d", **_max_pooling(1))
def max_pool1d(
    x: Array, kernel_size: Any, stride: Any = None, padding: Any = 0, return_mask: bool = False, ceil_mode: bool = False
) -> Any:
    """With ceil_mode no window is dropped; one that holds padding alone may give anything."""
    x = images(x, 1)
    return maxima(x, _sliding(x.shape[2:], kernel_size, stride, padding, ceil_mode, None).bounds(), return_mask)


def _declare_max_pool(rank: int) -> None:
    @forked(f"max_pool{rank}d", **_max_pooling(rank))
    def max_pool(
        x: Array,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        return_mask: bool = False,
        ceil_mode: bool = False,
        data_format: str = FORMATS[rank][0],
    ) -> Any:
        """With ceil_mode no window is dropped; one that holds padding alone may give anything. The mask holds flat
        spatial indices, and needs channels first."""
        require(not (return_mask and is_last(data_format)), "return_mask needs channels first")
        x = images(x, rank, data_format)
        bounds = _sliding(x.shape[2:], kernel_size, stride, padding, ceil_mode, data_format).bounds()
        return maxima(x, bounds, True) if return_mask else restored(maxima(x, bounds), data_format)


def _means(x: Array, windows: Sliding, exclusive: bool) -> Array:
    return divided(sums(x, windows.bounds()), volumes(windows.bounds(with_padding=not exclusive)))


@forked("avg_pool1d", **_pooling(1, NO_BFLOAT, formats=False))
def avg_pool1d(
    x: Array, kernel_size: Any, stride: Any = None, padding: Any = 0, exclusive: bool = True, ceil_mode: bool = False
) -> Array:
    """Padding counts in the divisor unless `exclusive`; the overhang of ceil_mode never does. A window that holds
    padding alone gives 0, since the padding is zeros."""
    x = images(x, 1)
    return _means(x, _sliding(x.shape[2:], kernel_size, stride, padding, ceil_mode, None), exclusive)


def _declare_avg_pool(rank: int) -> None:
    divisor = Checked(4, valid=lambda divisor: divisor != 0, rule="other than 0")

    @forked(f"avg_pool{rank}d", divisor_override=divisor, **_pooling(rank, undocumented=["float16"]))
    def avg_pool(
        x: Array,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        exclusive: bool = True,
        divisor_override: float | None = None,
        data_format: str = FORMATS[rank][0],
    ) -> Array:
        """Padding counts in the divisor unless `exclusive`; the overhang of ceil_mode never does. A window that
        holds padding alone gives 0, since the padding is zeros."""
        x = images(x, rank, data_format)
        windows = _sliding(x.shape[2:], kernel_size, stride, padding, ceil_mode, data_format)
        if divisor_override is None:
            return restored(_means(x, windows, exclusive), data_format)
        return restored(sums(x, windows.bounds()) / divisor_override, data_format)


def _bases(v: Values) -> Array:
    """Only even powers are defined, and have a root, for numbers of either sign."""
    return v.filled() if v.array("norm_type") % 2 == 0 else np.abs(v.filled())


def _declare_lp_pool(rank: int) -> None:
    @forked(
        f"lp_pool{rank}d",
        norm_type=Checked(2, 1, 3.0, 1.5, math.inf, valid=bool, rule="other than 0", invalid=[0]),
        aliases=INPUT,
        undefined=because(
            "a window that holds padding alone has no infinite or negative norm",
            lambda a: _vacant(a) & (not 0 < a.norm_type < math.inf),
        ),
        **_pooling(rank, NO_BFLOAT if rank == 1 else WIDE, values=_bases, fills=("special", "constant")),
    )
    def lp_pool(
        x: Array,
        norm_type: float,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        data_format: str = FORMATS[rank][0],
    ) -> Array:
        """The root of the sum of powers, with no absolute value. An infinite norm_type gives its limit, the largest
        or smallest element. A boolean in the place of padding is ceil_mode."""
        if isinstance(padding, bool):
            padding, ceil_mode = 0, padding
        x = images(x, rank, data_format)
        bounds = _sliding(x.shape[2:], kernel_size, stride, padding, ceil_mode, data_format).bounds()
        if math.isinf(norm_type):
            return restored(maxima(x, bounds) if norm_type > 0 else -maxima(-x, bounds), data_format)
        return restored(sums(x**norm_type, bounds) ** (1 / norm_type), data_format)


def _unpooled_sizes(sizes: Sequence[int], kernel_size: Any, stride: Any, padding: Any, output_size: Any) -> list[int]:
    rank = len(sizes)
    kernel, pads = per_axis(kernel_size, rank, "kernel_size"), per_axis(padding, rank, "padding", least=0)
    strides = kernel if stride is None else per_axis(stride, rank, "stride")
    usual = [(size - 1) * step - 2 * pad + span for size, step, pad, span in zip(sizes, strides, pads, kernel)]
    may_refuse(0 in sizes, "a spatial axis is empty")
    if output_size is None:
        require(all(new > 0 or not old for new, old in zip(usual, sizes)), "the padding leaves no output")
        return [max(size, 0) for size in usual]
    require(len(output_size) in (rank, rank + 2), f"output_size must have {rank} or {rank + 2} items")
    wanted = per_axis(output_size[-rank:], rank, "output_size", least=0)
    far = any(abs(size - near) >= step for size, near, step in zip(wanted, usual, strides))
    may_refuse(far, "pooling an input of output_size would not give the size of x")
    return wanted


def _places(v: Values) -> Array:
    """Distinct within each channel, since the result is undefined otherwise."""
    a, count = v.args, math.prod(v.shape[2:])
    room = math.prod(_unpooled_sizes(v.shape[2:], a.kernel_size, a.stride, a.padding, v.array("output_size")))
    keys = v.rng.random((math.prod(v.shape[:2]), max(room, count)))
    return keys.argsort(-1)[:, :count] % max(room, 1)


def _scattered(x: Array, indices: Array, room: int) -> Array:
    shape = (*x.shape[:2], math.prod(x.shape[2:]))
    if is_numpy(x):
        y = np.zeros((*shape[:2], room), x.dtype)
        np.put_along_axis(y, indices.reshape(shape), x.reshape(shape), -1)
        return y
    return torch.scatter(x.new_zeros((*shape[:2], room)), -1, indices.reshape(shape).long(), x.reshape(shape))


def _declare_unpool(rank: int) -> None:
    def output_size(d: Draw) -> Any:
        sizes = _unpooled_sizes(d.x.shape[2:], d.kernel_size, d.stride, d.padding, None)
        grown = [size + (d.stride != 1 and not isinstance(d.stride, list)) for size in sizes]
        forms = {"default": OMIT, "spatial": grown, "whole": [*d.x.shape[:2], *sizes]}
        return forms[d.pick("output_size", list(forms))]

    def made_size(v: Values) -> Any:
        a = v.args
        sizes = [*a.x.shape[:2], *_unpooled_sizes(a.x.shape[2:], a.kernel_size, a.stride, a.padding, None)]
        return sizes[v.item - len(v.siblings)] if len(v.siblings) > 1 else sizes[-v.size :]

    @forked(
        f"max_unpool{rank}d",
        x=Tensor((*WIDE, "int64"), lambda d: drawn_batch(d, drawn_sizes(d, rank), None)),
        indices=Tensor(INDEX, lambda d: d.x.shape, values=_places),
        kernel_size=Drawn(lambda d: d.pick("kernel_size", (2, 3, [3, 2, 2][:rank])), invalid=[0]),
        stride=Drawn(lambda d: d.pick("stride", (OMIT, 2, 1, [2, 1, 2][:rank])), invalid=[0]),
        padding=lambda d: d.pick("padding", (OMIT, 1)) if d.kernel_size == 3 else OMIT,
        data_format=one_of(FORMATS[rank][0]),
        output_size=Drawn(output_size, values=made_size),
        exact=True,
    )
    def max_unpool(
        x: Array,
        indices: Array,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        data_format: str = FORMATS[rank][0],
        output_size: Any = None,
    ) -> Array:
        """Indices are flat within a channel. Of an output_size for every axis, only the spatial sizes count."""
        x = images(x, rank)
        require(tuple(indices.shape) == tuple(x.shape), "indices must have the shape of x")
        sizes = _unpooled_sizes(x.shape[2:], kernel_size, stride, padding, output_size)
        room = math.prod(sizes)
        require(is_empty(x) or (indices.min() >= 0 and indices.max() < room), "an index is out of range")
        return _scattered(x, indices, room).reshape((*x.shape[:2], *sizes))


for _rank in (1, 2, 3):
    _declare_unpool(_rank)
for _rank in (1, 2):
    _declare_lp_pool(_rank)
    _declare_max_pool(_rank + 1)
    _declare_avg_pool(_rank + 1)
