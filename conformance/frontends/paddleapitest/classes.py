"""PaddleAPITest's class for each result, and the gate of a run that has no oracle."""

import re
from collections import Counter

from conformance.model.records import Result
from conformance.model.run import Gate
from conformance.results.gate import Gatekeeper

CLASSES = ("pass", "accuracy_error", "paddle_error", "torch_error", "crash", "timeout", "oom", "skip")

_BY_VERDICT = {
    "pass": "pass",
    "mismatch": "accuracy_error",
    "missing_error": "accuracy_error",
    "target_error": "paddle_error",
    "crash": "crash",
    "timeout": "timeout",
    "unsupported": "skip",
    "invalid": "skip",
}
_MEMORY = re.compile(r"too big|out of memory|(the oracle|making the inputs) needed more than")
_ORACLE_FAILED = re.compile(r"torch: |the torch answer |the oracle (died|gave no answer)|the gradients have no oracle")


def class_of(result: Result, alone: bool) -> str:
    """`alone` says that Paddle ran without an oracle."""
    if result.verdict in _BY_VERDICT:
        return _BY_VERDICT[result.verdict]
    if result.verdict == "flaky":
        return _class_of_flaky(result)
    if result.verdict == "inconclusive" and _MEMORY.match(result.reason):
        return "oom"
    if alone:
        return "paddle_error" if result.error else "pass" if "the run has no oracle" in result.reason else "skip"
    return "torch_error" if result.verdict == "rejected" or _ORACLE_FAILED.match(result.reason) else "skip"


def _class_of_flaky(result: Result) -> str:
    if result.error is None:
        return "accuracy_error"
    if result.error.type == "timeout":
        return "timeout"
    return "crash" if result.error.type.startswith(("SIG", "exit status")) else "paddle_error"


class AloneGate(Gatekeeper):
    """Nothing is compared, so no verdict is `pass`. The gate asks only that Paddle answers every call."""

    def __init__(self) -> None:
        super().__init__()
        self._any_ran = False

    def standing(self, result: Result) -> tuple[str, str]:
        name = class_of(result, alone=True)
        self._any_ran = self._any_ran or name not in ("skip", "oom")
        return "new" if result.failed or name == "paddle_error" else "", ""

    def decide(self, verdicts: Counter[str], standings: Counter[str], is_shard: bool) -> Gate:
        if not self._any_ran:
            return super().decide(verdicts, standings, is_shard)
        new = standings["new"]
        why = f"Calls that Paddle did not answer: {new:,}." if new else "Paddle answered every call that it ran."
        return Gate(not new, int(bool(new)), new=new, explanation=f"{why} No answer was compared.")
