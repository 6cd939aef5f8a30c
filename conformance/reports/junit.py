"""junit.xml: a test for each case, and a failure for each case that breaks the gate."""

import shutil
from collections import Counter
from typing import BinaryIO, Literal, NamedTuple

from conformance.model.records import UNJUDGED, Finding, Result
from conformance.model.run import RunInfo, Standing
from conformance.model.text import block, counted, line, xml
from conformance.reports.digest import breaks_gate
from conformance.reports.wording import environment, matchup
from conformance.results.phrases import coverage_of, message_of, own_name

Status = Literal["failure", "skipped", "passed"]

# GitLab refuses a file of 30 MB. Each status has bytes of its own, so that passes never crowd out a failure.
BUDGETS: dict[Status, int] = {"failure": 10_000_000, "skipped": 4_000_000, "passed": 13_000_000}
MAX_FOLDED_APIS = 3000
MAX_FINDINGS = 10


class _Fold(NamedTuple):
    api: str
    status: Status


class JUnit:
    """Past a status's budget, its remaining cases are folded into one test for each API."""

    def __init__(self, info: RunInfo, spool: BinaryIO) -> None:
        self._info = info
        self._spool = spool  # the totals come first in the file, and are known last
        self._room = dict(BUDGETS)
        self._written: Counter[Status] = Counter()
        self._folded: Counter[_Fold] = Counter()

    def add(self, result: Result) -> None:
        status = self._status(result)
        if self._room[status] <= 0:
            self._fold(_Fold(result.api, status))
            return
        title = result.call
        if own_name(result):
            title = f"{result.name}: {result.call}"
        content = ""
        if result.severity or result.cause or result.compared:
            content = _properties(result)
        if status == "failure":
            content += _failure(result)
        elif status == "skipped":
            content += _skipped(result)
        # The id keeps names unique: GitLab drops tests whose names repeat.
        self._write(status, result.api, f"{line(title, 200)} [{result.id}]", content)

    def _status(self, result: Result) -> Status:
        if result.verdict == "pass" and not result.standing:
            return "passed"
        gate = self._info.gate
        is_stale_entry = gate.strict and result.standing == Standing.FIXED
        # After --update-baseline the gate holds whatever was new.
        if not gate.holds and (breaks_gate(result) or is_stale_entry):
            return "failure"
        if result.failed or result.verdict in UNJUDGED:
            return "skipped"
        return "passed"

    def _fold(self, fold: _Fold) -> None:
        if len(self._folded) >= MAX_FOLDED_APIS and fold not in self._folded:
            fold = _Fold("other APIs", fold.status)
        self._folded[fold] += 1

    def _write(self, status: Status, api: str, name: str, content: str) -> None:
        start = f'<testcase classname="{xml(line(api, 100)) or "unreadable"}" name="{xml(name)}" time="0"'
        test = f"{start}>{content}</testcase>\n" if content else f"{start}/>\n"
        self._room[status] -= self._spool.write(test.encode())
        self._written[status] += 1

    def finish(self, file: BinaryIO) -> None:
        self._write_folded()
        self._write_gate()
        failures = self._written["failure"]
        totals = f'tests="{self._written.total()}" failures="{failures}" errors="0" time="{self._info.seconds:.3f}"'
        head = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<testsuites name="conformance" {totals}>',
            f'<testsuite name="{xml(line(matchup(self._info)))}" {totals} skipped="{self._written["skipped"]}">',
            "<properties>",
            *(_property(name.lower(), value) for name, value in environment(self._info).items()),
            "</properties>\n",
        ]
        file.write("\n".join(head).encode())
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, file)
        file.write(b"</testsuite>\n</testsuites>\n")

    def _write_folded(self) -> None:
        for (api, status), count in self._folded.items():
            name = f"{counted(count, 'more case')} ({status}), listed in results.jsonl"
            content = "" if status == "passed" else f'<{status} message="{name}"/>'
            self._write(status, api, name, content)

    def _write_gate(self) -> None:
        """A CI system that reads only this file must not show green when the gate does not hold."""
        gate = self._info.gate
        if not self._info.complete:
            why = "The run did not finish."
        elif not gate.holds and not self._written["failure"]:
            why = gate.explanation
        else:
            return
        self._write("failure", "conformance", "gate", f'<failure message="{xml(line(why))}" type="gate"/>')


def _property(name: str, value: str) -> str:
    return f'<property name="{name}" value="{xml(line(value, 2000))}"/>'


def _properties(result: Result) -> str:
    values = {"severity": result.severity, "cause": result.cause, "compared": coverage_of(result)}
    listed = "".join(_property(name, value) for name, value in values.items() if value)
    return f"<properties>{listed}</properties>"


def _message(result: Result) -> str:
    return f"{result.severity} {result.verdict}: {message_of(result)}".lstrip()


def _skipped(result: Result) -> str:
    message = _message(result)
    if result.standing in (Standing.KNOWN, Standing.TOLERATED):
        message = f"{result.standing} {message}"
    if result.standing == Standing.KNOWN and result.known_because:
        message += f" ({result.known_because})"
    return f'<skipped message="{xml(line(message))}"/>'


def _failure(result: Result) -> str:
    message = _message(result)
    if result.standing == Standing.FIXED:
        message = "passes now, and the baseline still lists it"
    lines = [line(result.call, 1000), f"source: {line(result.source)}"]
    lines += [_finding(finding) for finding in result.findings[:MAX_FINDINGS]]
    if result.compared:
        lines.append(f"compared: {line(coverage_of(result))}")
    if result.error:
        lines.append(block(f"{result.error.type}: {result.error.message}", 1000))
        lines.append(block(result.error.traceback, 2000))
    if result.repro:
        lines.append(f"script: {line(result.repro)}")
    body = xml("\n".join(filter(None, lines)))
    return f'<failure message="{xml(line(message))}" type="{xml(line(result.verdict))}">{body}</failure>'


def _finding(finding: Finding) -> str:
    details = ", ".join(filter(None, [finding.phase, finding.severity]))
    return line(f"{finding.kind} ({details}): {finding.message}", 500)
