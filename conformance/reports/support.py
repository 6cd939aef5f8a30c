"""support.csv: for each API and dtype, how many cases passed, failed or were not judged."""

import csv
import io
from collections import Counter, defaultdict
from typing import NamedTuple

from conformance.model.records import UNJUDGED, Result
from conformance.model.text import line


class Row(NamedTuple):
    """The fields are the columns of the file."""

    api: str
    dtype: str  # of the first tensor; empty for a call that has none
    passed: int
    failed: int
    unsupported: int
    inconclusive: int


class Support:
    def __init__(self) -> None:
        self._counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, result: Result) -> None:
        # A call that is rightly refused, and a case that cannot run, say nothing about what the target supports.
        if result.verdict in ("rejected", "invalid"):
            return
        column = "passed"
        if result.failed:
            column = "failed"
        elif result.verdict in UNJUDGED:
            column = result.verdict
        self._counts[result.api, result.dtype][column] += 1

    def rows(self) -> list[Row]:
        return [
            Row(line(api), line(dtype), *(counts[column] for column in Row._fields[2:]))
            for (api, dtype), counts in sorted(self._counts.items())
        ]

    def as_csv(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([Row._fields, *self.rows()])
        return text.getvalue().encode()
