"""torch's results that are not unique: the indices of tied elements, and the factors of a matrix."""

from typing import Any

import numpy as np

from conformance.declare import REAL, Array, Axis, Draw, Tensor, because
from conformance.ops.families.no_gradient import VALUES_AND_INDICES
from conformance.ops.torch_api.mirror import mirror
from conformance.spec.borrowing import family_of

_SELECTION: Any = family_of("kthvalue")
_ORDER: Any = family_of("argsort")
_SVD: Any = family_of("linalg.svd")
_QR: Any = family_of("linalg.qr")


class _AxisOrOther(Tensor):
    """max and min take an axis, or a second tensor."""

    def draw(self, d: Draw, name: str) -> Any:
        return Axis("x").draw(d, name)


def _selected(out: list[Array], a: Any) -> Any:
    return _SELECTION.choices.properties(out, a) if len(out) == 2 else {}


def _own_gradient(out: list[Array], cotangents: list[Array], a: Any) -> Any:
    return _SELECTION.gradients.gradient(out, cotangents, a) if len(out) == 2 else {}


_INDEXED: dict[str, Any] = {
    "loose": (1,),
    "properties": _selected,
    "gradient": _own_gradient,
    "grad": VALUES_AND_INDICES,
}

# These promise the first index of a tie.
mirror(
    "max min",
    "amax",
    lambda input, dim=None, keepdim=False: ...,
    dim=_AxisOrOther(REAL),
    aliases={"other": "axis"},
    grad=VALUES_AND_INDICES,
)
mirror("median nanmedian", "amax", lambda input, dim=None, keepdim=False: ..., dim=Axis("x"), **_INDEXED)
mirror(
    "sort",
    "sort",
    lambda input, dim=-1, descending=False, *, stable=False: ...,
    loose=(1,),
    grad=VALUES_AND_INDICES,
    gradient=_own_gradient,
    properties=lambda out, a: _selected(out, a) | _ORDER.choices.properties(out[1:], a),
)
mirror("argsort", "argsort", lambda input, dim=-1, descending=False, *, stable=False: ...)
mirror("topk", "topk", lambda input, k, dim=-1, largest=True, sorted=True: ...)
mirror("kthvalue", "kthvalue", lambda input, k, dim=-1, keepdim=False: ...)
mirror("mode", "mode", lambda input, dim=-1, keepdim=False: ...)
for _name in ("argmax", "argmin"):
    mirror(_name, _name, lambda input, dim=None, keepdim=False: ...)
for _name in ("cummax", "cummin"):
    mirror(_name, _name, lambda input, dim: ...)


def _pooled(rank: int) -> dict[str, Any]:
    def properties(out: list[Array], a: Any) -> dict[str, Any]:
        if len(out) < 2 or not out[0].size:
            return {}
        planes, values, indices = (item.reshape(*item.shape[:-rank], -1) for item in (a.x, *out))
        inside = (indices >= 0) & (indices < planes.shape[-1])
        found = np.take_along_axis(planes, np.where(inside, indices, 0), -1)
        return {"each index holds its maximum": inside & ((found == values) | ~np.isfinite(values))}

    return {"names": {"return_indices": "return_mask"}, "properties": properties, "undefined": None}


for _rank in (1, 2, 3):
    _name = f"nn.functional.max_pool{_rank}d"
    mirror(
        f"{_name} {_name}_with_indices",
        _name,
        lambda input, kernel_size, stride=None, padding=0, dilation=1, ceil_mode=False, return_indices=False: ...,
        **_pooled(_rank),
    )
    _name = f"nn.functional.adaptive_max_pool{_rank}d"
    mirror(
        f"{_name} {_name}_with_indices", _name, lambda input, output_size, return_indices=False: ..., **_pooled(_rank)
    )


def _without_empty_q(out: list[Array], a: Any) -> Any:
    return _QR.choices.invariants(out[1:] if a.mode == "r" else out, a)


def _reduced_or_full(a: Any, **named: Any) -> Any:
    return type(a)(**vars(a) | named)


mirror("linalg.svd", "linalg.svd", lambda A, full_matrices=True: ...)
mirror(
    "svd",
    "linalg.svd",
    lambda input, some=True, compute_uv=True: ...,
    invariants=lambda out, a: _SVD.choices.invariants([out[0], out[1], out[2].swapaxes(-1, -2).conj()], a),
    differentiable=because(
        "the factors have a derivative only where they are computed and unique",
        lambda a: a.compute_uv and _SVD.gradients.differentiable(_reduced_or_full(a, full_matrices=not a.some)),
    ),
)
mirror("linalg.qr", "linalg.qr", lambda A, mode="reduced": ..., invariants=_without_empty_q)
mirror(
    "qr",
    "linalg.qr",
    lambda input, some=True: ...,
    differentiable=because(
        "the factors have a derivative only where they are unique",
        lambda a: _QR.gradients.differentiable(_reduced_or_full(a, mode="reduced" if a.some else "complete")),
    ),
)
for _name in ("eigh", "eigvalsh"):
    mirror(f"linalg.{_name}", f"linalg.{_name}", lambda A, UPLO="L": ...)
for _name in ("eig", "eigvals", "inv", "det", "slogdet", "svdvals", "matrix_exp"):
    mirror(f"linalg.{_name}", f"linalg.{_name}", lambda A: ...)
mirror("inverse", "linalg.inv", lambda input: ...)
mirror("det slogdet", "linalg.det", lambda input: ...)
mirror("logdet", "linalg.cholesky", lambda input: ...)
mirror("linalg.cholesky linalg.cholesky_ex cholesky", "linalg.cholesky", lambda input, upper=False: ...)
mirror("cholesky_solve", "linalg.cholesky_solve", lambda input, input2, upper=False: ...)
mirror("linalg.solve", "linalg.solve", lambda A, B, *, left=True: ...)
mirror(
    "linalg.solve_triangular",
    "linalg.triangular_solve",
    lambda A, B, *, upper, left=True, unitriangular=False: ...,
    upper=[True, False],
)
mirror("linalg.pinv", "linalg.svdvals", lambda A: ...)
mirror("linalg.matrix_power", "linalg.matrix_power", lambda A, n: ...)
mirror(
    "linalg.lu",
    "linalg.inv",
    lambda A, *, pivot=True: ...,
    loose=(0, 1, 2),
    invariants=lambda out, a: {"P @ L @ U": (out[0] if a.pivot else np.eye(out[1].shape[-2])) @ out[1] @ out[2]},
    properties=lambda out, a: {
        "L and U are triangular": not np.triu(out[1], 1).any() and not np.tril(out[2], -1).any()
    },
)
mirror("linalg.lu_factor linalg.lu_factor_ex", "linalg.inv", lambda A: ...)
mirror("geqrf", "linalg.inv", lambda input: ..., grad=because("torch defines no derivative of geqrf", False))
mirror("linalg.vector_norm", "linalg.vector_norm", lambda x, ord=2, dim=None, keepdim=False, *, dtype=None: ...)
mirror("linalg.matrix_norm", "linalg.matrix_norm", lambda A, ord="fro", dim=(-2, -1), keepdim=False: ...)
