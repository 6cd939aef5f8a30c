"""Factorisations. Their factors are not unique, so they are judged by what every right answer shares."""

from typing import Any

import numpy as np

from conformance.declare import (
    WIDE,
    Array,
    Choice,
    Values,
    because,
    op,
    require,
    torch,
)
from conformance.ops.families.linalg.matrices import (
    DEGENERATE,
    EACH_MATRIX,
    SCALES,
    SMALLEST_GAP,
    adjoint,
    apart,
    folded,
    from_triangle,
    gram,
    hermitian,
    matrix,
    orthonormal,
    positive_definite,
    refusable_if_empty,
    require_matrices,
    require_square,
    rotations,
    spectrum,
    structured,
    triangle,
)

ANY_RANK = (*SCALES, *DEGENERATE)


def _svd_derivatives(a: Any) -> Any:
    rows, columns = a.x.shape[-2:]
    if not apart(np.linalg.svdvals(a.x)):
        return False
    return rows == columns or not a.full_matrices or ((1, 2) if rows > columns else (0, 1))


def _svd_invariants(out: list[Array], a: Any) -> dict[str, Array]:
    u, s, vh = out
    count = s.shape[-1]
    product = u[..., :count] * s[..., None, :] @ vh[..., :count, :]
    return {"U @ diag(S) @ VH": product, "U^H @ U": gram(u), "VH @ VH^H": gram(adjoint(vh))}


@op(
    "linalg.svd",
    x=matrix("... m n", fills=ANY_RANK),
    **EACH_MATRIX,
    loose=(0, 2),
    invariants=_svd_invariants,
    gauge=True,
    differentiable=because(
        "the vectors of a repeated or zero singular value, and those that complete a basis, are not unique",
        _svd_derivatives,
    ),
    terms=rotations,
    outputs=3,
)
def svd(x: Array, full_matrices: bool = False) -> tuple[Array, ...]:
    """Reduced by default. Repeated or zero singular values, and the extra vectors of a full basis, have no gradient."""
    require_matrices(x)
    refusable_if_empty(x)
    return tuple(torch.linalg.svd(x, full_matrices))


@svd.numpy
def _(x: Array, full_matrices: bool) -> tuple[Array, ...]:
    return tuple(np.linalg.svd(x, full_matrices))


@op(
    "linalg.svdvals",
    x=matrix("... m n", dtypes=WIDE, fills=ANY_RANK),
    **EACH_MATRIX,
    differentiable=because(
        "a repeated or zero singular value has no derivative", lambda a: apart(np.linalg.svdvals(a.x))
    ),
    terms=rotations,
)
def svdvals(x: Array) -> Array:
    require_matrices(x)
    return torch.linalg.svdvals(x)


svdvals.numpy(np.linalg.svdvals)


def _qr_derivatives(a: Any) -> bool:
    rows, columns = a.x.shape[-2:]
    leading = np.linalg.svdvals(a.x[..., :rows])
    # The derivative inverts the leading square of a wide matrix, however well conditioned the whole is.
    regular = (leading[..., -1:] > (0.05 if columns > rows else SMALLEST_GAP) * leading[..., :1]).all()
    return bool(regular and (a.mode == "reduced" or (a.mode == "complete" and rows <= columns)))


def _qr_invariants(out: list[Array], a: Any) -> dict[str, Array]:
    if len(out) == 1:
        return {"R^H @ R": gram(out[0])}
    return {"Q @ R": out[0] @ out[1], "Q^H @ Q": gram(out[0])}


@op(
    "linalg.qr",
    x=matrix("... m n", fills=ANY_RANK),
    mode=Choice("reduced", "complete", "r", invalid=["full"]),
    **EACH_MATRIX,
    loose=(0, 1),
    invariants=_qr_invariants,
    properties=lambda out, a: {"R is upper triangular": not np.tril(out[-1], -1).any()},
    gauge=True,
    differentiable=because(
        "the factors of a singular or a completed tall matrix are not unique, and mode r has no Q to differentiate by",
        _qr_derivatives,
    ),
    outputs=lambda a: 1 if a.mode == "r" else 2,
)
def qr(x: Array, mode: str = "reduced") -> Any:
    """Mode "r" returns R alone. There is no gradient then, nor for a singular or a completed tall matrix."""
    require_matrices(x)
    require(mode in ("reduced", "complete", "r"), f"there is no mode {mode!r}")
    refusable_if_empty(x)
    q, r = torch.linalg.qr(x, mode)
    return r if mode == "r" else (q, r)


@qr.numpy
def _(x: Array, mode: Any) -> Any:
    factors = np.linalg.qr(x, mode)
    return factors if mode == "r" else tuple(factors)


@op(
    "linalg.cholesky",
    x=matrix("... n n", positive_definite, WIDE, tangent=lambda gradient, a: folded(gradient, upper=False)),
    **EACH_MATRIX,
)
def cholesky(x: Array, upper: bool = False) -> Array:
    require_square(x)
    factor, failed = torch.linalg.cholesky_ex(from_triangle(x, upper=False), upper=upper)
    require(not failed.any(), "the matrix is not positive definite")
    return factor


@cholesky.numpy
def _(x: Array, upper: bool) -> Array:
    return adjoint(np.linalg.cholesky(x)) if upper else np.linalg.cholesky(x)


def _one_triangle(v: Values) -> Array:
    """Half of these matrices are Hermitian only by the triangle that UPLO names, to show that no other is read."""
    values = hermitian(v)
    return triangle(values, v.args.UPLO == "U") if np.ndim(values) > 1 and v.rng.random() < 0.5 else values


def _eigh(x: Array, uplo: str) -> tuple[Array, ...]:
    require(uplo in ("L", "U"), f"UPLO cannot be {uplo!r}")
    return tuple(torch.linalg.eigh(from_triangle(x, uplo == "U")))


def _eigh_invariants(out: list[Array], a: Any) -> dict[str, Array]:
    values, vectors = out
    return {"V @ diag(w) @ V^H": vectors * values[..., None, :] @ adjoint(vectors), "V^H @ V": gram(vectors)}


_SELF_ADJOINT: dict[str, Any] = {
    "x": matrix("... n n", _one_triangle, tangent=lambda gradient, a: folded(gradient, a.UPLO == "U")),
    "differentiable": because(
        "a repeated eigenvalue has no derivative", lambda a: apart(np.linalg.eigvalsh(a.x, a.UPLO), from_zero=False)
    ),
    "UPLO": Choice("L", "U", invalid=["X"]),
    **EACH_MATRIX,
    "terms": rotations,
}


@op("linalg.eigh", **_SELF_ADJOINT, loose=(1,), invariants=_eigh_invariants, gauge=True, outputs=2)
def eigh(x: Array, UPLO: str = "L") -> tuple[Array, ...]:
    """Eigenvalues ascend. Only the triangle that UPLO names is read."""
    return _eigh(x, UPLO)


eigh.numpy(lambda x, uplo: tuple(np.linalg.eigh(x, uplo)))
op("linalg.eigvalsh", **_SELF_ADJOINT)(lambda x, UPLO="L": _eigh(x, UPLO)[0]).numpy(np.linalg.eigvalsh)


@structured
def _diagonalisable(v: Values) -> Array:
    """Separate eigenvalues, some in conjugate pairs, and eigenvectors that are skew but far from parallel."""
    size = v.shape[-1]
    if v.shape[-2] != size:
        return v.filled()
    core = np.eye(size) * spectrum(v, size, signed=True)
    for start in range(0, size - 1, 3):
        core[..., start + 1, start + 1] = core[..., start, start]
        core[..., start, start + 1], core[..., start + 1, start] = 0.7, -0.7
    basis = orthonormal(v, size, size) * np.sqrt(spectrum(v, size)) @ orthonormal(v, size, size)
    return basis @ core @ np.linalg.inv(basis)


def _in_order(eigenvalues: Array) -> Array:
    # A slanted direction, since the real parts of a conjugate pair differ only by rounding.
    return np.take_along_axis(eigenvalues, np.argsort((eigenvalues * np.exp(0.1j)).real, -1), -1)


def _eig_invariants(out: list[Array], a: Any) -> dict[str, Array]:
    values, vectors = out
    return {
        "sorted eigenvalues": _in_order(values),
        "V @ diag(w) @ pinv(V)": vectors * values[..., None, :] @ np.linalg.pinv(np.nan_to_num(vectors)),
        "lengths of the eigenvectors": np.linalg.norm(vectors, axis=-2),
    }


def _eig_gradient(out: list[Array], cotangents: list[Array], a: Any) -> dict[str, Array]:
    """Of the squared magnitudes, by the target's own order of eigenvalues."""
    values, vectors = out
    # In the basis of the eigenvectors, the eigenvalues' part is the diagonal and the vectors' part is the rest.
    inner = np.zeros_like(vectors)
    diagonal = np.eye(values.shape[-1], dtype=bool)
    if cotangents[1] is not None:
        projected = adjoint(vectors) @ (cotangents[1].real * vectors)
        # A vector keeps its length of 1, so the part along itself does not count.
        projected -= gram(vectors) * projected.diagonal(0, -2, -1).real[..., None, :]
        gaps = values[..., None, :] - values[..., :, None]
        inner = projected / np.where(diagonal, np.inf, gaps.conj())
    if cotangents[0] is not None:
        inner = inner + diagonal * (cotangents[0].real * values)[..., None]
    gradient = np.linalg.solve(adjoint(vectors), inner @ adjoint(vectors))
    return {"x": gradient if np.iscomplexobj(a.x) else gradient.real}


def _has_simple_eigenvalues(a: Any) -> bool:
    values = np.linalg.eigvals(a.x)
    first, second = np.triu_indices(values.shape[-1], 1)
    gaps = np.abs(values[..., first] - values[..., second])
    return bool((gaps > SMALLEST_GAP * np.abs(values).max(-1, keepdims=True, initial=0)).all())


@op(
    "linalg.eig",
    x=matrix("... n n", _diagonalisable, longest=33),  # its gradient is slow to judge
    **EACH_MATRIX,
    loose=(0, 1),
    invariants=_eig_invariants,
    terms=rotations,
    gauge=True,
    gradient=_eig_gradient,
    differentiable=because("a repeated eigenvalue has no derivative", _has_simple_eigenvalues),
    outputs=2,
)
def eig(x: Array) -> tuple[Array, ...]:
    """The outputs are always complex, and in any order. Eigenvectors have length 1."""
    require_square(x)
    return tuple(torch.linalg.eig(x))


eig.numpy(lambda x: tuple(output.astype(complex) for output in np.linalg.eig(x)))


@op(
    "linalg.eigvals",
    x=matrix("... n n", _diagonalisable),
    **EACH_MATRIX,
    loose=(0,),
    invariants=lambda out, a: {"sorted eigenvalues": _in_order(out[0])},
    terms=rotations,
    grad=because("the docstring says that there is no gradient", False),
)
def eigvals(x: Array) -> Array:
    """Always complex, in any order, and documented to have no gradient."""
    require_square(x)
    return torch.linalg.eigvals(x)


eigvals.numpy(lambda x: np.linalg.eigvals(x).astype(complex))
