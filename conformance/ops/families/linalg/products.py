"""Products of vectors and matrices."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from conformance.declare import (
    ALL,
    COMPLEX,
    FLOAT,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Axis,
    Draw,
    Drawn,
    Tensor,
    Tensors,
    because,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.linalg.matrices import alike, require_matrices

FACTORS = (*FLOAT, *INDEX, *COMPLEX)
VECTORS = (*WIDE, *INDEX, *COMPLEX)
FIRST_OF_LENGTH_3 = 9


def _factor(name: str, flag: str, plain: str) -> Tensor:
    def shape(d: Draw) -> Sequence[int]:
        sizes = d.shape_from(f"* {plain} | ... {plain} | k", name)
        return (*sizes[:-2], *sizes[-2:][::-1]) if getattr(d, flag, False) else sizes

    return Tensor(FACTORS, shape)


LEFT, RIGHT = _factor("left", "transpose_x", "m k"), _factor("right", "transpose_y", "k n")


def _transposed(x: Array, flag: bool) -> Array:
    return x.swapaxes(-1, -2) if flag and x.ndim > 1 else x


def _require_product(x: Array, y: Array) -> None:
    require(x.ndim and y.ndim, "a factor is 0-d")
    require(x.shape[-1] == y.shape[-min(y.ndim, 2)], f"shapes {list(x.shape)} and {list(y.shape)} cannot be multiplied")
    require_broadcast(x.shape[:-2], y.shape[:-2])


def product(x: Array, y: Array) -> Array:
    _require_product(x, y)
    return torch.matmul(*alike(x, y))


@op("matmul linalg.matmul", x=LEFT, y=RIGHT)
def matmul(x: Array, y: Array, transpose_x: bool = False, transpose_y: bool = False) -> Array:
    """A transpose flag does nothing to a vector. Integers wrap around."""
    return product(_transposed(x, transpose_x), _transposed(y, transpose_y))


@matmul.numpy
def _(x: Array, y: Array, transpose_x: bool, transpose_y: bool) -> Array:
    return _transposed(x, transpose_x) @ _transposed(y, transpose_y)


op("Tensor.__matmul__", x=LEFT, y=RIGHT)(lambda x, y: product(x, y)).numpy(np.matmul)
op("Tensor.__rmatmul__", x=RIGHT, y=LEFT)(lambda x, y: product(y, x)).numpy(lambda x, y: y @ x)


@op("mm", input=Tensor(FACTORS, "... m k | k"), mat2=Tensor(FACTORS, "... k n | k n | k"))
def mm(input: Array, mat2: Array) -> Array:
    """As matmul, with batches and vectors."""
    may_refuse(max(input.ndim, mat2.ndim) > 3 and input.ndim != mat2.ndim, "above rank 3 the ranks should be equal")
    return product(input, mat2)


mm.numpy(np.matmul)


def _batches(x: Array, y: Array) -> tuple[Array, Array]:
    require(x.ndim == y.ndim == 3 and x.shape[0] == y.shape[0], "the factors must be 3-D, with one batch size")
    return x, y


bmm = op("bmm", x=Tensor(FLOAT, "b m k"), y=Tensor(FLOAT, "b k n"))(lambda x, y: product(*_batches(x, y)))
bmm.numpy(lambda x, y: np.matmul(*_batches(x, y)))


@op("mv", x=Tensor(WIDE, "m n"), vec=Tensor(WIDE, "n"))
def mv(x: Array, vec: Array) -> Array:
    require(x.ndim == 2 and vec.ndim == 1, "the factors must be a matrix and a vector")
    return product(x, vec)


mv.numpy(np.matmul)


def _rows(d: Draw) -> Sequence[int]:
    return d.shape_from("n | b n")


@op("dot", x=Tensor(VECTORS, _rows), y=Tensor(VECTORS, _rows), aliases={"input": "x", "other": "y", "tensor": "y"})
def dot(x: Array, y: Array) -> Array:
    """Matrices are batches of vectors. Neither operand is conjugated."""
    require(x.shape == y.shape and x.ndim <= 2, "the operands must be 1-D or 2-D, and of one shape")
    may_refuse(not x.ndim, "the operands are documented as 1-D or 2-D")
    x, y = alike(x, y)
    return (x * y).sum(-1, dtype=x.dtype)


@dot.numpy
def _(x: Array, y: Array) -> Array:
    return np.einsum("...i,...i", np.atleast_1d(x), np.atleast_1d(y))


@op("vecdot linalg.vecdot", x=Tensor(VECTORS, "... n"), y=Tensor(VECTORS, "* n"), axis=Axis("x"))
def vecdot(x: Array, y: Array, axis: int = -1) -> Array:
    """The first operand is conjugated. The axis counts in the broadcast shape. Integers give int64, as in `sum`."""
    require_broadcast(x.shape, y.shape)
    x, y = alike(x, y)
    if not (x.is_floating_point() or x.is_complex()):
        x, y = x.long(), y.long()
    return (x.conj() * y).sum(axis)


@vecdot.numpy
def _(x: Array, y: Array, axis: int) -> Array:
    if x.dtype.kind in "biu":
        x = x.astype(np.int64)
    return np.sum(np.conj(x) * y, axis if x.ndim or y.ndim else None)


@op("inner", x=Tensor(VECTORS, "... k | "), y=Tensor(VECTORS, "n k | k | p n k | "))
def inner(x: Array, y: Array) -> Array:
    require(not x.ndim or not y.ndim or x.shape[-1] == y.shape[-1], "the last dimensions differ")
    return torch.inner(*alike(x, y))


inner.numpy(np.inner)


@op("outer", x=Tensor(VECTORS), y=Tensor(VECTORS, "n | p n | "), aliases={"input": "x", "vec2": "y"})
def outer(x: Array, y: Array) -> Array:
    """The operands are flattened."""
    return torch.outer(*alike(x.flatten(), y.flatten()))


outer.numpy(np.outer)


@op("kron", x=Tensor(FACTORS), y=Tensor(FACTORS, "p q | q | p q r | "), terms=lambda a: max(a.x.size, a.y.size))
def kron(x: Array, y: Array) -> Array:
    return torch.kron(*alike(x.contiguous(), y.contiguous()))


kron.numpy(np.kron)


def _declare_scaled_sum(name: str, batch: str) -> None:
    rank = 2 + bool(batch)

    @op(
        name,
        input=Tensor(FLOAT, f"{batch} m n | {batch} 1 n | {batch} m 1 | {'1 m' * bool(batch)} n"),
        x=Tensor(FLOAT, f"{batch} m k"),
        y=Tensor(FLOAT, f"{batch} k n"),
        beta=[0.3, -2.0, 0.0],
        alpha=[0.7, -3.0],
        either=because(
            "with beta 0 the formula gives NaN for an input that is not finite, and BLAS does not read the input",
            lambda a: (a.beta == 0) & ~np.isfinite(a.input),
        ),
        inplace=True,
    )
    def scaled_sum(input: Array, x: Array, y: Array, beta: float = 1.0, alpha: float = 1.0) -> Array:
        """With beta 0, a NaN or infinity of the input may be kept or dropped."""
        require(
            x.ndim == y.ndim == rank and x.shape[:-2] == y.shape[:-2], f"the factors must be {rank}-D, batched alike"
        )
        result = product(x, y)
        require(require_broadcast(input.shape, result.shape) == result.shape, "the input is larger than the product")
        may_refuse(input.ndim != rank, "an input of lower rank is not documented")
        return (torch.baddbmm if batch else torch.addmm)(*alike(input, x, y), beta=beta, alpha=alpha)

    @scaled_sum.numpy
    def _(input: Array, x: Array, y: Array, beta: float, alpha: float) -> Array:
        result = alpha * (x @ y)
        return result + beta * np.broadcast_to(input, result.shape)


_declare_scaled_sum("addmm", "")
_declare_scaled_sum("baddbmm", "b")


def _triples(d: Draw) -> Sequence[int]:
    return d.shape_from("... 3 | 3 ... | m 3 n")


def _axis_of_triples(d: Draw) -> object:
    axis = d.rng.choice([axis for axis, size in enumerate(d.x.shape) if size == 3])
    return {"default": OMIT, "positive": axis, "negative": axis - d.x.ndim}[
        d.pick("axis", ("default", "positive", "negative"))
    ]


def _cross_axis(x: Array, y: Array, axis: int | None) -> int:
    require(x.shape == y.shape, "the operands must have one shape")
    if axis is None or axis == FIRST_OF_LENGTH_3:
        require(3 in x.shape, "no axis has length 3")
        return list(x.shape).index(3)
    require(-x.ndim <= axis < x.ndim and x.shape[axis] == 3, f"axis {axis} is not one of length 3")
    return axis


@op(
    "cross linalg.cross",
    x=Tensor((*VECTORS, "float16"), _triples),
    y=Tensor((*VECTORS, "float16"), _triples),
    axis=Drawn(_axis_of_triples, invalid=lambda d: [d.x.ndim, -d.x.ndim - 1]),
)
def cross(x: Array, y: Array, axis: int = FIRST_OF_LENGTH_3) -> Array:
    """By default the axis is the first of length 3. The operands do not broadcast."""
    return torch.linalg.cross(*alike(x, y), dim=_cross_axis(x, y, axis))


@cross.numpy
def _(x: Array, y: Array, axis: int) -> Array:
    return np.cross(x, y, axis=_cross_axis(x, y, axis))


def _link(d: Draw) -> Sequence[int]:
    last = d.pick("x count", (2, 3, 4)) - 1
    sizes = [d.dim(f"n{d.item}"), d.dim(f"n{d.item + 1}")]
    if d.item in (0, last) and d.pick(f"vector at {min(d.item, 1)}", (False, True)):
        del sizes[min(d.item, 1)]
    return sizes


@op("linalg.multi_dot", x=Tensors(WIDE, _link, counts=(2, 3, 4)), method=False)
def multi_dot(x: Sequence[Array]) -> Array:
    """The first and last may be vectors."""
    require(len(x) > 1, "there must be two factors")
    require(all(m.ndim == 2 for m in x[1:-1]) and x[0].ndim <= 2 and x[-1].ndim <= 2, "the factors must be matrices")
    return reduce(product, x)


multi_dot.numpy(np.linalg.multi_dot)


def _other_axis(d: Draw) -> object:
    others = [axis for axis in range(-d.x.ndim, d.x.ndim) if (axis - d.axis1) % d.x.ndim]
    return d.rng.choice(others)


@op(
    "trace",
    x=Tensor((*WIDE, "float16", *INDEX), "... m n"),
    offset=[1, -1, 2, -7, 7],
    axis1=Axis("x"),
    axis2=Drawn(_other_axis, invalid=lambda d: [d.axis1, d.x.ndim]),
    aliases={"input": "x"},
    terms=lambda a: a.x.shape[a.axis1],
)
def trace(x: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """Integers keep their dtype. An offset outside the matrix gives 0."""
    require_matrices(x)
    require(-x.ndim <= axis2 < x.ndim and (axis1 - axis2) % x.ndim, "axis2 must be another axis of x")
    return torch.diagonal(x, offset, axis1, axis2).sum(-1, dtype=x.dtype)


@trace.numpy
def _(x: Array, offset: int, axis1: int, axis2: int) -> Array:
    return np.trace(x, offset, axis1, axis2, dtype=x.dtype)


@op("matrix_transpose linalg.matrix_transpose", x=Tensor(ALL, "... m n"), exact=True)
def matrix_transpose(x: Array) -> Array:
    require_matrices(x)
    return x.mT


matrix_transpose.numpy(np.matrix_transpose)
