"""How a framework spells the few things that a repro script does."""

from __future__ import annotations

from collections.abc import Sequence


class Dialect:
    """Every method returns source code. The defaults suit a framework whose tensors are NumPy arrays.

    `dtype` is a dtype's name. With `narrow`, NumPy lacks that dtype, and the array holds the same values as float32.
    """

    def __init__(self, device: str, mode: str) -> None:
        self.device = device
        self.mode = mode

    def imports(self) -> list[str]:
        """The script also imports NumPy as `np`, and the module of the API that it calls."""
        return []

    def set_up(self) -> list[str]:
        return []

    def seed(self, seed: int) -> list[str]:
        return []

    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        return array

    def strided(self, storage: str, shape: Sequence[int], strides: Sequence[int]) -> str:
        in_bytes = f"[step * flat.itemsize for step in {list(strides)}]"
        return f"(lambda flat: np.lib.stride_tricks.as_strided(flat, {list(shape)}, {in_bytes}))({storage})"

    def sparse(self, tensor: str, form: str, rank: int) -> str:
        return tensor

    def dense(self, tensor: str) -> str:
        return tensor

    def dtype(self, name: str) -> str:
        return f"np.dtype({name!r})"

    def place(self, name: str) -> str:
        return repr(name)

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        if narrow:
            return f"np.asarray({tensor}, 'float32')"
        return f"np.asarray({tensor})"

    def forward(self, call: str, tensors: Sequence[str], tracked: Sequence[str]) -> list[str]:
        """Lines that set `out`. The call's text names the `tensors`."""
        return [f"out = {call}"]

    # The rest is needed only where the target has gradients.

    def track(self, name: str) -> list[str]:
        return []

    def writable(self, name: str) -> str:
        """A copy of a tracked tensor that an in-place op may change."""
        return name

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        return ["raise SystemExit('the dialect of this framework cannot write a backward pass')"]

    def gradient(self, name: str) -> str:
        return f"{name}.grad"


def called_through(wrapper: str, call: str, tensors: Sequence[str]) -> list[str]:
    """Lines that put the call in a function named `call`, and set `out` by calling `wrapper` on the tensors."""
    names = ", ".join(tensors)
    return [f"def call({names}):", f"    return {call}", f"out = {wrapper}({names})"]
