"""Tracing one call into a static program with paddle.jit.to_static."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# What the default to_static, which may break the graph, would run eagerly without a word.
NEEDS_EAGER = re.compile(
    r"dynamic graph mode|dygraph mode|not supported in static graph|only (be )?(support|use)\w* in (dynamic|dygraph)"
    r"|(Value|Variable)' object has no attribute|(Value|Variable) do not have",
    re.IGNORECASE,
)
# An op with no kernel for a dtype gets an empty one.
NO_KERNEL = re.compile(r"Check data type error for op|kernel output args \(0\) defs")
_CAUSE = re.compile(r"^\s*(\w+Error: .*)", re.MULTILINE | re.DOTALL)

_calls: list[Callable[[list[Any]], Any]] = []


def _program(tensors):  # type: ignore[no-untyped-def]
    """to_static rewrites this function's source, and then loses a closure's variables."""
    return _calls[-1](tensors)


def run_static(paddle: Any, call: Callable[[list[Any]], Any], tensors: list[Any]) -> Any:
    """With full_graph, since otherwise a graph of a few ops is judged too small to be worth compiling."""
    if any(tensor.is_sparse() for tensor in tensors):
        raise TypeError("a sparse input stays sparse only in dynamic graph mode")
    _calls[:] = [paddle.jit.not_to_static(call)]
    backend = "CINN" if paddle.is_compiled_with_cinn() else None
    with plain_errors():
        return paddle.jit.to_static(_program, full_graph=True, backend=backend)(tensors)


@contextmanager
def plain_errors() -> Iterator[None]:
    """A static op's error starts with the stack that built the op, and ends with its cause."""
    try:
        yield
    except Exception as error:
        if str(error).startswith("In user code") and (cause := _CAUSE.search(str(error))):
            error.args = (cause.group(1),)
        raise


def method(name: str) -> Callable[..., Any]:
    """In a static program the receiver is no Tensor, so its method is looked up on it."""
    return lambda receiver, /, *args, **kwargs: getattr(receiver, name)(*args, **kwargs)
