import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.cases.identity import make_case
from conformance.cases.line import parse_line
from conformance.explain.literals import comment
from conformance.explain.task import ExplainTask
from conformance.model.values import TensorSpec


def explain(engine, case, seconds=60):
    return engine.answer(ExplainTask([parse_line(case) if isinstance(case, str) else case], seconds))[0]


def exit_status(script, tmp_path):
    (tmp_path / "script.py").write_text(script)
    return subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, timeout=120).returncode


@settings(derandomize=True, max_examples=12, deadline=None, database=None)
@given(
    st.lists(st.integers(4, 9), min_size=2, max_size=3),
    st.sampled_from(["float32", "float64"]),
    st.sampled_from(["contiguous", "strided", "transposed"]),
)
def test_a_fault_of_one_value_shrinks_to_that_value(engine, shape, dtype, layout):
    tensor = TensorSpec(tuple(shape), dtype, layout=layout, range=(2, 3))
    shrunk = explain(engine, make_case("paddle.square", [tensor], {"name": "wrong above 2.5"})).result
    (left,) = parse_line(shrunk.call).tensors()
    assert (shrunk.verdict, shrunk.kinds) == ("mismatch", ["value"])
    assert (left.shape, left.dtype, left.layout) == ((1,), "float32", "contiguous") and left.values[0] > 2.5


def test_a_crash_shrinks_too(engine):
    shrunk = explain(engine, 'paddle.abs(Tensor([4, 5, 6],"float64"), name="dies")').result
    assert shrunk.verdict == "crash" and parse_line(shrunk.call).tensors()[0].size == 1


@pytest.mark.parametrize(
    ("call", "needs"),
    [
        ('paddle.sin(Tensor([7, 3],"float64"), name="through float32")', "for float64"),
        ('paddle.prod(Tensor([7, 0, 3],"int32"), axis=0, name="ignores axis")', 'with name="ignores axis"'),
        ('paddle.nn.functional.relu(Tensor([7, 3],"float32",fill="special"))', "only with a NaN"),
    ],
)
def test_what_a_failure_needs_is_put_in_words(engine, call, needs):
    assert needs in explain(engine, call).needs


@pytest.mark.parametrize(
    "call",
    [
        'paddle.unfold(Tensor([9, 2],"float32"), 0, 3, 1)',
        'paddle.Tensor.__complex__(Tensor([],"float64",values=[0.1]))',
    ],
)
def test_a_script_fails_while_the_fault_is_there(engine, tmp_path, call):
    script = explain(engine, call).script
    assert len(script.splitlines()) < 25 and "conformance" not in script and "torch" not in script
    assert exit_status(script, tmp_path) == 1


@pytest.mark.parametrize(
    "call",
    [
        'paddle.tanh(Tensor([3, 2],"float32",layout="transposed"), name="gradient off")',
        'paddle.subtract(Tensor([0, 3],"float32"), Tensor([2],"float32"), name="skips checks")',
    ],
)
def test_a_script_passes_once_the_fault_is_gone(engine, tmp_path, call):
    explanation = explain(engine, call, seconds=0)
    assert explanation.result.failed
    assert exit_status(explanation.script, tmp_path) == 0  # plain Paddle lacks the planted fault


@given(st.text())
@settings(derandomize=True, database=None)
def test_any_text_stays_a_comment(text):
    assert compile(comment(text + "\nraise SystemExit").encode(), "script", "exec").co_names == ()


def test_a_valid_call_that_crashes_does_not_shrink_to_an_invalid_one(engine):
    call = 'paddle.take_along_axis(Tensor([4, 5],"float64"), Tensor([4, 5],"int64"), 1, name="dies")'
    shrunk = parse_line(explain(engine, call).result.call)
    arr, indices = shrunk.tensors()
    assert (arr.size, indices.size, indices.dtype) == (1, 1, "int64")
    assert arr.ndim == indices.ndim > shrunk.args[2]
