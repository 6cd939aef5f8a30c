"""Signs, whole and fractional parts, and the parts of complex numbers."""

from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    COMPLEX,
    FLOAT,
    INDEX,
    NUMERIC,
    REAL,
    WIDE,
    Array,
    Tensor,
    because,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.common import INPUT
from conformance.ops.families.elementwise.forms import (
    floating,
    from_torch,
    in_place_forms,
    is_whole,
    keeps_dtype_in_place,
    unary,
    with_value,
)
from conformance.ops.families.no_gradient import BOOLEAN_RESULT

absolute = unary("abs", np.abs, (*WIDE, "float16", *INDEX, *COMPLEX), aliases=INPUT)
keeps_dtype_in_place(absolute, REAL)
negative = unary("neg negative", np.negative, NUMERIC, exact=True)
positive = unary("positive", np.positive, NUMERIC, exact=True)
unary("conj", np.conj, (*FLOAT, *INDEX, *COMPLEX), lambda x: x.conj().resolve_conj(), exact=True)


def _numpy_sign(x: Array) -> Array:
    return np.where(x == 0, 0, x / np.abs(x)) if x.dtype.kind == "c" else np.sign(x)


SIGN: dict[str, Any] = {
    "doc": "A complex number keeps its angle. NaN may give 0, as in torch, or NaN, as in NumPy.",
    "either": because("the documented cases leave out NaN", lambda a: np.isnan(a.x)),
}
unary("sign", _numpy_sign, NUMERIC, lambda x: x.sgn(), aliases=INPUT, **SIGN)
unary(
    "sgn",
    _numpy_sign,
    (*WIDE, "float16", *COMPLEX),
    differentiable=because(
        "around a complex zero the result takes every angle", lambda a: not np.iscomplexobj(a.x) or np.all(a.x != 0)
    ),
    **SIGN,
)
unary("signbit", np.signbit, REAL, grad=BOOLEAN_RESULT)


def _keeping_integers(function: Any) -> Any:
    return lambda x: x if x.dtype.kind in "biu" else function(x)


def _declare_step(name: str) -> None:
    by_torch, by_numpy = from_torch(name), getattr(np, name)
    declaration = unary(
        name,
        lambda x: by_numpy(floating(x)),
        REAL,
        lambda x: by_torch(floating(x)),
        doc="Integers give float32.",
        exact=True,
        aliases=INPUT,
    )
    declaration.as_torch_does("integer types are cast to float32")(lambda x: by_torch(x))

    def in_place(x: Array) -> Array:
        """x keeps its dtype."""
        return by_torch(x)

    for form in in_place_forms(declaration):
        form.torch_answer, form.numpy_answer, form.torch_variant = in_place, _keeping_integers(by_numpy), None


_declare_step("floor")
_declare_step("ceil")
unary(
    "frac",
    lambda x: x - _keeping_integers(np.trunc)(x),
    (*WIDE, *INDEX),
    lambda x: torch.zeros_like(x) if is_whole(x) else x.frac(),
    exact=True,
)


@op("trunc", input=Tensor((*WIDE, *INDEX)), elementwise=True, exact=True, inplace=True)
def trunc(input: Array) -> Array:
    return torch.trunc(input)


trunc.numpy(_keeping_integers(np.trunc))


@op(
    "round",
    x=Tensor((*FLOAT, *INDEX, *COMPLEX), domain=(-30, 30)),
    decimals=[1, 2, -1],
    aliases=INPUT,
    elementwise=True,
    exact=True,
    inplace=True,
    numpy_native=True,
)
def round_(x: Array, decimals: int = 0) -> Array:
    """Halves go to the even neighbour. The parts of a complex number are rounded apart."""
    if x.is_complex():
        return torch.complex(round_(x.real, decimals), round_(x.imag, decimals))
    if not is_whole(x):
        return torch.round(x, decimals=decimals) if decimals else torch.round(x)
    return x.clone() if decimals >= 0 else torch.round(x.double(), decimals=decimals).to(x.dtype)


@round_.numpy
def _(x: Array, decimals: int) -> Array:
    is_half = x.dtype.itemsize == 2 and x.dtype.kind not in "iu"
    return np.round(x.astype(np.float32) if is_half else x, decimals).astype(x.dtype)


@op(
    "frexp",
    x=Tensor(WIDE, domain=(-40, 40)),
    elementwise=True,
    exact=True,
    outputs=2,
    undefined=because("NaN and the infinities have no exponent", lambda a: [False, ~np.isfinite(a.x)]),
)
def frexp(x: Array) -> list[Array]:
    """The exponent has the dtype of x. Zero has no gradient."""
    mantissa, exponent = torch.frexp(x.detach())
    # torch's own gradient scales by a float32 power of two, which overflows.
    half = exponent.to(x.dtype) // 2
    scaled = x * torch.exp2(-half) * torch.exp2(half - exponent)
    return [with_value(scaled / (x != 0), mantissa), exponent.to(x.dtype)]


frexp.numpy(lambda x: [floating(np.asarray(part)) for part in np.frexp(x)])


def _real(x: Array) -> Array:
    may_refuse(not x.is_complex(), "x is not complex")
    return x.real


def _imag(x: Array) -> Array:
    may_refuse(not x.is_complex(), "x is not complex")
    return x.imag if x.is_complex() else torch.zeros_like(x)


def _numpy_angle(x: Array) -> Array:
    return np.angle(x) if x.dtype.kind == "c" else np.where(np.isnan(x), np.nan, np.pi * (x < 0))


unary("real", np.real, COMPLEX, _real, exact=True)
unary("imag", np.imag, COMPLEX, _imag, exact=True)
unary("angle", _numpy_angle, (*COMPLEX, *WIDE), doc="A real number has the angle pi if it is below zero, and else 0.")
unary("isreal", np.isreal, ALL, grad=BOOLEAN_RESULT)


def _check_parts(first: Array, second: Array) -> None:
    require_broadcast(first.shape, second.shape)
    require(first.dtype == second.dtype, "the dtypes differ")


def _numpy_complex(real: Array, imag: Array) -> Array:
    result = np.empty(np.broadcast_shapes(real.shape, imag.shape), complex)
    result.real, result.imag = real, imag  # real + 1j * imag would turn an infinity into NaN
    return result


@op("complex", real=Tensor(WIDE, "*"), imag=Tensor(WIDE, "*"), elementwise=True, exact=True)
def complex_(real: Array, imag: Array) -> Array:
    _check_parts(real, imag)
    return torch.complex(real, imag)


complex_.numpy(_numpy_complex)


@op("polar", abs=Tensor(WIDE, "*", domain=(0.1, 3)), angle=Tensor(WIDE, "*"), elementwise=True)
def polar(abs: Array, angle: Array) -> Array:
    _check_parts(abs, angle)
    return torch.complex(abs * angle.cos(), abs * angle.sin())


polar.numpy(lambda abs, angle: _numpy_complex(abs * np.cos(angle), abs * np.sin(angle)))
