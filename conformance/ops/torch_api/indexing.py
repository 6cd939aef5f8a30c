"""torch's functions that move elements, and those whose arguments must be valid indices."""

from dataclasses import replace
from typing import Any

from conformance.declare import Tensor, because
from conformance.ops.torch_api.mirror import mirror
from conformance.spec.borrowing import family_of

mirror("cat concat concatenate", "concat", lambda tensors, dim=0: ...)
mirror("stack", "stack", lambda tensors, dim=0: ...)
mirror("permute", "permute", lambda input, dims: ..., method=False)
mirror("movedim moveaxis", "moveaxis", lambda input, source, destination: ...)
mirror("roll", "roll", lambda input, shifts, dims=None: ...)
mirror(
    "flatten",
    "flatten",
    lambda input, start_dim=0, end_dim=-1: ...,
    names={"start_dim": "start_axis", "end_dim": "stop_axis"},
)
mirror("chunk", "chunk", lambda input, chunks, dim=0: ...)
mirror("unbind", "unbind", lambda input, dim=0: ...)
mirror("tile", "tile", lambda input, dims: ..., method=False)
mirror("repeat_interleave", "repeat_interleave", lambda input, repeats, dim=None, *, output_size=None: ...)
mirror("diagonal", "diagonal", lambda input, offset=0, dim1=0, dim2=1: ...)
for _name in ("tril", "triu", "diag"):
    mirror(_name, _name, lambda input, diagonal=0: ...)

_ALONG: dict[str, Any] = {"names": {"input": "arr", "index": "indices", "src": "values"}}
_SCATTERED_DTYPES = family_of("put_along_axis").params["arr"].dtypes  # type: ignore[attr-defined]
_SCATTERED: dict[str, Any] = {**_ALONG, "src": Tensor(_SCATTERED_DTYPES, lambda d: d.indices.shape)}
_ADDING = {"broadcast": False, "reduce": "add"}
_DISTINCT = replace(family_of("index_add").params["index"], distinct=lambda a: True)  # type: ignore[call-arg]

mirror(
    "gather",
    "take_along_axis",
    lambda input, dim, index, *, sparse_grad=False: ...,
    fixed={"broadcast": False},
    **_ALONG,
)
mirror("take_along_dim", "take_along_axis", lambda input, indices, dim: ...)
mirror(
    "scatter",
    "put_along_axis",
    lambda input, dim, index, src: ...,
    fixed={"broadcast": False},
    aliases={"value": "values"},
    **_SCATTERED,
)
mirror("scatter_add", "put_along_axis", lambda input, dim, index, src: ..., fixed=_ADDING, **_SCATTERED)
mirror(
    "scatter_reduce",
    "put_along_axis",
    lambda input, dim, index, src, reduce, *, include_self=True: ...,
    fixed={"broadcast": False},
    reduce=["sum", "prod", "mean", "amax", "amin"],
    **_SCATTERED,
)
mirror("index_select", "index_select", lambda input, dim, index: ...)
mirror("index_add", "index_add", lambda input, dim, index, source, *, alpha=1: ...)
mirror("index_copy", "index_add", lambda input, dim, index, source: ..., index=_DISTINCT)
mirror(
    "index_reduce",
    "index_add",
    lambda input, dim, index, source, reduce, *, include_self=True: ...,
    names={"source": "value", "reduce": "reduce"},
    reduce=["prod", "mean", "amax", "amin"],
)
mirror("index_fill", "index_fill", lambda input, dim, index, value: ...)
mirror("index_put", "index_put", lambda input, indices, values, accumulate=False: ...)
mirror("take", "take", lambda input, index: ...)
mirror("masked_fill", "masked_fill", lambda input, mask, value: ...)
mirror("masked_select", "masked_select", lambda input, mask: ...)
mirror("masked_scatter", "masked_scatter", lambda input, mask, source: ...)
mirror("Tensor.__getitem__", "Tensor.__getitem__", lambda self, indices: ...)
mirror("Tensor.__setitem__", "Tensor.__setitem__", lambda self, indices, value: ..., writes="x")

mirror("nonzero", "nonzero", lambda input, *, as_tuple=False: ...)
mirror(
    "bincount",
    "bincount",
    lambda input, weights=None, minlength=0: ...,
    grad=because("torch defines no derivative of bincount", False),
)
mirror("bucketize", "bucketize", lambda input, boundaries, *, out_int32=False, right=False: ...)
mirror(
    "searchsorted",
    "searchsorted",
    lambda sorted_sequence, input, *, out_int32=False, right=False, side=None, sorter=None: ...,
)
