"""What depends on the rank of a matrix: the rank itself, the pseudo-inverse and least squares."""

from typing import Any

import numpy as np

from conformance.declare import (
    WIDE,
    Array,
    Choice,
    Draw,
    Tensor,
    Unspecified,
    Values,
    because,
    dtype_of,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.dependent import capped
from conformance.ops.families.linalg.matrices import (
    EACH_MATRIX,
    LAPACK,
    SCALES,
    SMALLEST_GAP,
    adjoint,
    alike,
    apart,
    folded,
    from_triangle,
    hermitian,
    matrix,
    refusable_if_empty,
    require_matrices,
    require_square,
    rotations,
    structured,
    well_conditioned,
)
from conformance.ops.families.linalg.solvers import sides

DRIVERS = ("gels", "gelsy", "gelsd", "gelss")


def _square_if_hermitian(d: Draw) -> Any:
    return capped("... n n" if d.hermitian else "... m n")(d)


def _full_rank(v: Values) -> Array:
    return (hermitian if v.args.hermitian else well_conditioned)(v)


def _pseudo_inverse(x: Array, rcond: Any) -> Array:
    """torch's own derivative holds only where the singular values that are cut off are exactly 0."""
    rcond = torch.as_tensor(rcond, dtype=torch.float64)
    if not x.requires_grad or (torch.linalg.matrix_rank(x, rtol=rcond) == min(x.shape[-2:])).all():
        return torch.linalg.pinv(x, rtol=rcond)
    u, s, vh = torch.linalg.svd(x, full_matrices=False)
    kept = s > rcond[..., None] * s[..., :1]
    inverted = kept / torch.where(kept, s, 1)
    return vh.mH * inverted[..., None, :] @ u.mH


def _keeps_its_rank(x: Array, rcond: Any) -> bool:
    """Whether a small change of x leaves every singular value on its side of the cutoff."""
    singular = np.linalg.svdvals(x)
    cutoff = np.asarray(rcond)[..., None] * singular[..., :1]
    clear = np.abs(singular - cutoff) > SMALLEST_GAP * singular[..., :1]
    return bool(clear.all() and ((singular > cutoff).all() or apart(singular)))


_RANK_MAY_CHANGE = "the result jumps where a singular value meets the cutoff, and equal ones have no unique vectors"


def _pinv_has_derivative(a: Any) -> bool:
    if a.hermitian:
        return _keeps_its_rank(np.tril(a.x) + adjoint(np.tril(a.x, -1)), a.rcond)
    return _keeps_its_rank(a.x, a.rcond)


@op(
    "linalg.pinv",
    x=Tensor(
        LAPACK,
        _square_if_hermitian,
        values=_full_rank,
        fills=SCALES,
        tangent=lambda gradient, a: folded(gradient, upper=False) if a.hermitian else gradient,
    ),
    differentiable=because(_RANK_MAY_CHANGE, _pinv_has_derivative),
    hermitian=lambda d: d.pick("hermitian", (False, True)) or d.dtype_from(LAPACK, "x") not in WIDE,
    rcond=Choice(1e-6, 0.45, tensor=True, values=lambda v: 1e-6),
    terms=rotations,
    **EACH_MATRIX,
)
def pinv(x: Array, rcond: Any = 1e-15, hermitian: bool = False) -> Array:
    """Singular values up to rcond times the largest count as zero."""
    (require_square if hermitian else require_matrices)(x)
    refusable_if_empty(x)
    may_refuse(x.is_complex() and not hermitian, "a complex matrix is documented to be Hermitian")
    x = from_triangle(x, upper=False) if hermitian else x
    return _pseudo_inverse(x, rcond)


pinv.numpy(np.linalg.pinv)


@structured
def _any_rank(v: Values) -> Array:
    rank = int(v.rng.integers(1, min(v.shape[-2:]) + 1))
    # Zero rows and columns make a rank that no rounding can change.
    kept = np.arange(v.shape[-2])[:, None] < rank
    return _full_rank(v) * (kept & (np.arange(v.shape[-1]) < rank) if v.args.hermitian else kept)


def _threshold(*scalars: float) -> Tensor:
    return Tensor(WIDE, lambda d: d.x.shape[:-2], domain=(0.3, 0.9), fills=(), optional=True, scalars=scalars)


class _UnlessTol(Tensor):
    def draw(self, d: Draw, name: str) -> Any:
        return super().draw(d, name) if d.tol is None else None


def _rank_limit(singular: Array, x: Array, epsilon: float, tol: Any, atol: Any, rtol: Any) -> Array:
    """From NumPy values."""
    require(tol is None or (atol is None and rtol is None), "tol excludes atol and rtol")
    require_broadcast(x.shape[:-2], *(np.shape(limit) for limit in (tol, atol, rtol) if limit is not None))
    if tol is not None:
        return np.asarray(tol)
    atol = np.asarray(0.0 if atol is None else atol)
    rtol = np.where(atol > 0, 0, epsilon * max(x.shape[-2:])) if rtol is None else rtol
    return np.maximum(atol, rtol * singular.max(-1, initial=0))


@op(
    "linalg.matrix_rank",
    x=Tensor(LAPACK, _square_if_hermitian, values=_any_rank, fills=SCALES),
    tol=_threshold(0.1, 1.0),
    atol=_UnlessTol(**vars(_threshold(0.1, 1.0, 0.0))),
    rtol=_UnlessTol(**vars(_threshold(0.01, 0.5))),
    grad=because("the result is a count", False),
)
def matrix_rank(x: Array, tol: Any = None, hermitian: bool = False, atol: Any = None, rtol: Any = None) -> Array:
    """`tol` is absolute. With `hermitian`, only the lower triangle is read."""
    (require_square if hermitian else require_matrices)(x)
    singular = torch.linalg.svdvals(from_triangle(x, upper=False) if hermitian else x).detach()
    limits = [limit.detach().double().numpy() if torch.is_tensor(limit) else limit for limit in (tol, atol, rtol)]
    limit = _rank_limit(singular.numpy(), x, torch.finfo(x.dtype).eps, *limits)
    return (singular > torch.as_tensor(limit)[..., None]).sum(-1)


@matrix_rank.numpy
def _(x: Array, tol: Any, hermitian: bool, atol: Any, rtol: Any) -> Array:
    singular = np.abs(np.linalg.eigvalsh(x)) if hermitian else np.linalg.svdvals(x)
    limit = _rank_limit(singular, x, float(np.finfo(dtype_of(x)).eps), tol, atol, rtol)
    return np.sum(singular > limit[..., None], -1)


@op(
    "linalg.lstsq",
    x=matrix("... m n", dtypes=WIDE),
    y=sides("... m k"),
    rcond=[1e-5],
    driver=Choice(*DRIVERS, invalid=["gesv"]),
    normwise=True,
    terms=rotations,
    differentiable=because(_RANK_MAY_CHANGE, lambda a: _keeps_its_rank(a.x, a.rcond or 0)),
    also_dtypes=because("the docstring names no dtype for the rank", lambda a: ("int32", "int64")),
)
def lstsq(x: Array, y: Array, rcond: float | None = None, driver: str | None = None) -> tuple[Array, ...]:
    """Residuals are empty unless x is tall and of full rank, and so is what the driver does not compute."""
    require_matrices(x, y)
    require(x.shape[-2] == y.shape[-2], "y does not have the rows of x")
    require(driver in (None, *DRIVERS), f"there is no driver {driver!r}")
    may_refuse(x.shape[:-2] != y.shape[:-2], "broadcasting is not documented")
    require_broadcast(x.shape[:-2], y.shape[:-2])
    x, y = alike(x, y)
    rank, nothing = torch.linalg.matrix_rank(x, rtol=rcond), x.new_empty(0)
    full_rank = bool((rank == min(x.shape[-2:])).all())
    if driver == "gels" and not full_rank:
        raise Unspecified("the driver gels assumes full rank")
    if rcond is None:
        rcond = torch.finfo(x.dtype).eps * max(x.shape[-2:])
    solution = _pseudo_inverse(x, rcond) @ y
    residuals = (x @ solution - y).square().sum(-2) if full_rank and x.shape[-2] > x.shape[-1] else nothing
    singular = torch.linalg.svdvals(x) if driver in ("gelsd", "gelss") else nothing
    return solution, residuals, rank.new_empty(0) if driver == "gels" else rank, singular


@lstsq.numpy
def _(x: Array, y: Array, rcond: float | None, driver: str | None) -> tuple[Array, ...]:
    (rows, columns), batch = x.shape[-2:], x.shape[:-2]
    solution, singular = np.zeros((*batch, columns, y.shape[-1])), np.zeros((*batch, min(rows, columns)))
    rank = np.zeros(batch, np.int64)
    for index in np.ndindex(batch) if x.size else ():
        sides = np.c_[y[index], np.zeros(rows)]  # LAPACK refuses a system with no right-hand side
        padded, _, rank[index], singular[index] = np.linalg.lstsq(x[index], sides, rcond)
        solution[index] = padded[:, :-1]
    tall = rows > columns and (rank == columns).all()
    return (
        solution,
        np.sum((x @ solution - y) ** 2, -2) if tall else np.empty(0),
        np.empty(0, np.int64) if driver == "gels" else rank,
        singular if driver in ("gelsd", "gelss") else np.empty(0),
    )
