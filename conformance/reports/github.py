"""GitHub Actions: the step summary, and annotations on the case files' lines."""

import os
from pathlib import Path

from conformance.model.text import counted, line, log_line
from conformance.reports.digest import Digest
from conformance.reports.tally import Row
from conformance.results.phrases import message_of, outcome_of
from conformance.results.places import place_of

# GitHub keeps this many annotations of each level from one step, and drops the rest without a word.
MAX_ANNOTATIONS = 10


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def append_step_summary(markdown: str) -> None:
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if path:
        with open(path, "a", encoding="utf-8") as file:
            file.write(markdown + "\n")


def annotations(digest: Digest) -> list[str]:
    """Errors on the lines whose cases break the gate, worst first, and notices of baseline entries that now pass."""
    gate = digest.info.gate
    errors = []
    if not gate.holds:
        errors = _failures(digest)
    level = "notice"
    room = MAX_ANNOTATIONS
    if gate.strict and not gate.holds:
        level = "error"
        room -= len(errors)
    fixed, _ = digest.fixed.largest(room)
    return errors + [_fixed(level, row) for row in fixed]


def _failures(digest: Digest) -> list[str]:
    rows = digest.new_by_source
    if len(rows) <= MAX_ANNOTATIONS:
        return [_failure(row) for row in rows]
    shown = rows[: MAX_ANNOTATIONS - 1]
    rest = counted(digest.new - sum(row.count for row in shown), "more case")
    last = _command("error", "", f"{rest} break the gate", ["The step summary and the report list them."])
    return [*map(_failure, shown), last]


def _failure(row: Row) -> str:
    result = row.example
    lines = [result.call, message_of(result)]
    if row.count > 1:
        lines.append(f"and {counted(row.count - 1, 'more case')} from here")
    return _command("error", result.source, f"{result.api}: {outcome_of(result)}", lines)


def _fixed(level: str, row: Row) -> str:
    result = row.example
    lines = [result.call, f"The baseline lists {counted(row.count, 'case')} that now pass."]
    return _command(level, result.source, f"{result.api}: fixed", lines)


def _command(level: str, source: str, title: str, lines: list[str]) -> str:
    properties = [f"title={_property(title)}"]
    if place := place_of(source):
        properties = [f"file={_property(_in_workspace(place.file))}", f"line={place.line}", *properties]
    message = "%0A".join(_data(text) for text in lines)
    return f"::{level} {','.join(properties)}::{message}"


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def _data(text: str) -> str:
    return log_line(line(text, 500)).replace("%", "%25")


def _in_workspace(path: str) -> str:
    """GitHub finds a file by its path from the repository's root."""
    workspace = os.environ.get("GITHUB_WORKSPACE") or os.getcwd()
    absolute = Path(os.path.abspath(path))
    if not absolute.is_relative_to(workspace):
        return path
    return absolute.relative_to(workspace).as_posix()
