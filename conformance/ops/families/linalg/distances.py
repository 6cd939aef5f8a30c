"""Distances between points."""

from typing import Any

import numpy as np

from conformance.declare import (
    FLOAT,
    OMIT,
    WIDE,
    Array,
    Choice,
    Drawn,
    Tensor,
    because,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.linalg.matrices import (
    alike,
    require_matrices,
)
from conformance.ops.families.linalg.norms import DISTANCE_ORDERS, FILLS, INF, counts_no_zero, numpy_p_norm, p_norm


@op(
    "dist",
    x=Tensor(FLOAT, "*", fills=FILLS),
    y=Tensor(FLOAT, "*", fills=FILLS),
    p=(*DISTANCE_ORDERS, -INF),
    differentiable=counts_no_zero(lambda a: a.x != a.y),
)
def dist(x: Array, y: Array, p: float = 2) -> Array:
    require_broadcast(x.shape, y.shape)
    return p_norm(torch.sub(*alike(x, y)), p, None)


dist.numpy(lambda x, y, p: numpy_p_norm(x - y, p, None))

COMPUTE_MODES = ("use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist")


def _uses_products(x: Array, y: Array, p: float, compute_mode: str) -> bool:
    many = max(x.shape[-2], y.shape[-2]) > 25
    return p == 2 and (compute_mode == COMPUTE_MODES[1] or (compute_mode == COMPUTE_MODES[0] and many))


def _cancelling_squares(a: Any) -> Array:
    """By products, a distance is the root of |x|² + |y|² - 2xy, which magnifies the rounding of those squares."""
    if not _uses_products(a.x, a.y, a.p, a.compute_mode):
        return 0.0
    squares = np.sum(a.x**2, -1)[..., :, None] + np.sum(a.y**2, -1)[..., None, :]
    return squares / numpy_p_norm(a.x[..., :, None, :] - a.y[..., None, :, :], 2, -1)


def _cancelling_slopes(a: Any) -> Array:
    """The gradient divides by that distance, and so shares its relative error."""
    if not _uses_products(a.x, a.y, a.p, a.compute_mode):
        return 0.0
    relative = _cancelling_squares(a) / numpy_p_norm(a.x[..., :, None, :] - a.y[..., None, :, :], 2, -1)
    return relative[np.isfinite(relative)].max(initial=0.0)


@op(
    "cdist",
    x=Tensor(WIDE, "* r m", fills=FILLS),
    y=Tensor(WIDE, "* s m", fills=FILLS),
    p=Choice(*DISTANCE_ORDERS, invalid=[-1.0]),
    compute_mode=Drawn(
        lambda d: COMPUTE_MODES[2] if d.aspect == "values" else d.pick("compute_mode", (OMIT, *COMPUTE_MODES)),
        invalid=["fast"],
    ),
    formula_scale=because("the documented product form subtracts squares", _cancelling_squares),
    gradient_scale=because("the gradient divides by a distance from the product form", _cancelling_slopes),
    differentiable=counts_no_zero(lambda a: a.x[..., :, None, :] != a.y[..., None, :, :]),
)
def cdist(x: Array, y: Array, p: float = 2.0, compute_mode: str = COMPUTE_MODES[0]) -> Array:
    require_matrices(x, y)
    require(x.shape[-1] == y.shape[-1], "the points differ in length")
    require(p >= 0 and compute_mode in COMPUTE_MODES, "p is negative, or the mode is unknown")
    require_broadcast(x.shape[:-2], y.shape[:-2])
    x, y = alike(x, y)
    return p_norm(x[..., :, None, :] - y[..., None, :, :], p, -1)


cdist.numpy(lambda x, y, p, compute_mode: numpy_p_norm(x[..., :, None, :] - y[..., None, :, :], p, -1))


@op(
    "pdist nn.functional.pdist",
    x=Tensor(WIDE, lambda d: (min(d.dim("n"), 129), d.dim("m")), fills=("huge", "tiny", "ties", "constant")),
    p=Choice(*DISTANCE_ORDERS, invalid=[-1.0]),
    differentiable=counts_no_zero(lambda a: np.diff(np.sort(a.x, 0), axis=0)),
)
def pdist(x: Array, p: float = 2.0) -> Array:
    require(x.ndim == 2, "the input must be a matrix")
    may_refuse(p < 0, "a negative order gives no distance")
    first, second = torch.triu_indices(len(x), len(x), 1)
    return p_norm(x[first] - x[second], p, -1)


@pdist.numpy
def _(x: Array, p: float) -> Array:
    first, second = np.triu_indices(len(x), 1)
    return numpy_p_norm(x[first] - x[second], p, -1)
