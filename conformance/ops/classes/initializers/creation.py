"""Making a parameter from an initializer."""

from typing import Any

import numpy as np

from conformance.declare import OMIT, WIDE, Array, Draw, DType, Shape, Unspecified, because, op, require, torch
from conformance.ops.classes.initializers.drawn import fans, is_uniform
from conformance.ops.classes.initializers.fixed import Constant, Dirac
from conformance.ops.classes.objects import Object
from conformance.ops.families.sampling.evidence import Facts
from conformance.spec.instances import new


def _initializer(d: Draw) -> Any:
    choices = [new("nn.initializer.Constant", 1.5), OMIT]
    if 3 <= len(d.shape) <= 5:
        choices.append(new("nn.initializer.Dirac"))
    return d.pick("initializer", choices)


def _is_drawn(a: Any) -> bool:
    return a.default_initializer is None and not a.is_bias


def _limit(shape: Any) -> float:
    return float(np.sqrt(6 / max(sum(fans(shape)), 1)))


def _properties(out: list[Array], a: Any) -> Facts:
    return is_uniform(out[0], -_limit(a.shape), _limit(a.shape)) if _is_drawn(a) else {}


@op(
    "create_parameter",
    shape=Shape("..."),
    dtype=DType((*WIDE, "float16")),
    default_initializer=Object(_initializer),
    method=False,
    random=_is_drawn,
    properties=_properties,
    grad=because("a parameter's first values depend on nothing", False),
    examples=['list[300,100,], "float32"', 'list[60,20,5,5,], "float32"'],
)
def create_parameter(shape: Any, dtype: Any, *, is_bias: bool = False, default_initializer: Any = None) -> Array:
    """A bias starts at 0. Any other parameter is drawn by Xavier's rule, whose default form is uniform."""
    require(all(size >= 0 for size in shape), "a size is negative")
    zeros = torch.zeros(list(shape), dtype=dtype)
    if default_initializer is None:
        return zeros if is_bias else zeros.uniform_(-_limit(shape), _limit(shape))
    if not isinstance(default_initializer, Constant | Dirac):
        raise Unspecified("the declaration models Constant and Dirac; each other initializer has its own sweep")
    return default_initializer(zeros)
