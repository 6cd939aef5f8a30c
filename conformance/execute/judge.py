"""What a judge can do for a task: give results, screen calls, and try one case on behalf of another."""

import contextlib
import fcntl
import socket
import time
from collections.abc import Container, Iterable, Iterator, Sequence

from conformance.checks.evidence import Effort
from conformance.checks.second_order import why_not_twice
from conformance.execute.admission import admit, give_inputs, memory_needed
from conformance.execute.assignment import Assignment
from conformance.execute.bundles.file import Entry
from conformance.execute.bundles.recording import record
from conformance.execute.bundles.records import encode
from conformance.execute.bundles.task import Recorded
from conformance.execute.confirmation import check_stability, confirm
from conformance.execute.diagnosis import diagnosed
from conformance.execute.probing import Prober
from conformance.execute.progress import Progress
from conformance.execute.recovery import Stage
from conformance.execute.runner import Runner
from conformance.execute.tasks import Screening, Timing
from conformance.execute.timing import time_calls
from conformance.execute.trial import Declined, Trial
from conformance.generate.call import Call
from conformance.model.case import Case
from conformance.model.reason import Reason
from conformance.model.records import Result
from conformance.spec.declaration import REQUIRED
from conformance.wire.marker import Marker

_BATCH_BYTES = 1 << 23
_ASKED_FOR_SECOND_ORDER = 2  # cases of an API; if the target has none for these, a sweep asks no more
_BIG_BYTES = 1 << 29  # a case that needs this much waits until no other lane has one


class Judge:
    def __init__(self, assignment: Assignment, marker: Marker, lock: int, forkservers: Sequence[socket.socket]) -> None:
        self.assignment = assignment
        self.progress = Progress(marker)
        self.runner = Runner(assignment, self.progress, forkservers)
        self.prober = Prober(assignment, self.progress, self.runner)
        self._lock = lock

    def results(self, cases: Sequence[Case], risky: Container[str] = ()) -> list[Result]:
        """`risky` holds the ids of cases that may corrupt the target. They run last, and its process then ends."""
        by_id = {result.id: result for result in self._results(case for case in cases if case.id not in risky)}
        if risky:
            by_id |= {result.id: result for result in self._results(case for case in cases if case.id in risky)}
            self.runner.target.restart()
        return [by_id[case.id] for case in cases]

    def screenings(self, cases: Sequence[Case]) -> list[Screening]:
        screenings = [self._screen(case) for case in cases]
        twice = [at for at, case in enumerate(cases) if case.order == 2 and screenings[at].validity == "valid"]
        asked, rest = twice[:_ASKED_FOR_SECOND_ORDER], twice[_ASKED_FOR_SECOND_ORDER:]
        if rest and all(self._lacks_second_order(cases[at]) for at in asked):
            for at in rest:
                screenings[at] = Screening("pointless")
        return screenings

    def lacking_keywords(self, case: Case) -> tuple[str, ...]:
        call = admit(case, self.assignment, self.progress)
        if isinstance(call, Declined):
            return ()
        declaration = call.declaration
        optional = [name for name, default in declaration.signature.defaults.items() if default is not REQUIRED]
        job = self.runner.limits.job(call)
        job.request.keywords = tuple(filter(None, (declaration.calling.renamed.get(name, name) for name in optional)))
        if not job.request.keywords:
            return ()
        return self.runner.target.run([job])[0].reply.lacking

    def _lacks_second_order(self, case: Case) -> bool:
        return self.probe(case).judgement.verdict == "unsupported"

    def probe(self, case: Case, hurry: float | None = None, effort: Effort = Effort.VERDICT) -> Trial | Declined:
        """One try of a case, with no repeat. `hurry` is a shorter timeout."""
        call = admit(case, self.assignment, self.progress)
        if isinstance(call, Declined):
            return call
        with self._room_for(call):
            return self._give_inputs(call) or self.runner.run([call], self.runner.spare, hurry, effort)[0]

    def timings(self, cases: Sequence[Case]) -> list[Timing | None]:
        """None for steps whose values are read between them, since the reading would be timed too."""
        admitted = (admit(case, self.assignment, self.progress) for case in cases)
        calls = (call for call in admitted if isinstance(call, Call) and not call.observes)
        by_id: dict[str, Timing | None] = {}
        for batch in _batches(calls):
            with self._room_for(batch[0]):
                ready = [call for call in batch if self._give_inputs(call) is None]
                by_id |= zip((call.case.id for call in ready), time_calls(self.runner, ready))
        self.progress.waiting()
        return [by_id.get(case.id) for case in cases]

    def recorded(self, case: Case) -> Recorded:
        """With gradients, whatever this run's target is: the one that will be judged may have them."""
        call = admit(case, self.assignment._replace(gradients=True), self.progress)
        if isinstance(call, Declined):
            return Recorded(Entry(case), call.judgement.reason)
        with self._room_for(call):
            if declined := give_inputs(call, self.progress):
                return Recorded(Entry(case), declined.judgement.reason)
            opinion = self.runner.consult(call)
            self.progress.enter(Stage.COMPARISON)
            made, evaluations = record(call, opinion, self.assignment.max_memory)
            entry = Entry(case, encode(made), encode(evaluations))
        self.progress.waiting()
        answer, refusal = opinion
        if answer is None and refusal is not None and not opinion.invalid:
            return Recorded(entry, refusal.why)
        return Recorded(entry)

    def _give_inputs(self, call: Call) -> Declined | None:
        declined = give_inputs(call, self.progress)
        if declined is None and self.runner.replay is not None:
            self.runner.replay.restore_inputs(call)
        return declined

    def _results(self, cases: Iterable[Case]) -> Iterator[Result]:
        declined: list[Result] = []

        def calls() -> Iterator[Call]:
            for case in cases:
                call = admit(case, self.assignment, self.progress)
                if isinstance(call, Declined):
                    declined.append(call.result())
                else:
                    yield call

        for batch in _batches(calls()):
            yield from self._run_batch(batch)
        yield from declined

    def _run_batch(self, calls: list[Call]) -> list[Result]:
        results, ready = [], []
        with self._room_for(calls[0]):
            for call in calls:
                if declined := self._give_inputs(call):
                    results.append(declined.result())
                else:
                    ready.append(call)
            trials = self.runner.run(ready, self.runner.target)
            confirm(self.runner, trials)
            check_stability(self.runner, trials, self.assignment.settings)
            return results + [diagnosed(trial, self.prober) for trial in trials]

    @contextlib.contextmanager
    def _room_for(self, call: Call) -> Iterator[None]:
        if memory_needed(call) < _BIG_BYTES:
            yield
            return
        while not self._take_lock():
            self.progress.waiting()
            time.sleep(0.05)
        try:
            yield
        finally:
            self.runner.free_memory(self.runner.target)
            fcntl.lockf(self._lock, fcntl.LOCK_UN)

    def _take_lock(self) -> bool:
        try:
            fcntl.lockf(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def _screen(self, case: Case) -> Screening:
        """What cannot be screened counts as valid, so that the run itself reports it."""
        call = admit(case, self.assignment, self.progress)
        if isinstance(call, Declined) or call.nbytes > _BATCH_BYTES or give_inputs(call, self.progress):
            return Screening("valid")
        # With no gradients on the target, as when a sweep is only written out, nothing is known of this.
        if case.order == 2 and self.assignment.gradients and why_not_twice(call):
            return Screening("pointless")
        call.tracked = []
        answer, refusal = self.runner.consult(call)
        if refusal is None or refusal.reason in (Reason.ORACLE_FAILED, Reason.NO_INPUTS):
            return Screening("valid")
        if refusal.reason is Reason.ORACLE_LACKS and answer is not None:
            return Screening("valid")
        if refusal.reason is Reason.INVALID_CALL:
            return Screening("invalid", refusal.rule)
        return Screening("unknown", refusal.rule)


def _batches(calls: Iterable[Call]) -> Iterator[list[Call]]:
    """Their inputs are small together, so that a large case runs alone and is freed at once."""
    batch: list[Call] = []
    size = 0
    for call in calls:
        if batch and size + call.nbytes > _BATCH_BYTES:
            yield batch
            batch.clear()  # the caller's name for it would keep the inputs alive
            size = 0
        batch.append(call)
        size += call.nbytes
    if batch:
        yield batch
