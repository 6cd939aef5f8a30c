"""One call as a static program: traced with paddle.jit.to_static, or only built."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from conformance.frameworks.target import Unsupported
from conformance.wire.messages import TensorType

# What the default to_static, which may break the graph, would run eagerly without a word.
NEEDS_EAGER = re.compile(
    r"dynamic graph mode|dygraph mode|not supported in static graph|only (be )?(support|use)\w* in (dynamic|dygraph)"
    r"|(Value|Variable)' object has no attribute|(Value|Variable) do not have|is a viewed Tensor in dygraph"
    r"|not allowed to be a pir\.Value",
    re.IGNORECASE,
)
# An op with no kernel for a dtype gets an empty one.
NO_KERNEL = re.compile(r"Check data type error for op|kernel output args \(0\) defs")
_CAUSE = re.compile(r"^\s*(\w+Error: .*)", re.MULTILINE | re.DOTALL)

DTYPE_NAMES = {"fp16": "float16", "bf16": "bfloat16", "fp32": "float32", "fp64": "float64"}  # before PIR

_calls: list[Callable[[list[Any]], Any]] = []
_programs: list[Any] = []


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


def build(paddle: Any, call: Callable[[list[Any]], Any], inputs: list[TensorType]) -> Any:
    """The outputs of a program that is never run."""
    paddle.enable_static()
    try:
        with paddle.static.program_guard(paddle.static.Program(), paddle.static.Program()), plain_errors():
            outputs = call([_placeholder(paddle, f"x{at}", tensor) for at, tensor in enumerate(inputs)])
            _programs[:] = [paddle.static.default_main_program()]  # the outputs die with their program
            return outputs
    finally:
        paddle.disable_static()


def _placeholder(paddle: Any, name: str, tensor: TensorType) -> Any:
    try:
        return paddle.static.data(name, list(tensor.shape), tensor.dtype)
    except Exception as error:
        raise Unsupported(f"a static program takes no such input: {error}") from None


@contextmanager
def plain_errors() -> Iterator[None]:
    """A static op's error starts with the stack that built the op, and ends with its cause."""
    try:
        yield
    except Exception as error:
        if str(error).startswith("In user code") and (cause := _CAUSE.search(str(error))):
            error.args = (cause.group(1),)
        raise


def method(name: str, unbound: Callable[..., Any]) -> Callable[..., Any]:
    """In a static program the receiver is no Tensor, so its method is looked up on it."""

    def call(receiver: Any, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(receiver, (list, tuple, int, float)):  # as in Tensor.add_n([x, y])
            return unbound(receiver, *args, **kwargs)
        return getattr(receiver, name)(*args, **kwargs)

    return call
