"""Which cases of a stream a run has to judge."""

from collections.abc import Iterable, Iterator

from conformance.cases.selection import selects
from conformance.frameworks.registry import framework_needed
from conformance.model.case import BadLine, Case
from conformance.model.run import RunInfo
from conformance.session.plan import Plan
from conformance.session.resuming import EarlierResults


def is_for_another(case: Case | BadLine, framework: str) -> bool:
    """Whether a target of this framework leaves the case out. A target of no framework takes every case."""
    return bool(_other_framework(case, framework))


def _other_framework(case: Case | BadLine, framework: str) -> str:
    if not framework or isinstance(case, BadLine):
        return ""
    own = framework_needed(case.api)
    if own == framework:
        return ""
    return own


def pending_cases(
    cases: Iterable[Case | BadLine], plan: Plan, framework: str, earlier: EarlierResults, info: RunInfo
) -> Iterator[Case | BadLine]:
    """Each wanted case that has no result yet, once. What is left out is recorded in `info`."""
    shard_index, shard_count = plan.shard or (1, 1)
    seen: set[int] = set()
    checksum = 0  # a sum, since a sweep's order varies
    info.left_out = 0
    info.left_out_frameworks = []
    for case in cases:
        number = int(case.id, 16)
        checksum += number
        if number in seen or number % shard_count != shard_index - 1:
            continue
        if plan.select and not selects(plan.select, case):
            continue
        seen.add(number)
        if other := _other_framework(case, framework):
            info.left_out += 1
            if other not in info.left_out_frameworks:
                info.left_out_frameworks.append(other)
        elif not earlier.claim(number, case):
            yield case
    info.suite = f"{checksum % 2**64:016x}"
