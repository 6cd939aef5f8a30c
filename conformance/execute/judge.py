"""A judge's work: inputs, the oracle and the comparison, while the target computes beside it."""

import contextlib
import fcntl
import socket
from collections.abc import Iterator, Sequence

from conformance.checks.verdict import NUMPY, Answer, Judge, Judgement, consult, stand_in
from conformance.execute.client import Request, TargetClient
from conformance.execute.processes import NurseryGone
from conformance.execute.recovery import Assignment, Handicap, Phase
from conformance.execute.tasks import Screening
from conformance.execute.trial import Trial, why_not_allowed
from conformance.frameworks.registry import find_declaration
from conformance.generate.call import Call
from conformance.generate.tensors import SHARED_BYTES
from conformance.model import memory
from conformance.model.case import Case
from conformance.oracles.oracle import Oracle, Refusal, first_line
from conformance.oracles.target_oracle import RemoteOracle
from conformance.oracles.torch_oracle import TorchOracle
from conformance.spec.rules import Evaluation
from conformance.wire.channel import Marker

_BATCH_BYTES = 1 << 23
_SMALL_BYTES = 1 << 20
_BIG_BYTES = 1 << 29  # a case that needs this much waits until no other lane has one
_AFTER_A_HANG = 1.0  # seconds for a small case of an API that is known to hang
_SLOWEST_PACE = 2000  # elements a second, so that a slow kernel is not taken for one that hangs


class Bench:
    def __init__(self, assignment: Assignment, marker: Marker, lock: int, controls: Sequence[socket.socket]) -> None:
        self.assignment, self.settings = assignment, assignment.settings
        self._marker, self._lock, self._index = marker, lock, 0
        self.target, self.spare = TargetClient(controls[0]), TargetClient(controls[0])
        self.hanging: set[str] = set()
        self.oracle: Oracle = NUMPY
        if self.settings.oracle_is_remote:
            self.oracle = RemoteOracle(self.settings.oracle, TargetClient(controls[1]), self._oracle_request)
        elif self.settings.oracle == "torch":
            self.oracle = TorchOracle(lambda entering: self.mark(Phase.ORACLE_BACKWARD if entering else Phase.ORACLE))
        self._gradients = assignment.gradients and self.settings.oracle != "numpy"
        self._judge = Judge(self.settings.tolerance, assignment.max_memory, self.settings.target == "reference")

    def mark(self, phase: Phase, trial: Trial | None = None) -> None:
        if trial is not None:
            self._index = trial.index
        self._marker.set(self._index, phase)

    def batches(self, trials: Sequence[Trial]) -> Iterator[list[Trial]]:
        """Bind the trials and group those that can run. The others get their verdict here."""
        batch: list[Trial] = []
        size = 0
        for trial in trials:
            call = self.admit(trial)
            if call is None:
                continue
            if batch and size + call.nbytes > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
            batch.append(trial)
            size += call.nbytes
        if batch:
            yield batch

    def admit(self, trial: Trial) -> Call | None:
        case, limit = trial.case, self.assignment.max_memory
        if why := why_not_allowed(case.api, self.settings.allow):
            trial.judgement = Judgement("invalid", why)
            return None
        call = trial.call = Call(case, find_declaration(case.api), self.settings.seed, self._gradients)
        need = memory.needed(call.nbytes, bool(call.tracked))
        if trial.handicap == Handicap.GIVE_UP:
            trial.judgement = Judgement("inconclusive", trial.mishap)
        elif need > limit:
            sizes = f"about {memory.readable_size(need)}, and the limit is {memory.readable_size(limit)}"
            trial.judgement = Judgement("inconclusive", f"too big: it needs {sizes} (--max-memory)")
        return None if trial.judgement else call

    @contextlib.contextmanager
    def room_for(self, batch: Sequence[Trial]) -> Iterator[None]:
        call = batch[0].call
        if call is None or memory.needed(call.nbytes, bool(call.tracked)) < _BIG_BYTES:
            yield
            return
        self.mark(Phase.WAITING)
        fcntl.lockf(self._lock, fcntl.LOCK_EX)
        try:
            yield
        finally:
            self.target.restart()  # a framework's allocator keeps what it has freed
            fcntl.lockf(self._lock, fcntl.LOCK_UN)

    def attempt(self, batch: Sequence[Trial], client: TargetClient, timeout: float | None = None) -> list[Trial]:
        """Run and judge admitted trials once. Returns those that reached the target."""
        ready = [trial for trial in batch if self._prepare(trial, timeout)]
        client.submit([trial.request for trial in ready if trial.request])
        # A large case's two sides take turns, so that their peaks do not add up.
        in_turn = any(trial.call and trial.call.nbytes >= SHARED_BYTES for trial in ready)
        for trial in () if in_turn else ready:
            self._consult(trial)
        self.mark(Phase.WAITING)
        for trial, reply in zip(ready, client.collect()):
            if in_turn:
                client.restart()
                self._consult(trial)
            trial.reply, trial.judgement = reply, self.judged(trial, reply)
        self.mark(Phase.WAITING)
        return ready

    def judged(self, trial: Trial, reply: dict[str, object]) -> Judgement:
        assert trial.call is not None and trial.answer is not None
        self.mark(Phase.COMPARISON, trial)
        try:
            with Evaluation():
                judgement = self._judge.judge(trial.call, trial.answer, reply)
        except NurseryGone:
            raise
        except Exception as error:
            judgement = Judgement("inconclusive", f"the comparison failed: {first_line(error)}")
        if trial.mishap:
            judgement.notes.append(trial.mishap)
        self.mark(Phase.WAITING)
        return judgement

    def screen(self, trial: Trial) -> Screening:
        """Whether the oracles take a call for valid. The target does not run."""
        call = self.admit(trial)
        if call is None or call.nbytes > _BATCH_BYTES or not self._prepare(trial, None):
            return Screening("valid")
        call.tracked = []
        self._consult(trial)
        assert trial.answer is not None
        refusal = trial.answer.refusal
        if refusal is None or refusal.kind == "failed" or (refusal.kind == "lacking" and trial.answer.outcome):
            return Screening("valid")
        return Screening("invalid" if refusal.kind == "invalid" else "unknown", refusal.why)

    def _prepare(self, trial: Trial, timeout: float | None) -> bool:
        call = trial.call
        assert call is not None
        self.mark(Phase.INPUTS, trial)
        try:
            try:
                call.generate()
            except MemoryError:
                raise
            except Exception as error:
                call.generate_plainly(first_line(error))
        except Exception as error:
            trial.judgement = Judgement("inconclusive", f"no inputs could be made: {first_line(error)}")
            return False
        trial.request = self.request(call, timeout)
        return True

    def request(self, call: Call, timeout: float | None = None) -> Request:
        assignment, small = self.assignment, call.nbytes < _SMALL_BYTES
        if assignment.slow and small and self.settings.device == "cpu":  # its first call includes a compilation
            usual = 4 * (_AFTER_A_HANG if timeout or call.case.api in self.hanging else self.settings.small_timeout)
        elif assignment.slow or self.settings.mode == "compiled":
            usual = 300.0
        elif small and self.settings.device == "cpu":
            usual = self.settings.small_timeout + sum(tensor.spec.size for tensor in call.inputs) // _SLOWEST_PACE
            usual = timeout or (_AFTER_A_HANG if call.case.api in self.hanging else min(usual, 120.0))
        else:
            usual = 120.0 + 120 * call.nbytes / 2**30
        limit = self.settings.timeout or usual
        room = assignment.max_memory if call.nbytes >= SHARED_BYTES else assignment.max_memory // assignment.lanes
        message, files = call.message()
        return Request(message, call.case.call, min(limit, usual) if timeout else limit, room, call.nbytes, files)

    def _oracle_request(self, call: Call) -> Request:
        self.mark(Phase.WAITING)
        return self.request(call)

    def _consult(self, trial: Trial) -> None:
        call, handicap = trial.call, trial.handicap
        assert call is not None
        self.mark(Phase.ORACLE, trial)
        if self.settings.oracle == "none":
            answer = Answer(None, Refusal("unspecified", "the run has no oracle"))
        elif handicap >= Handicap.NUMPY_ONLY:
            died = Refusal("failed", trial.mishap)
            answer = stand_in(call, died) if handicap == Handicap.NUMPY_ONLY else Answer(None, died)
        else:
            with Evaluation():
                answer = consult(self.oracle, call, gradients=not handicap)
        if handicap and answer.outcome is not None:
            answer.outcome.backward_error = trial.mishap
        if call.unfit and answer.outcome is not None:
            answer = Answer(None, Refusal("failed", call.unfit))
        trial.answer = answer

    def probe(self, case: Case, like: Trial, timeout: float | None = None) -> Trial:
        """One try of another case, with no repeat, on behalf of the trial `like`."""
        trial = Trial(like.index, case, like.handicap, like.mishap)
        if self.admit(trial) is not None:
            with self.room_for([trial]):
                self.attempt([trial], self.spare, timeout)
        return trial
