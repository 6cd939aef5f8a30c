"""Frames, short-time transforms and window functions."""

import importlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    DType,
    Tensor,
    because,
    may_refuse,
    op,
    require,
    torch,
    typed,
)
from conformance.ops.families.common import FINITE_FILLS

END = Choice(0, -1, invalid=[1])


@op(
    "signal.frame",
    x=Tensor((*WIDE, *INDEX), "...+"),
    frame_length=Drawn(
        lambda d: d.rng.randint(1, min(d.x.shape[d.axis], 5)), invalid=lambda d: [0, max(d.x.shape) + 1]
    ),
    hop_length=Choice(1, 2, 3, invalid=[0]),
    axis=END,
    exact=True,
)
def frame(x: Array, frame_length: int, hop_length: int, axis: int = -1) -> Array:
    """The frames are counted along the first or last dimension of the result, whichever the axis is."""
    require(axis in (0, -1) and x.ndim, "the axis must be 0 or -1")
    require(0 < frame_length <= x.shape[axis] and hop_length > 0, "the frame does not fit, or the hop is not positive")
    frames = x.unfold(axis, frame_length, hop_length)
    return frames.mT if axis else frames.movedim(-1, 1)


def _frame_indices(count: int, frame_length: int, hop_length: int) -> Array:
    return np.arange(frame_length)[:, None] + hop_length * np.arange(count)


@frame.numpy
def _(x: Array, frame_length: int, hop_length: int, axis: int) -> Array:
    indices = _frame_indices((x.shape[axis] - frame_length) // hop_length + 1, frame_length, hop_length)
    return x[..., indices] if axis else x[indices.T]


@op(
    "signal.overlap_add",
    x=Tensor((*WIDE, *INDEX), "... m n"),
    hop_length=Drawn(lambda d: d.rng.randint(1, min(d.x.shape[-2 if d.axis else 1], 5)), invalid=[0]),
    axis=END,
)
def overlap_add(x: Array, hop_length: int, axis: int = -1) -> Array:
    require(axis in (0, -1) and x.ndim > 1 and hop_length > 0, "the axis must be 0 or -1, and the hop positive")
    frames = x if axis else x.movedim((0, 1), (-1, -2))
    length, count = frames.shape[-2:]
    may_refuse(hop_length > length or not count, "there are no frames, or gaps between them")
    places = torch.as_tensor(_frame_indices(count, length, hop_length)).flatten()
    total = frames.new_zeros(*frames.shape[:-2], max((count - 1) * hop_length + length, 0))
    return total.index_add(-1, places, frames.flatten(-2)).movedim(-1, axis)


def _overlapped(frames: Array, hop_length: int) -> Array:
    length, count = frames.shape[-2:]
    total = np.zeros((*frames.shape[:-2], (count - 1) * hop_length + length), frames.dtype)
    for place in range(count):
        total[..., place * hop_length : place * hop_length + length] += frames[..., place]
    return total


@overlap_add.numpy
def _(x: Array, hop_length: int, axis: int) -> Array:
    return np.moveaxis(_overlapped(x if axis else np.moveaxis(x, (0, 1), (-1, -2)), hop_length), -1, axis)


def _sizes(n_fft: int, hop_length: int | None, win_length: int | None, window: Array) -> tuple[int, int]:
    hop, length = n_fft // 4 if hop_length is None else hop_length, n_fft if win_length is None else win_length
    require(hop > 0 and 0 < length <= n_fft, "the hop or the window's length is out of range")
    require(window is None or tuple(window.shape) == (length,), "the window does not have win_length elements")
    return hop, length


def _numpy_window(n_fft: int, length: int, window: Array) -> Array:
    spare = n_fft - length
    return np.pad(np.ones(length) if window is None else window, (spare // 2, spare - spare // 2))


def _window(d: Draw) -> Sequence[int]:
    return (d.win_length or d.n_fft,)


class _RealPart(Tensor):
    """Real, at the precision of x."""

    def draw_tensor(self, d: Draw, name: str) -> Any:
        return type(d.x)(tuple(_window(d)), "float32" if d.x.dtype in ("float32", "complex64") else "float64")


_SHORT_TIME: dict[str, Any] = {
    "n_fft": Choice(8, 7, 16, invalid=[0]),
    "hop_length": Choice(1, 3, invalid=[0]),
    "window": _RealPart(WIDE, domain=(0.5, 1.5), fills=(), optional=True),
    "normwise": True,
    "terms": lambda a: a.n_fft,
}


@op(
    "signal.stft",
    x=Tensor((*WIDE, *COMPLEX), "n_fft+extra | b n_fft+extra", fills=FINITE_FILLS),
    win_length=Choice(5, 6, invalid=[40]),
    pad_mode=["constant", "reflect"],
    onesided=lambda d: d.pick("onesided", (OMIT, False, True) if d.x.dtype in WIDE else (OMIT, False)),
    **_SHORT_TIME,
)
def stft(
    x: Array,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Array = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
) -> Array:
    """One-sided by default for real input."""
    hop, length = _sizes(n_fft, hop_length, win_length, window)
    require(x.ndim in (1, 2), "the signal must be 1-D or 2-D")
    require(x.shape[-1] + center * (n_fft // 2 * 2) >= n_fft, "the signal is shorter than a frame")
    require(
        not (onesided and (x.is_complex() or (window is not None and window.is_complex()))),
        "complex input has two sides",
    )
    may_refuse(x.shape[-1] < n_fft, "the signal is shorter than a frame before it is padded")
    window = torch.ones(length, dtype=x.real.dtype) if window is None else window
    empty = x.ndim == 2 and not len(x)
    signal = x.sum(0, keepdim=True) if empty else x
    spectrum = torch.stft(signal, n_fft, hop, length, window, center, pad_mode, normalized, onesided, True)
    return spectrum[:0] if empty else spectrum


@stft.numpy
def _(
    x: Array, n_fft: int, hop: Any, length: Any, window: Array, center: bool, pad_mode: Any, normalized: bool,
    onesided: Any,
) -> Array:  # fmt: skip
    hop, length = _sizes(n_fft, hop, length, window)
    mode: Any = {"replicate": "edge", "circular": "wrap"}.get(pad_mode, pad_mode)
    x = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(n_fft // 2 * center,) * 2], mode)
    frames = x[..., _frame_indices((x.shape[-1] - n_fft) // hop + 1, n_fft, hop)]
    frames = frames * _numpy_window(n_fft, length, window)[:, None]
    transform = np.fft.fft if onesided is False or np.iscomplexobj(frames) else np.fft.rfft
    return transform(frames, axis=-2, norm="ortho" if normalized else "backward")


def _spectrum(d: Draw) -> Sequence[int]:
    return (*d.shape_from(" | b"), d.n_fft // 2 + 1 if d.onesided else d.n_fft, d.dim("frames") + 2)


@op(
    "signal.istft",
    x=Tensor(COMPLEX, _spectrum, fills=FINITE_FILLS),
    length=lambda d: d.pick("length", (OMIT, 1, 2)),
    return_complex=lambda d: OMIT if d.onesided else d.pick("return_complex", (OMIT, True)),
    win_length=lambda d: d.pick("win_length", (OMIT, 6)) if d.center else OMIT,
    **_SHORT_TIME,
)
def istft(
    x: Array,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Array = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool = True,
    length: int | None = None,
    return_complex: bool = False,
) -> Array:
    """A real signal is rebuilt from the first half of the frequencies."""
    hop, width = _sizes(n_fft, hop_length, win_length, window)
    require(x.is_complex() and x.ndim in (2, 3), "the spectrum must be complex, and 2-D or 3-D")
    require(
        x.shape[-2] == (n_fft // 2 + 1 if onesided else n_fft), "the spectrum does not have the frequencies of n_fft"
    )
    require(hop <= width and not (onesided and return_complex), "the hop is too long, or a complex signal one-sided")
    may_refuse(not x.numel(), "the spectrum is empty")
    window = torch.ones(width, dtype=x.real.dtype) if window is None else window
    empty = x.ndim == 3 and not len(x)
    spectrum = x.sum(0, keepdim=True) if empty else x
    signal = torch.istft(spectrum, n_fft, hop, width, window, center, normalized, onesided, length, return_complex)
    return signal[:0] if empty else signal


@istft.numpy
def _(
    x: Array, n_fft: int, hop: Any, width: Any, window: Array, center: bool, normalized: bool, onesided: bool,
    length: Any, return_complex: bool,
) -> Array:  # fmt: skip
    hop, width = _sizes(n_fft, hop, width, window)
    taper = _numpy_window(n_fft, width, window)[:, None]
    frames = (np.fft.ifft if return_complex else np.fft.irfft)(x, n_fft, -2, "ortho" if normalized else "backward")
    envelope = _overlapped(taper**2 * np.ones(x.shape[-1]), hop)
    start = n_fft // 2 * center
    kept = slice(start, len(envelope) - start if length is None else start + length)
    require((np.abs(envelope[kept]) > 1e-11).all(), "the windows leave a gap")
    signal = _overlapped(frames * taper, hop)[..., kept] / envelope[kept]
    return np.pad(signal, [(0, 0)] * (signal.ndim - 1) + [(0, (length or signal.shape[-1]) - signal.shape[-1])])


def _taylor(t: Array, points: int, nbar: int = 4, sll: float = 30, norm: bool = True) -> Array:
    a = math.acosh(10 ** (sll / 20)) / math.pi
    dilation = nbar**2 / (a**2 + (nbar - 0.5) ** 2)
    orders = range(1, nbar)
    weights = [
        (-1) ** (m + 1)
        * math.prod(1 - m**2 / dilation / (a**2 + (k - 0.5) ** 2) for k in orders)
        / math.prod(1 - m**2 / k**2 for k in orders if k != m)
        for m in orders
    ]
    values = torch.ones_like(t) + sum(
        weight * torch.cos(2 * math.pi * m * t / points) for m, weight in zip(orders, weights)
    )
    return values / (1 + sum(weights)) if norm else values


def _tukey(t: Array, points: int, alpha: float = 0.5) -> Array:
    if alpha <= 0:
        return torch.ones_like(t)
    return (1 - torch.cos(math.pi * ((1 - _distance(t, points)) / min(alpha, 1)).clamp(max=1))) / 2


def _bohman(t: Array, points: int) -> Array:
    far = _distance(t, points)
    return (1 - far) * torch.cos(math.pi * far) + torch.sin(math.pi * far) / math.pi


def _distance(t: Array, points: int) -> Array:
    return 2 * t.abs() / (points - 1)


def _cosines(*weights: float) -> Any:
    return lambda t, n: sum(weight * torch.cos(k * math.pi * _distance(t, n)) for k, weight in enumerate(weights))


# Each takes the offsets from the centre, the number of points, and the window's own parameters.
WINDOWS: dict[str, Any] = {
    "hamming": _cosines(0.54, 0.46),
    "hann": _cosines(0.5, 0.5),
    "blackman": _cosines(0.42, 0.5, 0.08),
    "nuttall": _cosines(0.3635819, 0.4891775, 0.1365995, 0.0106411),
    "bartlett": lambda t, n: 1 - _distance(t, n),
    "triang": lambda t, n: 1 - 2 * t.abs() / (n + n % 2),
    "cosine": lambda t, n: torch.cos(math.pi * t / n),
    "bohman": _bohman,
    "tukey": _tukey,
    "taylor": _taylor,
    "gaussian": lambda t, n, std: torch.exp(-((t / std) ** 2) / 2),
    "general_gaussian": lambda t, n, p, sig: torch.exp(-((t / sig).abs() ** (2 * p)) / 2),
    "exponential": lambda t, n, center=None, tau=1.0: torch.exp(
        -(t if center is None else t + (n - 1) / 2 - center).abs() / tau
    ),
    "kaiser": lambda t, n, beta: torch.i0(beta * (1 - _distance(t, n) ** 2).sqrt()) / torch.i0(t.new_tensor(beta)),
}
_PARAMETRIC = (("gaussian", 2.5), ("general_gaussian", 1.5, 3), ("exponential", None, 2.0), ("kaiser", 8.6))


@op(
    "audio.functional.get_window",
    window=Choice(*list(WINDOWS)[:10], *_PARAMETRIC, ("tukey", 0.3), ("taylor", 3, 40), invalid=["gaussian", "square"]),
    win_length=Drawn(lambda d: d.dim("points", (4, 5, 8, 11)), invalid=[-1]),
    dtype=DType(WIDE),
    normwise=True,
    terms=lambda a: 16,
    grad=because("no argument is a tensor", False),
)
def get_window(window: Any, win_length: int, fftbins: bool = True, dtype: Any = None) -> Array:
    """SciPy's windows, periodic and float64 by default."""
    name, *parameters = [window] if isinstance(window, str) else window
    require(name in WINDOWS and win_length >= 0, "the window is unknown, or its length negative")
    require(parameters or name not in ("gaussian", "general_gaussian", "kaiser"), "the window needs parameters")
    may_refuse(not parameters and name == "exponential", "the window's decay is not given")
    points = win_length + fftbins
    offsets = torch.arange(win_length, dtype=dtype or torch.float64) - (points - 1) / 2
    return WINDOWS[name](offsets, points, *parameters) if win_length > 1 else torch.ones_like(offsets)


@get_window.numpy
def _(window: Any, win_length: int, fftbins: bool, dtype: Any) -> Any:
    name, *parameters = [window] if isinstance(window, str) else window
    values = getattr(importlib.import_module("scipy.signal.windows"), name)(win_length, *parameters, sym=not fftbins)
    return typed(values, "float64") if dtype is None else values
