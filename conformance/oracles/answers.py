"""Calling a declaration's answer."""

from collections.abc import Mapping
from typing import Any

from conformance.model.arrays import Array
from conformance.spec.declaration import Answer, Declaration
from conformance.spec.rules import Invalid, Unspecified


def apply_answer(declaration: Declaration, answer: Answer, args: dict[str, Any]) -> tuple[Any, list[Any]]:
    """Check the arguments and evaluate an answer. Returns its result, and the new values of updated arguments."""
    for name, param in declaration.described.items():
        param.check(name, args[name], args)
    result = declaration.apply(answer, args)
    count = len(declaration.effects.updates)
    if not count:
        return result, []
    outputs, updated = result[:-count], list(result[-count:])
    if len(outputs) == 1:
        return outputs[0], updated
    return outputs, updated


def updated_tensors(declaration: Declaration, bound: Mapping[str, Any], updated: list[Any]) -> list[tuple[Any, Any]]:
    """Each tensor that the call changes, with its new value. An updated argument may be a list of tensors."""
    pairs: list[tuple[Any, Any]] = []
    for name, new in zip(declaration.effects.updates, updated):
        if new is None or bound[name] is None:
            continue
        if isinstance(new, list):
            pairs += zip(bound[name], new)
        else:
            pairs.append((bound[name], new))
    return pairs


def check_fits(declaration: Declaration, written: Array, result: Array) -> None:
    """An in-place form cannot hold a result of another shape or dtype."""
    if declaration.effects.reshapes:
        return
    if written.shape != result.shape:
        raise Invalid(f"a result of shape {list(result.shape)} cannot be written to one of {list(written.shape)}")
    if written.dtype != result.dtype:
        raise Unspecified(f"what writing a {result.dtype} result to a {written.dtype} tensor does is not documented")
