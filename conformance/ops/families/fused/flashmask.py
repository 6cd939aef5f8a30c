"""FlashAttention under a mask that is given as bands of rows."""

from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    Array,
    Tensor,
    Unspecified,
    Values,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.attention import attend, dropout_law, heads_first, three_tensors
from conformance.ops.families.common import HALF
from conformance.ops.families.dependent import MILD_FILLS, require_rank, size_of


def _row_bounds(v: Values) -> Any:
    """Bands below and above the diagonal, which itself stays visible."""
    if len(v.shape) != 4:
        return 0
    rows, column = size_of(v.args.query, 1), np.arange(v.shape[2])[:, None]
    below = np.sort(v.rng.integers(np.minimum(column + 1, rows), rows + 1, (*v.shape[:3], 2)))
    above = np.sort(v.rng.integers(0, np.minimum(column, rows) + 1, (*v.shape[:3], 2)))
    both = np.concatenate([below, above], -1)
    return both[..., [0, 3] if v.shape[3] == 2 and not v.args.causal else np.arange(v.shape[3]) % 4]


def _flashmask(bounds: Any, rows: int, columns: int, causal: bool, window: Any) -> Any:
    row, column = np.arange(rows)[:, None], np.arange(columns)
    keep = (row + columns - rows >= column) | (not causal)
    if window is not None:
        require(bounds is None, "window_size and startend_row_indices exclude each other")
        before, after = (window, window) if isinstance(window, int) else (window[0], window[-1])
        return keep & (column >= row - before) & (column <= row + after)
    if bounds is None:
        return keep
    require(bounds.ndim == 4 and bounds.shape[2] == columns, "startend_row_indices needs a row for each key")
    require(bounds.shape[3] in ((1, 2) if causal else (2, 4)), "startend_row_indices has the wrong number of bounds")
    edges = np.moveaxis(np.asarray(bounds), 3, 0)[:, :, :, None]
    if len(edges) == 4:
        lower, upper = (row >= edges[0]) & (row < edges[1]), (row >= edges[2]) & (row < edges[3])
        return ~(lower | upper)
    if causal:
        return keep & ~((row >= edges[0]) & (row < (edges[1] if len(edges) == 2 else rows)))
    return (row < edges[0]) & (row >= edges[1])


def _flash_keys(query: Array, key: Array, bounds: Any, causal: bool, window: Any) -> Any:
    """Which keys each head and position sees."""
    keep = _flashmask(bounds, query.shape[1], key.shape[1], causal, window)
    if keep.ndim == 4 and keep.shape[1]:
        return np.repeat(keep, query.shape[2] // keep.shape[1], 1)
    return keep


def _flash_masks(a: Any, rows: int, columns: int) -> tuple[Any, Any]:
    return None, _flash_keys(a.query, a.key, a.startend_row_indices, a.causal, a.window_size)


FROM_ROUNDED_OUTPUT = because(
    "FlashAttention's backward pass subtracts the rounded output from each value",
    lambda a: np.abs(a.value).sum(-1).max(initial=0),
)
FLASH = Tensor(HALF, "B S H 32", domain=(-1, 1), fills=MILD_FILLS, last_block=1024)


@op(
    "nn.functional.flashmask_attention",
    query=FLASH,
    key=FLASH,
    value=FLASH,
    startend_row_indices=Tensor(
        ["int32"],
        lambda d: (d.dim("B"), 1, d.dim("S"), d.pick("bounds", (1, 2)) * (1 if d.causal else 2)),
        values=_row_bounds,
        optional=True,
    ),
    window_size=lambda d: d.pick("window", (OMIT, 1, (2, 1))) if d.startend_row_indices is None else OMIT,
    return_softmax_lse=[False],
    return_seed_offset=[False],
    softmax_scale=[None],
    gradient_scale=FROM_ROUNDED_OUTPUT,
    examples=[f"{three_tensors([2, 4, 2, 32], 'float16')}, dropout=0.25"],
    **dropout_law("dropout", "softmax_scale", _flash_masks),
)
def flashmask_attention(
    query: Array,
    key: Array,
    value: Array,
    startend_row_indices: Array = None,
    *,
    dropout: float = 0.0,
    causal: bool = False,
    window_size: Any = None,
    return_softmax_lse: bool = False,
    return_seed_offset: bool = False,
    fixed_seed_offset: Any = None,
    rng_name: str = "",
    training: bool = True,
    softmax_scale: float | None = None,
    block_mask: Any = None,
) -> Array:
    """Positions come before heads. As in FlashAttention, causal aligns the last query with the last key."""
    if block_mask is not None:
        raise Unspecified("the declaration does not model block_mask")
    if return_softmax_lse or return_seed_offset:
        raise Unspecified("the documentation gives the extra outputs no shape")
    require_rank(query, "query", 4)
    may_refuse(not key.numel(), "there is no key")
    q, k, v = heads_first(query, key, value)
    keep = torch.from_numpy(_flash_keys(query, key, startend_row_indices, causal, window_size))
    return attend(q, k, v, keep=keep, scale=softmax_scale, rate=dropout * training).swapaxes(1, 2)
