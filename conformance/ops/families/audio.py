"""The mel scale, filter banks and decibels.

The documentation names the scales and gives no formulas. HTK's is 2595 log10(1 + f / 700). Slaney's has 3 mels in each
200 Hz up to 1 kHz, and above that 27 mels in each factor of 6.4.
"""

import math
from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Choice, Drawn, DType, Tensor, because, may_refuse, op, require, torch
from conformance.ops.families.no_gradient import NO_INPUT
from conformance.spec.lazy import LazyModule

scipy_fft: Any = LazyModule("scipy.fft")

_HZ_IN_A_MEL = 200 / 3
_KNEE_HZ = 1000.0
_KNEE_MEL = 15.0
_LOG_STEP = math.log(6.4) / 27
_HTK_FACTOR = 2595 / math.log(10)
_HTK_CORNER_HZ = 700.0

_FROM_SETTINGS: dict[str, Any] = {"dtype": DType(WIDE), "grad": NO_INPUT}
_HTK_SUM = "HTK's formula adds 1 to the frequency over 700 Hz"


def _wide(number: float) -> Array:
    return torch.tensor(number, dtype=torch.float64)


@op(
    "audio.functional.hz_to_mel",
    freq=Tensor(WIDE, domain=(0, 4000), fills=("huge", "tiny", "constant"), scalars=(0.0, 440.0, 1000.0, 8000.0)),
    elementwise=True,
    formula_scale=because(_HTK_SUM, lambda a: _HTK_FACTOR if a.htk else 0.0),
)
def hz_to_mel(freq: Any, htk: bool = False) -> Any:
    """Slaney's scale, or HTK's. A number gives a number."""
    if not isinstance(freq, torch.Tensor):
        return hz_to_mel(_wide(freq), htk).item()
    if htk:
        return _HTK_FACTOR * torch.log1p(freq / _HTK_CORNER_HZ)
    logarithmic = _KNEE_MEL + torch.log(freq.clamp(min=_KNEE_HZ) / _KNEE_HZ) / _LOG_STEP
    return torch.where(freq > _KNEE_HZ, logarithmic, freq / _HZ_IN_A_MEL)


def _like(given: Any, result: Array) -> Any:
    return result if isinstance(given, np.ndarray) else float(result)


@hz_to_mel.numpy
def _mels(freq: Any, htk: bool) -> Any:
    if htk:
        return _like(freq, 2595 * np.log1p(freq / 700) / np.log(10))
    above = 27 * np.log(np.maximum(freq, 1000) / 1000) / np.log(6.4)
    return _like(freq, np.minimum(freq, 1000) * 3 / 200 + above)


@op(
    "audio.functional.mel_to_hz",
    mel=Tensor(WIDE, domain=(0, 60), fills=("tiny", "constant"), scalars=(0.0, 3.0, 15.0, 40.0)),
    elementwise=True,
    formula_scale=because(_HTK_SUM, lambda a: _HTK_CORNER_HZ if a.htk else 0.0),
)
def mel_to_hz(mel: Any, htk: bool = False) -> Any:
    """Slaney's scale, or HTK's. A number gives a number."""
    if not isinstance(mel, torch.Tensor):
        return mel_to_hz(_wide(mel), htk).item()
    if htk:
        return _HTK_CORNER_HZ * torch.expm1(mel / _HTK_FACTOR)
    return torch.where(mel > _KNEE_MEL, _KNEE_HZ * torch.exp(_LOG_STEP * (mel - _KNEE_MEL)), mel * _HZ_IN_A_MEL)


@mel_to_hz.numpy
def _hertz(mel: Any, htk: bool) -> Any:
    if htk:
        return _like(mel, 700 * np.expm1(mel / 2595 * np.log(10)))
    return _like(mel, np.minimum(mel, 15) * 200 / 3 * 6.4 ** (np.maximum(mel - 15, 0) / 27))


def _rounded(values: Array, dtype: Any) -> Array:
    """For the truth, the default dtype and a given one are float64 already."""
    return values.to(torch.get_default_dtype() if isinstance(dtype, str) else dtype)


def _count(name: str, *usual: int) -> Drawn:
    return Drawn(lambda d: max(d.dim(name, usual), 1), invalid=[-1])


@op(
    "audio.functional.mel_frequencies",
    n_mels=_count("mels", 2, 5, 40),
    f_min=[20.0, 1200.0],
    f_max=[4000.0, 22050.0],
    formula_scale=because(_HTK_SUM, lambda a: _HTK_CORNER_HZ if a.htk else 0.0),
    terms=lambda a: 16,  # the exponential multiplies the rounding of a mel
    **_FROM_SETTINGS,
)
def mel_frequencies(
    n_mels: int = 64, f_min: float = 0.0, f_max: float = 11025.0, htk: bool = False, dtype: Any = "float32"
) -> Array:
    """From f_min to f_max, evenly spaced in mels."""
    require(n_mels >= 0, "the number of bins is negative")
    mels = torch.linspace(hz_to_mel(f_min, htk), hz_to_mel(f_max, htk), n_mels, dtype=torch.float64)
    return _rounded(mel_to_hz(mels, htk), dtype)


@mel_frequencies.numpy
def _mel_points(count: int, f_min: float, f_max: float, htk: bool, dtype: Any = None) -> Array:
    return _hertz(np.linspace(_mels(f_min, htk), _mels(f_max, htk), count), htk)


_SAMPLE_RATE = Choice(8000, 16000, 22050)
_FFT_SIZE = Drawn(lambda d: max(d.dim("fft", (8, 9, 64, 400)), 2))


@op("audio.functional.fft_frequencies", sr=_SAMPLE_RATE, n_fft=_FFT_SIZE, **_FROM_SETTINGS)
def fft_frequencies(sr: int, n_fft: int, dtype: Any = "float32") -> Array:
    """Bin k of a transform of n_fft samples lies at k * sr / n_fft."""
    require(n_fft > 0, "the transform has no samples")
    return _rounded(torch.arange(n_fft // 2 + 1, dtype=torch.float64) * sr / n_fft, dtype)


fft_frequencies.numpy(lambda sr, n_fft, dtype: np.fft.rfftfreq(n_fft, 1 / sr))


def _corners(a: Any) -> Array:
    return _mel_points(a.n_mels + 2, a.f_min, a.sr / 2 if a.f_max is None else a.f_max, a.htk)


def _triangles(sr: int, n_fft: int, corners: Array) -> Array:
    bins = np.fft.rfftfreq(n_fft, 1 / sr)
    rows = [np.interp(bins, corners[first : first + 3], [0, 1, 0]) for first in range(len(corners) - 2)]
    return np.reshape(rows, (-1, len(bins)))


def _filter_divisors(triangles: Array, corners: Array, norm: Any) -> Any:
    if norm is None:
        return 1.0
    if norm == "slaney":
        return (corners[2:] - corners[:-2])[:, None] / 2
    return np.maximum(np.linalg.norm(triangles, norm, axis=1, keepdims=True), 1e-12)


def _slope_terms(a: Any) -> Array:
    """A filter's upper corner over the width of its narrower side, scaled as the filter is."""
    corners = _corners(a)
    widths = np.diff(corners)
    sizes = (corners[2:] + _HTK_CORNER_HZ * a.htk) / np.minimum(widths[:-1], widths[1:])
    triangles = _triangles(a.sr, a.n_fft, corners)
    return np.broadcast_to(sizes[:, None] / _filter_divisors(triangles, corners, a.norm), triangles.shape)


@op(
    "audio.functional.compute_fbank_matrix",
    sr=_SAMPLE_RATE,
    n_fft=_FFT_SIZE,
    n_mels=Drawn(lambda d: min(max(d.dim("mels", (2, 5, 12)), 1), 128), invalid=[-3]),
    f_min=[20.0, 1200.0],
    f_max=[3800.0],
    norm=[None, 1.0, 2],
    formula_scale=because("a weight is the difference of two near frequencies, over a filter's width", _slope_terms),
    **_FROM_SETTINGS,
)
def compute_fbank_matrix(
    sr: int,
    n_fft: int,
    n_mels: int = 64,
    f_min: float = 0.0,
    f_max: float | None = None,
    htk: bool = False,
    norm: Any = "slaney",
    dtype: Any = "float32",
) -> Array:
    """Triangles between mel frequencies, up to sr / 2 by default. "slaney" gives each an area of 1 over Hz.

    A number p gives each row a p-norm of 1.
    """
    require(n_mels >= 0, "the number of bins is negative")
    require(not isinstance(norm, str) or norm == "slaney", f"{norm!r} is no normalisation")
    bins = fft_frequencies(sr, n_fft, torch.float64)
    corners = mel_frequencies(n_mels + 2, f_min, sr / 2 if f_max is None else f_max, htk, torch.float64)[:, None]
    left, peak, right = corners[:-2], corners[1:-1], corners[2:]
    weights = torch.minimum((bins - left) / (peak - left), (right - bins) / (right - peak)).clamp(min=0)
    if norm == "slaney":
        weights = weights * 2 / (right - left)
    elif norm is not None:
        weights = torch.nn.functional.normalize(weights, norm, dim=1)
    return _rounded(weights, dtype)


@compute_fbank_matrix.numpy
def _(sr: int, n_fft: int, n_mels: int, f_min: float, f_max: Any, htk: bool, norm: Any, dtype: Any) -> Array:
    corners = _mel_points(n_mels + 2, f_min, sr / 2 if f_max is None else f_max, htk)
    triangles = _triangles(sr, n_fft, corners)
    return triangles / _filter_divisors(triangles, corners, norm)


def _decibel_terms(a: Any) -> Any:
    return 10 * (1 + abs(math.log10(a.ref_value))) + (a.top_db or 0)


@op(
    "audio.functional.power_to_db",
    spect=Tensor(WIDE, domain=(0, 3), fills=("huge", "tiny", "constant")),
    ref_value=Choice(0.5, 100.0, invalid=[0.0, -1.0]),
    amin=Choice(0.01, 0.3, invalid=[0.0]),
    top_db=Choice(None, 5.0, invalid=[-1.0]),
    formula_scale=because("the reference level and top_db are subtracted from a logarithm", _decibel_terms),
)
def power_to_db(spect: Array, ref_value: float = 1.0, amin: float = 1e-10, top_db: float | None = 80.0) -> Array:
    """amin is a floor for the power and for the reference. top_db is 80 by default, as in the signature."""
    require(amin > 0 and ref_value > 0, "amin and ref_value must be positive")
    require(top_db is None or top_db >= 0, "top_db is negative")
    may_refuse(top_db is not None and not spect.numel(), "an empty spectrogram has no peak")
    decibels = 10 * (torch.log10(spect.clamp(min=amin)) - math.log10(max(ref_value, amin)))
    if top_db is None or not spect.numel():
        return decibels
    return torch.maximum(decibels, decibels.max() - top_db)


@power_to_db.numpy
def _(spect: Array, ref_value: float, amin: float, top_db: float | None) -> Array:
    decibels = 10 * np.log10(np.maximum(spect, amin)) - 10 * np.log10(max(ref_value, amin))
    return decibels if top_db is None else np.maximum(decibels, decibels.max(initial=-np.inf) - top_db)


def _angle_terms(a: Any) -> Array:
    amplitude = 2.0 if a.norm is None else math.sqrt(2 / a.n_mels)
    return amplitude * (1 + np.outer(np.arange(a.n_mels) + 0.5, np.arange(a.n_mfcc)) * np.pi / a.n_mels)


@op(
    "audio.functional.create_dct",
    n_mfcc=Drawn(lambda d: min(max(d.dim("coefficients", (1, 3, 13)), 1), d.n_mels)),
    n_mels=Drawn(lambda d: min(max(d.dim("mels", (4, 13, 40)), 1), 256)),
    norm=Drawn(lambda d: d.pick("norm", (OMIT, None)), invalid=["forward"]),
    formula_scale=because("a cosine carries the rounding of its angle", _angle_terms),
    **_FROM_SETTINGS,
)
def create_dct(n_mfcc: int, n_mels: int, norm: str | None = "ortho", dtype: Any = "float32") -> Array:
    """The transform of type II. Without a norm it has the factor 2, as in SciPy."""
    require(norm in (None, "ortho"), f"{norm!r} is no normalisation")
    require(n_mfcc >= 0 and n_mels > 0, "a size is out of range")
    bands, orders = (torch.arange(count, dtype=torch.float64) for count in (n_mels, n_mfcc))
    matrix = 2 * torch.cos(torch.outer(bands + 0.5, orders) * math.pi / n_mels)
    if norm == "ortho":
        matrix = matrix / (2 * n_mels * (1 + (orders == 0).double())).sqrt()
    return _rounded(matrix, dtype)


@create_dct.numpy
def _(n_mfcc: int, n_mels: int, norm: str | None, dtype: Any) -> Array:
    if n_mfcc > n_mels:
        raise NotImplementedError("SciPy gives no more coefficients than it has samples")
    return scipy_fft.dct(np.eye(n_mels), norm=norm)[:, :n_mfcc]
