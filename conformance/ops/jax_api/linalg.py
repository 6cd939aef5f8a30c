"""jax.numpy's products, linear algebra and Fourier transforms."""

from dataclasses import replace
from typing import Any

import numpy as np

from conformance.declare import OMIT, Array, Tensor, Unspecified, because, may_refuse, torch
from conformance.ops.families.linalg.matrices import LAPACK
from conformance.ops.jax_api.promotion import inexact, summed
from conformance.ops.jax_api.reuse import reuse
from conformance.spec.borrowing import family_of

_has_svd_derivative: Any = family_of("linalg.svd").gradients.differentiable
# The operands' shapes, and axes that suit them. Paddle's forms differ from NumPy's.
_CONTRACTIONS = (
    ("m i j", "i j n", OMIT),
    ("m n", "p", 0),
    ("m i", "i n", 1),
    ("i m", "n i", (0, 1)),
    ("i m j", "j i n", [[0, 2], [1, 0]]),
    ("m i j", "j n i", ((-1, -2), (0, -1))),
)
SYMMETRISED = "The input is averaged with its adjoint first."


def _tensordot(a: Array, b: Array, axes: Any) -> Array:
    return torch.tensordot(a, b, axes if isinstance(axes, int) else [np.ravel(side).tolist() for side in axes])


reuse("matmul", "matmul", lambda a, b: ...)
reuse("linalg.matmul", "matmul", lambda x1, x2, /: ...)
reuse("dot", "matmul", lambda a, b: torch.tensordot(a, b, ([-1], [max(b.ndim - 2, 0)])) if a.ndim * b.ndim else a * b)
reuse("inner", "inner", lambda a, b: ...)
reuse("vdot", "dot", lambda a, b: torch.vdot(a.flatten(), b.flatten()))
reuse("outer", "outer", lambda a, b: ...)
reuse("linalg.outer", "outer", lambda x1, x2, /: ..., x1=Tensor(shape="m"), x2=Tensor(shape="n"))
reuse("kron", "kron", lambda a, b: ...)
reuse("vecdot linalg.vecdot", "vecdot", lambda x1, x2, /, *, axis=-1: ..., axis=[-1])
for _name, _signature in (
    ("tensordot", lambda a, b, axes=2: _tensordot(a, b, axes)),
    ("linalg.tensordot", lambda a, b, /, *, axes=2: _tensordot(a, b, axes)),
):
    reuse(
        _name,
        "",
        _signature,
        a=Tensor(shape=lambda d: d.shape_from(d.pick("contraction", _CONTRACTIONS)[0])),
        b=Tensor(shape=lambda d: d.shape_from(d.pick("contraction", _CONTRACTIONS)[1])),
        axes=lambda d: d.pick("contraction", _CONTRACTIONS)[2],
    )
reuse("einsum", "einsum", lambda subscripts, /, *operands: ..., dtypes=None)
reuse("linalg.cross", "cross", lambda x1, x2, /, *, axis=-1: ..., dtypes=None)
reuse("trace", "trace", lambda a, offset=0, axis1=0, axis2=1: ..., summed)
reuse("linalg.trace", "trace", lambda x, /, *, offset=0: x.diagonal(offset, -2, -1).sum(-1), summed)


def _factorising(name: str, signature: Any, **options: Any) -> None:
    reuse(f"linalg.{name}", f"linalg.{name}", signature, inexact, LAPACK, **options)


def _symmetrised(a: Array) -> Array:
    return (a + a.swapaxes(-1, -2).conj()) / 2


for _name in ("inv", "det"):
    _factorising(_name, lambda a: ...)
for _name in ("eig", "eigvals"):
    _factorising(
        _name,
        lambda a: ...,
        by_numpy=family_of(f"linalg.{_name}").numpy_answer,
        doc="The outputs are always complex, and in any order.",
        grad=because("eigenvalues come in any order, and JAX documents no derivative of the eigenvectors", False),
    )
_factorising("slogdet", lambda a: tuple(torch.linalg.slogdet(a)), outputs=2)
_factorising("solve", lambda a, b: torch.linalg.solve(a, b) if b.ndim == 1 else ...)
_factorising("matrix_power", lambda a, n: ...)
_factorising("svdvals", lambda x, /: ...)
_factorising(
    "svd",
    lambda a, full_matrices=True: ...,
    differentiable=because(
        "the factors have a derivative only where they are unique",
        lambda a: (not a.full_matrices or a.x.shape[-1] == a.x.shape[-2]) and _has_svd_derivative(a),
    ),
    doc="The full factors of a matrix that is not square have no gradient.",
)
_factorising("qr", lambda a, mode="reduced": ...)
_factorising(
    "pinv",
    lambda a, rtol=None: torch.linalg.pinv(a, rtol=rtol),
    names={"rtol": "rcond"},
    differentiable=because(
        "the pseudo-inverse jumps where the rank changes",
        lambda a: np.all(np.linalg.matrix_rank(a.x, rtol=max(a.rcond or 0, 1e-4)) == min(a.x.shape[-2:])),
    ),
)
_factorising(
    "matrix_rank",
    lambda M, rtol=None: ...,
    rtol=[0.01, 0.5],
    also_dtypes=because("no dtype is documented for the rank of a vector", lambda a: ["int32"] if a.x.ndim < 2 else []),
)
_FROM_BOTH_TRIANGLES = {"a": replace(family_of("linalg.cholesky").params["x"], tangent=None), "doc": SYMMETRISED}  # type: ignore[call-arg]
_factorising(
    "cholesky",
    lambda a, *, upper=False: torch.linalg.cholesky(_symmetrised(a), upper=upper),
    by_numpy=lambda a, upper: np.linalg.cholesky(_symmetrised(a), upper=upper),
    **_FROM_BOTH_TRIANGLES,
)


def _of_hermitian(name: str) -> None:
    _factorising(
        name,
        lambda a, UPLO="L": getattr(torch.linalg, name)(_symmetrised(a), UPLO),
        by_numpy=lambda a, uplo: getattr(np.linalg, name)(_symmetrised(a), uplo),
        **_FROM_BOTH_TRIANGLES,
    )


_of_hermitian("eigh")
_of_hermitian("eigvalsh")
_VECTOR_NORM: Any = family_of("linalg.vector_norm")


def _as_vector_norm(x: Array, ord: Any, axis: Any) -> Any:
    """The order of the vector norm that a call of `linalg.norm` means, or None if it is another norm of matrices."""
    if ord in (None, "fro"):
        return 2
    axes = x.ndim if axis is None else np.size(axis)
    return ord if axes == 1 else None


def _without_overflow(by_numpy: Array, x: Array, order: Any, axis: Any, keepdims: bool) -> Array:
    """NumPy says which calls are valid, but its powers may leave the range where the norm does not."""
    if order is None or not x.size or axis == ():
        return by_numpy
    return np.asarray(_VECTOR_NORM.numpy_answer(x, order, axis, keepdims, None), by_numpy.dtype)


def _numpy_norm(x: Array, ord: Any, axis: Any, keepdims: bool) -> Array:
    return _without_overflow(np.linalg.norm(x, ord, axis, keepdims), x, _as_vector_norm(x, ord, axis), axis, keepdims)


def _torch_norm(x: Array, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Array:
    order = _as_vector_norm(x, ord, axis)
    if order is None:
        return torch.linalg.norm(x, ord, axis, keepdims)
    return _VECTOR_NORM(x, order, axis, keepdims)


reuse(
    "linalg.vector_norm",
    "linalg.vector_norm",
    lambda x, /, *, axis=None, keepdims=False, ord=2: ...,
    inexact,
    LAPACK,
    by_numpy=lambda x, axis, keepdims, ord: _without_overflow(
        np.linalg.vector_norm(x, axis=axis, keepdims=keepdims, ord=ord), x, ord, axis, keepdims
    ),
)
reuse(
    "linalg.matrix_norm",
    "linalg.matrix_norm",
    lambda x, /, *, keepdims=False, ord="fro": ...,
    inexact,
    LAPACK,
    by_numpy=lambda x, keepdims, ord: _numpy_norm(x, ord, (-2, -1), keepdims),
)
reuse("linalg.norm", "linalg.norm", _torch_norm, inexact, LAPACK, by_numpy=_numpy_norm)


def _transform(name: str, signature: Any) -> None:
    def by_numpy(a: Array, size: Any, axes: Any, norm: str | None) -> Array:
        may_refuse(
            isinstance(axes, tuple) and len({axis % max(a.ndim, 1) for axis in axes}) < len(axes), "an axis is repeated"
        )
        return getattr(np.fft, name)(a, size, axes, norm)

    reuse(f"fft.{name}", f"fft.{name}", signature, inexact, None, by_numpy=by_numpy)


for _name in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft"):
    _transform(_name, lambda a, n=None, axis=-1, norm=None: ...)
for _name in ("fftn", "ifftn", "rfftn", "irfftn"):
    _transform(_name, lambda a, s=None, axes=None, norm=None: ...)
for _name in ("fft2", "ifft2"):
    _transform(_name, lambda a, s=None, axes=(-2, -1), norm=None: ...)
for _name in ("fftshift", "ifftshift"):
    reuse(f"fft.{_name}", f"fft.{_name}", lambda x, axes=None: ..., axes=[0, -1, (0, -1)])


def _frequencies(name: str, n: int, d: float) -> Array:
    if n * d == 0:
        raise Unspecified("the formula divides by zero")
    return getattr(np.fft, name)(n, d)


for _name in ("fftfreq", "rfftfreq"):
    reuse(
        f"fft.{_name}",
        f"fft.{_name}",
        lambda n, d=1.0, *, dtype=None: ...,
        None,
        by_numpy=lambda n, d, dtype, name=_name: _frequencies(name, n, d),
    )
