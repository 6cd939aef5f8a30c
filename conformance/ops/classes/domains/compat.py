"""The layers of `paddle.compat.nn`, whose answers are torch's."""

from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Choice, Draw, Tensor, functional, may_refuse, require
from conformance.spec.classes import declared_class
from conformance.spec.instances import Layer, method, parameter


@declared_class(
    "compat.nn.Linear",
    in_features=lambda d: d.dim("k"),
    out_features=lambda d: d.dim("n"),
    state=lambda a: {
        "weight": parameter([a.out_features, a.in_features]),
        "bias": parameter([a.out_features]) if a.bias else None,
    },
)
class Linear(Layer):
    def __init__(self, in_features: int, out_features: int, bias: bool = True) -> None:
        self.in_features = in_features

    @method(input=Tensor(WIDE, "... in_features"), terms=lambda a: a.in_features + 1)
    def __call__(self, input: Array) -> Array:
        require(input.shape[-1:] == (self.in_features,), "the last axis must have in_features elements")
        return functional.linear(input, self.state["weight"], self.state.get("bias"))


def _declare_average_pool(rank: int) -> None:
    def input_shape(d: Draw) -> list[int]:
        sides = [int(size) + d.dim(f"side{axis}") for axis, size in enumerate(np.resize(d.kernel_size, rank))]
        return [d.dim("n"), d.dim("c"), *sides]

    @declared_class(
        f"compat.nn.AvgPool{rank}D compat.nn.AvgPool{rank}d",
        kernel_size=Choice(2, 3, [3, 2, 2][:rank], invalid=[0]),
        stride=Choice(1, 2, [2, 1, 3][:rank], invalid=[0]),
        padding=Choice(1, [1, 0, 1][:rank]),
        divisor_override=lambda d: d.pick("divisor", (OMIT, 5)) if rank > 1 else OMIT,
    )
    class AveragePool(Layer):
        def __init__(
            self,
            kernel_size: Any,
            stride: Any = None,
            padding: Any = 0,
            ceil_mode: bool = False,
            count_include_pad: bool = True,
            divisor_override: int | None = None,
        ) -> None:
            require(rank > 1 or divisor_override is None, "one dimension has no divisor_override")
            require(np.min(kernel_size) > 0 and (stride is None or np.min(stride) > 0), "a size is not positive")
            self.settings = [kernel_size, stride or kernel_size, padding, ceil_mode, count_include_pad]
            self.settings += [divisor_override] if rank > 1 else []

        @method(input=Tensor(WIDE, input_shape), terms=lambda a: int(np.resize(a.kernel_size, rank).prod()))
        def __call__(self, input: Array) -> Array:
            may_refuse(input.ndim == rank + 1, "only torch documents an input without a batch")
            return getattr(functional, f"avg_pool{rank}d")(input, *self.settings)


for _rank in (1, 2, 3):
    _declare_average_pool(_rank)
