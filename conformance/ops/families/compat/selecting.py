"""Extremes, medians, sorting and distinct elements, as torch has them."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.declare import FLOAT, INDEX, OMIT, WIDE, Array, Axis, Draw, Tensor, Unspecified, because, op, torch
from conformance.model.values import TensorSpec
from conformance.ops.families.dependent import EVERY_FILL
from conformance.ops.families.no_gradient import VALUES_AND_INDICES
from conformance.ops.families.sorting import argsort, kthvalue, repeating

_ORDERED = (*FLOAT, *INDEX, "uint8")
_SELECTION: Any = kthvalue
_ORDER: Any = argsort


class _DimOrOther(Tensor):
    """The second argument of max and min is an axis, or a second tensor."""

    def draw(self, d: Draw, name: str) -> Any:
        if d.pick("second tensor", (False, False, True)):
            return TensorSpec(d.shape_from("*", name), d.input.dtype)
        return Axis("input").draw(d, name)


def _keepdim(d: Draw) -> Any:
    """It may be given only beside an axis."""
    return d.pick("keepdim", (OMIT, True)) if isinstance(d.argument("dim"), int) else OMIT


def _taken(x: Array, indices: Array, dim: int, keepdim: bool) -> tuple[Array, Array]:
    """The values at indices that have kept their axis, and those indices."""
    values = np.take_along_axis(np.atleast_1d(x), indices, dim)
    if keepdim and x.ndim:
        return values, indices
    return values.squeeze(dim), indices.squeeze(dim)


def _declare_extreme(name: str) -> None:
    @op(
        f"compat.{name}",
        input=Tensor(_ORDERED),
        dim=_DimOrOther(_ORDERED),
        keepdim=_keepdim,
        aliases={"other": "dim"},
        exact=True,
        grad=VALUES_AND_INDICES,
    )
    def extreme(input: Array, dim: Any = None, keepdim: bool = False) -> Any:
        if dim is None:
            return getattr(torch, name)(input)
        if isinstance(dim, torch.Tensor):
            return getattr(torch, name)(input, dim)
        return tuple(getattr(torch, name)(input, dim, keepdim))

    @extreme.numpy
    def _(input: Array, dim: Any, keepdim: bool) -> Any:
        if dim is None:
            return getattr(np, name)(input)
        if isinstance(dim, np.ndarray):
            return getattr(np, f"{name}imum")(input, dim)
        return _taken(input, getattr(np, f"arg{name}")(np.atleast_1d(input), dim, keepdims=True), dim, keepdim)


_declare_extreme("max")
_declare_extreme("min")


def _renamed(a: Any) -> Any:
    """The arguments under the names that the hooks of Paddle's own functions read."""
    return SimpleNamespace(x=a.input, axis=a.dim, **vars(a))


def _selection_facts(out: list[Array], a: Any) -> Any:
    return _SELECTION.choices.properties(out, _renamed(a)) if len(out) == 2 else {}


def _selection_gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
    if len(out) < 2:
        return {}
    return {"input": _SELECTION.gradients.gradient(out, cotangents, _renamed(a))["x"]}


# torch promises no particular index among equal elements.
_ANY_OF_A_TIE: dict[str, Any] = {
    "dim": Axis("input"),
    "exact": True,
    "selects": True,
    "loose": (1,),
    "gradient": _selection_gradient,
    "grad": VALUES_AND_INDICES,
}


def _median_indices(x: Array, dim: int, skips_nan: bool) -> Array:
    """Of the lower of the two middle elements. NumPy sorts NaN last."""
    numbers = (x == x).sum(dim, keepdims=True)
    place = np.maximum(numbers - 1, 0) // 2
    if not skips_nan:
        place = np.where(numbers < x.shape[dim], numbers, place)
    if not x.shape[dim]:
        raise ValueError("an empty axis has no median")
    return np.take_along_axis(np.argsort(x, dim, kind="stable"), place, dim)


def _declare_median(name: str) -> None:
    @op(f"compat.{name}", input=Tensor((*WIDE, *INDEX)), keepdim=_keepdim, properties=_selection_facts, **_ANY_OF_A_TIE)
    def median(input: Array, dim: int | None = None, keepdim: bool = False) -> Any:
        if dim is not None:
            return tuple(getattr(torch, name)(input, dim, keepdim))
        if keepdim:
            raise Unspecified("torch takes keepdim only beside dim")
        if not input.numel() and not input.is_floating_point():
            raise Unspecified("the median of no elements is NaN, which is no integer")
        return getattr(torch, name)(input)

    @median.numpy
    def _(input: Array, dim: int | None, keepdim: bool) -> Any:
        if dim is not None:
            return _taken(input, _median_indices(np.atleast_1d(input), dim, name == "nanmedian"), dim, keepdim)
        if not input.size:
            return np.float64(np.nan)
        return input.ravel()[_median_indices(input.ravel(), 0, name == "nanmedian")[0]]


_declare_median("median")
_declare_median("nanmedian")


def _sort_facts(out: list[Array], a: Any) -> Any:
    return _selection_facts(out, a) | _ORDER.choices.properties(out[1:], _renamed(a))


@op("compat.sort", input=Tensor((*_ORDERED, "int16")), properties=_sort_facts, **_ANY_OF_A_TIE)
def sort(input: Array, dim: int = -1, descending: bool = False, stable: bool = False) -> Any:
    return tuple(torch.sort(input, dim=dim, descending=descending, stable=stable))


@sort.numpy
def _(input: Array, dim: int, descending: bool, stable: bool) -> Any:
    indices = _ORDER.numpy_answer(input, dim, descending, stable)
    return _taken(input, np.atleast_1d(indices), dim, keepdim=True)


@op(
    "compat.unique",
    input=Tensor((*WIDE, *INDEX), values=repeating, fills=EVERY_FILL),
    dim=Axis("input"),
    exact=True,
    grad=because("the result changes its shape as soon as equal elements move apart", False),
)
def unique(
    input: Array,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    if input.isnan().any() and (dim is not None or return_inverse):
        raise Unspecified("NaNs have no order among themselves")
    if dim is not None and not input.numel():
        raise Unspecified("torch finds distinct slices only where they have elements")
    return torch.unique(input, sorted, return_inverse, return_counts, dim)


@unique.numpy
def _(input: Array, sorted: bool, return_inverse: bool, return_counts: bool, dim: int | None) -> Any:
    values, inverse, counts = np.unique(input, return_inverse=True, return_counts=True, axis=dim, equal_nan=False)
    outputs = [values]
    if return_inverse:
        outputs.append(inverse.reshape(input.shape if dim is None else -1))
    if return_counts:
        outputs.append(counts)
    return outputs if len(outputs) > 1 else values
