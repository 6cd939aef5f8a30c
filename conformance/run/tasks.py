"""What the coordinator and a judge say to each other."""

from enum import IntEnum
from typing import NamedTuple

from conformance.cases.identity import revise
from conformance.cases.line import parse_line
from conformance.cases.model import BadLine, Case
from conformance.records import Result
from conformance.run.settings import Settings


class Phase(IntEnum):
    """What a judge is doing. If it dies or hangs, this says what to leave out on the next try."""

    WAITING = 0  # on a target, which has timeouts of its own, or on a lock
    INPUTS = 1
    ORACLE = 2
    ORACLE_BACKWARD = 3
    COMPARISON = 4


class Handicap(IntEnum):
    NONE = 0
    NO_BACKWARD = 1
    NUMPY_ONLY = 2
    NO_ORACLE = 3
    GIVE_UP = 4


class Assignment(NamedTuple):
    """What a judge is told when it starts."""

    settings: Settings
    max_memory: int
    lanes: int
    gradients: bool  # whether the target has them
    slow: bool


class Task(NamedTuple):
    kind: str  # "judge" gives a Result, "screen" a Screening, "explain" an Explanation
    cases: list[Case]
    seconds: float = 0.0  # that "explain" may spend on shrinking
    hangs: bool = False  # the case to explain is known to hang, so it gets a short timeout
    risky: frozenset[str] = frozenset()  # ids that may corrupt the target, so "judge" keeps them from the others
    after: str | None = None  # the case to explain is flaky: the call that makes it fail, or "" if none is known


class Screening(NamedTuple):
    validity: str  # "valid", "invalid", or "unknown" where one oracle refuses and there is no other
    why: str = ""


class Explanation(NamedTuple):
    result: Result  # of the case that the script shows
    script: str
    needs: str = ""
    shrunk: bool = False


def result_for(case: Case, verdict: str, reason: str = "") -> Result:
    result = Result(
        case.id, case.name or case.api, case.api, case.call, case.source, list(case.tags), verdict, [], reason
    )
    result.ref, result.grad, result.expect, result.tolerance = case.ref, case.grad, case.expect, case.tolerance
    return result


def result_for_unreadable(line: BadLine) -> Result:
    return Result(line.id, "unreadable line", "", line.text, line.source, [], "invalid", [], line.problem)


def explaining(result: Result, seconds: float = 0.0) -> Task:
    """A failure that comes and goes cannot be shrunk."""
    if result.verdict == "flaky":
        return Task("explain", [case_of(result)], after=result.culprit)
    return Task("explain", [case_of(result)], seconds, result.verdict == "timeout")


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
    )
