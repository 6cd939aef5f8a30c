"""Discrete Fourier transforms."""

import importlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from conformance.declare import (
    COMPLEX,
    INDEX,
    OMIT,
    WIDE,
    Array,
    Axis,
    Choice,
    Draw,
    Drawn,
    DType,
    Tensor,
    because,
    may_refuse,
    op,
    require,
    torch,
)
from conformance.ops.families.common import FINITE_FILLS
from conformance.spec.aspects import INVALID

NORMS = ("backward", "forward", "ortho")
FROM_REAL, TO_REAL = ("rfft", "ihfft"), ("irfft", "hfft")
ALIASES = {"input": "x", "dim": "axes"}


def _lengths_and_axes(kind: str, x: Array, s: Any, axes: Any, norm: str) -> tuple[list[int], list[int]]:
    require(norm in NORMS, f"there is no norm {norm!r}")
    if axes is None:
        axes = range(-(x.ndim if s is None else len(s)), 0)
    require(len(axes) and all(-x.ndim <= axis < x.ndim for axis in axes), "an axis is out of range")
    require(len({axis % x.ndim for axis in axes}) == len(axes), "an axis is repeated")
    if s is None:
        s = [x.shape[axis] for axis in axes]
        s[-1] = 2 * (s[-1] - 1) if kind in TO_REAL else s[-1]
        # The documented default may be 0, which gives an empty result. From real values it would give a frequency.
        require(s[-1] >= int(kind in FROM_REAL), "a transform needs a point")
        may_refuse(0 in s, "a length is documented as positive, and its default is 0 here")
    else:
        require(len(s) == len(axes), "s and axes differ in length")
        require(min(s) > 0, "a transform needs a point")
    may_refuse(any(x.shape[axis] == 0 for axis in axes), "a transformed axis is empty")
    return list(s), [axis % x.ndim for axis in axes]


def _without_points(rank: int, lengths: Sequence[int], axes: Sequence[int]) -> tuple[slice, ...]:
    empty = [axis for axis, length in zip(axes, lengths) if not length]
    return tuple(slice(0) if axis in empty else slice(None) for axis in range(rank))


def _torch_transform(kind: str, x: Array, s: Any, axes: Any, norm: str) -> Array:
    lengths, axes = _lengths_and_axes(kind, x, s, axes, norm)
    require(not (kind in FROM_REAL and x.is_complex()), "the input must be real")
    if 0 in lengths:
        # Transforming one point gives the dtype and the other sizes.
        result = _torch_transform(kind, x, [max(length, 1) for length in lengths], axes, norm)
        return result[_without_points(x.ndim, lengths, axes)]
    batch = [axis for axis in range(x.ndim) if axis not in axes and not x.shape[axis]]
    for axis in batch:  # MKL refuses an empty batch
        x = x.sum(axis, keepdim=True)
    # One axis at a time: a transform to real values of several axes at once may assume a symmetry that x lacks.
    steps = [("ifft" if kind.startswith("i") else "fft", *step) for step in zip(lengths[:-1], axes[:-1])]
    steps.insert(0 if kind in FROM_REAL else len(steps), (kind, lengths[-1], axes[-1]))
    for axis in axes:
        x = x if x.shape[axis] else x.sum(axis, keepdim=True)
    for name, length, axis in steps:
        x = getattr(torch.fft, name)(x, length, axis, norm)
    for axis in batch:
        x = x.narrow(axis, 0, 0)
    return x


def _scipy_transform(kind: str, x: Array, s: Any, axes: Any, norm: str) -> Array:
    lengths, axes = _lengths_and_axes(kind, x, s, axes, norm)
    transform = getattr(importlib.import_module("scipy.fft"), f"{kind}n")
    return transform(x, [max(length, 1) for length in lengths], axes, norm)[_without_points(x.ndim, lengths, axes)]


def _length(d: Draw, label: str, size: int) -> int:
    return max(
        {"shorter": size - 1, "longer": size + 3, "double": 2 * size}[d.pick(label, ("shorter", "longer", "double"))], 1
    )


def _too_short(d: Draw, axes: Sequence[int]) -> bool:
    """Whether the default lengths may leave a transform no point, in a call that is meant to be valid."""
    return d.aspect != INVALID and any(d.x.shape[axis] < 1 + (d.x.dtype in COMPLEX) for axis in axes)


def _draw_n(d: Draw) -> Any:
    return _length(d, "n", d.x.shape[d.axis]) if d.pick("n given", (False, True)) or _too_short(d, [d.axis]) else OMIT


def _draw_s(d: Draw) -> Any:
    if not (d.pick("s given", (False, True)) or _too_short(d, range(d.x.ndim) if d.axes is None else d.axes)):
        return OMIT
    axes = range(-min(d.x.ndim, 2), 0) if d.axes is None else d.axes
    return [_length(d, f"s {place}", d.x.shape[axis]) for place, axis in enumerate(axes)]


def _draw_axes(d: Draw) -> Any:
    pairs = [[0, -1], (-1, 0)] if d.x.ndim > 1 else []
    return d.pick("axes", [OMIT, *pairs, *([[0], [-1], list(range(d.x.ndim))] if d.default("axes") is None else [])])


def _input_dtypes(kind: str) -> tuple[str, ...]:
    if kind in FROM_REAL:
        return WIDE
    return COMPLEX if kind in TO_REAL else (*COMPLEX, *WIDE)


def _declare_transforms(kind: str) -> None:
    """The fills are finite, since which outputs a NaN or an infinity reaches depends on the algorithm."""
    dtypes = _input_dtypes(kind)
    common: dict[str, Any] = {
        "norm": Choice(*NORMS, invalid=["none"]),
        "normwise": True,
        "terms": lambda a: max(math.log2(max(a.x.size, 2)), 4) ** 2,
    }
    several: dict[str, Any] = {
        "s": Drawn(_draw_s, invalid=[[2, 0], [2, -2], [2] * 7]),
        "axes": Drawn(_draw_axes, invalid=lambda d: [[0, 0], [0, d.x.ndim]]),
        "aliases": ALIASES,
    }

    @op(
        f"fft.{kind}",
        x=Tensor(dtypes, "... length", fills=FINITE_FILLS),
        n=Drawn(_draw_n, invalid=[0, -1]),
        axis=Axis("x"),
        aliases={"input": "x", "dim": "axis"},
        **common,
    )
    def one(x: Array, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
        return _torch_transform(kind, x, None if n is None else [n], [axis], norm)

    @op(f"fft.{kind}2", x=Tensor(dtypes, "... rows columns", fills=FINITE_FILLS), **common, **several)
    def two(x: Array, s: Sequence[int] | None = None, axes: Any = (-2, -1), norm: str = "backward") -> Array:
        may_refuse(any(sizes is not None and len(sizes) != 2 for sizes in (s, axes)), "two axes are documented")
        return _torch_transform(kind, x, s, axes, norm)

    @op(f"fft.{kind}n", x=Tensor(dtypes, "... length", fills=FINITE_FILLS), **common, **several)
    def many(x: Array, s: Sequence[int] | None = None, axes: Any = None, norm: str = "backward") -> Array:
        return _torch_transform(kind, x, s, axes, norm)

    one.numpy(lambda x, n, axis, norm: _scipy_transform(kind, x, None if n is None else [n], [axis], norm))
    for declaration in (two, many):
        declaration.numpy(lambda x, s, axes, norm: _scipy_transform(kind, x, s, axes, norm))


class _Rolled(Axis):
    """torch and NumPy both roll a repeated axis twice."""

    def check(self, name: str, value: Any, args: dict[str, Any]) -> None:
        axes = value if isinstance(value, list | tuple) else [value]
        for axis in axes:
            super().check(name, axis, args)
        rank = max(args["x"].ndim, 1)
        may_refuse(len(axes) > 1 and len({axis % rank for axis in axes}) < len(axes), "an axis is repeated")


def _declare_shift(name: str) -> None:
    @op(
        f"fft.{name}",
        x=Tensor((*WIDE, *COMPLEX, *INDEX), "...+"),
        axes=_Rolled(many=True),
        exact=True,
        aliases=ALIASES,
    )
    def shift(x: Array, axes: Any = None) -> Array:
        may_refuse(not x.ndim, "a 0-d tensor has no axis")
        return getattr(torch.fft, name)(x, axes) if x.ndim else x.clone()

    shift.numpy(lambda x, axes: getattr(np.fft, name)(x, axes) if x.ndim else x)


def _declare_frequencies(name: str) -> None:
    @op(
        f"fft.{name}",
        n=Drawn(lambda d: d.dim("points"), invalid=[-1]),
        d=[0.3, 2, -0.5],
        dtype=DType(WIDE),
        grad=because("no argument is a tensor", False),
    )
    def frequencies(
        n: int, d: float = 1.0, dtype: Any = None, *, device: Any = None, requires_grad: bool | None = None
    ) -> Array:
        require(n >= 0, "n is negative")
        may_refuse(n * d == 0, "the formula divides by zero")
        return getattr(torch.fft, name)(n, d, dtype=dtype)

    @frequencies.numpy
    def _(n: int, d: float, dtype: Any, device: Any, requires_grad: Any) -> Array:
        return getattr(np.fft, name)(n, d) if n else np.full(int(name == "rfftfreq"), np.nan)


for _kind in ("fft", "ifft", *FROM_REAL, *TO_REAL):
    _declare_transforms(_kind)
for _name in ("fftshift", "ifftshift"):
    _declare_shift(_name)
for _name in ("fftfreq", "rfftfreq"):
    _declare_frequencies(_name)
