import itertools

import pytest
from judge_kit import prepared, report_on
from target_kit import fails_only_with_the_fault, needs, session

from conformance.frameworks.registry import declared_names, find_declaration
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.generate.sweep import sweep_cases
from conformance.model.dtypes import ITEM_SIZE
from conformance.ops.jax_api import promotion
from conformance.oracles.numpy_oracle import NUMPY
from conformance.oracles.opinion import consult
from conformance.oracles.torch_oracle import TorchOracle
from conformance.spec.binding import bind

# The functions of the Array API standard, 2024.12, that compute on arrays.
STANDARD = """
abs acos acosh add all any arange argmax argmin argsort asarray asin asinh astype atan atan2 atanh bitwise_and
bitwise_invert bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor broadcast_arrays broadcast_to ceil clip
concat conj copysign cos cosh count_nonzero cumulative_prod cumulative_sum diff divide empty empty_like equal exp
expand_dims expm1 eye flip floor floor_divide full full_like greater greater_equal hypot imag isfinite isinf isnan
less less_equal linspace log log10 log1p log2 logaddexp logical_and logical_not logical_or logical_xor matmul
matrix_transpose max maximum mean meshgrid min minimum moveaxis multiply negative nextafter nonzero not_equal ones
ones_like permute_dims positive pow prod real reciprocal remainder repeat reshape result_type roll round searchsorted
sign signbit sin sinh sort sqrt square squeeze stack std subtract sum take take_along_axis tan tanh tensordot tile
tril triu trunc unique_all unique_counts unique_inverse unique_values unstack var vecdot where zeros zeros_like
linalg.cholesky linalg.cross linalg.det linalg.diagonal linalg.eigh linalg.eigvalsh linalg.inv linalg.matmul
linalg.matrix_norm linalg.matrix_power linalg.matrix_rank linalg.matrix_transpose linalg.outer linalg.pinv linalg.qr
linalg.slogdet linalg.solve linalg.svd linalg.svdvals linalg.tensordot linalg.trace linalg.vecdot linalg.vector_norm
fft.fft fft.fftfreq fft.fftn fft.fftshift fft.hfft fft.ifft fft.ifftn fft.ifftshift fft.ihfft fft.irfft fft.irfftn
fft.rfft fft.rfftfreq fft.rfftn
"""


@pytest.fixture(scope="module")
def run():
    pytest.importorskip("jax")
    with session(target="faulty_targets:Jax") as started:
        yield started


def test_the_standard_is_declared():
    declared = set(declared_names("jax"))
    assert len(declared) >= 150
    assert {f"jax.numpy.{name}" for name in STANDARD.split()} <= declared


@pytest.mark.parametrize("framework", ["jax", "torch"])
def test_every_borrowed_declaration_can_be_swept(framework):
    for name in declared_names(framework):
        declaration = find_declaration(name)
        cases = sweep_cases(declaration, USUAL_ASPECTS[:1], 2)
        assert cases, name
        for case in cases:
            bind(declaration, case.args, case.kwargs)


@pytest.mark.filterwarnings("ignore")
def test_every_function_has_an_answer_on_which_torch_and_numpy_agree():
    """A family that changes under a borrowed declaration shows here, with no need of JAX."""
    oracle, unanswered, faults = TorchOracle(lambda entering: None), [], []
    for name in declared_names("jax"):
        declaration, answered = find_declaration(name), False
        for case in sweep_cases(declaration, USUAL_ASPECTS[:1], 3):
            call = prepared(case)
            answer, refusal = consult(oracle, call)
            if answer is not None and not refusal and not answer.refusable:
                report = report_on(call, NUMPY.evaluate(call).outcome, answer)
                faults += [(case.call, fault.finding.message) for fault in report.faults]
                answered = True
        unanswered += [] if answered else [name]
    assert not unanswered and not faults


@needs("jax")
def test_the_lattice_is_that_of_jax():
    import jax

    dtypes = [name for name in ITEM_SIZE if "float8" not in name]
    operands = {name: jax.numpy.dtype(name) for name in dtypes} | {"int": 1, "float": 1.0, "complex": 1j}
    with jax.enable_x64():
        for one, other in itertools.product(operands, repeat=2):
            assert promotion.common([one, other]) == jax.numpy.result_type(operands[one], operands[other]).name


def test_conventions_and_gradients_pass(run):
    calls = [
        'add(Tensor([2],"int64"), Tensor([2],"float16"), )',
        'multiply(Tensor([2],"bfloat16"), 2.5, )',
        'divide(Tensor([2],"int16"), 2, )',
        'sum(Tensor([2, 3],"uint8"), axis=0, keepdims=True, )',
        'exp(Tensor([2],"complex64"), )',
        'take(Tensor([3],"int32"), Tensor([3],"int64",values=[0,-4,3]), )',
        'take(Tensor([3],"float32"), Tensor([3],"int64",values=[1,-4,3]), mode="clip", )',
        'ceil(Tensor([2],"float32",values=[1e-40,0.5]), )',
        'tanh(Tensor([2],"float64"), )',
        'asarray(Tensor([2],"int64"), )',
        'heaviside(Tensor([2],"float32",values=[nan,1]), Tensor([2],"float32"), )',
        'fmax(Tensor([2],"float32",values=[inf,1]), Tensor([2],"float32",values=[inf,0]), )',
    ]
    assert not run.failing([f"jax.numpy.{call}" for call in calls])


def test_what_cannot_be_judged_says_so(run):
    strided, invalid, misspelt, unmodelled = run(
        'jax.numpy.sin(Tensor([2, 3],"float32",layout="transposed"), )',
        'jax.numpy.squeeze(Tensor([2, 3],"float32"), axis=0, )',
        'jax.numpy.sum(Tensor([2],"float32"), keepdim=True, )',
        'jax.numpy.sum(Tensor([2],"float32"), initial=1.0, )',
    )
    assert strided.verdict == "unsupported" and "strided" in strided.reason
    assert invalid.verdict == "rejected"
    assert misspelt.verdict == "unsupported" and "keepdim" in misspelt.reason
    assert unmodelled.verdict == "inconclusive" and "initial" in unmodelled.reason


def test_a_wrong_gradient_is_caught_and_its_script_shows_it(run):
    call = 'jax.numpy.sinh(Tensor([3],"complex64"), )'
    assert [(finding.kind, finding.phase) for finding in run(call).findings] == [("value", "backward")]
    fails_only_with_the_fault(run.script(call), "plant_in_jax")


def test_what_jax_leaves_open_is_not_demanded(run):
    special = 'Tensor([35],"float64",fill="special")'
    lines = [
        f"jax.numpy.copysign({special}, {special})",
        'jax.numpy.cumulative_prod(Tensor([5, 2],"complex64"), axis=0, dtype="float64")',
        'jax.numpy.mean(Tensor([2],"int32",values=[16777217,0]), dtype="float64")',
        'jax.numpy.pow(Tensor([1],"float32",values=[0.5]), Tensor([1],"float32",values=[128.0]))',
        'jax.numpy.logaddexp(Tensor([35],"float32",range=[90,100]), Tensor([35],"float32",range=[80,90]))',
        'jax.numpy.trapezoid(Tensor([35],"float64",fill="tiny"), x=Tensor([35],"float64"))',
    ]
    assert run.failing(lines) == []
