"""Asking a judge to record cases."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from conformance.execute.bundles.file import Entry
from conformance.execute.tasks import Task

if TYPE_CHECKING:
    from conformance.execute.judge import Judge


class Recorded(NamedTuple):
    entry: Entry
    problem: str = ""  # why there is neither an answer nor a refusal of an invalid call


@dataclass
class RecordTask(Task[Recorded]):
    def run(self, judge: "Judge") -> list[Recorded]:
        return [judge.recorded(case) for case in self.cases]
