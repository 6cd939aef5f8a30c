"""Weight quantisation."""

from typing import Any

import numpy as np

from conformance.declare import Array, Choice, Tensor, Unspecified, because, may_refuse, op, require, torch
from conformance.ops.families.dependent import MILD_FILLS, require_rank

LARGEST_LEVEL = {"weight_only_int8": 127, "weight_only_int4": 7, "llm.int8": 127}


# The weight-only kernels store a level with this offset, as an unsigned number.
UNSIGNED_OFFSET = {"weight_only_int8": 128, "weight_only_int4": 8}
SCALE_ERROR = 2.0**-7  # the levels may come from a scale that was rounded to bfloat16


def _row_scales(scales: Array, rows: int, group_size: int) -> Array:
    """For torch and NumPy alike: the scale of each element of x."""
    if group_size < 0:
        return scales
    return scales[np.arange(rows) // group_size]


def _levels_fit(out: list[Any], a: Any) -> dict[str, Any]:
    if not a.x.size:
        return {}
    levels, scales = out[0].T.astype(np.int64), _row_scales(out[1], len(a.x), a.group_size)
    exact = a.x / scales
    slack = 0.5 + np.abs(exact) * SCALE_ERROR
    # Any level times a scale of 0 gives its group's zeros back.
    low = np.where(np.isfinite(exact), exact - slack, -np.inf)
    high = np.where(np.isfinite(exact), exact + slack, np.inf)
    if a.algo == "llm.int8":
        return {"the levels times the scale give x back": (low <= levels) & (levels <= high)}
    low, high = np.sort(low, None), np.sort(high, None)
    readings = [np.sort(reading, None) for reading in (levels, levels % 256 - UNSIGNED_OFFSET[a.algo])]
    fits = any(np.all((low <= reading) & (reading <= high)) for reading in readings)
    return {"the levels are those of x over the scale, in some order": fits}


@op(
    "nn.quant.weight_quantize",
    x=Tensor(["float16", "bfloat16"], "128*K 32*N", fills=MILD_FILLS),
    algo=Choice("weight_only_int4", "llm.int8", invalid=["int8"]),
    arch=lambda d: d.pick("arch", (75, 80, 86)),
    group_size=lambda d: d.pick("group_size", (-1, 64, 128)) if d.algo != "llm.int8" else -1,
    grad=because("the levels are integers, and the scale is a constant for reading them", False),
    loose=(0,),
    undefined=because("an empty column has no largest magnitude", lambda a: not len(a.x)),
    properties=_levels_fit,
)
def weight_quantize(x: Array, algo: str = "weight_only_int8", arch: int | None = None, group_size: int = -1) -> Any:
    """A scale is its column's, or group's, largest magnitude over the largest level. As documented, it is float32,
    and the levels have the shape of x transposed. Each GPU has its own order of the weight-only levels.
    """
    if algo in ("w4a8", "w4afp8"):
        raise Unspecified(f"the documentation does not describe {algo}")
    require(algo in LARGEST_LEVEL, f"{algo!r} is no algorithm")
    require(group_size in (-1, 64, 128), "group_size must be -1, 64 or 128")
    require_rank(x, "x", 2)
    may_refuse(arch is None, "without a GPU there is no arch to default to")
    may_refuse(len(x) % 64 or x.shape[1] % 16, "the packed layout needs whole tiles")
    x = x.to(torch.get_default_dtype())
    groups = [x] if group_size < 0 else x.split(group_size)[: -(-len(x) // group_size)]
    scales = x.new_zeros(len(groups), x.shape[1])
    for index, group in enumerate(groups if len(x) else ()):
        scales[index] = group.abs().amax(0) / LARGEST_LEVEL[algo]
    if group_size < 0:
        scales = scales[0]
    return (x / _row_scales(scales, len(x), group_size)).round().to(torch.int8).T, scales
