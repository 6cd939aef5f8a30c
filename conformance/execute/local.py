"""Lanes on this machine, and the loop that keeps them busy."""

import os
import select
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from typing import Any

from msgspec.structs import replace

from conformance.execute.assignment import Assignment, JudgeSettings
from conformance.execute.bundles.file import Bundle
from conformance.execute.executor import Executor
from conformance.execute.lane import POLL_SECONDS, Lane
from conformance.execute.processes import Forkserver, ForkserverGone, environment
from conformance.execute.targets import REFERENCE, Role, TargetForkserver, side_of
from conformance.execute.tasks import Answer, Task
from conformance.frameworks.plugins import load_plugins
from conformance.frameworks.registry import framework_named
from conformance.model import memory
from conformance.model.errors import UsageError
from conformance.model.run import Side
from conformance.model.settings import Settings, core_count, devices_of
from conformance.wire import channel


class LocalExecutor(Executor):
    """Owns every process of a run. Creating it starts the imports, and `ready` waits for them."""

    def __init__(self, settings: Settings, jobs: int) -> None:
        self.settings = settings
        devices = devices_of(settings.device)
        self._count = max(jobs, len(devices))
        self._lanes: list[Lane] = []
        self._idle: list[list[Lane]] = []
        threads = max(1, core_count() // (2 * self._count))  # a lane is two processes
        if framework_named(settings.target) is None and settings.target != REFERENCE:
            load_plugins(settings.plugins)  # the target may be a framework that one of them adds
        with ExitStack() as stack:
            needs_torch = settings.oracle == "torch" and not settings.oracle_is_remote and not settings.bundle
            in_judge = asdict(JudgeSettings(needs_torch, threads, list(settings.plugins)))
            module = "conformance.execute.judge_process"
            self._judges = Forkserver(sys.executable, module, in_judge, environment(threads, for_judge=True))
            stack.callback(self._judges.close)

            def start(role: Role) -> TargetForkserver:
                forkserver = TargetForkserver(role, threads, settings.plugins)
                stack.callback(forkserver.close)
                return forkserver

            wrapping = settings.wrapper, settings.wrapper_report
            if settings.wrapper:  # one for each lane, so that a report can only be of that lane's case
                devices = [devices[index % len(devices)] for index in range(self._count)]
            self._targets = [
                start(Role("target", settings.target, settings.target_python, device, settings.mode, *wrapping))
                for device in devices
            ]
            self._oracles = []  # one, if the oracle is itself a target
            if settings.oracle_is_remote:
                name = REFERENCE if settings.oracle == "numpy" else settings.oracle
                self._oracles = [start(Role("oracle", name, settings.oracle_python, settings.oracle_device, "eager"))]
            self._lock = channel.anonymous_file()
            stack.callback(os.close, self._lock)
            self._resources = stack.pop_all()

    def close(self) -> None:
        for lane in self._lanes:
            lane.retire()
        self._resources.close()

    def ready(self) -> "LocalExecutor":
        if self._lanes:
            return self
        settings = self.settings
        target, *_ = [forkserver.greet() for forkserver in self._targets]
        self.target = side_of(target, settings.target, settings.device)
        self.framework = target.framework
        oracles = [forkserver.greet() for forkserver in self._oracles]
        self.versions = self._judge_versions()
        self.oracle = Side(settings.oracle, self.versions.get(settings.oracle, ""))
        if oracles:
            self.oracle = side_of(oracles[0], self._oracles[0].role.name, settings.oracle_device)
        if settings.bundle:
            recorded = Bundle(settings.bundle).manifest.oracle
            self.oracle = replace(recorded, details=recorded.details | {"bundle": os.path.basename(settings.bundle)})
        self.assignment = Assignment(
            settings,
            max_memory=settings.max_memory or memory.default_limit(),
            lanes=self._count,
            gradients=all(side.gradients for side in (target, *oracles)),
            slow=any(side.slow for side in (target, *oracles)),
            framework=target.framework,
            import_paths=tuple(self._targets[0].settings.paths),
        )
        self._idle.append(self._new_lanes())
        return self

    def _judge_versions(self) -> dict[str, str]:
        try:
            greeting = self._judges.first_message(ask=True)
        except ForkserverGone as error:
            raise UsageError(f"the judge cannot start: {error}") from None
        if isinstance(greeting, UsageError):
            raise greeting
        assert isinstance(greeting, dict)
        return greeting

    def _new_lanes(self) -> list[Lane]:
        lanes = []
        for index in range(self._count):
            sides = [self._targets[index % len(self._targets)], *self._oracles]
            descriptors = [self._lock, *(side.control.fileno() for side in sides)]
            lanes.append(Lane(self._judges.control, self.assignment, descriptors))
        self._lanes += lanes
        return lanes

    def map(self, tasks: Iterable[Task[Answer]]) -> Iterator[tuple[Task[Answer], list[Answer]]]:
        """Each call has lanes of its own, so that calls may nest."""
        self.ready()
        lanes = self._idle.pop() if self._idle else self._new_lanes()
        try:
            with _using(lanes):
                yield from _keep_busy(lanes, iter(tasks))
        finally:
            self._idle.append(lanes)

    def answer_in(self, index: int, task: Task[Answer], abandoned: Callable[[], bool]) -> list[Answer]:
        """For threads that own one lane each, in place of `map`."""
        lane = self._lanes[index]
        with _using([lane]):
            while not abandoned():
                if lane.task is None:
                    lane.start(task)
                for _, answers in _finished([lane]):
                    return answers
            raise UsageError("the run was abandoned")


@contextmanager
def _using(lanes: Sequence[Lane]) -> Iterator[None]:
    """A lane that is left in the middle of a task cannot take another, so it is retired."""
    try:
        yield
    except ForkserverGone as error:
        raise UsageError(f"the judges' parent process has died, so no more cases can run. {error}".strip()) from None
    finally:
        for lane in lanes:
            if lane.task is not None:
                lane.retire()


def _keep_busy(lanes: Sequence[Lane], tasks: Iterator[Task[Answer]]) -> Iterator[tuple[Task[Answer], list[Answer]]]:
    # One task is always made ahead, and free lanes start before answers are handed on, so no lane waits for either.
    upcoming = next(tasks, None)
    finished: list[tuple[Task[Answer], list[Answer]]] = []
    while True:
        for lane in lanes:
            if lane.task is None and upcoming is not None:
                lane.start(upcoming)
                upcoming = next(tasks, None)
        yield from finished
        busy = [lane for lane in lanes if lane.task is not None]
        if not busy:
            return
        finished = _finished(busy)


def _finished(busy: Sequence[Lane]) -> list[tuple[Task[Any], list[Any]]]:
    """Wait a moment, and take the answers that have come."""
    poll = select.poll()
    for lane in busy:
        poll.register(lane.fileno(), select.POLLIN)
    poll.poll(POLL_SECONDS * 1000)
    finished = []
    for lane in busy:
        task, answers = lane.task, lane.answers()
        if task is not None and answers is not None:
            finished.append((task, answers))
    return finished
