"""Lanes on an existing Dask cluster. Cases and answers travel through the scheduler, so no disk is shared."""

import asyncio
import contextlib
import itertools
import logging
import pickle
import queue
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from conformance.execute.cluster_worker import Order, Profile
from conformance.execute.executor import Executor
from conformance.execute.tasks import Task
from conformance.frameworks.registry import framework_flags
from conformance.generate import GENERATOR_VERSION
from conformance.model.errors import UsageError
from conformance.model.settings import Settings
from conformance.model.version import __version__

_TASKS_A_LANE = 2  # one runs while the next is on its way
_LOOK_SECONDS = 2.0
_RESUBMISSIONS = 3


def _remote_entry() -> Callable[[str, bytes], tuple[str, Any]]:
    """A local function is pickled by value, so the scheduler, which unpickles it, need not have this package."""

    def serve(release: str, request: bytes) -> tuple[str, Any]:
        from distributed import get_worker

        try:
            from conformance.generate import GENERATOR_VERSION as GENERATOR
            from conformance.model.version import __version__ as version

            if (found := f"{version} (input generator {GENERATOR})") != release:
                return get_worker().address, f"it has conformance {found}, and this run has {release}"
            from conformance.execute.cluster_worker import respond
        except ImportError as error:
            return get_worker().address, f"conformance is not installed there ({error})"
        return get_worker().address, respond(request)

    return serve


class ClusterExecutor(Executor):
    """Every thread of every Dask worker is a lane. Workers may come and go during a run."""

    def __init__(self, settings: Settings, address: str) -> None:
        try:
            import dask.config
            import distributed
        except ImportError:
            raise UsageError("--scheduler needs Dask: pip install 'conformance[cluster]'") from None
        self._name = f"the Dask scheduler at {address}"
        self._patience = _seconds(dask.config.get("conformance.worker-wait", 30))
        self._killed = distributed.KilledWorker
        self._order = Order(f"conformance-{uuid.uuid4().hex}", settings, framework_flags())
        self._entry = _remote_entry()
        self._threads: dict[str, int] = {}
        self._looked, self._staffed = 0.0, time.monotonic()
        try:
            self._client = distributed.Client(address, timeout=min(self._patience, 10), set_as_default=False)
        except Exception as error:
            raise UsageError(f"{self._name} cannot be reached: {error}") from None
        # The scheduler forgets this key when the client goes, however it ends. Workers then stop their engines.
        self._lease = self._client.submit(int, key=self._order.run)

    def close(self) -> None:
        # A client that is trying to reconnect logs a long traceback as it is closed.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with contextlib.suppress(OSError):
            self._client.close(timeout=5)

    def ready(self) -> "ClusterExecutor":
        if self._order.profile is not None:
            return self
        while not self._look():
            time.sleep(0.2)
        (first, (profile, assignment)), *others = sorted(
            ((worker, answer) for _, worker, answer in self._stream((None, worker) for worker in list(self._threads))),
            key=lambda pair: pair[0],
        )
        for worker, (other, _) in others:
            if differences := other.differences(profile, f"on {first}"):
                raise UsageError(f"the Dask worker {worker} cannot take part: {differences}")
        assert isinstance(profile, Profile)
        self.target, self.oracle = profile.target, profile.oracle
        self.framework, self.versions = profile.framework, profile.versions
        self.assignment = assignment._replace(lanes=max(1, sum(self._threads.values())))
        self._order = self._order._replace(profile=profile)
        return self

    def map(self, tasks: Iterable[Task[Any]]) -> Iterator[tuple[Task[Any], list[Any]]]:
        self.ready()
        for task, _, answers in self._stream((task, None) for task in tasks):
            assert task is not None
            yield task, answers

    def _stream(
        self, work: Iterator[tuple[Task[Any] | None, str | None]]
    ) -> Iterator[tuple[Task[Any] | None, str, Any]]:
        """Takes tasks, with the worker that each prefers, and gives them with the worker that answered and its answer.

        Dask reruns what a lost worker had. A future leaves `flying` when it is read, so each is answered once.
        """
        flying: dict[Any, tuple[Task[Any] | None, int]] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def submit(task: Task[Any] | None, worker: str | None, tries: int = 0) -> None:
            future = self._submit(task, worker)
            flying[future] = task, tries
            future.add_done_callback(finished.put)

        while True:
            room = _TASKS_A_LANE * max(1, self._look()) - len(flying)
            for task, worker in itertools.islice(work, max(0, room)):
                submit(task, worker)
            if not flying:
                return
            try:
                future = finished.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                continue
            task, tries = flying[future]
            try:
                sender, reply = future.result(timeout=self._patience)
            except self._killed as error:  # Dask blames a task that was on several workers when they were lost
                if tries == _RESUBMISSIONS:
                    raise ConnectionError(f"Dask workers keep dying: {error}") from None
                del flying[future]
                submit(task, None, tries + 1)
            except (TimeoutError, asyncio.TimeoutError):
                future.add_done_callback(finished.put)  # the answer went with its worker, and is being made again
            except (CancelledError, OSError, RuntimeError) as error:
                if future.status == "error":
                    raise UsageError(f"a Dask worker failed: {type(error).__name__}: {error}") from None
                raise self._lost(error) from None
            else:
                del flying[future]
                if isinstance(reply, str):
                    raise UsageError(f"the Dask worker {sender} cannot take part: {reply}")
                yield task, sender, pickle.loads(reply)

    def _submit(self, task: Task[Any] | None, worker: str | None) -> Any:
        try:
            return self._client.submit(
                self._entry,
                f"{__version__} (input generator {GENERATOR_VERSION})",
                pickle.dumps((self._order, task)),
                key=f"conformance-{uuid.uuid4().hex}",
                **({"workers": [worker], "allow_other_workers": True} if worker else {}),
            )
        except Exception as error:
            raise self._lost(error) from None

    def _look(self) -> int:
        """How many lanes the cluster has now."""
        now = time.monotonic()
        if now - self._looked > _LOOK_SECONDS or not self._threads:
            if self._threads:
                self._staffed = now
            try:
                self._threads, self._looked = self._client.nthreads(), now
            except Exception as error:
                raise self._lost(error) from None
            if not self._threads and now - self._staffed > self._patience:
                raise ConnectionError(f"{self._name} has had no workers for {self._patience:g} s")
        return sum(self._threads.values())

    def _lost(self, error: BaseException) -> ConnectionError:
        """An OSError, to which the coordinator adds how to resume."""
        return ConnectionError(f"{self._name} was lost ({type(error).__name__}: {' '.join(str(error).split())[:200]})")


def _seconds(value: Any) -> float:
    from dask.utils import parse_timedelta

    try:
        return float(parse_timedelta(value))
    except (KeyError, TypeError, ValueError, IndexError):
        raise UsageError(f"Dask's setting conformance.worker-wait is {value!r}, not a time such as 30s") from None
