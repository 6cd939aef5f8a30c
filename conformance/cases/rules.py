"""What makes a value valid. Both readers check through here, so that they agree on every id."""

import difflib
import functools
import math
import re
from collections.abc import Collection, Sequence

from conformance.model import dtypes
from conformance.model.values import FILLS, LAYOUTS, Number, Place, TensorSpec, TypeName, Value

MAX_NESTING = 64
MAX_RANK = 32
MAX_DIGITS = 300  # keeps every integer convertible to a float
API_NAME = r"[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*)*"
PYTHON_TYPES = ("bool", "int", "float", "complex")
_NUMPY_TYPE = re.compile(
    r"(?:numpy|np)\.(bool_?|u?int(?:8|16|32|64|c|p|_)?|float(?:16|32|64|_)?|complex(?:64|128|_)?"
    r"|u?(?:byte|short|long|longlong)|half|c?single|c?double)"
)


class Invalid(ValueError):
    """A cause without a position, which the reader adds. `field` names the tensor's field at fault."""

    def __init__(self, cause: str, field: str = "") -> None:
        super().__init__(cause)
        self.field = field


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(what: str, word: object, choices: Collection[str]) -> str:
    """The message for a word that is not one of the choices, with the nearest one."""
    return f"unknown {what} {brief(word)}; {suggest(str(word)[:100], tuple(choices))}"


@functools.lru_cache(maxsize=256)  # a matrix or a long list repeats one mistake many times
def suggest(word: str, choices: tuple[str, ...]) -> str:
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(choices)}"


def is_keyword_name(text: str) -> bool:
    return text.isidentifier() and text.isascii()


def integer(text: str, base: int = 10) -> int:
    if len(text) > (MAX_DIGITS if base == 10 else MAX_DIGITS * 3 // 4):
        raise Invalid(f"this integer is past the limit of {MAX_DIGITS} digits")
    return int(text, base)


def dtype_name(spelling: Value) -> str:
    name = dtypes.canonical(spelling) if type(spelling) is str else None
    if name is not None:
        return name
    if spelling in ("float", "int", "complex"):
        raise Invalid(f"dtype {spelling!r} is ambiguous; give its width, as in {spelling}64")
    raise Invalid(unknown("dtype", spelling, dtypes.ITEM_SIZE))


def dtype_keyword(value: Value) -> Value:
    """The value of a `dtype` keyword. Unknown text is kept: a case may test that it is refused."""
    return (dtypes.canonical(value) or value) if type(value) is str else value


def type_name(name: Value) -> TypeName:
    if name in PYTHON_TYPES:
        return TypeName(name)
    if type(name) is str and (found := _NUMPY_TYPE.fullmatch(name)):
        return TypeName("numpy." + found[1])
    raise Invalid(f"unknown type {brief(name)}; use bool, int, float, complex or a NumPy type such as numpy.int64")


def place(name: Value) -> Place:
    if type(name) is str and re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*(:[0-9]+)?", name):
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
        if size >= 2**63:
            raise Invalid(f"{what} {brief(size)} does not fit in 64 bits; use a smaller one")
    return tuple(value)


def flatten(nested: Value) -> tuple[tuple[int, ...], list[Number]]:
    """The shape and the row-major elements of a number or of nested lists."""
    shape: list[int] = []
    level = [nested]
    while any(type(item) is list for item in level):
        lengths = {len(item) if type(item) is list else -1 for item in level}
        if len(lengths) > 1:
            found = "numbers beside lists" if -1 in lengths else f"rows of {min(lengths)} and of {max(lengths)} items"
            raise Invalid(f"values are ragged, with {found}; give every row the same length", "values")
        shape.append(lengths.pop())
        level = [item for row in level for item in row]
    for item in level:
        if type(item) not in (bool, int, float, complex):
            raise Invalid(f"value {brief(item)} is not a number; write numbers such as 2, 1e-5 or nan", "values")
    return dims(shape), level


def tensor(fields: dict[str, Value]) -> TensorSpec:
    """A tensor from the fields that were written. `shape`, `strides`, `dtype` and `place` are already checked."""
    dtype, shape, values = fields.get("dtype", "float32"), fields.get("shape"), None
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
    layout, strides = fields.get("layout", "contiguous"), fields.get("strides")
    if strides is not None and len(strides) != len(shape):
        raise Invalid(f"{len(strides)} strides for {len(shape)} dimensions; give one for each", "strides")
    if layout == "contiguous" and strides == tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape))):
        strides = None
    ends = _range(fields["range"], dtype) if "range" in fields else None
    fill, grad = fields.get("fill"), fields.get("grad", True)
    return TensorSpec(shape, dtype, values, ends, fill, layout, strides, grad, fields.get("place"))


def _literal(nested: Value, shape: tuple[int, ...] | None, dtype: str) -> tuple[tuple[int, ...], tuple[Number, ...]]:
    found, flat = flatten(nested)
    if shape is not None and shape != found and (len(flat) != math.prod(shape) or (len(found) > 1 and flat)):
        cause = f"values of shape {list(found)} do not fit shape {list(shape)}; correct one, or leave out the shape"
        raise Invalid(cause, "values")
    return found if shape is None else shape, tuple(_typed(flat, dtype))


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
    return [bool(number) if dtype == "bool" else int(number) for number in numbers]


def _range(ends: Value, dtype: str) -> tuple[float, float]:
    is_pair = type(ends) in (list, tuple) and len(ends) == 2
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
