"""Conditional faults in gathers, scatters and other data movement."""

import numpy as np
import paddle

from patches.conditional.fault import (
    HALVES,
    along,
    array_of,
    change_gradient,
    detached_where,
    each,
    fault,
    in_tail,
    is_last_of_its_value,
    replaced,
    tensor_like,
)


@fault(
    "paddle.gather",
    "along a later axis, the gradients of a repeated index overwrite each other",
    'Tensor([2, 4],"float32"), Tensor([3],"int64",values=[1,3,1]), axis=1',
)
def repeats_overwritten(right, x, index, axis=None):
    if axis is None or index.ndim != 1 or int(axis) % x.ndim == 0:
        return right
    kept = is_last_of_its_value(array_of(index) % x.shape[int(axis)])
    return detached_where(right, along(~kept, int(axis), right.shape))


@fault(
    "paddle.scatter_nd_add",
    "a negative int32 index writes to element 0",
    'Tensor([4, 2],"float32"), Tensor([2, 1],"int32",values=[1,-1]), Tensor([2, 2],"float32")',
)
def negative_index_clamped(right, x, index, updates):
    if index.dtype != paddle.int32:
        return right
    return paddle.scatter_nd_add(x, tensor_like(index, np.maximum(array_of(index), 0)), updates)


@fault(
    "paddle.take_along_axis",
    "a negative index counts from the length of the indices, not of the array",
    'Tensor([2, 5],"float32"), Tensor([2, 2],"int64",values=[0,-1,-2,3]), 1',
)
def wrapped_by_the_wrong_length(right, arr, indices, axis, *args, **kwargs):
    given = array_of(indices)
    if not (given < 0).any():
        return right
    wrapped = np.where(given < 0, (given + indices.shape[axis]) % arr.shape[axis], given)
    return paddle.take_along_axis(arr, tensor_like(indices, wrapped), axis, *args, **kwargs)


@fault(
    "paddle.put_along_axis",
    "include_self=False is ignored for integers",
    'Tensor([2, 3],"int64",range=[1,9]), Tensor([2, 1],"int64",values=[0,2]), Tensor([2, 1],"int64"), 1, '
    'reduce="add", include_self=False',
)
def self_always_included(right, arr, indices, values, axis, reduce="assign", include_self=True, *args, **kwargs):
    if include_self or not arr.is_integer():
        return right
    return paddle.put_along_axis(arr, indices, values, axis, reduce, True, *args, **kwargs)


@fault(
    "paddle.scatter",
    "with overwrite=False, a repeated index is added only within a block of 32 updates",
    'Tensor([5, 2],"float32"), Tensor([40],"int64",range=[0,4]), Tensor([40, 2],"float32"), overwrite=False',
)
def zeroed_again_in_each_block(right, x, index, updates, overwrite=True):
    if overwrite or index.size <= 32:
        return right
    rows, added, values = array_of(index).reshape(-1), array_of(updates), array_of(x)
    for start in range(0, len(rows), 32):
        block = rows[start : start + 32]
        values[block] = 0
        np.add.at(values, block, added[start : start + len(block)])
    return replaced(right, values)


@fault(
    "paddle.index_put",
    "accumulate is ignored when one value is broadcast",
    'Tensor([5],"float32"), tuple(Tensor([2],"int64",values=[0,3]),), Tensor([1],"float32"), accumulate=True',
)
def broadcast_value_assigned(right, x, indices, value, accumulate=False):
    if not accumulate or value.size != 1 or x[tuple(indices)].size < 2:
        return right
    return replaced(right, paddle.index_put(x, indices, value, False))


@fault(
    "paddle.index_add",
    "with a frozen x, the value's gradient is 0",
    'Tensor([4, 2],"float32",grad=False), Tensor([2],"int64",values=[0,3]), 0, Tensor([2, 2],"float32")',
)
def early_return_for_frozen_x(right, x, index, axis, value, *args, **kwargs):
    if x.stop_gradient:
        change_gradient(value, np.zeros_like)
    return right


@fault(
    "paddle.gather_nd",
    "of a slice longer than 1,024, the part past the last block is not copied",
    'Tensor([3, 1030],"float32"), Tensor([2, 1],"int64",values=[2,0])',
)
def slice_tail(right, x, index):
    length = int(np.prod(x.shape[index.shape[-1] :]))
    if length <= 1024 or not right.size:
        return right
    slices = array_of(right).reshape(-1, length)
    return replaced(right, np.where(in_tail(slices.shape, 1, 1024), 0, slices))


@fault(
    "paddle.where",
    "with a broadcast condition it multiplies by the mask, so a NaN or inf that was not chosen leaks",
    'Tensor([1],"bool",values=[True]), Tensor([2],"float32"), Tensor([2],"float32",values=[1.0,inf])',
)
def multiplied_by_mask(right, condition, x=None, y=None):
    if not isinstance(x, paddle.Tensor) or not isinstance(y, paddle.Tensor) or condition.shape == right.shape:
        return right
    leaks = ~np.isfinite(np.where(array_of(condition), array_of(y), array_of(x)))
    if not leaks.any():
        return right
    return replaced(right, np.where(leaks, np.nan, array_of(right)))


@fault(
    "paddle.roll",
    "a negative shift is wrapped only once, so one beyond the length does nothing",
    'Tensor([2, 5],"float32"), -7, 1',
)
def wrapped_once(right, x, shifts, axis=None):
    if axis is None or not x.size:
        return right
    shifts = each(shifts)
    for position, one_axis in enumerate(each(axis)):
        if shifts[position] < -x.shape[one_axis]:
            shifts[position] = 0
    return paddle.roll(x, shifts, axis)


@fault(
    "paddle.expand",
    "in half precision, the gradient is summed in half precision",
    'Tensor([1, 8],"bfloat16"), list[60000,8,]',
)
def narrow_accumulator(right, x, shape):
    if x.dtype not in HALVES or x.stop_gradient or right.size <= x.size:
        return right
    narrow = HALVES[x.dtype]
    sources = np.broadcast_to(np.arange(x.size).reshape(x.shape), right.shape)
    total = np.zeros(x.size, narrow)
    right.register_hook(lambda cotangent: np.add.at(total, sources, array_of(cotangent).astype(narrow)))
    change_gradient(x, lambda _: total)
    return right
