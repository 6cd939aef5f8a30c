"""Second-order gradients and inferred shapes, on each real framework."""

import pytest
from target_kit import fails_only_with_the_fault, needs, session

from conformance.cases.identity import make_case, revise
from conformance.cases.line import parse_line
from conformance.execute.tasks import JudgeTask, KeywordsTask, ScreenTask
from conformance.explain.task import ExplainTask

PREFIXES = {"paddle": "paddle", "torch": "torch", "jax": "jax.numpy"}


class Framework:
    def __init__(self, name, engine):
        self.name, self.engine = name, engine

    def case(self, call, **changes):
        return revise(parse_line(f"{PREFIXES[self.name]}.{call}"), **changes)

    def judge(self, call, **changes):
        return self.engine.answer(JudgeTask([self.case(call, **changes)]))[0]

    def explain(self, call, **changes):
        return self.engine.answer(ExplainTask([self.case(call, **changes)], seconds=5))[0]


@pytest.fixture(scope="module", params=[pytest.param(name, marks=needs(name)) for name in PREFIXES])
def framework(request):
    with session(target=f"later_faults:{request.param.title()}") as started:
        yield Framework(request.param, started.engine)


@pytest.mark.parametrize(
    "call",
    [
        'multiply(Tensor([2, 3],"float64"), Tensor([3],"float64"))',
        'multiply(Tensor([3],"float32",grad=False), Tensor([3],"float32"))',
        'abs(Tensor([3],"float32",values=[-1.0,0.0,2.0]))',
    ],
)
def test_right_second_derivatives_pass(framework, call):
    result = framework.judge(call, order=2)
    assert result.verdict == "pass", result.reason


def test_a_second_derivative_that_is_silently_zero_is_found_shrunk_and_shown(framework):
    call = 'sin(Tensor([3, 2],"float32"))'
    assert framework.judge(call).verdict == "pass"
    assert {finding.phase for finding in framework.judge(call, order=2).findings} == {"second-order"}
    explanation = framework.explain(call, order=2)
    assert "[3, 2]" not in explanation.result.call and explanation.result.order == 2
    fails_only_with_the_fault(explanation.script, f"plant_in_{framework.name}", "later_faults")


def test_a_wrong_inferred_shape_is_found_and_shown(framework):
    call = 'tanh(Tensor([3, 2],"float32"))'
    assert framework.judge(call).verdict == "pass"
    assert framework.judge('cos(Tensor([3, 0],"float32"))', infer=True).verdict == "pass"
    assert [(item.kind, item.phase) for item in framework.judge(call, infer=True).findings] == [("shape", "inferred")]
    script = framework.explain(call, infer=True).script
    fails_only_with_the_fault(script, f"plant_in_{framework.name}", "later_faults")


@needs("paddle")
def test_the_script_of_a_hang_in_shape_inference_ends_itself():
    with session(target="later_faults:Paddle", timeout=2) as started:
        explanation = Framework("paddle", started.engine).explain('cosh(Tensor([1],"float32"))', infer=True)
    assert "while inferring shapes" in explanation.result.reason
    assert explanation.script.index("dump_traceback_later") < explanation.script.index("paddle.cosh(")


def test_a_size_that_values_decide_may_be_unknown(framework):
    result = framework.judge('nonzero(Tensor([5],"float32"))', infer=True)
    assert result.verdict == "pass", result.reason


def test_a_cotangent_of_ones_is_the_same_on_both_sides(framework):
    assert framework.judge('cumsum(Tensor([9],"float32"), 0)', cotangent="ones").verdict == "pass"


@needs("paddle")
def test_what_paddle_says_that_it_lacks_is_unsupported_and_not_asked_again():
    with session() as run:
        twice = [revise(parse_line(f'paddle.erf(Tensor([{size}],"float32"))'), order=2) for size in range(1, 6)]
        assert run.engine.answer(JudgeTask(twice[:1]))[0].verdict == "unsupported"
        screenings = [screening.validity for screening in run.engine.answer(ScreenTask(twice))]
        assert screenings == ["valid"] * 2 + ["pointless"] * 3


def test_a_keyword_that_the_release_lacks_is_named(tmp_path):
    (tmp_path / "older.py").write_text(
        "from conformance.adapter import Target\n"
        "class Older(Target):\n"
        "    def resolve(self, api):\n"
        "        return lambda x, y, name=None: x + y\n"
    )
    with session(target=f"{tmp_path}/older.py:Older", oracle="numpy") as run:
        result = run('paddle.add(Tensor([2],"float32"), Tensor([2],"float32"), alpha=2)')
        assert result.verdict == "unsupported" and "has no argument alpha" in result.reason
        assert run.engine.answer(KeywordsTask([make_case("paddle.add")])) == [("alpha",)]
