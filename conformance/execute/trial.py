"""One case on its way through a judge."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from conformance.cases.stored import result_for
from conformance.checks.verdict import Answer, Judgement
from conformance.execute.client import Request
from conformance.execute.recovery import Handicap
from conformance.frameworks.registry import declared_names, find_declaration, is_allowed
from conformance.generate.call import Call
from conformance.model.case import Case
from conformance.model.records import Error, Result
from conformance.spec.allowed import nearest_name

_SPECIAL_FILLS = ("special", "huge", "tiny", "extremes")


@dataclass(slots=True)
class Trial:
    index: int
    case: Case
    handicap: Handicap = Handicap.NONE
    mishap: str = ""  # how the oracle died or hung on an earlier try
    call: Call | None = None
    request: Request | None = None
    answer: Answer | None = None
    reply: dict[str, Any] | None = None
    judgement: Judgement | None = None
    culprit: str = ""

    def result(self) -> Result:
        judgement, call = self.judgement, self.call
        assert judgement is not None
        result = result_for(self.case, judgement.verdict, judgement.reason)
        result.notes, result.culprit = judgement.notes, self.culprit
        if judgement.verdict != "pass":
            result.findings = [fault.finding for fault in judgement.faults]
            result.error, result.second_opinion = judgement.error, judgement.second_opinion
            if result.error is None and (error := (self.reply or {}).get("error")) and not result.failed:
                result.error = Error(error["type"], error["message"].strip().partition("\n")[0][:200], error["phase"])
        if call is not None and call.inputs:
            result.dtype, result.aspects = call.inputs[0].spec.dtype, _aspects(call, judgement)
        return result


def _aspects(call: Call, judgement: Judgement) -> list[str]:
    found = set()
    for tensor in call.inputs:
        spec = tensor.spec
        if 0 in spec.shape or not spec.shape:
            found.add("0-size" if spec.shape else "0-d")
        if spec.fill in _SPECIAL_FILLS or (spec.values and any(value * 0 != 0 for value in spec.values)):
            found.add("special values")
        if tensor.strides:
            found.add("strided")
    differentiated = judgement.actual is not None and judgement.actual.gradients is not None
    if differentiated or (judgement.error is not None and judgement.error.phase == "backward"):
        found.add("gradient")
    return sorted(found)


@lru_cache(maxsize=4096)
def why_not_allowed(api: str, patterns: tuple[str, ...]) -> str:
    if find_declaration(api) or is_allowed(api, patterns):
        return ""
    close = nearest_name(api, declared_names("paddle"))
    hint = f"did you mean {close}?" if close else "if it is a tensor operation, add it with --allow"
    return f"{api} is neither declared nor on the list of tensor operations; {hint}"
