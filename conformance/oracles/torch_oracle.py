"""The torch answers as the oracle, forward and backward."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, numpy_dtype, rounded, widen
from conformance.model.dtypes import is_complex, is_inexact
from conformance.oracles.answers import answer_call, check_fits, plain_arguments, updated_tensors
from conformance.oracles.eager_oracle import EagerOracle
from conformance.oracles.oracle import Outcome, Refusal, first_line, shared_cotangents
from conformance.spec.lazy import torch
from conformance.spec.rules import Invalid, Unspecified, current_evaluation
from conformance.wire.arrays import STORAGE, flatten

_NARROW = ("float16", *STORAGE)
_LIMITATION = re.compile(
    r"not implemented for|dtype|scalar type|data type|Low precision|not supported|doesn't support|does not support"
    r"|only supports?|floating.point|can't be cast|Promotion for|without overflow|'(Half|BFloat16|Bool|Long|Int)'",
    re.IGNORECASE,
)


def to_torch(array: Array) -> Any:
    if not array.flags.c_contiguous:
        array = array.copy()
    name = dtype_name(array.dtype)
    if name in STORAGE:
        return torch.from_numpy(array.view("int16" if name == "bfloat16" else "uint8")).view(getattr(torch, name))
    return torch.from_numpy(array)


def from_torch(tensor: Any) -> Array:
    try:
        return tensor.numpy(force=True)
    except TypeError:
        name = str(tensor.dtype).rpartition(".")[2]
        if name == "complex32":
            return tensor.detach().to(torch.complex64).numpy(force=True)
        bits = tensor.detach().view(torch.int16 if name == "bfloat16" else torch.uint8)
        return bits.numpy(force=True).view(numpy_dtype(name))  # forced, since a zero gradient may have no storage


def gradients_of(outputs: Sequence[Any], cotangents: Sequence[Any], inputs: Sequence[Any]) -> Sequence[Any]:
    """torch.autograd.grad with allow_unused, less its checks, which import SymPy and cost as much as the pass."""
    engine = torch.autograd.Variable._execution_engine
    found: Sequence[Any] = engine.run_backward(
        tuple(outputs), tuple(cotangents), False, False, tuple(inputs), True, False
    )
    return found


class TorchOracle:
    name = "torch"

    def __init__(self, before_backward: Callable[[bool], None]) -> None:
        self._in_backward = before_backward  # so that a death of this process can be put down to the right phase

    @cached_property
    def _eager(self) -> EagerOracle:
        return EagerOracle(self._in_backward)

    def evaluate(
        self,
        call: Call,
        arrays: Sequence[Array] | None = None,
        *,
        wide: bool = False,
        gradients: bool = True,
        cotangents: Sequence[Array | None] | None = None,
    ) -> Outcome:
        if call.case.api.startswith("torch."):
            return self._eager.evaluate(call, arrays, wide=wide, gradients=gradients, cotangents=cotangents)
        arrays = call.arrays if arrays is None else arrays
        gradients = gradients and bool(call.tracked)
        if wide:
            torch.set_default_dtype(torch.float64)
            try:
                return self._attempt(call, [widen(array) for array in arrays], _widest, gradients, cotangents)
            finally:
                torch.set_default_dtype(torch.float32)
        try:
            outcome = self._attempt(call, arrays, _as_named, gradients, cotangents)
            if not outcome.backward_error or not _narrow_dtypes(call):
                return outcome
        except Refusal as refusal:
            if refusal.kind not in ("lacking", "refused") or not _narrow_dtypes(call):
                raise
        return self._in_float32(call, arrays, gradients)

    def _in_float32(self, call: Call, arrays: Sequence[Array], gradients: bool) -> Outcome:
        """torch lacks many kernels for narrow floats: compute wider, and round."""
        named: list[str] = []

        def dtype(name: str) -> Any:
            named.append(name)
            return torch.float32 if name in _NARROW else _as_named(name)

        def narrowed(array: Array) -> Array:
            floats = {name for name in named or [dtype_name(a.dtype) for a in arrays] if "float" in name}
            return rounded(array, floats.pop()) if len(floats) == 1 and array.dtype == np.float32 else array

        wider = [array.astype(np.float32) if dtype_name(array.dtype) in _NARROW else array for array in arrays]
        outcome = self._attempt(call, wider, dtype, gradients, None, narrowed)
        outcome.changed = {index: array.astype(arrays[index].dtype) for index, array in outcome.changed.items()}
        for index, gradient in (outcome.gradients or {}).items():
            outcome.gradients[index] = None if gradient is None else gradient.astype(arrays[index].dtype)  # type: ignore[index]
        return outcome

    def _attempt(
        self,
        call: Call,
        arrays: Sequence[Array],
        dtype: Callable[[str], Any],
        gradients: bool,
        cotangents: Sequence[Array | None] | None,
        narrowed: Callable[[Array], Array] | None = None,
    ) -> Outcome:
        declaration = call.declaration
        if declaration is None or call.unmodelled:
            raise Refusal("unspecified", call.unmodelled or f"{call.case.api} is not declared, so it has no oracle")
        tensors = {id(array): to_torch(array) for array in arrays}
        for array, given in zip(arrays, call.inputs):
            current_evaluation().widened(tensors[id(array)], given.spec.dtype)
        tracked = [tensors[id(arrays[index])].requires_grad_() for index in call.tracked] if gradients else []
        leaves: list[Any] = []
        try:
            if call.comparison.random or call.comparison.normwise:
                torch.default_generator.manual_seed(call.cotangent_seed)
            args = plain_arguments(declaration, call.arguments(arrays), lambda array: tensors[id(array)], dtype)
            result, updated = answer_call(declaration, declaration.torch_answer, args)
            structure = flatten(result, torch.is_tensor, leaves)
            python = tuple([at for at, leaf in enumerate(leaves) if not isinstance(leaf, torch.Tensor | np.ndarray)])
            outputs = [from_torch(leaf) if isinstance(leaf, torch.Tensor) else np.asarray(leaf) for leaf in leaves]
            if declaration.writes and len(call.written) == 1 and dtype is not _widest:
                check_fits(declaration, arrays[call.written[0]], outputs[0])
        except Exception as error:
            raise _refusal(error) from None
        if any(tensor._version for tensor in tensors.values()):
            raise Refusal("failed", "the torch answer changed its inputs")
        outcome = Outcome(structure, [narrowed(output) for output in outputs] if narrowed else outputs, python)
        outcome.oracle, outcome.refusable = self, current_evaluation().refusable
        for tensor, new in updated_tensors(declaration, call.bound, updated):
            outcome.changed[call.inputs.index(tensor)] = from_torch(new)
        if gradients:
            outcome.cotangents = list(cotangents or shared_cotangents(call, outcome.outputs, python))
            self._backward(call, outcome, leaves, tracked)
        return outcome

    def _backward(self, call: Call, outcome: Outcome, leaves: list[Any], tracked: list[Any]) -> None:
        ends, weights = [], []
        for leaf, cotangent in zip(leaves, outcome.cotangents):
            if cotangent is not None and getattr(leaf, "requires_grad", False):
                weight = to_torch(cotangent)
                weight = weight if weight.dtype == leaf.dtype else weight.to(leaf.dtype)
                ends.append(leaf)
                weights.append(weight.real * leaf.detach() if call.comparison.gauge else weight)
        self._in_backward(True)
        try:
            found = gradients_of(ends, weights, tracked) if ends else [None] * len(tracked)
        except (RuntimeError, ValueError, IndexError) as error:
            outcome.backward_error = first_line(error)
            return
        finally:
            self._in_backward(False)
        dense = [None if item is None else from_torch(item.to_dense() if item.is_sparse else item) for item in found]
        outcome.gradients = dict(zip(call.tracked, dense))


def _narrow_dtypes(call: Call) -> bool:
    return any(word in call.case.call for word in ("float16", "float8"))


def _as_named(name: str) -> Any:
    return getattr(torch, name)


def _widest(name: str) -> Any:
    return torch.complex128 if is_complex(name) else torch.float64 if is_inexact(name) else _as_named(name)


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Invalid):
        return Refusal("invalid", str(error))
    if isinstance(error, Unspecified):
        return Refusal("unspecified", str(error))
    text = str(error)
    if isinstance(error, MemoryError) or "can't allocate memory" in text or "size calculation overflowed" in text:
        return Refusal("unspecified", f"too big for the oracle: {first_line(error)}")
    if not isinstance(error, RuntimeError | ValueError | IndexError | AssertionError | ZeroDivisionError):
        return Refusal("failed", f"the torch answer failed: {first_line(error)}")
    lacking = isinstance(error, NotImplementedError) or _LIMITATION.search(text)
    return Refusal("lacking" if lacking else "refused", f"torch: {first_line(error)}")
