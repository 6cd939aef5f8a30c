"""What makes a value valid. Both readers check through here, so that they agree on every id."""

import difflib
import functools
import math
import re
from collections.abc import Collection, Sequence

from conformance.cases import lookalikes
from conformance.model import dtypes
from conformance.model.values import FILLS, LAYOUTS, Number, Place, TensorSpec, TypeName, Value

MAX_NESTING = 64
MAX_RANK = 32
MAX_SIZE = 2**63 - 1
API_NAME = r"[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*)*"
PLACE_NAME = r"[A-Za-z_][A-Za-z0-9_]*(:[0-9]+)?"
PYTHON_TYPES = ("bool", "int", "float", "complex")
_NUMPY_TYPE = re.compile(
    r"(?:numpy|np)\.(bool_?|u?int(?:8|16|32|64|c|p|_)?|float(?:16|32|64|_)?|complex(?:64|128|_)?"
    r"|u?(?:byte|short|long|longlong)|half|c?single|c?double)"
)


class Invalid(ValueError):
    """A cause without a position, which the reader adds. `field` names the field at fault."""

    def __init__(self, cause: str, field: str = "") -> None:
        super().__init__(cause)
        self.field = field


def brief(value: object) -> str:
    text = repr(value)
    if len(text) <= 60:
        return text
    return text[:57] + "..."


def unknown(what: str, word: object, choices: Collection[str]) -> str:
    """The message for a word that is not one of the choices, with the nearest one."""
    return f"unknown {what} {brief(word)}; {suggestion(str(word), choices)}"


def suggestion(word: str, choices: Collection[str]) -> str:
    if found := lookalikes.LOOKALIKE.search(word):
        return lookalikes.explain(found[0])
    return suggest(word[:100], tuple(choices))  # comparing a long word would be slow


@functools.lru_cache(maxsize=256)  # a matrix or a long list repeats one mistake many times
def suggest(word: str, choices: tuple[str, ...]) -> str:
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    if close:
        return f"did you mean {close[0]!r}?"
    return f"use one of {', '.join(choices)}"


def is_keyword_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()


def dtype_name(spelling: Value) -> str:
    if type(spelling) is str and (name := dtypes.canonical(spelling)):
        return name
    if spelling in ("float", "int", "complex"):
        raise Invalid(f"dtype {spelling!r} is ambiguous; give its width, as in {spelling}64")
    raise Invalid(unknown("dtype", spelling, dtypes.ITEM_SIZE))


def dtype_keyword(value: Value) -> Value:
    """The value of a `dtype` keyword. Unknown text is kept: a case may test that it is refused."""
    if type(value) is str:
        return dtypes.canonical(value) or value
    return value


def type_name(name: Value) -> TypeName:
    if name in PYTHON_TYPES:
        return TypeName(name)
    if type(name) is str and (found := _NUMPY_TYPE.fullmatch(name)):
        return TypeName("numpy." + found[1])
    raise Invalid(f"unknown type {brief(name)}; use bool, int, float, complex or a NumPy type such as numpy.int64")


def place(name: Value) -> Place:
    if type(name) is str and re.fullmatch(PLACE_NAME, name):
        return Place(name)
    raise Invalid(f"{brief(name)} is not a place; write cpu or gpu:0")


def complex_number(parts: Value) -> complex:
    if type(parts) is not list or len(parts) != 2 or any(type(part) not in (int, float) for part in parts):
        raise Invalid("a complex number takes two real numbers, the real part and the imaginary part")
    return complex(*parts)


def slice_of(bounds: Value) -> slice:
    if type(bounds) is not list or len(bounds) != 3:
        raise Invalid("a slice takes three values: start, stop and step; write None for a missing one")
    return slice(*bounds)


def dims(value: Value, what: str = "dimension") -> tuple[int, ...]:
    if type(value) not in (list, tuple):
        raise Invalid(f"expected a list of {what}s such as [2, 3], found {brief(value)}")
    if len(value) > MAX_RANK:
        raise Invalid(f"{len(value)} {what}s is past the limit of {MAX_RANK}")
    for size in value:
        if type(size) is not int:
            raise Invalid(f"{what} {brief(size)} is not an integer; use whole numbers, as in [2, 3]")
        if size < 0:
            raise Invalid(f"{what} {size} is negative; use 0 or more")
        if size > MAX_SIZE:
            raise Invalid(f"{what} {brief(size)} does not fit in 64 bits; use a smaller one")
    return tuple(value)


def flatten(nested: Value) -> tuple[tuple[int, ...], list[Number]]:
    """The shape and the row-major elements of a number or of nested lists."""
    shape: list[int] = []
    level = [nested]
    while any(type(item) is list for item in level):
        if any(type(item) is not list for item in level):
            raise _ragged("numbers beside lists")
        lengths = {len(row) for row in level}
        if len(lengths) > 1:
            raise _ragged(f"rows of {min(lengths)} and of {max(lengths)} items")
        shape.append(lengths.pop())
        level = [item for row in level for item in row]
    for item in level:
        if type(item) not in (bool, int, float, complex):
            raise Invalid(f"value {brief(item)} is not a number; write numbers such as 2, 1e-5 or nan", "values")
    return dims(shape), level


def _ragged(found: str) -> Invalid:
    return Invalid(f"values are ragged, with {found}; give every row the same length", "values")


def tensor(fields: dict[str, Value]) -> TensorSpec:
    """A tensor from the fields that were written. `shape`, `strides`, `dtype` and `place` are already checked."""
    dtype = fields.get("dtype", "float32")
    shape = fields.get("shape")
    values = None
    if "values" in fields:
        for other in ("range", "fill"):
            if other in fields:
                raise Invalid(f"a tensor has both values and {other}; keep one of them", other)
        shape, values = _literal(fields["values"], shape, dtype)
    if shape is None:
        raise Invalid("a tensor needs a shape or values, as in {shape: [2, 3]}")
    for field, choices in (("fill", FILLS), ("layout", LAYOUTS)):
        if field in fields and fields[field] not in choices:
            raise Invalid(unknown(field, fields[field], choices), field)
    layout = fields.get("layout", "contiguous")
    strides = _strides(fields.get("strides"), shape, layout)
    ends = None
    if "range" in fields:
        ends = _range(fields["range"], dtype)
    return TensorSpec(
        shape=shape,
        dtype=dtype,
        values=values,
        range=ends,
        fill=fields.get("fill"),
        layout=layout,
        strides=strides,
        grad=fields.get("grad", True),
        place=fields.get("place"),
    )


def _strides(strides: tuple[int, ...] | None, shape: tuple[int, ...], layout: str) -> tuple[int, ...] | None:
    if strides is None:
        return None
    if len(strides) != len(shape):
        raise Invalid(f"{len(strides)} strides for {len(shape)} dimensions; give one for each", "strides")
    # A contiguous tensor has one id, whether or not its strides were written.
    row_major = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    if layout == "contiguous" and strides == row_major:
        return None
    return strides


def _literal(nested: Value, shape: tuple[int, ...] | None, dtype: str) -> tuple[tuple[int, ...], tuple[Number, ...]]:
    found, flat = flatten(nested)
    if shape is None:
        shape = found
    is_flat = len(found) <= 1 or not flat
    fills_shape = is_flat and len(flat) == math.prod(shape)
    if shape != found and not fills_shape:
        cause = f"values of shape {list(found)} do not fit shape {list(shape)}; correct one, or leave out the shape"
        raise Invalid(cause, "values")
    return shape, tuple(_typed(flat, dtype))


def _typed(numbers: Sequence[Value], dtype: str) -> list[Number]:
    if dtypes.is_complex(dtype):
        return [complex(number) for number in numbers]
    for number in numbers:
        if type(number) is complex:
            raise Invalid(f"value {number} is complex and the dtype is {dtype}; use complex64 or complex128", "values")
    if dtypes.is_float(dtype):
        return [float(number) for number in numbers]
    low, high = dtypes.integer_limits(dtype)
    for number in numbers:
        if not low <= number <= high or number != int(number):
            cause = f"value {brief(number)} does not fit {dtype}; use whole numbers from {low} to {high}"
            raise Invalid(cause, "values")
    if dtype == "bool":
        return [bool(number) for number in numbers]
    return [int(number) for number in numbers]


def _range(ends: Value, dtype: str) -> tuple[float, float]:
    if type(ends) is tuple:
        ends = list(ends)
    is_pair = type(ends) is list and len(ends) == 2
    if not is_pair or not all(type(end) in (int, float) and math.isfinite(end) for end in ends):
        raise Invalid(f"range {brief(ends)} is not two finite numbers; write [low, high]", "range")
    low, high = ends
    if low > high:
        raise Invalid(f"range {brief(ends)} is reversed; write [low, high]", "range")
    if not dtypes.is_inexact(dtype):
        least, greatest = dtypes.integer_limits(dtype)
        if max(math.ceil(low), least) > min(math.floor(high), greatest):
            raise Invalid(f"range {brief(ends)} holds no {dtype} value; widen it or change the dtype", "range")
    return low, high
