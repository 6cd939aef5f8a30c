"""Lanes of one judge and one target each, and the loop that keeps them busy."""

import os
import select
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any

from conformance.execute.executor import Executor
from conformance.execute.processes import Nursery, NurseryGone, Worker, describe_exit
from conformance.execute.recovery import Assignment, Handicap, Phase
from conformance.execute.targets import TargetNursery, environment
from conformance.execute.tasks import Task
from conformance.model import memory
from conformance.model.dtypes import ITEM_SIZE
from conformance.model.errors import UsageError
from conformance.model.run import Side
from conformance.model.settings import Settings, core_count, devices_of
from conformance.wire import channel as parcels

_ORACLE_SECONDS = 60.0  # for one step of a judge on a small case
_JUDGES_GONE = "the judges' parent process has died, so no more cases can run"


class LocalExecutor(Executor):
    """Owns every process of a run. Creating it starts the imports; `ready` waits for them."""

    def __init__(self, settings: Settings, jobs: int) -> None:
        self.settings, devices = settings, devices_of(settings.device)
        self._count = max(jobs, len(devices))
        threads = max(1, core_count() // (2 * self._count))
        self._lanes: list[_Lane] = []
        self._idle: list[list[_Lane]] = []
        with ExitStack() as stack:
            in_judge = {"torch": settings.oracle == "torch" and not settings.oracle_is_remote, "threads": threads}
            in_judge["plugins"] = settings.plugins  # type: ignore[assignment]
            self.judges = Nursery(sys.executable, "conformance.execute.judge_process", in_judge, environment(threads))
            stack.callback(self.judges.close)

            def start(role: str, name: str, python: str | None, device: str, mode: str) -> TargetNursery:
                nursery = TargetNursery(role, name, python, device, mode, threads, settings.plugins)
                stack.callback(nursery.close)
                return nursery

            self._targets = [
                start("target", settings.target, settings.target_python, d, settings.mode) for d in devices
            ]
            self._oracles = []
            if settings.oracle_is_remote:
                name = "reference" if settings.oracle == "numpy" else settings.oracle
                self._oracles = [start("oracle", name, settings.oracle_python, settings.oracle_device, "eager")]
            self.lock = parcels.anonymous_file()
            stack.callback(os.close, self.lock)
            self._resources = stack.pop_all()

    def close(self) -> None:
        for lane in self._lanes:
            lane.retire()
        self._resources.close()

    def ready(self) -> "LocalExecutor":
        """Raises UsageError if a side cannot start. Sets `target`, `oracle`, `framework` and `versions`."""
        if self._lanes:
            return self
        settings = self.settings
        greeting, *_ = [nursery.greet() for nursery in self._targets]
        greeting.side.device = settings.device
        self.target, self.framework = greeting.side, greeting.framework
        remote = [nursery.greet() for nursery in self._oracles]
        self.versions = self._judge_versions()
        self.oracle = remote[0].side if remote else Side(settings.oracle, self.versions.get(settings.oracle, ""))
        limit = settings.max_memory or memory.default_limit()
        gradients = greeting.gradients and all(other.gradients for other in remote)
        self.assignment = Assignment(settings, limit, self._count, gradients, any(g.slow for g in [greeting, *remote]))
        self._idle.append(self._new_lanes())
        return self

    def _new_lanes(self) -> list["_Lane"]:
        for index in range(self._count):
            nurseries = [self._targets[index % len(self._targets)], *self._oracles]
            self._lanes.append(_Lane(self, [nursery.control.fileno() for nursery in nurseries]))
        return self._lanes[-self._count :]

    def _judge_versions(self) -> dict[str, str]:
        try:
            worker = Worker(self.judges.control)
            try:
                worker.send(None, [self.lock])
                hello: dict[str, str] = parcels.receive(worker.channel)[0]
            finally:
                worker.close()
        except (NurseryGone, EOFError):
            raise UsageError(f"the judge cannot start:\n{self.judges.log()[-2000:]}") from None
        if "error" in hello:
            raise UsageError(hello["error"])
        return hello

    def map(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, list[Any]]]:
        """Answer tasks, in the order in which they finish. Each call has lanes of its own, so calls may nest."""
        self.ready()
        lanes = self._idle.pop() if self._idle else self._new_lanes()
        pending = iter(tasks)
        upcoming = next(pending, None)
        finished: list[tuple[Task, list[Any]]] = []
        try:
            while True:
                for lane in lanes:
                    if lane.task is None and upcoming is not None:
                        lane.start(upcoming)
                        upcoming = next(pending, None)
                yield from finished
                busy = [lane for lane in lanes if lane.task is not None]
                if not busy:
                    return
                waiting = select.poll()
                for lane in busy:
                    waiting.register(lane.fileno(), select.POLLIN)
                waiting.poll(50)
                finished = [done for lane in busy if (done := lane.check()) is not None]
        except NurseryGone:
            raise UsageError(_JUDGES_GONE) from None
        finally:
            for lane in lanes:
                if lane.task is not None:
                    lane.retire()
            self._idle.append(lanes)

    def answer_in(self, index: int, task: Task, abandoned: Callable[[], bool]) -> list[Any]:
        """For threads that own one lane each, in place of `map`."""
        lane = self._lanes[index]
        try:
            while not abandoned():
                if lane.task is None:
                    lane.start(task)
                waiting = select.poll()
                waiting.register(lane.fileno(), select.POLLIN)
                waiting.poll(50)
                if (done := lane.check()) is not None:
                    return done[1]
            raise UsageError("the run was abandoned")
        except NurseryGone:
            raise UsageError(_JUDGES_GONE) from None
        finally:
            if lane.task is not None:
                lane.retire()


class _Lane:
    """One judge. When it dies in an oracle, the task runs again with that part of the oracle left out."""

    def __init__(self, engine: LocalExecutor, controls: list[int]) -> None:
        self._engine, self._controls = engine, controls
        self._worker: Worker | None = None
        self.task: Task | None = None
        self._handicaps: dict[int, tuple[Handicap, str]] = {}
        self._unowned_deaths = 0
        self._inspected = 0.0

    def fileno(self) -> int:
        assert self._worker is not None
        return self._worker.channel.fileno()

    def start(self, task: Task) -> None:
        self.task, self._handicaps, self._unowned_deaths = task, {}, 0
        self._send()

    def retire(self) -> None:
        if self._worker is not None:
            self._worker.close()
        self._worker = self.task = None

    def _send(self) -> None:
        if self._worker is None:
            self._worker = Worker(self._engine.judges.control)
            self._worker.send(self._engine.assignment, [self._engine.lock, *self._controls])
        self._worker.send((self.task, self._handicaps))

    def check(self) -> tuple[Task, list[Any]] | None:
        worker, task = self._worker, self.task
        assert worker is not None and task is not None
        if not worker.stirs_within(0):
            if time.monotonic() - self._inspected > 0.05 and (mishap := self._overrun(worker, task)):
                self._recover(worker, task, *mishap)
            return None
        if not worker.has_spoken():
            self._recover(worker, task, f"died ({describe_exit(worker.end())})", Handicap.NONE)
            return None
        answers = parcels.receive(worker.channel)[0]
        self.task = None
        if isinstance(answers, UsageError):
            raise answers
        return task, answers

    def _overrun(self, worker: Worker, task: Task) -> tuple[str, Handicap] | None:
        self._inspected = time.monotonic()
        index, phase, _ = worker.marker.get()
        waited = worker.marker.seconds_unchanged()
        if index < 0 or phase == Phase.WAITING or not waited:
            return None
        assignment = self._engine.assignment
        if memory.over_limit(worker.memory(), assignment.max_memory):
            return f"needed more than {memory.readable_size(assignment.max_memory)}", Handicap.NO_ORACLE
        gigabytes = sum(tensor.size * ITEM_SIZE[tensor.dtype] for tensor in task.cases[index].tensors()) / 2**30
        limit = max(_ORACLE_SECONDS + 600 * gigabytes, assignment.settings.timeout or 0)
        return (f"gave no answer in {limit:.0f} s", Handicap.NONE) if waited > limit else None

    def _recover(self, worker: Worker, task: Task, what: str, at_least: Handicap) -> None:
        index, phase, _ = worker.marker.get()
        log = worker.log()
        self.retire()
        self.task = task
        if index < 0 or phase == Phase.WAITING:  # killed from outside, or a fault of this tool's
            self._unowned_deaths += 1
            if self._unowned_deaths > 3:
                raise UsageError(f"a judge process keeps failing: it {what}\n{log[-3000:]}")
        else:
            skip = {Phase.ORACLE_BACKWARD: Handicap.NO_BACKWARD, Phase.ORACLE: Handicap.NUMPY_ONLY}
            before = self._handicaps.get(index, (Handicap.NONE, ""))[0]
            needed = Handicap.GIVE_UP if phase == Phase.INPUTS else skip.get(Phase(phase), Handicap.NO_ORACLE)
            handicap = Handicap(min(max(before + 1, needed, at_least), Handicap.GIVE_UP))
            where = " in its backward pass" if phase == Phase.ORACLE_BACKWARD else ""
            who = "making the inputs" if phase == Phase.INPUTS else "the oracle"
            self._handicaps[index] = handicap, f"{who} {what}{where}"
        self._send()
