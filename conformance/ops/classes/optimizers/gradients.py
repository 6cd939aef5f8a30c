"""What an optimizer does to gradients first: clipping and weight decay."""

from conformance.declare import Array, torch
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance


@declared_class("nn.ClipGradByGlobalNorm", clip_norm=[1.0, 100.0])
class ClipGradByGlobalNorm(Instance):
    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = clip_norm

    def clipped(self, gradients: list[Array]) -> list[Array]:
        if not gradients:
            return []
        norm = torch.cat([gradient.flatten() for gradient in gradients]).norm()
        return [gradient * (self.clip_norm / norm.clamp(min=self.clip_norm)) for gradient in gradients]


@declared_class("regularizer.L2Decay", coeff=[0.25])
class L2Decay(Instance):
    def __init__(self, coeff: float = 0.0) -> None:
        self.coeff = coeff

    def gradient(self, value: Array) -> Array:
        return self.coeff * value
