"""Inverses, determinants, linear systems and other functions of a matrix."""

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
    scipy_linalg,
    torch,
)
from conformance.ops.families.linalg.matrices import (
    LAPACK,
    SCALES,
    SMALLEST_GAP,
    adjoint,
    alike,
    apart,
    capped,
    folded,
    from_triangle,
    hermitian,
    matrix,
    refusable_if_empty,
    require_matrices,
    require_square,
    rotations,
    structured,
    triangle,
    triangular,
    well_conditioned,
)

DRIVERS = ("gels", "gelsy", "gelsd", "gelss")


def _sides(shape: str, dtypes: tuple[str, ...] = WIDE) -> Tensor:
    return Tensor(dtypes, capped(shape), fills=("ties", "constant"))


def _within_triangle(gradient: Array, a: Any) -> Array:
    return triangle(gradient, a.upper)


def _require_system(a: Array, b: Array) -> tuple[int, ...]:
    require_square(a)
    require(b.ndim > 1 and b.shape[-2] == a.shape[-1], "the right-hand sides do not fit the matrix")
    return require_broadcast(a.shape[:-2], b.shape[:-2])


@op("linalg.inv inverse", x=matrix("... n n"), normwise=True)
def inv(x: Array) -> Array:
    require_square(x)
    inverse, singular = torch.linalg.inv_ex(x)
    require(not singular.any(), "the matrix is singular")
    return inverse


inv.numpy(np.linalg.inv)


@op("linalg.det", x=matrix("... n n", fills=("ties",)), normwise=True, terms=lambda a: a.x.shape[-1] ** 2)
def det(x: Array) -> Array:
    require_square(x)
    determinant = torch.linalg.det(x)
    if determinant.all() or not x.requires_grad:
        return determinant
    # torch's derivative at a singular matrix is 0, and the true one is the matrix of cofactors.
    u, s, vh = torch.linalg.svd(x.detach())
    others = torch.where(torch.eye(s.shape[-1], dtype=torch.bool), 1, s[..., None, :]).prod(-1, keepdim=True)
    cofactors = torch.linalg.det(u @ vh)[..., None, None] * (u @ (others * vh)).conj()
    return determinant.detach() + ((x - x.detach()) * cofactors).sum((-2, -1))


det.numpy(np.linalg.det)


@op("linalg.slogdet", x=matrix("... n n"), normwise=True, terms=lambda a: a.x.shape[-1] ** 2)
def slogdet(x: Array) -> Array:
    """The sign and the logarithm are stacked in one tensor."""
    require_square(x)
    sign, logarithm = torch.linalg.slogdet(x)
    return torch.stack([sign, logarithm.to(sign.dtype)])


slogdet.numpy(lambda x: np.stack(np.linalg.slogdet(x)))


@op(
    "linalg.matrix_power",
    x=matrix("... m m", dtypes=WIDE, fills=()),
    n=[2, 0, 1, 3, 4, 5, 8, -1, -2, -3],
    normwise=True,
)
def matrix_power(x: Array, n: int) -> Array:
    require_square(x)
    return torch.linalg.matrix_power(inv(x) if n < 0 else x, abs(n))


matrix_power.numpy(np.linalg.matrix_power)


@op(
    "linalg.matrix_exp",
    x=matrix("... n n", structured(lambda v: well_conditioned(v) * v.rng.choice([0.003, 0.1, 1, 3])), WIDE, ("ties",)),
    normwise=True,
    terms=lambda a: 16 * a.x.shape[-1] ** 2,  # a polynomial of high degree, and then squarings
)
def matrix_exp(x: Array) -> Array:
    require_square(x)
    return torch.linalg.matrix_exp(x.contiguous())


@matrix_exp.numpy
def _(x: Array) -> Array:
    # SciPy loses three digits at norms near 5, so it gets a smaller matrix.
    halvings = max(int(np.frexp(np.abs(x).sum(-1).max(initial=0))[1]) - 1, 0)
    return np.linalg.matrix_power(scipy_linalg.expm(x / 2**halvings), 2**halvings) if x.size else x


def _solve_sides(d: Draw) -> Any:
    return capped("* m k | m" if d.left else "* k m")(d)


def _is_vectors(x: Array, y: Array) -> bool:
    return bool(y.ndim == 1 or tuple(y.shape) == tuple(x.shape[:-1]))


@op("linalg.solve", x=matrix("* m m", dtypes=WIDE), y=Tensor(WIDE, _solve_sides, fills=SCALES), normwise=True,
    aliases={"A": "x", "B": "y"})  # fmt: skip
def solve(x: Array, y: Array, left: bool = True) -> Array:
    """y is a batch of vectors if its shape is that of x less the last dimension."""
    require_square(x)
    require(y.ndim > (not left), "y has too few dimensions")
    x, y = alike(x, y)
    vectors = left and _is_vectors(x, y)
    a, b = (x, y[..., None] if vectors else y) if left else (x.mT, y.mT)
    batch = _require_system(a, b)
    solution, singular = torch.linalg.solve_ex(a.expand(*batch, -1, -1), b.expand(*batch, -1, -1))
    require(not singular.any(), "the matrix is singular")
    return solution[..., 0] if vectors else solution if left else solution.mT


@solve.numpy
def _(x: Array, y: Array, left: bool) -> Array:
    if not left:
        return y @ np.linalg.inv(x)
    return np.linalg.solve(x, y[..., None])[..., 0] if _is_vectors(x, y) else np.linalg.solve(x, y)


@op(
    "linalg.triangular_solve",
    x=matrix("* m m", triangular, fills=(), tangent=_within_triangle),
    y=_sides("* m k", LAPACK),
    normwise=True,
)
def triangular_solve(
    x: Array, y: Array, upper: bool = True, transpose: bool = False, unitriangular: bool = False
) -> Array:
    """`upper` describes x before it is transposed, and the transpose does not conjugate."""
    _require_system(x, y)
    x, y = alike(x, y)
    return torch.linalg.solve_triangular(
        x.mT if transpose else x, y, upper=upper != transpose, unitriangular=unitriangular
    )


@triangular_solve.numpy
def _(x: Array, y: Array, upper: bool, transpose: bool, unitriangular: bool) -> Array:
    x = np.where(np.eye(x.shape[-1], dtype=bool) & unitriangular, 1, triangle(x, upper))
    return np.linalg.solve(x.swapaxes(-1, -2) if transpose else x, y)


def _from_factor(factor: Array, upper: bool) -> Array:
    factor = triangle(factor, upper)
    return adjoint(factor) @ factor if upper else factor @ adjoint(factor)


@op(
    "linalg.cholesky_solve",
    x=_sides("* m k"),
    y=matrix("* m m", triangular, WIDE, tangent=_within_triangle),
    normwise=True,
)
def cholesky_solve(x: Array, y: Array, upper: bool = False) -> Array:
    """x holds the right-hand sides, and y the factor."""
    _require_system(y, x)
    return torch.cholesky_solve(*alike(x, triangle(y, upper)), upper)


cholesky_solve.numpy(lambda x, y, upper: np.linalg.solve(_from_factor(y, upper), x))


@op("linalg.cholesky_inverse", x=matrix("n n", triangular, WIDE, (), _within_triangle), normwise=True)
def cholesky_inverse(x: Array, upper: bool = False) -> Array:
    require_square(x)
    may_refuse(x.ndim > 2, "batches are not documented")
    return torch.linalg.inv(_from_factor(x, upper))


cholesky_inverse.numpy(lambda x, upper: np.linalg.inv(_from_factor(x, upper)))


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
    normwise=True,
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
    y=_sides("... m k"),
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
