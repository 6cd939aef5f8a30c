"""The example arguments of a user's function: which are tensors, and a declaration that describes them."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from conformance.frameworks.attached import AttachedTarget
from conformance.frameworks.framework import Framework
from conformance.frameworks.registry import framework_named, framework_names
from conformance.model.arrays import Array, inexact, numpy_dtype, widen
from conformance.model.errors import UsageError
from conformance.model.values import map_leaves
from conformance.spec.declaration import Declaration
from conformance.spec.params import ALL, Param, Tensor
from conformance.spec.values import Values

API = "function"  # what cases and scripts call the user's function

_POSITIVE = (0.05, 3.0)

Function = Callable[..., object]


class Examples:
    """A case holds only the tensors. Every other argument stays as the user gave it."""

    def __init__(self, arguments: Sequence[object]) -> None:
        self._arguments = tuple(arguments)
        leaves: list[object] = []
        map_leaves(self._arguments, leaves.append)
        self.framework, self._attached = _framework_of(leaves)
        self._tensors = [leaf for leaf in leaves if self._attached.recognises(leaf)]
        converter = self.target(lambda *arguments: None)
        self.device = converter.device
        self.arrays = [array.view(numpy_dtype(dtype)) for dtype, array in map(converter.to_numpy, self._tensors)]

    def arguments(self, tensors: Sequence[object]) -> tuple[object, ...]:
        """The example arguments, with other tensors."""
        remaining = iter(tensors)

        def replaced(leaf: object) -> object:
            if self._attached.recognises(leaf):
                return next(remaining)
            return leaf

        return tuple(map_leaves(self._arguments, replaced))

    def target(self, function: Function) -> AttachedTarget:
        return self._attached(lambda *tensors: function(*self.arguments(tensors)), self._tensors[0])

    def names(self, function: Function) -> list[str]:
        """One for each tensor: its parameter's, where that is plain."""
        try:
            parameters = inspect.signature(function).bind(*self._arguments).arguments
        except (TypeError, ValueError):
            parameters = {}
        named = [name for name, value in parameters.items() if self._attached.recognises(value)]
        if len(named) == len(self._tensors):
            return named
        return [f"x{position}" for position in range(len(self._tensors))]

    def declaration(self, names: Sequence[str], own_values: bool) -> Declaration:
        """With `own_values`, floats keep the examples' values. Integers always do, since they may be indices."""
        params: dict[str, Param] = {}
        for name, array in zip(names, self.arrays):
            if own_values or not inexact(array):
                params[name] = Tensor(ALL, values=partial(_repeated, array))
            else:
                params[name] = Tensor(ALL, domain=_POSITIVE if is_positive(array) else None)

        def answer(*tensors: object) -> None:
            """Only the signature counts: the user's reference gives the answer."""

        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        answer.__signature__ = inspect.Signature([inspect.Parameter(name, kind) for name in names])  # type: ignore[attr-defined]
        return Declaration(API, answer, params)


def is_positive(array: Array) -> bool:
    """An example with no negative value may be a variance or a probability, so its variants have none."""
    return bool(array.size > 1 and (widen(array).real >= 0).all())


def _repeated(example: Array, v: Values) -> Array:
    return np.resize(example, v.shape)


def _framework_of(leaves: Sequence[object]) -> tuple[Framework, type[AttachedTarget]]:
    for framework in filter(None, map(framework_named, framework_names())):
        if framework.attached is not None and any(map(framework.attached.recognises, leaves)):
            return framework, framework.attached
    kinds = ", ".join(type(leaf).__name__ for leaf in leaves) or "no arguments"
    raise UsageError(f"assert_conforms needs a torch, Paddle or JAX tensor among its examples, and got {kinds}")
