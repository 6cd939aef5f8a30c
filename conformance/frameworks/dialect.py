"""How a framework spells the few things that a repro script does."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from conformance.wire.messages import TensorType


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

    def grad(self, outputs: str, cotangents: str, inputs: str, again: bool) -> str:
        """The gradients of a list of inputs, with None for those that get none. The arguments are lists."""
        return "exit('the dialect of this framework cannot write second-order gradients')"

    def second_order(
        self, tensors: Sequence[str], cotangents: Sequence[str], directions: dict[str, str], by: Sequence[str]
    ) -> list[str]:
        """Lines that set the list `second`, as `Target.second_order` does. The function `call` gives the outputs."""
        first = self.grad(f"call({', '.join(tensors)})", listed(cotangents), listed(directions), again=True)
        return [
            *(line for name in cotangents if name in by for line in self.track(name)),
            f"first = {first}",
            f"pairs = [pair for pair in zip(first, {listed(directions.values())}) if {self.is_tracked('pair[0]')}]",
            "first, directions = [pair[0] for pair in pairs], [pair[1] for pair in pairs]",
            f"second = {self.grad('first', 'directions', listed(by), again=False)} if pairs else [None] * {len(by)}",
        ]

    def is_tracked(self, tensor: str) -> str:
        return f"{tensor} is not None"

    def infer(self, call: str, inputs: dict[str, TensorType]) -> list[str]:
        """Lines that set `out` without running a kernel. `inputs` has the type of each name in the call."""
        return ["raise SystemExit('the dialect of this framework cannot write an inference')"]

    def end_inference(self) -> list[str]:
        """Lines after which calls run eagerly again."""
        return []

    def dtype_name(self, tensor: str) -> str:
        """Of an output of `infer`."""
        return f"str({tensor}.dtype).rpartition('.')[2]"


def listed(expressions: Iterable[str]) -> str:
    return f"[{', '.join(expressions)}]"


def called_through(wrapper: str, call: str, tensors: Sequence[str]) -> list[str]:
    """Lines that put the call in a function named `call`, and set `out` by calling `wrapper` on the tensors."""
    names = ", ".join(tensors)
    return [f"def call({names}):", f"    return {call}", f"out = {wrapper}({names})"]
