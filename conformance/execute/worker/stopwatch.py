"""Timing a request beside the target. Only its `forward` and `backward` count, and not the copying of tensors."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from conformance.frameworks.execution import PhaseListener
from conformance.frameworks.modes import execute
from conformance.frameworks.target import Target
from conformance.wire.arrays import PYTHON, Packed
from conformance.wire.messages import Reply, Request

_WARM_UPS = 2
_FEWEST_RUNS, _MOST_RUNS = 3, 15
_ENOUGH_SECONDS = 0.02


@dataclass
class TimedRequest(Request):
    """Its reply has one output for each timed run: the seconds that it took."""


def samples(run: Callable[[], float]) -> list[float]:
    """`run` gives its own seconds. A quick call is repeated more often than a slow one."""
    for _ in range(_WARM_UPS):
        run()
    seconds: list[float] = []
    while len(seconds) < _FEWEST_RUNS or (len(seconds) < _MOST_RUNS and sum(seconds) < _ENOUGH_SECONDS):
        seconds.append(run())
    return seconds


class _Failed(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def execute_timed(target: Target, request: Request, enter: PhaseListener) -> Reply:
    """An adapter's `forward` and `backward` return once the device has finished."""
    spans: list[float] = []

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            began = time.perf_counter()
            result = method(*args)
            spans.append(time.perf_counter() - began)
            return result

        return call

    def run() -> float:
        spans.clear()
        reply = execute(target, request, enter)
        if reply.failure is not None:
            raise _Failed(reply)
        return sum(spans)

    vars(target).update(forward=timed(target.forward), backward=timed(target.backward))
    try:
        return Reply(outputs=[Packed(PYTHON, (), seconds) for seconds in samples(run)])
    except _Failed as failed:
        return Reply(failure=failed.reply.failure)
    finally:
        del vars(target)["forward"], vars(target)["backward"]
