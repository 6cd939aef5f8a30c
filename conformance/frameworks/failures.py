"""Describing an exception that a target raised."""

from __future__ import annotations

import os
import re
import traceback
from collections.abc import Iterable

from conformance.frameworks.target import Target, Unsupported
from conformance.wire.messages import Failure, Phase, Request, Trouble
from conformance.wire.steps import Action

_OUR_FOLDER = os.path.dirname(__file__)
_NATIVE_SITE = re.compile(r"\(at (?:\S*/)?([\w.]+:\d+)\)")  # as in "(at ../phi/kernels/cpu/abs_kernel.cc:31)"
_MOST_CHARACTERS = 4000
_MOST_FRAMES = 12
_TROUBLES = {trouble.value: trouble for trouble in Trouble}


def describe_failure(target: Target, error: BaseException, phase: Phase, request: Request) -> Failure:
    api = request.api
    if phase == Phase.FORWARD and isinstance(error, TypeError):
        error = _of_a_newer_keyword(target, request) or error
    stack = _frames_of(error)
    chain = _chain_of(error)
    # Python wraps an exception that native code left pending in a SystemError, which says nothing about it.
    while isinstance(chain[0], SystemError) and len(chain) > 1:
        del chain[0]
        stack.extend(_frames_of(chain[0]))
    error = chain[0]
    frames = [frame for frame in stack if not frame.filename.startswith(_OUR_FOLDER)]
    text = _text_of(error)
    failure = Failure(_trouble(target, error, phase), phase, type(error).__name__, _with_root(chain)[:_MOST_CHARACTERS])
    failure.declined = isinstance(error, Unsupported)
    failure.traceback = "".join(traceback.format_list(frames[-_MOST_FRAMES:])) + f"{failure.type}: {failure.message}"
    if native := _NATIVE_SITE.search(text):
        failure.site = native.group(1)
    elif frames:
        failure.site = f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}"
    if phase == Phase.FORWARD:
        failure.inside = _inner_op([frame.name for frame in frames], api, target)
    return failure


def _frames_of(error: BaseException) -> list[traceback.FrameSummary]:
    """With no columns, since Python would parse each line to underline them."""
    return [
        traceback.FrameSummary(frame.f_code.co_filename, line, frame.f_code.co_name, lookup_line=False)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]


def lacking_keywords(target: Target, api: str, keywords: Iterable[str]) -> tuple[str, ...]:
    """Those that the target's release surely does not take. A function with no signature may take any."""
    known = target.keywords(api)
    if known is None:
        return ()
    return tuple(keyword for keyword in keywords if keyword not in known)


def _of_a_newer_keyword(target: Target, request: Request) -> Unsupported | None:
    for step in request.steps:
        if step.action not in (Action.CALL, Action.BUILD):
            continue
        if lacking := lacking_keywords(target, step.api, step.kwargs):
            return Unsupported(f"in this release {step.api} has no argument {', '.join(lacking)}")
    return None


def _chain_of(error: BaseException) -> list[BaseException]:
    """The exception and those that led to it, as Python would print them. The root is the last."""
    chain = [error]
    while True:
        last = chain[-1]
        earlier = last.__cause__ if last.__suppress_context__ else last.__context__
        if earlier is None or earlier in chain:
            return chain
        chain.append(earlier)


def _text_of(error: BaseException) -> str:
    return str(error).encode("utf-8", "replace").decode()


def _with_root(chain: list[BaseException]) -> str:
    """The message, with the chain's root on its first line, which is all that most reports show."""
    text = _text_of(chain[0])
    if len(chain) == 1 or isinstance(chain[0], Unsupported):
        return text
    first, newline, rest = text.strip().partition("\n")
    root = _text_of(chain[-1]).strip().partition("\n")[0]
    return f"{first} (from {type(chain[-1]).__name__}: {root}){newline}{rest}"


def _trouble(target: Target, error: BaseException, phase: Phase) -> Trouble:
    if isinstance(error, Unsupported):
        return Trouble.UNSUPPORTED
    if isinstance(error, MemoryError):
        return Trouble.MEMORY
    trouble = _TROUBLES.get(target.classify(error), Trouble.ERROR)
    if trouble == Trouble.ERROR and phase == Phase.SET_UP:
        return Trouble.SET_UP
    return trouble


def _inner_op(functions: list[str], api: str, target: Target) -> str:
    """The deepest public function on a stack, if that is not the API itself."""
    framework, own = api.partition(".")[0], api.rpartition(".")[2]
    if own not in functions:
        return ""
    for name in reversed(functions):
        if name == own:
            break
        for namespace in (framework, f"{framework}.linalg", f"{framework}.nn.functional"):
            try:
                target.resolve(f"{namespace}.{name}")
            except (Unsupported, ImportError):
                continue
            return name
    return ""
