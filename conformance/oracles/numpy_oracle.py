"""The NumPy answers: computed in float64, rounded to the dtype that the call implies, and forward only."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from conformance.generate.call import Call
from conformance.model.arrays import Array, dtype_name, numpy_dtype, rounded, widen
from conformance.model.dtypes import is_complex, is_inexact
from conformance.oracles.answers import answer_call, check_fits, plain_arguments, updated_tensors
from conformance.oracles.oracle import Outcome, Refusal, first_line
from conformance.spec.declaration import Declaration
from conformance.spec.rules import Invalid, Typed, Unspecified, current_evaluation
from conformance.wire.arrays import flatten

_REAL_PART = {"complex64": "float32", "complex128": "float64"}


def numpy_result(declaration: Declaration, given: Mapping[str, Any], wide: bool = False) -> tuple[Any, list[Any]]:
    """The NumPy answer for arguments whose tensors are arrays, and the new values of updated ones."""
    assert declaration.numpy_answer is not None
    native = declaration.numpy_native and not wide
    tensors: list[Array] = []
    named: list[str] = []

    def tensor(array: Array) -> Array:
        tensors.append(array)
        seen = (array if native else widen(array)).view()
        seen.flags.writeable = False
        current_evaluation().widened(seen, dtype_name(array.dtype))
        return seen

    def dtype(name: str) -> Any:
        named.append(name)
        return numpy_dtype(name if native or not is_inexact(name) else "complex128" if is_complex(name) else "float64")

    def finish(value: Any) -> Any:
        if isinstance(value, Typed):
            return (
                rounded(value.value, value.dtype)
                if not (wide and is_inexact(value.dtype))
                else np.asarray(value.value) + 0.0
            )
        if isinstance(value, list | tuple):
            return [finish(item) for item in value]
        if not isinstance(value, np.ndarray | np.generic):
            return value
        if native or wide or value.dtype not in (np.float64, np.complex128):
            return np.asarray(value)
        precision = _precision(named, tensors, declaration.promotes)
        return rounded(
            value, precision if value.dtype.kind == "f" else "complex128" if precision == "float64" else "complex64"
        )

    with np.errstate(all="ignore"):
        args = plain_arguments(declaration, given, tensor, dtype)
        result, updated = answer_call(declaration, declaration.numpy_answer, args)
        result, updated = finish(result), finish(updated)
    if declaration.writes and not wide and isinstance(given[declaration.writes], np.ndarray):
        check_fits(declaration, given[declaration.writes], result[0] if isinstance(result, list) else result)
    return result, updated


def _precision(named: Sequence[str], tensors: Sequence[Array], promotes: bool) -> str:
    floats = [tensor for tensor in tensors if is_inexact(dtype_name(tensor.dtype))]
    # In promotion a 0-d tensor gives way to the others, as a Python number does.
    deciding = [tensor for tensor in floats if tensor.ndim or not promotes] or floats
    names = [name for name in named if is_inexact(name)] or [dtype_name(tensor.dtype) for tensor in deciding]
    reals = {_REAL_PART.get(name, name) for name in names}
    return reals.pop() if len(reals) == 1 else "float64" if "float64" in reals else "float32"


class NumpyOracle:
    name = "numpy"

    def evaluate(
        self,
        call: Call,
        arrays: Sequence[Array] | None = None,
        *,
        wide: bool = False,
        gradients: bool = True,
        cotangents: Sequence[Array | None] | None = None,
    ) -> Outcome:
        declaration = call.declaration
        if declaration is None or declaration.numpy_answer is None or call.unmodelled:
            raise Refusal("unspecified", call.unmodelled or f"{call.case.api} has no NumPy answer")
        try:
            if call.comparison.random:
                np.random.seed(call.cotangent_seed)
            result, updated = numpy_result(declaration, call.arguments(call.arrays if arrays is None else arrays), wide)
        except Invalid as error:
            raise Refusal("invalid", str(error)) from None
        except (Unspecified, MemoryError) as error:
            raise Refusal("unspecified", str(error)) from None
        except (ValueError, IndexError, ZeroDivisionError) as error:
            raise Refusal("refused", f"NumPy: {first_line(error)}") from None
        except Exception as error:
            raise Refusal("failed", f"the NumPy answer failed: {first_line(error)}") from None
        leaves: list[Any] = []
        structure = flatten(result, lambda value: False, leaves)
        python = tuple(index for index, leaf in enumerate(leaves) if not isinstance(leaf, np.ndarray))
        outcome = Outcome(
            structure, [np.asarray(leaf) for leaf in leaves], python, refusable=current_evaluation().refusable
        )
        outcome.oracle = self
        for tensor, new in updated_tensors(declaration, call.bound, updated):
            outcome.changed[call.inputs.index(tensor)] = new
        return outcome
