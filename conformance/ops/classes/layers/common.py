"""What the layers share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from conformance.declare import OMIT, Array, Choice, Declaration, Draw, Drawn, Tensor, Unspecified, may_refuse, require
from conformance.ops.families.layers.common import is_last
from conformance.spec.instances import Layer
from conformance.spec.members import with_signature
from conformance.spec.registry import as_param

# Larger values saturate every gate and softmax, after which nothing of the weights is left in the result.
MILD_FILLS = ("ties", "tiny", "constant")
WITHOUT = Choice(False)  # for a `bias_attr`


@dataclass
class Ranked(Tensor):
    """The input of a layer that is documented for fewer ranks than its function."""

    _: KW_ONLY
    ranks: Sequence[int] = ()

    def check(self, name: str, value: Any, args: dict[str, Any]) -> None:
        may_refuse(value.ndim not in self.ranks, f"the layer is not documented for {value.ndim} dimensions")


def adapted(function: Declaration, /, **described: Any) -> Callable[[Callable[..., Any]], Declaration]:
    """For `layer`: a forked function with more or other arguments. It keeps the options and the other draws.

    An answer that ends in `**rest` also has the function's parameters that it does not name.
    """

    def declare(answer: Callable[..., Any]) -> Declaration:
        if inspect.getfullargspec(answer).varkw:
            answer = _with_parameters_of(function, answer)
        names = inspect.signature(answer).parameters
        made = function.copy(function.name, numpy_answer=answer)
        made.torch_answer = answer
        made.described = {name: param for name, param in function.described.items() if name in names}
        made.described |= {name: as_param(description) for name, description in described.items()}
        return made

    return declare


def _with_parameters_of(function: Declaration, answer: Callable[..., Any]) -> Callable[..., Any]:
    """In the function's order, and then the answer's new ones. The answer's defaults stand."""
    *own, _rest = inspect.signature(answer).parameters.values()
    parameters = {**inspect.signature(function.torch_answer).parameters, **{item.name: item for item in own}}

    def by_keywords(*args: Any, **kwargs: Any) -> Any:
        return answer(**dict(zip(parameters, args)), **kwargs)

    return with_signature(by_keywords, list(parameters.values()), answer.__doc__)


def channels(d: Draw) -> int:
    return int(d.x.shape[-1 if is_last(d.data_format) else 1])


def switch_for(*tensors: str) -> Drawn:
    """An argument such as `affine`, whose False is one way to leave all these tensors out."""

    def draw(d: Draw) -> Any:
        if any(d.argument(name) is not None for name in tensors):
            return OMIT
        return d.pick(f"switch for {' '.join(tensors)}", (False, OMIT))

    return Drawn(draw)


def attr_for(tensor: str, *switches: str) -> Drawn:
    """The `_attr` argument, which is False where the tensor is left out and no switch does that."""
    return Drawn(lambda d: False if d.argument(tensor) is None and all(map(d.argument, switches)) else OMIT)


def inner_dropout(name: str) -> Drawn:
    """In training only the rates 0 and 1 have one right result. They show where the dropout is applied."""

    def draw(d: Draw) -> Any:
        if not d.training:
            return d.pick(f"{name} in evaluation", (OMIT, 0.0, 0.5))
        if d.aspect == "arguments" and d.pick(f"{name} drops all", (False, True)):
            return 1.0
        return 0.0

    return Drawn(draw)


def require_no_draw(training: bool, *rates: float) -> None:
    for rate in rates:
        require(0 <= rate <= 1, "a dropout rate must be in [0, 1]")
        if training and 0 < rate < 1:
            raise Unspecified("in training, dropout inside the layer makes the result random")


def dropped(x: Array, rate: float, training: bool) -> Array:
    require_no_draw(training, rate)
    return x * 0 if training and rate else x


class Container(Layer):
    """A layer that is given other layers."""

    def adopt(self, prefix: str, inner: Any) -> Any:
        """Makes the inner layer's tensors a part of this one's state_dict."""
        require(isinstance(inner, Layer), f"{prefix} must be a layer")
        self.state |= {f"{prefix}.{key}": tensor for key, tensor in inner.state.items()}
        return inner
