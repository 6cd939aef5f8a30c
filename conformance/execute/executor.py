"""What a run needs of its lanes, whether they are on this machine or on a cluster."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from conformance.execute.recovery import Assignment
from conformance.execute.tasks import Task
from conformance.model.run import Side

E = TypeVar("E", bound="Executor")


class Executor(ABC):
    target: Side
    oracle: Side
    framework: str  # the target runs only the APIs under this name; all, if it is empty
    versions: dict[str, str]  # of the judge's libraries
    assignment: Assignment

    def __enter__(self: E) -> E:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def ready(self) -> "Executor":
        """Wait for both sides and set the attributes. Raises UsageError if a side cannot start."""

    @abstractmethod
    def map(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, list[Any]]]:
        """Answer each task once, in the order in which they finish. Calls may nest."""

    @abstractmethod
    def close(self) -> None: ...

    def answer(self, task: Task) -> list[Any]:
        return [answer for _, answers in self.map([task]) for answer in answers]
