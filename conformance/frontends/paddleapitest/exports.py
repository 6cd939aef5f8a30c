"""The files that `--generate_failed_tests` and `--use_dump` add to a finished run."""

import re
from collections.abc import Collection
from pathlib import Path

import msgspec

from conformance.execute.local import LocalExecutor
from conformance.explain.exports import as_unittest
from conformance.explain.task import explaining
from conformance.model.records import Result
from conformance.model.settings import Settings
from conformance.results.folder import RunFolder


def write_failed_tests(run: RunFolder, folder: Path) -> int:
    """A unit test for each group of failures, made from its script. Returns how many."""
    folder.mkdir(exist_ok=True)
    groups = [group for group in run.groups() if group.repro]
    for group in groups:
        script = run.script_file(group).read_text("utf-8")
        test = as_unittest(script, group.shrunk or group.example)
        (folder / f"test_{_stem(group.example)}.py").write_text(test, "utf-8")
    return len(groups)


def write_dump(run: RunFolder, settings: Settings, ids: Collection[str], folder: Path) -> int:
    """The result and the unshrunk script of the cases with these ids, and of one in each group. Returns how many."""
    wanted = {*ids, *(group.example.id for group in run.groups())}
    results = [result for result in run.results() if result.id in wanted]
    for result in results:
        (folder / f"{_stem(result)}.json").write_bytes(msgspec.json.format(msgspec.json.encode(result)) + b"\n")
    if runnable := [result for result in results if result.verdict != "invalid"]:
        with LocalExecutor(settings, 1) as engine:
            for result in runnable:
                (explanation,) = engine.answer(explaining(result))
                (folder / f"{_stem(result)}.py").write_text(explanation.script, "utf-8")
    return len(results)


def _stem(result: Result) -> str:
    """A name that Python can import."""
    api = re.sub(r"\W", "_", result.api or "unreadable", flags=re.ASCII)
    return f"{api[:80]}_{result.id}"
