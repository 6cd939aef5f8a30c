"""The slowest cases of a timed run, and the slowdowns between two."""

import heapq
from typing import NamedTuple

from conformance.model.records import Result

LEAST_SLOWDOWN = 1.5
LEAST_SECONDS = 20e-6  # two processes of one build differ by some microseconds for a call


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
    """Only where it is beyond the noise: even the new run's best round is far slower, and the rounds do not overlap."""
    before, now = old.seconds.get("target"), new.seconds.get("target")
    if not (before and now and old.seconds_range and new.seconds_range):
        return None
    old_worst, new_best = old.seconds_range[1], new.seconds_range[0]
    if new_best < max(LEAST_SLOWDOWN * before, before + LEAST_SECONDS, old_worst):
        return None
    return Timed(now / before, now, before, new.call)
