import re
from itertools import product

import pytest

from conformance.cases.line import parse_line
from conformance.cases.sources import CaseSource
from conformance.frameworks.registry import declared_names, find_declaration
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.generate.sweep import sweep_cases, usual_budget
from conformance.generate.variants import variants_of
from conformance.model.values import FILLS
from conformance.spec import registry
from conformance.spec.allowed import is_listed
from conformance.spec.declaration import Declaration
from conformance.spec.params import INDEX_FILLS, Tensor


def sweep(api, *aspects, budget=300, **options):
    return sweep_cases(find_declaration(api), aspects or USUAL_ASPECTS, budget, **options)


def test_a_sweep_is_deterministic_and_keeps_to_its_budget():
    cases = sweep("paddle.sum")
    assert [case.id for case in cases] == [case.id for case in sweep("paddle.sum")]
    assert 200 < len(cases) <= 310 and len(sweep("paddle.sum", budget=40)) < 50


def test_a_sweep_reaches_what_it_claims():
    tensors = [case.tensors()[0] for case in sweep("paddle.sum")]
    assert {tensor.dtype for tensor in tensors} == set(find_declaration("paddle.sum").params["x"].dtypes)
    assert {tensor.fill for tensor in tensors} == {None, *FILLS[1:]} - {"special_parts", *INDEX_FILLS}
    assert {tensor.layout for tensor in tensors} == {"contiguous", "strided", "transposed", "broadcast"}
    zeros = {tuple(axis for axis, size in enumerate(t.shape) if not size) for t in tensors if t.ndim == 3}
    assert zeros >= {(0,), (1,), (2,), (0, 1, 2)}
    assert {(), (1,)} <= {tensor.shape for tensor in tensors}
    assert any(size > 1000 for tensor in tensors for size in tensor.shape)


def test_more_arguments_get_a_larger_budget():
    apis = ["paddle.exp", "paddle.sum", "paddle.nn.functional.cross_entropy"]
    assert all(map(find_declaration, apis))
    assert [usual_budget(api) for api in apis] == [300, 420, 660]
    assert usual_budget("paddle.sum", compiles_each_shape=True) == 50


def test_only_gives_the_cases_of_that_aspect_first():
    whole = [case.id for case in sweep("paddle.sum") if case.tags == ("values",)]
    alone = sweep("paddle.sum", "values")
    assert all(case.tags == ("values",) and case.tensors()[0].fill for case in alone)
    assert set(whole) < {case.id for case in alone}


@pytest.mark.parametrize(("api", "keyword"), [("paddle.add", "alpha"), ("paddle.mean", "dtype"), ("torch.sum", "dim")])
def test_a_keyword_that_the_release_lacks_is_left_out_and_costs_no_cases(api, keyword):
    assert any(keyword in case.kwargs for case in sweep(api))
    cases = sweep(api, lacking={keyword})
    assert len(cases) > 270 and not any(keyword in case.kwargs for case in cases)


def test_variants_of_a_call_include_the_second_order_and_inference():
    case = parse_line('paddle.multiply(Tensor([2, 3],"float32"), Tensor([3],"float32"))')
    variants = variants_of(case, find_declaration(case.api), ["second-order", "inferred"], 60)
    assert {(case.tags[-1], case.order, case.infer) for case in variants} == {
        ("second-order", 2, False),
        ("inferred", 1, True),
    }


@pytest.mark.parametrize(("last_block", "longest"), [(32, 257), (1024, 1056), (4096, 4128)])
def test_a_costly_api_can_limit_its_sizes(last_block, longest):
    declaration = Declaration("costly", lambda x: x, {"x": Tensor(last_block=last_block)})
    cases = sweep_cases(declaration, USUAL_ASPECTS, 300)
    assert max(size for case in cases for size in case.args[0].shape) == longest


def test_every_pair_of_options_meets():
    met = {(case.kwargs.get("keepdim"), type(case.kwargs.get("axis"))) for case in sweep("paddle.mean", "zero-size")}
    assert met >= set(product([None, True], [type(None), int, list]))


def test_broadcasting_goes_both_ways():
    ranks = [[tensor.ndim for tensor in case.tensors()] for case in sweep("paddle.add", "broadcast", budget=20)]
    assert any(0 < x < y for x, y in ranks) and any(x > y > 0 for x, y in ranks)


def test_a_big_case_only_just_crosses_32_bit_indices():
    assert [case.tensors()[0].size for case in sweep("paddle.logical_not", "big")] == [2**31 + 1]


def test_every_declaration_is_sound_and_can_be_swept():
    names = declared_names("paddle")
    assert len(names) >= 700 and not registry.redeclared
    assert [name for name in names if not is_listed(name)] == []
    assert [name for name in names if not sweep(name, budget=10)] == []
    assert sum(find_declaration(name).numpy_answer is not None for name in names) >= 300
    assert isinstance(find_declaration("paddle.Tensor.sin").params["x"], Tensor)


@pytest.mark.parametrize(
    ("api", "verdict", "needs"),
    [
        ("paddle.hypot", "mismatch", "for large or tiny values"),
        ("paddle.unstack", "crash", "some outputs get no gradient"),
    ],
)
def test_a_name_leads_to_a_real_fault(tool, api, verdict, needs):
    output = tool("sweep", api, "--only", "values,gradient", "--budget", 60, status=1)
    assert re.search(rf"{api} \w+ {verdict}.*{needs}", output)


def test_variants_of_a_call_are_valid_and_read_back(tool):
    call = 'paddle.matmul(Tensor([2, 3],"float32"), Tensor([3, 4],"float32"))'
    tool("sweep", "--call", call, "--only", "zero-size", "--emit", "variants.yaml")
    shapes = {tuple(tensor.shape for tensor in case.tensors()) for case in CaseSource([tool.folder / "variants.yaml"])}
    assert shapes == {((0, 3), (3, 4)), ((2, 0), (0, 4)), ((2, 3), (3, 0))}


def test_the_two_answers_of_every_api_agree(tool):
    tool("sweep", "--all", "--target", "reference", "--budget", 4, "--no-shrink")
    assert sum(result["verdict"] == "pass" for result in tool.results()) > 3000


def test_a_sweep_of_jax_tries_every_fill_at_the_shapes_that_it_compiles():
    fills = {}
    for case in sweep("jax.numpy.sin", "values", budget=4, compiles_each_shape=True):
        (tensor,) = case.tensors()
        fills.setdefault((tensor.shape, tensor.dtype), set()).add(tensor.fill)
    assert len(fills) <= 4
    floats = [found for (_, dtype), found in fills.items() if "float" in dtype]
    assert floats and all(found >= {"special", "huge", "tiny", "ties", "constant", "tails"} for found in floats)
