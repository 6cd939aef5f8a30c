"""What a run needs of its lanes, whether they are on this machine or on a cluster."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TypeVar

from conformance.execute.assignment import Assignment
from conformance.execute.tasks import Answer, Task
from conformance.model.run import Side

SomeExecutor = TypeVar("SomeExecutor", bound="Executor")


class Executor(ABC):
    target: Side
    oracle: Side
    framework: str  # the target runs only the APIs under this name; all, if it is empty
    versions: dict[str, str]  # of the judge's libraries
    assignment: Assignment

    def __enter__(self: SomeExecutor) -> SomeExecutor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def ready(self) -> "Executor":
        """Wait for both sides and set the attributes. Raises UsageError if a side cannot start."""

    @abstractmethod
    def map(self, tasks: Iterable[Task[Answer]]) -> Iterator[tuple[Task[Answer], list[Answer]]]:
        """Answer each task once, in the order in which they finish. Calls may nest."""

    @abstractmethod
    def close(self) -> None: ...

    def answer(self, task: Task[Answer]) -> list[Answer]:
        return [answer for _, answers in self.map([task]) for answer in answers]
