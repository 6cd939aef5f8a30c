"""The slowest cases of a timed run, and the slowdowns between two."""

import heapq
from typing import NamedTuple

from conformance.model.records import Result

LEAST_SLOWDOWN = 1.5
LEAST_SECONDS = 50e-6  # on a busy machine, Python's part of a call varies by tens of microseconds from run to run


class Timed(NamedTuple):
    """A case's time on the target, beside another: the oracle's, or an earlier run's."""

    ratio: float  # 0 where there is no other
    seconds: float
    other: float
    call: str


class Ranking:
    """Keeps the cases with the largest ratios."""

    def __init__(self, most: int) -> None:
        self.total = 0
        self._most = most
        self._heap: list[Timed] = []

    def add(self, timed: Timed | None) -> None:
        if timed is None:
            return
        self.total += 1
        heapq.heappush(self._heap, timed)
        if len(self._heap) > self._most:
            heapq.heappop(self._heap)

    @property
    def worst(self) -> list[Timed]:
        return sorted(self._heap, reverse=True)


def against_oracle(result: Result) -> Timed | None:
    if "target" not in result.seconds:
        return None
    seconds, oracle = result.seconds["target"], result.seconds.get("oracle", 0.0)
    return Timed(seconds / oracle if oracle else 0.0, seconds, oracle, result.call)


def slowdown(old: Result, new: Result) -> Timed | None:
    """Only where it is beyond the noise. Load can only add time, so the best rounds are compared."""
    if not (old.seconds_range and new.seconds_range):
        return None
    old_best, old_worst = old.seconds_range
    new_best, _ = new.seconds_range
    # One disturbed round may take twenty times as long, and must not hide every later slowdown.
    old_noise = min(old_worst, LEAST_SLOWDOWN * old.seconds["target"])
    if new_best < max(LEAST_SLOWDOWN * old_best, old_best + LEAST_SECONDS, old_noise):
        return None
    return Timed(new_best / old_best, new_best, old_best, new.call)
