"""Rotary position embedding."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import FLOAT, Array, Draw, Tensor, Values, may_refuse, op, require, torch
from conformance.ops.families.dependent import Dependent, require_indices, require_rank, require_shape, size_of


def _angles(length: int, width: int, base: float, adjacent: bool) -> Any:
    """[position, feature]. The two features of a pair share their angle."""
    pairs = np.arange(width) // 2 if adjacent else np.arange(width) % max(width // 2, 1)
    return np.arange(length)[:, None] * base ** (-2 * pairs / max(width, 1))


def _positions_of(table: Any) -> int:
    return size_of(table, -2 if table.ndim == 2 else -3)


def _table(function: Callable[[Any], Any], **options: Any) -> Dependent:
    def values(v: Values) -> Any:
        width = size_of(v, -1)
        angles = _angles(_positions_of(v.spec), width, v.args.rotary_emb_base, v.args.use_neox_rotary_style)
        return np.resize(function(angles), v.shape)

    return Dependent(FLOAT, lambda d: d.shape_from("S 2*D | 1 S 1 2*D", "tables"), values=values, **options)


def _heads(d: Draw) -> tuple[int, ...]:
    return d.shape_from("S B H 2*D" if d.time_major else "B S H 2*D")


@op(
    "incubate.nn.functional.fused_rotary_position_embedding",
    q=Tensor(FLOAT, _heads),
    k=Tensor(FLOAT, _heads, optional=True),
    v=Tensor(FLOAT, _heads, optional=True),
    sin=_table(np.sin, when=lambda d: not d.use_neox_rotary_style or d.pick("tables given", (True, False))),
    cos=_table(np.cos, when=lambda d: d.sin is not None),
    position_ids=Dependent(
        ["int64"],
        "B S",
        values=lambda v: v.indices(v.shape[-1] if v.args.sin is None else _positions_of(v.args.sin)),
        when=lambda d: d.sin is not None,
        optional=True,
    ),
    rotary_emb_base=[100.0],
    outputs=lambda a: 1 + (a.k is not None) + (a.v is not None),
)
def rotary(
    q: Array,
    k: Array = None,
    v: Array = None,
    sin: Array = None,
    cos: Array = None,
    position_ids: Array = None,
    use_neox_rotary_style: bool = True,
    time_major: bool = False,
    rotary_emb_base: float = 10000.0,
) -> Any:
    """v is rotated too. The neox style pairs adjacent features, and the other pairs the two halves."""
    require_rank(q, "q", 4)
    batch, length = q.shape[1::-1] if time_major else q.shape[:2]
    width = q.shape[3]
    require(width % 2 == 0, "the features must pair up")
    if sin is None or cos is None:
        may_refuse(position_ids is not None or not use_neox_rotary_style, "this form needs sin and cos")
        angles = torch.from_numpy(_angles(length, width, rotary_emb_base, use_neox_rotary_style))
        sin, cos = angles.sin(), angles.cos()
    count = _positions_of(sin)
    require_shape(sin, "sin", (count, width), (1, count, 1, width))
    require_shape(cos, "cos", sin.shape)
    require_shape(position_ids, "position_ids", (batch, length))
    positions = torch.arange(length)[None] if position_ids is None else position_ids
    require_indices(positions, count, "positions")
    sin, cos = (table.reshape(count, 1, width)[positions.T if time_major else positions] for table in (sin, cos))

    def rotated(x: Array) -> Array:
        require(x.ndim == 4 and (*x.shape[:2], x.shape[3]) == (*q.shape[:2], width), "k and v must fit q")
        if use_neox_rotary_style:
            partner = torch.stack([-x[..., 1::2], x[..., ::2]], -1).flatten(3)
        else:
            partner = torch.cat([-x[..., width // 2 :], x[..., : width // 2]], -1)
        return (x * cos + partner * sin).to(x.dtype)

    return [None if x is None else rotated(x) for x in (q, k, v)]


@rotary.numpy
def _(
    q: Array, k: Array, v: Array, sin: Array, cos: Array, ids: Array, adjacent: bool, time_major: bool, base: float
) -> Any:
    length, width = q.shape[0 if time_major else 1], q.shape[3]
    turns = np.exp(1j * _angles(length, width, base, adjacent)) if sin is None or cos is None else cos + 1j * sin
    turns = turns.reshape(_positions_of(turns), 1, width)[np.arange(length)[None] if ids is None else ids]
    turns = turns.swapaxes(0, 1) if time_major else turns
    first, second = np.arange(width).reshape(-1, 2).T if adjacent else np.split(np.arange(width), 2)

    def rotated(x: Array) -> Array:
        out = x * turns.real
        out[..., first] -= x[..., second] * turns.imag[..., first]
        out[..., second] += x[..., first] * turns.imag[..., second]
        return out

    return [None if x is None else rotated(x) for x in (q, k, v)]
