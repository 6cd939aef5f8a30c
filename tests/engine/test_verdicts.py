import pytest

from conformance.model.case import Expect, Tolerance

TIED = 'Tensor([3],"float32",values=[2.0,1.0,2.0])'
KINK = 'Tensor([3],"float32",values=[-1.0,0.0,1.0])'


@pytest.mark.parametrize(
    ("call", "verdict", "kinds", "phase"),
    [
        ('cumsum(Tensor([3],"int32"), dtype="int32", name="ignores dtype")', "mismatch", ["dtype"], "forward"),
        ('median(Tensor([3],"int64"), mode="min", name="refuses integers")', "target_error", [], "forward"),
        ('prod(Tensor([0, 3],"float32"), axis=0, name="ignores axis")', "mismatch", ["shape"], "forward"),
        (
            'subtract(Tensor([0, 3],"float32"), Tensor([2],"float32"), name="skips checks")',
            "missing_error",
            [],
            "forward",
        ),
        ('logcumsumexp(Tensor([3, 0],"float32"), axis=1, name="aborts in backward")', "crash", [], "backward"),
        ('abs(Tensor([3],"float32"), name="hangs")', "timeout", [], "forward"),
        ('abs(Tensor([3],"float32"), name="exits")', "crash", [], "forward"),
        ('sum(Tensor([16384],"float32",range=[0,1]), name="scaled")', "mismatch", ["value"], "forward"),
        ('sum(Tensor([16384],"float32",fill="constant"), name="scaled")', "mismatch", ["value"], "forward"),
        ('sin(Tensor([9],"float64"), name="through float32")', "mismatch", ["value"], "forward"),
        ('floor(Tensor([9],"float32"), name="one ulp")', "mismatch", ["value"], "forward"),
        ('tanh(Tensor([9],"float32"), name="gradient off")', "mismatch", ["value"], "backward"),
        ('tanh(Tensor([9],"float32"), name="no gradient")', "mismatch", ["structure"], "backward"),
        ('floor(Tensor([9],"float32",grad=False), name="mutates")', "mismatch", ["mutation"], "forward"),
        (
            'Tensor.add_(Tensor([3],"int64"), Tensor([3],"int64"), name="leaves its input")',
            "mismatch",
            ["mutation"],
            "forward",
        ),
        ('sin(Tensor([3],"float32"), name="a list")', "mismatch", ["structure"], "forward"),
        (f'amax({TIED}, name="shares 1 1")', "mismatch", ["value"], "backward"),
        (f'amax({TIED}, name="shares 2 -1")', "mismatch", ["value"], "backward"),
        (f'abs({KINK}, name="slope 2")', "mismatch", ["value"], "backward"),
        ('topk(Tensor([9],"float32"), 3, name="reversed indices")', "mismatch", ["value"], "forward"),
        ('linalg.qr(Tensor([4, 3],"float32",grad=False), name="stretched")', "mismatch", ["value"], "forward"),
    ],
)
def test_a_planted_fault_is_caught(judge, call, verdict, kinds, phase):
    result = judge(f"paddle.{call}")
    assert (result.verdict, result.kinds, result.phase) == (verdict, kinds, phase), result.reason


@pytest.mark.parametrize(
    "call",
    [
        'sum(Tensor([16384],"float32"), name="sequential")',
        'sum(Tensor([16384],"float32",range=[0,1]), name="sequential")',
        'sum(Tensor([16384],"float32",fill="constant"), name="sequential")',
        'sum(Tensor([16384],"float64",fill="constant"), name="sequential")',
        'exp(Tensor([99],"float32"), name="one ulp")',
        f'amax({TIED}, name="shares 0.25 0.75")',
        f'abs({KINK}, name="slope 0.5")',
        'topk(Tensor([9],"float32",fill="constant"), 3, name="reversed indices")',
        'linalg.svd(Tensor([4, 3],"float64"), name="flipped")',
        'abs(Tensor([3],"float32"), name="prints")',
        'abs(Tensor([2, 3],"complex64"))',
        'Tensor.__truediv__(Tensor([2],"uint8",values=[3,6]), -3)',
        'cast(Tensor([9],"float32"), "bfloat16")',
        *(
            f'abs(Tensor([2, 3],"float32",layout="{layout}"), name="needs a view")'
            for layout in ("strided", "transposed", "broadcast")
        ),
    ],
)
def test_a_right_answer_passes(judge, call):
    result = judge(f"paddle.{call}")
    assert result.verdict == "pass", result.reason


def test_a_value_finding_says_where_how_much_and_who(judge):
    result = judge('paddle.square(Tensor([2, 2],"float32",values=[1.0,2.0,3.0,0.5]), name="wrong above 2.5")')
    (finding,) = result.findings
    worst = finding.worst[0]
    assert (finding.count, worst.index, worst.actual, worst.expected, worst.numpy) == (1, [1, 0], "9.09", "9.0", "9.0")
    assert 0 < float(worst.allowed) < 1e-4
    assert finding.distances == {"target": "0.09", "oracle": "0", "numpy": "0"}
    assert result.second_opinion == "NumPy agrees with torch"


def test_a_users_tolerance_replaces_the_allowance_and_is_noted(judge):
    loose = judge('paddle.exp(Tensor([9],"float32"), name="scaled")', tolerance=Tolerance(rtol=0.01))
    assert loose.verdict == "pass" and "rtol=0.01" in loose.notes[0]
    exact = judge('paddle.abs(Tensor([9],"float32"), name="one ulp")', tolerance=Tolerance(bitwise=True))
    assert exact.verdict == "mismatch"


@pytest.mark.parametrize(
    ("call", "expect", "verdict"),
    [
        ('add(Tensor([2],"float32"), Tensor([3],"float32"))', None, "rejected"),
        ('add(Tensor([2],"float32"), Tensor([3],"float32"))', Expect(error=True), "pass"),
        ('add(Tensor([2],"float32"), Tensor([2],"float32"))', Expect(error=True), "missing_error"),
        ('abs(Tensor([2],"int32",values=[-1,2]))', Expect("int32", (2,), "list[1,2,]"), "pass"),
        ('abs(Tensor([2],"int32",values=[-1,2]))', Expect(values="list[1,3,]"), "mismatch"),
        ('abs(Tensor([2],"int32"))', Expect(dtype="int64"), "mismatch"),
        ('cumsum(Tensor([2],"bool"))', None, "unsupported"),
        ('abs(Tensor([2],"float32"), novel=1)', None, "inconclusive"),
        ('abs(Tensor([1000000000, 1000000000],"float32"))', None, "inconclusive"),
        ('save(Tensor([2],"float32"), "file")', None, "invalid"),
        ('os.system("true")', None, "invalid"),
        ('Tensor.to(Tensor([3],"int64"), Tensor([3],"float32"))', None, "inconclusive"),
    ],
)
def test_calls_with_no_plain_answer(judge, call, expect, verdict):
    result = judge(f"paddle.{call}", expect=expect)
    assert result.verdict == verdict, result.reason
    assert result.reason or verdict == "pass"


def test_a_misspelt_api_gets_a_suggestion(judge):
    assert "did you mean paddle.cumsum?" in judge('paddle.cumsun(Tensor([2],"float32"))').reason


def test_the_oracles_crash_is_not_the_targets(judge):
    assert judge('paddle.pdist(Tensor([0, 20],"float32"))').verdict == "pass"


def test_a_crash_carries_paddles_own_traceback(judge):
    result = judge('paddle.linalg.pca_lowrank(Tensor([17, 4],"float64"), q=4)')
    assert (result.verdict, result.phase, result.error.type) == ("crash", "backward", "SIGSEGV")
    assert "C++ Traceback" in result.error.traceback


@pytest.mark.parametrize(
    "call",
    [
        'bitwise_left_shift(Tensor([3],"int32"), Tensor([3],"int32"), True, None, None)',
        'nanmedian(Tensor([3],"int64",values=[72299573,1,2147483647]))',
        'cdist(Tensor([26, 1],"float32",range=[2.0,2.5]), Tensor([3, 1],"float32",range=[2.6,2.7]))',
        'gammaincc(Tensor([1],"float64",values=[1e-8]), Tensor([1],"float64",values=[1e-185]))',
        'gammaincc(Tensor([2],"float32",values=[571.0222,76.47292]), '
        'Tensor([2],"float32",values=[783.1866,81.90276],grad=False))',
        "kaiser_window(1025, beta=8.5)",
        'nn.functional.group_norm(Tensor([2, 35, 5, 3],"float32",fill="constant",grad=False), 1, epsilon=0.0009765625)',
        'nn.functional.adaptive_log_softmax_with_loss(Tensor([3, 5],"float32"), Tensor([3],"int64"), '
        'Tensor([5, 3],"float32"), list[list[Tensor([5, 2],"float32"),Tensor([2, 1],"float32")]], list[2])',
    ],
)
def test_rounding_and_open_conventions_are_no_faults(judge, call):
    result = judge(f"paddle.{call}")
    assert result.verdict == "pass", result.reason


@pytest.mark.parametrize(("grad", "verdict"), [(False, "pass"), (True, "inconclusive")])
def test_a_norm_below_eps_bounds_the_cosine_and_leaves_its_gradient_open(judge, grad, verdict):
    vectors = f'Tensor([2, 35],"float64",grad={grad}), Tensor([2, 35],"float64",fill="tiny",grad={grad})'
    assert judge(f"paddle.nn.functional.cosine_similarity({vectors}, axis=-1)").verdict == verdict


def test_an_api_may_write_to_out(judge):
    out = 'tuple(Tensor([3],"int64"),Tensor([3],"int64"))'
    assert judge(f'paddle.compat.median(Tensor([3, 3],"int64"), dim=1, out={out})').verdict == "pass"


def test_many_zeros_may_share_the_gradient_of_the_least_magnitude(judge):
    values = ",".join(["0.0"] * 30 + ["1.0"])
    call = f'linalg.vector_norm(Tensor([31],"float32",values=[{values}]), -math.inf, name="shared by the zeros")'
    assert judge(f"paddle.{call}").verdict == "pass"
