"""A sweep of a name finds each planted fault, and passes each correct rewrite."""

import pytest
from planted_classes import FAULTS, REWRITES

from conformance.execute.tasks import JudgeTask
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.generate.program_sweep import PROGRAM_ASPECTS
from conformance.session.sweeping import Sweep

BUDGET = 60  # a fifth of the usual one
_BATCH = 8
_passing = {}


def passing_programs(engine, api):
    """Those that real Paddle passes, so that a failure is the planted one."""
    if api not in _passing:
        swept = Sweep([api], [], [*USUAL_ASPECTS, *PROGRAM_ASPECTS], BUDGET).cases(engine)
        cases = [case for case in swept if not case.program.is_single_call]
        results = engine.answer(JudgeTask(cases))
        _passing[api] = [case for case, result in zip(cases, results) if result.verdict == "pass"]
    return _passing[api]


def failures(engine, cases):
    for start in range(0, len(cases), _BATCH):
        yield from (result for result in engine.answer(JudgeTask(cases[start : start + _BATCH])) if result.failed)


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found_from_the_name(engine, choice, name):
    cases = passing_programs(engine, FAULTS[name][0])
    choice.write_text(name)
    found = next(failures(engine, cases), None)
    assert found is not None and found.verdict == "mismatch", found


@pytest.mark.parametrize("name", REWRITES)
def test_a_correct_rewrite_passes(engine, choice, name):
    cases = passing_programs(engine, REWRITES[name][0])
    choice.write_text(name)
    assert len(cases) >= 10
    assert [(result.call, result.reason) for result in failures(engine, cases)] == []
