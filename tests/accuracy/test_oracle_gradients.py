"""A slice of benchmarks/oracle_gradients.py, and the proof that it sees a wrong gradient."""

import dataclasses
import functools
import random

import pytest
from oracle_gradients import check

from conformance.frameworks.registry import declared_names, find_declaration


def test_the_answers_gradients_are_their_derivatives_in_a_sample_of_apis():
    # By a key of each name's own, so that a new declaration does not change the whole sample.
    apis = sorted(declared_names("paddle", "jax"), key=lambda api: random.Random(api).random())[:80]
    cases = [checked for api in apis for checked in check(find_declaration(api), count=2, seed=0)]
    assert [checked.call.case.call for checked in cases if checked.disagreements and not checked.is_documented] == []
    assert len(cases) >= 80


@pytest.mark.parametrize("api", ["paddle.exp", "paddle.matmul", "paddle.fft.fft", "paddle.linalg.cholesky"])
def test_a_gradient_that_is_slightly_off_is_listed(api):
    declaration = find_declaration(api)

    @functools.wraps(declaration.torch_answer)
    def answer(*args, **kwargs):
        value = declaration.torch_answer(*args, **kwargs)
        return value.detach() + 1.01 * (value - value.detach())

    right = check(declaration, count=3, seed=0)
    assert right and not any(checked.disagreements for checked in right)
    wrong = check(dataclasses.replace(declaration, torch_answer=answer), count=3, seed=0)
    assert wrong and all(checked.disagreements for checked in wrong)


def test_a_documented_difference_excuses_only_the_calls_that_ask_for_it():
    cases = check(find_declaration("paddle.nn.functional.embedding"), count=20, seed=0)
    differing = [checked for checked in cases if checked.disagreements]
    assert differing and all(checked.is_documented for checked in differing)
    assert not all(checked.is_documented for checked in cases)
