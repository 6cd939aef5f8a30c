"""Contractions over named or numbered axes."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    FLOAT,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Choice,
    Draw,
    Tensor,
    Tensors,
    Values,
    because,
    may_refuse,
    op,
    require,
    require_broadcast,
    torch,
)
from conformance.ops.families.linalg.matrices import alike

EQUATIONS = (
    "ij->ji", "ijk->j", "ij->", "ii", "ii->i", "iji->ji", "iij->j",
    "...ij->...ji", "i...->...", "i...i->...", "kji",
    "i,i", "i,j", "ij,ij->j", "ij,ij->ij", "ij,ij->", "ij,j->i", "ij,jk", "ij,kl->il", "bij, bjk -> bik", "ii,ij->j",
    "...,...", "...i,...i->...", "...ij,...jk->...ik", "i...,i...", "i...j,j->...i", "bhid,bhjd->bhij", ",ij->ij",
    "ij,jk,kl->il", "bi,ijk,bk->bj", "i,i,i->i", "...i,ij,...j->...",
)  # fmt: skip


def _terms(equation: str) -> list[list[str]]:
    return [re.findall(r"\.\.\.|.", term) for term in equation.replace(" ", "").partition("->")[0].split(",")]


class _Operands(Tensors):
    """One tensor for each term of the equation."""

    def draw_tensor(self, d: Draw, name: str) -> Any:
        operands = []
        for place in range(len(_terms(d.equation))):
            d.item = place
            operands.append(Tensor.draw_tensor(self, d, name))
        d.item = 0
        return operands


def _operand_shape(d: Draw) -> Sequence[int]:
    terms = _terms(d.equation)
    labels = terms[d.item]
    others = {label for place, term in enumerate(terms) if place != d.item for label in term}
    shared = [label for label in labels if label in others and labels.count(label) == 1]
    stretched = None
    if shared and d.aspect in ("broadcast", "gradient") and d.pick("size 1 in", (0, 1, None)) == d.item:
        stretched = d.rng.choice(shared)
    special = {"...": "*", stretched: "1"}
    words = [special.get(label, label) for label in labels]
    return [size for word in words for size in d.shape_from(word, "operand")]


def _reached_by_infinity(contract: Callable[..., Array], operands: Sequence[Array]) -> Array:
    """The elements of a contraction that have an infinity among their terms."""
    reached = np.False_
    for place, operand in enumerate(operands):
        if np.isinf(operand).any():
            marks = [np.ones(np.shape(other)) for other in operands]
            marks[place] = np.isinf(operand).astype(float)
            reached = reached | (contract(*marks) > 0)
    return reached


def _in_any_order(open_elements: Callable[[Any], Array]) -> dict[str, Any]:
    """inf * (2 - 1) is inf, and inf * 2 - inf * 1 is NaN. No order gives a finite number."""

    def properties(out: list[Array], a: Any) -> dict[str, bool]:
        return {"a sum with an infinite term is not finite": not (open_elements(a) & np.isfinite(out[0])).any()}

    reason = "an infinite term gives inf or NaN, by whether a sum is taken before or after a product"
    return {"undefined": because(reason, open_elements), "properties": properties}


def _unpacked(operands: Sequence[Any]) -> Sequence[Array]:
    if len(operands) == 1 and isinstance(operands[0], list | tuple):
        return operands[0]
    return operands


def _open_in_einsum(a: Any) -> Array:
    operands = _unpacked(a.operands)
    if len(operands) < 2:
        return np.False_
    return _reached_by_infinity(lambda *marks: numpy_einsum(a.equation, *marks), operands)


def _check_equation(equation: str, operands: Sequence[Array]) -> None:
    terms = _terms(equation)
    require(len(terms) == len(operands), "the equation and the operands differ in number")
    sizes: dict[str, int] = {}
    unlabelled = []
    for term, operand in zip(terms, operands):
        shape, labels = list(operand.shape), [label for label in term if label != "..."]
        require(all(label.isalpha() for label in labels) and len(term) - len(labels) <= 1, "a term is malformed")
        spare = len(shape) - len(labels)
        require(spare >= 0 if "..." in term else spare == 0, "a term does not fit its operand's rank")
        if "..." in term:
            start = term.index("...")
            unlabelled.append(shape[start : start + spare])
            del shape[start : start + spare]
        require(len(set(zip(labels, shape))) == len(set(labels)), "a diagonal's sides differ")
        for label, size in zip(labels, shape):
            (sizes[label],) = require_broadcast([sizes.get(label, 1)], [size])
    batch = require_broadcast(*unlabelled)
    _, arrow, output = equation.replace(" ", "").partition("->")
    kept = output.replace("...", "")
    require(len(set(kept)) == len(kept) and set(kept) <= set(sizes), "an output label is repeated or unknown")
    may_refuse(arrow and batch and "..." not in output, "the output is documented to keep the ellipsis")
    may_refuse(equation != equation.lower(), "labels are documented as uncased")


@op(
    "einsum",
    equation=Choice(*EQUATIONS, invalid=["ij->k", "ij->ii", "i,j,k,l->i", "......->"]),
    operands=_Operands((*FLOAT, *COMPLEX), _operand_shape),
    **_in_any_order(_open_in_einsum),
)
def einsum(equation: str, *operands: Array) -> Array:
    """A dimension of size 1 broadcasts against others of its label."""
    operands = tuple(_unpacked(operands))
    _check_equation(equation, operands)
    # The search for a cheap order divides by the cost, which is 0 for an empty operand.
    with torch.backends.opt_einsum.flags(enabled=False):
        return torch.einsum(equation, *alike(*operands))


@einsum.numpy
def numpy_einsum(equation: str, *operands: Array) -> Array:
    return np.einsum(equation.replace(" ", ""), *operands)


# The shapes of x and y, and axes that suit them.
CONTRACTIONS: tuple[tuple[str, str, Any], ...] = (
    ("m i j", "i j n", OMIT),
    ("m n", "p", 0),
    ("m i", "i n", 1),
    ("i j k", "i j k", 3),
    ("i m j", "i n j", [0, 2]),
    ("m i", "n i", [[1]]),
    ("i m j", "j i n", [[0, 2], [1, 0]]),
    ("m i j", "j n i", ((-1, -2), (0, -1))),
    ("i j k", "j i k n", [[0, 1, 2], [1, 0]]),
    ("m 1 j", "i j n", 2),
    ("m i", "1 n", [[1], [0], [5]]),
)


def _contraction(d: Draw) -> tuple[str, str, Any]:
    return d.pick("contraction", CONTRACTIONS)


class _Axes(Tensor):
    """A tensor stays one, since a 1-D tensor of one axis does not mean what a number does."""

    def draw(self, d: Draw, name: str) -> Any:
        return _contraction(d)[2]


def _as_lists(axes: Any) -> Any:
    if isinstance(axes, list | tuple):
        return [_as_lists(item) for item in axes]
    return axes if isinstance(axes, int) else axes.tolist()


def _axes_values(v: Values) -> Any:
    """Axes of equal length in both operands, for a call that gives only the shape of `axes`."""
    x, y = v.args.x.shape, v.args.y.shape
    count = v.shape[-1] if v.shape else 1
    if len(v.shape) < 2 and len(v.siblings) < 2:
        return np.resize([axis for axis, (p, q) in enumerate(zip(x, y)) if p == q] or [0], count)
    pairs: dict[int, int] = {}
    for axis, size in enumerate(x):
        free = [other for other in range(len(y)) if y[other] == size and other not in pairs.values()]
        pairs |= {axis: free[0]} if free else {}
    sides = np.array([np.resize(side or [0], count) for side in (list(pairs), list(pairs.values()))])
    return np.resize(sides, v.shape) if len(v.shape) > 1 else sides[v.item % 2]


def _paired_axes(x: Array, y: Array, axes: Any) -> tuple[list[int], list[int]]:
    axes = _as_lists(axes)
    if isinstance(axes, int):
        require(0 <= axes <= min(x.ndim, y.ndim), f"{axes} axes cannot be contracted")
        return list(range(x.ndim - axes, x.ndim)), list(range(axes))
    nested = bool(axes) and not isinstance(axes[0], int)
    first, second = (list(axes[0]), list(axes[1]) if len(axes) > 1 else []) if nested else (list(axes), [])
    sides = first + second[len(first) :], second + first[len(second) :]
    for side, rank in zip(sides, (x.ndim, y.ndim)):
        require(all(-rank <= axis < rank for axis in side), "an axis is out of range")
        require(len({axis % rank for axis in side}) == len(side), "an axis is repeated")
    return [axis % x.ndim for axis in sides[0]], [axis % y.ndim for axis in sides[1]]


def _open_in_tensordot(a: Any) -> Array:
    """Only a contracted axis that broadcasts can be summed first."""
    of_x, of_y = _paired_axes(a.x, a.y, a.axes)
    if [a.x.shape[axis] for axis in of_x] == [a.y.shape[axis] for axis in of_y]:
        return np.False_
    return _reached_by_infinity(lambda x, y: numpy_tensordot(x, y, a.axes), (a.x, a.y))


@op(
    "tensordot",
    x=Tensor((*WIDE, "float16"), lambda d: d.shape_from(_contraction(d)[0])),
    y=Tensor((*WIDE, "float16"), lambda d: d.shape_from(_contraction(d)[1])),
    axes=_Axes(INDEX, values=_axes_values, invalid=[-1, 5, [[0, 0], [0, 0]], [[7], [0]]]),
    **_in_any_order(_open_in_tensordot),
    examples=['Tensor([2,3,4],"float32"), Tensor([2,3,5],"float32"), Tensor([2],"int64")'],
)
def tensordot(x: Array, y: Array, axes: Any = 2) -> Array:
    """A flat list names the same axes of both. Of two, the shorter takes the longer one's tail. Size 1 broadcasts."""
    may_refuse(torch.is_tensor(axes) and not axes.ndim, "a tensor of axes is documented to stand for a list")
    of_x, of_y = _paired_axes(x, y, axes)
    sizes = require_broadcast([x.shape[axis] for axis in of_x], [y.shape[axis] for axis in of_y])

    def stretched(tensor: Array, contracted: list[int]) -> Array:
        wanted = dict(zip(contracted, sizes))
        return tensor.expand([wanted.get(axis, size) for axis, size in enumerate(tensor.shape)])

    return torch.tensordot(*alike(stretched(x, of_x), stretched(y, of_y)), dims=(of_x, of_y))


@tensordot.numpy
def numpy_tensordot(x: Array, y: Array, axes: Any) -> Array:
    of_x, of_y = _paired_axes(x, y, axes)
    labels = [of_x[of_y.index(axis)] if axis in of_y else x.ndim + axis for axis in range(y.ndim)]
    kept = [label for label in [*range(x.ndim), *labels] if label not in of_x]
    return np.einsum(x, list(range(x.ndim)), y, labels, kept)
