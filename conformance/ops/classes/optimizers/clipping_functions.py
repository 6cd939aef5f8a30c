"""The functions that clip the gradients of parameters in place.

A single call has no gradients to clip. So each is declared like a class, which can write the steps around it.
"""

import math
from typing import Any

from conformance.declare import WIDE, Draw, torch
from conformance.model.values import Name, TensorSpec
from conformance.ops.classes.objects import NamedBySteps
from conformance.spec.classes import declared_class
from conformance.spec.instances import Instance
from conformance.spec.step_writer import StepWriter


def _between_backward_passes(d: Draw, s: StepWriter) -> None:
    dtype = d.pick("dtype", WIDE)
    shapes = {"p": (d.dim("rows"), d.dim("columns")), "q": d.pick("shape of q", ((3,), (), (1, 2)))}
    for name, shape in shapes.items():
        s.add(f"{name} = {{}}", TensorSpec(shape, dtype))
    s.add("p.backward({})", TensorSpec(shapes["p"], dtype))
    if d.pick("q has a gradient", (True, False)):
        s.add("q.backward({})", TensorSpec(shapes["q"], dtype))
    s.build("clipped", parameters=Name("p") if d.pick("one tensor", (False, True)) else [Name("p"), Name("q")])
    # Gradients are compared after a backward pass, and this one adds nothing to them.
    s.add("p.backward({})", TensorSpec(shapes["p"], dtype, range=(0, 0)))


@declared_class(
    "nn.utils.clip_grad_norm_",
    parameters=NamedBySteps(WIDE),
    max_norm=[0.5, 2, 100.0],
    norm_type=[1, math.inf],
    attributes=("data",),
    steps=_between_backward_passes,
)
class ClipGradNorm(Instance):
    """As in torch, 1e-6 is added to the norm that divides. The result's `data` is the norm before clipping."""

    def __init__(
        self, parameters: Any, max_norm: float, norm_type: float = 2.0, error_if_nonfinite: bool = False
    ) -> None:
        self.data = torch.nn.utils.clip_grad_norm_(parameters, max_norm, norm_type, error_if_nonfinite, foreach=False)


@declared_class(
    "nn.utils.clip_grad_value_", parameters=NamedBySteps(WIDE), clip_value=[0.5, 2, 0], steps=_between_backward_passes
)
class ClipGradValue(Instance):
    def __init__(self, parameters: Any, clip_value: float) -> None:
        torch.nn.utils.clip_grad_value_(parameters, clip_value, foreach=False)
