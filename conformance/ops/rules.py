"""What an answer can say about a call besides its result."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Invalid(Exception):
    """The documentation rules the call out, so a target that answers it has a `missing_error`."""


class Unspecified(Exception):
    """The documentation gives the call no answer, or the declaration does not model it: `inconclusive`."""


class Typed(NamedTuple):
    value: Any
    dtype: str


class Evaluation:
    """What the answer being computed has said and may ask. A process computes one at a time."""

    refusable = ""
    input_dtypes: dict[int, str] = {}  # noqa: RUF012


def require(condition: Any, why: str) -> None:
    if not condition:
        raise Invalid(why)


def may_refuse(condition: Any, why: str) -> None:
    """The call is outside the documented use: the target may raise, but an answer must be the right one."""
    if condition:
        Evaluation.refusable = why


def require_broadcast(*shapes: Sequence[int]) -> tuple[int, ...]:
    rank = max(map(len, shapes), default=0)
    result = []
    for sizes in zip(*[(1,) * (rank - len(shape)) + tuple(shape) for shape in shapes]):
        others = set(sizes) - {1}
        if len(others) > 1:
            raise Invalid(f"shapes {' and '.join(str(list(shape)) for shape in shapes)} do not broadcast")
        result.append(others.pop() if others else 1)
    return tuple(result)


def typed(value: Any, dtype: str) -> Typed:
    """In a NumPy answer: this output has this dtype, whatever the inputs have."""
    return Typed(value, dtype)


def dtype_of(array: Any) -> str:
    """In an answer or a hook: the dtype that an argument had before it was widened to float64."""
    return Evaluation.input_dtypes.get(id(array)) or str(array.dtype)
