"""junit.xml: a test for each case, and a failure for each case that breaks the gate."""

import shutil
from collections import Counter
from typing import BinaryIO

from conformance.model.records import UNJUDGED, Result
from conformance.model.run import RunInfo
from conformance.model.text import block, counted, line, xml
from conformance.reports.digest import breaks_gate, message_of
from conformance.reports.wording import environment, matchup, own_name

# GitLab refuses a file of 30 MB. Each status has bytes of its own, so that passes never crowd out a failure.
BUDGETS = {"failure": 10_000_000, "skipped": 4_000_000, "passed": 13_000_000}
MAX_FOLDED_APIS = 3000


class JUnit:
    """Past a status's budget, its remaining cases are folded into one test for each API."""

    def __init__(self, info: RunInfo, spool: BinaryIO) -> None:
        self._info = info
        self._spool = spool  # the totals come first in the file, and are known last
        self._room = dict(BUDGETS)
        self._written: Counter[str] = Counter()
        self._folded: Counter[tuple[str, str]] = Counter()

    def add(self, result: Result) -> None:
        status = "passed" if result.verdict == "pass" and not result.standing else self._status(result)
        if self._room[status] <= 0:
            key = (result.api, status)
            if len(self._folded) >= MAX_FOLDED_APIS and key not in self._folded:
                key = ("other APIs", status)
            self._folded[key] += 1
            return
        # The id keeps names unique: GitLab drops tests whose names repeat.
        title = f"{result.name}: {result.call}" if own_name(result) else result.call
        inner = "" if status == "passed" else _explanation(status, result)
        self._write(status, result.api, f"{line(title, 200)} [{line(result.id)}]", inner)

    def _status(self, result: Result) -> str:
        gate = self._info.gate
        # After --update-baseline the gate holds whatever was new.
        if not gate.holds and (breaks_gate(result) or (result.standing == "fixed" and gate.strict)):
            return "failure"
        return "skipped" if result.failed or result.verdict in UNJUDGED else "passed"

    def _write(self, status: str, api: str, name: str, inner: str) -> None:
        ending = f">{inner}</testcase>" if inner else "/>"
        test = f'<testcase classname="{xml(line(api, 100)) or "unreadable"}" name="{xml(name)}" time="0"{ending}\n'
        self._room[status] -= self._spool.write(test.encode())
        self._written[status] += 1

    def finish(self, file: BinaryIO) -> None:
        for (api, status), count in self._folded.items():
            name = f"{counted(count, 'more case')} ({status}), listed in results.jsonl"
            self._write(status, api, name, "" if status == "passed" else f'<{status} message="{name}"/>')
        gate = self._info.gate
        if not self._info.complete or (not gate.holds and not self._written["failure"]):
            # A CI system that reads only this file must not show green.
            why = gate.explanation if self._info.complete else "The run did not finish."
            self._write("failure", "conformance", "gate", f'<failure message="{xml(line(why))}" type="gate"/>')
        totals = (
            f'tests="{self._written.total()}" failures="{self._written["failure"]}" errors="0"'
            f' time="{self._info.seconds:.3f}"'
        )
        properties = "".join(
            f'<property name="{name.lower()}" value="{xml(line(value, 2000))}"/>\n'
            for name, value in environment(self._info).items()
        )
        file.write(
            f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="conformance" {totals}>\n'
            f'<testsuite name="{xml(line(matchup(self._info)))}" {totals} skipped="{self._written["skipped"]}">\n'
            f"<properties>\n{properties}</properties>\n".encode()
        )
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, file)
        file.write(b"</testsuite>\n</testsuites>\n")


def _explanation(status: str, result: Result) -> str:
    message = f"{result.verdict}: {message_of(result)}"
    if status == "skipped":
        if result.standing == "known":
            message = f"known {message}" + (f" ({result.known_because})" if result.known_because else "")
        return f'<skipped message="{xml(line(message))}"/>'
    if result.standing == "fixed":
        message = "passes now, and the baseline still lists it"
    lines = [line(result.call, 1000), f"source: {line(result.source)}"]
    lines += [line(f"{found.kind} ({found.phase}): {found.message}", 500) for found in result.findings[:10]]
    if result.error:
        lines += [block(f"{result.error.type}: {result.error.message}", 1000), block(result.error.traceback, 2000)]
    if result.repro:
        lines.append(f"script: {line(result.repro)}")
    body = xml("\n".join(filter(None, lines)))
    return f'<failure message="{xml(line(message))}" type="{xml(line(result.verdict))}">{body}</failure>'
