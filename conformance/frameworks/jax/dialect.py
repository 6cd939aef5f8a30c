"""Repro scripts for JAX."""

from __future__ import annotations

from collections.abc import Sequence

from conformance.frameworks.dialect import Dialect, called_through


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
