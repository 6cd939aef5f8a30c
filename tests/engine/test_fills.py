import hashlib

import numpy as np
import pytest

from conformance.cases.line import parse_line
from conformance.frameworks.registry import find_declaration
from conformance.generate.binding import bind_case
from conformance.generate.inputs import make_inputs
from conformance.model.arrays import rounded
from conformance.model.dtypes import ITEM_SIZE
from conformance.model.values import FILLS, TensorSpec
from conformance.spec.values import FILLERS, Values

DTYPES = ("float64", "float32", "float16", "bfloat16", "complex64", "int64", "int32", "uint8", "bool")


def filled(fill, dtype, shape=(7, 10), seed=0, domain=None):
    v = Values(TensorSpec(shape, dtype, fill=fill), np.random.default_rng(seed), domain)
    return np.resize(rounded(v.filled(), dtype), shape)


def inputs_of(line):
    case = parse_line(line)
    call = bind_case(case, find_declaration(case.api), 0, False)
    make_inputs(call)
    assert not call.unfit
    return call.arrays


def digest_of(fills):
    digest = hashlib.sha256()
    for fill in fills:
        for dtype in DTYPES:
            for domain in (None, (0.5, 4)):
                values = filled(fill, dtype, domain=domain)
                # The last digits of a power or a logarithm differ between machines.
                if dtype == "float64":
                    values = np.char.mod("%.9e", values)
                digest.update(values.tobytes())
    return digest.hexdigest()[:16]


def test_the_values_of_a_fill_never_change():
    assert digest_of(FILLS[:7]) == "f08d193ce4cebb15"
    assert digest_of(FILLS[7:16]) == "6cbe956d8653924a"


@pytest.mark.parametrize("fill", FILLS)
def test_a_case_may_give_any_fill_to_any_tensor(fill):
    assert fill in FILLERS
    for dtype in ITEM_SIZE:
        for shape in ([], [3, 2]):
            (array,) = inputs_of(f'paddle.clone(Tensor({shape},"{dtype}",fill="{fill}"))')
            assert list(array.shape) == shape


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_offset_defeats_a_variance_from_the_mean_of_squares_and_no_better_one(dtype):
    x = filled("offset", dtype)
    exact = (x - x[0, 0]).astype("float64").var(axis=1)
    from_squares = (x * x).mean(axis=1) - x.mean(axis=1) ** 2
    assert abs(from_squares / exact - 1).max() > 1000 * abs(x.var(axis=1) / exact - 1).max()


def test_the_squares_of_large_values_overflow_in_float16():
    x = filled("large", "float16")
    with np.errstate(over="ignore"):
        assert np.isfinite(x).all() and np.isinf(x * x).all()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_far_tails_keep_their_exponentials_in_range(dtype):
    x = filled("tails", dtype).astype("float64")
    limits = np.finfo(dtype)
    assert np.exp(x).max() < limits.max and np.exp(x).min() > 0.99 * limits.smallest_normal
    assert np.exp(x).min() < limits.eps


def test_any_two_values_near_max_overflow():
    x = filled("near_max", "int32")
    assert (x > 0).all() and (x + x.min() < 0).all()


def test_special_parts_has_each_pair_of_parts():
    parts = {(str(z.real), str(z.imag)) for z in filled("special_parts", "complex64").flat}
    words = ("inf", "-inf", "nan", "0.0", "-0.0")
    assert parts >= {(real, imaginary) for real in words for imaginary in words}


@pytest.mark.parametrize(("keyword", "ignored"), [("", -100), ("ignore_index=-1", -1), ("ignore_index=255", 255)])
def test_ignored_labels_equal_the_calls_ignore_index(keyword, ignored):
    tensors = 'Tensor([30, 3],"float32"), Tensor([30],"int64",fill="ignored")'
    _, labels = inputs_of(f"paddle.nn.functional.cross_entropy({tensors}, {keyword})")
    assert set(labels.tolist()) == {ignored, 0, 1, 2}


@pytest.mark.parametrize(("fill", "indices"), [("repeated", {0, 3}), ("negative", {-4, -3, -2, -1})])
def test_index_fills_stay_in_range(fill, indices):
    _, index = inputs_of(f'paddle.gather(Tensor([4, 2],"float32"), Tensor([40],"int64",fill="{fill}"))')
    assert set(index.tolist()) == indices
