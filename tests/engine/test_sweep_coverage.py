"""A default sweep covers what docs/sweeps.md says that it does."""

from functools import cache
from itertools import combinations, product

import pytest

from conformance.frameworks.registry import find_declaration
from conformance.generate.aspects import USUAL_ASPECTS
from conformance.generate.sweep import sweep_cases, usual_budget
from conformance.spec.binding import bind
from conformance.spec.params import Choice

F = "paddle.nn.functional"
SAMPLE = [
    "paddle.exp",
    "paddle.sum",
    "paddle.multiply",
    "paddle.cumsum",
    "paddle.topk",
    "paddle.matmul",
    f"{F}.softmax",
    f"{F}.layer_norm",
    f"{F}.group_norm",
]
BLOCKS = (32, 1024, 4096)


@cache
def cases_of(api, aspect=None):
    if aspect:
        return [case for case in cases_of(api) if case.tags[-1] == aspect]
    declaration = find_declaration(api)
    return [case for case in sweep_cases(declaration, USUAL_ASPECTS, usual_budget(api)) if case.tags[-1] != "invalid"]


def first_param(api):
    return next(iter(find_declaration(api).params.values()))


def block_of(size):
    return max((block for block in BLOCKS if size > block), default=0)


def choices_in(case):
    """The value of each enumerated or boolean argument."""
    declaration = find_declaration(case.api)
    arguments = bind(declaration, case.args, case.kwargs).args
    return {(name, repr(arguments[name])) for name, param in declaration.params.items() if isinstance(param, Choice)}


def features_of(case):
    """A case as a set of (dimension, value)."""
    tensors = case.tensors()
    found = choices_in(case) | {("dtype", tensors[0].dtype), ("rank", tensors[0].ndim), ("cotangent", case.cotangent)}
    for tensor in tensors:
        found |= {("fill", tensor.fill), ("view", tensor.layout != "contiguous"), ("frozen", not tensor.grad)}
        found |= {("block", block_of(size)) for size in tensor.shape}
        found.add(("empty", not tensor.size))
    return found


def missing(api, ones, others):
    met = [features_of(case) for case in cases_of(api)]
    return [pair for pair in product(ones, others) if not any(set(pair) <= features for features in met)]


def every_choice(api):
    declaration = find_declaration(api)
    choices = [(name, param) for name, param in declaration.params.items() if isinstance(param, Choice)]
    return [(name, repr(option)) for name, param in choices for option in param.options]


@pytest.mark.parametrize("api", SAMPLE)
def test_each_block_meets_each_dtype_and_each_argument(api):
    dtypes = [("dtype", dtype) for dtype in first_param(api).dtypes]
    assert missing(api, [("block", block) for block in BLOCKS], [*dtypes, *every_choice(api)]) == []


@pytest.mark.parametrize("api", SAMPLE)
def test_each_fill_meets_each_float_dtype_and_each_argument(api):
    param = first_param(api)
    wanted = ("special", "huge", "tiny", "ties", "constant", "offset", "large_constant", "tails")
    fills = [("fill", fill) for fill in wanted if fill in param.swept_fills()]
    dtypes = [("dtype", dtype) for dtype in param.dtypes if "float" in dtype]
    assert len(fills) >= 6
    assert missing(api, fills, [*dtypes, *every_choice(api)]) == []


@pytest.mark.parametrize("api", [*SAMPLE, f"{F}.cross_entropy", f"{F}.avg_pool2d"])
def test_each_argument_meets_each_other_and_each_hard_feature(api):
    choices = every_choice(api)
    for one, other in combinations(choices, 2):
        assert one[0] == other[0] or not missing(api, [one], [other])
    features = [("empty", True), ("view", True), ("cotangent", "ones")]
    assert missing(api, choices, features) == []


@pytest.mark.parametrize("api", SAMPLE)
def test_the_other_dimensions_meet_a_long_size(api):
    features = [("cotangent", "ones"), ("fill", "constant"), ("view", True)]
    if len(cases_of(api)[0].tensors()) > 1:
        features.append(("frozen", True))
    long = [features_of(case) for case in cases_of(api) if {("block", 1024), ("block", 4096)} & features_of(case)]
    assert [feature for feature in features if not any(feature in met for met in long)] == []


def test_each_role_is_past_each_block():
    shapes = [
        case.tensors()[0].shape for case in cases_of(f"{F}.avg_pool2d") if case.kwargs.get("data_format") != "NHWC"
    ]
    met = {(axis, block_of(size)) for shape in shapes for axis, size in enumerate(shape)}
    assert met >= set(product(range(4), BLOCKS))
    assert max(len(case.args[0]) for case in cases_of("paddle.concat")) > 32
    assert max(len(case.tensors()) for case in cases_of("paddle.meshgrid")) < 5


@pytest.mark.parametrize("api", SAMPLE)
def test_hard_features_are_spread_and_cases_stay_cheap(api):
    def hard(case):
        features = features_of(case)
        long = bool({("block", 1024), ("block", 4096)} & features)
        filled = any(tensor.fill for tensor in case.tensors())
        return [long, ("view", True) in features, filled, ("frozen", True) in features, ("empty", True) in features]

    cases = cases_of(api)
    for share in (sum(column) / len(cases) for column in zip(*map(hard, cases))):
        assert share < 0.45
    assert sum(sum(hard(case)) <= 1 for case in cases) > 0.75 * len(cases)
    assert sum(tensor.size for case in cases for tensor in case.tensors()) < 6000 * len(cases)


def test_half_precision_meets_long_broadcasts_and_squares_that_overflow():
    def long_broadcast(case):
        sizes = sorted(tensor.size for tensor in case.tensors())
        return sizes[1] > 1000 * sizes[0] > 0 and case.cotangent == "ones"

    assert {case.tensors()[0].dtype for case in cases_of("paddle.add") if long_broadcast(case)} >= {
        "float16",
        "bfloat16",
    }
    for api in (f"{F}.layer_norm", "paddle.incubate.nn.functional.fused_rms_norm"):
        assert any((case.args[0].dtype, case.args[0].fill) == ("float16", "large") for case in cases_of(api))


def test_values_that_arguments_point_at():
    ignoring = [case for case in cases_of(f"{F}.cross_entropy") if case.args[1].fill == "ignored"]
    assert any(not case.kwargs for case in ignoring)
    assert any(case.kwargs.get("ignore_index") == -1 for case in ignoring)
    assert {case.args[1].fill for case in cases_of("paddle.gather")} >= {"repeated", "negative"}
    assert not missing("paddle.exp", [("dtype", "complex64")], [("fill", "special"), ("fill", "special_parts")])
    assert not missing("paddle.mean", [("dtype", "int32"), ("dtype", "int64")], [("fill", "near_max")])


def test_sums_of_complex_products_get_no_infinities():
    fills = {
        tensor.fill for case in cases_of("paddle.matmul") for tensor in case.tensors() if "complex" in tensor.dtype
    }
    assert fills == {None, "tiny", "ties", "constant"}


@pytest.mark.parametrize("api", ["paddle.add", "paddle.maximum", "paddle.Tensor.multiply_"])
def test_a_0d_operand_of_another_dtype(api):
    operands = [{(tensor.dtype, tensor.ndim > 0) for tensor in case.tensors()} for case in cases_of(api)]
    plain = [pair for pair, case in zip(operands, cases_of(api)) if not case.kwargs]
    assert {("float32", True), ("float64", False)} in plain
    assert {("float64", True), ("float32", False)} in plain
    assert {("float32", True), ("float64", True)} in operands


def test_second_order_cases():
    cases = cases_of("paddle.matmul", "second-order")
    assert {case.order for case in cases} == {2}
    assert {tensor.dtype for case in cases for tensor in case.tensors()} == {"float32", "float64"}
    assert max(tensor.size for case in cases for tensor in case.tensors()) <= 81
    ranks = {tuple(min(tensor.ndim, 3) for tensor in case.tensors()) for case in cases}
    assert ranks >= {(2, 3), (3, 2), (3, 3)}
    assert {tuple(tensor.grad for tensor in case.tensors()) for case in cases} == {(1, 1), (1, 0), (0, 1)}
    met = set().union(*map(features_of, cases_of("paddle.multiply", "second-order")))
    assert met >= {("rank", 0), ("empty", True), ("view", True), ("fill", "ties")}
    assert cases_of("paddle.argmax", "second-order") == []


@pytest.mark.parametrize("api", SAMPLE)
def test_inferred_cases(api):
    cases = cases_of(api, "inferred")
    met = set().union(*map(features_of, cases))
    assert all(case.infer for case in cases)
    assert met >= {("empty", True), *every_choice(api), *(("dtype", dtype) for dtype in first_param(api).dtypes)}
    assert ("rank", 0) in met or api not in ("paddle.exp", "paddle.sum", "paddle.multiply")


@pytest.mark.parametrize("api", ["paddle.round", "paddle.sum", f"{F}.softmax"])
def test_each_fill_meets_the_plainest_call(api):
    plain = [case.args[0] for case in cases_of(api) if not case.kwargs]
    fills = {tensor.fill for tensor in plain if tensor.dtype in ("float32", "float64")}
    assert fills >= {"special", "huge", "tiny", "ties", "constant", "offset", "large_constant", "tails"}


@pytest.mark.parametrize("api", ["paddle.where", "paddle.maximum"])
def test_special_values_and_ties_meet_broadcasting(api):
    broadcasting = [case.tensors() for case in cases_of(api) if len({item.shape for item in case.tensors()}) > 1]
    assert {(tensors[-2].fill, tensors[-1].fill) for tensors in broadcasting} >= {("special",) * 2, ("ties",) * 2}


def test_a_batch_against_a_plain_matrix_meets_each_argument():
    cases = [case for case in cases_of("paddle.matmul") if case.tags[-1] not in ("inferred", "second-order")]
    for ranks in ((3, 2), (2, 3)):
        chosen = [case for case in cases if tuple(min(tensor.ndim, 3) for tensor in case.args) == ranks]
        plain = [case for case in chosen if all(item.size and item.grad and not item.fill for item in case.args)]
        met = set().union(*(choices_in(case) for case in plain if case.args[0].dtype in ("float32", "float64")))
        assert met >= set(every_choice("paddle.matmul"))


def test_a_loss_is_swept_with_and_without_gradients_of_its_label():
    cases = cases_of(f"{F}.binary_cross_entropy_with_logits", "values")
    as_in_training = [case for case in cases if not any(tensor.grad for tensor in case.tensors()[1:])]
    assert 0.3 < len(as_in_training) / len(cases) < 0.7


def test_dtypes_that_only_the_kernels_have_meet_long_sizes():
    assert not missing(f"{F}.interpolate", [("dtype", "float16"), ("dtype", "bfloat16")], [("block", 1024)])
