"""jax.numpy's elementwise functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    FLOAT,
    NUMERIC,
    REAL,
    WIDE,
    Array,
    Param,
    Tensor,
    because,
    dtype_of,
    torch,
    typed,
)
from conformance.model.arrays import limits, numpy_dtype
from conformance.ops.families.elementwise.derivatives import with_derivative
from conformance.ops.jax_api.promotion import common, inexact, numeric
from conformance.ops.jax_api.reuse import ANY, ORDERED, WHOLE, reuse
from conformance.spec.borrowing import family_of

NUMBERS = (*NUMERIC, "uint32")
BITS = (*WHOLE, "bool")


def _one(x: Array, /) -> Any:
    return ...


def _two(x1: Array, x2: Array, /) -> Any:
    return ...


def _left_open(family: str, reason: str, also: Any) -> Any:
    own: Any = family_of(family).leeway.undefined
    if own is None:
        return because(reason, also)
    return because(f"{own.reason}; {reason}", lambda a: also(a) | own(a))


def _are_integers(a: Any) -> bool:
    return np.result_type(a.x, a.y).kind in "biu"


_BRANCH_CUTS: dict[str, Callable[[Array], Array]] = {
    "log log2 log10 sqrt": lambda z: (z.imag == 0) & (z.real <= 0),
    "log1p": lambda z: (z.imag == 0) & (z.real <= -1),
    "acosh": lambda z: (z.imag == 0) & (z.real <= 1),
    "asin acos atanh": lambda z: (z.imag == 0) & (np.abs(z.real) >= 1),
    "atan asinh": lambda z: (z.real == 0) & (np.abs(z.imag) >= 1),
}


def _off_branch_cut(name: str) -> Any:
    on_cut = next(on_cut for names, on_cut in _BRANCH_CUTS.items() if name in names.split())
    return because(
        "a complex function jumps across its branch cut",
        lambda a: not (np.iscomplexobj(a.x) and np.any(on_cut(np.asarray(a.x)))),
    )


def _off_the_origin(a: Any) -> bool:
    return bool(np.all((np.asarray(a.x) != 0) | (np.asarray(a.y) != 0)))


def _cube_root(x: Array, /) -> Array:
    """torch has none, and a power of 1/3 loses digits."""

    def root(x: Array) -> Array:
        return torch.as_tensor(np.cbrt(x.detach().double().numpy())).to(x.dtype)

    return with_derivative(x, root, lambda x: 1 / (3 * _cube_root(x) ** 2))


for _name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
    reuse(_name, _name, _one, inexact)
    reuse(f"a{_name} arc{_name}", f"a{_name}", _one, inexact, differentiable=_off_branch_cut(f"a{_name}"))
for _name in ("log", "log2", "log10", "log1p", "sqrt"):
    reuse(_name, _name, _one, inexact, differentiable=_off_branch_cut(_name))
reuse("exp", "exp", _one, inexact, in_annex_g=True)
reuse("expm1", "expm1", _one, inexact)
reuse("cbrt", "sinh", _cube_root, inexact, ORDERED, precise=None)
reuse("reciprocal", "reciprocal", _one, inexact)
reuse(
    "sinc",
    "sinc",
    _one,
    inexact,
    ORDERED,
    formula_scale=because("pi * x is rounded before its sine is taken", lambda a: np.abs(a.x) > 1),
)
reuse("deg2rad", "deg2rad", _one, inexact, ORDERED)
reuse("rad2deg", "rad2deg", _one, inexact, ORDERED)
reuse("exp2", "exp", lambda x, /: torch.exp2(x), inexact, precise=None)
reuse("i0", "i0", lambda x: ..., inexact, ORDERED)
reuse("square", "square", _one, numeric)

reuse("abs absolute", "abs", _one)
reuse("fabs", "abs", _one, inexact, ORDERED)
reuse("negative", "negative", _one, dtypes=NUMBERS)
reuse("positive", "positive", _one, dtypes=NUMBERS)
reuse("sign", "sign", _one, dtypes=NUMBERS)
reuse("signbit", "signbit", _one, dtypes=REAL)
reuse("conj", "conj", _one, dtypes=NUMBERS)
reuse("real", "real", _one)
reuse("imag", "imag", _one)
reuse(
    "angle",
    "angle",
    lambda z: torch.angle(z if z.is_complex() else torch.complex(z, 0 * z.detach().isnan().to(z))),
    inexact,
    (*WIDE, *COMPLEX),
    differentiable=because("the angle jumps at zero", lambda a: np.all(a.x)),
)
for _name in ("floor", "ceil", "trunc"):
    reuse(_name, _name, _one, dtypes=ORDERED)
reuse("rint", "round", _one, dtypes=FLOAT)
for _name in ("isnan", "isinf", "isfinite", "logical_not"):
    reuse(_name, _name, _one)
for _name in ("isposinf", "isneginf"):
    reuse(_name, _name, _one, dtypes=ORDERED)


def _near_a_half(a: Any) -> Array:
    if not a.decimals or a.x.dtype.kind not in "fc":
        return False
    slack, scaled = 4 * limits(numpy_dtype(dtype_of(a.x)))[0], a.x * 10.0**a.decimals
    return np.any([np.abs(part % 1 - 0.5) <= slack * np.abs(part) for part in (scaled.real, scaled.imag)], 0)


reuse(
    "round",
    "round",
    lambda a, decimals=0, out=None: ...,
    dtypes=NUMBERS,
    doc="Halves go to the even neighbour; with decimals, to either.",
    exact=False,
    undefined=because("x * 10**decimals is within rounding of a half", _near_a_half),
)
reuse(
    "nan_to_num",
    "nan_to_num",
    lambda x, copy=True, nan=0.0, posinf=None, neginf=None: ...,
    None,
    FLOAT,
    by_numpy=lambda x, copy, *fillers: family_of("nan_to_num").numpy_answer(x, *fillers),  # type: ignore[misc]
)

reuse("add", "add", _two)
reuse("subtract", "subtract", _two, dtypes=NUMBERS)
reuse("multiply", "multiply", _two)
reuse("divide true_divide", "divide", _two, inexact)
for _names, _family in (("floor_divide", "floor_divide"), ("remainder mod", "remainder")):
    reuse(
        _names,
        _family,
        _two,
        numeric,
        ORDERED,
        undefined=_left_open(
            _family, "an integer divided by zero has no value", lambda a: _are_integers(a) & (np.asarray(a.y) == 0)
        ),
    )


def _power_terms(a: Any) -> Array:
    return 4 * np.minimum(np.abs(np.asarray(a.x, complex) ** np.asarray(a.y, complex)), 1)


def _factors_of_subnormal_powers(a: Any) -> Array:
    """The derivatives are y * x**(y - 1) and log(x) * x**y."""
    wide = any(isinstance(item, np.ndarray) and dtype_of(item) in ("float64", "complex128") for item in (a.x, a.y))
    smallest = limits(numpy_dtype("float64" if wide else "float32"))[1]
    x, y = np.asarray(a.x, complex), np.asarray(a.y, complex)

    def subnormal_parts(power: Array) -> Array:
        if np.iscomplexobj(a.x) or np.iscomplexobj(a.y):
            return np.sum(np.abs([power.real, power.imag]) < smallest, axis=0)
        return np.abs(power) < smallest

    by_x = subnormal_parts(x ** (y - 1)) * np.abs(y)
    by_y = subnormal_parts(x**y) * np.abs(np.log(x + (x == 0)))
    return np.maximum(by_x, by_y)


reuse(
    "power pow",
    "pow",
    lambda x1, x2, /: torch.pow(x1, x2),
    numeric,
    NUMBERS,
    by_numpy=lambda x1, x2: np.power(x1, np.abs(x2) if x2.dtype.kind == "i" and x2.ndim else x2),
    differentiable=because(
        "a power jumps at 0**0 and across the branch cut of the logarithm",
        lambda a: _off_the_origin(a) and _off_branch_cut("log")(a),
    ),
    gradient_scale=because("a derivative is y or log x times a power that is rounded", _power_terms),
    flushed_factor=because("a subnormal power in a derivative may be flushed", _factors_of_subnormal_powers),
    undefined=_left_open(
        "pow", "an integer to a negative power is a fraction", lambda a: _are_integers(a) & (np.real(a.y) < 0)
    ),
)
for _name in ("maximum", "minimum", "fmax", "fmin"):
    reuse(_name, _name, _two, dtypes=ORDERED)
for _name in ("hypot", "logaddexp", "copysign"):
    reuse(_name, _name, _two, inexact, ORDERED)
# It may select x itself where that is NaN, so a gradient of 0 is not certain there.
reuse("heaviside", "heaviside", _two, inexact, ORDERED, selects=True)
reuse("logaddexp2", "logaddexp", lambda x1, x2, /: torch.logaddexp2(x1, x2), inexact, ORDERED, precise=None)
reuse(
    "atan2 arctan2",
    "atan2",
    _two,
    inexact,
    ORDERED,
    undefined=None,
    differentiable=because("the angle jumps at the origin", _off_the_origin),
)
reuse("nextafter", "nextafter", _two, None, ("float32", "float64"), by_numpy=lambda x1, x2: _next_after(x1, x2))
for _name in ("gcd", "lcm"):
    reuse(_name, _name, lambda x1, x2: ..., dtypes=WHOLE)


def _next_after(x1: Array, x2: Array) -> Any:
    dtype = inexact(common(dtype_of(x) if isinstance(x, np.ndarray) else "float" for x in (x1, x2)))
    return typed(np.nextafter(*(np.asarray(x).astype(numpy_dtype(dtype)) for x in (x1, x2))), dtype)


for _name in ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"):
    reuse(_name, _name, _two)
for _name in ("logical_and", "logical_or", "logical_xor"):
    reuse(_name, _name, _two, None)
for _name in ("isclose", "allclose"):
    reuse(
        _name,
        _name,
        lambda a, b, rtol=1e-5, atol=1e-8, equal_nan=False: ...,
        dtypes=None,
        by_numpy=lambda *args, whole=_name == "allclose": np.isclose(*args).all(None if whole else ()),
    )
for _name in ("bitwise_and", "bitwise_or", "bitwise_xor"):
    reuse(_name, _name, _two, dtypes=BITS)
reuse("bitwise_invert invert", "bitwise_not", _one, dtypes=BITS)
for _name in ("left_shift", "right_shift"):
    reuse(f"bitwise_{_name} {_name}", f"bitwise_{_name}", _two, numeric, WHOLE)


def _bound(low: float, high: float, *numbers: float) -> Param:
    return Tensor(ANY, "*", domain=(low, high), optional=True, scalars=numbers)


reuse(
    "clip",
    "clip",
    lambda arr, /, min=None, max=None: arr if min is None and max is None else torch.clamp(arr, min, max),
    dtypes=ORDERED,
    min=_bound(-2, 1, 0, -0.5),
    max=_bound(0, 3, 2, 1.5),
)
reuse("where", "where", lambda condition, x=None, y=None, /: ..., by_numpy=lambda *args: _where(*args))


def _where(condition: Array, x: Array, y: Array) -> Any:
    return np.where(*(item for item in (condition, x, y) if item is not None))
