"""A user's reference function as the oracle."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from conformance.frameworks.attached import AttachedTarget
from conformance.frameworks.modes import execute_in_mode
from conformance.generate.call import Call
from conformance.model.arrays import Array, inexact, widen
from conformance.model.outcome import Outcome
from conformance.oracles.oracle import AS_IT_IS, FORWARD_ONLY, Answer, Query, Refusal, shared_cotangents
from conformance.oracles.target_oracle import TargetOracle
from conformance.wire.messages import Reply, Request

_NUDGE = 2.0**-20  # a reference often computes in float32 whatever it is given, and would not see a finer one


class ReferenceOracle:
    name = "the reference"

    def __init__(self, target: AttachedTarget) -> None:
        self._target = target
        self._plain = TargetOracle(self.name, self._run)

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        arrays = query.arrays or call.arrays  # which also makes them contiguous
        query = query._replace(arrays=arrays)
        if query.wide:
            answer = self._in_float64(call, query, arrays)
        elif any(map(is_half, arrays)):
            answer = self._in_float32(call, query, arrays)
        else:
            answer = self._plain.evaluate(call, query)
        answer.oracle = self
        if any(map(_is_narrow, call.arrays)):
            answer.nudge = _NUDGE
        return answer

    def _in_float64(self, call: Call, query: Query, arrays: Sequence[Array]) -> Answer:
        try:
            with self._target.in_float64():
                return self._plain.evaluate(call, query)
        except Refusal:
            # It may hold float32 weights of its own, or be on a device without float64.
            # With no answer for nudged inputs, a sum that cancels would get no allowance.
            narrow = [_as_float32(array, like) for array, like in zip(arrays, call.arrays)]
            return self._plain.evaluate(call, query._replace(arrays=narrow, wide=False))

    def _in_float32(self, call: Call, query: Query, arrays: Sequence[Array]) -> Answer:
        """In half precision the reference may overflow too, which must not excuse the function."""
        wider = [array.astype(np.float32) if is_half(array) else array for array in arrays]
        try:
            forms = self._plain.evaluate(call, FORWARD_ONLY._replace(arrays=arrays)).outcome
        except Refusal:  # it may only lack kernels for this dtype
            forms = self._plain.evaluate(call, FORWARD_ONLY._replace(arrays=wider)).outcome
            half = next(array.dtype for array in arrays if is_half(array))
            forms.outputs = [item.astype(half) if item.dtype == np.float32 else item for item in forms.outputs]
        cotangents = shared_cotangents(call, forms)
        given = [None if item is None else widen(item) for item in cotangents]
        answer = self._plain.evaluate(call, Query(wider, gradients=query.gradients, cotangents=given))
        return replace(answer, outcome=_rounded_like(answer.outcome, forms, arrays), cotangents=cotangents)

    def _run(self, request: Request, files: Sequence[int], call: Call) -> Reply:
        return execute_in_mode(self._target, request, lambda phase: None)


def is_half(array: Array) -> bool:
    return inexact(array) and array.itemsize <= 2


def _is_narrow(array: Array) -> bool:
    return inexact(array) and array.real.itemsize < 8


def _as_float32(array: Array, like: Array) -> Array:
    """`like` is the input as the user gave it."""
    if not inexact(like):
        return array
    return array.astype(np.float32 if is_half(like) else like.dtype)


def _rounded_like(outcome: Outcome, forms: Outcome, inputs: Sequence[Array]) -> Outcome:
    outcome.outputs = [output.astype(form.dtype) for output, form in zip(outcome.outputs, forms.outputs)]
    gradients = outcome.gradients or {}
    for position, gradient in gradients.items():
        if gradient is not None:
            gradients[position] = gradient.astype(inputs[position].dtype)
    return outcome
