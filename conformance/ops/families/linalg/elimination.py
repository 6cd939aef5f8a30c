"""LU and Householder factors in LAPACK's packed form."""

from typing import Any

import numpy as np

from conformance.declare import (
    Array,
    Choice,
    Tensor,
    Unspecified,
    Values,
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
    adjoint,
    alike,
    dominant_diagonal,
    matrix,
    require_matrices,
    require_square,
    structured,
    well_conditioned,
)


def _unpacked(packed: Array, pivots: Array) -> tuple[Array, Array, Array]:
    rows, count = packed.shape[-2], min(packed.shape[-2:])
    permutation = np.zeros((*pivots.shape[:-1], rows, rows), packed.dtype)
    for batch in np.ndindex(pivots.shape[:-1]):
        order = np.arange(rows)
        for row, other in enumerate(np.clip(pivots[batch], 1, rows) - 1):
            order[[row, other]] = order[[other, row]]
        permutation[batch][order, np.arange(rows)] = 1
    return permutation, np.tril(packed, -1)[..., :count] + np.eye(rows, count), np.triu(packed)[..., :count, :]


def _lu_invariants(out: list[Array], a: Any) -> dict[str, Array]:
    permutation, lower, upper = _unpacked(out[0], out[1])
    return {"P @ L @ U": permutation @ lower @ upper}


def _lu_properties(out: list[Array], a: Any) -> dict[str, Any]:
    # LAPACK ranks complex pivots by |re| + |im|, which allows multipliers up to the root of 2.
    bound = 1.415 if np.iscomplexobj(out[0]) else 1.0001
    return {
        "pivots count rows from 1": ((out[1] >= 1) & (out[1] <= a.x.shape[-2])).all(),
        "each pivot is the largest of its column": not a.pivot or not (np.abs(np.tril(out[0], -1)) > bound).any(),
    }


def _eliminated(x: Array) -> Array:
    for step in range(min(x.shape[-2:])):
        below, right = torch.arange(x.shape[-2])[:, None] > step, torch.arange(x.shape[-1]) > step
        multipliers = below * x[..., :, step, None] / x[..., step, step, None, None]
        reduced = x - multipliers * (right * x[..., step, None, :])
        x = torch.where(below & (torch.arange(x.shape[-1]) == step), multipliers, reduced)
    return x


@op(
    "linalg.lu",
    x=matrix("... m n", lambda v: (well_conditioned if v.args.pivot else structured(dominant_diagonal))(v)),
    **EACH_MATRIX,
    loose=(0, 1),
    invariants=_lu_invariants,
    properties=_lu_properties,
)
def lu(x: Array, pivot: bool = True, get_infos: bool = False) -> tuple[Array, ...]:
    """Pivots are int32 and count from 1."""
    require_matrices(x)
    may_refuse(not pivot, "LAPACK always pivots")
    packed, pivots, infos = torch.linalg.lu_factor_ex(x)
    if not pivot:
        packed, pivots = _eliminated(x), torch.arange(1, pivots.shape[-1] + 1, dtype=pivots.dtype).expand(pivots.shape)
    return (packed, pivots, infos)[: 2 + get_infos]


@lu.numpy
def _(x: Array, pivot: bool, get_infos: bool) -> tuple[Array, ...]:
    packed, infos = x.copy(), np.zeros(x.shape[:-2], np.int32)
    pivots = np.zeros((*x.shape[:-2], min(x.shape[-2:])), np.int32)
    for batch in np.ndindex(x.shape[:-2]):
        one = packed[batch]
        for step in range(pivots.shape[-1]):
            other = step + (np.abs(one[step:, step]).argmax() if pivot else 0)
            one[[step, other]], pivots[batch][step] = one[[other, step]], other + 1
            if one[step, step] == 0:
                infos[batch] = infos[batch] or step + 1
                continue
            one[step + 1 :, step] /= one[step, step]
            one[step + 1 :, step + 1 :] -= np.outer(one[step + 1 :, step], one[step, step + 1 :])
    return (packed, pivots, infos)[: 2 + get_infos]


def _pivots(of: str) -> Tensor:
    def values(v: Values) -> Array:
        packed = getattr(v.args, of)
        rows = max(packed.shape[-2], 1) if packed.ndim > 1 else 1
        return v.rng.integers(np.minimum(np.arange(v.shape[-1]) + 1, rows), rows + 1, v.shape) if v.shape else 1

    return Tensor(("int32",), lambda d: (*getattr(d, of).shape[:-2], min(getattr(d, of).shape[-2:])), values=values)


def _require_pivots(packed: Array, pivots: Array) -> None:
    require_matrices(packed)
    require(tuple(pivots.shape) == (*packed.shape[:-2], min(packed.shape[-2:])), "the pivots do not fit the factors")
    require(((pivots >= 1) & (pivots <= packed.shape[-2])).all(), "a pivot is out of range")


@op("linalg.lu_unpack", x=Tensor(LAPACK, capped("... m n")), y=_pivots("x"), unpack_ludata=[True], unpack_pivots=[True],
    exact=True, outputs=3)  # fmt: skip
def lu_unpack(x: Array, y: Array, unpack_ludata: bool = True, unpack_pivots: bool = True) -> tuple[Array, ...]:
    _require_pivots(x, y)
    if not (unpack_ludata and unpack_pivots):
        raise Unspecified("the documentation does not say what stands in for a part that is not unpacked")
    return tuple(torch.lu_unpack(x, y.int()))


lu_unpack.numpy(lambda x, y, unpack_ludata, unpack_pivots: _unpacked(x, y))


@op(
    "linalg.lu_solve",
    b=Tensor(LAPACK, capped("* m k"), fills=()),
    lu=matrix("* m m", structured(dominant_diagonal), fills=()),
    pivots=_pivots("lu"),
    trans=Choice("N", "T", "C", invalid=["X"]),
    normwise=True,
)
def lu_solve(b: Array, lu: Array, pivots: Array, trans: str = "N") -> Array:
    require_square(lu)
    _require_pivots(lu, pivots)
    require(trans in ("N", "T", "C"), f"trans cannot be {trans!r}")
    require(b.ndim > 1 and b.shape[-2] == lu.shape[-1], "b does not fit the matrix")
    batch = require_broadcast(b.shape[:-2], lu.shape[:-2])
    b, lu = alike(b.expand(*batch, -1, -1), lu)
    permutation, lower, upper = torch.lu_unpack(lu, pivots.int())
    whole = permutation @ lower @ upper
    return torch.linalg.solve({"N": whole, "T": whole.mT, "C": whole.mH}[trans].expand(*batch, -1, -1), b)


@lu_solve.numpy
def _(b: Array, lu: Array, pivots: Array, trans: str) -> Array:
    permutation, lower, upper = _unpacked(lu, pivots)
    inverse = np.linalg.inv(upper) @ np.linalg.inv(lower) @ adjoint(permutation)
    return {"N": inverse, "T": inverse.swapaxes(-1, -2), "C": adjoint(inverse)}[trans] @ b


def _reflectors(shape: str) -> Tensor:
    return matrix(shape, structured(lambda v: v.uniform(-1, 1) / np.sqrt(v.shape[-2])), fills=())


def _require_reflectors(x: Array, tau: Array) -> None:
    require_matrices(x)
    require(tau.ndim == x.ndim - 1 and tau.shape[:-1] == x.shape[:-2], "tau is not batched like x")
    require(tau.shape[-1] <= min(x.shape[-2:]), "tau has more elements than x has reflectors")


def _reflection(x: Array, tau: Array) -> Array:
    size = x.shape[-2]
    vectors = np.tril(x, -1) + np.eye(*x.shape[-2:])
    q = np.broadcast_to(np.eye(size, dtype=x.dtype), (*x.shape[:-2], size, size))
    for step in range(tau.shape[-1]):
        vector = vectors[..., step : step + 1]
        q = q - tau[..., step, None, None] * (q @ vector) @ adjoint(vector)
    return q


def _torch_reflection(x: Array, tau: Array) -> Array:
    """Step by step, since torch's own derivative divides by zero for some tau."""
    size = x.shape[-2]
    vectors = x.tril(-1) + torch.eye(*x.shape[-2:], dtype=x.dtype)
    q = torch.eye(size, dtype=x.dtype).expand(*x.shape[:-2], size, size)
    for step in reversed(range(tau.shape[-1])):
        vector = vectors[..., step : step + 1]
        q = q - tau[..., step, None, None] * vector @ (vector.mH @ q)
    return q


@op(
    "linalg.householder_product",
    x=_reflectors("... n+m n | ... n n"),
    tau=Tensor(
        LAPACK,
        lambda d: (*d.x.shape[:-2], max(d.x.shape[-1] - d.pick("unused columns", (0, 1)), 0)),
        domain=(0.2, 1.2),
        fills=(),
    ),
    normwise=True,
)
def householder_product(x: Array, tau: Array) -> Array:
    _require_reflectors(x, tau)
    require(x.shape[-2] >= x.shape[-1], "x has more columns than rows")
    return _torch_reflection(*alike(x, tau))[..., : x.shape[-1]]


householder_product.numpy(lambda x, tau: _reflection(x, tau)[..., : x.shape[-1]])


@op(
    "linalg.ormqr",
    x=_reflectors("m k | b m k"),
    tau=Tensor(LAPACK, lambda d: (*d.x.shape[:-2], min(d.x.shape[-2:])), domain=(0.2, 1.2), fills=()),
    y=Tensor(LAPACK, lambda d: (*d.x.shape[:-2], *(d.x.shape[-2], d.dim("n"))[:: 1 if d.left else -1]), fills=()),
    normwise=True,
)
def ormqr(x: Array, tau: Array, y: Array, left: bool = True, transpose: bool = False) -> Array:
    """Q is the whole square product of the reflectors."""
    _require_reflectors(x, tau)
    require(y.ndim == x.ndim and y.shape[:-2] == x.shape[:-2], "y is not batched like x")
    require(y.shape[-2 if left else -1] == x.shape[-2], "y does not fit Q")
    may_refuse(x.ndim > 3, "one batch dimension is documented")
    x, tau, y = alike(x, tau, y)
    q = _torch_reflection(x, tau)
    q = q.mH if transpose else q
    return q @ y if left else y @ q


@ormqr.numpy
def _(x: Array, tau: Array, y: Array, left: bool, transpose: bool) -> Array:
    q = adjoint(_reflection(x, tau)) if transpose else _reflection(x, tau)
    return q @ y if left else y @ q
