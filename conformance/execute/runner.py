"""Running calls on both sides and comparing them. The oracle works while the target computes beside it."""

import contextlib
import socket
from collections.abc import Sequence
from dataclasses import replace

from conformance.checks.evidence import Effort
from conformance.checks.judgement import Judgement, inconclusive
from conformance.checks.verdict import Comparator
from conformance.execute.assignment import Assignment
from conformance.execute.bundles.records import NotRecorded
from conformance.execute.bundles.replay import Replay
from conformance.execute.client import Response, TargetClient
from conformance.execute.limits import Job, Limits
from conformance.execute.processes import ForkserverGone
from conformance.execute.progress import Progress
from conformance.execute.recovery import Fallback, Stage
from conformance.execute.targets import REFERENCE
from conformance.execute.trial import Trial
from conformance.generate.call import Call
from conformance.generate.ordinary import has_typical_values
from conformance.generate.tensors import SHARED_BYTES
from conformance.model.errors import UsageError, first_line
from conformance.model.reason import Reason
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.opinion import Opinion, consult, stand_in
from conformance.oracles.oracle import AS_IT_IS, FORWARD_ONLY, Oracle, Refusal
from conformance.oracles.target_oracle import TargetOracle
from conformance.oracles.torch_oracle import TorchOracle
from conformance.wire.messages import Reply, Request


class Runner:
    def __init__(self, assignment: Assignment, progress: Progress, forkservers: Sequence[socket.socket]) -> None:
        """`forkservers` are the target's, and the oracle's if that is a target too."""
        settings = assignment.settings
        self._progress = progress
        self._on_cpu = settings.device == "cpu"
        self.limits = Limits(assignment)
        self.target = TargetClient(forkservers[0], progress.waiting)
        self.spare = TargetClient(forkservers[0], progress.waiting)  # for repeats, so that `target` stays warm
        self._comparator = Comparator(settings.tolerance, assignment.max_memory, settings.target == REFERENCE)
        self._oracle: Oracle | None = None
        self.oracle_client: TargetClient | None = None  # where the oracle is itself a target
        self.replay = Replay(settings.bundle) if settings.bundle else None
        if self.replay is not None:
            return
        if settings.oracle_is_remote:
            self.oracle_client = TargetClient(forkservers[1], progress.waiting)
            self._oracle = TargetOracle(settings.oracle, self._run_on_oracle)
        elif settings.oracle == "torch":
            self._oracle = TorchOracle(progress.in_backward)
        elif settings.oracle == "numpy":
            self._oracle = NUMPY

    def run(
        self, calls: Sequence[Call], client: TargetClient, hurry: float | None = None, effort: Effort = Effort.VERDICT
    ) -> list[Trial]:
        """Run and judge calls once. They have their inputs."""
        jobs = [self.limits.job(call, hurry) for call in calls]
        client.submit(jobs)
        if any(call.nbytes >= SHARED_BYTES for call in calls):
            # A large case's two sides take turns, so that their peaks do not add up.
            responses = client.collect()
            self.free_memory(client)
            opinions = [self.consult(call) for call in calls]
        else:
            opinions = [self.consult(call) for call in calls]
            responses = client.collect()
        comparator = replace(self._comparator, effort=effort)
        trials = [self._judged(comparator, *parts) for parts in zip(calls, jobs, opinions, responses)]
        self._progress.waiting()
        return trials

    def free_memory(self, client: TargetClient) -> None:
        """A framework's allocator keeps what it has freed, so after a large case the process goes.

        On another device that memory is not the host's, and a new process would import the framework again.
        """
        if self._on_cpu:
            client.restart()

    def rejudged(self, trial: Trial, response: Response) -> Trial:
        """The trial with another run's response."""
        again = self._judged(self._comparator, trial.call, trial.job, trial.opinion, response)
        self._progress.waiting()
        return again

    def consult(self, call: Call) -> Opinion:
        mishap = self._progress.turn_to(call.case)
        self._progress.enter(Stage.ORACLE)
        if self.replay is not None and mishap.fallback < Fallback.NO_ORACLE:
            return self.replay.opinion(call)
        if self._oracle is None:
            return Opinion(None, Refusal(Reason.NO_ORACLE, "the run has no oracle"))
        if mishap.fallback == Fallback.NONE:
            opinion = consult(self._oracle, call, AS_IT_IS)
        elif mishap.fallback == Fallback.NO_BACKWARD:
            opinion = consult(self._oracle, call, FORWARD_ONLY)
        elif mishap.fallback == Fallback.NUMPY_ONLY:
            opinion = stand_in(call, Refusal(mishap.reason, mishap.text))
        else:
            return Opinion(None, Refusal(mishap.reason, mishap.text))
        if opinion.answer is None:
            return opinion
        if call.unfit:  # a refusal still counts, but an answer for made-up values does not
            return Opinion(None, Refusal(Reason.NO_INPUTS, call.unfit))
        if mishap.fallback:
            opinion.answer.backward_error = mishap.text
        return opinion

    def _judged(self, comparator: Comparator, call: Call, job: Job, opinion: Opinion, response: Response) -> Trial:
        mishap = self._progress.turn_to(call.case)
        self._progress.enter(Stage.COMPARISON)
        judgement: Judgement
        try:
            judgement = comparator.judge(call, opinion, response.reply)
        except (ForkserverGone, UsageError):
            raise
        except NotRecorded as missing:
            judgement = self._without_evidence(call, opinion, response.reply, missing)
        except Exception as error:
            judgement = inconclusive(Reason.COMPARISON_FAILED, f"the comparison failed: {first_line(error)}")
        if mishap.text:
            judgement.notes.append(mishap.text)
        return Trial(call, job, opinion, response, judgement)

    def _without_evidence(self, call: Call, opinion: Opinion, reply: Reply, missing: NotRecorded) -> Judgement:
        """As where there is no memory for the truth: an error that no rounding explains is still one."""
        if missing.too_big and has_typical_values(call):
            with contextlib.suppress(NotRecorded):
                judgement = replace(self._comparator, memory=0).judge(call, opinion, reply)
                if judgement.verdict == "mismatch":
                    return judgement
        return inconclusive(Reason.NOT_RECORDED, str(missing))

    def _run_on_oracle(self, request: Request, files: Sequence[int], call: Call) -> Reply:
        assert self.oracle_client is not None
        (response,) = self.oracle_client.run([self.limits.limited(request, files, call)])
        return response.reply
