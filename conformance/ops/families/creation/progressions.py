"""Arithmetic and geometric progressions."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    OMIT,
    Array,
    Draw,
    Drawn,
    DType,
    Param,
    Tensor,
    Unspecified,
    as_tensor,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.model.dtypes import is_integer
from conformance.ops.families.creation.constants import PLACEMENT, check_placement
from conformance.ops.families.dependent import capped
from conformance.ops.families.manipulation.common import BASIC
from conformance.ops.families.no_gradient import NO_INPUT

_CANCELS_NEAR_ZERO = "start + i * step cancels near zero"
_TRUNCATED_EITHER_WAY = "a float within rounding of an integer may be truncated to the one before"


def _wants_integers(d: Draw) -> bool:
    return is_integer(d.dtype or "float32")


def _start_and_step(d: Draw) -> tuple[Any, Any]:
    whole = [(0, 1), (-3, 2), (5, -1)]
    fractional = [(0.5, 0.25), (1.0, -0.5), (0.0, 0.1), (-1.0, 0.3)]
    beyond_floats = [(2**24 + 1, 3), (2**53 + 1, 1)]
    options: dict[str | None, Any] = {
        None: fractional + beyond_floats,
        "int64": beyond_floats,
        "int32": beyond_floats[:1],
    }
    return d.pick(f"range for {d.dtype}", [*whole, *options.get(d.dtype, fractional)])


def _range_end(d: Draw) -> Any:
    start, step = _start_and_step(d)
    count = d.dim("n")
    # Half a step short, so that rounding cannot change the count.
    return start + count * step if isinstance(step, int) or not count else start + (count - 0.5) * step


def _short_form(d: Draw) -> bool:
    return _start_and_step(d) == (0, 1) and d.pick("only the end", (True, False))


def _range(start: Any, end: Any, step: Any) -> tuple[Any, int]:
    """The first value and the count."""
    start, end = (0, start) if end is None else (start, end)
    require(step != 0, "the step is 0")
    require(math.isfinite(start) and math.isfinite(end), "an end is not finite")
    if all(isinstance(value, int) for value in (start, end, step)):
        return start, len(range(start, end, step))
    return start, max(math.ceil((end - start) / step), 0)


def _all_integers(*values: Any) -> bool:
    return all(value is None or isinstance(value, int) for value in values)


def _require_whole(dtype: Any, *values: Any) -> None:
    if not dtype.is_floating_point and not dtype.is_complex and any(value % 1 for value in values):
        raise Unspecified("whether fractions are dropped before or after stepping is not documented")


@op(
    "arange",
    start=Drawn(
        lambda d: _range_end(d) if _short_form(d) else _start_and_step(d)[0],
        tensor=True,
        values=lambda v: 5 if v.args.end is None else 0,
    ),
    end=Drawn(
        lambda d: OMIT if _short_form(d) else _range_end(d),
        tensor=True,
        values=lambda v: np.ravel(v.array("start"))[0] + v.integers(4, 9),
        invalid=[math.inf, math.nan],
    ),
    step=Drawn(
        lambda d: OMIT if _short_form(d) else _start_and_step(d)[1], tensor=True, values=lambda v: 2, invalid=[0]
    ),
    dtype=DType(BASIC),
    formula_scale=because(_CANCELS_NEAR_ZERO, lambda a: abs(a.start) if a.end is not None else 0),
    grad=NO_INPUT,
    **PLACEMENT,
)
def arange(
    start: Any = 0,
    end: Any = None,
    step: Any = 1,
    dtype: Any = None,
    *,
    device: Any = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Array:
    """Integers give int64 and anything else float32. An end that rounding could put on either side has no answer."""
    dtype = dtype or (torch.int64 if _all_integers(start, end, step) else torch.get_default_dtype())
    check_placement(requires_grad, pin_memory, dtype)
    first, count = _range(start, end, step)
    _require_whole(dtype, first, step)
    may_refuse(end is not None and (end - start) * step < 0, "the step leads away from the end")
    if dtype == torch.float32 and count != _range(*(v and float(np.float32(v)) for v in (start, end, step)))[1]:
        raise Unspecified("the count depends on how the arguments are rounded")
    steps = torch.arange(count, dtype=torch.int64 if _all_integers(first, step) else torch.float64)
    return (first + step * steps).to(dtype)


@arange.numpy
def _(start: Any, end: Any, step: Any, dtype: Any, **placement: Any) -> Array:
    first, count = _range(start, end, step)
    return (first + step * np.arange(count)).astype(dtype or (int if _all_integers(start, end, step) else float))


def _endpoint(which: int, whole: Any, fractional: Any) -> Param:
    def draw(d: Draw) -> Any:
        return (d.pick("whole ends", whole) if _wants_integers(d) else d.pick("ends", whole + fractional))[which]

    return Drawn(draw, tensor=True, values=lambda v: v.integers(0, 2) + 3 * which)


def _count(d: Draw) -> Any:
    as_int32 = d.aspect == "arguments" and d.pick("num as a tensor", (False, True))
    return as_tensor(d.dim("n"), "int32") if as_int32 else d.dim("n")


_COUNT = Drawn(_count, values=lambda v: v.integers(2, 9), invalid=[-1])
_LINEAR_ENDS = ((0, 12), (-6, 6), (10, 1), (3, 3)), ((0.1, 0.7), (-1e-20, 1e-20), (-1e30, 1e30))
_EXPONENTS = ((0, 4), (3, 0), (2, 2)), ((-3, 3), (0.1, 0.7), (-20.0, 20.0))


def _truncated_either_way(values: Array, a: Any) -> Any:
    return is_integer(a.dtype or "float32") and (a.stop - a.start) % max(a.num - 1, 1) != 0 and _nearly_whole(values)


def _nearly_whole(values: Array) -> Any:
    inner: Array = np.isclose(values, np.round(values), 1e-6, 1e-6)
    inner[:1] = inner[-1:] = False
    return inner


@op(
    "linspace",
    start=_endpoint(0, *_LINEAR_ENDS),
    stop=_endpoint(1, *_LINEAR_ENDS),
    num=_COUNT,
    dtype=DType(BASIC),
    requires_grad=Param(),
    aliases={"end": "stop", "steps": "num"},
    formula_scale=because(_CANCELS_NEAR_ZERO, lambda a: max(abs(a.start), abs(a.stop))),
    undefined=because(_TRUNCATED_EITHER_WAY, lambda a: _truncated_either_way(np.linspace(a.start, a.stop, a.num), a)),
    grad=NO_INPUT,
)
def linspace(
    start: Any, stop: Any, num: int, dtype: Any = None, *, device: Any = None, requires_grad: bool = False
) -> Array:
    """The default dtype is float32. An integer dtype truncates towards zero."""
    dtype = dtype or torch.get_default_dtype()
    check_placement(requires_grad, False, dtype)
    _require_whole(dtype, start, stop)
    return torch.linspace(start, stop, num, dtype=torch.float64).to(dtype)


linspace.numpy(lambda start, stop, num, dtype, **placement: np.linspace(start, stop, num).astype(dtype or float))


def _powers(start: Any, stop: Any, num: int, base: Any) -> Array:
    return np.logspace(start, stop, num, base=float(base))


@op(
    "logspace",
    start=_endpoint(0, *_EXPONENTS),
    stop=_endpoint(1, *_EXPONENTS),
    num=_COUNT,
    base=Drawn(lambda d: d.pick("base", (OMIT, 2, 3.0, 1)), tensor=True, values=lambda v: v.integers(2, 4)),
    dtype=DType(BASIC),
    formula_scale=because(
        "the rounding of an exponent is multiplied by the result",
        lambda a: _powers(a.start, a.stop, a.num, a.base) * max(abs(a.start), abs(a.stop)) * np.log(abs(a.base) or 1),
    ),
    undefined=because(
        _TRUNCATED_EITHER_WAY, lambda a: _truncated_either_way(_powers(a.start, a.stop, a.num, a.base), a)
    ),
    grad=NO_INPUT,
)
def logspace(start: Any, stop: Any, num: int, base: Any = 10.0, dtype: Any = None) -> Array:
    """The default dtype is float32. An integer dtype truncates towards zero."""
    dtype = dtype or torch.get_default_dtype()
    _require_whole(dtype, start, stop, base)
    return torch.logspace(start, stop, num, base, dtype=torch.float64).to(dtype)


logspace.numpy(lambda start, stop, num, base, dtype: _powers(start, stop, num, base).astype(dtype or float))


@op(
    "vander",
    x=Tensor((*BASIC, *COMPLEX), capped("m", 17), domain=(-3, 3), fills=("special", "tiny", "ties")),
    n=Drawn(lambda d: d.pick("n", (OMIT, 0, 1, 2, 6)), invalid=[-1]),
    terms=lambda a: len(a.x) if a.n is None else a.n,
)
def vander(x: Array, n: int | None = None, increasing: bool = False) -> Array:
    """The result has x's dtype, also for int32."""
    require(x.ndim == 1 and (n or 0) >= 0, "x must be a vector, and n not negative")
    columns = [torch.ones_like(x), x]
    count = len(x) if n is None else n
    while len(columns) < count:
        columns.append(columns[-1] * x)
    powers = torch.stack(columns, 1)[:, :count]
    return powers if increasing else powers.flip(1)


vander.numpy(lambda x, n, increasing: np.vander(x, n, increasing).astype(x.dtype))
