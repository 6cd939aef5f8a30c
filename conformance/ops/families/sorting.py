"""Sorting and selecting. Among equal elements any index is right, unless an order is promised."""

from typing import Any

import numpy as np

from conformance.declare import (
    INDEX,
    OMIT,
    WIDE,
    Array,
    Axis,
    Draw,
    Drawn,
    DType,
    Tensor,
    Values,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.model.values import FILLS
from conformance.ops.families.common import INPUT_DIM
from conformance.ops.families.no_gradient import INDEX_RESULT, VALUES_AND_INDICES
from conformance.spec.aspects import INVALID

SELECTABLE = (*WIDE, *INDEX)
SORTABLE = (*SELECTABLE, "int16", "uint8")


def same(left: Array, right: Array) -> bool:
    return bool(np.array_equal(left, right, equal_nan=True))


def _lanes(array: Array, axis: int | None) -> Array:
    """With the axis last. A 0-d array is one lane of one element."""
    return np.moveaxis(np.atleast_1d(array), -1 if axis is None else axis, -1)


def _gathered(lanes: Array, indices: Array) -> Array:
    return np.take_along_axis(lanes, np.clip(indices, 0, max(lanes.shape[-1] - 1, 0)), -1)


def _index_facts(lanes: Array, indices: Array) -> dict[str, Any]:
    return {
        "indices are in range": ((indices >= 0) & (indices < lanes.shape[-1])).all(),
        "no index is repeated": np.diff(np.sort(indices)).all(),
    }


def _order(lanes: Array, descending: bool) -> Array:
    """Stable, with NaN as the largest value."""
    if not descending:
        return np.argsort(lanes, kind="stable")
    return lanes.shape[-1] - 1 - np.argsort(lanes[..., ::-1], kind="stable")[..., ::-1]


def _restored(lanes: Array, x: Array, axis: int | None) -> Array:
    return np.moveaxis(lanes, -1, -1 if axis is None else axis) if x.ndim else lanes.reshape(())


@op(
    "sort",
    x=Tensor(SORTABLE, undocumented=("float16", "bfloat16")),
    axis=Axis("x"),
    exact=True,
    selects=True,
    aliases=INPUT_DIM,
)
def sort(x: Array, axis: int = -1, descending: bool = False, stable: bool = False) -> Array:
    """Returns the values alone. NaN is the largest value."""
    return torch.sort(x, dim=axis, descending=descending, stable=True).values


@sort.numpy
def _(x: Array, axis: int, descending: bool, stable: bool) -> Array:
    return _restored(np.sort(_lanes(x, axis))[..., :: -1 if descending else 1], x, axis)


msort = op("msort", input=Tensor(SORTABLE, "...+"), exact=True, selects=True)(lambda input: torch.msort(input))
msort.numpy(lambda input: np.sort(input, 0) if input.ndim else input)


def _argsort_facts(out: list[Array], a: Any) -> dict[str, Any]:
    lanes, indices = _lanes(a.x, a.axis), _lanes(out[0], a.axis)
    stable = _order(lanes, a.descending)
    return _index_facts(lanes, indices) | {
        "the indices sort x": same(_gathered(lanes, indices), _gathered(lanes, stable)),
        "equal elements keep their order": not a.stable or same(indices, stable),
    }


@op(
    "argsort",
    x=Tensor((*SORTABLE, "float16", "bfloat16")),
    axis=Axis("x"),
    loose=(0,),
    properties=_argsort_facts,
    grad=INDEX_RESULT,
    aliases=INPUT_DIM,
)
def argsort(x: Array, axis: int = -1, descending: bool = False, stable: bool = False) -> Array:
    """NaN is the largest value. Equal elements may come in any order unless `stable` is set."""
    return torch.argsort(x, dim=axis, descending=descending, stable=True)


argsort.numpy(lambda x, axis, descending, stable: _restored(_order(_lanes(x, axis), descending), x, axis))


def _length(x: Any, axis: int | None) -> int:
    return int(x.shape[-1 if axis is None else axis]) if x.ndim else 1


class _FilledAxis(Axis):
    """An axis with an element to choose, except in the calls that are meant to be invalid."""

    def draw(self, d: Draw, name: str) -> Any:
        axis = super().draw(d, name)
        if d.aspect != INVALID and not (d.x.size if axis is OMIT else _length(d.x, axis)):
            raise ValueError("there is no element to choose")
        return axis


def _draw_k(d: Draw) -> int:
    length = _length(d.x, d.axis)
    return {"one": min(1, length), "half": (length + 1) // 2, "all": length}[d.pick("k", ("one", "half", "all"))]


def _make_k(v: Values) -> Any:
    axis = v.args.axis if type(v.args.axis) is int and -v.args.x.ndim <= v.args.axis < v.args.x.ndim else None
    return v.integers(1, _length(v.args.x, axis))


def _selection(out: list[Array], a: Any) -> list[Array]:
    """The lanes of x, and of each output or cotangent."""
    lanes = _lanes(a.x, a.axis)
    kept = getattr(a, "keepdim", True)
    return [lanes, *(_lanes(one, a.axis) if kept else np.reshape(one, (*lanes.shape[:-1], 1)) for one in out)]


def _selection_facts(out: list[Array], a: Any) -> dict[str, Any]:
    lanes, values, indices = _selection(out, a)
    return _index_facts(lanes, indices) | {"x holds the values at the indices": same(_gathered(lanes, indices), values)}


def _selection_gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
    """Each cotangent goes to the element that the target itself chose."""
    lanes, cotangent, indices = _selection([cotangents[0], out[1]], a)
    gradient = np.zeros(lanes.shape)
    np.put_along_axis(gradient, np.clip(indices, 0, max(lanes.shape[-1] - 1, 0)), cotangent, -1)
    return {"x": _restored(gradient, a.x, a.axis)}


def _topk_facts(out: list[Array], a: Any) -> dict[str, Any]:
    lanes, values, _ = _selection(out, a)
    best = _gathered(lanes, _order(lanes, a.largest))[..., : values.shape[-1]]
    return _selection_facts(out, a) | {
        "the values are the top k": same(np.sort(values), np.sort(best)),
        "the values are in order": not a.sorted or same(values, best),
    }


_SELECTS: dict[str, Any] = {
    "axis": _FilledAxis(),
    "exact": True,
    "selects": True,
    "gradient": _selection_gradient,
    "grad": VALUES_AND_INDICES,
    "aliases": INPUT_DIM,
}


@op(
    "topk",
    x=Tensor(SELECTABLE, undocumented=["float16"]),
    k=Drawn(_draw_k, values=_make_k, tensor=True, invalid=lambda d: [-1, _length(d.x, d.axis) + 1]),
    loose=(0, 1),
    properties=_topk_facts,
    **_SELECTS,
)
def topk(x: Array, k: Any, axis: int | None = None, largest: bool = True, sorted: bool = True) -> tuple[Array, ...]:
    """The axis defaults to the last. NaN is the largest value. Unless `sorted`, any order is right."""
    k = int(np.ravel(k)[0])
    require(0 <= k <= _length(x, axis), f"k is {k}, and the axis has {_length(x, axis)} elements")
    may_refuse(k == 0, "no elements are asked for")
    return tuple(torch.topk(x, k, -1 if axis is None else axis, largest))


@topk.numpy
def _(x: Array, k: Any, axis: int | None, largest: bool, sorted: bool) -> tuple[Array, ...]:
    lanes = _lanes(x, axis)
    indices = _order(lanes, largest)[..., : np.ravel(k)[0]]
    return _restored(_gathered(lanes, indices), x, axis), _restored(indices, x, axis)


def _one_of_each_lane(x: Array, indices: Array, axis: int | None, keepdim: bool) -> tuple[Array, ...]:
    both = _gathered(_lanes(x, axis), indices[..., None]), indices[..., None]
    return tuple(_restored(one, x, axis) if keepdim else one[..., 0] for one in both)


@op(
    "kthvalue",
    x=Tensor((*SELECTABLE, "float16")),
    k=Drawn(_draw_k, values=_make_k, invalid=lambda d: [0, _length(d.x, d.axis) + 1]),
    loose=(1,),
    properties=_selection_facts,
    **_SELECTS,
)
def kthvalue(x: Array, k: int, axis: int | None = None, keepdim: bool = False) -> tuple[Array, ...]:
    """The axis defaults to the last. NaN is the largest value."""
    require(1 <= k <= _length(x, axis), f"k is {k}, and the axis has {_length(x, axis)} elements")
    return tuple(torch.kthvalue(x, k, -1 if axis is None else axis, keepdim))


kthvalue.numpy(lambda x, k, axis, keep: _one_of_each_lane(x, np.argsort(_lanes(x, axis))[..., k - 1], axis, keep))


def _run_lengths(ordered: Array) -> Array:
    """For each element of sorted lanes, how many equal ones end there."""
    places = np.arange(ordered.shape[-1])
    starts = np.where(ordered != np.roll(ordered, 1, -1), places, 0)
    return places - np.maximum.accumulate(starts, -1) + 1


def _mode_facts(out: list[Array], a: Any) -> dict[str, Any]:
    lanes, values, _ = _selection(out, a)
    most = _run_lengths(np.sort(lanes)).max(-1, initial=0)
    # NaNs may count as one value, or each as its own.
    occurrences = ((lanes == values) | (np.isnan(lanes) & np.isnan(values))).sum(-1)
    commonest = occurrences >= most
    return _selection_facts(out, a) | {"no value is commoner": commonest.all()}


def repeating(v: Values) -> Array:
    """Typical values, of which about half repeat others."""
    values = np.resize(v.filled(), v.size)
    if v.spec.fill or not v.size:
        return values
    return v.rng.choice(values[: max(2, (v.shape[-1] if v.shape else 1) // 2 + 1)], v.size)


@op("mode", x=Tensor(SELECTABLE, values=repeating, fills=FILLS[1:]), loose=(0, 1), properties=_mode_facts, **_SELECTS)
def mode(x: Array, axis: int = -1, keepdim: bool = False) -> tuple[Array, ...]:
    """Any of the commonest values is right, at any of its indices."""
    require(_length(x, axis), "an empty axis has no mode")
    return tuple(torch.mode(x, axis, keepdim))


@mode.numpy
def _(x: Array, axis: int, keepdim: bool) -> tuple[Array, ...]:
    lanes = _lanes(x, axis)
    order = np.argsort(lanes)
    place = _run_lengths(_gathered(lanes, order)).argmax(-1)
    return _one_of_each_lane(x, _gathered(order, place[..., None])[..., 0], axis, keepdim)


def _declare_extreme(name: str) -> None:
    @op(
        name,
        x=Tensor((*SORTABLE, "float16")),
        axis=_FilledAxis(tensor=True),
        dtype=DType(INDEX, invalid=["float32"]),
        grad=INDEX_RESULT,
        aliases=INPUT_DIM,
    )
    def extreme(x: Array, axis: Any = None, keepdim: bool = False, dtype: Any = "int64") -> Array:
        """Without an axis the input is flattened. The first of a tie is named, and a NaN beats every number."""
        require(x.numel() if axis is None else _length(x, _one_axis(axis)), "there is no element to choose")
        return getattr(torch, name)(x, _one_axis(axis), keepdim).to(index_dtype(dtype))

    @extreme.numpy
    def _(x: Array, axis: Any, keepdim: bool, dtype: Any) -> Array:
        return np.asarray(getattr(np, name)(x, _one_axis(axis) if x.ndim else None, keepdims=keepdim), dtype)


def _one_axis(axis: Any) -> int | None:
    return None if axis is None else int(np.ravel(axis)[0])


def index_dtype(dtype: Any) -> Any:
    name = str(dtype).removeprefix("torch.")
    require(name in INDEX, f"indices cannot be {name}")
    return getattr(torch, name)


_declare_extreme("argmax")
_declare_extreme("argmin")
