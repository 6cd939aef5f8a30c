"""Conditional faults in products, solvers and factorisations."""

import numpy as np
import paddle

from patches.conditional.fault import array_of, change_gradient, detached_where, fault, in_tail, replaced, zeroed


@fault(
    "paddle.matmul",
    "for a batch times a transposed plain matrix, the matrix's gradient comes from the first item only",
    'Tensor([3, 2, 4],"float32"), Tensor([5, 4],"float32"), transpose_y=True',
)
def batch_not_summed(right, x, y, transpose_x=False, transpose_y=False):
    if not transpose_y or x.ndim < 3 or y.ndim != 2 or y.stop_gradient or not right.size:
        return right
    batch = x.shape[:-2]
    later_items = np.arange(np.prod(batch)).reshape(*batch, 1, 1) > 0
    copies = detached_where(y.expand([*batch, *y.shape]), later_items)
    return replaced(paddle.matmul(x, copies, transpose_x, transpose_y), right)


@fault(
    "paddle.bmm",
    "in float64, the inner products drop what lies past the last block of 32",
    'Tensor([2, 3, 37],"float64"), Tensor([2, 37, 2],"float64")',
)
def inner_tail(right, x, y):
    tail = in_tail(x.shape, 2, 32)
    if x.dtype != paddle.float64 or not tail.any():
        return right
    return replaced(right, paddle.bmm(zeroed(x, tail), y))


@fault(
    "paddle.dot",
    "when y is frozen, the gradient of a complex x lacks the conjugate",
    'Tensor([4],"complex64"), Tensor([4],"complex64",grad=False)',
)
def conjugate_missing(right, x, y):
    if not x.is_complex() or not y.stop_gradient:
        return right
    return replaced(paddle.dot(x, paddle.conj(y)), right)


@fault(
    "paddle.linalg.triangular_solve",
    "unitriangular is ignored together with transpose",
    'Tensor([3, 3],"float64",range=[1,2]), Tensor([3, 2],"float64"), transpose=True, unitriangular=True',
)
def diagonal_read(right, x, y, upper=True, transpose=False, unitriangular=False):
    if not (transpose and unitriangular):
        return right
    return paddle.linalg.triangular_solve(x, y, upper, True, False)


@fault(
    "paddle.linalg.solve",
    "where one matrix is broadcast over a batch of right-hand sides, their batch stride is 0 too",
    'Tensor([1, 3, 3],"float64"), Tensor([4, 3, 2],"float64")',
)
def batch_stride_shared(right, x, y, *args, **kwargs):
    if np.prod(x.shape[:-2]) != 1 or y.ndim < 3 or not right.size:
        return right
    solutions = array_of(right).reshape(-1, *right.shape[-2:])
    return replaced(right, np.broadcast_to(solutions[0], solutions.shape))


@fault(
    "paddle.linalg.pinv",
    "the cut-off is relative to the largest singular value of the whole batch, not of each matrix",
    'Tensor([2, 2, 2],"float64",values=[100.0,0.0,0.0,50.0,2.0,0.0,0.0,1.0]), rcond=0.1',
)
def cut_off_shared(right, x, rcond=1e-15, hermitian=False):
    if x.ndim < 3 or hermitian or not x.size:
        return right
    singular = np.linalg.svd(array_of(x), compute_uv=False)
    largest = singular[..., :1]
    if np.array_equal(singular > rcond * largest, singular > rcond * singular.max()):
        return right
    return replaced(right, np.linalg.pinv(array_of(x), rcond * singular.max() / largest[..., 0]))


@fault(
    "paddle.linalg.inv",
    "the blocked backward pass, for more than 32 rows, returns the transposed gradient",
    'Tensor([33, 33],"float64")',
)
def gradient_transposed(right, x):
    if x.shape[-1] > 32:
        change_gradient(x, lambda gradient: np.swapaxes(gradient, -1, -2))
    return right


@fault(
    "paddle.dist",
    "for p=2 it expands the square, which cancels when both operands have a large mean",
    'Tensor([50],"float32",range=[1000,1001]), Tensor([50],"float32",range=[1000,1001])',
)
def square_expanded(right, x, y, p=2):
    first, second = np.broadcast_arrays(array_of(x), array_of(y))
    square = (first * first).sum() - 2 * (first * second).sum() + (second * second).sum()
    # A few elements and squares out of range are other faults than this one.
    if p != 2 or first.size < 4 or not np.isfinite(square) or np.abs(first).max() < 1:
        return right
    return replaced(right, np.sqrt(np.maximum(square, 0)))
