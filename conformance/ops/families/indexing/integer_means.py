"""Means of groups of integers. They fit their dtype even where the sums do not."""

import numpy as np

from conformance.declare import Array, torch


def floored_means(values: Array, groups: Array, count: int) -> tuple[Array, Array]:
    """In torch: each group's mean rounded down, and the remainder. `groups` has the group of each row of values."""
    values = values.long()
    sizes = torch.bincount(groups, minlength=count).clamp(min=1).reshape(count, *[1] * (values.ndim - 1))
    zeros = values.new_zeros(count, *values.shape[1:])
    # Each value is divided before it is added.
    quotients = zeros.index_add(0, groups, values // sizes[groups])
    remainders = zeros.index_add(0, groups, values % sizes[groups])
    return quotients + remainders // sizes, remainders % sizes


def truncated_quotients(sums: Array, counts: Array) -> Array:
    """In NumPy, for sums that are Python integers."""
    return np.where(sums < 0, -(-sums // counts), sums // counts)
