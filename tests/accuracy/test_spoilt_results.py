"""A slice of benchmarks/spoilt.py, and the proof that it can tell a lax judge from a strict one."""

import random
from collections import Counter

import numpy as np
import pytest
from garbage import garbage_for, spoil_one
from harness import case_of, started
from msgspec.structs import replace
from spoilt import TARGET, WHOLE, Fate, describe, fate_of, observe
from spoilt_paddle import SPOILINGS

from conformance.frameworks.registry import declared_names
from conformance.model.arrays import inexact, numpy_dtype
from conformance.model.case import Tolerance
from conformance.model.dtypes import ITEM_SIZE


@pytest.fixture(scope="module")
def harness():
    with started(TARGET, seed=0) as harness:
        yield harness


def fates(harness, case):
    return [fate_of(*harness.try_once([case], name), spoiling.phase) for name, spoiling in SPOILINGS.items()]


def test_no_wholly_spoilt_case_passes_in_a_sample_of_apis(harness):
    # By a key of each name's own, so that a new declaration does not change the whole sample.
    apis = sorted(declared_names("paddle"), key=lambda api: random.Random(api).random())[:20]
    observations = list(observe(harness, apis, budget=6, spoilings=WHOLE))
    assert [describe(seen) for seen in observations if seen.fate in (Fate.PASSED, Fate.BROKEN)] == []
    caught = Counter(seen.spoiling for seen in observations if seen.fate is Fate.CAUGHT)
    assert min(caught[spoiling] for spoiling in WHOLE) >= 20


@pytest.mark.parametrize(
    "call",
    [
        'paddle.exp(Tensor([40],"float32"))',
        'paddle.clone(Tensor([3],"bfloat16"))',
        'paddle.Tensor.add_(Tensor([3],"float64"), Tensor([3],"float64"))',
        'paddle.Tensor.__setitem__(Tensor([3],"float32"), 1, 2.0)',
        'paddle.linalg.svd(Tensor([3, 3],"float64"))',
    ],
)
def test_each_spoiling_is_caught(harness, call):
    assert fates(harness, case_of(call)) == [Fate.CAUGHT] * 4


@pytest.mark.parametrize(
    "call",
    [
        'paddle.nn.functional.fractional_max_pool2d(Tensor([1, 2, 0, 6],"float64"), 2, return_mask=True)',
        'paddle.nn.AdaptiveMaxPool2D(1, return_mask=True)(Tensor([1, 2, 0, 5],"float32"))',
    ],
)
def test_properties_that_say_nothing_of_a_call_do_not_pass_it(harness, call):
    assert fates(harness, case_of(call))[0] is Fate.INCONCLUSIVE


def test_a_lax_comparison_is_listed(harness):
    lax = replace(case_of('paddle.exp(Tensor([40],"float32"))'), tolerance=Tolerance(atol=1e9))
    assert fates(harness, lax) == [Fate.PASSED] * 4


def test_results_without_values_are_counted_apart(harness):
    assert fates(harness, case_of('paddle.exp(Tensor([0],"float32"))')) == [Fate.NOTHING_TO_SPOIL] * 4
    assert fates(harness, case_of("paddle.empty(list[3,])"))[0] is Fate.UNINITIALISED


@pytest.mark.parametrize("dtype", sorted(set(ITEM_SIZE) - {"bool"}))
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_garbage_is_finite_and_far_from_any_value(dtype):
    generator = np.random.default_rng(0)
    any_bits = np.frombuffer(generator.bytes(4096), numpy_dtype(dtype))
    small = np.arange(3).astype(any_bits.dtype)
    special = np.array([np.nan, np.inf, 0]).astype(any_bits.dtype) if inexact(small) else small
    for right in (any_bits, small, special, small[0, ...]):
        garbage = garbage_for(right, generator)
        assert (garbage.dtype, garbage.shape) == (right.dtype, right.shape)
        wrong, values = garbage.astype(complex), right.astype(complex)
        assert np.isfinite(wrong).all()
        assert not (np.abs(wrong - values) < 10 + np.abs(values) / 5).any()


def test_one_element_is_spoilt_and_never_in_an_empty_array():
    arrays = [np.zeros(0), np.zeros((2, 3)), np.zeros((), bool)]
    for seed in range(20):
        assert sum(map(np.count_nonzero, spoil_one(arrays, np.random.default_rng(seed)))) == 1
