"""Reading what a wrapper such as compute-sanitizer prints, so that its report fails the case that caused it.

A wrapper writes to the output that it was started with, which is the forkserver's. The framework's goes elsewhere.
"""

from __future__ import annotations

import os
import re

from conformance.wire import log
from conformance.wire.messages import Failure, Phase, Trouble

REPORTED = "wrapper's report"  # as the type of a failure
# The first line of an error of valgrind's memcheck, and of compute-sanitizer's tools.
USUAL_REPORT = (
    r"^=[=\d]+= (Invalid |Conditional jump|Use of uninit|Mismatched free|Source and destination overlap"
    r"|Uninitialized |Barrier error|Error: |ERROR: |Out-of-range|Misaligned|Illegal )"
)
_PREFIX = re.compile(r"^=[=\d]+= ?", re.MULTILINE)  # it holds a process id, which differs from run to run
_MOST_BYTES = 1 << 20


class WrapperOutput:
    def __init__(self, descriptor: int, pattern: str) -> None:
        self._descriptor = descriptor
        self._pattern = re.compile(pattern or USUAL_REPORT, re.MULTILINE)
        self._offset = 0
        self._phase = Phase.SET_UP
        self._failure: Failure | None = None

    def begin(self) -> None:
        """What was printed before this case is not its fault."""
        self._offset = os.fstat(self._descriptor).st_size
        self._phase = Phase.SET_UP
        self._failure = None
        log.trim(self._descriptor)

    def enter(self, phase: Phase) -> None:
        self.failure()
        self._phase = phase

    def failure(self) -> Failure | None:
        """The case's first report."""
        if self._failure is not None:
            return self._failure
        printed = os.pread(self._descriptor, _MOST_BYTES, self._offset).decode("utf-8", "replace")
        if found := self._pattern.search(printed):
            start = printed.rfind("\n", 0, found.start()) + 1
            report = _PREFIX.sub("", printed[start:])[:8000].strip()
            message = f"the wrapper reported: {report.partition(chr(10))[0]}"
            self._failure = Failure(Trouble.CRASH, self._phase, REPORTED, message, traceback=report)
        return self._failure
