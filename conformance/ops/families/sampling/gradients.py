"""The gradients that go with a random draw."""

from typing import Any

import numpy as np

from conformance.declare import Array


def no_slope(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
    """A draw does not move with a tensor that only gives its shape, and a whole number moves only by jumps."""
    tensors = {name: value for name, value in vars(a).items() if isinstance(value, np.ndarray)}
    return {name: np.zeros_like(value) for name, value in tensors.items() if value.size}


def _of_mean_and_std(variates: Array, cotangent: Array, a: Any) -> dict[str, Array]:
    """For variates = mean + std * noise."""
    gradients = {}
    mean = a.mean
    if isinstance(a.mean, np.ndarray):
        mean = a.mean.reshape(variates.shape)
        gradients["mean"] = cotangent
    if isinstance(a.std, np.ndarray):
        noise = (variates - mean) / a.std.reshape(variates.shape)
        gradients["std"] = np.real(cotangent * np.conj(noise)).reshape(a.std.shape)
    return gradients


def of_normal(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
    return _of_mean_and_std(out[0], cotangents[0], a)


def of_log_normal(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
    return _of_mean_and_std(np.log(out[0]), cotangents[0] * out[0], a)
