"""From a case to its stored result, and back."""

import sys

from msgspec.structs import asdict

from conformance.cases.identity import revise
from conformance.cases.line import parse_line
from conformance.model.case import BadLine, Case, CaseOptions
from conformance.model.reason import Reason
from conformance.model.records import Result


def result_for(case: Case, verdict: str, reason: str = "") -> Result:
    return Result(
        id=case.id,
        name=case.name or case.api,
        api=case.api,
        call=case.call,
        source=case.source,
        tags=list(case.tags),
        verdict=verdict,
        findings=[],
        reason=reason,
        ref=case.ref,
        grad=case.grad,
        expect=case.expect,
        tolerance=case.tolerance,
        order=case.order,
        cotangent=sys.intern(case.cotangent),  # a default is left out of the journal only if it is the same object
        infer=case.infer,
    )


def result_for_unreadable(line: BadLine) -> Result:
    return Result(
        id=line.id,
        name="unreadable line",
        api="",
        call=line.text,
        source=line.source,
        tags=[],
        verdict="invalid",
        findings=[],
        reason=line.problem,
        severity="major",
        reason_code=Reason.UNREADABLE,
    )


def options_of(case: Case) -> CaseOptions:
    return CaseOptions(**{name: getattr(case, name) for name in CaseOptions.__struct_fields__})


def culprit_of(result: Result) -> Case | None:
    """The earlier case after which a flaky one fails. An older release stored only its call."""
    if not result.culprit:
        return None
    return revise(parse_line(result.culprit), **asdict(result.culprit_options or CaseOptions()))


def case_of(result: Result) -> Case:
    """The case that a result is for. Raises LineError for the result of a line that could not be read."""
    return revise(
        parse_line(result.call, result.source),
        grad=result.grad,
        expect=result.expect,
        tolerance=result.tolerance,
        name="" if result.name == result.api else result.name,
        tags=tuple(result.tags),
        ref=result.ref,
        order=result.order,
        cotangent=result.cotangent,
        infer=result.infer,
    )
