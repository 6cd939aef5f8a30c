"""One `paddleapitest` command: an ordinary run, whose results also go to PaddleAPITest's files as they come."""

from collections.abc import Iterator
from pathlib import Path

import click

from conformance.cases.sources import read_call
from conformance.execute.executor import Executor
from conformance.frontends.paddleapitest.classes import AloneGate, class_of
from conformance.frontends.paddleapitest.flags import Flags, GivenLines
from conformance.frontends.paddleapitest.log_dir import LogDir, as_bytes, key_of
from conformance.model.case import BadLine, Case
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.results import journal
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.session.coordinator import Plan, execute, is_for_another

_IN_ITS_TERMS = {
    "Start afresh, or in another --out": "Use another --log_dir, or delete its checkpoint.txt to start afresh",
    "add --resume to go on": "run the same command to go on",
    "--out": "--log_dir",
}


def run(flags: Flags, path: Path) -> int:
    with LogDir(path) as log:
        session = _Session(log, GivenLines(flags, log.files), flags.paddle_only)
        settings, jobs = flags.settings()
        plan = Plan(settings, path, AloneGate() if flags.paddle_only else Gatekeeper(), jobs, observe=session.observe)
        # Scripts go on with other GPUs, or with more time for the calls that are left.
        plan.may_change, plan.fingerprint = ("device", "timeout"), {"test_cpu": flags.test_cpu}
        try:
            plan.resume = session.recall(RunFolder(path))
            status = execute(plan, session.cases, session.estimate())
        except UsageError as error:
            message = str(error)
            for ours, theirs in _IN_ITS_TERMS.items():
                message = message.replace(ours, theirs)
            raise UsageError(message) from None
        counts = ", ".join(f"{count:,} {name}" for name, count in log.counts().items() if count)
        click.echo(f"Lines by class: {counts or 'none'}")
    return status


class _Session:
    def __init__(self, log: LogDir, given: GivenLines, alone: bool) -> None:
        self._log, self._given, self._alone = log, given, alone
        self._seen: set[int] = set()  # lines that are in the checkpoint, or on their way to it
        self._classes: dict[int, str] = {}  # of the cases that have a result, by id
        self._waiting: dict[str, list[bytes]] = {}  # the spellings of each case that is running

    def recall(self, folder: RunFolder) -> bool:
        """Keep the earlier results whose lines are still in the checkpoint. Returns whether there are any."""
        with journal.owning(folder):
            journal.check_ours(folder)
            judged = journal.finished_ids(folder) if folder.info_file.exists() else set()
            kept: set[int] = set()
            for line in self._log.checkpointed():
                self._seen.add(key_of(line))
                if judged:
                    kept.add(int(read_call(line.decode("utf-8", "surrogateescape"), "").id, 16))
            kept &= judged
            if kept and kept != judged:
                journal.rewrite(folder, (result for result in folder.results() if int(result.id, 16) in kept))
            for result in folder.results() if kept else ():
                self._classes[int(result.id, 16)] = class_of(result, self._alone)
        return bool(kept)

    def estimate(self) -> int:
        return len(self._classes) + sum(key_of(as_bytes(text)) not in self._seen for text, _ in self._given)

    def cases(self, engine: Executor) -> Iterator[Case | BadLine]:
        self._log.prepare(self._seen, (as_bytes(text) for text, _ in self._given))
        for text, source in self._given:
            line = as_bytes(text)
            if (key := key_of(line)) in self._seen:
                continue
            self._seen.add(key)
            case = read_call(text, source)
            if known := self._classes.get(int(case.id, 16)):
                self._log.record(line, known)
                continue
            if is_for_another(case, engine.framework):
                self._log.record(line, "skip")  # the run leaves it out, and counts it
            else:
                self._waiting.setdefault(case.id, []).append(line)
            yield case

    def observe(self, result: Result) -> None:
        name = self._classes[int(result.id, 16)] = class_of(result, self._alone)
        for line in self._waiting.pop(result.id):
            self._log.record(line, name)
