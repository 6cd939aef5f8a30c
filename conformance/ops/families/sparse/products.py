"""Matrix products with a sparse operand or result."""

from typing import Any

import numpy as np

from conformance.declare import WIDE, Array, Tensor, Values, because, may_refuse, op, require, torch
from conformance.ops.families.attention import HEADS, attend, unmasked, zero_one_mask
from conformance.ops.families.dependent import FINITE_FILLS, require_rank, require_shape
from conformance.ops.families.linalg import low_rank
from conformance.ops.families.sparse.stored import ONLY_ITS_PATTERN, coo, stored


def _dense(pattern: str) -> Tensor:
    return Tensor(WIDE, pattern, fills=FINITE_FILLS)


def _product(x: Array, y: Array) -> Array:
    require(x.ndim >= 2 and y.ndim >= 2 and x.shape[-1] == y.shape[-2], "x and y must be [*, M, K] and [*, K, N]")
    may_refuse(x.shape[:-2] != y.shape[:-2], "the batch dimensions are documented not to broadcast")
    return x @ y


@op(
    "sparse.matmul",
    x=coo(WIDE, "M K | B M K"),
    y=Tensor(WIDE, lambda d: (*d.x.shape[:-2], *d.shape_from("K N")), fills=FINITE_FILLS),
)
def matmul(x: Array, y: Array) -> Array:
    """A case's x is sparse and its y dense."""
    return _product(stored(x), y)


matmul.numpy(np.matmul)


@op("sparse.mv", x=coo(WIDE, "M K"), vec=_dense("K"))
def mv(x: Array, vec: Array) -> Array:
    require_rank(x, "x", 2)
    require_shape(vec, "vec", x.shape[1:])
    return stored(x) @ vec


mv.numpy(np.dot)


@op("sparse.addmm", input=_dense("M N"), x=coo(WIDE, "M K"), y=_dense("K N"), beta=[0.5, -2.0], alpha=[0.25, 0.0])
def addmm(input: Array, x: Array, y: Array, beta: float = 1.0, alpha: float = 1.0) -> Array:
    """A case's x is sparse, and the others dense."""
    product = _product(stored(x), y)
    require_shape(input, "input", product.shape)
    return alpha * product + beta * input


@addmm.numpy
def _(input: Array, x: Array, y: Array, beta: float, alpha: float) -> Array:
    return beta * input + alpha * np.matmul(x, y)


@op(
    "sparse.masked_matmul",
    x=_dense("M K"),
    y=_dense("K N"),
    mask=coo(WIDE, "M N", form="csr", fills=(), grad=ONLY_ITS_PATTERN),
)
def masked_matmul(x: Array, y: Array, mask: Array) -> Array:
    """The mask says which elements are computed. Its values do not matter."""
    product = _product(x, y)
    require_shape(mask, "mask", product.shape)
    return torch.where(mask != 0, product, 0)


@masked_matmul.numpy
def _(x: Array, y: Array, mask: Array) -> Array:
    return np.where(mask != 0, np.matmul(x, y), 0)


def _layout(v: Values) -> Any:
    """Every row stores the same number of elements, since each head must."""
    return v.distinct(v.shape[-1], -1) < (v.shape[-1] + 1) // 2 if v.shape else 1


def _kept(query: Any, sparse_mask: Any, key_padding_mask: Any, attn_mask: Any) -> Any:
    return unmasked((sparse_mask != 0).reshape(*query.shape[:3], query.shape[2]), key_padding_mask, attn_mask)


@op(
    "sparse.nn.functional.attention",
    query=HEADS,
    key=HEADS,
    value=HEADS,
    sparse_mask=coo(WIDE, "B*H S S", form="csr", values=_layout, fills=(), grad=ONLY_ITS_PATTERN),
    key_padding_mask=zero_one_mask("B S"),
    attn_mask=zero_one_mask("S S"),
    undefined=because(
        "a query whose keys are all hidden has the softmax 0/0",
        lambda a: ~_kept(a.query, a.sparse_mask, a.key_padding_mask, a.attn_mask).any(-1, keepdims=True),
    ),
)
def attention(
    query: Array, key: Array, value: Array, sparse_mask: Array, key_padding_mask: Array = None, attn_mask: Array = None
) -> Array:
    """Heads come before positions. As in `sparse_attention`, a 0 in either dense mask hides a key."""
    require_rank(query, "query", 4)
    require_shape(sparse_mask, "sparse_mask", (query.shape[0] * query.shape[1], query.shape[2], query.shape[2]))
    return attend(query, key, value, keep=_kept(query, sparse_mask, key_padding_mask, attn_mask))


@op(
    "sparse.pca_lowrank",
    x=coo(WIDE, "N+2 M+2", fills=()),
    q=lambda d: d.pick("q", (None, 1, min(d.x.shape))),
    niter=[0, 4],
    **low_rank.PCA_OPTIONS,
)
def pca_lowrank(x: Array, q: int | None = None, center: bool = True, niter: int = 2) -> Any:
    """As `linalg.pca_lowrank`."""
    require_rank(x, "x", 2)
    return low_rank.pca_lowrank(stored(x), q, center, niter)


pca_lowrank.numpy(low_rank.numpy_pca_lowrank)
