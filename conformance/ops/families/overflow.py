"""Right answers where the usual algorithm overflows or underflows on the way, though the result fits.

All scaling is by powers of two, which rounds nothing.
"""

import math
from collections.abc import Callable

import numpy as np

from conformance.declare import Array, torch
from conformance.ops.families.elementwise.forms import with_value
from conformance.ops.families.layers.common import is_numpy

Reduction = Callable[[Array], Array]

_MOST_TERMS = 2.0**64
_SAFE_TO_SQUARE = 2.0**300
_FLOAT64_EXPONENTS = 1022


def _is_float64(x: Array) -> bool:
    """Narrower floats need no scaling, since their truth is computed in float64."""
    return str(x.dtype).endswith(("float64", "complex128"))


def _as_numpy(x: Array) -> Array:
    return np.asarray(x) if is_numpy(x) else x.numpy(force=True)


def summed_in_range(linear: Reduction, x: Array) -> Array:
    """A sum or a mean, in either library. Its partial sums may be too large."""
    result = linear(x)
    if not str(result.dtype).endswith("float64") or not str(x.dtype).endswith("float64"):
        return result
    if np.isfinite(_as_numpy(result)).all():
        return result
    library = np if is_numpy(x) else torch
    return library.where(library.isfinite(result), result, linear(x / _MOST_TERMS) * _MOST_TERMS)


def squared_in_range(moment: Reduction, x: Array, axes: tuple[int, ...], degree: int) -> Array:
    """A standard deviation (degree 1) or a variance (degree 2) over these axes, in either library."""
    if not _is_float64(x):
        return moment(x)
    largest = np.abs(_as_numpy(x)).max(axes, keepdims=True, initial=0)
    # A variance that fits is within a factor of the count of its squares, so a small step is enough for it.
    step = _SAFE_TO_SQUARE**2 if degree == 1 else _MOST_TERMS
    scale = np.select([largest > _SAFE_TO_SQUARE, largest < 1 / _SAFE_TO_SQUARE], [step, 1 / step], 1.0)
    if (scale == 1).all():
        return moment(x)
    scale = scale if is_numpy(x) else torch.as_tensor(scale)
    result = moment(x / scale)
    return result * scale.reshape(result.shape) ** degree


def running_products(x: Array, axis: int) -> Array:
    """NumPy's cumprod of floats, with the exponent of each product kept apart until the end."""
    logarithms = np.nan_to_num(np.log2(np.abs(x)), posinf=0, neginf=0)
    exponents = np.rint(np.cumsum(logarithms, axis)).astype(np.int64)
    near_one = _times_power_of_two(x, -np.diff(exponents, axis=axis, prepend=0))
    return _times_power_of_two(np.cumprod(near_one, axis), exponents)


def _times_power_of_two(x: Array, exponents: Array) -> Array:
    if x.dtype.kind != "c":
        return np.ldexp(x, exponents)
    result = np.empty_like(x)
    result.real, result.imag = np.ldexp(x.real, exponents), np.ldexp(x.imag, exponents)
    return result


def exponents_reached(x: Array, axis: int) -> float:
    """The largest binary exponent, up or down, that a product of some elements along the axis can have."""
    with np.errstate(all="ignore"):
        logarithms = np.nan_to_num(np.log2(np.abs(x)), posinf=0, neginf=0)
    upward, downward = np.maximum(logarithms, 0).sum(axis), -np.minimum(logarithms, 0).sum(axis)
    return float(np.maximum(upward, downward).max(initial=0))


def products_fit_float64(x: Array, axis: int) -> bool:
    return exponents_reached(x, axis) < _FLOAT64_EXPONENTS


def products_may_leave_range(x: Array, axis: int) -> bool:
    """For a torch tensor of any dtype."""
    if not x.numel() or not x.ndim or not (x.is_floating_point() or x.is_complex()):
        return False
    limit = -math.log2(torch.finfo(x.dtype).smallest_normal)
    # A bound from the extremes settles most calls, and spares a huge tensor its copy in float64.
    extremes = torch.stack(x.detach().abs().aminmax()).double()
    if x.shape[axis] * extremes.log2().abs().max() < limit:
        return False
    return exponents_reached(_as_numpy(_widened(x)), axis) >= limit


def torch_running_products(x: Array, axis: int) -> Array:
    """The gradient is torch's in float64, which is right where `products_fit_float64`."""
    wide = _widened(x)
    with np.errstate(all="ignore"):
        values = torch.as_tensor(running_products(_as_numpy(wide), axis))
    return with_value(wide.cumprod(axis).clone(), values).to(x.dtype)


def _widened(x: Array) -> Array:
    return x.cdouble() if x.is_complex() else x.double()
