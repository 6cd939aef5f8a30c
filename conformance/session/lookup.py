"""Finding a case of a finished run, and its script."""

import msgspec
from msgspec.structs import replace

from conformance.execute.local import LocalExecutor
from conformance.explain.task import Explanation, explaining
from conformance.generate import GENERATOR_VERSION
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.settings import Settings
from conformance.results.folder import RunFolder

_MAX_CANDIDATES = 5


def find_result(folder: RunFolder, wanted: str) -> Result:
    """By a case's id, the start of one, its name, or a group's id."""
    folder.info()  # refuses a folder that holds no run
    for group in folder.groups():
        if group.id == wanted:
            return group.example
    candidates: list[Result] = []
    for result in folder.results():
        if result.id == wanted:
            return result
        fits = bool(wanted) and (result.id.startswith(wanted) or result.name == wanted)
        if fits and len(candidates) < _MAX_CANDIDATES:
            candidates.append(result)
    if len(candidates) == 1:
        return candidates[0]
    problem = f"{folder.path} has no single case {wanted!r}"
    if any(wanted in (group.apis or [group.api]) for group in folder.groups()):
        problem += "; for all of that API's failures, add --format unittest"
    if candidates:
        problem += f"; it could be {', '.join(result.id for result in candidates)}"
    raise UsageError(problem)


def shrunk_form(folder: RunFolder, result: Result) -> Result:
    """The result itself, if the run did not shrink its case."""
    for group in folder.groups():
        if group.example.id == result.id and group.shrunk is not None:
            return group.shrunk
    return result


def explanation_of(folder: RunFolder, result: Result, original: bool, target_python: str | None) -> Explanation:
    """The stored script if the case has one. Otherwise the case runs again, as the run ran it."""
    if result.verdict == "invalid":
        raise UsageError(f"{result.id} cannot be run: {result.reason}")
    return _stored_explanation(folder, result, original) or _explain_again(folder, result, target_python)


def _stored_explanation(folder: RunFolder, result: Result, original: bool) -> Explanation | None:
    for group in folder.groups():
        if group.example.id != result.id or (original and group.shrunk):
            continue
        script = folder.script_file(group)
        if script.is_file():
            return Explanation(group.shrunk or result, script.read_text("utf-8"), group.needs)
    return None


def settings_to_repeat(folder: RunFolder, target_python: str | None) -> Settings:
    """With which a case of the run gets the same inputs again."""
    info = folder.info()
    if info.generator_version != GENERATOR_VERSION:
        raise UsageError(f"{folder.path} was run with other input values than this release makes; run the case again")
    settings = msgspec.convert(info.settings, Settings)
    if target_python:
        return replace(settings, target_python=target_python)
    return settings


def _explain_again(folder: RunFolder, result: Result, target_python: str | None) -> Explanation:
    with LocalExecutor(settings_to_repeat(folder, target_python), 1) as engine:
        explanation: Explanation = engine.answer(explaining(result))[0]
    return explanation
