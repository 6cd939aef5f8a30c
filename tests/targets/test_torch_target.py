import pytest
from target_kit import session

PAIR = 'Tensor([2],"float32")'
MATRIX = 'Tensor([4, 4],"float64")'
TIES = 'Tensor([3, 6],"float32",values=[' + ",".join("112233" * 3) + "])"


@pytest.fixture(scope="module")
def run():
    with session(target="faulty_targets:OtherKernels") as started:
        yield started


def test_any_allowed_name_is_judged_with_valid_inputs(run):
    calls = [
        'special.bessel_j0(Tensor([3],"float32"), )',
        'Tensor.addcmul_(Tensor([3],"float32"), Tensor([3],"float32"), Tensor([3],"float32"), value=2, )',
        'Tensor.__iadd__(Tensor([3],"float32"), 2, )',
        'Tensor.stride(Tensor([2, 3],"float32",layout="transposed"), )',
        'add(Tensor([3],"bfloat16"), 1, out=Tensor([3],"bfloat16"), )',
        'max(Tensor([3],"float32"), Tensor([3],"float32"), )',
        'gather(Tensor([2, 3],"float32"), 1, Tensor([2, 9],"int64"), )',
        'nn.functional.cross_entropy(Tensor([9, 3],"float32"), Tensor([9],"int64"), )',
        'nn.functional.relu(Tensor([9],"float32"), inplace=True, )',
        f'nn.functional.batch_norm(Tensor([4, 2],"float32"), {PAIR}, {PAIR}, training=True, )',
        f"linalg.cholesky({MATRIX}, )",
    ]
    assert not run.failing([f"torch.{call}" for call in calls])


def test_other_right_answers_pass(run):
    calls = [
        f"sort({TIES}, )",
        f"linalg.svd({MATRIX}, )",
        'rand_like(Tensor([50],"float32"), )',
        'empty_like(Tensor([50],"float32"), )',
    ]
    assert not run.failing([f"torch.{call}" for call in calls])


def test_wrong_answers_fail(run):
    unstable, imprecise, raising = run(
        f"torch.sort({TIES}, stable=True, )",
        'torch.erfc(Tensor([9],"float64"), )',
        'torch.erf(Tensor([3],"float16"), )',
    )
    assert unstable.verdict == "mismatch" and "order" in unstable.reason
    assert imprecise.verdict == "mismatch" and imprecise.kinds == ["value"]
    assert raising.verdict == "target_error"


def test_a_call_that_both_sides_refuse_is_rejected(run):
    assert run('torch.mm(Tensor([2, 3],"float32"), Tensor([2, 3],"float32"), )').verdict == "rejected"


def test_tf32_is_recorded(run):
    assert run.engine.target.details["tf32"] == "off"
