"""The window functions of signal processing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Drawn, DType, because, may_refuse, op, require, torch
from conformance.ops.families.creation.constants import PLACEMENT, check_placement
from conformance.ops.families.no_gradient import NO_INPUT

_WINDOW: dict[str, Any] = {
    "window_length": Drawn(lambda d: d.dim("n", (4, 5, 8, 11)), invalid=[-1]),
    "dtype": DType(WIDE),
    "formula_scale": because("the terms of the formula cancel at the ends of the window", lambda a: 4.0),
    "grad": NO_INPUT,
    **PLACEMENT,
}


def _by_torch(name: str, length: int, periodic: bool, *shape: float, dtype: Any, **placement: Any) -> Array:
    require(length >= 0, "the length is negative")
    may_refuse(not length, "the length is documented to be positive")
    dtype = dtype or torch.get_default_dtype()
    check_placement(placement["requires_grad"], placement["pin_memory"], dtype)
    return getattr(torch, name)(length, periodic, *shape, dtype=torch.float64).to(dtype)


def _sampled(symmetric: Callable[[int], Array], length: int, periodic: bool) -> Array:
    """A periodic window is the next longer symmetric one without its last point."""
    return symmetric(length + periodic)[:length] if length > 1 else np.ones(length)


def _declare_plain(name: str, symmetric: Callable[[int], Array]) -> None:
    @op(name, **_WINDOW)
    def window(
        window_length: int,
        periodic: bool = True,
        *,
        dtype: Any = None,
        layout: Any = None,
        device: Any = None,
        pin_memory: bool = False,
        requires_grad: bool = False,
    ) -> Array:
        return _by_torch(name, window_length, periodic, dtype=dtype, pin_memory=pin_memory, requires_grad=requires_grad)

    window.numpy(lambda length, periodic, **others: _sampled(symmetric, length, periodic))


_declare_plain("bartlett_window", np.bartlett)
_declare_plain("blackman_window", np.blackman)
_declare_plain("hann_window", np.hanning)


@op(
    "hamming_window",
    alpha=[0.5, 0.75],
    beta=[0.5, 0.25],
    undefined=because(
        "for a single point the formula divides by zero", lambda a: a.window_length == 1 and a.alpha + a.beta != 1
    ),
    **_WINDOW,
)
def hamming_window(
    window_length: int,
    periodic: bool = True,
    alpha: float = 0.54,
    beta: float = 0.46,
    *,
    dtype: Any = None,
    layout: Any = None,
    device: Any = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
) -> Array:
    """The formula has no value for a single point, which is 1 where that is the window's peak."""
    placement = {"pin_memory": pin_memory, "requires_grad": requires_grad}
    return _by_torch("hamming_window", window_length, periodic, alpha, beta, dtype=dtype, **placement)


@hamming_window.numpy
def _(length: int, periodic: bool, alpha: float, beta: float, **others: Any) -> Array:
    return _sampled(lambda count: alpha - beta * np.cos(np.linspace(0, 2 * np.pi, count)), length, periodic)


def _kaiser(length: int, periodic: bool, beta: float) -> Array:
    return _sampled(lambda count: np.kaiser(count, beta), length, periodic)


_KAISER: dict[str, Any] = _WINDOW | {
    "formula_scale": because(
        "the Bessel function multiplies the rounding of 1 - r**2 by up to beta**2 / 4",
        lambda a: _kaiser(a.window_length, a.periodic, a.beta) * (4 + a.beta**2 / 4),
    )
}


@op("kaiser_window", beta=[0.0, 8.5], **_KAISER)
def kaiser_window(
    window_length: int,
    periodic: bool = True,
    beta: float = 12.0,
    *,
    dtype: Any = None,
    layout: Any = None,
    device: Any = None,
    pin_memory: bool = False,
    requires_grad: bool = False,
) -> Array:
    placement = {"pin_memory": pin_memory, "requires_grad": requires_grad}
    return _by_torch("kaiser_window", window_length, periodic, beta, dtype=dtype, **placement)


kaiser_window.numpy(lambda length, periodic, beta, **others: _kaiser(length, periodic, beta))
