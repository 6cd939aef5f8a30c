"""Reading and writing where a mask is true."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.declare import (
    BOOL,
    Array,
    Draw,
    Tensor,
    Values,
    may_refuse,
    require,
    require_broadcast,
    torch,
)
from conformance.model.dtypes import is_float
from conformance.ops.families.common import USUAL, kind_rank
from conformance.ops.families.manipulation.common import moves, numpy_scalar, require_fits, torch_scalar

_MASK = Tensor(BOOL, "*", fills=("constant",))


def _as_mask(mask: Array) -> Array:
    require(mask.dtype == torch.bool, "the mask must be bool")
    return mask


@moves("masked_select", x=Tensor(USUAL, "*"), mask=_MASK, aliases={"input": "x"})
def masked_select(x: Array, mask: Array) -> Array:
    require_broadcast(x.shape, mask.shape)
    return torch.masked_select(x, _as_mask(mask))


@masked_select.numpy
def _(x: Array, mask: Array) -> Array:
    x, mask = np.broadcast_arrays(x, mask)
    return x[mask]


@moves("masked_fill", x=Tensor(USUAL, "*"), mask=_MASK, value=Tensor(USUAL, "", scalars=(2, -1.5, 0)), inplace=True)
def masked_fill(x: Array, mask: Array, value: Any) -> Array:
    """x and mask broadcast together."""
    filling = torch_scalar(value, x.dtype)
    may_refuse(filling.ndim or mask.dtype != torch.bool, "value is not 0-d, or the mask is not bool")
    shape = require_broadcast(x.shape, mask.shape)
    filling = filling.reshape(()) if filling.numel() == 1 else filling
    require_fits(filling.shape, shape, "value")
    return torch.where(mask.bool(), filling, x)


@masked_fill.numpy
def _(x: Array, mask: Array, value: Any) -> Array:
    filling = numpy_scalar(value, x.dtype)
    return np.where(mask, filling.reshape(()) if filling.size == 1 else filling, x)


def _mask_within_values(v: Values) -> Any:
    """True in no more places than there are values for."""
    try:
        copies = int(np.prod(np.broadcast_shapes(v.args.x.shape, v.shape))) // v.size
    except ValueError:
        copies = 1
    most = min(v.size, v.args.value.size // max(copies, 1))
    return v.rng.permutation(v.size) < v.rng.integers(most // 2, most + 1)


def _source_shape(d: Draw) -> Sequence[int]:
    forms: dict[str, Sequence[int]] = {
        "as x": d.x.shape,
        "one short": [max(d.x.size - 1, 0)],
        "more": [2, d.x.size + 1],
    }
    return forms[d.pick("values", list(forms))]


@moves(
    "masked_scatter",
    x=Tensor(USUAL),
    mask=Tensor(BOOL, "*", values=_mask_within_values, invalid=lambda d: [replace(d.mask, range=(1, 1))]),
    value=Tensor(USUAL, _source_shape),
    inplace=True,
)
def masked_scatter(x: Array, mask: Array, value: Array) -> Array:
    shape = require_broadcast(x.shape, mask.shape)
    may_refuse(shape != x.shape, "the mask is larger than x")
    require(_as_mask(mask).expand(shape).sum() <= value.numel(), "the mask is true more often than value has elements")
    return torch.masked_scatter(x.expand(shape), mask.expand(shape), value.to(x.dtype))


@masked_scatter.numpy
def _(x: Array, mask: Array, value: Array) -> Array:
    x, mask = np.broadcast_arrays(x, mask)
    result = x.copy()
    result[mask] = value.ravel()[: mask.sum()]
    return result


def _chosen_dtype(x: Any, y: Any) -> Any:
    kinds = {torch.as_tensor(side).is_floating_point() or torch.as_tensor(side).is_complex() for side in (x, y)}
    may_refuse(len(kinds) > 1, "an integer is mixed with a float")
    if isinstance(x, torch.Tensor) and isinstance(y, torch.Tensor):
        may_refuse(x.dtype != y.dtype and True not in kinds, "integer tensors are not promoted")
        return torch.promote_types(x.dtype, y.dtype)
    may_refuse(True not in kinds and torch.result_type(x, y) != torch.int64, "integers are not promoted")
    return torch.result_type(x, y)


def _numpy_dtype(x: Any, y: Any) -> Any:
    """Floats outrank integers, and within a kind tensors outrank numbers."""

    def rank(side: Any) -> tuple[int, bool, int]:
        dtype = np.asarray(side).dtype
        return kind_rank(dtype.name), isinstance(side, np.ndarray), dtype.itemsize

    winner = max(x, y, key=rank)
    if not isinstance(winner, np.ndarray):
        return {float: np.float32, complex: np.complex64}.get(type(winner), type(winner))
    if rank(x) == rank(y) and x.dtype != y.dtype:
        return np.float32 if is_float(x.dtype.name) else np.int16
    return np.complex128 if winner.dtype.kind == "c" and (2, True, 8) in (rank(x), rank(y)) else winner.dtype


class _Branch(Tensor):
    def draw(self, d: Draw, name: str) -> Any:
        if (
            self.optional
            and d.aspect in ("arguments", "zero-size")
            and d.pick("branches", (True, True, True, False)) is False
        ):
            return d.default(name)
        if self.scalars and d.aspect in ("arguments", "dtypes") and d.pick(f"{name} scalar", (False, True)):
            return d.pick(name, self.scalars if is_float(d.dtype_from(self.dtypes, name)) else (2, -1))
        return self.draw_tensor(d, name)


_BRANCH = _Branch(USUAL, "*", optional=True, scalars=(0.1, -2.0))


@moves("where", condition=_MASK, x=_BRANCH, y=_BRANCH, aliases={"input": "x", "other": "y"}, promotes=True)
def where(condition: Array, x: Any = None, y: Any = None) -> Any:
    """With the condition alone, the indices where it is true. Two tensors promote; a number takes a tensor's dtype."""
    require((x is None) == (y is None), "x and y must be given together")
    if x is None:
        may_refuse(not condition.ndim, "a 0-d condition has no indices")
        return torch.nonzero(condition, as_tuple=True)
    require_broadcast(condition.shape, *(getattr(side, "shape", ()) for side in (x, y)))
    dtype = _chosen_dtype(x, y)
    return torch.where(_as_mask(condition), torch_scalar(x, dtype), torch_scalar(y, dtype))


@where.numpy
def numpy_where(condition: Array, x: Any, y: Any) -> Any:
    if x is None:
        return np.nonzero(np.atleast_1d(condition))
    dtype = _numpy_dtype(x, y)
    return np.where(condition, numpy_scalar(x, dtype), numpy_scalar(y, dtype))


@moves("where_", condition=_MASK, x=Tensor(USUAL), y=Tensor(USUAL, "*"), writes="x")
def where_(condition: Array, x: Array, y: Array) -> Array:
    """The result is written to x, not to the condition."""
    may_refuse(not isinstance(y, torch.Tensor), "the in-place form takes tensors only")
    return where(condition, x, y)


where_.numpy(numpy_where)
