"""Counting results by a key, in bounded memory."""

from collections.abc import Hashable

from msgspec import Struct

from conformance.model.records import Result

MAX_ROWS = 1000


class Row(Struct):
    """Results that are told as one line."""

    example: Result
    count: int
    apis: set[str]


class Tally:
    """Past `max_rows` keys, results with a new key add to the total alone."""

    def __init__(self, max_rows: int = MAX_ROWS) -> None:
        self.total = 0
        self.rows: dict[Hashable, Row] = {}  # in the order of their first results
        self._max_rows = max_rows

    def add(self, key: Hashable, result: Result) -> None:
        self.total += 1
        row = self.rows.get(key)
        if row is not None:
            row.count += 1
            if len(row.apis) < MAX_ROWS:
                row.apis.add(result.api)
        elif len(self.rows) < self._max_rows:
            self.rows[key] = Row(result, 1, {result.api})

    def largest(self, limit: int) -> tuple[list[Row], int]:
        """The largest rows, and how many results are in none of them."""
        rows = sorted(self.rows.values(), key=lambda row: -row.count)[:limit]
        return rows, self.total - sum(row.count for row in rows)
