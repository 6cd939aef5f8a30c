"""Handing cases to the judges in batches, and writing their results to a journal."""

from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

from conformance.cases.stored import result_for_unreadable
from conformance.execute.executor import Executor
from conformance.execute.tasks import JudgeTask
from conformance.model.case import BadLine, Case
from conformance.model.records import Result
from conformance.results import journal
from conformance.spec.aspects import INVALID

_LARGEST_BATCH = 128
_SMALLEST_BATCH = 8
_BATCH_OF_SLOW_TARGET = 4
_BATCHES_A_LANE = 4  # at least, so that the lanes of a short run finish together


def judge_cases(
    journal_file: Path,
    engine: Executor,
    cases: Iterable[Case | BadLine],
    estimate: int,
    observe: Callable[[Result], None],
    known_failures: Container[str] = (),
) -> None:
    """Append each case's result to the journal, and then tell `observe` of it."""
    # Unbuffered, so that a result survives a kill as soon as it is observed.
    with journal_file.open("ab", buffering=0) as file:

        def record(results: list[Result]) -> None:
            data = memoryview(journal.encode(results))
            while data:
                written = file.write(data)
                data = data[written:]
            for result in results:
                observe(result)

        def readable() -> Iterator[Case]:
            for case in cases:
                if isinstance(case, BadLine):
                    record([result_for_unreadable(case)])
                else:
                    yield case

        tasks = (_task(batch, known_failures) for batch in _batches(readable(), engine, estimate))
        for _, results in engine.map(tasks):
            record(results)


def _task(batch: list[Case], known_failures: Container[str]) -> JudgeTask:
    risky = [case.id for case in batch if case.id in known_failures or INVALID in case.tags]
    return JudgeTask(batch, risky=frozenset(risky))


def _batches(cases: Iterable[Case], engine: Executor, estimate: int) -> Iterator[list[Case]]:
    compiles = engine.assignment.slow
    size = _BATCH_OF_SLOW_TARGET
    if not compiles:
        even_size = estimate // (_BATCHES_A_LANE * engine.assignment.lanes)
        size = max(_SMALLEST_BATCH, min(_LARGEST_BATCH, even_size))
    batch: list[Case] = []
    for case in cases:
        if len(batch) >= size:
            # A full batch still takes a case that can reuse what the target has just compiled.
            may_grow = compiles and len(batch) < _LARGEST_BATCH and _share_a_compilation(batch[-1], case)
            if not may_grow:
                yield batch
                batch = []
        batch.append(case)
    if batch:
        yield batch


def _share_a_compilation(one: Case, other: Case) -> bool:
    return one.api == other.api and _tensor_types(one) == _tensor_types(other)


def _tensor_types(case: Case) -> list[tuple[tuple[int, ...], str]]:
    return [(tensor.shape, tensor.dtype) for tensor in case.tensors()]
