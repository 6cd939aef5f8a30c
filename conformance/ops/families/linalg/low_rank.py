"""Randomised low-rank factorisations. They are exact only where the rank asked for captures the matrix."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conformance.declare import (
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Drawn,
    Tensor,
    Values,
    because,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.dependent import capped
from conformance.ops.families.linalg.matrices import (
    adjoint,
    apart,
    gram,
    matrix,
    of_rank,
    refusable_if_empty,
    require_matrices,
    rotations,
    structured,
)

DEFAULT_RANK = 6
NEGLIGIBLE = 1e-17


def _rank(x: Array, q: int | None) -> int:
    return min(DEFAULT_RANK, *x.shape[-2:]) if q is None else q


@structured
def _captured(v: Values) -> Array:
    """A matrix of rank q, once its mean is taken off."""
    values = of_rank(v, max(min(_rank(v.spec, v.args.q), *v.shape[-2:]), 0))
    mean = getattr(v.args, "M", None)
    fits = mean is not None and all(size in (1, whole) for size, whole in zip(mean.shape[::-1], v.shape[::-1]))
    return values + v.array("M") if fits and mean is not None and mean.ndim <= len(v.shape) else values


def _converges(singular: Array, rank: int, niter: int) -> bool:
    """Whether power iteration from a random start leaves no error. Each round shrinks it by the gap, squared."""
    if not 0 < rank < singular.shape[-1]:
        return niter > 0
    return niter > 0 and bool(
        (singular[..., rank] <= singular[..., rank - 1] * NEGLIGIBLE ** (1 / (2 * niter + 1))).all()
    )


def _truncated(x: Array, q: int | None, niter: int) -> tuple[Array, ...]:
    rank = _rank(x, q)
    refusable_if_empty(x)
    require(niter >= 0 and rank >= 0, "q and niter cannot be negative")
    require(rank <= min(x.shape[-2:]) or 0 in x.shape[-2:], "q exceeds a side of the matrix")
    u, s, vh = torch.linalg.svd(x.detach(), full_matrices=False)
    u, kept, v = u[..., :rank], s[..., :rank], vh.mH[..., :rank]
    if not (x.requires_grad and x.numel() and rank):
        return u, kept, v
    # One round of iteration from the exact basis has the right derivative, and none of the discarded values' zeros.
    basis = torch.linalg.qr(x @ v)[0]
    small_u, kept, vh = torch.linalg.svd(basis.mH @ x, full_matrices=False)
    return basis @ small_u, kept, vh.mH


def _numpy_truncated(x: Array, q: int | None) -> tuple[Array, ...]:
    rank = _rank(x, q)
    u, s, vh = np.linalg.svd(x, full_matrices=False)
    return u[..., :rank], s[..., :rank], adjoint(vh)[..., :rank]


def _options(centred: Callable[[Any], Array]) -> dict[str, Any]:
    def invariants(out: list[Array], a: Any) -> dict[str, Array]:
        u, s, v = out
        x, product = centred(a), u * s[..., None, :] @ adjoint(v)
        shared = {"U^H @ U": gram(u), "V^H @ V": gram(v)}
        if _converges(np.linalg.svdvals(x), s.shape[-1], a.niter):
            return shared | {"S": s, "U @ diag(S) @ V^H": product}
        # However rough the bases are, S is the matrix as seen in them.
        return shared | {"x with its part in U and V replaced": x - u @ (adjoint(u) @ x @ v) @ adjoint(v) + product}

    def differentiable(a: Any) -> bool:
        singular, rank = np.linalg.svdvals(centred(a)), _rank(a.x, a.q)
        return _converges(singular, rank, a.niter) and apart(singular[..., :rank])

    return {
        "differentiable": because(
            "the factors are no function of x until the iteration converges, nor where a singular value repeats",
            differentiable,
        ),
        "normwise": True,
        "terms": rotations,
        "loose": (0, 1, 2),
        "invariants": invariants,
        "properties": lambda out, a: {"S descends to no less than 0": (np.diff(out[1], append=0) <= 0).all()},
        "gauge": True,
        "outputs": 3,
    }


def _some_rank(d: Draw) -> Any:
    most = min(d.x.shape[-2:])
    ranks = {"default": OMIT, "one": 1, "half": (most + 1) // 2, "all": most}
    return ranks[d.pick("q", tuple(ranks))]


_DENSE: dict[str, Any] = {
    "x": matrix("... m n", _captured, WIDE),
    "q": Drawn(_some_rank, invalid=lambda d: [-1, min(d.x.shape[-2:]) + 1]),
    "niter": Choice(0, 1, 4, invalid=[-1]),
}


def _less_mean(x: Array, center: bool) -> Array:
    return x - x.sum(-2)[..., None, :] / max(x.shape[-2], 1) if center else x


PCA_OPTIONS = _options(lambda a: _less_mean(a.x, a.center))


@op("linalg.pca_lowrank", **_DENSE, **PCA_OPTIONS)
def pca_lowrank(x: Array, q: int | None = None, center: bool = True, niter: int = 2) -> tuple[Array, ...]:
    """Returns V and not its transpose. Values and gradients are compared only where the iteration must converge."""
    require_matrices(x)
    return _truncated(_less_mean(x, center), q, niter)


@pca_lowrank.numpy
def numpy_pca_lowrank(x: Array, q: int | None, center: bool, niter: int) -> tuple[Array, ...]:
    return _numpy_truncated(_less_mean(x, center), q)


@op(
    "linalg.svd_lowrank",
    M=Tensor(WIDE, capped("... 1 n"), optional=True, domain=(-0.5, 0.5), fills=()),
    **_DENSE,
    **_options(lambda a: a.x if a.M is None else a.x - a.M),
)
def svd_lowrank(x: Array, q: int | None = None, niter: int = 2, M: Array = None) -> tuple[Array, ...]:
    """Returns V and not its transpose. Values and gradients are compared only where the iteration must converge."""
    require_matrices(x)
    require(M is None or require_broadcast(x.shape, M.shape) == x.shape, "M is larger than x")
    return _truncated(x if M is None else x - M, q, niter)


svd_lowrank.numpy(lambda x, q, niter, mean: _numpy_truncated(x if mean is None else x - mean, q))
