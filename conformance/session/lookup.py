"""Finding a case of a finished run, and its script."""

from pathlib import Path

import msgspec

from conformance.execute.local import LocalExecutor
from conformance.explain.task import Explanation, explaining
from conformance.generate import GENERATOR_VERSION
from conformance.model.errors import UsageError
from conformance.model.records import Result
from conformance.model.settings import Settings
from conformance.results.folder import RunFolder


def find_result(folder: RunFolder, wanted: str) -> Result:
    """By a case's id, the start of one, its name, or a group's id."""
    folder.info()
    for group in folder.groups():
        if group.id == wanted:
            return group.example
    found: list[Result] = []
    for result in folder.results():
        if result.id == wanted:
            return result
        if len(found) < 5 and wanted and (result.id.startswith(wanted) or result.name == wanted):
            found.append(result)
    if len(found) != 1:
        some = f"; it could be {', '.join(result.id for result in found)}" if found else ""
        raise UsageError(f"{folder.path} has no single case {wanted!r}{some}")
    return found[0]


def explanation_of(folder: RunFolder, result: Result, original: bool, target_python: str | None) -> Explanation:
    """The stored script if the case has one. Otherwise the case runs again, as the run ran it."""
    if result.verdict == "invalid":
        raise UsageError(f"{result.id} cannot be run: {result.reason}")
    for group in folder.groups():
        script = folder.path / "repro" / Path(group.repro).name
        if group.example.id == result.id and script.is_file() and not (original and group.shrunk):
            return Explanation(group.shrunk or result, script.read_text("utf-8"), group.needs)
    info = folder.info()
    if info.generator_version != GENERATOR_VERSION:
        raise UsageError(f"{folder.path} was run with other input values than this release makes; run the case again")
    settings = msgspec.convert(info.settings | ({"target_python": target_python} if target_python else {}), Settings)
    with LocalExecutor(settings, 1) as engine:
        explanation: Explanation = engine.answer(explaining(result))[0]
    return explanation
