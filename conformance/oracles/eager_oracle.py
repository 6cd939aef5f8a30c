"""The oracle of torch's own APIs: the same call, run eagerly on the CPU inside the judge."""

from collections.abc import Callable, Sequence

from conformance.frameworks.modes import execute
from conformance.frameworks.torch.target import TorchTarget
from conformance.generate.call import Call
from conformance.oracles.oracle import AS_IT_IS, Answer, Query
from conformance.oracles.target_oracle import TargetOracle
from conformance.oracles.torch_tensors import default_float64
from conformance.wire.messages import Phase, Reply, Request


class EagerOracle(TargetOracle):
    def __init__(self, in_backward: Callable[[bool], None]) -> None:
        super().__init__("torch", self._run_here)
        self._in_backward = in_backward
        self._target = TorchTarget("cpu", "eager")
        self._target.start()

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        if query.arrays is None and any(tensor.file is not None for tensor in call.inputs):
            query = query._replace(arrays=call.arrays)  # in this process, there is no need of shared files
        if not query.wide:
            return super().evaluate(call, query)
        with default_float64():
            return super().evaluate(call, query)

    def _run_here(self, request: Request, files: Sequence[int], call: Call) -> Reply:
        request.second_order = request.infer = False  # eager torch is the truth, and not a build to agree with
        try:
            return execute(self._target, request, lambda phase: self._in_backward(phase >= Phase.BACKWARD))
        finally:
            self._in_backward(False)
