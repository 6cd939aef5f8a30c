"""Progress on stderr: a bar on a terminal, and occasional plain lines elsewhere."""

import os
import sys
from contextlib import ExitStack
from time import monotonic
from typing import TYPE_CHECKING

from conformance.model.records import Result
from conformance.model.text import duration, line, log_line

if TYPE_CHECKING:
    from rich.console import RenderableType

FIRST_LINE_SECONDS = 5.0
LONGEST_GAP_SECONDS = 60.0


class Progress:
    """`total` is an estimate, and may be changed while the run goes on; 0 means unknown."""

    def __init__(self, total: int) -> None:
        self.total = total
        self._done = 0
        self._failed = 0
        self._status = ""
        self._started = monotonic()
        self._gap = FIRST_LINE_SECONDS
        self._next_line = self._started + self._gap
        self._bar = ExitStack()

    def __enter__(self) -> "Progress":
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            from rich.console import Console
            from rich.live import Live

            # Live redraws from a thread of its own, so the clock moves while a case hangs.
            console = Console(stderr=True)
            self._bar.enter_context(
                Live(console=console, get_renderable=self._draw, transient=True, redirect_stdout=False)
            )
            self._next_line = float("inf")
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.close()

    def advance(self, result: Result) -> None:
        self._done += 1
        self._status = ""
        if result.verdict != "pass" and result.failed:  # the first test spares most results a call
            self._failed += 1
        if monotonic() >= self._next_line:
            self._print_line()

    def status(self, text: str) -> None:
        """Name a phase. It is shown until the next result."""
        self._status = line(text, 100)
        if monotonic() >= self._next_line:
            self._print_line()

    def _describe(self) -> str:
        elapsed = monotonic() - self._started
        share = f"{self._done:,}"
        if self._done < self.total:
            share += f" of {self.total:,}"
        parts = [f"{share} cases", f"{self._failed:,} failing", duration(elapsed)]
        if self._status:
            parts.append(self._status)
        elif elapsed > FIRST_LINE_SECONDS and self.total / 100 < self._done < self.total:
            left = elapsed * (self.total - self._done) / self._done
            parts.append(f"about {duration(left)} left")
        return ", ".join(parts)

    def _print_line(self) -> None:
        print(log_line(self._describe()), file=sys.stderr, flush=True)
        self._gap = min(2 * self._gap, LONGEST_GAP_SECONDS)
        self._next_line = monotonic() + self._gap

    def _draw(self) -> "RenderableType":
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        row = Table.grid(padding=(0, 1))
        bar = ProgressBar(total=max(self.total, self._done) or None, completed=self._done, width=24)
        row.add_row(bar, Text(self._describe(), no_wrap=True, overflow="ellipsis"))
        return row
