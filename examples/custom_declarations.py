"""A declaration in a plug-in.

conformance sweep custom_ops.squared_relu --plugin examples/custom_declarations.py
"""

import numpy as np

from conformance.declare import WIDE, Array, Tensor, op, torch


@op(":custom_ops.squared_relu", x=Tensor(WIDE), scale=[0.5, 2.0], elementwise=True)
def squared_relu(x: Array, scale: float = 1.0) -> Array:
    return scale * torch.relu(x) ** 2


@squared_relu.numpy
def _(x: Array, scale: float) -> Array:
    return scale * np.maximum(x, 0) ** 2
