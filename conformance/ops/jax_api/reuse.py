"""jax.numpy's declarations: NumPy's function is the specification, and a family's torch answer adds the gradient."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from conformance.declare import (
    ALL,
    INT,
    REAL,
    Array,
    Param,
    Tensor,
    Tensors,
    Unspecified,
    dtype_of,
    may_refuse,
)
from conformance.model.arrays import limits, numpy_dtype
from conformance.model.dtypes import is_inexact
from conformance.model.values import map_leaves
from conformance.ops.jax_api import promotion
from conformance.ops.jax_api.answers import Answers
from conformance.spec import registry
from conformance.spec.borrowing import Borrowed
from conformance.spec.declaration import REQUIRED, Declaration
from conformance.spec.exemptions import Exemption

ANY = (*ALL, "uint32")
ORDERED = (*REAL, "uint32", "bool")
WHOLE = (*INT, "uint32")

_FLUSHED = "Subnormal inputs may count as zero."
_COTANGENTS = "A complex gradient is the conjugate of what jax.vjp gives for the conjugate cotangent."
_NOT_OPERANDS = ("condition", "index", "indices", "sorter")
_SEQUENCES = ("axis", "axes", "source", "destination")


def reuse(
    apis: str,
    family: str,
    signature: Callable[..., Any],
    rule: promotion.Rule | None = promotion.promoted,
    dtypes: Sequence[str] | None = ANY,
    *,
    names: Mapping[str, str] | None = None,
    by_numpy: Callable[..., Any] | None = None,
    doc: str = "",
    in_annex_g: bool = False,
    **options: Any,
) -> None:
    """Declare APIs under `jax.numpy` from the declaration of `paddle.<family>`.

    `signature` has JAX's parameters. Its body is the torch answer, or `...` for the family's. `by_numpy` gets the same
    arguments, and is by default NumPy's function of the first name. Both get the operands at the dtype that `rule`
    makes of their common one; with no rule, as they are. `dtypes` replaces the operands', and `options` are as in `op`.
    `in_annex_g` says that Annex G of C99 defines the function at the complex infinities.
    """
    borrowed = Borrowed(family, signature, names)
    stated = [doc, promotion.STATED.get(rule, "") if rule else "", _FLUSHED]
    if options.get("grad", True):
        stated.append(_COTANGENTS)
    conventions = " ".join(filter(None, stated))
    declaration = borrowed.declaration(borrowed.answer(lambda args: answers.by_torch(args), conventions), options)
    declaration.numpy_answer = borrowed.answer(lambda args: answers.by_numpy(args), conventions)
    declaration.set_options(promotes=rule is not None)

    described = declaration.described
    operands = [name for name, param in described.items() if isinstance(param, Tensor) and name not in _NOT_OPERANDS]
    for name, param in described.items():
        if isinstance(param, Tensor):
            own_dtypes = dtypes if dtypes and name in operands else param.dtypes
            described[name] = replace(param, dtypes=own_dtypes, contiguous=True)
    for name in {"out", "copy", "overwrite_input"} & borrowed.inner.keys():
        described[name] = Param()
    arrays = [name for name, param in described.items() if isinstance(param, Tensor) and not isinstance(param, Tensors)]

    def specification(args: dict[str, Any]) -> Any:
        may_refuse(
            any(isinstance(args[name], list | tuple) for name in arrays if rule), "JAX takes no list for an array"
        )
        bound = borrowed.in_own_order(args)
        for name in _SEQUENCES:
            if isinstance(bound.arguments.get(name), list):
                may_refuse(name == "axis" or "rot90" in apis, "several axes are documented as a tuple, not as a list")
                bound.arguments[name] = tuple(bound.arguments[name])
        try:
            return by_numpy(*bound.args, **bound.kwargs) if by_numpy else _as_numpy(apis.split()[0], bound)
        except np.linalg.LinAlgError as error:
            if any(word in str(error) for word in ("Singular", "definite", "converge", "infs")):
                raise Unspecified(f"JAX raises no error that depends on values, but NumPy says: {error}") from None
            raise

    def gradient_carrier(args: dict[str, Any]) -> Any:
        bound, source = borrowed.in_own_order(args), borrowed.source
        result = signature(*bound.args, **bound.kwargs)
        if result is ... and family:
            # Where JAX says None, as for a norm, the family may spell its default out.
            defaults = {name: value for name, value in source.signature.defaults.items() if value is not REQUIRED}
            given = {name: defaults.get(name) if args[name] is None else args[name] for name in source.params}
            return source.apply(source.torch_answer, given)
        return result

    rounding = declaration.rounding
    unique = rounding.exact or declaration.leeway.either is not None or not operands
    answers = Answers(specification, gradient_carrier, operands, rule, unique, "dtype" in borrowed.inner)
    only_moves = rounding.signed_zeros and not rounding.elementwise  # moving an element does not flush it
    if operands and not only_moves:
        declaration.set_options(undefined=_left_open(declaration, operands, in_annex_g))
    declaration.set_options(either=None)
    for api in apis.split():
        registry.register(declaration.copy(f"jax.numpy.{api}"))


def _as_numpy(name: str, bound: inspect.BoundArguments) -> Any:
    """Call NumPy's function with the arguments that are not at their defaults."""
    module, _, last = name.rpartition(".")
    args, kwargs = [], {}
    for own, parameter in bound.signature.parameters.items():
        value = bound.arguments[own]
        if parameter.kind is parameter.VAR_POSITIONAL:
            args += value
        elif parameter.kind is parameter.POSITIONAL_ONLY or parameter.default is parameter.empty:
            args.append(value)
        elif type(value) is not type(parameter.default) or value != parameter.default:
            kwargs[own] = value
    return getattr(getattr(np, module) if module else np, last)(*args, **kwargs)


def _left_open(declaration: Declaration, operands: Sequence[str], in_annex_g: bool) -> Exemption:
    """Adds to `undefined` what depends on a subnormal number, or on arithmetic with a complex infinity."""
    rounding, undefined = declaration.rounding, declaration.leeway.undefined
    complex_arithmetic = bool(declaration.gradients.grad) and not rounding.exact and not in_annex_g
    reasons = ["JAX may flush a subnormal input to zero"]
    if complex_arithmetic:
        reasons.append("arithmetic on a complex infinity or NaN is not specified")
    if undefined is not None:
        reasons.append(getattr(undefined, "reason", ""))

    def doubtful(array: Array) -> Array:
        smallest = 0 if dtype_of(array) == "float16" else limits(numpy_dtype(dtype_of(array)))[1]
        mask = np.any([(part != 0) & (np.abs(part) < smallest) for part in (array.real, array.imag)], 0)
        if array.dtype.kind == "c" and complex_arithmetic:
            mask = mask | ~np.isfinite(array)
        return mask if rounding.elementwise else mask.any()

    def hook(a: Any) -> Any:
        leaves: list[Any] = []
        map_leaves([getattr(a, name) for name in operands], leaves.append)
        floats = [leaf for leaf in leaves if isinstance(leaf, np.ndarray) and is_inexact(dtype_of(leaf))]
        mask = reduce(np.logical_or, map(doubtful, floats), np.False_)
        own = undefined(a) if undefined else False
        return [item | mask for item in own] if isinstance(own, list | tuple) else own | mask

    return Exemption("; ".join(reasons) if all(reasons) else "", hook)
