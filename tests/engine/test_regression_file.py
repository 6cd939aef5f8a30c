"""`repro DIR API --format unittest`: the file fails where a fault is planted, and passes on Paddle as it is."""

import re
import subprocess
import sys

import numpy as np
import pytest
from judge_kit import prepared

from conformance.cases.line import parse_line
from conformance.checks.check import Sides
from conformance.explain.expectations import expectation_of
from conformance.explain.regression import Method, Regression
from conformance.explain.regression_file import regression_file
from conformance.model.records import Result
from conformance.model.run import Group, RunInfo
from conformance.oracles.opinion import consult
from conformance.oracles.oracle import AS_IT_IS
from conformance.oracles.torch_oracle import TorchOracle

# A build of Paddle with two faults in one API. The target and the written file both import it.
FAULTY_BUILD = """
import paddle
from conformance.frameworks.paddle.target import PaddleTarget

real = paddle.exp

def exp(x):
    y = real(x)
    if x.dtype in (paddle.float32, paddle.base.core.DataType.FLOAT32):
        return y + 0.01 * (x > 1).astype(x.dtype)
    return real(x.detach()) + 0 * x

paddle.exp = exp
"""


def outcomes(tool, source):
    """Of each test in the file, by its class and name."""
    command = [sys.executable, tool.write("test_exp.py", source), "-v"]
    done = subprocess.run(command, cwd=tool.folder, env=tool.environment, capture_output=True, text=True, timeout=300)
    tests = re.findall(r"^(test_\w+) \(__main__\.(\w+)", done.stderr, re.MULTILINE)
    failed = re.findall(r"^(?:FAIL|ERROR): (test_\w+) \(__main__\.(\w+)", done.stderr, re.MULTILINE)
    assert (done.returncode != 0) == bool(failed), done.stderr
    return tests, failed, done.stderr


def test_the_file_fails_on_a_faulty_build_and_passes_on_a_fixed_one(tool):
    pytest.importorskip("paddle")
    tool.write("faulty.py", FAULTY_BUILD)
    cases = tool.write(
        "cases.yaml",
        "- {api: paddle.exp, args: [{values: [0.5, 1.5, -1.0, 2.0], dtype: float32}]}",
        "- {api: paddle.exp, args: [{shape: [2, 3], dtype: float64}]}",
    )
    tool("run", cases, "--target", "faulty:PaddleTarget", "-j", 1, "--no-shrink", "--out", "run", status=1)
    source = tool("repro", "run", "paddle.exp", "--format", "unittest")
    assert "conformance" not in source

    tests, failed, said = outcomes(tool, f"import faulty\n{source}")
    classes = {name for _, name in tests}
    assert len(classes) == 2
    assert len(tests) == 8
    assert {name for _, name in failed} == classes
    assert sorted(test for test, _ in failed) == [
        "test_backward_eager",
        "test_backward_static",
        "test_forward_eager",
        "test_forward_static",
    ]
    assert "elements are wrong" in said
    assert outcomes(tool, source)[:2] == (tests, [])
    assert "add --format unittest" in tool("repro", "run", "paddle.exp", status=2)


def sides_of(line):
    call = prepared(parse_line(line), gradients=True)
    answer = consult(TorchOracle(lambda backward: None), call, AS_IT_IS).answer
    return Sides(call, answer.outcome, answer)


@pytest.fixture
def quiet():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.usefixtures("quiet")
def test_every_element_has_its_own_allowance_around_the_truth():
    sides = sides_of('paddle.exp(Tensor([4],"float32",values=[-20.0, 0.5, 20.0, 100.0]), )')
    want = sides.expected.outputs[0]
    expectation = expectation_of(sides, sides.output(0), want)
    np.testing.assert_allclose(expectation.values, [*np.exp([-20.0, 0.5, 20.0]), np.inf], rtol=1e-14)
    assert not expectation.wrong(want).any()
    assert not expectation.wrong(want * np.float32(1 + 2**-23)).any()
    assert expectation.wrong(want * np.float32(1.0001)).tolist() == [True, True, True, False]
    assert expectation.wrong(np.full(4, np.nan, "float32")).all()


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize(
    ("line", "judged"),
    [
        ('paddle.max(Tensor([3],"float32",values=[2.0, 1.0, 2.0]), )', [False, True, False]),
        ('paddle.abs(Tensor([3],"float32",values=[-2.0, 0.0, 2.0]), )', [True, False, True]),
    ],
)
def test_a_gradient_is_left_open_where_several_subgradients_are_right(line, judged):
    sides = sides_of(line)
    assert expectation_of(sides, sides.gradient(0), sides.expected.gradients[0]).judged.tolist() == judged


def test_a_crash_fails_its_own_test_and_a_cases_text_stays_text(tool):
    text = 'x"""\nraise SystemExit(3)\n'
    result = Result("1", text, "paddle.exp", text, "", [], "crash", [], reason=text)
    classes = [
        (
            Group(verdict, "paddle.exp", verdict, [], "forward", 1, 1, result, needs=text),
            Regression(result, [], [method]),
        )
        for verdict, method in [
            ("crash", Method("test_dies", ["os.abort()"])),
            ("crash", Method("test_lives", ["self.assertTrue(os.getpid())"])),
        ]
    ]
    tests, failed, _ = outcomes(tool, regression_file(text, RunInfo(), classes))
    assert len({name for _, name in tests}) == 2
    assert [test for test, _ in failed] == ["test_dies"]
