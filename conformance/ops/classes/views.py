"""Which results share memory with their input."""

from collections.abc import Mapping
from types import EllipsisType
from typing import Any

from conformance.spec.sharing import Sharing, declare_sharing, declare_view


def _of_a_subscript(args: Mapping[str, Any]) -> Sharing:
    """Paddle's guide to indexing: basic indexing gives a view, and advanced indexing a copy."""
    key = list(args.values())[1]
    items = key if type(key) is tuple else (key,)
    if all(type(item) in (int, slice, EllipsisType, type(None)) for item in items):
        return Sharing.VIEW
    is_advanced = any(type(item) is list or getattr(item, "ndim", 0) for item in items)
    return Sharing.COPY if is_advanced else Sharing.UNSAID  # a 0-d tensor may count as a number


def _reinterpreted(x: Any, result: Any, args: Mapping[str, Any]) -> Any:
    flat = x.view(-1)
    return (flat if x.dtype == result.dtype else flat.view(result.dtype)).view(result.shape)


def _strided(x: Any, result: Any, args: Mapping[str, Any]) -> Any:
    return x.as_strided(result.shape, args["stride"], x.storage_offset() + args["offset"] // x.itemsize)


# Their documentation says that the result shares data with the input, or is a view of it.
declare_sharing(
    "atleast_1d atleast_2d atleast_3d detach diagonal flatten narrow ravel reshape squeeze unfold unsqueeze "
    "view_as view_as_real",
    Sharing.VIEW,
)
declare_view("view view_as_complex", _reinterpreted)
declare_view("as_strided", _strided)
# Basic indexing is made of slices. Paddle calls a transpose "a viewed Tensor in dygraph".
declare_sharing("transpose permute slice strided_slice", Sharing.VIEW)
declare_sharing("__getitem__", _of_a_subscript)
# Their documentation promises a copy, or a new tensor.
declare_sharing(
    "assign clone to_tensor index_select repeat_interleave slice_scatter take tile maximum minimum fmax fmin",
    Sharing.COPY,
)
# These have in-place forms, and may yet return the input or a view of it.
declare_sharing("cast t", Sharing.UNSAID)
