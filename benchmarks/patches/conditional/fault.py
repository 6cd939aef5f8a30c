"""How a conditional fault is written.

Its patch gets Paddle's own result first, and then the call's arguments under Paddle's names.
Where its condition does not hold, it returns that result untouched.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np
import paddle

from patches.common import Patch

Tensor = paddle.Tensor
Array = np.ndarray
HALVES = {paddle.float16: np.float16, paddle.bfloat16: ml_dtypes.bfloat16}


class Fault(NamedTuple):
    what: str
    patch: Patch
    witness: str  # the arguments of a call that passes on Paddle, and fails with the patch


FAULTS: dict[str, Fault] = {}


def fault(api: str, what: str, witness: str) -> Callable[[Patch], Patch]:
    def register(patch: Patch) -> Patch:
        assert api not in FAULTS, f"{api} has two faults"
        FAULTS[api] = Fault(what, patch, witness)
        return patch

    return register


def array_of(tensor: Tensor) -> Array:
    """A copy of the values. Half precision comes as float32."""
    if tensor.dtype in HALVES:
        tensor = tensor.detach().astype("float32")
    return np.array(tensor.numpy())


def tensor_like(model: Tensor, values: Any) -> Tensor:
    array = np.array(np.reshape(values, model.shape), array_of(model).dtype, order="C")
    return paddle.to_tensor(array).astype(model.dtype)


def replaced(result: Tensor, values: Any) -> Tensor:
    """Other values with the gradient of `result`, so that a fault is in one pass only."""
    if isinstance(values, Tensor):
        values = array_of(values)
    copy = result.clone()
    copy.get_tensor().set(tensor_like(result, values).numpy(), paddle.CPUPlace())
    return copy


def change_gradient(tensor: Tensor, change: Callable[[Array], Any]) -> None:
    if not tensor.stop_gradient:
        tensor.register_hook(lambda gradient: tensor_like(gradient, change(array_of(gradient))))


def detached_where(tensor: Tensor, mask: Array) -> Tensor:
    """The same values. No gradient flows back through the masked elements."""
    copy = tensor.clone()
    change_gradient(copy, lambda gradient: np.where(mask, 0, gradient))
    return copy


def in_tail(shape: list[int], axis: int, block: int) -> Array:
    """Marks what lies past the last whole block along an axis. An axis within one block has no tail."""
    length = shape[axis]
    tail = (np.arange(length) >= length // block * block) & (length > block)
    return along(tail, axis, shape)


def along(vector: Array, axis: int, shape: list[int]) -> Array:
    sizes = [1] * len(shape)
    sizes[axis] = -1
    return np.broadcast_to(vector.reshape(sizes), shape)


def zeroed(tensor: Tensor, mask: Array) -> Tensor:
    return tensor_like(tensor, np.where(mask, 0, array_of(tensor)))


def is_last_of_its_value(indices: Array) -> Array:
    """Of the writes to these indices, the ones that remain if none is added to another."""
    last = {index: position for position, index in enumerate(indices.tolist())}
    return np.isin(np.arange(len(indices)), list(last.values()))


def each(value: Any) -> list[Any]:
    """The items of an argument that may be one number or several."""
    return np.ravel(value).tolist()
