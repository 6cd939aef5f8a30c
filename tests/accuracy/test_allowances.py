"""Each of these allowances lets a right answer pass, and catches a fault just outside it."""

import judge_kit
import numpy as np
import pytest
import torch

from conformance.cases.line import parse_line
from conformance.checks.check import Report, Sides
from conformance.checks.gradients import check_gradients
from conformance.frameworks.registry import find_declaration
from conformance.model.outcome import Outcome
from conformance.oracles.torch_oracle import TorchOracle

ZERO = 'Tensor([1],"float64",values=[0.0])'


def answered(line):
    call = judge_kit.prepared(parse_line(line), gradients=True)
    with np.errstate(all="ignore"):
        return call, TorchOracle().evaluate(call)


def verdict(call, answer, gradients):
    """On the oracle's outputs, with these gradients in the order of the tracked inputs."""
    given = {at: np.asarray(item, call.arrays[at].dtype) for at, item in zip(call.tracked, gradients, strict=True)}
    report = Report()
    with np.errstate(all="ignore"):
        check_gradients(Sides(call, Outcome("T", answer.outcome.outputs, gradients=given), answer), report)
    return verdict_of(report)


def verdict_of(report):
    if report.faults:
        return "mismatch"
    return "inconclusive" if report.doubts else "pass"


@pytest.mark.parametrize(("exponent", "expected"), [(128, "pass"), (126, "mismatch")])
def test_a_gradient_may_be_0_only_where_its_power_is_subnormal(exponent, expected):
    """The derivative is y * 0.5**(y - 1), and the smallest normal number is 0.5**126."""
    y = f'Tensor([1],"float32",values=[{exponent}.0],grad=False)'
    call, answer = answered(f'jax.numpy.power(Tensor([1],"float32",values=[0.5]), {y})')
    assert verdict(call, answer, [[0]]) == expected


def test_a_declared_cancellation_does_not_excuse_a_flushed_tail():
    """exp(-84) is 28 times the smallest normal number."""
    call, answer = answered(
        'paddle.logaddexp(Tensor([1],"float32",values=[-83.0]), Tensor([1],"float32",values=[1.0]))'
    )
    right = answer.outcome.gradients
    assert verdict(call, answer, [right[0], right[1]]) == "pass"
    assert verdict(call, answer, [[0], right[1]]) == "mismatch"


@pytest.mark.parametrize(
    ("api", "shares", "expected"),
    [
        ("copysign", (1, 0), "pass"),
        ("copysign", (-1, 0), "pass"),
        ("copysign", (1.01, 0), "mismatch"),
        ("maximum", (0.3, 0.7), "pass"),
        ("maximum", (0.505, 0.505), "mismatch"),
        ("maximum", (0.495, 0.495), "mismatch"),
    ],
)
def test_tied_zeros_may_add_up_only_as_gradients_close_by_do(api, shares, expected):
    call, answer = answered(f"paddle.{api}({ZERO}, {ZERO})")
    assert verdict(call, answer, [share * answer.cotangents[0] for share in shares]) == expected


@pytest.mark.parametrize(("roundings", "expected"), [(2, "pass"), (30, "mismatch")])
def test_the_gradient_of_logcumsumexp_inherits_the_rounding_of_its_result(roundings, expected):
    call, answer = answered('paddle.logcumsumexp(Tensor([3],"float32",values=[-5.0,80.0,3.0]))')
    off = np.array([0, roundings * 80 * 2.0**-24 * np.abs(answer.cotangents[0]).max(), 0])
    assert verdict(call, answer, [answer.outcome.gradients[0] + off]) == expected


@pytest.mark.parametrize(("at_nan", "expected"), [(np.nan, "pass"), (0, "pass"), (60, "inconclusive")])
def test_a_large_number_where_there_is_no_derivative_is_no_pass(at_nan, expected):
    call, answer = answered('paddle.log10(Tensor([2],"float32",values=[2.0,nan]))')
    assert verdict(call, answer, [[answer.outcome.gradients[0][0], at_nan]]) == expected


def test_a_view_of_complex_numbers_as_their_parts_has_a_gradient():
    call, answer = answered('paddle.Tensor.view(Tensor([1],"complex64"), "float32")')
    right = complex(*answer.cotangents[0])
    assert verdict(call, answer, [[right]]) == "pass"
    assert verdict(call, answer, [[right.conjugate()]]) == "mismatch"
    assert answered('paddle.Tensor.view(Tensor([1],"float64"), "float32")')[0].tracked == []


@pytest.mark.parametrize("api", ["paddle.expm1", "paddle.sparse.expm1"])
def test_expm1_at_complex_infinities_is_exp_less_1(api):
    x = np.array([complex(-np.inf, np.nan), complex(-np.inf, np.inf), complex(np.inf, 0)])
    declaration = find_declaration(api)
    with np.errstate(all="ignore"):
        assert declaration.numpy_answer(x).tolist() == [-1, -1, np.inf]
    assert declaration(torch.tensor(x)).tolist() == [-1, -1, np.inf]


@pytest.mark.parametrize(
    ("api", "values", "size", "expected"),
    [
        ("cauchy_", [1, -1], 3, "inconclusive"),
        ("cauchy_", [1, -1], 4, "pass"),
        ("cauchy_", [30, -30], 4, "inconclusive"),
        ("cauchy_", [30, -30], 32, "mismatch"),
        ("log_normal_", [1, 5], 4, "pass"),
        ("log_normal_", [60, 90], 4, "inconclusive"),
    ],
)
def test_heavy_tailed_draws_that_all_lie_far_out_are_no_pass(api, values, size, expected):
    call, answer = answered(f'paddle.Tensor.{api}(Tensor([{size}],"float32"))')
    draws = np.resize(np.float32(values), size)
    assert verdict_of(judge_kit.report_on(call, Outcome("T", [draws], changed={0: draws}), answer)) == expected


@pytest.mark.parametrize(("values", "judged"), [("0,1,4", True), ("7,8,9", False)])
def test_a_density_is_judged_unless_no_value_is_in_range(values, judged):
    call, answer = answered(f'paddle.histogram(Tensor([3],"int64",values=[{values}]), max=4, density=True)')
    report = judge_kit.report_on(call, Outcome("T", [np.full(100, 60, np.float32)]), answer)
    assert bool(report.faults) == judged
    assert report.coverage["forward"].proves_nothing != judged


@pytest.mark.parametrize(("share", "expected"), [(0, "pass"), (60, "inconclusive"), (-60, "inconclusive")])
def test_a_large_number_at_a_pole_is_no_pass(share, expected):
    call, answer = answered('paddle.sparse.pow(Tensor([2],"float32",values=[0.0,2.0]), -2)')
    assert verdict(call, answer, [answer.outcome.gradients[0] + [share, 0]]) == expected
