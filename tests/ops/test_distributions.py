"""The oracles of distributions against SciPy, those of transforms against autograd, and the laws of samples."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy import stats

from conformance.frameworks.registry import find_class

POSITIVE, CHANCES, REAL = [0.75, 4.5], [0.25, 0.625], [-1.0, 0.5]
# The class, its arguments, and values in its support.
FAMILIES = [
    ("Normal", {"loc": REAL, "scale": POSITIVE}, REAL),
    ("LogNormal", {"loc": REAL, "scale": CHANCES}, POSITIVE),
    ("Cauchy", {"loc": REAL, "scale": POSITIVE}, CHANCES),
    ("Laplace", {"loc": REAL, "scale": POSITIVE}, CHANCES),
    ("Gumbel", {"loc": REAL, "scale": POSITIVE}, CHANCES),
    ("StudentT", {"df": [2.5, 6.0], "loc": REAL, "scale": POSITIVE}, CHANCES),
    ("Uniform", {"low": REAL, "high": POSITIVE}, [-1.0, 7.0]),
    ("Exponential", {"rate": POSITIVE}, CHANCES),
    ("Gamma", {"concentration": POSITIVE, "rate": CHANCES}, POSITIVE),
    ("Chi2", {"df": POSITIVE}, POSITIVE),
    ("Beta", {"alpha": POSITIVE, "beta": CHANCES}, CHANCES),
    ("Bernoulli", {"probs": CHANCES}, [0.0, 1.0]),
    ("Binomial", {"total_count": [3.0, 9.0], "probs": CHANCES}, [0.0, 4.0]),
    ("Poisson", {"rate": POSITIVE}, [0.0, 4.0]),
    ("Geometric", {"probs": CHANCES}, [0.0, 4.0]),
]


def declared(name):
    return find_class(f"paddle.distribution.{name}")


def tensor(values):
    return torch.tensor(values, dtype=torch.float64)


def oracle(name, *args):
    return declared(name).oracle(*args)


@pytest.mark.parametrize(("name", "arguments", "values"), FAMILIES, ids=[row[0] for row in FAMILIES])
def test_each_member_agrees_with_scipy(name, arguments, values):
    wholes = {key: member.whole for key, member in declared(name).members.items() if member.whole.numpy_answer}
    assert len(wholes) >= 3
    for member, whole in wholes.items():
        given = dict(arguments)
        if "value" in whole.params:
            given["value"] = CHANCES if member == "icdf" else values
        by_torch = whole.torch_answer(**{key: tensor(value) for key, value in given.items()})
        by_scipy = whole.numpy_answer(**{key: np.array(value) for key, value in given.items()})
        np.testing.assert_allclose(by_torch.numpy(), by_scipy, rtol=1e-9, err_msg=member)


def test_the_divergence_of_gammas_is_the_integral():
    one, other = stats.gamma(2.5, scale=1 / 0.5), stats.gamma(0.75, scale=1 / 2)
    found = oracle("Gamma", tensor(2.5), tensor(0.5)).kl_divergence(oracle("Gamma", tensor(0.75), tensor(2.0)))
    assert found.item() == pytest.approx(one.expect(lambda x: one.logpdf(x) - other.logpdf(x)))


def test_categorical_takes_logits():
    found = oracle("Categorical", tensor([1.0, 3.0]).log() - 5).probs(torch.tensor([1, 0]))
    assert found.tolist() == pytest.approx([0.75, 0.25])


COVARIANCE = np.array([[2.0, 1.0], [1.0, 1.0]])
# The class, its arguments, and a sampler that is right if `off` is 1.
SAMPLERS = [
    ("Laplace", {"loc": 1.0, "scale": 2.0}, lambda rng, n, off: rng.laplace(1, 2 * off, n)),
    ("Geometric", {"probs": 0.25}, lambda rng, n, off: rng.geometric(0.25 * off, n) - 1.0),
    ("Categorical", {"logits": [0.0, 0.0]}, lambda rng, n, off: rng.binomial(1, 0.5 * off, n)),
    ("Dirichlet", {"concentration": np.array([1.0, 2, 3])}, lambda rng, n, off: rng.dirichlet([off, 2, 3], n)),
    (
        "Multinomial",
        {"total_count": 5, "probs": np.array([1.0, 3])},
        lambda rng, n, off: rng.multinomial(5, [0.25 * off, 1 - 0.25 * off], n),
    ),
    (
        "MultivariateNormal",
        {"loc": np.zeros(2), "covariance_matrix": COVARIANCE},
        lambda rng, n, off: rng.multivariate_normal([0, 0], [[2, 1 / off**3], [1 / off**3, 1]], n),
    ),
]


@pytest.mark.parametrize(("name", "arguments", "draw"), SAMPLERS, ids=[row[0] for row in SAMPLERS])
def test_the_law_of_a_sample_tells_right_from_wrong(name, arguments, draw):
    properties = declared(name).members["sample"].whole.choices.properties
    rng, a = np.random.default_rng(0), SimpleNamespace(**arguments)
    assert all(properties([draw(rng, 4000, 1)], a).values())
    assert not all(properties([draw(rng, 4000, 1.5)], a).values())


def test_the_gradient_of_a_draw_must_be_the_pathwise_one():
    laws = declared("Normal").members["rsample"].whole.gradients.gradient_properties
    noise, a = np.array([[0.5], [-2.0]]), SimpleNamespace(loc=np.array([1.0]), scale=np.array([2.0]))
    sample, cotangents = [a.loc + a.scale * noise], [np.ones((2, 1))]
    assert all(laws(sample, cotangents, {"loc": np.array([2.0]), "scale": np.array([-1.5])}, a).values())
    assert not all(laws(sample, cotangents, {"scale": np.array([0.0])}, a).values())


TRANSFORMS = {
    "exp": lambda: oracle("ExpTransform"),
    "sigmoid": lambda: oracle("SigmoidTransform"),
    "tanh": lambda: oracle("TanhTransform"),
    "power": lambda: oracle("PowerTransform", tensor(-1.5)),
    "stick-breaking": lambda: oracle("StickBreakingTransform"),
    "independent": lambda: oracle("IndependentTransform", oracle("AffineTransform", tensor(1.0), tensor(-2.0)), 1),
    "chain": lambda: oracle("ChainTransform", [oracle("ExpTransform"), oracle("StickBreakingTransform")]),
    "stack": lambda: oracle("StackTransform", [oracle(f"{name}Transform") for name in ("Exp", "Tanh", "Sigmoid")]),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_a_transform_has_its_inverse_and_its_determinant(name):
    transform, x = TRANSFORMS[name](), tensor([0.25, 1.5, 0.75])
    y = transform.forward(x)
    jacobian = torch.autograd.functional.jacobian(lambda point: transform.forward(point)[:3], x)
    assert transform.inverse(y).tolist() == pytest.approx(x.tolist())
    assert transform.log_det(x).sum().item() == pytest.approx(jacobian.slogdet().logabsdet.item())
    assert transform.forward_shape((3,)) == y.shape
