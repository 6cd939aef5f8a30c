"""The oracle of torch's own APIs: the same call, run eagerly on the CPU inside the judge."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from conformance.execute.client import Request, TargetClient
from conformance.frameworks.execution import BACKWARD, execute
from conformance.frameworks.torch.target import TorchTarget
from conformance.generate.call import Call
from conformance.model.arrays import Array
from conformance.oracles.oracle import Outcome
from conformance.oracles.target_oracle import RemoteOracle


class _InProcess:
    """Takes the place of a target's client."""

    def __init__(self, in_backward: Callable[[bool], None]) -> None:
        self._in_backward = in_backward
        self.target = TorchTarget("cpu", "eager")
        self.target.start()

    def run(self, requests: Sequence[Request]) -> list[dict[str, Any]]:
        try:
            return [execute(self.target, request.message, self._enter) for request in requests]
        finally:
            self._in_backward(False)

    def _enter(self, phase: int) -> None:
        self._in_backward(phase == BACKWARD)


def _request(call: Call) -> Request:
    message, files = call.message()
    return Request(call.message(call.arrays)[0] if files else message, call.case.call, 0, 0)


class EagerOracle(RemoteOracle):
    def __init__(self, in_backward: Callable[[bool], None]) -> None:
        client = _InProcess(in_backward)
        super().__init__("torch", cast(TargetClient, client), _request)
        self._torch = client.target.torch

    def evaluate(self, call: Call, arrays: Sequence[Array] | None = None, **options: Any) -> Outcome:
        self._torch.set_default_dtype(self._torch.float64 if options.get("wide") else self._torch.float32)
        try:
            return super().evaluate(call, arrays, **options)
        finally:
            self._torch.set_default_dtype(self._torch.float32)
