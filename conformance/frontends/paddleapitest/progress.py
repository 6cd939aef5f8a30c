"""Which lines are done, which are running, and in which class each case ended."""

from collections.abc import Iterator

from conformance.cases.identity import revise
from conformance.cases.sources import read_call
from conformance.execute.executor import Executor
from conformance.frontends.paddleapitest.classes import class_of, former_class_of
from conformance.frontends.paddleapitest.flags import Flags
from conformance.frontends.paddleapitest.lines import GivenLines
from conformance.frontends.paddleapitest.log_dir import LogDir, as_bytes, as_text, key_of, lines_of
from conformance.model.case import BadLine, Case
from conformance.model.records import Result
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.session.coordinator import is_for_another


def read_line(flags: Flags, text: str, source: str) -> Case | BadLine:
    case = read_call(text, source)
    if flags.forward_only and isinstance(case, Case):
        return revise(case, grad=False)
    return case


class LineProgress:
    """A run knows cases, and PaddleAPITest knows lines. Several lines may spell one case, which runs once."""

    def __init__(self, flags: Flags, log: LogDir, given: GivenLines) -> None:
        self._flags = flags
        self._log = log
        self._given = given
        self._seen: set[int] = set()  # lines that are in the checkpoint, or on their way to it
        self._classes: dict[int, tuple[str, ...]] = {}  # of the cases that have a result, by id
        self._waiting: dict[str, list[bytes]] = {}  # the spellings of each case that is running

    def recall(self, folder: RunFolder) -> bool:
        """Keep the earlier results whose lines are still in the checkpoint. Returns whether there are any."""
        judged = journal.finished_ids(folder) if folder.info_file.exists() else set()
        kept: set[int] = set()
        for line in lines_of(self._log.checkpoint):
            self._seen.add(key_of(line))
            if judged:
                kept.add(int(read_line(self._flags, as_text(line), "").id, 16))
        kept &= judged
        if kept != judged:
            kept |= self._once_unreadable(folder)
        if not kept:
            return False
        if kept != judged:
            journal.reopen(folder, folder.info())
            journal.rewrite(folder, (result for result in folder.results() if int(result.id, 16) in kept))
        for result in folder.results():
            self._classify(result)
        return True

    def _once_unreadable(self, folder: RunFolder) -> set[int]:
        """The results of lines that could not be read. A later release may read one, and so give it another id."""
        ids = {result.call: int(result.id, 16) for result in folder.results() if not result.api}
        texts = (as_text(line).strip() for line in lines_of(self._log.checkpoint))
        return {ids[text] for text in texts if text in ids}

    def count_lines(self) -> tuple[int, int]:
        """How many of the given lines the checkpoint holds, and how many it does not."""
        done = left = 0
        for text, _ in self._lines():
            if key_of(as_bytes(text)) in self._seen:
                done += 1
            else:
                left += 1
        return done, left

    def count_results(self) -> int:
        return len(self._classes)

    def cases(self, engine: Executor) -> Iterator[Case | BadLine]:
        self._log.prepare(self._seen, (as_bytes(text) for text, _ in self._lines()))
        for text, source in self._lines():
            line = as_bytes(text)
            if (key := key_of(line)) in self._seen:
                continue
            self._seen.add(key)
            case = read_line(self._flags, text, source)
            if known := self._classes.get(int(case.id, 16)):
                self._log.record(line, known)
                continue
            if is_for_another(case, engine.framework):
                self._log.record(line, ["skip"])  # the run leaves it out, and counts it
            else:
                self._waiting.setdefault(case.id, []).append(line)
            yield case

    def record(self, result: Result) -> None:
        names = self._classify(result)
        for line in self._waiting.pop(result.id):
            self._log.record(line, names)

    def _classify(self, result: Result) -> tuple[str, ...]:
        name = class_of(result, alone=self._flags.paddle_only, bitwise=self._flags.bitwise_alignment)
        former = former_class_of(result, alone=self._flags.paddle_only)
        names = (name,) if former == name else (name, former)
        self._classes[int(result.id, 16)] = names
        return names

    def _lines(self) -> Iterator[tuple[str, str]]:
        yield from self._given
        for line in lines_of(self._log.retest_queue):
            yield as_text(line), "--retest"
