"""The two answers of a jax.numpy API, both at the dtypes that JAX's promotion gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from conformance.declare import Array, Invalid, Unspecified, dtype_of, may_refuse, torch, typed
from conformance.model.arrays import numpy_dtype, rounded, widen
from conformance.model.dtypes import is_inexact
from conformance.model.values import map_leaves
from conformance.ops.families.manipulation.common import working_dtype
from conformance.ops.jax_api import promotion
from conformance.spec.rules import Typed, current_evaluation

Arguments = dict[str, Any]

_REFUSALS = (ValueError, IndexError, TypeError, OverflowError, ZeroDivisionError)


@dataclass
class Answers:
    specification: Callable[[Arguments], Any]  # on NumPy arrays whose floats are float64
    carrier: Callable[[Arguments], Any]  # on torch tensors
    operands: Sequence[str]
    rule: promotion.Rule | None
    unique: bool  # no rounding is involved, so NumPy's values stand
    takes_dtype: bool

    def by_numpy(self, args: Arguments) -> Any:
        named = args["dtype"] if self.takes_dtype else None
        try:
            return self._specified(args, dtype_of, None if named is None else np.dtype(named).name, named_is_wide=True)
        except (TypeError, OverflowError) as error:
            raise ValueError(str(error)) from None

    def _working_dtype(self, args: Arguments, name_of: Callable[[Any], str]) -> str | None:
        found: list[str] = []

        def look(leaf: Any) -> None:
            if leaf is not None:
                found.append(promotion.WEAK.get(type(leaf)) or name_of(leaf))

        map_leaves([args[name] for name in self.operands], look)
        if not (self.rule and found):
            return None
        given = promotion.common(found)
        working = self.rule(given)
        # Integers go straight to a dtype that the call names, and not through the default float.
        named = self.takes_dtype and args["dtype"] is not None
        return "float64" if named and is_inexact(working) and not is_inexact(given) else working

    def _specified(self, args: Arguments, name_of: Callable[[Any], str], named: str | None, named_is_wide: bool) -> Any:
        """NumPy's result, with each array as a Typed. One of a dtype that is only known widened is left plain."""
        dtype = self._working_dtype(args, name_of)
        first = [name_of(leaf) for leaf in _leaves([args[name] for name in self.operands]) if hasattr(leaf, "dtype")]

        def operand(leaf: Any) -> Any:
            if leaf is None or dtype is None:
                return leaf
            if type(leaf) is int and not is_inexact(dtype):
                fits = np.iinfo(dtype).min <= leaf <= np.iinfo(dtype).max
                may_refuse(not fits, f"{leaf} does not fit {dtype}")
            return widen(rounded(leaf, dtype))

        def output(value: Any) -> Any:
            if isinstance(value, Typed) or not isinstance(value, list | tuple | np.ndarray | np.generic):
                return value
            if isinstance(value, list | tuple):
                return [output(item) for item in value]
            if value.dtype.kind not in "fc":
                return typed(value, value.dtype.name)
            if named is not None and named_is_wide:
                return value
            precision = named or dtype or (first[0] if first else "float64")
            return typed(value, (promotion.as_complex if value.dtype.kind == "c" else promotion.real_part)(precision))

        with np.errstate(all="ignore"):
            return output(self.specification(args | {name: map_leaves(args[name], operand) for name in self.operands}))

    def by_torch(self, args: Arguments) -> Any:
        """NumPy decides what is valid, and the outputs' number, dtypes and shapes."""
        named = _name(args["dtype"]) if self.takes_dtype and args["dtype"] is not None else None
        try:
            specified = self._specified(map_values(args, _to_numpy), dtype_of, named, named_is_wide=False)
        except _REFUSALS as refusal:
            try:
                result = self._carried(args)
            except (Invalid, RuntimeError, *_REFUSALS):
                result = ...
            if result is ...:
                raise Invalid(f"NumPy: {refusal}") from None
            may_refuse(True, f"NumPy refuses the call: {refusal}")
            return result
        wanted = _leaves(specified)
        tracked = any(getattr(leaf, "requires_grad", False) for leaf in _leaves(list(args.values())))
        from_torch = [isinstance(item, Typed) and is_inexact(item.dtype) for item in wanted]
        evaluation = current_evaluation()
        refusable, carriers = evaluation.refusable, None
        try:
            result = self._carried(args)
            carriers = None if result is ... else _leaves(result)
        except Unspecified:
            raise
        except (Invalid, RuntimeError, *_REFUSALS) as error:
            if any(from_torch) and tracked:
                raise NotImplementedError(f"torch has no gradient to offer: {error}") from None
        finally:
            evaluation.refusable = refusable  # what Paddle may refuse is no excuse for JAX
        fits = carriers is not None and len(carriers) == len(wanted)
        outputs = []
        for index, item in enumerate(wanted):
            carrier = carriers[index] if carriers and fits and from_torch[index] else None
            if carrier is not None and getattr(carrier, "shape", None) != np.shape(item.value):
                carrier = None
            if carrier is None and from_torch[index] and tracked:
                raise NotImplementedError("torch has no answer of NumPy's shape")
            outputs.append(self._merged(item, carrier) if isinstance(item, Typed) else item)
        return _like(specified, iter(outputs))

    def _carried(self, args: Arguments) -> Any:
        dtype = self._working_dtype(args, lambda leaf: _name(leaf.dtype))

        def operand(leaf: Any) -> Any:
            if leaf is None or dtype is None:
                return leaf
            if isinstance(leaf, torch.Tensor) and is_inexact(_name(leaf.dtype)):
                return leaf.to(working_dtype(dtype))
            return _to_torch(rounded(leaf.numpy() if isinstance(leaf, torch.Tensor) else leaf, dtype), dtype)

        return self.carrier(args | {name: map_leaves(args[name], operand) for name in self.operands})

    def _merged(self, specified: Typed, carrier: Array) -> Array:
        if carrier is None:
            return _to_torch(specified.value, specified.dtype)
        result = carrier.to(working_dtype(specified.dtype), copy=True).resolve_conj().contiguous()
        if self.unique:
            result.detach().copy_(_to_torch(specified.value, specified.dtype))
        return result


def map_values(args: Arguments, change: Callable[[Any], Any]) -> Arguments:
    return {name: map_leaves(value, change) for name, value in args.items()}


def _leaves(value: Any) -> list[Any]:
    nested = isinstance(value, list | tuple) and not isinstance(value, Typed)
    return [leaf for item in value for leaf in _leaves(item)] if nested else [value]


def _like(structure: Any, leaves: Any) -> Any:
    return [_like(item, leaves) for item in structure] if isinstance(structure, list) else next(leaves)


def _name(dtype: Any) -> str:
    return str(dtype).rpartition(".")[2]


def _to_torch(values: Any, dtype: str) -> Array:
    wanted = working_dtype(dtype)
    return torch.from_numpy(np.array(widen(rounded(values, _name(wanted))))).to(wanted)


def _to_numpy(leaf: Any) -> Any:
    """As a NumPy answer gets it."""
    if isinstance(leaf, torch.dtype):
        return widen(np.zeros(0, numpy_dtype(_name(leaf)))).dtype
    if not isinstance(leaf, torch.Tensor):
        return leaf
    wide = leaf
    if leaf.is_complex():
        wide = leaf.cdouble()
    elif leaf.is_floating_point():
        wide = leaf.double()
    array = wide.numpy(force=True)
    array.flags.writeable = False
    current_evaluation().widened(array, _name(leaf.dtype))
    return array
