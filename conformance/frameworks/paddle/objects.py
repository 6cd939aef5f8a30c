"""Paddle's layers, parameters and optimizers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

MASTER_WEIGHTS = "master_weights"


class PaddleObjects:
    def __init__(self, paddle: Any, dense_gradient: Callable[[Any], Any]) -> None:
        self._paddle = paddle
        self._dense_gradient = dense_gradient

    def parameter(self, tensor: Any) -> Any:
        # Unlike create_parameter, this runs no initializer, which may lack the dtype or refuse the shape.
        return self._paddle.base.framework.EagerParamBase.from_tensor(tensor)

    def set_trained(self, tensor: Any, trained: bool) -> None:
        tensor.stop_gradient = not trained

    @contextmanager
    def default_dtype(self, dtype: str | None) -> Iterator[None]:
        before = self._paddle.get_default_dtype()
        self._paddle.set_default_dtype(dtype or before)
        try:
            yield
        finally:
            self._paddle.set_default_dtype(before)

    def as_in_a_new_process(self) -> AbstractContextManager[None]:
        """A saved state's keys hold counters, so only an optimizer that counts from 0 again can load it."""
        return self._paddle.utils.unique_name.guard()  # type: ignore[no-any-return]

    def load(self, layer: Any, key: str, values: Any) -> Any:
        own = layer.state_dict()[key]
        own.set_value(values)
        return own

    def gradient(self, leaf: Any) -> Any:
        gradient = self._dense_gradient(leaf)
        return self._paddle.zeros_like(leaf) if gradient is None else gradient

    def moments(self, optimizer: Any, names: Sequence[str], parameter: Any) -> dict[str, Any]:
        saved = optimizer.state_dict()
        master = saved.get(MASTER_WEIGHTS, {}).get(parameter.name)
        owner = parameter if master is None else master  # whose name the keys start with
        found = {name: master if name == MASTER_WEIGHTS else saved.get(f"{owner.name}_{name}_0") for name in names}
        return {name: value for name, value in found.items() if value is not None}

    def traced_copy(self, value: Any) -> Any:
        return self._paddle.assign(value) if hasattr(value, "stop_gradient") else value

    def traced_name(self, value: Any) -> Any:
        """to_static wraps each read of a variable in this, which is how an assignment to `x[i]` reaches `x`."""
        return self._paddle.jit.dy2static.Ld(value)
