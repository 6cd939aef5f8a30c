"""Comparisons, tests of single values, and logical and bitwise operations."""

from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    BOOL,
    COMPLEX,
    FLOAT,
    INDEX,
    INT,
    REAL,
    SIGNED,
    WIDE,
    Array,
    Declaration,
    Tensor,
    Values,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.model.arrays import limits, numpy_dtype
from conformance.model.dtypes import is_inexact
from conformance.model.values import TensorSpec
from conformance.ops.families.common import INPUT, NO_BFLOAT
from conformance.ops.families.elementwise.forms import (
    INPUT_OTHER,
    adjusted,
    binary,
    boolean_in_place,
    from_torch,
    is_plain,
    operands,
    unary,
    with_zeros,
)
from conformance.ops.families.no_gradient import BOOLEAN_RESULT

BITS = (*INT, *BOOL)
TRUTHS = (*BOOL, *FLOAT, *SIGNED, *COMPLEX)


def _with_specials(v: Values, values: Any) -> Any:
    rare = v.rng.choice([np.nan, np.inf, -np.inf], v.shape)
    return np.where(v.rng.random(v.shape) < 0.4, rare, values) if is_plain(v) and is_inexact(v.dtype) else values


CLASSIFIED = adjusted((*NO_BFLOAT, *INDEX, *COMPLEX), _with_specials)
unary("isnan", np.isnan, CLASSIFIED, grad=BOOLEAN_RESULT, aliases=INPUT)
unary("isfinite", np.isfinite, CLASSIFIED, grad=BOOLEAN_RESULT, aliases=INPUT)
unary("isinf", np.isinf, adjusted((*NO_BFLOAT, *INT, *COMPLEX), _with_specials), grad=BOOLEAN_RESULT, aliases=INPUT)
unary("isposinf", np.isposinf, adjusted(REAL, _with_specials), grad=BOOLEAN_RESULT)
unary("isneginf", np.isneginf, adjusted(REAL, _with_specials), grad=BOOLEAN_RESULT)


def like_x(dtypes: tuple[str, ...], share: float | None, shape: str = "*", apart: float = 0, **more: Any) -> Tensor:
    """A second operand that repeats a share of x (None for all or half), off by up to `apart` tolerances."""

    def adjust(v: Values, values: Any) -> Any:
        x = v.args.x
        if not isinstance(x, TensorSpec) or (x.shape, x.dtype) != (v.shape, v.dtype) or not is_plain(v):
            return values
        copy = np.asarray(v.array("x")).astype(values.dtype)
        if apart and is_inexact(v.dtype):
            tolerance = v.array("atol") + v.array("rtol") * np.abs(copy)
            copy = copy + tolerance * v.rng.choice([0, 0.5, -0.5, apart], v.shape)
        return np.where(v.rng.random(v.shape) < (share or v.rng.choice([1, 1, 0.5])), copy, values)

    return adjusted(dtypes, adjust, shape, **more)


def _ordered(name: str) -> Any:
    """Complex numbers are ordered by their real parts and then their imaginary ones, as in NumPy."""

    def compare(x: Array, y: Array) -> Array:
        function = getattr(torch, name)
        if not x.is_complex():
            return function(x, y)
        in_order = torch.where(x.real == y.real, function(x.imag, y.imag), function(x.real, y.real))
        # A number with a NaN in either part has no place in the order.
        return in_order & ~x.isnan() & ~y.isnan()

    return compare


def _comparison(names: str, by_numpy: Any, by_torch: Any, doc: str = "") -> Declaration:
    y = like_x(ALL, 0.4)
    return boolean_in_place(
        binary(names, by_numpy, ALL, by_torch, y=y, doc=doc, grad=BOOLEAN_RESULT, aliases=INPUT_OTHER)
    )


ORDER = "Complex numbers are ordered by their real parts, then by their imaginary ones."
equal = _comparison("equal", np.equal, from_torch("eq"))
not_equal = _comparison("not_equal", np.not_equal, from_torch("ne"))
less_than = _comparison("less_than less", np.less, _ordered("lt"), ORDER)
less_equal = _comparison("less_equal", np.less_equal, _ordered("le"), ORDER)
greater_than = _comparison("greater_than greater", np.greater, _ordered("gt"), ORDER)
greater_equal = _comparison("greater_equal", np.greater_equal, _ordered("ge"), ORDER)

COMPARED_WHOLE = (*WIDE, *INDEX, *BOOL)


@op("equal_all", x=Tensor(COMPARED_WHOLE), y=like_x(COMPARED_WHOLE, None), grad=BOOLEAN_RESULT)
def equal_all(x: Array, y: Array) -> Array:
    """Tensors of different shapes are unequal."""
    may_refuse(x.dtype != y.dtype, "the dtypes differ")
    return torch.tensor(x.shape == y.shape and bool((x == y).all()))


equal_all.numpy(lambda x, y: np.asarray(np.array_equal(x, y)))


ROUNDING_DECIDES = "the distance is within rounding of the tolerance"


def _borderline(a: Any) -> Array:
    dtypes = [dtype_of(operand) for operand in (a.x, a.y) if isinstance(operand, np.ndarray)]
    roundoff = max(limits(numpy_dtype(dtype))[0] for dtype in ("float64", *dtypes) if is_inexact(dtype))
    tolerance = a.atol + a.rtol * np.abs(a.y)
    return (np.abs(np.abs(a.x - a.y) - tolerance) < 4 * roundoff * tolerance) & (a.x != a.y)


def _only_borderline_differ(a: Any) -> bool:
    borderline = _borderline(a)
    return bool(borderline.any() and (borderline | np.isclose(a.x, a.y, a.rtol, a.atol, a.equal_nan)).all())


CLOSE = (*NO_BFLOAT, *COMPLEX)
TOLERANCES: dict[str, Any] = {"rtol": [0.0, 0.01], "atol": [0.0, 0.125], "grad": BOOLEAN_RESULT}


@op(
    "isclose",
    x=Tensor(CLOSE),
    y=like_x(CLOSE, 0.8, "...", apart=2),
    undefined=because(ROUNDING_DECIDES, _borderline),
    elementwise=True,
    **TOLERANCES,
)
def isclose(x: Array, y: Array, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Array:
    """As in NumPy, an infinity is close to itself alone. Broadcasting is not promised."""
    require_broadcast(x.shape, y.shape)
    may_refuse(x.shape != y.shape or x.dtype != y.dtype, "the shapes or dtypes differ")
    wide = torch.complex128 if x.is_complex() or y.is_complex() else torch.float64
    return torch.isclose(x.to(wide), y.to(wide), rtol, atol, equal_nan)


@op(
    "allclose",
    x=Tensor(NO_BFLOAT),
    y=like_x(NO_BFLOAT, None, "...", apart=0.25),
    undefined=because(ROUNDING_DECIDES, _only_borderline_differ),
    **TOLERANCES,
)
def allclose(x: Array, y: Array, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False) -> Array:
    """As in NumPy, an infinity is close to itself alone. Broadcasting is not promised."""
    return isclose(x, y, rtol, atol, equal_nan).all()


isclose.numpy(np.isclose)
allclose.numpy(lambda *args: np.isclose(*args).all())


def _declare_logical(name: str) -> None:
    def answer(x: Array, y: Array) -> Array:
        """Tensors of different dtypes need only mix if both are floats or one is complex."""
        x, y = operands(x, y)
        return getattr(torch, name)(x != 0, y != 0)

    options: dict[str, Any] = {
        "elementwise": True,
        "promotes": True,
        "inplace": True,
        "grad": BOOLEAN_RESULT,
        "aliases": INPUT_OTHER,
    }
    declaration = op(name, x=with_zeros(TRUTHS, "*"), y=with_zeros(TRUTHS, "*"), **options)(answer)
    boolean_in_place(declaration).numpy(getattr(np, name))


for _name in ("logical_and", "logical_or", "logical_xor"):
    _declare_logical(_name)
boolean_in_place(unary("logical_not", np.logical_not, with_zeros(TRUTHS), grad=BOOLEAN_RESULT, aliases=INPUT))

bitwise_and = binary("bitwise_and", np.bitwise_and, BITS, promotes=False)
bitwise_or = binary("bitwise_or", np.bitwise_or, BITS, promotes=False, aliases=INPUT_OTHER)
bitwise_xor = binary("bitwise_xor", np.bitwise_xor, BITS, promotes=False)
bitwise_not = unary("bitwise_not bitwise_invert", np.invert, BITS)

SHIFT = Tensor(INT, "*", domain=(0, 7))
SHIFTS: dict[str, Any] = {"x": Tensor(INT, "*", domain=(-100, 100)), "y": SHIFT, "elementwise": True, "inplace": True}


@op("bitwise_left_shift", **SHIFTS)
def left_shift(x: Array, y: Array, is_arithmetic: bool = True) -> Array:
    """Both kinds of left shift are the same. A shift by the whole width or more leaves zero."""
    return torch.bitwise_left_shift(*operands(x, y))


@op("bitwise_right_shift", **SHIFTS)
def right_shift(x: Array, y: Array, is_arithmetic: bool = True) -> Array:
    """A logical shift brings in zeros, and an arithmetic one copies of the sign."""
    x, y = operands(x, y)
    require(x.dtype != torch.bool, "booleans cannot be shifted")
    if is_arithmetic or not x.dtype.is_signed:
        return x >> y
    halved = (x >> 1) & torch.iinfo(x.dtype).max
    return torch.where(y == 0, x, halved >> (y - 1))


left_shift.numpy(lambda x, y, is_arithmetic=True: np.left_shift(x, y))


@right_shift.numpy
def numpy_right_shift(x: Array, y: Array, is_arithmetic: bool = True) -> Array:
    dtype = np.result_type(x, y)
    shifted = dtype if is_arithmetic else np.dtype(f"u{dtype.itemsize}")
    return np.right_shift(np.asarray(x).astype(shifted), np.asarray(y).astype(shifted)).astype(dtype)
