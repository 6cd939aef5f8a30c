"""Subscripts for sweeps, in every form and on every layout, and valid values for the tensors in them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace

from conformance.declare import Draw, Invalid, Tensor, Values, as_tensor
from conformance.model.values import LAYOUTS, TensorSpec, Value
from conformance.ops.families.indexing.keys import Entry, entries, fits, selected_shape
from conformance.ops.families.manipulation.common import smaller, some_position
from conformance.spec.layouts import layouts_for

# Each kind of entry, with the number of axes that it takes.
SPANS = {
    "int": 1,
    "slice": 1,
    "stepped": 1,
    "reversed": 1,
    "list": 1,
    "bool-list": 1,
    "0-d": 1,
    "vector": 1,
    "matrix": 1,
    "mask": 1,
    "mask-2d": 2,
    "None": 0,
    "...": 0,
    "bool": 0,
    "0-d-mask": 0,
}
COMBINATIONS = (
    "int slice",
    "slice int",
    "... int",
    "None stepped None",
    "reversed ... stepped",
    "slice vector",
    "vector vector",
    "list slice list",
    "matrix vector",
    "int slice vector",
    "0-d reversed",
    "slice mask",
    "mask vector",
    "0-d-mask vector",
)
ANY = "any"  # two to four entries of any kinds

_ADVANCED = ("list", "bool-list", "vector", "matrix", "mask", "mask-2d")
_SLICES = {
    "slice": ((1, None), (None, -1), (None, None), (-2, 100), (1, 1), (2, 1), (-100, 2)),
    "stepped": ((None, None, 2), (1, None, 3), (-3, -1, 2), (None, None, 100)),
    "reversed": ((None, None, -1), (None, None, -2), (-1, 0, -1), (100, -100, -2), (1, -1, -1), (0, None, -1)),
}


def _form_and_layout(d: Draw, layouts: Sequence[str]) -> tuple[str, str]:
    # The two aspects with the most cases go through the products in full. The others draw pairwise.
    if d.aspect == "arguments":
        return d.pick("form and layout", list(product(SPANS, layouts[1:])))
    if d.aspect == "values":
        return d.pick("form and layout", list(product(COMBINATIONS, layouts)))
    if d.aspect == "0-d" and d.pick("0-d x", (True, False)):
        return d.pick("form for 0-d", [kind for kind, span in SPANS.items() if not span]), layouts[0]
    form = ANY if d.pick("any kinds", (False, True)) else d.pick("form", (*SPANS, *COMBINATIONS))
    laid_out = d.aspect in ("sizes", "broadcast", "gradient") and d.pick("laid out", (False, True))
    return form, d.pick("layout of x", layouts[1:]) if laid_out else layouts[0]


def _kinds(d: Draw, layouts: Sequence[str]) -> list[str]:
    form = _form_and_layout(d, layouts)[0]
    if form != ANY:
        return form.split()
    kinds = [d.pick(f"kind {at}", list(SPANS)) for at in range(d.pick("entries", (2, 3, 4)))]
    return [kind for at, kind in enumerate(kinds) if kind != "..." or kind not in kinds[:at]]


@dataclass
class Subscripted(Tensor):
    """The tensor, with an axis for each entry of the subscript."""

    layouts: Sequence[str] = LAYOUTS

    def draw_tensor(self, d: Draw, name: str) -> Value:
        kinds, layout = _kinds(d, self.layouts), _form_and_layout(d, self.layouts)[1]
        rank = sum(SPANS[kind] for kind in kinds)
        if d.aspect != "0-d":
            rank = max(rank + d.pick("spare axes", (0, 1)), 1 + (layout == "transposed"))
        spec = TensorSpec(tuple(d.dim(f"axis {axis}") for axis in range(rank)), d.dtype_from(self.dtypes, name))
        return replace(spec, layout=layout) if layout in layouts_for(spec, name, None) else spec


@dataclass
class Key(Tensor):
    """The subscript. With `distinct`, no element is selected twice."""

    layouts: Sequence[str] = LAYOUTS
    distinct: bool = False

    def __post_init__(self) -> None:
        self.values, self.mixes = self.make, True

    def draw(self, d: Draw, name: str) -> Value:
        key = self.key_of(d, _kinds(d, self.layouts))
        return key[0] if len(key) == 1 and d.pick("bare", (True, True, False)) else tuple(key)

    def key_of(self, d: Draw, kinds: Sequence[str]) -> list[Value]:
        shape, spare = d.x.shape, d.x.ndim - sum(SPANS[kind] for kind in kinds)
        taken, axis = [], 0
        for kind in kinds:
            taken.append(shape[axis : axis + SPANS[kind]])
            axis += spare if kind == "..." else SPANS[kind]
        # Advanced entries broadcast together, so they all select the same number of positions.
        rooms = [int(np.prod(sizes)) for kind, sizes in zip(kinds, taken) if kind in _ADVANCED]
        count = min([d.dim("k"), *rooms]) if rooms else 1
        return [
            self._entry(d, f"{kind} {at}", sizes, count, len(rooms))
            for at, (kind, sizes) in enumerate(zip(kinds, taken))
        ]

    def _entry(self, d: Draw, label: str, sizes: Sequence[int], count: int, advanced: int) -> Value:
        kind = label.split()[0]
        if kind in _SLICES:
            return slice(*d.pick(label, _SLICES[kind]))
        if kind in ("int", "0-d"):
            position = some_position(d, sizes[0], label)
            return position if kind == "int" else as_tensor(position)
        if kind in ("bool", "0-d-mask"):
            truth = bool(advanced) or d.pick(label, (True, False))
            return truth if kind == "bool" else TensorSpec((), "bool", (truth,))
        if kind in ("list", "bool-list"):
            chosen = d.rng.sample(range(min(sizes[0], 4099)), min(count, 4099))
            if kind == "list":
                return [position - sizes[0] * (position % 2) for position in chosen]
            return np.isin(np.arange(min(sizes[0], 4099)), chosen).tolist()
        if kind in ("vector", "matrix"):
            rows = [] if kind == "vector" else [1 if self.distinct and 2 * count > sizes[0] else 2]
            return TensorSpec((*rows, count), d.pick("index dtype", ("int64", "int32")))
        return TensorSpec(tuple(sizes), "bool") if sizes else {"None": None, "...": ...}[kind]

    def invalid_values(self, d: Draw) -> Sequence[Value]:
        length = d.x.shape[0] if d.x.ndim else 0
        beyond = [length, -length - 1, [length], as_tensor([length]), as_tensor([-length - 1]), as_tensor(length)]
        misshapen = [TensorSpec((length + 1,), "bool"), (0,) * (d.x.ndim + 1), ([0, 0], [0, 0, 0])]
        return [*beyond, *misshapen, (..., ...), slice(None, None, 0), as_tensor([0.0])]

    def key(self, v: Values) -> Any:
        return v.args.item

    def wants_distinct(self, v: Values) -> bool:
        return self.distinct

    def make(self, v: Values) -> Any:
        shape, key = v.args.x.shape, self.key(v)
        try:
            found = entries(shape, key)
        except (Invalid, ValueError):
            return 0
        entry = next(entry for entry in found if entry.place == (v.item if isinstance(key, tuple) else 0))
        if isinstance(entry.value, slice):
            return 1 + (v.spec is entry.value.stop)
        if v.dtype == "bool":
            trues = true_count(shape, found, getattr(getattr(v.args, "value", None), "shape", ()))
            return v.rng.permutation(v.size) < trues
        length = shape[entry.axis]
        positions = v.distinct(length) if self.wants_distinct(v) else v.indices(length)
        return positions - length * v.rng.integers(0, 2, positions.shape) * (v.dtype != "uint8")


def true_count(shape: Sequence[int], found: Sequence[Entry], value: Sequence[int]) -> int:
    """In how many places masks are true, so that they suit the other indices and the value to assign."""
    room = min((entry.value.size for entry in found if entry.is_mask and entry.span), default=1)
    others = [entry.value.shape[-1] for entry in found if entry.is_advanced and not entry.is_mask]
    others += [int(entry.value.sum()) for entry in found if entry.is_mask and isinstance(entry.value, np.ndarray)]
    for count in ((room + 1) // 2, *others, *value, 1):
        with suppress(Invalid):
            if count <= room and fits(value, selected_shape(shape, found, count)):
                return int(count)
    return 1


def assigned_shape(d: Draw, key: Any) -> Sequence[int]:
    """The shape of a value that can be assigned at the key."""
    found = entries(d.x.shape, key)
    shape = selected_shape(d.x.shape, found, true_count(d.x.shape, found, ()))
    form = d.pick("value shape", ("whole", "broadcast"))
    return shape if form == "whole" else smaller(d, shape, "value")
