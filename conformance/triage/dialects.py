"""How each framework spells the few things that a repro script does."""

from collections.abc import Sequence

from conformance.run.settings import Settings, devices_of


class PaddleDialect:
    """The other dialects override what differs. Every method returns source code."""

    name = "paddle"

    def __init__(self, settings: Settings) -> None:
        self.device, self.mode = devices_of(settings.device)[0], settings.mode

    def imports(self) -> list[str]:
        return ["import paddle"]

    def set_up(self) -> list[str]:
        return [f"paddle.set_device({self.device!r})"]

    def seed(self, seed: int) -> list[str]:
        return [f"paddle.seed({seed})"]

    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        """With `narrow`, NumPy lacks the dtype and the array holds the same values as float32."""
        return f"paddle.to_tensor({array})" + f".astype({dtype!r})" * narrow

    def strided(self, storage: str, shape: Sequence[int], strides: Sequence[int]) -> str:
        return f"paddle.as_strided({storage}, {list(shape)}, {list(strides)})"

    def sparse(self, tensor: str, form: str, rank: int) -> str:
        coo = f"{tensor}.to_sparse_coo({rank - (form == 'coo rows')})"
        if form == "coo unsorted":
            backwards = "s.indices().numpy()[:, ::-1].copy(), s.values().numpy()[::-1].copy()"
            return f"(lambda s: paddle.sparse.sparse_coo_tensor({backwards}, s.shape))({coo})"
        return f"{tensor}.to_sparse_csr()" if form == "csr" else coo

    def dense(self, tensor: str) -> str:
        return f"({tensor}.to_dense() if {tensor}.is_sparse() else {tensor})"

    def track(self, name: str) -> list[str]:
        return [f"{name}.stop_gradient = False"]

    def writable(self, name: str) -> str:
        return f"{name}.clone()"

    def dtype(self, name: str) -> str:
        return f"{self.name}.{name}"

    def place(self, name: str) -> str:
        return "paddle.CPUPlace()" if name == "cpu" else repr(self.device)

    def forward(self, call: str, tensors: Sequence[str], tracked: Sequence[str]) -> list[str]:
        """Lines that set `out`. The call's text names the `tensors`."""
        if self.mode == "amp":
            return ["with paddle.amp.auto_cast():", f"    out = {call}"]
        if self.mode == "compiled":
            names = ", ".join(tensors)
            return [
                f"def call({names}):",
                f"    return {call}",
                f"out = paddle.jit.to_static(call, full_graph=True)({names})",
            ]
        return [f"out = {call}"]

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if len(outputs) == 1:
            return [f"{outputs[0]}.backward({cotangents[0]})"]
        return [
            f"pairs = [pair for pair in zip([{', '.join(outputs)}], [{', '.join(cotangents)}]) if not pair[0].stop_gradient]",
            "paddle.autograd.backward(*map(list, zip(*pairs)))",
        ]

    def gradient(self, name: str) -> str:
        return f"{name}.grad"

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        return f"{tensor}.astype('float32').numpy()" if narrow else f"{tensor}.numpy()"


DIALECTS: dict[str, type[PaddleDialect]] = {"paddle": PaddleDialect}
