"""Chained lines and steps on real Paddle: findings, refusals, shrinking and scripts."""

import subprocess
import sys

import pytest

from conformance.cases.identity import revise
from conformance.cases.line import parse_line
from conformance.cases.stored import case_of
from conformance.execute.tasks import JudgeTask
from conformance.explain.task import explaining

X = 'Tensor([2, 3],"float32")'
IMAGES = 'Tensor([2, 3, 4, 4],"float32")'
RESUMED = (
    'p = Tensor([3],"float32"); old = paddle.optimizer.Adam(0.5, beta2=0.75, parameters=list[p,]); p.backward(); '
    "old.step(); saved = old.state_dict(); new = paddle.optimizer.Adam(0.5, beta2=0.75, parameters=list[p,]); "
    "new.set_state_dict(saved); new.step()"
)


def judged(engine, line, **changes):
    return engine.answer(JudgeTask([revise(parse_line(line), **changes)]))[0]


@pytest.mark.parametrize(
    ("planted", "line", "kind", "step"),
    [
        ("reshape_copies", f"x = {X}; y = paddle.reshape(x, list[6,]); y.sum(); y.fill_(1); y.sum()", "aliasing", 4),
        ("clone_shares", f"x = {X}; y = paddle.clone(x); x.fill_(1)", "aliasing", 3),
        ("reads_what_it_has_written", f"x = {X}; x.add_(x)", "aliasing", 2),
        ("tracks_in_eval_mode", f"paddle.nn.BatchNorm2D(3).eval()({IMAGES})", "state", 1),
        ("tracks_only_the_first_batch", f"bn = paddle.nn.BatchNorm2D(3); bn({IMAGES}); bn({IMAGES})", "state", 3),
        ("loads_no_moments", RESUMED, "state", 7),
        ("bias_gets_no_gradient", f"layer = paddle.nn.Linear(3, 2); layer({X}).sum().backward()", "value", 2),
    ],
)
def test_a_finding_has_the_first_step_that_differs(engine, choice, planted, line, kind, step):
    assert judged(engine, line, grad=False).verdict == "pass"
    choice.write_text(planted)
    result = judged(engine, line, grad=False)
    assert {(finding.kind, finding.step) for finding in result.findings} == {(kind, step)}
    assert case_of(result).id == result.id


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"x = {X}; x.numpy_like()", "step 2: paddle.Tensor.numpy_like is neither declared"),
        (f"view = {X}; veiw.fill_(1)", "step 2: unknown name 'veiw'"),
        (f'x = {X}; paddle.save(x, "file")', "step 2: paddle.save is neither declared"),
        (f"x = {X}; y = x.grad", "step 2: a tensor's attributes"),
        ("layer = paddle.nn.Linear(3, 2); layer.apply(1)", "step 2: paddle.nn.Linear has no declared member 'apply'"),
        (f'paddle.nn.Linear(3, 2).with_state(weight=Tensor([2],"float32"))({X})', "shape [3, 2]"),
        (f"x = {X}; torch.abs(x)", "steps run only on Paddle"),
        ("paddle.nn.Linear(3, 2)", "only builds it"),
    ],
)
def test_a_bad_step_is_invalid(engine, line, cause):
    result = judged(engine, line)
    assert result.verdict == "invalid" and cause in result.reason


@pytest.mark.parametrize(
    "line",
    [
        f'x = {X}; y = paddle.cast(x, "float32"); y.fill_(1)',  # a view or a copy
        f"x = paddle.nn.functional.dropout({X}); x.sum()",
        "layer = paddle.nn.ReLU()",
    ],
)
def test_steps_that_prove_nothing_do_not_pass(engine, line):
    assert judged(engine, line).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("planted", "line", "patch", "most_steps"),
    [
        (
            "reshape_copies",
            f"x = {X}; z = x.exp(); y = paddle.reshape(x, list[-1,]); z.sum(); y.fill_(1); y.sum()",
            "real = paddle.reshape; paddle.reshape = lambda *args: real(*args).clone()",
            3,
        ),
        ("loads_no_moments", RESUMED, "paddle.optimizer.Adam.set_state_dict = lambda *args: None", 7),
    ],
)
def test_a_script_is_short_fails_with_the_fault_and_passes_without(
    engine, choice, tmp_path, planted, line, patch, most_steps
):
    choice.write_text(planted)
    explanation = engine.answer(explaining(judged(engine, line), 20))[0]
    assert len(case_of(explanation.result).program.steps) <= most_steps
    assert len(explanation.script.splitlines()) < 25
    both = f"""
import paddle
script = {explanation.script!r}
exec(script)
{patch}
try:
    exec(script)
except (AssertionError, KeyError):
    print("caught")
"""
    done = subprocess.run([sys.executable, "-c", both], capture_output=True, text=True, cwd=tmp_path)
    assert done.stdout.strip() == "caught", done.stderr + explanation.script


def test_wrong_late_digits_do_not_hide_a_later_fault(engine, choice):
    line = RESUMED.replace("0.75", "0.9999")  # Paddle rounds it to float32, which moves the second moment
    choice.write_text("loads_no_moments")
    result = judged(engine, line)
    assert result.severity != "minor" and {finding.step for finding in result.findings} == {7}


@pytest.mark.parametrize(
    ("line", "documented"),
    [
        (RESUMED.replace("beta2=0.75", "beta2=0.75, epsilon=0.125"), "epsilon is added before"),
        ('x = Tensor([3],"int32"); y = paddle.floor(x); y.abs()', "integer types are cast"),
    ],
)
def test_a_step_that_does_as_torch_does_is_a_minor_finding(engine, line, documented):
    result = judged(engine, line)
    assert result.severity == "minor" and f"not with the documentation: {documented}" in result.reason


def test_a_step_that_does_as_torch_does_hides_no_later_fault(engine, choice):
    choice.write_text("loads_no_moments")
    result = judged(engine, RESUMED.replace("beta2=0.75", "beta2=0.75, epsilon=0.125"))
    assert result.severity != "minor" and {finding.step for finding in result.findings} == {7}
