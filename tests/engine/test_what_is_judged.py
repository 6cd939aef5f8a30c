"""A pass means that the result is right: what is compared, what is counted, and how a failure ranks."""

import pytest

from conformance import run_cases
from conformance.cases.identity import revise
from conformance.cases.line import parse_line
from conformance.execute.tasks import JudgeTask

WITH_INFINITY = 'Tensor([2, 2],"float32",values=[1.0,2.0,math.inf,3.0])'
WITH_NAN = 'Tensor([2, 3],"float32",values=[1.0,nan,2.0,4.0,5.0,6.0])'
TIED_ROWS = 'Tensor([2, 2],"float64",values=[2.0,2.0,2.0,2.0])'
ZEROS = 'Tensor([4],"float64",values=[0.0,0.0,0.0,0.0])'


def phases(result):
    return [(finding.kind, finding.phase) for finding in result.findings]


@pytest.mark.parametrize(
    "call",
    [
        f"cumsum({WITH_INFINITY}, axis=1",
        f"flip({WITH_INFINITY}, axis=1",
        f"amax({WITH_NAN}, axis=1",
        f"nn.functional.softmax({WITH_NAN}, axis=1",
        f"sin({WITH_NAN}",
    ],
)
def test_gradients_beside_a_nan_or_an_infinity_are_judged(judge, call):
    assert judge(f"paddle.{call})").verdict == "pass"
    assert phases(judge(f'paddle.{call}, name="gradient times 100")')) == [("value", "backward")]


def test_data_movement_has_a_gradient_at_a_nan(judge):
    result = judge(f'paddle.flip({WITH_NAN}, axis=1, name="gradient 7")')
    assert (result.findings[0].count, result.compared) == (6, {})


def test_what_was_left_out_is_counted(judge):
    result = judge(f"paddle.nn.functional.softmax({WITH_NAN}, axis=1)")
    assert result.compared == {"forward": (6, 6), "backward": (3, 6)}
    assert judge('paddle.sin(Tensor([3],"float32"))').compared == {}


def test_numbers_where_none_can_be_judged_are_no_pass(judge):
    call = 'paddle.sin(Tensor([2],"float32",values=[nan,math.inf])'
    assert judge(f"{call})").verdict == "pass"
    spoilt = judge(f'{call}, name="gradient 7")')
    assert (spoilt.verdict, spoilt.compared["backward"]) == ("inconclusive", (0, 2))


@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        (f'linalg.norm({ZEROS}, name="cotangent everywhere")', "mismatch"),
        (f'linalg.norm({ZEROS}, name="short subgradient")', "pass"),
        (f'amax({TIED_ROWS}, axis=1, name="moved between rows")', "mismatch"),
        (f'amax({TIED_ROWS}, axis=1, name="negative share")', "mismatch"),
        (f'amax({TIED_ROWS}, axis=1, name="uneven rows")', "pass"),
        (f'median({TIED_ROWS}, axis=1, name="moved between rows")', "mismatch"),
        (f'median({TIED_ROWS}, axis=1, name="uneven rows")', "pass"),
    ],
)
def test_a_subgradient_is_tested_as_a_whole(judge, call, verdict):
    result = judge(f"paddle.{call}")
    assert result.verdict == verdict, result.reason


def test_the_forward_verdict_stands_where_only_the_backward_kernel_is_missing(judge):
    result = judge('paddle.tanh(Tensor([3],"float32"), name="no backward kernel")')
    assert (result.verdict, result.compared) == ("pass", {"forward": (3, 3), "backward": (0, 3)})


def test_a_call_without_a_derivative_says_that_its_gradient_was_not_compared(judge):
    result = judge('paddle.linalg.eigvalsh(Tensor([2, 2],"float32",values=[1,0,0,1]))')
    assert (result.verdict, result.compared) == ("pass", {"forward": (2, 2), "backward": (0, 4)})
    assert result.notes == ["the gradients were not compared, since a repeated eigenvalue has no derivative"]


def test_one_fault_does_not_hide_another(judge):
    both = judge('paddle.tanh(Tensor([3],"float32"), name="float64 and doubled")')
    assert phases(both) == [("dtype", "forward"), ("value", "forward"), ("value", "backward")]
    raising = judge('paddle.tanh(Tensor([3],"float32"), name="scaled, and no backward")')
    assert phases(raising) == [("value", "forward"), ("error", "backward")]


@pytest.mark.parametrize(
    ("call", "severity"),
    [
        ('abs(Tensor([3],"float32"), name="exits")', "critical"),
        ('sin(Tensor([3],"float32"), name="doubles")', "critical"),
        ('tanh(Tensor([3],"float32"), name="no gradient")', "critical"),
        ('sin(Tensor([3],"float32",fill="tiny"), name="doubles")', "major"),
        ('abs(Tensor([1],"float32",values=[1e+20]), name="doubles")', "major"),
        ('cumsum(Tensor([3],"int32"), dtype="int32", name="ignores dtype")', "major"),
        ('median(Tensor([3],"int64"), mode="min", name="refuses integers")', "major"),
        ('sin(Tensor([9],"float32"), name="scaled a little")', "minor"),
        ('sin(Tensor([9],"float64"), name="through float32")', "minor"),
        ('subtract(Tensor([0, 3],"float32"), Tensor([2],"float32"), name="skips checks")', "minor"),
        ('sin(Tensor([3],"float32"))', ""),
    ],
)
def test_severity(judge, call, severity):
    assert judge(f"paddle.{call}").severity == severity


def test_faults_that_torch_shares_and_faults_of_the_documentation(tmp_path):
    (tmp_path / "shared_kernels.py").write_text(
        "import torch\n"
        "def expm1(x): return torch.expm1(x)\n"
        "def hypot(x): return (x * x + 1).sqrt()\n"
        "def half(x): return x / 3\n"
        "def quarter(x): return x / 5\n"
    )
    (tmp_path / "shared_declarations.py").write_text(
        "from conformance.declare import Tensor, mpmath, op, torch\n"
        "op(':shared_kernels.expm1', x=Tensor(), elementwise=True, precise=mpmath.expm1)(lambda x: torch.expm1(x))\n"
        "op(':shared_kernels.hypot', x=Tensor(), elementwise=True)(lambda x: (x * x + 1).sqrt())\n"
        "half = op(':shared_kernels.half :shared_kernels.quarter', x=Tensor())(lambda x: x / 2)\n"
        "half.as_torch_does('x is halved')(lambda x: x / 3)\n"
    )
    calls = [
        'expm1(Tensor([3],"float64",values=[-5.0,1e-09,30.0]))',
        'expm1(Tensor([2],"float64",values=[1.0,-45.0]))',
        'hypot(Tensor([1],"float32",values=[1e+30]))',
        'half(Tensor([3],"float32"))',
        'quarter(Tensor([3],"float32"))',
    ]
    plugins = [str(tmp_path / "shared_declarations.py")]
    right, tail, overflow, documented, wrong = run_cases(
        calls=[f"shared_kernels.{call}" for call in calls], target="torch", plugins=plugins
    )
    assert right.verdict == "pass"
    assert (phases(tail), tail.severity, tail.findings[0].worst[0].index) == ([("value", "backward")], "minor", [1])
    assert (phases(overflow)[0], overflow.severity) == (("value", "forward"), "major")
    assert documented.severity == "minor" and "not with the documentation: x is halved" in documented.reason
    assert wrong.severity == "critical" and "documentation" not in wrong.reason


def test_a_second_order_pass_that_raises_harms_no_later_case(engine):
    raises = revise(parse_line('paddle.masked_fill(Tensor([3],"float32"), Tensor([3],"bool"), 1.0)'), order=2)
    refused = revise(parse_line('paddle.cumsum(Tensor([3],"float32"))'), order=2)
    *earlier, later = engine.answer(JudgeTask([raises, refused, parse_line('paddle.sin(Tensor([3],"float32"))')]))
    assert any(result.error for result in earlier) and later.verdict == "pass"


def test_a_rank_that_an_unknown_size_decides_is_not_judged(judge):
    assert judge('paddle.squeeze(Tensor([1, 3],"float32"))', infer=True).verdict == "pass"
    assert judge('paddle.squeeze(Tensor([2, 3],"float32"), axis=-1)', infer=True).verdict == "pass"
    assert judge('paddle.linalg.slogdet(Tensor([1, 1, 1],"float32"))', infer=True).phase == "inferred"


def test_a_zero_factor_does_not_hide_the_way_to_a_nan(judge):
    assert judge('paddle.cumprod(Tensor([2, 3],"float32",values=[2,0,math.inf,1,2,3]), 1)').verdict == "pass"


def test_steps_get_the_rounding_of_terms_that_cancel_and_no_more(judge):
    line = 'x = Tensor([1],"float32",values=[-0.0027],grad=False); paddle.nn.functional.elu_(x)'
    assert judge(line).verdict == "pass"
    assert judge('x = Tensor([9],"float32"); y = paddle.tanh(x); paddle.sin(y, name="gradient off")').failed
