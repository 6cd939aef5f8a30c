"""`--time`: once every case is judged, the passing ones are timed, with all other lanes idle."""

from collections.abc import Callable, Iterator
from itertools import islice

from conformance.cases.stored import case_of
from conformance.execute.executor import Executor
from conformance.execute.tasks import TimeTask
from conformance.model.records import Result
from conformance.results import journal
from conformance.results.folder import RunFolder

_BATCH = 32


def time_passes(folder: RunFolder, engine: Executor, status: Callable[[str], None]) -> None:
    def timed() -> Iterator[Result]:
        results, count = folder.results(), 0
        while batch := list(islice(results, _BATCH)):
            passes = [result for result in batch if result.verdict == "pass" and not result.seconds]
            if passes:
                count += len(passes)
                status(f"timing: {count:,} cases")
                for result, timing in zip(passes, engine.answer(TimeTask([case_of(result) for result in passes]))):
                    if timing is not None:
                        result.seconds, result.seconds_range = timing
            yield from batch

    journal.rewrite(folder, timed())
