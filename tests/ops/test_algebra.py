"""Right values and planted wrong ones, for sampling, linear algebra, indexing, transforms, graphs and detection."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from conformance.frameworks.registry import find_declaration
from conformance.spec.rules import Evaluation, Invalid

INF, NAN = np.inf, np.nan


def declared(name):
    return find_declaration(f"paddle.{name}")


def arguments(name, **given):
    return declared(name).signature.defaults | given


def broken(name, outputs, **given):
    """The statements that these outputs do not satisfy."""
    with np.errstate(all="ignore"):
        facts = declared(name).choices.properties(outputs, SimpleNamespace(**arguments(name, **given)))
    return [statement for statement, holds in facts.items() if not np.all(holds)]


def left_open(name, **given):
    return declared(name).leeway.undefined(SimpleNamespace(**arguments(name, **given))).tolist()


def both_answers(name, **given):
    declaration = declared(name)
    tensors = {key: torch.from_numpy(value) for key, value in given.items() if isinstance(value, np.ndarray)}
    by_torch = declaration.apply(declaration.torch_answer, arguments(name, **given | tensors))
    return by_torch.numpy(), np.asarray(declaration.apply(declaration.numpy_answer, arguments(name, **given)))


def tracked(values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


# The API, its arguments, a right sample of n, and one value that it cannot have drawn.
LAWS = [
    ("poisson", {"x": np.array(4.0)}, lambda rng, n: rng.poisson(4, n), 40),
    ("poisson", {"x": np.array(1e9)}, lambda rng, n: rng.poisson(1e9, n), 1.001e9),
    ("standard_gamma", {"x": np.array(0.05)}, lambda rng, n: rng.standard_gamma(0.05, n), 40),
    ("standard_gamma", {"x": np.array(6.0)}, lambda rng, n: rng.standard_gamma(6, n), 0),
    ("log_normal", {"mean": 0.5, "std": 0.5}, lambda rng, n: rng.lognormal(0.5, 0.5, n), 200),
    ("log_normal", {"mean": 3.0, "std": 0.0}, lambda rng, n: np.exp(np.full(n, 3, np.float32)), 20),
    ("normal", {"mean": 2.0, "std": 3.0}, lambda rng, n: rng.normal(2, 3, n), 29),
    ("Tensor.exponential_", {"lam": 4}, lambda rng, n: rng.exponential(0.25, n), 10),
    ("Tensor.cauchy_", {}, lambda rng, n: rng.standard_cauchy(n), INF),
    ("Tensor.geometric_", {"probs": 0.3}, lambda rng, n: rng.geometric(0.3, n), 150),
    ("binomial", {"count": np.array(60), "prob": np.array(0.1)}, lambda rng, n: rng.binomial(60, 0.1, n), 45),
    ("bernoulli", {"p": 0.0}, lambda rng, n: np.zeros(n), 1),
    ("uniform", {"min": -1, "max": 3}, lambda rng, n: rng.uniform(-1, 3, n), 3.01),
]


@pytest.mark.parametrize("size", [1, 3, 40, 5000])
@pytest.mark.parametrize(("name", "given", "draw", "impossible"), LAWS)
def test_a_right_sample_passes_and_one_impossible_value_fails(name, given, draw, impossible, size):
    for seed in range(8):
        sample = draw(np.random.default_rng(seed), size).astype(np.float32)
        assert not broken(name, [sample], **given)
        sample[-1] = impossible
        assert broken(name, [sample], **given)


def test_values_that_are_each_possible_fail_together():
    assert not broken("log_normal", [np.float32([12345, 1, 3])])
    assert broken("log_normal", [np.float32([12345] * 3)]) == ["the values together are not too large"]


@pytest.mark.parametrize("name", ["rand", "Tensor.exponential_"])
def test_a_variate_of_exactly_zero_passes(name):
    assert not broken(name, [np.float32([0, 0.5, 0.25])])


@pytest.mark.parametrize(("name", "draw", "slope"), [("normal", 4.0, 1.0), ("log_normal", np.exp(4), np.exp(4))])
def test_the_gradient_of_a_draw_follows_from_its_noise(name, draw, slope):
    a, hooks = SimpleNamespace(mean=np.array([1.0]), std=np.array([2.0])), declared(name).gradients
    out, cotangents = [np.array([draw])], [np.array([10.0])]
    assert hooks.gradient(out, cotangents, a)["mean"].item() == 10 * slope
    assert all(hooks.gradient_properties(out, cotangents, {"std": np.array([15 * slope])}, a).values())
    assert not any(hooks.gradient_properties(out, cotangents, {"std": np.array([15.01 * slope])}, a).values())


def test_a_count_has_a_gradient_of_zero():
    a = SimpleNamespace(x=np.array([2.0]))
    assert declared("poisson").gradients.gradient([np.array([4.0])], [np.array([10.0])], a)["x"].tolist() == [0]


def test_always_taking_the_first_neighbor_fails():
    graph = {"row": np.arange(3), "colptr": np.array([0, 3]), "input_nodes": np.zeros(300, int), "sample_size": 1}
    counts = np.ones(300, int)
    assert not broken("geometric.sample_neighbors", [np.random.default_rng(0).integers(0, 3, 300), counts], **graph)
    assert broken("geometric.sample_neighbors", [np.zeros(300, int), counts], **graph)


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("matmul", {"x": np.int32([[2**30] * 3]), "y": np.int32([[1]] * 3)}, [[-(2**30)]]),
        ("mm", {"input": np.int32([[46340, 1]]), "mat2": np.int32([[46340], [1]])}, [[2147395601]]),
        ("inner", {"x": np.int64([2**62, 1]), "y": np.int64([4, 7])}, 7),
        ("dot", {"x": np.int32([65536, 1]), "y": np.int32([65536, 5])}, 5),
        ("vecdot", {"x": np.int32([65536]), "y": np.int32([65536])}, 2**32),
        ("geometric.segment_mean", {"data": np.int64([-(2**63), 1 - 2**63]), "segment_ids": np.int64([0, 0])},
         [1 - 2**63]),
        ("put_along_axis", {"arr": np.uint8([200, 9]), "indices": np.int64([0, 0]), "values": np.uint8([250, 241]),
                            "axis": 0, "reduce": "mean"}, [230, 9]),
    ],
)  # fmt: skip
def test_large_integers_have_one_exact_answer(name, given, expected):
    assert [answer.tolist() for answer in both_answers(name, **given)] == [expected, expected]


@pytest.mark.parametrize("name", ["matmul", "mm", "inner", "Tensor.__matmul__", "Tensor.__rmatmul__"])
def test_no_product_is_left_undefined(name):
    assert not declared(name).exemptions()


X, TWICE, VALUES = np.zeros(3), np.array([1, 1, 2]), np.array([5.0, 7.0, 9.0])
ASSIGNMENTS = [
    ("scatter", {"x": X, "index": TWICE, "updates": VALUES}),
    ("scatter", {"x": X, "index": TWICE, "updates": VALUES, "dim": 0}),
    ("put_along_axis", {"arr": X, "indices": TWICE, "values": VALUES, "axis": 0}),
    ("index_put", {"x": X, "indices": [TWICE], "value": VALUES}),
    ("Tensor.__setitem__", {"x": X, "item": TWICE, "value": VALUES}),
]


@pytest.mark.parametrize(("name", "given"), ASSIGNMENTS)
def test_one_of_the_values_for_a_repeated_index_must_land(name, given):
    assert left_open(name, **given) == [False, True, False]
    for landed in (5, 7):
        assert not broken(name, [np.array([0.0, landed, 9])], **given)
    for landed in (0, 9, 12, NAN):
        assert broken(name, [np.array([0.0, landed, 9])], **given)


def test_only_the_value_that_lands_has_a_gradient():
    values = tracked(VALUES)
    declared("index_put")(torch.zeros(3), [torch.from_numpy(TWICE)], values).sum().backward()
    assert values.grad.tolist() == [0, 1, 1]


def test_the_gradient_follows_the_targets_own_choice_of_value():
    hooks, a = declared("index_put").gradients, SimpleNamespace(**arguments("index_put", **ASSIGNMENTS[3][1]))
    out, cotangents = [np.array([0.0, 5, 9])], [np.array([1.0, 2, 3])]
    assert hooks.gradient(out, cotangents, a)["value"].tolist() == [2, 0, 3]
    for gradient, holds in [([2, 0, 3], True), ([0, 2, 3], False), ([12345, 0, 3], False)]:
        assert all(hooks.gradient_properties(out, cotangents, {"value": np.array(gradient)}, a).values()) == holds


def test_an_infinity_leaves_open_only_the_sums_that_it_is_in():
    given = {"equation": "ij,k->i", "operands": (np.array([[INF, 1], [1, 1]]), np.array([2.0, -1]))}
    assert left_open("einsum", **given) == [True, False]
    assert not broken("einsum", [np.array([NAN, 2])], **given)
    assert broken("einsum", [np.array([12345.0, 2])], **given)


@pytest.mark.parametrize(("p", "factor"), [(2, 5), (3, 91 ** (1 / 3)), (-2, 2.4)])
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_a_norm_that_fits_is_the_answer_though_its_powers_do_not(p, factor, scale):
    for answer in both_answers("linalg.vector_norm", x=np.array([3, 4]) * scale, p=p):
        assert answer / scale == pytest.approx(factor, rel=1e-14)


def test_a_zero_spoils_only_its_own_gradient_below_order_one():
    x = tracked([0, 1, 4])
    declared("linalg.vector_norm")(x, 0.5).backward()
    np.testing.assert_allclose(x.grad, [NAN, 3, 1.5])


def test_a_truncated_pseudo_inverse_has_its_true_gradient():
    x = tracked([[2, 0.3], [0.1, 0.5], [0, 0.2]])
    assert declared("linalg.pinv").gradients.differentiable(
        SimpleNamespace(x=x.detach().numpy(), rcond=0.45, hermitian=0)
    )
    assert torch.autograd.gradcheck(lambda x: declared("linalg.pinv")(x, 0.45), [x])


def test_cov_has_a_gradient_for_its_weights_and_for_one_observation():
    assert not declared("linalg.cov").exemptions()
    x, weights = tracked([[1, 2, 4], [0, 3, 1]]), tracked([1, 2, 3])
    assert torch.autograd.gradcheck(lambda x, weights: declared("linalg.cov")(x, aweights=weights), [x, weights])
    assert torch.autograd.gradcheck(lambda x: declared("linalg.cov")(x, ddof=False), [tracked([[1], [4]])])


def test_the_gradient_of_eig_holds_in_any_order_and_phase():
    rng = np.random.default_rng(0)
    x, of_values, of_vectors = tracked(rng.random((4, 4))), rng.random(4), rng.random((4, 4))
    values, vectors = torch.linalg.eig(x)
    loss = (values.abs() ** 2 * torch.tensor(of_values)).sum() + (vectors.abs() ** 2 * torch.tensor(of_vectors)).sum()
    (loss / 2).backward()
    out = [values.detach().numpy()[::-1], 1j * vectors.detach().numpy()[:, ::-1]]
    a = SimpleNamespace(x=x.detach().numpy())
    found = declared("linalg.eig").gradients.gradient(out, [of_values[::-1], of_vectors[:, ::-1]], a)
    np.testing.assert_allclose(found["x"], x.grad, atol=1e-12)


def test_a_default_length_of_zero_may_be_refused_or_give_nothing():
    one_point = np.ones((2, 1), np.complex64)
    with Evaluation() as evaluation:
        assert [answer.shape for answer in both_answers("fft.hfftn", x=one_point)] == [(2, 0), (2, 0)]
    assert evaluation.refusable
    with pytest.raises(Invalid):
        both_answers("fft.hfftn", x=one_point, s=[2, 0])


def test_matrix_nms_returns_what_its_docstring_lists():
    boxes, scores = torch.tensor([[[0.0, 0, 1, 1], [0, 0, 1, 0.5]]]), torch.tensor([[[0.5, 0.75]]])
    call = (boxes, scores, 0, 0, -1, -1)
    detections, indices, counts = declared("vision.ops.matrix_nms")(*call, background_label=-1, return_index=True)
    assert (detections[:, 1].tolist(), indices.tolist(), counts.tolist()) == ([0.75, 0.25], [[1], [0]], [2])
    assert len(declared("vision.ops.matrix_nms")(*call)) == 2


def test_a_sparse_convolution_may_have_its_channels_first():
    x, weight = torch.arange(4.0).reshape(1, 2, 1, 1, 2), torch.tensor([10.0, 1]).reshape(1, 1, 1, 2, 1)
    assert declared("sparse.nn.functional.conv3d")(x, weight, data_format="NCDHW").tolist() == [[[[[2, 13]]]]]
