"""A Dask worker's side of a cluster run: one warm local engine, for as long as the run's coordinator lives."""

import asyncio
import contextlib
import os
import pickle
import queue
import threading
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from conformance.execute.local import LocalExecutor
from conformance.execute.tasks import Task
from conformance.frameworks.registry import framework_flags
from conformance.model.errors import UsageError
from conformance.model.run import Side
from conformance.model.settings import Settings, devices_of

_WATCH_SECONDS = 1.0
_SILENCE_SECONDS = 120.0  # of the scheduler, after which the run is taken to be over


class Profile(NamedTuple):
    """What must be the same on every worker for their verdicts to be one run's."""

    target: Side
    oracle: Side
    framework: str
    versions: dict[str, str]

    def differences(self, other: "Profile", where: str) -> str:
        mine, theirs = self._facts(), other._facts()
        return "; ".join(
            f"{name} is {mine.get(name)} there and {theirs.get(name)} {where}"
            for name in mine | theirs
            if mine.get(name) != theirs.get(name)
        )

    def _facts(self) -> dict[str, str]:
        sides = {"the target's build": self.target, "the oracle's build": self.oracle}
        return {name: f"{side.version} {side.build}".strip() for name, side in sides.items()} | self.versions


class Order(NamedTuple):
    """Sent with every task, so that a worker which joins late needs no introduction."""

    run: str  # also the key that the coordinator holds on the scheduler
    settings: Settings
    flags: dict[str, str]
    profile: Profile | None = None


_hosts: dict[tuple[str, str], "_Host"] = {}
_starting = threading.Lock()


def respond(request: bytes) -> bytes | str:
    """A task's pickled answers, or without a task the worker's profile. Text says why the worker cannot serve."""
    from distributed import get_worker

    order, task = pickle.loads(request)
    worker = get_worker()
    try:
        with _starting:
            key = worker.address, order.run
            host = _hosts[key] = _hosts.get(key) or _Host(order, worker)
        if order.profile is not None and (differences := host.profile.differences(order.profile, "in this run")):
            return differences
        return pickle.dumps((host.profile, host.engine.assignment) if task is None else host.answer(task))
    except (UsageError, OSError) as error:
        return str(error)


class _Host:
    def __init__(self, order: Order, worker: Any) -> None:
        self._run, self._worker = order.run, worker
        self._count = max(worker.state.nthreads, len(devices_of(order.settings.device)))
        with _only_flags(order.flags):
            self.engine = engine = LocalExecutor(order.settings, self._count)
        try:
            engine.ready()
        except BaseException:
            engine.close()
            raise
        self.profile = Profile(engine.target, engine.oracle, engine.framework, engine.versions)
        self._over = threading.Event()
        self._free: queue.SimpleQueue[int] = queue.SimpleQueue()
        for lane in range(self._count):
            self._free.put(lane)
        threading.Thread(target=self._watch, name=order.run, daemon=True).start()

    def answer(self, task: Task[Any]) -> list[Any]:
        lane = self._free.get()
        try:
            return self.engine.answer_in(lane, task, self._over.is_set)
        finally:
            self._free.put(lane)

    def _watch(self) -> None:
        heard = time.monotonic()
        while time.monotonic() - heard < _SILENCE_SECONDS:
            time.sleep(_WATCH_SECONDS)
            with contextlib.suppress(Exception):
                asking = asyncio.run_coroutine_threadsafe(self._is_wanted(), self._worker.loop.asyncio_loop)
                if not asking.result(_SILENCE_SECONDS):
                    break
                heard = time.monotonic()
        with _starting:
            del _hosts[self._worker.address, self._run]
        self._over.set()
        lanes = [self._free.get() for _ in range(self._count)]  # no thread may be in a lane while it closes
        self.engine.close()
        for lane in lanes:
            self._free.put(lane)

    async def _is_wanted(self) -> bool:
        states = await self._worker.scheduler.get_task_status(keys=[self._run])
        return states[self._run] is not None


@contextlib.contextmanager
def _only_flags(flags: Mapping[str, str]) -> Iterator[None]:
    """Processes started meanwhile get the coordinator's flags, which are the ones that `run.json` records."""

    def install(wanted: Mapping[str, str]) -> None:
        for name in framework_flags():
            del os.environ[name]
        os.environ.update(wanted)

    own = framework_flags()
    install(flags)
    try:
        yield
    finally:
        install(own)
