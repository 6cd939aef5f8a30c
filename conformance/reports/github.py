"""GitHub Actions: the step summary, and annotations on the case files' lines."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from conformance.model.text import counted, line, log_line
from conformance.reports.digest import Digest, message_of
from conformance.reports.wording import outcome

_CASE_FILE_LINE = re.compile(r"(.+\.(?:ya?ml|txt)):(\d+)(?::\d+)?", re.IGNORECASE)


def in_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def append_step_summary(markdown: str) -> None:
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if path:
        with open(path, "a", encoding="utf-8") as file:
            file.write(markdown + "\n")


def annotations(digest: Digest) -> Iterator[str]:
    """An error for each line whose cases break the gate, and a note for baseline entries that now pass."""
    gate = digest.info.gate
    for source, bucket in () if gate.holds else digest.new_by_source.items():
        result = bucket.example
        lines = [result.call, message_of(result)]
        if bucket.count > 1:
            lines.append(f"and {counted(bucket.count - 1, 'more case')} from here")
        yield _command("error", source, f"{result.api}: {outcome(result.verdict, result.kinds, result.phase)}", lines)
    level = "error" if gate.strict and not gate.holds else "notice"
    for bucket in digest.fixed.largest(10)[0]:
        result = bucket.example
        lines = [result.call, f"The baseline lists {counted(bucket.count, 'case')} that now pass."]
        yield _command(level, result.source, f"{result.api}: fixed", lines)


def _command(level: str, source: str, title: str, lines: list[str]) -> str:
    properties = {"title": title}
    if place := _CASE_FILE_LINE.fullmatch(source):
        properties = {"file": _in_workspace(place[1]), "line": place[2], **properties}
    listed = ",".join(
        f"{name}={_data(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items()
    )
    return f"::{level} {listed}::{'%0A'.join(_data(text) for text in lines)}"


def _data(text: str) -> str:
    return log_line(line(text, 500)).replace("%", "%25")


def _in_workspace(path: str) -> str:
    """GitHub finds a file by its path from the repository's root."""
    workspace = os.environ.get("GITHUB_WORKSPACE") or os.getcwd()
    absolute = Path(os.path.abspath(path))
    return absolute.relative_to(workspace).as_posix() if absolute.is_relative_to(workspace) else path
