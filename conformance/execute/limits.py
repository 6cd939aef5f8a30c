"""How long a target may take over a call, and how much memory it may hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from conformance.execute.assignment import Assignment
from conformance.execute.causes import root_name
from conformance.execute.processes import WRAPPER_SLOWDOWN
from conformance.generate.call import Call
from conformance.generate.tensors import SHARED_BYTES
from conformance.model.case import Case
from conformance.oracles.requests import request_for
from conformance.wire.messages import Request

_SMALL_BYTES = 1 << 20
_AFTER_A_HANG = 1.0  # seconds for a small case of an API that is known to hang
_SLOWEST_PACE = 2000  # elements a second, so that a slow kernel is not taken for one that hangs
_USUAL_SECONDS = 120.0
_COMPILING_SECONDS = 300.0
_FIRST_CALL_FACTOR = 4  # where even an eager call compiles


@dataclass
class Job:
    """A request, with its limits."""

    request: Request
    case: Case
    timeout: float
    memory: int  # the most that the process may hold
    nbytes: int  # of the inputs
    files: Sequence[int] = ()  # large inputs; a job that has some runs in a batch of its own


class Limits:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._hanging: set[str] = set()  # the root names of the APIs that have hung, and so get less time

    def note_hang(self, api: str) -> None:
        self._hanging.add(root_name(api))

    def has_hung(self, api: str) -> bool:
        return bool(self._hanging) and root_name(api) in self._hanging

    def job(self, call: Call, hurry: float | None = None) -> Job:
        """`hurry` is a shorter timeout for a small case, as when shrinking."""
        request, files = request_for(call)
        return self.limited(request, files, call, hurry)

    def limited(self, request: Request, files: Sequence[int], call: Call, hurry: float | None = None) -> Job:
        assignment = self._assignment
        usual = self._usual_timeout(call, hurry)
        if assignment.settings.wrapper:
            usual *= WRAPPER_SLOWDOWN
        timeout = assignment.settings.timeout or usual
        if hurry:
            timeout = min(timeout, usual)
        memory = assignment.max_memory
        if call.nbytes < SHARED_BYTES:  # small cases run in every lane at once
            memory //= assignment.lanes
        return Job(request, call.case, timeout, memory, call.nbytes, files)

    def _usual_timeout(self, call: Call, hurry: float | None) -> float:
        settings, slow = self._assignment.settings, self._assignment.slow
        small = call.nbytes < _SMALL_BYTES and settings.device == "cpu"
        has_hung = self.has_hung(call.case.api)
        if slow and small:
            return _FIRST_CALL_FACTOR * (_AFTER_A_HANG if hurry or has_hung else settings.small_timeout)
        if slow or settings.mode == "compiled":
            return _COMPILING_SECONDS
        if not small:
            return _USUAL_SECONDS * (1 + call.nbytes / 2**30)
        if hurry:
            return hurry
        elements = sum([tensor.spec.size for tensor in call.inputs])
        least = _AFTER_A_HANG if has_hung else settings.small_timeout
        return min(least + elements // _SLOWEST_PACE, _USUAL_SECONDS)
