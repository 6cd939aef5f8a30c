"""Reading chained lines and steps."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from conformance.cases.line import LineError, parse_line
from conformance.cases.step_parser import MAX_STEPS
from conformance.cases.writer import case_to_yaml
from conformance.cases.yaml_cases import parse_yaml
from conformance.execute.admission import lowered
from conformance.generate.lowering import BadStep
from conformance.generate.programs import bind_program

quick = settings(
    max_examples=250, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
X = 'Tensor([2],"float32")'
LINES = [
    f"paddle.nn.GroupNorm(2, 4).eval()({X})",
    f'paddle.distribution.Normal(Array([3],"float64",range=[0,1]), scale=2.0).log_prob({X})',
    f"paddle.nn.Linear(2, 2).with_state(bias={X})({X})",
    f'x = {X}; a, b = paddle.split(x, 2); a.add_(b, name="a; b = c("); testing paddle.Tensor.add_',
    f"p = {X}; o = paddle.optimizer.SGD(parameters=list[dict(params=list[p,],),]); p.backward(); o.step()",
    f"paddle.abs({X}); y = paddle.distribution.Normal(0.0, 1.0).mean; y.sum()",
]
WORDS = [*'()[],;.=+-*#"_ ', "x", "p", "o", "dict(", "Array", X, "1", "testing ", ".with_state(", "__class__", "（"]


def as_yaml(*steps):
    return "- steps:\n" + "".join(f"    - {step}\n" for step in steps)


APIS = ["nn.GroupNorm", "distribution.Normal", "nn.Linear", "Tensor.add_", "optimizer.SGD", "distribution.Normal"]


@pytest.mark.parametrize(
    ("line", "api"),
    list(
        zip(
            LINES,
            ["nn.GroupNorm", "distribution.Normal", "nn.Linear", "Tensor.add_", "optimizer.SGD", "distribution.Normal"],
        )
    ),
)
def test_a_line_is_its_own_text_and_names_what_it_tests(line, api):
    case = parse_line(line)
    assert (case.call, case.api) == (line, f"paddle.{api}")


def test_steps_have_the_id_of_their_line_whatever_the_order_of_keywords():
    (case,), errors = parse_yaml(as_yaml(f"x = {X}", "x.sum(axis=0, keepdim=True)  # a comment"), "f")
    assert not errors and case.id == parse_line(f"x={X};x.sum(keepdim=True,axis=0)").id
    assert case.id != parse_line(f"x={X};x.sum(keepdim=False,axis=0)").id


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("paddle.abs(^z)", "unknown name 'z'"),
        ("y = ^z", "unknown name 'z'"),
        ("^x._data()", "'_data' is private"),
        ("y = x.sum()^.__class__", "is private"),
        ("y = x ^+ x", "no operators"),
        ("y = x^[0]", "no operators"),
        ("paddle.abs(x ^* 2)", "no operators"),
        ("paddle.abs(^-x)", "no operators"),
        ("paddle.abs(^paddle.exp(x))", "bind its value to a name"),
        ("^for y in x", "cannot use `for`"),
        ("^x.name = 1", "cannot be assigned to"),
        ("^paddle = x", "is taken"),
        ("x.sum()^; x.sum()", "follows the closing bracket"),
        ("x.sum^（)", "fullwidth"),
    ],
)
def test_a_bad_step_is_refused_at_its_place(step, cause):
    cases, (error,) = parse_yaml(as_yaml(f"x = {X}", step.replace("^", "")), "f")
    assert not cases and error.startswith(f"f:3: in step 2, column {step.index('^') + 1}: ") and cause in error


def test_the_limit_of_steps_is_stated():
    steps = [f"x = {X}", *["x.sum()"] * (MAX_STEPS - 1)]
    assert parse_yaml(as_yaml(*steps), "f")[1] == []
    (error,) = parse_yaml(as_yaml(*steps, "x.sum()"), "f")[1]
    assert error.startswith(f"f:{MAX_STEPS + 2}:") and f"limit of {MAX_STEPS} steps" in error


@st.composite
def damaged_lines(draw):
    line = draw(st.sampled_from(LINES))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(line)))
        line = line[:start] + draw(st.sampled_from(["", *WORDS])) + line[start + draw(st.integers(0, 4)) :]
    return line


@quick
@given(damaged_lines() | st.lists(st.sampled_from(WORDS), max_size=12).map(lambda words: f"x = {X}; " + "".join(words)))
def test_any_text_is_refused_with_a_place_or_survives_both_formats(line):
    try:
        case = parse_line(line)
    except LineError as error:
        assert 1 <= error.column <= len(line) + 1
        return
    assert parse_line(case.call).id == case.id
    (read,), errors = parse_yaml(case_to_yaml(case), "f")
    assert (read.id, errors) == (case.id, [])
    if not case.program.is_single_call:
        try:
            call = bind_program(case, lowered(case.program, ()), 0, gradients=True)
        except BadStep as error:
            assert str(error).startswith("step ")
        else:
            assert [tensor.spec.shape for tensor in call.inputs][: len(case.tensors())] == [
                spec.shape for spec in case.tensors()
            ]
