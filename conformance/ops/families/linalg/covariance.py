"""Covariance and correlation matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import INDEX, WIDE, Array, Draw, Tensor, because, may_refuse, op, require, torch


def _samples(d: Draw) -> Sequence[int]:
    variables, observations = min(d.dim("variables"), 65), d.dim("observations", (3, 4, 5, 6))
    if d.pick("one variable", (False, True)):
        return (observations,)
    return (variables, observations) if d.rowvar else (observations, variables)


def _observations(d: Draw) -> Sequence[int]:
    if not d.dim("observations"):
        raise ValueError("no weights add up to nothing")
    return (d.dim("observations"),)


def _by_rows(x: Array, rowvar: bool) -> Array:
    require(x.ndim in (1, 2), "the input must be 1-D or 2-D")
    if x.ndim == 1:
        return x[None]
    return x if rowvar else x.T


@op(
    "linalg.cov",
    x=Tensor(WIDE, _samples, fills=("ties", "constant")),
    fweights=Tensor(INDEX, _observations, values=lambda v: v.integers(1, 4), optional=True),
    aweights=Tensor(WIDE, _observations, values=lambda v: v.uniform(1, 4), optional=True),
)
def cov(x: Array, rowvar: bool = True, ddof: bool = True, fweights: Array = None, aweights: Array = None) -> Array:
    """One variable gives a 0-d result."""
    rows = _by_rows(x, rowvar)
    for weights in (fweights, aweights):
        require(weights is None or weights.shape == rows.shape[1:], "there must be one weight for each observation")
        require(weights is None or (weights >= 0).all(), "a weight is negative")
        require(weights is None or weights.any(), "the weights add up to nothing")
    require(fweights is None or (fweights == fweights.long()).all(), "a frequency is not whole")
    may_refuse(rows.shape[1] <= ddof, "there are too few observations for an estimate")
    fweights, aweights = (
        None if fweights is None else fweights.to(torch.int64, copy=True),
        None if aweights is None else aweights.to(x.dtype, copy=True),
    )
    if rows.shape[1] == 1:
        # torch.cov works in place here, which breaks its backward pass. An observation is its own mean.
        centred = rows - rows.mean(1, keepdim=True)
        count = 1 if fweights is None else int(fweights)
        return (centred @ centred.T / (count - ddof)).squeeze()
    return torch.cov(rows, correction=int(ddof), fweights=fweights, aweights=aweights)


@cov.numpy
def _(x: Array, rowvar: bool, ddof: bool, fweights: Array, aweights: Array) -> Array:
    return np.cov(_by_rows(x, rowvar), ddof=int(ddof), fweights=fweights, aweights=aweights)


def _of_a_constant(a: Any) -> Array:
    rows = _by_rows(a.x, a.rowvar)
    constant = (rows == rows[:, :1]).all(1)
    return np.squeeze(constant[:, None] | constant)


@op(
    "linalg.corrcoef",
    x=Tensor(WIDE, _samples, fills=("special",)),
    normwise=True,
    undefined=because("the correlation with a constant is 0/0", _of_a_constant),
)
def corrcoef(x: Array, rowvar: bool = True) -> Array:
    """One variable gives a 0-d result."""
    rows = _by_rows(x, rowvar)
    first = rows[:, :1].detach()
    # The rounded mean of a constant would leave it a variance, and 0/0 a finite gradient. That of zeros is exact.
    constant = (rows == first).all(1, keepdim=True)
    covariance = cov(torch.where(constant, rows - first, rows))
    deviations = (covariance.diagonal() if covariance.ndim else covariance).sqrt()
    return covariance / deviations / (deviations[:, None] if covariance.ndim else deviations)


corrcoef.numpy(lambda x, rowvar: np.corrcoef(_by_rows(x, rowvar)))
