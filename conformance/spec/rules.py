"""What an answer can say about a call besides its result."""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple


class Invalid(Exception):
    """The documentation rules the call out, so a target that answers it has a `missing_error`."""


class Unspecified(Exception):
    """The documentation gives the call no answer, or the declaration does not model it: `inconclusive`."""


class Typed(NamedTuple):
    value: Any
    dtype: str


class Evaluation:
    """What one answer or hook has said about a call, and what it may ask. It lasts for one `with` block.

    Declarations call `may_refuse` and `dtype_of` as plain functions, so the block makes it the current one.
    """

    __slots__ = ("_token", "_widened", "refusable")

    def __init__(self) -> None:
        self.refusable = ""  # why the target may refuse the call
        self._widened: list[tuple[object, str]] = []

    def __enter__(self) -> "Evaluation":
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    def widened(self, array: object, dtype: str) -> None:
        """Record that an array stands for a tensor of this dtype."""
        self._widened.append((array, dtype))

    def original_dtype(self, array: object) -> str | None:
        for known, dtype in self._widened:
            if known is array:
                return dtype
        return None


_current: ContextVar[Evaluation | None] = ContextVar("evaluation", default=None)


def current_evaluation() -> Evaluation:
    """Outside a run, as when a user calls an answer directly, nobody is listening."""
    return _current.get() or Evaluation()


def require(condition: Any, why: str) -> None:
    if not condition:
        raise Invalid(why)


def may_refuse(condition: Any, why: str) -> None:
    """The call is outside the documented use: the target may raise, but an answer must be the right one."""
    if condition:
        current_evaluation().refusable = why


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
    return current_evaluation().original_dtype(array) or str(array.dtype)
