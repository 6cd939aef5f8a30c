"""The gate of `--paddle_only`."""

from conformance.frontends.paddleapitest.classes import class_of
from conformance.model.records import Result
from conformance.model.run import RunInfo, Standing
from conformance.results.gate import Decision, ExitStatus, Gatekeeper, Ruling
from conformance.results.totals import Totals


class AloneGate(Gatekeeper):
    """Nothing is compared, so no verdict is `pass`. The gate asks only that Paddle answers every call."""

    def __init__(self) -> None:
        super().__init__()
        self._any_ran = False

    def standing(self, result: Result) -> Ruling:
        name = class_of(result, alone=True)
        if result.failed or name in ("paddle_error", "paddle_cuda"):
            self._any_ran = True
            return Ruling(Standing.NEW)
        if name == "pass":
            self._any_ran = True
        return Ruling(Standing.NONE)

    def decision(self, totals: Totals, info: RunInfo) -> Decision:
        if not self._any_ran:
            return super().decision(totals, info)
        if new := totals.standings[Standing.NEW]:
            return Decision(ExitStatus.BROKEN, f"Calls that Paddle did not answer: {new:,}. No answer was compared.")
        return Decision(ExitStatus.HOLDS, "Paddle answered every call that it ran. No answer was compared.")
