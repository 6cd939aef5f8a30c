"""Repro scripts for JAX."""

from __future__ import annotations

from collections.abc import Sequence

from conformance.frameworks.dialect import Dialect, called_through, listed
from conformance.wire.messages import UNKNOWN, TensorType


class JaxDialect(Dialect):
    def imports(self) -> list[str]:
        return ["import jax"]

    def set_up(self) -> list[str]:
        precision = "bfloat16" if self.mode == "amp" else "highest"
        return [
            "jax.config.update('jax_enable_x64', True)",
            f"jax.config.update('jax_default_matmul_precision', {precision!r})",
            f"jax.config.update('jax_default_device', {self.place(self.device)})",
        ]

    def tensor(self, array: str, dtype: str, narrow: bool) -> str:
        if narrow:
            return f"jax.numpy.asarray({array}, {self.dtype(dtype)})"
        return f"jax.numpy.asarray({array})"

    def dtype(self, name: str) -> str:
        return f"jax.numpy.{name}"

    def place(self, name: str) -> str:
        kind, _, number = self.device.partition(":")
        return f"jax.devices({kind!r})[{number or 0}]"

    def forward(self, call: str, tensors: Sequence[str], tracked: Sequence[str]) -> list[str]:
        self._tensors = ", ".join(tensors)  # the backward pass calls the function again
        if self.mode == "compiled" or tracked:
            return called_through(self._in_mode("call"), call, tensors)
        return [f"out = {call}"]

    def _in_mode(self, function: str) -> str:
        if self.mode == "compiled":
            return f"jax.jit({function})"
        return function

    def backward(self, outputs: Sequence[str], cotangents: Sequence[str], tracked: Sequence[str]) -> list[str]:
        leaves = ", ".join(tracked)
        gradients = ", ".join(map(self.gradient, tracked))
        return [
            f"def pulled_back({self._tensors}, cotangents):",
            f"    def ends({leaves}):",
            f"        out = call({self._tensors})",
            f"        return [{', '.join(outputs)}]",
            f"    return jax.vjp(ends, {leaves})[1](cotangents)",
            "# Conjugating before and after makes no difference to real numbers.",
            f"cotangents = [item.conj() for item in [{', '.join(cotangents)}]]",
            f"{gradients}, = [item.conj() for item in {self._in_mode('pulled_back')}({self._tensors}, cotangents)]",
        ]

    def gradient(self, name: str) -> str:
        return f"{name}_grad"

    def second_order(
        self, tensors: Sequence[str], cotangents: Sequence[str], directions: dict[str, str], by: Sequence[str]
    ) -> list[str]:
        first, leaves = ", ".join(directions), ", ".join(by)
        return [
            f"def first({leaves}):",
            f"    return list(jax.vjp(lambda {first}: call({', '.join(tensors)}), {first})[1]({listed(cotangents)}))",
            f"second = jax.vjp(first, {leaves})[1]({listed(directions.values())})",
        ]

    def infer(self, call: str, inputs: dict[str, TensorType]) -> list[str]:
        lines = ["(n,) = jax.export.symbolic_shape('n')"]
        for name, (dtype, shape) in inputs.items():
            sizes = listed("n" if size == UNKNOWN else str(size) for size in shape)
            lines.append(f"{name} = jax.ShapeDtypeStruct({sizes}, {self.dtype(dtype)})")
        names = ", ".join(inputs)
        return [*lines, f"out = jax.eval_shape(lambda {names}: {call}, {names})"]
