"""The causes that a judge gives to failures of real Paddle, and to planted ones."""

import fnmatch

import pytest

from conformance.cases.line import parse_line
from conformance.execute.causes import cause_id, root_name, set_cause
from conformance.explain.known import novelty_of
from conformance.explain.task import ExplainTask
from conformance.explain.traits import traits_of
from conformance.frameworks.paddle.inner_ops import INNER_OPS
from conformance.frameworks.registry import declared_names
from conformance.model.cause import Cause, Circumstance, Signature
from conformance.model.records import Error, Result


@pytest.mark.parametrize(
    ("call", "signature"),
    [
        ('paddle.stanh(Tensor([9],"float64"), 0.3, 1.7)', Signature.FLOAT32_ARGUMENT),
        ('paddle.sin(Tensor([9],"float64"), name="through float32")', Signature.FLOAT32_DIGITS),
        ('paddle.sin(Tensor([9],"float32"), name="no gradient")', Signature.MISSING_GRADIENT),
        ('paddle.prod(Tensor([3],"complex64"))', Signature.MISSING_CONJUGATE),
        (
            'paddle.sum(Tensor([4099],"float16",range=[1,2],grad=False), name="in its own dtype")',
            Signature.NARROW_ACCUMULATOR,
        ),
        ('paddle.abs(Tensor([999],"float32",grad=False), name="never written")', Signature.UNWRITTEN_MEMORY),
        ('paddle.dot(Tensor([0],"float32"), Tensor([3],"float32"))', Signature.EMPTY_SKIPS_CHECKS),
        ('paddle.multiply_(Tensor([2],"float32"), Tensor([],"float64"))', Signature.IN_PLACE_ONLY),
        # Each of these looks like one of the above, and is not.
        ('paddle.argmax(Tensor([0, 3],"float32"), axis=0)', None),
        ('paddle.floor(Tensor([2],"int32"))', None),
        ('paddle.linalg.eigh(Tensor([3, 3],"float32",grad=False), name="stretched")', None),
        ('paddle.stanh(Tensor([9],"float64"), scale_a=0.3, name="scaled")', None),
        ('paddle.sin(Tensor([9],"complex64"), name="gradient off")', None),
        ('paddle.sum(Tensor([4099],"float16",range=[1,2],grad=False), name="one too many")', None),
    ],
)
def test_a_signature_is_recognised_by_its_test(judge, call, signature):
    assert judge(call).cause_facts.signature == signature


def test_a_fault_of_ordinary_input_has_one_cause_on_any_input_and_under_any_name(judge):
    calls = [
        'paddle.tanh(Tensor([5],"float32"), name="doubles")',
        'paddle.tanh(Tensor([4, 6],"float64",fill="special",layout="transposed"), name="doubles")',
        'paddle.tanh(Tensor([],"float32",values=[1e-9]), name="doubles")',
        'paddle.Tensor.tanh(Tensor([7],"complex64"), name="doubles")',
    ]
    assert {judge(call).cause for call in calls} == {cause_id(Cause("paddle.tanh", "mismatch", kind="value"))}


@pytest.mark.parametrize(
    ("call", "circumstance"),
    [
        ('paddle.nn.functional.relu(Tensor([3],"float64",values=[1e30,nan,0],layout="strided"))', "non-finite"),
        ('paddle.hypot(Tensor([2],"float32",values=[3e30,nan]), Tensor([],"float32"))', "large"),
        ('paddle.erfinv(Tensor([2],"float32",values=[1e-9,nan],grad=False))', "tiny"),
        ('paddle.prod(Tensor([2, 2],"float64",values=[nan,2,1,0]), axis=0)', "ties"),
        ('paddle.nanmedian(Tensor([2],"int32",values=[1,2]))', "integer"),
        ('paddle.sum(Tensor([2, 0],"int64"), dtype="float64")', "empty"),
        ('paddle.abs(Tensor([2, 0],"float32"), name="dies")', "ordinary"),
        # A label of -100 is no large value.
        (
            'paddle.nn.functional.cross_entropy(Tensor([9, 3],"float32"), Tensor([9],"int64",fill="ignored"))',
            "ordinary",
        ),
        # Among the real parts of so many matrices, some eigenvalues are too close to have a derivative.
        ('paddle.linalg.eigh(Tensor([47, 33, 33],"complex128"), UPLO="U")', "ordinary"),
    ],
)
def test_the_circumstance_is_the_one_thing_that_matters(judge, call, circumstance):
    assert judge(call).cause_facts.circumstance == circumstance


def test_a_run_knows_a_finding_from_another_call_and_not_a_planted_fault(judge):
    known = judge('paddle.Tensor.hypot(Tensor([9],"float64",fill="huge"), Tensor([9],"float64",fill="huge"))')
    planted = judge('paddle.hypot(Tensor([9],"float32"), Tensor([9],"float32"), name="doubles")')
    assert novelty_of(known, known.severity) == "known: hypot-overflows"
    assert novelty_of(planted, planted.severity) == "new finding"


def test_the_root_of_an_exception_chain_is_shown(judge):
    error = judge('paddle.roll(Tensor([3],"float32"), Tensor([1],"int64"))').error
    assert error.type == "TypeError" and "exception set" not in error.message


def test_a_group_claims_only_what_all_its_cases_have(engine):
    case = parse_line('paddle.sin(Tensor([7],"float64"), name="through float32")')
    other = parse_line('paddle.sin(Tensor([7],"complex128"), name="through float32")')
    (alone,) = engine.answer(ExplainTask([case], 60, traits=traits_of(case)))
    (together,) = engine.answer(ExplainTask([case], 60, traits=traits_of(case) & traits_of(other)))
    assert "float64" in alone.needs and "float64" not in together.needs


def test_a_shrunk_call_shows_a_nan_that_its_api_draws_by_itself(engine):
    case = parse_line('paddle.nansum(Tensor([6, 5],"float32",grad=False), axis=1, name="sums its NaNs")')
    (explanation,) = engine.answer(ExplainTask([case], 60))
    assert "nan" in explanation.result.call.partition("values=")[2]
    assert explanation.needs.startswith("only with a NaN")


def test_an_apis_names_have_one_root():
    assert {root_name(f"paddle.{name}") for name in ("hypot", "hypot_", "Tensor.hypot", "Tensor.hypot_")} == {
        "paddle.hypot"
    }
    assert root_name("paddle.Tensor.cholesky") == root_name("paddle.linalg.cholesky")
    assert len({root_name(f"paddle.{name}") for name in ("sin", "cos", "max", "min", "amax")}) == 5


def test_ops_that_share_a_kernel_share_its_cause(judge):
    pool = 'paddle.nn.functional.max_pool{}d(Tensor({},"float64",values=[-1e100,-2e100],grad=False), {})'
    causes = {judge(pool.format(*given)).cause for given in ((1, [1, 1, 2], 2), (2, [1, 1, 1, 2], [1, 2]))}
    assert len(causes) == 1 and "" not in causes


def test_every_inner_op_and_every_op_that_is_built_on_one_is_a_root_name():
    roots = set(map(root_name, declared_names("paddle", with_classes=True)))
    assert [glob for pair in INNER_OPS.items() for glob in pair if not fnmatch.filter(roots, glob)] == []


def raised(api, site, function="", code="raise ValueError(", inside=""):
    file, _, line = site.partition(":")
    traceback = f'  File "/x/{file}", line {line}, in {function}\n    {code}\n'
    error = Error("ValueError", f"a message about {api}", "forward", site, inside, traceback)
    result = Result("0" * 16, "", f"paddle.{api}", "", "", [], "target_error", [], error=error)
    set_cause(result)
    return result.cause


def test_errors_are_joined_by_their_kernel_helper_or_inner_op_and_not_by_a_place_that_all_ops_pass():
    assert raised("clip", "clip_kernel.cc:49") == raised("renorm", "clip_kernel.cc:53")
    assert raised("quantile", "stat.py:7", "_helper") == raised("nanquantile", "stat.py:9", "_helper")
    assert raised("histogramdd", "unary.cc:7", inside="max") == raised("Tensor.max", "unary.cc:7")
    assert raised("sin", "dense_tensor.cc:153") != raised("cos", "dense_tensor.cc:153")
    assert raised("sin", "kernel_factory.cc:3") != raised("cos", "kernel_factory.cc:3")
    assert raised("sin", "feeder.py:3", "check_type") != raised("cos", "feeder.py:3", "check_type")
    assert raised("sin", "wrap.py:3", "wrapper", "return f(x)") != raised("cos", "wrap.py:3", "wrapper", "return f(x)")


def test_an_id_that_baselines_have_stored_stays():
    assert (
        cause_id(Cause("paddle.hypot", "mismatch", kind="value", circumstance=Circumstance.LARGE)) == "ccfe1901b29be92f"
    )
