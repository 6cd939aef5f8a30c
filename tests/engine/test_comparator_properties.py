import judge_kit
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.cases.identity import make_case
from conformance.model.arrays import limits, widen
from conformance.model.outcome import Outcome
from conformance.model.values import FILLS, LAYOUTS, TensorSpec
from conformance.oracles.numpy_oracle import NUMPY

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
FLOATS = ["float8_e4m3fn", "float8_e5m2", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"]
shapes = st.lists(st.integers(1, 6), max_size=3).map(tuple)


def prepared(api, spec, seed):
    return judge_kit.prepared(make_case(api, [spec]), seed)


def faults_of(call, change):
    with np.errstate(all="ignore"):
        answer = NUMPY.evaluate(call)
        return judge_kit.report_on(call, Outcome("T", [change(answer.outcome.outputs[0].copy())]), answer).faults


@seeded
@given(shapes, st.sampled_from(FLOATS), st.sampled_from(FILLS), st.sampled_from(LAYOUTS), st.integers(0, 99))
def test_inputs_depend_on_the_id_and_seed_alone(shape, dtype, fill, layout, seed):
    spec = TensorSpec(shape, dtype, fill=fill, layout=layout)
    one, other = (prepared("paddle.sin", spec, seed).arrays[0] for _ in range(2))
    assert (one.shape, one.dtype.name, one.tobytes()) == (shape, dtype, other.tobytes())
    assert one.flags.c_contiguous == (layout == "contiguous" or one.size < 2)


@seeded
@given(
    shapes, st.sampled_from(FLOATS), st.sampled_from(["paddle.sin", "paddle.tanh", "paddle.sum"]), st.integers(0, 99)
)
def test_one_rounding_error_passes(shape, dtype, api, seed):
    call = prepared(api, TensorSpec(shape, dtype), seed)
    assert not faults_of(call, lambda y: np.asarray(widen(y) * (1 + 2 * limits(y.dtype)[0])).astype(y.dtype))


@seeded
@given(shapes, st.sampled_from(FLOATS[2:]), st.sampled_from(["large", "nan", "inf"]), st.integers(0, 99))
def test_one_wrong_element_fails_and_is_named(shape, dtype, error, seed):
    call = prepared("paddle.exp", TensorSpec(shape, dtype, range=(-1, 1)), seed)
    index = np.unravel_index(seed % call.arrays[0].size, shape)

    def spoil(y):
        y[index] = widen(y)[index] * (1 + 100 * limits(y.dtype)[0]) if error == "large" else float(error)
        return y

    (fault,) = faults_of(call, spoil)
    assert (fault.finding.count, fault.finding.worst[0].index) == (1, list(index))


@seeded
@given(shapes, st.integers(0, 99))
def test_integers_are_exact_however_large(shape, seed):
    call = prepared("paddle.bitwise_not", TensorSpec(shape, "int64", fill="extremes"), seed)
    assert faults_of(call, lambda y: np.asarray(y ^ 1))[0].finding.count == call.arrays[0].size
