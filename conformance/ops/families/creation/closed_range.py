"""The arithmetic progression that includes its end."""

import math
from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    Array,
    Draw,
    Drawn,
    DType,
    Param,
    Unspecified,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.manipulation.common import BASIC
from conformance.ops.families.no_gradient import NO_INPUT


def _start_and_step(d: Draw) -> tuple[Any, Any]:
    """Each is exact in binary, so that rounding cannot change the count."""
    whole = [(0, 1), (-3, 2), (5, -1)]
    fractional = [] if "int" in (d.dtype or "") else [(0.5, 0.25), (1.0, -0.5)]
    return d.pick(f"range for {d.dtype}", [*whole, *fractional])


def _end(d: Draw) -> Any:
    start, step = _start_and_step(d)
    beyond = step // 2 if step == 2 else step / 2
    is_reached = abs(step) == 1 or d.pick("end is reached", (True, False))
    return start + d.dim("n") * step + (0 if is_reached else beyond)


def _is_short(d: Draw) -> bool:
    return _start_and_step(d) == (0, 1) and d.pick("only the end", (True, False))


def _first_and_count(start: Any, end: Any, step: Any) -> tuple[Any, int]:
    start, end = (0, start) if end is None else (start, end)
    require(step != 0, "the step is 0")
    require(math.isfinite(start) and math.isfinite(end), "an end is not finite")
    may_refuse((end - start) * step < 0, "the step leads away from the end")
    steps = (end - start) / step
    if 0 < abs(steps - round(steps)) < 1e-6 * abs(steps):
        raise Unspecified("the count depends on how the arguments are rounded")
    return start, max(math.floor(steps) + 1, 0)


@op(
    "range",
    start=Drawn(lambda d: _end(d) if _is_short(d) else _start_and_step(d)[0], tensor=True),
    end=Drawn(lambda d: OMIT if _is_short(d) else _end(d), tensor=True, values=lambda v: 9, invalid=[math.inf]),
    step=Drawn(lambda d: OMIT if _is_short(d) else _start_and_step(d)[1], tensor=True, invalid=[0]),
    dtype=DType(BASIC),
    requires_grad=Param(),
    formula_scale=because("start + i * step cancels near zero", lambda a: abs(a.start) if a.end is not None else 0),
    grad=NO_INPUT,
    method=False,
)
def closed_range(
    start: Any = 0,
    end: Any = None,
    step: Any = 1,
    dtype: Any = None,
    *,
    device: Any = None,
    requires_grad: bool = False,
) -> Array:
    """The end is included, as in the documented size and examples. The default dtype is float32."""
    dtype = dtype or torch.get_default_dtype()
    first, count = _first_and_count(start, end, step)
    if not dtype.is_floating_point and (first % 1 or step % 1):
        raise Unspecified("whether fractions are dropped before or after stepping is not documented")
    steps = torch.arange(count, dtype=torch.float64 if dtype.is_floating_point else torch.int64)
    return (first + step * steps).to(dtype)


@closed_range.numpy
def _(start: Any, end: Any, step: Any, dtype: Any, **placement: Any) -> Array:
    first, count = _first_and_count(start, end, step)
    return (first + step * np.arange(count)).astype(dtype or float)
