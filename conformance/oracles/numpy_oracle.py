"""The NumPy answers: computed in float64, rounded to the dtype that the call implies, and forward only."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from conformance.generate.call import Call
from conformance.generate.hooks import plain_arguments
from conformance.model.arrays import Array, dtype_name, inexact, numpy_dtype, rounded, widen
from conformance.model.dtypes import is_complex, is_inexact
from conformance.model.errors import first_line
from conformance.model.outcome import Outcome
from conformance.model.reason import Reason
from conformance.oracles.answers import apply_answer, check_fits, updated_tensors
from conformance.oracles.oracle import AS_IT_IS, Answer, Query, Refusal, refusal_by_declaration, without_sizes
from conformance.spec.declaration import Declaration
from conformance.spec.rules import Evaluation, Invalid, Typed, Unspecified, current_evaluation
from conformance.wire.arrays import flatten

_REAL_PART = {"complex64": "float32", "complex128": "float64"}


class NumpyOracle:
    name = "numpy"

    def evaluate(self, call: Call, query: Query = AS_IT_IS) -> Answer:
        declaration = call.declaration
        if declaration.numpy_answer is None or call.unmodelled:
            raise Refusal(Reason.UNSPECIFIED, call.unmodelled or f"{call.case.api} has no NumPy answer")
        if declaration.choices.random:
            np.random.seed(call.cotangent_seed)
        try:
            with Evaluation() as evaluation:
                result, updated = numpy_result(declaration, call.arguments(query.arrays or call.arrays), query.wide)
        except Exception as error:
            raise _refusal(error) from None
        leaves: list[Any] = []
        structure = flatten(result, lambda value: False, leaves)
        python = [index for index, leaf in enumerate(leaves) if not isinstance(leaf, np.ndarray)]
        outcome = Outcome(structure, [np.asarray(leaf) for leaf in leaves], python)
        for given, new in updated_tensors(declaration, call.bound, updated):
            outcome.changed[given.position] = new
        return Answer(outcome, self, refusable=evaluation.refusable)


NUMPY = NumpyOracle()


def numpy_result(declaration: Declaration, given: Mapping[str, Any], wide: bool = False) -> tuple[Any, list[Any]]:
    """The NumPy answer for arguments whose tensors are arrays, and the new values of updated ones."""
    assert declaration.numpy_answer is not None
    precision = _Precision(declaration, wide)
    with np.errstate(all="ignore"):
        args = plain_arguments(declaration, given, precision.tensor, precision.dtype)
        result, updated = apply_answer(declaration, declaration.numpy_answer, args)
        result, updated = precision.finish(result), precision.finish(updated)
    writes = declaration.effects.writes
    if writes and not wide and isinstance(given[writes], np.ndarray):
        check_fits(declaration, given[writes], first_output(result))
    return result, updated


def first_output(result: Any) -> Any:
    return result[0] if isinstance(result, list | tuple) else result


class _Precision:
    """Widens the arguments of one call, and then rounds its results as those arguments imply."""

    def __init__(self, declaration: Declaration, wide: bool) -> None:
        self._wide = wide  # the results stay wide
        self._native = declaration.numpy_native and not wide
        self._promotes = declaration.calling.promotes
        self._tensors: list[Array] = []
        self._named: list[str] = []

    def tensor(self, array: Array) -> Array:
        self._tensors.append(array)
        seen = (array if self._native else widen(array)).view()
        seen.flags.writeable = False
        current_evaluation().widened(seen, dtype_name(array.dtype))
        return seen

    def dtype(self, name: str) -> Any:
        self._named.append(name)
        if self._native or not is_inexact(name):
            return numpy_dtype(name)
        return numpy_dtype("complex128" if is_complex(name) else "float64")

    def finish(self, value: Any) -> Any:
        if isinstance(value, Typed):
            if self._wide and is_inexact(value.dtype):
                return np.asarray(value.value) + 0.0
            return rounded(value.value, value.dtype)
        if isinstance(value, list | tuple):
            return [self.finish(item) for item in value]
        if not isinstance(value, np.ndarray | np.generic):
            return value
        if self._native or self._wide or value.dtype not in (np.float64, np.complex128):
            return np.asarray(value)
        real = self._implied_float()
        if value.dtype.kind == "f":
            return rounded(value, real)
        return rounded(value, "complex128" if real == "float64" else "complex64")

    def _implied_float(self) -> str:
        """That of a `dtype` argument, or else of the tensors, or else float32."""
        floats = [tensor for tensor in self._tensors if inexact(tensor)]
        # In promotion a 0-d tensor gives way to the others, as a Python number does.
        deciding = [tensor for tensor in floats if tensor.ndim or not self._promotes] or floats
        names = [name for name in self._named if is_inexact(name)] or [dtype_name(item.dtype) for item in deciding]
        reals = {_REAL_PART.get(name, name) for name in names}
        if len(reals) == 1:
            return reals.pop()
        return "float64" if "float64" in reals else "float32"


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Invalid | Unspecified):
        return refusal_by_declaration(error)
    if isinstance(error, MemoryError):
        return Refusal(Reason.ORACLE_OUT_OF_MEMORY, str(error))
    said = first_line(error)
    if isinstance(error, ValueError | IndexError | ZeroDivisionError):
        return Refusal(Reason.ORACLE_REFUSED, f"NumPy: {said}", without_sizes(said))
    return Refusal(Reason.ORACLE_FAILED, f"the NumPy answer failed: {said}")
