"""Matrices that are fit to factorise, and the checks that linear algebra shares."""

from collections.abc import Callable, Sequence
from functools import reduce, wraps
from typing import Any

import numpy as np

from conformance.declare import COMPLEX, WIDE, Array, Tensor, Values, may_refuse, require, torch
from conformance.model.arrays import limits, numpy_dtype
from conformance.ops.families.dependent import capped
from conformance.spec.params import Maker

LAPACK = (*WIDE, *COMPLEX)
SCALES = ("huge", "tiny")
DEGENERATE = ("ties", "constant")
EACH_MATRIX: dict[str, Any] = {"normwise": True, "by_matrix": True}
SMALLEST_GAP = 1e-4  # relative to the largest value


def rotations(a: Any) -> int:
    """The terms of an iterative factorisation, which sweeps over each row and column many times."""
    return int(16 * max(a.x.shape[-2:]))


def adjoint(x: Array) -> Array:
    return x.swapaxes(-1, -2).conj()


def gram(columns: Array) -> Array:
    return adjoint(columns) @ columns


def triangle(x: Array, upper: bool) -> Array:
    if isinstance(x, np.ndarray):
        return np.triu(x) if upper else np.tril(x)
    return x.triu() if upper else x.tril()


def require_matrices(*tensors: Array) -> None:
    require(all(x.ndim >= 2 for x in tensors), "a matrix needs two dimensions")


def require_square(x: Array) -> None:
    require(x.ndim >= 2 and x.shape[-1] == x.shape[-2], f"shape {list(x.shape)} is not that of square matrices")


def refusable_if_empty(x: Array) -> None:
    may_refuse(0 in x.shape[-2:], "the sides of the matrix are documented as positive")


def alike(*tensors: Array) -> list[Array]:
    """Torch tensors at their common dtype."""
    dtypes = {x.dtype for x in tensors}
    may_refuse(len(dtypes) > 1, "operands of different dtypes are not documented")
    common = reduce(torch.promote_types, dtypes)
    return [x.to(common) for x in tensors]


def orthonormal(v: Values, rows: int, columns: int) -> Array:
    return np.linalg.qr(v.uniform(-1, 1, (*v.shape[:-2], rows, columns)))[0]


def spectrum(v: Values, count: int, signed: bool = False) -> Array:
    """Magnitudes from 1/2 to 2 that stay apart, so that vectors are well determined, and whose product is near 1."""
    shape = (*v.shape[:-2], 1, count)
    magnitudes = 4 ** ((np.arange(count) + v.rng.uniform(0.3, 0.7, shape)) / max(count, 1) - 0.5)
    return magnitudes * v.rng.choice([-1, 1], shape) if signed else magnitudes


def structured(make: Maker) -> Maker:
    """Huge and tiny fills scale the matrix as a whole. Other fills, and a range, replace it."""

    @wraps(make)
    def maker(v: Values) -> Any:
        inexact = "float" in v.dtype or "complex" in v.dtype
        if (
            len(v.shape) < 2
            or not v.size
            or not inexact
            or v.spec.range
            or v.spec.fill not in (None, "typical", *SCALES)
        ):
            return v.filled()
        if v.spec.fill not in SCALES:
            return make(v)
        # A product of four elements overflows, but not a square.
        scale = limits(numpy_dtype(v.dtype))[2] ** 0.3
        return make(v) * (scale if v.spec.fill == "huge" else 1 / scale)

    return maker


def of_rank(v: Values, rank: int) -> Array:
    rows, columns = v.shape[-2:]
    return orthonormal(v, rows, rank) * spectrum(v, rank) @ adjoint(orthonormal(v, columns, rank))


@structured
def well_conditioned(v: Values) -> Array:
    # Householder's factors have a determinant whose sign follows from their size alone.
    return of_rank(v, min(v.shape[-2:])) * v.rng.choice([-1, 1], (*v.shape[:-1], 1))


def self_adjoint(v: Values, eigenvalues: Array) -> Array:
    if v.shape[-1] != v.shape[-2]:
        return v.filled()
    vectors = orthonormal(v, v.shape[-1], eigenvalues.shape[-1])
    product = vectors * eigenvalues @ adjoint(vectors)
    return (product + adjoint(product)) / 2


@structured
def hermitian(v: Values) -> Array:
    return self_adjoint(v, spectrum(v, v.shape[-1], signed=True))


@structured
def positive_definite(v: Values) -> Array:
    return self_adjoint(v, spectrum(v, v.shape[-1]))


def dominant_diagonal(v: Values) -> Array:
    """Both triangles of it are well conditioned."""
    rows, columns = v.shape[-2:]
    diagonal = np.eye(rows, columns)
    return v.uniform(-1, 1) / max(rows, columns) * (1 - diagonal) + diagonal * v.rng.uniform(1, 2, v.shape)


@structured
def triangular(v: Values) -> Array:
    return triangle(dominant_diagonal(v), v.args.upper)


def from_triangle(x: Array, upper: bool) -> Array:
    """The Hermitian torch tensor that one triangle describes."""
    require_square(x)
    strict = x.triu(1) if upper else x.tril(-1)
    return strict + strict.mH + torch.diag_embed(x.diagonal(0, -2, -1).real)


def folded(gradient: Array, upper: bool) -> Array:
    """A Hermitian matrix's gradient may be split in any way between mirrored elements. This puts it in one triangle."""
    return triangle(gradient + adjoint(gradient), upper) * (1 - np.eye(gradient.shape[-1]) / 2)


def apart(values: Array, from_zero: bool = True) -> bool:
    """Whether sorted singular values or eigenvalues are all simple, so that their vectors have a usable derivative."""
    gaps = np.abs(np.diff(values, append=0) if from_zero else np.diff(values))
    return bool((gaps > SMALLEST_GAP * np.abs(values).max(-1, keepdims=True, initial=0)).all())


def matrix(
    shape: str,
    values: Maker = well_conditioned,
    dtypes: Sequence[str] = LAPACK,
    fills: Sequence[str] = SCALES,
    tangent: Callable[[Array, Any], Array] | None = None,
    longest: int = 65,
) -> Tensor:
    return Tensor(dtypes, capped(shape, longest), values=values, fills=fills, tangent=tangent)
