"""What the plain faults and the rewrites share. Such a patch gets the real function first, and then the arguments."""

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle

Patch = Callable[..., Any]
F = "paddle.nn.functional"


def with_values(result: Any, change: Callable[[Any], Any]) -> Any:
    """Other values with the same gradient. Only finite float32 and float64 results are changed."""
    if result.dtype not in (paddle.float32, paddle.float64) or not np.isfinite(result.numpy()).all():
        return result
    values = result.numpy()
    return result - result.detach() + paddle.to_tensor(np.asarray(change(values), values.dtype).reshape(values.shape))


def changing(change: Callable[[Any], Any]) -> Patch:
    return lambda real, *args, **kwargs: with_values(real(*args, **kwargs), change)


def is_wide(x: Any) -> bool:
    return x.dtype in (paddle.float32, paddle.float64)


def through(dtype: str, only: str) -> Patch:
    """Compute in another dtype when the first argument has the dtype `only`."""

    def patch(real: Patch, x: Any, *args: Any, **kwargs: Any) -> Any:
        if x.dtype != getattr(paddle, only) or "dtype" in kwargs:
            return real(x, *args, **kwargs)

        def cast(value: Any) -> Any:
            return value.astype(dtype) if isinstance(value, paddle.Tensor) and value.dtype == x.dtype else value

        return real(cast(x), *map(cast, args), **{key: cast(value) for key, value in kwargs.items()}).astype(only)

    return patch
