"""Functions whose arguments and results are Python values."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    OMIT,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Unspecified,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.manipulation.common import smaller
from conformance.ops.families.no_gradient import PYTHON_RESULT


def _some_shapes(d: Draw) -> list[list[int]]:
    return [smaller(d, d.leading(), f"shape {place}") for place in range(d.pick("count", (2, 3, 1)))]


@op(
    "broadcast_shapes",
    shapes=Drawn(_some_shapes, invalid=[[[2, 3], [3], [2]]]),
    grad=PYTHON_RESULT,
    method=False,
)
def broadcast_shapes(*shapes: Sequence[int]) -> list[int]:
    if any(-1 in shape for shape in shapes):
        raise Unspecified("-1 marks an unknown size in a static graph, and how it broadcasts is not documented")
    require_broadcast(*shapes)
    return list(torch.broadcast_shapes(*shapes))


broadcast_shapes.numpy(lambda *shapes: list(np.broadcast_shapes(*shapes)))


@op("is_tensor", x=Tensor(ALL, fills=(), scalars=(1, 2.5)), aliases={"obj": "x"}, grad=PYTHON_RESULT)
def is_tensor(x: Any) -> bool:
    return bool(torch.is_tensor(x))


is_tensor.numpy(lambda x: isinstance(x, np.ndarray))

_CONVOLUTIONS = [name for rank in (1, 2, 3) for name in (f"conv{rank}d", f"conv{rank}d_transpose")]
_GAINS = dict.fromkeys(["linear", "sigmoid", *_CONVOLUTIONS], 1.0) | {"tanh": 5 / 3, "relu": 2**0.5, "selu": 0.75}


@op(
    "nn.initializer.calculate_gain",
    nonlinearity=Choice("leaky_relu", *_GAINS, invalid=["softmax"]),
    param=lambda d: d.pick("param", (OMIT, 0.2, 0, 1)) if d.nonlinearity == "leaky_relu" else OMIT,
    grad=PYTHON_RESULT,
)
def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The gains that the documentation does not give are torch's."""
    name = "linear" if nonlinearity in _CONVOLUTIONS else nonlinearity
    return float(torch.nn.init.calculate_gain(name, None if param is None else float(param)))


@calculate_gain.numpy
def _(nonlinearity: str, param: float | None) -> float:
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    require(nonlinearity in _GAINS, f"{nonlinearity!r} has no recommended gain")
    return _GAINS[nonlinearity]
