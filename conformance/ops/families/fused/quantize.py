"""Weight quantisation."""

from typing import Any

import numpy as np

from conformance.declare import Array, Choice, Tensor, Unspecified, may_refuse, op, require, torch
from conformance.ops.families.dependent import MILD_FILLS, require_rank

LARGEST_LEVEL = {"weight_only_int8": 127, "weight_only_int4": 7, "llm.int8": 127}


def _levels_fit(out: list[Any], a: Any) -> dict[str, Any]:
    if a.algo != "llm.int8" or a.group_size > 0:
        return {}
    levels, scale = out
    slack = scale / 2 + np.abs(a.x) / 2**7  # half a level, and the rounding of a bfloat16 scale
    return {"the levels times the scale give x back": np.abs(levels.T * scale - a.x) <= slack}


@op(
    "nn.quant.weight_quantize",
    x=Tensor(["float16", "bfloat16"], "128*K 32*N", fills=MILD_FILLS),
    algo=Choice("weight_only_int4", "llm.int8", invalid=["int8"]),
    arch=lambda d: d.pick("arch", (75, 80, 86)),
    group_size=lambda d: d.pick("group_size", (-1, 64, 128)) if d.algo != "llm.int8" else -1,
    grad=False,
    loose=(0,),
    undefined=lambda a: not len(a.x),  # nothing has no largest magnitude
    properties=_levels_fit,
    also_dtypes=lambda a: ("float32",),
)
def weight_quantize(x: Array, algo: str = "weight_only_int8", arch: int | None = None, group_size: int = -1) -> Any:
    """A scale is its column's, or group's, largest magnitude over the largest level, in float32 or x's dtype.
    The weight-only levels are packed for each GPU in an undocumented order, so only their shape is judged.
    """
    if algo in ("w4a8", "w4afp8"):
        raise Unspecified(f"the documentation does not describe {algo}")
    require(algo in LARGEST_LEVEL, f"{algo!r} is no algorithm")
    require(group_size in (-1, 64, 128), "group_size must be -1, 64 or 128")
    require_rank(x, "x", 2)
    may_refuse(arch is None, "without a GPU there is no arch to default to")
    may_refuse(len(x) % 64 or x.shape[1] % 16, "the packed layout needs whole tiles")
    groups = [x] if group_size < 0 else x.split(group_size)[: -(-len(x) // group_size)]
    scales = x.new_zeros(len(groups), x.shape[1])
    for index, group in enumerate(groups if len(x) else ()):
        scales[index] = group.abs().amax(0) / LARGEST_LEVEL[algo]
    levels = (
        (x / scales.repeat_interleave(max(group_size, len(x) * (group_size < 0)), 0)[: len(x)]).round().to(torch.int8).T
    )
    if algo == "weight_only_int4":
        levels = levels[1::2] << 4 | levels[:-1:2] & 15
    return levels, scales[0] if group_size < 0 else scales
