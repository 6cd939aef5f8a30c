"""What an optimizer does to gradients first: clipping and weight decay."""

from conformance.declare import Array, require, torch
from conformance.ops.classes.optimizers.training import given_as
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance

_NORMS = [0.5, 3, 100.0]  # below, near and above the norms of the drawn gradients


def _shortened(gradient: Array, norm: Array, limit: float) -> Array:
    return gradient * (limit / norm.clamp(min=limit))


@declared_class("nn.ClipGradByValue", max=[0.5, 2], min=[-1.0, 0, 0.25], steps=given_as("grad_clip"))
class ClipGradByValue(Instance):
    def __init__(self, max: float, min: float | None = None) -> None:
        require(min is not None or max > 0, "max must be positive where min is left out")
        self.low = -max if min is None else min
        self.high = max

    def clipped(self, gradients: list[Array]) -> list[Array]:
        return [gradient.clamp(self.low, self.high) for gradient in gradients]


@declared_class("nn.ClipGradByNorm", clip_norm=_NORMS, steps=given_as("grad_clip"))
class ClipGradByNorm(Instance):
    def __init__(self, clip_norm: float) -> None:
        self.clip_norm = clip_norm

    def clipped(self, gradients: list[Array]) -> list[Array]:
        return [_shortened(gradient, gradient.norm(), self.clip_norm) for gradient in gradients]


@declared_class("nn.ClipGradByGlobalNorm", clip_norm=_NORMS, auto_skip_clip=[True], steps=given_as("grad_clip"))
class ClipGradByGlobalNorm(Instance):
    """Nothing is added to the norm. torch's clip_grad_norm_ adds 1e-6."""

    def __init__(self, clip_norm: float, group_name: str = "default_group", auto_skip_clip: bool = False) -> None:
        self.clip_norm = clip_norm

    def clipped(self, gradients: list[Array]) -> list[Array]:
        if not gradients:
            return []
        norm = torch.cat([gradient.flatten() for gradient in gradients]).norm()
        return [_shortened(gradient, norm, self.clip_norm) for gradient in gradients]


@declared_class("regularizer.L1Decay", coeff=[0.25, 2.0], steps=given_as("weight_decay"))
class L1Decay(Instance):
    def __init__(self, coeff: float = 0.0) -> None:
        self.coeff = coeff

    def gradient(self, value: Array) -> Array:
        return self.coeff * value.sign()


@declared_class("regularizer.L2Decay", coeff=[0.25, 1.5], steps=given_as("weight_decay"))
class L2Decay(Instance):
    def __init__(self, coeff: float = 0.0) -> None:
        self.coeff = coeff

    def gradient(self, value: Array) -> Array:
        return self.coeff * value
