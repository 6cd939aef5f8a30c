"""What a front end asks of a run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from conformance.execute.executor import Executor
from conformance.model.case import BadLine, Case
from conformance.model.records import Result
from conformance.model.settings import Settings
from conformance.results.gate import Gatekeeper

_USUAL_SHRINK_SECONDS = 120.0

# Gets the started engine, which a sweep needs for screening.
CaseStream = Callable[[Executor], Iterable[Case | BadLine]]


def _ignore(result: Result) -> None:
    """Most front ends read the results from the finished folder."""


@dataclass
class Plan:
    settings: Settings
    out: Path = Path("reports/latest")
    gate: Gatekeeper = field(default_factory=Gatekeeper)
    jobs: int | None = None
    select: str | None = None
    shard: tuple[int, int] | None = None  # the index, from 1, and the number of shards
    resume: bool = False
    retest: tuple[str, ...] = ()
    scheduler: str | None = None
    shrink_seconds: float | None = None
    fingerprint: dict[str, object] = field(default_factory=dict)  # other options that a resumed run must match
    may_change: tuple[str, ...] = ()  # settings that it need not match
    observe: Callable[[Result], None] = _ignore  # told of each new result, once that is in the journal
    sources: Sequence[Path] = ()  # the case files
    accumulates: bool = False  # a resumed run's stream holds only further cases, so every earlier result stays
    siblings: Sequence[str] = ()  # other names of the swept APIs, which the run leaves out
    how_to_resume: str = "add --resume"  # in the terms of the front end

    def seconds_to_shrink(self, run_seconds: float) -> float:
        if self.shrink_seconds is not None:
            return self.shrink_seconds
        # A long run finds more groups, so it gets more time.
        return max(_USUAL_SHRINK_SECONDS, run_seconds / 4)

    def share_of(self, cases: int) -> int:
        """About how many of so many cases fall to this run's shard."""
        if self.shard is None:
            return cases
        return cases // self.shard[1]
