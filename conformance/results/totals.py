"""The counts that the gate decides on."""

from collections import Counter

from conformance.model.reason import Reason
from conformance.model.records import UNJUDGED, Result
from conformance.model.run import Standing

# The oracle should have answered, and did not.
_ORACLE_FAULTS = (Reason.ORACLE_FAILED, Reason.NO_ORACLE_GRADIENT, Reason.COMPARISON_FAILED)
# A sound oracle may decline a case, but one that declines most of them proves little.
_ORACLE_LIMITS = (
    Reason.ORACLE_REFUSED,
    Reason.ORACLE_LACKS,
    Reason.ORACLE_OUT_OF_MEMORY,
    Reason.ORACLES_DISAGREE,
    Reason.NOT_RECORDED,
)

# Every oracle has a few faults of its own, which a large run meets.
_USUAL_SHARE_OF_FAULTS = 0.1
_USUAL_NUMBER_OF_FAULTS = 2


class Totals:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self.standings: Counter[str] = Counter()
        # Of the cases that the baseline does not list.
        self.oracle_faults = 0
        self.oracle_limits = 0

    def add(self, result: Result) -> None:
        """The result has its standing already."""
        self.verdicts[result.verdict] += 1
        self.standings[result.standing] += 1
        if result.verdict != "inconclusive" or result.standing == Standing.KNOWN:
            return
        if result.reason_code in _ORACLE_FAULTS:
            self.oracle_faults += 1
        elif result.reason_code in _ORACLE_LIMITS:
            self.oracle_limits += 1

    @property
    def cases(self) -> int:
        return self.verdicts.total()

    @property
    def judged(self) -> int:
        return self.cases - sum(self.verdicts[verdict] for verdict in (*UNJUDGED, "invalid"))

    @property
    def oracle_fails_often(self) -> bool:
        usual = max(_USUAL_NUMBER_OF_FAULTS, _USUAL_SHARE_OF_FAULTS * self.cases)
        return self.oracle_faults > min(usual, self.cases / 2)

    @property
    def oracle_leaves_most(self) -> bool:
        return self.oracle_faults + self.oracle_limits > self.cases / 2
