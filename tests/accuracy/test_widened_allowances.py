"""Where a declaration or a check widens the allowance, the oracle's answer passes and a small fault does not."""

from dataclasses import replace

import judge_kit
import numpy as np
import pytest

from conformance.cases.line import parse_line
from conformance.checks.check import Report, Sides
from conformance.checks.gradients import check_gradients
from conformance.checks.outputs import check_outputs
from conformance.checks.steps import check_steps
from conformance.execute.admission import lowered
from conformance.generate.hooks import ask
from conformance.generate.inputs import make_inputs
from conformance.generate.programs import bind_program
from conformance.oracles.torch_oracle import TorchOracle


@pytest.fixture(autouse=True)
def _quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def floats(*shape, more=""):
    return f'Tensor({list(shape)},"float32"{more})'


def loss(name, *arguments):
    return f"paddle.nn.functional.{name}({', '.join(arguments)})"


def answered(line):
    case = parse_line(line)
    if case.program.is_single_call:
        call = judge_kit.prepared(case, gradients=True)
    else:
        call = bind_program(case, lowered(case.program, ()), 0, True)
        make_inputs(call)
    return call, TorchOracle().evaluate(call)


def faults(call, answer, **changes):
    """The subjects that are found wrong, if the target's outcome is the oracle's with these changes."""
    sides, report = Sides(call, replace(answer.outcome, **changes), answer), Report()
    (check_steps if call.observes else check_outputs)(sides, report)
    check_gradients(sides, report)
    return [fault.subject.label for fault in report.faults]


def one_element_off(array, share):
    """The element is of median size, so that an allowance made for the largest one would hide it."""
    spoilt, sizes = array.copy(), np.abs(array).ravel()
    nonzero = np.flatnonzero(sizes)
    spoilt.flat[nonzero[np.argsort(sizes[nonzero])[nonzero.size // 2]]] *= 1 + share
    return spoilt


LENGTHS = 'Tensor([8],"int64")'
CTC = loss("ctc_loss", floats(50, 8, 30), 'Tensor([8,10],"int32")', LENGTHS, LENGTHS)
RNNT = loss("rnnt_loss", floats(2, 17, 9, 5), 'Tensor([2,8],"int32")', 'Tensor([2],"int32")', 'Tensor([2],"int32")')
TRIPLET = loss("triplet_margin_loss", *[floats(256, 32)] * 3)
TWO_CLASSES = (floats(1025, 2), 'Tensor([1025],"int64")', floats(2))
HSIGMOID = loss("hsigmoid_loss", floats(9, 5), 'Tensor([9,1],"int64")', "8", floats(7, 5), floats(7, 1))
INSTANCE_NORM = loss("instance_norm", floats(2, 3, 8), f"weight={floats(3)}", f"bias={floats(3)}")
CELL = f"cell = paddle.nn.GRUCell(4, 5); cell({floats(3, 4)}, {floats(3, 5)})"
LAPLACE = f"paddle.distribution.Laplace({floats(5)}, {floats(5)}).cdf({floats(5)})"
ENTROPY = f"paddle.distribution.Multinomial(5, {floats(4)}).entropy()"
VARIANCE = f"paddle.distribution.ContinuousBernoulli({floats(1, more=',values=[0.3]')}).variance"
TWO_STEPS = f"x = {floats(9)}; y = paddle.tanh(x); paddle.sin(y)"
# The call, the error that is caught in its first output, and the one that is caught in each gradient.
WIDENED = {
    "ctc_loss": (CTC, 1e-4, 1e-3),
    "rnnt_loss": (RNNT, 5e-5, 5e-4),
    "triplet_margin_loss": (TRIPLET, 1e-4, 2e-4),
    "a mean of many losses": (loss("binary_cross_entropy_with_logits", *[floats(64, 64)] * 2), 5e-5, 2e-4),
    "cross_entropy": (loss("cross_entropy", floats(4096, 8), 'Tensor([4096],"int64")'), 2e-4, 1e-3),
    "nll_loss with few weights": (loss("nll_loss", *TWO_CLASSES), 2e-4, 1e-3),
    "cross_entropy with few weights": (loss("cross_entropy", *TWO_CLASSES), 2e-4, 2e-3),
    "hsigmoid_loss": (HSIGMOID, 2e-5, 1e-4),
    "instance_norm": (INSTANCE_NORM, 5e-6, 2e-5),
    "GRUCell": (CELL, 1e-5, 5e-4),
    "Laplace.cdf": (LAPLACE, 2e-5, 5e-5),
    "Multinomial.entropy": (ENTROPY, 1e-5, 1e-4),
    "ContinuousBernoulli.variance": (VARIANCE, 2e-4, 2e-3),
    "steps": (TWO_STEPS, 5e-6, 2e-5),
    "steps that end in a mean": (f"x = {floats(4096, more=',range=[0,2]')}; y = paddle.tanh(x); y.mean()", 1e-4, 1e-4),
}


@pytest.mark.parametrize(("line", "in_output", "in_gradient"), WIDENED.values(), ids=WIDENED)
def test_one_element_that_is_a_little_off_is_caught(line, in_output, in_gradient):
    call, answer = answered(line)
    (first, *others), gradients = answer.outcome.outputs, answer.outcome.gradients
    assert gradients and faults(call, answer) == []
    assert faults(call, answer, outputs=[one_element_off(first, in_output), *others])
    spoilt = {position: one_element_off(gradient, in_gradient) for position, gradient in gradients.items()}
    assert faults(call, answer, gradients=spoilt) == [f"gradient of {call.label(position)}" for position in spoilt]


def test_the_input_of_a_cell_does_not_get_the_allowance_of_its_weights():
    call, answer = answered(f"cell = paddle.nn.GRUCell(4, 5); cell({floats(1025, 4)}, {floats(1025, 5)})")
    gradients = answer.outcome.gradients
    (position,) = [position for position, gradient in gradients.items() if gradient.shape == (1025, 4)]
    assert faults(call, answer, gradients=gradients | {position: one_element_off(gradients[position], 5e-5)})


def test_an_ill_conditioned_matrix_does_not_excuse_the_others_of_its_batch():
    matrices = floats(2, 2, 2, more=",values=[1,1,1,1.001,2,1,1,3]")
    call, answer = answered(f"paddle.linalg.inv({matrices})")
    (inverse,), (gradient,) = answer.outcome.outputs, answer.outcome.gradients.values()
    second_is_off = np.float32([1, 1.001])[:, None, None]
    assert faults(call, answer) == []
    assert faults(call, answer, outputs=[inverse * second_is_off]) == ["output"]
    assert faults(call, answer, gradients={0: gradient * second_is_off}) == ["gradient of x"]


def test_an_output_too_many_does_not_hide_a_wrong_one():
    call, answer = answered(f"paddle.sin({floats(9)})")
    (right,) = answer.outcome.outputs
    for output, kinds in ((right, ["structure"]), (one_element_off(right, 1e-4), ["structure", "value"])):
        report = Report()
        check_outputs(Sides(call, replace(answer.outcome, structure="[T,T]", outputs=[output, right]), answer), report)
        assert [fault.finding.kind for fault in report.faults] == kinds


def test_an_optimizer_after_terms_that_cancel_is_held_to_its_rate():
    def training(rate):
        optimizer = f"optimizer = paddle.optimizer.SGD({rate}, parameters=list[p,])"
        p = floats(3, more=",values=[0.5,-1.0,0.25]")
        return answered(f"p = {p}; {optimizer}; paddle.nn.functional.elu(p).sum().backward(); optimizer.step()")

    call, answer = training(0.125)
    assert faults(call, answer) == []
    assert faults(call, answer, outputs=training(0.125 * (1 + 2e-5))[1].outcome.outputs)


@pytest.mark.parametrize("line", [CTC, RNNT], ids=["ctc_loss", "rnnt_loss"])
def test_a_sequence_loss_has_a_scale_just_where_it_has_a_gradient(line):
    call, answer = answered(line)
    scale, gradient = ask(call, call.declaration.rounding.gradient_scale), answer.outcome.gradients[0]
    assert np.array_equal(scale != 0, gradient != 0) and not scale.all()
    assert faults(call, answer, gradients={0: np.where(gradient == 0, np.float32(1e-9), gradient)})


@pytest.mark.parametrize(("result", "is_right"), [(np.inf, True), (np.nan, True), (0, False), (-np.inf, False)])
def test_hypot_of_nan_and_infinity_is_one_of_the_two(result, is_right):
    call, answer = answered(f"paddle.hypot({floats(1, more=',values=[nan]')}, {floats(1, more=',values=[math.inf]')})")
    assert (faults(call, answer, outputs=[np.float32([result])]) == []) == is_right


@pytest.mark.parametrize(
    ("other", "dtype", "error", "is_right"),
    [
        ('Tensor([],"float64",values=[0.1])', "float32", 0, True),
        ('Tensor([],"float64",values=[0.1])', "float64", 0, True),
        ('Tensor([],"float64",values=[0.1])', "float64", 2e-6, False),
        ('Tensor([],"float64",values=[0.1])', "float16", 0, False),
        ('Tensor([],"float32",values=[0.1])', "float64", 0, False),
        ('Tensor([1],"float64",values=[0.1])', "float32", 0, False),
    ],
)
def test_only_a_wider_0d_operand_leaves_the_dtype_of_maximum_open(other, dtype, error, is_right):
    call, answer = answered(f"paddle.maximum({floats(2, more=',values=[-1.0,2.0]')}, {other})")
    assert (faults(call, answer, outputs=[np.array([0.1, 2 * (1 + error)], dtype)]) == []) == is_right


def test_a_large_logit_off_the_path_excuses_nothing():
    weight = floats(3, 1, more=",values=[0.5,0.5,10000]")  # label 0 passes nodes 1 and 0
    call, answer = answered(
        loss("hsigmoid_loss", floats(1, 1, more=",values=[1]"), 'Tensor([1],"int64",values=[0])', "4", weight)
    )
    (right,) = answer.outcome.outputs
    assert faults(call, answer) == []
    assert faults(call, answer, outputs=[one_element_off(right, 1e-4)]) == ["output"]
