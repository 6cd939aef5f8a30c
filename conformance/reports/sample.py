"""Choosing which results a page of bounded size lists."""

import sys

import msgspec

from conformance.model.text import clip

LONG_RECORD = 12_000
MAX_TEXT = 4000
MAX_ITEMS = 40
_encode = msgspec.json.Encoder().encode


def script_json(value: object) -> bytes:
    """JSON that cannot end, or open a comment in, the script element that holds it."""
    return _encode(value).replace(b"<", b"\\u003c").replace(b">", b"\\u003e")


def clipped_json(record: msgspec.Struct) -> bytes:
    encoded = script_json(record)
    if len(encoded) <= LONG_RECORD:
        return encoded
    return script_json(_clipped(msgspec.to_builtins(record)))


def _clipped(value: object) -> object:
    if isinstance(value, str):
        return clip(value, MAX_TEXT)
    if isinstance(value, list):
        return [_clipped(item) for item in value[:MAX_ITEMS]]
    if isinstance(value, dict):
        # An error map has a bounded size, and cannot be drawn once it is cut.
        return {key: item if key == "map" else _clipped(item) for key, item in value.items()}
    return value


class FairSample:
    """Keeps the first `depth` records of every kind, and lowers `depth` to stay within a size.

    So a rare kind of result is listed however many common ones came before it.
    """

    def __init__(self, budget: int) -> None:
        self.depth = sys.maxsize
        self.size = 0
        self._budget = budget
        self._ranks: list[list[bytes]] = []  # the first record of every kind, the second of every kind, ...

    def add(self, rank: int, record: msgspec.Struct) -> None:
        """`rank` counts the earlier records of this one's kind."""
        if rank >= self.depth:
            return
        encoded = clipped_json(record)
        while rank >= len(self._ranks):
            self._ranks.append([])
        self._ranks[rank].append(encoded)
        self.size += len(encoded) + 1
        if self.size > self._budget:
            self.fit(self._budget)

    def fit(self, budget: int) -> None:
        while self.size > budget and self._ranks:
            deepest = self._ranks[-1]
            self.depth = min(self.depth, len(self._ranks) - 1)
            if deepest:
                self.size -= len(deepest.pop()) + 1
            else:
                self._ranks.pop()

    def records(self) -> list[bytes]:
        return [encoded for rank in self._ranks for encoded in rank]


def share_out(budget: int, samples: list[FairSample]) -> None:
    """Give the samples equal parts of the budget; what a small one does not use goes to the others."""
    for index, sample in enumerate(sorted(samples, key=lambda sample: sample.size)):
        sample.fit(budget // (len(samples) - index))
        budget -= sample.size
