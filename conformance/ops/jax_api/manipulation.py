"""jax.numpy's functions that make arrays, or move their elements."""

from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    Array,
    Axis,
    Draw,
    Tensor,
    Unspecified,
    dtype_of,
    may_refuse,
    require,
    torch,
    typed,
)
from conformance.ops.jax_api.promotion import WEAK, common
from conformance.ops.jax_api.reuse import reuse


def _new_shape(d: Draw) -> list[int]:
    shape, size = list(d.x.shape), d.x.size
    forms = {"flat": [size], "reversed": shape[::-1], "with 1": [1, *shape], "with -1": [-1, *shape[-1:]]}
    return forms[d.pick("shape", list(forms))]


def _unit_axes(d: Draw) -> Any:
    ones = [axis for axis, size in enumerate(d.x.shape) if size == 1]
    return d.pick("axis", (OMIT, tuple(ones), *ones[:1], *(axis - d.x.ndim for axis in ones[-1:])))


def _cuts(d: Draw) -> Any:
    length = d.x.shape[d.axis]
    return d.pick("cuts", (1, max(length, 1) if length < 9 else 1, [length // 2], (length // 3, length)))


def _repeated(a: Array, repeats: Any, axis: int | None) -> Array:
    require(np.min(repeats, initial=0) >= 0, "a count is negative")
    return np.repeat(a, repeats, axis)


def _permuted(a: Array, axes: Any) -> Array:
    may_refuse(min(axes, default=0) < 0, "the standard's permutation has no negative axes")
    return np.transpose(a, axes)


reuse("reshape", "reshape", lambda a, shape: a.reshape(shape), shape=_new_shape)
reuse("ravel", "ravel", lambda a: ...)
reuse("squeeze", "squeeze", lambda a, axis=None: ..., axis=_unit_axes)
reuse("expand_dims", "unsqueeze", lambda a, axis: ...)
reuse("transpose", "permute", lambda a, axes=None: a.permute(axes or [*range(a.ndim)][::-1]), names={"axes": "dims"})
reuse("permute_dims", "permute", lambda a, /, axes: ..., by_numpy=_permuted)
reuse("matrix_transpose linalg.matrix_transpose", "matrix_transpose", lambda x, /: ...)
reuse("moveaxis", "moveaxis", lambda a, source, destination: ...)
reuse("swapaxes", "clone", lambda a, axis1, axis2: a.swapaxes(axis1, axis2), axis1=Axis("x"), axis2=Axis("x"))
reuse("flip", "flip", lambda m, axis=None: m.flip([*range(m.ndim)]) if axis is None else ...)
reuse("roll", "roll", lambda a, shift, axis=None: ...)
reuse("rot90", "rot90", lambda m, k=1, axes=(0, 1): ..., axes=[(1, 0), (0, -1), (-2, -1)])
reuse("tile", "tile", lambda A, reps: ...)
reuse("repeat", "repeat_interleave", lambda a, repeats, axis=None: ..., by_numpy=_repeated)
reuse("broadcast_to", "broadcast_to", lambda array, shape: ..., shape=lambda d: tuple(d.leading()))
reuse("copy", "clone", lambda a: ...)
reuse("diag", "diag", lambda v, k=0: ...)
reuse("diagonal", "diagonal", lambda a, offset=0, axis1=0, axis2=1: ...)
reuse("linalg.diagonal", "diagonal", lambda x, /, *, offset=0: x.diagonal(offset, -2, -1))
for _name in ("tril", "triu"):
    reuse(_name, _name, lambda m, k=0: ...)

reuse("concatenate", "concat", lambda arrays, axis=0: ...)
reuse("concat", "concat", lambda arrays, /, *, axis=0: ...)
reuse("stack", "stack", lambda arrays, axis=0: ...)
for _name in ("vstack", "hstack", "dstack", "column_stack"):
    reuse(_name, _name, lambda tup: ...)
reuse("unstack", "unstack", lambda x, /, *, axis=0: ...)
for _name in ("split", "array_split"):
    reuse(_name, "tensor_split", lambda ary, indices_or_sections, axis=0: ..., indices_or_sections=_cuts)


def _each_as_it_was(results: Any, arrays: Any) -> Any:
    dtypes = [common([WEAK.get(type(array)) or dtype_of(array)]) for array in arrays]
    return [typed(result, dtype) for result, dtype in zip(results, dtypes)]


reuse(
    "broadcast_arrays",
    "broadcast_tensors",
    lambda *args: torch.broadcast_tensors(*args),
    None,
    by_numpy=lambda *args: _each_as_it_was(np.broadcast_arrays(*args), args),
)
reuse(
    "meshgrid",
    "meshgrid",
    lambda *xi, indexing="xy": ...,
    None,
    by_numpy=lambda *xi, indexing: _each_as_it_was(np.meshgrid(*xi, indexing=indexing), xi),
)


# Out of range, an index gives a filler (NaN, the lowest or highest integer, True) unless `mode` clamps or wraps it.
def _resolved(indices: Array, length: int, mode: str | None) -> tuple[Array, Array]:
    """Indices within the axis, and which of them were not."""
    indices = np.asarray(indices).astype(np.int64, casting="same_kind")
    if mode not in (None, "fill", "clip", "wrap"):
        raise Unspecified(f"the declaration does not model the mode {mode}")
    if indices.size and not length:
        raise Unspecified("an empty axis has no element to clamp to")
    if mode == "clip":
        return np.clip(indices, 0, length - 1), np.zeros(indices.shape, bool)
    return indices % max(length, 1), ((indices < -length) | (indices >= length)) & (mode != "wrap")


def _filler(dtype: Any) -> Any:
    if dtype.kind in "iu":
        return np.iinfo(dtype).min if dtype.kind == "i" else np.iinfo(dtype).max
    return True if dtype.kind == "b" else np.nan


def _gather(function: Any, a: Array, indices: Array, axis: int | None, mode: str | None) -> Array:
    """In either library, by moving the elements' positions with NumPy's `function`."""
    a, axis = (a.reshape(-1), 0) if axis is None else (a, axis)
    require(a.shape[axis] or not np.prod(np.shape(indices)) or function is not np.take, "the axis is empty")
    inside, outside = _resolved(indices, a.shape[axis], mode)
    positions = function(np.arange(np.prod(a.shape, dtype=int)).reshape(tuple(a.shape)), inside, axis)
    if function is np.take:
        outside = outside.reshape(outside.shape + (1,) * (a.ndim - 1 - axis % a.ndim))
    if isinstance(a, np.ndarray):
        return np.where(outside, np.array(_filler(a.dtype), a.dtype), a.reshape(-1)[positions])
    return a.reshape(-1)[torch.as_tensor(positions)] * torch.as_tensor(~outside)


def _any_index(length: Any) -> Any:
    return lambda v: v.integers(-length(v.args) - 1, length(v.args))


OUT_OF_RANGE = "An index out of range gives NaN, an extreme integer or True, unless the mode clamps or wraps it."

reuse(
    "take",
    "clone",
    lambda a, indices, axis=None, out=None, mode=None: _gather(np.take, a, indices, axis, mode),
    by_numpy=lambda a, indices, axis, out, mode: _gather(np.take, a, indices, axis, mode),
    indices=Tensor(INDEX, "k | j k | ", values=_any_index(lambda a: a.x.size if a.axis is None else a.x.shape[a.axis])),
    a=Tensor(shape="...+"),
    axis=Axis("x"),
    mode=["fill", "clip", "wrap"],
    doc=OUT_OF_RANGE,
)


def _along(arr: Array, indices: Array, axis: int | None, mode: str | None) -> Array:
    if mode == "clip":  # unlike in take, a negative index counts from the end before it is clamped
        length = np.prod(arr.shape) if axis is None else arr.shape[axis]
        indices = np.asarray(indices) + length * (np.asarray(indices) < 0)
    return _gather(np.take_along_axis, arr, indices, axis, mode)


def _index_shape(d: Draw) -> list[int]:
    shape = list(d.arr.shape)
    shape[d.axis] = d.dim("k")
    return shape


reuse(
    "take_along_axis",
    "take_along_axis",
    lambda arr, indices, axis=-1, mode=None: _along(arr, indices, axis, mode),
    by_numpy=_along,
    indices=Tensor(INDEX, _index_shape, values=_any_index(lambda a: a.arr.shape[a.axis])),
    mode=["fill", "clip"],
    doc=OUT_OF_RANGE,
)
reuse("flipud", "clone", lambda m: m.flipud())
reuse("fliplr", "clone", lambda m: m.fliplr(), m=Tensor(shape="... m n"))
reuse("diagflat", "diagflat", lambda v, k=0: ...)
