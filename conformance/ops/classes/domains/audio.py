"""Spectrograms, and features made from them. Where text and signature give different defaults, the signature holds."""

from typing import Any

from conformance.declare import OMIT, WIDE, Array, Choice, Draw, Tensor, Unspecified, may_refuse, require, torch
from conformance.ops.families.audio import compute_fbank_matrix, create_dct, power_to_db
from conformance.spec.classes import declared_class
from conformance.spec.instances import Layer, method

_WINDOWS = ("hann", "hamming", "blackman", "bartlett")


def _signal_shape(d: Draw) -> list[int]:
    return [d.dim("signals", (1, 2)), 2 * d.n_fft + d.dim("samples")]


def _dtype(d: Draw) -> Any:
    return OMIT if d.x.dtype == "float32" else d.x.dtype


_FRAMES: dict[str, Any] = {
    "n_fft": lambda d: d.pick("n_fft", (64, 128)),
    "hop_length": lambda d: d.pick("hop_length", (None, 16, 25)),
    "win_length": [48],
    "window": Choice(*_WINDOWS[1:], invalid=["square"]),
    "power": Choice(1.0, 2.0, invalid=[-1.0]),
    "pad_mode": ["constant"],
}
_MELS: dict[str, Any] = _FRAMES | {
    "sr": [16000],
    "n_mels": lambda d: d.pick("n_mels", (4, 6)),
    "f_min": [0.0],
    "f_max": [6000.0],
    "norm": [1.0],
}
_DECIBELS: dict[str, Any] = _MELS | {"ref_value": [0.5], "amin": [0.01], "top_db": [10.0]}


class _Features(Layer):
    """A subclass keeps its arguments in `settings`, and the stages that they name are applied in turn."""

    settings: dict[str, Any]

    @method(
        x=Tensor(WIDE, _signal_shape, fills=(), last_block=32),
        dtype=_dtype,
        normwise=True,
        terms=lambda a: 16 * a.n_fft,  # a transform, a filter bank and a logarithm, one after another
    )
    def __call__(self, x: Array) -> Array:
        given = self.settings
        features = self._spectrogram(x)
        if "n_mels" in given:
            filters = [given[name] for name in ("sr", "n_fft", "n_mels", "f_min", "f_max", "htk", "norm")]
            features = compute_fbank_matrix(*filters, x.dtype) @ features
        if "amin" in given:
            features = power_to_db(features, given["ref_value"], given["amin"], given["top_db"])
        if "n_mfcc" in given:
            require(given["n_mfcc"] <= given["n_mels"], "there are more coefficients than mel bins")
            features = create_dct(given["n_mfcc"], given["n_mels"], "ortho", x.dtype).T @ features
        return features

    def _spectrogram(self, x: Array) -> Array:
        given = self.settings
        require(given["power"] > 0, "the power must be positive")
        if given["window"] not in _WINDOWS:
            raise Unspecified(f"the declaration models only the windows {', '.join(_WINDOWS)}")
        may_refuse(x.ndim != 2 or not x.numel(), "the input is documented as a batch of waveforms")
        may_refuse(str(x.dtype) != f"torch.{str(given['dtype']).removeprefix('torch.')}", "dtype is not the input's")
        length = given["win_length"] or given["n_fft"]
        window = getattr(torch, f"{given['window']}_window")(length, dtype=x.dtype)
        hop = given["hop_length"] or length // 4
        frames = torch.stft(
            x, given["n_fft"], hop, length, window, given["center"], given["pad_mode"], return_complex=True
        )
        return frames.abs() ** given["power"]


@declared_class("audio.features.Spectrogram", **_FRAMES)
class Spectrogram(_Features):
    def __init__(
        self, n_fft: int = 512, hop_length: int | None = 512, win_length: int | None = None, window: str = "hann",
        power: float = 1.0, center: bool = True, pad_mode: str = "reflect", dtype: str = "float32",
    ) -> None:  # fmt: skip
        self.settings = dict(locals())


@declared_class("audio.features.MelSpectrogram", **_MELS)
class MelSpectrogram(_Features):
    def __init__(
        self, sr: int = 22050, n_fft: int = 2048, hop_length: int | None = 512, win_length: int | None = None,
        window: str = "hann", power: float = 2.0, center: bool = True, pad_mode: str = "reflect", n_mels: int = 64,
        f_min: float = 50.0, f_max: float | None = None, htk: bool = False, norm: Any = "slaney",
        dtype: str = "float32",
    ) -> None:  # fmt: skip
        self.settings = dict(locals())


@declared_class("audio.features.LogMelSpectrogram", **_DECIBELS)
class LogMelSpectrogram(_Features):
    def __init__(
        self, sr: int = 22050, n_fft: int = 512, hop_length: int | None = None, win_length: int | None = None,
        window: str = "hann", power: float = 2.0, center: bool = True, pad_mode: str = "reflect", n_mels: int = 64,
        f_min: float = 50.0, f_max: float | None = None, htk: bool = False, norm: Any = "slaney",
        ref_value: float = 1.0, amin: float = 1e-10, top_db: float | None = None, dtype: str = "float32",
    ) -> None:  # fmt: skip
        self.settings = dict(locals())


@declared_class("audio.features.MFCC", n_mfcc=lambda d: d.pick("n_mfcc", (2, 4)), **_DECIBELS)
class MFCC(_Features):
    def __init__(
        self, sr: int = 22050, n_mfcc: int = 40, n_fft: int = 512, hop_length: int | None = None,
        win_length: int | None = None, window: str = "hann", power: float = 2.0, center: bool = True,
        pad_mode: str = "reflect", n_mels: int = 64, f_min: float = 50.0, f_max: float | None = None,
        htk: bool = False, norm: Any = "slaney", ref_value: float = 1.0, amin: float = 1e-10,
        top_db: float | None = None, dtype: str = "float32",
    ) -> None:  # fmt: skip
        self.settings = dict(locals())
