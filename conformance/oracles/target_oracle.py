"""A second target as the oracle: another build or device, on any API, with no declaration needed."""

from collections.abc import Callable, Sequence
from typing import Any

from conformance.generate.call import Call
from conformance.model.arrays import widen
from conformance.model.dtypes import ITEM_SIZE, is_complex, is_inexact
from conformance.model.outcome import outcome_of
from conformance.model.reason import Reason
from conformance.model.values import map_leaves
from conformance.oracles.oracle import AS_IT_IS, Answer, Query, Refusal, shared_cotangents, without_sizes
from conformance.oracles.requests import request_for
from conformance.wire.arrays import pack
from conformance.wire.messages import Failure, Named, Phase, Reply, Request, Trouble, WireStep

# Runs the request for a call, which may refer to shared files.
RunRequest = Callable[[Request, Sequence[int], Call], Reply]


class TargetOracle:
    def __init__(self, name: str, run: RunRequest) -> None:
        self.name = name
        self._run = run

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        request, files = _request(call, query)
        if not query.gradients:
            _stop_tracking(request)
        reply = self._run(request, files, call)
        failure = reply.failure
        if failure and failure.phase >= Phase.BACKWARD and reply.outputs is None:
            # It died, and took the results of the earlier phases with it.
            request.second_order = request.infer = False
            if failure.phase == Phase.BACKWARD:
                _stop_tracking(request)
            reply = self._run(request, files, call)
        if reply.outputs is None:
            assert failure is not None
            raise self._refusal(failure)
        outcome = outcome_of(reply)
        outcome.changed = {position: outcome.changed[position] for position in call.updated}
        answer = Answer(outcome, self, reply=reply)
        if failure and outcome.gradients is None:
            answer.backward_error = f"{failure.type}: {failure.message[:200]}"
        if query.gradients and call.tracked:
            answer.cotangents = query.cotangents or shared_cotangents(call, outcome)
        return answer

    def _refusal(self, failure: Failure) -> Refusal:
        reason = Reason.ORACLE_FAILED
        if failure.trouble == Trouble.ERROR:
            reason = Reason.ORACLE_REFUSED
        elif failure.trouble in (Trouble.UNSUPPORTED, Trouble.MIXED_DTYPES):
            reason = Reason.ORACLE_LACKS
        said = f"{failure.type}: {failure.first_line[:300]}"
        return Refusal(reason, f"the oracle, {self.name}: {said}", without_sizes(said))


def _request(call: Call, query: Query) -> tuple[Request, list[int]]:
    arrays = query.arrays
    if query.wide:
        arrays = [widen(array) for array in arrays or call.arrays]
    request, files = request_for(call, arrays)
    if query is not AS_IT_IS:  # the later phases serve only to see whether two builds agree
        request.second_order = request.infer = False
    if query.wide:
        request.steps = [_with_wide_dtypes(step) for step in request.steps]
    if query.cotangents:
        request.cotangents = [None if item is None else pack(item.dtype.name, item) for item in query.cotangents]
    return request, files


def _stop_tracking(request: Request) -> None:
    request.tensors = [tensor._replace(tracked=False) for tensor in request.tensors]


def _with_wide_dtypes(step: WireStep) -> WireStep:
    kwargs = {key: map_leaves(value, _wide_dtype) for key, value in step.kwargs.items()}
    return step._replace(args=map_leaves(step.args, _wide_dtype), kwargs=kwargs)


def _wide_dtype(leaf: Any) -> Any:
    if isinstance(leaf, Named) and leaf.kind == "dtype":
        return Named("dtype", _wide_dtype(leaf.name))
    if not isinstance(leaf, str) or leaf not in ITEM_SIZE or not is_inexact(leaf):
        return leaf
    return "complex128" if is_complex(leaf) else "float64"
