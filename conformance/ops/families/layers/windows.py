"""Sliding windows, for convolutions and pooling: reading their arguments, and drawing them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.declare import OMIT, Array, Draw, Drawn, functional, may_refuse, require
from conformance.ops.families.layers.common import drawn_sizes, is_last, laid_out, per_axis

Pads = list[tuple[int, int]]  # before and after, for each spatial axis


def spans_of(kernel: Sequence[int], dilation: Sequence[int]) -> list[int]:
    return [step * (length - 1) + 1 for length, step in zip(kernel, dilation)]


def read_padding(
    padding: Any, sizes: Sequence[int], spans: Sequence[int], strides: Sequence[int], data_format: str | None
) -> Pads:
    """Any of the documented forms. "SAME" pads to ceil(size / stride) windows, with the odd element after."""
    rank = len(sizes)
    if isinstance(padding, str):
        require(padding.upper() in ("SAME", "VALID"), 'padding must be "SAME" or "VALID"')
        if padding.upper() == "VALID":
            return [(0, 0)] * rank
        totals = [
            max((-(-size // step) - 1) * step + span - size, 0) for size, span, step in zip(sizes, spans, strides)
        ]
        return [(total // 2, total - total // 2) for total in totals]
    if isinstance(padding, list | tuple) and padding and isinstance(padding[0], list | tuple):
        require(len(padding) == rank + 2, "padding in pairs must cover every axis")
        pairs = list(padding)
        others = [*pairs.pop(-1 if is_last(data_format) else 1), *pairs.pop(0)]
        require(not any(others), "the batch and the channels cannot be padded")
        padding = [amount for pair in pairs for amount in pair]
    if isinstance(padding, list | tuple) and len(padding) == 2 * rank:
        flat = per_axis(padding, 2 * rank, "padding", least=0)
        return list(zip(flat[::2], flat[1::2]))
    return [(amount, amount) for amount in per_axis(padding, rank, "padding", least=0)]


def torch_padded(x: Array, pads: Pads, value: float = 0) -> Array:
    """Pads the last axes. Negative amounts crop."""
    flat = [amount for pair in reversed(pads) for amount in pair]
    return functional.pad(x, flat, value=value) if any(flat) else x


def numpy_padded(x: Array, pads: Pads) -> Array:
    return np.pad(x, [(0, 0)] * (x.ndim - len(pads)) + pads)


def cropped(x: Array, pads: Pads, sizes: Sequence[int]) -> Array:
    return x[(..., *(slice(before, before + size) for (before, _), size in zip(pads, sizes)))]


def taps(
    kernel: Sequence[int], dilation: Sequence[int], strides: Sequence[int], counts: Sequence[int]
) -> Iterator[tuple[tuple[Any, ...], tuple[Any, ...]]]:
    """For each element of a kernel: its index, and the index of the padded elements that it meets."""
    for offsets in itertools.product(*map(range, kernel)):
        axes = zip(offsets, dilation, strides, counts)
        yield (..., *offsets), (..., *(slice(at * gap, at * gap + count * step, step) for at, gap, step, count in axes))


@dataclass
class Sliding:
    """Windows over the spatial axes."""

    sizes: Sequence[int]
    spans: Sequence[int]
    strides: Sequence[int]
    pads: Pads
    ceil_mode: bool = False

    def __post_init__(self) -> None:
        may_refuse(0 in self.sizes, "a spatial axis is empty")
        self.counts: list[int] = []
        for size, span, stride, pads in zip(self.sizes, self.spans, self.strides, self.pads):
            room = size + sum(pads) - span
            count = (-(-room // stride) if self.ceil_mode else room // stride) + 1
            require(count > 0 or not size, "the window is larger than the padded input")
            may_refuse(room < 0, "the window is larger than the padded input")
            self.counts.append(max(count, 0))

    def bounds(self, with_padding: bool = False) -> list[tuple[Array, Array]]:
        """For each axis, where its windows start and end within the input, or within the padded input."""
        result = []
        for size, span, stride, (before, after), count in zip(
            self.sizes, self.spans, self.strides, self.pads, self.counts
        ):
            starts = np.arange(count) * stride - before
            low, high = (-before, size + after) if with_padding else (0, size)
            result.append((np.clip(starts, low, high), np.clip(starts + span, low, high)))
        return result


def steps(label: str, rank: int, *, required: bool = False, numbers: Sequence[int] = (2, 1)) -> Drawn:
    """A kernel size, stride or dilation: one number, or one for each axis."""
    forms = [*([] if required else [OMIT]), *numbers, [2, 1, 3][:rank], (3, 2, 2)[:rank]]
    return Drawn(lambda d: d.pick(label, forms), invalid=[0, -1, [1] * (rank + 1)])


def drawn_padding(d: Draw, rank: int, data_format: str | None, words: Sequence[str] = ("SAME", "valid")) -> Any:
    pairs = [[1, 0], [0, 1], [1, 1]][:rank]
    by_axis = [pairs[at] if at >= 0 else [0, 0] for at in laid_out(-1, -1, range(rank), data_format)]
    forms = {
        "default": OMIT,
        "number": 1,
        "each axis": [1, 0, 1][:rank],
        "each side": [amount for pair in pairs for amount in pair],
        "pairs": by_axis,
    }
    form = d.pick("padding", [*forms, *words])
    return forms.get(form, form)


def drawn_room(d: Draw, spans: Sequence[int]) -> list[int]:
    """Spatial sizes that hold a window: just one where the dimension is 1. Invalid calls fall one short."""
    short = 1 + (d.aspect == "invalid")
    return [extra and max(span + extra - short, 1) for span, extra in zip(spans, drawn_sizes(d, len(spans)))]
