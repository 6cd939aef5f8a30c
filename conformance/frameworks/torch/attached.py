"""torch in the user's own process."""

from __future__ import annotations

from typing import Any

from conformance.frameworks.attached import AttachedTarget
from conformance.frameworks.torch.target import TorchTarget


class AttachedTorch(AttachedTarget, TorchTarget):
    tensor_modules = ("torch",)

    def attach(self, example: Any) -> None:
        import torch

        self.torch = torch
        self._device = example.device
        self.device = str(example.device)
