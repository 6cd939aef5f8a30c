"""The torch answers as the oracle, forward and backward."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from conformance.frameworks.registry import framework_of
from conformance.frameworks.torch import TORCH
from conformance.generate.call import Call
from conformance.generate.hooks import ToDType, plain_arguments
from conformance.model.arrays import Array, dtype_name, rounded, widen
from conformance.model.dtypes import canonical, is_complex, is_float, is_inexact
from conformance.model.errors import first_line
from conformance.model.outcome import Outcome
from conformance.model.reason import Reason
from conformance.model.values import DTypeName, TypeName, map_leaves
from conformance.oracles.answers import apply_answer, check_fits, updated_tensors
from conformance.oracles.eager_oracle import EagerOracle
from conformance.oracles.oracle import (
    AS_IT_IS,
    Answer,
    Cotangents,
    Query,
    Refusal,
    refusal_by_declaration,
    shared_cotangents,
    without_sizes,
)
from conformance.oracles.torch_steps import TorchSteps
from conformance.oracles.torch_tensors import TorchTensor, default_float64, from_torch, gradients_of, to_torch
from conformance.spec.lazy import torch
from conformance.spec.rules import Evaluation, Invalid, Unspecified
from conformance.wire.arrays import STORAGE, flatten
from conformance.wire.steps import OBSERVED

_NARROW = ("float16", *STORAGE)
# torch's words for a dtype that it cannot handle, as opposed to arguments that are wrong.
_LIMITATION = re.compile(
    r"not implemented for|dtype|scalar type|data type|Low precision|not supported|doesn't support|does not support"
    r"|only supports?|floating.point|can't be cast|Promotion for|without overflow|'(Half|BFloat16|Bool|Long|Int)'",
    re.IGNORECASE,
)
_NO_MEMORY = re.compile("can't allocate memory|size calculation overflowed")


class _Graph(NamedTuple):
    """A forward pass, with the tensors that its backward pass needs."""

    answer: Answer
    outputs: list[Any]  # tensors and Python values
    tracked: list[TorchTensor]


class TorchOracle:
    name = "torch"

    def __init__(self, in_backward: Callable[[bool], None] = lambda _: None) -> None:
        self._in_backward = in_backward  # so that a death of this process can be put down to the right phase

    @cached_property
    def _eager(self) -> EagerOracle:
        return EagerOracle(self._in_backward)

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        self._in_backward(False)  # a sign of life, since one comparison may ask for hundreds of evaluations
        if framework_of(call.case.api) is TORCH:
            return self._eager.evaluate(call, query)
        if not call.declared or call.unmodelled:
            why = call.unmodelled or f"{call.case.api} is not declared, so it has no oracle"
            raise Refusal(Reason.UNSPECIFIED, why)
        arrays = query.arrays or call.arrays
        gradients = query.gradients and bool(call.tracked)
        if query.wide:
            with default_float64():
                graph = self._forward(call, [widen(array) for array in arrays], _widest, gradients)
                return self._backward(call, graph, query.cotangents)
        try:
            answer = self._backward(call, self._forward(call, arrays, _as_named, gradients), query.cotangents)
            if not answer.backward_error or not _has_narrow_floats(call):
                return answer
        except Refusal as refusal:
            if refusal.reason not in (Reason.ORACLE_LACKS, Reason.ORACLE_REFUSED) or not _has_narrow_floats(call):
                raise
        return self._in_float32(call, arrays, gradients)

    def _in_float32(self, call: Call, arrays: Sequence[Array], gradients: bool) -> Answer:
        """torch lacks many kernels for narrow floats: compute wider, and round."""
        named: list[str] = []

        def to_dtype(name: str) -> Any:
            named.append(name)
            return _as_named("float32" if name in _NARROW else name)

        wider = [array.astype(np.float32) if dtype_name(array.dtype) in _NARROW else array for array in arrays]
        graph = self._forward(call, wider, to_dtype, gradients)
        outcome = graph.answer.outcome
        floats = set(filter(is_float, named or [dtype_name(array.dtype) for array in arrays]))
        if len(floats) == 1:  # with several, float32 is what they promote to
            (narrow,) = floats
            outcome.outputs = [rounded(item, narrow) if item.dtype == np.float32 else item for item in outcome.outputs]
        answer = self._backward(call, graph, None)
        for by_input in (outcome.changed, outcome.gradients or {}):
            for position, array in by_input.items():
                if array is not None:
                    by_input[position] = array.astype(arrays[position].dtype)
        return answer

    def _forward(self, call: Call, arrays: Sequence[Array], to_dtype: ToDType, gradients: bool) -> _Graph:
        declaration = call.declaration
        tensors = [to_torch(array) for array in arrays]
        tracked = [tensors[position].requires_grad_() for position in call.tracked] if gradients else []
        if call.observes:
            return self._forward_in_steps(call, tensors, tracked, to_dtype)
        by_array = {id(array): tensor for array, tensor in zip(arrays, tensors)}
        outputs: list[Any] = []
        try:
            if declaration.choices.random or declaration.rounding.normwise:
                torch.default_generator.manual_seed(call.cotangent_seed)
            with Evaluation() as evaluation:
                for tensor, given in zip(tensors, call.inputs):
                    evaluation.widened(tensor, given.spec.dtype)
                args = plain_arguments(declaration, call.arguments(arrays), lambda a: by_array[id(a)], to_dtype)
                result, updated = apply_answer(declaration, declaration.torch_answer, args)
            outcome = _outcome(flatten(result, torch.is_tensor, outputs), outputs)
            if declaration.effects.writes and len(call.written) == 1 and to_dtype is not _widest:
                check_fits(declaration, arrays[call.written[0]], outcome.outputs[0])
        except Exception as error:
            raise _refusal(error) from None
        if any(tensor._version for tensor in tensors):
            raise Refusal(Reason.ORACLE_FAILED, "the torch answer changed its inputs")
        for given, new in updated_tensors(declaration, call.bound, updated):
            outcome.changed[given.position] = from_torch(new)
        return _Graph(Answer(outcome, self, refusable=evaluation.refusable), outputs, tracked)

    def _forward_in_steps(
        self, call: Call, tensors: list[TorchTensor], tracked: list[TorchTensor], to_dtype: ToDType
    ) -> _Graph:
        torch.default_generator.manual_seed(call.cotangent_seed)
        try:
            with Evaluation() as evaluation:
                steps = TorchSteps(call, tensors, to_dtype)
                observed, outputs = steps.run()
        except Exception as error:
            raise _refusal(error) from None
        outcome = _outcome(OBSERVED, outputs)
        outcome.observed, outcome.last_result = observed, steps.last_result
        return _Graph(Answer(outcome, self, refusable=evaluation.refusable), outputs, tracked)

    def _backward(self, call: Call, graph: _Graph, cotangents: Cotangents | None) -> Answer:
        answer = graph.answer
        if not graph.tracked:
            return answer
        answer.cotangents = cotangents or shared_cotangents(call, answer.outcome)
        ends, weights = [], []
        for output, cotangent in zip(graph.outputs, answer.cotangents):
            if cotangent is None or not getattr(output, "requires_grad", False):
                continue
            weight = to_torch(cotangent)
            if weight.dtype != output.dtype:
                weight = weight.to(output.dtype)
            if call.declaration.gradients.gauge:
                weight = weight.real * output.detach()
            ends.append(output)
            weights.append(weight)
        self._in_backward(True)
        try:
            found = gradients_of(ends, weights, graph.tracked)
        except (RuntimeError, ValueError, IndexError) as error:
            answer.backward_error = first_line(error)
            return answer
        finally:
            self._in_backward(False)
        answer.outcome.gradients = dict(zip(call.tracked, map(_dense_array, found)))
        return answer


def _outcome(structure: str, outputs: list[Any]) -> Outcome:
    arrays, python = [], []
    for index, output in enumerate(outputs):
        if isinstance(output, torch.Tensor):
            arrays.append(from_torch(output))
            continue
        arrays.append(np.asarray(output))
        if not isinstance(output, np.ndarray):
            python.append(index)
    return Outcome(structure, arrays, python)


def _dense_array(gradient: TorchTensor | None) -> Array | None:
    if gradient is None:
        return None
    return from_torch(gradient.to_dense() if gradient.is_sparse else gradient)


def _has_narrow_floats(call: Call) -> bool:
    """As a tensor's dtype, or as an argument."""
    leaves: list[Any] = [tensor.spec.dtype for tensor in call.inputs]
    map_leaves([call.args, list(call.kwargs.values())], leaves.append)
    names = [leaf.name if isinstance(leaf, DTypeName | TypeName) else leaf for leaf in leaves]
    return any(isinstance(name, str) and canonical(name) in _NARROW for name in names)


def _as_named(name: str) -> Any:
    return getattr(torch, name)


def _widest(name: str) -> Any:
    if is_complex(name):
        return torch.complex128
    return torch.float64 if is_inexact(name) else _as_named(name)


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Invalid | Unspecified):
        return refusal_by_declaration(error)
    said = first_line(error)
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        return Refusal(Reason.ORACLE_OUT_OF_MEMORY, f"too big for the oracle: {said}")
    if not isinstance(error, RuntimeError | ValueError | IndexError | AssertionError | ZeroDivisionError):
        return Refusal(Reason.ORACLE_FAILED, f"the torch answer failed: {said}")
    reason = Reason.ORACLE_REFUSED
    if isinstance(error, NotImplementedError) or _LIMITATION.search(str(error)):
        reason = Reason.ORACLE_LACKS
    return Refusal(reason, f"torch: {said}", without_sizes(said))
