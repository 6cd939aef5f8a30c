"""Running a request in a mode, and saying so when the mode did not take effect."""

from __future__ import annotations

import numpy as np

from conformance.frameworks.execution import Execution, PhaseListener, run_phases
from conformance.frameworks.program_execution import ProgramExecution
from conformance.frameworks.target import NOT_COMPILED, Target
from conformance.wire.arrays import PYTHON, Packed, same_bytes, unpack
from conformance.wire.messages import Reply, Request, Trouble

_NOISE = 2.0**-17  # of the largest element: well above float32's rounding, and well below float16's
NO_EFFECT = "autocast changed nothing in this call"


def execute(target: Target, request: Request, enter: PhaseListener) -> Reply:
    if request.program is None:
        return run_phases(Execution(target, request), enter)
    return run_phases(ProgramExecution(target, request), enter)


def execute_in_mode(target: Target, request: Request, enter: PhaseListener) -> Reply:
    if target.mode == "eager":
        return execute(target, request, enter)
    if target.mode == "compiled" and request.in_place and not target.compiles_writes:
        return _not_compiled(target, request, enter, "a compiled call does not write to its inputs")
    reply = execute(target, request, enter)
    if reply.failure and reply.failure.trouble == Trouble.EAGER_ONLY:
        return _not_compiled(target, request, enter, reply.failure.first_line[:200])
    if target.mode == "amp" and reply.outputs is not None and not spoilt_the_process(reply):
        # Autocast keeps no record of what it cast, so only the same call without it can tell.
        plain = _eagerly(target, request, enter)
        if spoilt_the_process(plain):
            return plain
        if not _differ_by_more_than_noise(plain, reply):
            reply.notes.append(NO_EFFECT)
        else:
            reply.autocast = target.autocast_dtype
    return reply


def spoilt_the_process(reply: Reply) -> bool:
    return reply.failure is not None and reply.failure.trouble in (Trouble.STICKY, Trouble.TRAP)


def _eagerly(target: Target, request: Request, enter: PhaseListener) -> Reply:
    mode, target.mode = target.mode, "eager"
    try:
        return execute(target, request, enter)
    finally:
        target.mode = mode


def _not_compiled(target: Target, request: Request, enter: PhaseListener, why: str) -> Reply:
    reply = _eagerly(target, request, enter)
    reply.notes.append(f"{NOT_COMPILED}: {why}")
    reply.ran_eagerly = True
    return reply


def _differ_by_more_than_noise(one: Reply, other: Reply) -> bool:
    """Other bits prove nothing, since a kernel with atomics gives other bits each time."""
    first, second = _results(one), _results(other)
    if [packed[:2] for packed in first] != [packed[:2] for packed in second]:
        return True
    return any(_differ(*pair) for pair in zip(first, second))


def _results(reply: Reply) -> list[Packed]:
    gradients = [gradient for gradient in (reply.gradients or {}).values() if gradient is not None]
    return [*(reply.outputs or ()), *gradients]


def _differ(one: Packed, other: Packed) -> bool:
    if one.dtype == PYTHON:
        return repr(one.data) != repr(other.data)
    first, second = unpack(*one), unpack(*other)
    if first.dtype.kind not in "fc":
        return not same_bytes(first, second)
    noise = _NOISE * np.abs(first[np.isfinite(first)]).max(initial=0)
    return not np.allclose(first, second, rtol=0, atol=noise, equal_nan=True)
