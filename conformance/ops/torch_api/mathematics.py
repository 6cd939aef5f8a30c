"""torch's elementwise functions, reductions, products and transforms."""

from typing import Any

from conformance.declare import Array, Axis, Tensor, because
from conformance.ops.torch_api.mirror import mirror

_UNARY = """
    abs acos acosh angle asin asinh atan atanh bitwise_not ceil cos cosh deg2rad digamma erf erfinv exp expm1 floor frac
    frexp i0 isfinite isinf isnan isneginf isposinf isreal lgamma log log10 log1p log2 logical_not neg positive rad2deg
    reciprocal rsqrt sgn sigmoid sign signbit sin sinc sinh sqrt square tan tanh trunc
"""
_BINARY = """
    atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor copysign fmax fmin
    gcd greater greater_equal hypot inner kron lcm less less_equal logaddexp logical_and logical_or logical_xor matmul
    maximum minimum mul nextafter not_equal remainder
"""
_OPERATORS = "add sub mul truediv mod pow and or xor lshift rshift"

for _name in _UNARY.split():
    mirror(_name, _name, lambda input: ...)
for _name in _BINARY.split():
    mirror(_name, _name, lambda input, other: ...)
for _name, _family in {"eq": "equal", "ne": "not_equal", "lt": "less", "le": "less_equal", "gt": "greater"}.items():
    mirror(_name, _family, lambda input, other: ...)
mirror("ge", "greater_equal", lambda input, other: ...)
mirror("fmod", "remainder", lambda input, other: ...)
for _name in ("add", "sub"):
    mirror(_name, _name, lambda input, other, *, alpha=1: ...)
mirror("div", "divide", lambda input, other, *, rounding_mode=None: ...)
mirror("pow", "pow", lambda input, exponent: ...)
mirror("lerp", "lerp", lambda input, end, weight: ...)
mirror("clamp clip", "clip", lambda input, min=None, max=None: ...)
mirror("round", "round", lambda input, *, decimals=0: ..., exact=False)
mirror("logit", "logit", lambda input, eps=None: ...)
mirror("nan_to_num", "nan_to_num", lambda input, nan=0.0, posinf=None, neginf=None: ...)
mirror(
    "where", "where", lambda condition, input=None, other=None: ..., names={"input": "x", "other": "y"}, method=False
)


def _declare_operator(name: str, **options: Any) -> None:
    family = f"Tensor.__{name}__"
    mirror(family, family, lambda self, other: ..., **options)
    mirror(f"Tensor.__i{name}__", family, lambda self, other: ..., writes="x", promotes=False, **options)


for _name in _OPERATORS.split():
    _declare_operator(_name)
_FLOORED: dict[str, Any] = {"grad": because("torch defines no derivative of floor_divide", False)}
mirror("floor_divide", "floor_divide", lambda input, other: ..., **_FLOORED)
_declare_operator("floordiv", **_FLOORED)

for _name in ("sum", "nansum", "mean", "nanmean", "prod"):
    mirror(_name, _name, lambda input, dim=None, keepdim=False, *, dtype=None: ..., keepdim=[True])
for _name in ("amax", "amin", "all", "any"):
    mirror(_name, _name, lambda input, dim=None, keepdim=False: ...)
mirror("logsumexp", "logsumexp", lambda input, dim, keepdim=False: ...)
mirror("count_nonzero", "count_nonzero", lambda input, dim=None: ...)
mirror("var std", "var", lambda input, dim=None, *, correction=1, keepdim=False: ...)
for _name in ("cumsum", "cumprod"):
    mirror(_name, _name, lambda input, dim, *, dtype=None: ...)
mirror("logcumsumexp", "logcumsumexp", lambda input, dim: ...)
mirror("diff", "diff", lambda input, n=1, dim=-1, prepend=None, append=None: ...)
for _name in ("quantile", "nanquantile"):
    mirror(_name, _name, lambda input, q, dim=None, keepdim=False, *, interpolation="linear": ..., dim=Axis("x"))

mirror("mm", "bmm", lambda input, mat2: ..., input=Tensor(shape="m k"), mat2=Tensor(shape="k n"))
mirror("bmm", "bmm", lambda input, mat2: ...)
mirror("mv", "mv", lambda input, vec: ...)
mirror("dot", "dot", lambda input, tensor: ..., input=Tensor(shape="n"), tensor=Tensor(shape="n"))
mirror("outer", "outer", lambda input, vec2: ..., input=Tensor(shape="m"), vec2=Tensor(shape="n"))
mirror("addmm", "addmm", lambda input, mat1, mat2, *, beta=1, alpha=1: ...)
mirror("baddbmm", "baddbmm", lambda input, batch1, batch2, *, beta=1, alpha=1: ...)
mirror("einsum", "einsum", lambda equation, *operands: ...)
mirror("cdist", "cdist", lambda x1, x2, p=2.0, compute_mode="use_mm_for_euclid_dist_if_necessary": ...)


def _along_one(input: Array, n: Any = None, dim: int = -1, norm: Any = None) -> None: ...
def _along_many(input: Array, s: Any = None, dim: Any = None, norm: Any = None) -> None: ...
def _along_two(input: Array, s: Any = None, dim: Any = (-2, -1), norm: Any = None) -> None: ...


for _name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    for _suffix, _signature in (("", _along_one), ("2", _along_two), ("n", _along_many)):
        mirror(f"fft.{_name}{_suffix}", f"fft.{_name}{_suffix}", _signature)
