"""jax.numpy's functions that make arrays and convert dtypes. With 64-bit dtypes on, their defaults are NumPy's."""

from typing import Any

import numpy as np

from conformance.declare import Array, DType, Tensors, because, dtype_of, torch
from conformance.ops.jax_api.promotion import WEAK, common
from conformance.ops.jax_api.reuse import ANY, reuse


def _filled(shape: Any, value: Any, dtype: Any) -> Array:
    return np.full(shape, np.asarray(value).astype(dtype or np.asarray(value).dtype))


for _name in ("zeros", "ones", "empty"):
    reuse(_name, _name, lambda shape, dtype=None: ..., None, dtype=DType(ANY))
for _name in ("zeros_like", "ones_like"):
    reuse(_name, _name, lambda a, dtype=None: ..., None, dtype=DType(ANY))
reuse("empty_like", "empty_like", lambda prototype, dtype=None: ..., None, by_numpy=np.zeros_like, dtype=DType(ANY))
reuse("full", "full", lambda shape, fill_value, dtype=None: ..., None, by_numpy=_filled)
reuse(
    "full_like",
    "full_like",
    lambda a, fill_value, dtype=None: ...,
    None,
    by_numpy=lambda a, value, dtype: _filled(a.shape, value, dtype or a.dtype),
)
reuse("eye", "eye", lambda N, M=None, k=0, dtype=None: ..., None, names={"M": "num_columns"}, k=[1, -2, 9])
reuse(
    "arange",
    "arange",
    lambda start, stop=None, step=None, dtype=None: ...,
    None,
    names={"stop": "end"},
    by_numpy=lambda start, stop, step, dtype: np.arange(start, stop, step, dtype=dtype),
    terms=lambda a: 1 + abs(((a.end or 0) - a.start) / (a.step or 1)),
)


def _open_ended(start: Any, stop: Any, num: int) -> Array:
    return torch.linspace(start, stop, num + 1, dtype=torch.float64)[:-1]


reuse(
    "linspace",
    "linspace",
    lambda start, stop, num=50, endpoint=True, *, dtype=None: ... if endpoint else _open_ended(start, stop, num),
    None,
    dtype=DType(("float32", "float64")),
)
reuse("astype", "cast", lambda x, dtype, /: ..., None, by_numpy=lambda x, dtype: _converted(x, dtype), dtype=DType(ANY))
reuse(
    "asarray array",
    "cast",
    lambda a, /, dtype=None: a if dtype is None else ...,
    None,
    by_numpy=lambda a, dtype: _converted(a, dtype),
    dtype=DType(ANY),
)


def _converted(x: Any, dtype: Any) -> Array:
    return np.asarray(x) if dtype is None else np.asarray(x).astype(dtype)


reuse(
    "result_type",
    "",
    lambda *args: ...,
    None,
    by_numpy=lambda *args: common(WEAK.get(type(item)) or dtype_of(item) for item in args),
    args=Tensors(ANY, "n", fills=(), counts=(2, 3)),
    promotes=True,
    grad=because("the result is a dtype", False),
    doc="JAX's lattice, in which Python's numbers are weak.",
)
