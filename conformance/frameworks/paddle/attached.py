"""Paddle in the user's own process."""

from __future__ import annotations

from typing import Any

from conformance.frameworks.attached import AttachedTarget
from conformance.frameworks.paddle.target import PaddleTarget


class AttachedPaddle(AttachedTarget, PaddleTarget):
    tensor_modules = ("paddle",)

    def attach(self, example: Any) -> None:
        import paddle

        self.paddle = paddle
        self._dtype_names = {}
        self._place = example.place
        self.device = str(example.place).removeprefix("Place(").removesuffix(")")

    def tensor(self, array: Any, dtype: str, place: str | None = None) -> Any:
        return super().tensor(array, dtype, "cpu").to(self._place)
