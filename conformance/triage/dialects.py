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
            return f"(lambda s: paddle.sparse.sparse_coo_tensor({backwards}, s.shape) if s.nnz() else s)({coo})"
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
            return _called_through("paddle.jit.to_static(call, full_graph=True)", call, tensors)
        return [f"out = {call}"]

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if len(outputs) == 1:
            return [f"{outputs[0]}.backward({cotangents[0]})"]
        return [
            f"pairs = zip([{', '.join(outputs)}], [{', '.join(cotangents)}])",
            "pairs = [pair for pair in pairs if not pair[0].stop_gradient]",
            "if pairs:",
            "    paddle.autograd.backward(*map(list, zip(*pairs)))",
        ]

    def gradient(self, name: str) -> str:
        return f"{name}.grad"

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        return f"{tensor}.astype('float32').numpy()" if narrow else f"{tensor}.numpy()"


class TorchDialect(PaddleDialect):
    name = "torch"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.device = self.device.replace("gpu", "cuda")

    def imports(self) -> list[str]:
        return ["import torch"]

    def set_up(self) -> list[str]:
        no_tf32 = "torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False"
        return [] if self.device == "cpu" else [f"torch.set_default_device({self.device!r})", no_tf32]

    def seed(self, seed: int) -> list[str]:
        return [f"torch.manual_seed({seed})"]

    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        return f"torch.tensor({array})" + f".to(torch.{dtype})" * narrow

    def strided(self, storage: str, shape: Sequence[int], strides: Sequence[int]) -> str:
        return f"{storage}.as_strided({list(shape)}, {list(strides)})"

    def sparse(self, tensor: str, form: str, rank: int) -> str:
        return f"{tensor}.to_sparse_csr()" if form == "csr" else f"{tensor}.to_sparse()"

    def dense(self, tensor: str) -> str:
        return f"{tensor}.to_dense()"

    def track(self, name: str) -> list[str]:
        return [f"{name}.requires_grad_()"]

    def place(self, name: str) -> str:
        return repr("cpu" if name == "cpu" else self.device)

    def forward(self, call: str, tensors: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if self.mode == "amp":
            return [f"with torch.autocast({self.device.partition(':')[0]!r}):", f"    out = {call}"]
        if self.mode == "compiled":
            return _called_through("torch.compile(call, fullgraph=True, dynamic=False)", call, tensors)
        return [f"out = {call}"]

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        if len(outputs) == 1:
            return [f"{outputs[0]}.backward({cotangents[0]})"]
        return [
            f"pairs = zip([{', '.join(outputs)}], [{', '.join(cotangents)}])",
            "torch.autograd.backward(*zip(*[pair for pair in pairs if pair[0].requires_grad]))",
        ]

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        return f"{tensor}{'.float()' * narrow}.numpy(force=True)"


class JaxDialect(PaddleDialect):
    name = "jax.numpy"

    def imports(self) -> list[str]:
        return ["import jax"]

    def set_up(self) -> list[str]:
        precision = "bfloat16" if self.mode == "amp" else "highest"
        return [
            "jax.config.update('jax_enable_x64', True)",
            f"jax.config.update('jax_default_matmul_precision', {precision!r})",
            f"jax.config.update('jax_default_device', {self.place(self.device)})",
        ]

    def seed(self, seed: int) -> list[str]:
        return []

    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        return f"jax.numpy.asarray({array}" + f", {self.dtype(dtype)}" * narrow + ")"

    def track(self, name: str) -> list[str]:
        return []

    def place(self, name: str) -> str:
        kind, _, number = self.device.partition(":")
        return f"jax.devices({kind!r})[{number or 0}]"

    def forward(self, call: str, tensors: Sequence[str], tracked: Sequence[str]) -> list[str]:
        self._tensors = ", ".join(tensors)
        if self.mode == "compiled" or tracked:
            return _called_through("jax.jit(call)" if self.mode == "compiled" else "call", call, tensors)
        return [f"out = {call}"]

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        leaves = ", ".join(tracked)
        return [
            f"def pulled_back({self._tensors}, cotangents):",
            f"    def ends({leaves}):",
            f"        out = call({self._tensors})",
            f"        return [{', '.join(outputs)}]",
            f"    return jax.vjp(ends, {leaves})[1](cotangents)",
            "# Conjugating before and after makes no difference to real numbers.",
            f"cotangents = [item.conj() for item in [{', '.join(cotangents)}]]",
            f"{', '.join(map(self.gradient, tracked))}, = [item.conj() for item in "
            f"{'jax.jit(pulled_back)' if self.mode == 'compiled' else 'pulled_back'}({self._tensors}, cotangents)]",
        ]

    def gradient(self, name: str) -> str:
        return f"{name}_grad"

    def to_numpy(self, tensor: str, narrow: bool) -> str:
        return f"np.asarray({tensor}" + ", 'float32'" * narrow + ")"


def _called_through(wrapper: str, call: str, tensors: Sequence[str]) -> list[str]:
    names = ", ".join(tensors)
    return [f"def call({names}):", f"    return {call}", f"out = {wrapper}({names})"]


DIALECTS: dict[str, type[PaddleDialect]] = {"paddle": PaddleDialect, "torch": TorchDialect, "jax": JaxDialect}
