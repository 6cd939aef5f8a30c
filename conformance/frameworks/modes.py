"""Running a request in a mode, and saying so when the mode did not take effect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from conformance.frameworks.execution import execute
from conformance.frameworks.target import Target
from conformance.wire.arrays import PYTHON

NOT_COMPILED = "not compiled, so run eagerly"
NO_EFFECT = "autocast changed nothing in this call"


def execute_in_mode(target: Target, request: dict[str, Any], enter: Callable[[int], None]) -> dict[str, Any]:
    if target.mode == "eager":
        return execute(target, request, enter)
    if target.mode == "compiled" and request["in place"] and not target.compiles_writes:
        return _not_compiled(_eagerly(target, request, enter), "a compiled call does not write to its inputs")
    reply = execute(target, request, enter)
    error = reply.get("error", {})
    if error.get("category") == "eager only":
        return _not_compiled(_eagerly(target, request, enter), error["message"].strip().partition("\n")[0][:200])
    if target.mode == "amp" and "outputs" in reply and error.get("category") != "sticky":
        # Autocast keeps no record of what it cast, so only the same call without it can tell.
        plain = _eagerly(target, request, enter)
        if plain.get("error", {}).get("category") == "sticky":
            return plain
        if _results(plain) == _results(reply):
            reply["notes"] = [*reply.get("notes", ()), NO_EFFECT]
        else:
            reply["autocast"] = target.autocast_dtype
    return reply


def _eagerly(target: Target, request: dict[str, Any], enter: Callable[[int], None]) -> dict[str, Any]:
    mode, target.mode = target.mode, "eager"
    try:
        return execute(target, request, enter)
    finally:
        target.mode = mode


def _not_compiled(reply: dict[str, Any], why: str) -> dict[str, Any]:
    reply["notes"] = [*reply.get("notes", ()), f"{NOT_COMPILED}: {why}"]
    return reply


def _results(reply: dict[str, Any]) -> list[Any]:
    packed = [*reply.get("outputs", ()), *filter(None, reply.get("gradients", {}).values())]
    return [(dtype, shape, repr(data) if dtype == PYTHON else memoryview(data)) for dtype, shape, data in packed]
