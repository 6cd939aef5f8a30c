"""The gradients that go with a random draw."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from conformance.declare import Array, dtype_of
from conformance.ops.families.sampling.evidence import Facts, resolution


def no_slope(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
    """A draw does not move with a tensor that only gives its shape, and a whole number moves only by jumps."""
    tensors = {name: value for name, value in vars(a).items() if isinstance(value, np.ndarray)}
    return {name: np.zeros_like(value) for name, value in tensors.items() if value.size}


def _reparameterised(variates_of: Callable[[Array], Array], slope_of: Callable[[Array], Array]) -> dict[str, Any]:
    """The options of a draw that is a function of the variates mean + std * noise. Both arguments get the draw."""

    def gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
        if not isinstance(a.mean, np.ndarray):
            return {}
        return {"mean": cotangents[0] * slope_of(out[0])}

    def laws(out: list[Array], cotangents: list[Array], gradients: Mapping[str, Array], a: Any) -> Facts:
        if "std" not in gradients:
            return {}
        variates, weight = variates_of(out[0]), cotangents[0] * slope_of(out[0])
        std = a.std.reshape(variates.shape)
        expected = np.real(weight * np.conj(variates - a.mean)) / std
        # The noise is recovered from a rounded draw, so it is only as exact as that, over the deviation.
        allowed = 4 * resolution(dtype_of(out[0])) * np.abs(weight) * (1 + np.abs(variates) + np.abs(a.mean)) / std
        right = np.abs(gradients["std"].reshape(variates.shape) - expected) <= allowed
        return {"the gradient of std is the cotangent times the noise": bool(right[np.isfinite(expected)].all())}

    return {"gradient": gradient, "gradient_properties": laws}


OF_NORMAL = _reparameterised(lambda draw: draw, np.ones_like)
OF_LOG_NORMAL = _reparameterised(np.log, lambda draw: draw)
