"""Inverses, determinants, linear systems and other functions of a matrix."""

from typing import Any

import numpy as np

from conformance.declare import (
    WIDE,
    Array,
    Draw,
    Tensor,
    may_refuse,
    op,
    require,
    require_broadcast,
    scipy_linalg,
    torch,
)
from conformance.ops.families.dependent import capped
from conformance.ops.families.linalg.matrices import (
    EACH_MATRIX,
    LAPACK,
    SCALES,
    adjoint,
    alike,
    matrix,
    require_square,
    structured,
    triangle,
    triangular,
    well_conditioned,
)


def sides(shape: str, dtypes: tuple[str, ...] = WIDE) -> Tensor:
    return Tensor(dtypes, capped(shape), fills=("ties", "constant"))


def _within_triangle(gradient: Array, a: Any) -> Array:
    return triangle(gradient, a.upper)


def _require_system(a: Array, b: Array) -> tuple[int, ...]:
    require_square(a)
    require(b.ndim > 1 and b.shape[-2] == a.shape[-1], "the right-hand sides do not fit the matrix")
    return require_broadcast(a.shape[:-2], b.shape[:-2])


@op("linalg.inv inverse", x=matrix("... n n"), **EACH_MATRIX)
def inv(x: Array) -> Array:
    require_square(x)
    inverse, singular = torch.linalg.inv_ex(x)
    require(not singular.any(), "the matrix is singular")
    return inverse


inv.numpy(np.linalg.inv)


@op("linalg.det", x=matrix("... n n", fills=("ties",)), **EACH_MATRIX, terms=lambda a: a.x.shape[-1] ** 2)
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
    **EACH_MATRIX,
)
def matrix_power(x: Array, n: int) -> Array:
    require_square(x)
    return torch.linalg.matrix_power(inv(x) if n < 0 else x, abs(n))


matrix_power.numpy(np.linalg.matrix_power)


@op(
    "linalg.matrix_exp",
    x=matrix("... n n", structured(lambda v: well_conditioned(v) * v.rng.choice([0.003, 0.1, 1, 3])), WIDE, ("ties",)),
    **EACH_MATRIX,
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


@op("linalg.solve", x=matrix("* m m", dtypes=WIDE), y=Tensor(WIDE, _solve_sides, fills=SCALES), **EACH_MATRIX,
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
    if vectors:
        return solution[..., 0]
    return solution if left else solution.mT


@solve.numpy
def _(x: Array, y: Array, left: bool) -> Array:
    if not left:
        return y @ np.linalg.inv(x)
    return np.linalg.solve(x, y[..., None])[..., 0] if _is_vectors(x, y) else np.linalg.solve(x, y)


@op(
    "linalg.triangular_solve",
    x=matrix("* m m", triangular, fills=(), tangent=_within_triangle),
    y=sides("* m k", LAPACK),
    **EACH_MATRIX,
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
    x=sides("* m k"),
    y=matrix("* m m", triangular, WIDE, tangent=_within_triangle),
    **EACH_MATRIX,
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
