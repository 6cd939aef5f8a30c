"""What each argument of an API may be: how to check it, give it values and draw it in a sweep."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from conformance.model.dtypes import is_inexact, is_integer
from conformance.model.values import FILLS, DTypeName, TensorSpec, TypeName, Value
from conformance.spec.rules import may_refuse, require
from conformance.spec.values import Values, with_ignored

if TYPE_CHECKING:
    from conformance.spec.draw import Draw

BOOL = ("bool",)
INDEX = ("int64", "int32")
SIGNED = (*INDEX, "int16", "int8")
INT = (*SIGNED, "uint8")
WIDE = ("float32", "float64")
FLOAT = (*WIDE, "float16", "bfloat16")
COMPLEX = ("complex64", "complex128")
INEXACT = (*FLOAT, *COMPLEX)
REAL = (*FLOAT, *INT)
NUMERIC = (*REAL, *COMPLEX)
ALL = (*NUMERIC, *BOOL)

INDEX_FILLS = ("repeated", "negative", "ignored")  # these vary what a maker gives, and do not replace it
# Each of these fills is valid for a tensor that takes any of the fills beside it, so a declaration need not list it.
_IMPLIED_FILLS = {
    "offset": ("huge", "special"),
    "large_constant": ("huge", "special"),
    "large": ("huge", "special", "constant"),  # swept only in float16, where such values are common
    "tails": ("huge",),
    "near_max": ("extremes",),
    "special_parts": ("special",),
}


class _Omit:
    def __repr__(self) -> str:
        return "OMIT"


OMIT: Any = _Omit()  # drawn in place of an argument that is left out

Maker = Callable[[Values], Any]
ShapePattern = str | Callable[["Draw"], Sequence[int]]

_PYTHON_TYPES = {"float": "float64", "int": "int64", "complex": "complex128", "bool_": "bool", "double": "float64"}


def as_tensor(value: Any, dtype: str | None = None) -> TensorSpec:
    """A number or flat list as a tensor with literal values."""
    shape: tuple[int, ...] = ()
    items: tuple[complex, ...] = (value,)
    if isinstance(value, list | tuple):
        shape, items = (len(value),), tuple(value)
    if not dtype:
        dtype = "float32" if any(isinstance(item, float) for item in items) else "int64"
    if is_inexact(dtype):
        items = tuple(item if isinstance(item, complex) else float(item) for item in items)
    return TensorSpec(shape, dtype, values=items)


@cache
def _with_implied_fills(listed: tuple[str, ...], has_maker: bool) -> tuple[str, ...]:
    fills = [fill for fill in listed if fill not in _IMPLIED_FILLS and fill not in INDEX_FILLS]
    for fill, sources in _IMPLIED_FILLS.items():
        if has_maker and fill not in listed:
            continue  # a maker may keep its values valid only under the fills that it knows
        if fill == "special_parts" and "special" not in listed:
            continue  # "every fill but special" means finite values
        if fill in listed or any(source in listed for source in sources):
            fills.append(fill)
    return tuple(fills)


@dataclass
class Param:
    """An argument that answers get as a plain Python value, even where the call gives it as a tensor."""

    _: KW_ONLY
    values: Maker | None = None  # makes the values when a case gives a tensor's shape alone
    invalid: Sequence[Value] | Callable[[Draw], Sequence[Value]] = ()  # for deliberately invalid calls
    tensor: bool = False  # the API also takes it as a tensor, so sweeps try that

    def draw(self, d: Draw, name: str) -> Value:
        return OMIT

    def invalid_values(self, d: Draw) -> Sequence[Value]:
        if callable(self.invalid):
            return self.invalid(d)
        return self.invalid

    def make(self, v: Values) -> Any:
        if self.values is not None:
            return self.values(v)
        # Valid for most rates, counts and sizes.
        if is_inexact(v.dtype):
            return v.uniform(0.25, 0.75)
        return v.integers(1, 3)

    def plain(self, value: Value) -> Value:
        """The value as the answers get it."""
        return value

    def check(self, name: str, value: Value, args: dict[str, Any]) -> None:
        """Raise `Invalid` for a value that no call may have."""


class Choice(Param):
    """One of a few values. Sweeps try each, and the default."""

    def __init__(self, *options: Value, **common: Any) -> None:
        super().__init__(**common)
        self.options = options

    def draw(self, d: Draw, name: str) -> Value:
        if d.has_default(name):
            return d.pick(name, (OMIT, *self.options))
        return d.pick(name, self.options)

    def make(self, v: Values) -> Any:
        kinds = (int, float) if is_inexact(v.dtype) else (int,)
        numbers = [option for option in self.options if type(option) in kinds]
        if numbers and self.values is None:
            return v.rng.choice(numbers, v.shape)
        return super().make(v)


@dataclass
class Drawn(Param):
    """A value that depends on other arguments: `Drawn(lambda d: d.pick("k", [1, d.x.shape[-1]]))`."""

    function: Callable[[Draw], Value]

    def draw(self, d: Draw, name: str) -> Value:
        return self.function(d)


@dataclass
class Shape(Param):
    """A list of sizes, drawn from a shape pattern."""

    pattern: ShapePattern = "..."

    def draw(self, d: Draw, name: str) -> Value:
        return list(d.shape_from(self.pattern, name))


@dataclass
class DType(Param):
    """A dtype in any spelling. The torch answer gets a torch dtype, and the NumPy answer a NumPy one."""

    options: Sequence[str] = (*WIDE, *INDEX)

    def draw(self, d: Draw, name: str) -> Value:
        # The default is drawn as often as all the others together, since most calls leave it.
        if d.has_default(name) and not d.gives(name):
            return OMIT
        return d.pick(name, d.usual(self.options))

    def plain(self, value: Value) -> Value:
        if isinstance(value, DTypeName | TypeName):
            value = value.name
        if isinstance(value, str):
            name = value.rpartition(".")[2].lower()
            return DTypeName(_PYTHON_TYPES.get(name, name))
        return value


@dataclass
class Axis(Param):
    """An axis of the tensor `of`. Out of range or repeated, it makes the call invalid."""

    of: str = "x"
    many: bool = False  # a list of axes is allowed too
    extra: int = 0  # axes that the result adds, as in stack

    def rank(self, tensor: Any) -> int | None:
        while isinstance(tensor, list | tuple) and tensor:
            tensor = tensor[0]
        if not hasattr(tensor, "ndim"):
            return None
        return int(tensor.ndim) + self.extra

    def draw(self, d: Draw, name: str) -> Value:
        rank = self.rank(d.argument(self.of)) or 0
        span = max(rank, 1)
        forms: dict[str, Value] = {"first": 0, "last": span - 1, "-1": -1, "-rank": -span}
        if rank > 2:
            forms["middle"] = 1
        if self.many and rank:
            forms["list of one"], forms["every axis"] = [-1], list(range(rank))
        if self.many and rank > 1:
            forms["two"], forms["unordered tuple"] = [0, -1], (rank - 1, rank - 2)
        if d.has_default(name):
            default = d.default(name)
            if not isinstance(default, int) or -span <= default < span:
                if d.keeps_default():
                    return OMIT
                forms["default"] = OMIT
        return forms[d.pick(name, list(forms))]

    def invalid_values(self, d: Draw) -> Sequence[Value]:
        rank = max(self.rank(d.argument(self.of)) or 0, 1)
        wrong: list[Value] = [rank, -rank - 1]
        if self.many:
            wrong += [[0, 0], [0, -rank], [0, rank]]
        return [*wrong, *super().invalid_values(d)]

    def make(self, v: Values) -> Any:
        if self.values is not None:
            return self.values(v)
        axes = list(range(max(self.rank(getattr(v.args, self.of)) or 0, 1)))
        taken = [item for item in v.siblings if type(item) is int]
        free = [axis for axis in axes if axis not in taken and axis - len(axes) not in taken] or axes
        # Counting from the tensor's place in its list keeps the axes of one list distinct.
        start = v.item if len(v.siblings) > 1 else int(v.rng.integers(len(free)))
        return [free[(start + offset) % len(free)] for offset in range(v.size)]

    def check(self, name: str, value: Value, args: dict[str, Any]) -> None:
        rank = self.rank(args[self.of])
        if value is None or rank is None:
            return
        items = value if isinstance(value, list | tuple) else [value]
        axes = [axis for axis in items if isinstance(axis, int)]
        may_refuse(axes and not rank, "a 0-d tensor has no axis")
        span = max(rank, 1)
        for axis in axes:
            require(-span <= axis < span, f"{name} {axis} is out of range for rank {rank}")
        require(len({axis % span for axis in axes}) == len(axes), f"{name} repeats an axis")


@dataclass
class Tensor(Param):
    """A tensor. In a sweep, tensors with equal `dtypes` get the same dtype."""

    dtypes: Sequence[str] = FLOAT
    shape: ShapePattern = "..."
    _: KW_ONLY
    domain: tuple[float, float] | None = None  # where typical values lie; other fills go beyond it
    fills: Sequence[str] | None = None  # that sweeps try: all, or none when `values` makes them
    undocumented: Sequence[str] = ()  # dtypes that only the kernels have: sweeps try them, and a target may refuse
    grad: bool = True
    optional: bool = False  # sweeps also leave it out
    scalars: Sequence[Value] = ()  # Python values that sweeps pass in its place
    tangent: Callable[[Any, Any], Any] | None = None  # (gradient, a): the part that counts, for a symmetric matrix, say
    mixes: bool = False  # it holds tensors of several dtypes as a matter of course, as a subscript does
    contiguous: bool = False  # the API works on its storage, so sweeps try no other layout
    chunked: bool = False  # `values` can make a huge tensor one flat piece at a time
    last_block: int = 4096  # 1024 or 32 where longer sizes would take seconds: no size of the call passes a larger one
    form: str = ""  # the target gets it sparse: "csr", "coo", "coo unsorted", or "coo rows" with a dense last axis

    negative = False  # a subclass sets this where its maker counts some indices from the end by itself

    def swept_fills(self) -> Sequence[str]:
        """The fills that sweeps may try, and that go through `make`."""
        listed = self.fills
        if listed is None:
            listed = () if self.values else FILLS[1:]
        fills = _with_implied_fills(tuple(listed), has_maker=self.values is not None)
        if self.values is None or not any(map(is_integer, self.dtypes)):
            return fills
        return (*fills, *INDEX_FILLS)

    def draw(self, d: Draw, name: str) -> Value:
        if self.optional and not d.gives(name):
            return OMIT if d.has_default(name) else None
        if self.scalars and d.aspect in ("arguments", "dtypes", "values") and d.pick(f"{name} scalar", (False, True)):
            return d.pick(name, self.scalars)
        return self.draw_tensor(d, name)

    def draw_tensor(self, d: Draw, name: str) -> Value:
        return TensorSpec(d.shape_from(self.shape, name), d.dtype_from((*self.dtypes, *self.undocumented), name))

    def make(self, v: Values) -> Any:
        if self.values is None:
            return v.filled()
        if v.spec.fill == "ignored":
            return with_ignored(v, self.values(v))
        return self.values(v)


@dataclass
class Tensors(Tensor):
    """A list of tensors. A dimension named with a `?`, as in "n? m", differs from item to item."""

    counts: Sequence[int] = (2, 1, 3)

    def draw_tensor(self, d: Draw, name: str) -> Value:
        items = []
        for item in range(d.list_length(name, self.counts)):
            d.item = item
            items.append(super().draw_tensor(d, name))
        d.item = 0
        return items
